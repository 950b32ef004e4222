/* The steps of Algorithm 7 (ML-DSA.Sign_internal) that sign.c and sign_small.c share.
 *
 * Of an attempt that is rejected, time shows the challenge and which of the four tests failed
 * first. It never shows which coefficient or which polynomial did. See docs/design/signing-time.md.
 */
#ifndef LPQC_ML_DSA_SIGN_H
#define LPQC_ML_DSA_SIGN_H

#include "schemes/standard/ml_dsa/ml_dsa.h"

/* Line 7, once s1 and s2 have been decoded: refuses a key that has one out of range. */
static inline void start_signing(lpqc_context *ctx, const uint8_t *sk, const uint8_t *mu,
                                 const uint8_t *randomness) {
    DECLASSIFY(sk, SEED_LEN); /* rho */
    sponge_absorb(ctx, SHAKE256 | SPONGE_START, sk + SK_K, SEED_LEN, 0);
    sponge_absorb(ctx, SHAKE256, randomness, SEED_LEN, 0);
    sponge_absorb(ctx, SHAKE256 | SPONGE_FINISH, mu, HASH_LEN, 0);
    sponge_squeeze(ctx, scratch_of(ctx)->seed, HASH_LEN);
    call_refuse_if(ctx, lpqc_call_sync(ctx), BAD_KEY, LPQC_ERR_SECRET_KEY);
}

/* Counts an attempt, and returns 0 if the call has failed instead. */
static inline int start_attempt(lpqc_context *ctx) {
    if (ctx->attempts_ == MAX_ATTEMPTS) {
        call_fail(ctx, LPQC_ERR_SECRET_KEY);
    }
    ctx->attempts_ += !call_failed(ctx);
    return !call_failed(ctx);
}

/* Starts the stream of polynomial j of this attempt's y: Algorithm 34 (ExpandMask). */
static inline void start_mask(lpqc_context *ctx, const ml_dsa_params *params, uint32_t j) {
    start_secret(ctx, scratch_of(ctx)->seed, params->l * (ctx->attempts_ - 1) + j);
}

/* Lines 15 and 16, once the sponge has absorbed mu and w1. The hash starts the signature. */
static inline void make_challenge(lpqc_context *ctx, const ml_dsa_params *params,
                                  uint8_t *signature) {
    sponge_absorb(ctx, SHAKE256 | SPONGE_FINISH, NULL, 0, 0);
    sponge_squeeze(ctx, signature, params->challenge_len);
    lpqc_ml_dsa_sample_in_ball(ctx, params, signature);
}

/* Raises REJECTED unless the LowBits of r are below gamma2 - beta in magnitude. */
static inline void check_low_bits(lpqc_context *ctx, const ml_dsa_params *params, poly r,
                                  poly low) {
    decompose(ctx, params, low, low, r);
    poly_check_norm(ctx, low, params->gamma2 - params->tau * params->eta, REJECTED);
}

#endif
