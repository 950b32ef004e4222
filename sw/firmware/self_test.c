/* The library's self-tests, and tests of our own for the algorithms that have none there.
 * tools/generate_self_test.py takes the same steps with independent implementations. */
#include "self_test.h"

#include <string.h>

#include "backends/start.h"
static char failure[96];

static int scripted(void *user, uint8_t *out, size_t len) {
    trial *test = user;
    const uint8_t *const script = test->known->random;
    for (size_t i = 0; i < len; i++, test->drawn++) {
        out[i] = script != NULL ? script[test->drawn] : test->drawn;
    }
    return 0;
}

/* The first `len` bytes of the room, or null. */
static uint8_t *borrow(trial *test, size_t len) {
    if (len > test->room.len) {
        return NULL;
    }
    test->used = len;
    return test->room.bytes;
}

unsigned trial_sponge(trial *test) {
    return lpqc_hash_self_test(&test->ctx);
}

unsigned trial_kem(trial *test) {
    return lpqc_kem_self_test(&test->ctx, test->known->descriptor, test->room.bytes,
                              test->room.len);
}

unsigned trial_sig(trial *test) {
    return lpqc_sig_self_test(&test->ctx, test->known->descriptor, test->room.bytes,
                              test->room.len);
}

/* The signature must verify, and must not for another message. */
static unsigned verify_both_ways(trial *test, const uint8_t *pk, const uint8_t *signature) {
    const lpqc_sig *sig = test->known->descriptor;
    const lpqc_sig_info *info = lpqc_sig_get_info(sig);
    const size_t pk_len = info->public_key_len, len = info->signature_len;
    uint8_t message = test->known->message;
    lpqc_status status =
        lpqc_sig_verify(&test->ctx, sig, signature, len, &message, 1, pk, pk_len, NULL);
    if (status != LPQC_OK) {
        return status;
    }
    message ^= 1;
    status = lpqc_sig_verify(&test->ctx, sig, signature, len, &message, 1, pk, pk_len, NULL);
    return status == LPQC_ERR_SIGNATURE ? STATUS_OK : STATUS_SELF_TEST;
}

/* For a scheme that is too slow to sign at every start. The answer is the stored signature. */
unsigned trial_verify(trial *test) {
    const lpqc_sig_info *info = lpqc_sig_get_info(test->known->descriptor);
    uint8_t *pk = borrow(test, info->public_key_len + info->signature_len);
    if (pk == NULL) {
        return STATUS_NO_ROOM;
    }
    memcpy(pk, test->known->random, test->used);
    test->answer = (string){pk + info->public_key_len, info->signature_len};
    return verify_both_ways(test, pk, test->answer.bytes);
}

/* The answer is a public key of the image's first algorithm, of whatever kind that is. */
unsigned trial_keygen(trial *test) {
    request call = {.ctx = &test->ctx, .algorithm = family.algorithms, .room = test->room};
    const operation *keygen = call.algorithm->service;
    while (strcmp(keygen->name, "keygen") != 0) {
        keygen++;
    }
    keygen->serve(&call);
    test->used = test->room.len - call.room.len;
    test->answer = call.out[0];
    return call.status;
}

static void report(const trial *test) {
    const int engine = lpqc_active_backend(&test->ctx) == LPQC_BACKEND_ENGINE;
    const char *const parts[] = {"the self-test of ", test->known->name, " failed ",
                                 engine ? "on the engine" : "in software"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        strncat(failure, parts[i], sizeof failure - 1 - strlen(failure));
    }
}

static unsigned check(trial *test, const known_answer *known) {
    uint8_t digest[SELF_TEST_DIGEST_LEN];
    test->known = known;
    test->drawn = 0;
    test->answer = (string){NULL, 0};
    unsigned status = known->run(test);
    const int has_answer = test->answer.bytes != NULL;
    if (status == STATUS_OK && has_answer) {
        status = lpqc_hash_digest(&test->ctx, &lpqc_shake256, digest, sizeof digest,
                                  test->answer.bytes, test->answer.len);
    }
    lpqc_wipe(test->room.bytes, test->used);
    if (status == STATUS_OK && (!has_answer || memcmp(digest, known->digest, sizeof digest) == 0)) {
        return STATUS_OK;
    }
    /* None of these is a fault of the device. The library's tests say so of too little room. */
    status = status == LPQC_ERR_LENGTH ? STATUS_NO_ROOM : status;
    if (status == STATUS_NO_ROOM || status == LPQC_ERR_CAPACITY) {
        return status;
    }
    report(test);
    return STATUS_SELF_TEST;
}

unsigned self_test(lpqc_backend backend, test_depth depth, string room) {
    static test_depth passed[LPQC_BACKEND_ENGINE + 1];
    if (passed[backend] >= depth) {
        return STATUS_OK;
    }
    trial test = {.room = room};
    const lpqc_config config = {.workspace = family.workspace.bytes,
                                .workspace_len = family.workspace.len,
                                .random = scripted,
                                .user = &test,
                                .backend = backend};
    unsigned status = lpqc_init(&test.ctx, &config);
#if LPQC_ENGINE_ONLY
    /* Such a build still hashes in software, for the generator. */
    if (status == LPQC_ERR_LEFT_OUT) {
        lpqc_backend_start_software(&test.ctx);
        status = STATUS_OK;
    }
#endif
    if (status == STATUS_OK) {
        status = check(&test, &known_shake256);
    }
    for (const known_answer *const *known = family.known_answers;
         *known != NULL && status == STATUS_OK && depth == TEST_FAMILY; known++) {
        status = check(&test, *known);
    }
    if (status == STATUS_OK) {
        passed[lpqc_active_backend(&test.ctx)] = depth;
    }
    return status;
}

const char *self_test_failure(void) {
    return failure[0] != '\0' ? failure : NULL;
}
