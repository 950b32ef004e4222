/* Bit planes in software, by transposing 32 coefficients at a time. */
#include <string.h>

#include "backends/portable/backend.h"
#include "backends/portable/codec.h"

/* Swaps the high half of each field of 2 * half bits in a[i] with the low half in b[i]. */
INLINE void swap_halves(uint32_t *block, const uint32_t half, const uint32_t mask) {
    for (uint32_t *a = block; a != block + 32; a += half < 4 ? 8 : 4) {
        uint32_t x[4], y[4], difference[4];
#define PLACE (half < 4 ? i + (i & ~(half - 1)) : i)
        STAGE(x, a[PLACE]);
        STAGE(y, a[PLACE + half]);
        STAGE(difference, x[i] >> half);
        STAGE(difference, (difference[i] ^ y[i]) & mask);
        EACH_OF_4(a[PLACE + half] = y[i] ^ difference[i]);
        STAGE(difference, difference[i] << half);
        EACH_OF_4(a[PLACE] = x[i] ^ difference[i]);
#undef PLACE
        if (half >= 4 && ((size_t)(a + 4 - block) & half) != 0) {
            a += half;
        }
    }
}

static NOINLINE void transpose(uint32_t block[32]) {
    swap_halves(block, 16, 0x0000FFFF);
    swap_halves(block, 8, 0x00FF00FF);
    swap_halves(block, 4, 0x0F0F0F0F);
    swap_halves(block, 2, 0x33333333);
    swap_halves(block, 1, 0x55555555);
}

void lpqc_portable_slice(lpqc_context *ctx, uint32_t *out, size_t pitch, uint32_t count, poly src,
                         const poly_rounding *rounding) {
    const lpqc_ring *const ring = ctx->ring_;
    const size_t size = ring->kernels->coefficient_size;
    const uint8_t *from = (const uint8_t *)ctx->backend_.portable_.polys_ + src * ring->n * size;
    for (size_t at = 0; at < ring->n / 32; at++, from += 32 * size) {
        uint32_t block[32];
        if (is_narrow(ring)) {
            lpqc_values_widen(block, (const uint16_t *)from, 32);
        } else {
            memcpy(block, from, sizeof block);
        }
        if (rounding->factor != 1 || rounding->bias != 0 || rounding->shift != 0) {
            lpqc_values_round(block, block, 32, rounding, ring->q);
        }
        transpose(block);
        for (size_t j = 0; j < count; j++) {
            ((word *)out)[j * pitch + at] = block[j];
        }
    }
}
