/* The engine's driver: owning the engine for a call, queueing instructions, and waiting for them.
 *
 * ring->table is the engine's twiddle table, every entry times R. Entry i < 2^layers is
 * zeta^brv(i). A ring with pairs goes on with n entries, (gamma_j, 1) for each pair modulo X^2 -
 * gamma_j. A few rings also have ring->twists: see natural.c. */
#ifndef LPQC_DRIVER_H
#define LPQC_DRIVER_H

#include "backends/engine/options.h"
#include "backends/engine/staging.h"
#include "engine/instructions.h"
#include "ring/ring.h"

/* Slots behind the scheme's own, for values between two instructions. They are used in turn, so
 * that the codec can fill one while the lanes read the other. */
#define SPARE_SLOTS 2U

/* The queue always has room for this many words beyond the credit. */
#define SPARE_WORDS (4U * LONGEST_INSTRUCTION)

/* Rejection sampling gives up, with an error, after this many bytes for each coefficient. That is
 * 16 fields of 32 bits. If one field in 8 is kept, the least that ring/ring.h allows, 256
 * coefficients run out less often than 2^-92; at one half, the least in use, than 2^-1000. */
#define REJECTION_BYTES 64U

/* The tag of a table that no later call may rely on. */
#define TAG_NO_TABLE 1U

lpqc_status lpqc_engine_begin(lpqc_context *ctx);
void lpqc_engine_wait(lpqc_context *ctx);
void lpqc_engine_sync(lpqc_context *ctx, int last);
/* Waits for the wipe that the last sync began, and lets the engine go. */
void lpqc_engine_end(lpqc_context *ctx);
lpqc_status lpqc_engine_grow(lpqc_context *ctx, uint32_t most);
void lpqc_engine_change_ring(lpqc_context *ctx);
/* Takes the engine, and returns the address of its registers. */
uintptr_t lpqc_engine_take(lpqc_context *ctx);
/* The rest of the wait for a whole call that moves so many bytes. */
lpqc_status lpqc_engine_await_whole_call(lpqc_context *ctx, size_t bytes);
/* The status for any RESULT but DONE. A reset leaves no result. */
lpqc_status lpqc_engine_refusal(uint32_t result);

/* whole_calls.c */
lpqc_status lpqc_engine_run(lpqc_context *ctx, uint32_t number, const program_argument *arguments,
                            uint32_t count, uint32_t *attempts);
lpqc_status lpqc_engine_run_masked(lpqc_context *ctx, uint32_t number,
                                   const program_argument *arguments, uint32_t count,
                                   uint32_t *attempts);
lpqc_status lpqc_engine_digest(lpqc_context *ctx, const sponge_input *inputs, uint32_t count,
                               uint8_t *out, size_t len);

/* gadgets.c */
void lpqc_engine_seed_masks(lpqc_context *ctx);

/* natural.c */
void lpqc_engine_load_twists(lpqc_context *ctx);

/* Renews the credit, once the queue is half empty or, with `idle`, the engine has nothing to do. */
void lpqc_engine_await(lpqc_context *ctx, int idle);

/* Takes room in the queue for the words that the put_ functions have just written and counted,
 * which may be up to SPARE_WORDS. Paying afterwards makes the rare wait a tail call, so that an
 * operation needs no stack frame. */
INLINE void engine_pay(lpqc_context *ctx, uint32_t words) {
    if (RARELY(ctx->backend_.engine_.credit_ < words)) {
        lpqc_engine_await(ctx, 0);
    } else {
        ctx->backend_.engine_.credit_ -= words;
    }
}

INLINE uintptr_t engine_base(const lpqc_context *ctx) {
    return ctx->config_.engine_base;
}

INLINE void engine_let_go(const lpqc_context *ctx) {
    if (ctx->config_.unlock != NULL) {
        ctx->config_.unlock(ctx->config_.user);
    }
}

/* The COUNT of a slot. */
INLINE uint32_t engine_count(const lpqc_context *ctx) {
    return ctx->backend_.engine_.granules_;
}

INLINE poly engine_next_spare(lpqc_context *ctx) {
    ctx->backend_.engine_.spare_ ^= 1;
    return ctx->polys_ + ctx->backend_.engine_.spare_;
}

/* The LENGTH of a DECODE or a SAMPLE. */
INLINE uint32_t engine_decoded_len(uint32_t n, const poly_format *format) {
    return format->layout & FORMAT_REJECT ? n * REJECTION_BYTES : n / 8 * format_stride(format);
}

/* scalar R mod q, as the Montgomery product with R^2. */
INLINE uint32_t engine_times_r(const lpqc_ring *ring, uint32_t scalar) {
    const uint64_t product = (uint64_t)scalar * ring->r_squared;
    const uint32_t multiple = (uint32_t)product * ring->reciprocal;
    const uint32_t high = (uint32_t)(product >> 32);
    const uint32_t excess = (uint32_t)((uint64_t)multiple * ring->q >> 32);
    return high - excess + (high < excess ? ring->q : 0);
}

enum { LEND_INPUT, LEND_OUTPUT };

/* The ADDRESS of bytes for the instruction that is queued next. */
INLINE uint32_t engine_address(lpqc_context *ctx, const void *bytes, size_t len, int is_output) {
    return PORT_STAGES ? lpqc_engine_stage(ctx, bytes, len, is_output)
                       : lpqc_port_address(bytes, len);
}

/* The same for bytes that may be many. Long transfers are given more time before a time-out. */
INLINE uint32_t engine_lend(lpqc_context *ctx, const void *bytes, size_t len, int is_output) {
    ctx->backend_.engine_.patience_ += (uint32_t)(len >> 2);
    return engine_address(ctx, bytes, len, is_output);
}

/* Fills `count` granules of the table, or of polynomial memory, with packed constants. */
INLINE void engine_load_constants(lpqc_context *ctx, uint32_t where, uint32_t granule,
                                  uint32_t count, const uint32_t *constants, uint32_t bits) {
    const uint32_t len = count * bits * (ENGINE_GRANULE / 8);
    engine_pay(ctx, put_decode(engine_base(ctx), where | ENGINE_PACKED(bits), granule, count, len,
                               0, 0, engine_address(ctx, constants, len, LEND_INPUT)));
}

#endif
