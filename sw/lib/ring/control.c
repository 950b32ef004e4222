#include "ring/control.h"

uint32_t lpqc_call_grow(lpqc_context *ctx, uint32_t least, uint32_t most) {
    const lpqc_status shortage = ctx->ops_->call.grow(ctx, most);
    if (ctx->polys_ < least) {
        call_fail(ctx, shortage);
    }
    return ctx->polys_;
}

uint8_t *lpqc_call_borrow(lpqc_context *ctx, size_t len) {
    uint8_t *const start = ctx->scratch_ + ctx->scratch_len_;
    const size_t taken = (size_t)(start - (uint8_t *)ctx->config_.workspace);
    if (!ctx->ops_->call.has_memory || ctx->config_.workspace_len - taken < len) {
        call_fail(ctx, LPQC_ERR_WORKSPACE);
        return NULL;
    }
    ctx->borrowed_ = len > ctx->borrowed_ ? len : ctx->borrowed_;
    return start;
}

void *lpqc_call_trade(lpqc_context *ctx, uint32_t polys, size_t len) {
    const uint32_t old_polys = ctx->polys_;
    const size_t old_len = ctx->borrowed_;
    if (ctx->ops_->call.has_memory) {
        call_fail(ctx, LPQC_ERR_CAPACITY);
        return NULL;
    }
    ctx->ops_->call.sync(ctx, 1);
    ctx->polys_ = polys;
    ctx->borrowed_ = len > old_len ? len : old_len;
    if (ctx->ops_->call.begin(ctx) == LPQC_OK) {
        return ctx->scratch_ + ctx->scratch_len_;
    }
    ctx->polys_ = old_polys;
    ctx->borrowed_ = old_len;
    (void)ctx->ops_->call.begin(ctx);
    call_fail(ctx, LPQC_ERR_WORKSPACE);
    return NULL;
}

INLINE uint32_t take_flags(lpqc_context *ctx, int last) {
    ctx->ops_->call.sync(ctx, last);
    const uint32_t flags = ctx->flags_;
    ctx->flags_ = 0;
    return flags;
}

uint32_t lpqc_call_sync(lpqc_context *ctx) {
    return take_flags(ctx, 0);
}

uint32_t lpqc_call_settle(lpqc_context *ctx) {
    ctx->settled_ = 1;
    return take_flags(ctx, 1);
}

void lpqc_call_wait(lpqc_context *ctx) {
    if (ctx->ops_->call.wait != NULL) {
        ctx->ops_->call.wait(ctx);
    }
}

void lpqc_call_random(lpqc_context *ctx, uint8_t *out, size_t len) {
    if (ctx->config_.random == NULL || ctx->config_.random(ctx->config_.user, out, len) != 0) {
        call_fail(ctx, LPQC_ERR_RANDOM);
    }
}
