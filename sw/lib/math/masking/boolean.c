#include "math/masking/boolean.h"

#include <string.h>

static void swap(word **a, word **b) {
    word *const first = *a;
    *a = *b;
    *b = first;
}

void lpqc_mask_zero(const masker *m, word *out, uint32_t bits) {
    memset(out, 0, bits * mask_pitch(m) * sizeof(word));
}

void lpqc_mask_release(masker *m, word *first) {
    memset(first, 0, (size_t)(m->top - first) * sizeof(word));
    m->top = first;
}

HOT void lpqc_mask_copy(const masker *m, word *out, const word *a, uint32_t bits) {
    for (size_t at = 0; at != bits * mask_pitch(m); at += m->words) {
        lpqc_row_flip(out + at, a + at, 0, m->words);
    }
}

void lpqc_mask_copy_part(const masker *m, word *out, size_t out_words, const word *a,
                         size_t a_words, size_t words) {
    for (size_t i = 0; i < m->shares; i++) {
        lpqc_row_flip(out + i * out_words, a + i * a_words, 0, words);
    }
}

HOT void lpqc_mask_xor(const masker *m, word *out, const word *a, const word *b) {
    const size_t words = m->words, end = mask_pitch(m);
    for (size_t at = 0; at != end; at += words) {
        lpqc_row_xor(out + at, a + at, b + at, words);
    }
}

void lpqc_mask_not(const masker *m, word *x) {
    lpqc_row_flip(x, x, UINT32_MAX, m->words);
}

/* Adds a_i b_j to share i of out, for all i != j from `first` up to `end`. These count words, and
 * from `middle` on a and b change places. */
INLINE void add_cross_terms(masker *m, word *out, const word *a, const word *b, size_t first,
                            size_t middle, size_t end) {
    const size_t words = m->words;
    for (size_t i = first; i + words != end; i += words) {
        const word *const a_i = (i < middle ? a : b) + i, *const b_i = (i < middle ? b : a) + i;
        for (size_t j = i + words; j != end; j += words) {
            const word *const r = mask_random_row(m);
            lpqc_row_cross(out + i, a_i, (j < middle ? b : a) + j, r, words);
            lpqc_row_cross(out + j, (j < middle ? a : b) + j, b_i, r, words);
        }
    }
}

/* Each share's own term comes with its first cross term, which is one with share 0. */
HOT static void multiply(masker *m, row_product *start, word *out, const word *a, const word *b) {
    const size_t words = m->words, end = mask_pitch(m);
    for (size_t j = words; j != end; j += words) {
        const word *const r = mask_random_row(m);
        start(out + j, a + j, b + j, b, r, words);
        if (j == words) {
            start(out, a, b, b + j, r, words);
        } else {
            lpqc_row_cross(out, a, b + j, r, words);
        }
    }
    add_cross_terms(m, out, a, b, words, SIZE_MAX, end);
}

HOT void lpqc_mask_and(masker *m, word *out, const word *a, const word *b) {
    multiply(m, lpqc_row_and_cross, out, a, b);
}

/* a | b = a ^ b ^ ab, so it has the same cross terms. */
HOT void lpqc_mask_or(masker *m, word *out, const word *a, const word *b) {
    multiply(m, lpqc_row_or_cross, out, a, b);
}

HOT void lpqc_mask_refresh(masker *m, word *x) {
    const word *const end = x + mask_pitch(m);
    for (; x != end; x += m->words) {
        for (word *other = x + m->words; other != end; other += m->words) {
            const word *const r = mask_random_row(m);
            lpqc_row_xor(x, x, r, m->words);
            lpqc_row_xor(other, other, r, m->words);
        }
    }
}

void lpqc_mask_open(masker *m, word *x) {
    lpqc_mask_refresh(m, x);
    for (size_t i = 1; i < m->shares; i++) {
        lpqc_row_xor(x, x, x + i * m->words, m->words);
    }
}

void lpqc_mask_open_string(masker *m, uint8_t *out, word *x) {
    lpqc_mask_open(m, x);
    lpqc_row_move(out, (const uint8_t *)x, m->words * sizeof(word));
}

