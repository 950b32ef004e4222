/* The unauthenticated exchange inside FSXY and Peikert's protocol, which gives forward secrecy. */
#include "protocols/ake/ake.h"

lpqc_status lpqc_ake_offer(lpqc_context *ctx, lpqc_ake_session *session, uint8_t *pk) {
    const lpqc_kem_info *info = ake_ephemeral(session);
    if (is_masked(&session->config_.masked_ephemeral)) {
        return masking_keygen(ctx, &session->config_.masked_ephemeral,
                              session->config_.ake.ephemeral_kem, pk);
    }
    return lpqc_kem_keygen_once(ctx, session->config_.ake.ephemeral_kem, pk, info->public_key_len,
                                &session->ephemeral_, session->config_.memory,
                                info->secret_key_len);
}

lpqc_status lpqc_ake_answer(lpqc_context *ctx, lpqc_ake_session *session, uint8_t *ct,
                            const uint8_t *pk) {
    const lpqc_ake_config *config = &session->config_;
    const lpqc_status status = masking_encaps(
        ctx, &config->masked_ephemeral, config->ake.ephemeral_kem, ct, ake_secrets(session), pk);
    /* To the caller, "the public key" is the peer's long-term one. */
    return status == LPQC_ERR_PUBLIC_KEY ? LPQC_ERR_MESSAGE : status;
}

lpqc_status lpqc_ake_accept(lpqc_context *ctx, lpqc_ake_session *session, const uint8_t *ct) {
    const lpqc_kem_info *info = ake_ephemeral(session);
    lpqc_kem_masking *const masking = &session->config_.masked_ephemeral;
    if (is_masked(masking)) {
        const lpqc_status status = masking_decaps(ctx, masking, session->config_.ake.ephemeral_kem,
                                                  ake_secrets(session), ct);
        masking_wipe(masking);
        return status;
    }
    return lpqc_kem_decaps_once(ctx, ake_secrets(session), info->shared_secret_len, ct,
                                info->ciphertext_len, &session->ephemeral_);
}
