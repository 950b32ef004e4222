/* The CPU's caches are cold at the start of a call, and each instruction then takes about four
 * cycles. So these calls go without the usual frame, and keep only what a program needs. The
 * programs look for blank secret keys themselves. */
#include "api/programs.h"

#include "api/blank.h"
#include "api/call.h"
#include "api/message_parts.h"
#include "litepqc/program.h"

/* NOLINTBEGIN(readability-non-const-parameter): the back end writes the outputs. */

#define RANDOM_LEN ((size_t)32)

/* What a call keeps in the workspace, where the back end can reach it. */
typedef struct {
    word random[2 * RANDOM_LEN / sizeof(word)];
    description message;
    uint8_t expanded[];
} frame;

_Static_assert(sizeof(frame) + sizeof(word) == LPQC_BUILT_IN_WORKSPACE_LEN, "at any alignment");

/* On success the context is busy, and *f has `extra` bytes behind it. */
INLINE lpqc_status open_call(lpqc_context *ctx, frame **f, size_t extra) {
    const size_t skip = (0U - (uintptr_t)ctx->config_.workspace) & (sizeof(word) - 1);
    if (RARELY(ctx->busy_)) {
        return LPQC_ERR_STATE;
    }
    if (RARELY(ctx->config_.workspace_len < skip + sizeof(frame) + extra)) {
        return LPQC_ERR_WORKSPACE;
    }
    *f = (frame *)((uint8_t *)ctx->config_.workspace + skip);
    ctx->busy_ = 1;
    return LPQC_OK;
}

INLINE lpqc_status draw(const lpqc_context *ctx, frame *f, size_t len) {
    const lpqc_config *config = &ctx->config_;
    return USUALLY(config->random != NULL) &&
                   USUALLY(config->random(config->user, (uint8_t *)f->random, len) == 0)
               ? LPQC_OK
               : LPQC_ERR_RANDOM;
}

INLINE void forget(volatile word *words, size_t len) {
    for (const volatile word *const end = words + len / sizeof(word); words != end; words += 8) {
        EACH_OF_4(words[i] = 0);
        EACH_OF_4(words[4 + i] = 0);
    }
}

static NOINLINE lpqc_status fail(lpqc_status status, const program_argument *outputs,
                                 uint32_t count) {
    for (; count != 0; count--, outputs++) {
        lpqc_wipe((void *)outputs->bytes, outputs->len);
    }
    return status;
}

/* Ends a call, and zeroes its outputs if it failed. */
INLINE lpqc_status close_call(lpqc_context *ctx, lpqc_status status,
                              const program_argument *outputs, uint32_t count) {
    ctx->busy_ = 0;
    return USUALLY(status == LPQC_OK) ? status : fail(status, outputs, count);
}

#define RUN(ctx, programs, which, arguments)                                                       \
    (ctx)->ops_->call.run(ctx, (programs).first + (which), arguments,                              \
                          sizeof(arguments) / sizeof((arguments)[0]), NULL)

/* Both kinds of scheme have their seed, secret key and public key in this order. */
INLINE lpqc_status keygen(lpqc_context *ctx, built_in_programs programs, const uint8_t *seed,
                          size_t seed_len, uint8_t *sk, size_t sk_len, uint8_t *pk, size_t pk_len) {
    frame *f;
    lpqc_status status = open_call(ctx, &f, 0);
    if (RARELY(status != LPQC_OK)) {
        return status;
    }
    const program_argument keys[] = {
        {seed != NULL ? seed : (uint8_t *)f->random, seed_len}, {sk, sk_len}, {pk, pk_len}};
    if (seed != NULL || (status = draw(ctx, f, seed_len)) == LPQC_OK) {
        status = RUN(ctx, programs, KEYGEN_PROGRAM, keys);
    }
    forget(f->random, sizeof f->random);
    return close_call(ctx, status, &keys[1], 2);
}