void lpqc_mask_replace_if(masker *m, word *x, word *y, const word *choice) {
    word *const change = mask_take_bits(m, 1);
    lpqc_mask_xor(m, y, y, x);
    lpqc_mask_and(m, change, y, choice);
    lpqc_mask_xor(m, x, x, change);
    m->top = change;
}

/* The majority of a, b and c is c ^ (a ^ c)(b ^ c). */
HOT void lpqc_mask_add(masker *m, word *sum, word *carry, const word *a, const word *b,
                       uint32_t bits) {
    const size_t pitch = mask_pitch(m);
    word *const left = mask_take_bits(m, 3), *const right = left + pitch;
    word *const product = right + pitch;
    for (size_t at = 0; at != bits * pitch; at += pitch) {
        lpqc_mask_xor(m, left, a + at, carry);
        lpqc_mask_xor(m, right, b + at, carry);
        if (sum != NULL) {
            lpqc_mask_xor(m, sum + at, left, b + at);
        }
        lpqc_mask_and(m, product, left, right);
        lpqc_mask_xor(m, carry, carry, product);
    }
    m->top = left;
}

/* From the bound's lowest set bit up, the verdict on the bits so far takes one AND or OR each. */
HOT void lpqc_mask_at_least(masker *m, word *out, const word *x, uint32_t bits, uint32_t bound) {
    const size_t pitch = mask_pitch(m);
    word *const spare = mask_take_bits(m, 1);
    uint32_t j = bit_length(bound & (0U - bound));
    const word *verdict = x + (j - 1) * pitch;
    if (j == bits) {
        lpqc_mask_copy(m, out, verdict, 1);
    }
    for (; j < bits; j++) {
        word *const next = (bits - j) & 1 ? out : spare;
        multiply(m, bound >> j & 1 ? lpqc_row_and_cross : lpqc_row_or_cross, next, x + j * pitch,
                 verdict);
        verdict = next;
    }
    m->top = spare;
}

/* Subtracts 2^k modulus wherever it fits, from the largest k down. */
void lpqc_mask_reduce(masker *m, word *x, uint32_t bits, uint32_t modulus, uint32_t multiples) {
    const size_t pitch = mask_pitch(m);
    word *const fits = mask_take_bits(m, bits + 2), *const carry = fits + pitch;
    word *const negated = carry + pitch;
    for (uint32_t k = bit_length(multiples - 1); k-- > 0;) {
        const uint32_t step = modulus << k, zeros = bit_length(step & (0U - step)) - 1;
        const uint32_t left = bit_length(step - 1);
        lpqc_mask_at_least(m, fits, x, bits, step);
        lpqc_mask_zero(m, carry, 1 + left);
        for (uint32_t j = zeros; j < left; j++) {
            if ((0U - step) >> j & 1) {
                lpqc_mask_copy(m, negated + j * pitch, fits, 1);
            }
        }
        word *const from = x + zeros * pitch;
        lpqc_mask_add(m, from, carry, from, negated + zeros * pitch, left - zeros);
        lpqc_mask_zero(m, x + left * pitch, bits - left);
        bits = left;
    }
    m->top = fits;
}

/* -x = ~x + 1. */
void lpqc_mask_negate_if(masker *m, word *x, uint32_t bits, const word *sign) {
    word *const room = mask_take_bits(m, 2), *carry = room, *next = room + mask_pitch(m);
    lpqc_mask_copy(m, carry, sign, 1);
    for (uint32_t j = 0; j < bits; j++, x += mask_pitch(m)) {
        lpqc_mask_xor(m, x, x, sign);
        if (j + 1 < bits) {
            lpqc_mask_and(m, next, x, carry);
        }
        lpqc_mask_xor(m, x, x, carry);
        swap(&carry, &next);
    }
    m->top = room;
}

void lpqc_mask_absolute(masker *m, word *x, uint32_t bits) {
    word *const sign = mask_take_bits(m, 1);
    lpqc_mask_copy(m, sign, x + (bits - 1) * mask_pitch(m), 1);
    lpqc_mask_negate_if(m, x, bits, sign);
    m->top = sign;
}

