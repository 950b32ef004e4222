/* From the seam's options to those of an instruction. The CPU does this for every instruction, so
 * each word of options moves as a whole. If the engine's fields move, only this file has to follow.
 */
#ifndef LPQC_ENGINE_OPTIONS_H
#define LPQC_ENGINE_OPTIONS_H

#include "engine/instructions.h"
#include "ring/operands.h"

#define SAME(moved, engines) _Static_assert((moved) == (engines), #engines)

#define ENGINE_FIELDS(bits, stride) (DECODE_BITS(bits) | DECODE_STRIDE(stride))
#define ENGINE_PACKED(bits) ENGINE_FIELDS(bits, bits)

INLINE uint32_t absorb_options(uint32_t how) {
    SAME(SPONGE_START << 6, ABSORB_START);
    SAME(SPONGE_FINISH << 6, ABSORB_FINISH);
    SAME(SPONGE_TAIL(7) << 6, ABSORB_TAIL_BYTES(7));
    SAME(SPONGE_RATE(31 * 8) << 6, ABSORB_RATE(31));
    SAME(SPONGE_SUFFIX(0xFF) << 6, ABSORB_SUFFIX(0xFF));
    return how << 6;
}

/* For DECODE and SAMPLE alike. */
INLINE uint32_t decode_options(const poly_format *format) {
    SAME(FORMAT_NEGATE << 1, DECODE_NEGATE & SAMPLE_NEGATE);
    SAME(FORMAT_FLIP << 1, DECODE_FLIP & SAMPLE_FLIP);
    SAME(FORMAT_BINOMIAL << 1, DECODE_BINOMIAL & SAMPLE_BINOMIAL);
    SAME(FORMAT_REJECT << 1, DECODE_REJECT & SAMPLE_REJECT);
    SAME(FORMAT_CHECK << 1, DECODE_CHECK & SAMPLE_CHECK);
    SAME(FORMAT_FIELDS(63, 63) << 1, ENGINE_FIELDS(63, 63) & (SAMPLE_BITS(63) | SAMPLE_STRIDE(63)));
    return (format->layout & ~FLAG(3)) << 1 | DECODE_FLAG(format_flag(format));
}

/* For ENCODE and FEED alike. */
INLINE uint32_t encode_options(const poly_format *format) {
    SAME(FORMAT_NEGATE << 1, ENCODE_NEGATE & FEED_NEGATE);
    SAME(FORMAT_FLIP << 1, ENCODE_FLIP & FEED_FLIP);
    SAME(FORMAT_FIELDS(63, 0) << 1, ENCODE_BITS(63) & FEED_BITS(63));
    return (format->layout & (FORMAT_FIELDS(63, 0) | FORMAT_NEGATE | FORMAT_FLIP)) << 1;
}

INLINE uint32_t multiply_options(uint32_t mode) {
    SAME(POLY_ADD << 6, MULTIPLY_ACCUMULATE);
    SAME(POLY_SUBTRACT << 6, MULTIPLY_ACCUMULATE | MULTIPLY_SUBTRACT);
    return mode << 6;
}

INLINE uint32_t add_options(uint32_t mode) {
    SAME(MULTIPLY_SUBTRACT, ADD_SUBTRACT);
    return multiply_options(mode) & ADD_SUBTRACT;
}

INLINE uint32_t transform_options(uint32_t how) {
    SAME(TRANSFORM_INVERSE << 6, NTT_INVERSE);
    return how << 6;
}

#endif
