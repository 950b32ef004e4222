/* Generated from rtl/registers.toml and rtl/instructions.toml by `make generate`.
 *
 * Each function writes one instruction to the queue, and returns its number of words.
 * `options` is an OR of the macros before it. Every operand must fit its field. */
/* clang-format off */
#ifndef LPQC_INSTRUCTIONS_H
#define LPQC_INSTRUCTIONS_H

#include "base/inline.h"
#include "engine/port.h"
#include "engine/registers.h"

#define LONGEST_INSTRUCTION 6U

INLINE uint32_t put_ring(uintptr_t base, uint32_t modulus, uint32_t reciprocal) {
    lpqc_port_write(base, REG_INSTRUCTION, 1U);
    lpqc_port_write(base, REG_OPERAND, modulus);
    lpqc_port_write(base, REG_OPERAND, reciprocal);
    return 3;
}

INLINE uint32_t put_wipe(uintptr_t base) {
    lpqc_port_write(base, REG_INSTRUCTION, 2U);
    return 1;
}

#define ABSORB_START (1U << 6)
#define ABSORB_FINISH (1U << 7)
#define ABSORB_TAIL_BYTES(value) ((uint32_t)(value) << 8)
#define ABSORB_RATE(value) ((uint32_t)(value) << 11)
#define ABSORB_WHOLE (1U << 16)
#define ABSORB_COUNTED (1U << 17)
#define ABSORB_SUFFIX(value) ((uint32_t)(value) << 18)
INLINE uint32_t put_absorb(uintptr_t base, uint32_t options, uint32_t address, uint32_t length, uint32_t tail) {
    lpqc_port_write(base, REG_INSTRUCTION, 8U | options);
    lpqc_port_write(base, REG_OPERAND, address);
    lpqc_port_write(base, REG_OPERAND, length);
    lpqc_port_write(base, REG_OPERAND, tail);
    return 4;
}

#define SQUEEZE_COMPARE (1U << 8)
#define SQUEEZE_FLAG(value) ((uint32_t)(value) << 14)
INLINE uint32_t put_squeeze(uintptr_t base, uint32_t options, uint32_t address, uint32_t length) {
    lpqc_port_write(base, REG_INSTRUCTION, 9U | options);
    lpqc_port_write(base, REG_OPERAND, address);
    lpqc_port_write(base, REG_OPERAND, length);
    return 3;
}

#define LOAD_RATE(value) ((uint32_t)(value) << 11)
#define LOAD_POSITION(value) ((uint32_t)(value) << 18)
INLINE uint32_t put_load(uintptr_t base, uint32_t options, uint32_t address) {
    lpqc_port_write(base, REG_INSTRUCTION, 10U | options);
    lpqc_port_write(base, REG_OPERAND, address);
    return 2;
}

INLINE uint32_t put_store(uintptr_t base, uint32_t address) {
    lpqc_port_write(base, REG_INSTRUCTION, 11U);
    lpqc_port_write(base, REG_OPERAND, address);
    return 2;
}

#define BLANK_FLAG(value) ((uint32_t)(value) << 14)
INLINE uint32_t put_blank(uintptr_t base, uint32_t options, uint32_t address, uint32_t length) {
    lpqc_port_write(base, REG_INSTRUCTION, 12U | options);
    lpqc_port_write(base, REG_OPERAND, address);
    lpqc_port_write(base, REG_OPERAND, length);
    return 3;
}

#define DECODE_NEGATE (1U << 6)
#define DECODE_FLIP (1U << 7)
#define DECODE_BINOMIAL (1U << 8)
#define DECODE_REJECT (1U << 9)
#define DECODE_CHECK (1U << 10)
#define DECODE_RESUME (1U << 11)
#define DECODE_PARTIAL (1U << 12)
#define DECODE_TO_TABLE (1U << 13)
#define DECODE_FLAG(value) ((uint32_t)(value) << 14)
#define DECODE_BITS(value) ((uint32_t)(value) << 17)
#define DECODE_SHARE(value) ((uint32_t)(value) << 23)
#define DECODE_STRIDE(value) ((uint32_t)(value) << 25)
INLINE uint32_t put_decode(uintptr_t base, uint32_t options, uint32_t d, uint32_t count, uint32_t length, uint32_t offset, uint32_t bound, uint32_t address) {
    lpqc_port_write(base, REG_INSTRUCTION, 16U | options);
    lpqc_port_write(base, REG_OPERAND, d | count << 21);
    lpqc_port_write(base, REG_OPERAND, length);
    lpqc_port_write(base, REG_OPERAND, offset);
    lpqc_port_write(base, REG_OPERAND, bound);
    lpqc_port_write(base, REG_OPERAND, address);
    return 6;
}

