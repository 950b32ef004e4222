/* Polynomials in a ring of your own choice, for a scheme that the library does not have. The same
 * code runs in software and on the engine. See docs/guides/own-scheme.md.
 *
 * A computation lasts from lpqc_ring_begin to lpqc_ring_end. Its polynomials lie in slots, which
 * are numbered from 0. A destination may be the same slot as any source. An operation has finished
 * with your buffers when it returns.
 *
 * The first error ends the computation: later operations do nothing and return it, and so does
 * lpqc_ring_end. The bytes and the coefficients may be secret. All other arguments are public. */
#ifndef LITEPQC_RING_H
#define LITEPQC_RING_H

#include "hash.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Z_q[X] / (X^n + 1). It never changes, so contexts and threads may share it. */
typedef struct lpqc_ring lpqc_ring;

/* The bytes that a ring of degree n lives in. */
#define LPQC_RING_STORAGE_LEN(n) (12 * (size_t)(n) + 160)

/* A workspace that is enough for so many slots in any ring of degree n. */
#define LPQC_RING_WORKSPACE_LEN(n, slots) (((size_t)(slots) + 3) * 4 * (n) + (slots) + 16)

/* The bytes of a polynomial that has `bits` bits for each coefficient. */
#define LPQC_POLY_LEN(n, bits) ((size_t)(n) / 8 * (bits))

/* Null if lpqc_ring_init takes these numbers, and otherwise a sentence that says what is wrong. */
const char *lpqc_ring_fault(uint32_t q, uint32_t n, uint32_t zeta);

/* Derives a ring's tables in `storage`, which must stay as it is while *ring is in use.
 *
 * n is a power of two from 32 to 2048, and q is a prime. If 2n divides q - 1, zeta is a root of
 * unity of order 2n. If only n does, and is at least 64, zeta has order n, and the transform ends
 * in pairs of coefficients as that of ML-KEM does. A zeta of 0 stands for the least such root. */
LPQC_MUST_CHECK lpqc_status lpqc_ring_init(const lpqc_ring **ring, uint32_t q, uint32_t n,
                                           uint32_t zeta, void *storage, size_t storage_len);

/* Takes the back end, with 1 to 1024 empty slots. If it succeeds, lpqc_ring_end must follow, and
 * until then the context serves only the functions below. */
LPQC_MUST_CHECK lpqc_status lpqc_ring_begin(lpqc_context *ctx, const lpqc_ring *ring,
                                            uint32_t slots);

/* Wipes the slots and lets the back end go. Returns the computation's first error. */
LPQC_MUST_CHECK lpqc_status lpqc_ring_end(lpqc_context *ctx);

/* Reads n fields of 1 to 32 bits, lowest bit first. A field that is not below q is
 * LPQC_ERR_MESSAGE. */
lpqc_status lpqc_poly_decode(lpqc_context *ctx, uint32_t dst, uint32_t bits, const uint8_t *in,
                             size_t in_len);

/* The reverse: it writes the low bits of each coefficient, which is in [0, q). */
lpqc_status lpqc_poly_encode(lpqc_context *ctx, uint8_t *out, size_t out_len, uint32_t src,
                             uint32_t bits);

/* Coefficients that are uniform below `bound`, which is from 2 to q. The output of `shake` for the
 * seed is cut into fields of `stride` bits, at most 32. Of each it takes as many low bits as
 * bound - 1 has, and skips them unless they are below the bound. Time shows which it skips. */
lpqc_status lpqc_poly_sample_below(lpqc_context *ctx, uint32_t dst, uint32_t bound, uint32_t stride,
                                   const lpqc_hash *shake, const uint8_t *seed, size_t seed_len);

/* Each coefficient is the ones among eta bits of that output, minus those among the next eta bits.
 * eta is from 1 to 8. */
lpqc_status lpqc_poly_sample_binomial(lpqc_context *ctx, uint32_t dst, uint32_t eta,
                                      const lpqc_hash *shake, const uint8_t *seed, size_t seed_len);

/* The number-theoretic transform, with its entries in the order of FIPS 203 and 204. */
lpqc_status lpqc_poly_ntt(lpqc_context *ctx, uint32_t dst, uint32_t src);
lpqc_status lpqc_poly_inverse_ntt(lpqc_context *ctx, uint32_t dst, uint32_t src);

/* dst = a b, and dst = dst + a b, for polynomials that are all transformed. */
lpqc_status lpqc_poly_multiply(lpqc_context *ctx, uint32_t dst, uint32_t a, uint32_t b);
lpqc_status lpqc_poly_multiply_add(lpqc_context *ctx, uint32_t dst, uint32_t a, uint32_t b);

lpqc_status lpqc_poly_add(lpqc_context *ctx, uint32_t dst, uint32_t a, uint32_t b);
lpqc_status lpqc_poly_subtract(lpqc_context *ctx, uint32_t dst, uint32_t a, uint32_t b);

/* Each coefficient x becomes scalar x + constant. Both numbers are below q. */
lpqc_status lpqc_poly_scale(lpqc_context *ctx, uint32_t dst, uint32_t src, uint32_t scalar,
                            uint32_t constant);

/* Each coefficient x becomes (x multiplier + bias) >> shift, over the integers. The shift is below
 * 64, and the result for q - 1 must be below q. */
lpqc_status lpqc_poly_round(lpqc_context *ctx, uint32_t dst, uint32_t src, uint32_t multiplier,
                            uint32_t bias, uint32_t shift);

/* *reaches becomes 0 if every coefficient lies strictly between -bound and bound, and 1 if one does
 * not or on any error. The bound is from 1 to (q + 1) / 2. The verdict is as secret as src. */
LPQC_MUST_CHECK lpqc_status lpqc_poly_norm_reaches(lpqc_context *ctx, int *reaches, uint32_t src,
                                                   uint32_t bound);

/* lpqc_hash_digest within a computation. */
lpqc_status lpqc_ring_digest(lpqc_context *ctx, const lpqc_hash *hash, uint8_t *out, size_t out_len,
                             const uint8_t *in, size_t in_len);

#ifdef __cplusplus
}
#endif

#endif
