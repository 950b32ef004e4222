/* The noise, the reconciliation and the sizes of each set. */
#include "base/words.h"
#include "generated/gaussians/gaussians.h"
#include "generated/moduli/moduli.h"
#include "generated/rings/rings.h"
#include "generated/security.h"
#include "math/reconcile.h"
#include "schemes/research/exchange/exchange.h"

static void gaussian(const lpqc_rq *rq, poly dst) {
    lpqc_gaussian_poly(rq->ctx, dst, &lpqc_gaussian_3_19);
}

/* The same distribution from Bos et al.'s table of 192-bit numbers, and a sign for each.
 *
 * A number's low 128 bits count only if its high 64 equal those of one of the 51 rows. So the
 * numbers form a square, and their low bits are the XOR of a value for the row and one for the
 * column. Any three of these are independent, and four numbers tie with a chance below 2^-197. That
 * takes three eighths of the sponge's output that 192 fresh bits would. */
#define PRECISE_PIECE ((size_t)512)
#define SIDE ((size_t)32)
#define LOW_WORDS 4U
#define HIGH_WORDS 2U
#define LIFT 64U

typedef struct {
    uint32_t rows[LOW_WORDS][SIDE], columns[LOW_WORDS][SIDE];
    uint32_t planes[(LOW_WORDS + HIGH_WORDS) * PRECISE_PIECE];
    int16_t magnitudes[SIDE * SIDE];
    uint8_t signs[SIDE * SIDE / 8];
} precise_scratch;

static NOINLINE void spread_low_words(precise_scratch *s, size_t first_row) {
    uint32_t *out = s->planes;
    for (size_t plane = 0; plane < LOW_WORDS; plane++) {
        for (size_t row = first_row; row < first_row + PRECISE_PIECE / SIDE; row++) {
            const uint32_t own = s->rows[plane][row], *column = s->columns[plane];
            for (const uint32_t *const end = out + SIDE; out != end; out += 4, column += 4) {
                uint32_t x[4];
                STAGE(x, column[i]);
                EACH_OF_4(out[i] = x[i] ^ own);
            }
        }
    }
}

/* The results are moved up by LIFT, so that none is negative. */
static NOINLINE void apply_signs(precise_scratch *s) {
    int16_t *x = s->magnitudes;
    for (size_t at = 0; at < sizeof s->signs; at++) {
        uint32_t bits = s->signs[at];
        for (const int16_t *const end = x + 8; x != end; x += 4, bits >>= 4) {
            uint32_t signs[4];
            STAGE(signs, opaque(0U - (bits >> i & 1)));
            EACH_OF_4(x[i] = (int16_t)(((uint32_t)x[i] ^ signs[i]) - signs[i] + LIFT));
        }
    }
}

/* The set claims 128 bits, so the long stream is SHAKE128's, from a seed. */
static void precise_gaussian(const lpqc_rq *rq, poly dst) {
    lpqc_context *const ctx = rq->ctx;
    precise_scratch *const s = (precise_scratch *)exchange_scratch_of(rq)->more;
    const poly_format lifted = {FORMAT_PACKED(16), .offset = ctx->ring_->q - LIFT};

    sponge_squeeze(ctx, s->signs, EXCHANGE_SEED_LEN);
    sponge_absorb(ctx, SHAKE128 | SPONGE_WHOLE, s->signs, EXCHANGE_SEED_LEN, 0);
    sponge_squeeze(ctx, s->signs, sizeof s->signs);
    sponge_squeeze(ctx, (uint8_t *)s->rows, sizeof s->rows);
    sponge_squeeze(ctx, (uint8_t *)s->columns, sizeof s->columns);
    lpqc_call_wait(ctx);
    for (size_t done = 0; done < SIDE * SIDE; done += PRECISE_PIECE) {
        sponge_squeeze(ctx, (uint8_t *)(s->planes + LOW_WORDS * PRECISE_PIECE),
                       HIGH_WORDS * PRECISE_PIECE * sizeof *s->planes);
        spread_low_words(s, done / SIDE);
        lpqc_gaussian_decode_planes(ctx, s->magnitudes + done, PRECISE_PIECE,
                                    &lpqc_gaussian_bcns_2015, s->planes);
    }
    apply_signs(s);
    lpqc_wipe_stack();
    poly_decode(ctx, dst, &lifted, (const uint8_t *)s->magnitudes);
}

/* Centred binomials add up: 8 coins against 8 at a time. */
static const poly_format psi_8 = {.layout = FORMAT_PACKED(16) | FORMAT_BINOMIAL};

static void psi_16(const lpqc_rq *rq, poly dst) {
    poly_decode(rq->ctx, dst, &psi_8, SPONGE);
    poly_add_decoded(rq->ctx, dst, &psi_8, SPONGE, POLY_ADD);
}

static void psi_24(const lpqc_rq *rq, poly dst) {
    psi_16(rq, dst);
    poly_add_decoded(rq->ctx, dst, &psi_8, SPONGE, POLY_ADD);
}

static void peikert_hint(const lpqc_rq *rq, uint8_t *hints, uint8_t *key, poly v,
                         const uint8_t *coins) {
    lpqc_poly_peikert_hint(rq->ctx, hints, key, v, rq->temporary, coins);
}

static void peikert_recover(const lpqc_rq *rq, uint8_t *key, poly v, const uint8_t *hints) {
    lpqc_poly_peikert_recover(rq->ctx, key, v, rq->temporary, hints);
}

static void ding_recover(const lpqc_rq *rq, uint8_t *key, poly v, const uint8_t *hints) {
    lpqc_poly_ding_extract(rq->ctx, key, v, rq->temporary, hints);
}