#define SAMPLE_NEGATE (1U << 6)
#define SAMPLE_FLIP (1U << 7)
#define SAMPLE_BINOMIAL (1U << 8)
#define SAMPLE_REJECT (1U << 9)
#define SAMPLE_CHECK (1U << 10)
#define SAMPLE_RESUME (1U << 11)
#define SAMPLE_PARTIAL (1U << 12)
#define SAMPLE_TO_TABLE (1U << 13)
#define SAMPLE_FLAG(value) ((uint32_t)(value) << 14)
#define SAMPLE_BITS(value) ((uint32_t)(value) << 17)
#define SAMPLE_SHARE(value) ((uint32_t)(value) << 23)
#define SAMPLE_STRIDE(value) ((uint32_t)(value) << 25)
INLINE uint32_t put_sample(uintptr_t base, uint32_t options, uint32_t d, uint32_t count, uint32_t length, uint32_t offset, uint32_t bound) {
    lpqc_port_write(base, REG_INSTRUCTION, 17U | options);
    lpqc_port_write(base, REG_OPERAND, d | count << 21);
    lpqc_port_write(base, REG_OPERAND, length);
    lpqc_port_write(base, REG_OPERAND, offset);
    lpqc_port_write(base, REG_OPERAND, bound);
    return 5;
}

#define ENCODE_NEGATE (1U << 6)
#define ENCODE_FLIP (1U << 7)
#define ENCODE_COMPARE (1U << 8)
#define ENCODE_FLAG(value) ((uint32_t)(value) << 14)
#define ENCODE_BITS(value) ((uint32_t)(value) << 17)
#define ENCODE_SHARE(value) ((uint32_t)(value) << 23)
INLINE uint32_t put_encode(uintptr_t base, uint32_t options, uint32_t a, uint32_t count, uint32_t address, uint32_t offset) {
    lpqc_port_write(base, REG_INSTRUCTION, 18U | options);
    lpqc_port_write(base, REG_OPERAND, a << 10 | count << 21);
    lpqc_port_write(base, REG_OPERAND, address);
    lpqc_port_write(base, REG_OPERAND, offset);
    return 4;
}

#define FEED_NEGATE (1U << 6)
#define FEED_FLIP (1U << 7)
#define FEED_BITS(value) ((uint32_t)(value) << 17)
INLINE uint32_t put_feed(uintptr_t base, uint32_t options, uint32_t a, uint32_t count, uint32_t offset) {
    lpqc_port_write(base, REG_INSTRUCTION, 19U | options);
    lpqc_port_write(base, REG_OPERAND, a << 10 | count << 21);
    lpqc_port_write(base, REG_OPERAND, offset);
    return 3;
}

#define NTT_INVERSE (1U << 6)
#define NTT_BUILT_IN (1U << 11)
#define NTT_LAYERS(value) ((uint32_t)(value) << 12)
INLINE uint32_t put_ntt(uintptr_t base, uint32_t options, uint32_t count, uint32_t d, uint32_t a, uint32_t b, uint32_t root) {
    lpqc_port_write(base, REG_INSTRUCTION, 24U | options | count << 21);
    lpqc_port_write(base, REG_OPERAND, d | a << 10 | b << 20);
    lpqc_port_write(base, REG_OPERAND, root);
    return 3;
}

#define MULTIPLY_ACCUMULATE (1U << 6)
#define MULTIPLY_SUBTRACT (1U << 7)
#define MULTIPLY_PAIRS (1U << 8)
#define MULTIPLY_SWAP (1U << 9)
#define MULTIPLY_FROM_TABLE (1U << 10)
#define MULTIPLY_BUILT_IN (1U << 11)
INLINE uint32_t put_multiply(uintptr_t base, uint32_t options, uint32_t count, uint32_t d, uint32_t a, uint32_t b) {
    lpqc_port_write(base, REG_INSTRUCTION, 25U | options | count << 21);
    lpqc_port_write(base, REG_OPERAND, d | a << 10 | b << 20);
    return 2;
}

#define SCALE_ONCE (1U << 12)
INLINE uint32_t put_scale(uintptr_t base, uint32_t options, uint32_t count, uint32_t d, uint32_t a, uint32_t factor, uint32_t offset) {
    lpqc_port_write(base, REG_INSTRUCTION, 26U | options | count << 21);
    lpqc_port_write(base, REG_OPERAND, d | a << 10);
    lpqc_port_write(base, REG_OPERAND, factor);
    lpqc_port_write(base, REG_OPERAND, offset);
    return 4;
}

