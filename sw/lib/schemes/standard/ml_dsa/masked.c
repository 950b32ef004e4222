/* Algorithms 6 (ML-DSA.KeyGen_internal) and 7 (ML-DSA.Sign_internal) on shares.
 *
 * The key's public part is rho, tr and t0, and its polynomials are the transforms of s1 and s2. An
 * attempt reveals w1, and the verdicts that the unmasked signer does. Once both tests have passed,
 * w - c s2 is A z - c t, so it is unmasked for the hints.
 *
 * w is not kept: A y - c s2 takes one inverse transform, just as c s2 alone would. */
#include <string.h>

#include "math/masking/expansion.h"
#include "math/masking/rounding.h"
#include "math/masking/sampling.h"
#include "schemes/masked.h"
#include "schemes/standard/ml_dsa/ml_dsa.h"

#define BITS 23U
#define PUBLIC_T0 (SEED_LEN + HASH_LEN)
_Static_assert(KEY_HEADER_LEN + SEED_LEN == SK_TR, "start_mu finds tr as in a secret key");

/* Slots: the gadgets', the challenge, one to unmask to, a row of A, and the rows that are kept. */
#define OPENED FIRST_VECTOR
#define SAMPLED_ROW (OPENED + 1)

typedef struct {
    const masked_call *call;
    uint32_t index; /* in its vector */
    factor row;     /* of A */
    enum { OF_W, OF_LOW_BITS, OF_DIFFERENCE } part;
} entry;

static const ml_dsa_params *params_of(const masked_call *call) {
    return call->scheme->sig->params;
}

static masked_shape shape(const lpqc_sig *sig, uint32_t shares) {
    const ml_dsa_params *params = sig->params;
    const uint32_t k = params->k, l = params->l;
    const uint32_t polys =
        SAMPLED_ROW + l > GADGET_POLYS + shares ? SAMPLED_ROW + l : GADGET_POLYS + shares;
    const size_t room = shares * (2 + l * BITS + 1 + PRIME_ROOM(BITS)) * (N / 32) +
                        k * format_len(&params->w1) / sizeof(word);
    return (masked_shape){l + k, PUBLIC_T0 + k * T0_LEN, PACKED_LEN(BITS),
                          polys, polys + k * l,          room};
}

static const uint8_t *import(const masked_call *call, const uint8_t *sk) {
    const size_t t0_len = params_of(call)->k * T0_LEN;
    uint8_t *const out = masked_public(call);
    memcpy(out, sk, SEED_LEN);
    memcpy(out + SEED_LEN, sk + SK_TR, HASH_LEN);
    memcpy(out + PUBLIC_T0, sk + call->scheme->sig->info.secret_key_len - t0_len, t0_len);
    return sk + SK_K;
}

static void take_secret(const masked_call *call, const uint8_t *sk, uint32_t i) {
    const poly_format *const format = &params_of(call)->s;
    poly_decode(call->m.ctx, 0, format, sk + SK_VECTORS + i * format_len(format));
    poly_ntt(call->m.ctx, 0, 0);
}

/* The slots of row i of A, or 0 if it has none. */
static factor kept_row(const masked_call *call, uint32_t i) {
    const factor row = call->shape.polys + i * params_of(call)->l;
    return row + params_of(call)->l <= call->m.ctx->polys_ ? row : 0;
}

static factor sample_row(const masked_call *call, factor row, uint32_t i) {
    lpqc_context *const ctx = call->m.ctx;
    for (uint32_t j = 0; j < params_of(call)->l; j++) {
        start_matrix_entry(ctx, masked_public(call), i, j);
        poly_decode(ctx, row + j, &lpqc_ml_dsa_uniform, SPONGE);
        poly_prepare(ctx, row + j, row + j);
    }
    return row;
}

static factor row_of(const masked_call *call, uint32_t i) {
    return kept_row(call, i) != 0 ? kept_row(call, i) : sample_row(call, SAMPLED_ROW, i);
}

/* Starts the stream of one polynomial of ExpandS or ExpandMask, from a seed of two strings. */
static mask_sponge start_masked(masker *m, const word *seed, uint32_t nonce) {
    return lpqc_mask_absorb(m, SHAKE256 | SPONGE_TAIL(2), seed, 2, NULL, 0, nonce);
}

/* Of t = A s1 + s2. */
static poly t_share(const masker *m, const void *state, uint32_t share) {
    const entry *const t = state;
    const uint32_t l = params_of(t->call)->l;
    (void)lpqc_mask_packed_share(m, lpqc_masked_key_poly(t->call, l + t->index), share);
    for (uint32_t j = 0; j < l; j++) {
        lpqc_mask_mac(m, 0, lpqc_masked_key_poly(t->call, j), share, t->row + j, POLY_ADD);
    }
    poly_intt(m->ctx, 0, 0);
    return 0;
}

