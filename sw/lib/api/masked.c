/* The public calls on masked keys: argument checks, the frame of each call, and the seeds. */
#include "api/masked.h"

#include <string.h>

#include "math/masking/uncached.h"

typedef struct {
    masked_shape shape;
    size_t frame_at, words, scratch_len;
} layout;

static int is_allowed(const lpqc_masked_sig *scheme, unsigned order) {
    return scheme != NULL && order >= 1 && order <= LPQC_MASKED_MAX_ORDER;
}

static layout layout_of(const lpqc_masked_sig *scheme, uint32_t shares) {
    const lpqc_sig *const sig = scheme->sig;
    layout result = {.shape = scheme->shape(sig, shares)};
    const size_t put_room = lpqc_masked_put_room(sig, &result.shape, shares);
    result.frame_at = (sig->scratch_len + CALL_ALIGNMENT - 1) & ~(size_t)(CALL_ALIGNMENT - 1);
    result.words = mask_seed_words(shares) + POOL_WORDS +
                   (result.shape.room > put_room ? result.shape.room : put_room);
    result.scratch_len =
        result.frame_at + sizeof(masked_call) + (result.words + 2 * CACHE_GAP_WORDS) * sizeof(word);
    return result;
}

const lpqc_sig *lpqc_masked_get_sig(const lpqc_masked_sig *scheme) {
    return scheme != NULL ? scheme->sig : NULL;
}

size_t lpqc_masked_key_len(const lpqc_masked_sig *scheme, unsigned order) {
    if (!is_allowed(scheme, order)) {
        return 0;
    }
    const masked_shape shape = scheme->shape(scheme->sig, order + 1);
    return lpqc_masked_stored_len(scheme->sig, &shape, order + 1);
}

size_t lpqc_masked_workspace_len(const lpqc_masked_sig *scheme, unsigned order) {
    if (!is_allowed(scheme, order)) {
        return 0;
    }
    const layout needed = layout_of(scheme, order + 1);
    return lpqc_call_workspace_len(scheme->sig->ring, needed.shape.most_polys, needed.scratch_len);
}

/* A back end with no memory of its own has the CPU compute on whole shares, through its stack, so
 * another view would protect nothing. One with a memory flushes the cache as the call ends. */
static void *for_shares(const lpqc_context *ctx, void *memory, size_t len) {
    return ctx->ops_->call.has_memory ? lpqc_mask_uncached(memory, len) : memory;
}

lpqc_status lpqc_masked_begin(lpqc_context *ctx, const lpqc_masked_key *key, uint32_t order,
                              masked_call **call) {
    const lpqc_masked_sig *const scheme = key->scheme;
    const layout needed = layout_of(scheme, order + 1);
    const lpqc_status status =
        lpqc_call_begin(ctx, scheme->sig->ring, needed.shape.polys, needed.scratch_len);
    if (status != LPQC_OK) {
        return status;
    }
    *call = (masked_call *)(ctx->scratch_ + needed.frame_at);
    word *const memory =
        for_shares(ctx, (word *)(*call + 1) + CACHE_GAP_WORDS, needed.words * sizeof(word));
    uint8_t *const bytes = for_shares(ctx, key->bytes, key->len);
    if (memory == NULL || bytes == NULL) {
        call_fail(ctx, LPQC_ERR_EXPOSED);
        return lpqc_call_close(ctx);
    }
    ctx->stack_depth_ = STACK_DEPTH; /* the CPU computes on shares, with the engine too */
    **call = (masked_call){.m = {.ctx = ctx, .shares = order + 1, .power = scheme->power},
                           .scheme = scheme,
                           .shape = needed.shape,
                           .key = bytes};
    lpqc_mask_start(&(*call)->m, memory, needed.words, POOL_WORDS);
    return LPQC_OK;
}

/* The caller's generator has then had the seeds in the cache, and its other code perhaps the key.
 */
static void draw_seeds(masker *m) {
    lpqc_call_random(m->ctx, (uint8_t *)m->seeds, m->shares * sizeof(mask_seed));
    lpqc_mask_evict();
}

/* Mixes a secret and the message into a share's random bytes, so that a weak source neither
 * reveals y nor repeats it. */
static void hedge_seed(masker *m, uint32_t share, const uint8_t *secret, const uint8_t *mu,
                       size_t mu_len) {
    sponge_absorb(m->ctx, SHAKE256 | SPONGE_START, secret, secret != NULL ? MASK_SEED_LEN : 0, 0);
    sponge_absorb(m->ctx, 0, m->seeds[share], MASK_SEED_LEN, 0);
    sponge_absorb(m->ctx, SHAKE256 | SPONGE_FINISH | SPONGE_TAIL(1), mu, mu_len, share);
    sponge_squeeze(m->ctx, m->seeds[share], MASK_SEED_LEN);
}

