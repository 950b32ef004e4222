/* ML-KEM on shares.
 *
 * The key's public part is ek and its hash. Record 0 is z, and each share of record 1 has all of
 * the transform of s. Only rho, t, the ciphertext of encapsulation and the shared secret are
 * unmasked. */
#include <string.h>

#include "math/masking/expansion.h"
#include "math/masking/rounding.h"
#include "schemes/masked.h"
#include "schemes/standard/ml_kem.h"

#define BITS 12U
#define ETA2 2U

/* Slots: the gadgets', one to unmask to, and the public vector that multiplies a masked one. */
#define OPENED GADGET_POLYS
#define PUBLIC(j) (OPENED + 1U + 2U * (j))

/* k masked polynomials. */
typedef struct {
    const uint8_t *first;
    size_t poly_pitch, share_pitch;
} masked_vector;

/* The public vector times a masked one, with what is added to that. */
typedef struct {
    uint32_t k;
    masked_vector vector;
    enum { TRANSFORMED, PLAIN } domain;
    const uint8_t *addends; /* masked polynomials */
    uint32_t count;
} product;

masked_shape lpqc_masked_ml_kem_shape(const lpqc_kem *kem, uint32_t shares) {
    const uint32_t k = ((const parameters *)kem->params)->k;
    /* y and two addends, six strings or bits, and the sampler. */
    const size_t room = shares * ((k + 2) * BITS + 6 + BINOMIAL_ROOM) * SEED_LEN / sizeof(word);
    return (masked_shape){1, EK_LEN(k) + SEED_LEN, k * POLY_LEN, PUBLIC(k), PUBLIC(k), room};
}

static masked_vector secret_of(const masked_call *call) {
    return (masked_vector){lpqc_masked_key_shares(&call->key, 1), POLY_LEN, call->key.share_len};
}

static masked_vector in_workspace(const masker *m, const uint8_t *polys) {
    return (masked_vector){polys, m->shares * POLY_LEN, POLY_LEN};
}

static poly product_share(const masker *m, const void *state, uint32_t share) {
    const product *const p = state;
    const uint8_t *const entries = p->vector.first + share * p->vector.share_pitch;
    for (uint32_t j = 0; j < p->k; j++) {
        lpqc_mask_mac(m, 0, entries + j * p->vector.poly_pitch, 0, PUBLIC(j),
                      j == 0 ? POLY_SET : POLY_ADD);
    }
    if (p->domain == PLAIN) {
        poly_intt(m->ctx, 0, 0);
    }
    for (size_t j = 0; j < p->count; j++) {
        poly_decode(m->ctx, 1, &packed, p->addends + (j * m->shares + share) * POLY_LEN);
        poly_add(m->ctx, 0, 0, 1, POLY_ADD);
        lpqc_mask_scrub(m, 1);
    }
    return 0;
}

/* PUBLIC(j) = entry (row, column) of A. */
static void sample_entry(lpqc_context *ctx, uint32_t j, const uint8_t *rho, uint32_t row,
                         uint32_t column) {
    start_xof(ctx, rho, row, column);
    poly_decode(ctx, PUBLIC(j), &uniform, SPONGE);
    poly_prepare(ctx, PUBLIC(j), PUBLIC(j));
}

/* out = SamplePolyCBD(PRF(seed, nonce)). */
static void sample_noise(masker *m, uint8_t *out, uint32_t eta, const word *seed, uint32_t nonce) {
    lpqc_mask_binomial(
        m, out, lpqc_mask_absorb(m, SHAKE256 | SPONGE_TAIL(1), seed, 1, NULL, 0, nonce), eta);
}

/* The transforms of `count` such polynomials, with eta1. */
static void sample_transformed(masker *m, const parameters *params, uint8_t *out, uint32_t count,
                               const word *seed, uint32_t nonce) {
    for (uint32_t j = 0; j < count; j++, out += m->shares * POLY_LEN) {
        sample_noise(m, out, format_bits(params->eta1) / 2, seed, nonce + j);
        lpqc_mask_ntt(m, out);
    }
}

/* Share i of the first polynomial of a vector. If its share_pitch is 0, it is not masked yet. */
static poly entry_share(const masker *m, const void *state, uint32_t share) {
    const masked_vector *const x = state;
    if (share != 0 && x->share_pitch == 0) {
        lpqc_mask_scrub(m, 0);
        return 0;
    }
    return lpqc_mask_packed_share(m, x->first + share * x->share_pitch, 0);
}

/* Record 1 = new shares of s. */
static void put_secret(masked_call *call, uint32_t k, masked_vector s) {
    uint8_t *const draft = lpqc_masked_key_draft(&call->m, &call->key, 1);
    for (uint32_t j = 0; j < k; j++, s.first += s.poly_pitch) {
        lpqc_mask_refresh_apart(&call->m, draft + j * POLY_LEN, k * POLY_LEN,
                                (mask_source){entry_share, &s});
    }
    lpqc_masked_key_put_draft(&call->m, &call->key, 1, draft);
}

