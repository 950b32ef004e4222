/* Fast paths of the codec. Where coefficients have 16 bits, a word holds two. */
#include "backends/portable/codec.h"

#define BOTH_HALVES 0x00010001U

/* Puts the lowest two fields of each x in the halves of a word. */
INLINE void spread(uint32_t x[4], const uint32_t bits) {
    uint32_t second[4];
    STAGE(second, x[i] << (16 - bits));
    STAGE(x, (x[i] & low_bits(bits)) | (second[i] & low_bits(bits) << 16));
}

/* Stores the lowest two fields of each x, reduced. Returns non-zero if one was not below q. */
INLINE uint32_t store_fields(word *dst, uint32_t x[4], const uint32_t bits, uint32_t q) {
    const uint32_t to_top_bit = (0x8000 - q) * BOTH_HALVES;
    uint32_t over[4];
    spread(x, bits);
    STAGE(over, (x[i] + to_top_bit) >> 15);
    STAGE(over, over[i] & BOTH_HALVES);
    const uint32_t refused = over[0] | over[1] | over[2] | over[3];
    STAGE(over, short_product(over[i], q));
    EACH_OF_4(dst[i] = staged(x[i] - over[i]));
    return refused;
}

/* The reverse of `spread`, from memory. */
INLINE void load_fields(uint32_t x[4], const word *src, const uint32_t bits) {
    uint32_t second[4];
    STAGE(x, src[i]);
    STAGE(second, x[i] >> (16 - bits));
    STAGE(x, (x[i] & low_bits(bits)) | (second[i] & low_bits(bits) << bits));
}

uint32_t lpqc_unpack_12(word *dst, const word *in, size_t count, uint32_t q) {
    const word *const end = dst + count / 2;
    uint32_t refused = 0;
    do {
        uint32_t x[4];
        split(x, in);
        refused |= store_fields(dst, x, 12, q);
        in += 3, dst += 4;
    } while (dst != end);
    return refused;
}

void lpqc_pack_12(word *out, const word *src, size_t count) {
    const word *const end = src + count / 2;
    do {
        uint32_t x[4];
        load_fields(x, src, 12);
        out[0] = x[0] | x[1] << 24;
        out[1] = x[1] >> 8 | x[2] << 16;
        out[2] = x[2] >> 16 | x[3] << 8;
        src += 4, out += 3;
    } while (src != end);
}

/* Seven words are eight groups of 28 bits. */
uint32_t lpqc_unpack_14(word *dst, const word *in, size_t count, uint32_t q) {
    const word *const end = dst + count / 2;
    uint32_t refused = 0;
    do {
        uint32_t w[4], x[4];
        STAGE(w, in[i]);
        STAGE(x, w[i] << 4 * i | (i == 0 ? 0 : w[(i - 1) & 3] >> ((32 - 4 * i) & 31)));
        STAGE(w, in[3 + i]);
        refused |= store_fields(dst, x, 14, q);
        STAGE(x, w[i] >> (16 - 4 * i) | (i == 3 ? 0 : w[(i + 1) & 3] << (16 + 4 * i)));
        refused |= store_fields(dst + 4, x, 14, q);
        in += 7, dst += 8;
    } while (dst != end);
    return refused;
}

void lpqc_pack_14(word *out, const word *src, size_t count) {
    const word *const end = src + count / 2;
    do {
        uint32_t x[8];
        load_fields(x, src, 14);
        load_fields(x + 4, src + 4, 14);
        EACH_OF_4(out[i] = x[i] >> 4 * i | x[i + 1] << (28 - 4 * i));
        out[4] = x[4] >> 16 | x[5] << 12;
        out[5] = x[5] >> 20 | x[6] << 8;
        out[6] = x[6] >> 24 | x[7] << 4;
        src += 8, out += 7;
    } while (src != end);
}

/* Each field of `bits` bits becomes 8 plus its coefficient. `ones` has each field's lowest bit. */
INLINE uint32_t centred(uint32_t x, const uint32_t bits, const uint32_t ones) {
    const uint32_t half = bits / 2, firsts = ones | ones << half, low_half = ones * low_bits(half);
    const uint32_t weights = (x & firsts) + (x >> 1 & firsts) + (half == 3 ? x >> 2 & firsts : 0);
    return (weights & low_half) + 8 * ones - (weights >> half & low_half);
}

/* Takes the lowest two results of `centred` in each x to [0, q). */
INLINE void store_centred(word *dst, const size_t step, uint32_t x[4], const uint32_t bits,
                          uint32_t q) {
    uint32_t positive[4];
    spread(x, bits);
    STAGE(positive, x[i] >> 3);
    STAGE(positive, short_product(positive[i] & BOTH_HALVES, q));
    EACH_OF_4(dst[i * step] = staged(x[i] + (q - 8) * BOTH_HALVES - positive[i]));
}

uint32_t lpqc_binomial_4(word *dst, const word *in, size_t count, uint32_t q) {
    const word *const end = dst + count / 2;
    do {
        uint32_t x[4];
        const uint32_t fields = centred(*in++, 4, 0x11111111);
        STAGE(x, fields >> 8 * i);
        store_centred(dst, 1, x, 4, q);
        dst += 4;
    } while (dst != end);
    return 0;
}

uint32_t lpqc_binomial_6(word *dst, const word *in, size_t count, uint32_t q) {
    const word *const end = dst + count / 2;
    do {
        uint32_t x[4], upper[4];
        split(x, in);
        STAGE(x, centred(x[i], 6, 0x041041));
        STAGE(upper, x[i] >> 12);
        store_centred(dst, 2, x, 6, q);
        store_centred(dst + 1, 2, upper, 6, q);
        in += 3, dst += 8;
    } while (dst != end);
    return 0;
}

uint32_t lpqc_binomial_16(word *dst, const word *in, size_t count, uint32_t q) {
    const word *const end = dst + count / 2;
    do {
        uint32_t x[4], y[4];
        STAGE(x, in[i]);
        STAGE(y, x[i] >> 1);
        STAGE(x, x[i] - (y[i] & 0x55555555));
        STAGE(y, x[i] >> 2);
        STAGE(x, (x[i] & 0x33333333) + (y[i] & 0x33333333));
        STAGE(y, x[i] >> 4);
        STAGE(x, x[i] + y[i]);
        /* 16 plus the coefficient, from the weights in the low half of each byte. */
        STAGE(y, x[i] >> 8);
        STAGE(x, (x[i] & 15 * BOTH_HALVES) + 16 * BOTH_HALVES - (y[i] & 15 * BOTH_HALVES));
        STAGE(y, x[i] >> 4);
        STAGE(y, short_product(y[i] & BOTH_HALVES, q));
        EACH_OF_4(dst[i] = staged(x[i] + (q - 16) * BOTH_HALVES - y[i]));
        in += 4, dst += 4;
    } while (dst != end);
    return 0;
}
