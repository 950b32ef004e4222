/* The seam of a back end that masks at order 1 by itself. Most have no such unit. */
#ifndef LPQC_GADGETS_H
#define LPQC_GADGETS_H

#include "ring/primitives.h"

typedef struct {
    /* Seeds the generator of masks from the sponge's next bytes, until the back end is wiped. */
    void (*seed)(lpqc_context *ctx);
    /* Runs the masked form of a program that ctx->programs_ has, within a call that has no ring and
     * has seeded. It then wipes the back end. `attempts` may be null. */
    lpqc_status (*run)(lpqc_context *ctx, uint32_t number, const program_argument *arguments,
                       uint32_t count, uint32_t *attempts);
} gadget_unit;

/* That of an initialised context, or null. */
const gadget_unit *lpqc_gadget_unit(const lpqc_context *ctx);

#endif
