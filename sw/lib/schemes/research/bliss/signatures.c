/* Signing and verification (Algorithms 6 and 7).
 *
 * Of an attempt that is rejected, time shows only the challenge. Once an attempt is accepted, z is
 * Gaussian whatever the key and the sign b, so compression may treat it as public. */
#include <string.h>

#include "schemes/research/bliss/bliss.h"

#define CODE_AT (BLISS_HEADER_LEN + BLISS_DIGEST_LEN)

static void negate_a(lpqc_context *ctx) {
    poly_scale(ctx, A, A, BLISS_Q - 1, 0);
    poly_prepare(ctx, A, A);
}

/* u = -a Y1 mod q. */
static void multiply(lpqc_context *ctx) {
    static const poly_format halfwords = {.layout = FORMAT_PACKED(16)};
    poly_ntt(ctx, WORK, Y1);
    poly_mac(ctx, WORK, WORK, A, POLY_SET);
    poly_intt(ctx, WORK, WORK);
    poly_encode(ctx, (uint8_t *)bliss_scratch_of(ctx)->u, &halfwords, WORK);
}

/* The sponge then gives the challenge's digest. */
static void hash_commitment(lpqc_context *ctx, const uint8_t *mu) {
    sponge_absorb(ctx, SHAKE256 | SPONGE_START, mu, BLISS_MU_LEN, 0);
    sponge_absorb(ctx, SHAKE256 | SPONGE_FINISH, bliss_scratch_of(ctx)->high, BLISS_N, 0);
}

/* c has ones at the first kappa distinct places that the digest expands to (section 4.4). */
static void expand_challenge(lpqc_context *ctx, const bliss_params *params, const uint8_t *digest) {
    bliss_scratch *const s = bliss_scratch_of(ctx);
    uint32_t weight = 0;
    sponge_absorb(ctx, SHAKE256 | SPONGE_WHOLE, digest, BLISS_DIGEST_LEN, 0);
    memset(s->c, 0, sizeof s->c);
    while (weight < params->kappa && !call_failed(ctx)) {
        sponge_squeeze(ctx, (uint8_t *)s->places, sizeof s->places);
        (void)lpqc_call_sync(ctx);
        DECLASSIFY(s->places, sizeof s->places);
        for (size_t i = 0; i < sizeof s->places / sizeof *s->places && weight < params->kappa;
             i++) {
            uint8_t *const place = &s->c[s->places[i] % BLISS_N];
            weight += 1U - *place;
            *place = 1;
        }
    }
}

/* Lines 1 to 3: Y1, Y2, u and the digest. */
static NOINLINE void commit(lpqc_context *ctx, const bliss_params *params, const uint8_t *mu) {
    bliss_scratch *const s = bliss_scratch_of(ctx);
    uint16_t *const y2 = s->pair + BLISS_N;
    sponge_absorb(ctx, SHAKE256 | SPONGE_WHOLE | SPONGE_TAIL(4), s->seed, sizeof s->seed,
                  ctx->attempts_++);
    lpqc_gaussian_poly(ctx, Y1, params->gaussian);
    lpqc_gaussian_poly(ctx, Y2, params->gaussian);
    sponge_squeeze(ctx, (uint8_t *)&s->coin, sizeof s->coin);
    multiply(ctx);
    poly_encode(ctx, (uint8_t *)y2, &lpqc_bliss_centred, Y2);
    lpqc_call_wait(ctx);
    for (size_t i = 0; i < BLISS_N; i++) {
        const uint32_t u = bliss_add(bliss_even(s->u[i]), y2[i]);
        s->u[i] = (uint16_t)u;
        s->high[i] = (uint8_t)bliss_high(params, u);
    }
    hash_commitment(ctx, mu);
    sponge_squeeze(ctx, s->digest, sizeof s->digest);
}

/* Lines 4 to 6: `shift` = (-1)^b S c, and `pair` = y + shift. Neither comes near q / 2. */
static NOINLINE void respond(lpqc_context *ctx) {
    static const poly_format ternary = {FORMAT_PACKED(8), .offset = BLISS_Q - 1};
    bliss_scratch *const s = bliss_scratch_of(ctx);
    const uint32_t signed_one = opaque(2 - 2 * (uint32_t)(s->coin >> 63));
    for (size_t i = 0; i < BLISS_N; i++) {
        s->c[i] = (uint8_t)(s->c[i] ? signed_one : 1);
    }
    poly_decode(ctx, OTHER_WORK, &ternary, s->c);
    poly_ntt(ctx, OTHER_WORK, OTHER_WORK);
    for (poly i = 0; i < 2; i++) {
        poly_mac(ctx, WORK, OTHER_WORK, S1 + i, POLY_SET);
        poly_intt(ctx, WORK, WORK);
        poly_encode(ctx, (uint8_t *)(s->shift + i * BLISS_N), &lpqc_bliss_centred, WORK);
        poly_add(ctx, WORK, WORK, Y1 + i, POLY_ADD);
        poly_encode(ctx, (uint8_t *)(s->pair + i * BLISS_N), &lpqc_bliss_centred, WORK);
    }
    (void)lpqc_call_sync(ctx);
}

