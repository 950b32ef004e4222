/* What a KEM supplies to the generic interface, which has checked every pointer and length. */
#ifndef LPQC_KEM_H
#define LPQC_KEM_H

#include "litepqc/kem.h"
#include "ring/ring.h"
#include "schemes/programs.h"

/* The functions run between lpqc_call_begin and lpqc_call_end, and report through call_fail. */
struct lpqc_kem {
    lpqc_kem_info info;
    built_in_programs programs;
    const void *params;
    const lpqc_ring *ring;
    uint32_t polys;
    size_t scratch_len;
    uint32_t stack_depth; /* with KNOWS_STACK_DEPTHS, in place of STACK_DEPTH; 0 if not known */
    /* A null seed is drawn from the random source. pk may be null. With info.one_use the seed is
     * always null, pk never is, and check_secret_key is not needed. */
    void (*keygen)(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *pk, uint8_t *sk,
                   const uint8_t *seed);
    void (*encaps)(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ct, uint8_t *ss,
                   const uint8_t *pk);
    void (*decaps)(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ss, const uint8_t *ct,
                   const uint8_t *sk);
    void (*check_public_key)(lpqc_context *ctx, const lpqc_kem *kem, const uint8_t *pk);
    void (*check_secret_key)(lpqc_context *ctx, const lpqc_kem *kem, const uint8_t *sk);
};

/* Makes a key of storage that is already filled. It gets round the single use, so it is for known
 * answers and benchmarks alone. */
static inline void one_use_key_adopt(lpqc_one_use_key *key, const lpqc_kem *kem, uint8_t *storage) {
    key->self_ = key;
    key->kem_ = kem;
    key->storage_ = storage;
}

#endif
