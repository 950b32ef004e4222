/* Loading what the user brings: the table of a derived ring, and programs. */
#include "backends/engine/backend.h"

#ifdef LPQC_ENGINE
#include "backends/engine/driver.h"
#include "ring/control.h"

/* A unit of patience is over 128 cycles, and a transform of three words takes up to 12,000. */
#define PATIENCE_PER_WORD 64U

/* A tag is too short to tell all rings apart, so this table gets none and is loaded each time. */
void lpqc_engine_load_ring(lpqc_context *ctx, const derived_ring *derived) {
    ctx->backend_.engine_.tag_ = TAG_NO_TABLE;
    lpqc_port_write(engine_base(ctx), REG_TAG, TAG_NO_TABLE);
    /* That write would hide a reset since the modulus was set. */
    lpqc_engine_change_ring(ctx);
    engine_load_constants(ctx, DECODE_TO_TABLE, 0, derived_entries(&derived->ring) / ENGINE_GRANULE,
                          derived->powers, 32);
}

static int holds(const lpqc_context *ctx, const lpqc_program *program) {
    const uint32_t capability = ctx->backend_.engine_.capability_;
    return program->word_count <= 1U << CAPABILITY_PROGRAM_WORDS(capability) &&
           program->width <= CAPABILITY_WIDTH(capability) &&
           program->coefficients <= 1U << CAPABILITY_COEFFICIENTS(capability) &&
           program->table_len / sizeof(uint32_t) <= 1U << CAPABILITY_TWIDDLES(capability);
}

static void set_argument(lpqc_context *ctx, uint32_t number, const void *bytes, size_t len) {
    lpqc_port_write(engine_base(ctx), REG_LENGTH(number), (uint32_t)len);
    lpqc_port_write(engine_base(ctx), REG_ADDRESS(number),
                    engine_lend(ctx, bytes, len, LEND_INPUT));
}

/* Staging takes all arguments at once. If it refuses them, the call fails. */
INLINE void stage(lpqc_context *ctx, const lpqc_program *program, const lpqc_argument *arguments,
                  uint32_t count) {
    program_argument all[ENGINE_ARGUMENTS];
    uint32_t outputs = 0;
    for (uint32_t i = 0; i != count; i++) {
        const lpqc_argument *const one = &arguments[i];
        all[i] = (program_argument){one->in != NULL ? one->in : one->out, one->len};
        outputs |= (uint32_t)(one->in == NULL) << i;
        ctx->backend_.engine_.patience_ += (uint32_t)(one->len >> 2);
    }
    if (program->table_len != 0) {
        all[count++] = (program_argument){program->table, program->table_len};
    }
    call_fail(ctx, lpqc_engine_stage_arguments(ctx, all, count, outputs));
}

static void load(lpqc_context *ctx, const lpqc_program *program, const lpqc_argument *arguments) {
    SAME(LPQC_PROGRAM_ARGUMENTS, ENGINE_ARGUMENTS);
    const uintptr_t base = engine_base(ctx);
    const uint32_t count = (uint32_t)program->parameter_count;
    lpqc_port_write(base, REG_CONTROL, CONTROL_CLEAR_PROGRAM);
    for (size_t i = 0; i != program->word_count; i++) {
        lpqc_port_write(base, REG_PROGRAM, program->words[i]);
    }
    ctx->backend_.engine_.patience_ += PATIENCE_PER_WORD * (uint32_t)program->word_count;
    if (PORT_STAGES) {
        stage(ctx, program, arguments, count);
        return;
    }
    for (uint32_t i = 0; i != count; i++) {
        const lpqc_argument *const argument = &arguments[i];
        set_argument(ctx, i, argument->in != NULL ? argument->in : argument->out, argument->len);
    }
    if (program->table_len != 0) {
        set_argument(ctx, count, program->table, program->table_len);
    }
}

void lpqc_engine_run_loaded(lpqc_context *ctx, const lpqc_program *program,
                            const lpqc_argument *arguments) {
    const uintptr_t base = engine_base(ctx);
    if (!holds(ctx, program)) {
        call_fail(ctx, LPQC_ERR_CAPACITY);
        return;
    }
    load(ctx, program, arguments);
    if (PORT_STAGES && call_failed(ctx)) {
        return;
    }
    /* After a reset among those writes, only the program's end would be there. It must not run, and
     * no later program must find its arguments. */
    if (lpqc_port_read(base, REG_TAG) != ctx->backend_.engine_.tag_) {
        lpqc_port_write(base, REG_CONTROL, CONTROL_ZEROIZE);
        call_fail(ctx, LPQC_ERR_ENGINE);
        return;
    }
    /* RUN clears the tag. From here on, a reset shows in that there is no result. */
    ctx->backend_.engine_.tag_ = 0;
    (void)put_run(base, RUN_NUMBER(ENGINE_LOADED));
    lpqc_engine_await(ctx, 1);
    const uint32_t result = STATUS_RESULT(lpqc_port_read(base, REG_STATUS));
    if (result != RESULT_DONE) {
        call_fail(ctx, lpqc_engine_refusal(result));
    }
}
#endif
