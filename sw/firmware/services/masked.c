#include "services/masked.h"

unsigned masked_order(request *call, size_t input) {
    const uint32_t order = request_number(call, input);
    if (order == 0 || order > LPQC_MASKED_MAX_ORDER) {
        request_fail(call, LPQC_ERR_ARGUMENT, "the order is 0, or above the greatest");
    }
    return order;
}

lpqc_context *masked_context(request *call, string workspace) {
    call->ctx->config_.workspace = workspace.bytes;
    call->ctx->config_.workspace_len = workspace.len;
    return call->ctx;
}

void masked_explain(request *call) {
    if (call->status == LPQC_ERR_WORKSPACE || call->status == STATUS_NO_ROOM) {
        call->status = LPQC_ERR_WORKSPACE;
        call->text = "this order needs more memory than the device has; choose a lower one";
    }
}

void masked_return_key(request *call) {
    if (call->status == STATUS_OK) {
        call->out[call->outputs++] = call->in[0];
    }
}
