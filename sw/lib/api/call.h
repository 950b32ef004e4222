/* The frame of every call: take a back end and scratch memory, and wipe both at the one exit. */
#ifndef LPQC_CALL_H
#define LPQC_CALL_H

#include "ring/control.h"

/* Scratch memory starts on this boundary, and its length is a multiple of it. */
#define CALL_ALIGNMENT 8U

INLINE int is_buffer(const void *bytes, size_t len) {
    return USUALLY(bytes != NULL) || len == 0;
}

/* Whether the context is initialised, and this is not one of its own hooks calling. */
INLINE int call_may_begin(const lpqc_context *ctx) {
    return ctx->ops_ != NULL && !ctx->busy_;
}

/* On success ctx->scratch_ has `scratch_len` bytes, and call_end must follow. */
LPQC_MUST_CHECK lpqc_status lpqc_call_begin(lpqc_context *ctx, const lpqc_ring *ring,
                                            uint32_t polys, size_t scratch_len);

/* The workspace with which lpqc_call_begin succeeds on every back end. */
size_t lpqc_call_workspace_len(const lpqc_ring *ring, uint32_t polys, size_t scratch_len);

/* lpqc_call_end and lpqc_call_deliver, all but the wipe of the stack. */
LPQC_MUST_CHECK lpqc_status lpqc_call_close(lpqc_context *ctx);
LPQC_MUST_CHECK lpqc_status lpqc_call_close_outputs(lpqc_context *ctx, uint8_t *first,
                                                    size_t first_len, uint8_t *second,
                                                    size_t second_len);

/* Wipes the stack that the last call used, and returns `status`. The frame of the function that it
 * stands in is not wiped. So that function must leave all work on secrets to others. */
LPQC_MUST_CHECK ALWAYS_INLINE lpqc_status call_leave(const lpqc_context *ctx, lpqc_status status) {
    wipe_stack(ctx->stack_depth_);
    return status;
}

/* Settles, if that is still to do, and wipes the scratch memory and the stack. Returns the call's
 * first error. */
LPQC_MUST_CHECK ALWAYS_INLINE lpqc_status lpqc_call_end(lpqc_context *ctx) {
    return call_leave(ctx, lpqc_call_close(ctx));
}

/* lpqc_call_end for a call with up to two outputs, which it zeroes if the call failed. A call that
 * is refused for lack of room writes nothing, so a scheme must grow and borrow before it writes. */
LPQC_MUST_CHECK ALWAYS_INLINE lpqc_status lpqc_call_deliver(lpqc_context *ctx, uint8_t *first,
                                                            size_t first_len, uint8_t *second,
                                                            size_t second_len) {
    return call_leave(ctx, lpqc_call_close_outputs(ctx, first, first_len, second, second_len));
}

#endif
