/* One whole masked signature, between the edges of the tracer's trigger. */
#include <string.h>

#include "boards/litex/csr.h"
#include "engine/port.h"
#include "litepqc.h"

#define KEY_LEN 13848 /* of ML-DSA-44 at order 1 */

static struct {
    uint32_t status, status_in_rom;
    uint8_t random[64], message[32], key[KEY_LEN], signature[2420];
} mailbox;

static void trigger(const void *value) {
    __asm__ volatile("" : : "r"(&mailbox) : "memory");
    CSR(CTRL_SCRATCH) = (uint32_t)(uintptr_t)value;
    (void)CSR(CTRL_SCRATCH);
    __asm__ volatile("" : : : "memory");
}

static int draw(void *user, uint8_t *out, size_t len) {
    (void)user;
    memcpy(out, mailbox.random, len);
    return 0;
}

int main(void) {
    static uint8_t workspace[40 * 1024];
    uint8_t on_stack[KEY_LEN];
    lpqc_masked_key key = {.scheme = &lpqc_masked_ml_dsa_44, .bytes = on_stack, .len = KEY_LEN};
    lpqc_context ctx;
    const lpqc_config config = {
        .workspace = workspace, .workspace_len = sizeof workspace, .random = draw};
    if (lpqc_init(&ctx, &config) != LPQC_OK) {
        return 1;
    }

    /* The ROM has no uncached view. */
    static uint8_t pk[1504];
    lpqc_masked_key in_rom = {.scheme = &lpqc_masked_qtesla_i_pot, .bytes = (uint8_t *)8};
    in_rom.len = lpqc_masked_key_len(in_rom.scheme, 1);
    mailbox.status_in_rom = lpqc_masked_keygen(&ctx, &in_rom, 1, pk, sizeof pk);

    trigger(&mailbox);
    trigger(NULL);
    port_flush_cache();
    memcpy(on_stack, mailbox.key, KEY_LEN); /* This leaves shares in the cache. */
    trigger(&mailbox);
    mailbox.status = lpqc_masked_sign(&ctx, &key, mailbox.signature, sizeof mailbox.signature,
                                      mailbox.message, sizeof mailbox.message, NULL);
    trigger(NULL);
    return 0;
}
