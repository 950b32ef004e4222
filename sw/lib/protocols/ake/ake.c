/* The generic interface of two-party key exchange: argument checks, the order of a session's steps,
 * the headers of its messages, and its transcript. */
#include "protocols/ake/ake.h"

#include <string.h>

#include "api/blank.h"
#include "api/call.h"
#include "base/secret.h"

#define VERSION 1U
#define LONGEST_LABEL ((size_t)65535)

static int is_valid(const lpqc_ake *ake) {
    if (ake == NULL || ake->protocol == NULL) {
        return 0;
    }
    const unsigned parts = (ake->ephemeral_kem != NULL ? AKE_EPHEMERAL_KEM : 0) |
                           (ake->static_kem != NULL ? AKE_STATIC_KEM : 0) |
                           (ake->sig != NULL ? AKE_SIG : 0);
    return parts == ake->protocol->parts &&
           (ake->static_kem == NULL || !lpqc_kem_get_info(ake->static_kem)->one_use);
}

typedef struct {
    const char *name;
    lpqc_tier tier;
    unsigned security_bits;
    size_t workspace_len;
} part;

static part kem_part(const lpqc_kem *kem) {
    const lpqc_kem_info *info = lpqc_kem_get_info(kem);
    return (part){info->name, info->tier, info->security_bits, lpqc_kem_workspace_len(kem)};
}

/* Of a protocol with parts, the one that has the long-term keys. */
static part static_part(const lpqc_ake *ake) {
    if (ake->sig == NULL) {
        return kem_part(ake->static_kem);
    }
    const lpqc_sig_info *info = lpqc_sig_get_info(ake->sig);
    return (part){info->name, info->tier, info->security_bits, lpqc_sig_workspace_len(ake->sig)};
}

