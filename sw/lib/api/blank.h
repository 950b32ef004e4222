/* Keys that are blank, in whole or in part: all zeros, as a wipe or a failed key generation leaves
 * them, or all ones, as in erased flash. Anybody knows such a key, and many are well formed. */
#ifndef LPQC_BLANK_H
#define LPQC_BLANK_H

#include <string.h>

#include "ring/control.h"

/* In a key that was made at random, so many bytes are blank with a chance below 2^-94. The keys for
 * one use have too few coefficients in them for that, and rely on lpqc_one_use_key. */
#define BLANK_LEN ((size_t)32)

/* Fails the call if the BLANK_LEN bytes at `secret` are blank. Only that verdict becomes public. */
void lpqc_refuse_blank(lpqc_context *ctx, const uint8_t *secret);

/* The same at every 256th byte of a secret key, and at its end. To look at all of it would slow
 * every signature. The engine's programs look at the same places. */
void lpqc_refuse_blank_parts(lpqc_context *ctx, const uint8_t *sk, size_t len);

INLINE int is_blank_public_key(const uint8_t *pk, size_t len) {
    DECLASSIFY(pk, len);
    return (pk[0] == 0 || pk[0] == UINT8_MAX) && memcmp(pk, pk + 1, len - 1) == 0;
}

/* Fails the call if a whole public key is blank. */
void lpqc_refuse_blank_public_key(lpqc_context *ctx, const uint8_t *pk, size_t len);

#endif
