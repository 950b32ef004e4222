/* Algorithms 9 to 11 of the specification. Falcon's tree is not stored: each node is computed as
 * the sampler reaches it. The sampler gives t - z, since z itself is never needed. */
#include "generated/falcon/reals.h"
#include "schemes/research/falcon/falcon.h"

/* Splits the m values from `at` on, and decomposes their Gram matrix. With a and b for its values
 * at opposite roots r and -r, D00 is (a + b) / 2, D11 is a b / D00, and L10 is r (a - b) / (a + b).
 * L10 waits in shifts[m / 2] and on. */
static void descend(falcon_scratch *s, value *t, size_t at, size_t m) {
    real *const gram = s->gram + at;
    lpqc_fourier_split(t + at, m);
    for (size_t j = 0; j < m / 2; j++) {
        const real a = gram[j], b = gram[m / 2 + j], sum = lpqc_real_add(a, b);
        const real inverse = lpqc_real_divide(REAL_ONE, sum);
        gram[j] = lpqc_real_scale(sum, -1);
        gram[m / 2 + j] = lpqc_real_scale(lpqc_real_multiply(lpqc_real_multiply(a, b), inverse), 1);
        lpqc_value_scale(&s->shifts[m / 2 + j], &lpqc_falcon_roots[m / 2 + j],
                         lpqc_real_multiply(real_subtract(a, b), inverse));
    }
}

/* Between a node's halves: L10 becomes (t1 - z1) L10, which moves t0. */
static void shift_target(value *t0, const value *rest1, value *shift, size_t count) {
    for (size_t j = 0; j < count; j++) {
        lpqc_value_multiply(&shift[j], &shift[j], &rest1[j]);
        lpqc_value_add(&t0[j], &t0[j], &shift[j]);
    }
}

static void shift_back(value *rest0, const value *shift, size_t count) {
    for (size_t j = 0; j < count; j++) {
        lpqc_value_subtract(&rest0[j], &rest0[j], &shift[j]);
    }
}

static void sample_coefficient(lpqc_context *ctx, real *t, real over_sigma) {
    const int32_t z = lpqc_falcon_sample(ctx, &scratch_of(ctx)->source, *t, over_sigma);
    *t = real_subtract(*t, lpqc_real_of(z));
}

/* t becomes t - z, for the diagonal entry in `gram`, which is used up. It walks the tree from the
 * last leaf to the first, without recursion, so that the stack stays shallow. */
static void sample(lpqc_context *ctx, value *t) {
    falcon_scratch *const s = scratch_of(ctx);
    size_t m = VALUES; /* of the largest node that ends with this leaf */
    for (size_t leaf = VALUES; leaf-- > 0;) {
        for (; m > 1; m /= 2) {
            descend(s, t, leaf + 1 - m, m);
        }
        const real over_sigma = lpqc_real_multiply(lpqc_real_sqrt(s->gram[leaf]), REAL_OVER_SIGMA);
        sample_coefficient(ctx, &t[leaf].im, over_sigma);
        sample_coefficient(ctx, &t[leaf].re, over_sigma);
        for (; m < VALUES && (leaf & m) == 0; m *= 2) {
            shift_back(t + leaf, s->shifts + m, m);
            lpqc_fourier_merge(t + leaf, 2 * m);
        }
        if (leaf != 0) {
            shift_target(t + leaf - m, t + leaf, s->shifts + m, m);
        }
    }
}

/* The root of the tree, for t = (-c F, c f) / q. D00 is f f* + g g*, and D11 is q^2 / D00. */
static void sample_root(lpqc_context *ctx) {
    falcon_scratch *const s = scratch_of(ctx);
    value *const t0 = s->target[0], *const t1 = s->target[1];
    lpqc_falcon_transform(t0, (const int16_t *)s->shared.point);
    for (size_t j = 0; j < VALUES; j++) {
        const value f = conjugate(&s->basis[SMALL_F][j]), g = conjugate(&s->basis[SMALL_G][j]);
        lpqc_value_scale(&t0[j], &t0[j], REAL_OVER_Q);
        lpqc_value_multiply(&t1[j], &t0[j], &s->basis[SMALL_F][j]);
        lpqc_value_multiply(&t0[j], &t0[j], &s->basis[BIG_F][j]);
        t0[j] = (value){real_negate(t0[j].re), real_negate(t0[j].im)};
        lpqc_value_dot(&s->shift[j], &s->basis[BIG_F][j], &f, &s->basis[BIG_G][j], &g);
        lpqc_value_scale(&s->shift[j], &s->shift[j], s->inverse_power[j]);
        s->gram[j] = lpqc_real_multiply(s->inverse_power[j], REAL_Q_SQUARED);
    }
    sample(ctx, t1);
    shift_target(t0, t1, s->shift, VALUES);
    for (size_t j = 0; j < VALUES; j++) {
        s->gram[j] = lpqc_value_power(&s->basis[SMALL_F][j], &s->basis[SMALL_G][j]);
    }
    sample(ctx, t0);
    shift_back(t0, s->shift, VALUES);
}

/* s2 = -(t0 - z0) f - (t1 - z1) F. */
static void round_s2(falcon_scratch *s) {
    for (size_t j = 0; j < VALUES; j++) {
        lpqc_value_dot(&s->shift[j], &s->target[0][j], &s->basis[SMALL_F][j], &s->target[1][j],
                       &s->basis[BIG_F][j]);
    }
    lpqc_fourier_invert(s->shift, VALUES);
    for (size_t i = 0; i < N; i++) {
        const real x = *lpqc_fourier_coefficient(s->shift, VALUES, i);
        s->shared.s2[i] = (int16_t)lpqc_real_round(real_negate(x));
    }
}

/* The sampler's bytes follow from the key and the point alone, because two different signatures of
 * one point would give away a short vector of the lattice. */
void lpqc_falcon_sign(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature, const uint8_t *sk,
                      const uint8_t *salted, const uint8_t *randomness) {
    (void)sig, (void)randomness;
    falcon_scratch *const s = scratch_of(ctx);
    lpqc_falcon_open_key(ctx, sk);
    lpqc_falcon_hash_to_point(ctx, salted, LPQC_ERR_MESSAGE);
    sponge_absorb(ctx, SHAKE256 | SPONGE_START, sk, SECRET_KEY_LEN, 0);
    sponge_absorb(ctx, SHAKE256 | SPONGE_FINISH, (const uint8_t *)s->shared.point,
                  sizeof s->shared.point, 0);
    s->source.left = 0;
    while (!call_failed(ctx)) {
        ctx->attempts_++;
        sample_root(ctx);
        round_s2(s);
        if (declassified(lpqc_falcon_fits(s->shared.s2) & lpqc_falcon_is_valid(ctx))) {
            DECLASSIFY(s->shared.s2, sizeof s->shared.s2);
            lpqc_falcon_encode_signature(signature, salted, s->shared.s2);
            return;
        }
    }
}
