/* The known-answer tests. docs/reference/self-test.md says what runs when. */
#ifndef FIRMWARE_SELF_TEST_H
#define FIRMWARE_SELF_TEST_H

#include "service.h"

#define SELF_TEST_DIGEST_LEN 32U

/* A test in progress. Its random source gives the known answer's bytes, or else 0, 1, 2 and so on.
 */
typedef struct {
    lpqc_context ctx;
    const struct known_answer *known;
    string room;
    size_t used;   /* of the room */
    string answer; /* the part of the room that the digest covers; none if the library checks */
    uint8_t drawn;
} trial;

typedef struct known_answer {
    const char *name;
    /* Returns an lpqc_status, STATUS_NO_ROOM, or STATUS_SELF_TEST. */
    unsigned (*run)(trial *test);
    const void *descriptor;
    const uint8_t *random;                /* or for trial_verify, a public key and its signature */
    uint8_t message;                      /* for a signature */
    uint8_t digest[SELF_TEST_DIGEST_LEN]; /* SHAKE256 of the answer */
} known_answer;

extern const known_answer known_shake256;

unsigned trial_sponge(trial *test);
unsigned trial_kem(trial *test);
unsigned trial_sig(trial *test);
unsigned trial_verify(trial *test);
unsigned trial_keygen(trial *test);

typedef enum { TEST_NOTHING, TEST_SPONGE, TEST_FAMILY } test_depth;

/* Tests a back end, unless it has passed already. It borrows `room`, and leaves it zeroed. Returns
 * STATUS_OK, STATUS_NO_ROOM, STATUS_SELF_TEST, or what lpqc_init says of the back end. */
unsigned self_test(lpqc_backend backend, test_depth depth, string room);

/* What failed, or null. A failure lasts until a reset. */
const char *self_test_failure(void);

#endif
