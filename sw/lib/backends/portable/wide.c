/* Kernels for any odd q < 2^32, with Montgomery's reduction. A word has no room above q, so every
 * step reduces. A twiddle is 2^32 w mod q. */
#include "backends/kernels.h"
#include "base/words.h"

typedef uint32_t coefficient;
typedef uint32_t twiddle;

#define KERNELS lpqc_wide_kernels
#define LAZY_LIMIT 0U

INLINE twiddle twiddle_at(const uint32_t *twiddles, size_t index) {
    return twiddles[index];
}

INLINE void product(uint32_t x[4], const uint32_t a[4], const uint32_t b[4], modulus m) {
    uint32_t excess[4];
    montgomery_halves(x, excess, a, b, m);
    subtract_mod(x, x, excess, m.q);
}

INLINE void times(uint32_t x[4], const twiddle w[4], modulus m) {
    product(x, x, w, m);
}

#include "backends/portable/kernels.inc"
