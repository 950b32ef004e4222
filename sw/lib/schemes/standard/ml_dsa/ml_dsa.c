/* ML-DSA's parameter sets, and the message's representative. */
#include "schemes/standard/ml_dsa/ml_dsa.h"

#include "generated/programs.h"
#include "generated/rings/rings.h"
#include "generated/security.h"

/* tr and the start of M': Algorithms 2 and 4, and line 6 of Algorithm 7. */
static size_t start_mu(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *key, int is_public,
                       const lpqc_sig_options *options) {
    static const uint32_t hash_algorithms[] = HASH_ALGORITHMS;
    const uint32_t is_digest = options->input != LPQC_INPUT_MESSAGE;
    const uint8_t *tr = key + SK_TR;
    if (is_public) {
        sponge_absorb(ctx, SHAKE256 | SPONGE_WHOLE, key, sig->info.public_key_len, 0);
        sponge_squeeze(ctx, scratch_of(ctx)->digest, HASH_LEN);
        tr = scratch_of(ctx)->digest;
    }
    sponge_absorb(ctx, SHAKE256 | SPONGE_START | SPONGE_TAIL(2), tr, HASH_LEN,
                  is_digest | (uint32_t)options->context_len << 8);
    sponge_absorb(ctx, SPONGE_TAIL(is_digest ? 4 : 0), options->context, options->context_len,
                  hash_algorithms[0]);
    if (is_digest) {
        sponge_absorb(ctx, SPONGE_TAIL(4), NULL, 0, hash_algorithms[1]);
        sponge_absorb(ctx, SPONGE_TAIL(3), NULL, 0,
                      hash_algorithms[2] | (uint32_t)options->input << 16);
    }
    return HASH_LEN + 2 + options->context_len + (is_digest ? HASH_ALGORITHM_LEN : 0);
}

#define ETA_BITS(eta) ((eta) == 2 ? 3 : 4)

/* HighBits(r) is floor((x - 1) / 2 gamma2) for x = (r + gamma2) mod q, and 0 for x = 0. The factor
 * is just below 2^48 / 2 gamma2, which takes the 1 off exact multiples and changes nothing else. */
#define HIGH_BITS(gamma2)                                                                          \
    &(const poly_rounding) {                                                                       \
        Q - (gamma2), (uint32_t)((1ULL << 47) / (gamma2)), 0, 48                                   \
    }

/* clang-format off */
#define DESCRIPTOR(set, signer, most, k_, l_, eta_, tau_, log_gamma1, buckets_, w1_bits, omega_,   \
                   lambda) {                                                                       \
    .info = {                                                                                      \
        .name = "ML-DSA-" #set, .tier = LPQC_TIER_STANDARD,                                        \
        .security_bits = SECURITY_ML_DSA_##set,                                                    \
        .public_key_len = SEED_LEN + (k_) * T1_LEN,                                                \
        .secret_key_len = SK_VECTORS + ((k_) + (l_)) * PACKED_LEN(ETA_BITS(eta_)) + (k_) * T0_LEN, \
        .seed_len = SEED_LEN,                                                                      \
        .signature_len = (lambda) / 4 + (l_) * PACKED_LEN((log_gamma1) + 1) + (omega_) + (k_),     \
        .mu_len = HASH_LEN, .max_context_len = 255,                                                \
    },                                                                                             \
    .params = &(const ml_dsa_params){                                                              \
        .k = (k_), .l = (l_), .eta = (eta_), .tau = (tau_), .omega = (omega_),                     \
        .gamma1 = 1U << (log_gamma1), .gamma2 = (Q - 1) / (2 * (buckets_)),                        \
        .buckets = (buckets_), .challenge_len = (lambda) / 4,                                      \
        .s = {FORMAT_PACKED(ETA_BITS(eta_)) | FORMAT_NEGATE | FORMAT_CHECK | BAD_KEY,              \
              .offset = (eta_), .bound = 2 * (eta_) + 1},                                          \
        .z = {FORMAT_PACKED((log_gamma1) + 1) | FORMAT_NEGATE, .offset = 1U << (log_gamma1)},      \
        .w1 = {FORMAT_PACKED(w1_bits), .rounding = HIGH_BITS((Q - 1) / (2 * (buckets_)))},         \
    },                                                                                             \
    .ring = &lpqc_ring_ml_dsa,                                                                     \
    .polys = ROW_POLYS(l_), .most_polys = most(k_, l_),                                            \
    .scratch_len = SCRATCH_LEN, .mu_hash = &lpqc_shake256, .mu_covers_key = 1,                     \
    .seeds_at = 0, .seeds_len = SK_VECTORS, .programs = {1, PROGRAM_ML_DSA_##set##_KEYGEN},        \
    .keygen = FALLBACK(FOR_SIGNERS(lpqc_ml_dsa_keygen)), .sign = FALLBACK(FOR_SIGNERS(signer)),    \
    .check_secret_key = FOR_SIGNERS(lpqc_ml_dsa_check_secret_key),                                 \
    .start_mu = start_mu, .verify = FALLBACK(lpqc_ml_dsa_verify),                                  \
}

/* The second is for nist/sign.h. It signs in little memory in any build, but only in software. */
#define ML_DSA(set, ...)                                                                           \
    const lpqc_sig lpqc_ml_dsa_##set = DESCRIPTOR(set, ML_DSA_SIGN, MOST_POLYS, __VA_ARGS__);      \
    const lpqc_sig lpqc_ml_dsa_##set##_lean_ =                                                     \
        DESCRIPTOR(set, lpqc_ml_dsa_sign_small, LEAN_POLYS, __VA_ARGS__)

/*    set  k  l eta tau log_gamma1 buckets w1_bits omega lambda */
ML_DSA(44, 4, 4,  2, 39,        17,     44,      6,   80,   128);
ML_DSA(65, 6, 5,  4, 49,        19,     16,      4,   55,   192);
ML_DSA(87, 8, 7,  2, 60,        19,     16,      4,   75,   256);
/* clang-format on */
