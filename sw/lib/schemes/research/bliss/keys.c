/* Key generation (Algorithm 5), and the checks of a secret key. Time shows how many candidates
 * were thrown away and why, which says nothing of the one that is kept. */
#include "schemes/research/bliss/bliss.h"

static size_t secret_at(const bliss_params *params, size_t index) {
    return BLISS_HEADER_LEN + index * (BLISS_N / 8) * format_bits(&params->secret);
}

/* Slot `first` + i holds polynomial i of (f, g). They become the transforms of f and 2g + 1. */
static void transform_secret(lpqc_context *ctx, poly first) {
    poly_ntt(ctx, first, first);
    poly_ntt(ctx, first + 1, first + 1);
    poly_scale(ctx, first + 1, first + 1, 2, 1);
}

/* Fills S1, S2 and `pair`, which is ready on return. */
static void take_secret(lpqc_context *ctx, const bliss_params *params, const uint8_t *sk) {
    for (poly i = 0; i < 2; i++) {
        poly_decode(ctx, S1 + i, &params->secret, sk + secret_at(params, i));
        poly_encode(ctx, (uint8_t *)(bliss_scratch_of(ctx)->pair + i * BLISS_N),
                    &lpqc_bliss_centred, S1 + i);
    }
    transform_secret(ctx, S1);
    poly_prepare(ctx, S1, S1);
    poly_prepare(ctx, S2, S2);
    (void)lpqc_call_sync(ctx);
}

/* A = s2 / s1, by Fermat's theorem at each point of the transform. Returns whether s1 is
 * invertible.
 */
static int divide(lpqc_context *ctx) {
    factor power = S1;
    for (uint32_t bit = 1U << (BLISS_PUBLIC_BITS - 2); bit != 0; bit >>= 1) {
        const factor square = power == WORK ? OTHER_WORK : WORK;
        poly_mac(ctx, square, power, power, POLY_SET);
        if ((BLISS_Q - 2) & bit) {
            poly_mac(ctx, square, square, S1, POLY_SET);
        }
        power = square;
    }
    /* A product with ones turns a factor back into a polynomial. */
    poly_scale(ctx, Y1, S1, 0, 1);
    poly_mac(ctx, Y1, Y1, power, POLY_SET);
    poly_mac(ctx, A, Y1, S2, POLY_SET);
    poly_mac(ctx, Y1, Y1, S1, POLY_SET);
    poly_scale(ctx, Y1, Y1, 1, BLISS_Q - 1);
    poly_check_norm(ctx, Y1, 1, BAD_KEY);
    return !declassified(flag_raised(lpqc_call_sync(ctx), BAD_KEY));
}

/* out(X) = x(1 / X). */
static NOINLINE void conjugate(uint16_t *out, const uint16_t *x) {
    out[0] = x[0];
    for (size_t i = 1; i < BLISS_N; i++) {
        out[i] = (uint16_t)(2 * BLISS_ZERO - x[BLISS_N - i]);
    }
}

/* Whether N_kappa(S) is below its bound, so that no challenge makes S c too long to hide. The
 * autocorrelation t is at most |S|^2, which is below q / 2. */
static NOINLINE int is_short(lpqc_context *ctx, const bliss_params *params) {
    bliss_scratch *const s = bliss_scratch_of(ctx);
    for (poly i = 0; i < 2; i++) {
        conjugate(s->t, s->pair + i * BLISS_N);
        poly_decode(ctx, Y1 + i, &lpqc_bliss_centred, (uint8_t *)s->t);
        lpqc_call_wait(ctx);
    }
    transform_secret(ctx, Y1);
    poly_mac(ctx, WORK, Y1, S1, POLY_SET);
    poly_mac(ctx, WORK, Y2, S2, POLY_ADD);
    poly_intt(ctx, WORK, WORK);
    poly_encode(ctx, (uint8_t *)s->t, &lpqc_bliss_centred, WORK);
    (void)lpqc_call_sync(ctx);
    const uint32_t bound = (uint32_t)params->rejection->threshold;
    return (int)declassified(is_less(lpqc_bliss_n_kappa(params, s), bound));
}

static void draw_secret(lpqc_context *ctx, const bliss_params *params, uint8_t *sk,
                        const uint8_t *seed, uint32_t candidate) {
    bliss_scratch *const s = bliss_scratch_of(ctx);
    sponge_absorb(ctx, SHAKE256 | SPONGE_START | SPONGE_TAIL(1), seed, SIG_SEED_LEN,
                  params->header);
    sponge_absorb(ctx, SHAKE256 | SPONGE_FINISH | SPONGE_TAIL(4), NULL, 0, candidate);
    sk[0] = params->header;
    for (size_t i = 0; i < 2; i++) {
        sponge_squeeze(ctx, (uint8_t *)s->sorted, sizeof s->sorted);
        lpqc_call_wait(ctx);
        lpqc_bliss_arrange(s->t, params, s);
        poly_decode(ctx, WORK, &lpqc_bliss_centred, (uint8_t *)s->t);
        poly_encode(ctx, sk + secret_at(params, i), &params->secret, WORK);
    }
}

static void write_public(lpqc_context *ctx, const bliss_params *params, uint8_t *pk) {
    static const poly_format packed = {.layout = FORMAT_PACKED(BLISS_PUBLIC_BITS)};
    if (pk != NULL && !call_failed(ctx)) {
        pk[0] = params->header;
        poly_intt(ctx, A, A);
        poly_encode(ctx, pk + BLISS_HEADER_LEN, &packed, A);
    }
}

void lpqc_bliss_keygen(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk, uint8_t *sk,
                       const uint8_t *seed) {
    const bliss_params *const params = sig->params;
    uint32_t candidate = 0;
    do {
        draw_secret(ctx, params, sk, seed, candidate++);
        take_secret(ctx, params, sk);
    } while (!call_failed(ctx) && !(is_short(ctx, params) && divide(ctx)));
    write_public(ctx, params, pk);
    lpqc_wipe_stack();
}

NOINLINE void lpqc_bliss_load_secret(lpqc_context *ctx, const bliss_params *params,
                                     const uint8_t *sk) {
    const uint16_t *const pair = bliss_scratch_of(ctx)->pair;
    take_secret(ctx, params, sk);
    if (declassified(sk[0]) != params->header ||
        !declassified(lpqc_bliss_has_weights(params, pair)) ||
        !declassified(lpqc_bliss_has_weights(params, pair + BLISS_N)) || !divide(ctx)) {
        call_fail(ctx, LPQC_ERR_SECRET_KEY);
    }
}

void lpqc_bliss_check_secret_key(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk,
                                 const uint8_t *sk) {
    lpqc_bliss_load_secret(ctx, sig->params, sk);
    if (!call_failed(ctx) && !is_short(ctx, sig->params)) {
        call_fail(ctx, LPQC_ERR_SECRET_KEY);
    }
    write_public(ctx, sig->params, pk);
    lpqc_wipe_stack();
}
