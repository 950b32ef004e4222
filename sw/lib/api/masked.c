/* The public calls on masked signing keys. Each checks its arguments, and then leaves the work to a
 * program of the back end, or to the scheme's C. */
#include "api/masked.h"

#include "api/masked_programs.h"

static masked_plan plan_of(const lpqc_masked_sig *scheme, uint32_t order, uint8_t *bytes) {
    const masked_shape shape = scheme->shape(scheme->sig, order + 1);
    return (masked_plan){scheme->sig->ring,
                         scheme->sig->scratch_len,
                         scheme->power,
                         shape,
                         stored_as(&shape, scheme->version, scheme->number, order + 1, bytes),
                         NULL};
}

const lpqc_sig *lpqc_masked_get_sig(const lpqc_masked_sig *scheme) {
    return scheme != NULL ? scheme->sig : NULL;
}

size_t lpqc_masked_key_len(const lpqc_masked_sig *scheme, unsigned order) {
    if (scheme == NULL || !is_masking_order(order)) {
        return 0;
    }
    const masked_plan plan = plan_of(scheme, order, NULL);
    return lpqc_masked_stored_len(&plan.key);
}

size_t lpqc_masked_workspace_len(const lpqc_masked_sig *scheme, unsigned order) {
    if (scheme == NULL || !is_masking_order(order)) {
        return 0;
    }
    const masked_plan plan = plan_of(scheme, order, NULL);
    return lpqc_masked_frame_len(&plan);
}

NOINLINE static lpqc_status begin_on(lpqc_context *ctx, const gadget_unit *unit,
                                     const lpqc_masked_key *key, uint32_t order,
                                     masked_call **call) {
    masked_plan plan = plan_of(key->scheme, order, key->bytes);
    if (unit != NULL) {
        plan.unit = unit;
        plan.shape.polys = plan.shape.most_polys = key->scheme->on_unit->polys;
    }
    const lpqc_status status = lpqc_masked_frame(ctx, &plan, call);
    if (status == LPQC_OK) {
        (*call)->scheme = key->scheme;
    }
    return status;
}

lpqc_status lpqc_masked_begin(lpqc_context *ctx, const lpqc_masked_key *key, uint32_t order,
                              masked_call **call) {
    return begin_on(ctx, NULL, key, order, call);
}

/* The gadget unit that takes the CPU's place in a scheme's C, or null. */
static const gadget_unit *unit_for(const lpqc_context *ctx, const lpqc_masked_key *key,
                                   uint32_t order) {
    return order == 1 && key->scheme->on_unit != NULL && ctx != NULL ? lpqc_gadget_unit(ctx) : NULL;
}

static int is_exact(const lpqc_masked_sig *scheme) {
    return scheme->version == EXACT_VERSION;
}

static lpqc_status check_new_key(const lpqc_masked_key *key, unsigned order) {
    if (key == NULL || key->bytes == NULL || key->scheme == NULL || !is_masking_order(order)) {
        return LPQC_ERR_ARGUMENT;
    }
    return key->len == lpqc_masked_key_len(key->scheme, order) ? LPQC_OK : LPQC_ERR_LENGTH;
}

typedef struct {
    const masked_call *call;
    const uint8_t *sk;
    uint32_t index;
} unmasked_secret;

static poly unmasked_share(const masker *m, const void *state, uint32_t share) {
    const unmasked_secret *const secret = state;
    if (share == 0) {
        secret->call->scheme->take_secret(secret->call, secret->sk, secret->index);
    } else {
        lpqc_mask_scrub(m, 0);
    }
    return 0;
}

static void import(masked_call *call, const uint8_t *sk) {
    masker *const m = &call->m;
    const uint8_t *const secret = call->scheme->import(call, sk);
    lpqc_masked_hedge(m, secret, 0, NULL, 0);
    lpqc_masked_key_start(m->ctx, &call->key);
    for (uint32_t i = 0; i < call->key.records; i++) {
        const unmasked_secret state = {call, sk, i};
        lpqc_masked_key_put(m, &call->key, 1 + i, (mask_source){unmasked_share, &state});
    }
    if (is_exact(call->scheme)) {
        word *const seed = mask_take_bits(m, 1);
        lpqc_masked_split(m, seed, secret, 1);
        lpqc_masked_key_put_seed(m, &call->key, seed);
    } else {
        lpqc_masked_key_put_hedges(m, &call->key);
    }
}

