/* The operations of every two-party key exchange. The descriptor is an lpqc_ake. */
#include "state.h"

typedef struct {
    lpqc_ake_session session;
    uint8_t memory[];
} ake_state;

static lpqc_ake_info info_of(request *call) {
    lpqc_ake_info info = {0};
    request_fail(call, lpqc_ake_get_info(call->algorithm->descriptor, &info), NULL);
    return info;
}

static void expect_keys(request *call, const lpqc_ake_info *info) {
    request_expect(call, call->in[0].len == info->secret_key_len, WRONG_SECRET_KEY);
    request_expect(call, call->in[1].len == info->public_key_len,
                   "the peer's public key has the wrong length");
}

static void describe(request *call) {
    static const char *const messages[] = {"message1_bytes", "message2_bytes", "message3_bytes"};
    const lpqc_ake_info info = info_of(call);
    request_describe(call, "tier", info.tier);
    request_describe(call, "security_bits", info.security_bits);
    request_describe(call, "public_key_bytes", info.public_key_len);
    request_describe(call, "secret_key_bytes", info.secret_key_len);
    for (size_t i = 0; i < LPQC_AKE_MAX_PASSES && info.message_len[i] != 0; i++) {
        request_describe(call, messages[i], info.message_len[i]);
    }
}

static void keygen(request *call) {
    const lpqc_ake_info info = info_of(call);
    uint8_t *pk = request_output(call, info.public_key_len);
    uint8_t *sk = request_output(call, info.secret_key_len);
    MEASURE(call, lpqc_ake_keygen(call->ctx, call->algorithm->descriptor, pk, info.public_key_len,
                                  sk, info.secret_key_len));
}

static void start(request *call) {
    const lpqc_ake_info info = info_of(call);
    const string *in = call->in;
    const uint32_t role = request_number(call, 3);
    expect_keys(call, &info);
    request_expect(call, in[2].len == info.public_key_len, WRONG_PUBLIC_KEY);
    if (role > LPQC_AKE_RESPONDER) {
        request_fail(call, LPQC_ERR_ARGUMENT, "the role is neither 0 nor 1");
    }
    ake_state *state =
        call->status == STATUS_OK ? state_open(call, sizeof *state + info.memory_len) : NULL;
    if (state == NULL) {
        return;
    }
    const lpqc_ake_config config = {
        .ake = *(const lpqc_ake *)call->algorithm->descriptor,
        .secret_key = in[0].bytes,
        .secret_key_len = in[0].len,
        .peer_public_key = in[1].bytes,
        .peer_public_key_len = in[1].len,
        .public_key = in[2].bytes,
        .public_key_len = in[2].len,
        .role = (lpqc_ake_role)role,
        .identity = in[4].bytes,
        .identity_len = in[4].len,
        .peer_identity = in[5].bytes,
        .peer_identity_len = in[5].len,
        .context = in[6].bytes,
        .context_len = in[6].len,
        .memory = state->memory,
        .memory_len = info.memory_len,
    };
    MEASURE(call, lpqc_ake_start(call->ctx, &state->session, &config));
    if (call->status != STATUS_OK) {
        state_close(call);
    }
}

/* The last step also finishes. */
static lpqc_status advance(request *call, lpqc_ake_session *session) {
    string *message = &call->out[0], *key = &call->out[1];
    const lpqc_status status = lpqc_ake_step(call->ctx, session, message->bytes, message->len,
                                             &message->len, call->in[2].bytes, call->in[2].len);
    if (status == LPQC_OK && lpqc_ake_is_done(session)) {
        return lpqc_ake_finish(session, key->bytes, key->len);
    }
    key->len = 0;
    return status;
}

/* The keys come with each step, as four states with copies of them would not fit in memory. */
static void step(request *call) {
    ake_state *state = state_resume(call);
    if (state == NULL) {
        return;
    }
    lpqc_ake_session *session = &state->session;
    const uint32_t stage = session->stage_;
    expect_keys(call, &session->info_);
    session->config_.secret_key = call->in[0].bytes;
    session->config_.peer_public_key = call->in[1].bytes;
    (void)request_output(call, stage < LPQC_AKE_MAX_PASSES ? session->info_.message_len[stage] : 0);
    (void)request_output(call, LPQC_AKE_KEY_LEN);
    MEASURE(call, advance(call, session));
    if (session->self_ == NULL) {
        state_close(call);
    }
}

const operation ake_service[] = {
    {"describe", 0, 0, describe},
    {"keygen", 0, 0, keygen},
    {"start", 4, 7, start},
    {"step", 2, 3, step},
    {0},
};
