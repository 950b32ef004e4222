/* One whole masked signature or decapsulation, between the edges of the tracer's trigger. */
#include <string.h>

#include "boards/litex/csr.h"
#include "engine/port.h"
#include "litepqc.h"

/* At order 1. */
#ifdef DECAPSULATE
enum { KEY_LEN = 2512, IN_LEN = 768, OUT_LEN = 32 };
#define KEY(bytes)                                                                                 \
    &(lpqc_masked_kem_key) {                                                                       \
        &lpqc_masked_ml_kem_512, bytes, KEY_LEN                                                    \
    }
#define CALL(...) lpqc_masked_kem_decaps(__VA_ARGS__)
#else
enum { KEY_LEN = 13848, IN_LEN = 32, OUT_LEN = 2420 };
#define KEY(bytes)                                                                                 \
    &(lpqc_masked_key) {                                                                           \
        &lpqc_masked_ml_dsa_44, bytes, KEY_LEN                                                     \
    }
#define CALL(...) lpqc_masked_sign(__VA_ARGS__, NULL)
#endif

static struct {
    uint32_t status, status_in_rom;
    uint8_t random[64], in[IN_LEN], key[KEY_LEN], out[OUT_LEN];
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
    mailbox.status = CALL(&ctx, KEY(on_stack), mailbox.out, OUT_LEN, mailbox.in, IN_LEN);
    trigger(NULL);
    return 0;
}
