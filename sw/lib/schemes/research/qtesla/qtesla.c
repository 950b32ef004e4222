/* qTESLA's parameter sets, and the message's representative. */
#include "schemes/research/qtesla/qtesla.h"

#include "generated/gaussians/gaussians.h"
#include "generated/rings/rings.h"
#include "generated/security.h"

/* mu is the hash of the message alone. */
static size_t start_mu(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *key, int is_public,
                       const lpqc_sig_options *options) {
    (void)key, (void)is_public, (void)options;
    sponge_absorb(ctx, ((const qtesla_params *)sig->params)->xof | SPONGE_START, NULL, 0, 0);
    return 0;
}

/* Two's complement, in a ring with the modulus p. */
#define SIGNED(bits, p)                                                                            \
    { FORMAT_PACKED(bits) | FORMAT_FLIP, .offset = (p) - (1U << ((bits)-1)) }

/* With m = floor((q - 1) / 2), cen(x) + m is a residue, and high(x) is the floor of
 * (cen(x) + 2^(d - 1) - 1) / 2^d. Adding 256 keeps that positive, and leaves its low byte. */
#define HIGH_BITS(q, p, d)                                                                         \
    &(const poly_rounding) {                                                                       \
        (p) - ((q)-1) / 2, 1, (uint32_t)((513ULL << ((d)-1)) - 1 - ((q)-1) / 2), (d)               \
    }

/* The two families differ in the bits of a secret coefficient, the bits from one candidate of
 * ExpandA to the next, the bytes of its later requests, and the lengths of g and mu. */
#define PROVABLE 8, 32, 160, 40, 40
#define HEURISTIC 9, 24, 168, 0, 64

/* clang-format off */
#define DESCRIPTOR(title, bits, ring_, p, power_, table, level, n_, k_, ell, h_, beta, d_, l_e,    \
                   l_s, blocks, kept, secret_bits, stride, later, g_len, mu_len_) {                \
    .info = {                                                                                      \
        .name = (title), .tier = LPQC_TIER_RESEARCH, .security_bits = (bits),                      \
        .public_key_len = (size_t)(n_) / 8 * (k_) * (ell) + SEED_LEN,                              \
        .secret_key_len = (size_t)(n_) / 8 * ((k_) + 1) * (secret_bits) + 2 * SEED_LEN + (g_len),  \
        .seed_len = SEED_LEN, .signature_len = (size_t)(n_) / 8 * ((beta) + 1) + SEED_LEN,         \
        .mu_len = (mu_len_),                                                                       \
    },                                                                                             \
    .params = &(const qtesla_params){                                                              \
        .n = (n_), .k = (k_), .h = (h_), .d = (d_), .q = MODULUS(p, power_), .power = (power_),    \
        .s_bound = (l_s), .e_bound = (l_e), .z_bound = (1U << (beta)) - (l_s),                     \
        .xof = SHAKE##level, .first_request = (size_t)168 * (blocks), .later_request = (later),    \
        .digest_len = (g_len), .gaussian = &lpqc_gaussian_qtesla_##table,                          \
        .uniform = {(power_) != 0 ? FORMAT_FIELDS(power_, 32)                                      \
                                  : FORMAT_FIELDS(ell, stride) | FORMAT_REJECT, .bound = (p)},     \
        .mask = {FORMAT_FIELDS((beta) + 1, 24) | FORMAT_REJECT,                                    \
                 .offset = (p) - ((1U << (beta)) - 1), .bound = (2U << (beta)) - 1},               \
        .secret = SIGNED(secret_bits, p), .sample = SIGNED(16, p), .z = SIGNED((beta) + 1, p),     \
        .t = {FORMAT_PACKED(ell) | FORMAT_CHECK | BAD_KEY, .bound = MODULUS(p, power_)},           \
        .high = {FORMAT_PACKED(8), .rounding = HIGH_BITS(MODULUS(p, power_), p, d_)},              \
        .low_offset = {(p) - (uint32_t)((256ULL << (d_)) % (p)), 1, 0, 0},                         \
    },                                                                                             \
    .ring = &lpqc_ring_##ring_,                                                                    \
    .polys = FIXED_POLYS(power_) + ((power_) != 0 ? WIDTH(power_) : 0),                            \
    .most_polys = FIXED_POLYS(power_) + ((k_) + (kept)) * WIDTH(power_),                           \
    .scratch_len = sizeof(qtesla_scratch) + (n_) * sizeof(int16_t), .mu_hash = &lpqc_shake##level, \
    .seeds_at = (size_t)(n_) / 8 * ((k_) + 1) * (secret_bits), .seeds_len = 2 * SEED_LEN,          \
    .keygen = FOR_SIGNERS(lpqc_qtesla_keygen), .sign = FOR_SIGNERS(lpqc_qtesla_sign),              \
    .check_secret_key = FOR_SIGNERS(lpqc_qtesla_check_secret_key),                                 \
    .start_mu = start_mu, .verify = lpqc_qtesla_verify,                                            \
}
#define MODULUS(p, power) ((power) != 0 ? 1U << (power) : (p))
#define QTESLA(...) DESCRIPTOR(__VA_ARGS__)

/* `kept` is how many polynomials of the key a signer may keep transformed. For p-III, more would
 * not fit 256 KiB of RAM in software.
 *
 *                  table  XOF     n  k  ell  h  beta  d   L_E   L_S  b_A kept */
#define SET_P_I     p_i,   128, 1024, 4, 29, 25, 19,  22,  554,  554, 108, 5, PROVABLE
#define SET_P_III   p_iii, 256, 2048, 5, 30, 40, 21,  24,  901,  901, 180, 1, PROVABLE
#define SET_I       i,     128,  512, 1, 23, 30, 20,  21, 1586, 1586,  19, 2, HEURISTIC
#define SET_III     iii,   256, 1024, 1, 24, 48, 21,  22, 1147, 1233,  38, 2, HEURISTIC

const lpqc_sig
    lpqc_qtesla_p_i =
        QTESLA("qTESLA-p-I", SECURITY_QTESLA_P_I, qtesla_p_i, RING_QTESLA_P_I_Q, 0, SET_P_I),
    lpqc_qtesla_p_iii =
        QTESLA("qTESLA-p-III", SECURITY_QTESLA_P_III, qtesla_p_iii, RING_QTESLA_P_III_Q, 0, SET_P_III),
    lpqc_qtesla_i =
        QTESLA("qTESLA-I", SECURITY_QTESLA_I, qtesla_i, RING_QTESLA_I_Q, 0, SET_I),
    lpqc_qtesla_iii =
        QTESLA("qTESLA-III", SECURITY_QTESLA_III, qtesla_iii, RING_QTESLA_III_Q, 0, SET_III),
    lpqc_qtesla_i_pot =
        QTESLA("qTESLA-I-pot", SECURITY_QTESLA_I_POT, crt_512, RING_CRT_512_Q, 22, SET_I),
    lpqc_qtesla_iii_pot =
        QTESLA("qTESLA-III-pot", SECURITY_QTESLA_III_POT, crt_1024, RING_CRT_1024_Q, 23, SET_III);
/* clang-format on */
