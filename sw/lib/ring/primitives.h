/* The operations that every back end must have. ring/ring.h has the rules for calling them. */
#ifndef LPQC_PRIMITIVES_H
#define LPQC_PRIMITIVES_H

#include "ring/operands.h"

/* A buffer that a program reads or writes. One of no bytes counts as not given. */
typedef struct {
    const void *bytes;
    size_t len;
} program_argument;

/* The operands of one sponge_absorb, in its order. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding) */
    uint32_t how;
    const uint8_t *in;
    size_t len;
    uint32_t tail;
} sponge_input;

/* How a call takes a back end, waits for it and lets it go. */
typedef struct {
    /* Takes the back end for ctx->ring_ (null for the sponge alone), with ctx->polys_ slots and a
     * spare one. */
    lpqc_status (*begin)(lpqc_context *ctx);
    /* Raises ctx->polys_ as near to `most` as there is room. Returns the error for too little. */
    lpqc_status (*grow)(lpqc_context *ctx, uint32_t most);
    /* Follows a change of ctx->ring_ to another of its chain, or to a view. May be null. */
    void (*change_ring)(lpqc_context *ctx);
    /* Completes every operation, and keeps the flags. Null if operations complete at once. */
    void (*wait)(lpqc_context *ctx);
    /* Completes every operation, and adds its flags to ctx->flags_. With `last` it also wipes all
     * that the back end holds, by the time that the call ends. */
    void (*sync)(lpqc_context *ctx, int last);
    /* Lets the back end go, after the last sync. May be null. */
    void (*end)(lpqc_context *ctx);
    /* These two are whole calls, from taking the back end to letting it go wiped. They spare the
     * CPU most of a call's frame, and may be null.
     *
     * The first runs a program that ctx->programs_ has; `attempts` may be null. The second absorbs
     * at least one input, and then squeezes. */
    lpqc_status (*run)(lpqc_context *ctx, uint32_t number, const program_argument *arguments,
                       uint32_t count, uint32_t *attempts);
    lpqc_status (*digest)(lpqc_context *ctx, const sponge_input *inputs, uint32_t count,
                          uint8_t *out, size_t len);
    /* Whether its slots lie outside the workspace. */
    int has_memory;
} lpqc_lifecycle;

/* A back end. The functions below say what each primitive does. */
typedef struct lpqc_ops {
    lpqc_lifecycle call;

    void (*absorb)(lpqc_context *ctx, uint32_t how, const uint8_t *in, size_t len, uint32_t tail);
    void (*squeeze)(lpqc_context *ctx, uint8_t *out, size_t len);
    void (*load)(lpqc_context *ctx, const lpqc_sponge_ *saved);
    void (*store)(lpqc_context *ctx, lpqc_sponge_ *saved);

    void (*decode)(lpqc_context *ctx, poly dst, const poly_format *format, const uint8_t *in);
    int (*sample)(lpqc_context *ctx, poly_sampling *sampling, size_t len);
    void (*encode)(lpqc_context *ctx, uint8_t *out, const poly_format *format, poly src);

    void (*transform)(lpqc_context *ctx, poly dst, poly src, uint32_t how);
    void (*prepare)(lpqc_context *ctx, factor dst, poly src);
    void (*mac)(lpqc_context *ctx, poly dst, poly a, factor b, uint32_t mode);
    void (*add)(lpqc_context *ctx, poly dst, poly a, poly b, uint32_t mode);
    void (*scale)(lpqc_context *ctx, poly dst, poly src, uint32_t scalar, uint32_t constant);
    void (*round)(lpqc_context *ctx, poly dst, poly src, const poly_rounding *rounding);
} lpqc_ops;

/* Later operations work in this ring, of the chain that the call began with. Slots keep their
 * numbers, so one that is read must hold only numbers below the new q. */
INLINE void ring_select(lpqc_context *ctx, const lpqc_ring *ring) {
    ctx->ring_ = ring;
    if (ctx->ops_->call.change_ring != NULL) {
        ctx->ops_->call.change_ring(ctx);
    }
}

INLINE void sponge_absorb(lpqc_context *ctx, uint32_t how, const uint8_t *in, size_t len,
                          uint32_t tail) {
    ctx->ops_->absorb(ctx, how, in, len, tail);
}

INLINE void sponge_squeeze(lpqc_context *ctx, uint8_t *out, size_t len) {
    ctx->ops_->squeeze(ctx, out, len);
}

/* Goes on from saved lanes, at their rate_ and position_ in bytes. A block that is used up counts
 * as permuted, so the position is below the rate. */
INLINE void sponge_load(lpqc_context *ctx, const lpqc_sponge_ *saved) {
    ctx->ops_->load(ctx, saved);
}

/* Saves the lanes alone: the caller keeps count of the position. It must load or start next. */
INLINE void sponge_store(lpqc_context *ctx, lpqc_sponge_ *saved) {
    ctx->ops_->store(ctx, saved);
}

INLINE void poly_decode(lpqc_context *ctx, poly dst, const poly_format *format, const uint8_t *in) {
    ctx->ops_->decode(ctx, dst, format, in);
}

/* Goes on filling the slots from the sponge's next `len` bytes, which are whole fields, and returns
 * whether they are full; that is public. Until then only sponge operations may come between. */
INLINE int poly_sample(lpqc_context *ctx, poly_sampling *sampling, size_t len) {
    return ctx->ops_->sample(ctx, sampling, len);
}

INLINE void poly_encode(lpqc_context *ctx, uint8_t *out, const poly_format *format, poly src) {
    ctx->ops_->encode(ctx, out, format, src);
}

INLINE void poly_ntt(lpqc_context *ctx, poly dst, poly src) {
    ctx->ops_->transform(ctx, dst, src, TRANSFORM_FORWARD);
}

/* The exact inverse. */
INLINE void poly_intt(lpqc_context *ctx, poly dst, poly src) {
    ctx->ops_->transform(ctx, dst, src, TRANSFORM_INVERSE);
}

/* src is dst, or lies outside the factor's slots. */
INLINE void poly_prepare(lpqc_context *ctx, factor dst, poly src) {
    ctx->ops_->prepare(ctx, dst, src);
}

/* dst =, += or -= a * b, in the transform domain. dst is not b, and with pairs not a. Without
 * pairs, a may be a factor too, and then so is the product. */
INLINE void poly_mac(lpqc_context *ctx, poly dst, poly a, factor b, uint32_t mode) {
    ctx->ops_->mac(ctx, dst, a, b, mode);
}

/* dst = a + b for POLY_ADD, or a - b for POLY_SUBTRACT. */
INLINE void poly_add(lpqc_context *ctx, poly dst, poly a, poly b, uint32_t mode) {
    ctx->ops_->add(ctx, dst, a, b, mode);
}

/* Each coefficient x becomes constant + scalar * x, for public numbers in [0, q). x may be any
 * number that a slot holds. */
INLINE void poly_scale(lpqc_context *ctx, poly dst, poly src, uint32_t scalar, uint32_t constant) {
    ctx->ops_->scale(ctx, dst, src, scalar, constant);
}

/* The results must be below q. */
INLINE void poly_round(lpqc_context *ctx, poly dst, poly src, const poly_rounding *rounding) {
    ctx->ops_->round(ctx, dst, src, rounding);
}

#endif
