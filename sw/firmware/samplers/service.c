/* The Gaussian samplers' benchmark. The descriptor is the library's own lpqc_gaussian for the
 * deviation. Input 0 is a seed, and input 1 the deviation's rate in 8 bytes. The outputs are the
 * samples as signed words, and the bytes of the table, whose making is not counted.
 *
 * With a third input, a third output has the cycles of the trial that gave each sample. */
#include "service.h"

#include <string.h>

#include "api/call.h"
#include "frame.h"
#include "generated/gaussians/gaussians.h"
#include "generated/rings/rings.h"
#include "samplers/variable_time.h"

/* It has one coefficient for each sample, and a modulus beyond the widest of them. */
#define RING lpqc_ring_zzdsd_81
#define SAMPLES ((size_t)512)

#ifdef __linux__
#define TABLE_ROOM ((size_t)256 << 20)
#else
#define TABLE_ROOM ((size_t)56 << 10)
#endif

/* The last table is kept, as the widest take seconds to build. */
static uint64_t table[TABLE_ROOM / sizeof(uint64_t)];
static struct {
    const method *by;
    deviation of;
    size_t len;
} built;

static bit_source source;

static void report_table(request *call, size_t len) {
    uint8_t *const out = request_output(call, sizeof(uint32_t));
    if (out != NULL) {
        store_number(out, (uint32_t)len);
    }
}

static int begin(request *call, const lpqc_ring *ring) {
    if (call->status == STATUS_OK) {
        request_paint_workspace(call);
        call->status = lpqc_call_begin(call->ctx, ring, ring != NULL, 0);
    }
    if (call->status == STATUS_OK) {
        sponge_absorb(call->ctx, SHAKE256 | SPONGE_WHOLE, call->in[0].bytes, call->in[0].len, 0);
        lpqc_call_wait(call->ctx);
    }
    return call->status == STATUS_OK;
}

static void build(request *call, const method *by) {
    uint64_t rate = 0;
    if (call->in[1].len == sizeof rate) {
        memcpy(&rate, call->in[1].bytes, sizeof rate);
    }
    if (rate < LEAST_RATE || rate > MOST_RATE) {
        request_fail(call, LPQC_ERR_ARGUMENT, "the rate is not 8 bytes, from 2^19 to 2^55");
        return;
    }
    if (built.by != by || built.of.rate != rate) {
        built.by = by;
        built.of = variable_time_deviation(rate);
        built.len = by->build(table, sizeof table, &built.of);
    }
    if (built.len > sizeof table) {
        request_fail(call, LPQC_ERR_CAPACITY, "the sampler's table does not fit this device");
    }
}

static lpqc_status draw(int32_t *samples) {
    for (size_t i = 0; i < SAMPLES && !call_failed(source.ctx);) {
        i += (size_t)built.by->trial(&samples[i], table, &built.of, &source);
    }
    return LPQC_OK; /* lpqc_call_end reports a failure */
}

/* The sponge runs between trials, so that their times are the method's alone. */
static void time_each(int32_t *samples, uint32_t *cycles) {
    for (size_t i = 0; i < SAMPLES && !call_failed(source.ctx);) {
        if (source.left < SOURCE_WORDS / 16) {
            variable_time_refill(&source);
        }
        const uint64_t start = board_cycles();
        const int kept = built.by->trial(&samples[i], table, &built.of, &source);
        cycles[i] = (uint32_t)(board_cycles() - start);
        i += (size_t)kept;
    }
}

static void serve_method(request *call, const method *by) {
    int32_t *const samples = (int32_t *)request_output(call, SAMPLES * sizeof(int32_t));
    build(call, by);
    report_table(call, built.len);
    uint8_t *const cycles =
        call->inputs > 2 ? request_output(call, SAMPLES * sizeof(uint32_t)) : NULL;
    if (!begin(call, NULL)) {
        return;
    }
    source = (bit_source){.ctx = call->ctx};
    if (cycles != NULL) {
        time_each(samples, (uint32_t *)cycles);
    } else {
        MEASURE(call, draw(samples));
    }
    request_fail(call, lpqc_call_end(call->ctx), NULL);
}

