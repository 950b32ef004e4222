/* tools/generate_self_test.py takes the same steps with independent implementations. */
#include "litepqc/self_test.h"

#include <string.h>

#include "api/call.h"

#define DIGEST_LEN 32U
#define SPONGE_INPUT_LEN 200U

typedef struct {
    const char *name;
    uint8_t message;            /* for a signature */
    uint8_t digest[DIGEST_LEN]; /* SHAKE256 of the answer */
} known_answer;

/* An ML-DSA signature that takes little flash. In its public key, rho counts from 0 and each row of
 * t1 is the constant VERIFIER_T1. The bytes of z count too, with two bits fixed so that
 * no coefficient is near its bound. */
typedef struct {
    const char *name;
    uint8_t hash_len, hints_len;
    const uint8_t *hash_and_hints;
} known_signature;

#define RHO_LEN 32U
#define T1_ROW_LEN 320U

#include "generated/known_answers.h"

/* The entry of a table that has this name, or null. */
static const void *find(const void *table, size_t table_len, size_t entry_len, const char *name) {
    for (size_t at = 0; at != table_len; at += entry_len) {
        const void *const entry = (const uint8_t *)table + at;
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the loop stays inside the table. */
        if (strcmp(*(const char *const *)entry, name) == 0) {
            return entry;
        }
    }
    return NULL;
}

#define FIND(table, info)                                                                          \
    ((info) != NULL ? find(table, sizeof(table), sizeof *(table), (info)->name) : NULL)

static void count(uint8_t *out, size_t len) {
    for (size_t i = 0; i < len; i++) {
        out[i] = (uint8_t)i;
    }
}

static int counting_source(void *user, uint8_t *out, size_t len) {
    (void)user;
    count(out, len);
    return 0;
}

static lpqc_status check(lpqc_context *ctx, const uint8_t *answer, size_t len,
                         const uint8_t *expected) {
    uint8_t digest[DIGEST_LEN];
    const lpqc_status status =
        lpqc_hash_digest(ctx, &lpqc_shake256, digest, sizeof digest, answer, len);
    return status == LPQC_OK && memcmp(digest, expected, sizeof digest) != 0 ? LPQC_ERR_SELF_TEST
                                                                             : status;
}

lpqc_status lpqc_hash_self_test(lpqc_context *ctx) {
    uint8_t input[SPONGE_INPUT_LEN];
    count(input, sizeof input);
    return check(ctx, input, sizeof input, known_sponge);
}

/* A test in progress. It lends the context a random source that counts from 0 in each draw. */
typedef struct {
    lpqc_context *ctx;
    int (*own_source)(void *user, uint8_t *out, size_t len);
    uint8_t *room;
    size_t used;
} trial;

