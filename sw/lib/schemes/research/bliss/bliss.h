/* BLISS, of Ducas, Durmus, Lepoint and Lyubashevsky: "Lattice signatures and bimodal Gaussians",
 * section 4.8. docs/research/bliss.md defines the encodings and the hashes.
 *
 * The paper computes u = zeta 2a y1 + y2 modulo 2q, where zeta (q - 2) = 1. The first term is even,
 * and is -a y1 modulo q. So the ring works modulo q alone, and the CPU adds the parity.
 *
 * Every verdict follows a sync and not a wait, since only a sync notices that an engine was reset.
 */
#ifndef LPQC_BLISS_H
#define LPQC_BLISS_H

#include "base/arithmetic.h"
#include "generated/rings/rings.h"
#include "math/gaussian.h"
#include "math/rejection.h"
#include "ring/control.h"
#include "schemes/sig.h"

#define BLISS_N ((size_t)512)
#define BLISS_Q RING_NEWHOPE_512_Q
#define BLISS_PUBLIC_BITS 14U
#define BLISS_HEADER_LEN ((size_t)1)
#define BLISS_DIGEST_LEN ((size_t)32)
#define BLISS_MU_LEN ((size_t)64)

/* The CPU holds a small coefficient x as the number x + BLISS_ZERO. */
#define BLISS_ZERO ((BLISS_Q - 1) / 2)

typedef struct {
    uint8_t header;      /* of keys and signatures: the format's version, and the set */
    uint32_t ones, twos; /* how many coefficients of f, and of g, have these magnitudes */
    uint32_t kappa, d, p, b_2, b_infinity;
    poly_format secret;
    const lpqc_gaussian *gaussian;
    const lpqc_rejection *rejection; /* its threshold is the bound on N_kappa(S) */
} bliss_params;

/* S1 and S2 are factors. A is the transform of a, and then the factor -a. */
enum { S1, S2, A, Y1, Y2, WORK, OTHER_WORK, BLISS_POLYS };

#define BAD_KEY FLAG(0)
#define REJECTED FLAG(1)

/* N_kappa tries this many values for the least entry among a row's kappa greatest. */
#define BLISS_LEVELS 128U

typedef struct {
    uint64_t coin; /* its top bit is the sign b */
    uint8_t seed[SIG_SEED_LEN], digest[BLISS_DIGEST_LEN];
    uint16_t pair[2 * BLISS_N]; /* f and g, or z1 and z2 */
    union {
        struct {
            uint32_t sorted[BLISS_N], sums[BLISS_LEVELS];
            uint16_t t[BLISS_N];
        };
        struct {
            uint16_t shift[2 * BLISS_N], u[BLISS_N]; /* the first is (-1)^b S c */
            uint16_t places[64];
            uint8_t high[BLISS_N], c[BLISS_N];
        };
    };
} bliss_scratch;

static inline bliss_scratch *bliss_scratch_of(const lpqc_context *ctx) {
    return (bliss_scratch *)ctx->scratch_;
}

/* Halfwords that hold x + BLISS_ZERO, and the coefficients of a public key. */
extern const poly_format lpqc_bliss_centred, lpqc_bliss_public;

/* x mod m, for x < 2 m. */
INLINE uint32_t bliss_reduce(uint32_t x, uint32_t m) {
    return x - m + (m & (0U - is_less(x, m)));
}

/* The even number modulo 2q that is x modulo q. */
INLINE uint32_t bliss_even(uint32_t x) {
    return x + (BLISS_Q & opaque(0U - (x & 1)));
}

/* u + x mod 2q, for an x that is held with BLISS_ZERO. */
INLINE uint32_t bliss_add(uint32_t u, uint32_t x) {
    return bliss_reduce(bliss_reduce(u + x, 2 * BLISS_Q) + 2 * BLISS_Q - BLISS_ZERO, 2 * BLISS_Q);
}

/* The high bits of u mod p. The paper rounds the u in [-q, q), and q - 1 is 2^d p / 2. */
INLINE uint32_t bliss_high(const bliss_params *params, uint32_t u) {
    const uint32_t above = bliss_reduce(u + BLISS_Q, 2 * BLISS_Q);
    const uint32_t rounded = (above + (1U << (params->d - 1)) - 1) >> params->d;
    return bliss_reduce(rounded + params->p / 2, params->p);
}

/* keys.c. The first fills S1, S2 and A, or fails the call if sk is malformed. It leaves out the
 * bound on N_kappa, which is slow to check. */
void lpqc_bliss_load_secret(lpqc_context *ctx, const bliss_params *params, const uint8_t *sk);
void lpqc_bliss_keygen(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk, uint8_t *sk,
                       const uint8_t *seed);
void lpqc_bliss_check_secret_key(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk,
                                 const uint8_t *sk);

/* sparse.c, in constant time. The first turns the random words in `sorted` into a polynomial with
 * the set's weights, and the second says whether one has them. The third takes the key's
 * autocorrelation in `t`. */
void lpqc_bliss_arrange(uint16_t *out, const bliss_params *params, bliss_scratch *s);
uint32_t lpqc_bliss_has_weights(const bliss_params *params, const uint16_t *x);
uint32_t lpqc_bliss_n_kappa(const bliss_params *params, bliss_scratch *s);

/* encoding.c, for public z1 and z2 dagger in `pair`. Both return 0 for a pair that is beyond the
 * set's bounds, or whose code has not the length `len`. */
int lpqc_bliss_pack(uint8_t *out, size_t len, const bliss_params *params, const uint16_t *pair);
int lpqc_bliss_unpack(uint16_t *pair, const bliss_params *params, const uint8_t *in, size_t len);

/* signatures.c */
void lpqc_bliss_sign(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature, const uint8_t *sk,
                     const uint8_t *mu, const uint8_t *randomness);
void lpqc_bliss_verify(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *signature,
                       const uint8_t *pk, const uint8_t *mu);

#endif
