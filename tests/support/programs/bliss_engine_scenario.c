/* BLISS for scenarios.c, in few enough cycles for the simulated SoC. */
#include "scenarios.h"

void sole_scenario(void) {
    const lpqc_sig *const sig = &lpqc_bliss_iv;
    const lpqc_sig_info *const info = lpqc_sig_get_info(sig);
    const size_t pk_len = info->public_key_len, sk_len = info->secret_key_len;
    const size_t len = info->signature_len;
    uint8_t *const pk = buffer(pk_len), *const sk = buffer(sk_len), *const signature = buffer(len);
    /* In both runs, the seed's first candidate is a key. */
    static uint8_t seed[32] = {0, 1};
    alter_in_second_run(seed);

    start_context(lpqc_sig_workspace_len(sig));
    STEP(lpqc_sig_keygen_from_seed(&context, sig, pk, pk_len, sk, sk_len, seed, sizeof seed));
    STEP(lpqc_sig_check_secret_key(&context, sig, sk, sk_len, pk, pk_len));
    STEP(uncounted(lpqc_sig_sign(&context, sig, signature, len, NULL, 0, sk, sk_len, NULL)));
}
