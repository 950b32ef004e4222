/* Between packed fields of any width and words that hold one each. */
#include "backends/portable/codec.h"

/* Takes `per` fields from the input at a time. They have at most 32 bits together. */
INLINE void unpack_by(uint32_t *values, size_t count, const word *in, uint32_t mask,
                      uint32_t stride, const size_t per) {
    const uint32_t step = (uint32_t)per * stride;
    const uint32_t *const end = values + count;
    uint32_t pending = 0, held = 0;
    do {
        uint32_t x = pending;
        if (held >= step) {
            pending >>= step;
        } else {
            const uint32_t next = *in++;
            x |= next << held;
            pending = next >> 1 >> (step - held - 1);
            held += 32;
        }
        held -= step;
        uint32_t fields[4];
        EACH_OF_4(fields[i] = i == 0 || i >= per ? x : staged(x >> i * stride));
        EACH_OF_4(if (i < per) { values[i] = fields[i] & mask; });
        values += per;
    } while (values < end);
}

/* Fields `first` to `first` + 3, where every shift is a constant. */
INLINE void unpack_four(uint32_t *values, const word *in, uint32_t mask, const size_t stride,
                        const size_t first) {
#define AT ((first + i) * stride)
#define STRADDLES (AT % 32 + stride > 32)
    uint32_t low[4], high[4];
    STAGE(low, in[AT / 32]);
    EACH_OF_4(high[i] = STRADDLES ? staged(in[AT / 32 + 1]) : 0);
    STAGE(low, low[i] >> AT % 32);
    EACH_OF_4(high[i] = STRADDLES ? staged(high[i] << (32 - AT % 32) % 32) : 0);
    EACH_OF_4(values[first + i] = (low[i] | high[i]) & mask);
#undef STRADDLES
#undef AT
}

/* `period` fields, at most 16, fill whole words. */
INLINE void unpack_fixed(uint32_t *values, size_t count, const word *in, uint32_t mask,
                         const size_t stride, const size_t period) {
    const uint32_t *const end = values + count;
    do {
        EACH_OF_4(if (4 * i < period) { unpack_four(values, in, mask, stride, 4 * i); });
        in += period * stride / 32, values += period;
    } while (values != end);
}

void lpqc_unpack(uint32_t *values, size_t count, const word *in, uint32_t bits, uint32_t stride) {
    const uint32_t mask = low_bits(bits), fixed = FAVOURS_SPEED && count % 16 == 0 ? stride : 0;
    if (FAVOURS_SPEED && stride <= 8) {
        unpack_by(values, count, in, mask, stride, 4);
    } else if (FAVOURS_SPEED && stride <= 16) {
        unpack_by(values, count, in, mask, stride, 2);
    } else if (fixed == 18) {
        unpack_fixed(values, count, in, mask, 18, 16);
    } else if (fixed == 20) {
        unpack_fixed(values, count, in, mask, 20, 8);
    } else if (fixed == 24) {
        unpack_fixed(values, count, in, mask, 24, 4);
    } else if (fixed == 32) {
        unpack_fixed(values, count, in, mask, 32, 4);
    } else {
        unpack_by(values, count, in, mask, stride, 1);
    }
}

/* Joins `per` fields before it adds them to the output. They have at most 32 bits together. */
INLINE void pack_by(word *out, const uint32_t *values, size_t count, uint32_t bits,
                    const size_t per) {
    const uint32_t mask = low_bits(bits), step = (uint32_t)per * bits;
    const uint32_t *const end = values + count;
    uint32_t pending = 0, held = 0;
    do {
        uint32_t fields[4];
        EACH_OF_4(fields[i] = i < per ? staged(values[i]) : 0);
        const uint32_t before = held;
        held = staged(held + step);
        values += per;
        EACH_OF_4(fields[i] = i < per ? staged((fields[i] & mask) << i * bits) : 0);
        const uint32_t x = fields[0] | fields[1] | fields[2] | fields[3];
        pending |= x << before;
        if (held >= 32) {
            held -= 32;
            *out++ = pending;
            pending = x >> 1 >> (31 - before);
        }
    } while (values != end);
}

/* Adds fields `first` to `first` + 3 to the words, where every shift is a constant. */
INLINE void pack_four(uint32_t words[4], const uint32_t *values, const size_t bits,
                      const size_t first) {
#define AT ((first + i) * bits)
    uint32_t x[4], low[4];
    STAGE(x, values[first + i]);
    STAGE(x, x[i] & low_bits((uint32_t)bits));
    STAGE(low, x[i] << AT % 32);
    EACH_OF_4(words[AT / 32] |= low[i]);
    EACH_OF_4(words[AT / 32 + 1] |= AT % 32 + bits > 32 ? x[i] >> (32 - AT % 32) % 32 : 0);
#undef AT
}

/* Sixteen fields fill at most three whole words. */
INLINE void pack_fixed(word *out, const uint32_t *values, size_t count, const size_t bits) {
    const uint32_t *const end = values + count;
    do {
        uint32_t words[4] = {0};
        EACH_OF_4(pack_four(words, values, bits, 4 * i));
        EACH_OF_4(if (i < bits / 2) { out[i] = words[i]; });
        out += bits / 2, values += 16;
    } while (values != end);
}

void lpqc_pack(word *out, const uint32_t *values, size_t count, uint32_t bits) {
    if (FAVOURS_SPEED && bits == 4) {
        pack_fixed(out, values, count, 4);
    } else if (FAVOURS_SPEED && bits == 6) {
        pack_fixed(out, values, count, 6);
    } else if (FAVOURS_SPEED && bits <= 8) {
        pack_by(out, values, count, bits, 4);
    } else if (FAVOURS_SPEED && bits <= 16) {
        pack_by(out, values, count, bits, 2);
    } else {
        pack_by(out, values, count, bits, 1);
    }
}
