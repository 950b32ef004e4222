/* Table sampling on the lanes: one row at a time against a whole piece of a polynomial.
 *
 * T <= U just when U + (2^bits - T) carries out of its top limb. Each limb of U has a plane in the
 * memory behind the scheme's slots. ADD adds the carry to a plane, and ROUND adds the row's limb
 * and keeps the next carry: two instructions for each limb of each row. The modulus is 2^32 - 1, at
 * which R is 1. Only the table reaches the operands. */
#include "backends/engine/backend.h"

#ifdef LPQC_ENGINE
#include "backends/engine/driver.h"
#include "base/words.h"
#include "ring/control.h"

#define ALL_ONES 0xFFFFFFFFU
#define BLOCK_LEN (GAUSSIAN_BLOCK * sizeof(uint32_t))
#define BLOCK_GRANULES (GAUSSIAN_BLOCK / ENGINE_GRANULE)

enum { CARRY, COUNT, SIGN, LIMBS };

typedef struct {
    lpqc_context *ctx;
    uint32_t start, step; /* of the planes, in granules */
    uint32_t count;       /* the granules of each that are in use */
} planes;

/* The longest planes that fit, halving from `granules`. Their step is 0 if not even a block does.
 */
static planes lay_out(lpqc_context *ctx, uint32_t granules, uint32_t limbs) {
    const uint32_t capability = ctx->backend_.engine_.capability_;
    const uint32_t start = ctx->polys_ * ctx->backend_.engine_.granules_;
    const uint32_t room = (1U << CAPABILITY_COEFFICIENTS(capability)) / ENGINE_GRANULE - start;
    while ((LIMBS + limbs) * granules > room) {
        granules = granules / 2 & ~(BLOCK_GRANULES - 1);
    }
    return (planes){ctx, start, CAPABILITY_WIDTH(capability) == 32 ? granules : 0, granules};
}

INLINE uint32_t at(const planes *p, uint32_t plane) {
    return p->start + plane * p->step;
}

/* d = (a factor + bias) >> shift. */
static void shift_sum(const planes *p, uint32_t d, uint32_t a, uint32_t factor_of_a, uint32_t bias,
                      uint32_t shift) {
    engine_pay(p->ctx, put_round(engine_base(p->ctx), ROUND_SHIFT(shift), p->count, at(p, d),
                                 at(p, a), factor_of_a, 0, bias));
}

/* ALL_ONES is its own reciprocal, and a modulus of 0 needs none. */
static void work_modulo(const planes *p, uint32_t q) {
    engine_pay(p->ctx, put_ring(engine_base(p->ctx), q, ALL_ONES));
}

/* A 32-bit limb leaves no room for a carry, so its upper half is folded down by 2, and a row's limb
 * makes up for that. The generator keeps rows away from the fold. */
static void fold(const planes *p, uint32_t plane) {
    shift_sum(p, plane, plane, ALL_ONES - 1, ALL_ONES, 32);
    shift_sum(p, plane, plane, ALL_ONES - 1, ALL_ONES, 32);
}

INLINE uint32_t bias_of(uint32_t row, uint32_t is_folded) {
    return row + 2 * (is_folded & ~row >> 31);
}

/* COUNT += the carries out of the rows whose highest limb is `top`. With short planes the lanes
 * wait for this loop, so it calls nothing. */
static NOINLINE void add_carries(const planes *p, const gaussian_limb *limbs, size_t top,
                                 const uint32_t *rows) {
    const uintptr_t base = engine_base(p->ctx);
    const uint32_t count = p->count, step = p->step, carry = at(p, CARRY), lowest = at(p, LIMBS);
    const uint32_t counted = at(p, COUNT);
    for (uint32_t index = 0; index < 2 * limbs[top].pairs; index++) {
        const uint32_t *row = rows + (index & ~1U) * (top + 1) + (index & 1);
        if (row[2 * top] == 0) {
            break;
        }
        uint32_t source = lowest, next = lowest;
        for (const gaussian_limb *limb = limbs; limb <= limbs + top; limb++, row += 2) {
            const uint32_t is_folded = limb->mask >> 31, is_top = limb == limbs + top;
            const uint32_t words = put_round(base, ROUND_SHIFT(31 + is_folded), count, carry,
                                             source, 1, 0, bias_of(*row, is_folded));
            next += step;
            engine_pay(p->ctx, words + put_add(base, 0, count, is_top ? counted : carry, carry,
                                               is_top ? counted : next, 1));
            source = carry;
        }
    }
}

