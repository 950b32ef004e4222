/* Rounding, distances and bound checks on whole polynomials. */
#include "backends/portable/codec.h"

/* The smallest n. */
#define PIECE 32U

void lpqc_round(const lpqc_ring *ring, void *dst, const void *src, const poly_rounding *rounding) {
    if (!is_narrow(ring)) {
        lpqc_values_round(dst, src, ring->n, rounding, ring->q);
        return;
    }
    for (size_t done = 0; done < ring->n; done += PIECE) {
        uint32_t values[PIECE];
        lpqc_values_widen(values, (const uint16_t *)src + done, PIECE);
        lpqc_values_round(values, values, PIECE, rounding, ring->q);
        lpqc_values_narrow((uint16_t *)dst + done, values, PIECE);
    }
}

INLINE void distances(void *dst, const void *src, size_t n, uint32_t centre, const int narrow) {
    for (size_t at = 0; at != n; at += 4) {
        uint32_t x[4], below[4];
        STAGE(x, narrow ? ((const uint16_t *)src)[at + i] : ((const uint32_t *)src)[at + i]);
        STAGE(below, 0U - is_less(x[i], centre));
        STAGE(x, ((x[i] - centre) ^ below[i]) - below[i]);
        if (narrow) {
            EACH_OF_4(((uint16_t *)dst)[at + i] = (uint16_t)x[i]);
        } else {
            EACH_OF_4(((uint32_t *)dst)[at + i] = x[i]);
        }
    }
}

void lpqc_distance(const lpqc_ring *ring, void *dst, const void *src, uint32_t centre) {
    if (is_narrow(ring)) {
        ON_CORTEX_M4(lpqc_m4_narrow_distance(dst, src, ring->n, centre),
                     distances(dst, src, ring->n, centre, 1));
    } else {
        distances(dst, src, ring->n, centre, 0);
    }
}

/* The bad values are one run, from bound to q - bound. */
uint32_t lpqc_exceeds_norm(const lpqc_ring *ring, const void *src, uint32_t bound) {
    const uint32_t len = ring->q + 1 - 2 * bound;
    if (!is_narrow(ring)) {
        return lpqc_values_any_in_run(src, ring->n, bound, len);
    }
    uint32_t found = 0;
    for (size_t done = 0; done < ring->n; done += PIECE) {
        uint32_t values[PIECE];
        lpqc_values_widen(values, (const uint16_t *)src + done, PIECE);
        found |= lpqc_values_any_in_run(values, PIECE, bound, len);
    }
    return found;
}
