/* Residues are times R here, so that nothing divides. */
#include "ring/derived.h"

#include "base/words.h"

#define LEAST_DEGREE 32U
#define MOST_DEGREE 2048U

uint32_t lpqc_derive_product(const lpqc_ring *ring, uint32_t a, uint32_t b) {
    const uint32_t high = high_product(a, b);
    const uint32_t excess = high_product(low_product(low_product(a, b), ring->reciprocal), ring->q);
    return high - excess + (high < excess ? ring->q : 0);
}

static uint32_t times_r(const lpqc_ring *ring, uint32_t x) {
    return lpqc_derive_product(ring, x, ring->r_squared);
}

static uint32_t power(const lpqc_ring *ring, uint32_t base, uint32_t exponent) {
    uint32_t result = ring->r;
    for (; exponent != 0; exponent >>= 1, base = lpqc_derive_product(ring, base, base)) {
        result = exponent & 1 ? lpqc_derive_product(ring, result, base) : result;
    }
    return result;
}

static int is_minus_one(const lpqc_ring *ring, uint32_t x) {
    return x == ring->q - ring->r;
}

/* x 2^32 mod q. */
static uint32_t shifted_a_word(uint32_t x, uint32_t q) {
    for (uint32_t i = 0; i != 32; i++) {
        x = x >= q - x ? x - (q - x) : x + x;
    }
    return x;
}

/* Newton's method: an odd q is its own inverse modulo 8, and each step doubles the good bits. */
static uint32_t inverse_modulo_r(uint32_t q) {
    uint32_t inverse = q;
    for (uint32_t i = 0; i != 4; i++) {
        inverse = low_product(inverse, 2 - low_product(q, inverse));
    }
    return inverse;
}

/* One round of Miller and Rabin's test. */
static int is_probable_prime(const lpqc_ring *ring, uint32_t base) {
    uint32_t exponent = ring->q - 1, x;
    do {
        exponent >>= 1;
        x = power(ring, times_r(ring, base), exponent);
    } while (x == ring->r && !(exponent & 1));
    return x == ring->r || is_minus_one(ring, x);
}

/* No composite number below 2^32 passes for all three bases. */
static int is_prime(const lpqc_ring *ring) {
    return is_probable_prime(ring, 2) && is_probable_prime(ring, 7) && is_probable_prime(ring, 61);
}

static int is_root(const lpqc_ring *ring, uint32_t x) {
    return is_minus_one(ring, power(ring, x, 1U << ring->layers));
}

/* A number that is no square gives one root, and the others are its odd powers. */
static uint32_t least_root(const lpqc_ring *ring) {
    uint32_t root, base = 1;
    do {
        root = power(ring, times_r(ring, ++base), ring->q >> (ring->layers + 1));
    } while (!is_root(ring, root));
    const uint32_t square = lpqc_derive_product(ring, root, root);
    uint32_t least = ring->q, value = lpqc_derive_product(ring, root, 1);
    for (uint32_t i = 0; i != 1U << ring->layers; i++) {
        least = value < least ? value : least;
        value = lpqc_derive_product(ring, value, square);
    }
    return least;
}

const char *lpqc_derive_constants(lpqc_ring *ring, uint32_t q, uint32_t n, uint32_t *zeta) {
    if (n < LEAST_DEGREE || n > MOST_DEGREE || (n & (n - 1)) != 0) {
        return "n must be a power of two from 32 to 2048";
    }
    if (q == 1 || (q & (n - 1)) != 1) {
        return "q must be a prime such that n divides q - 1";
    }
    const uint32_t pairs = (q & n) != 0;
    if (pairs && n == LEAST_DEGREE) {
        return "for n = 32, 64 must divide q - 1";
    }
    *ring = (lpqc_ring){.q = q, .n = n, .factor_slots = 1 + pairs};
    while (ring->factor_slots << ring->layers != n) {
        ring->layers++;
    }
    ring->reciprocal = inverse_modulo_r(q);
    ring->r = shifted_a_word(1, q);
    ring->r_squared = shifted_a_word(ring->r, q);
    if (!is_prime(ring)) {
        return "q must be a prime";
    }
    if (*zeta != 0 && (*zeta >= q || !is_root(ring, times_r(ring, *zeta)))) {
        return pairs ? "zeta must be 0, or a root of unity of order n below q"
                     : "zeta must be 0, or a root of unity of order 2n below q";
    }
    *zeta = times_r(ring, *zeta != 0 ? *zeta : least_root(ring));
    return NULL;
}

void lpqc_derive_powers(derived_ring *derived, uint32_t root) {
    const lpqc_ring *const ring = &derived->ring;
    const uint32_t count = 1U << ring->layers;
    uint32_t *const powers = derived->powers;
    /* Bit b of an index adds count >> (b + 1) to its exponent. */
    powers[0] = ring->r;
    for (uint32_t done = 1, exponent = count / 2; done != count; done *= 2, exponent /= 2) {
        const uint32_t step = power(ring, root, exponent);
        for (uint32_t i = 0; i != done; i++) {
            powers[done + i] = lpqc_derive_product(ring, powers[i], step);
        }
    }
    if (ring->factor_slots == 2) {
        /* Neighbouring pairs have the twiddle of the last layer, and minus it. */
        uint32_t *gammas = powers + count;
        for (uint32_t node = count / 2; node != count; node++, gammas += 4) {
            gammas[0] = powers[node];
            gammas[2] = ring->q - powers[node];
            gammas[1] = gammas[3] = ring->r;
        }
    }
}
