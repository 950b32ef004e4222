/* Chooses the kernels for a ring that was derived at run time, and writes their twiddles. */
#include "backends/kernels.h"
#include "backends/portable/backend.h"

/* Appends the twiddle for w, given w R mod q. Each kind of kernels explains its own form. */
static uint32_t *append(const lpqc_ring *ring, uint32_t *to, uint32_t w_times_r) {
    const uint32_t q = ring->q, reciprocal = ring->reciprocal;
    if (ring->kernels == &lpqc_wide_kernels) {
        *to++ = w_times_r;
    } else if (is_narrow(ring)) {
        *to++ = low_product(q - w_times_r, reciprocal);
    } else {
        const uint32_t negated = q - lpqc_derive_product(ring, w_times_r, ring->r_squared);
        const uint32_t low = low_product(negated, reciprocal);
        *to++ = low;
        *to++ = low_product(0U - high_product(low, q), reciprocal);
    }
    return to;
}

void lpqc_portable_complete_ring(derived_ring *derived) {
    lpqc_ring *const ring = &derived->ring;
    const uint32_t q = ring->q;
    /* With LEAST_CODE the medium kernels know no pairs, and have other twiddles. */
    ring->kernels = q >> 14 == 0                  ? &lpqc_narrow_kernels
                    : q >> 29 == 0 && !LEAST_CODE ? &lpqc_medium_kernels
                                                  : &lpqc_wide_kernels;
    uint32_t *to = derived->powers + derived_entries(ring);
    ring->twiddles = to;
    for (uint32_t i = 0; i != 1U << ring->layers; i++) {
        to = append(ring, to, derived->powers[i]);
    }
    /* 2^layers divides q - 1, and the quotient is -2^-layers. */
    const uint32_t scale = lpqc_derive_product(ring, q - (q >> ring->layers), ring->r_squared);
    to = append(ring, to, scale);
    to = append(ring, to, lpqc_derive_product(ring, scale, derived->powers[1]));
    (void)append(ring, to, is_narrow(ring) ? q - ring->r_squared : ring->r_squared);
}