static size_t table_len(const lpqc_gaussian *gaussian) {
    size_t words = 0;
    for (size_t i = 0; i < gaussian->words; i++) {
        words += 2 * (i + 1) * gaussian->limbs[i].pairs;
    }
    return words * sizeof(uint32_t);
}

/* A scheme leaves the samples in their slot, so the count does too. */
static lpqc_status fill_slot(lpqc_context *ctx, const lpqc_gaussian *gaussian) {
    lpqc_gaussian_poly(ctx, 0, gaussian);
    lpqc_call_wait(ctx);
    return LPQC_OK;
}

static void serve_own(request *call) {
    const poly_format centred = {FORMAT_PACKED(32), .offset = RING.q - RING.q / 2};
    int32_t *const samples = (int32_t *)request_output(call, SAMPLES * sizeof(int32_t));
    report_table(call, table_len(call->algorithm->descriptor));
    if (!begin(call, &RING)) {
        return;
    }
    MEASURE(call, fill_slot(call->ctx, call->algorithm->descriptor));
    poly_encode(call->ctx, (uint8_t *)samples, &centred, 0);
    request_fail(call, lpqc_call_end(call->ctx), NULL);
    for (size_t i = 0; i < SAMPLES; i++) {
        samples[i] -= (int32_t)(RING.q / 2);
    }
}

/* Bos et al.'s table, whose signs are bits of their own. */
static lpqc_status draw_precise(lpqc_context *ctx, int32_t *samples) {
    struct {
        uint32_t words[SAMPLES * GAUSSIAN_MAX_WORDS];
        uint8_t signs[SAMPLES / 8];
        int16_t magnitudes[SAMPLES];
    } *const s = (void *)table;
    built.by = NULL;
    sponge_squeeze(ctx, (uint8_t *)s->words, sizeof s->words);
    sponge_squeeze(ctx, s->signs, sizeof s->signs);
    lpqc_gaussian_decode(ctx, s->magnitudes, SAMPLES, &lpqc_gaussian_bcns_2015, s->words);
    for (size_t i = 0; i < SAMPLES; i++) {
        samples[i] = s->magnitudes[i] * (1 - 2 * (s->signs[i / 8] >> i % 8 & 1));
    }
    return LPQC_OK;
}

static void serve_precise(request *call) {
    int32_t *const samples = (int32_t *)request_output(call, SAMPLES * sizeof(int32_t));
    report_table(call, table_len(&lpqc_gaussian_bcns_2015));
    if (call->algorithm->descriptor != &lpqc_gaussian_3_19) {
        request_fail(call, LPQC_ERR_ARGUMENT, "the 192-bit table has another deviation");
    }
    if (begin(call, &RING)) {
        MEASURE(call, draw_precise(call->ctx, samples));
        request_fail(call, lpqc_call_end(call->ctx), NULL);
    }
}

static void describe(request *call) {
    request_describe(call, "tier", LPQC_TIER_RESEARCH);
}

#define SERVE(name)                                                                                \
    static void serve_##name(request *call) {                                                      \
        serve_method(call, &variable_time_##name);                                                 \
    }

SERVE(rejection)
SERVE(rejection_table)
SERVE(log_table)
SERVE(sigma2)
SERVE(ziggurat)
SERVE(inverse_cdf)
SERVE(knuth_yao)
SERVE(alias)

const operation sampler_service[] = {
    {"describe", 0, 0, describe},
    {"rejection", 2, 3, serve_rejection},
    {"rejection-table", 2, 3, serve_rejection_table},
    {"log-table", 2, 3, serve_log_table},
    {"sigma2", 2, 3, serve_sigma2},
    {"ziggurat", 2, 3, serve_ziggurat},
    {"inverse-cdf", 2, 3, serve_inverse_cdf},
    {"knuth-yao", 2, 3, serve_knuth_yao},
    {"alias", 2, 3, serve_alias},
    {"own-table", 2, 2, serve_own},
    {"own-convolution", 2, 2, serve_own},
    {"own-table-192", 2, 2, serve_precise},
    {0},
};