#define ADD_SUBTRACT (1U << 7)
#define ADD_ONCE (1U << 12)
INLINE uint32_t put_add(uintptr_t base, uint32_t options, uint32_t count, uint32_t d, uint32_t a, uint32_t b, uint32_t factor) {
    lpqc_port_write(base, REG_INSTRUCTION, 27U | options | count << 21);
    lpqc_port_write(base, REG_OPERAND, d | a << 10 | b << 20);
    lpqc_port_write(base, REG_OPERAND, factor);
    return 3;
}

#define ROUND_SHIFT(value) ((uint32_t)(value) << 6)
#define ROUND_ONCE (1U << 12)
INLINE uint32_t put_round(uintptr_t base, uint32_t options, uint32_t count, uint32_t d, uint32_t a, uint32_t factor, uint32_t offset, uint32_t bias) {
    lpqc_port_write(base, REG_INSTRUCTION, 28U | options | count << 21);
    lpqc_port_write(base, REG_OPERAND, d | a << 10);
    lpqc_port_write(base, REG_OPERAND, factor);
    lpqc_port_write(base, REG_OPERAND, offset);
    lpqc_port_write(base, REG_OPERAND, bias);
    return 5;
}

#define TEST_SHIFT(value) ((uint32_t)(value) << 6)
#define TEST_FLAG(value) ((uint32_t)(value) << 14)
INLINE uint32_t put_test(uintptr_t base, uint32_t options, uint32_t count, uint32_t a, uint32_t factor, uint32_t offset, uint32_t bias) {
    lpqc_port_write(base, REG_INSTRUCTION, 29U | options | count << 21);
    lpqc_port_write(base, REG_OPERAND, a << 10);
    lpqc_port_write(base, REG_OPERAND, factor);
    lpqc_port_write(base, REG_OPERAND, offset);
    lpqc_port_write(base, REG_OPERAND, bias);
    return 5;
}

#define BALL_WEIGHT(value) ((uint32_t)(value) << 6)
INLINE uint32_t put_ball(uintptr_t base, uint32_t options, uint32_t address, uint32_t length) {
    lpqc_port_write(base, REG_INSTRUCTION, 36U | options);
    lpqc_port_write(base, REG_OPERAND, address);
    lpqc_port_write(base, REG_OPERAND, length);
    return 3;
}

#define MASKED_ABSORB_START (1U << 6)
#define MASKED_ABSORB_FINISH (1U << 7)
#define MASKED_ABSORB_TAIL_BYTES(value) ((uint32_t)(value) << 8)
#define MASKED_ABSORB_RATE(value) ((uint32_t)(value) << 11)
#define MASKED_ABSORB_HALF_A (1U << 16)
#define MASKED_ABSORB_COUNTED (1U << 17)
#define MASKED_ABSORB_SUFFIX(value) ((uint32_t)(value) << 18)
INLINE uint32_t put_masked_absorb(uintptr_t base, uint32_t options, uint32_t bits, uint32_t a, uint32_t count, uint32_t shift_a, uint32_t tail) {
    lpqc_port_write(base, REG_INSTRUCTION, 38U | options);
    lpqc_port_write(base, REG_OPERAND, bits | a << 10 | count << 21);
    lpqc_port_write(base, REG_OPERAND, shift_a);
    lpqc_port_write(base, REG_OPERAND, tail);
    return 4;
}

#define MASKED_SQUEEZE_BITS(value) ((uint32_t)(value) << 6)
INLINE uint32_t put_masked_squeeze(uintptr_t base, uint32_t options, uint32_t count, uint32_t d, uint32_t joined) {
    lpqc_port_write(base, REG_INSTRUCTION, 39U | options | count << 21);
    lpqc_port_write(base, REG_OPERAND, d | joined << 30);
    return 2;
}

#define MASKED_XOR_HALF_A (1U << 6)
#define MASKED_XOR_HALF_B (1U << 7)
#define MASKED_XOR_CONSTANT (1U << 8)
#define MASKED_XOR_INVERT (1U << 9)
#define MASKED_XOR_SHIFT_A(value) ((uint32_t)(value) << 10)
#define MASKED_XOR_SHIFT_B(value) ((uint32_t)(value) << 15)
INLINE uint32_t put_masked_xor(uintptr_t base, uint32_t options, uint32_t count, uint32_t d, uint32_t a, uint32_t b, uint32_t joined, uint32_t mask_a, uint32_t mask_b) {
    lpqc_port_write(base, REG_INSTRUCTION, 40U | options | count << 21);
    lpqc_port_write(base, REG_OPERAND, d | a << 10 | b << 20 | joined << 30);
    lpqc_port_write(base, REG_OPERAND, mask_a);
    lpqc_port_write(base, REG_OPERAND, mask_b);
    return 4;
}

