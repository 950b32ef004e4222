/* The stored form of a masked key. docs/reference/masked-key-format.md has its format. */
#ifndef LPQC_SCHEMES_MASKED_KEY_H
#define LPQC_SCHEMES_MASKED_KEY_H

#include "math/masking/arithmetic.h"

#define KEY_HEADER_LEN ((size_t)32)

/* Record 0 has shares of MASK_SEED_LEN bytes. `records` more follow, with shares of `share_len`. */
typedef struct {
    uint8_t *bytes;
    uint8_t version, number;
    uint32_t shares, records;
    size_t public_len, share_len;
} stored_key;

INLINE uint8_t *stored_public(const stored_key *key) {
    return key->bytes + KEY_HEADER_LEN;
}

size_t lpqc_masked_stored_len(const stored_key *key);

/* The order that a header gives, or 0 unless it has this number and a version in this range. */
uint32_t lpqc_masked_key_order(const uint8_t *bytes, size_t len, uint32_t number, uint32_t oldest,
                               uint32_t newest);

/* Of a key that has an order. */
INLINE uint8_t stored_version(const uint8_t *bytes) {
    return bytes[4];
}

/* The first share of a record. The others follow it. */
uint8_t *lpqc_masked_key_shares(const stored_key *key, uint32_t record);

/* These four need only the back end's sponge, and the CPU loads no share. The first two fail the
 * call unless every checksum is right, and nothing between them may sync. The third writes the
 * header, once the public part is there. The last rewrites the tag and the checksums of every
 * record, once its shares have been replaced. */
void lpqc_masked_key_start_check(lpqc_context *ctx, const stored_key *key);
void lpqc_masked_key_finish_check(lpqc_context *ctx);
void lpqc_masked_key_start(lpqc_context *ctx, const stored_key *key);
void lpqc_masked_key_seal(lpqc_context *ctx, const stored_key *key);

/* Copies the shares of record 0 to a masked string (math/masking/sponge.h). */
void lpqc_masked_key_get_seed(const stored_key *key, word *seed);

/* The rest replace a record. If the call fails, they write nothing. They take this many words. */
size_t lpqc_masked_put_room(const stored_key *key);

/* Record 0 = new shares of a masked string, or qTESLA's new hedges. */
void lpqc_masked_key_put_seed(masker *m, const stored_key *key, const word *seed);
void lpqc_masked_key_put_hedges(masker *m, const stored_key *key);

/* A record of one polynomial = new shares of x. */
void lpqc_masked_key_put(masker *m, const stored_key *key, uint32_t record, mask_source x);

/* For any other record: take memory for its shares, fill them, and put them. */
uint8_t *lpqc_masked_key_draft(masker *m, const stored_key *key, uint32_t record);
void lpqc_masked_key_put_draft(masker *m, const stored_key *key, uint32_t record, uint8_t *shares);

#endif
