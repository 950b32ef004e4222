/* The stored form of a masked key: a header, the public part, and records.
 *
 * A record is a tag, a checksum for each share, and the shares. No checksum covers two shares, and
 * the tag keeps those of different refreshes apart. Drafts replace the records one by one, each
 * only once it is complete, so the key is valid between any two. */
#include "schemes/masked_key.h"

#include <string.h>

#define NAME_LEN ((size_t)8) /* "LPQM", the version, the scheme, the order, and 0 */
#define MAGIC ((uint32_t)('L' | 'P' << 8 | 'Q' << 16 | 'M' << 24))
#define TAG_LEN ((size_t)8)
#define CHECKSUM_LEN ((size_t)8)
#define DAMAGED FLAG(0)

static size_t share_len(const stored_key *key, uint32_t record) {
    return record == 0 ? MASK_SEED_LEN : key->share_len;
}

static size_t shares_at(const stored_key *key) {
    return TAG_LEN + key->shares * CHECKSUM_LEN;
}

static size_t record_len(const stored_key *key, uint32_t record) {
    return shares_at(key) + key->shares * share_len(key, record);
}

static size_t record_at(const stored_key *key, uint32_t record) {
    const size_t first = KEY_HEADER_LEN + key->public_len;
    return record == 0 ? first : first + record_len(key, 0) + (record - 1) * record_len(key, 1);
}

size_t lpqc_masked_stored_len(const stored_key *key) {
    return record_at(key, 1 + key->records);
}

size_t lpqc_masked_put_room(const stored_key *key) {
    return record_len(key, 1) / sizeof(word);
}

uint8_t *lpqc_masked_key_shares(const stored_key *key, uint32_t record) {
    return key->bytes + record_at(key, record) + shares_at(key);
}

uint32_t lpqc_masked_key_order(const uint8_t *bytes, size_t len, uint32_t number, uint32_t oldest,
                               uint32_t newest) {
    if (len < KEY_HEADER_LEN) {
        return 0;
    }
    DECLASSIFY(bytes, NAME_LEN);
    const uint32_t version = stored_version(bytes), order = bytes[6];
    const int is_known = version >= oldest && version <= newest && order <= LPQC_MASKED_MAX_ORDER;
    const uint32_t magic = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    return is_known && magic == MAGIC && bytes[5] == number && bytes[7] == 0 ? order : 0;
}

static void hash_public(lpqc_context *ctx, const stored_key *key) {
    sponge_absorb(ctx, SHAKE128 | SPONGE_START, key->bytes, NAME_LEN, 0);
    sponge_absorb(ctx, SHAKE128 | SPONGE_FINISH, stored_public(key), key->public_len, 0);
}

/* `bytes` are those of the record, or of its draft. */
static void hash_share(lpqc_context *ctx, const stored_key *key, uint32_t record,
                       const uint8_t *bytes, uint32_t share) {
    const size_t len = share_len(key, record);
    sponge_absorb(ctx, SHAKE128 | SPONGE_START, key->bytes, KEY_HEADER_LEN, 0);
    sponge_absorb(ctx, SPONGE_TAIL(4), bytes, TAG_LEN, record | share << 16);
    sponge_absorb(ctx, SHAKE128 | SPONGE_FINISH, bytes + shares_at(key) + share * len, len, 0);
}

void lpqc_masked_key_start_check(lpqc_context *ctx, const stored_key *key) {
    hash_public(ctx, key);
    sponge_compare(ctx, key->bytes + NAME_LEN, KEY_HEADER_LEN - NAME_LEN, DAMAGED);
    for (uint32_t record = 0; record <= key->records; record++) {
        const uint8_t *const bytes = key->bytes + record_at(key, record);
        for (uint32_t i = 0; i < key->shares; i++) {
            hash_share(ctx, key, record, bytes, i);
            sponge_compare(ctx, bytes + TAG_LEN + i * CHECKSUM_LEN, CHECKSUM_LEN, DAMAGED);
        }
    }
}

void lpqc_masked_key_finish_check(lpqc_context *ctx) {
    call_refuse_if(ctx, lpqc_call_sync(ctx), DAMAGED, LPQC_ERR_SECRET_KEY);
}

