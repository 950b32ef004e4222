/* Whole operations on a back end that has programs for them. Each function does what the scheme's
 * own of that name does, in a call that began with no ring. */
#ifndef LPQC_API_PROGRAMS_H
#define LPQC_API_PROGRAMS_H

#include "base/programs.h"
#include "schemes/kem.h"
#include "schemes/sig.h"

#define NEEDS(program) (1U << (program))

/* The scratch memory that a KEM's functions below take. */
#define KEM_PROGRAM_SCRATCH_LEN ((size_t)64)

/* Whether the back end has all the scheme's programs that a call needs, which is at least one. */
INLINE int has_programs(const lpqc_context *ctx, built_in_programs programs, uint32_t needs) {
    return MAY_HAVE_PROGRAMS && needs != 0 && programs.exist && ctx != NULL &&
           (ctx->programs_ >> programs.first & needs) == needs;
}

/* Whether the call that has begun is one of programs. */
INLINE int runs_programs(const lpqc_context *ctx, built_in_programs programs) {
    return MAY_HAVE_PROGRAMS && programs.exist && ctx->ring_ == NULL;
}

void lpqc_program_kem_keygen(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *pk, uint8_t *sk,
                             const uint8_t *seed);
void lpqc_program_encaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ct, uint8_t *ss,
                         const uint8_t *pk);
void lpqc_program_decaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ss, const uint8_t *ct,
                         const uint8_t *sk);

/* pk may not be null. */
void lpqc_program_sig_keygen(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk, uint8_t *sk,
                             const uint8_t *seed);
void lpqc_program_sign(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature,
                       const uint8_t *sk, const uint8_t *mu, const uint8_t *randomness);
void lpqc_program_verify(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *signature,
                         const uint8_t *pk, const uint8_t *mu);

#endif