/* Line 7. A key that keeps to the bound on N_kappa has no shift that is too long to hide. */
static NOINLINE int is_accepted(lpqc_context *ctx, const bliss_params *params) {
    const bliss_scratch *const s = bliss_scratch_of(ctx);
    uint32_t norm = 0, inner = 0;
    for (size_t i = 0; i < 2 * BLISS_N; i++) {
        const uint32_t v = s->shift[i] - BLISS_ZERO;
        norm += low_product(v, v);
        inner += low_product(v, s->pair[i] - BLISS_ZERO);
    }
    if (!declassified(is_less(norm, (uint32_t)params->rejection->threshold))) {
        call_fail(ctx, LPQC_ERR_SECRET_KEY);
    }
    return !call_failed(ctx) &&
           declassified(lpqc_rejection_keeps_bimodal(params->rejection, norm, inner, s->coin));
}

/* Line 8: z2 dagger takes the place of z2. u follows from z, c and the public key. */
static NOINLINE void compress(const bliss_params *params, bliss_scratch *s) {
    uint16_t *const z2 = s->pair + BLISS_N;
    const uint32_t p = params->p;
    DECLASSIFY(s->pair, sizeof s->pair);
    DECLASSIFY(s->u, sizeof s->u);
    DECLASSIFY(s->high, sizeof s->high);
    for (size_t i = 0; i < BLISS_N; i++) {
        const uint32_t without = bliss_high(params, bliss_add(s->u[i], 2 * BLISS_ZERO - z2[i]));
        const uint32_t difference = bliss_reduce(s->high[i] + p - without, p);
        z2[i] = (uint16_t)(BLISS_ZERO + difference - (difference < p / 2 ? 0 : p));
    }
}

void lpqc_bliss_sign(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature, const uint8_t *sk,
                     const uint8_t *mu, const uint8_t *randomness) {
    const bliss_params *const params = sig->params;
    bliss_scratch *const s = bliss_scratch_of(ctx);
    lpqc_bliss_load_secret(ctx, params, sk);
    negate_a(ctx);
    sponge_absorb(ctx, SHAKE256 | SPONGE_START, sk, sig->info.secret_key_len, 0);
    sponge_absorb(ctx, 0, randomness, SIG_SEED_LEN, 0);
    sponge_absorb(ctx, SHAKE256 | SPONGE_FINISH, mu, BLISS_MU_LEN, 0);
    sponge_squeeze(ctx, s->seed, sizeof s->seed);
    while (!call_failed(ctx)) {
        commit(ctx, params, mu);
        expand_challenge(ctx, params, s->digest);
        respond(ctx);
        if (!is_accepted(ctx, params)) {
            continue;
        }
        compress(params, s);
        if (lpqc_bliss_pack(signature + CODE_AT, sig->info.signature_len - CODE_AT, params,
                            s->pair)) {
            signature[0] = params->header;
            memcpy(signature + BLISS_HEADER_LEN, s->digest, sizeof s->digest);
            break;
        }
    }
    lpqc_wipe_stack();
}

void lpqc_bliss_verify(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *signature,
                       const uint8_t *pk, const uint8_t *mu) {
    const bliss_params *const params = sig->params;
    const uint8_t *const digest = signature + BLISS_HEADER_LEN;
    bliss_scratch *const s = bliss_scratch_of(ctx);
    poly_decode(ctx, A, &lpqc_bliss_public, pk + BLISS_HEADER_LEN);
    if (flag_raised(lpqc_call_sync(ctx), BAD_KEY) || pk[0] != params->header) {
        call_fail(ctx, LPQC_ERR_PUBLIC_KEY);
        return;
    }
    poly_ntt(ctx, A, A);
    negate_a(ctx);
    if (signature[0] != params->header || !lpqc_bliss_unpack(s->pair, params, signature + CODE_AT,
                                                             sig->info.signature_len - CODE_AT)) {
        call_fail(ctx, LPQC_ERR_SIGNATURE);
        return;
    }
    poly_decode(ctx, Y1, &lpqc_bliss_centred, (uint8_t *)s->pair);
    multiply(ctx);
    expand_challenge(ctx, params, digest);
    for (size_t i = 0; i < BLISS_N; i++) {
        const uint32_t u = bliss_reduce(bliss_even(s->u[i]) + BLISS_Q * s->c[i], 2 * BLISS_Q);
        const uint32_t dagger =
            bliss_reduce(s->pair[BLISS_N + i] + params->p - BLISS_ZERO, params->p);
        s->high[i] = (uint8_t)bliss_reduce(bliss_high(params, u) + dagger, params->p);
    }
    hash_commitment(ctx, mu);
    sponge_compare(ctx, digest, BLISS_DIGEST_LEN, REJECTED);
    call_refuse_if(ctx, lpqc_call_settle(ctx), REJECTED, LPQC_ERR_SIGNATURE);
}
