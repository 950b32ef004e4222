/* What C and the assembly must agree on. kernels.h and codec.h check each number. */
#ifndef LPQC_CORTEX_M4_LAYOUT_H
#define LPQC_CORTEX_M4_LAYOUT_H

/* Whether this build has the assembly. */
#if defined(__ARM_ARCH_7EM__) && !defined(LPQC_PORTABLE)
#define LPQC_CORTEX_M4
#endif

#define AT_Q 0
#define AT_N 4
#define AT_LAYERS 8
#define AT_RECIPROCAL 16
#define AT_R 20
#define AT_R_SQUARED 24
#define AT_TWIDDLES 36

#define AT_BITS 2
#define AT_ROUNDING 12

#define AT_FACTOR 4
#define AT_BIAS 8
#define AT_SHIFT 12

#define AT_IN 8

#define MODE_ADD 1

#define INDEX_SCALE 0
#define INDEX_SCALED_ROOT 1
#define INDEX_FACTOR 2

#endif
