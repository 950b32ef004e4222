/* Rings that are derived at run time, as tools/generate_rings.py derives the library's own. All
 * numbers here are public. */
#ifndef LPQC_DERIVED_H
#define LPQC_DERIVED_H

#include "ring/operands.h"

/* `powers` starts with the table that backends/engine/driver.h describes. ring.table stays null,
 * so the driver neither loads it nor keeps it for a later call. Software's twiddles follow it. */
typedef struct {
    lpqc_ring ring;
    uint32_t powers[];
} derived_ring;

/* The most words in `powers`: those of a medium ring with no pairs. */
#define MOST_DERIVED_WORDS(n) (3 * (n) + 6)

INLINE uint32_t derived_entries(const lpqc_ring *ring) {
    return (1U << ring->layers) + (ring->factor_slots == 2 ? ring->n : 0);
}

/* Fills in the ring's numbers and turns *zeta into its root times R, or says what is wrong. */
const char *lpqc_derive_constants(lpqc_ring *ring, uint32_t q, uint32_t n, uint32_t *zeta);

/* Fills in the table from that root. */
void lpqc_derive_powers(derived_ring *derived, uint32_t root);

/* a b / R mod q, for b < q. */
uint32_t lpqc_derive_product(const lpqc_ring *ring, uint32_t a, uint32_t b);

#endif
