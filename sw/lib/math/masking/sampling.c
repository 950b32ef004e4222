#include "math/masking/sampling.h"

#include <string.h>

typedef struct {
    uint8_t *out;
    uint32_t bits, nonce;
} uniform_state;

/* Draws a share modulo 2^bits, and stores its part of the result. */
static poly uniform_share(const masker *m, const void *state, uint32_t index) {
    const uniform_state *const s = state;
    const poly_format field = {.layout = FORMAT_PACKED(s->bits)};
    const poly_format negated = {FORMAT_PACKED(m->bits) | FORMAT_NEGATE,
                                 .offset = m->lift + (index == 0 ? 1U << (s->bits - 1) : 0)};
    lpqc_mask_start_secret(m, index, s->nonce);
    if (index != 0) {
        /* The lanes still hold the last rows of the share before, and would next take those that
         * the encoder leaves of this one. The slot is clear, so this fills them with zeros. */
        lpqc_mask_scrub(m, 0);
    }
    poly_decode(m->ctx, 0, &field, SPONGE);
    poly_encode(m->ctx, s->out + index * mask_share_len(m), &negated, 0);
    return 0;
}

/* Random numbers are already shares of a uniform one, modulo 2^bits. For another modulus, only the
 * carries out of their sum must be converted and taken off. */
/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the state */
void lpqc_mask_uniform(masker *m, uint8_t *out, uint32_t bits) {
    const uniform_state state = {out, bits, m->secrets++};
    const uint32_t width = bits + carry_bits(m) < m->bits ? bits + carry_bits(m) : m->bits;
    word *const sum = mask_take_bits(m, width);
    lpqc_mask_slice(m, sum, (mask_source){uniform_share, &state}, 0,
                    &(const slicing){width, 1, {0, 1, 0, 0}, 0}, 1);
    lpqc_mask_sum_shares(m, sum, width);
    lpqc_mask_to_arithmetic(m, out, sum + bits * mask_pitch(m), width - bits, bits);
    m->top = sum;
}

static uint32_t precision(const lpqc_gaussian *table) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < table->words; i++) {
        bits += bit_length(table->limbs[i].mask);
    }
    return bits;
}

/* Adds `chosen` to each bit of `row` that is set in 2^bits - T, for threshold `index` from 0. */
static void select_row(const masker *m, word *row, const word *chosen, const lpqc_gaussian *table,
                       uint32_t index) {
    /* The table ends with the widest rows, which are those of the first thresholds. */
    const uint32_t *group = table->rows;
    const size_t pitch = mask_pitch(m);
    uint32_t width = 1, later = table->largest;
    for (;; width++) {
        const uint32_t pairs = table->limbs[width - 1].pairs;
        const uint32_t *const end = group + 2 * width * pairs;
        later -= pairs != 0 ? 2 * pairs - (end[-1] == 0) : 0;
        if (index >= later) {
            break;
        }
        group = end;
    }
    index -= later;
    const uint32_t *limb = group + (index & ~1U) * width + (index & 1);
    for (uint32_t i = 0; i < width; i++, limb += 2) {
        for (uint32_t left = table->limbs[i].mask, bits = *limb; left != 0;
             left >>= 1, bits >>= 1) {
            if (bits & 1) {
                lpqc_mask_xor(m, row, row, chosen);
            }
            row += pitch;
        }
    }
}

/* A binary search. Bit k of `is` says whether the magnitude's bits
 * so far make 2k. Exactly one is set, so choosing the next threshold takes no AND. */
void lpqc_mask_search(masker *m, word *magnitude, const word *u, const lpqc_gaussian *table) {
    const size_t pitch = mask_pitch(m);
    const uint32_t bits = precision(table);
    word *const row = mask_take_bits(m, bits), *const is =
                                                   mask_take_bits(m, table->largest / 2 + 1);
    lpqc_mask_zero(m, is, 1);
    lpqc_mask_not(m, is);
    for (uint32_t j = bit_length(table->largest); j-- > 0;) {
        const uint32_t step = 1U << j;
        word *const bit = magnitude + j * pitch;
        lpqc_mask_zero(m, row, bits);
        for (uint32_t k = 0; k + step <= table->largest; k += 2 * step) {
            select_row(m, row, is + k / 2 * pitch, table, k + step - 1);
        }
        lpqc_mask_zero(m, bit, 1);
        lpqc_mask_add(m, NULL, bit, u, row, bits);
        for (uint32_t k = 0; j != 0 && k + step <= table->largest; k += 2 * step) {
            word *const lower = is + k / 2 * pitch, *const upper = lower + step / 2 * pitch;
            lpqc_mask_and(m, upper, lower, bit);
            lpqc_mask_xor(m, lower, lower, upper);
        }
    }
    m->top = row;
}

