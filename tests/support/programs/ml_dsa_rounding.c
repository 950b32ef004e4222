/* Compares the library's Decompose and UseHint with FIPS 204's definitions, and prints how many
 * residues it tried. The argument is the lpqc_backend. Software gets every residue, and the engine
 * those around each multiple of gamma2, where the results change. */
#include <stdio.h>
#include <string.h>

#include "api/call.h"
#include "board.h"
#include "schemes/standard/ml_dsa/ml_dsa.h"

static lpqc_context ctx;

/* Algorithm 36. */
static int32_t defined_high(int32_t r, int32_t gamma2, int32_t *r0) {
    *r0 = r % (2 * gamma2);
    *r0 -= *r0 > gamma2 ? 2 * gamma2 : 0;
    if (r - *r0 == Q - 1) {
        --*r0;
        return 0;
    }
    return (r - *r0) / (2 * gamma2);
}

/* Whether all is right for the N residues from `first` on. */
static int check(const lpqc_sig *sig, uint32_t first) {
    static const poly_format whole = {.layout = FORMAT_PACKED(32)};
    static uint32_t in[N], low[N], high[N], hinted[2][N];
    static uint8_t hints[N / 2 + 1], w1[PACKED_LEN(6) + 1];
    ml_dsa_params one_row = *(const ml_dsa_params *)sig->params;
    const ml_dsa_params *params = &one_row;
    const poly_format fields = {.layout = params->w1.layout};
    int right = 1;
    const int32_t gamma2 = (int32_t)params->gamma2, buckets = (int32_t)(Q - 1) / (2 * gamma2);

    for (uint32_t i = 0; i < N; i++) {
        in[i] = (first + i) % Q;
    }
    one_row.k = 1;
    one_row.omega = hints[N / 2] = N / 2;
    if (lpqc_call_begin(&ctx, sig->ring, 3, sizeof(ml_dsa_scratch)) != LPQC_OK) {
        return 0;
    }
    poly_decode(&ctx, ROW, &whole, (const uint8_t *)in);
    decompose(&ctx, params, TERM, TERM + 1, ROW);
    poly_encode(&ctx, (uint8_t *)high, &whole, TERM);
    poly_encode(&ctx, (uint8_t *)low, &whole, TERM + 1);
    for (uint32_t odd = 0; odd < 2; odd++) {
        for (uint32_t i = 0; i < N / 2; i++) {
            hints[i] = (uint8_t)(2 * i + odd);
        }
        right &= lpqc_ml_dsa_use_hints(&ctx, params, w1, hints, 0);
        poly_decode(&ctx, TERM, &fields, w1);
        poly_encode(&ctx, (uint8_t *)hinted[odd], &whole, TERM);
    }
    right &= lpqc_call_end(&ctx) == LPQC_OK;
    for (uint32_t i = 0; i < N; i++) {
        int32_t r0 = 0;
        const int32_t r1 = defined_high((int32_t)in[i], gamma2, &r0);
        const int32_t moved = (r1 + (r0 > 0 ? 1 : buckets - 1)) % buckets; /* Algorithm 40 */
        right &= high[i] == (uint32_t)r1 && low[i] == (uint32_t)(r0 + (int32_t)Q) % Q &&
                 hinted[i & 1][i] == (uint32_t)moved && hinted[~i & 1][i] == (uint32_t)r1;
    }
    return right;
}

int main(void) {
    static const lpqc_sig *const sets[] = {&lpqc_ml_dsa_44, &lpqc_ml_dsa_65};
    static uint8_t workspace[8192];
    const lpqc_config config = {.workspace = workspace,
                                .workspace_len = sizeof workspace,
                                .backend = (lpqc_backend)board_argument()};
    if (lpqc_init(&ctx, &config) != LPQC_OK) {
        return 1;
    }
    for (size_t i = 0; i < 2; i++) {
        const uint32_t gamma2 = ((const ml_dsa_params *)sets[i]->params)->gamma2;
        const uint32_t step = config.backend == LPQC_BACKEND_ENGINE ? gamma2 : N;
        unsigned tried = 0;
        for (uint32_t middle = 0; middle < Q + N / 2; middle += step, tried += N) {
            if (!check(sets[i], middle + Q - N / 2)) {
                printf("gamma2 = %u: wrong near %u\n", (unsigned)gamma2, (unsigned)middle);
                return 1;
            }
        }
        printf("%u\n", tried);
    }
    return 0;
}
