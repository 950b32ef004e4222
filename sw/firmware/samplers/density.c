/* The Gaussian function in integers, so that every target builds the same tables. */
#include "math/rejection.h"
#include "samplers/variable_time.h"

#define LN_2 UINT64_C(0x58B90BFBE8E7BCD6)

/* x^2 rate at 9 standard deviations: 81 / (2 ln 2), in 64ths. */
#define TAIL (UINT64_C(3740) << (RATE_BITS - 6))

/* No deviation has more rows than this power of two. */
#define ROW_BITS 22U

/* 1 / k!, from k = 18 down. The terms beyond are below 2^-66. */
static const uint64_t series[] = {
    CERTAIN / 6402373705728000,
    CERTAIN / 355687428096000,
    CERTAIN / 20922789888000,
    CERTAIN / 1307674368000,
    CERTAIN / 87178291200,
    CERTAIN / 6227020800,
    CERTAIN / 479001600,
    CERTAIN / 39916800,
    CERTAIN / 3628800,
    CERTAIN / 362880,
    CERTAIN / 40320,
    CERTAIN / 5040,
    CERTAIN / 720,
    CERTAIN / 120,
    CERTAIN / 24,
    CERTAIN / 6,
    CERTAIN / 2,
    CERTAIN,
    CERTAIN,
};

uint64_t variable_time_decay(uint64_t exponent) {
    const uint64_t whole = exponent >> RATE_BITS;
    const uint64_t x = chance_product(exponent << (63 - RATE_BITS) & (CERTAIN - 1), LN_2);
    uint64_t value = 0;
    for (size_t i = 0; i < sizeof series / sizeof *series; i++) {
        value = series[i] - chance_product(value, x);
    }
    return whole < 64 ? value >> whole : 0;
}

deviation variable_time_deviation(uint64_t rate) {
    uint32_t largest = 0;
    for (uint32_t bit = 1U << (ROW_BITS - 1); bit != 0; bit >>= 1) {
        const uint64_t x = largest | bit;
        largest |= x * x <= TAIL / rate ? bit : 0;
    }
    return (deviation){rate, largest + 1};
}

uint64_t variable_time_weight(const deviation *of, uint32_t x) {
    return variable_time_decay((uint64_t)x * x * of->rate);
}

void variable_time_chances(uint64_t *out, const deviation *of) {
    uint64_t total = 0; /* rounded up, in units of 2^ROW_BITS */
    for (uint32_t x = 0; x < of->rows; x++) {
        out[x] = variable_time_weight(of, x) >> (x == 0); /* which has only one sign */
        total += (out[x] >> ROW_BITS) + 1;
    }
    /* The reciprocal of the total, by long division. The margin is for the alias method. */
    total += total >> 40;
    uint64_t scale = 0, rest = CERTAIN >> ROW_BITS;
    for (uint32_t i = 0; i < 63; i++) {
        rest <<= 1;
        scale = scale << 1 | (rest >= total);
        rest -= rest >= total ? total : 0;
    }
    for (uint32_t x = 0; x < of->rows; x++) {
        out[x] = chance_product(out[x], scale);
    }
}
