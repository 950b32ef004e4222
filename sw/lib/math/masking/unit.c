#include "math/masking/unit.h"

#include "math/crt.h"

#define ALL UINT32_MAX
#define FAILED FLAG(0)

/* A number in Boolean shares is mostly in VALUE. */
enum { VALUE = 1, SPARE };

INLINE uint32_t low(uint32_t bits) {
    return (1U << bits) - 1;
}

INLINE bit_field field(poly slot, uint32_t shift, uint32_t mask) {
    return (bit_field){(uint8_t)slot, (uint8_t)shift, mask};
}

INLINE bit_field whole(poly slot) {
    return field(slot, 0, ALL);
}

/* `mask` where the number is negative, and 0 elsewhere. */
INLINE bit_field if_negative(poly slot, uint32_t mask) {
    return field(slot, 31, mask);
}

static void gate(const masker *m, uint32_t how, poly dst, bit_field a, bit_field b) {
    m->unit->gate(m->ctx, how, dst, a, b);
}

static void with_constant(const masker *m, uint32_t how, poly dst, bit_field a, uint32_t constant) {
    gate(m, how | GATE_CONSTANT, dst, a, field(0, 0, constant));
}

/* Unmasks whether any coefficient is at least `bound`, which is not 0. */
static uint32_t any_reaches(const masker *m, bit_field x, uint32_t bound) {
    with_constant(m, GATE_TEST, 0, x, 0U - bound);
    m->unit->verdict(m->ctx, FAILED);
    return flag_raised(lpqc_call_sync(m->ctx), FAILED);
}

/* Side 1 of dst becomes a mask r, and side 0 becomes x - r modulo 2^bits, which is uniform. The
 * difference's higher bits would show x, so they are cut before it is joined. It overwrites x. */
static void to_arithmetic(const masker *m, poly dst, poly x, uint32_t bits) {
    m->unit->random(m->ctx, dst, bits);
    gate(m, GATE_ADD | GATE_INVERT, x, whole(x), whole(dst));
    with_constant(m, GATE_XOR | GATE_TO_SIDE_0, dst, field(x, 0, low(bits)), 0);
}

/* The low `bits` of dst become the sum of the sides of x. Its higher bits mean nothing. */
static void add_sides(const masker *m, poly dst, poly x, uint32_t bits) {
    gate(m, GATE_ADD | GATE_SIDES, dst, field(x, 0, low(bits)), field(x, 0, low(bits)));
}

/* The low m->power bits of VALUE = x + constant. */
static void to_boolean(const masker *m, mask_source x, uint32_t constant) {
    poly_scale(m->ctx, VALUE, x.share(m, x.state, 0), 1, m->lift);
    add_sides(m, VALUE, VALUE, m->power);
    if (constant != 0) {
        with_constant(m, GATE_ADD, VALUE, whole(VALUE), constant);
    }
}

/* It overwrites x. */
static void store_number(const masker *m, uint8_t *out, poly x) {
    to_arithmetic(m, SPARE, x, m->power);
    m->unit->store(m->ctx, out, &m->store, SPARE, m->ctx->ring_->n);
}

static const poly_format bytes = {.layout = FORMAT_PACKED(8)};

static void absorb_shares(const masker *m, uint32_t how, const uint8_t *shares) {
    m->unit->load(m->ctx, VALUE, MASK_SEED_LEN, &bytes, shares);
    m->unit->absorb(m->ctx, how, VALUE, MASK_SEED_LEN, 0);
}

/* The plain sponge sees only share 0 of each input. */
void lpqc_unit_seed(masker *m, const uint8_t *secret, const uint8_t *mu, size_t mu_len) {
    sponge_absorb(m->ctx, SHAKE128 | SPONGE_START, secret, secret != NULL ? MASK_SEED_LEN : 0, 0);
    sponge_absorb(m->ctx, SHAKE128 | SPONGE_FINISH, m->seeds[0], MASK_SEED_LEN, 0);
    m->unit->seed(m->ctx);
    absorb_shares(m, SHAKE256 | (secret != NULL ? SPONGE_START : SPONGE_WHOLE), m->seeds[0]);
    if (secret != NULL) {
        absorb_shares(m, SHAKE256, secret);
        m->unit->absorb_public(m->ctx, SHAKE256 | SPONGE_FINISH, mu, (uint32_t)mu_len);
    }
    m->unit->squeeze(m->ctx, UNIT_SEED, MASK_SEED_LEN, 8);
}

