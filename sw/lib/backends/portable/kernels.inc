/* The kernels, written once for each kind of modulus. They work on four coefficients at a time.
 * The including file supplies:
 *
 *   coefficient, twiddle, twiddle_at
 *   times          x = x w in [0, q), for x below LAZY_LIMIT + 6q or 8q; below q if not lazy
 *   product        x = a b c in [0, q), for any coefficient a and b < q; TWIDDLE_FACTOR is 1 / c
 *   two_products   with HAS_SUMS, the same for a sum of two products
 *   reduce         with HAS_SUMS, x = x c in [0, q), for a sum of up to 16 products
 *   LAZY_LIMIT     the bound on values stored inside a transform; with 0, every step reduces
 *   KERNELS        the name to define */
#include <string.h>

#define LAZY (LAZY_LIMIT != 0)

INLINE modulus modulus_of(const lpqc_ring *ring) {
    return (modulus){ring->q, ring->reciprocal};
}

INLINE twiddle constant(const lpqc_ring *ring, size_t name) {
    return twiddle_at(ring->twiddles, ((size_t)1 << ring->layers) + name);
}

INLINE void scale(uint32_t x[4], twiddle w, modulus m) {
    times(x, (const twiddle[4]){w, w, w, w}, m);
}

/* x = a + b or a - b, from [0, q) to [0, q). x may be a or b. */
INLINE void combine(uint32_t x[4], const uint32_t a[4], const uint32_t b[4], uint32_t q,
                    const uint32_t mode) {
    if (LAZY) {
        STAGE(x, mode == POLY_ADD ? a[i] + b[i] - q : a[i] - b[i]);
        lift(x, q);
    } else {
        uint32_t taken[4];
        EACH_OF_4(taken[i] = mode == POLY_ADD ? q - b[i] : b[i]);
        subtract_mod(x, a, taken, q);
    }
}

#ifndef HAS_SUMS
INLINE void two_products(uint32_t x[4], const uint32_t a[4], const uint32_t b[4],
                         const uint32_t c[4], const uint32_t d[4], modulus m) {
    uint32_t y[4];
    product(x, a, b, m);
    product(y, c, d, m);
    combine(x, x, y, m.q, POLY_ADD);
}
#endif

#include "backends/portable/transforms.inc"

/* A factor is the polynomial times TWIDDLE_FACTOR. With pairs, its second slot has gamma times the
 * second coefficient of each pair, at that pair's index. All are in [0, q). */
static void prepare(const lpqc_ring *ring, void *dst, const void *src) {
    const modulus m = modulus_of(ring);
    const twiddle form = constant(ring, TWIDDLE_FACTOR);
    const size_t n = ring->n;
    const coefficient *in = src;
    coefficient *out = dst;
    uint32_t x[4];
    for (const coefficient *const end = in + n; in != end; in += 4, out += 4) {
        STAGE(x, in[i]);
        scale(x, form, m);
        EACH_OF_4(out[i] = (coefficient)x[i]);
    }
    if (ring->factor_slots == 2) {
        /* Neighbouring pairs have opposite gammas: the twiddle of the last layer, and minus it. */
        const uint32_t *const twiddles = ring->twiddles;
        in = dst;
        for (size_t node = n / 4; node < n / 2; node += 2, in += 8, out += 8) {
            twiddle w[4];
            EACH_OF_4(w[i] = twiddle_at(twiddles, node + i / 2));
            STAGE(x, in[2 * i + 1]);
            STAGE(x, i & 1 ? m.q - x[i] : x[i]);
            times(x, w, m);
            EACH_OF_4(out[2 * i] = (coefficient)x[i]);
        }
    }
}

INLINE void accumulate(coefficient *dst, const uint32_t old[4], uint32_t x[4], uint32_t q,
                       uint32_t mode) {
    if (mode == POLY_ADD) {
        combine(x, old, x, q, POLY_ADD);
    } else if (mode == POLY_SUBTRACT) {
        combine(x, old, x, q, POLY_SUBTRACT);
    }
    EACH_OF_4(dst[i] = (coefficient)x[i]);
}

INLINE void mac_in_mode(const lpqc_ring *ring, coefficient *dst, const coefficient *a,
                        const coefficient *b, const uint32_t mode) {
    const modulus m = modulus_of(ring);
    const size_t n = ring->n;
    const coefficient *const end = a + n;
    uint32_t x[4], y[4], z[4], old[4];
    if (ring->factor_slots == 2) {
        /* (y0 + y1 X)(z0 + z1 X) = y0 z0 + y1 gamma z1 + (y0 z1 + y1 z0) X. */
        do {
            STAGE(y, a[i]);
            STAGE(z, b[i]);
            const uint32_t evens[4] = {y[0], y[0], y[2], y[2]}, odds[4] = {y[1], y[1], y[3], y[3]};
            const uint32_t twisted[4] = {staged(b[n]), z[0], staged(b[n + 2]), z[2]};
            STAGE(old, mode == POLY_SET ? 0 : dst[i]);
            two_products(x, evens, z, odds, twisted, m);
            accumulate(dst, old, x, m.q, mode);
            dst += 4, a += 4, b += 4;
        } while (a != end);
        return;
    }
    do {
        STAGE(y, a[i]);
        STAGE(z, b[i]);
        STAGE(old, mode == POLY_SET ? 0 : dst[i]);
        product(x, y, z, m);
        accumulate(dst, old, x, m.q, mode);
        dst += 4, a += 4, b += 4;
    } while (a != end);
}

