/* BLISS's parameter sets, from Table 3 of its paper, and the message's representative. */
#include "schemes/research/bliss/bliss.h"

#include "generated/gaussians/gaussians.h"
#include "generated/rejection_constants.h"
#include "generated/security.h"

#define VERSION 1U

const poly_format lpqc_bliss_centred = {FORMAT_PACKED(16), .offset = BLISS_Q - BLISS_ZERO};
const poly_format lpqc_bliss_public = {FORMAT_PACKED(BLISS_PUBLIC_BITS) | FORMAT_CHECK | BAD_KEY,
                                       .bound = BLISS_Q};

/* mu is the hash of the message alone. */
static size_t start_mu(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *key, int is_public,
                       const lpqc_sig_options *options) {
    (void)sig, (void)key, (void)is_public, (void)options;
    sponge_absorb(ctx, SHAKE256 | SPONGE_START, NULL, 0, 0);
    return 0;
}

/* A signature's length is one that more than 99 in 100 candidates fit. */
/* clang-format off */
#define BLISS(name_, set, sigma, ones_, twos_, kappa_, d_, b_2_, b_infinity_, bits, len) {         \
    .info = {                                                                                      \
        .name = "BLISS-" #name_, .tier = LPQC_TIER_RESEARCH,                                       \
        .security_bits = SECURITY_BLISS_##name_,                                                   \
        .public_key_len = BLISS_HEADER_LEN + BLISS_N / 8 * BLISS_PUBLIC_BITS,                      \
        .secret_key_len = BLISS_HEADER_LEN + BLISS_N / 8 * 2 * (bits),                             \
        .seed_len = SIG_SEED_LEN, .signature_len = (len), .mu_len = BLISS_MU_LEN,                  \
    },                                                                                             \
    .params = &(const bliss_params){                                                               \
        .header = VERSION << 4 | (set), .ones = (ones_), .twos = (twos_), .kappa = (kappa_),       \
        .d = (d_), .p = 2 * BLISS_Q >> (d_), .b_2 = (b_2_), .b_infinity = (b_infinity_),           \
        .secret = {FORMAT_PACKED(bits), .offset = BLISS_Q + 1 - (1U << ((bits)-1))},               \
        .gaussian = &lpqc_gaussian_##sigma, .rejection = &lpqc_rejection_##sigma,                  \
    },                                                                                             \
    .ring = &lpqc_ring_newhope_512, .polys = BLISS_POLYS, .most_polys = BLISS_POLYS,               \
    .scratch_len = sizeof(bliss_scratch), .mu_hash = &lpqc_shake256,                               \
    .keygen = FOR_SIGNERS(lpqc_bliss_keygen), .sign = FOR_SIGNERS(lpqc_bliss_sign),                \
    .check_secret_key = FOR_SIGNERS(lpqc_bliss_check_secret_key),                                  \
    .start_mu = start_mu, .verify = lpqc_bliss_verify,                                             \
}

/*                                      set sigma d1  d2 kappa  d    B_2  B_inf bits len */
const lpqc_sig lpqc_bliss_i  = BLISS(I,  1, 215, 154,  0,  23, 10, 12872, 2100,  2,  754);
const lpqc_sig lpqc_bliss_iv = BLISS(IV, 4, 271, 231, 31,  39,  8,  9901, 1613,  3,  851);
/* clang-format on */