void lpqc_masked_key_start(lpqc_context *ctx, const stored_key *key) {
    const uint32_t name[] = {MAGIC, key->version | key->number << 8 | (key->shares - 1) << 16};
    memcpy(key->bytes, name, NAME_LEN);
    hash_public(ctx, key);
    sponge_squeeze(ctx, key->bytes + NAME_LEN, KEY_HEADER_LEN - NAME_LEN);
}

/* The first share is as random as a tag must be, so the tag is a hash of its start. */
static void seal_record(lpqc_context *ctx, const stored_key *key, uint32_t record, uint8_t *bytes) {
    sponge_absorb(ctx, SHAKE128 | SPONGE_WHOLE, bytes + shares_at(key), MASK_SEED_LEN, 0);
    sponge_squeeze(ctx, bytes, TAG_LEN);
    for (uint32_t i = 0; i < key->shares; i++) {
        hash_share(ctx, key, record, bytes, i);
        sponge_squeeze(ctx, bytes + TAG_LEN + i * CHECKSUM_LEN, CHECKSUM_LEN);
    }
}

void lpqc_masked_key_seal(lpqc_context *ctx, const stored_key *key) {
    for (uint32_t record = 0; record <= key->records; record++) {
        seal_record(ctx, key, record, key->bytes + record_at(key, record));
    }
}

/* Shares this short would follow each other in the registers of an unrolled memcpy. */
static void move_seeds(uint8_t *out, const uint8_t *in, size_t len) {
    if (is_aligned(out) && is_aligned(in)) {
        lpqc_row_flip((word *)out, (const word *)in, 0, len / sizeof(word));
    } else {
        lpqc_row_move(out, in, len);
    }
}

void lpqc_masked_key_get_seed(const stored_key *key, word *seed) {
    move_seeds((uint8_t *)seed, lpqc_masked_key_shares(key, 0), key->shares * MASK_SEED_LEN);
}

uint8_t *lpqc_masked_key_draft(masker *m, const stored_key *key, uint32_t record) {
    word *const draft = lpqc_mask_take_words(m, record_len(key, record) / sizeof(word));
    return (uint8_t *)draft + shares_at(key);
}

void lpqc_masked_key_put_draft(masker *m, const stored_key *key, uint32_t record, uint8_t *shares) {
    uint8_t *const draft = shares - shares_at(key), *const place =
                                                        key->bytes + record_at(key, record);
    seal_record(m->ctx, key, record, draft);
    (void)lpqc_call_sync(m->ctx);
    if (!call_failed(m->ctx)) {
        memcpy(place, draft, record == 0 ? shares_at(key) : record_len(key, record));
        if (record == 0) {
            move_seeds(place + shares_at(key), shares, key->shares * MASK_SEED_LEN);
        }
    }
    m->top = (word *)draft;
}

void lpqc_masked_key_put(masker *m, const stored_key *key, uint32_t record, mask_source x) {
    uint8_t *const shares = lpqc_masked_key_draft(m, key, record);
    lpqc_mask_refresh_poly(m, shares, x);
    lpqc_masked_key_put_draft(m, key, record, shares);
}

void lpqc_masked_key_put_seed(masker *m, const stored_key *key, const word *seed) {
    uint8_t *const shares = lpqc_masked_key_draft(m, key, 0);
    lpqc_mask_copy(m, (word *)shares, seed, 1);
    lpqc_mask_refresh(m, (word *)shares);
    lpqc_masked_key_put_draft(m, key, 0, shares);
}

void lpqc_masked_key_put_hedges(masker *m, const stored_key *key) {
    uint8_t *const shares = lpqc_masked_key_draft(m, key, 0);
    for (uint32_t i = 0; i < m->shares; i++) {
        lpqc_mask_start_secret(m, i, m->secrets);
        sponge_squeeze(m->ctx, shares + i * MASK_SEED_LEN, MASK_SEED_LEN);
    }
    m->secrets++;
    lpqc_masked_key_put_draft(m, key, 0, shares);
}
