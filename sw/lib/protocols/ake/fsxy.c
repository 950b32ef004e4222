/* The protocol of Fujioka, Suzuki, Xagawa and Yoneyama, as in Bindel et al., section 7.1. Each
 * party encapsulates to the other's long-term key, and the responder to an ephemeral one too.
 *
 * The messages are c_S || pk_T and c_R || c_T. The secrets are kept as k_T || k_S || k_R. */
#include "protocols/ake/ake.h"

static const lpqc_kem_info *static_info(const lpqc_ake_session *session) {
    return lpqc_kem_get_info(session->config_.ake.static_kem);
}

/* The secret that this party encapsulated. */
static uint8_t *secret_of(const lpqc_ake_session *session, lpqc_ake_role role) {
    return ake_secrets(session) + ake_ephemeral(session)->shared_secret_len +
           (size_t)role * static_info(session)->shared_secret_len;
}

/* Where the ephemeral KEM's part of either message starts. */
static size_t ephemeral_at(const lpqc_ake_session *session) {
    return AKE_HEADER_LEN + static_info(session)->ciphertext_len;
}

static lpqc_status encapsulate(lpqc_context *ctx, lpqc_ake_session *session, uint8_t *out) {
    const lpqc_ake_config *config = &session->config_;
    return masking_encaps(ctx, &config->masked_static, config->ake.static_kem, out + AKE_HEADER_LEN,
                          secret_of(session, config->role), config->peer_public_key);
}

static lpqc_status decapsulate(lpqc_context *ctx, lpqc_ake_session *session, const uint8_t *in,
                               lpqc_ake_role sender) {
    lpqc_ake_config *config = &session->config_;
    const lpqc_kem_info *info = static_info(session);
    if (is_masked(&config->masked_static)) {
        return masking_decaps(ctx, &config->masked_static, config->ake.static_kem,
                              secret_of(session, sender), in + AKE_HEADER_LEN);
    }
    return lpqc_kem_decaps(ctx, config->ake.static_kem, secret_of(session, sender),
                           info->shared_secret_len, in + AKE_HEADER_LEN, info->ciphertext_len,
                           config->secret_key, config->secret_key_len);
}

static lpqc_status conclude(lpqc_context *ctx, lpqc_ake_session *session, const uint8_t *response) {
    AKE_TRY(lpqc_ake_record(ctx, session, response, session->info_.message_len[1]));
    return lpqc_ake_derive(ctx, session, ake_secrets(session),
                           session->info_.memory_len - ake_ephemeral(session)->secret_key_len);
}

static lpqc_status initiate(lpqc_context *ctx, lpqc_ake_session *session, uint8_t *out,
                            const uint8_t *in) {
    (void)in;
    AKE_TRY(encapsulate(ctx, session, out));
    AKE_TRY(lpqc_ake_offer(ctx, session, out + ephemeral_at(session)));
    return lpqc_ake_record(ctx, session, out, session->info_.message_len[0]);
}

static lpqc_status respond(lpqc_context *ctx, lpqc_ake_session *session, uint8_t *out,
                           const uint8_t *in) {
    AKE_TRY(lpqc_ake_record(ctx, session, in, session->info_.message_len[0]));
    AKE_TRY(encapsulate(ctx, session, out));
    AKE_TRY(lpqc_ake_answer(ctx, session, out + ephemeral_at(session), in + ephemeral_at(session)));
    AKE_TRY(decapsulate(ctx, session, in, LPQC_AKE_INITIATOR));
    return conclude(ctx, session, out);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an ake_stage */
static lpqc_status finish(lpqc_context *ctx, lpqc_ake_session *session, uint8_t *out,
                          const uint8_t *in) {
    (void)out;
    AKE_TRY(decapsulate(ctx, session, in, LPQC_AKE_RESPONDER));
    AKE_TRY(lpqc_ake_accept(ctx, session, in + ephemeral_at(session)));
    return conclude(ctx, session, in);
}

static void describe(const lpqc_ake *ake, lpqc_ake_info *info) {
    const lpqc_kem_info *lasting = lpqc_kem_get_info(ake->static_kem);
    const lpqc_kem_info *ephemeral = lpqc_kem_get_info(ake->ephemeral_kem);
    info->public_key_len = lasting->public_key_len;
    info->secret_key_len = lasting->secret_key_len;
    info->memory_len =
        ephemeral->secret_key_len + ephemeral->shared_secret_len + 2 * lasting->shared_secret_len;
    info->message_len[0] = AKE_HEADER_LEN + lasting->ciphertext_len + ephemeral->public_key_len;
    info->message_len[1] = AKE_HEADER_LEN + lasting->ciphertext_len + ephemeral->ciphertext_len;
}

static lpqc_status keygen(lpqc_context *ctx, const lpqc_ake *ake, uint8_t *pk, size_t pk_len,
                          uint8_t *sk, size_t sk_len) {
    return lpqc_kem_keygen(ctx, ake->static_kem, pk, pk_len, sk, sk_len);
}

const lpqc_ake_protocol lpqc_fsxy = {
    .name = "FSXY",
    .number = AKE_FSXY,
    .parts = AKE_EPHEMERAL_KEM | AKE_STATIC_KEM,
    .describe = describe,
    .keygen = keygen,
    .stages = {initiate, respond, finish},
};
