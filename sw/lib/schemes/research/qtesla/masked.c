/* Masked signing and key generation, for q = 2^(d + 1) and k = 1: Gerard and Rossi's variant.
 *
 * The key's public part is the seed of a, and its polynomials are s and e. An attempt reveals the
 * high bits of v = a y, and the verdicts that the unmasked signer does. */
#include "schemes/research/qtesla/masked.h"

#include <string.h>

#include "math/masking/rounding.h"
#include "math/masking/sampling.h"

#define OPENED(params) (TEMPORARY(params) + 1)

static const qtesla_gadgets *gadgets(const masked_call *call) {
    return is_on_unit(&call->m) ? &lpqc_qtesla_on_unit : &lpqc_qtesla_in_firmware;
}

static masked_shape shape(const lpqc_sig *sig, uint32_t shares) {
    const qtesla_params *params = sig->params;
    const size_t words = params->n / 32, bits = gaussian_bits(params->gaussian);
    const size_t to_sign = (2 * params->power + 1 + POWER_ROOM(params->power)) * words;
    const size_t to_sample = bits * words + lpqc_mask_gaussian_room(params->gaussian);
    const size_t to_test = (bits + SMALL_ROOM(bits, bit_length(params->n / 2))) * words;
    size_t room = to_sign > to_sample ? to_sign : to_sample;
    room = room > to_test ? room : to_test;
    return (masked_shape){2,
                          SEED_LEN,
                          words * sizeof(word) * params->power,
                          POLYS(params),
                          POLYS(params),
                          shares * room};
}

static const uint8_t *import(const masked_call *call, const uint8_t *sk) {
    const uint8_t *const seeds = sk + seeds_at(params_of(call));
    memcpy(masked_public(call), seeds, SEED_LEN);
    return seeds + SEED_LEN;
}

static void take_secret(const masked_call *call, const uint8_t *sk, uint32_t i) {
    lpqc_qtesla_take_secret(call->m.ctx, params_of(call), PLAIN, sk, i);
}

static void expand(const masked_call *call) {
    (void)lpqc_qtesla_expand(call->m.ctx, params_of(call), masked_public(call),
                             call->shape.most_polys);
}

/* PRODUCT = a times a share of x. */
static poly times_a(const masked_call *call, masked_poly x, uint32_t share) {
    lpqc_context *const ctx = call->m.ctx;
    const qtesla_params *params = params_of(call);
    const qtesla_matrix matrix = {.slots = FIXED_POLYS(params->power)};
    lpqc_crt_factor(ctx, MULTIPLIER(params), gadgets(call)->share(call, x, share));
    lpqc_mask_scrub(&call->m, PLAIN);
    lpqc_qtesla_multiply(ctx, params, &matrix, 0);
    lpqc_crt_intt(ctx, PRODUCT(params));
    lpqc_crt_fold(ctx, PRODUCT(params));
    return PRODUCT(params);
}

static poly t_share(const masker *m, const void *call, uint32_t share) {
    const poly t = times_a(call, SECRET_S, share);
    poly_add(m->ctx, t, t, gadgets(call)->share(call, SECRET_E, share), POLY_ADD);
    return t;
}

/* That a candidate was dropped says nothing of the one that is kept. */
static void sample_secret(masked_call *call, masked_poly x, uint32_t bound) {
    while (!gadgets(call)->sample_secret(call, x, bound) && !call_failed(call->m.ctx)) {
    }
}

static void keygen(masked_call *call, uint8_t *pk) {
    masker *const m = &call->m;
    const qtesla_params *params = params_of(call);
    lpqc_mask_start_secret(m, 0, m->secrets++);
    sponge_squeeze(m->ctx, masked_public(call), SEED_LEN);
    lpqc_masked_key_start(m->ctx, &call->key);
    sample_secret(call, SECRET_S, params->s_bound);
    sample_secret(call, SECRET_E, params->e_bound);
    expand(call);
    gadgets(call)->open(m, OPENED(params), (mask_source){t_share, call});
    lpqc_crt_wrap(m->ctx, OPENED(params), PLAIN, params->power, 0);
    poly_encode(m->ctx, pk, &params->t, OPENED(params));
    memcpy(pk + format_len(params, &params->t), masked_public(call), SEED_LEN);
    gadgets(call)->finish_key(call);
}

