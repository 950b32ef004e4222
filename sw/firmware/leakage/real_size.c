/* ML-DSA-44's signer as it is. A polynomial of y is longer than a state of the sponge, so this
 * stands between the library and its back end, and gives it the host's bytes for those streams. */
#include "leakage/target.h"
#include "schemes/standard/ml_dsa/ml_dsa.h"

static const masker *masking;
static const lpqc_ops *backend;
static const uint8_t *stream;
static int is_chosen;

/* The host must know from which nonces masks modulo q are drawn. The last seed draws none. */
static void absorb(lpqc_context *ctx, uint32_t how, const uint8_t *in, size_t len, uint32_t tail) {
    if (in == masking->seeds[0] && mailbox.draws < TARGET_DRAWS) {
        mailbox.drawn[mailbox.draws++] = tail;
    }
    backend->absorb(ctx, how, in, len, tail);
}

static void load(lpqc_context *ctx, const lpqc_sponge_ *saved) {
    is_chosen = 1;
    backend->load(ctx, saved);
}

static void decode(lpqc_context *ctx, poly dst, const poly_format *format, const uint8_t *in) {
    if (is_chosen && in == SPONGE) {
        in = stream;
        stream += format_len(format);
        is_chosen = 0;
    }
    backend->decode(ctx, dst, format, in);
}

static uint32_t real_attempt(masked_call *call) {
    stream = (const uint8_t *)uncached->y;
    mailbox.draws = 0;
    return attempt(call);
}

target_function *begin_real_size(lpqc_context *ctx, masked_call **call) {
    static lpqc_ops choosing;
    const uint32_t y_at = mailbox.y_at;
    if ((*call = begin_signing(ctx, &lpqc_masked_ml_dsa_44)) == NULL) {
        return NULL;
    }
    mailbox.y_at = y_at;
    const ml_dsa_params *const params = lpqc_ml_dsa_44.params;
    for (uint32_t i = 0; i < params->k * params->l; i++) {
        const factor entry = (*call)->shape.polys + i;
        monomial(ctx, entry);
        poly_ntt(ctx, entry, entry);
        poly_prepare(ctx, entry, entry);
    }
    masking = &(*call)->m;
    backend = ctx->ops_;
    choosing = *backend;
    choosing.absorb = absorb;
    choosing.load = load;
    choosing.decode = decode;
    ctx->ops_ = &choosing;
    return real_attempt;
}
