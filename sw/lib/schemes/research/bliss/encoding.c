/* The Rice code of z1 and z2 dagger, which are public. Every pair has exactly one encoding, so that
 * nobody can make a second signature from a first.
 *
 * The values 0, 1, -1, 2, -2 and so on are ranked from 0. A rank's low bits go as they are, and the
 * rest of it as that many zeros and a one. */
#include <string.h>

#include "schemes/research/bliss/bliss.h"

#define Z1_LOW_BITS 8U

static uint32_t low_bits_at(size_t index) {
    return index < BLISS_N ? Z1_LOW_BITS : 0;
}

/* Lines 1 and 2 of Algorithm 7. The sum of squares is tested as it grows, so it fits a word. */
static int is_bounded(const bliss_params *params, uint32_t *squares, size_t index, uint32_t rank) {
    const uint32_t magnitude = (rank + 1) / 2 << (index < BLISS_N ? 0 : params->d);
    *squares += magnitude * magnitude;
    return magnitude <= params->b_infinity && *squares <= params->b_2 * params->b_2;
}

static void put(uint8_t *out, size_t at, uint32_t bits) {
    for (out += at / 8, bits <<= at % 8; bits != 0; bits >>= 8) {
        *out++ |= (uint8_t)bits;
    }
}

int lpqc_bliss_pack(uint8_t *out, size_t len, const bliss_params *params, const uint16_t *pair) {
    uint32_t squares = 0;
    size_t at = 0;
    memset(out, 0, len);
    for (size_t i = 0; i < 2 * BLISS_N; i++) {
        const uint32_t x = pair[i], low = low_bits_at(i);
        const uint32_t rank = x > BLISS_ZERO ? 2 * (x - BLISS_ZERO) - 1 : 2 * (BLISS_ZERO - x);
        const size_t stop = at + low + (rank >> low);
        if (stop >= 8 * len || !is_bounded(params, &squares, i, rank)) {
            return 0;
        }
        put(out, at, rank & ((1U << low) - 1));
        put(out, stop, 1);
        at = stop + 1;
    }
    return 1;
}

static uint32_t bit_at(const uint8_t *in, size_t at) {
    return (uint32_t)in[at / 8] >> at % 8 & 1;
}

int lpqc_bliss_unpack(uint16_t *pair, const bliss_params *params, const uint8_t *in, size_t len) {
    const size_t end = 8 * len;
    uint32_t squares = 0;
    size_t at = 0;
    for (size_t i = 0; i < 2 * BLISS_N; i++) {
        const uint32_t low = low_bits_at(i);
        uint32_t rank = 0;
        if (low != 0 && at + low < end) {
            rank = (uint8_t)((in[at / 8] | in[at / 8 + 1] << 8) >> at % 8);
        }
        for (at += low; at < end && !bit_at(in, at); at++) {
            rank += 1U << low;
        }
        if (at++ >= end || !is_bounded(params, &squares, i, rank)) {
            return 0;
        }
        pair[i] = (uint16_t)(rank & 1 ? BLISS_ZERO + (rank + 1) / 2 : BLISS_ZERO - rank / 2);
    }
    while (at < end && !bit_at(in, at)) {
        at++;
    }
    return at == end;
}
