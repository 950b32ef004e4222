#include <string.h>

#include "backends/portable/codec.h"
#include "backends/portable/sponge.h"
#include "ring/view.h"

/* The next `len` bytes of *in or of the sponge, as lpqc_sponge_take gives them. */
INLINE const word *take(const uint8_t **in, lpqc_sponge_ *sponge, uint32_t *buffer, size_t len) {
    const uint8_t *const next = *in;
    if (next == SPONGE) {
        return lpqc_sponge_take(sponge, buffer, len);
    }
    *in += len;
    return is_aligned(next) ? (const word *)next : memcpy(buffer, next, len);
}

/* Rejection sampling shows which candidates it skips, and nothing of those that it keeps. */
static size_t keep_below(uint32_t *values, size_t count, uint32_t bound) {
    const uint32_t *in = values, *const end = values + count;
    uint32_t *out = values;
    for (; count & 3; count++) {
        values[count] = bound;
    }
    do {
        uint32_t x[4];
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): count is a multiple of 4. */
        STAGE(x, in[i]);
        EACH_OF_4(*out = x[i], out += is_kept(x[i], bound));
        in += 4;
    } while (in < end);
    return (size_t)(out - values);
}

/* The weight of a field's low half minus that of its high half, modulo q. */
static void count_bits(uint32_t *values, size_t count, uint32_t bits, uint32_t q) {
    const uint32_t half = bits / 2;
    for (const uint32_t *const end = values + count; values < end; values += 4) {
        uint32_t x[4];
        STAGE(x, values[i]);
        STAGE(x, (x[i] & low_bits(half)) | x[i] >> half << 8);
        STAGE(x, x[i] - (x[i] >> 1 & 0x5555));
        STAGE(x, (x[i] & 0x3333) + (x[i] >> 2 & 0x3333));
        STAGE(x, x[i] + (x[i] >> 4));
        STAGE(x, (x[i] & 15) - (x[i] >> 8 & 15));
        lift(x, q);
        EACH_OF_4(values[i] = x[i]);
    }
}

/* From fields to coefficients in [0, q). */
static void interpret(uint32_t *values, size_t count, const poly_format *format, uint32_t q) {
    const uint32_t layout = format->layout, bits = format_bits(format);
    int reduced = low_bits(bits) < q || (layout & FORMAT_REJECT && format->bound <= q);
    if (layout & FORMAT_BINOMIAL) {
        count_bits(values, count, bits, q);
        reduced = 1;
    }
    if (layout & FORMAT_NEGATE) {
        lpqc_values_subtract(values, values, count, format->offset, 1, q);
    } else if (format->offset != 0 || !reduced) {
        lpqc_values_subtract(values, values, count, q - format->offset, 0, q);
    }
    if (format->rounding != NULL) {
        lpqc_values_round(values, values, count, format->rounding, q);
    }
}

/* Whether each field becomes a 32-bit coefficient, so that all steps can work in the slot. */
INLINE int decodes_in_slot(const lpqc_ring *ring, const poly_format *format) {
    return !is_narrow(ring) && !(format->layout & FORMAT_REJECT);
}

/* Returns non-zero if the format has a check, and a field fails it. */
static uint32_t unpack_checked(uint32_t *values, size_t fields, const poly_format *format,
                               const word *in) {
    lpqc_unpack(values, fields, in, format_bits(format), format_stride(format));
    if (format->layout & FORMAT_FLIP) {
        lpqc_values_flip(values, values, fields, format_bits(format));
    }
    return (format->layout & (FORMAT_REJECT | FORMAT_CHECK)) == FORMAT_CHECK
               ? lpqc_values_any_in_run(values, fields, format->bound, 0U - format->bound)
               : 0;
}

/* Decodes up to CHUNK fields to at most `room` coefficients, and returns how many. Its buffer stays
 * off the stack of a format that decodes in the slot. */
static NOINLINE size_t decode_chunk(const lpqc_ring *ring, void *dst, size_t room,
                                    const poly_format *format, const word *in, size_t fields,
                                    uint32_t *refused) {
    uint32_t values[CHUNK];
    size_t count = fields;
    *refused |= unpack_checked(values, fields, format, in);
    if (format->layout & FORMAT_REJECT) {
        count = keep_below(values, fields, format->bound);
        count = count < room ? count : room;
    }
    if (count != 0) {
        interpret(values, count, format, ring->q);
    }
    if (is_narrow(ring)) {
        lpqc_values_narrow(dst, values, count);
    } else {
        memcpy(dst, values, count * sizeof *values);
    }
    return count;
}

size_t lpqc_sample(const lpqc_ring *ring, void *dst, size_t room, const poly_format *format,
                   lpqc_sponge_ *sponge, size_t len) {
    const size_t field_len = format_stride(format) / 8;
    uint32_t buffer[CHUNK], refused = 0;
    size_t done = 0;
    while (done < room && len >= field_len) {
        size_t count = room - done < CHUNK ? room - done : CHUNK;
        while (count * field_len > len) {
            count--;
        }
        len -= count * field_len;
        done += decode_chunk(ring, (uint8_t *)dst + done * ring->kernels->coefficient_size, count,
                             format, lpqc_sponge_take(sponge, buffer, count * field_len), count,
                             &refused);
    }
    return done;
}

