/* The operations of masked ML-KEM. The descriptor is an lpqc_masked_kem. */
#include "services/kem.h"
#include "services/masked.h"

static const lpqc_kem_info *info_of(const request *call) {
    return lpqc_kem_get_info(lpqc_masked_kem_get_kem(call->algorithm->descriptor));
}

static void describe(request *call) {
    kem_describe(call, info_of(call));
}

static lpqc_masked_kem_key new_key(request *call, unsigned order) {
    const lpqc_masked_kem *scheme = call->algorithm->descriptor;
    const size_t len = lpqc_masked_kem_key_len(scheme, order);
    return (lpqc_masked_kem_key){scheme, request_output(call, len), len};
}

static void import(request *call) {
    const string sk = call->in[1];
    const unsigned order = masked_order(call, 0);
    lpqc_masked_kem_key key = new_key(call, order);
    request_expect(call, sk.len == info_of(call)->secret_key_len, WRONG_SECRET_KEY);
    lpqc_context *ctx = masked_context(call, call->room);
    MEASURE(call, lpqc_masked_kem_import(ctx, &key, order, sk.bytes, sk.len));
    masked_explain(call);
}

static void keygen(request *call) {
    const size_t pk_len = info_of(call)->public_key_len;
    const unsigned order = masked_order(call, 0);
    uint8_t *pk = request_output(call, pk_len);
    lpqc_masked_kem_key key = new_key(call, order);
    lpqc_context *ctx = masked_context(call, call->room);
    MEASURE(call, lpqc_masked_kem_keygen(ctx, &key, order, pk, pk_len));
    masked_explain(call);
}

static void encaps(request *call) {
    const lpqc_kem_info *info = info_of(call);
    const string pk = call->in[1];
    const unsigned order = masked_order(call, 0);
    uint8_t *ct = request_output(call, info->ciphertext_len);
    uint8_t *ss = request_output(call, info->shared_secret_len);
    request_expect(call, pk.len == info->public_key_len, WRONG_PUBLIC_KEY);
    lpqc_context *ctx = masked_context(call, call->room);
    MEASURE(call, lpqc_masked_kem_encaps(ctx, call->algorithm->descriptor, order, ct,
                                         info->ciphertext_len, ss, info->shared_secret_len,
                                         pk.bytes, pk.len));
    masked_explain(call);
}

static void decaps(request *call) {
    const lpqc_kem_info *info = info_of(call);
    const string ct = call->in[1];
    lpqc_masked_kem_key key = {call->algorithm->descriptor, call->in[0].bytes, call->in[0].len};
    uint8_t *ss = request_output(call, info->shared_secret_len);
    request_expect(call, ct.len == info->ciphertext_len, WRONG_CIPHERTEXT);
    lpqc_context *ctx = masked_context(call, call->room);
    MEASURE(call, lpqc_masked_kem_decaps(ctx, &key, ss, info->shared_secret_len, ct.bytes, ct.len));
    masked_explain(call);
    masked_return_key(call);
}

const operation masked_kem_service[] = {
    {"describe", 0, 0, describe}, {"import", 2, 2, import}, {"keygen", 1, 1, keygen},
    {"encaps", 2, 2, encaps},     {"decaps", 2, 2, decaps}, {0},
};
