/* The scheme in C, which runs in software and on the engine. */
#include "scheme.h"

#include <string.h>

enum { ETA = 8 };

static const lpqc_ring *ring;

lpqc_status set_up_ring(void) {
    static uint8_t storage[LPQC_RING_STORAGE_LEN(N)];
    return lpqc_ring_init(&ring, Q, N, 0, storage, sizeof storage);
}

/* The public polynomial counts as transformed already. */
static void expand(lpqc_context *ctx, uint32_t dst, const uint8_t *rho) {
    lpqc_poly_sample_below(ctx, dst, Q, 16, &lpqc_shake128, rho, SEED_LEN);
}

static void noise(lpqc_context *ctx, uint32_t dst, const uint8_t *seed, uint8_t number) {
    uint8_t numbered[SEED_LEN + 1];
    memcpy(numbered, seed, SEED_LEN);
    numbered[SEED_LEN] = number;
    lpqc_poly_sample_binomial(ctx, dst, ETA, &lpqc_shake256, numbered, sizeof numbered);
    lpqc_wipe(numbered, sizeof numbered);
}

/* b = a s + e */
static lpqc_status keygen(lpqc_context *ctx, uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    enum { A, S, B };
    const lpqc_status status = lpqc_ring_begin(ctx, ring, SLOTS);
    if (status != LPQC_OK) {
        return status;
    }
    lpqc_ring_digest(ctx, &lpqc_sha3_256, pk, SEED_LEN, seed, SEED_LEN);
    expand(ctx, A, pk);
    noise(ctx, S, seed, 0);
    lpqc_poly_ntt(ctx, S, S);
    noise(ctx, B, seed, 1);
    lpqc_poly_ntt(ctx, B, B);
    lpqc_poly_multiply_add(ctx, B, A, S);
    lpqc_poly_encode(ctx, pk + SEED_LEN, POLY_LEN, B, BITS);
    lpqc_poly_encode(ctx, sk, POLY_LEN, S, BITS);
    return lpqc_ring_end(ctx);
}

/* u = a r + e1, and v = b r + e2 + m q / 2 */
static lpqc_status encrypt(lpqc_context *ctx, uint8_t *ct, const uint8_t *pk,
                           const uint8_t *message, const uint8_t *coins) {
    enum { U, V, R, E };
    const lpqc_status status = lpqc_ring_begin(ctx, ring, SLOTS);
    if (status != LPQC_OK) {
        return status;
    }
    expand(ctx, U, pk);
    lpqc_poly_decode(ctx, V, BITS, pk + SEED_LEN, POLY_LEN);
    noise(ctx, R, coins, 0);
    lpqc_poly_ntt(ctx, R, R);
    for (uint32_t part = U; part <= V; part++) {
        lpqc_poly_multiply(ctx, part, part, R);
        lpqc_poly_inverse_ntt(ctx, part, part);
        noise(ctx, E, coins, (uint8_t)(1 + part));
        lpqc_poly_add(ctx, part, part, E);
    }
    lpqc_poly_decode(ctx, E, 1, message, MESSAGE_LEN);
    lpqc_poly_scale(ctx, E, E, Q / 2, 0);
    lpqc_poly_add(ctx, V, V, E);
    lpqc_poly_encode(ctx, ct, POLY_LEN, U, BITS);
    lpqc_poly_encode(ctx, ct + POLY_LEN, POLY_LEN, V, BITS);
    return lpqc_ring_end(ctx);
}

/* m = round(2 (v - u s) / q) mod 2 */
static lpqc_status decrypt(lpqc_context *ctx, uint8_t *message, const uint8_t *ct,
                           const uint8_t *sk) {
    enum { U, V, S };
    const lpqc_status status = lpqc_ring_begin(ctx, ring, SLOTS);
    if (status != LPQC_OK) {
        return status;
    }
    lpqc_poly_decode(ctx, U, BITS, ct, POLY_LEN);
    lpqc_poly_ntt(ctx, U, U);
    lpqc_poly_decode(ctx, S, BITS, sk, POLY_LEN);
    lpqc_poly_multiply(ctx, U, U, S);
    lpqc_poly_inverse_ntt(ctx, U, U);
    lpqc_poly_decode(ctx, V, BITS, ct + POLY_LEN, POLY_LEN);
    lpqc_poly_subtract(ctx, V, V, U);
    lpqc_poly_round(ctx, V, V, (1ULL << 33) / Q, 1U << 31, 32);
    lpqc_poly_encode(ctx, message, MESSAGE_LEN, V, 1);
    return lpqc_ring_end(ctx);
}

const scheme in_c = {keygen, encrypt, decrypt};
