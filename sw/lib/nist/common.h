/* What the NIST-style names share. Each call makes its context on the stack, and its workspace too
 * unless that is large. A program that defines LPQC_NIST_LARGE_STACK has room for any workspace. */
#ifndef LITEPQC_NIST_COMMON_H
#define LITEPQC_NIST_COMMON_H

#include <string.h>

#include "litepqc.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The program supplies this, and it returns 0 on success. pqm4's header gives it another name. */
#if __has_include("randombytes.h")
#include "randombytes.h"
#else
int randombytes(uint8_t *out, size_t len);
#endif

static inline int lpqc_nist_random_(void *user, uint8_t *out, size_t len) {
    (void)user;
    return randombytes(out, len);
}

static inline int lpqc_nist_start_(lpqc_context *ctx, void *workspace, size_t len) {
    lpqc_config config;
    memset(&config, 0, sizeof config);
    config.workspace = workspace;
    config.workspace_len = len;
    config.random = lpqc_nist_random_;
    return lpqc_init(ctx, &config) == LPQC_OK;
}

/* Returns 0 if `call`, which may use `context`, succeeds, and -1 otherwise. */
#if defined(LPQC_NIST_STATIC_LEN_) && !defined(LPQC_NIST_LARGE_STACK)

/* The calls of one source file share a workspace, so one that finds it taken fails. */
static uint8_t lpqc_nist_workspace_[LPQC_NIST_STATIC_LEN_];
static char lpqc_nist_taken_;

#define LPQC_NIST_RETURN_(workspace_len, call)                                                     \
    lpqc_context context;                                                                          \
    if (__atomic_test_and_set(&lpqc_nist_taken_, __ATOMIC_ACQUIRE)) {                              \
        return -1;                                                                                 \
    }                                                                                              \
    const int done = lpqc_nist_start_(&context, lpqc_nist_workspace_, LPQC_NIST_STATIC_LEN_) &&    \
                     (call) == LPQC_OK;                                                            \
    __atomic_clear(&lpqc_nist_taken_, __ATOMIC_RELEASE);                                           \
    return done ? 0 : -1

#else

/* No call here expands a seed, so the room for that is left out of the workspace. */
#define LPQC_NIST_RETURN_(workspace_len, call)                                                     \
    lpqc_context context;                                                                          \
    const size_t room = (workspace_len)-CRYPTO_SECRETKEYBYTES / 8 * 8;                             \
    void *const workspace = __builtin_alloca(room);                                                \
    return lpqc_nist_start_(&context, workspace, room) && (call) == LPQC_OK ? 0 : -1

#endif

#ifdef __cplusplus
}
#endif

#endif
