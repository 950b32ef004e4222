#include "math/masking/expansion.h"

#define N ((size_t)256)

/* Boolean shares of N packed fields. */
typedef struct {
    const word *first;
    size_t words; /* from one share to the next */
    poly_format format;
} fields;

static poly field_share(const masker *m, const void *state, uint32_t share) {
    const fields *const x = state;
    poly_decode(m->ctx, 0, &x->format, (const uint8_t *)(x->first + share * x->words));
    return 0;
}

/* Slicing moves bits and no more, so it suits Boolean shares too. */
static void slice(masker *m, word *out, const fields *x, uint32_t bits) {
    lpqc_mask_slice(m, out, (mask_source){field_share, x}, 0,
                    &(const slicing){bits, 1, {0, 1, 0, 0}, 0}, 1);
}

static fields squeeze_fields(masker *m, mask_sponge *sponge, uint32_t bits) {
    word *const stream = mask_take_bits(m, bits);
    lpqc_mask_squeeze(m, sponge, stream, N / 8 * bits);
    return (fields){stream, N / 32 * bits, {.layout = FORMAT_PACKED(bits)}};
}

/* Takes memory for the stream's next fields, as a masked number. */
static word *take_fields(masker *m, mask_sponge *sponge, uint32_t bits) {
    const fields stream = squeeze_fields(m, sponge, bits);
    word *const x = mask_take_bits(m, bits);
    slice(m, x, &stream, bits);
    return x;
}

/* out = minuend - x. The complement of x is 2^bits - 1 - x. */
static void subtract(masker *m, uint8_t *out, uint32_t minuend, word *x, uint32_t bits) {
    const uint32_t constant = m->ctx->ring_->q + minuend - low_bits(bits);
    for (uint32_t i = 0; i < m->shares; i++) {
        poly_scale(m->ctx, 0, 0, 0, i == 0 ? constant : 0);
        poly_encode(m->ctx, out + i * mask_share_len(m), &m->store, 0);
    }
    for (uint32_t j = 0; j < bits; j++) {
        lpqc_mask_not(m, x + j * mask_pitch(m));
    }
    lpqc_mask_to_arithmetic(m, out, x, bits, 0);
}

void lpqc_mask_subtract_fields(masker *m, uint8_t *out, mask_sponge sponge, uint32_t minuend,
                               uint32_t bits) {
    subtract(m, out, minuend, take_fields(m, &sponge, bits), bits);
    lpqc_mask_release(m, sponge.state);
}

/* Appends those of the next N half-bytes that are below `bound` to the `count` that are kept, one
 * to a byte, and returns the new count. Each share of `kept` has room for 2 N. */
static size_t keep_below(masker *m, word *kept, size_t count, mask_sponge *sponge, uint32_t bound) {
    static const poly_format bytes = {.layout = FORMAT_PACKED(8)};
    word *const start = m->top;
    const fields stream = squeeze_fields(m, sponge, 4);
    word *const x = mask_take_bits(m, 4), *const skipped = mask_take_bits(m, 1);
    slice(m, x, &stream, 4);
    lpqc_mask_at_least(m, skipped, x, 4, bound);
    lpqc_mask_open(m, skipped);
    DECLASSIFY(skipped, N / 8);

    size_t added = 0;
    for (uint32_t i = 0; i < m->shares; i++) {
        uint8_t *const share = (uint8_t *)kept + i * 2 * N + count;
        poly_encode(m->ctx, share, &bytes, field_share(m, &stream, i));
        lpqc_mask_scrub(m, 0);
        lpqc_call_wait(m->ctx);
        added = 0;
        for (size_t j = 0; j < N; j++) {
            if ((skipped[j / 32] >> j % 32 & 1) == 0) {
                lpqc_row_move(share + added++, share + j, 1);
            }
        }
    }
    lpqc_mask_release(m, start);
    return count + added;
}

void lpqc_mask_bounded(masker *m, uint8_t *out, mask_sponge sponge, uint32_t eta) {
    word *const kept = mask_take_bits(m, 16);
    for (size_t count = 0; count < N && !call_failed(m->ctx);) {
        count = keep_below(m, kept, count, &sponge, eta == 2 ? 15 : 9);
    }
    word *const b = mask_take_bits(m, 4);
    slice(m, b, &(const fields){kept, 2 * N / sizeof(word), {.layout = FORMAT_PACKED(8)}}, 4);
    if (eta == 2) {
        lpqc_mask_reduce(m, b, 4, 5, 3);
    }
    subtract(m, out, eta, b, eta == 2 ? 3 : 4);
    lpqc_mask_release(m, sponge.state);
}

/* With the bits of y inverted, the field has x - y + eta ones. */
void lpqc_mask_binomial(masker *m, uint8_t *out, mask_sponge sponge, uint32_t eta) {
    const size_t pitch = mask_pitch(m);
    word *const field = take_fields(m, &sponge, 2 * eta);
    word *const ones = mask_take_bits(m, 3), *const zero = mask_take_bits(m, 3);
    lpqc_mask_zero(m, ones, 6);
    for (uint32_t j = 0; j < 2 * eta; j++) {
        if (j >= eta) {
            lpqc_mask_not(m, field + j * pitch);
        }
        lpqc_mask_add(m, ones, field + j * pitch, ones, zero, bit_length(j + 1));
    }
    lpqc_mask_number_to_arithmetic(m, out, ones, 3, m->ctx->ring_->q - eta);
    lpqc_mask_release(m, sponge.state);
}
