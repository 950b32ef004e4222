/* Each operation of litepqc/ring.h for scenarios.c, in a ring for each kind of kernels. */
#include "scenarios.h"

enum { N = 64, SLOTS = 2, SEED_LEN = 32, LEN = LPQC_POLY_LEN(N, 32), OPERATIONS = 12 };

static uint8_t *seed, *bytes;

/* Deeper than the wipe of lpqc_ring_end reaches, so each operation must wipe for itself. */
static __attribute__((noinline)) void operate(lpqc_context *ctx, uint32_t operation) {
    static int reaches;
    volatile uint8_t depth[STACK_DEPTH + 512];
    depth[0] = 0;
    switch (operation) {
    case 0:
        lpqc_poly_sample_below(ctx, 0, 129, 8, &lpqc_shake128, seed, SEED_LEN);
        break;
    case 1:
        lpqc_poly_sample_binomial(ctx, 0, 5, &lpqc_shake256, seed, SEED_LEN);
        break;
    case 2:
        lpqc_poly_encode(ctx, bytes, LEN, 0, 32);
        break;
    case 3:
        lpqc_poly_decode(ctx, 0, 32, bytes, LEN);
        break;
    case 4:
        lpqc_poly_ntt(ctx, 0, 1);
        break;
    case 5:
        lpqc_poly_inverse_ntt(ctx, 0, 1);
        break;
    case 6:
        lpqc_poly_multiply_add(ctx, 0, 0, 1);
        break;
    case 7:
        lpqc_poly_subtract(ctx, 0, 0, 1);
        break;
    case 8:
        lpqc_poly_scale(ctx, 0, 1, 77, 5);
        break;
    case 9:
        lpqc_poly_round(ctx, 0, 1, 3, 1, 2);
        break;
    case 10:
        (void)!lpqc_poly_norm_reaches(ctx, &reaches, 0, 2);
        break;
    default:
        lpqc_ring_digest(ctx, &lpqc_shake256, bytes, LEN, seed, SEED_LEN);
    }
    (void)depth[0];
}

static __attribute__((noinline)) lpqc_status compute(const lpqc_ring *ring, uint32_t operation) {
    const lpqc_status status = lpqc_ring_begin(&context, ring, SLOTS);
    if (status != LPQC_OK) {
        return status;
    }
    lpqc_poly_sample_binomial(&context, 0, 2, &lpqc_shake128, seed, SEED_LEN);
    lpqc_poly_ntt(&context, 1, 0);
    operate(&context, operation);
    return lpqc_ring_end(&context);
}

void sole_scenario(void) {
    static const uint32_t moduli[] = {193, 12289, 8380417, 4294966657U};
    seed = secret(SEED_LEN);
    bytes = buffer(LEN);
    start_context(LPQC_RING_WORKSPACE_LEN(N, SLOTS));
    for (size_t i = 0; i < sizeof moduli / sizeof *moduli; i++) {
        const lpqc_ring *ring = NULL;
        uint8_t *const storage = buffer(LPQC_RING_STORAGE_LEN(N));
        const lpqc_status status =
            lpqc_ring_init(&ring, moduli[i], N, 0, storage, LPQC_RING_STORAGE_LEN(N));
        for (uint32_t operation = 0; operation < OPERATIONS; operation++) {
            STEP(status == LPQC_OK ? compute(ring, operation) : status);
        }
    }
}
