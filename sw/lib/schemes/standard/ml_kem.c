/* ML-KEM, FIPS 203. */
#include "schemes/standard/ml_kem.h"

#include <string.h>

#include "base/secret.h"
#include "generated/programs.h"
#include "generated/security.h"
#include "ring/control.h"
#include "schemes/kem.h"

#define BAD_COEFFICIENT FLAG(0)
#define BAD_HASH FLAG(1)
#define BAD_CIPHERTEXT FLAG(2)

/* ByteEncode_d(Compress_d(x)), and the way back. */
static const compression bits_1 = COMPRESSION(Q, 1), bits_4 = COMPRESSION(Q, 4),
                         bits_5 = COMPRESSION(Q, 5), bits_10 = COMPRESSION(Q, 10),
                         bits_11 = COMPRESSION(Q, 11);
static const poly_format checked = {FORMAT_PACKED(12) | FORMAT_CHECK | BAD_COEFFICIENT, .bound = Q};
/* Algorithm 8 (SamplePolyCBD). */
static const poly_format eta_2 = {.layout = FORMAT_PACKED(4) | FORMAT_BINOMIAL};
static const poly_format eta_3 = {.layout = FORMAT_PACKED(6) | FORMAT_BINOMIAL};

typedef struct {
    uint8_t seed[2 * SEED_LEN];    /* d || z, or m */
    uint8_t derived[2 * SEED_LEN]; /* sigma, H(ek) || r, or K || r */
    uint8_t rejection[SEED_LEN];
} scratch;

/* Starts PRF(seed, nonce), the stream of SamplePolyCBD. */
static void start_prf(lpqc_context *ctx, const uint8_t *seed, uint32_t nonce) {
    sponge_absorb(ctx, SHAKE256 | SPONGE_WHOLE | SPONGE_TAIL(1), seed, SEED_LEN, nonce);
}

/* dst = NTT(SamplePolyCBD(PRF(seed, nonce))), with eta1. */
INLINE void sample_transformed(lpqc_context *ctx, const parameters *params, poly dst,
                               const uint8_t *seed, uint32_t nonce) {
    start_prf(ctx, seed, nonce);
    poly_decode(ctx, dst, params->eta1, SPONGE);
    poly_ntt(ctx, dst, dst);
}

/* The slots are a sum, and the transformed vector that the matrix multiplies: s, y or u. Each of
 * its entries is a factor of two slots. */
#define SUM 0U
#define POLYS(k) (VECTOR((k)-1) + 2U)

#if !LPQC_SMALL

#define VECTOR(j) (1U + 2U * (j))

INLINE void keep_s(lpqc_context *ctx, uint32_t j) {
    poly_prepare(ctx, VECTOR(j), VECTOR(j));
}

INLINE factor entry_of_s(lpqc_context *ctx, const uint8_t *dk, uint32_t j) {
    (void)ctx, (void)dk;
    return VECTOR(j);
}

INLINE void sample_y(lpqc_context *ctx, const parameters *params, const uint8_t *r) {
    for (uint32_t j = 0; j < params->k; j++) {
        sample_transformed(ctx, params, VECTOR(j), r, j);
        poly_prepare(ctx, VECTOR(j), VECTOR(j));
    }
}

INLINE factor entry_of_y(lpqc_context *ctx, const parameters *params, const uint8_t *r,
                         uint32_t j) {
    (void)ctx, (void)params, (void)r;
    return VECTOR(j);
}

#else /* The small build has room for one entry, and makes it again for each product. */

#define VECTOR(j) 1U

INLINE void keep_s(lpqc_context *ctx, uint32_t j) {
    (void)ctx, (void)j;
}

INLINE factor entry_of_s(lpqc_context *ctx, const uint8_t *dk, uint32_t j) {
    poly_decode(ctx, VECTOR(j), &packed, dk + j * POLY_LEN);
    poly_prepare(ctx, VECTOR(j), VECTOR(j));
    return VECTOR(j);
}

INLINE void sample_y(lpqc_context *ctx, const parameters *params, const uint8_t *r) {
    (void)ctx, (void)params, (void)r;
}

INLINE factor entry_of_y(lpqc_context *ctx, const parameters *params, const uint8_t *r,
                         uint32_t j) {
    sample_transformed(ctx, params, VECTOR(j), r, j);
    poly_prepare(ctx, VECTOR(j), VECTOR(j));
    return VECTOR(j);
}

