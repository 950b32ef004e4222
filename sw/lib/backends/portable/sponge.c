#include "backends/portable/sponge.h"

#include <string.h>

#include "backends/cortex_m4/sponge.h"

#ifndef LPQC_CORTEX_M4
static void add_bytes(uint64_t *lanes, size_t at, const uint8_t *in, size_t len) {
    uint8_t *state = (uint8_t *)lanes + at;
    const uint8_t *const end = in + len;
    if (is_aligned(state) && is_aligned(in)) {
        for (const uint8_t *const stop = end - (len & 7); in != stop; in += 8, state += 8) {
            const uint32_t low = ((word *)state)[0] ^ ((const word *)in)[0];
            const uint32_t high = ((word *)state)[1] ^ ((const word *)in)[1];
            ((word *)state)[0] = low;
            ((word *)state)[1] = high;
        }
    }
    while (in != end) {
        *state++ ^= *in++;
    }
}

INLINE void add_byte(uint64_t *lanes, size_t at, uint8_t byte) {
    ((uint8_t *)lanes)[at] ^= byte;
}

INLINE void read_bytes(const uint64_t *lanes, size_t at, uint8_t *out, size_t len) {
    memcpy(out, (const uint8_t *)lanes + at, len);
}
#endif

INLINE size_t refill(lpqc_sponge_ *sponge) {
    if (sponge->position_ == sponge->rate_) {
        ON_CORTEX_M4(lpqc_m4_keccak_f, lpqc_keccak_f)(sponge->lanes_);
        sponge->position_ = 0;
    }
    return sponge->rate_ - sponge->position_;
}

size_t lpqc_sponge_refill(lpqc_sponge_ *sponge) {
    return refill(sponge);
}

void lpqc_sponge_absorb(lpqc_sponge_ *sponge, const uint8_t *in, size_t len) {
    while (len != 0) {
        const size_t left = refill(sponge), taken = len < left ? len : left;
        add_bytes(sponge->lanes_, sponge->position_, in, taken);
        sponge->position_ += (uint32_t)taken;
        in += taken;
        len -= taken;
    }
}

void lpqc_sponge_finish(lpqc_sponge_ *sponge, uint8_t suffix) {
    (void)refill(sponge);
    if (suffix != 0) {
        add_byte(sponge->lanes_, sponge->position_, suffix);
        add_byte(sponge->lanes_, sponge->rate_ - 1, 0x80);
    }
    sponge->position_ = sponge->rate_;
}

void lpqc_sponge_squeeze(lpqc_sponge_ *sponge, uint8_t *out, size_t len) {
    while (len != 0) {
        const size_t left = refill(sponge), taken = len < left ? len : left;
        read_bytes(sponge->lanes_, sponge->position_, out, taken);
        sponge->position_ += (uint32_t)taken;
        out += taken;
        len -= taken;
    }
}

const word *lpqc_sponge_take(lpqc_sponge_ *sponge, uint32_t *buffer, size_t len) {
#ifndef LPQC_CORTEX_M4
    if (len <= refill(sponge) && ((sponge->position_ | len) & (sizeof(word) - 1)) == 0) {
        const uint8_t *const next = (const uint8_t *)sponge->lanes_ + sponge->position_;
        sponge->position_ += (uint32_t)len;
        return (const word *)next;
    }
#endif
    buffer[(len - 1) / sizeof(word)] = 0;
    lpqc_sponge_squeeze(sponge, (uint8_t *)buffer, len);
    return buffer;
}
