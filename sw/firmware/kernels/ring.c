/* The kernels of a ring that has a transform. For `binomial` the number is eta. */
#include "kernels/kernel.h"
#include "schemes/research/newhope/newhope.h"

enum { NTT, INTT, PREPARE, MULTIPLY, UNIFORM, BINOMIAL };
static const char *const names[] = {"ntt",     "intt",     "prepare", "multiply",
                                    "uniform", "binomial", NULL};

/* Slots. A factor may take two. */
enum { A, B, FACTOR, POLYS = FACTOR + 2 };

static void transform(lpqc_context *ctx, poly slot) {
    poly_ntt(ctx, slot, slot);
}

static void invert(lpqc_context *ctx, poly slot) {
    poly_intt(ctx, slot, slot);
}

const ring_arithmetic whole_arithmetic = {transform, invert, poly_prepare, poly_mac};
const ring_arithmetic block_arithmetic = {lpqc_compact_transform, lpqc_compact_invert,
                                          lpqc_compact_prepare, lpqc_compact_mac};
const ring_arithmetic trinomial_arithmetic = {lpqc_compact_768_transform, lpqc_compact_768_invert,
                                              lpqc_compact_prepare, lpqc_compact_mac};

static size_t result_len(void) {
    return subject.ring->n * sizeof(uint32_t);
}

static lpqc_status begin(const kernel_call *k) {
    if (k->step == BINOMIAL && (k->number < 1 || k->number > 8)) {
        return LPQC_ERR_ARGUMENT;
    }
    return lpqc_call_begin(k->ctx, subject.ring, POLYS, result_len());
}

static void sample(const kernel_call *k, poly dst, const poly_format *format) {
    kernel_stream(k, dst);
    poly_decode(k->ctx, dst, format, SPONGE);
}

/* B = A B, for a uniform A, and a B that is uniform or binomial. */
static string run(const kernel_call *k) {
    lpqc_context *const ctx = k->ctx;
    const ring_arithmetic *const how = subject.arithmetic;
    uint32_t bits = 1;
    while (bits < 32 && subject.ring->q >> bits != 0) {
        bits++;
    }
    const poly_format uniform = {FORMAT_FIELDS(bits, (bits + 7) & ~7U) | FORMAT_REJECT,
                                 .bound = subject.ring->q};
    const poly_format binomial = {.layout = FORMAT_PACKED(2 * k->number) | FORMAT_BINOMIAL};
    const poly_format packed = {.layout = FORMAT_PACKED(bits)};

    STEP(k, UNIFORM, sample(k, A, &uniform));
    STEP(k, BINOMIAL, sample(k, B, k->step == BINOMIAL ? &binomial : &uniform));
    how->transform(ctx, B);
    STEP(k, NTT, how->transform(ctx, A));
    STEP(k, PREPARE, how->prepare(ctx, FACTOR, B));
    STEP(k, MULTIPLY, how->mac(ctx, B, A, FACTOR, POLY_SET));
    STEP(k, INTT, how->invert(ctx, B));
    poly_encode(ctx, ctx->scratch_, &packed, B);
    return (string){ctx->scratch_, (size_t)subject.ring->n / 8 * bits};
}

const kernel_group ring_kernels = {names, begin, run};
