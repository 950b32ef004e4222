/* The software back end, as start-up sees it. */
#ifndef LPQC_PORTABLE_BACKEND_H
#define LPQC_PORTABLE_BACKEND_H

#include "ring/derived.h"
#include "ring/ring.h"

extern const lpqc_ops lpqc_portable_ops;

/* The bytes that it takes from the workspace, after the scratch memory. */
size_t lpqc_portable_workspace_len(const lpqc_ring *ring, uint32_t polys);

void lpqc_portable_complete_ring(derived_ring *derived);

encode_compare_op lpqc_portable_encode_compare;
check_norm_op lpqc_portable_check_norm;
add_scaled_op lpqc_portable_add_scaled;
dot_op lpqc_portable_dot;
distance_op lpqc_portable_distance;
transform_ordered_op lpqc_portable_transform_ordered;
slice_op lpqc_portable_slice;

#endif
