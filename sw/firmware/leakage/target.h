/* The firmware that `litepqc leakage` traces: a gadget, a signing attempt or a whole call, over and
 * over. */
#ifndef LITEPQC_LEAKAGE_TARGET_H
#define LITEPQC_LEAKAGE_TARGET_H

#include "api/masked.h"

#define REDUCED_LAYERS 7U
#define REDUCED_N (1U << REDUCED_LAYERS)
#define TARGET_POOL_WORDS ((size_t)1024)
#define TARGET_OPERAND_WORDS ((size_t)3584)
#define TARGET_OUTPUT_WORDS ((size_t)608)
#define TARGET_DRAWS 64U

/* The host writes and reads this directly. The host's target.py mirrors it up to `output`. */
typedef struct {
    /* The request. The prime's constants are those of ring/ring.h. */
    char name[16];
    uint32_t shares, masks_off, power, q, reciprocal, r, r_squared, numbers[3];
    /* Where the inputs of a trace go, in bytes from the mailbox's start. */
    uint32_t x_at, y_at, seeds_at, streams_at, pool_at;
    /* What a trace leaves. All of it is public. */
    uint32_t status, result, nonces, draws, drawn[TARGET_DRAWS], output[TARGET_OUTPUT_WORDS];

    /* These hold shares, so they start a cache line, and are reached past the cache. */
    _Alignas(32) lpqc_sponge_ streams[MOST_SHARES];
    uint32_t x[TARGET_OPERAND_WORDS], y[TARGET_OPERAND_WORDS];
    uint8_t random[2 * MOST_SHARES * MASK_SEED_LEN];

    _Alignas(32) uint64_t workspace[8192];
} target_mailbox;

extern target_mailbox mailbox;

/* The mailbox in the uncached view of RAM. */
extern target_mailbox *uncached;

typedef uint32_t target_function(masked_call *call);

/* Each begins a call and returns what to trace, or returns null if the name is not one of its own
 * or the call cannot begin. */
typedef target_function *target_begin(lpqc_context *ctx, masked_call **call);
target_begin begin_gadget, begin_qtesla, begin_ml_dsa, begin_real_size;

typedef lpqc_status whole_call(lpqc_context *ctx);

/* Returns null if the name is not that of a whole call. */
whole_call *whole_call_named(const char *name);

/* The random source of a whole call, which gives the mailbox's `random` from its start. */
int host_random(void *user, uint8_t *out, size_t len);

/* A chain of at most two rings, with REDUCED_N coefficients. For the engine alone. */
lpqc_ring *reduced_ring(const lpqc_ring *ring);

/* Begins and starts signing, with the key in x. */
masked_call *begin_signing(lpqc_context *ctx, const lpqc_masked_sig *scheme);
target_function attempt;

/* From now on every mask is zero, and so is every share of a fresh secret but the first. */
void switch_masks_off(const masker *m);

/* dst = X^5. With it for the matrix, the host can vary y and keep the high bits. */
void monomial(lpqc_context *ctx, poly dst);

#endif
