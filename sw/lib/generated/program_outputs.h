/* Generated from sw/programs by `make generate`. */
/* clang-format off */
#ifndef LPQC_PROGRAM_OUTPUTS_H
#define LPQC_PROGRAM_OUTPUTS_H

#include <stdint.h>

/* By the program's number. Bit i is set if argument i is an output. */
static const uint8_t program_outputs[] = {
    [0] = 0x06, /* ML-KEM-512 keygen */
    [1] = 0x0c, /* ML-KEM-512 encaps */
    [2] = 0x04, /* ML-KEM-512 decaps */
    [3] = 0x06, /* ML-KEM-768 keygen */
    [4] = 0x0c, /* ML-KEM-768 encaps */
    [5] = 0x04, /* ML-KEM-768 decaps */
    [6] = 0x06, /* ML-KEM-1024 keygen */
    [7] = 0x0c, /* ML-KEM-1024 encaps */
    [8] = 0x04, /* ML-KEM-1024 decaps */
    [9] = 0x06, /* ML-DSA-44 keygen */
    [10] = 0x04, /* ML-DSA-44 sign */
    [11] = 0x00, /* ML-DSA-44 verify */
    [12] = 0x06, /* ML-DSA-65 keygen */
    [13] = 0x04, /* ML-DSA-65 sign */
    [14] = 0x00, /* ML-DSA-65 verify */
    [15] = 0x06, /* ML-DSA-87 keygen */
    [16] = 0x04, /* ML-DSA-87 sign */
    [17] = 0x00, /* ML-DSA-87 verify */
    [64] = 0x02, /* ML-KEM-512 keygen sealed */
    [66] = 0x04, /* ML-KEM-512 decaps sealed */
    [67] = 0x02, /* ML-KEM-768 keygen sealed */
    [69] = 0x04, /* ML-KEM-768 decaps sealed */
    [70] = 0x02, /* ML-KEM-1024 keygen sealed */
    [72] = 0x04, /* ML-KEM-1024 decaps sealed */
    [73] = 0x02, /* ML-DSA-44 keygen sealed */
    [74] = 0x04, /* ML-DSA-44 sign sealed */
    [76] = 0x02, /* ML-DSA-65 keygen sealed */
    [77] = 0x04, /* ML-DSA-65 sign sealed */
    [79] = 0x02, /* ML-DSA-87 keygen sealed */
    [80] = 0x04, /* ML-DSA-87 sign sealed */
};

#endif
