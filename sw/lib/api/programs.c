#include "api/programs.h"

#include "ring/control.h"

#define RANDOM_LEN ((size_t)32)
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Returns the attempts. Any outcome that is not known to be good is a failure. */
HOT static uint32_t run(lpqc_context *ctx, uint32_t number, const program_argument *arguments,
                        uint32_t count) {
    if (call_failed(ctx)) {
        return 0;
    }
    const program_result result = ctx->ops_->call.run(ctx, number, arguments, count);
    if (result.outcome != PROGRAM_DONE) {
        call_fail(ctx, result.outcome == PROGRAM_BAD_PUBLIC_KEY   ? LPQC_ERR_PUBLIC_KEY
                       : result.outcome == PROGRAM_BAD_SECRET_KEY ? LPQC_ERR_SECRET_KEY
                       : result.outcome == PROGRAM_BAD_SIGNATURE  ? LPQC_ERR_SIGNATURE
                                                                  : LPQC_ERR_ENGINE);
    }
    return result.attempts;
}

void lpqc_program_kem_keygen(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *pk, uint8_t *sk,
                             const uint8_t *seed) {
    const lpqc_kem_info *info = &kem->info;
    if (seed == NULL) {
        lpqc_call_random(ctx, ctx->scratch_, info->seed_len);
        seed = ctx->scratch_;
    }
    const program_argument arguments[] = {{seed, info->seed_len},
                                          {sk, info->secret_key_len},
                                          {pk, pk != NULL ? info->public_key_len : 0}};
    (void)run(ctx, kem->programs.first + KEYGEN_PROGRAM, arguments, COUNT(arguments));
}

void lpqc_program_encaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ct, uint8_t *ss,
                         const uint8_t *pk) {
    const lpqc_kem_info *info = &kem->info;
    lpqc_call_random(ctx, ctx->scratch_, RANDOM_LEN);
    const program_argument arguments[] = {{pk, info->public_key_len},
                                          {ctx->scratch_, RANDOM_LEN},
                                          {ct, info->ciphertext_len},
                                          {ss, info->shared_secret_len}};
    (void)run(ctx, kem->programs.first + ENCAPS_PROGRAM, arguments, COUNT(arguments));
}

void lpqc_program_decaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ss, const uint8_t *ct,
                         const uint8_t *sk) {
    const lpqc_kem_info *info = &kem->info;
    const program_argument arguments[] = {
        {sk, info->secret_key_len}, {ct, info->ciphertext_len}, {ss, info->shared_secret_len}};
    (void)run(ctx, kem->programs.first + DECAPS_PROGRAM, arguments, COUNT(arguments));
}

void lpqc_program_sig_keygen(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk, uint8_t *sk,
                             const uint8_t *seed) {
    const lpqc_sig_info *info = &sig->info;
    const program_argument arguments[] = {
        {seed, info->seed_len}, {sk, info->secret_key_len}, {pk, info->public_key_len}};
    (void)run(ctx, sig->programs.first + KEYGEN_PROGRAM, arguments, COUNT(arguments));
}

void lpqc_program_sign(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature,
                       const uint8_t *sk, const uint8_t *mu, const uint8_t *randomness) {
    const lpqc_sig_info *info = &sig->info;
    const program_argument arguments[] = {{sk, info->secret_key_len},
                                          {randomness, RANDOM_LEN},
                                          {signature, info->signature_len},
                                          {mu, info->mu_len}};
    ctx->attempts_ = run(ctx, sig->programs.first + SIGN_PROGRAM, arguments, COUNT(arguments));
}

void lpqc_program_verify(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *signature,
                         const uint8_t *pk, const uint8_t *mu) {
    const lpqc_sig_info *info = &sig->info;
    const program_argument arguments[] = {
        {pk, info->public_key_len}, {signature, info->signature_len}, {mu, info->mu_len}};
    (void)run(ctx, sig->programs.first + VERIFY_PROGRAM, arguments, COUNT(arguments));
}
