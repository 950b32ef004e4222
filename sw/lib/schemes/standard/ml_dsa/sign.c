/* Algorithm 7 (ML-DSA.Sign_internal). */
#include "schemes/standard/ml_dsa/sign.h"

/* Each vector is named by its first slot. */
typedef struct {
    const ml_dsa_params *params;
    const uint8_t *rho, *mu;
    poly s1, s2, t0; /* transformed */
    poly y, w;       /* they become z, and w - c s2 */
    factor y_hat;
    poly matrix;
    uint32_t kept; /* the entries of A, row by row, that have a slot; the others are sampled */
} signer;

/* Lines 1 to 5. */
static void load_key(lpqc_context *ctx, const signer *state, const uint8_t *sk) {
    const ml_dsa_params *params = state->params;
    const uint32_t secrets = params->l + params->k;
    const uint8_t *in = sk + SK_VECTORS;
    for (uint32_t i = 0; i < secrets + params->k; i++) {
        const poly_format *format = i < secrets ? &params->s : &lpqc_ml_dsa_t0;
        poly_decode(ctx, state->s1 + i, format, in);
        poly_ntt(ctx, state->s1 + i, state->s1 + i);
        in += format_len(format);
    }
    DECLASSIFY(state->rho, SEED_LEN);
    for (uint32_t entry = 0, i = 0; entry < state->kept; i++) {
        for (uint32_t j = 0; j < params->l && entry < state->kept; j++, entry++) {
            start_matrix_entry(ctx, state->rho, i, j);
            poly_decode(ctx, state->matrix + entry, &lpqc_ml_dsa_uniform, SPONGE);
        }
    }
}

/* Lines 11 to 17: y, w = A y, and the challenge. */
static void commit(lpqc_context *ctx, const signer *state, uint8_t *signature) {
    const ml_dsa_params *params = state->params;
    for (uint32_t j = 0; j < params->l; j++) {
        start_mask(ctx, params, j);
        poly_decode(ctx, state->y + j, &params->z, SPONGE);
        poly_ntt(ctx, state->y_hat + j, state->y + j);
        poly_prepare(ctx, state->y_hat + j, state->y_hat + j);
    }
    for (uint32_t i = 0; i < params->k; i++) {
        const poly w = state->w + i;
        const uint32_t before = i * params->l,
                       left = state->kept > before ? state->kept - before : 0;
        const uint32_t kept = left < params->l ? left : params->l;
        if (kept != 0) {
            poly_dot(ctx, w, state->matrix + before, state->y_hat, kept, POLY_SET);
        }
        for (uint32_t j = kept; j < params->l; j++) {
            start_matrix_entry(ctx, state->rho, i, j);
            poly_mac_decoded(ctx, w, &lpqc_ml_dsa_uniform, SPONGE, state->y_hat + j,
                             j == 0 ? POLY_SET : POLY_ADD);
        }
        poly_intt(ctx, w, w);
    }
    sponge_absorb(ctx, SHAKE256 | SPONGE_START, state->mu, HASH_LEN, 0);
    for (uint32_t i = 0; i < params->k; i++) {
        poly_encode(ctx, SPONGE, &params->w1, state->w + i);
    }
    make_challenge(ctx, params, signature);
    lpqc_ml_dsa_load_challenge(ctx, CHALLENGE);
    poly_prepare(ctx, CHALLENGE, CHALLENGE);
}

/* Lines 19, 21 and half of 23. This test rejects most often, so it goes first. */
static int low_bits_pass(lpqc_context *ctx, const signer *state) {
    for (uint32_t i = 0; i < state->params->k; i++) {
        const poly r = state->w + i;
        poly_add(ctx, r, r, times_challenge(ctx, state->s2 + i), POLY_SUBTRACT);
        check_low_bits(ctx, state->params, r, TEMPORARY(0));
    }
    return none_rejected(ctx);
}

/* Lines 18, 20 and the other half of 23. */
static int response_passes(lpqc_context *ctx, const signer *state) {
    for (uint32_t j = 0; j < state->params->l; j++) {
        const poly z = state->y + j;
        poly_add(ctx, z, z, times_challenge(ctx, state->s1 + j), POLY_ADD);
        check_response(ctx, state->params, z);
    }
    return none_rejected(ctx);
}

/* Lines 25 to 28. */
static int hints_pass(lpqc_context *ctx, const signer *state, uint8_t *out) {
    uint32_t *const hints = take_state(ctx)->hints;
    for (uint32_t i = 0; i < state->params->k; i++) {
        lpqc_ml_dsa_make_hints(ctx, state->params, hints + i * N / 32, state->w + i,
                               times_challenge(ctx, state->t0 + i));
    }
    return lpqc_ml_dsa_hints_pass(ctx, state->params, out, hints);
}

void lpqc_ml_dsa_sign(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature, const uint8_t *sk,
                      const uint8_t *mu, const uint8_t *randomness) {
    const ml_dsa_params *params = sig->params;
    const uint32_t k = params->k, l = params->l;
    const size_t z_len = format_len(&params->z);
    uint8_t *const z = signature + params->challenge_len;

    signer state = {.params = params, .rho = sk, .mu = mu, .s1 = FIRST_VECTOR};
    state.s2 = state.s1 + l;
    state.t0 = state.s2 + k;
    state.y = state.t0 + k;
    state.w = state.y + l;
    state.y_hat = state.w + k;
    state.matrix = SIGNING_POLYS(k, l);
    state.kept = lpqc_call_grow(ctx, state.matrix, sig->most_polys) - state.matrix;
    if (call_failed(ctx)) {
        return;
    }

    load_key(ctx, &state, sk);
    start_signing(ctx, sk, mu, randomness);
    do {
        if (!start_attempt(ctx)) {
            return;
        }
        commit(ctx, &state, signature);
    } while (!low_bits_pass(ctx, &state) || !response_passes(ctx, &state) ||
             !hints_pass(ctx, &state, z + l * z_len));

    for (uint32_t j = 0; j < l; j++) {
        poly_encode(ctx, z + j * z_len, &params->z, state.y + j);
    }
}
