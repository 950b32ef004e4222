/* Start-up: all that the API knows of the back ends. */
#ifndef LPQC_START_H
#define LPQC_START_H

#include "litepqc/program.h"
#include "ring/derived.h"
#include "ring/ring.h"

/* Gives the context the back end that its configuration asks for. */
LPQC_MUST_CHECK lpqc_status lpqc_backend_start(lpqc_context *ctx);

/* Gives a zeroed context the software back end. With LPQC_ENGINE_ONLY it can only hash. */
void lpqc_backend_start_software(lpqc_context *ctx);

/* Without HAS_RINGS a context starts with programs alone, and gets the sponge when a call first
 * needs it. So a verifier that never hashes does not link the sponge's driver. */
void lpqc_backend_add_sponge(lpqc_context *ctx);

/* The most bytes that any back end takes from the workspace, after the scratch memory. */
size_t lpqc_backend_workspace_len(const lpqc_ring *ring, uint32_t polys);

/* The rest serves the window, sealed keys, and the user's own rings and programs. It is no part of
 * lpqc_ops, so a program that has none does not link it. */

/* A whole call. */
lpqc_status lpqc_backend_lock_window(lpqc_context *ctx, uint32_t first, uint32_t last);

/* Within a call that has no ring, on a protected back end: seeds the masks from the sponge's next
 * bytes, runs the sealed form of a program, and waits for its result. `attempts` may be null. */
void lpqc_backend_run_sealed(lpqc_context *ctx, uint32_t number, const program_argument *arguments,
                             uint32_t count, uint32_t *attempts);

/* Adds what the software needs to a ring that has its constants and its powers. */
void lpqc_backend_complete_ring(derived_ring *derived);

/* Follows the beginning of a call in such a ring. */
void lpqc_backend_load_ring(lpqc_context *ctx, const derived_ring *derived);

/* The whole of a call that has begun with no ring. The arguments fit the program. */
void lpqc_backend_run_loaded(lpqc_context *ctx, const lpqc_program *program,
                             const lpqc_argument *arguments);

#endif
