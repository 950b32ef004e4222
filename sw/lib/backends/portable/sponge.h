/* The sponge of FIPS 202 in software.
 *
 * A block that was squeezed to its end is permuted only when more is asked for, so here the
 * position may equal the rate. The lanes may have a form of their own, in which zero is zero. */
#ifndef LPQC_PORTABLE_SPONGE_H
#define LPQC_PORTABLE_SPONGE_H

#include "base/words.h"
#include "ring/ring.h"

void lpqc_sponge_start(lpqc_sponge_ *sponge, uint32_t rate);

/* Permutes if the block is used up. Returns how many bytes it then has left. */
size_t lpqc_sponge_refill(lpqc_sponge_ *sponge);

void lpqc_sponge_absorb(lpqc_sponge_ *sponge, const uint8_t *in, size_t len);

/* Absorbs the low `tail_len` <= 4 bytes of `tail`, and pads. A suffix of 0 pads with zeros alone.
 */
void lpqc_sponge_finish(lpqc_sponge_ *sponge, uint32_t tail, size_t tail_len, uint8_t suffix);

void lpqc_sponge_squeeze(lpqc_sponge_ *sponge, uint8_t *out, size_t len);

/* Squeezes `len` > 0 bytes, and returns them aligned and followed by enough to fill their last
 * word. They are copied to `buffer` unless they can be read where they are. */
const word *lpqc_sponge_take(lpqc_sponge_ *sponge, uint32_t *buffer, size_t len);

#endif
