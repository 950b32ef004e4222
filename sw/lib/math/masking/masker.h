/* What every gadget works with: the number of shares, the source of masks, and memory.
 *
 * A masked bit is `shares` rows (math/masking/rows.h), one after the other, whose XOR is the bit. A
 * masked number is such bits, the lowest first. A masked polynomial is `shares` packed polynomials,
 * whose sum it is. Nothing here depends on a scheme: the ring, and so the width and n, is the
 * call's. */
#ifndef LPQC_MASKING_MASKER_H
#define LPQC_MASKING_MASKER_H

#include "litepqc/masked.h"
#include "math/masking/rows.h"
#include "ring/control.h"
#include "ring/gadgets.h"

#define MOST_SHARES (LPQC_MASKED_MAX_ORDER + 1U)
#define MASK_SEED_LEN ((size_t)32)
typedef uint8_t mask_seed[MASK_SEED_LEN];

/* Sixteen blocks of SHAKE128, and a whole number of rows of any ring. */
#define POOL_WORDS ((size_t)672)

/* Gadgets overwrite three slots. lpqc_mask_to_arithmetic also takes one for each share. */
#define GADGET_POLYS 3U

typedef struct {
    /* The caller sets these, and then calls lpqc_mask_start. */
    lpqc_context *ctx;
    uint32_t shares;
    /* 0 for shares modulo the ring's prime. Else they are modulo 2^power, for a power of at most
     * CRT_BITS, and a slot holds any number that is congruent to a share (math/crt.h). */
    uint32_t power;
    const gadget_unit *unit; /* null, unless the gadgets of math/masking/unit.h do the work */

    /* The caller fills these afterwards. Share i of a fresh secret comes from seed i alone. */
    mask_seed *seeds;

    uint32_t words;               /* in a row */
    uint32_t bits;                /* in a packed share */
    uint32_t lift;                /* a multiple of the modulus that makes every slot positive */
    poly_format load, store;      /* of a packed share */
    uint32_t secrets, masks;      /* the next nonce of each kind of stream */
    word *pool, *next, *pool_end; /* masks, of which those before `next` are used */
    word *top, *limit;            /* the memory that is left, which begins at pool_end */
} masker;

ALWAYS_INLINE int is_on_unit(const masker *m) {
    return HAS_WHOLE_CALLS && m->unit != NULL;
}

INLINE size_t mask_seed_words(uint32_t shares) {
    return shares * sizeof(mask_seed) / sizeof(word);
}

/* The memory holds the seeds, then `pool_words` of masks, at least a row, and then the shares. So
 * it should not be cached (math/masking/uncached.h). The ring's n is at least 32 ROW_STEP. */
void lpqc_mask_start(masker *m, word *memory, size_t words, size_t pool_words);

/* Takes memory, until m->top is put back. Too little fails the call, with memory that is in use. */
word *lpqc_mask_take_words(masker *m, size_t words);

/* The distance from one bit of a masked number to the next. */
INLINE size_t mask_pitch(const masker *m) {
    return (size_t)m->shares * m->words;
}

INLINE word *mask_take_bits(masker *m, size_t bits) {
    return lpqc_mask_take_words(m, bits * mask_pitch(m));
}

/* The bytes of one packed share. */
INLINE size_t mask_share_len(const masker *m) {
    return (size_t)m->ctx->ring_->n / 8 * m->bits;
}

INLINE uint8_t *mask_take_polys(masker *m, size_t count) {
    return (uint8_t *)lpqc_mask_take_words(m, count * m->shares * mask_share_len(m) / 4);
}

/* Starts the sponge on a share of a secret: SHAKE256 of its seed, and of the nonce in 4 bytes. */
void lpqc_mask_start_secret(const masker *m, uint32_t share, uint32_t nonce);

/* Starts it on masks. Their nonces count apart, so that secrets do not depend on their use. */
void lpqc_mask_start_masks(const masker *m, uint32_t share, uint32_t nonce);

void lpqc_mask_refill(masker *m);

/* A fresh row of masks, until the next. It may restart the sponge, and sync, which drops flags. */
INLINE const word *mask_random_row(masker *m) {
    if ((size_t)(m->pool_end - m->next) < m->words) {
        lpqc_mask_refill(m);
    }
    const word *const row = m->next;
    m->next += m->words;
    return row;
}

/* The bits that a public number takes. */
INLINE uint32_t bit_length(uint32_t x) {
    uint32_t bits = 0;
    for (; x != 0; x >>= 1) {
        bits++;
    }
    return bits;
}

#endif
