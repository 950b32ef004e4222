#include "backends/portable/sponge.h"

#include <string.h>

#include "backends/cortex_m4/sponge.h"

/* The state in plain lanes. backends/cortex_m4/sponge.h has the same steps for its own form. */
#ifndef LPQC_CORTEX_M4
INLINE void clear_lanes(uint64_t *lanes) {
    memset(lanes, 0, 25 * sizeof *lanes);
}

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

INLINE void flip_top_bit(uint64_t *lanes, size_t lane) {
    ((uint8_t *)&lanes[lane])[7] ^= 0x80;
}

INLINE void read_bytes(const uint64_t *lanes, size_t at, uint8_t *out, size_t len) {
    memcpy(out, (const uint8_t *)lanes + at, len);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the other form fills the buffer. */
INLINE const word *read_words(const uint64_t *lanes, size_t at, uint32_t *buffer, size_t len) {
    (void)buffer, (void)len;
    return (const word *)lanes + at / sizeof(word);
}

#define READ_ALIGNMENT sizeof(word)
#endif

void lpqc_sponge_start(lpqc_sponge_ *sponge, uint32_t rate) {
    clear_lanes(sponge->lanes_);
    sponge->rate_ = rate;
    sponge->position_ = 0;
}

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

void lpqc_sponge_finish(lpqc_sponge_ *sponge, uint32_t tail, size_t tail_len, uint8_t suffix) {
    uint32_t last[2] = {tail, 0};
    ((uint8_t *)last)[tail_len] = suffix;
    lpqc_sponge_absorb(sponge, (const uint8_t *)last, tail_len + 1);
    if (suffix != 0) {
        flip_top_bit(sponge->lanes_, sponge->rate_ / sizeof(uint64_t) - 1);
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
    const size_t left = refill(sponge), at = sponge->position_;
    if (len <= left && ((at | len) & (READ_ALIGNMENT - 1)) == 0) {
        sponge->position_ += (uint32_t)len;
        return read_words(sponge->lanes_, at, buffer, len);
    }
    buffer[(len - 1) / sizeof(word)] = 0;
    lpqc_sponge_squeeze(sponge, (uint8_t *)buffer, len);
    return buffer;
}
