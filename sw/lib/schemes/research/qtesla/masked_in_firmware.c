/* Masked qTESLA's gadgets for any order. Masked polynomials lie packed in the CPU's memory. */
#include <string.h>

#include "math/masking/rounding.h"
#include "math/masking/sampling.h"
#include "schemes/research/qtesla/masked.h"

_Static_assert(GADGET_POLYS + MOST_SHARES <= FIXED_POLYS(1) + WIDTH(1), "slots for a conversion");

static poly share_of(const masked_call *call, masked_poly x, uint32_t share) {
    const uint8_t *const packed = x == SECRET_Y   ? call->y
                                  : x == SECRET_V ? call->w
                                                  : lpqc_masked_key_poly(call, x);
    return lpqc_mask_packed_share(&call->m, packed, share);
}

static void keep_v(const masked_call *call, poly v, uint32_t share) {
    poly_encode(call->m.ctx, call->w + share * mask_share_len(&call->m), &call->m.store, v);
}

static int sample_secret(masked_call *call, masked_poly which, uint32_t bound) {
    masker *const m = &call->m;
    const qtesla_params *params = params_of(call);
    const uint32_t bits = gaussian_bits(params->gaussian);
    word *const x = mask_take_bits(m, bits);
    lpqc_mask_gaussian(m, x, params->gaussian);
    const int is_small = lpqc_mask_is_small(m, x, bits, params->h, bound) != 0;
    if (is_small) {
        /* With its sign inverted, x counts up from -2^(bits - 1). */
        uint8_t *const sum = mask_take_polys(m, 1);
        lpqc_mask_not(m, x + (bits - 1) * mask_pitch(m));
        memset(sum, 0, m->shares * mask_share_len(m));
        poly_scale(m->ctx, PLAIN, PLAIN, 0, m->ctx->ring_->q - (1U << (bits - 1)));
        poly_encode(m->ctx, sum, &m->store, PLAIN);
        lpqc_mask_to_arithmetic(m, sum, x, bits, 0);
        lpqc_masked_key_put(m, &call->key, 1 + which, MASK_PACKED(sum));
    }
    m->top = x;
    return is_small;
}

static void finish_key(masked_call *call) {
    lpqc_masked_key_put_hedges(&call->m, &call->key);
}

static void start(masked_call *call) {
    call->y = mask_take_polys(&call->m, 1);
    call->w = mask_take_polys(&call->m, 1);
}

static void sample_y(masked_call *call) {
    lpqc_mask_uniform(&call->m, call->y, format_bits(&params_of(call)->z));
}

static word *start_test(masker *m) {
    word *const bad = mask_take_bits(m, 1);
    lpqc_mask_zero(m, bad, 1);
    return bad;
}

static uint32_t end_test(masker *m, word *bad) {
    const uint32_t failed = lpqc_mask_any(m, bad);
    m->top = bad;
    return failed;
}

static uint32_t norm_fails(masker *m, mask_source z, const qtesla_params *params) {
    word *const bad = start_test(m);
    lpqc_mask_check_norm(m, bad, z, params->z_bound, params->z_bound + 2 * params->s_bound);
    return end_test(m, bad);
}

static uint32_t rounding_fails(masker *m, mask_source w, uint32_t margin) {
    word *const bad = start_test(m);
    lpqc_mask_check_rounding(m, bad, w, margin);
    return end_test(m, bad);
}

const qtesla_gadgets lpqc_qtesla_in_firmware = {
    .share = share_of,
    .keep_v = keep_v,
    .sample_secret = sample_secret,
    .finish_key = finish_key,
    .start = start,
    .sample_y = sample_y,
    .norm_fails = norm_fails,
    .rounding_fails = rounding_fails,
    .round = lpqc_mask_round,
    .open = lpqc_mask_open_poly,
};
