/* The engine authenticates the body. The header's checksum tells a damaged key from that of another
 * device, and lets a machine without the engine notice damage too. */
#include "api/sealed_key.h"

#include <string.h>

#include "api/call.h"
#include "generated/programs.h"

#define NAME_LEN ((size_t)8) /* "LPQS", the version, the algorithm, and two zeros */
#define ALGORITHM_AT 5U
#define CHECKSUM_LEN (SEALED_HEADER_LEN - NAME_LEN)
#define TAG_LEN ((size_t)32)
#define DAMAGED FLAG(0)

_Static_assert(LPQC_SEALED_KEM_KEY_LEN(0) == SEALED_HEADER_LEN + TAG_LEN + 2 * RING_SEED_LEN &&
                   LPQC_SEALED_SIG_KEY_LEN(0) == SEALED_HEADER_LEN + TAG_LEN + SIG_SEED_LEN,
               "beside the public key");

static const uint8_t common_name[NAME_LEN] = {'L', 'P', 'Q', 'S', 1, 0, 0, 0};

static uint8_t algorithm_of(const sealed_form *form) {
    static const uint8_t by_first_program[] = {
        [PROGRAM_ML_KEM_512_KEYGEN] = LPQC_SEALED_ML_KEM_512,
        [PROGRAM_ML_KEM_768_KEYGEN] = LPQC_SEALED_ML_KEM_768,
        [PROGRAM_ML_KEM_1024_KEYGEN] = LPQC_SEALED_ML_KEM_1024,
        [PROGRAM_ML_DSA_44_KEYGEN] = LPQC_SEALED_ML_DSA_44,
        [PROGRAM_ML_DSA_65_KEYGEN] = LPQC_SEALED_ML_DSA_65,
        [PROGRAM_ML_DSA_87_KEYGEN] = LPQC_SEALED_ML_DSA_87,
    };
    return by_first_program[form->programs.first];
}

static sealed_form form_of(built_in_programs programs, size_t public_key_len, size_t seed_len) {
    const size_t len = SEALED_HEADER_LEN + public_key_len + TAG_LEN + seed_len;
    return (sealed_form){programs, programs.exist ? len : 0, public_key_len, seed_len};
}

sealed_form lpqc_sealed_kem_form(const lpqc_kem *kem) {
    return kem != NULL ? form_of(kem->programs, kem->info.public_key_len, kem->info.seed_len)
                       : (sealed_form){.len = 0};
}

sealed_form lpqc_sealed_sig_form(const lpqc_sig *sig) {
    return sig != NULL ? form_of(sig->programs, sig->info.public_key_len, sig->info.seed_len)
                       : (sealed_form){.len = 0};
}

size_t lpqc_sealed_kem_key_len(const lpqc_kem *kem) {
    return lpqc_sealed_kem_form(kem).len;
}

size_t lpqc_sealed_sig_key_len(const lpqc_sig *sig) {
    return lpqc_sealed_sig_form(sig).len;
}

lpqc_sealed_algorithm lpqc_sealed_get_algorithm(const uint8_t *key, size_t key_len) {
    if (key == NULL || key_len < SEALED_HEADER_LEN || key[ALGORITHM_AT] > LPQC_SEALED_ML_DSA_87) {
        return LPQC_SEALED_UNKNOWN;
    }
    for (size_t i = 0; i != NAME_LEN; i++) {
        if (i != ALGORITHM_AT && key[i] != common_name[i]) {
            return LPQC_SEALED_UNKNOWN;
        }
    }
    return (lpqc_sealed_algorithm)key[ALGORITHM_AT];
}

static void start_checksum(lpqc_context *ctx, const sealed_form *form, const uint8_t *key) {
    sponge_absorb(ctx, SHAKE128 | SPONGE_START, key, NAME_LEN, 0);
    sponge_absorb(ctx, SHAKE128 | SPONGE_FINISH, key + SEALED_HEADER_LEN,
                  form->len - SEALED_HEADER_LEN, 0);
}

void lpqc_sealed_key_check(lpqc_context *ctx, const sealed_form *form, const uint8_t *key,
                           size_t key_len) {
    if (key_len != form->len || lpqc_sealed_get_algorithm(key, key_len) != algorithm_of(form)) {
        call_fail(ctx, LPQC_ERR_SEALED_KEY);
        return;
    }
    start_checksum(ctx, form, key);
    sponge_compare(ctx, key + NAME_LEN, CHECKSUM_LEN, DAMAGED);
    call_refuse_if(ctx, lpqc_call_sync(ctx), DAMAGED, LPQC_ERR_SEALED_KEY);
}

void lpqc_sealed_key_finish(lpqc_context *ctx, const sealed_form *form, uint8_t *key) {
    memcpy(key, common_name, NAME_LEN);
    key[ALGORITHM_AT] = algorithm_of(form);
    start_checksum(ctx, form, key);
    sponge_squeeze(ctx, key + NAME_LEN, CHECKSUM_LEN);
}

static lpqc_status public_key(lpqc_context *ctx, sealed_form form, uint8_t *pk, size_t pk_len,
                              const uint8_t *key, size_t key_len) {
    if (form.len == 0 || pk == NULL || key == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    const lpqc_status status =
        pk_len == form.public_key_len ? lpqc_call_begin(ctx, NULL, 0, 0) : LPQC_ERR_LENGTH;
    if (status != LPQC_OK) {
        return status;
    }
    lpqc_sealed_key_check(ctx, &form, key, key_len);
    if (!call_failed(ctx)) {
        memcpy(pk, key + SEALED_HEADER_LEN, pk_len);
    }
    return lpqc_call_deliver(ctx, pk, pk_len, NULL, 0);
}

lpqc_status lpqc_sealed_kem_public_key(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *pk,
                                       size_t pk_len, const uint8_t *key, size_t key_len) {
    return public_key(ctx, lpqc_sealed_kem_form(kem), pk, pk_len, key, key_len);
}

lpqc_status lpqc_sealed_sig_public_key(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk,
                                       size_t pk_len, const uint8_t *key, size_t key_len) {
    return public_key(ctx, lpqc_sealed_sig_form(sig), pk, pk_len, key, key_len);
}
