/* The calls that make or open a sealed key. The engine's programs do all the work on it. No share
 * of a key lies in the CPU's memory, so unlike masked calls these need no view past the cache. */
#include <string.h>

#include "api/blank.h"
#include "api/masked.h"
#include "api/message_parts.h"
#include "api/programs.h"
#include "api/sealed_key.h"
#include "backends/start.h"

/* NOLINTBEGIN(readability-non-const-parameter): the back end writes the outputs. */

/* All that a call keeps in the workspace. */
typedef struct {
    uint8_t input[HALVES * LONGEST_INPUT]; /* two halves, whose XOR is the program's random input */
    mask_seed seeds[HALVES];
    union {
        uint8_t digest[REPEAT_DIGEST_LEN];
        description message;
        word imported;
    };
} frame;

_Static_assert(sizeof(frame) + CALL_ALIGNMENT == LPQC_SEALED_WORKSPACE_LEN, "at any alignment");

static frame *frame_of(const lpqc_context *ctx) {
    return (frame *)ctx->scratch_;
}

/* On success lpqc_call_deliver must follow, though the call may have failed already. */
static lpqc_status begin(lpqc_context *ctx, const sealed_form *form, uint32_t which) {
    const lpqc_status status =
        LPQC_VERIFY_ONLY ? LPQC_ERR_LEFT_OUT : lpqc_call_begin(ctx, NULL, 0, sizeof(frame));
    if (status != LPQC_OK) {
        return status;
    }
    memset(frame_of(ctx), 0, sizeof(frame));
    if (!has_program(ctx, form->programs, which, 0) || !ctx->protected_) {
        call_fail(ctx, LPQC_ERR_NO_SEALING);
    }
    return LPQC_OK;
}

/* Draws halves of `input_len` bytes, which may be 0, and then the seeds of the masks. A source that
 * is stuck would give the same key and the same masks each time, so it fails the call. */
static void draw(lpqc_context *ctx, size_t input_len) {
    frame *const f = frame_of(ctx);
    if (call_failed(ctx)) {
        return;
    }
    for (size_t at = 0; at != HALVES * input_len; at += input_len) {
        lpqc_call_random(ctx, f->input + at, input_len);
    }
    for (size_t i = 0; i != HALVES; i++) {
        lpqc_call_random(ctx, f->seeds[i], MASK_SEED_LEN);
    }
    lpqc_masked_refuse_repeat(ctx, input_len != 0 ? f->input : f->seeds[1], f->seeds[0], f->digest);
}

static void run(lpqc_context *ctx, uint32_t number, const program_argument *arguments,
                uint32_t count, uint32_t *attempts) {
    const frame *const f = frame_of(ctx);
    if (!call_failed(ctx)) {
        sponge_absorb(ctx, SHAKE128 | SPONGE_WHOLE, (const uint8_t *)f->seeds, sizeof f->seeds, 0);
        lpqc_backend_run_sealed(ctx, number, arguments, count, attempts);
    }
}

/* A seed that is given is one half, and the other is zeros. */
NOINLINE static void take_seed(lpqc_context *ctx, const uint8_t *seed, size_t len) {
    ctx->stack_depth_ = STACK_DEPTH;
    for (size_t at = 0; at != len; at += BLANK_LEN) {
        lpqc_refuse_blank(ctx, seed + at);
    }
    memcpy(frame_of(ctx)->input, seed, len);
}

