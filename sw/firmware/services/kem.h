/* What the services of masked and sealed ML-KEM share with that of every KEM. */
#ifndef LITEPQC_SERVICES_KEM_H
#define LITEPQC_SERVICES_KEM_H

#include "service.h"

#define WRONG_CIPHERTEXT "the ciphertext has the wrong length"

void kem_describe(request *call, const lpqc_kem_info *info);

#endif
