/* What the services of a group's member share, whichever way it signs. */
#ifndef LITEPQC_SERVICES_GROUP_H
#define LITEPQC_SERVICES_GROUP_H

#include "litepqc/group.h"
#include "service.h"

#define GROUP_SECRET_KEY 5U /* among the inputs of `start` */

/* The descriptor. */
typedef struct {
    const lpqc_group *group;
    const void *signer;         /* an lpqc_sig, an lpqc_masked_sig or null, as the service has it */
    const lpqc_masked_kem *kem; /* for a masked member of GAKE-KEM */
} group_suite;

const void *group_signer(const request *call);

void group_describe(request *call, const lpqc_sig *sig);

/* Completes a configuration that has its `sig`, and opens a state for it. Returns the place in the
 * state for `key_len` bytes of signing key, aligned for pointers, or null on failure. */
uint8_t *group_open(request *call, lpqc_group_config *config, size_t key_len);

/* Follows group_open, whose result `key` is. */
void group_start(request *call, const lpqc_group_config *config, uint8_t *key);

void group_receive(request *call);
void group_progress(request *call);

#endif
