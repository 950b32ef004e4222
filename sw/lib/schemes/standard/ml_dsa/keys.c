/* Making and checking ML-DSA keys. */
#include <string.h>

#include "schemes/standard/ml_dsa/ml_dsa.h"

/* Algorithm 35 (Power2Round). t0 is packed as 2^12 - t0, which is 2^12 - t modulo 2^13; and since
 * q - 1 is a multiple of 2^13, that is the low bits of q - 1 - t with the top one inverted. */
const poly_format lpqc_ml_dsa_t1_of_t = {
    FORMAT_PACKED(10),
    .rounding = &(const poly_rounding){0, 1, (1U << (DROPPED_BITS - 1)) - 1, DROPPED_BITS}};
const poly_format lpqc_ml_dsa_t0_of_t = {FORMAT_PACKED(DROPPED_BITS) | FORMAT_NEGATE | FORMAT_FLIP,
                                         .offset = Q - 1};
const poly_format lpqc_ml_dsa_t0 = {FORMAT_PACKED(DROPPED_BITS) | FORMAT_NEGATE,
                                    .offset = 1U << (DROPPED_BITS - 1)};

/* Algorithm 31 (RejBoundedPoly), for polynomial i of s1 and then s2. */
static void sample_secret(lpqc_context *ctx, const ml_dsa_params *params, poly dst, uint32_t i) {
    /* For eta = 2 we want 2 - (b mod 5). With x = 12 - b that is x - 5 floor((x + 2) / 5). */
    static const poly_format eta_4 = {FORMAT_PACKED(4) | FORMAT_REJECT | FORMAT_NEGATE, 4, 9, NULL};
    static const poly_format eta_2 = {FORMAT_PACKED(4) | FORMAT_REJECT | FORMAT_NEGATE, 12, 15,
                                      NULL};
    static const poly_rounding fifth = {Q - 2, 205, 0, 10};
    start_secret(ctx, scratch_of(ctx)->seed, i);
    poly_decode(ctx, dst, params->eta == 2 ? &eta_2 : &eta_4, SPONGE);
    if (params->eta == 2) {
        poly_round(ctx, spare_slot(ctx), dst, &fifth);
        poly_add_scaled(ctx, dst, dst, spare_slot(ctx), Q - 5);
    }
}

/* With `fresh` the polynomial is sampled and written there. Otherwise it is read from `sk`. */
static void take_secret(lpqc_context *ctx, const ml_dsa_params *params, poly dst, uint8_t *fresh,
                        const uint8_t *sk, uint32_t i) {
    if (fresh != NULL) {
        sample_secret(ctx, params, dst, i);
        poly_encode(ctx, fresh + secret_at(params, i), &params->s, dst);
    } else {
        poly_decode(ctx, dst, &params->s, sk + secret_at(params, i));
    }
}

/* Algorithm 6 (ML-DSA.KeyGen_internal) from line 3. It completes a `fresh` key, which is `sk`, or
 * with a null one compares t0 and tr with those in `sk`. pk may be null. */
static void derive(lpqc_context *ctx, const ml_dsa_params *params, lpqc_sponge_ *tr, uint8_t *pk,
                   uint8_t *fresh, const uint8_t *sk) {
    const uint32_t k = params->k, l = params->l;

    DECLASSIFY(sk, SEED_LEN); /* rho */
    lpqc_ml_dsa_start_hash(ctx, tr, sk, SEED_LEN);
    for (uint32_t j = 0; j < l; j++) {
        take_secret(ctx, params, FACTOR(j), fresh, sk, j);
        lpqc_ml_dsa_keep_factor(ctx, j);
    }
    for (uint32_t i = 0; i < k; i++) {
        /* t = A s1 + s2 */
        lpqc_ml_dsa_row_product(ctx, params, sk, i, &params->s, sk + SK_VECTORS, POLY_SET);
        poly_intt(ctx, ROW, ROW);
        take_secret(ctx, params, TERM, fresh, sk, l + i);
        poly_add(ctx, ROW, ROW, TERM, POLY_ADD);

        const size_t t0_at = secret_at(params, l + k) + i * T0_LEN;
        if (fresh != NULL) {
            poly_encode(ctx, fresh + t0_at, &lpqc_ml_dsa_t0_of_t, ROW);
        } else {
            poly_compare(ctx, sk + t0_at, &lpqc_ml_dsa_t0_of_t, ROW, BAD_KEY);
        }

        sponge_load(ctx, tr);
        if (pk != NULL) {
            poly_encode(ctx, pk + SEED_LEN + i * T1_LEN, &lpqc_ml_dsa_t1_of_t, ROW);
            sponge_absorb(ctx, SHAKE256, pk + SEED_LEN + i * T1_LEN, T1_LEN, 0);
        } else {
            poly_encode(ctx, SPONGE, &lpqc_ml_dsa_t1_of_t, ROW);
        }
        lpqc_ml_dsa_pause_hash(ctx, tr, T1_LEN);
    }
    sponge_load(ctx, tr);
    sponge_absorb(ctx, SHAKE256 | SPONGE_FINISH, NULL, 0, 0);
    if (fresh != NULL) {
        sponge_squeeze(ctx, fresh + SK_TR, HASH_LEN);
    } else {
        sponge_compare(ctx, sk + SK_TR, HASH_LEN, BAD_KEY);
    }
    if (pk != NULL) {
        lpqc_call_wait(ctx);
        memcpy(pk, sk, SEED_LEN);
    }
}

void lpqc_ml_dsa_keygen(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk, uint8_t *sk,
                        const uint8_t *seed) {
    const ml_dsa_params *params = sig->params;
    ml_dsa_state *const state = take_state(ctx);
    if (state == NULL) {
        return;
    }
    sponge_absorb(ctx, SHAKE256 | SPONGE_WHOLE | SPONGE_TAIL(2), seed, SEED_LEN,
                  params->k | params->l << 8);
    sponge_squeeze(ctx, sk, SEED_LEN);
    sponge_squeeze(ctx, scratch_of(ctx)->seed, HASH_LEN);
    sponge_squeeze(ctx, sk + SK_K, SEED_LEN);
    derive(ctx, params, &state->row.hash, pk, sk, sk);
}

void lpqc_ml_dsa_check_secret_key(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk,
                                  const uint8_t *sk) {
    ml_dsa_state *const state = take_state(ctx);
    if (state == NULL) {
        return;
    }
    derive(ctx, sig->params, &state->row.hash, pk, NULL, sk);
    /* Whether a key is well formed is public. */
    call_refuse_if(ctx, lpqc_call_settle(ctx), BAD_KEY, LPQC_ERR_SECRET_KEY);
}
