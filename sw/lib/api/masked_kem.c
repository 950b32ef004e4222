/* The public calls of masked ML-KEM. Each checks its arguments, and then leaves the work to a
 * program of the back end, or to a function that masks in firmware. */
#include "api/masked_kem.h"

#include "api/masked.h"
#include "api/masked_programs.h"

ALWAYS_INLINE stored_key key_of(const lpqc_masked_kem *scheme, uint32_t order, uint8_t *bytes) {
    const masked_shape shape = lpqc_masked_ml_kem_shape(scheme->kem, order + 1);
    return stored_as(&shape, EXACT_VERSION, scheme->number, order + 1, bytes);
}

static masked_plan plan_of(const lpqc_masked_kem *scheme, uint32_t order, uint8_t *bytes) {
    return (masked_plan){.ring = scheme->kem->ring,
                         .shape = lpqc_masked_ml_kem_shape(scheme->kem, order + 1),
                         .key = key_of(scheme, order, bytes)};
}

const lpqc_kem *lpqc_masked_kem_get_kem(const lpqc_masked_kem *scheme) {
    return scheme != NULL ? scheme->kem : NULL;
}

size_t lpqc_masked_kem_key_len(const lpqc_masked_kem *scheme, unsigned order) {
    if (scheme == NULL || !is_masking_order(order)) {
        return 0;
    }
    const masked_plan plan = plan_of(scheme, order, NULL);
    return lpqc_masked_stored_len(&plan.key);
}

size_t lpqc_masked_kem_workspace_len(const lpqc_masked_kem *scheme, unsigned order) {
    if (scheme == NULL || !is_masking_order(order)) {
        return 0;
    }
    const masked_plan plan = plan_of(scheme, order, NULL);
    return lpqc_masked_frame_len(&plan);
}

NOINLINE static lpqc_status begin(lpqc_context *ctx, const lpqc_masked_kem *scheme, uint32_t order,
                                  uint8_t *bytes, masked_call **call) {
    const masked_plan plan = plan_of(scheme, order, bytes);
    return lpqc_masked_frame(ctx, &plan, call);
}

static lpqc_status check_new_key(const lpqc_masked_kem_key *key, unsigned order) {
    if (key == NULL || key->bytes == NULL || key->scheme == NULL || !is_masking_order(order)) {
        return LPQC_ERR_ARGUMENT;
    }
    return key->len == lpqc_masked_kem_key_len(key->scheme, order) ? LPQC_OK : LPQC_ERR_LENGTH;
}

static lpqc_status import_in_firmware(lpqc_context *ctx, lpqc_masked_kem_key *key, uint32_t order,
                                      const uint8_t *sk) {
    const lpqc_kem *const kem = key->scheme->kem;
    masked_call *call = NULL;
    const lpqc_status status = begin(ctx, key->scheme, order, key->bytes, &call);
    if (status != LPQC_OK) {
        return status;
    }
    /* z ends the secret key. */
    if (lpqc_masked_take_input(call, sk + kem->info.secret_key_len - MASK_SEED_LEN, 1)) {
        lpqc_masked_ml_kem_import(call, kem, sk);
        lpqc_masked_key_put_seed(&call->m, &call->key, call->input);
    }
    return lpqc_call_deliver(ctx, key->bytes, key->len, NULL, 0);
}

lpqc_status lpqc_masked_kem_import(lpqc_context *ctx, lpqc_masked_kem_key *key, unsigned order,
                                   const uint8_t *sk, size_t sk_len) {
    lpqc_status status = check_new_key(key, order);
    if (status != LPQC_OK) {
        return status;
    }
    status = lpqc_kem_check_secret_key(ctx, key->scheme->kem, sk, sk_len);
    if (spoils_outputs(status)) {
        lpqc_wipe(key->bytes, key->len);
    }
    return status == LPQC_OK ? import_in_firmware(ctx, key, order, sk) : status;
}

static lpqc_status keygen_in_firmware(lpqc_context *ctx, lpqc_masked_kem_key *key, uint32_t order,
                                      uint8_t *pk, const uint8_t *seed) {
    const lpqc_kem *const kem = key->scheme->kem;
    masked_call *call = NULL;
    const lpqc_status status = begin(ctx, key->scheme, order, key->bytes, &call);
    if (status != LPQC_OK) {
        return status;
    }
    if (lpqc_masked_take_input(call, seed, 2)) {
        lpqc_masked_ml_kem_keygen(call, kem, pk);
    }
    return lpqc_call_deliver(ctx, key->bytes, key->len, pk, kem->info.public_key_len);
}

