/* What code may ask of the call that it runs in: more room, waits, random bytes, and failure. */
#ifndef LPQC_CONTROL_H
#define LPQC_CONTROL_H

#include "base/secret.h"
#include "ring/ring.h"

/* Takes from `least` to `most` slots in all, and returns how many; if there is no room for `least`,
 * the call fails. A scheme uses the extra ones to keep what it would otherwise compute again. */
uint32_t lpqc_call_grow(lpqc_context *ctx, uint32_t least, uint32_t most);

/* For what found no slot in a back end that has a memory of its own: `len` bytes of the workspace
 * that the portable one would have taken, the same at each request. If there are none, the call
 * fails. */
uint8_t *lpqc_call_borrow(lpqc_context *ctx, size_t len);

/* For a call in software: wipes its slots and its sponge, and gives it `polys` slots and `len`
 * bytes in their place. `len` is a multiple of 8. Returns the bytes, or null if the call fails. */
void *lpqc_call_trade(lpqc_context *ctx, uint32_t polys, size_t len);

/* Completes the operations so far. Returns the flags raised since the last sync, which are as
 * secret as what they tested. A loop that depends on results must also end on call_failed. */
uint32_t lpqc_call_sync(lpqc_context *ctx);

/* The same, when no operation follows: the back end goes on to wipe itself. */
uint32_t lpqc_call_settle(lpqc_context *ctx);

/* Completes the operations so far, and leaves the flags for the next sync. */
void lpqc_call_wait(lpqc_context *ctx);

/* Draws from the caller's source; a failure becomes the call's error. */
void lpqc_call_random(lpqc_context *ctx, uint8_t *out, size_t len);

static inline void call_fail(lpqc_context *ctx, lpqc_status status) {
    if (ctx->status_ == LPQC_OK) {
        ctx->status_ = status;
    }
}

static inline int call_failed(const lpqc_context *ctx) {
    return ctx->status_ != LPQC_OK;
}

/* 1 if `flag` is among `flags`, and 0 if not. */
static inline uint32_t flag_raised(uint32_t flags, uint32_t flag) {
    return (flags >> flag) & 1;
}

/* Fails the call if `flag` is among `flags`. That verdict becomes public. */
static inline void call_refuse_if(lpqc_context *ctx, uint32_t flags, uint32_t flag,
                                  lpqc_status refusal) {
    if (declassified(flag_raised(flags, flag))) {
        call_fail(ctx, refusal);
    }
}

#endif
