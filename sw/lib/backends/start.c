/* The one file that names every back end: it chooses one, and lists the fused forms of each. */
#include "backends/start.h"

#include "backends/engine/backend.h"
#include "backends/portable/backend.h"
#include "ring/cdt.h"
#include "ring/control.h"

/* A context's backend_number_. */
enum { SOFTWARE, ENGINE };

#if LPQC_ENGINE_ONLY
#define FORMS(name, in_software, on_engine)                                                        \
    name##_op *const lpqc_forms_of_##name[] = {[ENGINE] = lpqc_##on_engine##_##name}
#elif defined(LPQC_ENGINE)
#define FORMS(name, in_software, on_engine)                                                        \
    name##_op *const lpqc_forms_of_##name[] = {                                                    \
        [SOFTWARE] = lpqc_##in_software##_##name, [ENGINE] = lpqc_##on_engine##_##name}
#else
#define FORMS(name, in_software, on_engine)                                                        \
    name##_op *const lpqc_forms_of_##name[] = {[SOFTWARE] = lpqc_##in_software##_##name}
#endif

FORMS(squeeze_compare, generic, engine);
FORMS(copy_seed, generic, engine);
FORMS(encode_compare, portable, engine);
FORMS(check_norm, portable, engine);
FORMS(mac_decoded, generic, engine);
FORMS(add_decoded, generic, engine);
FORMS(add_scaled, portable, engine);
FORMS(dot, portable, engine);
FORMS(distance, portable, engine);
FORMS(decode_runs, generic, engine);
FORMS(transform_ordered, portable, engine);
FORMS(slice, portable, engine);
FORMS(cdt_decode, generic, engine);
FORMS(cdt_digits, generic, engine);

lpqc_status lpqc_backend_start(lpqc_context *ctx) {
#ifdef LPQC_ENGINE
    if (ctx->config_.backend != LPQC_BACKEND_SOFTWARE && lpqc_engine_probe(ctx)) {
        ctx->ops_ = HAS_RINGS ? &lpqc_engine_ops : &lpqc_engine_program_ops;
        ctx->backend_number_ = ENGINE;
        return LPQC_OK;
    }
#endif
    if (LPQC_ENGINE_ONLY && ctx->config_.backend == LPQC_BACKEND_SOFTWARE) {
        return LPQC_ERR_LEFT_OUT;
    }
    if (LPQC_ENGINE_ONLY || ctx->config_.backend == LPQC_BACKEND_ENGINE) {
        return LPQC_ERR_NO_ENGINE;
    }
    lpqc_backend_start_software(ctx);
    return LPQC_OK;
}

void lpqc_backend_start_software(lpqc_context *ctx) {
    ctx->ops_ = &lpqc_portable_ops;
    ctx->backend_number_ = SOFTWARE;
}

#if !HAS_RINGS
void lpqc_backend_add_sponge(lpqc_context *ctx) {
    if (ctx->backend_number_ == ENGINE) {
        ctx->ops_ = &lpqc_engine_ops;
    }
}
#endif

lpqc_backend lpqc_active_backend(const lpqc_context *ctx) {
    return ctx != NULL && ctx->backend_number_ == ENGINE ? LPQC_BACKEND_ENGINE
                                                         : LPQC_BACKEND_SOFTWARE;
}

const gadget_unit *lpqc_gadget_unit(const lpqc_context *ctx) {
#ifdef LPQC_ENGINE
    if (ctx->backend_number_ == ENGINE) {
        return lpqc_engine_gadget_unit(ctx);
    }
#else
    (void)ctx;
#endif
    return NULL;
}

size_t lpqc_backend_workspace_len(const lpqc_ring *ring, uint32_t polys) {
    if (LPQC_ENGINE_ONLY && ring != NULL) {
        /* Rings have no kernels to ask, but a scheme may still borrow what software would take. */
        return ((size_t)polys + 1) * ring->n * (ring->q >> 14 == 0 ? 2 : 4);
    }
    return lpqc_portable_workspace_len(ring, polys);
}

lpqc_status lpqc_backend_lock_window(lpqc_context *ctx, uint32_t first, uint32_t last) {
#ifdef LPQC_ENGINE
    if (ctx->backend_number_ == ENGINE) {
        return lpqc_engine_lock_window(ctx, first, last);
    }
#else
    (void)ctx, (void)first, (void)last;
#endif
    return LPQC_ERR_NO_ENGINE;
}

/* NOLINTBEGIN(readability-non-const-parameter): the engine's driver writes the attempts. */
void lpqc_backend_run_sealed(lpqc_context *ctx, uint32_t number, const program_argument *arguments,
                             uint32_t count, uint32_t *attempts) {
#ifdef LPQC_ENGINE
    lpqc_engine_run_sealed(ctx, number, arguments, count, attempts);
#else
    (void)ctx, (void)number, (void)arguments, (void)count, (void)attempts;
#endif
}
/* NOLINTEND(readability-non-const-parameter) */

void lpqc_backend_complete_ring(derived_ring *derived) {
    if (!LPQC_ENGINE_ONLY) {
        lpqc_portable_complete_ring(derived);
    }
}

void lpqc_backend_load_ring(lpqc_context *ctx, const derived_ring *derived) {
#ifdef LPQC_ENGINE
    if (ctx->backend_number_ == ENGINE) {
        lpqc_engine_load_ring(ctx, derived);
    }
#else
    (void)ctx, (void)derived;
#endif
}

void lpqc_backend_run_loaded(lpqc_context *ctx, const lpqc_program *program,
                             const lpqc_argument *arguments) {
#ifdef LPQC_ENGINE
    if (ctx->backend_number_ == ENGINE) {
        lpqc_engine_run_loaded(ctx, program, arguments);
        return;
    }
#else
    (void)program, (void)arguments;
#endif
    call_fail(ctx, LPQC_ERR_NO_ENGINE);
}
