/* The back end does all the work on shares, and the CPU only tells it where they are. A program
 * replaces a key's shares in place. The checksums are tested before it, and written after it. */
#include "api/masked_programs.h"

#include <string.h>

#include "api/blank.h"
#include "api/masked.h"
#include "api/message_parts.h"
#include "math/masking/uncached.h"

/* NOLINTBEGIN(readability-non-const-parameter): the back end writes the outputs. */

/* All that a call keeps in the workspace. */
typedef struct {
    word gap_before[CACHE_GAP_WORDS];
    uint8_t input[HALVES * LONGEST_INPUT]; /* two halves, whose XOR is the program's random input */
    mask_seed seeds[HALVES];
    union {
        description message;
        uint8_t digest[REPEAT_DIGEST_LEN];
    };
    word gap_after[CACHE_GAP_WORDS];
} frame;

_Static_assert(sizeof(frame) + CALL_ALIGNMENT == LPQC_MASKED_BUILT_IN_WORKSPACE_LEN,
               "at any alignment");

/* On success, *f and the bytes of the key, if there is one, lie past the CPU's cache. */
static lpqc_status begin(lpqc_context *ctx, frame **f, stored_key *key) {
    const lpqc_status status = lpqc_call_begin(ctx, NULL, 0, sizeof(frame));
    if (status != LPQC_OK) {
        return status;
    }
    *f = lpqc_mask_uncached(ctx->scratch_, sizeof(frame));
    if (key != NULL) {
        key->bytes = lpqc_mask_uncached(key->bytes, lpqc_masked_stored_len(key));
    }
    if (*f == NULL || (key != NULL && key->bytes == NULL)) {
        call_fail(ctx, LPQC_ERR_EXPOSED);
        (void)!lpqc_call_close(ctx);
        return LPQC_ERR_EXPOSED;
    }
    return LPQC_OK;
}

/* Draws halves of `input_len` bytes, and seeds the masks. A secret of 32 bytes, which may be null,
 * keeps them unknown and new even if the source is stuck. */
static void seed_masks(lpqc_context *ctx, frame *f, size_t input_len, const uint8_t *secret) {
    for (size_t at = 0; at != HALVES * input_len; at += input_len) {
        lpqc_call_random(ctx, f->input + at, input_len);
    }
    lpqc_call_random(ctx, (uint8_t *)f->seeds, sizeof f->seeds);
    sponge_absorb(ctx, SHAKE128 | SPONGE_START, secret, secret != NULL ? MASK_SEED_LEN : 0, 0);
    sponge_absorb(ctx, SHAKE128 | SPONGE_FINISH, (uint8_t *)f->seeds, sizeof f->seeds, 0);
    lpqc_gadget_unit(ctx)->seed(ctx);
    lpqc_mask_evict();
}

static void draw_input(lpqc_context *ctx, frame *f, size_t len) {
    seed_masks(ctx, f, len, NULL);
    lpqc_masked_refuse_repeat(ctx, f->input, f->seeds[0], f->digest);
}

/* The CPU draws while the back end tests the checksums. The back end also tries the ends of the
 * caller's inputs and output, so that one which it cannot use fails the call while the key is still
 * whole. There is at least one input. */
static void check_and_seed(lpqc_context *ctx, frame *f, size_t input_len, const stored_key *key,
                           const program_argument *buffer, const program_argument *end,
                           uint8_t *out, size_t out_len) {
    lpqc_masked_key_start_check(ctx, key);
    for (; buffer != end; buffer++) {
        if (buffer->len != 0) {
            sponge_absorb(ctx, SHAKE128 | SPONGE_START, buffer->bytes, 1, 0);
            sponge_absorb(ctx, 0, (const uint8_t *)buffer->bytes + buffer->len - 1, 1, 0);
        }
    }
    sponge_squeeze(ctx, out, 1);
    sponge_squeeze(ctx, out + out_len - 1, 1);
    seed_masks(ctx, f, input_len, lpqc_masked_key_shares(key, 0));
    lpqc_masked_key_finish_check(ctx);
}

typedef struct {
    uint32_t number;
    const program_argument *arguments;
    uint32_t count;
    uint32_t *attempts;
} program_call;

static lpqc_status run_program(lpqc_context *ctx, void *state) {
    const program_call *const call = state;
    return lpqc_gadget_unit(ctx)->run(ctx, call->number, call->arguments, call->count,
                                      call->attempts);
}

static void run(lpqc_context *ctx, uint32_t number, const program_argument *arguments,
                uint32_t count) {
    if (!call_failed(ctx)) {
        call_fail(ctx, run_program(ctx, &(program_call){number, arguments, count, NULL}));
    }
}

/* The caller's hook for waiting. To stop the back end when that gives up would ruin a key that is
 * being replaced. So it goes on, within the driver's own limit, and the call fails afterwards. */
typedef struct {
    int (*wait)(void *user);
    void *user;
    int gave_up;
} patient_hook;

static int wait_patiently(void *user) {
    patient_hook *const hook = user;
    hook->gave_up = hook->gave_up || hook->wait(hook->user) != 0;
    return 0;
}

void lpqc_masked_replace_shares(lpqc_context *ctx, const stored_key *key,
                                lpqc_status (*replace)(lpqc_context *ctx, void *state),
                                void *state) {
    if (call_failed(ctx)) {
        return;
    }
    lpqc_config *const config = &ctx->config_;
    patient_hook hook = {config->wait, config->user, 0};
    if (hook.wait != NULL) {
        config->wait = wait_patiently;
        config->user = &hook;
    }
    const lpqc_status status = replace(ctx, state);
    if (status == LPQC_OK || status == LPQC_ERR_SECRET_KEY) {
        lpqc_masked_key_seal(ctx, key);
    }
    /* The CPU has time for this now, and would not have at the end. */
    lpqc_wipe(ctx->scratch_, ctx->scratch_len_);
    ctx->scratch_len_ = 0;
    (void)lpqc_call_settle(ctx);
    config->wait = hook.wait;
    config->user = hook.user;
    call_fail(ctx, hook.gave_up ? LPQC_ERR_TIMEOUT : status);
}

