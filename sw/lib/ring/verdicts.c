#include "ring/verdicts.h"

#include "base/words.h"

void lpqc_raise_unless_zero(lpqc_context *ctx, uint32_t flag, uint32_t value) {
    ctx->flags_ |= opaque((value | (0U - value)) >> 31) << flag;
}

uint32_t lpqc_difference(const uint8_t *a, const uint8_t *b, size_t len) {
    const uint8_t *const end = a + len;
    uint32_t bits = 0;
    if (is_aligned(a) && is_aligned(b)) {
        for (const uint8_t *const stop = end - (len & 7); a != stop; a += 8, b += 8) {
            const word *const x = (const word *)a, *const y = (const word *)b;
            bits = opaque(bits | (x[0] ^ y[0]) | (x[1] ^ y[1]));
        }
    }
    while (a != end) {
        bits = opaque(bits | (uint32_t)(*a++ ^ *b++));
    }
    return bits;
}