#endif

/* Algorithm 13 (K-PKE.KeyGen). */
static void pke_keygen(lpqc_context *ctx, const parameters *params, uint8_t *ek, uint8_t *dk,
                       const uint8_t *d) {
    const uint32_t k = params->k;
    uint8_t *const rho = ek + k * POLY_LEN, *const sigma = ((scratch *)ctx->scratch_)->derived;

    sponge_absorb(ctx, SHA3_512 | SPONGE_WHOLE | SPONGE_TAIL(1), d, SEED_LEN, k);
    sponge_squeeze(ctx, rho, SEED_LEN);
    sponge_squeeze(ctx, sigma, SEED_LEN);
    DECLASSIFY(rho, SEED_LEN); /* part of ek */

    for (uint32_t j = 0; j < k; j++) {
        sample_transformed(ctx, params, VECTOR(j), sigma, j);
        poly_encode(ctx, dk + j * POLY_LEN, &packed, VECTOR(j));
        keep_s(ctx, j);
    }
    /* t = e + A s */
    for (uint32_t i = 0; i < k; i++) {
        sample_transformed(ctx, params, SUM, sigma, k + i);
        for (uint32_t j = 0; j < k; j++) {
            const factor s = entry_of_s(ctx, dk, j);
            start_xof(ctx, rho, i, j);
            poly_mac_decoded(ctx, SUM, &uniform, SPONGE, s, POLY_ADD);
        }
        poly_encode(ctx, ek + i * POLY_LEN, &packed, SUM);
    }
}

/* Compresses SUM to this place in `ct`, or with a null `ct` compares it with `expected`. */
INLINE void emit(lpqc_context *ctx, uint8_t *ct, const uint8_t *expected, size_t at,
                 const compression *bits) {
    if (ct != NULL) {
        poly_encode(ctx, ct + at, &bits->compress, SUM);
    } else {
        poly_compare(ctx, expected + at, &bits->compress, SUM, BAD_CIPHERTEXT);
    }
}

/* Algorithm 14 (K-PKE.Encrypt). */
static void encrypt(lpqc_context *ctx, const parameters *params, uint8_t *ct,
                    const uint8_t *expected, const uint8_t *ek, const uint8_t *m,
                    const uint8_t *r) {
    const uint32_t k = params->k;

    sample_y(ctx, params, r);
    /* u = A^T y + e1 */
    for (uint32_t i = 0; i < k; i++) {
        for (uint32_t j = 0; j < k; j++) {
            const factor y = entry_of_y(ctx, params, r, j);
            start_xof(ctx, ek + k * POLY_LEN, j, i);
            poly_mac_decoded(ctx, SUM, &uniform, SPONGE, y, j == 0 ? POLY_SET : POLY_ADD);
        }
        poly_intt(ctx, SUM, SUM);
        start_prf(ctx, r, k + i);
        poly_add_decoded(ctx, SUM, &eta_2, SPONGE, POLY_ADD);
        emit(ctx, ct, expected, i * params->du->len, params->du);
    }
    /* v = t^T y + e2 + mu */
    for (uint32_t j = 0; j < k; j++) {
        const factor y = entry_of_y(ctx, params, r, j);
        poly_mac_decoded(ctx, SUM, &checked, ek + j * POLY_LEN, y, j == 0 ? POLY_SET : POLY_ADD);
    }
    poly_intt(ctx, SUM, SUM);
    start_prf(ctx, r, 2 * k);
    poly_add_decoded(ctx, SUM, &eta_2, SPONGE, POLY_ADD);
    poly_add_decoded(ctx, SUM, &bits_1.decompress, m, POLY_ADD);
    emit(ctx, ct, expected, k * params->du->len, params->dv);
}

/* Algorithm 15 (K-PKE.Decrypt). It computes -w, which compresses to the same bit as w. */
static void decrypt(lpqc_context *ctx, const parameters *params, uint8_t *m, const uint8_t *dk,
                    const uint8_t *ct) {
    const uint32_t k = params->k;
    const factor u = VECTOR(0);

    for (uint32_t i = 0; i < k; i++) {
        poly_decode(ctx, u, &params->du->decompress, ct + i * params->du->len);
        poly_ntt(ctx, u, u);
        poly_prepare(ctx, u, u);
        poly_mac_decoded(ctx, SUM, &packed, dk + i * POLY_LEN, u, i == 0 ? POLY_SET : POLY_ADD);
    }
    poly_intt(ctx, SUM, SUM);
    poly_add_decoded(ctx, SUM, &params->dv->decompress, ct + k * params->du->len, POLY_SUBTRACT);
    poly_encode(ctx, m, &bits_1.compress, SUM);
}

