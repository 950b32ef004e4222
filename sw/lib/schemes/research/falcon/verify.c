/* Algorithms 3 and 16 of the specification. */
#include <string.h>

#include "schemes/research/falcon/falcon.h"

enum { PRODUCT = H + 1, OTHER };

/* Which candidates are kept is public, as it is to all who have the message and its signature. */
void lpqc_falcon_hash_to_point(lpqc_context *ctx, const uint8_t *salted, lpqc_status refusal) {
    uint16_t *const point = public_of(ctx)->point;
    size_t count = 0;
    lpqc_call_wait(ctx);
    for (size_t at = SALT_LEN; at < SALT_LEN + DIGEST_LEN && count < N; at += 2) {
        const uint32_t x = (uint32_t)salted[at] << 8 | salted[at + 1];
        if (is_kept(x, 5 * Q)) {
            /* 43687 is 2^29 / q rounded down, so the quotient is at most one short. */
            const uint32_t rest = x - short_product(short_product(x, 43687) >> 29, Q);
            point[count++] = (uint16_t)(rest - (Q & (is_less(rest, Q) - 1)));
        }
    }
    if (count < N) {
        call_fail(ctx, refusal);
    }
}

uint32_t lpqc_falcon_is_valid(lpqc_context *ctx) {
    falcon_public *const p = public_of(ctx);
    int16_t *const s1 = (int16_t *)p->residues;
    lpqc_falcon_load_factor(ctx, OTHER, p->s2);
    poly_mac(ctx, PRODUCT, H, OTHER, POLY_SET);
    poly_intt(ctx, PRODUCT, PRODUCT);
    lpqc_falcon_load_residues(ctx, OTHER, p->point);
    poly_add(ctx, PRODUCT, OTHER, PRODUCT, POLY_SUBTRACT);
    lpqc_falcon_read(ctx, s1, PRODUCT);
    return lpqc_falcon_is_within(s1, p->s2, SQUARED_NORM);
}

void lpqc_falcon_verify(lpqc_context *ctx, const lpqc_sig *sig, const uint8_t *signature,
                        const uint8_t *pk, const uint8_t *salted) {
    (void)sig;
    falcon_public *const p = public_of(ctx);
    if (!lpqc_falcon_decode_public_key(p->residues, pk)) {
        call_fail(ctx, LPQC_ERR_PUBLIC_KEY);
        return;
    }
    lpqc_falcon_load_residues(ctx, H, p->residues);
    poly_ntt(ctx, H, H);
    lpqc_falcon_hash_to_point(ctx, salted, LPQC_ERR_SIGNATURE);
    if (call_failed(ctx) || memcmp(salted, signature + SALT_AT, SALT_LEN) != 0 ||
        !lpqc_falcon_decode_signature(p->s2, signature) || !lpqc_falcon_is_valid(ctx)) {
        call_fail(ctx, LPQC_ERR_SIGNATURE);
    }
}
