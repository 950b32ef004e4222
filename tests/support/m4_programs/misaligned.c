/* Uses the library at every alignment, with the CPU set to trap a misaligned access. It prints a
 * digest of the results for each, and then makes such an access itself. */
#include <stdio.h>

#include "boards/cortex_m4/cortex_m4.h"
#include "litepqc.h"

#define CONFIGURATION REGISTER(0xE000ED14U)
#define TRAP_MISALIGNED 8U

static uint64_t workspace[64 * 1024 / 8];
static uint32_t buffers[4][1024];

static int count_up(void *user, uint8_t *out, size_t len) {
    (void)user;
    for (size_t i = 0; i < len; i++) {
        out[i] = (uint8_t)i;
    }
    return 0;
}

static int print_digest(lpqc_context *ctx, uint8_t *out, const uint8_t *in, size_t len) {
    const lpqc_status status = lpqc_hash_digest(ctx, &lpqc_sha3_256, out, 32, in, len);
    for (size_t i = 0; i < 32; i++) {
        printf("%02x", out[i]);
    }
    printf("\n");
    return status != LPQC_OK;
}

static int fails(lpqc_context *ctx, size_t offset) {
    const lpqc_kem *const kem = &lpqc_ml_kem_512;
    const lpqc_sig *const sig = &lpqc_ml_dsa_44;
    const lpqc_sig_options fixed = {.deterministic = 1};
    const lpqc_kem_info k = *lpqc_kem_get_info(kem);
    const lpqc_sig_info s = *lpqc_sig_get_info(sig);
    uint8_t *const pk = (uint8_t *)buffers[0] + offset, *const sk = (uint8_t *)buffers[1] + offset;
    uint8_t *const out = (uint8_t *)buffers[2] + offset, *const ss = (uint8_t *)buffers[3] + offset;
    return lpqc_kem_keygen(ctx, kem, pk, k.public_key_len, sk, k.secret_key_len) ||
           lpqc_kem_encaps(ctx, kem, out, k.ciphertext_len, ss, 32, pk, k.public_key_len) ||
           lpqc_kem_decaps(ctx, kem, ss + 32, 32, out, k.ciphertext_len, sk, k.secret_key_len) ||
           print_digest(ctx, out, ss, 64) ||
           lpqc_sig_keygen(ctx, sig, pk, s.public_key_len, sk, s.secret_key_len) ||
           lpqc_sig_sign(ctx, sig, out, s.signature_len, ss, 64, sk, s.secret_key_len, &fixed) ||
           lpqc_sig_verify(ctx, sig, out, s.signature_len, ss, 64, pk, s.public_key_len, NULL) ||
           print_digest(ctx, ss, out, s.signature_len);
}

int main(void) {
    static lpqc_context ctx;
    const lpqc_config config = {
        .workspace = workspace, .workspace_len = sizeof workspace, .random = count_up};
    CONFIGURATION |= TRAP_MISALIGNED;
    for (size_t offset = 0; offset < 4; offset++) {
        if (lpqc_init(&ctx, &config) != LPQC_OK || fails(&ctx, offset)) {
            return 1;
        }
    }
    printf("done\n");
    (void)fflush(stdout);
    __asm__ volatile("ldr r0, [%0, #1]" : : "r"(buffers) : "r0");
    return 0;
}
