/* The ring and sponge interface as instructions to the engine. */
#include "backends/engine/backend.h"

#ifdef LPQC_ENGINE
#include "backends/engine/driver.h"

/* Where a slot starts. It fits its field, since lpqc_engine_begin has checked that all slots fit.
 */
INLINE uint32_t at(const lpqc_context *ctx, poly slot) {
    return slot * engine_count(ctx);
}

INLINE void absorb_piece(lpqc_context *ctx, uint32_t how, const uint8_t *in, size_t len,
                         uint32_t tail) {
    engine_pay(ctx, put_absorb(engine_base(ctx), absorb_options(how),
                               engine_lend(ctx, in, len, LEND_INPUT), (uint32_t)len, tail));
}

/* The sponge's bytes may be more than a staging area holds, so there they go in pieces. */
HOT static void absorb(lpqc_context *ctx, uint32_t how, const uint8_t *in, size_t len,
                       uint32_t tail) {
    if (PORT_STAGES) {
        for (const size_t piece = lpqc_engine_piece(ctx); len > piece; in += piece, len -= piece) {
            absorb_piece(ctx, how & ~(SPONGE_FINISH | SPONGE_TAIL(7)), in, piece, 0);
            how &= ~SPONGE_START;
        }
    }
    absorb_piece(ctx, how, in, len, tail);
}

INLINE void squeeze_piece(lpqc_context *ctx, uint32_t options, const uint8_t *bytes, size_t len) {
    engine_pay(ctx, put_squeeze(engine_base(ctx), options,
                                engine_lend(ctx, bytes, len, !(options & SQUEEZE_COMPARE)),
                                (uint32_t)len));
}

INLINE void squeeze_as(lpqc_context *ctx, uint32_t options, const uint8_t *bytes, size_t len) {
    if (PORT_STAGES) {
        for (const size_t piece = lpqc_engine_piece(ctx); len > piece;
             bytes += piece, len -= piece) {
            squeeze_piece(ctx, options, bytes, piece);
        }
    }
    squeeze_piece(ctx, options, bytes, len);
}

HOT static void squeeze(lpqc_context *ctx, uint8_t *out, size_t len) {
    squeeze_as(ctx, 0, out, len);
}

void lpqc_engine_squeeze_compare(lpqc_context *ctx, const uint8_t *expected, size_t len,
                                 uint32_t flag) {
    squeeze_as(ctx, SQUEEZE_COMPARE | SQUEEZE_FLAG(flag), expected, len);
}

static void load(lpqc_context *ctx, const lpqc_sponge_ *saved) {
    const uint32_t options = LOAD_RATE(saved->rate_ / 8) | LOAD_POSITION(saved->position_);
    engine_pay(ctx, put_load(engine_base(ctx), options,
                             engine_address(ctx, saved->lanes_, ENGINE_STATE_BYTES, LEND_INPUT)));
}

static void store(lpqc_context *ctx, lpqc_sponge_ *saved) {
    engine_pay(ctx, put_store(engine_base(ctx),
                              engine_address(ctx, saved->lanes_, ENGINE_STATE_BYTES, LEND_OUTPUT)));
}

/* Through one granule of a spare slot, a byte to a coefficient. */
void lpqc_engine_copy_seed(lpqc_context *ctx, uint8_t *out, const uint8_t *in) {
    SAME(RING_SEED_LEN, ENGINE_GRANULE);
    const uintptr_t base = engine_base(ctx);
    const uint32_t spare = at(ctx, engine_next_spare(ctx));
    uint32_t words = put_decode(base, ENGINE_PACKED(8), spare, 1, RING_SEED_LEN, 0, 0,
                                engine_address(ctx, in, RING_SEED_LEN, LEND_INPUT));
    words += put_encode(base, ENCODE_BITS(8), spare, 1,
                        engine_address(ctx, out, RING_SEED_LEN, LEND_OUTPUT), 0);
    engine_pay(ctx, words);
}

/* The issue_ functions return the words that they wrote. Their polynomials are in granules. */

INLINE uint32_t issue_round(const lpqc_context *ctx, uint32_t d, uint32_t a,
                            const poly_rounding *how) {
    return put_round(engine_base(ctx), ROUND_SHIFT(how->shift), engine_count(ctx), d, a,
                     how->factor, how->offset, how->bias);
}

