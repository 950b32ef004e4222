/* A group's member that signs with a masked key, and masks its ML-KEM if it has one. The
 * descriptor's signer is an lpqc_masked_sig.
 *
 * The image has one state, which holds the member, its keys, its memory and then the workspace. */
#include "services/group.h"
#include "services/masked.h"

#define ORDER (GROUP_SECRET_KEY + 1)

static string workspace;

static string rest_of_state(uint8_t *start) {
    return (string){start, (size_t)(family.states + family.state_len - start)};
}

static void describe(request *call) {
    group_describe(call, lpqc_masked_get_sig(group_signer(call)));
}

static lpqc_status sign(void *key, lpqc_context *ctx, uint8_t *signature, size_t signature_len,
                        const uint8_t *in, size_t in_len, const lpqc_sig_options *options) {
    return lpqc_masked_sign(ctx, key, signature, signature_len, in, in_len, options);
}

/* Masking the key is not counted: a product would do that once, and store the result. */
static void start(request *call) {
    const lpqc_masked_sig *const scheme = group_signer(call);
    const lpqc_masked_kem *const kem = ((const group_suite *)call->algorithm->descriptor)->kem;
    const string sk = call->in[GROUP_SECRET_KEY];
    const unsigned order = masked_order(call, ORDER);
    const size_t len = lpqc_masked_key_len(scheme, order);
    const size_t kem_len = kem != NULL ? lpqc_masked_kem_key_len(kem, order) : 0;
    lpqc_group_config config = {.sig = lpqc_masked_get_sig(scheme), .sign = sign};
    uint8_t *const place = group_open(call, &config, sizeof(lpqc_masked_key) + len + kem_len);
    if (place != NULL) {
        lpqc_masked_key *const key = config.user = place;
        *key = (lpqc_masked_key){scheme, place + sizeof *key, len};
        if (kem != NULL) {
            const lpqc_masked_kem_key for_the_run = {kem, key->bytes + len, kem_len};
            config.masked_kem = lpqc_masked_kem_for_exchange(for_the_run, order);
        }
        /* Importing needs the most workspace, and borrows what the member does not use yet. */
        lpqc_context *const ctx = masked_context(call, rest_of_state(key->bytes + len));
        call->status = lpqc_masked_import(ctx, key, order, sk.bytes, sk.len);
        call->cycles = 0;
        workspace = rest_of_state((uint8_t *)config.memory + config.memory_len);
        (void)masked_context(call, workspace);
    }
    group_start(call, &config, place);
    masked_explain(call);
}

static void receive(request *call) {
    (void)masked_context(call, workspace);
    group_receive(call);
    masked_explain(call);
}

const operation masked_group_service[] = {
    {"describe", 0, 0, describe},
    {"start", 7, 7, start},
    {"receive", 1, 2, receive},
    {"progress", 0, 0, group_progress},
    {0},
};
