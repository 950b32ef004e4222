/* What a boot loader may want besides lpqc_sig_verify. It prints a digest and a mu, each of a
 * message that comes in two pieces, and then runs the self-tests. */
#include <stdio.h>

#include "litepqc.h"

static lpqc_context ctx;
static uint64_t workspace[128];
static uint8_t pk[1312], room[4096];

static int fails_to_print(lpqc_hash_state *state) {
    uint8_t out[64];
    if (lpqc_hash_absorb(&ctx, state, pk, 100) != LPQC_OK ||
        lpqc_hash_absorb(&ctx, state, pk + 100, 200) != LPQC_OK ||
        lpqc_hash_squeeze(&ctx, state, out, sizeof out) != LPQC_OK) {
        return 1;
    }
    for (size_t i = 0; i < sizeof out; i++) {
        printf("%02x", out[i]);
    }
    printf("\n");
    return 0;
}

int main(void) {
    const lpqc_config config = {.workspace = workspace, .workspace_len = sizeof workspace};
    const lpqc_sig *const sig = &lpqc_ml_dsa_44;
    lpqc_hash_state state;
    for (size_t i = 0; i < sizeof pk; i++) {
        pk[i] = (uint8_t)i;
    }
    return lpqc_init(&ctx, &config) != LPQC_OK ||
           lpqc_hash_start(&ctx, &state, &lpqc_shake256) != LPQC_OK || fails_to_print(&state) ||
           lpqc_sig_start_mu(&ctx, sig, &state, pk, sizeof pk, LPQC_KEY_PUBLIC, NULL, 0) !=
               LPQC_OK ||
           fails_to_print(&state) || lpqc_hash_self_test(&ctx) != LPQC_OK ||
           lpqc_sig_self_test(&ctx, sig, room, sizeof room) != LPQC_OK;
}
