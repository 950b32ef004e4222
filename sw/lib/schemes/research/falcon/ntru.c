/* Algorithms 6 and 7 of the specification. Field norms take f and g down to two integers, their
 * resultants. The solution for those is lifted back, and reduced at each depth.
 *
 * The numbers' true lengths are secret, so every length and scale here is fixed. A candidate that
 * does not suit them gives a wrong F, and is dropped. Sums are unsigned, so that they may wrap. */
#include "schemes/research/falcon/ntru.h"

#include <string.h>

#include "generated/falcon/reals.h"

#define DEPTHS 9U
#define DIGIT_BITS 24
#define HALF_RADIX (1U << (DIGIT_BITS - 1))

/* Enough for the norms and the reduced solution at each depth. The norms' mean bits are 4, 11, 24,
 * 50, 101, 200, 397, 786, 1563 and 3127, and these leave 5 standard deviations or more. */
static const uint8_t digits_at[DEPTHS + 1] = {1, 1, 2, 3, 5, 10, 18, 35, 68, RESULTANT_DIGITS};

/* The top digits of a norm that are turned into a real. They cover its uncertain length, too. */
#define WINDOW 10U

/* From this depth on, the values of f differ so much in size that one pass may gain less than a
 * digit. */
#define FIRST_UNEVEN_DEPTH 4U

/* Theorem 11.2 of Bernstein and Yang's "Fast constant-time gcd computation and modular inversion"
 * asks for (49 bits + 57) / 17 steps. A batch has DIGIT_BITS of them. */
#define BATCHES ((49 * RESULTANT_DIGITS + 3) / 17 + 1)

/* A polynomial with N >> depth coefficients. Their lowest digits come first, then the next. */
typedef struct {
    int32_t *digits;
    size_t len, depth;
} big_poly;

INLINE size_t degree(const big_poly *a) {
    return N >> a->depth;
}

INLINE int32_t *plane(const big_poly *a, size_t digit) {
    return a->digits + digit * degree(a);
}

INLINE uint64_t times(int32_t a, int32_t b) {
    return (uint64_t)signed_product(a, b);
}

INLINE int32_t lowest_digit(uint32_t x) {
    return (int32_t)((x + HALF_RADIX) & (2 * HALF_RADIX - 1)) - (int32_t)HALF_RADIX;
}

/* Returns the sum's lowest digit, and leaves the carry. */
INLINE int32_t take_digit(uint64_t *sum) {
    const int32_t digit = lowest_digit((uint32_t)*sum);
    *sum = (uint64_t)((int64_t)(*sum + HALF_RADIX) >> DIGIT_BITS);
    return digit;
}

/* Coefficient `at` of a(x^step) b(x) modulo x^n + 1. */
static uint64_t convolve(const int32_t *a, size_t step, const int32_t *b, size_t n, size_t at) {
    uint64_t direct = 0, wrapped = 0;
    size_t power = 0;
    for (; power <= at; power += step) {
        direct += times(*a++, b[at - power]);
    }
    for (; power < n; power += step) {
        wrapped += times(*a++, b[n + at - power]);
    }
    return direct - wrapped;
}

/* sum += a b, in b's ring. The other two may lie one depth further down, as polynomials in x^2. */
static void add_product(const big_poly *sum, const big_poly *a, const big_poly *b) {
    const size_t step = (size_t)1 << (a->depth - b->depth);
    for (size_t i = 0; i < degree(sum); i++) {
        const size_t at = i << (sum->depth - b->depth);
        uint64_t column = 0;
        for (size_t d = 0; d < sum->len; d++) {
            for (size_t j = d < b->len ? 0 : d - b->len + 1; j <= d && j < a->len; j++) {
                column += convolve(plane(a, j), step, plane(b, d - j), degree(b), at);
            }
            column += (uint64_t)(int64_t)plane(sum, d)[i];
            plane(sum, d)[i] = take_digit(&column);
        }
    }
}

static void mirror(const big_poly *a) {
    for (size_t i = 1; i < a->len * degree(a); i += 2) {
        a->digits[i] = -a->digits[i];
    }
}

/* out = a(x) b(-x), and a may be out or b. */
static void multiply_mirrored(ntru_scratch *s, const big_poly *out, const big_poly *a,
                              const big_poly *b) {
    const big_poly copy = {s->copy, a->len, a->depth};
    memcpy(copy.digits, a->digits, a->len * degree(a) * sizeof(int32_t));
    memset(out->digits, 0, out->len * degree(out) * sizeof(int32_t));
    mirror(b);
    add_product(out, &copy, b);
    mirror(b);
}

