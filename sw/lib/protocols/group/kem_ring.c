/* GAKE-KEM: the ring of Abdalla, Bohli, Gonzalez Vasco and Steinwandt, over ML-KEM-768.
 *
 * Members i and i + 1 agree on K_i, and member i broadcasts X_i = K_(i-1) xor K_i. The secret is
 * K_0 = K_i xor X_1 xor ... xor X_i. With the transcript, which covers each X, it fixes every K. */
#include <string.h>

#include "api/masked_kem.h"
#include "base/secret.h"
#include "generated/security.h"
#include "protocols/group/protocol.h"

#define KEM (&lpqc_ml_kem_768)
#define PUBLIC_KEY_LEN ((size_t)1184)
#define SECRET_KEY_LEN ((size_t)2400)
#define CIPHERTEXT_LEN ((size_t)1088)

enum { OFFER = 1, ANSWER = 2, SHARE = 3 };

typedef struct {
    uint8_t secret_key[SECRET_KEY_LEN], ciphertext[CIPHERTEXT_LEN];
    uint8_t previous[GROUP_SECRET_LEN];
    uint8_t key[GROUP_SECRET_LEN]; /* K_i, and at last K_0 */
    uint8_t sum[GROUP_SECRET_LEN]; /* of every X */
} state;

static size_t workspace_len(const lpqc_group *group) {
    (void)group;
    return lpqc_kem_workspace_len(KEM);
}

static uint32_t rounds(const lpqc_group_member *member) {
    (void)member;
    return SHARE;
}

static group_round plan(const lpqc_group_member *member, uint32_t round) {
    static const group_round plans[] = {{EVERY_MEMBER, TO_NEXT, PUBLIC_KEY_LEN},
                                        {EVERY_MEMBER, TO_PREVIOUS, CIPHERTEXT_LEN},
                                        {EVERY_MEMBER, TO_ALL, GROUP_SECRET_LEN}};
    (void)member;
    return plans[round - OFFER];
}

static void add(uint8_t *to, const uint8_t *from) {
    for (size_t i = 0; i < GROUP_SECRET_LEN; i++) {
        to[i] ^= from[i];
    }
}

static void fold_share(const lpqc_group_member *member, uint32_t sender, const uint8_t *share) {
    state *const s = group_state(member);
    add(s->sum, share);
    if (sender != 0 && sender <= member->index_) {
        add(s->key, share);
    }
}

static lpqc_status speak(lpqc_context *ctx, lpqc_group_member *member, uint8_t *payload) {
    state *const s = group_state(member);
    if (member->progress_.round == OFFER) {
        return is_masked(&member->masked_kem_)
                   ? masking_keygen(ctx, &member->masked_kem_, KEM, payload)
                   : lpqc_kem_keygen(ctx, KEM, payload, PUBLIC_KEY_LEN, s->secret_key,
                                     SECRET_KEY_LEN);
    }
    if (member->progress_.round == ANSWER) {
        memcpy(payload, s->ciphertext, CIPHERTEXT_LEN);
        return LPQC_OK;
    }
    memcpy(payload, s->previous, GROUP_SECRET_LEN);
    add(payload, s->key);
    DECLASSIFY(payload, GROUP_SECRET_LEN);
    fold_share(member, member->index_, payload);
    return LPQC_OK;
}

static lpqc_status hear(lpqc_context *ctx, lpqc_group_member *member, uint32_t sender,
                        const uint8_t *payload) {
    state *const s = group_state(member);
    lpqc_kem_masking *const masking = &member->masked_kem_;
    lpqc_status status = LPQC_OK;
    if (member->progress_.round == OFFER) {
        status = masking_encaps(ctx, masking, KEM, s->ciphertext, s->previous, payload);
    } else if (member->progress_.round == ANSWER && is_masked(masking)) {
        status = masking_decaps(ctx, masking, KEM, s->key, payload);
        masking_wipe(masking);
    } else if (member->progress_.round == ANSWER) {
        status = lpqc_kem_decaps(ctx, KEM, s->key, GROUP_SECRET_LEN, payload, CIPHERTEXT_LEN,
                                 s->secret_key, SECRET_KEY_LEN);
        lpqc_wipe(s->secret_key, SECRET_KEY_LEN);
    } else {
        fold_share(member, sender, payload);
    }
    return status == LPQC_ERR_PUBLIC_KEY ? LPQC_ERR_MESSAGE : status;
}

static const uint8_t *secret(const lpqc_group_member *member) {
    static const uint8_t zeros[GROUP_SECRET_LEN];
    const state *const s = group_state(member);
    return memcmp(s->sum, zeros, sizeof zeros) == 0 ? s->key : NULL;
}

static const group_protocol protocol = {workspace_len, rounds, plan, speak, hear, secret};

const lpqc_group lpqc_gake_kem = {
    .info = {"GAKE-KEM", LPQC_TIER_STANDARD, SECURITY_ML_KEM_768, 256, 1},
    .id = 1,
    .protocol = &protocol,
    .kem = KEM,
    .state_len = sizeof(state),
    .longest_payload = PUBLIC_KEY_LEN,
};
