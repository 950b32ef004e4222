/* What a two-party protocol supplies to the generic interface, which has checked every pointer,
 * length and header. docs/reference/ake-messages.md defines the messages and the hashes. */
#ifndef LPQC_AKE_H
#define LPQC_AKE_H

#include "api/masked_kem.h"
#include "litepqc/ake.h"
#include "ring/ring.h"

#define AKE_HEADER_LEN ((size_t)4)
#define AKE_DIGEST_LEN ((size_t)64)

/* The last byte of each input to SHAKE256. */
enum { AKE_START, AKE_MESSAGE, AKE_KEYS, AKE_TAG };

/* The second byte of each message. */
enum { AKE_FSXY = 1, AKE_PEIKERT, AKE_ZZDSD_ONE_PASS, AKE_ZZDSD_TWO_PASS };

/* The members of lpqc_ake that a protocol uses. */
#define AKE_EPHEMERAL_KEM 1U
#define AKE_STATIC_KEM 2U
#define AKE_SIG 4U

/* Stage k reads message k, counted from 1, and writes message k + 1, whose header is in place. It
 * makes calls of its own. The last stage of each party leaves the session's key first in keys_. */
typedef lpqc_status ake_stage(lpqc_context *ctx, lpqc_ake_session *session, uint8_t *out,
                              const uint8_t *in);

struct lpqc_ake_protocol {
    const char *name;
    uint8_t number, parts;
    const void *params;
    /* Sets the lengths. The rest is set from the parts. */
    void (*describe)(const lpqc_ake *ake, lpqc_ake_info *info);
    /* For a protocol without parts. */
    size_t (*workspace_len)(const lpqc_ake *ake);
    lpqc_status (*keygen)(lpqc_context *ctx, const lpqc_ake *ake, uint8_t *pk, size_t pk_len,
                          uint8_t *sk, size_t sk_len);
    ake_stage *stages[LPQC_AKE_MAX_PASSES + 1];
};

/* Starts SHAKE256(first || second || label), within a call. */
static inline void ake_hash(lpqc_context *ctx, uint32_t label, const uint8_t *first,
                            size_t first_len, const uint8_t *second, size_t second_len) {
    sponge_absorb(ctx, SHAKE256 | SPONGE_START, first, first_len, 0);
    sponge_absorb(ctx, SHAKE256 | SPONGE_FINISH | SPONGE_TAIL(1), second, second_len, label);
}

/* Each of these is a call. The first adds public bytes to the transcript, and the second derives
 * keys_ from the transcript and the parties' shared secrets. */
LPQC_MUST_CHECK lpqc_status lpqc_ake_record(lpqc_context *ctx, lpqc_ake_session *session,
                                            const uint8_t *bytes, size_t len);
LPQC_MUST_CHECK lpqc_status lpqc_ake_derive(lpqc_context *ctx, lpqc_ake_session *session,
                                            const uint8_t *secrets, size_t len);

/* The ephemeral KEM's three calls. Its secret key lies first in the session's memory, and its
 * shared secret follows. */
LPQC_MUST_CHECK lpqc_status lpqc_ake_offer(lpqc_context *ctx, lpqc_ake_session *session,
                                           uint8_t *pk);
LPQC_MUST_CHECK lpqc_status lpqc_ake_answer(lpqc_context *ctx, lpqc_ake_session *session,
                                            uint8_t *ct, const uint8_t *pk);
LPQC_MUST_CHECK lpqc_status lpqc_ake_accept(lpqc_context *ctx, lpqc_ake_session *session,
                                            const uint8_t *ct);

static inline const lpqc_kem_info *ake_ephemeral(const lpqc_ake_session *session) {
    return lpqc_kem_get_info(session->config_.ake.ephemeral_kem);
}

static inline uint8_t *ake_secrets(const lpqc_ake_session *session) {
    return session->config_.memory + ake_ephemeral(session)->secret_key_len;
}

/* Leaves a stage at its first failure; the generic interface cleans up. */
#define AKE_TRY(call)                                                                              \
    do {                                                                                           \
        const lpqc_status status_ = (call);                                                        \
        if (status_ != LPQC_OK) {                                                                  \
            return status_;                                                                        \
        }                                                                                          \
    } while (0)

#endif
