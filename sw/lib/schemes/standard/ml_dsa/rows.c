/* What key generation and verification share as they go through A row by row. */
#include "schemes/standard/ml_dsa/ml_dsa.h"

static void make_factor(lpqc_context *ctx, poly slot) {
    poly_ntt(ctx, slot, slot);
    poly_prepare(ctx, slot, slot);
}

void lpqc_ml_dsa_keep_factor(lpqc_context *ctx, uint32_t j) {
    (void)j;
    if (KEEPS_FACTORS) {
        make_factor(ctx, FACTOR(j));
    }
}

void lpqc_ml_dsa_row_product(lpqc_context *ctx, const ml_dsa_params *params, const uint8_t *rho,
                             uint32_t i, const poly_format *format, const uint8_t *encoded,
                             uint32_t mode) {
    for (uint32_t j = 0; j < params->l; j++, mode = POLY_ADD) {
        if (!KEEPS_FACTORS) {
            poly_decode(ctx, FACTOR(j), format, encoded + j * format_len(format));
            make_factor(ctx, FACTOR(j));
        }
        start_matrix_entry(ctx, rho, i, j);
        poly_mac_decoded(ctx, ROW, &lpqc_ml_dsa_uniform, SPONGE, FACTOR(j), mode);
    }
}

void lpqc_ml_dsa_start_hash(lpqc_context *ctx, lpqc_sponge_ *hash, const uint8_t *in, size_t len) {
    hash->rate_ = sponge_rate_bytes(SHAKE256);
    hash->position_ = 0;
    sponge_absorb(ctx, SHAKE256 | SPONGE_START, in, len, 0);
    lpqc_ml_dsa_pause_hash(ctx, hash, len);
}

void lpqc_ml_dsa_pause_hash(lpqc_context *ctx, lpqc_sponge_ *hash, size_t len) {
    sponge_store(ctx, hash);
    /* The subtraction is opaque, or the compiler would divide. */
    for (hash->position_ += (uint32_t)len; hash->position_ >= hash->rate_;) {
        hash->position_ -= opaque(hash->rate_);
    }
}
