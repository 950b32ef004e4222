/* The control of a leakage test. The library has no such switch, so this stands between it and its
 * back end, and puts zeros in place of the streams that hide a secret. */
#include <string.h>

#include "leakage/target.h"

static const masker *masking;
static const lpqc_ops *backend;
static int is_silenced;

/* Masks come from SHAKE128 of a seed, and the shares of a secret from the mailbox's streams. */
static void absorb(lpqc_context *ctx, uint32_t how, const uint8_t *in, size_t len, uint32_t tail) {
    is_silenced = 0;
    for (uint32_t i = 0; i < masking->shares; i++) {
        is_silenced |=
            in == masking->seeds[i] && sponge_rate_bytes(how) == sponge_rate_bytes(SHAKE128);
    }
    backend->absorb(ctx, how, in, len, tail);
}

static void load(lpqc_context *ctx, const lpqc_sponge_ *saved) {
    is_silenced = saved != &uncached->streams[0];
    backend->load(ctx, saved);
}

static void squeeze(lpqc_context *ctx, uint8_t *out, size_t len) {
    backend->squeeze(ctx, out, len);
    if (is_silenced) {
        lpqc_call_wait(ctx);
        memset(out, 0, len);
    }
}

static void decode(lpqc_context *ctx, poly dst, const poly_format *format, const uint8_t *in) {
    backend->decode(ctx, dst, format, in);
    if (is_silenced && in == SPONGE) {
        poly_scale(ctx, dst, dst, 0, 0);
    }
}

void switch_masks_off(const masker *m) {
    static lpqc_ops silencing;
    masking = m;
    backend = m->ctx->ops_;
    silencing = *backend;
    silencing.absorb = absorb;
    silencing.load = load;
    silencing.squeeze = squeeze;
    silencing.decode = decode;
    m->ctx->ops_ = &silencing;
}
