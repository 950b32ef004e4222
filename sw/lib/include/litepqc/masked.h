/* Signing and key encapsulation with masked keys, against power analysis. Signatures and
 * ciphertexts are ordinary ones. docs/design/masking-design.md says what is masked.
 *
 * Every call draws 32 random bytes for each share, to seed its masks. If it needs a random input of
 * the standard (xi, rnd, d || z or m), it draws order + 1 of these before that, and their XOR is
 * the input. */
#ifndef LITEPQC_MASKED_H
#define LITEPQC_MASKED_H

#include "kem.h"
#include "sig.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A key of order d has d + 1 shares. Orders run from 1 to this. */
#define LPQC_MASKED_MAX_ORDER 7

/* Enough for a call of ML-KEM or ML-DSA at order 1 on the protected engine, except for import. */
#define LPQC_MASKED_BUILT_IN_WORKSPACE_LEN 272

typedef struct lpqc_masked_sig lpqc_masked_sig;
typedef struct lpqc_masked_kem lpqc_masked_kem;

#include "generated/masked.h"
#include "generated/masked_kem.h"

/* Set the members by name. The bytes are the whole key, with its version and order, and may be
 * stored as they are. Signing changes them. No function turns them back into a secret key. */
typedef struct {
    const lpqc_masked_sig *scheme;
    uint8_t *bytes;
    size_t len;
} lpqc_masked_key;

/* The algorithm that verifies its signatures, and whose lpqc_sig_info applies. */
const lpqc_sig *lpqc_masked_get_sig(const lpqc_masked_sig *scheme);

/* The length of a key's bytes, and the workspace with which every call here runs at full speed on
 * any back end. Both are 0 for an order that is not allowed. */
size_t lpqc_masked_key_len(const lpqc_masked_sig *scheme, unsigned order);
size_t lpqc_masked_workspace_len(const lpqc_masked_sig *scheme, unsigned order);

/* Fills the key's bytes from a secret key, which it checks as lpqc_sig_check_secret_key does. This
 * call is not masked: make it once, where nobody measures, and then wipe `sk`. */
LPQC_MUST_CHECK lpqc_status lpqc_masked_import(lpqc_context *ctx, lpqc_masked_key *key,
                                               unsigned order, const uint8_t *sk, size_t sk_len);

/* Makes a key that never exists unmasked. */
LPQC_MUST_CHECK lpqc_status lpqc_masked_keygen(lpqc_context *ctx, lpqc_masked_key *key,
                                               unsigned order, uint8_t *pk, size_t pk_len);

/* Makes ML-DSA's key of the seed xi. The seed is not masked as it comes in, so the advice on
 * lpqc_masked_import applies. A seed of all zeros or all ones gets LPQC_ERR_SECRET_KEY, and qTESLA
 * gets LPQC_ERR_ARGUMENT. */
LPQC_MUST_CHECK lpqc_status lpqc_masked_keygen_from_seed(lpqc_context *ctx, lpqc_masked_key *key,
                                                         unsigned order, uint8_t *pk, size_t pk_len,
                                                         const uint8_t *seed, size_t seed_len);

/* lpqc_sig_sign, which also gives the key fresh shares. A call that fails leaves the key valid,
 * unless the protected engine is reset or breaks down in it. Bytes that are damaged, or of another
 * algorithm or version, get LPQC_ERR_SECRET_KEY. For a message in pieces, give lpqc_sig_start_mu
 * the public key.
 *
 * A `deterministic` signature is that of FIPS 204, and its masks still need the random source.
 * qTESLA and ML-DSA's keys of version 1 get LPQC_ERR_ARGUMENT for it. Any other signature may take
 * y from a faster source than FIPS 204's, which no verifier can notice. */
LPQC_MUST_CHECK lpqc_status lpqc_masked_sign(lpqc_context *ctx, lpqc_masked_key *key,
                                             uint8_t *signature, size_t signature_len,
                                             const uint8_t *in, size_t in_len,
                                             const lpqc_sig_options *options);

/* The same, but a hedged signature too is exactly that of FIPS 204, for the rnd that is drawn. It
 * refuses the keys that cannot sign deterministically. */
LPQC_MUST_CHECK lpqc_status lpqc_masked_sign_exact(lpqc_context *ctx, lpqc_masked_key *key,
                                                   uint8_t *signature, size_t signature_len,
                                                   const uint8_t *in, size_t in_len,
                                                   const lpqc_sig_options *options);

/* ML-KEM. Each type and function is like its namesake above or in kem.h, and every result is
 * exactly that of FIPS 203. A shared secret is not masked. */
typedef struct {
    const lpqc_masked_kem *scheme;
    uint8_t *bytes;
    size_t len;
} lpqc_masked_kem_key;

const lpqc_kem *lpqc_masked_kem_get_kem(const lpqc_masked_kem *scheme);
size_t lpqc_masked_kem_key_len(const lpqc_masked_kem *scheme, unsigned order);
size_t lpqc_masked_kem_workspace_len(const lpqc_masked_kem *scheme, unsigned order);

LPQC_MUST_CHECK lpqc_status lpqc_masked_kem_import(lpqc_context *ctx, lpqc_masked_kem_key *key,
                                                   unsigned order, const uint8_t *sk,
                                                   size_t sk_len);

LPQC_MUST_CHECK lpqc_status lpqc_masked_kem_keygen(lpqc_context *ctx, lpqc_masked_kem_key *key,
                                                   unsigned order, uint8_t *pk, size_t pk_len);

LPQC_MUST_CHECK lpqc_status lpqc_masked_kem_keygen_from_seed(lpqc_context *ctx,
                                                             lpqc_masked_kem_key *key,
                                                             unsigned order, uint8_t *pk,
                                                             size_t pk_len, const uint8_t *seed,
                                                             size_t seed_len);

LPQC_MUST_CHECK lpqc_status lpqc_masked_kem_encaps(lpqc_context *ctx, const lpqc_masked_kem *scheme,
                                                   unsigned order, uint8_t *ct, size_t ct_len,
                                                   uint8_t *ss, size_t ss_len, const uint8_t *pk,
                                                   size_t pk_len);

/* It also gives the key fresh shares, and a failure leaves it as one of lpqc_masked_sign does. */
LPQC_MUST_CHECK lpqc_status lpqc_masked_kem_decaps(lpqc_context *ctx, lpqc_masked_kem_key *key,
                                                   uint8_t *ss, size_t ss_len, const uint8_t *ct,
                                                   size_t ct_len);

/* What a key exchange needs to use masked ML-KEM: see lpqc_group_config and lpqc_ake_config. Its
 * members are private, and all zeros stand for no masking. */
typedef struct {
    const struct lpqc_masked_kem_calls *calls_;
    lpqc_masked_kem_key key_;
    unsigned order_;
} lpqc_kem_masking;

/* The exchange keeps its secret key in `key`, whose bytes are its own until it ends, and masks at
 * this order. Its start checks both, and its workspace must then be at least
 * lpqc_masked_kem_workspace_len. */
lpqc_kem_masking lpqc_masked_kem_for_exchange(lpqc_masked_kem_key key, unsigned order);

#ifdef __cplusplus
}
#endif

#endif
