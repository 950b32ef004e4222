#include "math/masking/rows.h"

#ifndef ROWS_IN_ASSEMBLY
#if defined(__riscv) && defined(__has_attribute)
#if __has_attribute(zero_call_used_regs)
#define PRIMITIVE HOT NOINLINE __attribute__((zero_call_used_regs("used-gpr")))
#endif
#endif
#ifndef PRIMITIVE
#define PRIMITIVE HOT NOINLINE
#endif

/* A value that the compiler must compute as it is written, and in its place. */
INLINE uint32_t held(uint32_t value) {
#ifdef __GNUC__
    __asm__ volatile("" : "+r"(value));
    return value;
#else
    return opaque(value);
#endif
}

#define EACH_OF_2(...)                                                                             \
    do {                                                                                           \
        WITH_I(0, __VA_ARGS__) WITH_I(1, __VA_ARGS__)                                              \
    } while (0)

#define ROW_OPERATION(name, operator)                                                              \
    PRIMITIVE void name(word *out, const word *a, const word *b, size_t words) {                   \
        const word *const end = a + words;                                                         \
        do {                                                                                       \
            uint32_t x[4], y[4];                                                                   \
            EACH_OF_4(x[i] = held(a[i]));                                                          \
            EACH_OF_4(y[i] = held(b[i]));                                                          \
            EACH_OF_4(out[i] = held(x[i] operator y[i]));                                          \
            out += ROW_STEP, a += ROW_STEP, b += ROW_STEP;                                         \
        } while (a != end);                                                                        \
    }

ROW_OPERATION(lpqc_row_xor, ^)
ROW_OPERATION(lpqc_row_and, &)
ROW_OPERATION(lpqc_row_or, |)

PRIMITIVE void lpqc_row_flip(word *out, const word *a, uint32_t constant, size_t words) {
    const word *const end = a + words;
    do {
        uint32_t x[4];
        EACH_OF_4(x[i] = held(a[i]));
        EACH_OF_4(out[i] = held(x[i] ^ constant));
        out += ROW_STEP, a += ROW_STEP;
    } while (a != end);
}

PRIMITIVE static void half_add(word *x, word *next, const word *carry, size_t words) {
    const word *const end = x + words;
    do {
        uint32_t a[4], c[4];
        EACH_OF_4(a[i] = held(x[i]));
        EACH_OF_4(c[i] = held(carry[i]));
        EACH_OF_4(next[i] = held(a[i] & c[i]));
        EACH_OF_4(x[i] = held(a[i] ^ c[i]));
        x += ROW_STEP, next += ROW_STEP, carry += ROW_STEP;
    } while (x != end);
}

INLINE void cross_two(word *out, const word *a, const word *b, const word *r) {
    uint32_t x[2], y[2], mask[2], sum[2];
    EACH_OF_2(mask[i] = held(r[i]));
    EACH_OF_2(y[i] = held(b[i]));
    EACH_OF_2(y[i] = held(y[i] ^ mask[i]));
    EACH_OF_2(x[i] = held(a[i]));
    EACH_OF_2(sum[i] = held(out[i]));
    EACH_OF_2(y[i] = held(y[i] & x[i]));
    EACH_OF_2(x[i] = held(~x[i]));
    EACH_OF_2(x[i] = held(x[i] & mask[i]));
    EACH_OF_2(x[i] = held(x[i] ^ y[i]));
    EACH_OF_2(out[i] = held(sum[i] ^ x[i]));
}

PRIMITIVE void lpqc_row_cross(word *out, const word *a, const word *b, const word *r,
                              size_t words) {
    const word *const end = a + words;
    do {
        cross_two(out, a, b, r);
        cross_two(out + 2, a + 2, b + 2, r + 2);
        out += ROW_STEP, a += ROW_STEP, b += ROW_STEP, r += ROW_STEP;
    } while (a != end);
}

void lpqc_row_and_cross(word *out, const word *a, const word *b, const word *other, const word *r,
                        size_t words) {
    lpqc_row_and(out, a, b, words);
    lpqc_row_cross(out, a, other, r, words);
}

void lpqc_row_or_cross(word *out, const word *a, const word *b, const word *other, const word *r,
                       size_t words) {
    lpqc_row_or(out, a, b, words);
    lpqc_row_cross(out, a, other, r, words);
}

void lpqc_row_carry_cross(word *next, const word *carry, word *x, const word *other, const word *r,
                          size_t words) {
    half_add(x, next, carry, words);
    lpqc_row_cross(next, carry, other, r, words);
}

void lpqc_row_sum_cross(word *next, const word *carry, word *x, const word *other, const word *r,
                        size_t words) {
    half_add(x, next, carry, words);
    lpqc_row_cross(next, x, other, r, words);
}

PRIMITIVE void lpqc_row_rotate(word *out, const word *a, uint32_t distance, size_t words) {
    const uint32_t right = distance & 31, left = (32 - right) & 31;
    for (size_t at = 0; at < words; at += ROW_STEP) {
        uint32_t x[4];
        EACH_OF_4(x[i] = held(a[(at + i + distance / 32) & (words - 1)]));
        EACH_OF_4(out[at + i] = held(x[i] >> right | x[i] << left));
    }
}

PRIMITIVE void lpqc_row_gather(word *out, const word *a, const uint8_t *lanes, const uint8_t *turns,
                               size_t count) {
    for (; count != 0; count--, lanes++, out += 2) {
        const word *const lane = a + (size_t)2 * *lanes;
        const uint32_t swapped = turns[*lanes] >> 5, left = turns[*lanes] & 31;
        uint32_t x[2];
        EACH_OF_2(x[i] = held(lane[i ^ swapped]));
        EACH_OF_2(out[i] = held(x[i] << left | x[1 - i] >> 1 >> (31 - left)));
    }
}

PRIMITIVE void lpqc_row_move(uint8_t *out, const uint8_t *in, size_t len) {
    for (size_t i = 0; i != len; i++) {
        out[i] = (uint8_t)held(in[i]);
    }
}
#endif
