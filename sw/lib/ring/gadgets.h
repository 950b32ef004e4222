/* The seam of a back end that masks at order 1 by itself. Most have no such unit.
 *
 * Each of its slots has two sides. A public polynomial stands on both, and a secret one has a share
 * on each. The operations of ring/ring.h that go from slots to slots work on each side by itself,
 * so a constant that they add counts twice. No other operation there may be given shares. */
#ifndef LPQC_GADGETS_H
#define LPQC_GADGETS_H

#include "ring/primitives.h"

/* An operand in Boolean shares: each coefficient shifted right with its sign, and then cut. */
typedef struct {
    uint8_t slot, shift;
    uint32_t mask;
} bit_field;

/* `how` of a gate is one of the first four, and any of the options. */
enum { GATE_XOR, GATE_AND, GATE_ADD, GATE_TEST }; /* A test fails if a + b reaches 2^32. */
#define GATE_SIDES (3U << 6)      /* a is side 0 of its slot alone, and b is side 1 of its slot */
#define GATE_CONSTANT (1U << 8)   /* b is its mask */
#define GATE_INVERT (1U << 9)     /* b is inverted before it is cut, and a sum gains 1 */
#define GATE_TO_SIDE_0 (1U << 30) /* the result is joined, and side 1 of dst stays as it is */
#define GATE_TO_PUBLIC (3U << 30)

typedef struct {
    /* Seeds the generator of masks from the sponge's next bytes, until the back end is wiped. The
     * others all need that. */
    void (*seed)(lpqc_context *ctx);
    /* Runs the masked form of a program that ctx->programs_ has, within a call that has no ring. It
     * waits for the result, and then has the back end wiped. `attempts` may be null. */
    lpqc_status (*run)(lpqc_context *ctx, uint32_t number, const program_argument *arguments,
                       uint32_t count, uint32_t *attempts);

    /* poly_decode and poly_encode for two shares, one behind the other in memory. These and the
     * sponge's operations take the first `count` coefficients of a slot, a multiple of 32. */
    void (*load)(lpqc_context *ctx, poly dst, uint32_t count, const poly_format *format,
                 const uint8_t *in);
    void (*store)(lpqc_context *ctx, uint8_t *out, const poly_format *format, poly src,
                  uint32_t count);

    /* The masked sponge. It absorbs a byte from each coefficient, or public bytes, and squeezes
     * fields of up to 24 bits. */
    void (*absorb)(lpqc_context *ctx, uint32_t how, poly src, uint32_t count, uint32_t tail);
    void (*absorb_public)(lpqc_context *ctx, uint32_t how, const uint8_t *in, uint32_t count);
    void (*squeeze)(lpqc_context *ctx, poly dst, uint32_t count, uint32_t bits);

    void (*gate)(lpqc_context *ctx, uint32_t how, poly dst, bit_field a, bit_field b);
    /* Side 1 = fresh masks of fewer than 32 bits, and side 0 = zeros. */
    void (*random)(lpqc_context *ctx, poly dst, uint32_t bits);
    /* Raises `flag` if any coefficient has failed a test since the last verdict. */
    void (*verdict)(lpqc_context *ctx, uint32_t flag);
} gadget_unit;

/* That of an initialised context, or null. */
const gadget_unit *lpqc_gadget_unit(const lpqc_context *ctx);

#endif
