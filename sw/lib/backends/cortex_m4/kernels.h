/* The members of backends/kernels.h in ARMv7E-M assembly. They give the same results, from
 * the same twiddles. Defining LPQC_PORTABLE leaves them unused. */
#ifndef LPQC_CORTEX_M4_KERNELS_H
#define LPQC_CORTEX_M4_KERNELS_H

#include "backends/cortex_m4/layout.h"
#include "backends/kernels.h"

#ifndef LPQC_CORTEX_M4
#define ON_CORTEX_M4(assembly, portable) portable
#else
#define ON_CORTEX_M4(assembly, portable) assembly

#define CHECK_LAYOUT(type, member, at) _Static_assert(offsetof(type, member) == (at), #member)
CHECK_LAYOUT(lpqc_ring, q, AT_Q);
CHECK_LAYOUT(lpqc_ring, n, AT_N);
CHECK_LAYOUT(lpqc_ring, layers, AT_LAYERS);
CHECK_LAYOUT(lpqc_ring, reciprocal, AT_RECIPROCAL);
CHECK_LAYOUT(lpqc_ring, r, AT_R);
CHECK_LAYOUT(lpqc_ring, r_squared, AT_R_SQUARED);
CHECK_LAYOUT(lpqc_ring, twiddles, AT_TWIDDLES);
_Static_assert(POLY_SET < MODE_ADD && MODE_ADD == POLY_ADD && MODE_ADD < POLY_SUBTRACT, "modes");
_Static_assert(INDEX_SCALE == TWIDDLE_SCALE && INDEX_SCALED_ROOT == TWIDDLE_SCALED_ROOT &&
                   INDEX_FACTOR == TWIDDLE_FACTOR,
               "twiddles");

typedef void unary_kernel(const lpqc_ring *ring, void *dst, const void *src);
typedef void binary_kernel(const lpqc_ring *ring, void *dst, const void *a, const void *b,
                           uint32_t mode_or_scalar);
typedef void scale_kernel(const lpqc_ring *ring, void *dst, const void *src, uint32_t scalar,
                          uint32_t addend);
typedef void dot_kernel(const lpqc_ring *ring, void *dst, const void *a, const void *b,
                        uint32_t terms, uint32_t mode);

unary_kernel lpqc_m4_narrow_prepare, lpqc_m4_pairs_prepare, lpqc_m4_medium_prepare;
binary_kernel lpqc_m4_narrow_mac, lpqc_m4_pairs_mac, lpqc_m4_medium_mac;
binary_kernel lpqc_m4_narrow_add, lpqc_m4_medium_add;
binary_kernel lpqc_m4_narrow_add_scaled, lpqc_m4_medium_add_scaled;
scale_kernel lpqc_m4_narrow_scale, lpqc_m4_medium_scale;
dot_kernel lpqc_m4_narrow_dot, lpqc_m4_medium_dot;

#define KERNELS_OF(shape, kind, products, coefficient)                                             \
    unary_kernel lpqc_m4_##shape##_ntt, lpqc_m4_##shape##_intt;                                    \
    const lpqc_kernels lpqc_m4_##shape##_kernels = {                                               \
        .coefficient_size = sizeof(coefficient),                                                   \
        .ntt = lpqc_m4_##shape##_ntt,                                                              \
        .intt = lpqc_m4_##shape##_intt,                                                            \
        .prepare = lpqc_m4_##products##_prepare,                                                   \
        .mac = lpqc_m4_##products##_mac,                                                           \
        .add = lpqc_m4_##kind##_add,                                                               \
        .add_scaled = lpqc_m4_##kind##_add_scaled,                                                 \
        .scale = lpqc_m4_##kind##_scale,                                                           \
        .dot = lpqc_m4_##kind##_dot,                                                               \
    }
#define NARROW_KERNELS(shape, products) KERNELS_OF(shape, narrow, products, uint16_t)
#define MEDIUM_KERNELS(shape, products) KERNELS_OF(shape, medium, products, uint32_t)

#endif

#endif
