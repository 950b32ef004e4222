/* Prints SHAKE128 of one byte, at every place in a line of the cache and at lengths round a line's.
 * Then it prints an ML-KEM-512 public key. The output is in the data cache before each call. */
#include <stdio.h>

#include "litepqc.h"

#define LINE 32

static uint8_t memory[3 * LINE];

static int print_digests(lpqc_context *ctx, uint8_t *room) {
    for (uint8_t at = 0; at != LINE; at++) {
        for (size_t len = LINE - 1; len <= LINE + 1; len++) {
            for (size_t i = 0; i != sizeof memory; i++) {
                ((volatile uint8_t *)room)[i] ^= 1;
            }
            if (lpqc_hash_digest(ctx, &lpqc_shake128, room + at, len, &at, 1) != LPQC_OK) {
                return 1;
            }
            (void)fwrite(room + at, 1, len, stdout);
        }
    }
    return 0;
}

static int print_key(lpqc_context *ctx) {
    static uint8_t seed[64] = {1}, pk[800], sk[1632];
    for (size_t i = 0; i != sizeof pk; i++) {
        ((volatile uint8_t *)pk)[i] ^= 1;
    }
    return lpqc_kem_keygen_from_seed(ctx, &lpqc_ml_kem_512, pk, sizeof pk, sk, sizeof sk, seed,
                                     sizeof seed) != LPQC_OK ||
           fwrite(pk, 1, sizeof pk, stdout) != sizeof pk;
}

int main(void) {
    static uint8_t workspace[LPQC_BUILT_IN_WORKSPACE_LEN];
    uint8_t on_the_stack[sizeof memory] = {0};
    const lpqc_config config = {
        .workspace = workspace, .workspace_len = sizeof workspace, .backend = LPQC_BACKEND_ENGINE};
    lpqc_context ctx;
    return lpqc_init(&ctx, &config) != LPQC_OK || print_digests(&ctx, memory) ||
           print_digests(&ctx, on_the_stack) || print_key(&ctx);
}
