#include <string.h>

#include "boards/litex/csr.h"
#include "engine/port.h"
#include "leakage/target.h"
#include "math/masking/uncached.h"

target_mailbox mailbox, *uncached;

/* The host changes RAM as the trigger rises, so the cache must hold none of it. */
static void raise_trigger(void) {
    port_flush_cache();
    CSR(CTRL_SCRATCH) = (uint32_t)(uintptr_t)&mailbox;
    (void)CSR(CTRL_SCRATCH); /* A load waits for the store before it. */
    __asm__ volatile("" : : : "memory");
}

static void lower_trigger(void) {
    __asm__ volatile("" : : : "memory");
    CSR(CTRL_SCRATCH) = 0;
}

/* In any view of RAM. */
static uint32_t place(const void *bytes) {
    return (uint32_t)((uintptr_t)bytes - (uintptr_t)&mailbox) & (MAIN_RAM_SIZE - 1);
}

/* The linker puts this in place of lpqc_mask_start_secret. No choice of seeds fixes a sampled
 * secret while its shares vary, so the host chooses the first block of each share's stream. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void __wrap_lpqc_mask_start_secret(const masker *m, uint32_t share, uint32_t nonce) {
    (void)nonce;
    sponge_load(m->ctx, &uncached->streams[share]);
}

/* The first entries of a table are those of a shorter transform. */
lpqc_ring *reduced_ring(const lpqc_ring *ring) {
    static lpqc_ring chain[2];
    for (lpqc_ring *copy = chain; ring != NULL; ring = ring->next, copy++) {
        *copy = *ring;
        copy->n = REDUCED_N;
        copy->layers = REDUCED_LAYERS;
        copy->next = ring->next != NULL ? copy + 1 : NULL;
    }
    return chain;
}

void monomial(lpqc_context *ctx, poly dst) {
    static const uint8_t bits[32] = {1U << 5};
    poly_decode(ctx, dst, &(const poly_format){.layout = FORMAT_PACKED(1)}, bits);
}

masked_call *begin_signing(lpqc_context *ctx, const lpqc_masked_sig *scheme) {
    const lpqc_masked_key key = {
        .scheme = scheme, .bytes = (uint8_t *)mailbox.x, .len = sizeof mailbox.x};
    masked_call *call = NULL;
    if (lpqc_masked_begin(ctx, &key, mailbox.shares - 1, &call) != LPQC_OK) {
        return NULL;
    }
    call->mu = call->digest;
    scheme->start(call);
    mailbox.x_at = place(lpqc_masked_key_poly(call, 0));
    mailbox.y_at = place(lpqc_masked_key_poly(call, 1));
    return call;
}

uint32_t attempt(masked_call *call) {
    return (uint32_t)call->scheme->attempt(call, (uint8_t *)mailbox.output);
}

static void repeat_call(lpqc_context *ctx, whole_call *run) {
    mailbox.seeds_at = place(mailbox.random);
    for (;;) {
        raise_trigger();
        mailbox.status = run(ctx);
        lower_trigger();
    }
}

int main(void) {
    static lpqc_context ctx;
    raise_trigger();
    lower_trigger();
    if (lpqc_init(&ctx, &(lpqc_config){.workspace = mailbox.workspace,
                                       .workspace_len = sizeof mailbox.workspace,
                                       .random = host_random}) != LPQC_OK) {
        return 1;
    }
    uncached = lpqc_mask_uncached(&mailbox, sizeof mailbox);
    mailbox.x_at = place(mailbox.x);
    mailbox.y_at = place(mailbox.y);
    mailbox.streams_at = place(mailbox.streams);
    for (uint32_t i = 0; i < mailbox.shares; i++) {
        mailbox.streams[i].rate_ = sponge_rate_bytes(SHAKE128);
    }
    if (whole_call_named(mailbox.name) != NULL) {
        repeat_call(&ctx, whole_call_named(mailbox.name));
    }
    masked_call *call = NULL;
    target_begin *const begin = strcmp(mailbox.name, "qtesla") == 0      ? begin_qtesla
                                : strcmp(mailbox.name, "ml_dsa") == 0    ? begin_ml_dsa
                                : strcmp(mailbox.name, "real_size") == 0 ? begin_real_size
                                                                         : begin_gadget;
    target_function *const run = begin(&ctx, &call);
    if (run == NULL) {
        return 1;
    }
    masker *const m = &call->m;
    if (mailbox.masks_off) {
        switch_masks_off(m);
    }
    mailbox.seeds_at = place(m->seeds);
    const int is_gadget = begin == begin_gadget;
    mailbox.pool_at = is_gadget ? place(m->pool) : 0;
    (void)lpqc_call_sync(&ctx);
    for (;;) {
        /* A gadget finds the host's masks in the pool. An attempt draws its own. */
        m->next = is_gadget ? m->pool : m->pool_end;
        m->masks = 0;
        raise_trigger();
        mailbox.result = run(call);
        if (mailbox.power != 0 || mailbox.q != 0) {
            lpqc_call_wait(&ctx);
        }
        mailbox.status = ctx.status_;
        mailbox.nonces = m->masks;
        lower_trigger();
    }
}