static void ding_hint(const lpqc_rq *rq, uint8_t *hints, uint8_t *key, poly v,
                      const uint8_t *coins) {
    lpqc_poly_ding_hint(rq->ctx, hints, v, rq->temporary, coins);
    ding_recover(rq, key, v, hints);
}

/* LPR encrypts: the key is the coins, and the hints are all of v + floor(q / 2) key. */
static void lpr_hint(const lpqc_rq *rq, uint8_t *hints, uint8_t *key, poly v,
                     const uint8_t *coins) {
    const poly_format whole = {.layout = FORMAT_PACKED(rq->modulus->bits)};
    poly_decode(rq->ctx, rq->temporary, &one_bit, coins);
    poly_encode(rq->ctx, key, &one_bit, rq->temporary);
    poly_add_scaled(rq->ctx, v, v, rq->temporary, rq->ctx->ring_->q / 2);
    poly_encode(rq->ctx, hints, &whole, v);
}

/* A bit is 1 if the difference is more than q / 4 from 0, which is Ding's hint with no coins. */
static void lpr_recover(const lpqc_rq *rq, uint8_t *key, poly v, const uint8_t *hints) {
    const poly_format checked = {FORMAT_PACKED(rq->modulus->bits) | FORMAT_CHECK |
                                     EXCHANGE_OUT_OF_RANGE,
                                 .bound = rq->ctx->ring_->q};
    poly_add_decoded(rq->ctx, v, &checked, hints, POLY_SUBTRACT);
    lpqc_poly_ding_hint(rq->ctx, key, v, rq->temporary, NULL);
}

static const exchange_reconciliation peikert = {peikert_hint, peikert_recover, .error_scale = 1};
static const exchange_reconciliation ding = {ding_hint, ding_recover, .error_scale = 2,
                                             .secret_seed_len = EXCHANGE_SEED_LEN};
static const exchange_reconciliation lpr = {lpr_hint, lpr_recover, .error_scale = 1};

/* Sizes in bytes, from n and the bits of a coefficient. */
#define SIZES(n, bits, public_seed, secret_seed, hint_bits, key)                                   \
    .public_key_len = (size_t)(n) / 8 * (bits) + (public_seed),                                    \
    .secret_key_len = (size_t)(n) / 8 * (bits) + (secret_seed),                                    \
    .ciphertext_len = (size_t)(n) / 8 * ((bits) + (hint_bits)), .shared_secret_len = (key)

#define SET(title, security, sizes, modulus, chain, temporaries, noise, reconciliation, more)      \
    {                                                                                              \
        .info = {.name = (title),                                                                  \
                 .tier = LPQC_TIER_RESEARCH,                                                       \
                 .security_bits = SECURITY_##security,                                             \
                 sizes,                                                                            \
                 .one_use = 1},                                                                    \
        .params = &(const exchange_parameters){&lpqc_modulus_##modulus, noise, &(reconciliation)}, \
        .ring = &lpqc_ring_##chain, .polys = EXCHANGE_POLYS(temporaries),                          \
        .scratch_len = sizeof(exchange_scratch) + (more), .keygen = lpqc_exchange_keygen,          \
        .encaps = lpqc_exchange_encaps, .decaps = lpqc_exchange_decaps,                            \
        .check_public_key = lpqc_exchange_check_public_key,                                        \
    }

#define BCNS(title, security, modulus, n, bits, noise, more)                                       \
    SET(title, security, SIZES(n, bits, 0, 0, 1, (n) / 8), modulus, crt_##n, 2, noise, peikert,    \
        more)
#define DXL(claim, n, bits)                                                                        \
    SET("DXL-" #claim, DXL_##claim, SIZES(n, bits, 0, EXCHANGE_SEED_LEN, 1, (n) / 8), dxl_##claim, \
        dxl_##claim, 1, gaussian, ding, 0)
#define LPR(claim, n, bits)                                                                        \
    SET("LPR-" #claim, LPR_##claim, SIZES(n, bits, 0, 0, bits, (n) / 8), lpr_##claim, lpr_##claim, \
        1, gaussian, lpr, 0)
#define NEWHOPE(title, security, n, noise)                                                         \
    SET(title, security, SIZES(n, 14, EXCHANGE_SEED_LEN, 0, 2, 32), newhope_##n, newhope_##n, 1,   \
        noise, lpqc_exchange_d4, sizeof(uint16_t) * (n))

const lpqc_kem lpqc_bcns15 =
    BCNS("BCNS15", BCNS_2015, bcns_2015, 1024, 32, precise_gaussian, sizeof(precise_scratch));
const lpqc_kem lpqc_bcns_91 = BCNS("BCNS-91", BCNS_91, bcns_91, 512, 26, gaussian, 0);
const lpqc_kem lpqc_bcns_180 = BCNS("BCNS-180", BCNS_180, bcns_180, 1024, 27, gaussian, 0);
const lpqc_kem lpqc_dxl_76 = DXL(76, 512, 30);
const lpqc_kem lpqc_dxl_150 = DXL(150, 1024, 32);
const lpqc_kem lpqc_lpr_100 = LPR(100, 512, 24);
const lpqc_kem lpqc_lpr_192 = LPR(192, 1024, 26);
const lpqc_kem lpqc_newhope_106 = NEWHOPE("NewHope-106", NEWHOPE_106, 512, psi_24);
const lpqc_kem lpqc_newhope_229 = NEWHOPE("NewHope-229", NEWHOPE_2016, 1024, psi_16);
