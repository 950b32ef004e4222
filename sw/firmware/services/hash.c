/* The operations of SHA-3, SHAKE and cSHAKE. The descriptor is an lpqc_hash. */
#include "services/hash.h"

#include "state.h"

static void describe(request *call) {
    const lpqc_hash_info *info = lpqc_hash_get_info(call->algorithm->descriptor);
    request_describe(call, "security_bits", info->security_bits);
    if (info->digest_len != 0) {
        request_describe(call, "digest_bytes", info->digest_len);
    }
}

static void digest(request *call) {
    const size_t len = request_number(call, 0);
    const string message = call->in[1];
    uint8_t *out = request_output(call, len);
    MEASURE(call, lpqc_hash_digest(call->ctx, call->algorithm->descriptor, out, len, message.bytes,
                                   message.len));
}

/* `custom` is the function name and the customisation, or null strings. */
static lpqc_status start_state(request *call, lpqc_hash_state *state, const string custom[2]) {
    const lpqc_hash *hash = call->algorithm->descriptor;
    if (custom[0].bytes == NULL) {
        return lpqc_hash_start(call->ctx, state, hash);
    }
    return lpqc_hash_start_custom(call->ctx, state, hash, custom[0].bytes, custom[0].len,
                                  custom[1].bytes, custom[1].len);
}

static void digest_custom(request *call) {
    const size_t len = request_number(call, 0);
    uint8_t *out = request_output(call, len);
    const string *in = call->in;
    MEASURE(call,
            lpqc_hash_digest_custom(call->ctx, call->algorithm->descriptor, out, len, in[1].bytes,
                                    in[1].len, in[2].bytes, in[2].len, in[3].bytes, in[3].len));
}

static void start_stream(request *call) {
    lpqc_hash_state *state = state_open(call, sizeof *state);
    MEASURE(call, start_state(call, state, &call->in[0]));
    if (call->status != STATUS_OK) {
        state_close(call);
    }
}

void hash_absorb(request *call) {
    lpqc_hash_state *state = state_resume(call);
    MEASURE(call, lpqc_hash_absorb(call->ctx, state, call->in[0].bytes, call->in[0].len));
}

void hash_squeeze(request *call) {
    lpqc_hash_state *state = state_resume(call);
    const size_t len = request_number(call, 0);
    uint8_t *out = request_output(call, len);
    MEASURE(call, lpqc_hash_squeeze(call->ctx, state, out, len));
}

const operation hash_service[] = {
    {"describe", 0, 0, describe},  {"digest", 2, 2, digest},        {"start", 0, 0, start_stream},
    {"absorb", 1, 1, hash_absorb}, {"squeeze", 1, 1, hash_squeeze}, {0},
};

const operation cshake_service[] = {
    {"describe", 0, 0, describe},  {"digest", 4, 4, digest_custom}, {"start", 2, 2, start_stream},
    {"absorb", 1, 1, hash_absorb}, {"squeeze", 1, 1, hash_squeeze}, {0},
};