static void start_secret(masker *m) {
    m->unit->absorb(m->ctx, SHAKE256 | SPONGE_WHOLE | SPONGE_TAIL(4), UNIT_SEED, MASK_SEED_LEN,
                    m->secrets++);
}

static void squeeze(const masker *m, poly dst, uint32_t bits) {
    m->unit->squeeze(m->ctx, dst, m->ctx->ring_->n, bits);
}

void lpqc_unit_new_secret(masker *m, uint8_t *out) {
    start_secret(m);
    m->unit->squeeze(m->ctx, VALUE, MASK_SEED_LEN, 8);
    m->unit->store(m->ctx, out, &bytes, VALUE, MASK_SEED_LEN);
}

void lpqc_unit_uniform(masker *m, poly dst, uint32_t bits) {
    start_secret(m);
    squeeze(m, VALUE, bits);
    with_constant(m, GATE_ADD, VALUE, whole(VALUE), 0U - low(bits - 1));
    to_arithmetic(m, dst, VALUE, m->power);
}

void lpqc_unit_refresh(masker *m, uint8_t *out, mask_source x) {
    to_boolean(m, x, 0);
    store_number(m, out, VALUE);
}

/* Moved up by bound - 1, the good values are those below 2 bound - 1. */
uint32_t lpqc_unit_norm_fails(masker *m, mask_source x, uint32_t bound) {
    to_boolean(m, x, bound - 1);
    return any_reaches(m, field(VALUE, 0, low(m->power)), 2 * bound - 1);
}

/* x + margin fails near the start of any quarter but the first. */
uint32_t lpqc_unit_rounding_fails(masker *m, mask_source x, uint32_t margin) {
    to_boolean(m, x, margin);
    with_constant(m, GATE_ADD, SPARE, field(VALUE, 0, low(m->power - 2)), 0U - (2 * margin + 1));
    gate(m, GATE_AND, VALUE, field(VALUE, m->power - 2, 3), if_negative(SPARE, 3));
    return any_reaches(m, whole(VALUE), 1);
}

/* The quarters of x + q / 2 - 1 stand for -1, 0, 0 and 1. Only the sum of their bits is joined. */
void lpqc_unit_round(masker *m, poly dst, mask_source x) {
    to_boolean(m, x, low(m->power - 1));
    gate(m, GATE_ADD | GATE_TO_PUBLIC, dst, field(VALUE, m->power - 2, 1),
         field(VALUE, m->power - 1, 1));
}

void lpqc_unit_open(masker *m, poly dst, mask_source x) {
    to_boolean(m, x, 0);
    with_constant(m, GATE_XOR | GATE_TO_PUBLIC, dst, field(VALUE, 0, low(m->power)), 0);
    lpqc_crt_wrap(m->ctx, dst, SPARE, m->power, low(m->power - 1));
}

/* The Gaussian sampler's slots. W has two pieces for each word of the table, and the test of the
 * magnitudes takes their place. */
enum { MAGNITUDE, PIECES = SPARE + 1, SIGN = PIECES, SELECTOR, CUT };
#define PIECE_BITS 16U
#define TOTAL_BITS 18U
_Static_assert(PIECES + 2 * 4 <= UNIT_WORK_POLYS, "slots for four words");

/* Adds 1 to MAGNITUDE where W is below a row. Its limbs lie two words apart. */
static void count_row(const masker *m, const uint32_t *row, uint32_t pieces) {
    for (uint32_t j = 0; j < pieces; j++) {
        if (j != 0) {
            gate(m, GATE_ADD, VALUE, whole(PIECES + j), if_negative(VALUE, ALL));
        }
        const uint32_t piece = row[j & ~1U] >> PIECE_BITS * (j & 1) & low(PIECE_BITS);
        with_constant(m, GATE_ADD, VALUE, whole(j != 0 ? VALUE : PIECES), 0U - piece);
    }
    gate(m, GATE_ADD, MAGNITUDE, whole(MAGNITUDE), if_negative(VALUE, 1));
}

/* W is the complement of the table's U, so U reaches a threshold T if W is below the row 2^bits -
 * T. The rows go from the widest to the narrowest. Before a narrower group, the top two pieces of W
 * are replaced by one more bit above the rest, which says whether they are 0. */
