/* The message of ML-DSA as the last arguments of a program. */
#ifndef LPQC_API_MESSAGE_PARTS_H
#define LPQC_API_MESSAGE_PARTS_H

#include "base/words.h"
#include "schemes/sig.h"

/* The parts of M' that the caller does not give. They lie where the back end can reach them. */
typedef struct {
    word algorithm[3]; /* that made a digest */
    word header;       /* the first two bytes */
} description;

/* Fills in mu, or else the parts of M' (FIPS 204, Algorithms 2 and 4). Returns the next argument.
 */
INLINE program_argument *describe(program_argument *next, description *d, const uint8_t *in,
                                  size_t in_len, const lpqc_sig_options *options) {
    static const uint32_t hash_algorithms[] = HASH_ALGORITHMS;
    const uint32_t is_digest = options->input != LPQC_INPUT_MESSAGE;
    if (USUALLY(options->input != LPQC_INPUT_MU)) {
        d->header = is_digest | (uint32_t)options->context_len << 8;
        *next++ = (program_argument){NULL, 0};
        *next++ = (program_argument){&d->header, 2};
        if (options->context_len != 0) {
            *next++ = (program_argument){options->context, options->context_len};
        }
        if (RARELY(is_digest)) {
            d->algorithm[0] = hash_algorithms[0];
            d->algorithm[1] = hash_algorithms[1];
            d->algorithm[2] = hash_algorithms[2] | (uint32_t)options->input << 16;
            *next++ = (program_argument){d->algorithm, HASH_ALGORITHM_LEN};
        }
    }
    *next++ = (program_argument){in, in_len};
    return next;
}

#endif
