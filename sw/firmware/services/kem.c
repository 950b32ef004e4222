/* The operations of every KEM. The descriptor is an lpqc_kem. For a one-use KEM, keygen and decaps
 * carry the key's storage over the link, so the host must keep to the single use. */
#include "services/kem.h"

#include "schemes/kem.h"

void kem_describe(request *call, const lpqc_kem_info *info) {
    request_describe(call, "tier", info->tier);
    request_describe(call, "security_bits", info->security_bits);
    request_describe(call, "public_key_bytes", info->public_key_len);
    request_describe(call, "secret_key_bytes", info->secret_key_len);
    request_describe(call, "seed_bytes", info->seed_len);
    request_describe(call, "ciphertext_bytes", info->ciphertext_len);
    request_describe(call, "shared_secret_bytes", info->shared_secret_len);
    request_describe(call, "one_use", info->one_use != 0);
}

static void describe(request *call) {
    kem_describe(call, lpqc_kem_get_info(call->algorithm->descriptor));
}

static void keygen(request *call) {
    const lpqc_kem *kem = call->algorithm->descriptor;
    const lpqc_kem_info *info = lpqc_kem_get_info(kem);
    const string seed = call->in[0];
    uint8_t *pk = request_output(call, info->public_key_len);
    uint8_t *sk = request_output(call, info->secret_key_len);
    if (call->inputs == 0 && info->one_use) {
        lpqc_one_use_key key;
        MEASURE(call, lpqc_kem_keygen_once(call->ctx, kem, pk, info->public_key_len, &key, sk,
                                           info->secret_key_len));
    } else if (call->inputs == 0) {
        MEASURE(call, lpqc_kem_keygen(call->ctx, kem, pk, info->public_key_len, sk,
                                      info->secret_key_len));
    } else {
        request_expect(call, seed.len == info->seed_len, WRONG_SEED);
        MEASURE(call, lpqc_kem_keygen_from_seed(call->ctx, kem, pk, info->public_key_len, sk,
                                                info->secret_key_len, seed.bytes, seed.len));
    }
}

static void encaps(request *call) {
    const lpqc_kem *kem = call->algorithm->descriptor;
    const lpqc_kem_info *info = lpqc_kem_get_info(kem);
    const string pk = call->in[0];
    uint8_t *ct = request_output(call, info->ciphertext_len);
    uint8_t *ss = request_output(call, info->shared_secret_len);
    request_expect(call, pk.len == info->public_key_len, WRONG_PUBLIC_KEY);
    MEASURE(call, lpqc_kem_encaps(call->ctx, kem, ct, info->ciphertext_len, ss,
                                  info->shared_secret_len, pk.bytes, pk.len));
}

static void decaps_with(request *call, int is_seed) {
    const lpqc_kem *kem = call->algorithm->descriptor;
    const lpqc_kem_info *info = lpqc_kem_get_info(kem);
    const string sk = call->in[0];
    const string ct = call->in[1];
    uint8_t *ss = request_output(call, info->shared_secret_len);
    request_expect(call, sk.len == (is_seed ? info->seed_len : info->secret_key_len),
                   is_seed ? WRONG_SEED : WRONG_SECRET_KEY);
    request_expect(call, ct.len == info->ciphertext_len, WRONG_CIPHERTEXT);
    if (info->one_use && !is_seed) {
        lpqc_one_use_key key;
        one_use_key_adopt(&key, kem, sk.bytes);
        MEASURE(call, lpqc_kem_decaps_once(call->ctx, ss, info->shared_secret_len, ct.bytes, ct.len,
                                           &key));
        return;
    }
    MEASURE(call,
            (is_seed ? lpqc_kem_decaps_from_seed : lpqc_kem_decaps)(
                call->ctx, kem, ss, info->shared_secret_len, ct.bytes, ct.len, sk.bytes, sk.len));
}

static void decaps(request *call) {
    decaps_with(call, 0);
}

static void decaps_from_seed(request *call) {
    decaps_with(call, 1);
}

static void check_public_key(request *call) {
    const lpqc_kem *kem = call->algorithm->descriptor;
    const string pk = call->in[0];
    request_expect(call, pk.len == lpqc_kem_get_info(kem)->public_key_len, WRONG_PUBLIC_KEY);
    MEASURE(call, lpqc_kem_check_public_key(call->ctx, kem, pk.bytes, pk.len));
}

static void check_secret_key(request *call) {
    const lpqc_kem *kem = call->algorithm->descriptor;
    const string sk = call->in[0];
    request_expect(call, sk.len == lpqc_kem_get_info(kem)->secret_key_len, WRONG_SECRET_KEY);
    MEASURE(call, lpqc_kem_check_secret_key(call->ctx, kem, sk.bytes, sk.len));
}

const operation kem_service[] = {
    {"describe", 0, 0, describe},
    {"keygen", 0, 1, keygen},
    {"encaps", 1, 1, encaps},
    {"decaps", 2, 2, decaps},
    {"decaps-from-seed", 2, 2, decaps_from_seed},
    {"check-public-key", 1, 1, check_public_key},
    {"check-secret-key", 1, 1, check_secret_key},
    {0},
};
