/* Running programs on the engine. For one of your own, see docs/guides/own-scheme.md. */
#ifndef LITEPQC_PROGRAM_H
#define LITEPQC_PROGRAM_H

#include "context.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Enough for an operation of ML-KEM or ML-DSA that the engine runs as a built-in program, unless it
 * takes a seed in place of a secret key. */
#define LPQC_BUILT_IN_WORKSPACE_LEN 84

#define LPQC_PROGRAM_ARGUMENTS 8

/* What a program expects of one argument. */
typedef struct {
    size_t len; /* 0 for any */
    int is_output;
    int is_optional; /* It may also have no bytes. */
} lpqc_parameter;

/* `python -m litepqc_programs` writes the initialiser NAME_PROGRAM for each of these. */
typedef struct {
    const uint32_t *words;
    size_t word_count;
    const uint8_t *table; /* the twiddles, unless the engine has the ring built in */
    size_t table_len;
    uint32_t width, coefficients; /* the least of each that the engine must have */
    size_t parameter_count;       /* without the twiddles */
    lpqc_parameter parameters[LPQC_PROGRAM_ARGUMENTS];
} lpqc_program;

/* Set `in` for an input, or `out` for an output, and leave the other null. */
typedef struct {
    const void *in;
    void *out;
    size_t len;
} lpqc_argument;

/* Loads the program, runs it, and wipes the engine. The arguments are in the order in which the
 * program names them. If it stops with a failure, that is the status: LPQC_ERR_PUBLIC_KEY,
 * LPQC_ERR_SECRET_KEY or LPQC_ERR_SIGNATURE. In software the status is LPQC_ERR_NO_ENGINE. */
LPQC_MUST_CHECK lpqc_status lpqc_program_run(lpqc_context *ctx, const lpqc_program *program,
                                             const lpqc_argument *arguments, size_t count);

#ifdef __cplusplus
}
#endif

#endif
