/* Lyubashevsky's rejection sampling, in integers and constant time. It keeps z = r + v, for
 * Gaussian r and secret v, with the chance min(1, exp(-(2 <z, v> - <v, v>) / (2 sigma^2)) / M).
 * What is kept is Gaussian around 0, and so says nothing of v. */
#ifndef LPQC_REJECTION_H
#define LPQC_REJECTION_H

#include "base/arithmetic.h"

/* The sum of lpqc_rejection_sum over 4,096 coefficients, with a threshold, has no more bits. */
#define REJECTION_BITS 53U

/* tools/generate_rejection.py derives the instances in generated/rejection_constants.h. */
typedef struct {
    uint64_t threshold;              /* 2 sigma^2 ln M */
    uint64_t powers[REJECTION_BITS]; /* 2^63 exp(-2^i / (2 sigma^2)) */
} lpqc_rejection;

/* a b / 2^63, rounded down, for a and b up to 2^63. */
static inline uint64_t chance_product(uint64_t a, uint64_t b) {
    const uint32_t a0 = (uint32_t)a, a1 = (uint32_t)(a >> 32);
    const uint32_t b0 = (uint32_t)b, b1 = (uint32_t)(b >> 32);
    const uint64_t middle = wide_product(a0, b1) + wide_product(a1, b0) + high_product(a0, b0);
    return (wide_product(a1, b1) << 1) + (middle >> 31);
}

/* 2 <z, v> - <v, v>. z is packed in fields of 24 bits that hold z + 2^23. */
int64_t lpqc_rejection_sum(const uint8_t *z, const int16_t *v, size_t count);

/* 1 to keep z, given that sum and a coin whose low 63 bits are uniform. The chance is within 2^-56
 * of the true one for the M that the rounded threshold stands for. */
uint32_t lpqc_rejection_keeps(const lpqc_rejection *rejection, int64_t sum, uint64_t coin);

/* The same for BLISS, whose z is r + v or r - v with even chances. It keeps z with the chance
 * exp(<v, v> / (2 sigma^2)) / (M cosh(<z, v> / sigma^2)), to within 2^-56. `norm` is <v, v>, which
 * must not exceed the threshold, and `inner` is <z, v> in two's complement. */
uint32_t lpqc_rejection_keeps_bimodal(const lpqc_rejection *rejection, uint32_t norm,
                                      uint32_t inner, uint64_t coin);

#endif