/* A seed that is given is one half, and the program masks it as it reads it. */
NOINLINE static void take_seed(lpqc_context *ctx, frame *f, const uint8_t *seed, size_t len) {
    ctx->stack_depth_ = STACK_DEPTH;
    for (size_t at = 0; at != len; at += BLANK_LEN) {
        lpqc_refuse_blank(ctx, seed + at);
    }
    memcpy(f->input, seed, len);
    memset(f->input + len, 0, len);
}

lpqc_status lpqc_masked_program_keygen(lpqc_context *ctx, built_in_programs programs,
                                       stored_key *key, uint8_t *pk, size_t pk_len,
                                       const uint8_t *seed, size_t seed_len) {
    uint8_t *const bytes = key->bytes;
    const size_t len = lpqc_masked_stored_len(key);
    frame *f;
    const lpqc_status status = begin(ctx, &f, key);
    if (status != LPQC_OK) {
        return status;
    }
    if (seed != NULL) {
        take_seed(ctx, f, seed, seed_len);
        seed_masks(ctx, f, 0, f->input);
    } else {
        draw_input(ctx, f, seed_len);
    }
    const program_argument arguments[] = {
        {f->input, HALVES * seed_len}, {key->bytes, len}, {pk, pk_len}};
    run(ctx, programs.first + KEYGEN_PROGRAM, arguments, 3);
    if (!call_failed(ctx)) {
        lpqc_masked_key_start(ctx, key);
        lpqc_masked_key_seal(ctx, key);
    }
    return lpqc_call_deliver(ctx, bytes, len, pk, pk_len);
}

lpqc_status lpqc_masked_program_encaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ct,
                                       uint8_t *ss, const uint8_t *pk) {
    const lpqc_kem_info *const info = &kem->info;
    frame *f;
    const lpqc_status status = begin(ctx, &f, NULL);
    if (status != LPQC_OK) {
        return status;
    }
    lpqc_refuse_blank_public_key(ctx, pk, info->public_key_len);
    draw_input(ctx, f, MASK_SEED_LEN);
    const program_argument arguments[] = {{pk, info->public_key_len},
                                          {f->input, HALVES * MASK_SEED_LEN},
                                          {ct, info->ciphertext_len},
                                          {ss, info->shared_secret_len}};
    run(ctx, kem->programs.first + ENCAPS_PROGRAM, arguments, 4);
    return lpqc_call_deliver(ctx, ct, info->ciphertext_len, ss, info->shared_secret_len);
}

lpqc_status lpqc_masked_program_decaps(lpqc_context *ctx, const lpqc_kem *kem, stored_key *key,
                                       uint8_t *ss, const uint8_t *ct) {
    const lpqc_kem_info *const info = &kem->info;
    frame *f;
    const lpqc_status status = begin(ctx, &f, key);
    if (status != LPQC_OK) {
        return status;
    }
    const program_argument arguments[] = {{key->bytes, lpqc_masked_stored_len(key)},
                                          {ct, info->ciphertext_len},
                                          {ss, info->shared_secret_len}};
    check_and_seed(ctx, f, 0, key, arguments + 1, arguments + 2, ss, info->shared_secret_len);
    program_call call = {kem->programs.first + DECAPS_PROGRAM, arguments, 3, NULL};
    lpqc_masked_replace_shares(ctx, key, run_program, &call);
    return lpqc_call_deliver(ctx, ss, info->shared_secret_len, NULL, 0);
}

lpqc_status lpqc_masked_program_sign(lpqc_context *ctx, const lpqc_sig *sig, stored_key *key,
                                     const signing *job) {
    frame *f;
    const lpqc_status status = begin(ctx, &f, key);
    if (status != LPQC_OK) {
        return status;
    }
    ctx->attempts_ = 0;
    memset(f->input, 0, HALVES * MASK_SEED_LEN);
    program_argument arguments[8] = {{key->bytes, lpqc_masked_stored_len(key)},
                                     {f->input, HALVES * MASK_SEED_LEN},
                                     {job->signature, sig->info.signature_len}};
    const program_argument *const end =
        describe(arguments + 3, &f->message, job->in, job->in_len, job->options);
    const size_t rnd_len = job->exact && !job->options->deterministic ? MASK_SEED_LEN : 0;
    check_and_seed(ctx, f, rnd_len, key, arguments + 3, end, job->signature,
                   sig->info.signature_len);
    /* Each half of rnd is hedged with a share of K, so not even a stuck source repeats y. */
    for (uint32_t i = 0; !job->exact && i < HALVES; i++) {
        lpqc_masked_hedge_share(ctx, f->input + i * MASK_SEED_LEN, f->seeds[i], i,
                                lpqc_masked_key_shares(key, 0) + i * MASK_SEED_LEN, NULL, 0);
    }
    program_call call = {sig->programs.first + SIGN_PROGRAM, arguments, (uint32_t)(end - arguments),
                         &ctx->attempts_};
    lpqc_masked_replace_shares(ctx, key, run_program, &call);
    return lpqc_call_deliver(ctx, job->signature, sig->info.signature_len, NULL, 0);
}

/* NOLINTEND(readability-non-const-parameter) */
