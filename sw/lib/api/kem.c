/* The generic KEM interface: argument checks and the frame of each call. */
#include "schemes/kem.h"

#include "api/blank.h"
#include "api/call.h"
#include "api/programs.h"

const lpqc_kem_info *lpqc_kem_get_info(const lpqc_kem *kem) {
    return kem != NULL ? &kem->info : NULL;
}

size_t lpqc_kem_workspace_len(const lpqc_kem *kem) {
    if (kem == NULL) {
        return 0;
    }
    /* Decapsulation with a seed expands the key behind the scheme's own scratch memory. */
    const size_t expanded = kem->info.one_use ? 0 : kem->info.secret_key_len;
    return lpqc_call_workspace_len(kem->ring, kem->polys, kem->scratch_len + expanded);
}

INLINE int is_one_use(const lpqc_kem *kem) {
    return kem != NULL && kem->info.one_use;
}

INLINE lpqc_status begin(lpqc_context *ctx, const lpqc_kem *kem, size_t extra) {
    const lpqc_status status =
        lpqc_call_begin(ctx, kem->ring, kem->polys, kem->scratch_len + extra);
#if KNOWS_STACK_DEPTHS
    if (status == LPQC_OK && kem->stack_depth != 0) {
        ctx->stack_depth_ = kem->stack_depth;
    }
#endif
    return status;
}

/* A key or a seed starts with its secret and ends with the one for implicit rejection. A hash in
 * the key covers the public part between them. */
INLINE void refuse_blank_key(lpqc_context *ctx, const uint8_t *key, size_t len) {
    lpqc_refuse_blank(ctx, key);
    lpqc_refuse_blank(ctx, key + len - BLANK_LEN);
}

IN_C lpqc_status keygen_in_c(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *pk, uint8_t *sk,
                             const uint8_t *seed) {
    if (lacks_fallback(kem->programs)) {
        return refusal_without_fallback(ctx);
    }
    const lpqc_status status = begin(ctx, kem, 0);
    if (status != LPQC_OK) {
        return status;
    }
    kem->keygen(ctx, kem, pk, sk, seed);
    return lpqc_call_deliver(ctx, pk, kem->info.public_key_len, sk, kem->info.secret_key_len);
}

