/* Runs the scheme in each way that this machine has, compares the results, and prints the cycles.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "board.h"
#include "scheme.h"

typedef struct {
    _Alignas(4) uint8_t pk[PUBLIC_KEY_LEN], sk[SECRET_KEY_LEN], ct[CIPHERTEXT_LEN];
    uint8_t message[MESSAGE_LEN];
} results;

static struct { _Alignas(4) uint8_t seed[SEED_LEN], coins[SEED_LEN], message[MESSAGE_LEN]; } given;

static void check(lpqc_status status) {
    if (status != LPQC_OK) {
        printf("failed: %s\n", lpqc_status_text(status));
        exit(EXIT_FAILURE);
    }
}

static void draw_inputs(void) {
    const lpqc_random_config config = {.source = getentropy, .reseed_interval = 1};
    lpqc_random generator;
    check(lpqc_random_start(&generator, &config));
    const int failed = lpqc_random_draw(&generator, (uint8_t *)&given, sizeof given);
    lpqc_wipe(&generator, sizeof generator);
    check(failed ? LPQC_ERR_RANDOM : LPQC_OK);
}

/* Prints a row of the table. */
static void measure(const char *title, lpqc_context *ctx, const scheme *way, results *got) {
    const uint64_t start = board_cycles();
    check(way->keygen(ctx, got->pk, got->sk, given.seed));
    const uint64_t made = board_cycles();
    check(way->encrypt(ctx, got->ct, got->pk, given.message, given.coins));
    const uint64_t encrypted = board_cycles();
    check(way->decrypt(ctx, got->message, got->ct, got->sk));
    const uint64_t decrypted = board_cycles();
    printf("%-16s%10lu%10lu%10lu\n", title, (unsigned long)(made - start),
           (unsigned long)(encrypted - made), (unsigned long)(decrypted - encrypted));
}

/* Whether the engine gets what the software got. */
static int agrees(const char *title, lpqc_context *ctx, const scheme *way,
                  const results *expected) {
    static results got;
    measure(title, ctx, way, &got);
    const int same = memcmp(&got, expected, sizeof got) == 0;
    lpqc_wipe(&got, sizeof got);
    return same;
}

int main(void) {
    static uint8_t workspace[LPQC_RING_WORKSPACE_LEN(N, SLOTS)];
    static results by_software;
    lpqc_config config = {.workspace = workspace, .workspace_len = sizeof workspace};
    lpqc_context engine, software;
    check(lpqc_init(&engine, &config));
    config.backend = LPQC_BACKEND_SOFTWARE;
    check(lpqc_init(&software, &config));
    check(set_up_ring());
    draw_inputs();

    printf("%-16s%10s%10s%10s\n", "Cycles", "keygen", "encrypt", "decrypt");
    measure("C in software", &software, &in_c, &by_software);
    int good = memcmp(by_software.message, given.message, MESSAGE_LEN) == 0;
    if (lpqc_active_backend(&engine) == LPQC_BACKEND_ENGINE) {
        good &= agrees("C on the engine", &engine, &in_c, &by_software);
        if (&as_programs != NULL) {
            good &= agrees("Programs", &engine, &as_programs, &by_software);
        }
    }
    lpqc_wipe(&given, sizeof given);
    lpqc_wipe(&by_software, sizeof by_software);
    puts(good ? "The message came back, and all results agree." : "A result is wrong.");
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
