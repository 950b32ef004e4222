/* Ring-LWE encryption after Lyubashevsky, Peikert and Regev, in the ring of Falcon-512.
 *
 * It is here to be measured. Nobody has assessed these parameters, and the scheme does not resist
 * chosen ciphertexts, so do not protect data with it. */
#ifndef SCHEME_H
#define SCHEME_H

#include "litepqc.h"

enum {
    Q = 12289,
    N = 512,
    BITS = 14,
    SLOTS = 4,
    SEED_LEN = 32,
    POLY_LEN = LPQC_POLY_LEN(N, BITS),
    MESSAGE_LEN = LPQC_POLY_LEN(N, 1),
    PUBLIC_KEY_LEN = SEED_LEN + POLY_LEN,
    SECRET_KEY_LEN = POLY_LEN,
    CIPHERTEXT_LEN = 2 * POLY_LEN,
};

/* `seed` and `coins` are SEED_LEN random bytes that are used once. */
typedef struct {
    lpqc_status (*keygen)(lpqc_context *ctx, uint8_t *pk, uint8_t *sk, const uint8_t *seed);
    lpqc_status (*encrypt)(lpqc_context *ctx, uint8_t *ct, const uint8_t *pk,
                           const uint8_t *message, const uint8_t *coins);
    lpqc_status (*decrypt)(lpqc_context *ctx, uint8_t *message, const uint8_t *ct,
                           const uint8_t *sk);
} scheme;

/* scheme.c. Set it up once, before the first call. */
lpqc_status set_up_ring(void);
extern const scheme in_c;

/* programs.c. Its address is null if that file is left out. */
__attribute__((weak)) extern const scheme as_programs;

#endif