/* Makes the secret key of a seed in the workspace, and behind it a public key of `pk_len` bytes.
 * Unless the call is refused, *sk is then set, and the caller must wipe both. A failure zeroes
 * `output`. */
static lpqc_status expand(lpqc_context *ctx, built_in_programs programs, uint8_t **sk,
                          size_t sk_len, size_t pk_len, program_argument seed,
                          program_argument output) {
    frame *f;
    const lpqc_status status = open_call(ctx, &f, sk_len + pk_len);
    if (RARELY(status != LPQC_OK)) {
        return status;
    }
    *sk = f->expanded;
    const program_argument keys[] = {seed, {*sk, sk_len}, {*sk + sk_len, pk_len}};
    ctx->status_ = LPQC_OK;
    for (size_t at = 0; at != seed.len; at += BLANK_LEN) {
        lpqc_refuse_blank(ctx, (const uint8_t *)seed.bytes + at);
    }
    wipe_stack(0); /* An unoptimised build has spilled a little of the seed. */
    return close_call(ctx,
                      call_failed(ctx) ? ctx->status_ : RUN(ctx, programs, KEYGEN_PROGRAM, keys),
                      &output, 1);
}

INLINE lpqc_status check_public_key(const uint8_t *pk, size_t len) {
    return RARELY(is_blank_public_key(pk, len)) ? LPQC_ERR_PUBLIC_KEY : LPQC_OK;
}

STRAIGHT lpqc_status lpqc_program_kem_keygen(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *pk,
                                             uint8_t *sk, const uint8_t *seed) {
    const lpqc_kem_info *info = &kem->info;
    return keygen(ctx, kem->programs, seed, info->seed_len, sk, info->secret_key_len, pk,
                  info->public_key_len);
}

STRAIGHT lpqc_status lpqc_program_encaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ct,
                                         uint8_t *ss, const uint8_t *pk) {
    const lpqc_kem_info *info = &kem->info;
    frame *f;
    lpqc_status status = open_call(ctx, &f, 0);
    if (RARELY(status != LPQC_OK)) {
        return status;
    }
    const program_argument arguments[] = {{pk, info->public_key_len},
                                          {f->random, RANDOM_LEN},
                                          {ct, info->ciphertext_len},
                                          {ss, info->shared_secret_len}};
    if ((status = check_public_key(pk, info->public_key_len)) == LPQC_OK &&
        (status = draw(ctx, f, RANDOM_LEN)) == LPQC_OK) {
        status = RUN(ctx, kem->programs, ENCAPS_PROGRAM, arguments);
    }
    forget(f->random, RANDOM_LEN);
    return close_call(ctx, status, &arguments[2], 2);
}

STRAIGHT lpqc_status lpqc_program_decaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ss,
                                         const uint8_t *ct, const uint8_t *sk) {
    const lpqc_kem_info *info = &kem->info;
    frame *f;
    const lpqc_status status = open_call(ctx, &f, 0);
    if (RARELY(status != LPQC_OK)) {
        return status;
    }
    const program_argument arguments[] = {
        {sk, info->secret_key_len}, {ct, info->ciphertext_len}, {ss, info->shared_secret_len}};
    return close_call(ctx, RUN(ctx, kem->programs, DECAPS_PROGRAM, arguments), &arguments[2], 1);
}

lpqc_status lpqc_program_decaps_from_seed(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ss,
                                          const uint8_t *ct, const uint8_t *seed) {
    const lpqc_kem_info *info = &kem->info;
    uint8_t *sk = NULL;
    lpqc_status status = expand(ctx, kem->programs, &sk, info->secret_key_len, 0,
                                (program_argument){seed, info->seed_len},
                                (program_argument){ss, info->shared_secret_len});
    if (USUALLY(status == LPQC_OK)) {
        status = lpqc_program_decaps(ctx, kem, ss, ct, sk);
    }
    lpqc_wipe(sk, sk != NULL ? info->secret_key_len : 0);
    return status;
}

