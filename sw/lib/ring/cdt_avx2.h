/* The counting of ring/cdt.c for AVX2_STEP samples at once, on an x86-64 that has AVX2. */
#ifndef LPQC_CDT_AVX2_H
#define LPQC_CDT_AVX2_H

#include "base/words.h"
#include "ring/cdt.h"

#define AVX2_STEP ((size_t)32)

typedef uint32_t vector __attribute__((vector_size(32)));
typedef int32_t signed_vector __attribute__((vector_size(32)));

/* A comparison takes no branch, and gives -1 or 0. It is signed, so both sides have their top bit
 * inverted. */
#define TOP_BIT 0x80000000U
#define BELOW(a, b) ((vector)((signed_vector)(a) < (signed_vector)(b)))

/* Word w of sample i is in[i * step + w * word_step]. */
__attribute__((target("avx2"))) static NOINLINE void
sample_with_avx2(int16_t *out, const lpqc_gaussian *table, const uint32_t *in, size_t step,
                 size_t word_step) {
    vector samples[GAUSSIAN_MAX_WORDS][4], counts[4] = {{0}}, signs[4] = {{0}};
    const uint32_t *rows = table->rows;
    for (size_t top = 0; top < table->words; top++) {
        const gaussian_limb limb = table->limbs[top];
        for (size_t i = 0; i < 4; i++) {
            const uint32_t *const u = in + limb.index * word_step + 8 * i * step;
            const vector words = {u[0],        u[step],     u[2 * step], u[3 * step],
                                  u[4 * step], u[5 * step], u[6 * step], u[7 * step]};
            samples[top][i] = (~words & limb.mask) ^ TOP_BIT;
            signs[i] = 0U - ((words & ~limb.mask) >> 31);
        }
        /* The shorter rows are zero here, so they lie above V only if it is too. */
        EACH_OF_4(counts[i] &= (vector)(samples[top][i] == TOP_BIT));
        for (size_t pair = 0; pair < limb.pairs; pair++) {
            vector first[4] = {{0}}, second[4] = {{0}};
            for (size_t at = 0; at <= top; at++, rows += 2) {
                EACH_OF_4(first[i] = BELOW(samples[at][i], (rows[0] ^ TOP_BIT) - first[i]));
                EACH_OF_4(second[i] = BELOW(samples[at][i], (rows[1] ^ TOP_BIT) - second[i]));
            }
            EACH_OF_4(counts[i] -= first[i] + second[i]);
        }
    }
    typedef int16_t shorts __attribute__((vector_size(16), aligned(2), may_alias));
    EACH_OF_4(((shorts *)out)[i] =
                  __builtin_convertvector((counts[i] ^ signs[i]) - signs[i], shorts));
}

#endif
