/* Making and checking Falcon's keys. */
#include "generated/falcon/reals.h"
#include "generated/gaussians/gaussians.h"
#include "math/gaussian.h"
#include "schemes/research/falcon/falcon.h"

#define KEY_SQUARED_NORM 16822U /* 1.17^2 q, rounded down */
#define BAD_KEY FLAG(0)

enum { BASE = H + 1, OTHER, FACTOR };

/* Line 9 of Algorithm 5: whether both Gram-Schmidt vectors are short. That is public. It transforms
 * f and g on the way. */
static int is_short(falcon_scratch *s) {
    if (!declassified(
            lpqc_falcon_is_within(s->small[SMALL_F], s->small[SMALL_G], KEY_SQUARED_NORM))) {
        return 0;
    }
    real sum = 0;
    lpqc_falcon_transform(s->basis[SMALL_F], s->small[SMALL_F]);
    lpqc_falcon_transform(s->basis[SMALL_G], s->small[SMALL_G]);
    for (size_t j = 0; j < VALUES; j++) {
        const real power = lpqc_value_power(&s->basis[SMALL_F][j], &s->basis[SMALL_G][j]);
        s->inverse_power[j] = lpqc_real_divide(REAL_ONE, power);
        sum = lpqc_real_add(sum, s->inverse_power[j]);
    }
    return (int)declassified(real_is_smaller(sum, REAL_MOST_INVERSE_POWER));
}

/* H = g / f, and G = h F modulo q. Returns 1 if f has an inverse and G is small, and 0 if not. */
static uint32_t derive(lpqc_context *ctx, falcon_scratch *s) {
    lpqc_falcon_load(ctx, H, s->small[SMALL_F]);
    poly_ntt(ctx, H, H);
    poly_prepare(ctx, BASE, H);
    for (uint32_t bit = 1U << 12; bit != 0; bit >>= 1) { /* f^(q - 2), whose top bit is 2^13 */
        poly_prepare(ctx, FACTOR, H);
        poly_mac(ctx, H, H, FACTOR, POLY_SET);
        if ((Q - 2) & bit) {
            poly_mac(ctx, H, H, BASE, POLY_SET);
        }
    }
    poly_mac(ctx, OTHER, H, BASE, POLY_SET);
    poly_scale(ctx, OTHER, OTHER, 1, Q - 1);
    poly_check_norm(ctx, OTHER, 1, BAD_KEY);

    lpqc_falcon_load_factor(ctx, FACTOR, s->small[SMALL_G]);
    poly_mac(ctx, H, H, FACTOR, POLY_SET);
    lpqc_falcon_load_factor(ctx, FACTOR, s->small[BIG_F]);
    poly_mac(ctx, OTHER, H, FACTOR, POLY_SET);
    poly_intt(ctx, OTHER, OTHER);
    poly_check_norm(ctx, OTHER, 128, BAD_KEY);
    lpqc_falcon_read(ctx, s->small[BIG_G], OTHER);
    return flag_raised(lpqc_call_sync(ctx), BAD_KEY) ^ 1;
}

/* 1 if f G - g F = q, and 0 if not. The coefficients of the difference are multiples of q, so it is
 * zero if all its values are small. */
static uint32_t solves_equation(falcon_scratch *s) {
    uint32_t holds = 1;
    lpqc_falcon_transform(s->basis[BIG_F], s->small[BIG_F]);
    lpqc_falcon_transform(s->basis[BIG_G], s->small[BIG_G]);
    for (size_t j = 0; j < VALUES; j++) {
        value left, right;
        lpqc_value_multiply(&left, &s->basis[SMALL_F][j], &s->basis[BIG_G][j]);
        lpqc_value_multiply(&right, &s->basis[SMALL_G][j], &s->basis[BIG_F][j]);
        lpqc_value_subtract(&left, &left, &right);
        holds &= real_is_smaller(real_subtract(left.re, REAL_Q), REAL_ONE);
        holds &= real_is_smaller(left.im, REAL_ONE);
    }
    return holds;
}

/* Whether f, g and F make a key. That is public. */
static int is_key(lpqc_context *ctx, falcon_scratch *s) {
    return declassified(derive(ctx, s)) && is_short(s) && declassified(solves_equation(s));
}

void lpqc_falcon_open_key(lpqc_context *ctx, const uint8_t *sk) {
    falcon_scratch *const s = scratch_of(ctx);
    ctx->stack_depth_ = STACK_DEPTH;
    if (!declassified(lpqc_falcon_decode_secret_key(s, sk)) || !is_key(ctx, s)) {
        call_fail(ctx, LPQC_ERR_SECRET_KEY);
    }
}

static void write_public_key(lpqc_context *ctx, uint8_t *pk) {
    if (pk != NULL && !call_failed(ctx)) {
        poly_intt(ctx, H, H);
        lpqc_falcon_encode_public_key(pk, lpqc_falcon_read_residues(ctx, H));
    }
}

/* Draws f or g. Returns 1 if its coefficients fit a secret key's 6 bits, and 0 if not. */
static uint32_t draw(lpqc_context *ctx, falcon_scratch *s, int16_t *small) {
    uint32_t fits = 1;
    sponge_squeeze(ctx, (uint8_t *)s->noise, sizeof s->noise);
    lpqc_gaussian_decode(ctx, small, N, &lpqc_gaussian_falcon_512, s->noise);
    for (size_t i = 0; i < N; i++) {
        fits &= is_less((uint32_t)small[i] + 31, 63);
    }
    return fits;
}

static uint32_t parity(const int16_t *small) {
    uint32_t sum = 0;
    for (size_t i = 0; i < N; i++) {
        sum += (uint32_t)small[i];
    }
    return sum & 1;
}

/* Algorithm 5. That a candidate was dropped says nothing of the one that is kept. */
static int try_candidate(lpqc_context *ctx, falcon_scratch *s) {
    int16_t *const f = s->small[SMALL_F], *const g = s->small[SMALL_G];
    const uint32_t f_fits = draw(ctx, s, f);
    return declassified(parity(f)) && declassified(f_fits & draw(ctx, s, g)) && is_short(s) &&
           declassified(lpqc_ntru_solve(&s->ntru, s->small[BIG_F], f, g)) && is_key(ctx, s);
}

void lpqc_falcon_keygen(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk, uint8_t *sk,
                        const uint8_t *seed) {
    (void)sig;
    ctx->stack_depth_ = STACK_DEPTH;
    sponge_absorb(ctx, SHAKE256 | SPONGE_WHOLE, seed, SIG_SEED_LEN, 0);
    while (!call_failed(ctx)) {
        if (try_candidate(ctx, scratch_of(ctx))) {
            lpqc_falcon_encode_secret_key(sk, scratch_of(ctx));
            write_public_key(ctx, pk);
            return;
        }
    }
}

void lpqc_falcon_check_secret_key(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk,
                                  const uint8_t *sk) {
    (void)sig;
    lpqc_falcon_open_key(ctx, sk);
    write_public_key(ctx, pk);
}
