#include <string.h>

#include "api/blank.h"
#include "api/masked.h"
#include "math/masking/uncached.h"

#define DIFFERENT FLAG(0)

typedef struct {
    size_t frame_at, pool_words, words, scratch_len;
} layout;

static layout layout_of(const masked_plan *plan) {
    const size_t put_room = lpqc_masked_put_room(&plan->key), room = plan->shape.room;
    layout result;
    result.frame_at = (plan->scratch_len + CALL_ALIGNMENT - 1) & ~(size_t)(CALL_ALIGNMENT - 1);
    result.pool_words = plan->unit != NULL ? 0 : POOL_WORDS;
    result.words = mask_seed_words(plan->key.shares) + result.pool_words;
    result.words += plan->unit != NULL ? 0 : room > put_room ? room : put_room;
    result.scratch_len =
        result.frame_at + sizeof(masked_call) + (result.words + 2 * CACHE_GAP_WORDS) * sizeof(word);
    return result;
}

size_t lpqc_masked_frame_len(const masked_plan *plan) {
    return lpqc_call_workspace_len(plan->ring, plan->shape.most_polys, layout_of(plan).scratch_len);
}

/* A back end with no memory of its own has the CPU compute on whole shares, through its stack, so
 * another view would protect nothing. One with a memory flushes the cache as the call ends. */
static void *for_shares(const lpqc_context *ctx, void *memory, size_t len) {
    return ctx->ops_->call.has_memory && memory != NULL ? lpqc_mask_uncached(memory, len) : memory;
}

lpqc_status lpqc_masked_frame(lpqc_context *ctx, const masked_plan *plan, masked_call **call) {
    const layout needed = layout_of(plan);
    const lpqc_status status =
        lpqc_call_begin(ctx, plan->ring, plan->shape.polys, needed.scratch_len);
    if (status != LPQC_OK) {
        return status;
    }
    *call = (masked_call *)(ctx->scratch_ + needed.frame_at);
    word *const memory =
        for_shares(ctx, (word *)(*call + 1) + CACHE_GAP_WORDS, needed.words * sizeof(word));
    uint8_t *const bytes = for_shares(ctx, plan->key.bytes, lpqc_masked_stored_len(&plan->key));
    if (memory == NULL || (bytes == NULL && plan->key.bytes != NULL)) {
        call_fail(ctx, LPQC_ERR_EXPOSED);
        return lpqc_call_close(ctx);
    }
    ctx->stack_depth_ = plan->unit != NULL ? 0 : STACK_DEPTH; /* if the CPU computes on shares */
    **call = (masked_call){.m = {.ctx = ctx, .shares = plan->key.shares, .power = plan->power},
                           .shape = plan->shape,
                           .key = plan->key};
    (*call)->m.unit = plan->unit;
    (*call)->key.bytes = bytes;
    lpqc_mask_start(&(*call)->m, memory, needed.words, needed.pool_words);
    return LPQC_OK;
}

/* The caller's generator has then had them in the cache, and its other code perhaps the key. */
int lpqc_masked_draw(masker *m, word *input, uint32_t strings) {
    for (size_t i = 0; i < m->shares; i++) {
        for (size_t j = 0; j < strings; j++) {
            word *const share = input + j * mask_pitch(m) + i * m->words;
            lpqc_call_random(m->ctx, (uint8_t *)share, MASK_SEED_LEN);
        }
    }
    lpqc_call_random(m->ctx, (uint8_t *)m->seeds, m->shares * sizeof(mask_seed));
    lpqc_mask_evict();
    return !call_failed(m->ctx);
}

/* The back end compares the digests, so the CPU loads neither. */
void lpqc_masked_refuse_repeat(lpqc_context *ctx, const uint8_t *share, const uint8_t *later,
                               uint8_t *digest) {
    sponge_absorb(ctx, SHAKE128 | SPONGE_START | SPONGE_FINISH, later, MASK_SEED_LEN, 0);
    sponge_squeeze(ctx, digest, REPEAT_DIGEST_LEN);
    sponge_absorb(ctx, SHAKE128 | SPONGE_START | SPONGE_FINISH, share, MASK_SEED_LEN, 0);
    sponge_compare(ctx, digest, REPEAT_DIGEST_LEN, DIFFERENT);
    if (!declassified(flag_raised(lpqc_call_sync(ctx), DIFFERENT))) {
        call_fail(ctx, LPQC_ERR_RANDOM);
    }
}

void lpqc_masked_hedge_share(lpqc_context *ctx, uint8_t *out, const uint8_t *random, uint32_t share,
                             const uint8_t *secret, const uint8_t *mu, size_t mu_len) {
    sponge_absorb(ctx, SHAKE256 | SPONGE_START, secret, secret != NULL ? MASK_SEED_LEN : 0, 0);
    sponge_absorb(ctx, 0, random, MASK_SEED_LEN, 0);
    sponge_absorb(ctx, SHAKE256 | SPONGE_FINISH | SPONGE_TAIL(1), mu, mu_len, share);
    sponge_squeeze(ctx, out, MASK_SEED_LEN);
}

void lpqc_masked_hedge(masker *m, const uint8_t *secret, size_t pitch, const uint8_t *mu,
                       size_t mu_len) {
    for (uint32_t i = 0; i < m->shares; i++) {
        lpqc_masked_hedge_share(m->ctx, m->seeds[i], m->seeds[i], i,
                                secret != NULL ? secret + i * pitch : NULL, mu, mu_len);
    }
}

void lpqc_masked_split(masker *m, word *out, const uint8_t *secret, uint32_t strings) {
    lpqc_mask_zero(m, out, strings);
    for (size_t j = 0; j < strings; j++, out += mask_pitch(m)) {
        lpqc_row_move((uint8_t *)out, secret + j * MASK_SEED_LEN, MASK_SEED_LEN);
        lpqc_mask_refresh(m, out);
    }
}

int lpqc_masked_take_input(masked_call *call, const uint8_t *seed, uint32_t strings) {
    masker *const m = &call->m;
    call->input = mask_take_bits(m, strings);
    for (size_t j = 0; seed != NULL && j < strings; j++) {
        lpqc_refuse_blank(m->ctx, seed + j * BLANK_LEN);
    }
    if (!lpqc_masked_draw(m, call->input, seed == NULL ? strings : 0)) {
        return 0;
    }
    if (seed == NULL && strings != 0) {
        lpqc_masked_refuse_repeat(m->ctx, (uint8_t *)call->input, m->seeds[0], call->digest);
    }
    lpqc_masked_hedge(m, seed, 0, NULL, 0);
    if (seed != NULL) {
        lpqc_masked_split(m, call->input, seed, strings);
    }
    return !call_failed(m->ctx);
}
