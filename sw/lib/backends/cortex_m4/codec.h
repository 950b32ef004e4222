/* The busiest steps of the software codec in ARMv7E-M assembly. */
#ifndef LPQC_CORTEX_M4_CODEC_H
#define LPQC_CORTEX_M4_CODEC_H

#include "backends/cortex_m4/kernels.h"

#ifdef LPQC_CORTEX_M4

CHECK_LAYOUT(poly_format, rounding, AT_ROUNDING);
CHECK_LAYOUT(poly_rounding, offset, 0);
CHECK_LAYOUT(poly_rounding, factor, AT_FACTOR);
CHECK_LAYOUT(poly_rounding, bias, AT_BIAS);
CHECK_LAYOUT(poly_rounding, shift, AT_SHIFT);
_Static_assert(offsetof(poly_format, layout) == 0 && FORMAT_FIELDS(1, 0) == 1U << 8 * AT_BITS,
               "bits");

hot_decoder lpqc_m4_unpack_12, lpqc_m4_binomial_4;
void lpqc_m4_pack_12(word *out, const word *src, size_t count);
void lpqc_m4_values_subtract(uint32_t *dst, const uint32_t *src, size_t count, uint32_t y,
                             int reverse, uint32_t q);
void lpqc_m4_values_round(uint32_t *dst, const uint32_t *src, size_t count,
                          const poly_rounding *rounding, uint32_t q);
void lpqc_m4_narrow_distance(void *dst, const void *src, size_t n, uint32_t centre);
uint32_t lpqc_m4_any_in_run(const uint32_t *values, size_t count, uint32_t first, uint32_t len);

/* They load the members in order, from the first. Candidates have 12 bits, or lie 24 bits apart. */
void lpqc_m4_keep_12(uniform_run *run);
void lpqc_m4_keep_24(uniform_run *run);
CHECK_LAYOUT(uniform_run, in, AT_IN);

/* Appends field + offset for each field below the bound, of `fields` rounded down to a multiple
 * of 4. Returns the new end. */
uint16_t *lpqc_m4_keep_below(uint16_t *dst, const half_word *in, size_t fields, uint32_t bound,
                             uint32_t offset);

/* Rounding and packing in one pass, for the formats below. `count` is a multiple of 32. */
void lpqc_m4_compress(word *out, const word *src, size_t count, const poly_format *format);
void lpqc_m4_decompress(word *dst, const word *in, size_t count, const poly_format *format);

/* Plain fields, and coefficients that fit a signed half-word. */
INLINE int is_plain(const lpqc_ring *ring, const poly_format *format) {
    const uint32_t bits = format_bits(format);
    return format->rounding != NULL && format->rounding->offset == 0 && format->offset == 0 &&
           format->layout == FORMAT_PACKED(bits) && bits <= 14 && ring->q >> 15 == 0 &&
           is_narrow(ring);
}

INLINE int can_compress(const lpqc_ring *ring, const poly_format *format) {
    return is_plain(ring, format) && format->rounding->shift == 32 &&
           (format->rounding->bias & 0xFFFF) == 0;
}

INLINE int can_decompress(const lpqc_ring *ring, const poly_format *format) {
    return is_plain(ring, format) && format->rounding->shift <= 16 &&
           low_bits(format_bits(format)) < ring->q;
}

#endif

#endif
