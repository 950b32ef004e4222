/* The firmware that `litepqc leakage` traces: one gadget or one signing attempt, over and over. */
#ifndef LITEPQC_LEAKAGE_TARGET_H
#define LITEPQC_LEAKAGE_TARGET_H

#include "api/masked.h"

#define REDUCED_LAYERS 7U
#define REDUCED_N (1U << REDUCED_LAYERS)
#define TARGET_POOL_WORDS ((size_t)1024)
#define TARGET_OPERAND_WORDS ((size_t)2048)
#define TARGET_OUTPUT_WORDS ((size_t)80)

/* The host writes and reads this directly. litepqc/_leakage/target.py mirrors it up to `output`. */
typedef struct {
    /* The request. The prime's constants are those of ring/ring.h. */
    char name[16];
    uint32_t shares, masks_off, power, q, reciprocal, r, r_squared, numbers[3];
    /* Where the inputs of a trace go, in bytes from the mailbox's start. */
    uint32_t x_at, y_at, seeds_at, streams_at, pool_at;
    /* What a trace leaves. All of it is public. */
    uint32_t status, result, nonces, output[TARGET_OUTPUT_WORDS];

    /* These hold shares, so they start a cache line, and are reached past the cache. */
    _Alignas(32) lpqc_sponge_ streams[MOST_SHARES];
    uint32_t x[TARGET_OPERAND_WORDS], y[TARGET_OPERAND_WORDS];

    _Alignas(32) uint64_t workspace[8192];
} target_mailbox;

extern target_mailbox mailbox;

/* The mailbox in the uncached view of RAM. */
extern target_mailbox *uncached;

typedef uint32_t target_function(masked_call *call);

/* Each begins a call and returns what to trace, or returns null if the name is not one of its own
 * or the call cannot begin. */
target_function *begin_gadget(lpqc_context *ctx, masked_call **call);
target_function *begin_qtesla(lpqc_context *ctx, masked_call **call);
target_function *begin_ml_dsa(lpqc_context *ctx, masked_call **call);

/* A chain of at most two rings, with REDUCED_N coefficients. For the engine alone. */
lpqc_ring *reduced_ring(const lpqc_ring *ring);

/* Begins and starts signing, with two polynomials in the key. */
masked_call *begin_signing(lpqc_context *ctx, const lpqc_masked_sig *scheme);
target_function attempt;

/* From now on every mask is zero, and so is every share of a fresh secret but the first. */
void switch_masks_off(const masker *m);

/* dst = X^5. With it for the matrix, the host can vary y and keep the high bits. */
void monomial(lpqc_context *ctx, poly dst);

#endif
