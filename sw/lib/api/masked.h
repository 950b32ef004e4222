/* Masking in firmware: the frame of a call, its random inputs, and the seeds of its masks. */
#ifndef LPQC_API_MASKED_H
#define LPQC_API_MASKED_H

#include "api/call.h"
#include "schemes/masked.h"

/* A masked or sealed program takes its random input as two halves, of at most this many bytes. */
#define HALVES 2U
#define LONGEST_INPUT (2 * MASK_SEED_LEN)

/* What a call of some scheme and order needs. */
typedef struct {
    const lpqc_ring *ring;
    size_t scratch_len; /* of the ordinary scheme */
    uint32_t power;     /* masker's */
    masked_shape shape;
    stored_key key;          /* with null bytes if there is none */
    const gadget_unit *unit; /* masker's */
} masked_plan;

INLINE int is_masking_order(unsigned order) {
    return order >= 1 && order <= LPQC_MASKED_MAX_ORDER;
}

INLINE stored_key stored_as(const masked_shape *shape, uint8_t version, uint8_t number,
                            uint32_t shares, uint8_t *bytes) {
    return (stored_key){bytes,          version,           number,          shares,
                        shape->records, shape->public_len, shape->share_len};
}

size_t lpqc_masked_frame_len(const masked_plan *plan);

/* Begins a call, and sets its masker, shape and key. On success lpqc_call_end must follow. */
LPQC_MUST_CHECK lpqc_status lpqc_masked_frame(lpqc_context *ctx, const masked_plan *plan,
                                              masked_call **call);

/* The same for a signing key, with its scheme. */
LPQC_MUST_CHECK lpqc_status lpqc_masked_begin(lpqc_context *ctx, const lpqc_masked_key *key,
                                              uint32_t order, masked_call **call);

/* Draws the shares of `strings` masked strings, all of one share before the next, and then the
 * random bytes of the seeds. Returns whether the call goes on. */
int lpqc_masked_draw(masker *m, word *input, uint32_t strings);

/* Fails the call if a later draw starts as a share does. From a source that repeats itself, the
 * shares would cancel, and leave the seed of zeros that everybody knows. `digest` is room. */
#define REPEAT_DIGEST_LEN ((size_t)16)
void lpqc_masked_refuse_repeat(lpqc_context *ctx, const uint8_t *share, const uint8_t *later,
                               uint8_t *digest);

/* Makes the seeds. Each mixes in a secret and a message, either of which may be null, so that a
 * weak source neither reveals y nor repeats it. The secret of share i is at secret + i * pitch. */
void lpqc_masked_hedge(masker *m, const uint8_t *secret, size_t pitch, const uint8_t *mu,
                       size_t mu_len);

/* The same for one share, whose seed goes to `out`. */
void lpqc_masked_hedge_share(lpqc_context *ctx, uint8_t *out, const uint8_t *random, uint32_t share,
                             const uint8_t *secret, const uint8_t *mu, size_t mu_len);

/* Masks strings that come in as they are, once there are seeds. */
void lpqc_masked_split(masker *m, word *out, const uint8_t *secret, uint32_t strings);

/* Starts key generation: draws the call's input, or splits `seed` if that is not null, and makes
 * the seeds. It refuses a blank seed. Returns whether the call goes on. */
int lpqc_masked_take_input(masked_call *call, const uint8_t *seed, uint32_t strings);

/* Whether a check that ended with this status spoils the outputs, or else leaves them alone. */
INLINE int spoils_outputs(lpqc_status status) {
    return status == LPQC_ERR_SECRET_KEY || status == LPQC_ERR_PUBLIC_KEY ||
           status == LPQC_ERR_ENGINE || status == LPQC_ERR_TIMEOUT;
}

#endif
