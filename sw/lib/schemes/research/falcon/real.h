/* IEEE 754's binary64 numbers, computed with integers in constant time. Results are rounded to
 * nearest, with ties to even. There is no infinity, NaN or subnormal number: a result that would be
 * one is some other number, and takes the same time. */
#ifndef LPQC_REAL_H
#define LPQC_REAL_H

#include "base/arithmetic.h"

typedef uint64_t real;

#define REAL_SIGN ((real)1 << 63)

real lpqc_real_of(int32_t x);
real lpqc_real_add(real a, real b);
real lpqc_real_multiply(real a, real b);
real lpqc_real_divide(real a, real b);
real lpqc_real_sqrt(real x);

/* x 2^power. */
real lpqc_real_scale(real x, int32_t power);

/* These two need |x| < 2^31. */
int32_t lpqc_real_round(real x);
int32_t lpqc_real_floor(real x);

/* floor(2^63 x), for x in [0, 2). */
uint64_t lpqc_real_fraction(real x);

/* floor(a b / 2^63), which must be below 2^64. */
uint64_t lpqc_fraction_product(uint64_t a, uint64_t b);

/* x >> count, for a secret count. One beyond 63 is taken as 63. */
uint64_t lpqc_shift_right(uint64_t x, uint32_t count);

INLINE real real_negate(real x) {
    return x ^ REAL_SIGN;
}

INLINE real real_subtract(real a, real b) {
    return lpqc_real_add(a, real_negate(b));
}

/* 1 if |a| < |b|, and 0 if not. */
INLINE uint32_t real_is_smaller(real a, real b) {
    const uint32_t borrow = is_less((uint32_t)a, (uint32_t)b);
    return is_less((uint32_t)(a >> 32) & INT32_MAX, ((uint32_t)(b >> 32) & INT32_MAX) + borrow);
}

#endif
