/* Peikert's protocol, as in Bindel et al., section 7.2: an ephemeral exchange, after which each
 * party proves itself with a signature, and its knowledge of the key with a tag.
 *
 * The messages are pk_T, c || proof and proof. A proof is a signature and a tag. */
#include "api/call.h"
#include "protocols/ake/ake.h"
#include "protocols/statement.h"

#define TAG_LEN ((size_t)32)
#define BAD_TAG FLAG(0)

static const lpqc_sig_info *sig_info(const lpqc_ake_session *session) {
    return lpqc_sig_get_info(session->config_.ake.sig);
}

static lpqc_status state_transcript(lpqc_context *ctx, const lpqc_ake_session *session,
                                    statement *said) {
    return lpqc_make_statement(ctx, said, session->config_.ake.sig, "LitePQC AKE",
                               session->transcript_, AKE_DIGEST_LEN);
}

/* Where the second message's proof starts. */
static size_t proof_at(const lpqc_ake_session *session) {
    return AKE_HEADER_LEN + ake_ephemeral(session)->ciphertext_len;
}

/* Begins a call whose sponge gives the tag of a message's first `len` bytes. */
static lpqc_status begin_tag(lpqc_context *ctx, const lpqc_ake_session *session,
                             const uint8_t *message, size_t len) {
    AKE_TRY(lpqc_call_begin(ctx, NULL, 0, 0));
    ake_hash(ctx, AKE_TAG, session->keys_ + LPQC_AKE_KEY_LEN, LPQC_AKE_KEY_LEN, message, len);
    return LPQC_OK;
}

/* Writes a proof at out + at. The transcript ends with the bytes before it. */
static lpqc_status prove(lpqc_context *ctx, const lpqc_ake_session *session, uint8_t *out,
                         size_t at) {
    const lpqc_ake_config *config = &session->config_;
    const size_t len = sig_info(session)->signature_len;
    statement said;
    AKE_TRY(state_transcript(ctx, session, &said));
    AKE_TRY(
        config->sign != NULL
            ? config->sign(config->user, ctx, out + at, len, said.in, said.in_len, &said.options)
            : lpqc_sig_sign(ctx, config->ake.sig, out + at, len, said.in, said.in_len,
                            config->secret_key, config->secret_key_len, &said.options));
    AKE_TRY(begin_tag(ctx, session, out, at + len));
    sponge_squeeze(ctx, out + at + len, TAG_LEN);
    return lpqc_call_end(ctx);
}

static lpqc_status check_signature(lpqc_context *ctx, lpqc_ake_session *session, const uint8_t *in,
                                   size_t at) {
    const lpqc_ake_config *config = &session->config_;
    AKE_TRY(lpqc_ake_record(ctx, session, in, at));
    statement said;
    AKE_TRY(state_transcript(ctx, session, &said));
    return lpqc_sig_verify(ctx, config->ake.sig, in + at, sig_info(session)->signature_len, said.in,
                           said.in_len, config->peer_public_key, config->peer_public_key_len,
                           &said.options);
}

static lpqc_status check_tag(lpqc_context *ctx, const lpqc_ake_session *session, const uint8_t *in,
                             size_t in_len) {
    AKE_TRY(begin_tag(ctx, session, in, in_len - TAG_LEN));
    sponge_compare(ctx, in + in_len - TAG_LEN, TAG_LEN, BAD_TAG);
    call_refuse_if(ctx, lpqc_call_settle(ctx), BAD_TAG, LPQC_ERR_SIGNATURE);
    return lpqc_call_end(ctx);
}

static lpqc_status derive(lpqc_context *ctx, lpqc_ake_session *session) {
    return lpqc_ake_derive(ctx, session, ake_secrets(session),
                           ake_ephemeral(session)->shared_secret_len);
}

static lpqc_status initiate(lpqc_context *ctx, lpqc_ake_session *session, uint8_t *out,
                            const uint8_t *in) {
    (void)in;
    AKE_TRY(lpqc_ake_offer(ctx, session, out + AKE_HEADER_LEN));
    return lpqc_ake_record(ctx, session, out, session->info_.message_len[0]);
}

static lpqc_status respond(lpqc_context *ctx, lpqc_ake_session *session, uint8_t *out,
                           const uint8_t *in) {
    AKE_TRY(lpqc_ake_record(ctx, session, in, session->info_.message_len[0]));
    AKE_TRY(lpqc_ake_answer(ctx, session, out + AKE_HEADER_LEN, in + AKE_HEADER_LEN));
    AKE_TRY(lpqc_ake_record(ctx, session, out, proof_at(session)));
    AKE_TRY(derive(ctx, session));
    return prove(ctx, session, out, proof_at(session));
}

/* The ciphertext meets the ephemeral key only once it is known to be the peer's. */
static lpqc_status confirm(lpqc_context *ctx, lpqc_ake_session *session, uint8_t *out,
                           const uint8_t *in) {
    AKE_TRY(check_signature(ctx, session, in, proof_at(session)));
    AKE_TRY(lpqc_ake_accept(ctx, session, in + AKE_HEADER_LEN));
    AKE_TRY(derive(ctx, session));
    AKE_TRY(check_tag(ctx, session, in, session->info_.message_len[1]));
    AKE_TRY(lpqc_ake_record(ctx, session, out, AKE_HEADER_LEN));
    return prove(ctx, session, out, AKE_HEADER_LEN);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an ake_stage */
static lpqc_status finish(lpqc_context *ctx, lpqc_ake_session *session, uint8_t *out,
                          const uint8_t *in) {
    (void)out;
    AKE_TRY(check_signature(ctx, session, in, AKE_HEADER_LEN));
    return check_tag(ctx, session, in, session->info_.message_len[2]);
}

static void describe(const lpqc_ake *ake, lpqc_ake_info *info) {
    const lpqc_sig_info *sig = lpqc_sig_get_info(ake->sig);
    const lpqc_kem_info *kem = lpqc_kem_get_info(ake->ephemeral_kem);
    const size_t proof_len = sig->signature_len + TAG_LEN;
    info->public_key_len = sig->public_key_len;
    info->secret_key_len = sig->secret_key_len;
    info->memory_len = kem->secret_key_len + kem->shared_secret_len;
    info->message_len[0] = AKE_HEADER_LEN + kem->public_key_len;
    info->message_len[1] = AKE_HEADER_LEN + kem->ciphertext_len + proof_len;
    info->message_len[2] = AKE_HEADER_LEN + proof_len;
}

static lpqc_status keygen(lpqc_context *ctx, const lpqc_ake *ake, uint8_t *pk, size_t pk_len,
                          uint8_t *sk, size_t sk_len) {
    return lpqc_sig_keygen(ctx, ake->sig, pk, pk_len, sk, sk_len);
}

const lpqc_ake_protocol lpqc_peikert = {
    .name = "Peikert",
    .number = AKE_PEIKERT,
    .parts = AKE_EPHEMERAL_KEM | AKE_SIG,
    .describe = describe,
    .keygen = keygen,
    .stages = {initiate, respond, confirm, finish},
};
