/* The gadgets that masked.c is written over. There is one set for firmware, and one for a back end
 * with a gadget unit. */
#ifndef LPQC_QTESLA_MASKED_H
#define LPQC_QTESLA_MASKED_H

#include "schemes/masked.h"
#include "schemes/research/qtesla/qtesla.h"

#define POLYS(params) WIDE(params, 5) /* up to the end of a */

/* The masked polynomials. The first two are those of the key, and v is a y. */
typedef enum { SECRET_S, SECRET_E, SECRET_Y, SECRET_V } masked_poly;

typedef struct {
    /* Gives a slot with a share, which is below 2^power in magnitude, and but for y centred. It may
     * use PLAIN. The caller must not change any other slot that it gives. */
    poly (*share)(const masked_call *call, masked_poly x, uint32_t share);
    /* Takes a slot for a share of v, and may overwrite MULTIPLIER. */
    void (*keep_v)(const masked_call *call, poly v, uint32_t share);

    /* Draws a candidate for s or e. If it is small, the key gets it, and 1 is returned. */
    int (*sample_secret)(masked_call *call, masked_poly x, uint32_t bound);
    /* Completes a key that has s and e. */
    void (*finish_key)(masked_call *call);
    /* Takes memory for y and v. May be null. */
    void (*start)(masked_call *call);
    void (*sample_y)(masked_call *call);

    /* These unmask: whether z or w fails its test, high(v) + 1, and a whole polynomial. */
    uint32_t (*norm_fails)(masker *m, mask_source z, const qtesla_params *params);
    uint32_t (*rounding_fails)(masker *m, mask_source w, uint32_t margin);
    void (*round)(masker *m, poly dst, mask_source v);
    void (*open)(masker *m, poly dst, mask_source x);
} qtesla_gadgets;

extern const qtesla_gadgets lpqc_qtesla_in_firmware, lpqc_qtesla_on_unit;
extern const unit_signer lpqc_qtesla_unit_signer;

INLINE const qtesla_params *params_of(const masked_call *call) {
    return call->scheme->sig->params;
}

#endif
