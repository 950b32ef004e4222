/* Bit planes on the engine: the lanes shift for one plane while the codec packs the one before. */
#include "backends/engine/backend.h"

#ifdef LPQC_ENGINE
#include "backends/engine/driver.h"

HOT void lpqc_engine_slice(lpqc_context *ctx, uint32_t *out, size_t pitch, uint32_t count, poly src,
                           const poly_rounding *rounding) {
    const uintptr_t base = engine_base(ctx);
    const uint32_t granules = engine_count(ctx), a = src * granules, spare = ctx->polys_ * granules;
    /* With this modulus, ROUND and ENCODE take any value. */
    engine_pay(ctx, put_ring(base, 0, 0));
    for (uint32_t j = 0; j < count; j++, out += pitch) {
        const uint32_t shifted = spare + (j & 1 ? granules : 0);
        const uint32_t words = put_round(base, ROUND_SHIFT(rounding->shift + j), granules, shifted,
                                         a, rounding->factor, 0, rounding->bias);
        engine_pay(ctx,
                   words + put_encode(base, ENCODE_BITS(1), shifted, granules,
                                      engine_address(ctx, out, ctx->ring_->n / 8, LEND_OUTPUT), 0));
    }
    /* The spare slots are cleared, or the next share would overwrite this one. */
    for (uint32_t j = 0; j < SPARE_SLOTS; j++) {
        const uint32_t slot = spare + ((count + j) & 1 ? granules : 0);
        engine_pay(ctx, put_round(base, 0, granules, slot, a, 0, 0, 0));
    }
    lpqc_engine_change_ring(ctx);
}
#endif
