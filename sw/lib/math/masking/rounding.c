/* Nothing here converts modulo a prime. Each share x_i becomes floor(x_i s) for s = 2^p / q, which
 * is a share modulo 2^p. Those floors lose less than 1 each, so with shares - 1 added, their sum
 * lies in [floor(x s), floor((x + 1) s)) as long as s >= shares. Comparing it compares x, exactly.
 */
#include "math/masking/rounding.h"

typedef struct {
    uint32_t quotient, remainder;
} division;

/* x 2^shift by q, for a public x < q. The library has no division instruction. */
static division divide_shifted(uint32_t x, uint32_t shift, uint32_t q) {
    division result = {0, x};
    while (shift-- != 0) {
        const uint32_t fits = 2 * result.remainder >= q;
        result = (division){2 * result.quotient + fits, 2 * result.remainder - (fits ? q : 0)};
    }
    return result;
}

static uint32_t precision(const masker *m) {
    return m->bits + carry_bits(m);
}

/* The low bits of floor(multiple x_i s). With t = multiple x_i 2^p mod q, they are those of -t / q.
 */
static slicing fraction(const masker *m, uint32_t multiple, uint32_t bits) {
    const lpqc_ring *const ring = m->ctx->ring_;
    const uint32_t scalar = divide_shifted(multiple, precision(m), ring->q).remainder;
    return (slicing){bits, scalar, {0, 0U - ring->reciprocal, m->shares - 1, 0}, 0};
}

static void add_failures(masker *m, word *bad, const word *failed, word *spare) {
    lpqc_mask_or(m, spare, bad, failed);
    lpqc_mask_copy(m, bad, spare, 1);
}

/* Moved up by bound - 1, the good values are those below 2 bound - 1. Modulo reach + bound or more,
 * no bad one is among them, so the higher bits are not needed. */
void lpqc_mask_check_norm(masker *m, word *bad, mask_source x, uint32_t bound, uint32_t reach) {
    uint32_t least_bad = 2 * bound - 1;
    slicing plan = {bit_length(reach + bound - 1), 1, {0, 1, 0, 0}, 0};
    if (m->power == 0) {
        const uint32_t q = m->ctx->ring_->q, p = precision(m);
        const uint32_t span =
            reach + bound == q ? p : bit_length(divide_shifted(reach + bound, p, q).quotient);
        plan = fraction(m, 1, span);
        least_bad = divide_shifted(least_bad, p, q).quotient;
    }
    word *const failed = mask_take_bits(m, 1 + plan.bits), *const value = failed + mask_pitch(m);
    lpqc_mask_slice(m, value, x, bound - 1, &plan, 1);
    lpqc_mask_sum_shares(m, value, plan.bits);
    lpqc_mask_at_least(m, failed, value, plan.bits, least_bad);
    add_failures(m, bad, failed, value);
    m->top = failed;
}

void lpqc_mask_check_rounding(masker *m, word *bad, mask_source x, uint32_t margin) {
    const size_t pitch = mask_pitch(m);
    word *const near = mask_take_bits(m, 1 + m->power), *const value = near + pitch;
    word *const quarter = value + (m->power - 2) * pitch;
    lpqc_mask_to_boolean(m, value, x, margin, m->power);
    lpqc_mask_at_least(m, near, value, m->power - 2, 2 * margin + 1);
    lpqc_mask_not(m, near);
    lpqc_mask_or(m, value, quarter, quarter + pitch);
    lpqc_mask_and(m, quarter, near, value);
    add_failures(m, bad, quarter, value);
    m->top = near;
}

/* The quarters of x + q / 2 - 1 stand for -1, 0, 0 and 1. To unmask them would reveal more. */
void lpqc_mask_round(masker *m, poly dst, mask_source x) {
    const size_t pitch = mask_pitch(m);
    word *const value = mask_take_bits(m, m->power);
    word *const quarter = value + (m->power - 2) * pitch;
    lpqc_mask_to_boolean(m, value, x, (1U << (m->power - 1)) - 1, m->power);
    lpqc_mask_xor(m, value, quarter, quarter + pitch);
    lpqc_mask_and(m, value + pitch, quarter, quarter + pitch);
    lpqc_mask_open_number(m, dst, value, 2);
    m->top = value;
}

/* HighBits(x) = floor(buckets (x + gamma2) / q) mod buckets. The shares' whole parts lie above
 * their fractions, so that the carries reach them. How often their sum passes `buckets` depends on
 * x, so it is reduced before it is unmasked. */
void lpqc_mask_high_bits(masker *m, poly dst, mask_source x, uint32_t gamma2, uint32_t buckets) {
    const uint32_t p = precision(m), shift = 2 * m->bits + 2;
    const int is_power = (buckets & (buckets - 1)) == 0;
    const uint32_t bits = bit_length((is_power ? 1 : m->shares) * buckets - 1);
    const uint32_t factor = divide_shifted(buckets, shift, m->ctx->ring_->q).quotient + 1;
    const slicing plans[] = {{bits, 1, {0, factor, 0, shift}, p}, fraction(m, buckets, p)};
    word *const value = mask_take_bits(m, p + bits), *const whole = value + p * mask_pitch(m);
    lpqc_mask_slice(m, value, x, gamma2, plans, 2);
    lpqc_mask_sum_shares(m, value, p + bits);
    if (!is_power) {
        lpqc_mask_reduce(m, whole, bits, buckets, m->shares);
    }
    lpqc_mask_open_number(m, dst, whole, bit_length(buckets - 1));
    m->top = value;
}

/* Compress_d(x) = floor(2^d x / q + 1 / 2) mod 2^d, and that sum is never within 1 / 2q of a whole
 * number. With the bias, the shares' floors are off by at most 2^-13 in all. The factor is off by
 * less than 1, which adds less than 2^-17. */
void lpqc_mask_compress(masker *m, word *out, mask_source x, uint32_t d) {
    const uint32_t p = precision(m), shift = 32 - p;
    const uint32_t factor = divide_shifted(1, d + 32, m->ctx->ring_->q).quotient;
    const slicing plan = {p + d, 1, {0, factor, (1U << 31) + (m->shares << (shift - 1)), shift}, 0};
    word *const value = mask_take_bits(m, p + d);
    lpqc_mask_slice(m, value, x, 0, &plan, 1);
    lpqc_mask_sum_shares(m, value, p + d);
    lpqc_mask_copy(m, out, value + p * mask_pitch(m), d);
    lpqc_mask_release(m, value);
}

void lpqc_mask_check_equal(masker *m, word *bad, word *x, poly expected, uint32_t bits) {
    word *const spare = mask_take_bits(m, 1), *const planes =
                                                  lpqc_mask_take_words(m, (size_t)bits * m->words);
    poly_slice(m->ctx, planes, m->words, bits, expected, &(const poly_rounding){0, 1, 0, 0});
    lpqc_call_wait(m->ctx);
    for (size_t j = 0; j < bits; j++, x += mask_pitch(m)) {
        lpqc_row_xor(x, x, planes + j * m->words, m->words);
        add_failures(m, bad, x, spare);
    }
    m->top = spare;
}