static void start(masked_call *call) {
    if (gadgets(call)->start != NULL) {
        gadgets(call)->start(call);
    }
    expand(call);
}

/* It keeps v, since e c then needs only one prime. */
static poly v_share(const masker *m, const void *call, uint32_t share) {
    const poly v = times_a(call, SECRET_Y, share);
    (void)m;
    gadgets(call)->keep_v(call, v, share);
    return v;
}

/* A share of x plus or minus c times a polynomial of the key. */
static poly moved(const masker *m, const masked_call *call, masked_poly x, uint32_t mode,
                  masked_poly secret, uint32_t share) {
    const qtesla_params *params = params_of(call);
    poly_ntt(m->ctx, PLAIN, gadgets(call)->share(call, secret, share));
    poly_mac(m->ctx, PRODUCT(params), PLAIN, CHALLENGE(params), POLY_SET);
    poly_intt(m->ctx, PRODUCT(params), PRODUCT(params));
    poly_add(m->ctx, PLAIN, gadgets(call)->share(call, x, share), PRODUCT(params), mode);
    return PLAIN;
}

static poly z_share(const masker *m, const void *call, uint32_t share) {
    return moved(m, call, SECRET_Y, POLY_ADD, SECRET_S, share);
}

static poly w_share(const masker *m, const void *call, uint32_t share) {
    return moved(m, call, SECRET_V, POLY_SUBTRACT, SECRET_E, share);
}

/* y is uniform in [-B, B + 1]. An attempt with a B + 1 always fails the test of z, so that is the
 * same as drawing from [-B, B]. */
static void commit(masked_call *call) {
    masker *const m = &call->m;
    const qtesla_params *params = params_of(call);
    const poly_format less_one = {FORMAT_PACKED(8), .offset = m->ctx->ring_->q - 255};
    gadgets(call)->sample_y(call);
    gadgets(call)->round(m, PLAIN, (mask_source){v_share, call});
    sponge_absorb(m->ctx, params->xof | SPONGE_START, NULL, 0, 0);
    poly_encode(m->ctx, SPONGE, &less_one, PLAIN);
    lpqc_qtesla_finish_commit(m->ctx, call->scheme->sig, call->mu, NULL);
    sponge_squeeze(m->ctx, scratch_of(m->ctx)->commitment, SEED_LEN);
}

static int passes(masked_call *call) {
    masker *const m = &call->m;
    const qtesla_params *params = params_of(call);
    return !gadgets(call)->norm_fails(m, (mask_source){z_share, call}, params) &&
           !gadgets(call)->rounding_fails(m, (mask_source){w_share, call}, params->e_bound) &&
           !call_failed(m->ctx);
}

static int attempt(masked_call *call, uint8_t *signature) {
    lpqc_context *const ctx = call->m.ctx;
    const qtesla_params *params = params_of(call);
    commit(call);
    (void)lpqc_qtesla_challenge(ctx, params, scratch_of(ctx)->commitment);
    if (!passes(call)) {
        return 0;
    }
    gadgets(call)->open(&call->m, OPENED(params), (mask_source){z_share, call});
    poly_encode(ctx, signature, &params->z, OPENED(params));
    memcpy(signature + format_len(params, &params->z), scratch_of(ctx)->commitment, SEED_LEN);
    return 1;
}

#define MASKED(ordinary, number_, power_)                                                          \
    {                                                                                              \
        .sig = &(ordinary), .version = 1, .number = (number_), .power = (power_),                  \
        .most_attempts = MAX_ATTEMPTS, .shape = shape, .import = import,                           \
        .take_secret = take_secret, .keygen = keygen, .start = start, .attempt = attempt,          \
        .on_unit = HAS_WHOLE_CALLS ? &lpqc_qtesla_unit_signer : NULL,                              \
    }

const lpqc_masked_sig lpqc_masked_qtesla_i_pot = MASKED(lpqc_qtesla_i_pot, 4, 22);
const lpqc_masked_sig lpqc_masked_qtesla_iii_pot = MASKED(lpqc_qtesla_iii_pot, 5, 23);
