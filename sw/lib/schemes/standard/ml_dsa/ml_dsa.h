/* ML-DSA, FIPS 204: what its parts share. */
#ifndef LPQC_ML_DSA_H
#define LPQC_ML_DSA_H

#include "base/secret.h"
#include "generated/rings/rings.h"
#include "ring/control.h"
#include "schemes/sig.h"

#define Q RING_ML_DSA_Q
#define N 256U
#define DROPPED_BITS 13U
#define MAX_K 8U

#define SEED_LEN ((size_t)32)
#define HASH_LEN ((size_t)64) /* tr, mu, rho' and rho'' */
#define PACKED_LEN(bits) ((size_t)N / 8 * (bits))
#define T1_LEN PACKED_LEN(10)
#define T0_LEN PACKED_LEN(DROPPED_BITS)

/* A secret key is rho, K, tr, s1, s2 and t0. */
#define SK_K SEED_LEN
#define SK_TR (2 * SEED_LEN)
#define SK_VECTORS (SK_TR + HASH_LEN)

/* Appendix C, as NIST's errata correct it: a key that is well formed needs more with probability
 * below 2^-256. */
#define MAX_ATTEMPTS 821U

#define BAD_KEY FLAG(0)
#define REJECTED FLAG(1)

typedef struct {
    uint32_t k, l, eta, tau, gamma1, gamma2, omega;
    uint32_t buckets; /* the values of HighBits */
    size_t challenge_len;
    poly_format s, z, w1; /* w1 has HighBits as its rounding */
} ml_dsa_params;

typedef struct {
    union {
        uint8_t seed[HASH_LEN];   /* rho' or rho'' */
        uint8_t digest[HASH_LEN]; /* tr, or the commitment's hash */
        uint8_t upwards[N / 8];   /* in verification, where a row's LowBits are positive */
    };
    uint8_t challenge[N / 4]; /* c + 1, in two bits each */
    uint8_t stream[24];       /* of SampleInBall, a piece at a time */
} ml_dsa_scratch;

/* What an operation keeps from one row of A to the next, besides its slots. */
typedef union {
    struct {
        lpqc_sponge_ hash; /* of t1 or w1 so far, since sampling A takes the sponge */
        uint8_t w1[PACKED_LEN(6) + 1];
    } row;
    uint32_t hints[MAX_K * N / 32]; /* the signer's, with a bit for each coefficient */
} ml_dsa_state;

/* The slots of key generation and verification, which go through A row by row: the row's sum, a
 * short-lived value, and what multiplies every row. That is s1, or z and then the challenge. */
#define ROW 0U
#define TERM 1U

/* The slots of signing: short-lived values, the challenge, and then the vectors. */
#define TEMPORARY(i) ((poly)(i))
#define CHALLENGE 3U
#define FIRST_VECTOR 4U

/* A coefficient that is stored as bytes, and the bytes of a polynomial. */
#define STORED_BITS 23U
#define STORED_LEN PACKED_LEN(STORED_BITS)

#if !LPQC_SMALL

#define KEEPS_FACTORS 1
#define FACTOR(j) (2U + (j))
#define SCRATCH_LEN (sizeof(ml_dsa_scratch) + sizeof(ml_dsa_state))
#define MOST_POLYS(k, l) (SIGNING_POLYS(k, l) + (k) * (l))
#define LEAN_POLYS(k, l) ROW_POLYS(l)
#define ML_DSA_SIGN lpqc_ml_dsa_sign

static inline ml_dsa_state *take_state(lpqc_context *ctx) {
    return (ml_dsa_state *)(ctx->scratch_ + sizeof(ml_dsa_scratch));
}

#else /* The small build makes each factor again for each row, and has a signer of its own. */

#define KEEPS_FACTORS 0
#define FACTOR(j) TERM
#define SCRATCH_LEN sizeof(ml_dsa_scratch)
#define MOST_POLYS(k, l) LEAN_POLYS(k, l)
/* As much room as the signer's k stored polynomials, its slot and its pieces. */
#define LEAN_POLYS(k, l) (((k)*STORED_LEN + PACKED_LEN(32) / 4 - 1) / PACKED_LEN(32) + 1U)
#define ML_DSA_SIGN lpqc_ml_dsa_sign_small

/* Null if the call has failed. Signing has no room for it, so it is not in the scratch memory. */
static inline ml_dsa_state *take_state(lpqc_context *ctx) {
    return lpqc_call_trade(ctx, ctx->polys_, sizeof(ml_dsa_state));
}

#endif

#define ROW_POLYS(l) (FACTOR(l) + 1U)
/* Signing keeps s1, s2, t0, w, y and y's transform, and as much of A as there is room for. */
#define SIGNING_POLYS(k, l) (FIRST_VECTOR + 3U * (k) + 3U * (l))

extern const poly_format lpqc_ml_dsa_uniform, lpqc_ml_dsa_t0;
extern const poly_format lpqc_ml_dsa_t1_of_t, lpqc_ml_dsa_t0_of_t; /* encode t by Power2Round */

static inline size_t format_len(const poly_format *format) {
    return PACKED_LEN(format_bits(format));
}

/* Where polynomial i of s1 and then s2 lies in a secret key. t0 follows them. */
static inline size_t secret_at(const ml_dsa_params *params, uint32_t i) {
    return SK_VECTORS + i * format_len(&params->s);
}

