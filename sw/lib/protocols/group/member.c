/* A member's state machine: the public calls, and the order of the rounds. */
#include "protocols/group/member.h"

#include <string.h>

#include "api/call.h"
#include "api/masked_kem.h"
#include "base/secret.h"
#include "base/words.h"

#define NO_PEER (-1)

const lpqc_group_info *lpqc_group_get_info(const lpqc_group *group) {
    return group != NULL ? &group->info : NULL;
}

size_t lpqc_group_memory_len(const lpqc_group *group, unsigned members) {
    if (group == NULL || members < 2 || members > group->info.max_members) {
        return 0;
    }
    return group->state_len + members * GROUP_RECORD_LEN;
}

static int go_together(const lpqc_group *group, const lpqc_sig *sig) {
    return group != NULL && group->info.authenticated == (sig != NULL);
}

size_t lpqc_group_message_len(const lpqc_group *group, const lpqc_sig *sig) {
    if (!go_together(group, sig)) {
        return 0;
    }
    return GROUP_HEADER_LEN + group->longest_payload +
           (sig != NULL ? lpqc_sig_get_info(sig)->signature_len : 0);
}

size_t lpqc_group_workspace_len(const lpqc_group *group, const lpqc_sig *sig) {
    if (!go_together(group, sig)) {
        return 0;
    }
    const size_t own = group->protocol->workspace_len(group), signing = lpqc_sig_workspace_len(sig);
    return own > signing ? own : signing;
}

static void wipe_secrets(lpqc_group_member *member) {
    lpqc_wipe(member->memory_, lpqc_group_memory_len(member->group_, member->members_));
    lpqc_wipe(member->keys_, sizeof member->keys_);
    masking_wipe(&member->masked_kem_);
}

void lpqc_group_wipe(lpqc_group_member *member) {
    if (member != NULL) {
        wipe_secrets(member);
        lpqc_wipe(member, sizeof *member);
    }
}

/* A step that fails may be half done, and to repeat it could use a secret twice. */
static lpqc_status end_on_failure(lpqc_group_member *member, lpqc_status status) {
    if (status != LPQC_OK) {
        wipe_secrets(member);
        member->progress_.phase = LPQC_GROUP_FAILED;
    }
    return status;
}

static lpqc_status refuse(lpqc_group_member *member, lpqc_group_cause cause, int peer) {
    member->progress_.cause = cause;
    member->progress_.peer = peer;
    return LPQC_ERR_MESSAGE;
}

static int is_due_to_speak(const lpqc_group_member *member) {
    if (member->progress_.phase != LPQC_GROUP_RUNNING) {
        return 0;
    }
    const uint32_t speaker = lpqc_group_plan(member, member->progress_.round).speaker;
    return (speaker == EVERY_MEMBER || speaker == member->index_) &&
           !*has_spoken(member, member->index_);
}

static void open_round(lpqc_group_member *member) {
    const group_round plan = lpqc_group_plan(member, member->progress_.round);
    memset(digest_of(member, 0), 0, member->members_ * (GROUP_HASH_LEN + 1));
    member->missing_ = (uint32_t)is_due_to_speak(member);
    for (uint32_t peer = 0; peer < member->members_; peer++) {
        member->missing_ += (uint32_t)lpqc_group_needs(member, &plan, peer);
    }
}

static lpqc_status conclude(lpqc_context *ctx, lpqc_group_member *member) {
    const uint8_t *const secret = member->group_->protocol->secret(member);
    const lpqc_status status = secret != NULL ? lpqc_group_derive_keys(ctx, member, secret)
                                              : refuse(member, LPQC_CAUSE_SHARES, NO_PEER);
    lpqc_wipe(group_state(member), member->group_->state_len);
    return status;
}

/* Notes a message that has been folded in, and moves on if it was the last of its round. */
static lpqc_status record(lpqc_context *ctx, lpqc_group_member *member, uint32_t sender,
                          const uint8_t *digest) {
    memcpy(digest_of(member, sender), digest, GROUP_HASH_LEN);
    *has_spoken(member, sender) = 1;
    if (--member->missing_ != 0) {
        return LPQC_OK;
    }
    lpqc_status status = LPQC_OK;
    if (is_confirming(member)) {
        member->progress_.phase = LPQC_GROUP_AGREED;
    } else if (lpqc_group_plan(member, member->progress_.round).audience == TO_ALL) {
        status = lpqc_group_extend_transcript(ctx, member);
    }
    member->progress_.round++;
    if (status != LPQC_OK || member->progress_.phase == LPQC_GROUP_AGREED) {
        return status;
    }
    open_round(member);
    return is_confirming(member) ? conclude(ctx, member) : LPQC_OK;
}

