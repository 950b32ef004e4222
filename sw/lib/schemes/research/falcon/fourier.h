/* Real polynomials modulo x^2m + 1, as their m values at the roots of x^m - i. The other m values
 * are the conjugates. Value j is at exp(i pi (4 j + 1) / 2 m), so value j + m / 2 is at the
 * opposite root, and a polynomial splits and merges in place. */
#ifndef LPQC_FOURIER_H
#define LPQC_FOURIER_H

#include "schemes/research/falcon/real.h"

#define VALUES 256U /* the most that a polynomial has */

typedef struct {
    real re, im;
} value;

/* Entry m / 2 + j is the root of value j, for j < m / 2. */
extern const value lpqc_falcon_roots[VALUES];

/* `out` may be an operand. */
void lpqc_value_add(value *out, const value *a, const value *b);
void lpqc_value_subtract(value *out, const value *a, const value *b);
void lpqc_value_multiply(value *out, const value *a, const value *b);
void lpqc_value_scale(value *out, const value *a, real by);

/* out = a b + c d. */
void lpqc_value_dot(value *out, const value *a, const value *b, const value *c, const value *d);

/* |a|^2 + |b|^2. */
real lpqc_value_power(const value *a, const value *b);

INLINE value conjugate(const value *a) {
    return (value){a->re, real_negate(a->im)};
}

/* Algorithms 1 and 2 of the specification. f(x) = f0(x^2) + x f1(x^2) has f0 in its first half. */
void lpqc_fourier_split(value *f, size_t m);
void lpqc_fourier_merge(value *f, size_t m);

/* Where coefficient i of 2 m lies, before the transform and after its inverse. */
real *lpqc_fourier_coefficient(value *f, size_t m, size_t i);

void lpqc_fourier_transform(value *f, size_t m);
void lpqc_fourier_invert(value *f, size_t m);

#endif
