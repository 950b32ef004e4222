/* Calls that the engine does from start to end: built-in programs and digests.
 *
 * The CPU's caches are cold in them, so each instruction counts. The usual one has no lock to take,
 * finds the engine idle, and ends within the quick polls. It calls nothing and needs no stack
 * frame, since every other case leaves it by a tail call. */
#include "backends/engine/backend.h"

#ifdef LPQC_ENGINE
#include "backends/engine/driver.h"
#include "generated/program_outputs.h"
#include "ring/control.h"

/* So many reads of STATUS come first in a whole call, in a loop that does nothing else. They
 * outlast a signature of a hundred attempts. */
#define QUICK_POLLS (1U << 17)

/* They do not take the place of the caller's hook. */
INLINE uint32_t quick_polls(const lpqc_context *ctx) {
    return ctx->config_.wait == NULL ? QUICK_POLLS : 1;
}

/* Reads STATUS until the engine is idle, has failed or shows one of `bits`, or so many times. */
INLINE uint32_t poll(uint32_t polls, uintptr_t base, uint32_t bits) {
    uint32_t status;
    do {
        status = lpqc_port_read(base, REG_STATUS);
    } while ((status & (STATUS_BUSY | STATUS_ERROR_BITS | bits)) == STATUS_BUSY && --polls != 0);
    return status;
}

INLINE int is_at_rest(uint32_t status) {
    return USUALLY(!(status & (STATUS_BUSY | STATUS_ERROR_BITS)));
}

/* A verifier does without the second copy of the code. */
INLINE int needs_no_taking(const lpqc_context *ctx) {
    return !LPQC_VERIFY_ONLY && USUALLY(ctx->config_.lock == NULL) &&
           is_at_rest(lpqc_port_read(engine_base(ctx), REG_STATUS));
}

/* Of a program that has ended. */
INLINE lpqc_status outcome(uintptr_t base, uint32_t status, uint32_t *attempts) {
    if (attempts != NULL) {
        *attempts = lpqc_port_read(base, REG_ATTEMPTS);
    }
    const uint32_t result = STATUS_RESULT(status);
    return USUALLY(result == RESULT_DONE) ? LPQC_OK : lpqc_engine_refusal(result);
}

NOINLINE static lpqc_status await_program(lpqc_context *ctx, const program_argument *arguments,
                                          uint32_t count, uint32_t *attempts) {
    const uintptr_t base = engine_base(ctx);
    size_t bytes = 0;
    while (count != 0) {
        bytes += arguments[--count].len;
    }
    const lpqc_status status = lpqc_engine_await_whole_call(ctx, bytes);
    return status != LPQC_OK ? status : outcome(base, lpqc_port_read(base, REG_STATUS), attempts);
}

INLINE void start(uintptr_t base, uint32_t number, const program_argument *arguments,
                  uint32_t count) {
    /* A reset among these writes takes back the first argument, which every program needs. */
    for (uint32_t i = 0; i != count; i++) {
        const program_argument argument = arguments[i];
        lpqc_port_write(base, REG_LENGTH(i), (uint32_t)argument.len);
        lpqc_port_write(base, REG_ADDRESS(i), lpqc_port_address(argument.bytes, argument.len));
    }
    (void)put_run(base, RUN_NUMBER(number));
}

INLINE lpqc_status run(lpqc_context *ctx, uint32_t number, const program_argument *arguments,
                       uint32_t count, uint32_t *attempts) {
    const uintptr_t base = engine_base(ctx);
    start(base, number, arguments, count);
    const uint32_t polls = quick_polls(ctx);
    if (USUALLY((poll(polls, base, STATUS_RESULT_BITS) & STATUS_RESULT_BITS) != 0)) {
        port_flush_cache(); /* beside the engine's wipe */
        const uint32_t status = poll(polls, base, 0);
        if (is_at_rest(status)) {
            return outcome(base, status, attempts);
        }
    }
    return await_program(ctx, arguments, count, attempts);
}

NOINLINE static lpqc_status take_and_run(lpqc_context *ctx, uint32_t number,
                                         const program_argument *arguments, uint32_t count,
                                         uint32_t *attempts) {
    (void)lpqc_engine_take(ctx);
    const lpqc_status status = run(ctx, number, arguments, count, attempts);
    engine_let_go(ctx);
    return status;
}

/* On an idle engine. */
INLINE lpqc_status stage_and_run(lpqc_context *ctx, uint32_t number,
                                 const program_argument *arguments, uint32_t count,
                                 uint32_t *attempts) {
    lpqc_status status =
        lpqc_engine_stage_arguments(ctx, arguments, count, program_outputs[number]);
    if (status == LPQC_OK) {
        (void)put_run(engine_base(ctx), RUN_NUMBER(number));
        status = await_program(ctx, arguments, count, attempts);
        lpqc_engine_collect(ctx);
    }
    return status;
}

