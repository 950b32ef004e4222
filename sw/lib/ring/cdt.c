/* T <= U just when V < 2^bits - T, for the complement V of U. In that form the tail's rows are
 * short, and a limb takes an addition and a comparison. Four samples meet two rows at a time. */
#include "ring/cdt.h"

#include "base/words.h"
#include "ring/control.h"
#include "ring/view.h"

/* Without optimisation, the vectors' frame would outgrow the wipe of the stack. */
#if defined(__x86_64__) && defined(__ELF__) && defined(__OPTIMIZE__) && __STDC_HOSTED__ &&         \
    (__GNUC__ >= 9 || defined(__clang__))
#include "ring/cdt_avx2.h"
#endif

/* Adds to each count the number of rows above that sample's low `width` limbs. */
static NOINLINE void count_rows(uint32_t counts[4], const uint32_t *samples, const uint32_t *rows,
                                size_t width, size_t pairs) {
    const uint32_t *const samples_end = samples + 4 * width;
    uint32_t sums[4];
    STAGE(sums, counts[i]);
    for (const uint32_t *const end = rows + 2 * width * pairs; rows != end;) {
        uint32_t v[4], first[4], second[4];
        uint32_t a = staged(rows[0]), b = staged(rows[1]);
        STAGE(v, samples[i]);
        rows += 2;
        STAGE(first, is_less(v[i], a));
        STAGE(second, is_less(v[i], b));
        for (const uint32_t *limb = samples + 4; limb != samples_end; limb += 4, rows += 2) {
            a = staged(rows[0]), b = staged(rows[1]);
            STAGE(v, limb[i]);
            STAGE(first, is_less(v[i], a + first[i]));
            STAGE(second, is_less(v[i], b + second[i]));
        }
        STAGE(sums, sums[i] + first[i] + second[i]);
    }
    EACH_OF_4(counts[i] = sums[i]);
}

/* The same for a width of 2, which most rows have, and at which the samples fit in registers. */
static NOINLINE void count_rows_of_two(uint32_t counts[4], const uint32_t *samples,
                                       const uint32_t *rows, size_t pairs) {
    uint32_t sums[4], low[4], high[4];
    STAGE(sums, counts[i]);
    STAGE(low, samples[i]);
    STAGE(high, samples[4 + i]);
    const uint32_t *const end = rows + 4 * pairs;
    do { /* At -Os a `for` would take two jumps in each turn. */
        uint32_t limbs[4];
        STAGE(limbs, rows[i]);
        STAGE(sums, sums[i] + is_less(high[i], limbs[2] + is_less(low[i], limbs[0])));
        STAGE(sums, sums[i] + is_less(high[i], limbs[3] + is_less(low[i], limbs[1])));
        rows += 4;
    } while (rows != end);
    EACH_OF_4(counts[i] = sums[i]);
}

/* Word w of sample i is in[i * step + w * word_step]. */
static void sample(int16_t *out, size_t count, const lpqc_gaussian *table, const uint32_t *in,
                   size_t step, size_t word_step) {
    const size_t words = table->words;
    const gaussian_limb *const top = &table->limbs[words - 1];
#ifdef AVX2_STEP
    for (; count >= AVX2_STEP && __builtin_cpu_supports("avx2"); count -= AVX2_STEP) {
        sample_with_avx2(out, table, in, step, word_step);
        out += AVX2_STEP, in += AVX2_STEP * step;
    }
#endif
    for (const int16_t *const end = out + count; out != end; out += 4, in += 4 * step) {
        uint32_t samples[4 * GAUSSIAN_MAX_WORDS], counts[4] = {0}, signs[4];
        const uint32_t *rows = table->rows;
        for (size_t width = 1; width <= words; width++) {
            const gaussian_limb limb = table->limbs[width - 1];
            const uint32_t *const from = in + limb.index * word_step;
            uint32_t *const v = samples + 4 * (width - 1);
            EACH_OF_4(v[i] = ~from[i * step] & limb.mask);
            /* The shorter rows are zero here, so they lie above V only if it is too. */
            EACH_OF_4(counts[i] &= 0U - is_less(v[i], 1));
            if (width == 2 && limb.pairs != 0) {
                count_rows_of_two(counts, samples, rows, limb.pairs);
            } else {
                count_rows(counts, samples, rows, width, limb.pairs);
            }
            rows += 2 * width * limb.pairs;
        }
        const uint32_t *const from = in + top->index * word_step;
        EACH_OF_4(signs[i] = opaque(0U - ((from[i * step] & ~top->mask) >> 31)));
        EACH_OF_4(out[i] = (int16_t)((counts[i] ^ signs[i]) - signs[i]));
    }
}

void lpqc_gaussian_sample(int16_t *out, size_t count, const lpqc_gaussian *table,
                          const uint32_t *in) {
    sample(out, count, table, in, table->words, 1);
}

void lpqc_generic_cdt_decode(lpqc_context *ctx, int16_t *out, size_t count,
                             const lpqc_gaussian *table, const uint32_t *in, size_t apart) {
    lpqc_call_wait(ctx);
    sample(out, count, table, in, apart == 1 ? table->words : 1, apart);
    lpqc_wipe_stack();
}

/* One digit, a block at a time. */
static NOINLINE void fill(lpqc_context *ctx, poly dst, const lpqc_gaussian *table) {
    static const poly_format whole = {.layout = FORMAT_PACKED(32)};
    const uint32_t q = ctx->ring_->q;
    ring_view view;
    const uint32_t blocks = lpqc_view_open(ctx, &view, GAUSSIAN_BLOCK, q);
    uint32_t words[2 * GAUSSIAN_BLOCK];
    for (poly block = dst * blocks; block < (dst + 1) * blocks; block++) {
        int16_t samples[GAUSSIAN_BLOCK];
        sponge_squeeze(ctx, (uint8_t *)words, sizeof words);
        lpqc_call_wait(ctx);
        sample(samples, GAUSSIAN_BLOCK, table, words, 1, GAUSSIAN_BLOCK);
        for (size_t at = 0; at != GAUSSIAN_BLOCK; at += 4) {
            uint32_t x[4];
            STAGE(x, (uint32_t)samples[at + i]);
            lift(x, q);
            EACH_OF_4(words[at + i] = x[i]);
        }
        poly_decode(ctx, block, &whole, (uint8_t *)words);
    }
    lpqc_call_wait(ctx);
    lpqc_view_close(ctx, &view);
}

void lpqc_generic_cdt_digits(lpqc_context *ctx, poly dst, const lpqc_gaussian *gaussian,
                             uint32_t first, uint32_t count) {
    uint32_t weight = 1;
    for (uint32_t digit = first; digit < first + count; digit++) {
        if (digit == first) {
            fill(ctx, dst, gaussian);
        } else {
            weight = gaussian_times(weight, gaussian->radices[digit - 1], ctx->ring_->q);
            fill(ctx, spare_slot(ctx), gaussian);
            poly_add_scaled(ctx, dst, dst, spare_slot(ctx), weight);
        }
    }
    lpqc_wipe_stack();
}
