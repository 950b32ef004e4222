/* Masked signing in software, which also answers with the bytes that it drew from its seeds. */
#include <string.h>

#include "frame.h"
#include "math/masking/masker.h"
#include "service.h"

extern const operation masked_service[];

static const lpqc_ops *real;
static uint32_t drawn;
static int is_drawing;

/* No other stream of a signature is a seed and a nonce of four bytes. */
static void absorb(lpqc_context *ctx, uint32_t how, const uint8_t *in, size_t len, uint32_t tail) {
    const uint32_t stream = how ^ (SPONGE_WHOLE | SPONGE_TAIL(4));
    is_drawing = len == MASK_SEED_LEN && (stream == SHAKE128 || stream == SHAKE256);
    real->absorb(ctx, how, in, len, tail);
}

static void squeeze(lpqc_context *ctx, uint8_t *out, size_t len) {
    drawn += is_drawing ? (uint32_t)len : 0;
    real->squeeze(ctx, out, len);
}

static void decode(lpqc_context *ctx, poly dst, const poly_format *format, const uint8_t *in) {
    drawn += is_drawing && in == SPONGE ? ctx->ring_->n / 8 * format_stride(format) : 0;
    real->decode(ctx, dst, format, in);
}

static void sign(request *call) {
    const operation *plain = masked_service;
    while (strcmp(plain->name, "sign") != 0) {
        plain++;
    }
    real = call->ctx->ops_;
    lpqc_ops counting = *real;
    counting.absorb = absorb;
    counting.squeeze = squeeze;
    counting.decode = decode;
    drawn = 0;
    call->ctx->ops_ = &counting;
    plain->serve(call);
    call->ctx->ops_ = real;
    uint8_t *const out = request_output(call, sizeof drawn);
    if (out != NULL) {
        store_number(out, drawn);
    }
}

const operation randomness_service[] = {{"sign", 2, 2, sign}, {0}};
