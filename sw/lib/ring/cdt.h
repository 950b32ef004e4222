/* Sampling from a cumulative table (CDT) in constant time, as two fused operations.
 *
 * A sample is made of some random 32-bit words, whose used bits form a number U. Its magnitude is
 * the number of thresholds T <= U. If U does not use bit 31 of its top word, that is the sign.
 *
 * A wide Gaussian is x_0 + k_0 (x_1 + k_1 (x_2 + ...)), where the digits x_i come from one table.
 * Each step x + k y is Peikert's convolution (Crypto 2010). With standard deviations s for x and t
 * for y, it needs (1 / s^2 + 1 / (k t)^2)^(-1/2) >= 1.464 k: that is the smoothing parameter of the
 * multiples of k, for an error of 2^-60. The generator checks every step. */
#ifndef LPQC_CDT_H
#define LPQC_CDT_H

#include "base/secret.h"
#include "ring/ring.h"

#define GAUSSIAN_MAX_WORDS 6U

/* The sponge gives this many samples' low words, then their high words, and so on. */
#define GAUSSIAN_BLOCK 64U

typedef struct {
    uint32_t index, mask; /* of the word that supplies this limb of U */
    uint32_t pairs;       /* of rows that have this limb as their highest */
} gaussian_limb;

/* tools/generate_gaussians.py derives the instances in generated/gaussians/. */
typedef struct {
    uint32_t largest; /* magnitude */
    uint32_t words;
    const gaussian_limb *limbs; /* the least significant first */
    /* 2^bits - T without its leading zero limbs, the shortest first. Rows come in pairs, with their
     * limbs interleaved; a row of zeros fills a pair. Only a lowest limb may be 2^32 - 1. */
    const uint32_t *rows;
    uint32_t digits;        /* 1, unless the Gaussian is wide */
    const uint8_t *radices; /* one for each digit; the last is 1 */
} lpqc_gaussian;

/* Makes `count` samples, a multiple of 4, from count * table->words little-endian words. It leaves
 * secrets for lpqc_wipe_stack. */
void lpqc_gaussian_sample(int16_t *out, size_t count, const lpqc_gaussian *table,
                          const uint32_t *in);

/* A public residue times a radix. */
static inline uint32_t gaussian_times(uint32_t x, uint32_t radix, uint32_t q) {
    uint64_t product = (uint64_t)x * radix;
    while (product >= q) {
        product -= opaque(q);
    }
    return (uint32_t)product;
}

/* math/gaussian.h says what these do. A sample's words lie `apart` words from each other: either
 * 1, or at least `count`, and then the next sample's lie one word further on. */
DECLARE_FUSED(cdt_decode, int16_t *out, size_t count, const lpqc_gaussian *table,
              const uint32_t *in, size_t apart);
DECLARE_FUSED(cdt_digits, poly dst, const lpqc_gaussian *gaussian, uint32_t first, uint32_t count);

#endif