static void mac(const lpqc_ring *ring, void *dst, const void *a, const void *b, uint32_t mode) {
    if (mode == POLY_SET) {
        mac_in_mode(ring, dst, a, b, POLY_SET);
    } else if (mode == POLY_ADD) {
        mac_in_mode(ring, dst, a, b, POLY_ADD);
    } else {
        mac_in_mode(ring, dst, a, b, POLY_SUBTRACT);
    }
}

INLINE void add_in_mode(const lpqc_ring *ring, coefficient *dst, const coefficient *a,
                        const coefficient *b, const uint32_t mode) {
    const uint32_t q = ring->q;
    const coefficient *const end = a + ring->n;
    do {
        uint32_t x[4], y[4];
        STAGE(x, a[i]);
        STAGE(y, b[i]);
        accumulate(dst, x, y, q, mode);
        dst += 4, a += 4, b += 4;
    } while (a != end);
}

static void add(const lpqc_ring *ring, void *dst, const void *a, const void *b, uint32_t mode) {
    if (mode == POLY_ADD) {
        add_in_mode(ring, dst, a, b, POLY_ADD);
    } else {
        add_in_mode(ring, dst, a, b, POLY_SUBTRACT);
    }
}

/* The addend is a polynomial, or one number for every coefficient. */
INLINE void add_multiple(const lpqc_ring *ring, coefficient *out, const coefficient *addend,
                         uint32_t number, const coefficient *in, uint32_t scalar,
                         const int has_polynomial) {
    const modulus m = modulus_of(ring);
    uint32_t prepared[4] = {scalar, scalar, scalar, scalar};
    scale(prepared, constant(ring, TWIDDLE_FACTOR), m);
    const uint32_t factors[4] = {prepared[0], prepared[0], prepared[0], prepared[0]};
    for (const coefficient *const end = in + ring->n; in != end; in += 4, out += 4) {
        uint32_t x[4], y[4], old[4] = {number, number, number, number};
        STAGE(y, in[i]);
        if (has_polynomial) {
            STAGE(old, addend[i]);
            addend += 4;
        }
        product(x, y, factors, m);
        accumulate(out, old, x, m.q, POLY_ADD);
    }
}

static void add_scaled(const lpqc_ring *ring, void *dst, const void *a, const void *b,
                       uint32_t scalar) {
    add_multiple(ring, dst, a, 0, b, scalar, 1);
}

static void scale_and_add(const lpqc_ring *ring, void *dst, const void *src, uint32_t scalar,
                          uint32_t addend) {
    add_multiple(ring, dst, NULL, addend, src, scalar, 0);
}

#ifdef HAS_SUMS
static void dot(const lpqc_ring *ring, void *dst, const void *a, const void *b, uint32_t terms,
                uint32_t mode) {
    const modulus m = modulus_of(ring);
    const size_t n = ring->n, to_last = (terms - 1) * n;
    const coefficient *left = a, *right = b;
    coefficient *out = dst;
    for (const coefficient *const end = out + n; out != end; left += 4, right += 4, out += 4) {
        const coefficient *u = left + to_last, *v = right + to_last;
        uint32_t x[4], y[4], z[4];
        STAGE(y, u[i]);
        STAGE(z, v[i]);
        STAGE(x, short_product(y[i], z[i]));
        while (u != left) {
            u -= n, v -= n;
            STAGE(y, u[i]);
            STAGE(z, v[i]);
            STAGE(y, short_product(y[i], z[i]));
            STAGE(x, x[i] + y[i]);
        }
        reduce(x, m);
        STAGE(y, out[i]);
        accumulate(out, y, x, m.q, mode);
    }
}
#else
/* Within the limits of poly_dot, the sum fits two words, and the high one is below 2q. */
static void dot(const lpqc_ring *ring, void *dst, const void *a, const void *b, uint32_t terms,
                uint32_t mode) {
    const modulus m = modulus_of(ring);
    const size_t n = ring->n, to_end = terms * n;
    const uint32_t *left = a, *right = b;
    uint32_t *out = dst;
    for (const uint32_t *const end = out + n; out != end; left += 4, right += 4, out += 4) {
        uint32_t low[4] = {0}, high[4] = {0}, x[4], y[4];
        for (const uint32_t *u = left, *v = right; u != left + to_end; u += n, v += n) {
            uint32_t z[4];
            STAGE(x, u[i]);
            STAGE(y, v[i]);
            STAGE(z, low_product(x[i], y[i]));
            STAGE(x, high_product(x[i], y[i]));
            STAGE(low, low[i] + z[i]);
            STAGE(high, high[i] + x[i] + is_less(low[i], z[i]));
        }
        STAGE(low, low_product(low[i], m.reciprocal));
        STAGE(high, high[i] - m.q);
        STAGE(low, high_product(low[i], m.q));
        lift(high, m.q);
        STAGE(y, mode == POLY_SET ? 0 : out[i]);
        STAGE(x, mode == POLY_SUBTRACT ? high[i] - low[i] : low[i] - high[i]);
        lift(x, m.q);
        STAGE(x, y[i] - x[i]);
        lift(x, m.q);
        EACH_OF_4(out[i] = x[i]);
    }
}
#endif

const lpqc_kernels KERNELS = {
    .coefficient_size = sizeof(coefficient),
    .ntt = ntt,
    .intt = intt,
    .prepare = prepare,
    .mac = mac,
    .add = add,
    .add_scaled = add_scaled,
    .scale = scale_and_add,
    .dot = dot,
};