/* Ends the operations, and fails the call if one of the key checks in `flags` did. Whether a key
 * is well formed is public. */
static uint32_t settle(lpqc_context *ctx, int check_coefficients, lpqc_status refusal) {
    const uint32_t flags = lpqc_call_settle(ctx);
    if (declassified(flag_raised(flags, BAD_HASH)) ||
        (check_coefficients && declassified(flag_raised(flags, BAD_COEFFICIENT)))) {
        call_fail(ctx, refusal);
    }
    return flags;
}

/* Algorithm 16 (ML-KEM.KeyGen_internal), from d || z. ek may be null. */
static void keygen_internal(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ek, uint8_t *dk,
                            const uint8_t *seed) {
    const parameters *params = kem->params;
    const size_t ek_len = EK_LEN(params->k);
    uint8_t *const own_ek = dk + params->k * POLY_LEN, *const hash = own_ek + ek_len;

    pke_keygen(ctx, params, own_ek, dk, seed);
    sponge_absorb(ctx, SHA3_256 | SPONGE_WHOLE, own_ek, ek_len, 0);
    sponge_squeeze(ctx, hash, SEED_LEN);
    lpqc_call_wait(ctx);
    DECLASSIFY(own_ek, ek_len + SEED_LEN); /* ek and its hash */
    memcpy(hash + SEED_LEN, seed + SEED_LEN, SEED_LEN);
    if (ek != NULL) {
        memcpy(ek, own_ek, ek_len);
    }
}

/* Algorithm 17 (ML-KEM.Encaps_internal), with the modulus check of section 7.2. */
static void encaps_internal(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ct, uint8_t *ss,
                            const uint8_t *ek, const uint8_t *m) {
    const parameters *params = kem->params;
    uint8_t *const hash = ((scratch *)ctx->scratch_)->derived, *const r = hash + SEED_LEN;

    sponge_absorb(ctx, SHA3_256 | SPONGE_WHOLE, ek, EK_LEN(params->k), 0);
    sponge_squeeze(ctx, hash, SEED_LEN);
    sponge_absorb(ctx, SHA3_512 | SPONGE_START, m, SEED_LEN, 0);
    sponge_absorb(ctx, SHA3_512 | SPONGE_FINISH, hash, SEED_LEN, 0);
    sponge_squeeze(ctx, ss, SEED_LEN);
    sponge_squeeze(ctx, r, SEED_LEN);
    encrypt(ctx, params, ct, NULL, ek, m, r);
    (void)settle(ctx, 1, LPQC_ERR_PUBLIC_KEY);
}

/* The hash check of section 7.3. */
static void check_hash(lpqc_context *ctx, uint32_t k, const uint8_t *ek) {
    sponge_absorb(ctx, SHA3_256 | SPONGE_WHOLE, ek, EK_LEN(k), 0);
    sponge_compare(ctx, ek + EK_LEN(k), SEED_LEN, BAD_HASH);
}

/* Algorithm 18 (ML-KEM.Decaps_internal). */
static void decaps_internal(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ss, const uint8_t *ct,
                            const uint8_t *dk) {
    const parameters *params = kem->params;
    scratch *s = (scratch *)ctx->scratch_;
    const uint8_t *ek = dk + params->k * POLY_LEN;
    const uint8_t *hash = ek + EK_LEN(params->k);
    const uint8_t *z = hash + SEED_LEN;

    DECLASSIFY(ek, EK_LEN(params->k) + SEED_LEN); /* ek and its hash */
    check_hash(ctx, params->k, ek);
    sponge_absorb(ctx, SHAKE256 | SPONGE_START, z, SEED_LEN, 0);
    sponge_absorb(ctx, SHAKE256 | SPONGE_FINISH, ct, kem->info.ciphertext_len, 0);
    sponge_squeeze(ctx, s->rejection, SEED_LEN);

    decrypt(ctx, params, s->seed, dk, ct);
    sponge_absorb(ctx, SHA3_512 | SPONGE_START, s->seed, SEED_LEN, 0);
    sponge_absorb(ctx, SHA3_512 | SPONGE_FINISH, hash, SEED_LEN, 0);
    sponge_squeeze(ctx, s->derived, sizeof s->derived);
    encrypt(ctx, params, NULL, ct, ek, s->seed, s->derived + SEED_LEN);

    const uint32_t flags = settle(ctx, 0, LPQC_ERR_SECRET_KEY);
    lpqc_select(ss, s->derived, s->rejection, SEED_LEN, flag_raised(flags, BAD_CIPHERTEXT));
}

