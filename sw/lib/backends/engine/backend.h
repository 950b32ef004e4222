/* The engine's back end, as start-up sees it. It exists if LPQC_ENGINE is defined. */
#ifndef LPQC_ENGINE_BACKEND_H
#define LPQC_ENGINE_BACKEND_H

#include "litepqc/program.h"
#include "ring/cdt.h"
#include "ring/derived.h"
#include "ring/gadgets.h"
#include "ring/ring.h"

extern const lpqc_ops lpqc_engine_ops;
/* Those that a call needs if it only runs a program. */
extern const lpqc_ops lpqc_engine_program_ops;

/* Whether an engine with our interface answers at the configured address. */
int lpqc_engine_probe(lpqc_context *ctx);

/* Null unless the engine has two shares. */
const gadget_unit *lpqc_engine_gadget_unit(const lpqc_context *ctx);

/* What backends/start.h asks for the window, sealed keys, and the user's own rings and programs. */
lpqc_status lpqc_engine_lock_window(lpqc_context *ctx, uint32_t first, uint32_t last);
void lpqc_engine_run_sealed(lpqc_context *ctx, uint32_t number, const program_argument *arguments,
                            uint32_t count, uint32_t *attempts);
void lpqc_engine_load_ring(lpqc_context *ctx, const derived_ring *derived);
void lpqc_engine_run_loaded(lpqc_context *ctx, const lpqc_program *program,
                            const lpqc_argument *arguments);

squeeze_compare_op lpqc_engine_squeeze_compare;
copy_seed_op lpqc_engine_copy_seed;
encode_compare_op lpqc_engine_encode_compare;
check_norm_op lpqc_engine_check_norm;
mac_decoded_op lpqc_engine_mac_decoded;
add_decoded_op lpqc_engine_add_decoded;
add_scaled_op lpqc_engine_add_scaled;
dot_op lpqc_engine_dot;
distance_op lpqc_engine_distance;
decode_runs_op lpqc_engine_decode_runs;
transform_ordered_op lpqc_engine_transform_ordered;
slice_op lpqc_engine_slice;
cdt_decode_op lpqc_engine_cdt_decode;
cdt_digits_op lpqc_engine_cdt_digits;

#endif