size_t lpqc_mask_gaussian_room(const lpqc_gaussian *table) {
    return ROW_STEP *
           (size_t)(2 * precision(table) + gaussian_bits(table) + table->largest / 2 + 5);
}

/* It works on short rows, since the search has several hundred masked bits. */
void lpqc_mask_gaussian(masker *m, word *x, const lpqc_gaussian *table) {
    const uint32_t words = m->words, random_bits = precision(table) + 1,
                   bits = gaussian_bits(table);
    m->words = ROW_STEP;
    const size_t pitch = mask_pitch(m);
    word *const u = mask_take_bits(m, random_bits + bits), *const sample = u + random_bits * pitch;
    for (uint32_t at = 0; at != words; at += ROW_STEP, m->secrets++) {
        lpqc_mask_zero(m, u, random_bits + bits);
        for (uint32_t i = 0; i < m->shares; i++) {
            lpqc_mask_start_secret(m, i, m->secrets);
            for (word *row = u + i * ROW_STEP; row < sample; row += pitch) {
                sponge_squeeze(m->ctx, (uint8_t *)row, ROW_STEP * sizeof(word));
            }
        }
        (void)lpqc_call_sync(m->ctx);
        lpqc_mask_search(m, sample, u, table);
        lpqc_mask_negate_if(m, sample, bits, sample - pitch);
        for (uint32_t j = 0; j < bits; j++) {
            lpqc_mask_copy_part(m, x + j * m->shares * words + at, words, sample + j * pitch,
                                ROW_STEP, ROW_STEP);
        }
    }
    m->words = words;
    m->top = u;
}

/* difference = x - t and reaches = whether x >= t, from the complement of t. */
static void subtract(masker *m, word *difference, word *reaches, const word *x, const word *not_t,
                     uint32_t bits) {
    lpqc_mask_zero(m, reaches, 1);
    lpqc_mask_not(m, reaches);
    lpqc_mask_add(m, difference, reaches, x, not_t, bits);
}

/* If t is the count-th largest magnitude, the largest add up to count t and all that exceeds t. A
 * binary search finds t, in every coefficient alike. */
uint32_t lpqc_mask_is_small(masker *m, const word *x, uint32_t bits, uint32_t count,
                            uint32_t bound) {
    const size_t pitch = mask_pitch(m);
    const uint32_t log_n = bit_length(16 * m->words);
    word *const magnitude = mask_take_bits(m, bits);
    lpqc_mask_copy(m, magnitude, x, bits);
    lpqc_mask_absolute(m, magnitude, bits--);
    word *const not_t = mask_take_bits(m, bits), *const sum = mask_take_bits(m, bits + log_n);
    word *const bit = magnitude + bits * pitch;

    lpqc_mask_zero(m, not_t, bits);
    for (uint32_t j = 0; j < bits; j++) {
        lpqc_mask_not(m, not_t + j * pitch);
    }
    for (uint32_t j = bits; j-- > 0;) {
        lpqc_mask_not(m, not_t + j * pitch);
        subtract(m, NULL, sum, magnitude, not_t, bits);
        lpqc_mask_total(m, sum, 1);
        lpqc_mask_at_least(m, not_t + j * pitch, sum, 1 + log_n, count);
        lpqc_mask_not(m, not_t + j * pitch);
    }

    subtract(m, magnitude, bit, magnitude, not_t, bits);
    for (uint32_t j = 0; j < bits; j++) {
        lpqc_mask_and(m, sum + j * pitch, magnitude + j * pitch, bit);
        lpqc_mask_not(m, not_t + j * pitch);
    }
    /* The first `count` coefficients add t. The result is at most the largest magnitude. */
    for (uint32_t at = 0; at < m->words; at++) {
        const uint32_t left = count > 32 * at ? count - 32 * at : 0;
        bit[at] = left < 32 ? (1U << left) - 1 : UINT32_MAX;
    }
    for (word *row = not_t; row != not_t + bits * pitch; row += m->words) {
        lpqc_row_and(row, row, bit, m->words);
    }
    lpqc_mask_zero(m, bit, 1);
    lpqc_mask_add(m, sum, bit, sum, not_t, bits);
    lpqc_mask_total(m, sum, bits);
    lpqc_mask_at_least(m, bit, sum, bits + log_n, bound + 1);
    const uint32_t too_large = lpqc_mask_any(m, bit);
    m->top = magnitude;
    return too_large ^ 1;
}
