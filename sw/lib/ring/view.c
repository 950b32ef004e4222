#include "ring/view.h"

/* At -Os the ring would be copied by a call, which takes as long as the rest. */
STRAIGHT uint32_t lpqc_view_open(lpqc_context *ctx, ring_view *view, uint32_t n, uint32_t modulus) {
    view->whole = ctx->ring_;
    view->polys = ctx->polys_;
    view->piece = *ctx->ring_;
    view->piece.n = n;
    view->piece.q = modulus;
    if (modulus == VIEW_SUMS) {
        /* (2^16 - 1)(2^16 + 1) = 2^32 - 1 */
        view->piece.reciprocal = 0U - (VIEW_SUMS + 2);
        view->piece.r = view->piece.r_squared = 1;
    }
    uint32_t pieces = 1;
    while (pieces * n < view->whole->n) {
        pieces++;
    }
    ctx->polys_ *= pieces; /* the back end's own slots lie behind these */
    ring_select(ctx, &view->piece);
    return pieces;
}

void lpqc_view_close(lpqc_context *ctx, const ring_view *view) {
    ctx->polys_ = view->polys;
    ring_select(ctx, view->whole);
}
