/* The arithmetic of the software back end, which portable/ has in C and cortex_m4/ in assembly.
 *
 * Every kernel takes and leaves coefficients in [0, q), so operations may follow in any order.
 * Polynomials are aligned to 8 bytes.
 *
 * ring->twiddles holds constants in the form that its kernels multiply by: zeta^brv(i) for
 * i < 2^layers, and then those below. */
#ifndef LPQC_KERNELS_H
#define LPQC_KERNELS_H

#include "base/words.h"
#include "ring/ring.h"

enum {
    TWIDDLE_SCALE,       /* 2^-layers */
    TWIDDLE_SCALED_ROOT, /* 2^-layers zeta^brv(1) */
    TWIDDLE_FACTOR,      /* undoes the constant by which a product of two variables is off */
};

/* The operations of ring/ring.h, on memory. */
typedef struct lpqc_kernels {
    size_t coefficient_size;
    void (*ntt)(const lpqc_ring *ring, void *dst, const void *src);
    void (*intt)(const lpqc_ring *ring, void *dst, const void *src);
    void (*prepare)(const lpqc_ring *ring, void *dst, const void *src);
    void (*mac)(const lpqc_ring *ring, void *dst, const void *a, const void *b, uint32_t mode);
    void (*add)(const lpqc_ring *ring, void *dst, const void *a, const void *b, uint32_t mode);
    void (*add_scaled)(const lpqc_ring *ring, void *dst, const void *a, const void *b,
                       uint32_t scalar);
    void (*scale)(const lpqc_ring *ring, void *dst, const void *src, uint32_t scalar,
                  uint32_t addend);
    void (*dot)(const lpqc_ring *ring, void *dst, const void *a, const void *b, uint32_t terms,
                uint32_t mode);
} lpqc_kernels;

extern const lpqc_kernels lpqc_narrow_kernels; /* uint16_t, for q < 2^14 */
extern const lpqc_kernels lpqc_medium_kernels; /* uint32_t, for q < 2^29 */
extern const lpqc_kernels lpqc_wide_kernels;   /* uint32_t, for any odd q */

INLINE int is_narrow(const lpqc_ring *ring) {
    return ring->kernels->coefficient_size == sizeof(uint16_t);
}

/* Decodes `count` fields of one fixed format, a multiple of 32, to 16-bit coefficients. */
typedef uint32_t hot_decoder(word *dst, const word *in, size_t count, uint32_t q);

/* Rejection sampling from three words at a time. It takes at least one such group, and goes on
 * until `in` reaches its end, or dst passes the last place that has room for a whole group. */
typedef struct {
    uint8_t *dst;
    const uint8_t *last_dst, *in, *in_end;
    uint32_t bound, mask;
} uniform_run;

/* Keccak-f[1600]. It may leave copies of the state on the stack. */
void lpqc_keccak_f(uint64_t lanes[25]);

#endif
