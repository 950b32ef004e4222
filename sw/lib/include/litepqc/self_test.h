/* Known-answer tests, for a program to run when it starts. See docs/reference/self-test.md.
 *
 * Each runs on the context's back end and in its workspace, and never calls its random source. A
 * wrong answer gives LPQC_ERR_SELF_TEST, and an algorithm with no stored answer LPQC_ERR_ARGUMENT.
 * Any status but LPQC_OK means that the test has not passed. */
#ifndef LITEPQC_SELF_TEST_H
#define LITEPQC_SELF_TEST_H

#include "kem.h"
#include "sig.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Hashes two blocks with SHAKE256. */
LPQC_MUST_CHECK lpqc_status lpqc_hash_self_test(lpqc_context *ctx);

/* `room` takes the test's keys and results, and what was used of it is zeroed afterwards. It needs
 * public_key_len + secret_key_len + ciphertext_len + 3 * shared_secret_len bytes. */
LPQC_MUST_CHECK lpqc_status lpqc_kem_self_test(lpqc_context *ctx, const lpqc_kem *kem,
                                               uint8_t *room, size_t room_len);

/* `room` needs public_key_len + secret_key_len + signature_len bytes. With LPQC_VERIFY_ONLY it
 * tests verification alone, and needs no room for a secret key. */
LPQC_MUST_CHECK lpqc_status lpqc_sig_self_test(lpqc_context *ctx, const lpqc_sig *sig,
                                               uint8_t *room, size_t room_len);

#ifdef __cplusplus
}
#endif

#endif
