#include "service.h"

#include <string.h>

#include "frame.h"
#include "generator.h"

void request_fail(request *call, unsigned status, const char *text) {
    if (call->status == STATUS_OK) {
        call->status = status;
        call->text = text;
    }
}

void request_expect(request *call, int fits, const char *text) {
    if (!fits) {
        request_fail(call, LPQC_ERR_LENGTH, text);
    }
}

uint32_t request_number(request *call, size_t input) {
    if (call->in[input].len != sizeof(uint32_t)) {
        request_fail(call, STATUS_WRONG_INPUTS, NULL);
        return 0;
    }
    return load_number(call->in[input].bytes);
}

uint8_t *request_output(request *call, size_t len) {
    if (call->outputs == LINK_MOST_STRINGS || len > call->room.len) {
        request_fail(call, STATUS_NO_ROOM, NULL);
        return NULL;
    }
    /* The room is whole words, so the padding fits too. */
    const size_t taken = len + (-len & 3);
    uint8_t *bytes = call->room.bytes;
    call->room = (string){bytes + taken, call->room.len - taken};
    call->out[call->outputs++] = (string){bytes, len};
    return bytes;
}

void request_describe(request *call, const char *property, size_t value) {
    const size_t len = strlen(property);
    uint8_t *name = request_output(call, len);
    uint8_t *number = request_output(call, sizeof(uint32_t));
    if (name != NULL && number != NULL) {
        /* NOLINTNEXTLINE(bugprone-not-null-terminated-result): the link's text has no terminator */
        memcpy(name, property, len);
        store_number(number, (uint32_t)value);
    }
}

#ifdef __ARM_ARCH_7EM__
/* The library leaves zeros in all that it took. */
#define PAINT 0xFF

void request_paint_workspace(request *call) {
    /* A kernel is measured inside a call, with its operands in the workspace. */
    if (!call->ctx->busy_) {
        memset(call->ctx->config_.workspace, PAINT, call->ctx->config_.workspace_len);
    }
}

void request_count_workspace(request *call) {
    const uint8_t *const workspace = call->ctx->config_.workspace;
    size_t len = call->ctx->config_.workspace_len;
    while (len != 0 && workspace[len - 1] == PAINT) {
        len--;
    }
    call->workspace_used = len + sizeof *call->ctx;
}
#endif

__attribute__((noinline)) static int draw(request *call, uint8_t *out, size_t len) {
    if (call->seed.bytes != NULL) {
        call->text = generator_draw(call->seed.bytes, call->seed.len, out, len);
        if (call->text != NULL) {
            return -1;
        }
    } else if (len > call->random.len) {
        return -1;
    } else if (len != 0) {
        memcpy(out, call->random.bytes, len);
        call->random = (string){call->random.bytes + len, call->random.len - len};
    }
    return 0;
}

int request_random(void *user, uint8_t *out, size_t len) {
    request *call = user;
    call->cycles += board_cycles();
    call->instructions += board_instructions();
    const int answer = draw(call, out, len);
    call->instructions -= board_instructions();
    call->cycles -= board_cycles();
    return answer;
}
