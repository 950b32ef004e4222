/* Runs the Gaussians and R_q on requests from the link: see rq_probe.py. The argument is the
 * lpqc_backend. Under Valgrind all of a request's data is secret. */
#include "api/call.h"
#include "board.h"
#include "math/rq.h"
#include "secrets.h"

extern const lpqc_modulus *const test_moduli[];
extern const lpqc_gaussian *const test_gaussians[];

enum { FROM_WORDS, FROM_SPONGE, PRODUCT, SUM, FROM_PLANES };
enum { SMALL, OWN_SLOTS };
enum { X, Y, ELEMENTS };

#define SEED_LEN 32U
#define MOST_N 2048U

static struct {
    uint32_t job, modulus, gaussian;
    int32_t number;
    uint32_t in_len, out_len;
} request;

static uint32_t input[3 * MOST_N], room[2 * MOST_N];
static uint64_t output[MOST_N];
static _Alignas(CALL_ALIGNMENT) uint8_t workspace[82 * 1024];

static void receive(void *to, size_t len) {
    for (size_t i = 0; i < len; i++) {
        ((uint8_t *)to)[i] = (uint8_t)board_read(BOARD_FOREVER);
    }
}

/* The input is a seed, a small polynomial as words, and an encoded element. */
static void compute(const lpqc_rq *rq, const lpqc_gaussian *gaussian) {
    static const poly_format words = {FORMAT_PACKED(32), 0, 0, NULL};
    lpqc_context *const ctx = rq->ctx;
    const size_t n = rq->modulus->ring->n;
    const uint8_t *const seed = (const uint8_t *)input, *const small = seed + SEED_LEN;
    uint8_t *const out = (uint8_t *)output;

    sponge_absorb(ctx, SHAKE256 | SPONGE_WHOLE, seed, SEED_LEN, 0);
    if (request.job == FROM_SPONGE) {
        lpqc_gaussian_poly(ctx, SMALL, gaussian);
        poly_encode(ctx, out, &words, SMALL);
        sponge_squeeze(ctx, out + 4 * n, SEED_LEN);
        return;
    }
    poly_decode(ctx, SMALL, &words, small);
    rq_decode(rq, Y, small + 4 * n, FLAG(2));
    if (request.job == PRODUCT) {
        rq_multiply(rq, Y, SMALL);
        rq_encode(rq, out, Y);
        return;
    }
    rq_uniform(rq, X);
    rq_add_scaled(rq, Y, Y, request.number);
    rq_add_scaled(rq, Y, X, -1);
    rq_add_scaled(rq, X, X, -1);
    rq_add_scaled(rq, X, Y, 1);
    rq_add_small(rq, X, SMALL, request.number);
    sponge_absorb(ctx, SHAKE128 | SPONGE_WHOLE, seed, SEED_LEN, 0);
    lpqc_rq_add_gaussian(rq, X, gaussian, request.number);
    const uint32_t *const digits = rq_digits(rq, room, X);
    for (size_t i = 0; i < n; i++) {
        output[i] = rq_value(rq->modulus, digits, i);
    }
}

int main(void) {
    for (;;) {
        receive(&request, sizeof request);
        if (request.in_len > sizeof input || request.out_len > sizeof output) {
            board_exit(2);
        }
        receive(input, request.in_len);
        CLASSIFY(input, request.in_len);

        /* The workspace ends where its array does, so that a sanitizer sees an overrun. */
        const lpqc_modulus *const modulus = test_moduli[request.modulus];
        const lpqc_gaussian *const gaussian = test_gaussians[request.gaussian];
        const uint32_t polys = OWN_SLOTS + rq_slots(modulus, ELEMENTS);
        const size_t memory_len = rq_memory_len(modulus, ELEMENTS);
        const size_t len = lpqc_call_workspace_len(modulus->chain, polys, memory_len);
        const lpqc_config config = {.workspace = workspace + sizeof workspace - len,
                                    .workspace_len = len,
                                    .backend = (lpqc_backend)board_argument()};
        lpqc_context ctx;
        uint8_t verdict[2] = {0};
        lpqc_status status = lpqc_init(&ctx, &config);
        if (status == LPQC_OK) {
            status = lpqc_call_begin(&ctx, modulus->chain, polys, memory_len);
        }
        if (status == LPQC_OK) {
            const lpqc_rq rq = lpqc_rq_open(&ctx, modulus, OWN_SLOTS, (uint32_t *)ctx.scratch_);
            if (request.job == FROM_WORDS) {
                lpqc_gaussian_decode(&ctx, (int16_t *)output, (size_t)request.number, gaussian,
                                     input);
            } else if (request.job == FROM_PLANES) {
                lpqc_gaussian_decode_planes(&ctx, (int16_t *)output, (size_t)request.number,
                                            gaussian, input);
            } else {
                compute(&rq, gaussian);
            }
            verdict[1] = (uint8_t)lpqc_call_settle(&ctx);
            status = lpqc_call_end(&ctx);
        }
        verdict[0] = (uint8_t)status;
        DECLASSIFY(verdict, sizeof verdict);
        DECLASSIFY(output, request.out_len);
        board_write(verdict, sizeof verdict);
        board_write((const uint8_t *)output, request.out_len);
    }
}
