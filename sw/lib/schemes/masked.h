/* What a masked scheme supplies to api/masked*.c, and the frame that it works in. */
#ifndef LPQC_SCHEMES_MASKED_H
#define LPQC_SCHEMES_MASKED_H

#include "schemes/kem.h"
#include "schemes/masked_key.h"
#include "schemes/sig.h"

/* The version of a key whose record 0 holds shares of the standard's K or z. */
#define EXACT_VERSION 2U

typedef struct {
    uint32_t records;  /* of polynomials in the key */
    size_t public_len; /* of what else it holds */
    size_t share_len;  /* in those records */
    uint32_t polys, most_polys;
    size_t room; /* the words that the scheme and its gadgets take */
} masked_shape;

/* It lies behind the scratch memory of the ordinary scheme, whose functions can so be used. */
typedef struct {
    masker m;
    masked_shape shape;
    stored_key key;
    /* Masked strings (math/masking/sponge.h) that the scheme may overwrite: xi, K and rnd, d and z,
     * or m. It is null for a signature that takes y from the shares' own streams. */
    word *input;
    uint8_t digest[SIG_MAX_MU_LEN];

    /* The rest is for signatures. */
    const lpqc_masked_sig *scheme;
    const uint8_t *mu;
    uint8_t *y, *w; /* the scheme's, from one attempt to the next */
} masked_call;

INLINE uint8_t *masked_public(const masked_call *call) {
    return stored_public(&call->key);
}

/* The masked polynomial i of a signing key. */
INLINE uint8_t *lpqc_masked_key_poly(const masked_call *call, uint32_t i) {
    return lpqc_masked_key_shares(&call->key, 1 + i);
}

/* What differs for a signer whose gadgets run on a back end's gadget unit. */
typedef struct {
    uint32_t polys;
    /* It follows the draw of the seeds. Key generation gives no hedges and no mu. */
    void (*seed)(masker *m, const uint8_t *hedges, const uint8_t *mu, size_t mu_len);
    /* Replaces all shares of a masked_call's key in place, syncs, and returns the call's status. */
    lpqc_status (*renew)(lpqc_context *ctx, void *call);
} unit_signer;

struct lpqc_masked_sig {
    const lpqc_sig *sig;
    uint8_t version, number; /* in a new key */
    uint32_t power;          /* masker's */
    uint32_t most_attempts;
    masked_shape (*shape)(const lpqc_sig *sig, uint32_t shares);
    /* Copies the public part of a secret key, and returns its 32 secret bytes that seed y. */
    const uint8_t *(*import)(const masked_call *call, const uint8_t *sk);
    /* Slot 0 = polynomial i of a secret key, in the form in which it is stored. */
    void (*take_secret)(const masked_call *call, const uint8_t *sk, uint32_t i);
    /* Writes the whole key. It has an input if its version is EXACT_VERSION. */
    void (*keygen)(masked_call *call, uint8_t *pk);
    /* Takes memory and slots, and expands the matrix. It may fail the call. */
    void (*start)(masked_call *call);
    /* Returns whether it has written a signature. */
    int (*attempt)(masked_call *call, uint8_t *signature);
    const unit_signer *on_unit; /* or null */
};

/* ML-KEM is the only such scheme. So its functions are no members, and a program links only those
 * that it calls. */
struct lpqc_masked_kem {
    const lpqc_kem *kem;
    uint8_t number; /* in a stored key */
};

masked_shape lpqc_masked_ml_kem_shape(const lpqc_kem *kem, uint32_t shares);

/* The first writes the whole key but record 0, and the second gives that part new shares. */
void lpqc_masked_ml_kem_import(masked_call *call, const lpqc_kem *kem, const uint8_t *dk);
void lpqc_masked_ml_kem_refresh(masked_call *call, const lpqc_kem *kem);

/* The inputs are d and z, m, and z, which the last leaves as it is. The keys have been checked. */
void lpqc_masked_ml_kem_keygen(masked_call *call, const lpqc_kem *kem, uint8_t *ek);
void lpqc_masked_ml_kem_encaps(masked_call *call, const lpqc_kem *kem, uint8_t *ct, uint8_t *ss,
                               const uint8_t *ek);
void lpqc_masked_ml_kem_decaps(masked_call *call, const lpqc_kem *kem, uint8_t *ss,
                               const uint8_t *ct);

#endif
