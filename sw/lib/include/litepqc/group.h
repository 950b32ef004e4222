/* Group key exchange. A member is a state machine that takes and returns messages, and has no I/O
 * and no clock. See docs/guides/groups.md. */
#ifndef LITEPQC_GROUP_H
#define LITEPQC_GROUP_H

#include "masked.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lpqc_group lpqc_group;

#include "generated/group.h"

#define LPQC_GROUP_KEY_LEN 32
#define LPQC_GROUP_HASH_LEN 32

typedef struct {
    const char *name;
    lpqc_tier tier;
    unsigned security_bits; /* classical core-SVP estimate, without the signature's */
    unsigned max_members;   /* the least is 2 */
    int authenticated;
} lpqc_group_info;

/* Set the members by name: zero is the default of each, and later versions may add some. */
typedef struct {
    /* All members give the same values for these. */
    const lpqc_group *group;
    unsigned members;
    uint32_t epoch;         /* a new one for each change of the roster */
    const uint8_t *context; /* what else they must agree on, such as the group's name */
    size_t context_len;
    /* Both null if the protocol is not authenticated. The roster is the SHA3-256 of each member's
     * public key, in their order, and is copied. */
    const lpqc_sig *sig;
    const uint8_t *roster;

    unsigned index; /* this member's place in that order, from 0 */
    /* Either the key, or a function that signs as lpqc_sig_sign does, such as with a masked key.
     * It runs between calls, so it may use `ctx`. They must last as long as the member. */
    const uint8_t *secret_key;
    size_t secret_key_len;
    lpqc_status (*sign)(void *user, lpqc_context *ctx, uint8_t *signature, size_t signature_len,
                        const uint8_t *in, size_t in_len, const lpqc_sig_options *options);
    void *user;
    /* At least lpqc_group_memory_len bytes at any alignment, for as long as the member lasts. */
    void *memory;
    size_t memory_len;
    /* Optional, for GAKE-KEM: masks this member's ML-KEM-768, whatever the others do. The key need
     * not be filled: the member makes one for the run, and wipes it. */
    lpqc_kem_masking masked_kem;
} lpqc_group_config;

typedef enum {
    LPQC_GROUP_IDLE = 0, /* not started, or wiped */
    LPQC_GROUP_RUNNING = 1,
    LPQC_GROUP_AGREED = 2, /* every member has confirmed the key */
    LPQC_GROUP_FAILED = 3, /* the secrets are wiped; start again */
} lpqc_group_phase;

/* Why a call returned LPQC_ERR_MESSAGE. Later versions may add values. */
typedef enum {
    LPQC_CAUSE_NONE = 0,
    /* Anyone could have sent such a message, so the member drops it and goes on. */
    LPQC_CAUSE_MALFORMED = 1,
    LPQC_CAUSE_PROTOCOL = 2,
    LPQC_CAUSE_EPOCH = 3,
    LPQC_CAUSE_UNKNOWN_SENDER = 4,
    LPQC_CAUSE_ROSTER = 5,
    LPQC_CAUSE_REFLECTED = 6,
    LPQC_CAUSE_SESSION = 7,
    LPQC_CAUSE_PUBLIC_KEY = 8,
    LPQC_CAUSE_SIGNATURE = 9,
    LPQC_CAUSE_UNSIGNED_CONFLICT = 10,
    /* These end the run. */
    LPQC_CAUSE_CONFLICT = 11,
    LPQC_CAUSE_PAYLOAD = 12,
    LPQC_CAUSE_SHARES = 13,
    LPQC_CAUSE_TRANSCRIPT = 14,
    LPQC_CAUSE_CONFIRMATION = 15,
} lpqc_group_cause;

typedef struct {
    lpqc_group_phase phase;
    unsigned round, rounds; /* from 0, with the nonces and the confirmation */
    lpqc_group_cause cause; /* of the last refusal */
    int peer;               /* the sender that its message names, or -1 */
} lpqc_group_progress;

/* Its members are private. Do not copy it: a secret must serve one run only. */
typedef struct {
    const lpqc_group *group_;
    const lpqc_sig *sig_;
    const uint8_t *secret_key_;
    lpqc_status (*sign_)(void *, lpqc_context *, uint8_t *, size_t, const uint8_t *, size_t,
                         const lpqc_sig_options *);
    void *user_;
    uint8_t *memory_;
    lpqc_kem_masking masked_kem_;
    lpqc_group_progress progress_;
    uint32_t members_, index_, epoch_, missing_;
    uint8_t roster_[32], session_[32], transcript_[32], keys_[64];
} lpqc_group_member;

const lpqc_group_info *lpqc_group_get_info(const lpqc_group *group);

/* A member's memory, the longest message, and the workspace with which every call runs at full
 * speed on any back end. They are 0 for arguments that lpqc_group_start would refuse. */
size_t lpqc_group_memory_len(const lpqc_group *group, unsigned members);
size_t lpqc_group_message_len(const lpqc_group *group, const lpqc_sig *sig);
size_t lpqc_group_workspace_len(const lpqc_group *group, const lpqc_sig *sig);

LPQC_MUST_CHECK lpqc_status lpqc_group_start(lpqc_context *ctx, lpqc_group_member *member,
                                             const lpqc_group_config *config);

/* Writes the next message and its length, which is 0 if none is due. Call it until then, after
 * starting and after each message received. A message may go to all the others: a member ignores
 * those that it does not need. Room for lpqc_group_message_len bytes is always enough. */
LPQC_MUST_CHECK lpqc_status lpqc_group_send(lpqc_context *ctx, lpqc_group_member *member,
                                            uint8_t *message, size_t room, size_t *message_len);

/* The sender that a message names, for looking up its key, or -1 if it is too short. Nothing has
 * been checked: it may be beyond the roster. */
int lpqc_group_sender(const uint8_t *message, size_t message_len);

/* `pk` is the sender's public key, or null if there is none. A duplicate gets LPQC_OK. Hold a
 * message that gets LPQC_ERR_NOT_YET, and offer it again in a later round. After LPQC_ERR_MESSAGE
 * or any other failure, lpqc_group_get_progress says whether the run goes on. */
LPQC_MUST_CHECK lpqc_status lpqc_group_receive(lpqc_context *ctx, lpqc_group_member *member,
                                               const uint8_t *message, size_t message_len,
                                               const uint8_t *pk, size_t pk_len);

const lpqc_group_progress *lpqc_group_get_progress(const lpqc_group_member *member);

/* Whether this round still lacks a message from `peer`: whom to name when time runs out. */
int lpqc_group_awaits(const lpqc_group_member *member, unsigned peer);

/* A sentence that names the cause. */
const char *lpqc_group_cause_text(lpqc_group_cause cause);

/* LPQC_ERR_STATE until the phase is LPQC_GROUP_AGREED. */
LPQC_MUST_CHECK lpqc_status lpqc_group_get_key(const lpqc_group_member *member, uint8_t *key,
                                               size_t key_len);

/* Wipes a member that was started, and its memory. */
void lpqc_group_wipe(lpqc_group_member *member);

#ifdef __cplusplus
}
#endif

#endif