/* COUNT = the magnitudes of the numbers in the planes from LIMBS on. */
static void count_rows(const planes *p, const lpqc_gaussian *table) {
    const uint32_t *rows = table->rows;
    work_modulo(p, ALL_ONES);
    shift_sum(p, COUNT, LIMBS, 1, 0, 32);
    for (uint32_t top = 0; top < table->words; top++) {
        const uint32_t is_folded = table->limbs[top].mask >> 31;
        if (top != 0) {
            /* The shorter rows' carries get through this limb only if it is all ones. */
            shift_sum(p, CARRY, LIMBS + top, 1, bias_of(1, is_folded), 31 + is_folded);
            engine_pay(p->ctx, put_multiply(engine_base(p->ctx), 0, p->count, at(p, COUNT),
                                            at(p, COUNT), at(p, CARRY)));
        }
        add_carries(p, table->limbs, top, rows);
        rows += (size_t)2 * (top + 1) * table->limbs[top].pairs;
    }
}

/* From whole words to limbs, modulo 0. The top word's spare bit is the sign. */
static void trim(const planes *p, const lpqc_gaussian *table) {
    const uint32_t last = table->words - 1;
    shift_sum(p, SIGN, LIMBS + last, 1, 0, 31 + (table->limbs[last].mask >> 31));
    for (uint32_t i = 0; i <= last; i++) {
        if (table->limbs[i].mask == ALL_ONES) {
            fold(p, LIMBS + i);
        } else if (i == last) {
            shift_sum(p, LIMBS + i, LIMBS + i, 2, 0, 0);
            shift_sum(p, LIMBS + i, LIMBS + i, 1, 0, 1);
        }
    }
}

/* Granule `dst` on =, or +=, COUNT with its SIGN, times a weight w; it takes w R and -2 w R^2. */
static void apply_sign(const planes *p, uint32_t dst, uint32_t once, uint32_t minus_twice,
                       uint32_t mode) {
    const uintptr_t base = engine_base(p->ctx);
    const uint32_t sign = at(p, SIGN);
    const uint32_t words = put_scale(base, 0, p->count, sign, sign, minus_twice, once);
    engine_pay(p->ctx, words + put_multiply(base, multiply_options(mode), p->count, dst,
                                            at(p, COUNT), sign));
}

/* Only the top word keeps a bit that its limb does not use. */
static uint32_t limb_fields(const lpqc_gaussian *table, uint32_t limb) {
    return ENGINE_FIELDS(limb + 1 == table->words ? 32 : 31 + (table->limbs[limb].mask >> 31), 32);
}

static void load_sponge(const planes *p, const lpqc_gaussian *table) {
    work_modulo(p, 0);
    for (uint32_t granule = 0; granule < p->step; granule += BLOCK_GRANULES) {
        for (uint32_t limb = 0; limb < 2; limb++) {
            engine_pay(p->ctx,
                       put_sample(engine_base(p->ctx), limb_fields(table, limb),
                                  at(p, LIMBS + limb) + granule, BLOCK_GRANULES, BLOCK_LEN, 0, 0));
        }
    }
    trim(p, table);
}

void lpqc_engine_cdt_digits(lpqc_context *ctx, poly dst, const lpqc_gaussian *gaussian,
                            uint32_t first, uint32_t count) {
    const uint32_t granules = engine_count(ctx), q = ctx->ring_->q;
    const planes p = lay_out(ctx, granules, 2);
    uint32_t once = ctx->ring_->r, twice = gaussian_times(ctx->ring_->r_squared, 2, q);
    if (p.step == 0) {
        call_fail(ctx, LPQC_ERR_CAPACITY);
        return;
    }
    for (uint32_t digit = first; digit < first + count; digit++) {
        for (uint32_t done = 0; done < granules; done += p.step) {
            load_sponge(&p, gaussian);
            count_rows(&p, gaussian);
            lpqc_engine_change_ring(ctx);
            apply_sign(&p, dst * granules + done, once, twice != 0 ? q - twice : 0,
                       digit == first ? POLY_SET : POLY_ADD);
        }
        once = gaussian_times(once, gaussian->radices[digit], q);
        twice = gaussian_times(twice, gaussian->radices[digit], q);
    }
}

