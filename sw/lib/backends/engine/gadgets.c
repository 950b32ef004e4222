/* The gadget unit of an engine with two shares. */
#include "backends/engine/backend.h"

#ifdef LPQC_ENGINE
#include "backends/engine/driver.h"

#define TO_GENERATOR 3U

static void seed(lpqc_context *ctx) {
    engine_pay(ctx, put_sample(engine_base(ctx), ENGINE_PACKED(32) | SAMPLE_SHARE(TO_GENERATOR), 0,
                               1, ENGINE_GRANULE * sizeof(uint32_t), 0, 0));
}

const gadget_unit *lpqc_engine_gadget_unit(const lpqc_context *ctx) {
    static const gadget_unit unit = {.seed = seed, .run = lpqc_engine_run_masked};
    return ctx->backend_.engine_.capability_ & CAPABILITY_MASKED ? &unit : NULL;
}
#endif