/* Samples a uniform polynomial, if the format is one of the usual. Returns whether it is. */
static int sample_uniform(const lpqc_ring *ring, void *dst, const poly_format *format,
                          lpqc_sponge_ *sponge) {
    const uint32_t layout = format->bound <= ring->q ? bare_layout(format) : 0;
    const uint32_t bits = format_bits(format);
    if (is_narrow(ring) && layout == (FORMAT_PACKED(12) | FORMAT_REJECT)) {
        lpqc_uniform_12(dst, ring->n, sponge, format->bound);
    } else if (!is_narrow(ring) && layout == (FORMAT_FIELDS(bits, 24) | FORMAT_REJECT)) {
        lpqc_uniform_24(dst, ring->n, sponge, format->bound, bits);
    } else if (ring->q == VIEW_WORDS && format->layout == (FORMAT_PACKED(16) | FORMAT_REJECT) &&
               is_narrow(ring) && format->rounding == NULL && (sponge->position_ & 1) == 0) {
        lpqc_uniform_16(dst, ring->n, sponge, format->bound, format->offset);
    } else if (FAVOURS_SPEED && !is_narrow(ring) && (sponge->position_ & 3) == 0 &&
               format->layout == (FORMAT_PACKED(4) | FORMAT_REJECT | FORMAT_NEGATE)) {
        lpqc_uniform_4(dst, ring->n, sponge, format->bound);
        interpret(dst, ring->n, format, ring->q);
    } else {
        return 0;
    }
    return 1;
}

/* Null if the format has no fast path. */
static hot_decoder *find_decoder(const lpqc_ring *ring, const poly_format *format) {
    if (LEAST_CODE || !is_narrow(ring) || ring->q >> 15 != 0) {
        return NULL;
    }
    /* Packed fields are always checked against q. */
    const int is_usual_check = format->bound == ring->q && !(format->layout & FORMAT_BINOMIAL);
    switch (bare_layout(format) & ~(is_usual_check ? FORMAT_CHECK : 0)) {
    case FORMAT_PACKED(12):
        return ON_CORTEX_M4(lpqc_m4_unpack_12, lpqc_unpack_12);
    case FORMAT_PACKED(14):
        return lpqc_unpack_14;
    case FORMAT_PACKED(4) | FORMAT_BINOMIAL:
        return ON_CORTEX_M4(lpqc_m4_binomial_4, lpqc_binomial_4);
    case FORMAT_PACKED(6) | FORMAT_BINOMIAL:
        return lpqc_binomial_6;
    case FORMAT_PACKED(16) | FORMAT_BINOMIAL:
        return lpqc_binomial_16;
    default:
        return NULL;
    }
}

static NOINLINE uint32_t decode_pieces(const lpqc_ring *ring, void *dst, const poly_format *format,
                                       const uint8_t *in, lpqc_sponge_ *sponge) {
    hot_decoder *const hot = find_decoder(ring, format);
    const int decompresses = ON_CORTEX_M4(can_decompress(ring, format), 0);
    const uint32_t stride = format_stride(format);
    uint32_t buffer[CHUNK], refused = 0;
    size_t piece = CHUNK;
    if (FAVOURS_SPEED && (hot != NULL || decompresses || decodes_in_slot(ring, format))) {
        /* Only the bytes that pass through the buffer limit these. */
        const int is_copied = in == SPONGE || !is_aligned(in);
        while (piece < ring->n && (!is_copied || 2 * piece / 8 * stride <= sizeof buffer / 2)) {
            piece *= 2;
        }
    }
    for (size_t done = 0; done < ring->n;) {
        /* No more than is needed, to the next whole byte: a block too many costs a permutation. */
        const size_t room = ring->n - done;
        size_t count = room < piece ? (room + 7) & ~(size_t)7 : piece;
        const word *const words = take(&in, sponge, buffer, count / 8 * stride);
        void *const to = (uint8_t *)dst + done * ring->kernels->coefficient_size;
        if (hot != NULL) {
            refused |= hot(to, words, count, ring->q);
        } else if (decompresses) {
            ON_CORTEX_M4(lpqc_m4_decompress(to, words, count, format), (void)0);
        } else if (decodes_in_slot(ring, format)) {
            refused |= unpack_checked(to, count, format, words);
            interpret(to, count, format, ring->q);
        } else {
            count = decode_chunk(ring, to, room, format, words, count, &refused);
        }
        done += count;
    }
    return refused;
}

uint32_t lpqc_decode(const lpqc_ring *ring, void *dst, const poly_format *format, const uint8_t *in,
                     lpqc_sponge_ *sponge) {
    if (!LEAST_CODE && format->layout & FORMAT_REJECT &&
        sample_uniform(ring, dst, format, sponge)) {
        return 0;
    }
    return decode_pieces(ring, dst, format, in, sponge);
}
