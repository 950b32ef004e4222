/* NIST's names for a signature. An algorithm's api.h defines LPQC_NIST_ALGORITHM_ and the CRYPTO_
 * sizes, and includes this. Each function returns 0, or -1 and an output length of 0. */
#ifndef LITEPQC_NIST_SIGN_H
#define LITEPQC_NIST_SIGN_H

#include <string.h>

#include "common.h"

/* ML-DSA has a second descriptor, which signs in little memory and takes longer. */
#if defined(LPQC_NIST_LEAN_) && !defined(LPQC_NIST_LARGE_STACK)
#ifdef __cplusplus
extern "C" const lpqc_sig LPQC_NIST_LEAN_;
#else
extern const lpqc_sig LPQC_NIST_LEAN_;
#endif
#undef LPQC_NIST_ALGORITHM_
#define LPQC_NIST_ALGORITHM_ (&LPQC_NIST_LEAN_)
#endif

#define LPQC_NIST_SIG_(function, ...)                                                              \
    LPQC_NIST_RETURN_(lpqc_sig_workspace_len(LPQC_NIST_ALGORITHM_),                                \
                      function(&context, LPQC_NIST_ALGORITHM_, __VA_ARGS__))

static inline int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    LPQC_NIST_SIG_(lpqc_sig_keygen, pk, CRYPTO_PUBLICKEYBYTES, sk, CRYPTO_SECRETKEYBYTES);
}

static inline int lpqc_nist_sign_(uint8_t *sig, const uint8_t *m, size_t mlen, const uint8_t *ctx,
                                  size_t ctxlen, const uint8_t *sk) {
    const lpqc_sig_options options = {ctx, ctxlen, LPQC_INPUT_MESSAGE, 0};
    LPQC_NIST_SIG_(lpqc_sig_sign, sig, CRYPTO_BYTES, m, mlen, sk, CRYPTO_SECRETKEYBYTES, &options);
}

static inline int crypto_sign_signature_ctx(uint8_t *sig, size_t *siglen, const uint8_t *m,
                                            size_t mlen, const uint8_t *ctx, size_t ctxlen,
                                            const uint8_t *sk) {
    const int failure = lpqc_nist_sign_(sig, m, mlen, ctx, ctxlen, sk);
    *siglen = failure ? 0 : CRYPTO_BYTES;
    return failure;
}

static inline int crypto_sign_verify_ctx(const uint8_t *sig, size_t siglen, const uint8_t *m,
                                         size_t mlen, const uint8_t *ctx, size_t ctxlen,
                                         const uint8_t *pk) {
    const lpqc_sig_options options = {ctx, ctxlen, LPQC_INPUT_MESSAGE, 0};
    LPQC_NIST_SIG_(lpqc_sig_verify, sig, siglen, m, mlen, pk, CRYPTO_PUBLICKEYBYTES, &options);
}

/* `sm` is the signature and then the message. It may be the same buffer as `m`. */
static inline int crypto_sign_ctx(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                                  const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
    uint8_t *const moved = sm + CRYPTO_BYTES;
    if (mlen != 0) {
        memmove(moved, m, mlen);
    }
    const int failure = lpqc_nist_sign_(sm, moved, mlen, ctx, ctxlen, sk);
    if (failure && m == sm) {
        memmove(sm, moved, mlen);
    }
    *smlen = failure ? 0 : CRYPTO_BYTES + mlen;
    return failure;
}

static inline int crypto_sign_open_ctx(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                                       const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
    const size_t len = smlen - CRYPTO_BYTES;
    *mlen = 0;
    if (smlen < CRYPTO_BYTES ||
        crypto_sign_verify_ctx(sm, CRYPTO_BYTES, sm + CRYPTO_BYTES, len, ctx, ctxlen, pk) != 0) {
        return -1;
    }
    if (len != 0) {
        memmove(m, sm + CRYPTO_BYTES, len);
    }
    *mlen = len;
    return 0;
}

static inline int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                        const uint8_t *sk) {
    return crypto_sign_signature_ctx(sig, siglen, m, mlen, NULL, 0, sk);
}

static inline int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m,
                                     size_t mlen, const uint8_t *pk) {
    return crypto_sign_verify_ctx(sig, siglen, m, mlen, NULL, 0, pk);
}

static inline int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                              const uint8_t *sk) {
    return crypto_sign_ctx(sm, smlen, m, mlen, NULL, 0, sk);
}

static inline int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                                   const uint8_t *pk) {
    return crypto_sign_open_ctx(m, mlen, sm, smlen, NULL, 0, pk);
}

#endif
