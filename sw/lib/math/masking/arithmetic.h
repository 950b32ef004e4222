/* Gadgets on arithmetic shares, and the conversions. The back end does their linear work, one share
 * at a time. math/masking/boolean.h says what "room" is. */
#ifndef LPQC_MASKING_ARITHMETIC_H
#define LPQC_MASKING_ARITHMETIC_H

#include "math/masking/boolean.h"

/* A masked polynomial that is computed when a gadget asks, since the back end has no room for all
 * of its shares. `share` returns a slot that the gadget may overwrite, and that is neither 1 nor 2.
 * It may use those two meanwhile. With a power of two, its result is below 27 * 2^23 in magnitude.
 */
typedef struct {
    poly (*share)(const masker *m, const void *state, uint32_t index);
    const void *state;
} mask_source;

/* The source whose state is a masked polynomial. It uses slot 0. */
poly lpqc_mask_packed_share(const masker *m, const void *state, uint32_t index);
#define MASK_PACKED(bytes) ((mask_source){lpqc_mask_packed_share, (bytes)})

/* Clears a slot, so that one share does not overwrite another there. */
void lpqc_mask_scrub(const masker *m, poly x);

/* Transforms a masked polynomial in place, with a prime. It uses slot 0. */
void lpqc_mask_ntt(const masker *m, uint8_t *x);

/* poly_mac with a share of a masked polynomial. It passes through slot 1, which is then cleared: in
 * the back end's spare slots it could overwrite another share. */
void lpqc_mask_mac(const masker *m, poly dst, const uint8_t *x, uint32_t share, factor b,
                   uint32_t mode);

/* out = x with new shares, `pitch` bytes apart; SNI. out may be what x reads. */
void lpqc_mask_refresh_apart(masker *m, uint8_t *out, size_t pitch, mask_source x);

INLINE void lpqc_mask_refresh_poly(masker *m, uint8_t *out, mask_source x) {
    lpqc_mask_refresh_apart(m, out, mask_share_len(m), x);
}

/* Unmasks x, after a refresh, to a slot that the source leaves alone. With a power of two, the
 * result is the one in (-q / 2, q / 2]. */
void lpqc_mask_open_poly(masker *m, poly dst, mask_source x);

/* Unmasks a number to a slot other than 1. Its bits are then public. */
void lpqc_mask_open_number(masker *m, poly dst, word *x, uint32_t bits);

/* Slices bits of every share of x + constant, and syncs. The constant is below the modulus. */
typedef struct {
    uint32_t bits;
    uint32_t scalar;        /* multiplies the share modulo the prime, from this plan on; 1 if not */
    poly_rounding rounding; /* of share 0; the others get no bias */
    uint32_t position;      /* of the plan's lowest bit in out */
} slicing;
void lpqc_mask_slice(masker *m, word *out, mask_source x, uint32_t constant, const slicing *plans,
                     size_t count);

/* Arithmetic to Boolean. With a power of two, out = x + constant modulo 2^bits, for bits <= power.
 * With a prime, out = x + constant modulo it, and bits is m->bits + carry_bits(m). Room: bits + 5.
 */
void lpqc_mask_to_boolean(masker *m, word *out, mask_source x, uint32_t constant, uint32_t bits);

/* Boolean to arithmetic: adds 2^shift x to a masked polynomial, for shift + bits <= m->bits. It
 * takes GADGET_POLYS + shares slots, unless x is the top bit of a power of two. It multiplies
 * coefficients, so the ring has no pairs. */
void lpqc_mask_to_arithmetic(masker *m, uint8_t *sum, const word *x, uint32_t bits, uint32_t shift);

/* The same for any prime ring, in slots 0 and 1: out = x + constant, for both below q. Room:
 * 2 (m->bits + carry_bits(m)) + 5. */
void lpqc_mask_number_to_arithmetic(masker *m, uint8_t *out, const word *x, uint32_t bits,
                                    uint32_t constant);

/* How many more bits than a share the sum of all shares has. */
INLINE uint32_t carry_bits(const masker *m) {
    return bit_length(m->shares - 1);
}

#endif
