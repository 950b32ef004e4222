/* The gadget unit of an engine with two shares. */
#include "backends/engine/backend.h"

#ifdef LPQC_ENGINE
#include "backends/engine/driver.h"

/* The operands SHARE and JOINED. */
enum { FIRST_SHARE = 1, SECOND_SHARE, TO_GENERATOR };
#define TO_PUBLIC 3U

void lpqc_engine_seed_masks(lpqc_context *ctx) {
    engine_pay(ctx, put_sample(engine_base(ctx), ENGINE_PACKED(32) | SAMPLE_SHARE(TO_GENERATOR), 0,
                               1, ENGINE_GRANULE * sizeof(uint32_t), 0, 0));
}

static void load(lpqc_context *ctx, poly dst, uint32_t count, const poly_format *format,
                 const uint8_t *in) {
    const uint32_t len = count / 8 * format_bits(format);
    for (uint32_t share = FIRST_SHARE; share <= SECOND_SHARE; share++, in += len) {
        engine_pay(ctx, put_decode(engine_base(ctx), decode_options(format) | DECODE_SHARE(share),
                                   dst * engine_count(ctx), count / ENGINE_GRANULE, len,
                                   format->offset, 0, engine_address(ctx, in, len, LEND_INPUT)));
    }
}

static void store(lpqc_context *ctx, uint8_t *out, const poly_format *format, poly src,
                  uint32_t count) {
    const uint32_t len = count / 8 * format_bits(format);
    for (uint32_t share = FIRST_SHARE; share <= SECOND_SHARE; share++, out += len) {
        engine_pay(ctx, put_encode(engine_base(ctx), encode_options(format) | ENCODE_SHARE(share),
                                   src * engine_count(ctx), count / ENGINE_GRANULE,
                                   engine_address(ctx, out, len, LEND_OUTPUT), format->offset));
    }
}

static void absorb_as(lpqc_context *ctx, uint32_t options, poly src, uint32_t count,
                      uint32_t tail) {
    SAME(ABSORB_START | ABSORB_FINISH | ABSORB_TAIL_BYTES(5) | ABSORB_RATE(9) | ABSORB_SUFFIX(6),
         MASKED_ABSORB_START | MASKED_ABSORB_FINISH | MASKED_ABSORB_TAIL_BYTES(5) |
             MASKED_ABSORB_RATE(9) | MASKED_ABSORB_SUFFIX(6));
    engine_pay(ctx, put_masked_absorb(engine_base(ctx), options, 8, src * engine_count(ctx),
                                      count / ENGINE_GRANULE, 0, tail));
}

static void absorb(lpqc_context *ctx, uint32_t how, poly src, uint32_t count, uint32_t tail) {
    absorb_as(ctx, absorb_options(how), src, count, tail);
}

static void absorb_public(lpqc_context *ctx, uint32_t how, const uint8_t *in, uint32_t count) {
    const poly spare = engine_next_spare(ctx);
    engine_pay(ctx, put_decode(engine_base(ctx), ENGINE_PACKED(8), spare * engine_count(ctx),
                               count / ENGINE_GRANULE, count, 0, 0,
                               engine_address(ctx, in, count, LEND_INPUT)));
    absorb_as(ctx, absorb_options(how) | MASKED_ABSORB_HALF_A, spare, count, 0);
}

static void squeeze(lpqc_context *ctx, poly dst, uint32_t count, uint32_t bits) {
    engine_pay(ctx, put_masked_squeeze(engine_base(ctx), MASKED_SQUEEZE_BITS(bits),
                                       count / ENGINE_GRANULE, dst * engine_count(ctx), 0));
}

/* The four instructions have their options in the same places. */
static void gate(lpqc_context *ctx, uint32_t how, poly dst, bit_field a, bit_field b) {
    SAME(GATE_SIDES, MASKED_ADD_HALF_A | MASKED_ADD_HALF_B);
    SAME(GATE_CONSTANT, MASKED_XOR_CONSTANT & MASKED_ADD_CONSTANT & MASKED_TEST_CONSTANT);
    SAME(GATE_INVERT, MASKED_XOR_INVERT & MASKED_AND_INVERT & MASKED_ADD_INVERT);
    SAME(GATE_TO_PUBLIC >> 30, TO_PUBLIC);
    const uintptr_t base = engine_base(ctx);
    const uint32_t count = engine_count(ctx), joined = how >> 30;
    const uint32_t d = dst * count, x = a.slot * count, y = b.slot * count;
    const uint32_t options = (how & (GATE_SIDES | GATE_CONSTANT | GATE_INVERT)) |
                             MASKED_ADD_SHIFT_A(a.shift) | MASKED_ADD_SHIFT_B(b.shift);
    switch (how & GATE_TEST) {
    case GATE_XOR:
        engine_pay(ctx, put_masked_xor(base, options, count, d, x, y, joined, a.mask, b.mask));
        break;
    case GATE_AND:
        engine_pay(ctx, put_masked_and(base, options, count, d, x, y, joined, a.mask, b.mask));
        break;
    case GATE_ADD:
        engine_pay(ctx, put_masked_add(base, options, count, d, x, y, joined, a.mask, b.mask));
        break;
    default:
        engine_pay(ctx, put_masked_test(base, options, count, x, y, a.mask, b.mask));
    }
}

static void draw_masks(lpqc_context *ctx, poly dst, uint32_t bits) {
    const uint32_t count = engine_count(ctx);
    engine_pay(ctx, put_random(engine_base(ctx), 0, count, dst * count, 1U << bits));
}

static void verdict(lpqc_context *ctx, uint32_t flag) {
    const uint32_t spare = engine_next_spare(ctx) * engine_count(ctx);
    const uint32_t words = put_verdict(engine_base(ctx), 1, spare, TO_PUBLIC, 1);
    engine_pay(ctx, words + put_test(engine_base(ctx), TEST_FLAG(flag), 1, spare, 1, 0, 0));
}

const gadget_unit *lpqc_engine_gadget_unit(const lpqc_context *ctx) {
    static const gadget_unit unit = {
        .seed = lpqc_engine_seed_masks,
        .run = lpqc_engine_run_masked,
        .load = load,
        .store = store,
        .absorb = absorb,
        .absorb_public = absorb_public,
        .squeeze = squeeze,
        .gate = gate,
        .random = draw_masks,
        .verdict = verdict,
    };
    return ctx->protected_ ? &unit : NULL;
}
#endif
