/* The tests and roundings of the schemes, on arithmetic shares. All are exact, and PINI.
 *
 * A test sets the masked bit `bad` where a coefficient fails, and leaves it elsewhere.
 * lpqc_mask_any then gives one verdict for any number of polynomials. */
#ifndef LPQC_MASKING_ROUNDING_H
#define LPQC_MASKING_ROUNDING_H

#include "math/masking/arithmetic.h"

/* The room of any of these, modulo 2^power and modulo a prime of `bits` bits. */
#define POWER_ROOM(power) ((size_t)(power) + 3)
#define PRIME_ROOM(bits) ((size_t)(bits) + 26)

/* Fails where |x| >= bound. It is known that |x| <= reach, and reach + bound is at most the
 * modulus. */
void lpqc_mask_check_norm(masker *m, word *bad, mask_source x, uint32_t bound, uint32_t reach);

/* qTESLA, for q = 2^power and d = power - 1. The test fails where x is within `margin` of q / 4,
 * q / 2 or 3q / 4, which is where high(x) changes. The margin is below q / 8. */
void lpqc_mask_check_rounding(masker *m, word *bad, mask_source x, uint32_t margin);

/* Unmasks high(x) + 1, which is 0, 1 or 2, to a slot other than 1. */
void lpqc_mask_round(masker *m, poly dst, mask_source x);

/* ML-DSA, for a prime q = 2 gamma2 buckets + 1 below 2^23, and fewer than 64 buckets. It unmasks
 * HighBits(x) to a slot other than 1. */
void lpqc_mask_high_bits(masker *m, poly dst, mask_source x, uint32_t gamma2, uint32_t buckets);

/* ML-KEM, for a prime below 2^12. out = Compress_d(x), which stays masked, for 2^(d + 32) / q below
 * 2^32. Room: d + 17. */
void lpqc_mask_compress(masker *m, word *out, mask_source x, uint32_t d);

/* Fails where the masked number x, which it overwrites, is not the public one in a slot. Room:
 * bits + 1. */
void lpqc_mask_check_equal(masker *m, word *bad, word *x, poly expected, uint32_t bits);

#endif