static inline ml_dsa_scratch *scratch_of(const lpqc_context *ctx) {
    return (ml_dsa_scratch *)ctx->scratch_;
}

/* Starts the stream of one entry of A: Algorithm 32 (ExpandA). */
static inline void start_matrix_entry(lpqc_context *ctx, const uint8_t *rho, uint32_t row,
                                      uint32_t column) {
    sponge_absorb(ctx, SHAKE128 | SPONGE_WHOLE | SPONGE_TAIL(2), rho, SEED_LEN, column | row << 8);
}

/* Starts the stream of one polynomial of ExpandS or ExpandMask. */
static inline void start_secret(lpqc_context *ctx, const uint8_t *seed, uint32_t nonce) {
    sponge_absorb(ctx, SHAKE256 | SPONGE_WHOLE | SPONGE_TAIL(2), seed, HASH_LEN, nonce);
}

/* low = LowBits(r) and high = HighBits(r): Algorithm 36 (Decompose). */
static inline void decompose(lpqc_context *ctx, const ml_dsa_params *params, poly high, poly low,
                             poly r) {
    poly_round(ctx, high, r, params->w1.rounding);
    poly_add_scaled(ctx, low, r, high, Q - 2 * params->gamma2);
}

/* Raises REJECTED unless every coefficient of z is below gamma1 - beta in magnitude. */
static inline void check_response(lpqc_context *ctx, const ml_dsa_params *params, poly z) {
    poly_check_norm(ctx, z, params->gamma1 - params->tau * params->eta, REJECTED);
}

/* TEMPORARY(0) = c times a polynomial, from its transform and the factor in CHALLENGE. */
static inline poly times_challenge(lpqc_context *ctx, poly transformed) {
    poly_mac(ctx, TEMPORARY(0), transformed, CHALLENGE, POLY_SET);
    poly_intt(ctx, TEMPORARY(0), TEMPORARY(0));
    return TEMPORARY(0);
}

/* Syncs, and returns whether the tests since the last sync have passed. That becomes public. */
static inline int none_rejected(lpqc_context *ctx) {
    return !declassified(flag_raised(lpqc_call_sync(ctx), REJECTED)) && !call_failed(ctx);
}

/* rows.c */

/* Says that FACTOR(j) holds entry j of the vector that lpqc_ml_dsa_row_product multiplies by. */
void lpqc_ml_dsa_keep_factor(lpqc_context *ctx, uint32_t j);

/* ROW = or += row i of A times that vector, in the transform domain. The vector's encoding is at
 * `encoded`. It may overwrite TERM. */
void lpqc_ml_dsa_row_product(lpqc_context *ctx, const ml_dsa_params *params, const uint8_t *rho,
                             uint32_t i, const poly_format *format, const uint8_t *encoded,
                             uint32_t mode);

/* SHAKE256 of `len` bytes, at most a block, and then of the rows. To add one, load `hash` into the
 * sponge, absorb the row's `len` bytes, and pause again. */
void lpqc_ml_dsa_start_hash(lpqc_context *ctx, lpqc_sponge_ *hash, const uint8_t *in, size_t len);
void lpqc_ml_dsa_pause_hash(lpqc_context *ctx, lpqc_sponge_ *hash, size_t len);

/* sampling.c */

/* Algorithm 29 (SampleInBall), into the scratch memory. */
void lpqc_ml_dsa_sample_in_ball(lpqc_context *ctx, const ml_dsa_params *params,
                                const uint8_t *seed);

/* dst = the transform of that challenge. */
void lpqc_ml_dsa_load_challenge(lpqc_context *ctx, poly dst);

/* hints.c */

/* Writes the hints of r = w - c s2 and c t0, and overwrites both. It may raise REJECTED. */
void lpqc_ml_dsa_make_hints(lpqc_context *ctx, const ml_dsa_params *params, uint32_t *hints, poly r,
                            poly ct0);

/* Syncs, and returns whether all k rows have passed. Only then does it write their encoding. */
int lpqc_ml_dsa_hints_pass(lpqc_context *ctx, const ml_dsa_params *params, uint8_t *out,
                           const uint32_t *hints);

/* Writes the encoding of UseHint(row i of the hints, ROW) to `w1`, which has a byte to spare. It
 * returns 0 if that row of their encoding `in` is malformed. The rows before it must have passed.
 */
int lpqc_ml_dsa_use_hints(lpqc_context *ctx, const ml_dsa_params *params, uint8_t *w1,
                          const uint8_t *in, uint32_t i);

/* The members of lpqc_sig. */

void lpqc_ml_dsa_keygen(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk, uint8_t *sk,
                        const uint8_t *seed);
void lpqc_ml_dsa_check_secret_key(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk,
                                  const uint8_t *sk);
void lpqc_ml_dsa_sign(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature, const uint8_t *sk,
                      const uint8_t *mu, const uint8_t *randomness);
void lpqc_ml_dsa_sign_small(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature,
                            const uint8_t *sk, const uint8_t *mu, const uint8_t *randomness);
void lpqc_ml_dsa_verify(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *signature,
                        const uint8_t *pk, const uint8_t *mu);

#endif