static lpqc_status check_new_key(const lpqc_masked_key *key, unsigned order) {
    if (key == NULL || key->bytes == NULL || !is_allowed(key->scheme, order)) {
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
    const uint8_t *const secret = call->scheme->import(call, sk);
    for (uint32_t i = 0; i < call->m.shares; i++) {
        hedge_seed(&call->m, i, secret, NULL, 0);
    }
    lpqc_masked_key_start(call);
    for (uint32_t i = 0; i < call->shape.secrets; i++) {
        const unmasked_secret state = {call, sk, i};
        lpqc_masked_key_put(call, i, (mask_source){unmasked_share, &state});
    }
    lpqc_masked_key_put_hedges(call);
}

lpqc_status lpqc_masked_import(lpqc_context *ctx, lpqc_masked_key *key, unsigned order,
                               const uint8_t *sk, size_t sk_len) {
    masked_call *call = NULL;
    lpqc_status status = check_new_key(key, order);
    if (status != LPQC_OK) {
        return status;
    }
    status = lpqc_sig_check_secret_key(ctx, key->scheme->sig, sk, sk_len, NULL, 0);
    if (status == LPQC_ERR_SECRET_KEY || status == LPQC_ERR_ENGINE || status == LPQC_ERR_TIMEOUT) {
        lpqc_wipe(key->bytes, key->len);
    }
    if (status != LPQC_OK || (status = lpqc_masked_begin(ctx, key, order, &call)) != LPQC_OK) {
        return status;
    }
    draw_seeds(&call->m);
    if (!call_failed(ctx)) {
        import(call, sk);
    }
    return lpqc_call_deliver(ctx, key->bytes, key->len, NULL, 0);
}

lpqc_status lpqc_masked_keygen(lpqc_context *ctx, lpqc_masked_key *key, unsigned order, uint8_t *pk,
                               size_t pk_len) {
    masked_call *call = NULL;
    lpqc_status status = check_new_key(key, order);
    if (status == LPQC_ERR_ARGUMENT || pk == NULL || key->scheme->keygen == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    status = pk_len == key->scheme->sig->info.public_key_len ? status : LPQC_ERR_LENGTH;
    if (status != LPQC_OK || (status = lpqc_masked_begin(ctx, key, order, &call)) != LPQC_OK) {
        return status;
    }
    draw_seeds(&call->m);
    if (!call_failed(ctx)) {
        for (uint32_t i = 0; i < call->m.shares; i++) {
            hedge_seed(&call->m, i, NULL, NULL, 0);
        }
        key->scheme->keygen(call, pk);
        lpqc_masked_key_put_hedges(call);
    }
    return lpqc_call_deliver(ctx, key->bytes, key->len, pk, pk_len);
}

static void sign(masked_call *call, uint8_t *signature) {
    masker *const m = &call->m;
    lpqc_context *const ctx = m->ctx;
    for (uint32_t i = 0; i < m->shares; i++) {
        hedge_seed(m, i, lpqc_masked_key_hedge(call, i), call->mu, call->scheme->sig->info.mu_len);
    }
    call->scheme->start(call);
    do {
        if (ctx->attempts_++ == call->scheme->most_attempts) {
            call_fail(ctx, LPQC_ERR_SECRET_KEY);
        }
    } while (!call_failed(ctx) && !call->scheme->attempt(call, signature));

    /* The signer's memory is free again, once the back end has finished with it. */
    (void)lpqc_call_sync(ctx);
    m->top = m->pool_end;
    for (uint32_t i = 0; i < call->shape.secrets; i++) {
        lpqc_masked_key_put(call, i, MASK_PACKED(lpqc_masked_key_poly(call, i)));
    }
    lpqc_masked_key_put_hedges(call);
}

lpqc_status lpqc_masked_sign(lpqc_context *ctx, lpqc_masked_key *key, uint8_t *signature,
                             size_t signature_len, const uint8_t *in, size_t in_len,
                             const lpqc_sig_options *options) {
    static const lpqc_sig_options defaults;
    masked_call *call = NULL;
    options = options != NULL ? options : &defaults;
    if (key == NULL || key->scheme == NULL || key->bytes == NULL || signature == NULL ||
        options->deterministic) {
        return LPQC_ERR_ARGUMENT;
    }
    const lpqc_sig *const sig = key->scheme->sig;
    lpqc_status status = lpqc_sig_check_input(sig, in, in_len, options);
    if (status != LPQC_OK || signature_len != sig->info.signature_len) {
        return status != LPQC_OK ? status : LPQC_ERR_LENGTH;
    }
    const uint32_t order = lpqc_masked_key_order(key);
    if (order == 0 || key->len != lpqc_masked_key_len(key->scheme, order)) {
        lpqc_wipe(signature, signature_len);
        return LPQC_ERR_SECRET_KEY;
    }
    if ((status = lpqc_masked_begin(ctx, key, order, &call)) != LPQC_OK) {
        return status;
    }
    ctx->attempts_ = 0;
    draw_seeds(&call->m);
    if (!call_failed(ctx)) {
        lpqc_masked_key_check(call);
    }
    if (!call_failed(ctx)) {
        call->mu = lpqc_sig_represent(ctx, sig, call->digest, in, in_len, key->bytes, 0, options);
        sign(call, signature);
    }
    return lpqc_call_deliver(ctx, signature, signature_len, NULL, 0);
}
