/* The generic signature interface: argument checks, the frame of each call, and the message's
 * representative mu. */
#include "schemes/sig.h"

#include <string.h>

#include "api/blank.h"
#include "api/call.h"
#include "api/hash.h"
#include "api/programs.h"
#include "base/secret.h"

/* It lies behind the scheme's own scratch memory. */
typedef struct {
    uint8_t randomness[SIG_SEED_LEN];
    uint8_t mu[SIG_MAX_MU_LEN];
    uint32_t deterministic;
    uint8_t expanded[]; /* the secret key, when its seed was given */
} frame;

static const lpqc_sig_options defaults;

const lpqc_sig_info *lpqc_sig_get_info(const lpqc_sig *sig) {
    return sig != NULL ? &sig->info : NULL;
}

size_t lpqc_sig_workspace_len(const lpqc_sig *sig) {
    if (sig == NULL) {
        return 0;
    }
    return lpqc_call_workspace_len(sig->ring, sig->most_polys,
                                   sig->scratch_len + sizeof(frame) + sig->info.secret_key_len);
}

static frame *frame_of(const lpqc_context *ctx, const lpqc_sig *sig) {
    return (frame *)(ctx->scratch_ + sig->scratch_len);
}

static lpqc_status begin(lpqc_context *ctx, const lpqc_sig *sig, int expands) {
    const size_t extra = sizeof(frame) + (expands ? sig->info.secret_key_len : 0);
    return lpqc_call_begin(ctx, HAS_RINGS ? sig->ring : NULL, sig->polys, sig->scratch_len + extra);
}

static void refuse_blank_key(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *key,
                             lpqc_key_form form) {
    if (form == LPQC_KEY_PUBLIC) {
        lpqc_refuse_blank_public_key(ctx, key, sig->info.public_key_len);
    } else if (form == LPQC_KEY_SEED) {
        lpqc_refuse_blank(ctx, key);
    } else {
        lpqc_refuse_blank_parts(ctx, key, sig->info.secret_key_len);
        for (size_t at = 0; at < sig->seeds_len; at += BLANK_LEN) {
            lpqc_refuse_blank(ctx, key + sig->seeds_at + at);
        }
    }
}

static const uint8_t *expand(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *seed) {
    uint8_t *const sk = frame_of(ctx, sig)->expanded;
    sig->keygen(ctx, sig, NULL, sk, seed);
    (void)lpqc_call_sync(ctx);
    return sk;
}

INLINE lpqc_status check_input(const lpqc_sig *sig, const uint8_t *in, size_t in_len,
                               const lpqc_sig_options *options) {
    static const uint8_t digest_len[] = {0, 32, 48, 64, 28, 28, 32, 28, 32, 48, 64, 32, 64};
    const unsigned input = (unsigned)options->input;
    if (!is_buffer(in, in_len) || !is_buffer(options->context, options->context_len)) {
        return LPQC_ERR_ARGUMENT;
    }
    if (RARELY(input != LPQC_INPUT_MESSAGE)) {
        if (input == LPQC_INPUT_MU || input == LPQC_INPUT_SALTED) {
            const size_t len = input == LPQC_INPUT_MU ? sig->info.mu_len : sig->info.salted_len;
            if (options->context_len != 0 || len == 0) {
                return LPQC_ERR_ARGUMENT;
            }
            return in_len == len ? LPQC_OK : LPQC_ERR_LENGTH;
        }
        if (input >= sizeof digest_len || sig->info.max_context_len == 0) {
            return LPQC_ERR_ARGUMENT;
        }
        if (in_len != digest_len[input]) {
            return LPQC_ERR_LENGTH;
        }
    }
    return options->context_len <= sig->info.max_context_len ? LPQC_OK : LPQC_ERR_LENGTH;
}

lpqc_status lpqc_sig_check_input(const lpqc_sig *sig, const uint8_t *in, size_t in_len,
                                 const lpqc_sig_options *options) {
    return check_input(sig, in, in_len, options);
}

