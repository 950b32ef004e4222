/* The scheme as calls of the programs in scheme.py. Compile those first, for their headers. */
#include "decrypt.program.h"
#include "encrypt.program.h"
#include "keygen.program.h"
#include "scheme.h"

static lpqc_status keygen(lpqc_context *ctx, uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    static const lpqc_program program = KEYGEN_PROGRAM;
    const lpqc_argument arguments[] = {
        {.out = pk, .len = PUBLIC_KEY_LEN},
        {.out = sk, .len = SECRET_KEY_LEN},
        {.in = seed, .len = SEED_LEN},
    };
    return lpqc_program_run(ctx, &program, arguments, 3);
}

static lpqc_status encrypt(lpqc_context *ctx, uint8_t *ct, const uint8_t *pk,
                           const uint8_t *message, const uint8_t *coins) {
    static const lpqc_program program = ENCRYPT_PROGRAM;
    const lpqc_argument arguments[] = {
        {.out = ct, .len = CIPHERTEXT_LEN},
        {.in = pk, .len = PUBLIC_KEY_LEN},
        {.in = message, .len = MESSAGE_LEN},
        {.in = coins, .len = SEED_LEN},
    };
    return lpqc_program_run(ctx, &program, arguments, 4);
}

static lpqc_status decrypt(lpqc_context *ctx, uint8_t *message, const uint8_t *ct,
                           const uint8_t *sk) {
    static const lpqc_program program = DECRYPT_PROGRAM;
    const lpqc_argument arguments[] = {
        {.out = message, .len = MESSAGE_LEN},
        {.in = ct, .len = CIPHERTEXT_LEN},
        {.in = sk, .len = SECRET_KEY_LEN},
    };
    return lpqc_program_run(ctx, &program, arguments, 3);
}

const scheme as_programs = {keygen, encrypt, decrypt};
