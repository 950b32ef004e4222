/* The operations on masked signing keys. The descriptor is an lpqc_masked_sig. */
#include "frame.h"
#include "services/masked.h"
#include "services/sig.h"

static const lpqc_sig_info *info_of(const request *call) {
    return lpqc_sig_get_info(lpqc_masked_get_sig(call->algorithm->descriptor));
}

static void describe(request *call) {
    sig_describe(call, info_of(call));
}

static lpqc_masked_key new_key(request *call, unsigned order) {
    const lpqc_masked_sig *scheme = call->algorithm->descriptor;
    const size_t len = lpqc_masked_key_len(scheme, order);
    return (lpqc_masked_key){scheme, request_output(call, len), len};
}

static void import(request *call) {
    const string sk = call->in[1];
    const unsigned order = masked_order(call, 0);
    lpqc_masked_key key = new_key(call, order);
    request_expect(call, sk.len == info_of(call)->secret_key_len, WRONG_SECRET_KEY);
    lpqc_context *ctx = masked_context(call, call->room);
    MEASURE(call, lpqc_masked_import(ctx, &key, order, sk.bytes, sk.len));
    masked_explain(call);
}

static void keygen(request *call) {
    const size_t pk_len = info_of(call)->public_key_len;
    const unsigned order = masked_order(call, 0);
    uint8_t *pk = request_output(call, pk_len);
    lpqc_masked_key key = new_key(call, order);
    lpqc_context *ctx = masked_context(call, call->room);
    MEASURE(call, lpqc_masked_keygen(ctx, &key, order, pk, pk_len));
    masked_explain(call);
}

static void sign_with(request *call, int is_exact) {
    const lpqc_sig_info *info = info_of(call);
    const string in = call->in[1];
    const lpqc_sig_options options = sig_take_options(call, info, 2);
    lpqc_masked_key key = {call->algorithm->descriptor, call->in[0].bytes, call->in[0].len};
    uint8_t *signature = request_output(call, info->signature_len);
    uint8_t *attempts = request_output(call, sizeof(uint32_t));
    lpqc_context *ctx = masked_context(call, call->room);
    MEASURE(call, (is_exact ? lpqc_masked_sign_exact : lpqc_masked_sign)(
                      ctx, &key, signature, info->signature_len, in.bytes, in.len, &options));
    masked_explain(call);
    if (call->status == STATUS_OK) {
        store_number(attempts, lpqc_get_statistics(call->ctx).attempts);
    }
    masked_return_key(call);
}

static void sign(request *call) {
    sign_with(call, 0);
}

static void sign_exact(request *call) {
    sign_with(call, 1);
}

const operation masked_service[] = {
    {"describe", 0, 0, describe}, {"import", 2, 2, import},         {"keygen", 1, 1, keygen},
    {"sign", 2, 5, sign},         {"sign-exact", 2, 5, sign_exact}, {0},
};
