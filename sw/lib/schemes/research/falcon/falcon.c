/* Falcon-512's descriptor, and the salted hash of a message. */
#include <string.h>

#include "generated/rings/rings.h"
#include "generated/security.h"
#include "schemes/research/falcon/falcon.h"

/* Falcon itself has no mu. Ours is hashed with SHAKE128 in place of SHAKE256, so that its signature
 * is none of a message. */
static const uint8_t *add_salt(lpqc_context *ctx, const uint8_t *in, size_t in_len,
                               lpqc_sig_input input, const uint8_t *signature,
                               const uint8_t *randomness) {
    uint8_t *const salted = public_of(ctx)->salted;
    const uint32_t xof = input == LPQC_INPUT_MU ? SHAKE128 : SHAKE256;
    if (signature != NULL) {
        memcpy(salted, signature + SALT_AT, SALT_LEN);
    } else {
        sponge_absorb(ctx, SHAKE256 | SPONGE_WHOLE, randomness, SIG_SEED_LEN, 0);
        sponge_squeeze(ctx, salted, SALT_LEN);
    }
    sponge_absorb(ctx, xof | SPONGE_START, salted, SALT_LEN, 0);
    sponge_absorb(ctx, xof | SPONGE_FINISH, in, in_len, 0);
    sponge_squeeze(ctx, salted + SALT_LEN, DIGEST_LEN);
    return salted;
}

const lpqc_sig lpqc_falcon_512 = {
    .info =
        {
            .name = "Falcon-512",
            .tier = LPQC_TIER_RESEARCH,
            .security_bits = SECURITY_FALCON_512,
            .public_key_len = PUBLIC_KEY_LEN,
            .secret_key_len = SECRET_KEY_LEN,
            .seed_len = SIG_SEED_LEN,
            .signature_len = SIGNATURE_LEN,
            .mu_len = SIG_MAX_MU_LEN,
            .salt_len = SALT_LEN,
            .salted_len = SALT_LEN + DIGEST_LEN,
        },
    .ring = &lpqc_ring_newhope_512,
    .polys = POLYS,
    .most_polys = POLYS,
    .scratch_len = sizeof(falcon_scratch),
    .verify_scratch_len = sizeof(falcon_public),
    .keygen = FOR_SIGNERS(lpqc_falcon_keygen),
    .add_salt = add_salt,
    .sign = FOR_SIGNERS(lpqc_falcon_sign),
    .verify = lpqc_falcon_verify,
    .check_secret_key = FOR_SIGNERS(lpqc_falcon_check_secret_key),
};
