/* Masked calls of order 1 on a back end that has programs for them. The caller has checked every
 * pointer, length and option, and the name in a key's header. */
#ifndef LPQC_API_MASKED_PROGRAMS_H
#define LPQC_API_MASKED_PROGRAMS_H

#include "api/programs.h"
#include "ring/gadgets.h"
#include "schemes/masked_key.h"

INLINE int has_masked_program(const lpqc_context *ctx, built_in_programs programs, uint32_t which,
                              uint32_t order) {
    return order == 1 && has_program(ctx, programs, which, 0) && lpqc_gadget_unit(ctx) != NULL;
}

/* Ends a call's operations, and its use of the workspace: `replace` has the back end write new
 * shares over the key's, and waits for that. If it returns LPQC_OK or LPQC_ERR_SECRET_KEY, all are
 * there, and get new checksums. After any other error only some may be, and the old checksums then
 * show that. */
void lpqc_masked_replace_shares(lpqc_context *ctx, const stored_key *key,
                                lpqc_status (*replace)(lpqc_context *ctx, void *state),
                                void *state);

/* A null seed is drawn from the random source. */
lpqc_status lpqc_masked_program_keygen(lpqc_context *ctx, built_in_programs programs,
                                       stored_key *key, uint8_t *pk, size_t pk_len,
                                       const uint8_t *seed, size_t seed_len);
lpqc_status lpqc_masked_program_encaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ct,
                                       uint8_t *ss, const uint8_t *pk);
lpqc_status lpqc_masked_program_decaps(lpqc_context *ctx, const lpqc_kem *kem, stored_key *key,
                                       uint8_t *ss, const uint8_t *ct);

/* The checked arguments of a signature. With `exact`, y must be that of FIPS 204 for the rnd that
 * is drawn. */
typedef struct {
    uint8_t *signature;
    const uint8_t *in;
    size_t in_len;
    const lpqc_sig_options *options;
    int exact;
} signing;

lpqc_status lpqc_masked_program_sign(lpqc_context *ctx, const lpqc_sig *sig, stored_key *key,
                                     const signing *job);

#endif
