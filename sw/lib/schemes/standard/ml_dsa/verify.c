/* Algorithm 8 (ML-DSA.Verify_internal). */
#include "schemes/standard/ml_dsa/ml_dsa.h"

/* ROW = -2^d c t1 for row i, in the transform domain. */
static void start_row(lpqc_context *ctx, const ml_dsa_params *params, const uint8_t *pk,
                      uint32_t i) {
    static const poly_format t1 = {.layout = FORMAT_PACKED(10)};
    const factor c = FACTOR(params->l);
    (void)params;
    if (i == 0 || !KEEPS_FACTORS) {
        lpqc_ml_dsa_load_challenge(ctx, c);
        poly_scale(ctx, c, c, Q - (1U << DROPPED_BITS), 0);
        poly_prepare(ctx, c, c);
    }
    poly_decode(ctx, ROW, &t1, pk + SEED_LEN + i * T1_LEN);
    poly_ntt(ctx, ROW, ROW);
    poly_mac(ctx, ROW, ROW, c, POLY_SET);
}

void lpqc_ml_dsa_verify(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *signature,
                        const uint8_t *pk, const uint8_t *mu) {
    const ml_dsa_params *params = sig->params;
    const size_t z_len = format_len(&params->z);
    const uint8_t *const z = signature + params->challenge_len, *const h = z + params->l * z_len;
    ml_dsa_state *const state = take_state(ctx);
    if (state == NULL) {
        return;
    }
    lpqc_sponge_ *const hash = &state->row.hash;
    if (LPQC_SMALL) {
        /* Only the message may be private, and hashing it went less deep than this. */
        ctx->stack_depth_ = STACK_DEPTH / 2;
    }

    for (uint32_t j = 0; j < params->l; j++) {
        poly_decode(ctx, FACTOR(j), &params->z, z + j * z_len);
        check_response(ctx, params, FACTOR(j));
        lpqc_ml_dsa_keep_factor(ctx, j);
    }
    lpqc_ml_dsa_sample_in_ball(ctx, params, signature);
    lpqc_ml_dsa_start_hash(ctx, hash, mu, HASH_LEN);
    for (uint32_t i = 0; i < params->k; i++) {
        /* w' = A z - 2^d c t1 */
        start_row(ctx, params, pk, i);
        lpqc_ml_dsa_row_product(ctx, params, pk, i, &params->z, z, POLY_ADD);
        poly_intt(ctx, ROW, ROW);

        if (!lpqc_ml_dsa_use_hints(ctx, params, state->row.w1, h, i)) {
            call_fail(ctx, LPQC_ERR_SIGNATURE);
            return;
        }
        sponge_load(ctx, hash);
        sponge_absorb(ctx, SHAKE256, state->row.w1, format_len(&params->w1), 0);
        lpqc_ml_dsa_pause_hash(ctx, hash, format_len(&params->w1));
    }
    sponge_load(ctx, hash);
    sponge_absorb(ctx, SHAKE256 | SPONGE_FINISH, NULL, 0, 0);
    sponge_compare(ctx, signature, params->challenge_len, REJECTED);
    call_refuse_if(ctx, lpqc_call_settle(ctx), REJECTED, LPQC_ERR_SIGNATURE);
}
