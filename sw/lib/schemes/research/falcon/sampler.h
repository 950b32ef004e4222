/* Falcon's Gaussian over the integers, whose centre and deviation are secret. */
#ifndef LPQC_FALCON_SAMPLER_H
#define LPQC_FALCON_SAMPLER_H

#include "ring/control.h"
#include "schemes/research/falcon/real.h"

#define TAILS 18U

/* 2^72 times the chance that a base sample exceeds 0, 1, ..., in 24-bit limbs, lowest first. */
extern const uint32_t lpqc_falcon_tails[TAILS][3];

/* What has been squeezed from the sponge, of which the last `left` bytes are unused. */
typedef struct {
    uint8_t bytes[4 * 136];
    size_t left;
} byte_source;

/* SamplerZ, for a deviation from sigma_min to sigma_max. How many bytes it takes is public: their
 * number has the same distribution for every centre and deviation. */
int32_t lpqc_falcon_sample(lpqc_context *ctx, byte_source *source, real centre, real over_sigma);

#endif