STRAIGHT lpqc_status lpqc_engine_run(lpqc_context *ctx, uint32_t number,
                                     const program_argument *arguments, uint32_t count,
                                     uint32_t *attempts) {
    if (PORT_STAGES) {
        (void)lpqc_engine_take(ctx);
        const lpqc_status status = stage_and_run(ctx, number, arguments, count, attempts);
        engine_let_go(ctx);
        return status;
    }
    return needs_no_taking(ctx) ? run(ctx, number, arguments, count, attempts)
                                : take_and_run(ctx, number, arguments, count, attempts);
}

/* The call holds the engine already, and RUN waits for what it has queued. The call's next
 * instructions are queued beside the engine's wipe, and its last sync flushes the cache. */
INLINE lpqc_status run_within_call(lpqc_context *ctx, uint32_t number,
                                   const program_argument *arguments, uint32_t count,
                                   uint32_t *attempts) {
    const uintptr_t base = engine_base(ctx);
    start(base, number, arguments, count);
    const uint32_t status = poll(quick_polls(ctx), base, STATUS_RESULT_BITS);
    return status & STATUS_RESULT_BITS ? outcome(base, status, attempts)
                                       : await_program(ctx, arguments, count, attempts);
}

lpqc_status lpqc_engine_run_masked(lpqc_context *ctx, uint32_t number,
                                   const program_argument *arguments, uint32_t count,
                                   uint32_t *attempts) {
    return PORT_STAGES ? LPQC_ERR_EXPOSED /* Staging would copy the shares through the cache. */
                       : run_within_call(ctx, ENGINE_MASKED + number, arguments, count, attempts);
}

void lpqc_engine_run_sealed(lpqc_context *ctx, uint32_t number, const program_argument *arguments,
                            uint32_t count, uint32_t *attempts) {
    number += ENGINE_SEALED;
    lpqc_engine_seed_masks(ctx);
    if (PORT_STAGES) {
        lpqc_engine_await(ctx, 1);
    }
    if (!call_failed(ctx)) {
        call_fail(ctx, PORT_STAGES ? stage_and_run(ctx, number, arguments, count, attempts)
                                   : run_within_call(ctx, number, arguments, count, attempts));
    }
}

INLINE lpqc_status unless_reset(uintptr_t base) {
    return lpqc_port_read(base, REG_TAG) != 0 ? LPQC_OK : LPQC_ERR_ENGINE;
}

NOINLINE static lpqc_status await_digest(lpqc_context *ctx, size_t bytes) {
    const lpqc_status status = lpqc_engine_await_whole_call(ctx, bytes);
    return status != LPQC_OK ? status : unless_reset(engine_base(ctx));
}

INLINE lpqc_status digest(lpqc_context *ctx, const sponge_input *inputs, uint32_t count,
                          uint8_t *out, size_t len) {
    const uintptr_t base = engine_base(ctx);
    size_t bytes = len;
    if (RARELY(lpqc_port_read(base, REG_TAG) == 0)) {
        lpqc_port_write(base, REG_TAG, TAG_NO_TABLE);
    }
    /* These few fit the empty queue. */
    do {
        (void)put_absorb(base, absorb_options(inputs->how),
                         lpqc_port_address(inputs->in, inputs->len), (uint32_t)inputs->len,
                         inputs->tail);
        bytes += inputs++->len;
    } while (--count != 0);
    (void)put_squeeze(base, 0, lpqc_port_address(out, len), (uint32_t)len);
    (void)put_wipe(base);
    if (!is_at_rest(poll(quick_polls(ctx), base, 0))) {
        return await_digest(ctx, bytes);
    }
    port_flush_output(out, len);
    return unless_reset(base);
}

NOINLINE static lpqc_status take_and_digest(lpqc_context *ctx, const sponge_input *inputs,
                                            uint32_t count, uint8_t *out, size_t len) {
    (void)lpqc_engine_take(ctx);
    const lpqc_status status = digest(ctx, inputs, count, out, len);
    engine_let_go(ctx);
    return status;
}

STRAIGHT lpqc_status lpqc_engine_digest(lpqc_context *ctx, const sponge_input *inputs,
                                        uint32_t count, uint8_t *out, size_t len) {
    return needs_no_taking(ctx) ? digest(ctx, inputs, count, out, len)
                                : take_and_digest(ctx, inputs, count, out, len);
}
#endif
