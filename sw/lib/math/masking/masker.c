#include "math/masking/masker.h"

void lpqc_mask_start(masker *m, word *memory, size_t words, size_t pool_words) {
    const uint32_t q = m->ctx->ring_->q;
    m->words = m->ctx->ring_->n / 32;
    m->bits = m->power != 0 ? m->power : bit_length(q);
    m->lift = m->power != 0 ? q >> 1 : 0;
    m->load = m->store = (poly_format){.layout = FORMAT_PACKED(m->bits)};
    if (m->power != 0) {
        /* Centred, a share times a sparse polynomial fits one prime. */
        m->load.layout |= FORMAT_FLIP;
        m->load.offset = q - (1U << (m->power - 1));
        m->store.offset = q - m->lift;
    }
    m->secrets = m->masks = 0;
    m->seeds = (mask_seed *)memory;
    m->pool = memory + mask_seed_words(m->shares);
    m->next = m->pool_end = m->top = m->pool + pool_words;
    m->limit = memory + words;
}

HOT word *lpqc_mask_take_words(masker *m, size_t words) {
    word *const taken = m->top;
    if (words > (size_t)(m->limit - taken)) {
        call_fail(m->ctx, LPQC_ERR_WORKSPACE);
        return m->pool_end;
    }
    m->top += words;
    return taken;
}

void lpqc_mask_start_secret(const masker *m, uint32_t share, uint32_t nonce) {
    sponge_absorb(m->ctx, SHAKE256 | SPONGE_WHOLE | SPONGE_TAIL(4), m->seeds[share], MASK_SEED_LEN,
                  nonce);
}

void lpqc_mask_start_masks(const masker *m, uint32_t share, uint32_t nonce) {
    sponge_absorb(m->ctx, SHAKE128 | SPONGE_WHOLE | SPONGE_TAIL(4), m->seeds[share], MASK_SEED_LEN,
                  nonce);
}

void lpqc_mask_refill(masker *m) {
    const size_t len = (size_t)(m->pool_end - m->pool) * sizeof(word);
    lpqc_mask_start_masks(m, m->shares - 1, m->masks++);
    sponge_squeeze(m->ctx, (uint8_t *)m->pool, len);
    (void)lpqc_call_sync(m->ctx);
    m->next = m->pool;
}