/* One word of each of a block's samples. */
static NOINLINE void gather(uint32_t *out, const uint32_t *in, size_t words) {
    for (const uint32_t *const end = out + GAUSSIAN_BLOCK; out != end; out += 4) {
        uint32_t x[4];
        EACH_OF_4(x[i] = staged(*in), in += words);
        EACH_OF_4(out[i] = x[i]);
    }
}

/* The codec cannot skip words, so the CPU sorts them: into one buffer while it reads the other. */
static void load_words(const planes *p, const lpqc_gaussian *table, const uint32_t *in) {
    const size_t words = table->words;
    uint32_t buffers[2][GAUSSIAN_BLOCK], turn = 0;
    work_modulo(p, 0);
    for (uint32_t granule = 0; granule < p->count; granule += BLOCK_GRANULES) {
        for (uint32_t limb = 0; limb < words; limb++, turn ^= 1) {
            gather(buffers[turn], in + table->limbs[limb].index, words);
            lpqc_engine_await(p->ctx, 1);
            engine_pay(p->ctx,
                       put_decode(engine_base(p->ctx), limb_fields(table, limb),
                                  at(p, LIMBS + limb) + granule, BLOCK_GRANULES, BLOCK_LEN, 0, 0,
                                  engine_address(p->ctx, buffers[turn], BLOCK_LEN, LEND_INPUT)));
        }
        in += GAUSSIAN_BLOCK * words;
    }
    lpqc_engine_await(p->ctx, 1);
    trim(p, table);
    lpqc_wipe(buffers, sizeof buffers);
}

static void load_planes(const planes *p, const lpqc_gaussian *table, const uint32_t *in,
                        size_t apart) {
    const uint32_t len = p->count * ENGINE_GRANULE * (uint32_t)sizeof *in;
    work_modulo(p, 0);
    for (uint32_t limb = 0; limb < table->words; limb++) {
        const uint32_t address =
            engine_lend(p->ctx, in + table->limbs[limb].index * apart, len, LEND_INPUT);
        engine_pay(p->ctx, put_decode(engine_base(p->ctx), limb_fields(table, limb),
                                      at(p, LIMBS + limb), p->count, len, 0, 0, address));
    }
    trim(p, table);
}

void lpqc_engine_cdt_decode(lpqc_context *ctx, int16_t *out, size_t count,
                            const lpqc_gaussian *table, const uint32_t *in, size_t apart) {
    uint32_t left = (uint32_t)(count / ENGINE_GRANULE);
    planes p = lay_out(ctx, left, table->words);
    if (p.step == 0) {
        lpqc_generic_cdt_decode(ctx, out, count, table, in, apart);
        return;
    }
    lpqc_engine_wait(ctx);
    while (left != 0) {
        p.count = left < p.step ? left : p.step;
        const size_t taken = (size_t)p.count * ENGINE_GRANULE;
        if (apart == 1) {
            load_words(&p, table, in);
            in += taken * table->words;
        } else {
            load_planes(&p, table, in, apart);
            in += taken;
        }
        count_rows(&p, table);
        apply_sign(&p, at(&p, CARRY), 1, ALL_ONES - 2, POLY_SET);
        engine_pay(ctx, put_encode(engine_base(ctx), ENCODE_FLIP | ENCODE_BITS(16), at(&p, CARRY),
                                   p.count, engine_lend(ctx, out, taken * sizeof *out, LEND_OUTPUT),
                                   ALL_ONES - 0x8000));
        out += taken, left -= p.count;
    }
    lpqc_engine_change_ring(ctx);
    lpqc_engine_wait(ctx);
}
#endif