lpqc_status lpqc_ake_get_info(const lpqc_ake *ake, lpqc_ake_info *info) {
    if (!is_valid(ake) || info == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    *info = (lpqc_ake_info){.name = ake->protocol->name, .tier = LPQC_TIER_RESEARCH};
    if (ake->protocol->parts != 0) {
        const part a = static_part(ake), b = kem_part(ake->ephemeral_kem);
        info->tier = a.tier == LPQC_TIER_STANDARD ? b.tier : a.tier;
        info->security_bits = a.security_bits < b.security_bits ? a.security_bits : b.security_bits;
    }
    ake->protocol->describe(ake, info);
    return LPQC_OK;
}

size_t lpqc_ake_workspace_len(const lpqc_ake *ake) {
    if (!is_valid(ake)) {
        return 0;
    }
    if (ake->protocol->parts == 0) {
        return ake->protocol->workspace_len(ake);
    }
    const size_t a = static_part(ake).workspace_len, b = kem_part(ake->ephemeral_kem).workspace_len;
    return a > b ? a : b;
}

lpqc_status lpqc_ake_keygen(lpqc_context *ctx, const lpqc_ake *ake, uint8_t *pk, size_t pk_len,
                            uint8_t *sk, size_t sk_len) {
    lpqc_ake_info info;
    if (lpqc_ake_get_info(ake, &info) != LPQC_OK || pk == NULL || sk == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    if (pk_len != info.public_key_len || sk_len != info.secret_key_len) {
        return LPQC_ERR_LENGTH;
    }
    AKE_TRY(ake->protocol->keygen(ctx, ake, pk, pk_len, sk, sk_len));
    DECLASSIFY(pk, pk_len);
    return LPQC_OK;
}

/* The long-term key comes in exactly one form. An ephemeral key in its bytes would destroy it. */
static int has_one_key(const lpqc_ake_config *config) {
    const lpqc_kem_masking *const lasting = &config->masked_static;
    return (config->secret_key != NULL) + is_masked(lasting) + (config->sign != NULL) == 1 &&
           (config->sign == NULL || config->ake.sig != NULL) &&
           (!is_masked(lasting) || lasting->key_.bytes != config->masked_ephemeral.key_.bytes);
}

static lpqc_status check_config(const lpqc_ake_config *config, lpqc_ake_info *info) {
    if (config == NULL || lpqc_ake_get_info(&config->ake, info) != LPQC_OK ||
        (unsigned)config->role > LPQC_AKE_RESPONDER || !has_one_key(config) ||
        config->public_key == NULL || config->peer_public_key == NULL ||
        !is_buffer(config->identity, config->identity_len) ||
        !is_buffer(config->peer_identity, config->peer_identity_len) ||
        !is_buffer(config->context, config->context_len) ||
        !is_buffer(config->memory, config->memory_len)) {
        return LPQC_ERR_ARGUMENT;
    }
    AKE_TRY(masking_check(&config->masked_ephemeral, config->ake.ephemeral_kem));
    AKE_TRY(masking_check(&config->masked_static, config->ake.static_kem));
    const int fit =
        (config->secret_key == NULL || config->secret_key_len == info->secret_key_len) &&
        config->public_key_len == info->public_key_len &&
        config->peer_public_key_len == info->public_key_len &&
        config->memory_len >= info->memory_len &&
        (config->identity_len | config->peer_identity_len | config->context_len) <= LONGEST_LABEL;
    return fit ? LPQC_OK : LPQC_ERR_LENGTH;
}

/* With its length after each field, a list of them can be read in one way only: from the end. */
static void absorb_field(lpqc_context *ctx, const uint8_t *field, size_t len) {
    sponge_absorb(ctx, SHAKE256 | SPONGE_TAIL(2), field, len, (uint32_t)len);
}

static void absorb_name(lpqc_context *ctx, const char *name) {
    absorb_field(ctx, (const uint8_t *)name, strlen(name));
}

static void absorb_party(lpqc_context *ctx, const lpqc_ake_config *config, lpqc_ake_role role) {
    const int own = role == config->role;
    absorb_field(ctx, own ? config->identity : config->peer_identity,
                 own ? config->identity_len : config->peer_identity_len);
    absorb_field(ctx, own ? config->public_key : config->peer_public_key, config->public_key_len);
}

lpqc_status lpqc_ake_start(lpqc_context *ctx, lpqc_ake_session *session,
                           const lpqc_ake_config *config) {
    lpqc_ake_info info;
    AKE_TRY(session != NULL ? check_config(config, &info) : LPQC_ERR_ARGUMENT);
    AKE_TRY(lpqc_call_begin(ctx, NULL, 0, 0));
    *session = (lpqc_ake_session){
        .self_ = session, .config_ = *config, .info_ = info, .stage_ = (uint32_t)config->role};

    lpqc_refuse_blank_public_key(ctx, config->peer_public_key, config->peer_public_key_len);
    sponge_absorb(ctx, SHAKE256 | SPONGE_START | SPONGE_TAIL(1), NULL, 0, VERSION);
    absorb_name(ctx, info.name);
    if (config->ake.protocol->parts != 0) {
        absorb_name(ctx, static_part(&config->ake).name);
        absorb_name(ctx, ake_ephemeral(session)->name);
    }
    absorb_party(ctx, config, LPQC_AKE_INITIATOR);
    absorb_party(ctx, config, LPQC_AKE_RESPONDER);
    absorb_field(ctx, config->context, config->context_len);
    sponge_absorb(ctx, SHAKE256 | SPONGE_FINISH | SPONGE_TAIL(1), NULL, 0, AKE_START);
    sponge_squeeze(ctx, session->transcript_, AKE_DIGEST_LEN);

    const lpqc_status status = lpqc_call_end(ctx);
    if (status != LPQC_OK) {
        lpqc_ake_wipe(session);
    }
    return status;
}

lpqc_status lpqc_ake_record(lpqc_context *ctx, lpqc_ake_session *session, const uint8_t *bytes,
                            size_t len) {
    AKE_TRY(lpqc_call_begin(ctx, NULL, 0, 0));
    DECLASSIFY(bytes, len); /* part of a message */
    ake_hash(ctx, AKE_MESSAGE, session->transcript_, AKE_DIGEST_LEN, bytes, len);
    sponge_squeeze(ctx, session->transcript_, AKE_DIGEST_LEN);
    return lpqc_call_end(ctx);
}

lpqc_status lpqc_ake_derive(lpqc_context *ctx, lpqc_ake_session *session, const uint8_t *secrets,
                            size_t len) {
    AKE_TRY(lpqc_call_begin(ctx, NULL, 0, 0));
    ake_hash(ctx, AKE_KEYS, session->transcript_, AKE_DIGEST_LEN, secrets, len);
    sponge_squeeze(ctx, session->keys_, sizeof session->keys_);
    return lpqc_call_end(ctx);
}

/* Of message `pass`, counted from 1; 0 if there is none. */
static size_t message_len(const lpqc_ake_session *session, uint32_t pass) {
    return pass >= 1 && pass <= LPQC_AKE_MAX_PASSES ? session->info_.message_len[pass - 1] : 0;
}

static void write_header(uint8_t *out, const lpqc_ake_session *session, uint32_t pass) {
    out[0] = VERSION;
    out[1] = session->config_.ake.protocol->number;
    out[2] = (uint8_t)pass;
    out[3] = 0;
}

static lpqc_status check_message(const lpqc_ake_session *session, const uint8_t *in,
                                 size_t in_len) {
    if ((session->stage_ == 0) != (in_len == 0)) {
        return LPQC_ERR_STATE;
    }
    /* The header comes first, as another version or pass may well have another length. */
    uint8_t header[AKE_HEADER_LEN];
    write_header(header, session, session->stage_);
    if (in_len >= sizeof header && memcmp(in, header, sizeof header) != 0) {
        return LPQC_ERR_MESSAGE;
    }
    return in_len == message_len(session, session->stage_) ? LPQC_OK : LPQC_ERR_LENGTH;
}

int lpqc_ake_is_done(const lpqc_ake_session *session) {
    return session != NULL && session->self_ == session && session->stage_ != 0 &&
           message_len(session, session->stage_) == 0;
}

lpqc_status lpqc_ake_step(lpqc_context *ctx, lpqc_ake_session *session, uint8_t *out,
                          size_t out_capacity, size_t *out_len, const uint8_t *in, size_t in_len) {
    if (ctx == NULL || session == NULL || out_len == NULL || !is_buffer(out, out_capacity) ||
        !is_buffer(in, in_len)) {
        return LPQC_ERR_ARGUMENT;
    }
    *out_len = 0;
    if (!call_may_begin(ctx) || session->self_ != session || lpqc_ake_is_done(session)) {
        return LPQC_ERR_STATE;
    }
    AKE_TRY(check_message(session, in, in_len));
    const uint32_t stage = session->stage_;
    const size_t len = message_len(session, stage + 1);
    if (out_capacity < len) {
        return LPQC_ERR_LENGTH;
    }
    if (len != 0) {
        write_header(out, session, stage + 1);
    }
    const lpqc_status status =
        call_leave(ctx, session->config_.ake.protocol->stages[stage](ctx, session, out, in));
    if (status != LPQC_OK) {
        lpqc_wipe(out, len);
        lpqc_ake_wipe(session);
        return status;
    }
    DECLASSIFY(out, len);
    *out_len = len;
    session->stage_ += 2;
    /* Only the initiator's first step leaves anything there that a later one needs. */
    if (stage != 0 || lpqc_ake_is_done(session)) {
        lpqc_wipe(session->config_.memory, session->info_.memory_len);
    }
    return LPQC_OK;
}

lpqc_status lpqc_ake_finish(lpqc_ake_session *session, uint8_t *key, size_t key_len) {
    if (session == NULL || key == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    if (key_len != LPQC_AKE_KEY_LEN) {
        return LPQC_ERR_LENGTH;
    }
    if (!lpqc_ake_is_done(session)) {
        return LPQC_ERR_STATE;
    }
    memcpy(key, session->keys_, LPQC_AKE_KEY_LEN);
    lpqc_wipe(session, sizeof *session); /* the last step has wiped its memory */
    return LPQC_OK;
}

void lpqc_ake_wipe(lpqc_ake_session *session) {
    if (session == NULL) {
        return;
    }
    if (session->self_ == session) {
        masking_wipe(&session->config_.masked_ephemeral);
        lpqc_wipe(session->config_.memory, session->info_.memory_len);
    }
    lpqc_wipe(session, sizeof *session);
}
