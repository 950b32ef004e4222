/* The kernels of medium.c in the least code, for rings with no pairs. They are plain loops that
 * reduce at every step, and they work out each twiddle from the one before. */
#include "backends/kernels.h"

#if LEAST_CODE
#include <string.h>

/* All that ring->twiddles holds in this build: zeta and 2^-layers, each times R. */
enum { ROOT, SCALE };

/* From [-q, q) to [0, q). */
INLINE uint32_t lifted(uint32_t x, uint32_t q) {
    return x + (q & opaque(0U - (x >> 31)));
}

/* x y / R, for y < q. */
static NOINLINE uint32_t product(const lpqc_ring *ring, uint32_t x, uint32_t y) {
    const uint32_t excess = high_product(low_product(low_product(x, y), ring->reciprocal), ring->q);
    return lifted(high_product(x, y) - excess, ring->q);
}

static NOINLINE uint32_t combine(const lpqc_ring *ring, uint32_t old, uint32_t x, uint32_t mode) {
    return mode == POLY_SET ? x : lifted(mode == POLY_ADD ? old + x - ring->q : old - x, ring->q);
}

/* out = addend + in * multiplier / R. The addend moves on by `step` for each coefficient. */
static NOINLINE void add_multiple(const lpqc_ring *ring, uint32_t *out, const uint32_t *in,
                                  uint32_t multiplier, const uint32_t *addend, size_t step) {
    for (size_t i = 0; i != ring->n; i++, addend += step) {
        out[i] = combine(ring, *addend, product(ring, in[i], multiplier), POLY_ADD);
    }
}

static void multiply(const lpqc_ring *ring, void *dst, const void *src, uint32_t multiplier) {
    static const uint32_t zero = 0;
    add_multiple(ring, dst, src, multiplier, &zero, 0);
}

/* The twiddles of a layer are the odd powers of one root, if its blocks are taken in bit-reversed
 * order. The inverse takes them from the other end. */
static void layer(const lpqc_ring *ring, uint32_t *values, uint32_t number, int is_inverse) {
    const size_t len = ring->n >> 1 >> number;
    const uint32_t q = ring->q;
    uint32_t w = ring->twiddles[ROOT];
    for (uint32_t later = number + 1; later < ring->layers; later++) {
        w = product(ring, w, w);
    }
    const uint32_t step = product(ring, w, w);
    for (size_t block = 0, left = (size_t)1 << number; left != 0; left--) {
        uint32_t *x = values + (is_inverse ? ring->n - 2 * len - block : block);
        for (const uint32_t *const end = x + len; x != end; x++) {
            const uint32_t u = *x, v = is_inverse ? x[len] : product(ring, x[len], w);
            *x = lifted(u + v - q, q);
            x[len] = is_inverse ? product(ring, v - u + q, w) : lifted(u - v, q);
        }
        w = product(ring, w, step);
        size_t bit = ring->n;
        do {
            bit >>= 1;
            block ^= bit;
        } while (bit & ~block);
    }
}

static void ntt(const lpqc_ring *ring, void *dst, const void *src) {
    if (dst != src) {
        memcpy(dst, src, ring->n * sizeof(uint32_t));
    }
    for (uint32_t number = 0; number != ring->layers; number++) {
        layer(ring, dst, number, 0);
    }
}

static void intt(const lpqc_ring *ring, void *dst, const void *src) {
    multiply(ring, dst, src, ring->twiddles[SCALE]);
    for (uint32_t number = ring->layers; number-- != 0;) {
        layer(ring, dst, number, 1);
    }
}

static void prepare(const lpqc_ring *ring, void *dst, const void *src) {
    multiply(ring, dst, src, ring->r_squared);
}

static void mac(const lpqc_ring *ring, void *dst, const void *a, const void *b, uint32_t mode) {
    uint32_t *const out = dst;
    for (size_t i = 0; i != ring->n; i++) {
        const uint32_t x = product(ring, ((const uint32_t *)a)[i], ((const uint32_t *)b)[i]);
        out[i] = combine(ring, out[i], x, mode);
    }
}

static void dot(const lpqc_ring *ring, void *dst, const void *a, const void *b, uint32_t terms,
                uint32_t mode) {
    for (size_t at = 0; terms-- != 0; at += ring->n, mode |= POLY_ADD) {
        mac(ring, dst, (const uint32_t *)a + at, (const uint32_t *)b + at, mode);
    }
}

static void add(const lpqc_ring *ring, void *dst, const void *a, const void *b, uint32_t mode) {
    for (size_t i = 0; i != ring->n; i++) {
        ((uint32_t *)dst)[i] =
            combine(ring, ((const uint32_t *)a)[i], ((const uint32_t *)b)[i], mode);
    }
}

static void add_scaled(const lpqc_ring *ring, void *dst, const void *a, const void *b,
                       uint32_t scalar) {
    add_multiple(ring, dst, b, product(ring, scalar, ring->r_squared), a, 1);
}

static void scale(const lpqc_ring *ring, void *dst, const void *src, uint32_t scalar,
                  uint32_t addend) {
    add_multiple(ring, dst, src, product(ring, scalar, ring->r_squared), &addend, 0);
}

const lpqc_kernels lpqc_medium_kernels = {
    .coefficient_size = sizeof(uint32_t),
    .ntt = ntt,
    .intt = intt,
    .prepare = prepare,
    .mac = mac,
    .add = add,
    .add_scaled = add_scaled,
    .scale = scale,
    .dot = dot,
};
#endif
