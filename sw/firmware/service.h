/* What a service sees of the firmware. A service is the table of operations for one kind of
 * algorithm; each turns a request's byte strings into a library call. */
#ifndef LITEPQC_SERVICE_H
#define LITEPQC_SERVICE_H

#include "board.h"
#include "litepqc.h"
#include "messages.h"

/* Every string starts on a word boundary. */
typedef struct {
    uint8_t *bytes;
    size_t len;
} string;

typedef struct {
    lpqc_context *ctx;
    const struct algorithm *algorithm;
    /* Inputs that were not given are null and empty. A service may shorten an output. */
    string in[LINK_MOST_STRINGS], out[LINK_MOST_STRINGS];
    size_t inputs, outputs;
    string random; /* what is left to draw */
    string seed;   /* null unless the call may draw from the generator; empty for SOURCE_ALONE */
    string room;   /* what is left for outputs */
    struct state *state;
    uint32_t token, stack_depth, stack_used;
    uint64_t cycles, instructions;
    unsigned status; /* an lpqc_status, or one of the link's */
    const char *text;
#ifdef __ARM_ARCH_7EM__
    uint32_t workspace_used;
#endif
} request;

typedef struct {
    const char *name; /* null at the end of a service */
    uint8_t fewest_inputs, most_inputs;
    void (*serve)(request *call);
} operation;

typedef struct algorithm {
    const char *name; /* null at the end of a family */
    const operation *service;
    const void *descriptor;
} algorithm;

/* The host writes this for each image, from family.c.in and the manifests. */
extern struct family {
    const algorithm *algorithms;
    string buffer, workspace;
    uint8_t *states; /* state_count, at most LINK_MOST_STATES, of state_len bytes */
    size_t state_len, state_count;
    const struct known_answer *const *known_answers; /* null at the end */
    const uint8_t *image, *image_end;                /* what a host loads; null if none does */
} family;

/* Keeps the first failure. `text` may be null. */
void request_fail(request *call, unsigned status, const char *text);

/* Refuses a length. The library checks lengths too, but cannot say which one is wrong. */
void request_expect(request *call, int fits, const char *text);

#define WRONG_PUBLIC_KEY "the public key has the wrong length"
#define WRONG_SECRET_KEY "the secret key has the wrong length"
#define WRONG_SEED "the seed has the wrong length"

/* These fail the request if they cannot do their job, and MEASURE then does nothing. */
uint32_t request_number(request *call, size_t input);
uint8_t *request_output(request *call, size_t len);
void request_describe(request *call, const char *property, size_t value);

/* The library's random hook. It gives the request's RANDOM bytes or the generator's, and takes its
 * own time off the count. */
int request_random(void *user, uint8_t *out, size_t len);

/* A Cortex-M4 that watches the stack watches the workspace too. The count includes the context,
 * which holds the sponge. */
#ifdef __ARM_ARCH_7EM__
void request_paint_workspace(request *call);
void request_count_workspace(request *call);
#else
#define request_paint_workspace(call) ((void)0)
#define request_count_workspace(call) ((void)0)
#endif

/* Counts the cycles and the stack of an expression, whose value becomes the request's status. */
#define MEASURE(call, expression)                                                                  \
    do {                                                                                           \
        if ((call)->status == STATUS_OK) {                                                         \
            if ((call)->stack_depth != 0) {                                                        \
                request_paint_workspace(call);                                                     \
                board_stack_begin((call)->stack_depth);                                            \
            }                                                                                      \
            (call)->instructions -= board_instructions();                                          \
            const uint64_t start_ = board_cycles();                                                \
            (call)->status = (expression);                                                         \
            const uint64_t stop_ = board_cycles();                                                 \
            (call)->instructions += board_instructions();                                          \
            (call)->cycles += stop_ - start_;                                                      \
            if ((call)->stack_depth != 0) {                                                        \
                (call)->stack_used = (uint32_t)board_stack_peak();                                 \
                request_count_workspace(call);                                                     \
            }                                                                                      \
        }                                                                                          \
    } while (0)

#endif