INLINE uint32_t issue_decode(lpqc_context *ctx, uint32_t d, const poly_format *format,
                             const uint8_t *in) {
    const uintptr_t base = engine_base(ctx);
    const uint32_t options = decode_options(format), count = engine_count(ctx);
    const uint32_t len = engine_decoded_len(ctx->ring_->n, format);
    const uint32_t words =
        in == SPONGE ? put_sample(base, options, d, count, len, format->offset, format->bound)
                     : put_decode(base, options, d, count, len, format->offset, format->bound,
                                  engine_address(ctx, in, len, LEND_INPUT));
    return format->rounding != NULL ? words + issue_round(ctx, d, d, format->rounding) : words;
}

INLINE uint32_t issue_mac(const lpqc_context *ctx, uint32_t d, uint32_t a, uint32_t b,
                          uint32_t mode) {
    const uint32_t pairs = (ctx->ring_->factor_slots - 1) * MULTIPLY_PAIRS;
    return put_multiply(engine_base(ctx), pairs | multiply_options(mode), engine_count(ctx), d, a,
                        b);
}

/* d = a + or - scalar * b. */
INLINE uint32_t issue_add(const lpqc_context *ctx, uint32_t d, uint32_t a, uint32_t b,
                          uint32_t mode, uint32_t scalar_times_r) {
    return put_add(engine_base(ctx), add_options(mode), engine_count(ctx), d, b, a, scalar_times_r);
}

HOT static void decode(lpqc_context *ctx, poly dst, const poly_format *format, const uint8_t *in) {
    engine_pay(ctx, issue_decode(ctx, at(ctx, dst), format, in));
}

static int sample(lpqc_context *ctx, poly_sampling *sampling, size_t len) {
    const uintptr_t base = engine_base(ctx);
    const poly_format *format = sampling->format;
    (void)put_sample(base, decode_options(format) | SAMPLE_PARTIAL | sampling->progress,
                     at(ctx, sampling->dst), sampling->polys * engine_count(ctx), (uint32_t)len,
                     format->offset, format->bound);
    sampling->progress = SAMPLE_RESUME;
    lpqc_engine_await(ctx, 1);
    return !(lpqc_port_read(base, REG_STATUS) & STATUS_UNFILLED);
}

/* `options` says what becomes of bytes in memory. */
HOT static void encode_as(lpqc_context *ctx, const uint8_t *bytes, const poly_format *format,
                          poly src, uint32_t options) {
    const uintptr_t base = engine_base(ctx);
    const uint32_t count = engine_count(ctx);
    uint32_t a = at(ctx, src), words = 0;
    if (format->rounding != NULL) {
        const uint32_t rounded = at(ctx, engine_next_spare(ctx));
        words = issue_round(ctx, rounded, a, format->rounding);
        a = rounded;
    }
    options |= encode_options(format);
    if (bytes == SPONGE) {
        words += put_feed(base, options, a, count, format->offset);
    } else {
        const size_t len = (size_t)ctx->ring_->n / 8 * format_bits(format);
        words += put_encode(base, options, a, count,
                            engine_address(ctx, bytes, len, !(options & ENCODE_COMPARE)),
                            format->offset);
    }
    engine_pay(ctx, words);
}

HOT static void encode(lpqc_context *ctx, uint8_t *out, const poly_format *format, poly src) {
    encode_as(ctx, out, format, src, 0);
}

HOT void lpqc_engine_encode_compare(lpqc_context *ctx, const uint8_t *expected,
                                    const poly_format *format, poly src, uint32_t flag) {
    encode_as(ctx, expected, format, src, ENCODE_COMPARE | ENCODE_FLAG(flag));
}

HOT static void transform(lpqc_context *ctx, poly dst, poly src, uint32_t how) {
    const lpqc_ring *ring = ctx->ring_;
    engine_pay(ctx,
               put_ntt(engine_base(ctx), transform_options(how) | NTT_LAYERS(ring->layers),
                       engine_count(ctx), at(ctx, dst), at(ctx, src), at(ctx, ring->position), 1));
}

/* A factor is b R, which cancels the product's 1 / R. With pairs, X b R follows it. */
HOT static void prepare(lpqc_context *ctx, factor dst, poly src) {
    const uintptr_t base = engine_base(ctx);
    const lpqc_ring *ring = ctx->ring_;
    const uint32_t count = engine_count(ctx), d = at(ctx, dst);
    uint32_t words = put_scale(base, 0, count, d, at(ctx, src), ring->r_squared, 0);
    if (ring->factor_slots == 2) {
        words += put_multiply(base, MULTIPLY_SWAP | MULTIPLY_FROM_TABLE, count, d + count, d,
                              (1U << ring->layers) / ENGINE_GRANULE);
    }
    engine_pay(ctx, words);
}

