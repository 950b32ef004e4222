/* Prints what the library says of each algorithm, as lines of a key, a property and a number.
 * generate_sizes.py appends measure_all, which has a call for each. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "litepqc.h"
#include "protocols/group/protocol.h"

#define MOST_LEN ((size_t)1 << 18)

static _Alignas(8) uint8_t workspace[MOST_LEN + 1];
static uint8_t pk[MOST_LEN], sk[MOST_LEN], sent[MOST_LEN], secret[MOST_LEN];
static const uint8_t seed[64] = {[0] = 1, [32] = 1}; /* neither half is blank */

static void report(const char *key, const char *property, size_t value) {
    printf("%s %s %zu\n", key, property, value);
}

/* No key that is made here protects anything. */
static int constant_bytes(void *user, uint8_t *out, size_t len) {
    (void)user;
    memset(out, 1, len);
    return 0;
}

typedef lpqc_status (*trial)(lpqc_context *ctx, const void *algorithm);

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const lpqc_status status_ = (call);                                                        \
        if (status_ != LPQC_OK) {                                                                  \
            return status_;                                                                        \
        }                                                                                          \
    } while (0)

/* The small build's constants leave out the key that a call expands from a seed. */
#ifdef LPQC_SMALL
enum { WITH_SEEDS = 0 };
#else
enum { WITH_SEEDS = 1 };
#endif

static lpqc_status try_kem(lpqc_context *ctx, const void *kem) {
    const lpqc_kem_info *info = lpqc_kem_get_info(kem);
    const size_t pk_len = info->public_key_len, sk_len = info->secret_key_len;
    const size_t ct_len = info->ciphertext_len, ss_len = info->shared_secret_len;
    lpqc_one_use_key key;
    TRY(lpqc_kem_keygen_once(ctx, kem, pk, pk_len, &key, sk, sk_len));
    TRY(lpqc_kem_check_public_key(ctx, kem, pk, pk_len));
    TRY(lpqc_kem_encaps(ctx, kem, sent, ct_len, secret, ss_len, pk, pk_len));
    if (!info->one_use) {
        TRY(lpqc_kem_check_secret_key(ctx, kem, sk, sk_len));
    }
    if (!info->one_use && WITH_SEEDS) {
        TRY(lpqc_kem_decaps_from_seed(ctx, kem, secret, ss_len, sent, ct_len, seed,
                                      info->seed_len));
    }
    return lpqc_kem_decaps_once(ctx, secret, ss_len, sent, ct_len, &key);
}

static lpqc_status try_sig(lpqc_context *ctx, const void *sig) {
    const lpqc_sig_info *info = lpqc_sig_get_info(sig);
    const size_t pk_len = info->public_key_len, sk_len = info->secret_key_len;
    const size_t len = info->signature_len;
    TRY(lpqc_sig_keygen(ctx, sig, pk, pk_len, sk, sk_len));
    TRY(lpqc_sig_check_secret_key(ctx, sig, sk, sk_len, pk, pk_len));
    if (WITH_SEEDS) {
        TRY(lpqc_sig_sign_from_seed(ctx, sig, sent, len, NULL, 0, seed, info->seed_len, NULL));
    }
    TRY(lpqc_sig_sign(ctx, sig, sent, len, NULL, 0, sk, sk_len, NULL));
    return lpqc_sig_verify(ctx, sig, sent, len, NULL, 0, pk, pk_len, NULL);
}

/* The shortest workspace with which every call of the trial runs, at the worst alignment. */
static size_t least_workspace(trial run, const void *algorithm) {
    size_t too_short = 0, enough = MOST_LEN;
    while (enough - too_short > 1) {
        const size_t len = (too_short + enough) / 2;
        const lpqc_config config = {
            .workspace = workspace + 1, .workspace_len = len, .random = constant_bytes};
        lpqc_context ctx;
        lpqc_status status = lpqc_init(&ctx, &config);
        status = status == LPQC_OK ? run(&ctx, algorithm) : status;
        if (status != LPQC_OK && status != LPQC_ERR_WORKSPACE) {
            (void)fprintf(stderr, "%s\n", lpqc_status_text(status));
            exit(1);
        }
        *(status == LPQC_OK ? &enough : &too_short) = len;
    }
    return enough;
}

void measure_kem(const char *key, const lpqc_kem *kem) {
    const lpqc_kem_info *info = lpqc_kem_get_info(kem);
    report(key, "one_use", info->one_use != 0);
    report(key, "public_key", info->public_key_len);
    report(key, "secret_key", info->secret_key_len);
    report(key, "seed", info->seed_len);
    report(key, "least_workspace", least_workspace(try_kem, kem));
    report(key, "fastest_workspace", lpqc_kem_workspace_len(kem));
}