static void sample_magnitudes(const masker *m, const lpqc_gaussian *table) {
    const uint32_t *end = table->rows;
    for (uint32_t i = 0; i < table->words; i++) {
        squeeze(m, PIECES + 2 * i, PIECE_BITS);
        squeeze(m, PIECES + 2 * i + 1, bit_length(table->limbs[i].mask) - PIECE_BITS);
        end += (size_t)2 * (i + 1) * table->limbs[i].pairs;
    }
    poly_scale(m->ctx, MAGNITUDE, MAGNITUDE, 0, 0);
    for (uint32_t width = table->words; width != 0; width--) {
        const poly top = PIECES + 2 * width - 1;
        for (uint32_t pairs = table->limbs[width - 1].pairs; pairs != 0; pairs--) {
            end -= (size_t)2 * width;
            count_row(m, end, 2 * width);
            count_row(m, end + 1, 2 * width);
        }
        if (width != 1) {
            gate(m, GATE_ADD, VALUE, whole(top), whole(top - 1));
            with_constant(m, GATE_ADD, VALUE, whole(VALUE), ALL);
            gate(m, GATE_XOR | GATE_INVERT, top - 2, whole(top - 2),
                 if_negative(VALUE, 1U << PIECE_BITS));
        }
    }
}

/* The low TOTAL_BITS of each coefficient of VALUE = the sum of them all. The first coefficient of
 * an inverse transform is the mean of its input, and the transform of a constant repeats it. On
 * each side the sum stays below the ring's prime. */
static void total(const masker *m) {
    to_arithmetic(m, SPARE, VALUE, TOTAL_BITS);
    poly_intt(m->ctx, SPARE, SPARE);
    poly_mac(m->ctx, SPARE, SPARE, SELECTOR, POLY_SET);
    poly_ntt(m->ctx, SPARE, SPARE);
    add_sides(m, VALUE, SPARE, TOTAL_BITS);
}

/* If t is the count-th largest magnitude, the largest add up to count t and all that exceeds t. A
 * binary search finds t, in CUT and in every coefficient alike. */
static uint32_t is_too_large(const masker *m, uint32_t largest, uint32_t count, uint32_t bound) {
    lpqc_context *const ctx = m->ctx;
    const uint32_t n = ctx->ring_->n;
    const bit_field sum = field(VALUE, 0, low(TOTAL_BITS));
    /* SELECTOR = n, 0, 0, ..., which is public. */
    poly_scale(ctx, SELECTOR, SELECTOR, 0, n);
    poly_intt(ctx, SELECTOR, SELECTOR);
    poly_prepare(ctx, SELECTOR, SELECTOR);

    poly_scale(ctx, CUT, CUT, 0, 0);
    for (uint32_t step = 1U << bit_length(largest) >> 1; step != 0; step >>= 1) {
        with_constant(m, GATE_XOR, VALUE, whole(CUT), step);
        gate(m, GATE_ADD | GATE_INVERT, VALUE, whole(MAGNITUDE), whole(VALUE));
        with_constant(m, GATE_XOR, VALUE, if_negative(VALUE, 1), 1);
        total(m);
        with_constant(m, GATE_ADD, VALUE, sum, 0U - count);
        gate(m, GATE_XOR | GATE_INVERT, CUT, whole(CUT), if_negative(VALUE, step));
    }

    gate(m, GATE_ADD | GATE_INVERT, VALUE, whole(MAGNITUDE), whole(CUT));
    gate(m, GATE_AND | GATE_INVERT, VALUE, whole(VALUE), if_negative(VALUE, ALL));
    total(m);
    with_constant(m, GATE_XOR, VALUE, sum, 0);
    for (; count != 0; count >>= 1) {
        if (count & 1) {
            gate(m, GATE_ADD, VALUE, whole(VALUE), whole(CUT));
        }
        gate(m, GATE_ADD, CUT, whole(CUT), whole(CUT));
    }
    return any_reaches(m, whole(VALUE), bound + 1);
}

int lpqc_unit_small_gaussian(masker *m, uint8_t *out, const lpqc_gaussian *table, uint32_t count,
                             uint32_t bound) {
    start_secret(m);
    sample_magnitudes(m, table);
    squeeze(m, SIGN, 1);
    if (is_too_large(m, table->largest, count, bound) || call_failed(m->ctx)) {
        return 0;
    }
    /* With s = -sign, the sample is (magnitude XOR s) + sign. */
    gate(m, GATE_ADD | GATE_INVERT, VALUE, field(SIGN, 0, 0), whole(SIGN));
    gate(m, GATE_XOR, VALUE, whole(VALUE), whole(MAGNITUDE));
    gate(m, GATE_ADD, VALUE, whole(VALUE), whole(SIGN));
    store_number(m, out, VALUE);
    return 1;
}
