/* Operations that the standard schemes do not use. */
#include "backends/engine/backend.h"

#ifdef LPQC_ENGINE
#include "backends/engine/driver.h"

/* The generic form less one pass: the sign is scaled straight to a factor, (2b - 1) R. */
void lpqc_engine_distance(lpqc_context *ctx, poly dst, poly src, uint32_t centre) {
    const uint32_t q = ctx->ring_->q, r = ctx->ring_->r;
    const poly_rounding carry = {0, 1, 0U - centre, 32};
    const poly sign = engine_next_spare(ctx);
    poly_round(ctx, sign, src, &carry);
    poly_scale(ctx, sign, sign, engine_times_r(ctx->ring_, 2), q - r);
    poly_scale(ctx, dst, src, 1, q - centre);
    const uint32_t count = engine_count(ctx);
    engine_pay(ctx,
               put_multiply(engine_base(ctx), 0, count, dst * count, dst * count, sign * count));
}

void lpqc_engine_dot(lpqc_context *ctx, poly dst, poly a, factor b, uint32_t terms, uint32_t mode) {
    const uintptr_t base = engine_base(ctx);
    const uint32_t count = engine_count(ctx);
    for (dst *= count, a *= count, b *= count; terms != 0; terms--, a += count, b += count) {
        engine_pay(ctx, put_multiply(base, multiply_options(mode), count, dst, a, b));
        mode |= POLY_ADD;
    }
}

/* A run takes the engine about 60 cycles, so the CPU works out the operands only once. */
void lpqc_engine_decode_runs(lpqc_context *ctx, poly dst, const poly_runs *runs,
                             const uint8_t *seed, uint32_t tail) {
    const uintptr_t base = engine_base(ctx);
    const uint32_t count = engine_count(ctx), run = runs->len / ENGINE_GRANULE;
    const uint32_t start = absorb_options(runs->how), step = runs_step(runs);
    const uint32_t fill = decode_options(&runs->format);
    const uint32_t offset = runs->format.offset, bound = runs->format.bound;
    const uint32_t len = engine_decoded_len(runs->len, &runs->format);
    const uint32_t address = engine_address(ctx, seed, RING_SEED_LEN, LEND_INPUT);
    for (uint32_t at = dst * count, end = at + count; at != end; at += run, tail += step) {
        const uint32_t words = put_absorb(base, start, address, RING_SEED_LEN, tail);
        engine_pay(ctx, words + put_sample(base, fill, at, run, len, offset, bound));
    }
}
#endif
