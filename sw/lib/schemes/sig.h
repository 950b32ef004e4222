/* What a signature scheme supplies to the generic interface, which has checked every pointer,
 * length and option. */
#ifndef LPQC_SIG_H
#define LPQC_SIG_H

#include "litepqc/sig.h"
#include "ring/ring.h"
#include "schemes/programs.h"

/* The functions run between lpqc_call_begin and lpqc_call_end, and report through call_fail. */
struct lpqc_sig {
    lpqc_sig_info info;
    built_in_programs programs;
    const void *params;
    const lpqc_ring *ring;
    /* The slots that each call starts with, and the most that one asks lpqc_call_grow for. */
    uint32_t polys, most_polys;
    size_t scratch_len;
    size_t verify_scratch_len; /* if not 0, all that verification takes; for a scheme with a salt */
    size_t seeds_at, seeds_len; /* the part of a secret key that has its seeds and digests */
    const lpqc_hash *mu_hash;
    int mu_covers_key; /* if not, start_mu must not read its key, which may be a seed */
    /* pk may be null. */
    void (*keygen)(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk, uint8_t *sk,
                   const uint8_t *seed);
    /* Starts mu_hash on all that precedes the message, and returns how many bytes that is. */
    size_t (*start_mu)(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *key, int is_public,
                       const lpqc_sig_options *options);
    /* In place of start_mu, for a scheme with a salt. Returns the LPQC_INPUT_SALTED form of a
     * message or a mu, which sign and verify then get as their mu. The salt is that of `signature`,
     * or if that is null it follows from `randomness`. */
    const uint8_t *(*add_salt)(lpqc_context *ctx, const uint8_t *in, size_t in_len,
                               lpqc_sig_input input, const uint8_t *signature,
                               const uint8_t *randomness);
    /* Counts its attempts in ctx->attempts_. */
    void (*sign)(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature, const uint8_t *sk,
                 const uint8_t *mu, const uint8_t *randomness);
    void (*verify)(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *signature,
                   const uint8_t *pk, const uint8_t *mu);
    /* pk may be null. */
    void (*check_secret_key)(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *pk,
                             const uint8_t *sk);
};

/* For a signer that starts again: replaces the randomness that it was given, with a fresh draw or,
 * if signing is deterministic, with `derived`. It syncs, and drops the flags. */
void lpqc_sig_renew_randomness(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *derived);

/* Whether the input and the options go together, and suit the scheme. */
lpqc_status lpqc_sig_check_input(const lpqc_sig *sig, const uint8_t *in, size_t in_len,
                                 const lpqc_sig_options *options);

/* Returns the representative: `in` if it is one, or else `mu`, which it has the sponge fill. */
const uint8_t *lpqc_sig_represent(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *mu,
                                  const uint8_t *in, size_t in_len, const uint8_t *key,
                                  int is_public, const lpqc_sig_options *options);

/* The DER encoding of 2.16.840.1.101.3.4.2 in little-endian words. With an lpqc_sig_input as its
 * eleventh byte, it names the function that made a digest. */
#define HASH_ALGORITHMS                                                                            \
    { 0x86600906, 0x03650148, 0x0204 }
#define HASH_ALGORITHM_LEN 11U

/* Of every scheme's seed, and of the randomness that it signs with. */
#define SIG_SEED_LEN ((size_t)32)
#define SIG_MAX_MU_LEN ((size_t)64)

#endif
