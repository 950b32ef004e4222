/* Algorithms 12 to 15 of the specification. */
#include "schemes/research/falcon/sampler.h"

#include "generated/falcon/reals.h"

/* 2^63 times the coefficients, but for their signs, of the specification's polynomial for exp(-x)
 * on [0, ln 2], the highest first. It is from Zhao, Steinfeld and Sakzad's FACCT. */
static const uint64_t exp_coefficients[] = {
    0x00000004741183A3U, 0x00000036548CFC06U, 0x0000024FDCBF140AU, 0x0000171D939DE045U,
    0x0000D00CF58F6F84U, 0x000680681CF796E3U, 0x002D82D8305B0FEAU, 0x011111110E066FD0U,
    0x0555555555070F00U, 0x155555555581FF00U, 0x400000000002B400U, 0x7FFFFFFFFFFF4800U,
    0x8000000000000000U,
};

static uint32_t next_byte(lpqc_context *ctx, byte_source *source) {
    if (source->left == 0) {
        sponge_squeeze(ctx, source->bytes, sizeof source->bytes);
        lpqc_call_wait(ctx);
        source->left = sizeof source->bytes;
    }
    return source->bytes[sizeof source->bytes - source->left--];
}

/* BaseSampler: half a Gaussian of deviation sigma_max. */
static uint32_t base_sample(lpqc_context *ctx, byte_source *source) {
    uint32_t uniform[3] = {0, 0, 0}, sample = 0;
    for (size_t limb = 3; limb-- > 0;) {
        for (size_t i = 0; i < 3; i++) {
            uniform[limb] = uniform[limb] << 8 | next_byte(ctx, source);
        }
    }
    for (size_t i = 0; i < TAILS; i++) {
        const uint32_t *const tail = lpqc_falcon_tails[i];
        uint32_t borrow = (uniform[0] - tail[0]) >> 31;
        borrow = (uniform[1] - tail[1] - borrow) >> 31;
        sample += (uniform[2] - tail[2] - borrow) >> 31;
    }
    return sample;
}

/* About 2^64 scale exp(-x), for x >= 0 and a scale of 2^63 times a number up to 1. */
static uint64_t chance(real x, uint64_t scale) {
    const real halvings = lpqc_real_multiply(x, REAL_OVER_LN_2);
    const int32_t whole = lpqc_real_floor(halvings);
    const uint64_t rest = lpqc_real_fraction(
        lpqc_real_multiply(real_subtract(halvings, lpqc_real_of(whole)), REAL_LN_2));
    uint64_t y = exp_coefficients[0];
    for (size_t i = 1; i < sizeof exp_coefficients / sizeof *exp_coefficients; i++) {
        y = exp_coefficients[i] - lpqc_fraction_product(rest, y);
    }
    return lpqc_shift_right(2 * lpqc_fraction_product(scale, y) - 1, (uint32_t)whole);
}

/* Whether 64 random bits are below `bound`. A random byte ties with any other once in 256 times, so
 * the number of bytes that decide it says nothing of the bound. */
static int is_below(lpqc_context *ctx, byte_source *source, uint64_t bound) {
    for (size_t i = 0; i < sizeof bound; i++, bound <<= 8) {
        const uint32_t difference = next_byte(ctx, source) - (uint32_t)(bound >> 56);
        if (declassified(is_less(0, difference))) {
            return (int)declassified(difference >> 31);
        }
    }
    return 0;
}

int32_t lpqc_falcon_sample(lpqc_context *ctx, byte_source *source, real centre, real over_sigma) {
    const int32_t floor = lpqc_real_floor(centre);
    const real fraction = real_subtract(centre, lpqc_real_of(floor));
    const real weight = lpqc_real_scale(lpqc_real_multiply(over_sigma, over_sigma), -1);
    const uint64_t scale = lpqc_real_fraction(lpqc_real_multiply(over_sigma, REAL_SIGMA_MIN));
    while (!call_failed(ctx)) {
        const uint32_t base = base_sample(ctx, source);
        const uint32_t is_above = next_byte(ctx, source) & 1;
        const int32_t z = (int32_t)((base ^ opaque(is_above - 1)) + 1); /* base + 1, or -base */
        const real distance = real_subtract(lpqc_real_of(z), fraction);
        const real base_squared = lpqc_real_of((int32_t)short_product(base, base));
        const real x =
            real_subtract(lpqc_real_multiply(lpqc_real_multiply(distance, distance), weight),
                          lpqc_real_multiply(base_squared, REAL_OVER_2_SIGMA_MAX_SQUARED));
        if (is_below(ctx, source, chance(x, scale))) {
            return floor + z;
        }
    }
    return 0;
}
