/* What the services with masked keys share. Input 0 of a call that has no key is the order. */
#ifndef LITEPQC_SERVICES_MASKED_H
#define LITEPQC_SERVICES_MASKED_H

#include "service.h"

/* The order in this input. Unless the library allows it, the request fails. */
unsigned masked_order(request *call, size_t input);

/* The request's context, with this workspace. Keys and workspaces both grow with the order, so a
 * workspace is what the keys leave of the image's memory. */
lpqc_context *masked_context(request *call, string workspace);

/* Blames the order for a lack of memory. */
void masked_explain(request *call);

/* Makes input 0, a key with new shares, the next output. The buffer may not hold two keys. */
void masked_return_key(request *call);

#endif
