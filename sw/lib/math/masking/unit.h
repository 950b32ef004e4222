/* Gadgets for a modulus of 2^power on a back end's gadget unit (ring/gadgets.h), where a slot holds
 * both shares and the CPU sees neither. A mask_source is asked for share 0, and gives both. */
#ifndef LPQC_MASKING_UNIT_H
#define LPQC_MASKING_UNIT_H

#include "math/gaussian.h"
#include "math/masking/arithmetic.h"

/* The gadgets overwrite slots 1 and 2, and the last also all those below UNIT_WORK_POLYS. Slot
 * UNIT_SEED holds the masked seed of all secrets. */
#define UNIT_WORK_POLYS 11U
#define UNIT_SEED 13U
#define UNIT_POLYS 14U

/* Seeds the masks, and makes the seed of the secrets from m->seeds, from the two shares of a secret
 * and from a message. The last two may be null. */
void lpqc_unit_seed(masker *m, const uint8_t *secret, const uint8_t *mu, size_t mu_len);

/* These two take the next nonce of m->secrets. The first writes two shares of MASK_SEED_LEN
 * bytes. The second makes arithmetic shares of numbers in (-2^(bits - 1), 2^(bits - 1)]. */
void lpqc_unit_new_secret(masker *m, uint8_t *out);
void lpqc_unit_uniform(masker *m, poly dst, uint32_t bits);

/* Writes fresh shares of x, as a packed masked polynomial. */
void lpqc_unit_refresh(masker *m, uint8_t *out, mask_source x);

/* Their namesakes are in rounding.h and arithmetic.h. The tests unmask whether any coefficient
 * fails, and sync. */
uint32_t lpqc_unit_norm_fails(masker *m, mask_source x, uint32_t bound);
uint32_t lpqc_unit_rounding_fails(masker *m, mask_source x, uint32_t margin);
void lpqc_unit_round(masker *m, poly dst, mask_source x);
void lpqc_unit_open(masker *m, poly dst, mask_source x);

/* Samples from a table of one digit and at most four words, with the next nonce. If the `count`
 * largest magnitudes add up to at most `bound`, it writes a packed masked polynomial, and
 * returns 1. That is unmasked. All n magnitudes add up to less than 2^18, and n is at most 1,024.
 */
int lpqc_unit_small_gaussian(masker *m, uint8_t *out, const lpqc_gaussian *table, uint32_t count,
                             uint32_t bound);

#endif
