/* What the seam's operations work on: rings, slots, flags, sponge options and formats. */
#ifndef LPQC_OPERANDS_H
#define LPQC_OPERANDS_H

#include "base/inline.h"
#include "base/small.h"
#include "litepqc/context.h"

/* Z_q[X] / (X^n + 1), or a ring that transforms alike. tools/generate_rings.py derives the
 * instances in generated/rings/. */
typedef struct lpqc_ring {
    uint32_t q;
    uint32_t n;
    /* log2 n, or one less: then the transform ends in pairs, and a factor takes two slots. With
     * fewer still, slots are transformed in blocks, through ring/view.h. */
    uint32_t layers;
    uint32_t factor_slots;
    /* Montgomery constants for R = 2^32: 1/q mod R, R mod q and R^2 mod q. */
    uint32_t reciprocal, r, r_squared;
    /* Tables that only the back ends read. backends/engine/driver.h describes `table` and `twists`,
     * and backends/kernels.h the other two. */
    const uint32_t *table;
    const struct lpqc_kernels *kernels;
    const uint32_t *twiddles;
    const uint32_t *twists;
    /* For math/crt.h: a chain of rings with the same n and coefficient size, and no pairs. */
    const struct lpqc_ring *next;
    uint32_t position;     /* in the chain, from 0 */
    uint32_t next_inverse; /* 1 / next->q mod q */
    /* 0xFFFF if slots must hold 16 bits for ring/view.h, though q has fewer; otherwise 0. */
    uint32_t view_mask;
} lpqc_ring;

/* A slot that holds a polynomial, counted from 0. A scheme says how many it needs in call_begin. */
typedef uint32_t poly;

/* In software a call may ask for this in place of a number of slots. It gets slot 0 and,
 * behind it, pieces of PIECE_LEN coefficients to reach through ring/view.h: two more than the ring
 * has blocks, and at least four. With 32-bit coefficients it gets two pieces of WIDE_PIECE_LEN. It
 * cannot use the operations that decode on the way. */
#define ONE_SLOT_AND_PIECES 0U
#define PIECE_LEN 64U
#define WIDE_PIECE_LEN 32U

/* The first of ring->factor_slots slots that hold a transformed polynomial made ready, by
 * poly_prepare, to be multiplied by. Only the products can read it. */
typedef uint32_t factor;

#define RING_SEED_LEN 32U

/* One of four sticky verdicts, which lpqc_call_sync returns as bits. */
#define FLAG(index) ((uint32_t)(index))

/* `how` of sponge_absorb. With SPONGE_START it clears the state and takes the rate; with
 * SPONGE_FINISH it pads afterwards. SPONGE_TAIL(k) appends the low k <= 4 bytes of `tail`, which
 * must be public. */
#define SPONGE_START 1U
#define SPONGE_FINISH 2U
#define SPONGE_TAIL(bytes) ((uint32_t)(bytes) << 2)
#define SPONGE_RATE(bytes) ((uint32_t)(bytes) / 8 << 5)
#define SPONGE_SUFFIX(byte) ((uint32_t)(byte) << 12)
/* FINISH with no suffix: zeros to the end of the block, even of an empty one, then permute. */
#define SPONGE_FILL SPONGE_FINISH
#define SPONGE_WHOLE (SPONGE_START | SPONGE_FINISH)
#define SHAKE128 (SPONGE_RATE(168) | SPONGE_SUFFIX(0x1F))
#define SHAKE256 (SPONGE_RATE(136) | SPONGE_SUFFIX(0x1F))
#define SHA3_256 (SPONGE_RATE(136) | SPONGE_SUFFIX(0x06))
#define SHA3_512 (SPONGE_RATE(72) | SPONGE_SUFFIX(0x06))

INLINE uint32_t sponge_tail_bytes(uint32_t how) {
    return (how >> 2) & 7;
}

INLINE uint32_t sponge_rate_bytes(uint32_t how) {
    return ((how >> 5) & 31) * 8;
}

INLINE uint8_t sponge_suffix(uint32_t how) {
    return (uint8_t)(how >> 12);
}

/* x -> (((x - offset) mod q) * factor + bias) >> shift, with a 64-bit product. */
typedef struct {
    uint32_t offset, factor, bias, shift;
} poly_rounding;

/* A field has `bits` bits, lowest first, and the next starts `stride` bits on (the same, to
 * encode). It stands for the coefficient offset + field, which must lie between -q and 2q.
 * FORMAT_BINOMIAL takes no offset and no FORMAT_NEGATE. FORMAT_REJECT keeps at least one field
 * in 8. */
#define FORMAT_FIELDS(bits, stride) ((uint32_t)(bits) << 16 | (uint32_t)(stride) << 24)
#define FORMAT_PACKED(bits) FORMAT_FIELDS(bits, bits)
#define FORMAT_NEGATE (1U << 5)   /* offset - field */
#define FORMAT_FLIP (1U << 6)     /* the field's top bit is inverted */
#define FORMAT_BINOMIAL (1U << 7) /* decode: the weight of its low half minus that of its high */
#define FORMAT_REJECT (1U << 8)   /* decode from the sponge: skip a field >= bound */
#define FORMAT_CHECK (1U << 9)    /* decode: a field >= bound raises the FLAG in `layout` */

typedef struct {
    uint32_t layout;
    uint32_t offset, bound;
    /* If set, applied after decoding or before encoding. Its results are below q. */
    const poly_rounding *rounding;
} poly_format;

INLINE uint32_t format_flag(const poly_format *format) {
    return format->layout & FLAG(3);
}

INLINE uint32_t format_bits(const poly_format *format) {
    return (format->layout >> 16) & 63;
}

INLINE uint32_t format_stride(const poly_format *format) {
    return (format->layout >> 24) & 63;
}

/* Neighbouring slots that poly_sample fills from several streams. The format has FORMAT_REJECT, a
 * stride of whole bytes, and no rounding. */
typedef struct {
    poly dst;
    uint32_t polys;
    const poly_format *format;
    uint32_t progress; /* the back end's; 0 at first */
} poly_sampling;

/* A polynomial in runs of `len` coefficients, a multiple of 32, each from a stream of its own. */
typedef struct {
    poly_format format; /* with no rounding and no FORMAT_CHECK */
    uint32_t how;       /* with SPONGE_WHOLE and a tail, whose last byte counts the runs */
    uint32_t len;
} poly_runs;

/* What the next run adds to the tail. */
INLINE uint32_t runs_step(const poly_runs *runs) {
    return 1U << ((8 * sponge_tail_bytes(runs->how) - 8) & 31);
}

/* In place of a pointer: bytes come from the sponge, or go into it. After FORMAT_REJECT the sponge
 * must be started again. */
#define SPONGE NULL

/* `mode` of the products and of poly_add. */
#define POLY_SET 0U
#define POLY_ADD 1U
#define POLY_SUBTRACT (POLY_ADD | 2U)

/* `how` of the transforms. */
#define TRANSFORM_FORWARD 0U
#define TRANSFORM_INVERSE 1U
#define TRANSFORM_REVERSED 2U /* poly_transform_ordered: coefficients are in bit-reversed order */

#endif