/* It unmasks rho and t. The polynomials are made where they are stored. */
static void keygen(masked_call *call, uint8_t *pk) {
    masker *const m = &call->m;
    lpqc_context *const ctx = m->ctx;
    const ml_dsa_params *params = params_of(call);
    const uint32_t k = params->k, l = params->l;
    uint8_t *const rho = masked_public(call), *const tr = rho + SEED_LEN;
    word *const seeds = mask_take_bits(m, 4); /* rho, rho' and K */

    lpqc_mask_digest(
        m, lpqc_mask_absorb(m, SHAKE256 | SPONGE_TAIL(2), call->input, 1, NULL, 0, k | l << 8),
        seeds, 4);
    lpqc_mask_open_string(m, rho, seeds);
    DECLASSIFY(rho, SEED_LEN);
    memcpy(pk, rho, SEED_LEN);
    for (uint32_t i = 0; i < l + k; i++) {
        uint8_t *const s = lpqc_masked_key_poly(call, i);
        lpqc_mask_bounded(m, s, start_masked(m, seeds + mask_pitch(m), i), params->eta);
        lpqc_mask_ntt(m, s);
    }
    for (uint32_t i = 0; i < k; i++) {
        const entry t = {.call = call, .index = i, .row = sample_row(call, SAMPLED_ROW, i)};
        lpqc_mask_open_poly(m, OPENED, (mask_source){t_share, &t});
        poly_encode(ctx, pk + SEED_LEN + i * T1_LEN, &lpqc_ml_dsa_t1_of_t, OPENED);
        poly_encode(ctx, rho + PUBLIC_T0 + i * T0_LEN, &lpqc_ml_dsa_t0_of_t, OPENED);
    }
    sponge_absorb(ctx, SHAKE256 | SPONGE_WHOLE, pk, SEED_LEN + k * T1_LEN, 0);
    sponge_squeeze(ctx, tr, HASH_LEN);
    lpqc_masked_key_start(ctx, &call->key);
    lpqc_masked_key_put_seed(m, &call->key, seeds + 3 * mask_pitch(m));
    lpqc_masked_key_seal(ctx, &call->key);
}

static void start(masked_call *call) {
    const ml_dsa_params *params = params_of(call);
    if (call->input != NULL) {
        /* Line 7: rho'' takes the place of K and rnd. */
        lpqc_mask_digest(
            &call->m, lpqc_mask_absorb(&call->m, SHAKE256, call->input, 2, call->mu, HASH_LEN, 0),
            call->input, 2);
    }
    call->y = mask_take_polys(&call->m, params->l);
    call->w = (uint8_t *)lpqc_mask_take_words(&call->m,
                                              params->k * format_len(&params->w1) / sizeof(word));
    (void)lpqc_call_grow(call->m.ctx, call->shape.polys, call->shape.most_polys);
    DECLASSIFY(masked_public(call), SEED_LEN); /* rho */
    for (uint32_t i = 0; i < params->k && kept_row(call, i) != 0; i++) {
        (void)sample_row(call, kept_row(call, i), i);
    }
}

/* Polynomial j of y, which is kept transformed. */
static uint8_t *y_at(const masked_call *call, uint32_t j, uint32_t share) {
    return call->y + (j * call->m.shares + share) * mask_share_len(&call->m);
}

static uint8_t *w1_at(const masked_call *call, uint32_t i) {
    return call->w + i * format_len(&params_of(call)->w1);
}

static void add_times_challenge(const masked_call *call, uint32_t secret, uint32_t share,
                                uint32_t mode) {
    lpqc_mask_mac(&call->m, 0, lpqc_masked_key_poly(call, secret), share, CHALLENGE, mode);
}

/* Of w, of w - c s2 - 2 gamma2 w1, or of w - c s2. */
static poly w_share(const masker *m, const void *state, uint32_t share) {
    const entry *const w = state;
    const ml_dsa_params *params = params_of(w->call);
    for (uint32_t j = 0; j < params->l; j++) {
        poly_mac_decoded(m->ctx, 0, &m->load, y_at(w->call, j, share), w->row + j,
                         j == 0 ? POLY_SET : POLY_ADD);
    }
    if (w->part != OF_W) {
        add_times_challenge(w->call, params->l + w->index, share, POLY_SUBTRACT);
    }
    poly_intt(m->ctx, 0, 0);
    if (w->part == OF_LOW_BITS && share == 0) {
        const poly_format scaled = {
            params->w1.layout, .rounding = &(const poly_rounding){0, 2 * params->gamma2, 0, 0}};
        poly_add_decoded(m->ctx, 0, &scaled, w1_at(w->call, w->index), POLY_SUBTRACT);
    }
    return 0;
}

static poly z_share(const masker *m, const void *state, uint32_t share) {
    const entry *const z = state;
    (void)lpqc_mask_packed_share(m, y_at(z->call, z->index, 0), share);
    add_times_challenge(z->call, z->index, share, POLY_ADD);
    poly_intt(m->ctx, 0, 0);
    return 0;
}

#define W(call, i, part) ((mask_source){w_share, &(const entry){call, i, row_of(call, i), part}})
#define Z(call, j) ((mask_source){z_share, &(const entry){.call = (call), .index = (j)}})

