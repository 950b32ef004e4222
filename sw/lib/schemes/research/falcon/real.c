/* A 32-bit CPU's compiler branches for a comparison or a variable shift of 64 bits, so there is
 * none here. A number in the making is m 2^(e - BIAS - 63), and its lowest bit is sticky: it is set
 * if any bit below it would be. */
#include "schemes/research/falcon/real.h"

#define BIAS 1023U
#define ROUNDER 0x4338000000000000U /* 1.5 * 2^52, whose last place is worth 1 */

INLINE uint32_t high(uint64_t x) {
    return (uint32_t)(x >> 32);
}

INLINE uint64_t joined(uint32_t upper, uint32_t lower) {
    return (uint64_t)upper << 32 | lower;
}

INLINE uint32_t mask_of(uint32_t bit) {
    return opaque(0U - bit);
}

INLINE uint32_t is_nonzero(uint32_t x) {
    return is_less(0, x);
}

INLINE uint32_t exponent(real x) {
    return high(x) >> 20 & 0x7FF;
}

/* Its top bit is set, unless x is zero. */
INLINE uint64_t mantissa(real x) {
    return (x << 11 & ~REAL_SIGN) | joined((0U - exponent(x)) & 0x80000000U, 0);
}

/* The top bit of m is set, or m is zero. */
INLINE real packed(real sign, uint32_t e, uint64_t m) {
    const uint32_t up = (((uint32_t)m & 0x7FF) + 0x3FF + ((uint32_t)m >> 11 & 1)) >> 11;
    const uint32_t place = (e - 1) << 20 & mask_of(high(m) >> 31);
    return (sign & REAL_SIGN) | (joined(place, up) + (m >> 11));
}

/* __ARM_FEATURE_CLZ would not do: Clang sets it for the Cortex-M23, and calls a helper there. */
#if defined(__GNUC__) && (defined(__thumb2__) || defined(__x86_64__))
INLINE uint32_t leading_zeros(uint32_t x) {
    return (uint32_t)__builtin_clz(x | 1);
}
#else
/* Moves x up by `count` bits if they are all zero, and returns by how many. */
INLINE uint32_t skip_zeros(uint32_t *x, uint32_t count) {
    const uint32_t skipped = count & mask_of(is_less(*x, 1U << (32 - count)));
    *x <<= skipped;
    return skipped;
}

INLINE uint32_t leading_zeros(uint32_t x) {
    uint32_t zeros = skip_zeros(&x, 16);
    zeros += skip_zeros(&x, 8);
    zeros += skip_zeros(&x, 4);
    zeros += skip_zeros(&x, 2);
    return zeros + skip_zeros(&x, 1);
}
#endif

/* packed, for any m. */
INLINE real normalised(real sign, uint32_t e, uint64_t m) {
    const uint32_t far = mask_of(is_less(high(m), 1));
    const uint32_t upper = high(m) | ((uint32_t)m & far), lower = (uint32_t)m & ~far;
    const uint32_t zeros = leading_zeros(upper);
    return packed(sign, e - zeros - (far & 32),
                  joined(upper << zeros | lower >> 1 >> (31 - zeros), lower << zeros));
}

/* lpqc_shift_right, which also sets `lost` to 1 if it drops a one, and to 0 if not. */
INLINE uint64_t shifted(uint64_t x, uint32_t count, uint32_t *lost) {
    count |= mask_of(is_less(63, count));
    const uint32_t far = mask_of(count >> 5 & 1), near = count & 31;
    const uint32_t upper = high(x) & ~far, lower = (high(x) & far) | ((uint32_t)x & ~far);
    *lost = is_nonzero(((uint32_t)x & far) | lower << 1 << (31 - near));
    return joined(upper >> near, lower >> near | upper << 1 << (31 - near));
}

/* Returns the upper half of a b. */
INLINE uint64_t full_product(uint64_t a, uint64_t b, uint64_t *lower) {
    const uint64_t least = wide_product((uint32_t)a, (uint32_t)b);
    const uint64_t first = wide_product(high(a), (uint32_t)b) + high(least);
    const uint64_t second = wide_product((uint32_t)a, high(b)) + (uint32_t)first;
    *lower = joined((uint32_t)second, (uint32_t)least);
    return wide_product(high(a), high(b)) + high(first) + high(second);
}

