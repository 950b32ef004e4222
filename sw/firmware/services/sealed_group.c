/* A group's member that signs with a sealed key. The descriptor's signer is an lpqc_sig. If it has
 * a KEM, the member masks that at order 1.
 *
 * The state holds the member, the sealed key, the KEM's key for the run, and the member's memory.
 */
#include <string.h>

#include "services/group.h"

#define KEM_ORDER 1U

typedef struct {
    const lpqc_sig *sig;
    uint8_t bytes[];
} sealed_key;

static void describe(request *call) {
    group_describe(call, group_signer(call));
}

static lpqc_status sign(void *user, lpqc_context *ctx, uint8_t *signature, size_t signature_len,
                        const uint8_t *in, size_t in_len, const lpqc_sig_options *options) {
    const sealed_key *const key = user;
    return lpqc_sealed_sign(ctx, key->sig, signature, signature_len, in, in_len, key->bytes,
                            lpqc_sealed_sig_key_len(key->sig), options);
}

static void start(request *call) {
    const group_suite *const suite = call->algorithm->descriptor;
    const string given = call->in[GROUP_SECRET_KEY];
    const size_t kem_len = lpqc_masked_kem_key_len(suite->kem, KEM_ORDER);
    lpqc_group_config config = {.sig = suite->signer, .sign = sign};
    if (given.len != lpqc_sealed_sig_key_len(config.sig)) {
        request_fail(call, LPQC_ERR_SEALED_KEY, NULL);
    }
    uint8_t *const place = group_open(call, &config, sizeof(sealed_key) + given.len + kem_len);
    if (place != NULL) {
        sealed_key *const key = config.user = place;
        key->sig = config.sig;
        memcpy(key->bytes, given.bytes, given.len);
        if (suite->kem != NULL) {
            const lpqc_masked_kem_key for_the_run = {suite->kem, key->bytes + given.len, kem_len};
            config.masked_kem = lpqc_masked_kem_for_exchange(for_the_run, KEM_ORDER);
        }
    }
    group_start(call, &config, place);
}

/* For what the member says under the group's key. A board holds one image, and only it can sign. */
static void sign_mu(request *call) {
    const lpqc_sig *const sig = group_signer(call);
    const string key = call->in[0], mu = call->in[1];
    const size_t len = lpqc_sig_get_info(sig)->signature_len;
    uint8_t *const signature = request_output(call, len);
    MEASURE(call, lpqc_sealed_sign(call->ctx, sig, signature, len, mu.bytes, mu.len, key.bytes,
                                   key.len, &(lpqc_sig_options){.input = LPQC_INPUT_MU}));
}

const operation sealed_group_service[] = {
    {"describe", 0, 0, describe},     {"start", 6, 6, start},
    {"receive", 1, 2, group_receive}, {"progress", 0, 0, group_progress},
    {"sign-mu", 2, 2, sign_mu},       {0},
};
