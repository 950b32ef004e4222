/* Discrete Gaussians within a call, in constant time. ring/cdt.h describes their tables. */
#ifndef LPQC_GAUSSIAN_H
#define LPQC_GAUSSIAN_H

#include "ring/cdt.h"

/* lpqc_gaussian_sample on the call's back end, for a count that is a multiple of GAUSSIAN_BLOCK. It
 * is fastest from 512 on. Earlier operations may still be writing `in`; `out` is ready on return,
 * and the flags stay raised. */
INLINE void lpqc_gaussian_decode(lpqc_context *ctx, int16_t *out, size_t count,
                                 const lpqc_gaussian *table, const uint32_t *in) {
    FUSED(ctx, cdt_decode)(ctx, out, count, table, in, 1);
}

/* The same, where `in` has the first word of every sample, then the second, and so on. An engine
 * reads these without the CPU's help. */
INLINE void lpqc_gaussian_decode_planes(lpqc_context *ctx, int16_t *out, size_t count,
                                        const lpqc_gaussian *table, const uint32_t *in) {
    FUSED(ctx, cdt_decode)(ctx, out, count, table, in, count);
}

/* lpqc_gaussian_poly for `count` digits from `first` on; the lowest then has a weight of 1. */
INLINE void lpqc_gaussian_digits(lpqc_context *ctx, poly dst, const lpqc_gaussian *gaussian,
                                 uint32_t first, uint32_t count) {
    FUSED(ctx, cdt_digits)(ctx, dst, gaussian, first, count);
}

/* Fills dst from the sponge, which can go on afterwards: all n samples of the lowest digit, and
 * then the next. The table has two limbs of 31 bits, in order. The ring has n >= GAUSSIAN_BLOCK and
 * q >= 2^13. No other slot is needed. An engine must be 32 bits wide. */
INLINE void lpqc_gaussian_poly(lpqc_context *ctx, poly dst, const lpqc_gaussian *gaussian) {
    lpqc_gaussian_digits(ctx, dst, gaussian, 0, gaussian->digits);
}

/* Fails the call now if lpqc_gaussian_poly would, for a scheme that writes before it samples. With
 * no digits, the back end only checks its room. */
INLINE void lpqc_gaussian_require(lpqc_context *ctx) {
    lpqc_gaussian_digits(ctx, 0, NULL, 0, 0);
}

#endif