static lpqc_status keygen(lpqc_context *ctx, lpqc_masked_kem_key *key, unsigned order, uint8_t *pk,
                          size_t pk_len, const uint8_t *seed, size_t seed_len) {
    const lpqc_status status = check_new_key(key, order);
    if (status == LPQC_ERR_ARGUMENT || pk == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    const lpqc_kem_info *const info = &key->scheme->kem->info;
    if (status != LPQC_OK || pk_len != info->public_key_len ||
        (seed != NULL && seed_len != info->seed_len)) {
        return LPQC_ERR_LENGTH;
    }
    const built_in_programs programs = key->scheme->kem->programs;
    if (has_masked_program(ctx, programs, KEYGEN_PROGRAM, order)) {
        masked_plan plan = plan_of(key->scheme, order, key->bytes);
        return lpqc_masked_program_keygen(ctx, programs, &plan.key, pk, pk_len, seed,
                                          info->seed_len);
    }
    return keygen_in_firmware(ctx, key, order, pk, seed);
}

lpqc_status lpqc_masked_kem_keygen(lpqc_context *ctx, lpqc_masked_kem_key *key, unsigned order,
                                   uint8_t *pk, size_t pk_len) {
    return keygen(ctx, key, order, pk, pk_len, NULL, 0);
}

lpqc_status lpqc_masked_kem_keygen_from_seed(lpqc_context *ctx, lpqc_masked_kem_key *key,
                                             unsigned order, uint8_t *pk, size_t pk_len,
                                             const uint8_t *seed, size_t seed_len) {
    return seed == NULL ? LPQC_ERR_ARGUMENT : keygen(ctx, key, order, pk, pk_len, seed, seed_len);
}

static lpqc_status encaps_in_firmware(lpqc_context *ctx, const lpqc_masked_kem *scheme,
                                      uint32_t order, uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    const lpqc_kem_info *const info = &scheme->kem->info;
    masked_call *call = NULL;
    lpqc_status status = lpqc_kem_check_public_key(ctx, scheme->kem, pk, info->public_key_len);
    if (spoils_outputs(status)) {
        lpqc_wipe(ct, info->ciphertext_len);
        lpqc_wipe(ss, info->shared_secret_len);
    }
    if (status != LPQC_OK || (status = begin(ctx, scheme, order, NULL, &call)) != LPQC_OK) {
        return status;
    }
    if (lpqc_masked_take_input(call, NULL, 1)) {
        lpqc_masked_ml_kem_encaps(call, scheme->kem, ct, ss, pk);
    }
    return lpqc_call_deliver(ctx, ct, info->ciphertext_len, ss, info->shared_secret_len);
}

lpqc_status lpqc_masked_kem_encaps(lpqc_context *ctx, const lpqc_masked_kem *scheme, unsigned order,
                                   uint8_t *ct, size_t ct_len, uint8_t *ss, size_t ss_len,
                                   const uint8_t *pk, size_t pk_len) {
    if (scheme == NULL || !is_masking_order(order) || ct == NULL || ss == NULL || pk == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    const lpqc_kem_info *const info = &scheme->kem->info;
    if (ct_len != info->ciphertext_len || ss_len != info->shared_secret_len ||
        pk_len != info->public_key_len) {
        return LPQC_ERR_LENGTH;
    }
    return has_masked_program(ctx, scheme->kem->programs, ENCAPS_PROGRAM, order)
               ? lpqc_masked_program_encaps(ctx, scheme->kem, ct, ss, pk)
               : encaps_in_firmware(ctx, scheme, order, ct, ss, pk);
}

IN_C lpqc_status decaps_in_firmware(lpqc_context *ctx, lpqc_masked_kem_key *key, uint32_t order,
                                    uint8_t *ss, const uint8_t *ct) {
    const lpqc_kem *const kem = key->scheme->kem;
    masked_call *call = NULL;
    const lpqc_status status = begin(ctx, key->scheme, order, key->bytes, &call);
    if (status != LPQC_OK) {
        return status;
    }
    masker *const m = &call->m;
    if (lpqc_masked_draw(m, NULL, 0)) {
        lpqc_masked_key_start_check(ctx, &call->key);
        lpqc_masked_key_finish_check(ctx);
    }
    if (!call_failed(ctx)) {
        lpqc_masked_hedge(m, lpqc_masked_key_shares(&call->key, 0), MASK_SEED_LEN, ct,
                          kem->info.ciphertext_len);
        call->input = mask_take_bits(m, 1);
        lpqc_masked_key_get_seed(&call->key, call->input);
        lpqc_masked_ml_kem_decaps(call, kem, ss, ct);
        lpqc_masked_ml_kem_refresh(call, kem);
        lpqc_masked_key_put_seed(m, &call->key, call->input);
    }
    return lpqc_call_deliver(ctx, ss, kem->info.shared_secret_len, NULL, 0);
}

lpqc_status lpqc_masked_kem_decaps(lpqc_context *ctx, lpqc_masked_kem_key *key, uint8_t *ss,
                                   size_t ss_len, const uint8_t *ct, size_t ct_len) {
    if (key == NULL || key->scheme == NULL || key->bytes == NULL || ss == NULL || ct == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    const lpqc_kem_info *const info = &key->scheme->kem->info;
    if (ss_len != info->shared_secret_len || ct_len != info->ciphertext_len) {
        return LPQC_ERR_LENGTH;
    }
    const uint32_t order = lpqc_masked_key_order(key->bytes, key->len, key->scheme->number,
                                                 EXACT_VERSION, EXACT_VERSION);
    stored_key stored = key_of(key->scheme, order, key->bytes);
    if (order == 0 || key->len != lpqc_masked_stored_len(&stored)) {
        lpqc_wipe(ss, ss_len);
        return LPQC_ERR_SECRET_KEY;
    }
    if (has_masked_program(ctx, key->scheme->kem->programs, DECAPS_PROGRAM, order)) {
        return lpqc_masked_program_decaps(ctx, key->scheme->kem, &stored, ss, ct);
    }
    return decaps_in_firmware(ctx, key, order, ss, ct);
}

static lpqc_status check_masking(const lpqc_kem_masking *masking, const lpqc_kem *kem) {
    return lpqc_masked_kem_get_kem(masking->key_.scheme) == kem
               ? check_new_key(&masking->key_, masking->order_)
               : LPQC_ERR_ARGUMENT;
}

lpqc_kem_masking lpqc_masked_kem_for_exchange(lpqc_masked_kem_key key, unsigned order) {
    static const struct lpqc_masked_kem_calls calls = {
        check_masking, lpqc_masked_kem_keygen, lpqc_masked_kem_encaps, lpqc_masked_kem_decaps};
    return (lpqc_kem_masking){&calls, key, order};
}
