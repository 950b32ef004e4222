/* Falcon for scenarios.c. It has no mu to stream, so it cannot take use_signature's steps. */
#include "scenarios.h"

void sole_scenario(void) {
    static const lpqc_sig_options of_mu = {.input = LPQC_INPUT_MU, .deterministic = 1};
    const lpqc_sig *const sig = &lpqc_falcon_512;
    const lpqc_sig_info *const info = lpqc_sig_get_info(sig);
    const size_t pk_len = info->public_key_len, sk_len = info->secret_key_len;
    const size_t len = info->signature_len, seed_len = info->seed_len, mu_len = info->mu_len;
    uint8_t *const pk = buffer(pk_len), *const sk = buffer(sk_len), *const again = buffer(pk_len);
    uint8_t *const signature = buffer(len);
    const uint8_t *const seed = secret(seed_len), *const message = secret(mu_len);
    lpqc_context *const ctx = &context;

    start_context(lpqc_sig_workspace_len(sig));
    STEP(lpqc_sig_keygen(ctx, sig, pk, pk_len, sk, sk_len));
    if (!is_brief()) {
        STEP(uncounted(lpqc_sig_sign_from_seed(ctx, sig, signature, len, message, mu_len, seed,
                                               seed_len, &of_mu)));
    }
    CLASSIFY(sk, sk_len);
    STEP(lpqc_sig_check_secret_key(ctx, sig, sk, sk_len, again, pk_len));
    require_equal(pk, again, pk_len);
    STEP(uncounted(lpqc_sig_sign(ctx, sig, signature, len, message, 33, sk, sk_len, NULL)));
    DECLASSIFY(pk, pk_len);
    DECLASSIFY(signature, len);
    DECLASSIFY(message, 33);
    /* Verification has no secrets, so what it leaves behind is not examined. */
    const lpqc_status verdict =
        lpqc_sig_verify(ctx, sig, signature, len, message, 33, pk, pk_len, NULL);
    STEP(verdict);
}
