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
};

#endif
