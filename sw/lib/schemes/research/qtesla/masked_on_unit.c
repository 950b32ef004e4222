/* Masked qTESLA's gadgets for order 1 on a gadget unit. y and v stay in slots, and the shares of
 * the key are written in place. */
#include "math/masking/unit.h"
#include "schemes/research/qtesla/masked.h"

enum { Y_SLOT = UNIT_WORK_POLYS, V_SLOT };
_Static_assert(FIXED_POLYS(1) + WIDTH(1) <= Y_SLOT && V_SLOT < UNIT_SEED, "they lie behind a");

static poly share_of(const masked_call *call, masked_poly x, uint32_t share) {
    const masker *const m = &call->m;
    (void)share;
    if (x == SECRET_Y || x == SECRET_V) {
        return x == SECRET_Y ? Y_SLOT : V_SLOT;
    }
    m->unit->load(m->ctx, PLAIN, m->ctx->ring_->n, &m->load, lpqc_masked_key_poly(call, x));
    return PLAIN;
}

static void keep_v(const masked_call *call, poly v, uint32_t share) {
    const masker *const m = &call->m;
    (void)share;
    poly_scale(m->ctx, V_SLOT, v, 1, 0);
    lpqc_crt_wrap(m->ctx, V_SLOT, MULTIPLIER(params_of(call)), m->power, 1U << (m->power - 1));
}

static int sample_secret(masked_call *call, masked_poly x, uint32_t bound) {
    const qtesla_params *params = params_of(call);
    return lpqc_unit_small_gaussian(&call->m, lpqc_masked_key_poly(call, x), params->gaussian,
                                    params->h, bound);
}

static void finish_key(masked_call *call) {
    lpqc_unit_new_secret(&call->m, lpqc_masked_key_shares(&call->key, 0));
    lpqc_masked_key_seal(call->m.ctx, &call->key);
}

static void sample_y(masked_call *call) {
    lpqc_unit_uniform(&call->m, Y_SLOT, format_bits(&params_of(call)->z));
}

static uint32_t norm_fails(masker *m, mask_source z, const qtesla_params *params) {
    return lpqc_unit_norm_fails(m, z, params->z_bound);
}

const qtesla_gadgets lpqc_qtesla_on_unit = {
    .share = share_of,
    .keep_v = keep_v,
    .sample_secret = sample_secret,
    .finish_key = finish_key,
    .sample_y = sample_y,
    .norm_fails = norm_fails,
    .rounding_fails = lpqc_unit_rounding_fails,
    .round = lpqc_unit_round,
    .open = lpqc_unit_open,
};

static poly in_plain(const masker *m, const void *state, uint32_t share) {
    (void)m, (void)state, (void)share;
    return PLAIN;
}

static lpqc_status renew(lpqc_context *ctx, void *state) {
    masked_call *const call = state;
    for (masked_poly x = SECRET_S; x <= SECRET_E; x++) {
        (void)share_of(call, x, 0);
        lpqc_unit_refresh(&call->m, lpqc_masked_key_poly(call, x), (mask_source){in_plain, NULL});
    }
    lpqc_unit_new_secret(&call->m, lpqc_masked_key_shares(&call->key, 0));
    (void)lpqc_call_sync(ctx);
    return ctx->status_;
}

const unit_signer lpqc_qtesla_unit_signer = {UNIT_POLYS, lpqc_unit_seed, renew};
