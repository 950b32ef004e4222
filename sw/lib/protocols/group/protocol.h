/* What a group protocol supplies to the member, which orders, signs and confirms its messages.
 *
 * Round 0 carries the nonces, the protocol's own rounds count from 1, and the last confirms the
 * key. In each round a member speaks before it hears. */
#ifndef LPQC_GROUP_PROTOCOL_H
#define LPQC_GROUP_PROTOCOL_H

#include "litepqc/group.h"

#define GROUP_SECRET_LEN ((size_t)32)

/* Who needs a message. The neighbours are its sender's, in the ring of the roster's order. */
enum { TO_ALL = 0, TO_PREVIOUS = 1, TO_NEXT = 2, TO_NEIGHBOURS = TO_PREVIOUS | TO_NEXT };

#define EVERY_MEMBER UINT32_MAX

typedef struct {
    uint32_t speaker; /* an index, or EVERY_MEMBER */
    uint32_t audience;
    size_t len; /* of the payload */
} group_round;

typedef struct {
    size_t (*workspace_len)(const lpqc_group *group);
    uint32_t (*rounds)(const lpqc_group_member *member);
    group_round (*plan)(const lpqc_group_member *member, uint32_t round);
    /* These run between calls. LPQC_ERR_MESSAGE from `hear` says that the payload is invalid. */
    lpqc_status (*speak)(lpqc_context *ctx, lpqc_group_member *member, uint8_t *payload);
    lpqc_status (*hear)(lpqc_context *ctx, lpqc_group_member *member, uint32_t sender,
                        const uint8_t *payload);
    /* After the last round: the shared secret within the state, or null if the shares conflict. */
    const uint8_t *(*secret)(const lpqc_group_member *member);
} group_protocol;

struct lpqc_group {
    lpqc_group_info info;
    uint8_t id; /* in every message */
    const group_protocol *protocol;
    const void *params;
    const lpqc_kem *kem; /* that a member may mask, or null */
    size_t state_len, longest_payload;
};

/* The protocol's own bytes, which have no alignment and start as zeros. */
static inline void *group_state(const lpqc_group_member *member) {
    return member->memory_;
}

static inline uint32_t group_next(const lpqc_group_member *member, uint32_t index) {
    return index + 1 == member->members_ ? 0 : index + 1;
}

#endif
