/* Start-up: all that the API knows of the back ends. */
#ifndef LPQC_START_H
#define LPQC_START_H

#include "ring/ring.h"

/* Gives the context the back end that its configuration asks for. */
LPQC_MUST_CHECK lpqc_status lpqc_backend_start(lpqc_context *ctx);

/* Gives a zeroed context the software back end. With LPQC_ENGINE_ONLY it can only hash. */
void lpqc_backend_start_software(lpqc_context *ctx);

/* The most bytes that any back end takes from the workspace, after the scratch memory. */
size_t lpqc_backend_workspace_len(const lpqc_ring *ring, uint32_t polys);

#endif
