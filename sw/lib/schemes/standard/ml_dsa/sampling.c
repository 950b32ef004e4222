/* ML-DSA's public polynomials: the matrix and the challenge. */
#include <string.h>

#include "schemes/standard/ml_dsa/ml_dsa.h"

/* Algorithm 30 (RejNTTPoly). */
const poly_format lpqc_ml_dsa_uniform = {FORMAT_FIELDS(23, 24) | FORMAT_REJECT, .bound = Q};

/* The next bytes of the stream. The challenge is a hash of the commitment, and is treated as public
 * even in an attempt that is then rejected. */
static void squeeze_public(lpqc_context *ctx, ml_dsa_scratch *s) {
    sponge_squeeze(ctx, s->stream, sizeof s->stream);
    lpqc_call_wait(ctx);
    DECLASSIFY(s->stream, sizeof s->stream);
}

INLINE uint32_t exchange(uint8_t *challenge, uint32_t i, uint32_t field) {
    const uint32_t shift = 2 * (i & 3), old = challenge[i >> 2] >> shift & 3;
    challenge[i >> 2] ^= (uint8_t)((old ^ field) << shift);
    return old;
}

void lpqc_ml_dsa_sample_in_ball(lpqc_context *ctx, const ml_dsa_params *params,
                                const uint8_t *seed) {
    ml_dsa_scratch *const s = scratch_of(ctx);
    uint64_t signs;

    sponge_absorb(ctx, SHAKE256 | SPONGE_WHOLE, seed, params->challenge_len, 0);
    squeeze_public(ctx, s);
    memcpy(&signs, s->stream, sizeof signs);
    memset(s->challenge, 0x55, sizeof s->challenge);
    size_t at = sizeof signs;
    for (uint32_t i = N - params->tau; i < N && !call_failed(ctx);) {
        if (at == sizeof s->stream) {
            squeeze_public(ctx, s);
            at = 0;
        }
        const uint32_t j = s->stream[at++];
        if (j <= i) {
            /* c[i] = c[j], and then c[j] = 1 or -1. */
            const uint32_t old = exchange(s->challenge, j, signs & 1 ? 0 : 2);
            if (j != i && old != 1) {
                (void)exchange(s->challenge, i, old);
            }
            signs >>= 1;
            i++;
        }
    }
}

void lpqc_ml_dsa_load_challenge(lpqc_context *ctx, poly dst) {
    static const poly_format plus_one = {FORMAT_PACKED(2), .offset = Q - 1};
    poly_decode(ctx, dst, &plus_one, scratch_of(ctx)->challenge);
    poly_ntt(ctx, dst, dst);
}
