/* SHA-3 and SHAKE (FIPS 202), and cSHAKE (SP 800-185). They need no workspace. */
#ifndef LITEPQC_HASH_H
#define LITEPQC_HASH_H

#include "context.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lpqc_hash lpqc_hash;

extern const lpqc_hash lpqc_sha3_224, lpqc_sha3_256, lpqc_sha3_384, lpqc_sha3_512;
extern const lpqc_hash lpqc_shake128, lpqc_shake256;

typedef struct {
    const char *name;
    size_t digest_len;      /* 0 for SHAKE, whose output has any length */
    unsigned security_bits; /* against collisions */
} lpqc_hash_info;

/* A hash in progress. Any number may be open at once, and a copy goes on by itself. It stays with
 * the back end that started it. Its members are private. */
typedef struct {
    lpqc_sponge_ sponge_;
    const lpqc_hash *hash_;
    const struct lpqc_ops *ops_;
    uint8_t suffix_, squeezing_;
} lpqc_hash_state;

const lpqc_hash_info *lpqc_hash_get_info(const lpqc_hash *hash);

LPQC_MUST_CHECK lpqc_status lpqc_hash_digest(lpqc_context *ctx, const lpqc_hash *hash, uint8_t *out,
                                             size_t out_len, const uint8_t *in, size_t in_len);

/* cSHAKE in one call: `hash` is lpqc_shake128 or lpqc_shake256. */
LPQC_MUST_CHECK lpqc_status lpqc_hash_digest_custom(lpqc_context *ctx, const lpqc_hash *hash,
                                                    uint8_t *out, size_t out_len, const uint8_t *in,
                                                    size_t in_len, const uint8_t *name,
                                                    size_t name_len, const uint8_t *custom,
                                                    size_t custom_len);

LPQC_MUST_CHECK lpqc_status lpqc_hash_start(lpqc_context *ctx, lpqc_hash_state *state,
                                            const lpqc_hash *hash);

/* cSHAKE: `hash` is lpqc_shake128 or lpqc_shake256. */
LPQC_MUST_CHECK lpqc_status lpqc_hash_start_custom(lpqc_context *ctx, lpqc_hash_state *state,
                                                   const lpqc_hash *hash, const uint8_t *name,
                                                   size_t name_len, const uint8_t *custom,
                                                   size_t custom_len);

LPQC_MUST_CHECK lpqc_status lpqc_hash_absorb(lpqc_context *ctx, lpqc_hash_state *state,
                                             const uint8_t *in, size_t in_len);

/* Ends the input. SHAKE can be squeezed again, and the caller wipes its state at the end with
 * lpqc_wipe. SHA-3 gives its whole digest at once, and wipes its state. */
LPQC_MUST_CHECK lpqc_status lpqc_hash_squeeze(lpqc_context *ctx, lpqc_hash_state *state,
                                              uint8_t *out, size_t out_len);

#ifdef __cplusplus
}
#endif

#endif