static big_poly norm_at(ntru_scratch *s, size_t row, size_t depth) {
    int32_t *digits = s->tower[row];
    for (size_t above = 0; above < depth; above++) {
        digits += (size_t)digits_at[above] * (N >> above);
    }
    return (big_poly){digits, digits_at[depth], depth};
}

/* What a batch of division steps makes of a pair (a, b): row 0 gives 2^DIGIT_BITS times the new a,
 * and row 1 the same of b. */
typedef struct {
    int32_t row[2][2];
} transition;

/* If the mask is set, (a, b) becomes (b, -a). */
INLINE void turn_if(uint32_t mask, uint32_t *a, uint32_t *b) {
    const uint32_t swap = (*a ^ *b) & mask;
    *a ^= swap;
    *b = (*b ^ swap ^ mask) - mask;
}

/* Bernstein and Yang's division steps depend on the lowest digits alone. */
static void divide_steps(transition *t, uint32_t *delta, uint32_t a, uint32_t b) {
    uint32_t upper[2] = {1, 0}, lower[2] = {0, 1};
    for (size_t step = 0; step < DIGIT_BITS; step++) {
        const uint32_t odd = opaque(0U - (b & 1));
        const uint32_t turn = odd & opaque(0U - ((0U - *delta) >> 31));
        *delta = (*delta ^ turn) - turn + 1;
        turn_if(turn, &a, &b);
        b = (b + (a & odd)) >> 1;
        for (size_t i = 0; i < 2; i++) {
            turn_if(turn, &upper[i], &lower[i]);
            lower[i] += upper[i] & odd;
            upper[i] <<= 1;
        }
    }
    for (size_t i = 0; i < 2; i++) {
        t->row[0][i] = (int32_t)upper[i];
        t->row[1][i] = (int32_t)lower[i];
    }
}

/* pair = (t pair + multiples * other) / 2^DIGIT_BITS, which must be exact. */
static void advance(int32_t pair[2][RESULTANT_DIGITS], const transition *t, const int32_t *other,
                    int32_t first_multiple, int32_t second_multiple) {
    uint64_t sums[2] = {0, 0};
    for (size_t d = 0; d <= RESULTANT_DIGITS; d++) {
        if (d < RESULTANT_DIGITS) {
            const int32_t a = pair[0][d], b = pair[1][d];
            sums[0] += times(t->row[0][0], a) + times(t->row[0][1], b);
            sums[1] += times(t->row[1][0], a) + times(t->row[1][1], b);
            sums[0] += times(first_multiple, other[d]);
            sums[1] += times(second_multiple, other[d]);
        }
        const int32_t a = take_digit(&sums[0]), b = take_digit(&sums[1]);
        if (d != 0) {
            pair[0][d - 1] = a;
            pair[1][d - 1] = b;
        }
    }
}

/* The extended gcd of the resultants x and y. Both rests keep rest = of_x x + of_y y. Moving a
 * multiple of x y from one term to the other lets the factors be divided along with the rests. */
static void solve_integers(ntru_scratch *s) {
    const int32_t *const x = norm_at(s, 0, DEPTHS).digits, *const y = norm_at(s, 1, DEPTHS).digits;
    int32_t(*const rest)[RESULTANT_DIGITS] = s->euclid[0];
    int32_t(*const of_x)[RESULTANT_DIGITS] = s->euclid[1];
    int32_t(*const of_y)[RESULTANT_DIGITS] = s->euclid[2];
    memset(s->euclid, 0, sizeof s->euclid);
    memcpy(rest[0], x, sizeof rest[0]);
    memcpy(rest[1], y, sizeof rest[1]);
    of_x[0][0] = of_y[1][0] = 1;

    uint32_t inverse = (uint32_t)x[0], delta = 1; /* right in 3 bits, and then in 6, 12 and 24 */
    for (size_t i = 0; i < 3; i++) {
        inverse = low_product(inverse, 2 - low_product(inverse, (uint32_t)x[0]));
    }
    for (size_t batch = 0; batch < BATCHES; batch++) {
        transition t;
        int32_t moved[2];
        divide_steps(&t, &delta, (uint32_t)rest[0][0], (uint32_t)rest[1][0]);
        for (size_t i = 0; i < 2; i++) {
            const uint64_t low = times(t.row[i][0], of_y[0][0]) + times(t.row[i][1], of_y[1][0]);
            moved[i] = lowest_digit(low_product((uint32_t)low, inverse));
        }
        advance(rest, &t, x, 0, 0);
        advance(of_x, &t, y, moved[0], moved[1]);
        advance(of_y, &t, x, -moved[0], -moved[1]);
    }

    /* The first rest is now 1 or -1, if x and y have no common factor. */
    for (size_t row = 0; row < 2; row++) {
        int32_t scalar = (int32_t)low_product((uint32_t)rest[0][0], row == 0 ? 0U - Q : Q);
        memset(s->solution[row], 0, sizeof rest[0]);
        add_product(&(big_poly){s->solution[row], RESULTANT_DIGITS, DEPTHS},
                    &(big_poly){&scalar, 1, DEPTHS},
                    &(big_poly){row == 0 ? of_y[0] : of_x[0], RESULTANT_DIGITS, DEPTHS});
    }
}

