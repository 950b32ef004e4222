/* Authenticated key exchange between two parties who know each other's public keys. A session takes
 * and returns messages, and the caller carries them. See docs/guides/ake.md. */
#ifndef LITEPQC_AKE_H
#define LITEPQC_AKE_H

#include "masked.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LPQC_AKE_KEY_LEN 32
#define LPQC_AKE_MAX_PASSES 3

typedef struct lpqc_ake_protocol lpqc_ake_protocol;

#include "generated/ake.h"

/* A protocol and its parts. Set the members by name, and leave null those that it does not use. */
typedef struct {
    const lpqc_ake_protocol *protocol;
    const lpqc_kem *ephemeral_kem; /* FSXY and Peikert: any KEM */
    const lpqc_kem *static_kem;    /* FSXY: a KEM whose keys are not for one use */
    const lpqc_sig *sig;           /* Peikert */
} lpqc_ake;

typedef struct {
    const char *name; /* of the protocol */
    lpqc_tier tier;
    unsigned security_bits; /* classical core-SVP estimate of the weakest part */
    size_t public_key_len, secret_key_len;
    size_t memory_len; /* for a session */
    /* In the order they are sent, the initiator's first; 0 after the last. */
    size_t message_len[LPQC_AKE_MAX_PASSES];
} lpqc_ake_info;

typedef enum {
    LPQC_AKE_INITIATOR = 0,
    LPQC_AKE_RESPONDER = 1,
} lpqc_ake_role;

/* Set the members by name: zero is the default of each, and later versions may add some.
 * `secret_key`, `peer_public_key` and `memory` must stay in place until the session ends. */
typedef struct {
    lpqc_ake ake;
    lpqc_ake_role role;
    const uint8_t *secret_key, *public_key, *peer_public_key;
    size_t secret_key_len, public_key_len, peer_public_key_len;
    /* Optional, and at most 65,535 bytes each. The parties must agree on them. */
    const uint8_t *identity, *peer_identity, *context;
    size_t identity_len, peer_identity_len, context_len;
    /* At least the algorithm's memory_len bytes, for this session alone. */
    uint8_t *memory;
    size_t memory_len;

    /* Optional masking, which the peer need not share. The first is for the ephemeral KEM. Its key
     * need not be filled: the initiator makes one there, and wipes it. */
    lpqc_kem_masking masked_ephemeral;
    /* FSXY: the long-term key, in place of `secret_key`. It gets new shares. */
    lpqc_kem_masking masked_static;
    /* Peikert: in place of `secret_key`, a function that signs as lpqc_sig_sign does, such as with
     * a masked key. It runs between calls, so it may use `ctx`. */
    lpqc_status (*sign)(void *user, lpqc_context *ctx, uint8_t *signature, size_t signature_len,
                        const uint8_t *in, size_t in_len, const lpqc_sig_options *options);
    void *user;
} lpqc_ake_config;

/* One party's side of one exchange. It must stay where it was started: a copy is refused. Its
 * members are private. */
typedef struct {
    const void *self_;
    lpqc_ake_config config_;
    lpqc_ake_info info_;
    lpqc_one_use_key ephemeral_;
    uint32_t stage_;
    uint8_t transcript_[64], keys_[2 * LPQC_AKE_KEY_LEN];
} lpqc_ake_session;

/* Parts that do not suit the protocol get LPQC_ERR_ARGUMENT, here and in every other call. */
LPQC_MUST_CHECK lpqc_status lpqc_ake_get_info(const lpqc_ake *ake, lpqc_ake_info *info);

/* The workspace with which this algorithm runs at full speed on any back end. */
size_t lpqc_ake_workspace_len(const lpqc_ake *ake);

/* Long-term keys. FSXY's are those of its static KEM, and Peikert's those of its signature. */
LPQC_MUST_CHECK lpqc_status lpqc_ake_keygen(lpqc_context *ctx, const lpqc_ake *ake, uint8_t *pk,
                                            size_t pk_len, uint8_t *sk, size_t sk_len);

LPQC_MUST_CHECK lpqc_status lpqc_ake_start(lpqc_context *ctx, lpqc_ake_session *session,
                                           const lpqc_ake_config *config);

/* Takes the peer's next message, or an empty one in the initiator's first step. Writes the message
 * to send, and sets *out_len to its length, or to 0 if there is none.
 *
 * A call that is refused for its arguments, its order, or the length or header of `in` leaves the
 * session as it was. Any other failure, lack of workspace too, zeroes the message and wipes the
 * session. A peer that fails to prove itself in Peikert's protocol gives LPQC_ERR_SIGNATURE. */
LPQC_MUST_CHECK lpqc_status lpqc_ake_step(lpqc_context *ctx, lpqc_ake_session *session,
                                          uint8_t *out, size_t out_capacity, size_t *out_len,
                                          const uint8_t *in, size_t in_len);

/* Whether the session has taken its last step. */
int lpqc_ake_is_done(const lpqc_ake_session *session);

/* Gives the key of a session that is done, and wipes the session. FSXY and ZZDSD cannot notice a
 * false peer or an altered message: the parties then get unrelated keys. */
LPQC_MUST_CHECK lpqc_status lpqc_ake_finish(lpqc_ake_session *session, uint8_t *key,
                                            size_t key_len);

/* Abandons a session, and wipes it and its memory. It may also have ended, or be all zeros. */
void lpqc_ake_wipe(lpqc_ake_session *session);

#ifdef __cplusplus
}
#endif

#endif
