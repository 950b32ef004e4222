/* The portable back end: every operation runs at once, on slots in the workspace. */
#include "backends/portable/backend.h"

#include <string.h>

#include "backends/portable/codec.h"
#include "backends/portable/sponge.h"
#include "base/small.h"
#include "ring/reorder.h"
#include "ring/verdicts.h"

static size_t slot_len(const lpqc_ring *ring) {
    return ring->n * ring->kernels->coefficient_size;
}

/* One more slot takes what is decoded on the way. */
size_t lpqc_portable_workspace_len(const lpqc_ring *ring, uint32_t polys) {
    if (ring != NULL && polys == ONE_SLOT_AND_PIECES) {
        const size_t blocks = ring->n >> ring->layers, pieces = blocks > 2 ? blocks + 2 : 4;
        const size_t behind = is_narrow(ring) ? pieces * PIECE_LEN : (size_t)2 * WIDE_PIECE_LEN;
        return slot_len(ring) + behind * ring->kernels->coefficient_size;
    }
    return ring != NULL ? ((size_t)polys + 1) * slot_len(ring) : 0;
}

static uint8_t *slot(const lpqc_context *ctx, poly index) {
    return (uint8_t *)ctx->backend_.portable_.polys_ + index * slot_len(ctx->ring_);
}

static lpqc_sponge_ *sponge_of(lpqc_context *ctx) {
    return &ctx->backend_.portable_.sponge_;
}

static lpqc_status begin(lpqc_context *ctx) {
    ctx->stack_depth_ = STACK_DEPTH;
    ctx->backend_.portable_.polys_ = NULL;
    if (ctx->ring_ != NULL) {
        const size_t taken = (size_t)(ctx->scratch_ - (uint8_t *)ctx->config_.workspace);
        const size_t before = ctx->scratch_len_ + ctx->borrowed_;
        if (ctx->config_.workspace_len - taken <
            before + lpqc_portable_workspace_len(ctx->ring_, ctx->polys_)) {
            return LPQC_ERR_WORKSPACE;
        }
        ctx->backend_.portable_.polys_ = ctx->scratch_ + before;
    }
    return LPQC_OK;
}

static lpqc_status grow(lpqc_context *ctx, uint32_t most) {
    const size_t taken = (size_t)(slot(ctx, 0) - (uint8_t *)ctx->config_.workspace);
    while (ctx->polys_ < most && lpqc_portable_workspace_len(ctx->ring_, ctx->polys_ + 1) <=
                                     ctx->config_.workspace_len - taken) {
        ctx->polys_++;
    }
    return LPQC_ERR_WORKSPACE;
}

static void sync(lpqc_context *ctx, int last) {
    if (last) {
        lpqc_wipe(ctx->backend_.portable_.polys_,
                  lpqc_portable_workspace_len(ctx->ring_, ctx->polys_));
        lpqc_wipe(sponge_of(ctx), sizeof(lpqc_sponge_));
    }
}

static void absorb(lpqc_context *ctx, uint32_t how, const uint8_t *in, size_t len, uint32_t tail) {
    lpqc_sponge_ *const sponge = sponge_of(ctx);
    if (how & SPONGE_START) {
        lpqc_sponge_start(sponge, sponge_rate_bytes(how));
    }
    lpqc_sponge_absorb(sponge, in, len);
    if (how & SPONGE_FINISH) {
        lpqc_sponge_finish(sponge, tail, sponge_tail_bytes(how), sponge_suffix(how));
    } else {
        lpqc_sponge_absorb(sponge, (const uint8_t *)&tail, sponge_tail_bytes(how));
    }
}

static void squeeze(lpqc_context *ctx, uint8_t *out, size_t len) {
    lpqc_sponge_squeeze(sponge_of(ctx), out, len);
}

static void load(lpqc_context *ctx, const lpqc_sponge_ *saved) {
    *sponge_of(ctx) = *saved;
}

static void store(lpqc_context *ctx, lpqc_sponge_ *saved) {
    (void)lpqc_sponge_refill(sponge_of(ctx));
    memcpy(saved->lanes_, sponge_of(ctx)->lanes_, sizeof saved->lanes_);
}

static void decode(lpqc_context *ctx, poly dst, const poly_format *format, const uint8_t *in) {
    const uint32_t refused = lpqc_decode(ctx->ring_, slot(ctx, dst), format, in, sponge_of(ctx));
    if (format->layout & FORMAT_CHECK) {
        lpqc_raise_unless_zero(ctx, format_flag(format), refused);
    }
}

static int sample(lpqc_context *ctx, poly_sampling *sampling, size_t len) {
    const lpqc_ring *const ring = ctx->ring_;
    const uint32_t total = sampling->polys * ring->n, done = sampling->progress;
    uint8_t *const dst = slot(ctx, sampling->dst) + done * ring->kernels->coefficient_size;
    sampling->progress +=
        (uint32_t)lpqc_sample(ring, dst, total - done, sampling->format, sponge_of(ctx), len);
    return sampling->progress == total;
}

