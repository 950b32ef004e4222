/* Whole calls on a back end that has programs for them. The caller has checked every pointer,
 * length and option. These check the rest, and do all that the public function of that name
 * promises. */
#ifndef LPQC_API_PROGRAMS_H
#define LPQC_API_PROGRAMS_H

#include "api/call.h"
#include "schemes/kem.h"
#include "schemes/sig.h"

/* Whether the back end has one of a scheme's programs, and for a key that is a seed its first too.
 */
INLINE int has_program(const lpqc_context *ctx, built_in_programs programs, uint32_t which,
                       int is_seed) {
    /* NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): in a build with no engine */
    const uint32_t needed = 1U << which | (uint32_t)is_seed << KEYGEN_PROGRAM;
    return HAS_WHOLE_CALLS && USUALLY(programs.exist && ctx != NULL &&
                                      (ctx->programs_ >> programs.first & needed) == needed);
}

/* Whether a call that has found no program cannot go on in C either. */
INLINE int lacks_fallback(built_in_programs programs) {
    return !HAS_RINGS || (LPQC_ENGINE_ONLY && programs.exist);
}

/* The status of such a call. */
INLINE lpqc_status refusal_without_fallback(const lpqc_context *ctx) {
    if (ctx == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    return call_may_begin(ctx) ? LPQC_ERR_LEFT_OUT : LPQC_ERR_STATE;
}

/* For the C that a public function falls back to. Kept apart, it leaves that function without a
 * frame on the way to a program. */
#if HAS_WHOLE_CALLS
#define IN_C static NOINLINE
#else
#define IN_C static
#endif

/* A null seed is drawn from the random source. */
lpqc_status lpqc_program_kem_keygen(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *pk,
                                    uint8_t *sk, const uint8_t *seed);
lpqc_status lpqc_program_encaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ct, uint8_t *ss,
                                const uint8_t *pk);
lpqc_status lpqc_program_decaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ss,
                                const uint8_t *ct, const uint8_t *sk);
lpqc_status lpqc_program_decaps_from_seed(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ss,
                                          const uint8_t *ct, const uint8_t *seed);

lpqc_status lpqc_program_sig_keygen(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk,
                                    uint8_t *sk, const uint8_t *seed);
lpqc_status lpqc_program_sign(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature,
                              const uint8_t *in, size_t in_len, const uint8_t *sk,
                              const lpqc_sig_options *options);
lpqc_status lpqc_program_sign_from_seed(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature,
                                        const uint8_t *in, size_t in_len, const uint8_t *seed,
                                        const lpqc_sig_options *options);
/* A null signature is one of the wrong length. */
lpqc_status lpqc_program_verify(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *signature,
                                const uint8_t *in, size_t in_len, const uint8_t *pk,
                                const lpqc_sig_options *options);

#endif
