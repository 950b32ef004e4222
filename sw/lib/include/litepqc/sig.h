/* Signatures. Every length must be exactly the one in the algorithm's lpqc_sig_info. */
#ifndef LITEPQC_SIG_H
#define LITEPQC_SIG_H

#include "context.h"
#include "hash.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lpqc_sig lpqc_sig;

/* The algorithms, and a workspace that is enough for each scheme. */
#include "generated/sig.h"
#include "generated/workspaces.h"

typedef struct {
    const char *name;
    lpqc_tier tier;
    unsigned security_bits; /* classical core-SVP estimate */
    size_t public_key_len, secret_key_len, seed_len, signature_len;
    size_t mu_len;               /* of the message's representative: see lpqc_sig_start_mu */
    size_t max_context_len;      /* 0 where the algorithm has no context strings, and no pre-hash */
    size_t salt_len, salted_len; /* see LPQC_INPUT_SALTED; 0 where the algorithm has no salt */
} lpqc_sig_info;

/* What the bytes to sign or verify are. The values from 1 to 12 say that they are the message's
 * digest (HashML-DSA), and are the last arc of that hash's object identifier. */
typedef enum {
    LPQC_INPUT_MESSAGE = 0,
    LPQC_INPUT_SHA2_256 = 1,
    LPQC_INPUT_SHA2_384 = 2,
    LPQC_INPUT_SHA2_512 = 3,
    LPQC_INPUT_SHA2_224 = 4,
    LPQC_INPUT_SHA2_512_224 = 5,
    LPQC_INPUT_SHA2_512_256 = 6,
    LPQC_INPUT_SHA3_224 = 7,
    LPQC_INPUT_SHA3_256 = 8,
    LPQC_INPUT_SHA3_384 = 9,
    LPQC_INPUT_SHA3_512 = 10,
    LPQC_INPUT_SHAKE128 = 11, /* 32 bytes */
    LPQC_INPUT_SHAKE256 = 12, /* 64 bytes */
    LPQC_INPUT_MU = 64,       /* the representative, which already covers the context string */
    /* For Falcon: salt_len bytes of salt, then SHAKE256 of the salt and the message, to salted_len
     * bytes in all. A signer draws the salt, and a verifier finds it after the signature's first
     * byte. Sign only what you hashed yourself: whoever chooses these bytes can attack the key. */
    LPQC_INPUT_SALTED = 65,
} lpqc_sig_input;

/* What a key is. Its length never decides that, or a truncated key could pass for another form. */
typedef enum {
    LPQC_KEY_PUBLIC = 0,
    LPQC_KEY_SECRET = 1,
    LPQC_KEY_SEED = 2,
} lpqc_key_form;

/* Set the members by name: zero is the default of each, and later versions may add some. A null
 * pointer in place of the options means all defaults. */
typedef struct {
    const uint8_t *context;
    size_t context_len;
    lpqc_sig_input input;
    /* Sign with zeros in place of fresh randomness. */
    int deterministic;
} lpqc_sig_options;

const lpqc_sig_info *lpqc_sig_get_info(const lpqc_sig *sig);

/* The workspace with which this algorithm runs at full speed on any back end. */
size_t lpqc_sig_workspace_len(const lpqc_sig *sig);

LPQC_MUST_CHECK lpqc_status lpqc_sig_keygen(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk,
                                            size_t pk_len, uint8_t *sk, size_t sk_len);

/* Expands a seed-form secret key: xi for ML-DSA. */
LPQC_MUST_CHECK lpqc_status lpqc_sig_keygen_from_seed(lpqc_context *ctx, const lpqc_sig *sig,
                                                      uint8_t *pk, size_t pk_len, uint8_t *sk,
                                                      size_t sk_len, const uint8_t *seed,
                                                      size_t seed_len);

LPQC_MUST_CHECK lpqc_status lpqc_sig_sign(lpqc_context *ctx, const lpqc_sig *sig,
                                          uint8_t *signature, size_t signature_len,
                                          const uint8_t *in, size_t in_len, const uint8_t *sk,
                                          size_t sk_len, const lpqc_sig_options *options);

/* The same with a seed-form secret key, which costs one key generation more. */
LPQC_MUST_CHECK lpqc_status lpqc_sig_sign_from_seed(lpqc_context *ctx, const lpqc_sig *sig,
                                                    uint8_t *signature, size_t signature_len,
                                                    const uint8_t *in, size_t in_len,
                                                    const uint8_t *seed, size_t seed_len,
                                                    const lpqc_sig_options *options);

/* Only LPQC_OK means valid. A signature of the wrong length gets LPQC_ERR_SIGNATURE. */
LPQC_MUST_CHECK lpqc_status lpqc_sig_verify(lpqc_context *ctx, const lpqc_sig *sig,
                                            const uint8_t *signature, size_t signature_len,
                                            const uint8_t *in, size_t in_len, const uint8_t *pk,
                                            size_t pk_len, const lpqc_sig_options *options);

/* For a message that comes in pieces: give them to lpqc_hash_absorb, squeeze mu_len bytes, and sign
 * or verify those as LPQC_INPUT_MU. An algorithm with a salt gets LPQC_ERR_ARGUMENT, because its
 * hash starts with that salt: see LPQC_INPUT_SALTED. */
LPQC_MUST_CHECK lpqc_status lpqc_sig_start_mu(lpqc_context *ctx, const lpqc_sig *sig,
                                              lpqc_hash_state *state, const uint8_t *key,
                                              size_t key_len, lpqc_key_form form,
                                              const uint8_t *context, size_t context_len);

/* Refuses a key whose coefficients are out of range, or whose parts do not belong together. If it
 * is good and `pk` is not null, writes its public key there. */
LPQC_MUST_CHECK lpqc_status lpqc_sig_check_secret_key(lpqc_context *ctx, const lpqc_sig *sig,
                                                      const uint8_t *sk, size_t sk_len, uint8_t *pk,
                                                      size_t pk_len);

#ifdef __cplusplus
}
#endif

#endif
