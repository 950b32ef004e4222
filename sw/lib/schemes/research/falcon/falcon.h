/* Falcon-512: what its parts share. Names and numbers of algorithms are those of version 1.2 of its
 * specification. docs/research/falcon.md has the formats, and says what time reveals. */
#ifndef LPQC_FALCON_H
#define LPQC_FALCON_H

#include "schemes/research/falcon/ntru.h"
#include "schemes/research/falcon/sampler.h"
#include "schemes/sig.h"

#define PUBLIC_KEY_LEN ((size_t)897)
#define SECRET_KEY_LEN ((size_t)1281)
#define SIGNATURE_LEN ((size_t)666)
#define SALT_AT ((size_t)1)
#define SALT_LEN ((size_t)40)

/* Of 717 candidates, fewer than N are kept with a chance below 2^-256. */
#define DIGEST_LEN ((size_t)2 * 717)

/* The most that the squares of s1 and s2 may add up to. */
#define SQUARED_NORM 34034726U

#define POLYS 4U
#define H 0U /* the slot of the public key's transform */

/* The basis is (g, -f) and (G, -F). These are the rows of `small` and `basis`. */
enum { SMALL_F, SMALL_G, BIG_F, BIG_G, BASIS_POLYS };

/* All that verification needs. */
typedef struct {
    uint16_t point[N], residues[N];
    int16_t s2[N];
    uint8_t salted[SALT_LEN + DIGEST_LEN];
} falcon_public;

typedef struct {
    falcon_public shared;
    int16_t small[BASIS_POLYS][N];
    union {
        uint32_t noise[2 * N];
        ntru_scratch ntru;
        struct {
            value basis[BASIS_POLYS][VALUES];
            real inverse_power[VALUES]; /* 1 / (f f* + g g*) */
            /* The rest is for signing. */
            value target[2][VALUES], shift[VALUES], shifts[VALUES];
            real gram[VALUES];
            byte_source source;
        };
    };
} falcon_scratch;

static inline falcon_public *public_of(const lpqc_context *ctx) {
    return (falcon_public *)ctx->scratch_;
}

static inline falcon_scratch *scratch_of(const lpqc_context *ctx) {
    return (falcon_scratch *)ctx->scratch_;
}

/* encoding.c. The decoders return 1 if the encoding is valid, and 0 if not. */
void lpqc_falcon_encode_public_key(uint8_t *pk, const uint16_t *h);
uint32_t lpqc_falcon_decode_public_key(uint16_t *h, const uint8_t *pk);
void lpqc_falcon_encode_secret_key(uint8_t *sk, const falcon_scratch *s);
uint32_t lpqc_falcon_decode_secret_key(falcon_scratch *s, const uint8_t *sk);
uint32_t lpqc_falcon_decode_signature(int16_t *s2, const uint8_t *signature);

/* 1 if a signature has room for s2, and 0 if not. Unlike the next, it takes constant time. */
uint32_t lpqc_falcon_fits(const int16_t *s2);
void lpqc_falcon_encode_signature(uint8_t *signature, const uint8_t *salt, const int16_t *s2);

/* integers.c. All but the first wait for the back end, and overwrite `residues`. */
void lpqc_falcon_load_residues(lpqc_context *ctx, poly dst, const uint16_t *residues);
void lpqc_falcon_load(lpqc_context *ctx, poly dst, const int16_t *small);
void lpqc_falcon_load_factor(lpqc_context *ctx, factor dst, const int16_t *small);
const uint16_t *lpqc_falcon_read_residues(lpqc_context *ctx, poly src);
void lpqc_falcon_read(lpqc_context *ctx, int16_t *centred, poly src);

/* The transform of a polynomial with integer coefficients. */
void lpqc_falcon_transform(value *out, const int16_t *small);

/* 1 if the squares of a's and b's coefficients add up to at most `bound`, and 0 if not. */
uint32_t lpqc_falcon_is_within(const int16_t *a, const int16_t *b, uint32_t bound);

/* Fills `basis`, `inverse_power` and H. If the key is not one
 * that key generation may make, it fails the call. */
void lpqc_falcon_open_key(lpqc_context *ctx, const uint8_t *sk);

/* HashToPoint, from the digest in a salted representative to `point`. Fails the call with `refusal`
 * if the digest is too short for that, as no real one is. */
void lpqc_falcon_hash_to_point(lpqc_context *ctx, const uint8_t *salted, lpqc_status refusal);

/* 1 if s2 and s1 = point - s2 h are short enough, and 0 if not, in constant time. */
uint32_t lpqc_falcon_is_valid(lpqc_context *ctx);

void lpqc_falcon_keygen(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk, uint8_t *sk,
                        const uint8_t *seed);
void lpqc_falcon_check_secret_key(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk,
                                  const uint8_t *sk);
void lpqc_falcon_sign(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature, const uint8_t *sk,
                      const uint8_t *salted, const uint8_t *randomness);
void lpqc_falcon_verify(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *signature,
                        const uint8_t *pk, const uint8_t *salted);

#endif