static lpqc_status import_in_firmware(lpqc_context *ctx, lpqc_masked_key *key, uint32_t order,
                                      const uint8_t *sk) {
    masked_call *call = NULL;
    const lpqc_status status = lpqc_masked_begin(ctx, key, order, &call);
    if (status != LPQC_OK) {
        return status;
    }
    if (lpqc_masked_draw(&call->m, NULL, 0)) {
        import(call, sk);
    }
    return lpqc_call_deliver(ctx, key->bytes, key->len, NULL, 0);
}

lpqc_status lpqc_masked_import(lpqc_context *ctx, lpqc_masked_key *key, unsigned order,
                               const uint8_t *sk, size_t sk_len) {
    lpqc_status status = check_new_key(key, order);
    if (status != LPQC_OK) {
        return status;
    }
    status = lpqc_sig_check_secret_key(ctx, key->scheme->sig, sk, sk_len, NULL, 0);
    if (spoils_outputs(status)) {
        lpqc_wipe(key->bytes, key->len);
    }
    return status == LPQC_OK ? import_in_firmware(ctx, key, order, sk) : status;
}

static int start_keygen(masked_call *call, const uint8_t *seed) {
    if (!is_on_unit(&call->m)) {
        return lpqc_masked_take_input(call, seed, is_exact(call->scheme) ? 1 : 0);
    }
    if (lpqc_masked_draw(&call->m, NULL, 0)) {
        call->scheme->on_unit->seed(&call->m, NULL, NULL, 0);
    }
    return !call_failed(call->m.ctx);
}

static lpqc_status keygen_in_c(lpqc_context *ctx, lpqc_masked_key *key, uint32_t order, uint8_t *pk,
                               const uint8_t *seed) {
    masked_call *call = NULL;
    const lpqc_status status = begin_on(ctx, unit_for(ctx, key, order), key, order, &call);
    if (status != LPQC_OK) {
        return status;
    }
    if (start_keygen(call, seed)) {
        key->scheme->keygen(call, pk);
    }
    return lpqc_call_deliver(ctx, key->bytes, key->len, pk, key->scheme->sig->info.public_key_len);
}

static lpqc_status keygen(lpqc_context *ctx, lpqc_masked_key *key, unsigned order, uint8_t *pk,
                          size_t pk_len, const uint8_t *seed, size_t seed_len) {
    const lpqc_status status = check_new_key(key, order);
    if (status == LPQC_ERR_ARGUMENT || pk == NULL || (seed != NULL && !is_exact(key->scheme))) {
        return LPQC_ERR_ARGUMENT;
    }
    const lpqc_sig_info *const info = &key->scheme->sig->info;
    if (status != LPQC_OK || pk_len != info->public_key_len ||
        (seed != NULL && seed_len != info->seed_len)) {
        return LPQC_ERR_LENGTH;
    }
    const built_in_programs programs = key->scheme->sig->programs;
    if (has_masked_program(ctx, programs, KEYGEN_PROGRAM, order)) {
        masked_plan plan = plan_of(key->scheme, order, key->bytes);
        return lpqc_masked_program_keygen(ctx, programs, &plan.key, pk, pk_len, seed,
                                          info->seed_len);
    }
    return keygen_in_c(ctx, key, order, pk, seed);
}

lpqc_status lpqc_masked_keygen(lpqc_context *ctx, lpqc_masked_key *key, unsigned order, uint8_t *pk,
                               size_t pk_len) {
    return keygen(ctx, key, order, pk, pk_len, NULL, 0);
}

lpqc_status lpqc_masked_keygen_from_seed(lpqc_context *ctx, lpqc_masked_key *key, unsigned order,
                                         uint8_t *pk, size_t pk_len, const uint8_t *seed,
                                         size_t seed_len) {
    return seed == NULL ? LPQC_ERR_ARGUMENT : keygen(ctx, key, order, pk, pk_len, seed, seed_len);
}

/* Draws rnd if it is needed, and checks the key. Returns whether the call goes on. */
static int prepare(masked_call *call, const signing *job) {
    masker *const m = &call->m;
    word *rnd = NULL;
    if (job->exact) {
        call->input = mask_take_bits(m, 2);
        rnd = call->input + mask_pitch(m);
        lpqc_mask_zero(m, rnd, 1);
    }
    if (lpqc_masked_draw(m, rnd, job->exact && !job->options->deterministic)) {
        lpqc_masked_key_start_check(m->ctx, &call->key);
        lpqc_masked_key_finish_check(m->ctx);
    }
    return !call_failed(m->ctx);
}

static void renew_in_firmware(masked_call *call) {
    masker *const m = &call->m;
    m->top = m->pool_end;
    for (uint32_t i = 0; i < call->key.records; i++) {
        lpqc_masked_key_put(m, &call->key, 1 + i, MASK_PACKED(lpqc_masked_key_poly(call, i)));
    }
    if (is_exact(call->scheme)) {
        word *const seed = mask_take_bits(m, 1);
        lpqc_masked_key_get_seed(&call->key, seed);
        lpqc_masked_key_put_seed(m, &call->key, seed);
    } else {
        lpqc_masked_key_put_hedges(m, &call->key);
    }
}

