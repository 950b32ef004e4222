#include "math/masking/arithmetic.h"

#include "math/crt.h"

#define SHARE 0U
#define SPARE 1U
#define FACTOR 2U

static const poly_format one_bit = {.layout = FORMAT_PACKED(1)};

HOT poly lpqc_mask_packed_share(const masker *m, const void *state, uint32_t index) {
    poly_decode(m->ctx, SHARE, &m->load, (const uint8_t *)state + index * mask_share_len(m));
    return SHARE;
}

HOT void lpqc_mask_scrub(const masker *m, poly x) {
    poly_scale(m->ctx, x, x, 0, 0);
}

void lpqc_mask_ntt(const masker *m, uint8_t *x) {
    for (uint32_t i = 0; i < m->shares; i++) {
        poly_ntt(m->ctx, SHARE, lpqc_mask_packed_share(m, x, i));
        poly_encode(m->ctx, x + i * mask_share_len(m), &m->store, SHARE);
        lpqc_mask_scrub(m, SHARE);
    }
}

void lpqc_mask_mac(const masker *m, poly dst, const uint8_t *x, uint32_t share, factor b,
                   uint32_t mode) {
    poly_decode(m->ctx, SPARE, &m->load, x + share * mask_share_len(m));
    poly_mac(m->ctx, dst, SPARE, b, mode);
    lpqc_mask_scrub(m, SPARE);
}

/* With a power of two, what a slot holds above its low `bits` depends on what was added to it. */
HOT static void wrap(const masker *m, poly x, uint32_t bits) {
    if (m->power != 0) {
        lpqc_mask_scrub(m, SPARE); /* It may hold a part of the share before. */
        lpqc_crt_wrap(m->ctx, x, SPARE, bits, (1U << (bits - 1)) - 1);
    }
}

/* SPARE = a mask that is uniform modulo the prime, or modulo 2^bits. */
HOT static void draw(const masker *m, uint32_t share, uint32_t nonce, uint32_t bits) {
    poly_format uniform = {FORMAT_FIELDS(bits, (bits + 7) & ~7U), .bound = m->ctx->ring_->q};
    uniform.layout |= m->power != 0 ? 0 : FORMAT_REJECT;
    lpqc_mask_start_masks(m, share, nonce);
    poly_decode(m->ctx, SPARE, &uniform, SPONGE);
}

static uint32_t take_nonces(masker *m) {
    m->masks += m->shares;
    return m->masks - m->shares;
}

/* Share i after a refresh. Each pair of shares has a mask, which is drawn once for each. */
static poly refreshed(const masker *m, mask_source x, uint32_t i, uint32_t nonces) {
    const poly share = x.share(m, x.state, i);
    wrap(m, share, m->bits);
    for (uint32_t j = 0; j < m->shares; j++) {
        if (j != i) {
            draw(m, i < j ? i : j, nonces + (i < j ? j : i), m->bits);
            poly_add(m->ctx, share, share, SPARE, i < j ? POLY_ADD : POLY_SUBTRACT);
        }
    }
    return share;
}

void lpqc_mask_refresh_apart(masker *m, uint8_t *out, size_t pitch, mask_source x) {
    const uint32_t nonces = take_nonces(m);
    for (uint32_t i = 0; i < m->shares; i++, out += pitch) {
        const poly share = refreshed(m, x, i, nonces);
        poly_encode(m->ctx, out, &m->store, share);
        lpqc_mask_scrub(m, share);
    }
}

void lpqc_mask_open_poly(masker *m, poly dst, mask_source x) {
    const uint32_t nonces = take_nonces(m);
    for (uint32_t i = 0; i < m->shares; i++) {
        const poly share = refreshed(m, x, i, nonces);
        wrap(m, share, m->bits);
        if (i == 0) {
            poly_scale(m->ctx, dst, share, 1, 0);
        } else {
            poly_add(m->ctx, dst, dst, share, POLY_ADD);
        }
        lpqc_mask_scrub(m, share);
    }
    wrap(m, dst, m->bits);
}

void lpqc_mask_open_number(masker *m, poly dst, word *x, uint32_t bits) {
    for (uint32_t j = 0; j < bits; j++) {
        lpqc_mask_open(m, x + j * mask_pitch(m));
    }
    for (uint32_t j = 0; j < bits; j++, x += mask_pitch(m)) {
        poly_decode(m->ctx, j == 0 ? dst : SPARE, &one_bit, (const uint8_t *)x);
        if (j != 0) {
            poly_add_scaled(m->ctx, dst, dst, SPARE, 1U << j);
        }
    }
    (void)lpqc_call_sync(m->ctx);
}

HOT void lpqc_mask_slice(masker *m, word *out, mask_source x, uint32_t constant,
                         const slicing *plans, size_t count) {
    lpqc_context *const ctx = m->ctx;
    for (uint32_t i = 0; i < m->shares; i++, out += m->words) {
        const poly share = x.share(m, x.state, i);
        const uint32_t added = m->lift + (i == 0 ? constant : 0);
        if (added != 0) {
            poly_scale(ctx, share, share, 1, added);
        }
        for (const slicing *plan = plans; plan != plans + count; plan++) {
            poly_rounding rounding = plan->rounding;
            rounding.bias = i == 0 ? rounding.bias : 0;
            if (plan->scalar != 1) {
                poly_scale(ctx, share, share, plan->scalar, 0);
            }
            poly_slice(ctx, out + plan->position * mask_pitch(m), mask_pitch(m), plan->bits, share,
                       &rounding);
        }
        lpqc_mask_scrub(m, share);
    }
    (void)lpqc_call_sync(ctx);
}