HOT static void mac(lpqc_context *ctx, poly dst, poly a, factor b, uint32_t mode) {
    engine_pay(ctx, issue_mac(ctx, at(ctx, dst), at(ctx, a), at(ctx, b), mode));
}

HOT void lpqc_engine_mac_decoded(lpqc_context *ctx, poly dst, const poly_format *format,
                                 const uint8_t *in, factor b, uint32_t mode) {
    const uint32_t a = at(ctx, engine_next_spare(ctx));
    const uint32_t words = issue_decode(ctx, a, format, in);
    engine_pay(ctx, words + issue_mac(ctx, at(ctx, dst), a, at(ctx, b), mode));
}

HOT static void add(lpqc_context *ctx, poly dst, poly a, poly b, uint32_t mode) {
    engine_pay(ctx, issue_add(ctx, at(ctx, dst), at(ctx, a), at(ctx, b), mode, ctx->ring_->r));
}

HOT void lpqc_engine_add_decoded(lpqc_context *ctx, poly dst, const poly_format *format,
                                 const uint8_t *in, uint32_t mode) {
    const uint32_t b = at(ctx, engine_next_spare(ctx)), d = at(ctx, dst);
    const uint32_t words = issue_decode(ctx, b, format, in);
    engine_pay(ctx, words + issue_add(ctx, d, d, b, mode, ctx->ring_->r));
}

HOT void lpqc_engine_add_scaled(lpqc_context *ctx, poly dst, poly a, poly b, uint32_t scalar) {
    const uint32_t scalar_times_r = engine_times_r(ctx->ring_, scalar);
    engine_pay(ctx, issue_add(ctx, at(ctx, dst), at(ctx, a), at(ctx, b), POLY_ADD, scalar_times_r));
}

HOT static void scale(lpqc_context *ctx, poly dst, poly src, uint32_t scalar, uint32_t constant) {
    /* Masking clears a slot this way, between any two shares. */
    const uint32_t scalar_times_r = scalar != 0 ? engine_times_r(ctx->ring_, scalar) : 0;
    engine_pay(ctx, put_scale(engine_base(ctx), 0, engine_count(ctx), at(ctx, dst), at(ctx, src),
                              scalar_times_r, constant));
}

HOT static void round_poly(lpqc_context *ctx, poly dst, poly src, const poly_rounding *rounding) {
    engine_pay(ctx, issue_round(ctx, at(ctx, dst), at(ctx, src), rounding));
}

HOT void lpqc_engine_check_norm(lpqc_context *ctx, poly src, uint32_t bound, uint32_t flag) {
    const poly_rounding carry = carry_beyond_norm(ctx->ring_, bound);
    engine_pay(ctx,
               put_test(engine_base(ctx), TEST_SHIFT(carry.shift) | TEST_FLAG(flag),
                        engine_count(ctx), at(ctx, src), carry.factor, carry.offset, carry.bias));
}

const lpqc_ops lpqc_engine_program_ops = {.call = {.run = lpqc_engine_run, .has_memory = 1}};

#define FOR_RINGS(function) (HAS_RINGS ? (function) : NULL)

const lpqc_ops lpqc_engine_ops = {
    .call =
        {
            .begin = lpqc_engine_begin,
            .grow = FOR_RINGS(lpqc_engine_grow),
            .change_ring = FOR_RINGS(lpqc_engine_change_ring),
            .wait = lpqc_engine_wait,
            .sync = lpqc_engine_sync,
            .end = lpqc_engine_end,
            .run = lpqc_engine_run,
            .digest = PORT_STAGES ? NULL : lpqc_engine_digest,
            .has_memory = 1,
        },
    .absorb = absorb,
    .squeeze = squeeze,
    .load = load,
    .store = store,
    .decode = FOR_RINGS(decode),
    .sample = FOR_RINGS(sample),
    .encode = FOR_RINGS(encode),
    .transform = FOR_RINGS(transform),
    .prepare = FOR_RINGS(prepare),
    .mac = FOR_RINGS(mac),
    .add = FOR_RINGS(add),
    .scale = FOR_RINGS(scale),
    .round = FOR_RINGS(round_poly),
};
#endif