/* Lines 11 to 15. Without rho'', y comes from the shares' own streams in place of ExpandMask. */
static void commit(masked_call *call) {
    masker *const m = &call->m;
    lpqc_context *const ctx = m->ctx;
    const ml_dsa_params *params = params_of(call);
    const poly_format w1 = {.layout = params->w1.layout};
    for (uint32_t j = 0; j < params->l; j++) {
        if (call->input != NULL) {
            const uint32_t nonce = params->l * (ctx->attempts_ - 1) + j;
            lpqc_mask_subtract_fields(m, y_at(call, j, 0), start_masked(m, call->input, nonce),
                                      params->gamma1, format_bits(&params->z));
        } else {
            lpqc_mask_uniform(m, y_at(call, j, 0), format_bits(&params->z));
        }
        lpqc_mask_ntt(m, y_at(call, j, 0));
    }
    for (uint32_t i = 0; i < params->k; i++) {
        lpqc_mask_high_bits(m, OPENED, W(call, i, OF_W), params->gamma2, params->buckets);
        poly_encode(ctx, w1_at(call, i), &w1, OPENED);
    }
    sponge_absorb(ctx, SHAKE256 | SPONGE_START, call->mu, HASH_LEN, 0);
    sponge_absorb(ctx, SHAKE256 | SPONGE_FINISH, call->w, params->k * format_len(&w1), 0);
    sponge_squeeze(ctx, scratch_of(ctx)->digest, params->challenge_len);
}

/* Lines 18 to 23. With w1 taken off, the test of the low bits is one of a norm too. */
static int passes(masked_call *call) {
    masker *const m = &call->m;
    const ml_dsa_params *params = params_of(call);
    const uint32_t beta = params->tau * params->eta;
    word *const bad = mask_take_bits(m, 1);
    lpqc_mask_zero(m, bad, 1);
    for (uint32_t i = 0; i < params->k; i++) {
        lpqc_mask_check_norm(m, bad, W(call, i, OF_LOW_BITS), params->gamma2 - beta,
                             params->gamma2 + beta);
    }
    uint32_t failed = lpqc_mask_any(m, bad);
    if (!failed) {
        for (uint32_t j = 0; j < params->l; j++) {
            lpqc_mask_check_norm(m, bad, Z(call, j), params->gamma1 - beta, params->gamma1 + beta);
        }
        failed = lpqc_mask_any(m, bad);
    }
    m->top = bad;
    return !failed && !call_failed(m->ctx);
}

static int attempt(masked_call *call, uint8_t *signature) {
    masker *const m = &call->m;
    lpqc_context *const ctx = m->ctx;
    const ml_dsa_params *params = params_of(call);
    const size_t z_len = format_len(&params->z);
    uint8_t *const z = signature + params->challenge_len;
    uint32_t *const hints = (uint32_t *)call->w; /* w1 is spent by then */

    commit(call);
    lpqc_ml_dsa_sample_in_ball(ctx, params, scratch_of(ctx)->digest);
    lpqc_ml_dsa_load_challenge(ctx, CHALLENGE);
    poly_prepare(ctx, CHALLENGE, CHALLENGE);
    if (!passes(call)) {
        return 0;
    }
    for (uint32_t i = 0; i < params->k; i++) {
        lpqc_mask_open_poly(m, OPENED, W(call, i, OF_DIFFERENCE));
        poly_decode(ctx, TEMPORARY(1), &lpqc_ml_dsa_t0,
                    masked_public(call) + PUBLIC_T0 + i * T0_LEN);
        poly_ntt(ctx, TEMPORARY(1), TEMPORARY(1));
        lpqc_ml_dsa_make_hints(ctx, params, hints + i * N / 32, OPENED,
                               times_challenge(ctx, TEMPORARY(1)));
    }
    if (!lpqc_ml_dsa_hints_pass(ctx, params, z + params->l * z_len, hints)) {
        return 0;
    }
    for (uint32_t j = 0; j < params->l; j++) {
        lpqc_mask_open_poly(m, OPENED, Z(call, j));
        poly_encode(ctx, z + j * z_len, &params->z, OPENED);
    }
    memcpy(signature, scratch_of(ctx)->digest, params->challenge_len);
    return 1;
}

#define MASKED(ordinary, number_)                                                                  \
    {                                                                                              \
        .sig = &(ordinary), .version = EXACT_VERSION, .number = (number_),                         \
        .most_attempts = MAX_ATTEMPTS, .shape = shape, .import = import,                           \
        .take_secret = take_secret, .keygen = keygen, .start = start, .attempt = attempt,          \
    }

const lpqc_masked_sig lpqc_masked_ml_dsa_44 = MASKED(lpqc_ml_dsa_44, 1);
const lpqc_masked_sig lpqc_masked_ml_dsa_65 = MASKED(lpqc_ml_dsa_65, 2);
const lpqc_masked_sig lpqc_masked_ml_dsa_87 = MASKED(lpqc_ml_dsa_87, 3);
