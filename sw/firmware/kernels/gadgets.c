/* The masking gadgets, on one polynomial of masked qTESLA-I. The number is the order. */
#include <string.h>

#include "generated/rings/rings.h"
#include "kernels/kernel.h"
#include "math/masking/rounding.h"
#include "math/masking/sampling.h"

/* clang-format off */
enum { UNIFORM, TO_ARITHMETIC, ROUND, CHECK_ROUNDING, CHECK_NORM, TO_BOOLEAN, ADD, AND };
static const char *const names[] = {"masked-uniform", "to-arithmetic", "round", "check-rounding",
                                    "check-norm", "to-boolean", "masked-add", "and", NULL};
/* clang-format on */

#define POWER 22U
#define Y_BITS 21U
#define MARGIN 1586U
#define ROW_WORDS ((size_t)512 / 32)
#define RESULT_WORDS (POWER * ROW_WORDS)

/* Three operands, a bit, the room of a gadget, and to spare for the seeds. */
static size_t memory_words(uint32_t shares) {
    return POOL_WORDS + shares * ROW_WORDS * (3 * POWER + POWER_ROOM(POWER) + 8);
}

static poly opened_slot(const kernel_call *k) {
    return GADGET_POLYS + k->number + 1;
}

static lpqc_status begin(const kernel_call *k) {
    if (k->number < 1 || k->number > LPQC_MASKED_MAX_ORDER) {
        return LPQC_ERR_ARGUMENT;
    }
    return lpqc_call_begin(k->ctx, &lpqc_ring_crt_512, opened_slot(k) + 1,
                           (RESULT_WORDS + memory_words(k->number + 1)) * sizeof(word));
}

static void and_each_bit(masker *m, word *out, const word *a, const word *b) {
    for (size_t at = 0; at < POWER * mask_pitch(m); at += mask_pitch(m)) {
        lpqc_mask_and(m, out + at, a + at, b + at);
    }
}

static string rows_of(const masker *m, word *result, const word *x, uint32_t bits) {
    lpqc_call_wait(m->ctx);
    memset(result, 0, bits * ROW_WORDS * sizeof *result);
    for (word *row = result; row != result + bits * ROW_WORDS; row += ROW_WORDS) {
        for (uint32_t share = 0; share < m->shares; share++, x += ROW_WORDS) {
            lpqc_row_xor(row, row, x, ROW_WORDS);
        }
    }
    return (string){(uint8_t *)result, bits * ROW_WORDS * sizeof *result};
}

/* Modulo a power of two any bytes are shares, arithmetic or Boolean, so x and y come straight from
 * the stream. */
static string run(const kernel_call *k) {
    word *const result = (word *)k->ctx->scratch_;
    masker state = {.ctx = k->ctx, .shares = k->number + 1, .power = POWER}, *const m = &state;
    lpqc_mask_start(m, result + RESULT_WORDS, memory_words(m->shares), POOL_WORDS);
    word *const x = mask_take_bits(m, POWER), *const y = mask_take_bits(m, POWER);
    word *const out = mask_take_bits(m, POWER), *const bit = mask_take_bits(m, 1);
    uint8_t *const packed = (uint8_t *)x;
    kernel_stream(k, 0);
    sponge_squeeze(k->ctx, m->seeds[0], m->shares * MASK_SEED_LEN);
    sponge_squeeze(k->ctx, packed, (size_t)(out - x) * sizeof(word));
    lpqc_mask_zero(m, bit, 1);

    switch (k->step) {
    case CHECK_ROUNDING:
        STEP(k, CHECK_ROUNDING, lpqc_mask_check_rounding(m, bit, MASK_PACKED(x), MARGIN));
        return rows_of(m, result, bit, 1);
    case CHECK_NORM:
        STEP(k, CHECK_NORM,
             lpqc_mask_check_norm(m, bit, MASK_PACKED(x), (1U << (Y_BITS - 1)) - MARGIN,
                                  1U << (POWER - 1)));
        return rows_of(m, result, bit, 1);
    case TO_BOOLEAN:
        STEP(k, TO_BOOLEAN, lpqc_mask_to_boolean(m, out, MASK_PACKED(x), 0, POWER));
        return rows_of(m, result, out, POWER);
    case ADD:
        STEP(k, ADD, lpqc_mask_add(m, out, bit, x, y, POWER));
        return rows_of(m, result, out, POWER);
    case AND:
        STEP(k, AND, and_each_bit(m, out, x, y));
        return rows_of(m, result, out, POWER);
    case UNIFORM:
        STEP(k, UNIFORM, lpqc_mask_uniform(m, packed, Y_BITS));
        break;
    case TO_ARITHMETIC:
        STEP(k, TO_ARITHMETIC, lpqc_mask_to_arithmetic(m, packed, y, POWER, 0));
        break;
    default:
        STEP(k, ROUND, lpqc_mask_round(m, opened_slot(k), MASK_PACKED(x)));
    }
    if (k->step != ROUND) {
        lpqc_mask_open_poly(m, opened_slot(k), MASK_PACKED(x));
    }
    poly_encode(k->ctx, (uint8_t *)result, &m->store, opened_slot(k));
    return (string){(uint8_t *)result, RESULT_WORDS * sizeof *result};
}

const kernel_group gadget_kernels = {names, begin, run};