/* packed, for an m that may be one bit short. */
INLINE real topped_up(real sign, uint32_t e, uint64_t m, uint64_t rest) {
    const uint32_t is_short = ~high(m) >> 31;
    m += m & wide_mask(is_short);
    return packed(sign, e - is_short, m | is_nonzero(high(rest) | (uint32_t)rest));
}

/* Takes `part` from `rest` if it fits, and returns whether it did. Both are below 2^63. */
INLINE uint32_t take(uint64_t *rest, uint64_t part) {
    const uint32_t fits = ~high(*rest - part) >> 31;
    *rest -= part & wide_mask(fits);
    return fits;
}

real lpqc_real_of(int32_t x) {
    const uint32_t negative = mask_of((uint32_t)x >> 31);
    return normalised(joined(negative, 0), BIAS + 63, ((uint32_t)x ^ negative) - negative);
}

real lpqc_real_add(real a, real b) {
    const uint64_t swap = (a ^ b) & wide_mask(real_is_smaller(a, b));
    a ^= swap, b ^= swap;
    uint32_t lost;
    uint64_t m = shifted(mantissa(b) >> 1, exponent(a) - exponent(b), &lost);
    const uint64_t opposite = wide_mask(high(a ^ b) >> 31);
    m = ((m | lost) ^ opposite) - opposite;
    return normalised(a, exponent(a) + 1, (mantissa(a) >> 1) + m);
}

real lpqc_real_multiply(real a, real b) {
    uint64_t lower;
    const uint64_t upper = full_product(mantissa(a), mantissa(b), &lower);
    return topped_up(a ^ b, exponent(a) + exponent(b) - BIAS + 1, upper, lower);
}

real lpqc_real_divide(real a, real b) {
    const uint64_t divisor = mantissa(b) >> 11;
    uint64_t rest = mantissa(a) >> 11, quotient = 0;
    for (uint32_t i = 0; i < 55; i++) {
        quotient = quotient << 1 | take(&rest, divisor);
        rest <<= 1;
    }
    return topped_up(a ^ b, exponent(a) - exponent(b) + BIAS, quotient << 9, rest);
}

/* Digit by digit: each step brings down two bits, and finds one. */
real lpqc_real_sqrt(real x) {
    const uint32_t e = exponent(x) + BIAS;
    uint64_t digits = mantissa(x) >> 1, rest = 0, root = 0;
    digits += digits & wide_mask(e & 1);
    for (uint32_t i = 0; i < 54; i++, digits <<= 2) {
        rest = rest << 2 | digits >> 62;
        root = root << 1 | take(&rest, root << 2 | 1);
    }
    return topped_up(0, e >> 1, root << 10, rest);
}

real lpqc_real_scale(real x, int32_t power) {
    return x + joined((uint32_t)power << 20 & mask_of(is_nonzero(exponent(x))), 0);
}

int32_t lpqc_real_round(real x) {
    return (int32_t)(uint32_t)lpqc_real_add(x, ROUNDER);
}

int32_t lpqc_real_floor(real x) {
    const int32_t nearest = lpqc_real_round(x);
    const real error = real_subtract(x, lpqc_real_of(nearest));
    return nearest - (int32_t)(high(error) >> 31 & is_nonzero(exponent(error)));
}

uint64_t lpqc_real_fraction(real x) {
    const uint32_t count = BIAS - exponent(x);
    return lpqc_shift_right(mantissa(x), count) & wide_mask(is_less(count, 64));
}

uint64_t lpqc_fraction_product(uint64_t a, uint64_t b) {
    uint64_t lower;
    const uint64_t upper = full_product(a, b, &lower);
    return upper << 1 | lower >> 63;
}

uint64_t lpqc_shift_right(uint64_t x, uint32_t count) {
    uint32_t lost;
    return shifted(x, count, &lost);
}
