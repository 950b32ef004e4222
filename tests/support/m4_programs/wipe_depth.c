/* For the small build, whose schemes state how deep they go. It prints for each call how many bytes
 * of stack it used below its wipe, which should be just the frame of the wipe itself. */
#include <stdio.h>

#include "board.h"
#include "litepqc.h"

#define WIPED_WORDS 128U /* fewer than any wipe has */

static lpqc_context ctx;
static uint64_t workspace[2048];
static uint8_t pk[2592], sk[4896], made[4627], secret[32], seed[64];

static size_t below_wipe(const volatile uint32_t *deepest) {
    size_t at = 0;
    for (size_t zeros = 0; zeros != WIPED_WORDS; at++) {
        zeros = deepest[at] == 0 ? zeros + 1 : 0;
    }
    return (at - WIPED_WORDS) * sizeof *deepest;
}

#define REPORT(call)                                                                               \
    do {                                                                                           \
        const uint8_t *top;                                                                        \
        __asm__ volatile("mov %0, sp" : "=r"(top));                                                \
        board_stack_begin(4096);                                                                   \
        if ((call) != LPQC_OK) {                                                                   \
            return 1;                                                                              \
        }                                                                                          \
        printf("%u\n", (unsigned)below_wipe((const uint32_t *)(top - board_stack_peak())));        \
    } while (0)

static int try_kem(const lpqc_kem *kem) {
    const lpqc_kem_info *const info = lpqc_kem_get_info(kem);
    const size_t pk_len = info->public_key_len, sk_len = info->secret_key_len;
    const size_t len = info->ciphertext_len;
    REPORT(lpqc_kem_keygen_from_seed(&ctx, kem, pk, pk_len, sk, sk_len, seed, 64));
    REPORT(lpqc_kem_decaps(&ctx, kem, secret, 32, made, len, sk, sk_len));
    REPORT(lpqc_kem_decaps_from_seed(&ctx, kem, secret, 32, made, len, seed, 64));
    return 0;
}

static int try_signer(const lpqc_sig *sig) {
    const lpqc_sig_options options = {.deterministic = 1};
    const size_t len = lpqc_sig_get_info(sig)->signature_len;
    REPORT(lpqc_sig_sign_from_seed(&ctx, sig, made, len, seed, 3, seed, 32, &options));
    return 0;
}

int main(void) {
    const lpqc_config config = {.workspace = workspace, .workspace_len = sizeof workspace};
    for (size_t i = 0; i < sizeof seed; i++) {
        seed[i] = (uint8_t)i;
    }
    return lpqc_init(&ctx, &config) != LPQC_OK || try_kem(&lpqc_ml_kem_512) ||
           try_kem(&lpqc_ml_kem_1024) || try_signer(&lpqc_ml_dsa_44) || try_signer(&lpqc_ml_dsa_65);
}
