/* The same as nist_kem.c, for a signature. */
#include <string.h>

#include "api.h"
#include "nist_common.h"

#define LEN 5

static const uint8_t message[LEN] = "hello";
static uint8_t pk[CRYPTO_PUBLICKEYBYTES];
static uint8_t sk[CRYPTO_SECRETKEYBYTES];
static uint8_t sm[CRYPTO_BYTES + LEN];
static size_t len;

/* In place, as pqm4's own tests do it. */
static void attached(void) {
    memcpy(sm, message, LEN);
    EXPECT(crypto_sign(sm, &len, sm, LEN, sk) == 0 && len == sizeof sm);
    board_write(sm, len);
    EXPECT(crypto_sign_open(sm, &len, sm, CRYPTO_BYTES - 1, pk) == -1 && len == 0);
    EXPECT(crypto_sign_open(sm, &len, sm, sizeof sm - 1, pk) == -1 && len == 0);
    EXPECT(crypto_sign_open_ctx(sm, &len, sm, sizeof sm, message, 1, pk) == -1 && len == 0);
    EXPECT(crypto_sign_open(sm, &len, sm, sizeof sm, pk) == 0 && len == LEN);
    EXPECT(memcmp(sm, message, LEN) == 0);
}

static void detached(void) {
    EXPECT(crypto_sign_signature(sm, &len, message, LEN, sk) == 0 && len == CRYPTO_BYTES);
    board_write(sm, len);
    EXPECT(crypto_sign_verify(sm, len, message, LEN, pk) == 0);
    EXPECT(crypto_sign_verify(sm, len - 1, message, LEN, pk) == -1);
}

static __attribute__((noinline)) void all_calls(void) {
    EXPECT(crypto_sign_keypair(pk, sk) == 0);
    board_write(pk, sizeof pk);
    attached();
    detached();

    random_fails = 1;
    memcpy(sm, message, LEN);
    EXPECT(crypto_sign(sm, &len, sm, LEN, sk) == -1 && len == 0);
    EXPECT(memcmp(sm, message, LEN) == 0);
}

int main(void) {
    board_stack_begin(2 * MOST_STACK);
    all_calls();
    EXPECT(board_stack_peak() <= MOST_STACK);
    return 0;
}
