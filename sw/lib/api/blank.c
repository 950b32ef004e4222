#include "api/blank.h"

#include "base/words.h"

#define STRIDE ((size_t)256)

NOINLINE void lpqc_refuse_blank(lpqc_context *ctx, const uint8_t *secret) {
    const uint32_t fill = opaque(0U - (secret[0] & 1U));
    uint32_t other = 0;
    if (is_aligned(secret)) {
        const word *const words = (const word *)secret;
        _Static_assert(BLANK_LEN == 8 * sizeof(word), "it reads eight words");
        EACH_OF_4(other |= (words[i] ^ fill) | (words[4 + i] ^ fill));
    } else {
        for (size_t i = 0; i < BLANK_LEN; i++) {
            other |= (uint8_t)(secret[i] ^ fill);
        }
    }
    if (declassified(is_less(other, 1))) {
        call_fail(ctx, LPQC_ERR_SECRET_KEY);
    }
}

void lpqc_refuse_blank_parts(lpqc_context *ctx, const uint8_t *sk, size_t len) {
    for (size_t at = 0; at + BLANK_LEN < len; at += STRIDE) {
        lpqc_refuse_blank(ctx, sk + at);
    }
    lpqc_refuse_blank(ctx, sk + len - BLANK_LEN);
}

NOINLINE void lpqc_refuse_blank_public_key(lpqc_context *ctx, const uint8_t *pk, size_t len) {
    if (is_blank_public_key(pk, len)) {
        call_fail(ctx, LPQC_ERR_PUBLIC_KEY);
    }
}
