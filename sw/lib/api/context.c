#include "api/call.h"
#include "backends/start.h"
#include "base/platform.h"

lpqc_status lpqc_init(lpqc_context *ctx, const lpqc_config *config) {
    if (ctx == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    *ctx = (lpqc_context){0};
    if (config == NULL || (unsigned)config->backend > LPQC_BACKEND_ENGINE ||
        (config->workspace == NULL && config->workspace_len != 0) ||
        (config->lock == NULL) != (config->unlock == NULL)) {
        return LPQC_ERR_ARGUMENT;
    }
    ctx->config_ = *config;
    return lpqc_backend_start(ctx);
}

lpqc_status lpqc_lock_window(lpqc_context *ctx, uint32_t first, uint32_t last) {
    if (ctx == NULL || first > last || (first & 3) != 0 || (last & 3) != 3) {
        return LPQC_ERR_ARGUMENT;
    }
    if (!call_may_begin(ctx)) {
        return LPQC_ERR_STATE;
    }
    ctx->busy_ = 1;
    const lpqc_status status = lpqc_backend_lock_window(ctx, first, last);
    ctx->busy_ = 0;
    return status;
}

lpqc_statistics lpqc_get_statistics(const lpqc_context *ctx) {
    return (lpqc_statistics){.attempts = ctx != NULL ? ctx->attempts_ : 0};
}

const char *lpqc_status_text(lpqc_status status) {
    switch (status) {
    case LPQC_OK:
        return "success";
    case LPQC_ERR_ARGUMENT:
        return "an argument is null or not allowed";
    case LPQC_ERR_LENGTH:
        return "a buffer has the wrong length for this algorithm";
    case LPQC_ERR_PUBLIC_KEY:
        return "the public key is malformed";
    case LPQC_ERR_SECRET_KEY:
        return "the secret key is malformed";
    case LPQC_ERR_SIGNATURE:
        return "the signature is not valid";
    case LPQC_ERR_STATE:
        return "the call does not fit the state of its context or object";
    case LPQC_ERR_WORKSPACE:
        return "the workspace is too small";
    case LPQC_ERR_RANDOM:
        return "the random source is missing or failed";
    case LPQC_ERR_NO_ENGINE:
        return "no engine answers";
    case LPQC_ERR_CAPACITY:
        return "the engine was built too small for this algorithm";
    case LPQC_ERR_ENGINE:
        return "the engine reported an error or was reset";
    case LPQC_ERR_TIMEOUT:
        return "the engine did not finish in time";
    case LPQC_ERR_MESSAGE:
        return "a ciphertext or message is malformed, or not the one expected";
    case LPQC_ERR_ONE_USE:
        return "a key for one use cannot be stored, copied or used again";
    case LPQC_ERR_EXPOSED:
        return "the masked key or the workspace is not in RAM that has an uncached view";
    case LPQC_ERR_NOT_YET:
        return "not yet: the message is of a later round";
    case LPQC_ERR_LEFT_OUT:
        return "the library was built without this";
    case LPQC_ERR_SELF_TEST:
        return "the self-test got a wrong answer";
    case LPQC_ERR_WINDOW:
        return "a buffer is outside the engine's window";
    case LPQC_ERR_FAULT:
        return "the engine detected a fault";
    case LPQC_ERR_NO_SEALING:
        return "sealed keys need the protected engine";
    case LPQC_ERR_NO_SECRET:
        return "the engine has no device secret";
    case LPQC_ERR_SEALED_KEY:
        return "the sealed key is damaged, or of another algorithm";
    case LPQC_ERR_OTHER_DEVICE:
        return "the key was not sealed by this device";
    case LPQC_ERR_STAGING:
#if defined(LITEPQC_BASE) && !defined(LPQC_STAGING)
        break; /* This firmware never stages, so it need not carry the text. */
#else
        return "a buffer does not fit the staging area";
#endif
    }
    return "unknown status";
}