/* Adds a, which has Boolean shares in the rows from `first` to `middle`, and b, which has them from
 * there to `end`. Each is zero in the other's rows, so the adder of lpqc_mask_add shrinks to a half
 * adder on each share: a ^ c and b ^ c then consist of the sum's shares and the carry's. */
static void add_neighbours(masker *m, word *x, uint32_t bits, size_t first, size_t middle,
                           size_t end) {
    const size_t words = m->words, pitch = mask_pitch(m);
    word *const room = mask_take_bits(m, 2), *carry = room, *next = room + pitch;
    memset(carry + first, 0, (end - first) * sizeof(word));
    for (; bits > 1; bits--, x += pitch) {
        for (size_t j = first + words; j != end; j += words) {
            const word *const r = mask_random_row(m), *const other = (j < middle ? carry : x) + j;
            (j < middle ? lpqc_row_sum_cross : lpqc_row_carry_cross)(next + j, carry + j, x + j,
                                                                     carry + first, r, words);
            if (j == first + words) {
                lpqc_row_sum_cross(next + first, carry + first, x + first, other, r, words);
            } else {
                lpqc_row_cross(next + first, x + first, other, r, words);
            }
        }
        add_cross_terms(m, next, x, carry, first + words, middle, end);
        swap(&carry, &next);
    }
    for (size_t at = first; at != end; at += words) {
        lpqc_row_xor(x + at, x + at, carry + at, words);
    }
    m->top = room;
}

HOT void lpqc_mask_sum_shares(masker *m, word *x, uint32_t bits) {
    const size_t pitch = mask_pitch(m);
    for (size_t half = m->words; half < pitch; half *= 2) {
        for (size_t middle = half; middle < pitch; middle += 2 * half) {
            add_neighbours(m, x, bits, middle - half, middle,
                           middle + half < pitch ? middle + half : pitch);
        }
    }
}

/* The copy gets new shares, since the rotations make coefficients equal. */
HOT static void rotate(masker *m, word *out, const word *x, uint32_t distance) {
    for (size_t at = 0; at != mask_pitch(m); at += m->words) {
        lpqc_row_rotate(out + at, x + at, distance, m->words);
    }
    lpqc_mask_refresh(m, out);
}

void lpqc_mask_total(masker *m, word *x, uint32_t bits) {
    const size_t pitch = mask_pitch(m);
    for (uint32_t distance = 16 * m->words; distance != 0; distance >>= 1, bits++) {
        word *const moved = mask_take_bits(m, bits), *const carry = x + bits * pitch;
        for (size_t at = 0; at != bits * pitch; at += pitch) {
            rotate(m, moved + at, x + at, distance);
        }
        lpqc_mask_zero(m, carry, 1);
        lpqc_mask_add(m, x, carry, x, moved, bits);
        m->top = moved;
    }
}

void lpqc_mask_spread(masker *m, word *x) {
    word *const moved = mask_take_bits(m, 2), *const either = moved + mask_pitch(m);
    for (uint32_t distance = 16 * m->words; distance != 0; distance >>= 1) {
        rotate(m, moved, x, distance);
        lpqc_mask_or(m, either, x, moved);
        lpqc_mask_copy(m, x, either, 1);
    }
    m->top = moved;
}

uint32_t lpqc_mask_any(masker *m, const word *x) {
    const uint32_t words = m->words;
    m->words = ROW_STEP;
    word *const part = mask_take_bits(m, 3), *any = part + mask_pitch(m);
    word *next = any + mask_pitch(m);
    lpqc_mask_zero(m, part, 3); /* With shorter rows, one share would overwrite another of x. */
    lpqc_mask_copy_part(m, any, ROW_STEP, x, words, ROW_STEP);
    for (uint32_t at = ROW_STEP; at != words; at += ROW_STEP) {
        lpqc_mask_copy_part(m, part, ROW_STEP, x + at, words, ROW_STEP);
        lpqc_mask_or(m, next, any, part);
        swap(&any, &next);
    }
    for (uint32_t distance = 16 * ROW_STEP; distance != 0; distance >>= 1) {
        rotate(m, part, any, distance);
        lpqc_mask_or(m, next, any, part);
        swap(&any, &next);
    }
    lpqc_mask_open(m, any);
    m->words = words;
    m->top = part;
    return declassified(any[0] & 1);
}
