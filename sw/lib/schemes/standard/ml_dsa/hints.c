/* ML-DSA's hints: making, encoding and using them. */
#include <string.h>

#include "base/arithmetic.h"
#include "schemes/standard/ml_dsa/ml_dsa.h"

static uint32_t weight(uint32_t x) {
    x -= x >> 1 & 0x55555555U;
    x = (x & 0x33333333U) + (x >> 2 & 0x33333333U);
    return low_product((x + (x >> 4)) & 0x0F0F0F0FU, 0x01010101U) >> 24;
}

/* Algorithm 39 (MakeHint), after the test of c t0 in Algorithm 7. */
void lpqc_ml_dsa_make_hints(lpqc_context *ctx, const ml_dsa_params *params, uint32_t *hints, poly r,
                            poly ct0) {
    static const poly_rounding carry = {0, 1, UINT32_MAX, 32};
    static const poly_format is_not_zero = {FORMAT_PACKED(1), .rounding = &carry};
    poly_check_norm(ctx, ct0, params->gamma2, REJECTED);
    poly_add(ctx, ct0, ct0, r, POLY_ADD);
    poly_round(ctx, ct0, ct0, params->w1.rounding);
    poly_round(ctx, r, r, params->w1.rounding);
    poly_add(ctx, r, r, ct0, POLY_SUBTRACT);
    poly_encode(ctx, (uint8_t *)hints, &is_not_zero, r);
}

/* Algorithm 20 (HintBitPack), after the test of their number in Algorithm 7. Hints stay secret
 * until they have passed it. */
int lpqc_ml_dsa_hints_pass(lpqc_context *ctx, const ml_dsa_params *params, uint8_t *out,
                           const uint32_t *hints) {
    uint32_t count = 0;
    if (!none_rejected(ctx)) {
        return 0;
    }
    for (uint32_t i = 0; i < params->k * N / 32; i++) {
        count += weight(hints[i]);
    }
    if (declassified((params->omega - count) >> 31)) {
        return 0;
    }
    DECLASSIFY(hints, params->k * PACKED_LEN(1));
    memset(out, 0, params->omega);
    count = 0;
    for (uint32_t i = 0; i < params->k; i++) {
        for (uint32_t j = 0; j < N / 32; j++) {
            for (uint32_t bits = *hints++; bits != 0; bits &= bits - 1) {
                out[count++] = (uint8_t)(32 * j + weight(~bits & (bits - 1)));
            }
        }
        out[params->omega + i] = (uint8_t)count;
    }
    return 1;
}

/* Moves one field of w1 to the bucket above or below. */
static void move_bucket(const ml_dsa_params *params, uint8_t *w1, uint32_t place, int upwards) {
    const uint32_t bits = format_bits(&params->w1), at = place * bits / 8, shift = place * bits & 7;
    const uint32_t old = (w1[at] | (uint32_t)w1[at + 1] << 8) >> shift & ((1U << bits) - 1);
    const uint32_t moved = old + (upwards ? 1 : params->buckets - 1);
    const uint32_t change = old ^ (moved < params->buckets ? moved : moved - params->buckets);
    w1[at] ^= (uint8_t)(change << shift);
    w1[at + 1] ^= (uint8_t)(change << shift >> 8);
}

/* Algorithms 21 (HintBitUnpack) and 40 (UseHint), for public values. */
int lpqc_ml_dsa_use_hints(lpqc_context *ctx, const ml_dsa_params *params, uint8_t *w1,
                          const uint8_t *in, uint32_t i) {
    const uint32_t first = i == 0 ? 0 : in[params->omega + i - 1], end = in[params->omega + i];
    uint8_t *const upwards = scratch_of(ctx)->upwards;
    if (end < first || end > params->omega) {
        return 0;
    }
    /* LowBits are positive in the upper half of a bucket, which one more bit of HighBits tells. */
    poly_rounding halves = *params->w1.rounding;
    halves.shift--;
    poly_encode(ctx, upwards, &(poly_format){FORMAT_PACKED(1), .rounding = &halves}, ROW);
    poly_encode(ctx, w1, &params->w1, ROW);
    lpqc_call_wait(ctx);

    for (uint32_t index = first; index < end; index++) {
        if (index > first && in[index] <= in[index - 1]) {
            return 0;
        }
        const uint32_t place = in[index];
        move_bucket(params, w1, place, upwards[place / 8] >> (place & 7) & 1);
    }
    for (uint32_t index = end; i == params->k - 1 && index < params->omega; index++) {
        if (in[index] != 0) {
            return 0;
        }
    }
    return 1;
}