static lpqc_status check_config(const lpqc_group_config *config) {
    const size_t memory_len = lpqc_group_memory_len(config->group, config->members);
    const int signs = config->sig != NULL;
    if (memory_len == 0 || config->memory == NULL || config->index >= config->members ||
        !go_together(config->group, config->sig) || (config->roster != NULL) != signs ||
        (config->secret_key != NULL) + (config->sign != NULL) != signs ||
        (config->context == NULL && config->context_len != 0)) {
        return LPQC_ERR_ARGUMENT;
    }
    const int key_fits = config->secret_key == NULL ||
                         config->secret_key_len == lpqc_sig_get_info(config->sig)->secret_key_len;
    return key_fits && config->memory_len >= memory_len
               ? masking_check(&config->masked_kem, config->group->kem)
               : LPQC_ERR_LENGTH;
}

lpqc_status lpqc_group_start(lpqc_context *ctx, lpqc_group_member *member,
                             const lpqc_group_config *config) {
    if (ctx == NULL || member == NULL || config == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    const lpqc_status status = call_may_begin(ctx) ? check_config(config) : LPQC_ERR_STATE;
    if (status != LPQC_OK) {
        return status;
    }
    *member = (lpqc_group_member){.group_ = config->group,
                                  .sig_ = config->sig,
                                  .secret_key_ = config->secret_key,
                                  .sign_ = config->sign,
                                  .user_ = config->user,
                                  .memory_ = config->memory,
                                  .masked_kem_ = config->masked_kem,
                                  .progress_ = {.phase = LPQC_GROUP_RUNNING, .peer = NO_PEER},
                                  .members_ = config->members,
                                  .index_ = config->index,
                                  .epoch_ = config->epoch};
    member->progress_.rounds = config->group->protocol->rounds(member) + 2;
    wipe_secrets(member);
    if (config->roster != NULL) {
        memcpy(key_hash_of(member, 0), config->roster, config->members * GROUP_HASH_LEN);
    }
    open_round(member);
    return end_on_failure(member, lpqc_group_bind_roster(ctx, member, config));
}

static int is_usable(const lpqc_context *ctx, const lpqc_group_member *member) {
    const lpqc_group_phase phase = member->progress_.phase;
    return call_may_begin(ctx) && (phase == LPQC_GROUP_RUNNING || phase == LPQC_GROUP_AGREED);
}

static NOINLINE lpqc_status emit(lpqc_context *ctx, lpqc_group_member *member, uint8_t *message,
                                 size_t signed_len) {
    uint8_t digest[GROUP_DIGEST_LEN];
    lpqc_status status = LPQC_OK;
    lpqc_group_write_header(member, message, member->progress_.round, member->index_);
    if (member->progress_.round != 0 && !is_confirming(member)) {
        status = member->group_->protocol->speak(ctx, member, message + GROUP_HEADER_LEN);
    }
    if (status == LPQC_OK) {
        status = lpqc_group_seal(ctx, member, message, signed_len, digest);
    }
    return status == LPQC_OK ? record(ctx, member, member->index_, digest) : status;
}

lpqc_status lpqc_group_send(lpqc_context *ctx, lpqc_group_member *member, uint8_t *message,
                            size_t room, size_t *message_len) {
    if (ctx == NULL || member == NULL || message == NULL || message_len == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    *message_len = 0;
    if (!is_usable(ctx, member)) {
        return LPQC_ERR_STATE;
    }
    if (!is_due_to_speak(member)) {
        return LPQC_OK;
    }
    const uint32_t round = member->progress_.round;
    const size_t signed_len = GROUP_HEADER_LEN + lpqc_group_plan(member, round).len;
    const size_t len = signed_len + lpqc_group_signature_len(member, round);
    if (room < len) {
        return LPQC_ERR_LENGTH;
    }
    const lpqc_status status = end_on_failure(member, emit(ctx, member, message, signed_len));
    if (status == LPQC_OK) {
        *message_len = len;
    } else {
        lpqc_wipe(message, len);
    }
    wipe_stack(STACK_DEPTH);
    return status;
}

static lpqc_status fold_in(lpqc_context *ctx, lpqc_group_member *member,
                           const group_message *message) {
    lpqc_group_cause cause = LPQC_CAUSE_NONE;
    lpqc_status status = LPQC_OK;
    if (*has_spoken(member, message->sender)) {
        cause = LPQC_CAUSE_CONFLICT;
    } else if (is_confirming(member)) {
        cause = lpqc_group_check_confirmation(member, message);
    } else if (member->progress_.round != 0) {
        status = member->group_->protocol->hear(ctx, member, message->sender,
                                                message->bytes + GROUP_HEADER_LEN);
        cause = status == LPQC_ERR_MESSAGE ? LPQC_CAUSE_PAYLOAD : LPQC_CAUSE_NONE;
    }
    if (cause != LPQC_CAUSE_NONE) {
        return refuse(member, cause, (int)message->sender);
    }
    return status == LPQC_OK ? record(ctx, member, message->sender, message->digest) : status;
}

/* For a message of this round. Nothing changes until it has proved authentic. */
static NOINLINE lpqc_status take(lpqc_context *ctx, lpqc_group_member *member, int sender,
                                 const uint8_t *bytes, size_t len, const uint8_t *pk,
                                 size_t pk_len) {
    const size_t signature_len = lpqc_group_signature_len(member, member->progress_.round);
    group_message message = {bytes, pk, len - signature_len, pk_len, .sender = (uint32_t)sender};
    const int is_second = *has_spoken(member, message.sender);
    lpqc_status status = lpqc_group_examine(ctx, member, &message);
    if (status != LPQC_OK || (is_second && memcmp(message.digest, digest_of(member, message.sender),
                                                  GROUP_HASH_LEN) == 0)) {
        return status;
    }
    if (signature_len != 0) {
        status = lpqc_group_verify(ctx, member, &message);
    } else if (is_second) {
        return refuse(member, LPQC_CAUSE_UNSIGNED_CONFLICT, sender);
    }
    if (status == LPQC_ERR_PUBLIC_KEY) {
        return refuse(member, LPQC_CAUSE_PUBLIC_KEY, sender);
    }
    if (status == LPQC_ERR_SIGNATURE) {
        return refuse(member, LPQC_CAUSE_SIGNATURE, sender);
    }
    return status == LPQC_OK ? end_on_failure(member, fold_in(ctx, member, &message)) : status;
}

lpqc_status lpqc_group_receive(lpqc_context *ctx, lpqc_group_member *member, const uint8_t *message,
                               size_t message_len, const uint8_t *pk, size_t pk_len) {
    if (ctx == NULL || member == NULL || (message == NULL && message_len != 0) ||
        (pk == NULL && pk_len != 0)) {
        return LPQC_ERR_ARGUMENT;
    }
    if (!is_usable(ctx, member)) {
        return LPQC_ERR_STATE;
    }
    uint32_t round = 0;
    const int sender = lpqc_group_sender(message, message_len);
    const lpqc_group_cause cause = lpqc_group_parse(member, message, message_len, &round);
    if (cause != LPQC_CAUSE_NONE) {
        return refuse(member, cause, sender);
    }
    const group_round plan = lpqc_group_plan(member, round);
    if (round < member->progress_.round || !lpqc_group_needs(member, &plan, (uint32_t)sender)) {
        return LPQC_OK;
    }
    if (round > member->progress_.round || is_due_to_speak(member)) {
        return LPQC_ERR_NOT_YET;
    }
    const lpqc_status status = take(ctx, member, sender, message, message_len, pk, pk_len);
    wipe_stack(STACK_DEPTH);
    return status;
}

const lpqc_group_progress *lpqc_group_get_progress(const lpqc_group_member *member) {
    return member != NULL ? &member->progress_ : NULL;
}

int lpqc_group_awaits(const lpqc_group_member *member, unsigned peer) {
    if (member == NULL || member->progress_.phase != LPQC_GROUP_RUNNING ||
        peer >= member->members_) {
        return 0;
    }
    const group_round plan = lpqc_group_plan(member, member->progress_.round);
    return lpqc_group_needs(member, &plan, peer) && !*has_spoken(member, peer);
}

lpqc_status lpqc_group_get_key(const lpqc_group_member *member, uint8_t *key, size_t key_len) {
    if (member == NULL || key == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    if (key_len != LPQC_GROUP_KEY_LEN) {
        return LPQC_ERR_LENGTH;
    }
    if (member->progress_.phase != LPQC_GROUP_AGREED) {
        return LPQC_ERR_STATE;
    }
    memcpy(key, member->keys_, key_len);
    return LPQC_OK;
}