/* The transform of what is left of `a` without its lowest `dropped` digits. */
static void approximate(value *out, const big_poly *a, size_t dropped) {
    const size_t m = degree(a) / 2;
    for (size_t i = 0; i < degree(a); i++) {
        real x = lpqc_real_of(plane(a, a->len - 1)[i]);
        for (size_t d = a->len - 1; d-- > dropped;) {
            x = lpqc_real_add(lpqc_real_scale(x, DIGIT_BITS), lpqc_real_of(plane(a, d)[i]));
        }
        *lpqc_fourier_coefficient(out, m, i) = x;
    }
    lpqc_fourier_transform(out, m);
}

/* One pass of Babai's rounding, which takes k f from F and k g from G, both from the digit `place`
 * on. k may have 31 bits, so it also mends what the pass before left. */
static void reduce_from(ntru_scratch *s, const big_poly *norms, size_t dropped, size_t place) {
    const size_t depth = norms->depth, n = degree(norms), m = n / 2;
    big_poly tops[2];
    for (size_t row = 0; row < 2; row++) {
        tops[row] = (big_poly){s->solution[row] + place * n, norms->len + 2, depth};
    }
    approximate(s->sum, &tops[0], dropped);
    approximate(s->term, &tops[1], dropped);
    for (size_t j = 0; j < m; j++) {
        lpqc_value_dot(&s->sum[j], &s->sum[j], &s->dual[0][j], &s->term[j], &s->dual[1][j]);
    }
    lpqc_fourier_invert(s->sum, m);
    for (size_t i = 0; i < n; i++) {
        s->k[i] = lpqc_real_round(real_negate(*lpqc_fourier_coefficient(s->sum, m, i)));
    }
    for (size_t row = 0; row < 2; row++) {
        add_product(&tops[row], &(big_poly){s->k, 1, depth}, &norms[row]);
    }
}

/* Turns the solution for depth + 1 into a reduced one for `depth`. */
static void lift(ntru_scratch *s, size_t depth) {
    const big_poly norms[2] = {norm_at(s, 0, depth), norm_at(s, 1, depth)};
    const size_t len = norms->len, places = digits_at[depth + 1];
    const size_t dropped = len > WINDOW ? len - WINDOW : 0;
    for (size_t row = 0; row < 2; row++) {
        multiply_mirrored(s, &(big_poly){s->solution[row], places + len + 1, depth},
                          &(big_poly){s->solution[row], places, depth + 1}, &norms[1 - row]);
    }
    approximate(s->dual[0], &norms[0], dropped);
    approximate(s->dual[1], &norms[1], dropped);
    for (size_t j = 0; j < degree(norms) / 2; j++) {
        const value f = conjugate(&s->dual[0][j]), g = conjugate(&s->dual[1][j]);
        const real inverse = lpqc_real_divide(REAL_ONE, lpqc_value_power(&f, &g));
        lpqc_value_scale(&s->dual[0][j], &f, inverse);
        lpqc_value_scale(&s->dual[1][j], &g, inverse);
    }
    for (size_t place = places; place-- > 0;) {
        reduce_from(s, norms, dropped, place);
        if (depth >= FIRST_UNEVEN_DEPTH) {
            reduce_from(s, norms, dropped, place);
        }
    }
}

uint32_t lpqc_ntru_solve(ntru_scratch *s, int16_t *big_f, const int16_t *f, const int16_t *g) {
    for (size_t row = 0; row < 2; row++) {
        for (size_t i = 0; i < N; i++) {
            s->tower[row][i] = (row == 0 ? f : g)[i];
        }
        for (size_t depth = 0; depth < DEPTHS; depth++) {
            const big_poly above = norm_at(s, row, depth), below = norm_at(s, row, depth + 1);
            multiply_mirrored(s, &below, &above, &above);
        }
    }
    solve_integers(s);
    for (size_t depth = DEPTHS; depth-- > 0;) {
        lift(s, depth);
    }
    uint32_t is_small = 1;
    for (size_t i = 0; i < N; i++) {
        is_small &= is_less((uint32_t)s->solution[0][i] + 127, 255);
        big_f[i] = (int16_t)s->solution[0][i];
    }
    return is_small;
}
