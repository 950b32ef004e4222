/* Kernels for q < 2^29: Plantard's reduction for constants, and Montgomery's for variables.
 *
 * A twiddle is (-2^64 w mod q) / q mod 2^64. As in narrow.c, x w mod q is the top of m q, where
 * m = x twiddle mod 2^64. Rounding m up to its high word adds at most 2^32 q to m q, which changes
 * nothing while (x + 2^32) q < 2^64. */
#include "backends/kernels.h"
#include "base/words.h"

#if !LEAST_CODE
typedef uint32_t coefficient;
typedef struct {
    uint32_t low, high;
} twiddle;

#define KERNELS lpqc_medium_kernels
#define LAZY_LIMIT 0x40000000U

INLINE twiddle twiddle_at(const uint32_t *twiddles, size_t index) {
    return (twiddle){twiddles[2 * index], twiddles[2 * index + 1]};
}

/* For any x. LAZY_LIMIT + 6q and 8q both fit a word. */
INLINE void times(uint32_t x[4], const twiddle w[4], modulus m) {
    uint32_t carried[4];
    STAGE(carried, high_product(x[i], w[i].low));
    STAGE(x, low_product(x[i], w[i].high));
    STAGE(x, x[i] + carried[i] + 1);
    STAGE(x, high_product(x[i], m.q));
}

INLINE void product(uint32_t x[4], const uint32_t a[4], const uint32_t b[4], modulus m) {
    uint32_t excess[4];
    montgomery_halves(x, excess, a, b, m);
    STAGE(x, x[i] - excess[i]);
    lift(x, m.q);
}

#include "backends/portable/kernels.inc"
#endif
