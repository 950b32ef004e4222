/* Each gadget on the mailbox's operands. Where there is a third, it follows y. */
#include <string.h>

#include "generated/rings/rings.h"
#include "leakage/target.h"
#include "math/masking/rounding.h"
#include "math/masking/sampling.h"
#include "math/masking/uncached.h"

#define OPENED (GADGET_POLYS + mailbox.shares)
#define ROOM_WORDS ((size_t)4096)

#define X uncached->x
#define Y uncached->y
#define X_BYTES ((uint8_t *)X)
#define SOURCE MASK_PACKED(X)
#define A mailbox.numbers[0]
#define B mailbox.numbers[1]
#define C mailbox.numbers[2]

/* Three bits of precision, and the thresholds 3 and 6. */
static const lpqc_gaussian table = {.largest = 2,
                                    .words = 1,
                                    .limbs = &(const gaussian_limb){0, 7, 1},
                                    .rows = (const uint32_t[]){8 - 3, 8 - 6},
                                    .digits = 1};

static void publish(const masker *m) {
    poly_encode(m->ctx, (uint8_t *)mailbox.output, &m->store, OPENED);
}

/* A key's transform times a public one, as ML-DSA multiplies by the challenge. Without care, one
 * share's product overwrites the other's: that is a control. */
static void multiply(const masker *m, int with_care) {
    poly_decode(m->ctx, OPENED, &m->load, (const uint8_t *)Y);
    poly_prepare(m->ctx, OPENED, OPENED);
    for (uint32_t i = 0; i < m->shares; i++) {
        lpqc_mask_mac(m, 0, X_BYTES, i, OPENED, POLY_SET);
        if (with_care) {
            lpqc_mask_scrub(m, 0);
        }
    }
}

#define GADGETS(EACH)                                                                              \
    EACH(and, lpqc_mask_and(m, Y + mask_pitch(m), X, Y))                                           \
    EACH(or, lpqc_mask_or(m, Y + mask_pitch(m), X, Y))                                             \
    EACH(refresh, lpqc_mask_refresh(m, X))                                                         \
    EACH(add, lpqc_mask_add(m, X, Y + A * mask_pitch(m), X, Y, A))                                 \
    EACH(at_least, lpqc_mask_at_least(m, Y, X, A, B))                                              \
    EACH(reduce, lpqc_mask_reduce(m, X, A, B, C))                                                  \
    EACH(absolute, lpqc_mask_absolute(m, X, A))                                                    \
    EACH(total, lpqc_mask_total(m, X, A))                                                          \
    EACH(any, result = lpqc_mask_any(m, X))                                                        \
    EACH(search, lpqc_mask_search(m, Y, X, &table))                                                \
    EACH(is_small, result = lpqc_mask_is_small(m, X, A, B, C))                                     \
    EACH(refresh_poly, lpqc_mask_refresh_poly(m, X_BYTES, SOURCE))                                 \
    EACH(to_boolean, lpqc_mask_to_boolean(m, Y, SOURCE, A, B))                                     \
    EACH(to_arithmetic, lpqc_mask_to_arithmetic(m, X_BYTES, Y, A, B))                              \
    EACH(check_norm, lpqc_mask_check_norm(m, Y, SOURCE, A, B))                                     \
    EACH(check_rounding, lpqc_mask_check_rounding(m, Y, SOURCE, A))                                \
    EACH(round, lpqc_mask_round(m, OPENED, SOURCE); publish(m))                                    \
    EACH(high_bits, lpqc_mask_high_bits(m, OPENED, SOURCE, A, B); publish(m))                      \
    EACH(uniform, lpqc_mask_uniform(m, X_BYTES, A))                                                \
    EACH(gaussian, lpqc_mask_gaussian(m, X, &table))                                               \
    EACH(ntt, lpqc_mask_ntt(m, X_BYTES))                                                           \
    EACH(product, multiply(m, 1))                                                                  \
    EACH(careless, multiply(m, 0))

#define DEFINE(name, statement)                                                                    \
    static uint32_t run_##name(masked_call *call) {                                                \
        masker *const m = &call->m;                                                                \
        uint32_t result = 0;                                                                       \
        statement;                                                                                 \
        return result;                                                                             \
    }
GADGETS(DEFINE)

#define LIST(name, statement) {#name, run_##name},
static const struct {
    const char *name;
    target_function *run;
} gadgets[] = {GADGETS(LIST)};

/* With a prime other than ML-DSA's the table is wrong, and no gadget that gets one transforms. */
static const lpqc_ring *requested_ring(void) {
    lpqc_ring *const ring =
        reduced_ring(mailbox.power != 0 ? &lpqc_ring_crt_512 : &lpqc_ring_ml_dsa);
    if (mailbox.q != 0) {
        ring->q = mailbox.q;
        ring->reciprocal = mailbox.reciprocal;
        ring->r = mailbox.r;
        ring->r_squared = mailbox.r_squared;
    }
    return ring;
}

target_function *begin_gadget(lpqc_context *ctx, masked_call **call) {
    const size_t words = TARGET_POOL_WORDS + ROOM_WORDS;
    for (size_t i = 0; i < sizeof gadgets / sizeof *gadgets; i++) {
        if (strcmp(mailbox.name, gadgets[i].name) == 0 &&
            lpqc_call_begin(ctx, requested_ring(), OPENED + 1,
                            sizeof **call + (CACHE_GAP_WORDS + words) * sizeof(word)) == LPQC_OK) {
            *call = (masked_call *)ctx->scratch_;
            (*call)->m = (masker){.ctx = ctx, .shares = mailbox.shares, .power = mailbox.power};
            word *const memory = (word *)(*call + 1) + CACHE_GAP_WORDS;
            lpqc_mask_start(&(*call)->m, lpqc_mask_uncached(memory, words * sizeof(word)), words,
                            TARGET_POOL_WORDS);
            return gadgets[i].run;
        }
    }
    return NULL;
}
