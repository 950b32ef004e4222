/* The samplers of FIPS 203 and 204 on a masked sponge, which each of them releases. They give
 * masked polynomials, and are PINI. Their room includes the sponge's. */
#ifndef LPQC_MASKING_EXPANSION_H
#define LPQC_MASKING_EXPANSION_H

#include "math/masking/arithmetic.h"
#include "math/masking/sponge.h"

/* out = minuend - the stream's fields of `bits` bits, as a masked polynomial. It takes the slots of
 * lpqc_mask_to_arithmetic. Room: bits + 27, for at most 20 bits. */
void lpqc_mask_subtract_fields(masker *m, uint8_t *out, mask_sponge sponge, uint32_t minuend,
                               uint32_t bits);

/* Algorithm 31 of FIPS 204 (RejBoundedPoly). It unmasks which half-bytes are skipped, and takes the
 * same slots. Room: 51. */
void lpqc_mask_bounded(masker *m, uint8_t *out, mask_sponge sponge, uint32_t eta);

/* Algorithm 8 of FIPS 203 (SamplePolyCBD), for a prime of 12 bits. */
#define BINOMIAL_ROOM ((size_t)60)
void lpqc_mask_binomial(masker *m, uint8_t *out, mask_sponge sponge, uint32_t eta);

#endif
