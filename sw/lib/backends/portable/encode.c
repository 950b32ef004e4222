#include "backends/portable/codec.h"

/* Each step takes what the one before it left, which at first is the slot itself. */
static NOINLINE void encode_any(const lpqc_ring *ring, word *out, const poly_format *format,
                                const void *src, size_t count) {
    const int negate = (format->layout & FORMAT_NEGATE) != 0;
    uint32_t values[CHUNK];
    if (is_narrow(ring)) {
        lpqc_values_widen(values, src, count);
        src = values;
    }
    if (format->rounding != NULL) {
        lpqc_values_round(values, src, count, format->rounding, ring->q);
        src = values;
    }
    if (format->offset != 0 || negate) {
        lpqc_values_subtract(values, src, count, format->offset, negate, ring->q);
        src = values;
    }
    if (format->layout & FORMAT_FLIP) {
        lpqc_values_flip(values, src, count, format_bits(format));
        src = values;
    }
    lpqc_pack(out, src, count, format_bits(format));
}

void lpqc_encode(const lpqc_ring *ring, word *out, const poly_format *format, const void *src,
                 size_t count) {
    const uint32_t layout = !LEAST_CODE && is_narrow(ring) ? bare_layout(format) : 0;
    if (layout == FORMAT_PACKED(12)) {
        ON_CORTEX_M4(lpqc_m4_pack_12, lpqc_pack_12)(out, src, count);
    } else if (layout == FORMAT_PACKED(14)) {
        lpqc_pack_14(out, src, count);
#ifdef LPQC_CORTEX_M4
    } else if (can_compress(ring, format)) {
        lpqc_m4_compress(out, src, count, format);
#endif
    } else {
        encode_any(ring, out, format, src, count);
    }
}
