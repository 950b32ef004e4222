/* Solving the NTRU equation f G - g F = q, in constant time. */
#ifndef LPQC_NTRU_H
#define LPQC_NTRU_H

#include "schemes/research/falcon/fourier.h"

#define N 512U
#define Q 12289U

/* Integers are made of digits in [-2^23, 2^23). ntru.c says where these counts come from. */
#define RESULTANT_DIGITS 136U
#define TOWER_DIGITS 2092U
#define LIFTED_DIGITS (3 * N)

/* Each member with two rows has one for f or F, and one for g or G. */
typedef struct {
    int32_t tower[2][TOWER_DIGITS]; /* f and its field norms, one after another */
    int32_t solution[2][LIFTED_DIGITS];
    union {
        int32_t copy[N];
        int32_t euclid[3][2][RESULTANT_DIGITS];
        struct {
            value dual[2][VALUES]; /* f* / (f f* + g g*) */
            value sum[VALUES];
            union {
                value term[VALUES];
                int32_t k[N];
            };
        };
    };
} ntru_scratch;

/* Finds the F that Babai's rounding leaves, if all goes well. Returns 1 if its coefficients are
 * below 128 in magnitude, and 0 if not. The caller must still check the equation. The resultant of
 * f must be odd, as it is if the sum of f's coefficients is. */
uint32_t lpqc_ntru_solve(ntru_scratch *s, int16_t *big_f, const int16_t *f, const int16_t *g);

#endif
