/* poly_transform_ordered, forwards from reversed coefficients and backwards to ordered ones. The
 * engine cannot reverse the bits of an index, and its own transforms take one order to the other,
 * so both are rewritten with products by constants.
 *
 * Forwards, entry j is the sum of x_k zeta^-((2j + 1) brv(k)). That is the engine's inverse
 * transform between two twists.
 *
 * Backwards, coefficient j is the sum of x_i zeta^((2i + 1) j) / n, with both indices in order.
 * Since (2i + 1) j = (i^2 + i) + (k - k^2) + j^2 for k = j - i, it is a product in the ring between
 * two twists, as in Bluestein's algorithm. */
#include "backends/engine/backend.h"

#ifdef LPQC_ENGINE
#include "backends/engine/driver.h"

#define TWIST_BITS 14U

/* ring->twists holds these, times R and packed. */
enum {
    FORWARD_IN,      /* n zeta^-brv(k) */
    FORWARD_OUT,     /* zeta^j */
    BACKWARD_IN,     /* zeta^(i^2 + i) */
    BACKWARD_KERNEL, /* the transform of zeta^(k - k^2) */
    BACKWARD_OUT,    /* zeta^(j^2) / n */
    TWISTS
};

/* They stay in the table, behind the twiddles, if it has room. If it has room for three, the last
 * two are decoded each time, since a transform runs beside that. */
INLINE uint32_t resident_twists(const lpqc_context *ctx) {
    const uint32_t entries = 1U << CAPABILITY_TWIDDLES(ctx->backend_.engine_.capability_);
    const uint32_t n = ctx->ring_->n;
    if ((1 + TWISTS) * n <= entries) {
        return TWISTS;
    }
    return (1 + BACKWARD_KERNEL) * n <= entries ? BACKWARD_KERNEL : 0;
}

/* Decodes `count` twists to the granule `to`, of the table or of polynomial memory. */
static void decode_twists(lpqc_context *ctx, uint32_t to, uint32_t first, uint32_t count,
                          uint32_t where) {
    const uint32_t granules = ctx->ring_->n / ENGINE_GRANULE;
    engine_load_constants(ctx, where, to, count * granules,
                          ctx->ring_->twists + (size_t)first * granules * TWIST_BITS, TWIST_BITS);
}

void lpqc_engine_load_twists(lpqc_context *ctx) {
    const uint32_t count = resident_twists(ctx);
    if (count != 0) {
        decode_twists(ctx, ctx->ring_->n / ENGINE_GRANULE, 0, count, DECODE_TO_TABLE);
    }
}

static void twist(lpqc_context *ctx, poly dst, poly src, uint32_t which) {
    const uint32_t count = engine_count(ctx);
    uint32_t where = MULTIPLY_FROM_TABLE, constant = (1 + which) * count;
    if (which >= resident_twists(ctx)) {
        where = 0;
        constant = engine_next_spare(ctx) * count;
        decode_twists(ctx, constant, which, 1, 0);
    }
    engine_pay(ctx,
               put_multiply(engine_base(ctx), where, count, dst * count, src * count, constant));
}

void lpqc_engine_transform_ordered(lpqc_context *ctx, poly dst, poly src, uint32_t how) {
    const int has_twists = ctx->ring_->twists != NULL;
    if (has_twists && how == (TRANSFORM_FORWARD | TRANSFORM_REVERSED)) {
        twist(ctx, dst, src, FORWARD_IN);
        poly_intt(ctx, dst, dst);
        twist(ctx, dst, dst, FORWARD_OUT);
    } else if (has_twists && how == TRANSFORM_INVERSE) {
        twist(ctx, dst, src, BACKWARD_IN);
        poly_ntt(ctx, dst, dst);
        twist(ctx, dst, dst, BACKWARD_KERNEL);
        poly_intt(ctx, dst, dst);
        twist(ctx, dst, dst, BACKWARD_OUT);
    } else {
        lpqc_generic_transform_ordered(ctx, dst, src, how);
    }
}
#endif
