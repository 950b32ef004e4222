#include "backends/portable/codec.h"

#ifndef LPQC_CORTEX_M4
INLINE void subtract(uint32_t *dst, const uint32_t *src, size_t count, uint32_t y, int reverse,
                     uint32_t q) {
    /* y - x = ~x - ~y, and the borrows agree. */
    const uint32_t invert = reverse ? UINT32_MAX : 0;
    const uint32_t ys[4] = {y ^ invert, y ^ invert, y ^ invert, y ^ invert};
    const uint32_t *const end = src + count;
    do {
        uint32_t x[4];
        STAGE(x, src[i]);
        STAGE(x, x[i] ^ invert);
        subtract_mod(x, x, ys, q);
        EACH_OF_4(dst[i] = x[i]);
        src += 4, dst += 4;
    } while (src < end);
}

INLINE void multiply_and_shift(uint32_t *dst, const uint32_t *src, size_t count, poly_rounding how,
                               const int only_high) {
    const uint32_t shift = how.shift & 31;
    const uint32_t *const end = src + count;
    do {
        uint32_t x[4], low[4], high[4];
        STAGE(x, src[i]);
        STAGE(low, low_product(x[i], how.factor));
        STAGE(high, high_product(x[i], how.factor));
        STAGE(low, low[i] + how.bias);
        STAGE(high, high[i] + is_less(low[i], how.bias));
        if (only_high) {
            STAGE(x, high[i] >> shift);
        } else {
            STAGE(high, (high[i] + high[i]) << (31 - shift));
            STAGE(low, low[i] >> shift);
            STAGE(x, high[i] | low[i]);
        }
        EACH_OF_4(dst[i] = x[i]);
        src += 4, dst += 4;
    } while (src < end);
}
#endif

void lpqc_values_subtract(uint32_t *dst, const uint32_t *src, size_t count, uint32_t y, int reverse,
                          uint32_t q) {
    ON_CORTEX_M4(lpqc_m4_values_subtract, subtract)(dst, src, count, y, reverse, q);
}

/* A whole rounding in one pass, for a factor of 1, q <= 2^31 and a sum that fits a word. */
static NOINLINE void add_and_shift(uint32_t *dst, const uint32_t *src, size_t count,
                                   const poly_rounding *rounding, uint32_t q) {
    const poly_rounding how = *rounding;
    const uint32_t *const end = src + count;
    do {
        uint32_t x[4];
        STAGE(x, src[i]);
        STAGE(x, x[i] - how.offset);
        lift(x, q);
        STAGE(x, (x[i] + how.bias) >> how.shift);
        EACH_OF_4(dst[i] = x[i]);
        src += 4, dst += 4;
    } while (src < end);
}

void lpqc_values_round(uint32_t *dst, const uint32_t *src, size_t count,
                       const poly_rounding *rounding, uint32_t q) {
    if (!LEAST_CODE && rounding->factor == 1 && rounding->shift < 32 && q >> 31 == 0 &&
        rounding->bias <= 0U - q) {
        add_and_shift(dst, src, count, rounding, q);
        return;
    }
#ifdef LPQC_CORTEX_M4
    lpqc_m4_values_round(dst, src, count, rounding, q);
#else
    if (rounding->offset != 0) {
        lpqc_values_subtract(dst, src, count, rounding->offset, 0, q);
        src = dst;
    }
    if (rounding->shift >= 32) {
        multiply_and_shift(dst, src, count, *rounding, 1);
    } else {
        multiply_and_shift(dst, src, count, *rounding, 0);
    }
#endif
}

void lpqc_values_flip(uint32_t *dst, const uint32_t *src, size_t count, uint32_t bits) {
    const uint32_t top = 1U << (bits - 1);
    const uint32_t *const end = src + count;
    do {
        uint32_t x[4];
        STAGE(x, src[i]);
        EACH_OF_4(dst[i] = staged(x[i] ^ top));
        src += 4, dst += 4;
    } while (src < end);
}

uint32_t lpqc_values_any_in_run(const uint32_t *values, size_t count, uint32_t first,
                                uint32_t len) {
#ifdef LPQC_CORTEX_M4
    return lpqc_m4_any_in_run(values, count, first, len);
#else
    uint32_t found = 0;
    for (const uint32_t *const end = values + count; values != end; values += 4) {
        uint32_t x[4];
        STAGE(x, values[i]);
        EACH_OF_4(found |= is_less(x[i] - first, len));
    }
    return found;
#endif
}

void lpqc_values_widen(uint32_t *values, const uint16_t *src, size_t count) {
    const uint16_t *const end = src + count;
    do {
        uint32_t x[4];
        STAGE(x, src[i]);
        EACH_OF_4(values[i] = x[i]);
        src += 4, values += 4;
    } while (src != end);
}

void lpqc_values_narrow(uint16_t *dst, const uint32_t *values, size_t count) {
    for (; count >= 4; count -= 4, dst += 4, values += 4) {
        uint32_t x[4];
        STAGE(x, values[i]);
        EACH_OF_4(dst[i] = (uint16_t)x[i]);
    }
    while (count-- != 0) {
        *dst++ = (uint16_t)*values++;
    }
}
