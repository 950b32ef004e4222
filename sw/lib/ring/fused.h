/* The optional operations. Each has a generic form, which is written once over the primitives, and
 * a back end may bring a faster one. backends/start.c says which form each back end uses.
 *
 * They are not members of lpqc_ops, so a program links only those that it calls. */
#ifndef LPQC_FUSED_H
#define LPQC_FUSED_H

#include "ring/primitives.h"

/* Declares the type NAME_op, its generic form, and its row of forms with one for each back end. */
#define DECLARE_FUSED(name, ...)                                                                   \
    typedef void name##_op(lpqc_context *ctx, __VA_ARGS__);                                        \
    name##_op lpqc_generic_##name;                                                                 \
    extern name##_op *const lpqc_forms_of_##name[]

#define FUSED(ctx, name) (lpqc_forms_of_##name[(ctx)->backend_number_])

/* The slot behind the call's own, for a generic form's value on its way. Another fused operation,
 * or poly_encode, may overwrite it. */
INLINE poly spare_slot(const lpqc_context *ctx) {
    return ctx->polys_;
}

/* Raises `flag` unless the next bytes are `expected`, in constant time. */
DECLARE_FUSED(squeeze_compare, const uint8_t *expected, size_t len, uint32_t flag);
INLINE void sponge_compare(lpqc_context *ctx, const uint8_t *expected, size_t len, uint32_t flag) {
    FUSED(ctx, squeeze_compare)(ctx, expected, len, flag);
}

/* Copies RING_SEED_LEN bytes that an operation may still be writing. The ring's q is above 255. */
DECLARE_FUSED(copy_seed, uint8_t *out, const uint8_t *in);
INLINE void seed_copy(lpqc_context *ctx, uint8_t *out, const uint8_t *in) {
    FUSED(ctx, copy_seed)(ctx, out, in);
}

/* Raises `flag` unless src encodes to `expected`, in constant time. */
DECLARE_FUSED(encode_compare, const uint8_t *expected, const poly_format *format, poly src,
              uint32_t flag);
INLINE void poly_compare(lpqc_context *ctx, const uint8_t *expected, const poly_format *format,
                         poly src, uint32_t flag) {
    FUSED(ctx, encode_compare)(ctx, expected, format, src, flag);
}

/* Raises `flag` unless every coefficient lies strictly between -bound and bound, in constant time.
 * The bound is from 1 to (q + 1) / 2. */
DECLARE_FUSED(check_norm, poly src, uint32_t bound, uint32_t flag);
INLINE void poly_check_norm(lpqc_context *ctx, poly src, uint32_t bound, uint32_t flag) {
    FUSED(ctx, check_norm)(ctx, src, bound, flag);
}

/* The rounding that gives 1 for a coefficient that poly_check_norm refuses, and else 0. Moved up by
 * bound - 1, the good values are those below 2 bound - 1; the others carry into bit 32. */
INLINE poly_rounding carry_beyond_norm(const lpqc_ring *ring, uint32_t bound) {
    return (poly_rounding){bound == 1 ? 0 : ring->q - (bound - 1), 1, 1 - 2 * bound, 32};
}

/* poly_mac, with a decoded on the way. */
DECLARE_FUSED(mac_decoded, poly dst, const poly_format *format, const uint8_t *in, factor b,
              uint32_t mode);
INLINE void poly_mac_decoded(lpqc_context *ctx, poly dst, const poly_format *format,
                             const uint8_t *in, factor b, uint32_t mode) {
    FUSED(ctx, mac_decoded)(ctx, dst, format, in, b, mode);
}

/* dst += or -= a polynomial that is decoded on the way. */
DECLARE_FUSED(add_decoded, poly dst, const poly_format *format, const uint8_t *in, uint32_t mode);
INLINE void poly_add_decoded(lpqc_context *ctx, poly dst, const poly_format *format,
                             const uint8_t *in, uint32_t mode) {
    FUSED(ctx, add_decoded)(ctx, dst, format, in, mode);
}

/* dst = a + scalar * b, for a public scalar in [0, q). b may hold any numbers that fit a slot. */
DECLARE_FUSED(add_scaled, poly dst, poly a, poly b, uint32_t scalar);
INLINE void poly_add_scaled(lpqc_context *ctx, poly dst, poly a, poly b, uint32_t scalar) {
    FUSED(ctx, add_scaled)(ctx, dst, a, b, scalar);
}

/* poly_mac for the sum of (a + i) * (b + i) over 1 to 16 terms for q < 2^14, or over 1 to 4 for
 * 2^29 <= q < 2^31, or over 1 to 8 for 2^14 <= q < 2^23 and n = 256. The ring has no pairs, and dst
 * is none of these slots. */
DECLARE_FUSED(dot, poly dst, poly a, factor b, uint32_t terms, uint32_t mode);
INLINE void poly_dot(lpqc_context *ctx, poly dst, poly a, factor b, uint32_t terms, uint32_t mode) {
    FUSED(ctx, dot)(ctx, dst, a, b, terms, mode);
}

/* Each coefficient x becomes |x - centre|, over the integers, for a centre in [1, q). The ring
 * has no pairs. */
DECLARE_FUSED(distance, poly dst, poly src, uint32_t centre);
INLINE void poly_distance(lpqc_context *ctx, poly dst, poly src, uint32_t centre) {
    FUSED(ctx, distance)(ctx, dst, src, centre);
}

/* Each stream absorbs the seed, of RING_SEED_LEN bytes, and then its tail. The first has `tail`. */
DECLARE_FUSED(decode_runs, poly dst, const poly_runs *runs, const uint8_t *seed, uint32_t tail);
INLINE void poly_decode_runs(lpqc_context *ctx, poly dst, const poly_runs *runs,
                             const uint8_t *seed, uint32_t tail) {
    FUSED(ctx, decode_runs)(ctx, dst, runs, seed, tail);
}

/* A transform whose entries are in order: entry i is the value at zeta^-(2i + 1). The ring has no
 * pairs or blocks, a q below 2^14, and at most MOST_ORDERED coefficients. */
#define MOST_ORDERED 1024U
DECLARE_FUSED(transform_ordered, poly dst, poly src, uint32_t how);
INLINE void poly_transform_ordered(lpqc_context *ctx, poly dst, poly src, uint32_t how) {
    FUSED(ctx, transform_ordered)(ctx, dst, src, how);
}

/* Writes the low `count` bits of each rounded coefficient, which need not be below q. Plane j is
 * the n / 32 words at out + j * pitch. The rounding has no offset, and count is at most 32. */
DECLARE_FUSED(slice, uint32_t *out, size_t pitch, uint32_t count, poly src,
              const poly_rounding *rounding);
INLINE void poly_slice(lpqc_context *ctx, uint32_t *out, size_t pitch, uint32_t count, poly src,
                       const poly_rounding *rounding) {
    FUSED(ctx, slice)(ctx, out, pitch, count, src, rounding);
}

#endif
