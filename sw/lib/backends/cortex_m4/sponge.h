/* Keccak's state on the Cortex-M4, where it is always bit-interleaved: see
 * tools/cortex_m4/keccak.py. Only the bytes that enter or leave are converted. */
#ifndef LPQC_CORTEX_M4_SPONGE_H
#define LPQC_CORTEX_M4_SPONGE_H

#include "backends/cortex_m4/kernels.h"

#ifdef LPQC_CORTEX_M4

#define LANE_LEN sizeof(uint64_t)

/* It leaves a few words of the state on the stack. */
void lpqc_m4_keccak_f(uint64_t lanes[25]);

void lpqc_m4_clear_lanes(uint64_t lanes[25]);

/* For each lane, how far to the right its halves turn on their way in, and on their way out. */
extern const uint8_t lpqc_m4_turns_in[25][2], lpqc_m4_turns_out[25][2];

/* For `len` > 0 bytes that are whole lanes. They load or store a word at a time. */
void lpqc_m4_add_lanes(uint64_t *lanes, const void *in, size_t len, const uint8_t *turns);
void lpqc_m4_read_lanes(const uint64_t *lanes, void *out, size_t len, const uint8_t *turns);

/* How many of `len` bytes, from byte `at` of the state, can go straight to or from `memory`. A
 * program built with -mno-unaligned-access may have told the CPU to trap a misaligned word. */
INLINE size_t whole_lanes(size_t at, const uint8_t *memory, size_t len) {
#ifndef __ARM_FEATURE_UNALIGNED
    if (!is_aligned(memory)) {
        return 0;
    }
#endif
    (void)memory;
    return (at & (LANE_LEN - 1)) == 0 ? len & ~(LANE_LEN - 1) : 0;
}

INLINE void add_lanes(uint64_t *lanes, size_t at, const void *in, size_t len) {
    lpqc_m4_add_lanes(lanes + at / LANE_LEN, in, len, lpqc_m4_turns_in[at / LANE_LEN]);
}

INLINE void read_lanes(const uint64_t *lanes, size_t at, void *out, size_t len) {
    lpqc_m4_read_lanes(lanes + at / LANE_LEN, out, len, lpqc_m4_turns_out[at / LANE_LEN]);
}

INLINE void clear_lanes(uint64_t *lanes) {
    lpqc_m4_clear_lanes(lanes);
}

/* Bit 63 is the top bit of the odd half, which starts a byte to the left. */
INLINE void flip_top_bit(uint64_t *lanes, size_t lane) {
    ((word *)&lanes[lane])[1] ^= 1U << ((7U - lpqc_m4_turns_in[lane][1]) & 31);
}

INLINE void add_bytes(uint64_t *lanes, size_t at, const uint8_t *in, size_t len) {
    for (const size_t end = at + len; at != end;) {
        const size_t whole = whole_lanes(at, in, end - at);
        if (whole != 0) {
            add_lanes(lanes, at, in, whole);
            at += whole, in += whole;
            continue;
        }
        _Alignas(word) uint8_t lane[LANE_LEN] = {0};
        do {
            lane[at++ & (LANE_LEN - 1)] = *in++;
        } while (at != end && (at & (LANE_LEN - 1)) != 0);
        add_lanes(lanes, at - 1, lane, LANE_LEN);
    }
}

INLINE void read_bytes(const uint64_t *lanes, size_t at, uint8_t *out, size_t len) {
    for (const size_t end = at + len; at != end;) {
        const size_t whole = whole_lanes(at, out, end - at);
        if (whole != 0) {
            read_lanes(lanes, at, out, whole);
            at += whole, out += whole;
            continue;
        }
        _Alignas(word) uint8_t lane[LANE_LEN];
        read_lanes(lanes, at, lane, LANE_LEN);
        do {
            *out++ = lane[at++ & (LANE_LEN - 1)];
        } while (at != end && (at & (LANE_LEN - 1)) != 0);
    }
}

/* For an `at` and a `len` that are multiples of READ_ALIGNMENT. */
#define READ_ALIGNMENT LANE_LEN
INLINE const word *read_words(const uint64_t *lanes, size_t at, uint32_t *buffer, size_t len) {
    read_lanes(lanes, at, buffer, len);
    return buffer;
}

#endif

#endif
