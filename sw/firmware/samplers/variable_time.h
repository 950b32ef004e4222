/* Gaussian samplers from the literature, to compare with the library's. Their time or their
 * addresses depend on their random bits, so they are for the benchmark alone and lie outside the
 * library. tools/check_layers.py refuses their prefix there. docs/research/samplers.md describes
 * each method. */
#ifndef LITEPQC_VARIABLE_TIME_H
#define LITEPQC_VARIABLE_TIME_H

#include "litepqc.h"

/* Chances are in units of 2^-63. */
#define CERTAIN (UINT64_C(1) << 63)

/* Five blocks of SHAKE256. */
#define SOURCE_WORDS 170U

/* Bits from the sponge of a call that is under way. */
typedef struct {
    lpqc_context *ctx;
    uint32_t words[SOURCE_WORDS], left;
    uint32_t pool, pooled;
} bit_source;

/* Throws away the words that are left. */
void variable_time_refill(bit_source *source);

/* The next 0 to 31 bits. */
uint32_t variable_time_bits(bit_source *source, uint32_t count);

/* Uniform below a bound from 1 to 2^31 - 1. */
uint32_t variable_time_below(bit_source *source, uint32_t bound);

/* Uniform below CERTAIN. */
uint64_t variable_time_coin(bit_source *source);

/* 1 with this chance. It draws only until a bit differs from the chance's, so two on average. */
int variable_time_bernoulli(bit_source *source, uint64_t chance);

/* The weight of x is 2^-(x^2 rate), where the rate has this many bits after the point. */
#define RATE_BITS 57U

/* The standard deviations from about 2 to 460,000. */
#define LEAST_RATE (UINT64_C(1) << 19)
#define MOST_RATE (UINT64_C(1) << 55)

typedef struct {
    uint64_t rate;
    uint32_t rows; /* magnitudes from 0 to 9 standard deviations */
} deviation;

deviation variable_time_deviation(uint64_t rate);

/* The chance 2^-exponent, for an exponent with RATE_BITS bits after the point. */
uint64_t variable_time_decay(uint64_t exponent);

uint64_t variable_time_weight(const deviation *of, uint32_t x);

/* The chance of each magnitude. They add up to just below CERTAIN, and a sampler that draws the
 * rest starts again. */
void variable_time_chances(uint64_t *out, const deviation *of);

typedef struct {
    /* Writes the table and returns its bytes. It returns more than `room` if that is too little. */
    size_t (*build)(void *table, size_t room, const deviation *of);
    /* Returns 1 with a sample, or 0 if it must be tried again. */
    int (*trial)(int32_t *sample, const void *table, const deviation *of, bit_source *source);
} method;

/* by_rejection.c */
extern const method variable_time_rejection, variable_time_rejection_table, variable_time_log_table,
    variable_time_sigma2, variable_time_ziggurat;

/* by_lookup.c */
extern const method variable_time_inverse_cdf, variable_time_knuth_yao, variable_time_alias;

#endif
