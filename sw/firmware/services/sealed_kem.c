/* The operations on sealed keys of ML-KEM. The descriptor is an lpqc_kem. */
#include "services/kem.h"

static const lpqc_kem_info *info_of(const request *call) {
    return lpqc_kem_get_info(call->algorithm->descriptor);
}

static void describe(request *call) {
    kem_describe(call, info_of(call));
}

/* This serves `import` too, which has the seed as its input. */
static void keygen(request *call) {
    const lpqc_kem *kem = call->algorithm->descriptor;
    const size_t pk_len = info_of(call)->public_key_len, key_len = lpqc_sealed_kem_key_len(kem);
    const string seed = call->in[0];
    uint8_t *pk = request_output(call, pk_len);
    uint8_t *key = request_output(call, key_len);
    if (call->inputs == 0) {
        MEASURE(call, lpqc_sealed_kem_keygen(call->ctx, kem, pk, pk_len, key, key_len));
    } else {
        request_expect(call, seed.len == info_of(call)->seed_len, WRONG_SEED);
        MEASURE(call, lpqc_sealed_kem_import(call->ctx, kem, pk, pk_len, key, key_len, seed.bytes,
                                             seed.len));
    }
}

static void decaps(request *call) {
    const lpqc_kem_info *info = info_of(call);
    const string key = call->in[0];
    const string ct = call->in[1];
    uint8_t *ss = request_output(call, info->shared_secret_len);
    request_expect(call, ct.len == info->ciphertext_len, WRONG_CIPHERTEXT);
    MEASURE(call,
            lpqc_sealed_decaps(call->ctx, call->algorithm->descriptor, ss, info->shared_secret_len,
                               ct.bytes, ct.len, key.bytes, key.len));
}

const operation sealed_kem_service[] = {
    {"describe", 0, 0, describe},
    {"keygen", 0, 0, keygen},
    {"import", 1, 1, keygen},
    {"decaps", 2, 2, decaps},
    {0},
};