void lpqc_masked_ml_kem_import(masked_call *call, const lpqc_kem *kem, const uint8_t *dk) {
    const uint32_t k = ((const parameters *)kem->params)->k;
    memcpy(masked_public(call), dk + k * POLY_LEN, call->key.public_len);
    lpqc_masked_key_start(call->m.ctx, &call->key);
    put_secret(call, k, (masked_vector){dk, POLY_LEN, 0});
}

void lpqc_masked_ml_kem_refresh(masked_call *call, const lpqc_kem *kem) {
    put_secret(call, ((const parameters *)kem->params)->k, secret_of(call));
}

/* Algorithms 13 (K-PKE.KeyGen) and 16 (ML-KEM.KeyGen_internal). */
void lpqc_masked_ml_kem_keygen(masked_call *call, const lpqc_kem *kem, uint8_t *ek) {
    masker *const m = &call->m;
    lpqc_context *const ctx = m->ctx;
    const parameters *params = kem->params;
    const uint32_t k = params->k;
    const word *const d = call->input, *const z = d + mask_pitch(m);
    uint8_t *const t = masked_public(call), *const rho = t + k * POLY_LEN;
    word *const seeds = mask_take_bits(m, 2), *const sigma = seeds + mask_pitch(m);
    uint8_t *const s = mask_take_polys(m, k), *const e = mask_take_polys(m, 1);

    lpqc_mask_digest(m, lpqc_mask_absorb(m, SHA3_512 | SPONGE_TAIL(1), d, 1, NULL, 0, k), seeds, 2);
    lpqc_mask_open_string(m, rho, seeds);
    DECLASSIFY(rho, SEED_LEN);
    sample_transformed(m, params, s, k, sigma, 0);
    /* t = A s + e */
    for (uint32_t i = 0; i < k; i++) {
        const product t_i = {k, in_workspace(m, s), TRANSFORMED, e, 1};
        sample_transformed(m, params, e, 1, sigma, k + i);
        for (uint32_t j = 0; j < k; j++) {
            sample_entry(ctx, j, rho, i, j);
        }
        lpqc_mask_open_poly(m, OPENED, (mask_source){product_share, &t_i});
        poly_encode(ctx, t + i * POLY_LEN, &packed, OPENED);
    }
    sponge_absorb(ctx, SHA3_256 | SPONGE_WHOLE, t, EK_LEN(k), 0);
    sponge_squeeze(ctx, t + EK_LEN(k), SEED_LEN);
    lpqc_masked_key_start(ctx, &call->key);
    put_secret(call, k, in_workspace(m, s));
    lpqc_masked_key_put_seed(m, &call->key, z);
    DECLASSIFY(t, call->key.public_len);
    memcpy(ek, t, EK_LEN(k));
}

/* Where a ciphertext goes: to `out`, or with a null one into a comparison with `expected`, which
 * sets the masked bit `differs` in each coefficient that does. */
typedef struct {
    uint8_t *out;
    const uint8_t *expected;
    word *differs;
} ciphertext;

/* ByteEncode_d(Compress_d(x)), to its place in the ciphertext. */
static void emit(masker *m, const ciphertext *c, size_t at, const product *x,
                 const compression *bits) {
    const uint32_t d = format_bits(&bits->compress);
    const poly_format encoded = {.layout = FORMAT_PACKED(d)};
    word *const compressed = mask_take_bits(m, d);
    lpqc_mask_compress(m, compressed, (mask_source){product_share, x}, d);
    if (c->out != NULL) {
        lpqc_mask_open_number(m, OPENED, compressed, d);
        poly_encode(m->ctx, c->out + at, &encoded, OPENED);
    } else {
        poly_decode(m->ctx, OPENED, &encoded, c->expected + at);
        lpqc_mask_check_equal(m, c->differs, compressed, OPENED, d);
    }
    lpqc_mask_release(m, compressed);
}

/* out = Decompress_1(message), which is (q + 1) / 2 times each bit. */
static void decompress(masker *m, uint8_t *out, const word *message) {
    word *const mu = mask_take_bits(m, BITS);
    lpqc_mask_zero(m, mu, BITS);
    for (uint32_t j = 0; j < BITS; j++) {
        if ((Q + 1) / 2 >> j & 1) {
            lpqc_mask_copy(m, mu + j * mask_pitch(m), message, 1);
        }
    }
    lpqc_mask_number_to_arithmetic(m, out, mu, BITS, 0);
    lpqc_mask_release(m, mu);
}

