#include "math/rejection.h"

#define ONE (UINT64_C(1) << 63)

int64_t lpqc_rejection_sum(const uint8_t *z, const int16_t *v, size_t count) {
    int64_t sum = 0;
    for (const int16_t *const end = v + count; v != end; v++, z += 3) {
        const int32_t twice = (z[0] << 1 | z[1] << 9 | z[2] << 17) - (1 << 24);
        sum += signed_product(twice - *v, *v);
    }
    return sum;
}

/* 2^63 exp(-exponent / (2 sigma^2)), as a product with a factor for each of the exponent's bits. */
static uint64_t exponential(const lpqc_rejection *rejection, uint64_t exponent) {
    uint64_t value = ONE;
    for (size_t i = 0; i < REJECTION_BITS; i++, exponent >>= 1) {
        const uint64_t wanted = wide_mask((uint32_t)exponent & 1);
        value = chance_product(value, ONE ^ ((ONE ^ rejection->powers[i]) & wanted));
    }
    return value;
}

uint32_t lpqc_rejection_keeps(const lpqc_rejection *rejection, int64_t sum, uint64_t coin) {
    uint64_t exponent = (uint64_t)sum + rejection->threshold;
    exponent &= ~wide_mask((uint32_t)(exponent >> 63));
    return (uint32_t)(((coin & (ONE - 1)) - exponential(rejection, exponent)) >> 63);
}

/* 1 / cosh x is exp(-|x|) over the mean of 1 and exp(-2 |x|). The coin takes that mean as a factor,
 * so nothing is divided. */
uint32_t lpqc_rejection_keeps_bimodal(const lpqc_rejection *rejection, uint32_t norm,
                                      uint32_t inner, uint64_t coin) {
    const uint32_t negative = opaque(0U - (inner >> 31));
    const uint64_t twice = (uint64_t)((inner ^ negative) - negative) << 1;
    const uint64_t mean = ONE / 2 + (exponential(rejection, twice << 1) >> 1);
    const uint64_t above = exponential(rejection, rejection->threshold - norm + twice);
    return (uint32_t)((chance_product(coin & (ONE - 1), mean) - above) >> 63);
}
