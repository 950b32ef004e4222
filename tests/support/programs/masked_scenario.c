/* Masked keys for scenarios.c. Every share and every mask counts as a secret. */
#include "scenarios.h"

#define ORDER 2U

static void sign_and_verify(lpqc_masked_key *key, const uint8_t *pk, int exact) {
    const lpqc_sig *const sig = lpqc_masked_get_sig(key->scheme);
    const lpqc_sig_info *const info = lpqc_sig_get_info(sig);
    uint8_t *const signature = buffer(info->signature_len), *const message = secret(33);
    CLASSIFY(key->bytes, key->len);
    STEP(uncounted((exact ? lpqc_masked_sign_exact : lpqc_masked_sign)(
        &context, key, signature, info->signature_len, message, 33, NULL)));
    DECLASSIFY(pk, info->public_key_len);
    DECLASSIFY(signature, info->signature_len);
    DECLASSIFY(message, 33);
    const uint8_t verdict = (uint8_t)lpqc_sig_verify(&context, sig, signature, info->signature_len,
                                                     message, 33, pk, info->public_key_len, NULL);
    require_equal(&verdict, &(const uint8_t){LPQC_OK}, 1);
}

static void start(lpqc_masked_key *key, const lpqc_masked_sig *scheme) {
    const size_t len = lpqc_masked_key_len(scheme, ORDER);
    *key = (lpqc_masked_key){scheme, buffer(len), len};
    start_context(lpqc_masked_workspace_len(scheme, ORDER));
}

static void use_masked_kem(const lpqc_masked_kem *scheme) {
    static lpqc_masked_kem_key key;
    const lpqc_kem *const kem = lpqc_masked_kem_get_kem(scheme);
    const lpqc_kem_info *const info = lpqc_kem_get_info(kem);
    const size_t len = lpqc_masked_kem_key_len(scheme, ORDER), pk_len = info->public_key_len;
    const size_t sk_len = info->secret_key_len, ct_len = info->ciphertext_len;
    uint8_t *const pk = buffer(pk_len), *const sk = buffer(sk_len), *const ct = buffer(ct_len);
    uint8_t *const sent = buffer(32), *const received = buffer(32);
    key = (lpqc_masked_kem_key){scheme, buffer(len), len};
    start_context(lpqc_masked_kem_workspace_len(scheme, ORDER));

    STEP(lpqc_kem_keygen(&context, kem, pk, pk_len, sk, sk_len));
    STEP(lpqc_masked_kem_import(&context, &key, ORDER, sk, sk_len));
    STEP(lpqc_masked_kem_keygen(&context, &key, ORDER, pk, pk_len));
    STEP(lpqc_masked_kem_encaps(&context, scheme, ORDER, ct, ct_len, sent, 32, pk, pk_len));
    CLASSIFY(key.bytes, len);
    STEP(lpqc_masked_kem_decaps(&context, &key, received, 32, ct, ct_len));
    require_equal(sent, received, 32);
    alter_in_second_run(ct);
    STEP(lpqc_masked_kem_decaps(&context, &key, received, 32, ct, ct_len));
}

void sole_scenario(void) {
    static lpqc_masked_key key;
    const lpqc_sig_info *info = lpqc_sig_get_info(&lpqc_ml_dsa_44);
    uint8_t *pk = buffer(info->public_key_len), *const sk = buffer(info->secret_key_len);

    start(&key, &lpqc_masked_ml_dsa_44);
    STEP(lpqc_sig_keygen(&context, &lpqc_ml_dsa_44, pk, info->public_key_len, sk,
                         info->secret_key_len));
    CLASSIFY(sk, info->secret_key_len);
    STEP(lpqc_masked_import(&context, &key, ORDER, sk, info->secret_key_len));
    sign_and_verify(&key, pk, 0);
    STEP(lpqc_masked_keygen(&context, &key, ORDER, pk, info->public_key_len));
    sign_and_verify(&key, pk, 1);

    info = lpqc_sig_get_info(&lpqc_qtesla_i_pot);
    pk = buffer(info->public_key_len);
    start(&key, &lpqc_masked_qtesla_i_pot);
    STEP(lpqc_masked_keygen(&context, &key, ORDER, pk, info->public_key_len));
    sign_and_verify(&key, pk, 0);

    use_masked_kem(&lpqc_masked_ml_kem_512);
}