static lpqc_status begin(trial *test, size_t room_len) {
    if (test->ctx == NULL || test->room == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    if (!call_may_begin(test->ctx)) {
        return LPQC_ERR_STATE;
    }
    if (room_len < test->used) {
        return LPQC_ERR_LENGTH;
    }
    test->own_source = test->ctx->config_.random;
    test->ctx->config_.random = counting_source;
    return LPQC_OK;
}

/* The test's own keys and signatures are good, so to refuse one is a wrong answer. */
static lpqc_status end(const trial *test, lpqc_status status) {
    test->ctx->config_.random = test->own_source;
    lpqc_wipe(test->room, test->used);
    const int is_refusal = status == LPQC_ERR_PUBLIC_KEY || status == LPQC_ERR_SECRET_KEY ||
                           status == LPQC_ERR_SIGNATURE;
    return is_refusal ? LPQC_ERR_SELF_TEST : status;
}

/* The answer is the secret as sent, as received, and as rejected. The last is a hash of the whole
 * ciphertext, so the three depend on every step. */
lpqc_status lpqc_kem_self_test(lpqc_context *ctx, const lpqc_kem *kem, uint8_t *room,
                               size_t room_len) {
    const lpqc_kem_info *const info = lpqc_kem_get_info(kem);
    const known_answer *const known = FIND(known_kems, info);
    if (known == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    const size_t pk_len = info->public_key_len, sk_len = info->secret_key_len;
    const size_t ct_len = info->ciphertext_len, ss_len = info->shared_secret_len;
    trial test = {.ctx = ctx, .room = room, .used = pk_len + sk_len + ct_len + 3 * ss_len};
    lpqc_status status = begin(&test, room_len);
    if (status != LPQC_OK) {
        return status;
    }
    uint8_t *const pk = room, *const sk = pk + pk_len, *const ct = sk + sk_len;
    uint8_t *const ss = ct + ct_len;
    status = lpqc_kem_keygen(ctx, kem, pk, pk_len, sk, sk_len);
    if (status == LPQC_OK) {
        status = lpqc_kem_encaps(ctx, kem, ct, ct_len, ss, ss_len, pk, pk_len);
    }
    for (size_t i = 1; i <= 2 && status == LPQC_OK; i++) {
        status = lpqc_kem_decaps(ctx, kem, ss + i * ss_len, ss_len, ct, ct_len, sk, sk_len);
        ct[0] ^= 1;
    }
    return end(&test, status == LPQC_OK ? check(ctx, ss, 3 * ss_len, known->digest) : status);
}

/* The signature must verify, and must not for another message. */
static lpqc_status verify_both_ways(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *pk,
                                    const uint8_t *signature, uint8_t message) {
    const lpqc_sig_info *const info = lpqc_sig_get_info(sig);
    const size_t pk_len = info->public_key_len, len = info->signature_len;
    lpqc_status status = lpqc_sig_verify(ctx, sig, signature, len, &message, 1, pk, pk_len, NULL);
    if (status != LPQC_OK) {
        return status;
    }
    message ^= 1;
    status = lpqc_sig_verify(ctx, sig, signature, len, &message, 1, pk, pk_len, NULL);
    if (status == LPQC_OK) {
        return LPQC_ERR_SELF_TEST;
    }
    return status == LPQC_ERR_SIGNATURE ? LPQC_OK : status;
}

static lpqc_status test_verifier(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *room,
                                 size_t room_len) {
    const lpqc_sig_info *const info = lpqc_sig_get_info(sig);
    const known_signature *const known = FIND(known_signatures, info);
    if (known == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    const size_t pk_len = info->public_key_len, len = info->signature_len;
    trial test = {.ctx = ctx, .room = room, .used = pk_len + len};
    const lpqc_status status = begin(&test, room_len);
    if (status != LPQC_OK) {
        return status;
    }
    uint8_t *const pk = room, *const signature = pk + pk_len;
    memset(pk, 0, pk_len);
    count(pk, RHO_LEN);
    for (size_t at = RHO_LEN; at != pk_len; at += T1_ROW_LEN) {
        pk[at] = VERIFIER_T1;
    }
    memcpy(signature, known->hash_and_hints, known->hash_len);
    for (size_t i = 0; i != len - known->hash_len; i++) {
        signature[known->hash_len + i] = (uint8_t)((i & 0x7F) | 0x08);
    }
    memcpy(signature + len - known->hints_len, known->hash_and_hints + known->hash_len,
           known->hints_len);
    return end(&test, verify_both_ways(ctx, sig, pk, signature, 0));
}

/* The answer is the signature. */
static lpqc_status test_signer(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *room,
                               size_t room_len) {
    const lpqc_sig_info *const info = lpqc_sig_get_info(sig);
    const known_answer *const known = FIND(known_signers, info);
    if (known == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    const size_t pk_len = info->public_key_len, sk_len = info->secret_key_len;
    const size_t len = info->signature_len;
    /* Where room is short, the signature takes the secret key's place, and the seed signs. */
    const int is_short = pk_len + sk_len + len > room_len;
    const size_t key_len = is_short ? info->seed_len : sk_len;
    trial test = {.ctx = ctx, .room = room};
    test.used = pk_len + (key_len + len > sk_len ? key_len + len : sk_len);
    lpqc_status status = begin(&test, room_len);
    if (status != LPQC_OK) {
        return status;
    }
    uint8_t *const pk = room, *const sk = pk + pk_len, *const signature = sk + key_len;
    status = lpqc_sig_keygen(ctx, sig, pk, pk_len, sk, sk_len);
    if (is_short) {
        count(sk, key_len);
    }
    if (status == LPQC_OK) {
        status = (is_short ? lpqc_sig_sign_from_seed : lpqc_sig_sign)(
            ctx, sig, signature, len, &known->message, 1, sk, key_len, NULL);
    }
    if (status == LPQC_OK) {
        status = check(ctx, signature, len, known->digest);
    }
    if (status == LPQC_OK) {
        status = verify_both_ways(ctx, sig, pk, signature, known->message);
    }
    return end(&test, status);
}

lpqc_status lpqc_sig_self_test(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *room,
                               size_t room_len) {
    return (LPQC_VERIFY_ONLY ? test_verifier : test_signer)(ctx, sig, room, room_len);
}
