#include "schemes/research/falcon/fourier.h"

void lpqc_value_add(value *out, const value *a, const value *b) {
    out->re = lpqc_real_add(a->re, b->re);
    out->im = lpqc_real_add(a->im, b->im);
}

void lpqc_value_subtract(value *out, const value *a, const value *b) {
    out->re = real_subtract(a->re, b->re);
    out->im = real_subtract(a->im, b->im);
}

void lpqc_value_multiply(value *out, const value *a, const value *b) {
    const real re =
        real_subtract(lpqc_real_multiply(a->re, b->re), lpqc_real_multiply(a->im, b->im));
    out->im = lpqc_real_add(lpqc_real_multiply(a->re, b->im), lpqc_real_multiply(a->im, b->re));
    out->re = re;
}

void lpqc_value_scale(value *out, const value *a, real by) {
    out->re = lpqc_real_multiply(a->re, by);
    out->im = lpqc_real_multiply(a->im, by);
}

void lpqc_value_dot(value *out, const value *a, const value *b, const value *c, const value *d) {
    value first;
    lpqc_value_multiply(&first, a, b);
    lpqc_value_multiply(out, c, d);
    lpqc_value_add(out, out, &first);
}

static real squared_magnitude(const value *a) {
    return lpqc_real_add(lpqc_real_multiply(a->re, a->re), lpqc_real_multiply(a->im, a->im));
}

real lpqc_value_power(const value *a, const value *b) {
    return lpqc_real_add(squared_magnitude(a), squared_magnitude(b));
}

static void halve(value *a) {
    a->re = lpqc_real_scale(a->re, -1);
    a->im = lpqc_real_scale(a->im, -1);
}

void lpqc_fourier_split(value *f, size_t m) {
    for (size_t j = 0; j < m / 2; j++) {
        value *const even = f + j, *const odd = even + m / 2, difference;
        const value back = conjugate(&lpqc_falcon_roots[m / 2 + j]);
        lpqc_value_subtract(&difference, even, odd);
        lpqc_value_add(even, even, odd);
        lpqc_value_multiply(odd, &difference, &back);
        halve(even);
        halve(odd);
    }
}

void lpqc_fourier_merge(value *f, size_t m) {
    for (size_t j = 0; j < m / 2; j++) {
        value *const even = f + j, *const odd = even + m / 2, turned;
        lpqc_value_multiply(&turned, odd, &lpqc_falcon_roots[m / 2 + j]);
        lpqc_value_subtract(odd, even, &turned);
        lpqc_value_add(even, even, &turned);
    }
}

/* Splitting to the end leaves f_i and f_(i + m) as one value, whose index is i's bits reversed. */
real *lpqc_fourier_coefficient(value *f, size_t m, size_t i) {
    size_t place = 0;
    for (size_t bit = 1; bit < m; bit <<= 1, i >>= 1) {
        place = place << 1 | (i & 1);
    }
    return i == 0 ? &f[place].re : &f[place].im;
}

void lpqc_fourier_transform(value *f, size_t m) {
    for (size_t part = 2; part <= m; part <<= 1) {
        for (size_t at = 0; at < m; at += part) {
            lpqc_fourier_merge(f + at, part);
        }
    }
}

void lpqc_fourier_invert(value *f, size_t m) {
    for (size_t part = m; part >= 2; part >>= 1) {
        for (size_t at = 0; at < m; at += part) {
            lpqc_fourier_split(f + at, part);
        }
    }
}
