/* An ML-KEM-768 exchange, with the cycles of each step. The same program runs everywhere:
 *
 *     litepqc run examples/exchange.c --on soc
 *     litepqc run examples/exchange.c --on soc-sw
 *     litepqc run examples/exchange.c --engine small --engine-only
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "board.h"
#include "litepqc.h"

#if LPQC_ENGINE_ONLY
#define WORKSPACE_LEN LPQC_BUILT_IN_WORKSPACE_LEN
#else
#define WORKSPACE_LEN LPQC_ML_KEM_WORKSPACE_LEN
#endif

static uint64_t start;

/* lpqc_random_draw can be the hook by itself. This takes its time off a step's count. */
static int draw_untimed(void *generator, uint8_t *out, size_t len) {
    const uint64_t before = board_cycles();
    const int result = lpqc_random_draw(generator, out, len);
    start += board_cycles() - before;
    return result;
}

static void report(const char *step, lpqc_status status) {
    const uint64_t cycles = board_cycles() - start;
    if (status != LPQC_OK) {
        printf("%s failed: %s\n", step, lpqc_status_text(status));
        exit(EXIT_FAILURE);
    }
    printf("%s: %lu cycles\n", step, (unsigned long)cycles);
}

int main(void) {
    static _Alignas(4) uint8_t workspace[WORKSPACE_LEN];
    static _Alignas(4) uint8_t pk[1184], sk[2400], ct[1088], sent[32], received[32];
    const lpqc_kem *kem = &lpqc_ml_kem_768;

    lpqc_random generator;
    start = board_cycles();
    report("seeding", lpqc_random_start(&generator, &(lpqc_random_config){.source = getentropy}));

    const lpqc_config config = {.workspace = workspace,
                                .workspace_len = sizeof workspace,
                                .random = draw_untimed,
                                .user = &generator};
    lpqc_context ctx;
    start = board_cycles();
    report("init", lpqc_init(&ctx, &config));
    printf("back end: %s\n",
           lpqc_active_backend(&ctx) == LPQC_BACKEND_ENGINE ? "engine" : "software");

    start = board_cycles();
    report("keygen", lpqc_kem_keygen(&ctx, kem, pk, sizeof pk, sk, sizeof sk));
    start = board_cycles();
    report("encaps", lpqc_kem_encaps(&ctx, kem, ct, sizeof ct, sent, sizeof sent, pk, sizeof pk));
    start = board_cycles();
    report("decaps",
           lpqc_kem_decaps(&ctx, kem, received, sizeof received, ct, sizeof ct, sk, sizeof sk));

    const int agree = memcmp(sent, received, sizeof sent) == 0;
    puts(agree ? "The two secrets agree." : "The two secrets differ.");
    lpqc_wipe(&generator, sizeof generator);
    lpqc_wipe(sk, sizeof sk);
    lpqc_wipe(sent, sizeof sent);
    lpqc_wipe(received, sizeof received);
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
