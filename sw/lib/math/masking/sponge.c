/* Each share of the state is one row: the 25 lanes in the order of FIPS 202, and one that fills the
 * row up. So chi is a single AND, and the other steps work share by share. */
#include "math/masking/sponge.h"

#include <string.h>

#include "generated/keccak_constants.h"

#define STATE_WORDS ((size_t)52)
#define PLANE_WORDS ((size_t)10)
#define PLANE_ROW ((size_t)12)   /* a plane, and the lane after it */
#define BLOCK_WORDS ((size_t)36) /* at least the rate */

/* The lane that pi moves to (x + shift, y). */
#define FROM(x, y) (((x) + 3 * (y)) % 5 + 5 * ((x) % 5))
#define PLANE(x, y)                                                                                \
    FROM(x, y), FROM((x) + 1, y), FROM((x) + 2, y), FROM((x) + 3, y), FROM((x) + 4, y)
#define PI(shift)                                                                                  \
    { PLANE(shift, 0), PLANE(shift, 1), PLANE(shift, 2), PLANE(shift, 3), PLANE(shift, 4) }

/* The sixth lane is the same in both terms of D, so it cancels. */
static void theta(word *a, word *room) {
    static const uint8_t before[] = {4, 0, 1, 2, 3, 5}, still[] = {0, 0, 0, 0, 0, 0};
    static const uint8_t after[] = {1, 2, 3, 4, 0, 5}, by_one[] = {1, 1, 1, 1, 1, 0};
    word *const c = room, *const d = c + PLANE_ROW, *const rotated = d + PLANE_ROW;
    for (size_t y = 1; y < 5; y++) {
        lpqc_row_xor(c, y == 1 ? a : c, a + y * PLANE_WORDS, PLANE_ROW);
    }
    lpqc_row_gather(d, c, before, still, sizeof before);
    lpqc_row_gather(rotated, c, after, by_one, sizeof after);
    lpqc_row_xor(d, d, rotated, PLANE_ROW);
    for (size_t y = 0; y < 5; y++) {
        lpqc_row_xor(a + y * PLANE_WORDS, a + y * PLANE_WORDS, d, PLANE_ROW);
    }
}

/* Keccak-f[1600]. b holds the state after rho and pi three times: at x, at x + 1 and at x + 2. */
static void permute(masker *m, word *a) {
    static const uint8_t pi[3][25] = {PI(0), PI(1), PI(2)};
    const uint32_t words = m->words;
    m->words = STATE_WORDS;
    const size_t pitch = mask_pitch(m);
    word *const b = mask_take_bits(m, 3);
    lpqc_mask_zero(m, b, 3);
    for (size_t round = 0; round < 24; round++) {
        const uint64_t constant = round_constants[round];
        const word iota[ROW_STEP] = {(uint32_t)constant, (uint32_t)(constant >> 32)};
        for (size_t at = 0; at != pitch; at += STATE_WORDS) {
            theta(a + at, b + at);
            for (size_t shift = 0; shift < 3; shift++) {
                lpqc_row_gather(b + shift * pitch + at, a + at, pi[shift], rho_offsets, 25);
            }
        }
        lpqc_mask_not(m, b + pitch);
        lpqc_mask_and(m, a, b + pitch, b + 2 * pitch);
        lpqc_mask_xor(m, a, a, b);
        lpqc_row_xor(a, a, iota, ROW_STEP);
    }
    lpqc_mask_release(m, b);
    m->words = words;
}

mask_sponge lpqc_mask_absorb(masker *m, uint32_t how, const word *secret, uint32_t strings,
                             const uint8_t *in, size_t len, uint32_t tail) {
    const size_t rate = sponge_rate_bytes(how);
    word *const state = lpqc_mask_take_words(m, m->shares * STATE_WORDS);
    word block[BLOCK_WORDS] = {0};
    uint8_t *const bytes = (uint8_t *)block;

    lpqc_call_wait(m->ctx);
    memset(state, 0, m->shares * STATE_WORDS * sizeof(word));
    for (size_t j = 0; j < strings; j++) {
        lpqc_mask_copy_part(m, state + j * m->words, STATE_WORDS, secret + j * mask_pitch(m),
                            m->words, m->words);
    }
    size_t position = strings * MASK_SEED_LEN;
    for (size_t i = 0; i != len + sponge_tail_bytes(how); i++) {
        bytes[position++] = i < len ? in[i] : (uint8_t)(tail >> 8 * (i - len));
        if (position == rate) {
            lpqc_row_xor(state, state, block, BLOCK_WORDS);
            permute(m, state);
            memset(block, 0, sizeof block);
            position = 0;
        }
    }
    bytes[position] = sponge_suffix(how);
    bytes[rate - 1] ^= 0x80;
    lpqc_row_xor(state, state, block, BLOCK_WORDS);
    return (mask_sponge){state, rate, rate};
}

void lpqc_mask_squeeze(masker *m, mask_sponge *sponge, word *out, size_t len) {
    for (size_t done = 0; done != len;) {
        if (sponge->position == sponge->rate) {
            permute(m, sponge->state);
            sponge->position = 0;
        }
        const size_t left = sponge->rate - sponge->position;
        const size_t taken = len - done < left ? len - done : left;
        for (size_t i = 0; i < m->shares; i++) {
            const uint8_t *const share = (const uint8_t *)(sponge->state + i * STATE_WORDS);
            lpqc_row_move((uint8_t *)out + i * len + done, share + sponge->position, taken);
        }
        sponge->position += taken;
        done += taken;
    }
}

void lpqc_mask_digest(masker *m, mask_sponge sponge, word *out, uint32_t strings) {
    for (size_t j = 0; j < strings; j++) {
        lpqc_mask_squeeze(m, &sponge, out + j * mask_pitch(m), MASK_SEED_LEN);
    }
    lpqc_mask_release(m, sponge.state);
}