/* Without a seed, the engine makes one. */
static lpqc_status seal(lpqc_context *ctx, sealed_form form, uint8_t *pk, size_t pk_len,
                        uint8_t *key, size_t key_len, const uint8_t *seed, size_t seed_len) {
    if (form.len == 0 || pk == NULL || key == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    const int fit = pk_len == form.public_key_len && key_len == form.len &&
                    (seed == NULL || seed_len == form.seed_len);
    const lpqc_status status = fit ? begin(ctx, &form, KEYGEN_PROGRAM) : LPQC_ERR_LENGTH;
    if (status != LPQC_OK) {
        return status;
    }
    frame *const f = frame_of(ctx);
    uint8_t *const body = key + SEALED_HEADER_LEN;
    if (seed != NULL) {
        take_seed(ctx, seed, seed_len);
    }
    draw(ctx, seed != NULL ? 0 : form.seed_len);
    f->imported = seed != NULL ? UINT32_MAX : 0;
    const program_argument arguments[] = {{f->input, HALVES * form.seed_len},
                                          {body, key_len - SEALED_HEADER_LEN},
                                          {&f->imported, sizeof f->imported}};
    run(ctx, form.programs.first + KEYGEN_PROGRAM, arguments, 3, NULL);
    if (!call_failed(ctx)) {
        lpqc_sealed_key_finish(ctx, &form, key);
        (void)lpqc_call_settle(ctx);
        memcpy(pk, body, pk_len);
    }
    return lpqc_call_deliver(ctx, key, key_len, pk, pk_len);
}

lpqc_status lpqc_sealed_kem_keygen(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *pk,
                                   size_t pk_len, uint8_t *key, size_t key_len) {
    return seal(ctx, lpqc_sealed_kem_form(kem), pk, pk_len, key, key_len, NULL, 0);
}

lpqc_status lpqc_sealed_sig_keygen(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk,
                                   size_t pk_len, uint8_t *key, size_t key_len) {
    return seal(ctx, lpqc_sealed_sig_form(sig), pk, pk_len, key, key_len, NULL, 0);
}

lpqc_status lpqc_sealed_kem_import(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *pk,
                                   size_t pk_len, uint8_t *key, size_t key_len, const uint8_t *seed,
                                   size_t seed_len) {
    return seed != NULL
               ? seal(ctx, lpqc_sealed_kem_form(kem), pk, pk_len, key, key_len, seed, seed_len)
               : LPQC_ERR_ARGUMENT;
}

lpqc_status lpqc_sealed_sig_import(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk,
                                   size_t pk_len, uint8_t *key, size_t key_len, const uint8_t *seed,
                                   size_t seed_len) {
    return seed != NULL
               ? seal(ctx, lpqc_sealed_sig_form(sig), pk, pk_len, key, key_len, seed, seed_len)
               : LPQC_ERR_ARGUMENT;
}

/* Checks a stored key and draws. Returns the key's body, which has no bytes if the call failed. */
static program_argument prepare(lpqc_context *ctx, const sealed_form *form, const uint8_t *key,
                                size_t key_len, size_t input_len) {
    lpqc_sealed_key_check(ctx, form, key, key_len);
    draw(ctx, input_len);
    return call_failed(ctx)
               ? (program_argument){NULL, 0}
               : (program_argument){key + SEALED_HEADER_LEN, key_len - SEALED_HEADER_LEN};
}

lpqc_status lpqc_sealed_decaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ss, size_t ss_len,
                               const uint8_t *ct, size_t ct_len, const uint8_t *key,
                               size_t key_len) {
    const sealed_form form = lpqc_sealed_kem_form(kem);
    if (form.len == 0 || ss == NULL || ct == NULL || key == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    const int fit = ss_len == kem->info.shared_secret_len && ct_len == kem->info.ciphertext_len;
    const lpqc_status status = fit ? begin(ctx, &form, DECAPS_PROGRAM) : LPQC_ERR_LENGTH;
    if (status != LPQC_OK) {
        return status;
    }
    const program_argument arguments[] = {
        prepare(ctx, &form, key, key_len, 0), {ct, ct_len}, {ss, ss_len}};
    run(ctx, form.programs.first + DECAPS_PROGRAM, arguments, 3, NULL);
    return lpqc_call_deliver(ctx, ss, ss_len, NULL, 0);
}

lpqc_status lpqc_sealed_sign(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature,
                             size_t signature_len, const uint8_t *in, size_t in_len,
                             const uint8_t *key, size_t key_len, const lpqc_sig_options *options) {
    static const lpqc_sig_options defaults;
    const sealed_form form = lpqc_sealed_sig_form(sig);
    if (form.len == 0 || signature == NULL || key == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    options = options != NULL ? options : &defaults;
    lpqc_status status = lpqc_sig_check_input(sig, in, in_len, options);
    if (status == LPQC_OK) {
        status = signature_len == sig->info.signature_len ? begin(ctx, &form, SIGN_PROGRAM)
                                                          : LPQC_ERR_LENGTH;
    }
    if (status != LPQC_OK) {
        return status;
    }
    frame *const f = frame_of(ctx);
    ctx->attempts_ = 0;
    program_argument arguments[LPQC_PROGRAM_ARGUMENTS] = {
        prepare(ctx, &form, key, key_len, options->deterministic ? 0 : SIG_SEED_LEN),
        {f->input, HALVES * SIG_SEED_LEN},
        {signature, signature_len}};
    const program_argument *const end = describe(arguments + 3, &f->message, in, in_len, options);
    run(ctx, form.programs.first + SIGN_PROGRAM, arguments, (uint32_t)(end - arguments),
        &ctx->attempts_);
    return lpqc_call_deliver(ctx, signature, signature_len, NULL, 0);
}

/* NOLINTEND(readability-non-const-parameter) */