ALWAYS_INLINE const uint8_t *compute_mu(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *mu,
                                        const uint8_t *in, size_t in_len, const uint8_t *key,
                                        int is_public, const lpqc_sig_options *options) {
    if (options->input == LPQC_INPUT_MU) {
        return in;
    }
    (void)sig->start_mu(ctx, sig, key, is_public, options);
    sponge_absorb(ctx, sig->mu_hash->how | SPONGE_FINISH, in, in_len, 0);
    sponge_squeeze(ctx, mu, sig->info.mu_len);
    return mu;
}

const uint8_t *lpqc_sig_represent(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *mu,
                                  const uint8_t *in, size_t in_len, const uint8_t *key,
                                  int is_public, const lpqc_sig_options *options) {
    return compute_mu(ctx, sig, mu, in, in_len, key, is_public, options);
}

/* What the scheme signs with a secret key, or verifies with a public key and a `signature`. */
INLINE const uint8_t *represent(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *in,
                                size_t in_len, const uint8_t *key, const uint8_t *signature,
                                const lpqc_sig_options *options) {
    if (sig->add_salt == NULL) {
        /* A function's wipe ends short by the room that it keeps for arguments on the stack. The
         * stated depths allow for two, and the call below has four. */
        if (KNOWS_STACK_DEPTHS && signature == NULL) {
            return compute_mu(ctx, sig, frame_of(ctx, sig)->mu, in, in_len, key, 0, options);
        }
        return lpqc_sig_represent(ctx, sig, frame_of(ctx, sig)->mu, in, in_len, key,
                                  signature != NULL, options);
    }
    if (options->input == LPQC_INPUT_SALTED) {
        return in;
    }
    return sig->add_salt(ctx, in, in_len, options->input, signature,
                         signature == NULL ? frame_of(ctx, sig)->randomness : NULL);
}

void lpqc_sig_renew_randomness(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *derived) {
    frame *const f = frame_of(ctx, sig);
    (void)lpqc_call_sync(ctx);
    if (f->deterministic) {
        memcpy(f->randomness, derived, SIG_SEED_LEN);
    } else {
        lpqc_call_random(ctx, f->randomness, SIG_SEED_LEN);
    }
}

IN_C lpqc_status keygen_in_c(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk, uint8_t *sk,
                             const uint8_t *seed) {
    if (lacks_fallback(sig->programs)) {
        return refusal_without_fallback(ctx);
    }
    const lpqc_status status = begin(ctx, sig, 0);
    if (status != LPQC_OK) {
        return status;
    }
    if (seed == NULL) {
        lpqc_call_random(ctx, frame_of(ctx, sig)->randomness, SIG_SEED_LEN);
        seed = frame_of(ctx, sig)->randomness;
    }
    if (!call_failed(ctx)) {
        sig->keygen(ctx, sig, pk, sk, seed);
    }
    return lpqc_call_deliver(ctx, pk, sig->info.public_key_len, sk, sig->info.secret_key_len);
}

