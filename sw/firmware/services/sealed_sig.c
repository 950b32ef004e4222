/* The operations on sealed keys of ML-DSA. The descriptor is an lpqc_sig. */
#include "frame.h"
#include "services/sig.h"

static const lpqc_sig_info *info_of(const request *call) {
    return lpqc_sig_get_info(call->algorithm->descriptor);
}

static void describe(request *call) {
    sig_describe(call, info_of(call));
}

/* This serves `import` too, which has the seed as its input. */
static void keygen(request *call) {
    const lpqc_sig *sig = call->algorithm->descriptor;
    const size_t pk_len = info_of(call)->public_key_len, key_len = lpqc_sealed_sig_key_len(sig);
    const string seed = call->in[0];
    uint8_t *pk = request_output(call, pk_len);
    uint8_t *key = request_output(call, key_len);
    if (call->inputs == 0) {
        MEASURE(call, lpqc_sealed_sig_keygen(call->ctx, sig, pk, pk_len, key, key_len));
    } else {
        request_expect(call, seed.len == info_of(call)->seed_len, WRONG_SEED);
        MEASURE(call, lpqc_sealed_sig_import(call->ctx, sig, pk, pk_len, key, key_len, seed.bytes,
                                             seed.len));
    }
}

static void sign(request *call) {
    const lpqc_sig_info *info = info_of(call);
    const string key = call->in[0];
    const string in = call->in[1];
    const lpqc_sig_options options = sig_take_options(call, info, 2);
    uint8_t *signature = request_output(call, info->signature_len);
    uint8_t *attempts = request_output(call, sizeof(uint32_t));
    MEASURE(call,
            lpqc_sealed_sign(call->ctx, call->algorithm->descriptor, signature, info->signature_len,
                             in.bytes, in.len, key.bytes, key.len, &options));
    if (call->status == STATUS_OK) {
        store_number(attempts, lpqc_get_statistics(call->ctx).attempts);
    }
}

const operation sealed_sig_service[] = {
    {"describe", 0, 0, describe},
    {"keygen", 0, 0, keygen},
    {"import", 1, 1, keygen},
    {"sign", 2, 5, sign},
    {0},
};
