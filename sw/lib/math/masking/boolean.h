/* Gadgets on Boolean shares, for all coefficients at once (math/masking/masker.h).
 *
 * Each is PINI, so they compose freely with each other and with work that is done share by share.
 * docs/design/masking-design.md gives the sources. They may sync, and restart the sponge. "Room" is
 * the memory that one takes while it runs, in masked bits. */
#ifndef LPQC_MASKING_BOOLEAN_H
#define LPQC_MASKING_BOOLEAN_H

#include "math/masking/masker.h"

/* Share by share. An output may be an input. */
void lpqc_mask_zero(const masker *m, word *out, uint32_t bits);
void lpqc_mask_copy(const masker *m, word *out, const word *a, uint32_t bits);
void lpqc_mask_xor(const masker *m, word *out, const word *a, const word *b);
void lpqc_mask_not(const masker *m, word *x);

/* Clears the memory that was taken from `first` on, and gives it back. The next gadget may lay its
 * shares out otherwise, and one would then overwrite another. The back end must be done with it. */
void lpqc_mask_release(masker *m, word *first);

/* Copies `words` of each share of a bit, between rows of different lengths. */
void lpqc_mask_copy_part(const masker *m, word *out, size_t out_words, const word *a,
                         size_t a_words, size_t words);

/* out is neither input. */
void lpqc_mask_and(masker *m, word *out, const word *a, const word *b);
void lpqc_mask_or(masker *m, word *out, const word *a, const word *b);

/* New shares of one bit. This one is SNI too. */
void lpqc_mask_refresh(masker *m, word *x);

/* Unmasks a bit into its first row, which is still secret to DECLASSIFY. */
void lpqc_mask_open(masker *m, word *x);

/* The same, and copies that row out. */
void lpqc_mask_open_string(masker *m, uint8_t *out, word *x);

/* x = y where `choice` is set. It overwrites y. Room: 1. */
void lpqc_mask_replace_if(masker *m, word *x, word *y, const word *choice);

/* sum = a + b + carry modulo 2^bits, and carry = the bit that is left over. sum may be a, or null.
 * Room: 3. */
void lpqc_mask_add(masker *m, word *sum, word *carry, const word *a, const word *b, uint32_t bits);

/* out = whether x >= bound, for a public bound from 1 to 2^bits - 1. Room: 1. */
void lpqc_mask_at_least(masker *m, word *out, const word *x, uint32_t bits, uint32_t bound);

/* x = x mod modulus, for x < multiples * modulus <= 2^bits. Room: bits + 5. */
void lpqc_mask_reduce(masker *m, word *x, uint32_t bits, uint32_t modulus, uint32_t multiples);

/* x = -x modulo 2^bits, where `sign` is set. It is no part of x. Room: 2. */
void lpqc_mask_negate_if(masker *m, word *x, uint32_t bits, const word *sign);

/* x = |x|, from two's complement. Room: 3. */
void lpqc_mask_absolute(masker *m, word *x, uint32_t bits);

/* x holds arithmetic shares modulo 2^bits, each sliced into its own rows. This turns them into
 * Boolean shares of their sum. Room: 2. */
void lpqc_mask_sum_shares(masker *m, word *x, uint32_t bits);

/* Gives every coefficient of x the sum of all. x grows by log2 n bits. Room: bits + log2 n + 3. */
void lpqc_mask_total(masker *m, word *x, uint32_t bits);

/* Sets the bit for every coefficient if it is set for any. Room: 2. */
void lpqc_mask_spread(masker *m, word *x);

/* Unmasks whether the bit is set for any coefficient, and nothing else. Room: 3. */
uint32_t lpqc_mask_any(masker *m, const word *x);

#endif
