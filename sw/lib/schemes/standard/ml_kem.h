/* ML-KEM, FIPS 203: what the plain and the masked code share. */
#ifndef LPQC_ML_KEM_H
#define LPQC_ML_KEM_H

#include "generated/rings/rings.h"
#include "math/compression.h"

#define Q RING_ML_KEM_Q
#define SEED_LEN ((size_t)32)
#define POLY_LEN ((size_t)384)
#define EK_LEN(k) ((k)*POLY_LEN + SEED_LEN)
#define DK_LEN(k) ((k)*POLY_LEN + EK_LEN(k) + 2 * SEED_LEN)

typedef struct {
    uint32_t k;
    const poly_format *eta1;
    const compression *du, *dv;
} parameters;

/* ByteEncode_12, and Algorithm 7 (SampleNTT). */
static const poly_format packed = {.layout = FORMAT_PACKED(12)};
static const poly_format uniform = {FORMAT_PACKED(12) | FORMAT_REJECT, .bound = Q};

/* Starts the stream of SampleNTT for one entry of A. */
static inline void start_xof(lpqc_context *ctx, const uint8_t *rho, uint32_t row, uint32_t column) {
    sponge_absorb(ctx, SHAKE128 | SPONGE_WHOLE | SPONGE_TAIL(2), rho, SEED_LEN, column | row << 8);
}

#endif