void measure_sig(const char *key, const lpqc_sig *sig) {
    const lpqc_sig_info *info = lpqc_sig_get_info(sig);
    report(key, "public_key", info->public_key_len);
    report(key, "secret_key", info->secret_key_len);
    report(key, "seed", info->seed_len);
    report(key, "signature", info->signature_len);
    if (info->salt_len != 0) {
        report(key, "salt", info->salt_len);
        report(key, "salted", info->salted_len);
    }
    report(key, "least_workspace", least_workspace(try_sig, sig));
    report(key, "fastest_workspace", lpqc_sig_workspace_len(sig));
}

/* The calls of a single operation, which use what the one before left in the buffers. */
#define ONE_CALL(name, kind, ...)                                                                  \
    static lpqc_status try_##kind##_##name(lpqc_context *ctx, const void *algorithm) {             \
        const lpqc_##kind##_info *info = lpqc_##kind##_get_info(algorithm);                        \
        return lpqc_##kind##_##name(ctx, algorithm, __VA_ARGS__);                                  \
    }
#define PK pk, info->public_key_len
#define SK sk, info->secret_key_len
ONE_CALL(keygen, kem, PK, SK)
ONE_CALL(encaps, kem, sent, info->ciphertext_len, secret, info->shared_secret_len, PK)
ONE_CALL(decaps, kem, secret, info->shared_secret_len, sent, info->ciphertext_len, SK)
ONE_CALL(keygen, sig, PK, SK)
ONE_CALL(sign, sig, sent, info->signature_len, NULL, 0, SK, NULL)
ONE_CALL(verify, sig, sent, info->signature_len, NULL, 0, PK, NULL)

void measure_kem_operations(const char *key, const lpqc_kem *kem) {
    report(key, "keygen", least_workspace(try_kem_keygen, kem));
    report(key, "encaps", least_workspace(try_kem_encaps, kem));
    report(key, "decaps", least_workspace(try_kem_decaps, kem));
}

void measure_sig_operations(const char *key, const lpqc_sig *sig) {
    report(key, "keygen", least_workspace(try_sig_keygen, sig));
    report(key, "sign", least_workspace(try_sig_sign, sig));
    report(key, "verify", least_workspace(try_sig_verify, sig));
}

void measure_masked(const char *key, const lpqc_masked_sig *scheme) {
    for (unsigned order = 1; order <= LPQC_MASKED_MAX_ORDER; order++) {
        printf("%s key_at_order_%u %zu\n", key, order, lpqc_masked_key_len(scheme, order));
    }
}

void measure_masked_kem(const char *key, const lpqc_masked_kem *scheme) {
    for (unsigned order = 1; order <= LPQC_MASKED_MAX_ORDER; order++) {
        printf("%s key_at_order_%u %zu\n", key, order, lpqc_masked_kem_key_len(scheme, order));
    }
}

void measure_ake(const char *key, const lpqc_ake *ake) {
    lpqc_ake_info info;
    if (lpqc_ake_get_info(ake, &info) != LPQC_OK) {
        (void)fprintf(stderr, "the parts of %s do not go together\n", key);
        exit(1);
    }
    report(key, "memory", info.memory_len);
    report(key, "fastest_workspace", lpqc_ake_workspace_len(ake));
}

void measure_signcryption(const char *key, const lpqc_signcryption *scheme) {
    report(key, "fastest_workspace", lpqc_signcryption_workspace_len(scheme));
}

/* The lengths leave out what the signature adds. */
void measure_group(const char *key, const lpqc_group *group) {
    const lpqc_group_info *info = lpqc_group_get_info(group);
    const lpqc_sig *const sig = info->authenticated ? &lpqc_ml_dsa_44 : NULL;
    const size_t signature_len = sig != NULL ? lpqc_sig_get_info(sig)->signature_len : 0;
    report(key, "authenticated", info->authenticated != 0);
    report(key, "max_members", info->max_members);
    report(key, "unsigned_message", lpqc_group_message_len(group, sig) - signature_len);
    report(key, "memory", lpqc_group_memory_len(group, info->max_members));
    report(key, "fastest_workspace", group->protocol->workspace_len(group));
}

void measure_all(void);

int main(void) {
    report("library", "most_order", LPQC_MASKED_MAX_ORDER);
    measure_all();
    return 0;
}
