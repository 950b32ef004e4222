/* The CPU's work on the sparse polynomials of a key. No branch or address depends on them. */
#include "schemes/research/bliss/bliss.h"

#define VALUE_MASK 7U

/* x if it is positive in two's complement, and else 0. */
INLINE uint32_t positive_part(uint32_t x) {
    return x & opaque((x >> 31) - 1);
}

/* -x if the mask is all ones, and x if it is zero. */
INLINE uint32_t negated_if(uint32_t x, uint32_t mask) {
    return (x ^ mask) - mask;
}

INLINE uint32_t sign_mask(uint32_t x) {
    return opaque(0U - (x >> 31));
}

/* A bitonic network, in rising order, for a count that is a power of two. */
static void sort(uint32_t *words, size_t count) {
    for (size_t size = 2; size <= count; size *= 2) {
        for (size_t step = size / 2, flip = size - 1; step != 0; flip = step /= 2) {
            for (size_t i = 0; i < count; i = ((i | step) + 1) & ~step) {
                const uint32_t a = words[i], b = words[i ^ flip];
                const uint32_t swap = (a ^ b) & (0U - is_less(b, a));
                words[i] = a ^ swap;
                words[i ^ flip] = b ^ swap;
            }
        }
    }
}

/* Each word carries a coefficient in its low bits, and sorting by the rest shuffles them. */
NOINLINE void lpqc_bliss_arrange(uint16_t *out, const bliss_params *params, bliss_scratch *s) {
    for (size_t i = 0; i < BLISS_N; i++) {
        const uint32_t magnitude = (uint32_t)(i < params->twos) + (i < params->twos + params->ones);
        const uint32_t value = negated_if(magnitude, opaque(0U - (s->sorted[i] & 1)));
        s->sorted[i] = (s->sorted[i] & ~VALUE_MASK) | (value + 2);
    }
    sort(s->sorted, BLISS_N);
    for (size_t i = 0; i < BLISS_N; i++) {
        out[i] = (uint16_t)((s->sorted[i] & VALUE_MASK) - 2 + BLISS_ZERO);
    }
}

NOINLINE uint32_t lpqc_bliss_has_weights(const bliss_params *params, const uint16_t *x) {
    uint32_t zeros = 0, up_to_one = 0, up_to_two = 0;
    for (size_t i = 0; i < BLISS_N; i++) {
        const uint32_t value = x[i] - BLISS_ZERO;
        zeros += is_less(value, 1);
        up_to_one += is_less(value + 1, 3);
        up_to_two += is_less(value + 2, 5);
    }
    const uint32_t wrong = ((up_to_one - zeros) ^ params->ones) |
                           ((up_to_two - up_to_one) ^ params->twos) | (up_to_two ^ BLISS_N);
    return is_less(wrong, 1);
}

/* Adds to sums[level] how far |x| lies above each level, or with a mask of ones takes that off.
 * Returns the least sum. */
static uint32_t add_excess(uint32_t *sums, uint32_t x, uint32_t mask) {
    uint32_t least = INT32_MAX, excess = negated_if(x, sign_mask(x));
    for (size_t level = 0; level < BLISS_LEVELS; level++) {
        sums[level] += negated_if(positive_part(excess), mask);
        least -= positive_part(least - sums[level]);
        excess = opaque(excess - 1);
    }
    return least;
}

/* N_kappa adds up the kappa greatest entries in each row of T = S^t S, and then the kappa greatest
 * of those sums (section 4.1). To sort every row would take forty times as long as this.
 *
 * The sum of a row's kappa greatest entries is the least, over all levels, of kappa times the level
 * plus each entry's excess over it. So to try only some levels can only overstate it.
 *
 * Row 0 holds t_0, a zero, and both t_k and -t_k for 0 < k < n / 2. Row k is row k - 1 with t_k in
 * place of -t_k, and row n - 1 - k has the same entries. */
NOINLINE uint32_t lpqc_bliss_n_kappa(const bliss_params *params, bliss_scratch *s) {
    const size_t rows = BLISS_N / 2;
    for (uint32_t level = 0; level < BLISS_LEVELS; level++) {
        s->sums[level] = level * params->kappa;
    }
    for (size_t k = 0; k < rows; k++) {
        s->sorted[0] = add_excess(s->sums, s->t[k] - BLISS_ZERO, 0);
    }
    for (size_t k = 1; k < rows; k++) {
        const uint32_t t = s->t[k] - BLISS_ZERO;
        s->sorted[k] = add_excess(s->sums, t, sign_mask(t));
    }
    sort(s->sorted, rows);
    uint32_t total = 0;
    for (size_t i = 0; i < params->kappa; i++) {
        total += s->sorted[rows - 1 - i / 2];
    }
    return total;
}