void lpqc_mask_to_boolean(masker *m, word *out, mask_source x, uint32_t constant, uint32_t bits) {
    lpqc_mask_slice(m, out, x, constant, &(const slicing){bits, 1, {0, 1, 0, 0}, 0}, 1);
    lpqc_mask_sum_shares(m, out, bits);
    if (m->power == 0) {
        lpqc_mask_reduce(m, out, bits, m->ctx->ring_->q, m->shares);
    }
}

/* Moves a mask from one of the slots of convert_bit to another. */
HOT static void move_mask(masker *m, uint32_t from, uint32_t to, uint32_t bits) {
    draw(m, from, m->masks++, bits);
    poly_add(m->ctx, GADGET_POLYS + from, GADGET_POLYS + from, SPARE, POLY_SUBTRACT);
    poly_add(m->ctx, GADGET_POLYS + to, GADGET_POLYS + to, SPARE, POLY_ADD);
}

/* Arithmetic shares of a bit, modulo the prime or 2^bits, in the slots from GADGET_POLYS on. It
 * takes in one Boolean share b at a time: x ^ b = x - 2 x b + b, which is linear in x. */
static void convert_bit(masker *m, const word *x, uint32_t bits) {
    lpqc_context *const ctx = m->ctx;
    poly_decode(ctx, GADGET_POLYS, &one_bit, (const uint8_t *)x);
    for (uint32_t j = 1; j < m->shares; j++) {
        lpqc_mask_scrub(m, GADGET_POLYS + j);
        for (uint32_t i = 0; i < j; i++) {
            move_mask(m, i, j, bits);
        }
        poly_decode(ctx, SHARE, &one_bit, (const uint8_t *)(x + j * m->words));
        poly_prepare(ctx, FACTOR, SHARE);
        for (poly share = GADGET_POLYS; share <= GADGET_POLYS + j; share++) {
            wrap(m, share, bits);
            lpqc_mask_scrub(m, SPARE);
            poly_mac(ctx, SPARE, share, FACTOR, POLY_SET);
            poly_add_scaled(ctx, share, share, SPARE, ctx->ring_->q - 2);
        }
        poly_add(ctx, GADGET_POLYS, GADGET_POLYS, SHARE, POLY_ADD);
        lpqc_mask_scrub(m, SHARE);
    }
    for (uint32_t j = 1; j < m->shares; j++) {
        for (uint32_t i = 0; i < j; i++) {
            move_mask(m, i, j, bits);
        }
    }
}

HOT void lpqc_mask_to_arithmetic(masker *m, uint8_t *sum, const word *x, uint32_t bits,
                                 uint32_t shift) {
    for (const uint32_t end = shift + bits; shift != end; shift++, x += mask_pitch(m)) {
        /* Under a weight of 2^shift, shares modulo 2^(power - shift) are enough. And modulo 2,
         * Boolean shares are arithmetic ones. */
        const uint32_t width = m->power != 0 ? m->power - shift : m->bits;
        if (width != 1) {
            convert_bit(m, x, width);
        }
        for (uint32_t i = 0; i < m->shares; i++) {
            const poly share = width != 1 ? GADGET_POLYS + i : FACTOR;
            if (width != 1) {
                wrap(m, share, width);
            } else {
                poly_decode(m->ctx, share, &one_bit, (const uint8_t *)(x + i * m->words));
            }
            poly_add_scaled(m->ctx, SHARE, lpqc_mask_packed_share(m, sum, i), share, 1U << shift);
            poly_encode(m->ctx, sum + i * mask_share_len(m), &m->store, SHARE);
            lpqc_mask_scrub(m, SHARE);
            lpqc_mask_scrub(m, share);
        }
    }
    (void)lpqc_call_sync(m->ctx);
}

typedef struct {
    uint8_t *out;
    uint32_t nonce;
} random_shares;

/* Draws and stores each share but the last, and gives its negative. */
static poly negated_share(const masker *m, const void *state, uint32_t index) {
    const random_shares *const shares = state;
    lpqc_mask_scrub(m, SHARE);
    if (index + 1 != m->shares) {
        draw(m, index, shares->nonce, m->bits);
        poly_encode(m->ctx, shares->out + index * mask_share_len(m), &m->store, SPARE);
        poly_scale(m->ctx, SHARE, SPARE, m->ctx->ring_->q - 1, 0);
        lpqc_mask_scrub(m, SPARE);
    }
    return SHARE;
}

/* The last share is what the others leave of x. It is computed on Boolean shares, and unmasked. */
void lpqc_mask_number_to_arithmetic(masker *m, uint8_t *out, const word *x, uint32_t bits,
                                    uint32_t constant) {
    const random_shares others = {out, m->masks++};
    const uint32_t width = m->bits + carry_bits(m);
    word *const last = mask_take_bits(m, width);
    lpqc_mask_slice(m, last, (mask_source){negated_share, &others}, constant,
                    &(const slicing){width, 1, {0, 1, 0, 0}, 0}, 1);
    lpqc_mask_sum_shares(m, last, width);

    word *const carry = mask_take_bits(m, 1 + width), *const widened = carry + mask_pitch(m);
    lpqc_mask_zero(m, carry, 1 + width);
    lpqc_mask_copy(m, widened, x, bits);
    lpqc_mask_add(m, last, carry, last, widened, width);
    lpqc_mask_release(m, carry);
    lpqc_mask_reduce(m, last, width, m->ctx->ring_->q, m->shares);

    lpqc_mask_open_number(m, SHARE, last, m->bits);
    poly_encode(m->ctx, out + (m->shares - 1) * mask_share_len(m), &m->store, SHARE);
    lpqc_mask_scrub(m, SHARE);
    lpqc_mask_scrub(m, SPARE);
    lpqc_mask_release(m, last);
}
