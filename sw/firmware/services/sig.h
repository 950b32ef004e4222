/* What the services of masked and sealed keys share with that of signatures. */
#ifndef LITEPQC_SERVICES_SIG_H
#define LITEPQC_SERVICES_SIG_H

#include "service.h"

void sig_describe(request *call, const lpqc_sig_info *info);

/* The options start at input `first`, in the order of their members. */
lpqc_sig_options sig_take_options(request *call, const lpqc_sig_info *info, size_t first);

#endif
