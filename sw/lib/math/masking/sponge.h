/* SHAKE256 and SHA3-512 on Boolean shares. They are PINI, like the gadgets that they are made of.
 *
 * The ring has 256 coefficients, so a masked bit is also a masked string of 32 bytes. A longer
 * string is several of these. math/masking/boolean.h says what "room" is. */
#ifndef LPQC_MASKING_SPONGE_H
#define LPQC_MASKING_SPONGE_H

#include "math/masking/boolean.h"

typedef struct {
    word *state;
    size_t rate, position; /* in bytes */
} mask_sponge;

/* Absorbs one or two masked strings and then public bytes, as sponge_absorb does, and pads. The
 * state takes a room of 7, until lpqc_mask_release. Either function needs 20 more while it runs. */
mask_sponge lpqc_mask_absorb(masker *m, uint32_t how, const word *secret, uint32_t strings,
                             const uint8_t *in, size_t len, uint32_t tail);

/* Writes the next `len` bytes of each share, one share after the other. */
void lpqc_mask_squeeze(masker *m, mask_sponge *sponge, word *out, size_t len);

/* Squeezes masked strings, and releases the sponge. */
void lpqc_mask_digest(masker *m, mask_sponge sponge, word *out, uint32_t strings);

#endif
