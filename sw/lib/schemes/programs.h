/* The programs by which a back end may run a scheme's three operations without its C.
 * docs/reference/programs.md lists them with their arguments. */
#ifndef LPQC_SCHEME_PROGRAMS_H
#define LPQC_SCHEME_PROGRAMS_H

#include <stdint.h>

/* They have neighbouring numbers, in this order. */
enum { KEYGEN_PROGRAM, ENCAPS_PROGRAM, DECAPS_PROGRAM };
enum { SIGN_PROGRAM = 1, VERIFY_PROGRAM };

typedef struct {
    uint8_t exist;
    uint8_t first;
} built_in_programs;

#endif
