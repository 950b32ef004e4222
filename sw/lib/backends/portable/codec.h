/* Between bytes and coefficients in [0, q), for any poly_format. */
#ifndef LPQC_PORTABLE_CODEC_H
#define LPQC_PORTABLE_CODEC_H

#include "backends/cortex_m4/codec.h"

/* The codec works on this many coefficients at a time. They fill whole words at any width. */
#define CHUNK (LPQC_SMALL ? 32U : 64U)

/* Whether the build spends code on faster forms of what slower code does too. */
#define FAVOURS_SPEED ON_CORTEX_M4(1, !LPQC_SMALL)

/* Reads `in`, or the sponge if that is null. Returns non-zero if a field is not below the bound;
 * that has a meaning only with FORMAT_CHECK. */
uint32_t lpqc_decode(const lpqc_ring *ring, void *dst, const poly_format *format, const uint8_t *in,
                     lpqc_sponge_ *sponge);

/* poly_sample, from `len` bytes to at most `room` coefficients. Returns how many it wrote. */
size_t lpqc_sample(const lpqc_ring *ring, void *dst, size_t room, const poly_format *format,
                   lpqc_sponge_ *sponge, size_t len);

/* Encodes `count` coefficients: 32, or CHUNK. */
void lpqc_encode(const lpqc_ring *ring, word *out, const poly_format *format, const void *src,
                 size_t count);

/* Between fields and values (fields.c). Unpacking may round `count` up to a multiple of 4. Packing
 * takes the low bits of each value, and `count` is a multiple of 32. */
void lpqc_unpack(uint32_t *values, size_t count, const word *in, uint32_t bits, uint32_t stride);
void lpqc_pack(word *out, const uint32_t *values, size_t count, uint32_t bits);

/* Steps that both directions take (values.c). They work on `count` > 0 values rounded up to a
 * multiple of 4, and dst may be src. */

/* x = (x - y) mod q, or with `reverse` (y - x) mod q, for a difference in [-q, q). */
void lpqc_values_subtract(uint32_t *dst, const uint32_t *src, size_t count, uint32_t y, int reverse,
                          uint32_t q);

/* From [0, q) to whatever the rounding gives. */
void lpqc_values_round(uint32_t *dst, const uint32_t *src, size_t count,
                       const poly_rounding *rounding, uint32_t q);

/* Inverts the top one of `bits` bits. */
void lpqc_values_flip(uint32_t *dst, const uint32_t *src, size_t count, uint32_t bits);

/* Returns non-zero if a value is one of the `len` numbers from `first` on. Here `count` is a
 * multiple of 8. */
uint32_t lpqc_values_any_in_run(const uint32_t *values, size_t count, uint32_t first, uint32_t len);

/* From and to 16-bit coefficients. Narrowing writes exactly `count`. */
void lpqc_values_widen(uint32_t *values, const uint16_t *src, size_t count);
void lpqc_values_narrow(uint16_t *dst, const uint32_t *values, size_t count);

/* poly_round, poly_distance and poly_check_norm (rounding.c). The last returns non-zero to refuse.
 */
void lpqc_round(const lpqc_ring *ring, void *dst, const void *src, const poly_rounding *rounding);
void lpqc_distance(const lpqc_ring *ring, void *dst, const void *src, uint32_t centre);
uint32_t lpqc_exceeds_norm(const lpqc_ring *ring, const void *src, uint32_t bound);

/* The formats that take most of the time (hot_formats.c). Each stands for its field alone, with no
 * offset or rounding. `count` is a multiple of 32, and coefficients have 16 bits unless stated. */

/* Fields of 12 or 14 bits, below 2q, for q <= 2^15. Returns non-zero if one is not below q. */
hot_decoder lpqc_unpack_12, lpqc_unpack_14;
void lpqc_pack_12(word *out, const word *src, size_t count);
void lpqc_pack_14(word *out, const word *src, size_t count);

/* FORMAT_BINOMIAL with 4, 6 or 16 bits. They return 0. */
hot_decoder lpqc_binomial_4, lpqc_binomial_6, lpqc_binomial_16;

/* FORMAT_REJECT with a stride of 12, or of 24 to 32-bit coefficients (uniform.c). */
void lpqc_uniform_12(uint16_t *dst, size_t count, lpqc_sponge_ *sponge, uint32_t bound);
void lpqc_uniform_24(uint32_t *dst, size_t count, lpqc_sponge_ *sponge, uint32_t bound,
                     uint32_t bits);

/* FORMAT_REJECT with 4 bits, from an aligned position. It writes the fields as they are. */
void lpqc_uniform_4(uint32_t *dst, size_t count, lpqc_sponge_ *sponge, uint32_t bound);

/* FORMAT_REJECT with 16 bits and an offset, modulo 2^16, from an even position. */
void lpqc_uniform_16(uint16_t *dst, size_t count, lpqc_sponge_ *sponge, uint32_t bound,
                     uint32_t offset);

/* Three words as four groups of 24 bits, each with stray bits above it. */
INLINE void split(uint32_t groups[4], const word *in) {
    const uint32_t a = staged(in[0]), b = staged(in[1]), c = staged(in[2]);
    const uint32_t lows[2] = {staged(a >> 24), staged(b >> 16)};
    const uint32_t highs[2] = {staged(b << 8), staged(c << 16)};
    groups[0] = a;
    groups[3] = staged(c >> 8);
    groups[1] = staged(lows[0] | highs[0]);
    groups[2] = staged(lows[1] | highs[1]);
}

/* The layout without its flag, or 0 if there is an offset or a rounding. */
INLINE uint32_t bare_layout(const poly_format *format) {
    return format->offset == 0 && format->rounding == NULL ? format->layout & ~FLAG(3) : 0;
}

#endif