/* Writes `out` or compares with `expected`; with neither it absorbs. Returns their difference. */
static uint32_t encode_to(lpqc_context *ctx, uint8_t *out, const uint8_t *expected,
                          const poly_format *format, poly src) {
    const lpqc_ring *const ring = ctx->ring_;
    const size_t count = ring->n < CHUNK ? ring->n : CHUNK;
    const size_t len = count / 8 * format_bits(format);
    const size_t step = count * ring->kernels->coefficient_size;
    const uint8_t *from = slot(ctx, src);
    uint32_t different = 0;
    for (const uint8_t *const end = from + slot_len(ring); from != end; from += step) {
        uint32_t piece[CHUNK];
        const int in_place = out != NULL && is_aligned(out);
        lpqc_encode(ring, in_place ? (word *)out : piece, format, from, count);
        if (out != NULL) {
            if (!in_place) {
                memcpy(out, piece, len);
            }
            out += len;
        } else if (expected != NULL) {
            different |= lpqc_difference((uint8_t *)piece, expected, len);
            expected += len;
        } else {
            lpqc_sponge_absorb(sponge_of(ctx), (uint8_t *)piece, len);
        }
    }
    return different;
}

static void encode(lpqc_context *ctx, uint8_t *out, const poly_format *format, poly src) {
    (void)encode_to(ctx, out, NULL, format, src);
}

static void transform(lpqc_context *ctx, poly dst, poly src, uint32_t how) {
    const lpqc_kernels *const kernels = ctx->ring_->kernels;
    (how & TRANSFORM_INVERSE ? kernels->intt : kernels->ntt)(ctx->ring_, slot(ctx, dst),
                                                             slot(ctx, src));
}

static void prepare(lpqc_context *ctx, factor dst, poly src) {
    ctx->ring_->kernels->prepare(ctx->ring_, slot(ctx, dst), slot(ctx, src));
}

static void mac(lpqc_context *ctx, poly dst, poly a, factor b, uint32_t mode) {
    ctx->ring_->kernels->mac(ctx->ring_, slot(ctx, dst), slot(ctx, a), slot(ctx, b), mode);
}

static void add(lpqc_context *ctx, poly dst, poly a, poly b, uint32_t mode) {
    ctx->ring_->kernels->add(ctx->ring_, slot(ctx, dst), slot(ctx, a), slot(ctx, b), mode);
}

static void round_poly(lpqc_context *ctx, poly dst, poly src, const poly_rounding *rounding) {
    lpqc_round(ctx->ring_, slot(ctx, dst), slot(ctx, src), rounding);
}

static void scale(lpqc_context *ctx, poly dst, poly src, uint32_t scalar, uint32_t constant) {
    ctx->ring_->kernels->scale(ctx->ring_, slot(ctx, dst), slot(ctx, src), scalar, constant);
}

const lpqc_ops lpqc_portable_ops = {
    .call = {.begin = begin, .grow = grow, .sync = sync},
    .absorb = absorb,
    .squeeze = squeeze,
    .load = load,
    .store = store,
    .decode = FALLBACK(decode),
    .sample = FALLBACK(sample),
    .encode = FALLBACK(encode),
    .transform = FALLBACK(transform),
    .prepare = FALLBACK(prepare),
    .mac = FALLBACK(mac),
    .add = FALLBACK(add),
    .scale = FALLBACK(scale),
    .round = FALLBACK(round_poly),
};

/* The fused operations that are faster in place. */

void lpqc_portable_encode_compare(lpqc_context *ctx, const uint8_t *expected,
                                  const poly_format *format, poly src, uint32_t flag) {
    lpqc_raise_unless_zero(ctx, flag, encode_to(ctx, NULL, expected, format, src));
}

void lpqc_portable_add_scaled(lpqc_context *ctx, poly dst, poly a, poly b, uint32_t scalar) {
    ctx->ring_->kernels->add_scaled(ctx->ring_, slot(ctx, dst), slot(ctx, a), slot(ctx, b), scalar);
}

void lpqc_portable_check_norm(lpqc_context *ctx, poly src, uint32_t bound, uint32_t flag) {
    lpqc_raise_unless_zero(ctx, flag, lpqc_exceeds_norm(ctx->ring_, slot(ctx, src), bound));
}

void lpqc_portable_distance(lpqc_context *ctx, poly dst, poly src, uint32_t centre) {
    lpqc_distance(ctx->ring_, slot(ctx, dst), slot(ctx, src), centre);
}

void lpqc_portable_dot(lpqc_context *ctx, poly dst, poly a, factor b, uint32_t terms,
                       uint32_t mode) {
    ctx->ring_->kernels->dot(ctx->ring_, slot(ctx, dst), slot(ctx, a), slot(ctx, b), terms, mode);
}

static void reorder(lpqc_context *ctx, poly dst, poly src, size_t flipped) {
    if (dst == src) {
        lpqc_reverse_in_place((uint16_t *)slot(ctx, dst), ctx->ring_->n, flipped);
        return;
    }
    lpqc_reverse_order((uint16_t *)slot(ctx, dst), (uint16_t *)slot(ctx, src), ctx->ring_->n,
                       flipped);
}

void lpqc_portable_transform_ordered(lpqc_context *ctx, poly dst, poly src, uint32_t how) {
    transform_by_reordering(ctx, dst, src, how, LPQC_SMALL ? dst : spare_slot(ctx), reorder);
}
