/* The benchmark of single steps, for any ring of the manifests. No product links this folder.
 *
 * A kernel makes its operands from a seed, and only the step that it is named for is counted. It
 * then finishes the computation that the step belongs to, and answers with a hash of the result,
 * which the host compares with a model's. */
#ifndef LITEPQC_KERNEL_H
#define LITEPQC_KERNEL_H

#include "api/call.h"
#include "math/rq.h"
#include "service.h"

#define KERNEL_SEED_LEN 32U

typedef struct {
    request *request;
    lpqc_context *ctx;
    const uint8_t *seed;
    uint32_t number; /* what it means depends on the group */
    uint32_t step;   /* the kernel's place in its group's names */
} kernel_call;

typedef struct {
    const char *const *names; /* null at the end */
    lpqc_status (*begin)(const kernel_call *k);
    /* Returns the result's bytes. Operations that write them may still be queued. */
    string (*run)(const kernel_call *k);
} kernel_group;

extern const kernel_group ring_kernels, modulus_kernels, gadget_kernels, plain_lwe_kernels;

/* How a ring multiplies. */
typedef struct {
    void (*transform)(lpqc_context *ctx, poly slot);
    void (*invert)(lpqc_context *ctx, poly slot);
    void (*prepare)(lpqc_context *ctx, factor dst, poly src);
    void (*mac)(lpqc_context *ctx, poly dst, poly a, factor b, uint32_t mode);
} ring_arithmetic;

extern const ring_arithmetic whole_arithmetic, block_arithmetic, trinomial_arithmetic;

/* The host writes this for each image. What the ring lacks is null. */
extern const struct kernel_subject {
    const kernel_group *groups[2];
    const lpqc_ring *ring;
    const ring_arithmetic *arithmetic;
    const lpqc_modulus *modulus;
    const lpqc_kem *exchange; /* a set of schemes/research/exchange */
    const lpqc_gaussian *noise, *wide_noise;
} subject;

/* Starts the sponge on SHAKE128 of the seed and one byte. */
void kernel_stream(const kernel_call *k, uint32_t index);

lpqc_status kernel_wait(const kernel_call *k);

/* Runs an expression, and counts it if the kernel is `which`. */
#define STEP(k, which, ...)                                                                        \
    do {                                                                                           \
        (void)kernel_wait(k);                                                                      \
        if ((k)->step == (which)) {                                                                \
            MEASURE((k)->request, (__VA_ARGS__, kernel_wait(k)));                                  \
        } else {                                                                                   \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    } while (0)

#endif
