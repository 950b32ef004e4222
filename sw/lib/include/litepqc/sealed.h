/* Sealed keys of ML-KEM and ML-DSA, which only the protected engine of one device can open. The CPU
 * never sees the secret key. docs/reference/sealed-key-format.md has their format.
 *
 * Any code on its device can use a sealed key. No call changes it, so it may lie in ROM that the
 * engine can read. Every call but those for the public key is masked, and needs the random source.
 * Beside the usual statuses, a call may give these:
 *
 *   LPQC_ERR_NO_SEALING    the context has no engine with sealed programs
 *   LPQC_ERR_NO_SECRET     the engine was built without a device secret
 *   LPQC_ERR_SEALED_KEY    the key is damaged, or is not a sealed key of this algorithm
 *   LPQC_ERR_OTHER_DEVICE  the key is whole, but this device did not seal it
 *   LPQC_ERR_FAULT         the engine caught itself in a wrong result */
#ifndef LITEPQC_SEALED_H
#define LITEPQC_SEALED_H

#include "kem.h"
#include "sig.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Enough for every call here. */
#define LPQC_SEALED_WORKSPACE_LEN 216

/* The length of a sealed key whose public key has this length. */
#define LPQC_SEALED_KEM_KEY_LEN(public_key_len) ((public_key_len) + 112)
#define LPQC_SEALED_SIG_KEY_LEN(public_key_len) ((public_key_len) + 80)

/* The same for an algorithm, or 0 if it has no sealed keys. Such a one gets LPQC_ERR_ARGUMENT. */
size_t lpqc_sealed_kem_key_len(const lpqc_kem *kem);
size_t lpqc_sealed_sig_key_len(const lpqc_sig *sig);

/* Later versions may add values. */
typedef enum {
    LPQC_SEALED_UNKNOWN = 0,
    LPQC_SEALED_ML_KEM_512 = 1,
    LPQC_SEALED_ML_KEM_768 = 2,
    LPQC_SEALED_ML_KEM_1024 = 3,
    LPQC_SEALED_ML_DSA_44 = 4,
    LPQC_SEALED_ML_DSA_65 = 5,
    LPQC_SEALED_ML_DSA_87 = 6,
} lpqc_sealed_algorithm;

/* What the header of a stored key says. The rest of the key is not looked at. */
lpqc_sealed_algorithm lpqc_sealed_get_algorithm(const uint8_t *key, size_t key_len);

/* Copies the public key out of a sealed one, on any back end. This notices damage. Only the device
 * can notice a forgery, when it uses the key. */
LPQC_MUST_CHECK lpqc_status lpqc_sealed_kem_public_key(lpqc_context *ctx, const lpqc_kem *kem,
                                                       uint8_t *pk, size_t pk_len,
                                                       const uint8_t *key, size_t key_len);
LPQC_MUST_CHECK lpqc_status lpqc_sealed_sig_public_key(lpqc_context *ctx, const lpqc_sig *sig,
                                                       uint8_t *pk, size_t pk_len,
                                                       const uint8_t *key, size_t key_len);

/* Makes a key from random bytes and the device secret, so not even the random source knows it. */
LPQC_MUST_CHECK lpqc_status lpqc_sealed_kem_keygen(lpqc_context *ctx, const lpqc_kem *kem,
                                                   uint8_t *pk, size_t pk_len, uint8_t *key,
                                                   size_t key_len);
LPQC_MUST_CHECK lpqc_status lpqc_sealed_sig_keygen(lpqc_context *ctx, const lpqc_sig *sig,
                                                   uint8_t *pk, size_t pk_len, uint8_t *key,
                                                   size_t key_len);

/* Seals the standard's key of a seed: d || z, or xi. The seed passes the CPU unmasked, so do this
 * once, where nobody measures, and then wipe it. A blank seed gets LPQC_ERR_SECRET_KEY. An expanded
 * secret key cannot be sealed. */
LPQC_MUST_CHECK lpqc_status lpqc_sealed_kem_import(lpqc_context *ctx, const lpqc_kem *kem,
                                                   uint8_t *pk, size_t pk_len, uint8_t *key,
                                                   size_t key_len, const uint8_t *seed,
                                                   size_t seed_len);
LPQC_MUST_CHECK lpqc_status lpqc_sealed_sig_import(lpqc_context *ctx, const lpqc_sig *sig,
                                                   uint8_t *pk, size_t pk_len, uint8_t *key,
                                                   size_t key_len, const uint8_t *seed,
                                                   size_t seed_len);

/* lpqc_kem_decaps with a sealed key. The shared secret is an ordinary one. */
LPQC_MUST_CHECK lpqc_status lpqc_sealed_decaps(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *ss,
                                               size_t ss_len, const uint8_t *ct, size_t ct_len,
                                               const uint8_t *key, size_t key_len);

/* lpqc_sig_sign with a sealed key. The engine verifies the signature before it gives it out. For a
 * message in pieces, give lpqc_sig_start_mu the public key. */
LPQC_MUST_CHECK lpqc_status lpqc_sealed_sign(lpqc_context *ctx, const lpqc_sig *sig,
                                             uint8_t *signature, size_t signature_len,
                                             const uint8_t *in, size_t in_len, const uint8_t *key,
                                             size_t key_len, const lpqc_sig_options *options);

#ifdef __cplusplus
}
#endif

#endif
