/* Runs one algorithm's operations with the least workspace, and prints the RAM that each took.
 * footprint.py puts before this what to run: ALGORITHM, WORKSPACE, and the sizes or the inputs. */
#include <stdio.h>
#include <string.h>

#include "board.h"
#include "litepqc.h"

static lpqc_context ctx;
static _Alignas(8) uint8_t workspace[MOST_WORKSPACE];

/* No key that is made here protects anything. */
static int counting_bytes(void *user, uint8_t *out, size_t len) {
    (void)user;
    for (size_t i = 0; i < len; i++) {
        out[i] = (uint8_t)i;
    }
    return 0;
}

#define MEASURE(name, len, call)                                                                   \
    do {                                                                                           \
        const lpqc_config config = {                                                               \
            .workspace = workspace, .workspace_len = (len), .random = counting_bytes};             \
        lpqc_status status = lpqc_init(&ctx, &config);                                             \
        board_stack_begin(4096);                                                                   \
        status = status == LPQC_OK ? (call) : status;                                              \
        const size_t stack = board_stack_peak();                                                   \
        if (status != LPQC_OK) {                                                                   \
            return (int)status;                                                                    \
        }                                                                                          \
        printf(name " %u\n", (unsigned)(stack + sizeof ctx + (len)));                              \
    } while (0)

#define ALL(array) array, sizeof array

int main(void) {
#if defined(KEM)
    static uint8_t pk[PUBLIC_KEY], sk[SECRET_KEY], ct[CIPHERTEXT], sent[32], received[32];
    MEASURE("keygen", WORKSPACE(KEYGEN), lpqc_kem_keygen(&ctx, &ALGORITHM, ALL(pk), ALL(sk)));
    MEASURE("encaps", WORKSPACE(ENCAPS),
            lpqc_kem_encaps(&ctx, &ALGORITHM, ALL(ct), ALL(sent), ALL(pk)));
    MEASURE("decaps", WORKSPACE(DECAPS),
            lpqc_kem_decaps(&ctx, &ALGORITHM, ALL(received), ALL(ct), ALL(sk)));
    return memcmp(sent, received, sizeof sent) != 0;
#else
#ifdef SIGNER
    static uint8_t pk[sizeof public_key], sk[SECRET_KEY], made[sizeof signature];
    MEASURE("keygen", WORKSPACE(KEYGEN), lpqc_sig_keygen(&ctx, &ALGORITHM, ALL(pk), ALL(sk)));
    MEASURE("sign", WORKSPACE(SIGN),
            lpqc_sig_sign(&ctx, &ALGORITHM, ALL(made), ALL(message), ALL(sk), NULL));
    if (memcmp(pk, ALL(public_key)) != 0 || memcmp(made, ALL(signature)) != 0) {
        return 1;
    }
#endif
    MEASURE("verify", WORKSPACE(VERIFY),
            lpqc_sig_verify(&ctx, &ALGORITHM, ALL(signature), ALL(message), ALL(public_key), NULL));
    return lpqc_sig_verify(&ctx, &ALGORITHM, ALL(signature), NULL, 0, ALL(public_key), NULL) !=
           LPQC_ERR_SIGNATURE;
#endif
}