static void sign(masked_call *call, uint8_t *signature) {
    masker *const m = &call->m;
    lpqc_context *const ctx = m->ctx;
    const uint8_t *const hedges = lpqc_masked_key_shares(&call->key, 0);
    const size_t mu_len = call->scheme->sig->info.mu_len;
    if (is_on_unit(m)) {
        call->scheme->on_unit->seed(m, hedges, call->mu, mu_len);
    } else {
        lpqc_masked_hedge(m, hedges, MASK_SEED_LEN, call->mu, mu_len);
    }
    if (call->input != NULL) {
        lpqc_masked_key_get_seed(&call->key, call->input);
    }
    call->scheme->start(call);
    do {
        if (ctx->attempts_++ == call->scheme->most_attempts) {
            call_fail(ctx, LPQC_ERR_SECRET_KEY);
        }
    } while (!call_failed(ctx) && !call->scheme->attempt(call, signature));

    /* The signer's memory is free again, once the back end has finished with it. */
    (void)lpqc_call_sync(ctx);
    if (is_on_unit(m)) {
        lpqc_masked_replace_shares(ctx, &call->key, call->scheme->on_unit->renew, call);
    } else {
        renew_in_firmware(call);
    }
}

static lpqc_status sign_in_c(lpqc_context *ctx, lpqc_masked_key *key, uint32_t order,
                             const signing *job) {
    const lpqc_sig *const sig = key->scheme->sig;
    masked_call *call = NULL;
    const lpqc_status status = begin_on(ctx, unit_for(ctx, key, order), key, order, &call);
    if (status != LPQC_OK) {
        return status;
    }
    ctx->attempts_ = 0;
    if (prepare(call, job)) {
        call->mu = lpqc_sig_represent(ctx, sig, call->digest, job->in, job->in_len, key->bytes, 0,
                                      job->options);
        sign(call, job->signature);
    }
    return lpqc_call_deliver(ctx, job->signature, sig->info.signature_len, NULL, 0);
}

static lpqc_status check_and_sign(lpqc_context *ctx, lpqc_masked_key *key, size_t signature_len,
                                  signing *job) {
    static const lpqc_sig_options defaults;
    job->options = job->options != NULL ? job->options : &defaults;
    job->exact = job->exact || job->options->deterministic;
    if (key == NULL || key->scheme == NULL || key->bytes == NULL || job->signature == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    const lpqc_masked_sig *const scheme = key->scheme;
    const lpqc_status status =
        lpqc_sig_check_input(scheme->sig, job->in, job->in_len, job->options);
    if (status != LPQC_OK || signature_len != scheme->sig->info.signature_len) {
        return status != LPQC_OK ? status : LPQC_ERR_LENGTH;
    }
    const uint32_t order =
        lpqc_masked_key_order(key->bytes, key->len, scheme->number, 1, scheme->version);
    if (order == 0 || key->len != lpqc_masked_key_len(scheme, order)) {
        lpqc_wipe(job->signature, signature_len);
        return LPQC_ERR_SECRET_KEY;
    }
    if (job->exact && stored_version(key->bytes) != EXACT_VERSION) {
        return LPQC_ERR_ARGUMENT;
    }
    if (has_masked_program(ctx, scheme->sig->programs, SIGN_PROGRAM, order)) {
        masked_plan plan = plan_of(scheme, order, key->bytes);
        return lpqc_masked_program_sign(ctx, scheme->sig, &plan.key, job);
    }
    return sign_in_c(ctx, key, order, job);
}

/* NOLINTBEGIN(readability-non-const-parameter): the signature is written through the job */
lpqc_status lpqc_masked_sign(lpqc_context *ctx, lpqc_masked_key *key, uint8_t *signature,
                             size_t signature_len, const uint8_t *in, size_t in_len,
                             const lpqc_sig_options *options) {
    return check_and_sign(ctx, key, signature_len, &(signing){signature, in, in_len, options, 0});
}

lpqc_status lpqc_masked_sign_exact(lpqc_context *ctx, lpqc_masked_key *key, uint8_t *signature,
                                   size_t signature_len, const uint8_t *in, size_t in_len,
                                   const lpqc_sig_options *options) {
    return check_and_sign(ctx, key, signature_len, &(signing){signature, in, in_len, options, 1});
}
/* NOLINTEND(readability-non-const-parameter) */