/* Draws a null seed. */
INLINE lpqc_status keygen(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk, size_t pk_len,
                          uint8_t *sk, size_t sk_len, const uint8_t *seed, size_t seed_len) {
    if (LPQC_VERIFY_ONLY) {
        return LPQC_ERR_LEFT_OUT;
    }
    if (sig == NULL || pk == NULL || sk == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    if (RARELY(pk_len != sig->info.public_key_len || sk_len != sig->info.secret_key_len ||
               seed_len != SIG_SEED_LEN)) {
        return LPQC_ERR_LENGTH;
    }
    return has_program(ctx, sig->programs, KEYGEN_PROGRAM, 0)
               ? lpqc_program_sig_keygen(ctx, sig, pk, sk, seed)
               : keygen_in_c(ctx, sig, pk, sk, seed);
}

STRAIGHT lpqc_status lpqc_sig_keygen(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk,
                                     size_t pk_len, uint8_t *sk, size_t sk_len) {
    return keygen(ctx, sig, pk, pk_len, sk, sk_len, NULL, SIG_SEED_LEN);
}

STRAIGHT lpqc_status lpqc_sig_keygen_from_seed(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk,
                                               size_t pk_len, uint8_t *sk, size_t sk_len,
                                               const uint8_t *seed, size_t seed_len) {
    return seed == NULL ? LPQC_ERR_ARGUMENT
                        : keygen(ctx, sig, pk, pk_len, sk, sk_len, seed, seed_len);
}

IN_C lpqc_status sign_in_c(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature,
                           const uint8_t *in, size_t in_len, const uint8_t *sk,
                           const lpqc_sig_options *options, int is_seed) {
    if (lacks_fallback(sig->programs)) {
        return refusal_without_fallback(ctx);
    }
    const lpqc_status status = begin(ctx, sig, is_seed);
    if (status != LPQC_OK) {
        return status;
    }
    refuse_blank_key(ctx, sig, sk, is_seed ? LPQC_KEY_SEED : LPQC_KEY_SECRET);
    uint8_t *const randomness = frame_of(ctx, sig)->randomness;
    frame_of(ctx, sig)->deterministic = options->deterministic != 0;
    if (options->deterministic) {
        memset(randomness, 0, SIG_SEED_LEN);
    } else {
        lpqc_call_random(ctx, randomness, SIG_SEED_LEN);
    }
    ctx->attempts_ = 0;
    if (is_seed && !call_failed(ctx)) {
        sk = expand(ctx, sig, sk);
    }
    if (!call_failed(ctx)) {
        sig->sign(ctx, sig, signature, sk, represent(ctx, sig, in, in_len, sk, NULL, options),
                  randomness);
    }
    return lpqc_call_deliver(ctx, signature, sig->info.signature_len, NULL, 0);
}

INLINE lpqc_status sign(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature,
                        size_t signature_len, const uint8_t *in, size_t in_len, const uint8_t *sk,
                        size_t sk_len, const lpqc_sig_options *options, int is_seed) {
    if (LPQC_VERIFY_ONLY) {
        return LPQC_ERR_LEFT_OUT;
    }
    if (sig == NULL || signature == NULL || sk == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    options = options != NULL ? options : &defaults;
    const lpqc_status status = check_input(sig, in, in_len, options);
    if (status != LPQC_OK) {
        return status;
    }
    if (RARELY(signature_len != sig->info.signature_len ||
               sk_len != (is_seed ? SIG_SEED_LEN : sig->info.secret_key_len))) {
        return LPQC_ERR_LENGTH;
    }
    if (!has_program(ctx, sig->programs, SIGN_PROGRAM, is_seed)) {
        return sign_in_c(ctx, sig, signature, in, in_len, sk, options, is_seed);
    }
    return is_seed ? lpqc_program_sign_from_seed(ctx, sig, signature, in, in_len, sk, options)
                   : lpqc_program_sign(ctx, sig, signature, in, in_len, sk, options);
}

STRAIGHT lpqc_status lpqc_sig_sign(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature,
                                   size_t signature_len, const uint8_t *in, size_t in_len,
                                   const uint8_t *sk, size_t sk_len,
                                   const lpqc_sig_options *options) {
    return sign(ctx, sig, signature, signature_len, in, in_len, sk, sk_len, options, 0);
}

lpqc_status lpqc_sig_sign_from_seed(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature,
                                    size_t signature_len, const uint8_t *in, size_t in_len,
                                    const uint8_t *seed, size_t seed_len,
                                    const lpqc_sig_options *options) {
    return sign(ctx, sig, signature, signature_len, in, in_len, seed, seed_len, options, 1);
}

/* A null signature is one of the wrong length. */
IN_C lpqc_status verify_in_c(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *signature,
                             const uint8_t *in, size_t in_len, const uint8_t *pk,
                             const lpqc_sig_options *options) {
    if (lacks_fallback(sig->programs)) {
        return refusal_without_fallback(ctx);
    }
    const lpqc_status status =
        sig->verify_scratch_len != 0
            ? lpqc_call_begin(ctx, sig->ring, sig->polys, sig->verify_scratch_len)
            : begin(ctx, sig, 0);
    if (status != LPQC_OK) {
        return status;
    }
    refuse_blank_key(ctx, sig, pk, LPQC_KEY_PUBLIC);
    if (signature != NULL) {
        sig->verify(ctx, sig, signature, pk,
                    represent(ctx, sig, in, in_len, pk, signature, options));
    } else {
        call_fail(ctx, LPQC_ERR_SIGNATURE);
    }
    return lpqc_call_end(ctx);
}

STRAIGHT lpqc_status lpqc_sig_verify(lpqc_context *ctx, const lpqc_sig *sig,
                                     const uint8_t *signature, size_t signature_len,
                                     const uint8_t *in, size_t in_len, const uint8_t *pk,
                                     size_t pk_len, const lpqc_sig_options *options) {
    if (sig == NULL || !is_buffer(signature, signature_len) || pk == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    options = options != NULL ? options : &defaults;
    const lpqc_status status = check_input(sig, in, in_len, options);
    if (status != LPQC_OK) {
        return status;
    }
    if (RARELY(pk_len != sig->info.public_key_len)) {
        return LPQC_ERR_LENGTH;
    }
    signature = signature_len == sig->info.signature_len ? signature : NULL;
    return has_program(ctx, sig->programs, VERIFY_PROGRAM, 0)
               ? lpqc_program_verify(ctx, sig, signature, in, in_len, pk, options)
               : verify_in_c(ctx, sig, signature, in, in_len, pk, options);
}

lpqc_status lpqc_sig_start_mu(lpqc_context *ctx, const lpqc_sig *sig, lpqc_hash_state *state,
                              const uint8_t *key, size_t key_len, lpqc_key_form form,
                              const uint8_t *context, size_t context_len) {
    if (sig == NULL || state == NULL || key == NULL || (unsigned)form > LPQC_KEY_SEED ||
        sig->start_mu == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    if ((LPQC_VERIFY_ONLY && form != LPQC_KEY_PUBLIC) ||
        (form == LPQC_KEY_SEED && lacks_fallback(sig->programs))) {
        return LPQC_ERR_LEFT_OUT;
    }
    const lpqc_sig_options options = {.context = context, .context_len = context_len};
    const size_t lengths[] = {[LPQC_KEY_PUBLIC] = sig->info.public_key_len,
                              [LPQC_KEY_SECRET] = sig->info.secret_key_len,
                              [LPQC_KEY_SEED] = SIG_SEED_LEN};
    const int fit = key_len == lengths[form];
    const int expands = form == LPQC_KEY_SEED && sig->mu_covers_key;
    lpqc_status status = lpqc_sig_check_input(sig, NULL, 0, &options);
    if (status != LPQC_OK ||
        (status = fit ? begin(ctx, sig, expands) : LPQC_ERR_LENGTH) != LPQC_OK) {
        return status;
    }
    refuse_blank_key(ctx, sig, key, form);
    lpqc_hash_reset(ctx, state, sig->mu_hash);
    key = expands ? expand(ctx, sig, key) : key;
    const size_t absorbed = sig->start_mu(ctx, sig, key, form == LPQC_KEY_PUBLIC, &options);
    return call_leave(ctx, lpqc_hash_suspend(ctx, state, absorbed));
}

lpqc_status lpqc_sig_check_secret_key(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *sk,
                                      size_t sk_len, uint8_t *pk, size_t pk_len) {
    if (LPQC_VERIFY_ONLY) {
        return LPQC_ERR_LEFT_OUT;
    }
    if (sig == NULL || sk == NULL || (pk == NULL && pk_len != 0)) {
        return LPQC_ERR_ARGUMENT;
    }
    const int fit =
        sk_len == sig->info.secret_key_len && (pk == NULL || pk_len == sig->info.public_key_len);
    const lpqc_status status = fit ? begin(ctx, sig, 0) : LPQC_ERR_LENGTH;
    if (status != LPQC_OK) {
        return status;
    }
    refuse_blank_key(ctx, sig, sk, LPQC_KEY_SECRET);
    sig->check_secret_key(ctx, sig, pk, sk);
    return lpqc_call_deliver(ctx, pk, pk_len, NULL, 0);
}
