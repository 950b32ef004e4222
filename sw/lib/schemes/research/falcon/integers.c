/* Polynomials with small integer coefficients: to and from the ring, to reals, and their norms. */
#include "schemes/research/falcon/falcon.h"

static const poly_format words = {.layout = FORMAT_PACKED(16)};

void lpqc_falcon_load_residues(lpqc_context *ctx, poly dst, const uint16_t *residues) {
    poly_decode(ctx, dst, &words, (const uint8_t *)residues);
}

void lpqc_falcon_load(lpqc_context *ctx, poly dst, const int16_t *small) {
    uint16_t *const residues = public_of(ctx)->residues;
    lpqc_call_wait(ctx);
    for (size_t i = 0; i < N; i++) {
        const uint32_t x = (uint32_t)small[i];
        residues[i] = (uint16_t)(x + (Q & opaque(0U - (x >> 31))));
    }
    lpqc_falcon_load_residues(ctx, dst, residues);
}

void lpqc_falcon_load_factor(lpqc_context *ctx, factor dst, const int16_t *small) {
    lpqc_falcon_load(ctx, dst, small);
    poly_ntt(ctx, dst, dst);
    poly_prepare(ctx, dst, dst);
}

const uint16_t *lpqc_falcon_read_residues(lpqc_context *ctx, poly src) {
    poly_encode(ctx, (uint8_t *)public_of(ctx)->residues, &words, src);
    lpqc_call_wait(ctx);
    return public_of(ctx)->residues;
}

void lpqc_falcon_read(lpqc_context *ctx, int16_t *centred, poly src) {
    const uint16_t *const residues = lpqc_falcon_read_residues(ctx, src);
    for (size_t i = 0; i < N; i++) {
        centred[i] = (int16_t)(residues[i] - (Q & (0U - is_less(Q / 2, residues[i]))));
    }
}

void lpqc_falcon_transform(value *out, const int16_t *small) {
    for (size_t i = 0; i < N; i++) {
        *lpqc_fourier_coefficient(out, VALUES, i) = lpqc_real_of(small[i]);
    }
    lpqc_fourier_transform(out, VALUES);
}

/* Two squares are at most 2^31, so the sum cannot wrap without first setting its top bit. */
uint32_t lpqc_falcon_is_within(const int16_t *a, const int16_t *b, uint32_t bound) {
    uint32_t sum = 0, seen = 0;
    for (size_t i = 0; i < N; i++) {
        sum += low_product((uint32_t)a[i], (uint32_t)a[i]);
        sum += low_product((uint32_t)b[i], (uint32_t)b[i]);
        seen |= sum;
    }
    return is_less(sum, bound + 1) & ~seen >> 31;
}