/* Algorithm 19 (ML-KEM.KeyGen), unless the seed is given. */
static void keygen(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ek, uint8_t *dk,
                   const uint8_t *seed) {
    scratch *s = (scratch *)ctx->scratch_;
    if (seed == NULL) {
        lpqc_call_random(ctx, s->seed, sizeof s->seed);
        seed = s->seed;
    }
    if (!call_failed(ctx)) {
        keygen_internal(ctx, kem, ek, dk, seed);
    }
}

/* Algorithm 20 (ML-KEM.Encaps). */
static void encaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ct, uint8_t *ss,
                   const uint8_t *ek) {
    uint8_t *const m = ((scratch *)ctx->scratch_)->seed;
    lpqc_call_random(ctx, m, SEED_LEN);
    if (!call_failed(ctx)) {
        encaps_internal(ctx, kem, ct, ss, ek, m);
    }
}

static void check_vectors(lpqc_context *ctx, const uint8_t *in, uint32_t polys) {
    for (uint32_t i = 0; i < polys; i++) {
        poly_decode(ctx, SUM, &checked, in + i * POLY_LEN);
    }
}

static void check_public_key(lpqc_context *ctx, const lpqc_kem *kem, const uint8_t *ek) {
    const parameters *params = kem->params;
    check_vectors(ctx, ek, params->k);
    (void)settle(ctx, 1, LPQC_ERR_PUBLIC_KEY);
}

static void check_secret_key(lpqc_context *ctx, const lpqc_kem *kem, const uint8_t *dk) {
    const parameters *params = kem->params;
    check_vectors(ctx, dk, 2 * params->k);
    check_hash(ctx, params->k, dk + params->k * POLY_LEN);
    (void)settle(ctx, 1, LPQC_ERR_SECRET_KEY);
}

#define ML_KEM(title, bits, program, k, eta1, du, dv)                                              \
    {                                                                                              \
        .info = {.name = (title),                                                                  \
                 .tier = LPQC_TIER_STANDARD,                                                       \
                 .security_bits = (bits),                                                          \
                 .public_key_len = EK_LEN(k),                                                      \
                 .secret_key_len = DK_LEN(k),                                                      \
                 .seed_len = 2 * SEED_LEN,                                                         \
                 .ciphertext_len = (size_t)32 * ((k) * (du) + (dv)),                               \
                 .shared_secret_len = SEED_LEN},                                                   \
        .params = &(const parameters){k, &eta_##eta1, &bits_##du, &bits_##dv},                     \
        .ring = &lpqc_ring_ml_kem, .polys = POLYS(k), .scratch_len = sizeof(scratch),              \
        .keygen = FALLBACK(keygen), .encaps = FALLBACK(encaps),                                    \
        .decaps = FALLBACK(decaps_internal), .check_public_key = check_public_key,                 \
        .check_secret_key = check_secret_key, .stack_depth = 864, .programs = {1, (program)},      \
    }

const lpqc_kem lpqc_ml_kem_512 =
    ML_KEM("ML-KEM-512", SECURITY_ML_KEM_512, PROGRAM_ML_KEM_512_KEYGEN, 2, 3, 10, 4);
const lpqc_kem lpqc_ml_kem_768 =
    ML_KEM("ML-KEM-768", SECURITY_ML_KEM_768, PROGRAM_ML_KEM_768_KEYGEN, 3, 2, 10, 4);
const lpqc_kem lpqc_ml_kem_1024 =
    ML_KEM("ML-KEM-1024", SECURITY_ML_KEM_1024, PROGRAM_ML_KEM_1024_KEYGEN, 4, 2, 11, 5);
