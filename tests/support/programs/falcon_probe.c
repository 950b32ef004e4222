/* What the tests need of Falcon's private parts. */
#include <string.h>

#include "schemes/research/falcon/falcon.h"

/* One sample from the given bytes, which must be enough. `len` becomes how many it took. */
int32_t probe_sample(const uint8_t *bytes, size_t *len, real centre, real over_sigma) {
    static lpqc_context ctx;
    byte_source source = {.left = *len};
    memcpy(source.bytes + sizeof source.bytes - *len, bytes, *len);
    const int32_t sample = lpqc_falcon_sample(&ctx, &source, centre, over_sigma);
    *len -= source.left;
    return sample;
}

uint32_t probe_solve(int16_t *big_f, const int16_t *f, const int16_t *g) {
    static ntru_scratch scratch;
    return lpqc_ntru_solve(&scratch, big_f, f, g);
}
