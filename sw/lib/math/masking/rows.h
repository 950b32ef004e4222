/* The only code in which the CPU computes on shares.
 *
 * A row is one share of one bit of many coefficients, 32 to a word. Its length in words is a
 * multiple of ROW_STEP. Each function takes rows of one share index, except those named cross. They
 * work on neighbouring words in turn, so that values that follow each other in a register or on a
 * bus belong to different coefficients, and on RISC-V they clear their registers on return.
 *
 * An output may be one of the inputs, unless that is ruled out. */
#ifndef LPQC_MASKING_ROWS_H
#define LPQC_MASKING_ROWS_H

#include "base/words.h"

#define ROW_STEP 4U

#if defined(__riscv) && __riscv_xlen == 32 && !defined(__riscv_32e)
#define ROWS_IN_ASSEMBLY /* rows_rv32.c stands in for rows.c */
#endif

typedef void row_operation(word *out, const word *a, const word *b, size_t words);
row_operation lpqc_row_xor, lpqc_row_and, lpqc_row_or;

/* out = a ^ constant, in every word. */
void lpqc_row_flip(word *out, const word *a, uint32_t constant, size_t words);

/* out ^= (a & b) ^ r, where a and b are of different share indices. It is computed as
 * (~a & r) ^ (a & (b ^ r)), so that no value depends on both. */
void lpqc_row_cross(word *out, const word *a, const word *b, const word *r, size_t words);

/* Loads of shares are slow, so these make a share's own term and its first lpqc_row_cross in one
 * pass. Only `other` is of another share index, and out is no input.
 *
 * out = (a & b) ^ (a & other) ^ r, or the same with a | b for the first term. */
typedef void row_product(word *out, const word *a, const word *b, const word *other, const word *r,
                         size_t words);
row_product lpqc_row_and_cross, lpqc_row_or_cross;

/* A half adder: next = carry & x, and then x ^= carry. To next, the first adds (carry & other) ^ r,
 * and the second (x & other) ^ r with the new x. */
typedef void row_adder(word *next, const word *carry, word *x, const word *other, const word *r,
                       size_t words);
row_adder lpqc_row_carry_cross, lpqc_row_sum_cross;

/* Moves bits to other coefficients: by `distance` / 32 words, and by the rest within each word.
 * `words` is a power of two, and out is not a. */
void lpqc_row_rotate(word *out, const word *a, uint32_t distance, size_t words);

/* For a row of lanes of 64 bits: lane i of out = lane j = lanes[i] of a, rotated left by turns[j].
 * out is not a, and count is not 0. */
void lpqc_row_gather(word *out, const word *a, const uint8_t *lanes, const uint8_t *turns,
                     size_t count);

/* Copies at least one byte, from the first up, at any alignment. */
void lpqc_row_move(uint8_t *out, const uint8_t *in, size_t len);

#endif