#define MASKED_AND_HALF_A (1U << 6)
#define MASKED_AND_HALF_B (1U << 7)
#define MASKED_AND_CONSTANT (1U << 8)
#define MASKED_AND_INVERT (1U << 9)
#define MASKED_AND_SHIFT_A(value) ((uint32_t)(value) << 10)
#define MASKED_AND_SHIFT_B(value) ((uint32_t)(value) << 15)
INLINE uint32_t put_masked_and(uintptr_t base, uint32_t options, uint32_t count, uint32_t d, uint32_t a, uint32_t b, uint32_t joined, uint32_t mask_a, uint32_t mask_b) {
    lpqc_port_write(base, REG_INSTRUCTION, 41U | options | count << 21);
    lpqc_port_write(base, REG_OPERAND, d | a << 10 | b << 20 | joined << 30);
    lpqc_port_write(base, REG_OPERAND, mask_a);
    lpqc_port_write(base, REG_OPERAND, mask_b);
    return 4;
}

#define MASKED_ADD_HALF_A (1U << 6)
#define MASKED_ADD_HALF_B (1U << 7)
#define MASKED_ADD_CONSTANT (1U << 8)
#define MASKED_ADD_INVERT (1U << 9)
#define MASKED_ADD_SHIFT_A(value) ((uint32_t)(value) << 10)
#define MASKED_ADD_SHIFT_B(value) ((uint32_t)(value) << 15)
INLINE uint32_t put_masked_add(uintptr_t base, uint32_t options, uint32_t count, uint32_t d, uint32_t a, uint32_t b, uint32_t joined, uint32_t mask_a, uint32_t mask_b) {
    lpqc_port_write(base, REG_INSTRUCTION, 42U | options | count << 21);
    lpqc_port_write(base, REG_OPERAND, d | a << 10 | b << 20 | joined << 30);
    lpqc_port_write(base, REG_OPERAND, mask_a);
    lpqc_port_write(base, REG_OPERAND, mask_b);
    return 4;
}

#define MASKED_TEST_HALF_A (1U << 6)
#define MASKED_TEST_HALF_B (1U << 7)
#define MASKED_TEST_CONSTANT (1U << 8)
#define MASKED_TEST_INVERT (1U << 9)
#define MASKED_TEST_SHIFT_A(value) ((uint32_t)(value) << 10)
#define MASKED_TEST_SHIFT_B(value) ((uint32_t)(value) << 15)
INLINE uint32_t put_masked_test(uintptr_t base, uint32_t options, uint32_t count, uint32_t a, uint32_t b, uint32_t mask_a, uint32_t mask_b) {
    lpqc_port_write(base, REG_INSTRUCTION, 43U | options | count << 21);
    lpqc_port_write(base, REG_OPERAND, a << 10 | b << 20);
    lpqc_port_write(base, REG_OPERAND, mask_a);
    lpqc_port_write(base, REG_OPERAND, mask_b);
    return 4;
}

#define MASKED_SIFT_HALF_A (1U << 6)
#define MASKED_SIFT_HALF_B (1U << 7)
#define MASKED_SIFT_CONSTANT (1U << 8)
#define MASKED_SIFT_INVERT (1U << 9)
#define MASKED_SIFT_SHIFT_A(value) ((uint32_t)(value) << 10)
#define MASKED_SIFT_SHIFT_B(value) ((uint32_t)(value) << 15)
INLINE uint32_t put_masked_sift(uintptr_t base, uint32_t options, uint32_t count, uint32_t d, uint32_t a, uint32_t b, uint32_t mask_a, uint32_t mask_b) {
    lpqc_port_write(base, REG_INSTRUCTION, 44U | options | count << 21);
    lpqc_port_write(base, REG_OPERAND, d | a << 10 | b << 20);
    lpqc_port_write(base, REG_OPERAND, mask_a);
    lpqc_port_write(base, REG_OPERAND, mask_b);
    return 4;
}

INLINE uint32_t put_verdict(uintptr_t base, uint32_t count, uint32_t d, uint32_t joined, uint32_t mask_a) {
    lpqc_port_write(base, REG_INSTRUCTION, 45U | count << 21);
    lpqc_port_write(base, REG_OPERAND, d | joined << 30);
    lpqc_port_write(base, REG_OPERAND, mask_a);
    return 3;
}

#define RANDOM_BOTH (1U << 6)
INLINE uint32_t put_random(uintptr_t base, uint32_t options, uint32_t count, uint32_t d, uint32_t range) {
    lpqc_port_write(base, REG_INSTRUCTION, 46U | options | count << 21);
    lpqc_port_write(base, REG_OPERAND, d);
    lpqc_port_write(base, REG_OPERAND, range);
    return 3;
}

#define RUN_NUMBER(value) ((uint32_t)(value) << 8)
INLINE uint32_t put_run(uintptr_t base, uint32_t options) {
    lpqc_port_write(base, REG_INSTRUCTION, 48U | options);
    return 1;
}

#endif
