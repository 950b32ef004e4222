/* Fast paths for rejection sampling, which shows which candidates it skips, and nothing of those
 * that it keeps. */
#include "backends/portable/codec.h"
#include "backends/portable/sponge.h"

/* Three words hold eight candidates of 12 bits, or four of 24. */
#define GROUP_LEN (3 * sizeof(word))

/* A block of SHAKE128. */
#define MOST_LEN 168U

/* A 64-bit CPU would mispredict the branch, so it stores them all, and the next overwrites a
 * reject. */
INLINE uint8_t *keep_if_below(uint8_t *dst, uint32_t x, uint32_t bound, const int narrow) {
    const uint32_t kept = is_kept(x, bound);
    if (kept || sizeof(void *) > 4) {
        if (narrow) {
            *(uint16_t *)dst = (uint16_t)x;
        } else {
            *(uint32_t *)dst = x;
        }
        dst += kept * (narrow ? sizeof(uint16_t) : sizeof(uint32_t));
    }
    return dst;
}

/* The Cortex-M4 has this in assembly. */
MAYBE_UNUSED INLINE void keep_groups(uniform_run *run, const int narrow) {
    const uint32_t bound = run->bound, mask = narrow ? low_bits(12) : run->mask;
    const uint8_t *const last_dst = run->last_dst, *const in_end = run->in_end;
    const uint8_t *in = run->in;
    uint8_t *dst = run->dst;
    do {
        uint32_t x[4], second[4];
        split(x, (const word *)in);
        EACH_OF_4(second[i] = narrow ? staged(x[i] >> 12) : 0);
        EACH_OF_4(dst = keep_if_below(dst, x[i] & mask, bound, narrow);
                  dst = narrow ? keep_if_below(dst, second[i] & mask, bound, narrow) : dst);
        in += GROUP_LEN;
    } while (in != in_end && dst <= last_dst);
    run->in = in;
    run->dst = dst;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the run. */
INLINE void uniform(uint8_t *start, size_t count, lpqc_sponge_ *sponge, uint32_t bound,
                    uint32_t mask, const int narrow) {
    const size_t size = narrow ? sizeof(uint16_t) : sizeof(uint32_t);
    const uint8_t *const end = start + count * size;
    uint32_t buffer[MOST_LEN / sizeof(word)];
    uniform_run run = {start, end - 4 * sizeof(word), NULL, NULL, bound, mask};
    while (run.dst != end) {
        /* The block's whole groups, but no more than will most likely do. 171 / 2^11 is 1 / 12. */
        const size_t left = lpqc_sponge_refill(sponge) * 171 >> 11;
        const size_t wanted = ((size_t)(end - run.dst) / size + 7) / 8 * 2;
        const size_t groups = left == 0 ? 1 : left < wanted ? left : wanted;
        run.in = (const uint8_t *)lpqc_sponge_take(sponge, buffer, groups * GROUP_LEN);
        run.in_end = run.in + groups * GROUP_LEN;
        if (run.dst <= run.last_dst) {
            ON_CORTEX_M4((narrow ? lpqc_m4_keep_12 : lpqc_m4_keep_24)(&run),
                         keep_groups(&run, narrow));
        }
        for (const uint8_t *in = run.in; in != run.in_end && run.dst != end; in += 3) {
            const uint32_t x = in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16;
            run.dst = keep_if_below(run.dst, x & mask, bound, narrow);
            if (narrow && run.dst != end) {
                run.dst = keep_if_below(run.dst, x >> 12, bound, narrow);
            }
        }
    }
}

void lpqc_uniform_12(uint16_t *dst, size_t count, lpqc_sponge_ *sponge, uint32_t bound) {
    uniform((uint8_t *)dst, count, sponge, bound, low_bits(12), 1);
}

void lpqc_uniform_24(uint32_t *dst, size_t count, lpqc_sponge_ *sponge, uint32_t bound,
                     uint32_t bits) {
    uniform((uint8_t *)dst, count, sponge, bound, low_bits(bits), 0);
}

void lpqc_uniform_4(uint32_t *dst, size_t count, lpqc_sponge_ *sponge, uint32_t bound) {
    uint8_t *next = (uint8_t *)dst;
    const uint8_t *const end = (const uint8_t *)(dst + count);
    uint32_t buffer[MOST_LEN / sizeof(word)];
    while (next != end) {
        /* Two candidates for each that is wanted, in whole lanes. */
        const size_t wanted = ((size_t)(end - next) / sizeof *dst + 7) & ~(size_t)7;
        const size_t left = lpqc_sponge_refill(sponge), len = wanted < left ? wanted : left;
        const word *in = lpqc_sponge_take(sponge, buffer, len);
        const word *const stop = in + len / sizeof(word);
        for (; in != stop && (size_t)(end - next) >= 8 * sizeof *dst; in++) {
            uint32_t x[8];
            const uint32_t fields = *in;
            STAGE(x, fields >> 4 * i);
            STAGE(x + 4, fields >> (16 + 4 * i));
            EACH_OF_4(next = keep_if_below(next, x[i] & 15, bound, 0));
            EACH_OF_4(next = keep_if_below(next, x[4 + i] & 15, bound, 0));
        }
        for (size_t at = 0; in + at / 32 != stop && next != end; at += 4) {
            next = keep_if_below(next, in[at / 32] >> at % 32 & 15, bound, 0);
        }
    }
}

void lpqc_uniform_16(uint16_t *dst, size_t count, lpqc_sponge_ *sponge, uint32_t bound,
                     uint32_t offset) {
    const uint16_t *const end = dst + count;
    uint32_t buffer[MOST_LEN / sizeof(word)];
    while (dst != end) {
        /* Whole lanes, even if the last few fields then go unused. */
        const size_t left = lpqc_sponge_refill(sponge) / 2,
                     wanted = ((size_t)(end - dst) + 3) & ~3U;
        const size_t fields = wanted < left ? wanted : left;
        const half_word *in = (const half_word *)lpqc_sponge_take(sponge, buffer, 2 * fields);
        const half_word *const stop = in + fields;
        const size_t sure = (fields < (size_t)(end - dst) ? fields : (size_t)(end - dst)) & ~3U;
#ifdef LPQC_CORTEX_M4
        dst = lpqc_m4_keep_below(dst, in, sure, bound, offset);
        in += sure;
#else
        for (const half_word *const sure_end = in + sure; in != sure_end; in += 4) {
            uint32_t x[4];
            STAGE(x, in[i]);
            EACH_OF_4(*dst = (uint16_t)(x[i] + offset), dst += is_kept(x[i], bound));
        }
#endif
        for (; in != stop && dst != end; in++) {
            *dst = (uint16_t)(*in + offset);
            dst += is_kept(*in, bound);
        }
    }
}