STRAIGHT lpqc_status lpqc_program_sig_keygen(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk,
                                             uint8_t *sk, const uint8_t *seed) {
    const lpqc_sig_info *info = &sig->info;
    return keygen(ctx, sig->programs, seed, info->seed_len, sk, info->secret_key_len, pk,
                  info->public_key_len);
}

INLINE void forget_description(volatile frame *f) {
    volatile description *const d = &f->message;
    d->algorithm[0] = d->algorithm[1] = d->algorithm[2] = d->header = 0;
}

STRAIGHT lpqc_status lpqc_program_sign(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature,
                                       const uint8_t *in, size_t in_len, const uint8_t *sk,
                                       const lpqc_sig_options *options) {
    frame *f;
    lpqc_status status = open_call(ctx, &f, 0);
    if (RARELY(status != LPQC_OK)) {
        return status;
    }
    program_argument arguments[8];
    arguments[0] = (program_argument){sk, sig->info.secret_key_len};
    arguments[1] = (program_argument){f->random, RANDOM_LEN};
    arguments[2] = (program_argument){signature, sig->info.signature_len};
    const uint32_t count =
        (uint32_t)(describe(arguments + 3, &f->message, in, in_len, options) - arguments);
    ctx->attempts_ = 0;
    if (RARELY(options->deterministic)) {
        forget(f->random, RANDOM_LEN);
    } else {
        status = draw(ctx, f, RANDOM_LEN);
    }
    if (USUALLY(status == LPQC_OK)) {
        status = ctx->ops_->call.run(ctx, sig->programs.first + SIGN_PROGRAM, arguments, count,
                                     &ctx->attempts_);
    }
    forget(f->random, RANDOM_LEN);
    forget_description(f);
    return close_call(ctx, status, &arguments[2], 1);
}

lpqc_status lpqc_program_sign_from_seed(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature,
                                        const uint8_t *in, size_t in_len, const uint8_t *seed,
                                        const lpqc_sig_options *options) {
    const lpqc_sig_info *info = &sig->info;
    uint8_t *sk = NULL;
    lpqc_status status = expand(ctx, sig->programs, &sk, info->secret_key_len, info->public_key_len,
                                (program_argument){seed, info->seed_len},
                                (program_argument){signature, info->signature_len});
    if (USUALLY(status == LPQC_OK)) {
        status = lpqc_program_sign(ctx, sig, signature, in, in_len, sk, options);
    } else if (sk != NULL) {
        ctx->attempts_ = 0;
    }
    lpqc_wipe(sk, sk != NULL ? info->secret_key_len + info->public_key_len : 0);
    return status;
}

STRAIGHT lpqc_status lpqc_program_verify(lpqc_context *ctx, const lpqc_sig *sig,
                                         const uint8_t *signature, const uint8_t *in, size_t in_len,
                                         const uint8_t *pk, const lpqc_sig_options *options) {
    const lpqc_sig_info *info = &sig->info;
    frame *f;
    lpqc_status status = open_call(ctx, &f, 0);
    if (RARELY(status != LPQC_OK)) {
        return status;
    }
    program_argument arguments[7];
    arguments[0] = (program_argument){pk, info->public_key_len};
    arguments[1] = (program_argument){signature, info->signature_len};
    const uint32_t number = sig->programs.first + VERIFY_PROGRAM;
    const uint32_t count =
        (uint32_t)(describe(arguments + 2, &f->message, in, in_len, options) - arguments);
    status = check_public_key(pk, info->public_key_len);
    if (RARELY(signature == NULL) && status == LPQC_OK) {
        status = LPQC_ERR_SIGNATURE;
    }
    /* The protected engine must accept twice, so that no single fault in it lets a forgery pass. */
    for (int again = ctx->protected_; status == LPQC_OK && again >= 0; again--) {
        status = ctx->ops_->call.run(ctx, number, arguments, count, NULL);
    }
    forget_description(f);
    ctx->busy_ = 0;
    return status;
}

/* NOLINTEND(readability-non-const-parameter) */
