#include <string.h>

#include "kernels/kernel.h"

#define DIGEST_LEN 32U

void kernel_stream(const kernel_call *k, uint32_t index) {
    sponge_absorb(k->ctx, SHAKE128 | SPONGE_WHOLE | SPONGE_TAIL(1), k->seed, KERNEL_SEED_LEN,
                  index);
}

/* lpqc_call_end reports a failure. */
lpqc_status kernel_wait(const kernel_call *k) {
    lpqc_call_wait(k->ctx);
    return LPQC_OK;
}

static const kernel_group *find(string name, uint32_t *step) {
    for (size_t i = 0; i < sizeof subject.groups / sizeof(const kernel_group *); i++) {
        const kernel_group *const group = subject.groups[i];
        for (*step = 0; group != NULL && group->names[*step] != NULL; ++*step) {
            const char *const own = group->names[*step];
            if (strlen(own) == name.len && memcmp(own, name.bytes, name.len) == 0) {
                return group;
            }
        }
    }
    return NULL;
}

/* The inputs are a kernel's name, a seed and a number. */
static void measure(request *call) {
    kernel_call k = {call, call->ctx, call->in[1].bytes, request_number(call, 2), 0};
    const kernel_group *const group = find(call->in[0], &k.step);
    uint8_t *const digest = request_output(call, DIGEST_LEN);
    request_expect(call, call->in[1].len == KERNEL_SEED_LEN, WRONG_SEED);
    if (group == NULL) {
        request_fail(call, LPQC_ERR_ARGUMENT, "this image has no such kernel");
        return;
    }
    if (call->status == STATUS_OK) {
        call->status = group->begin(&k);
    }
    if (call->status == STATUS_OK) {
        const string result = group->run(&k);
        lpqc_call_wait(k.ctx);
        sponge_absorb(k.ctx, SHA3_256 | SPONGE_WHOLE, result.bytes, result.len, 0);
        sponge_squeeze(k.ctx, digest, DIGEST_LEN);
        request_fail(call, lpqc_call_end(k.ctx), NULL);
    }
}

const operation kernel_service[] = {{"measure", 3, 3, measure}, {0}};
