/* What the build says of the CPU and the SoC: the user's port header, and LiteX's headers. */
#ifndef LPQC_BASE_PLATFORM_H
#define LPQC_BASE_PLATFORM_H

#include "base/port/lpqc_port_header.h"

#ifdef __has_include
#if __has_include(<generated/mem.h>)
#include <generated/mem.h>
#include <generated/soc.h>
#endif
#endif

#endif
