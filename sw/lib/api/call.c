#include "api/call.h"

#include "backends/start.h"

static size_t round_up(size_t len) {
    return (len + CALL_ALIGNMENT - 1) & ~(size_t)(CALL_ALIGNMENT - 1);
}

size_t lpqc_call_workspace_len(const lpqc_ring *ring, uint32_t polys, size_t scratch_len) {
    return CALL_ALIGNMENT - 1 + round_up(scratch_len) + lpqc_backend_workspace_len(ring, polys);
}

lpqc_status lpqc_call_begin(lpqc_context *ctx, const lpqc_ring *ring, uint32_t polys,
                            size_t scratch_len) {
    if (ctx == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    if (!call_may_begin(ctx)) {
        return LPQC_ERR_STATE;
    }
#if !HAS_RINGS
    if (ring != NULL) {
        return LPQC_ERR_LEFT_OUT;
    }
    lpqc_backend_add_sponge(ctx);
#endif
    ctx->scratch_ = NULL;
    ctx->scratch_len_ = round_up(scratch_len);
    if (ring != NULL || scratch_len != 0) {
        const size_t skip = (0U - (uintptr_t)ctx->config_.workspace) & (CALL_ALIGNMENT - 1);
        if (ctx->config_.workspace == NULL ||
            ctx->config_.workspace_len < skip + ctx->scratch_len_) {
            return LPQC_ERR_WORKSPACE;
        }
        ctx->scratch_ = (uint8_t *)ctx->config_.workspace + skip;
    }
    ctx->ring_ = ring;
    ctx->polys_ = polys;
    ctx->status_ = LPQC_OK;
    ctx->flags_ = 0;
    ctx->settled_ = 0;
    ctx->borrowed_ = 0;
    ctx->stack_depth_ = 0;
    ctx->busy_ = 1; /* the back end may already call a hook */
    const lpqc_status status = ctx->ops_->call.begin(ctx);
    ctx->busy_ = status == LPQC_OK;
    return status;
}

lpqc_status lpqc_call_close(lpqc_context *ctx) {
    if (!ctx->settled_) {
        (void)lpqc_call_settle(ctx);
    }
    lpqc_wipe(ctx->scratch_, ctx->scratch_len_ + ctx->borrowed_);
    if (ctx->ops_->call.end != NULL) {
        ctx->ops_->call.end(ctx);
    }
    ctx->busy_ = 0;
    return ctx->status_;
}

lpqc_status lpqc_call_close_outputs(lpqc_context *ctx, uint8_t *first, size_t first_len,
                                    uint8_t *second, size_t second_len) {
    const lpqc_status status = lpqc_call_close(ctx);
    if (status != LPQC_OK && status != LPQC_ERR_WORKSPACE && status != LPQC_ERR_CAPACITY) {
        lpqc_wipe(first, first_len);
        lpqc_wipe(second, second_len);
    }
    return status;
}
