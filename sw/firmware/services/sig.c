/* The operations of every signature scheme. The descriptor is an lpqc_sig. */
#include "services/sig.h"

#include "frame.h"
#include "services/hash.h"
#include "state.h"

static const lpqc_sig_info *info_of(const request *call) {
    return lpqc_sig_get_info(call->algorithm->descriptor);
}

static void expect_key(request *call, string key, lpqc_key_form form) {
    const lpqc_sig_info *info = info_of(call);
    if (form == LPQC_KEY_PUBLIC) {
        request_expect(call, key.len == info->public_key_len, WRONG_PUBLIC_KEY);
    } else if (form == LPQC_KEY_SECRET) {
        request_expect(call, key.len == info->secret_key_len, WRONG_SECRET_KEY);
    } else {
        request_expect(call, key.len == info->seed_len, WRONG_SEED);
    }
}

void sig_describe(request *call, const lpqc_sig_info *info) {
    request_describe(call, "tier", info->tier);
    request_describe(call, "security_bits", info->security_bits);
    request_describe(call, "public_key_bytes", info->public_key_len);
    request_describe(call, "secret_key_bytes", info->secret_key_len);
    request_describe(call, "seed_bytes", info->seed_len);
    request_describe(call, "signature_bytes", info->signature_len);
    request_describe(call, "mu_bytes", info->mu_len);
    request_describe(call, "max_context_bytes", info->max_context_len);
}

static void describe(request *call) {
    sig_describe(call, info_of(call));
}

static void keygen(request *call) {
    const lpqc_sig *sig = call->algorithm->descriptor;
    const size_t pk_len = info_of(call)->public_key_len, sk_len = info_of(call)->secret_key_len;
    const string seed = call->in[0];
    uint8_t *pk = request_output(call, pk_len);
    uint8_t *sk = request_output(call, sk_len);
    if (call->inputs == 0) {
        MEASURE(call, lpqc_sig_keygen(call->ctx, sig, pk, pk_len, sk, sk_len));
    } else {
        expect_key(call, seed, LPQC_KEY_SEED);
        MEASURE(call, lpqc_sig_keygen_from_seed(call->ctx, sig, pk, pk_len, sk, sk_len, seed.bytes,
                                                seed.len));
    }
}

static void expect_context(request *call, const lpqc_sig_info *info, string context) {
    const size_t most = info->max_context_len;
    request_expect(call, context.len <= most,
                   most == 0 ? "this algorithm has no context strings"
                             : "the context is longer than 255 bytes");
}

static uint32_t optional_number(request *call, size_t input, uint32_t most) {
    const uint32_t number = input < call->inputs ? request_number(call, input) : 0;
    if (number > most) {
        request_fail(call, LPQC_ERR_ARGUMENT, NULL);
        return 0;
    }
    return number;
}

lpqc_sig_options sig_take_options(request *call, const lpqc_sig_info *info, size_t first) {
    const string context = call->in[first];
    lpqc_sig_options options = {.context = context.bytes, .context_len = context.len};
    expect_context(call, info, context);
    options.input = (lpqc_sig_input)optional_number(call, first + 1, LPQC_INPUT_SALTED);
    options.deterministic = (int)optional_number(call, first + 2, 1);
    return options;
}

static void sign_with(request *call, lpqc_key_form form) {
    const lpqc_sig_info *info = info_of(call);
    const string sk = call->in[0];
    const string in = call->in[1];
    const lpqc_sig_options options = sig_take_options(call, info, 2);
    uint8_t *signature = request_output(call, info->signature_len);
    uint8_t *attempts = request_output(call, sizeof(uint32_t));
    expect_key(call, sk, form);
    MEASURE(call, (form == LPQC_KEY_SEED ? lpqc_sig_sign_from_seed : lpqc_sig_sign)(
                      call->ctx, call->algorithm->descriptor, signature, info->signature_len,
                      in.bytes, in.len, sk.bytes, sk.len, &options));
    if (call->status == STATUS_OK) {
        store_number(attempts, lpqc_get_statistics(call->ctx).attempts);
    }
}

static void sign(request *call) {
    sign_with(call, LPQC_KEY_SECRET);
}

static void sign_from_seed(request *call) {
    sign_with(call, LPQC_KEY_SEED);
}

static void verify(request *call) {
    const string pk = call->in[0];
    const string signature = call->in[1];
    const string in = call->in[2];
    const lpqc_sig_options options = sig_take_options(call, info_of(call), 3);
    expect_key(call, pk, LPQC_KEY_PUBLIC);
    MEASURE(call, lpqc_sig_verify(call->ctx, call->algorithm->descriptor, signature.bytes,
                                  signature.len, in.bytes, in.len, pk.bytes, pk.len, &options));
}

static void check_secret_key(request *call) {
    const lpqc_sig_info *info = info_of(call);
    const string sk = call->in[0];
    uint8_t *pk = request_output(call, info->public_key_len);
    expect_key(call, sk, LPQC_KEY_SECRET);
    MEASURE(call, lpqc_sig_check_secret_key(call->ctx, call->algorithm->descriptor, sk.bytes,
                                            sk.len, pk, info->public_key_len));
}

static void start_mu(request *call) {
    const string key = call->in[0];
    const string context = call->in[2];
    lpqc_hash_state *state = state_open(call, sizeof *state);
    const lpqc_key_form form = (lpqc_key_form)optional_number(call, 1, LPQC_KEY_SEED);
    expect_key(call, key, form);
    expect_context(call, info_of(call), context);
    MEASURE(call, lpqc_sig_start_mu(call->ctx, call->algorithm->descriptor, state, key.bytes,
                                    key.len, form, context.bytes, context.len));
    if (call->status != STATUS_OK) {
        state_close(call);
    }
}

const operation sig_service[] = {
    {"describe", 0, 0, describe},
    {"keygen", 0, 1, keygen},
    {"sign", 2, 5, sign},
    {"sign-from-seed", 2, 5, sign_from_seed},
    {"verify", 3, 5, verify},
    {"check-secret-key", 1, 1, check_secret_key},
    {"start-mu", 2, 3, start_mu},
    {"absorb", 1, 1, hash_absorb},
    {"squeeze", 1, 1, hash_squeeze},
    {0},
};