/* Algorithm 14 (K-PKE.Encrypt). */
static void encrypt(masker *m, const parameters *params, const ciphertext *c, const uint8_t *ek,
                    const word *message, const word *r) {
    const uint32_t k = params->k;
    uint8_t *const y = mask_take_polys(m, k), *const e = mask_take_polys(m, 2);
    const product u = {k, in_workspace(m, y), PLAIN, e, 1}, v = {k, u.vector, PLAIN, e, 2};

    sample_transformed(m, params, y, k, r, 0);
    /* u = A^T y + e1 */
    for (uint32_t i = 0; i < k; i++) {
        sample_noise(m, e, ETA2, r, k + i);
        for (uint32_t j = 0; j < k; j++) {
            sample_entry(m->ctx, j, ek + k * POLY_LEN, j, i);
        }
        emit(m, c, i * params->du->len, &u, params->du);
    }
    /* v = t^T y + e2 + mu */
    sample_noise(m, e, ETA2, r, 2 * k);
    decompress(m, e + m->shares * POLY_LEN, message);
    for (uint32_t j = 0; j < k; j++) {
        poly_decode(m->ctx, PUBLIC(j), &packed, ek + j * POLY_LEN);
        poly_prepare(m->ctx, PUBLIC(j), PUBLIC(j));
    }
    emit(m, c, k * params->du->len, &v, params->dv);
    lpqc_mask_release(m, (word *)y);
}

/* Of -w = s^T u - v, which compresses to the same bit as w. OPENED holds v. */
static poly w_share(const masker *m, const void *state, uint32_t share) {
    const poly w = product_share(m, state, share);
    if (share == 0) {
        poly_add(m->ctx, w, w, OPENED, POLY_SUBTRACT);
    }
    return w;
}

/* Algorithm 15 (K-PKE.Decrypt). */
static void decrypt(masked_call *call, const parameters *params, word *message, const uint8_t *ct) {
    lpqc_context *const ctx = call->m.ctx;
    const product s_u = {params->k, secret_of(call), PLAIN, NULL, 0};
    for (uint32_t j = 0; j < params->k; j++, ct += params->du->len) {
        poly_decode(ctx, PUBLIC(j), &params->du->decompress, ct);
        poly_ntt(ctx, PUBLIC(j), PUBLIC(j));
        poly_prepare(ctx, PUBLIC(j), PUBLIC(j));
    }
    poly_decode(ctx, OPENED, &params->dv->decompress, ct);
    lpqc_mask_compress(&call->m, message, (mask_source){w_share, &s_u}, 1);
}

/* Takes memory for (K, r) = G(message || hash). */
static word *derive(masker *m, const word *message, const uint8_t *hash) {
    word *const derived = mask_take_bits(m, 2);
    lpqc_mask_digest(m, lpqc_mask_absorb(m, SHA3_512, message, 1, hash, SEED_LEN, 0), derived, 2);
    return derived;
}

/* Algorithm 17 (ML-KEM.Encaps_internal). */
void lpqc_masked_ml_kem_encaps(masked_call *call, const lpqc_kem *kem, uint8_t *ct, uint8_t *ss,
                               const uint8_t *ek) {
    masker *const m = &call->m;
    ciphertext c = {0};
    c.out = ct;
    sponge_absorb(m->ctx, SHA3_256 | SPONGE_WHOLE, ek, kem->info.public_key_len, 0);
    sponge_squeeze(m->ctx, call->digest, SEED_LEN);
    word *const key = derive(m, call->input, call->digest), *const r = key + mask_pitch(m);
    encrypt(m, kem->params, &c, ek, call->input, r);
    lpqc_mask_open_string(m, ss, key);
}

/* Algorithm 18 (ML-KEM.Decaps_internal). Whether the ciphertext was rejected stays masked. */
void lpqc_masked_ml_kem_decaps(masked_call *call, const lpqc_kem *kem, uint8_t *ss,
                               const uint8_t *ct) {
    masker *const m = &call->m;
    const uint8_t *const ek = masked_public(call), *const hash = ek + kem->info.public_key_len;
    word *const message = mask_take_bits(m, 1), *const rejection = mask_take_bits(m, 1);
    const ciphertext c = {NULL, ct, mask_take_bits(m, 1)};

    DECLASSIFY(ek, call->key.public_len);
    decrypt(call, kem->params, message, ct);
    word *const key = derive(m, message, hash), *const r = key + mask_pitch(m);
    lpqc_mask_digest(m,
                     lpqc_mask_absorb(m, SHAKE256, call->input, 1, ct, kem->info.ciphertext_len, 0),
                     rejection, 1);
    lpqc_mask_zero(m, c.differs, 1);
    encrypt(m, kem->params, &c, ek, message, r);
    lpqc_mask_spread(m, c.differs);
    lpqc_mask_replace_if(m, key, rejection, c.differs);
    lpqc_mask_open_string(m, ss, key);
    lpqc_mask_release(m, message);
}

const lpqc_masked_kem lpqc_masked_ml_kem_512 = {&lpqc_ml_kem_512, 6};
const lpqc_masked_kem lpqc_masked_ml_kem_768 = {&lpqc_ml_kem_768, 7};
const lpqc_masked_kem lpqc_masked_ml_kem_1024 = {&lpqc_ml_kem_1024, 8};
