/* Whole calls of the library at their real size. The key is in x, and the public input in y. */
#include <string.h>

#include "leakage/target.h"
#include "ring/gadgets.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
const gadget_unit *__real_lpqc_gadget_unit(const lpqc_context *ctx);

/* A seed of zeros stops the generator of masks. The host leaves this state of the sponge zero. */
static void seed_with_zeros(lpqc_context *ctx) {
    sponge_load(ctx, &uncached->streams[0]);
    __real_lpqc_gadget_unit(ctx)->seed(ctx);
}

const gadget_unit *__wrap_lpqc_gadget_unit(const lpqc_context *ctx) {
    static gadget_unit silenced;
    const gadget_unit *const unit = __real_lpqc_gadget_unit(ctx);
    if (unit == NULL || !mailbox.masks_off) {
        return unit;
    }
    silenced = *unit;
    silenced.seed = seed_with_zeros;
    return &silenced;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static size_t drawn;

int host_random(void *user, uint8_t *out, size_t len) {
    (void)user;
    if (len > sizeof mailbox.random - drawn) {
        return 1;
    }
    memcpy(out, uncached->random + drawn, len);
    drawn += len;
    return 0;
}

static lpqc_status decapsulate(lpqc_context *ctx) {
    const lpqc_masked_kem *const scheme = &lpqc_masked_ml_kem_768;
    const lpqc_kem_info *const info = &lpqc_masked_kem_get_kem(scheme)->info;
    lpqc_masked_kem_key key = {scheme, (uint8_t *)mailbox.x,
                               lpqc_masked_kem_key_len(scheme, mailbox.shares - 1)};
    drawn = 0;
    return lpqc_masked_kem_decaps(ctx, &key, (uint8_t *)mailbox.output, info->shared_secret_len,
                                  (const uint8_t *)mailbox.y, info->ciphertext_len);
}

/* The message has 32 bytes. */
static lpqc_status sign(lpqc_context *ctx) {
    const lpqc_masked_sig *const scheme = &lpqc_masked_ml_dsa_44;
    lpqc_masked_key key = {scheme, (uint8_t *)mailbox.x,
                           lpqc_masked_key_len(scheme, mailbox.shares - 1)};
    drawn = 0;
    return lpqc_masked_sign_exact(ctx, &key, (uint8_t *)mailbox.output,
                                  lpqc_masked_get_sig(scheme)->info.signature_len,
                                  (const uint8_t *)mailbox.y, 32, NULL);
}

whole_call *whole_call_named(const char *name) {
    return strcmp(name, "decapsulate") == 0 ? decapsulate : strcmp(name, "sign") == 0 ? sign : NULL;
}