INLINE lpqc_status keygen(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *pk, size_t pk_len,
                          uint8_t *sk, size_t sk_len, const uint8_t *seed) {
    if (kem == NULL || pk == NULL || sk == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    if (RARELY(pk_len != kem->info.public_key_len || sk_len != kem->info.secret_key_len)) {
        return LPQC_ERR_LENGTH;
    }
    return has_program(ctx, kem->programs, KEYGEN_PROGRAM, 0)
               ? lpqc_program_kem_keygen(ctx, kem, pk, sk, seed)
               : keygen_in_c(ctx, kem, pk, sk, seed);
}

STRAIGHT lpqc_status lpqc_kem_keygen(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *pk,
                                     size_t pk_len, uint8_t *sk, size_t sk_len) {
    return is_one_use(kem) ? LPQC_ERR_ONE_USE : keygen(ctx, kem, pk, pk_len, sk, sk_len, NULL);
}

lpqc_status lpqc_kem_keygen_once(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *pk, size_t pk_len,
                                 lpqc_one_use_key *key, uint8_t *storage, size_t storage_len) {
    if (key == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    /* The storage may be that of an earlier key, which a failure here would leave as zeros. */
    *key = (lpqc_one_use_key){0};
    const lpqc_status status = keygen(ctx, kem, pk, pk_len, storage, storage_len, NULL);
    if (status == LPQC_OK) {
        one_use_key_adopt(key, kem, storage);
    }
    return status;
}

STRAIGHT lpqc_status lpqc_kem_keygen_from_seed(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *pk,
                                               size_t pk_len, uint8_t *sk, size_t sk_len,
                                               const uint8_t *seed, size_t seed_len) {
    if (kem == NULL || seed == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    if (is_one_use(kem)) {
        return LPQC_ERR_ONE_USE;
    }
    if (RARELY(seed_len != kem->info.seed_len)) {
        return LPQC_ERR_LENGTH;
    }
    return keygen(ctx, kem, pk, pk_len, sk, sk_len, seed);
}

IN_C lpqc_status encaps_in_c(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ct, uint8_t *ss,
                             const uint8_t *pk) {
    if (lacks_fallback(kem->programs)) {
        return refusal_without_fallback(ctx);
    }
    const lpqc_status status = begin(ctx, kem, 0);
    if (status != LPQC_OK) {
        return status;
    }
    lpqc_refuse_blank_public_key(ctx, pk, kem->info.public_key_len);
    if (!call_failed(ctx)) {
        kem->encaps(ctx, kem, ct, ss, pk);
    }
    return lpqc_call_deliver(ctx, ct, kem->info.ciphertext_len, ss, kem->info.shared_secret_len);
}

STRAIGHT lpqc_status lpqc_kem_encaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ct,
                                     size_t ct_len, uint8_t *ss, size_t ss_len, const uint8_t *pk,
                                     size_t pk_len) {
    if (kem == NULL || ct == NULL || ss == NULL || pk == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    const lpqc_kem_info *info = &kem->info;
    if (RARELY(ct_len != info->ciphertext_len || ss_len != info->shared_secret_len ||
               pk_len != info->public_key_len)) {
        return LPQC_ERR_LENGTH;
    }
    return has_program(ctx, kem->programs, ENCAPS_PROGRAM, 0)
               ? lpqc_program_encaps(ctx, kem, ct, ss, pk)
               : encaps_in_c(ctx, kem, ct, ss, pk);
}

IN_C lpqc_status decaps_in_c(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ss, const uint8_t *ct,
                             const uint8_t *sk, int is_seed) {
    if (lacks_fallback(kem->programs)) {
        return refusal_without_fallback(ctx);
    }
    const lpqc_kem_info *info = &kem->info;
    const lpqc_status status = begin(ctx, kem, is_seed ? info->secret_key_len : 0);
    if (status != LPQC_OK) {
        return status;
    }
    if (!info->one_use) {
        refuse_blank_key(ctx, sk, is_seed ? info->seed_len : info->secret_key_len);
    }
    if (is_seed) {
        uint8_t *expanded = ctx->scratch_ + kem->scratch_len;
        kem->keygen(ctx, kem, NULL, expanded, sk);
        sk = expanded;
    }
    kem->decaps(ctx, kem, ss, ct, sk);
    return lpqc_call_deliver(ctx, ss, info->shared_secret_len, NULL, 0);
}

INLINE lpqc_status decaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ss, size_t ss_len,
                          const uint8_t *ct, size_t ct_len, const uint8_t *sk, size_t sk_len,
                          int is_seed) {
    if (kem == NULL || ss == NULL || ct == NULL || sk == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    const lpqc_kem_info *info = &kem->info;
    if (RARELY(ss_len != info->shared_secret_len || ct_len != info->ciphertext_len ||
               sk_len != (is_seed ? info->seed_len : info->secret_key_len))) {
        return LPQC_ERR_LENGTH;
    }
    if (!has_program(ctx, kem->programs, DECAPS_PROGRAM, is_seed)) {
        return decaps_in_c(ctx, kem, ss, ct, sk, is_seed);
    }
    return is_seed ? lpqc_program_decaps_from_seed(ctx, kem, ss, ct, sk)
                   : lpqc_program_decaps(ctx, kem, ss, ct, sk);
}

STRAIGHT lpqc_status lpqc_kem_decaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ss,
                                     size_t ss_len, const uint8_t *ct, size_t ct_len,
                                     const uint8_t *sk, size_t sk_len) {
    return is_one_use(kem) ? LPQC_ERR_ONE_USE
                           : decaps(ctx, kem, ss, ss_len, ct, ct_len, sk, sk_len, 0);
}

lpqc_status lpqc_kem_decaps_from_seed(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ss,
                                      size_t ss_len, const uint8_t *ct, size_t ct_len,
                                      const uint8_t *seed, size_t seed_len) {
    return is_one_use(kem) ? LPQC_ERR_ONE_USE
                           : decaps(ctx, kem, ss, ss_len, ct, ct_len, seed, seed_len, 1);
}

lpqc_status lpqc_kem_decaps_once(lpqc_context *ctx, uint8_t *ss, size_t ss_len, const uint8_t *ct,
                                 size_t ct_len, lpqc_one_use_key *key) {
    if (key == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    if (key->self_ != key) {
        return LPQC_ERR_ONE_USE;
    }
    const lpqc_status status = decaps(ctx, key->kem_, ss, ss_len, ct, ct_len, key->storage_,
                                      key->kem_->info.secret_key_len, 0);
    if (status == LPQC_OK) {
        lpqc_one_use_key_wipe(key);
    }
    return status;
}

void lpqc_one_use_key_wipe(lpqc_one_use_key *key) {
    if (key == NULL) {
        return;
    }
    if (key->self_ == key) {
        lpqc_wipe(key->storage_, key->kem_->info.secret_key_len);
    }
    *key = (lpqc_one_use_key){0};
}

lpqc_status lpqc_kem_check_public_key(lpqc_context *ctx, const lpqc_kem *kem, const uint8_t *pk,
                                      size_t pk_len) {
    if (kem == NULL || pk == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    const lpqc_status status =
        pk_len == kem->info.public_key_len ? begin(ctx, kem, 0) : LPQC_ERR_LENGTH;
    if (status != LPQC_OK) {
        return status;
    }
    lpqc_refuse_blank_public_key(ctx, pk, pk_len);
    kem->check_public_key(ctx, kem, pk);
    return lpqc_call_end(ctx);
}

lpqc_status lpqc_kem_check_secret_key(lpqc_context *ctx, const lpqc_kem *kem, const uint8_t *sk,
                                      size_t sk_len) {
    if (kem == NULL || sk == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    if (is_one_use(kem)) {
        return LPQC_ERR_ONE_USE;
    }
    const lpqc_status status =
        sk_len == kem->info.secret_key_len ? begin(ctx, kem, 0) : LPQC_ERR_LENGTH;
    if (status != LPQC_OK) {
        return status;
    }
    refuse_blank_key(ctx, sk, sk_len);
    kem->check_secret_key(ctx, kem, sk);
    return lpqc_call_end(ctx);
}
