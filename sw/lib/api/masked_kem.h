/* How a key exchange reaches masked ML-KEM, so that only programs that ask for it link it. */
#ifndef LPQC_API_MASKED_KEM_H
#define LPQC_API_MASKED_KEM_H

#include "litepqc/masked.h"

struct lpqc_masked_kem_calls {
    lpqc_status (*check)(const lpqc_kem_masking *masking, const lpqc_kem *kem);
    lpqc_status (*keygen)(lpqc_context *, lpqc_masked_kem_key *, unsigned, uint8_t *, size_t);
    lpqc_status (*encaps)(lpqc_context *, const lpqc_masked_kem *, unsigned, uint8_t *, size_t,
                          uint8_t *, size_t, const uint8_t *, size_t);
    lpqc_status (*decaps)(lpqc_context *, lpqc_masked_kem_key *, uint8_t *, size_t, const uint8_t *,
                          size_t);
};

static inline int is_masked(const lpqc_kem_masking *masking) {
    return masking->calls_ != NULL;
}

/* Refuses masking that does not suit this KEM, which is null if the exchange has none. */
static inline lpqc_status masking_check(const lpqc_kem_masking *masking, const lpqc_kem *kem) {
    return is_masked(masking) ? masking->calls_->check(masking, kem) : LPQC_OK;
}

/* The rest follow that check, and take buffers of the KEM's lengths. */

static inline void masking_wipe(const lpqc_kem_masking *masking) {
    if (is_masked(masking)) {
        lpqc_wipe(masking->key_.bytes, masking->key_.len);
    }
}

/* lpqc_kem_encaps, with masks if there are any. */
static inline lpqc_status masking_encaps(lpqc_context *ctx, const lpqc_kem_masking *masking,
                                         const lpqc_kem *kem, uint8_t *ct, uint8_t *ss,
                                         const uint8_t *pk) {
    const lpqc_kem_info *const info = lpqc_kem_get_info(kem);
    if (!is_masked(masking)) {
        return lpqc_kem_encaps(ctx, kem, ct, info->ciphertext_len, ss, info->shared_secret_len, pk,
                               info->public_key_len);
    }
    return masking->calls_->encaps(ctx, masking->key_.scheme, masking->order_, ct,
                                   info->ciphertext_len, ss, info->shared_secret_len, pk,
                                   info->public_key_len);
}

/* These two need masks. */
static inline lpqc_status masking_keygen(lpqc_context *ctx, lpqc_kem_masking *masking,
                                         const lpqc_kem *kem, uint8_t *pk) {
    return masking->calls_->keygen(ctx, &masking->key_, masking->order_, pk,
                                   lpqc_kem_get_info(kem)->public_key_len);
}

static inline lpqc_status masking_decaps(lpqc_context *ctx, lpqc_kem_masking *masking,
                                         const lpqc_kem *kem, uint8_t *ss, const uint8_t *ct) {
    const lpqc_kem_info *const info = lpqc_kem_get_info(kem);
    return masking->calls_->decaps(ctx, &masking->key_, ss, info->shared_secret_len, ct,
                                   info->ciphertext_len);
}

#endif
