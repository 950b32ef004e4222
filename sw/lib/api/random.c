/* Hash_DRBG of SP 800-90A Rev. 1, section 10.1.1, with SHA3-256, for a strength of 256 bits.
 *
 * A seed is one window of samples. Its 512 bits of entropy cover both the entropy input and the
 * nonce, as section 8.6.7 allows. */
#include "litepqc/random.h"

#include <string.h>

#include "api/call.h"
#include "backends/start.h"
#include "base/health.h"
#include "base/stack.h"
#include "litepqc/hash.h"

#define DIGEST_LEN 32U
#define SEED_LEN 55U
#define MOST_PER_REQUEST 0x10000UL /* 2^19 bits */

_Static_assert(sizeof((lpqc_random *)0)->v_ == SEED_LEN, "V has the standard's seedlen");

/* The byte that the standard puts before V, to keep its uses of the hash apart. */
static const uint8_t for_constant = 0, for_reseed = 1, for_update = 3;

typedef struct {
    const uint8_t *bytes;
    size_t len;
} part;

static void fail(lpqc_random *generator, const char *cause) {
    lpqc_wipe(generator, sizeof *generator);
    generator->failure_ = cause;
}

static int works(const lpqc_random *generator) {
    return generator->source_ != NULL;
}

/* The first `len` bytes of the hash of the parts. The context that draws is busy, and may hold the
 * engine, so this takes one of its own. */
static void hash(lpqc_random *generator, uint8_t *out, size_t len, const part *parts,
                 size_t count) {
    lpqc_context ctx = {0};
    lpqc_hash_state state;
    uint8_t digest[DIGEST_LEN] = {0};
    lpqc_backend_start_software(&ctx);
    lpqc_status status = lpqc_hash_start(&ctx, &state, &lpqc_sha3_256);
    for (size_t i = 0; i < count && status == LPQC_OK; i++) {
        if (parts[i].len != 0) {
            status = lpqc_hash_absorb(&ctx, &state, parts[i].bytes, parts[i].len);
        }
    }
    if (status == LPQC_OK) {
        status = lpqc_hash_squeeze(&ctx, &state, digest, sizeof digest);
    }
    memcpy(out, digest, len);
    lpqc_wipe(digest, sizeof digest);
    if (status != LPQC_OK) {
        fail(generator, "the generator's hash failed");
    }
}

/* Hash_df, section 10.3.1, of `use` and V unless `use` is null, and then of two more strings. */
static void derive(lpqc_random *generator, uint8_t out[SEED_LEN], const uint8_t *use, part first,
                   part second) {
    uint8_t header[] = {1, 0, 0, (8 * SEED_LEN) >> 8, (8 * SEED_LEN) & 0xFF};
    const part parts[] = {{header, sizeof header},
                          {use, use != NULL},
                          {generator->v_, use != NULL ? SEED_LEN : 0},
                          first,
                          second};
    const size_t count = sizeof parts / sizeof *parts;
    hash(generator, out, DIGEST_LEN, parts, count);
    header[0]++;
    hash(generator, out + DIGEST_LEN, SEED_LEN - DIGEST_LEN, parts, count);
}

static void sample(lpqc_random *generator, uint8_t window[HEALTH_WINDOW_LEN]) {
    if (!works(generator)) {
        return;
    }
    const char *failure = generator->source_(window, HEALTH_WINDOW_LEN) != 0
                              ? "the noise source cannot be read"
                              : lpqc_health_test(&generator->run_, window);
    if (failure != NULL) {
        fail(generator, failure);
    }
}

/* Instantiates (section 10.1.1.2) if `use` is null, and reseeds (section 10.1.1.3) otherwise. */
static NOINLINE void seed(lpqc_random *generator, const uint8_t *use, part extra) {
    uint8_t window[HEALTH_WINDOW_LEN];
    uint8_t v[SEED_LEN];
    if (use == NULL) {
        sample(generator, window); /* The start-up test of SP 800-90B discards its samples. */
    }
    sample(generator, window);
    if (works(generator)) {
        derive(generator, v, use, (part){window, sizeof window}, extra);
        memcpy(generator->v_, v, sizeof v);
        derive(generator, generator->c_, &for_constant, (part){0}, (part){0});
        generator->reseed_counter_ = 1;
    }
    lpqc_wipe(window, sizeof window);
    lpqc_wipe(v, sizeof v);
}

/* sum += term + small, modulo 2^440. The numbers are big-endian. */
static void add(uint8_t sum[SEED_LEN], part term, uint32_t small) {
    uint32_t carry = 0;
    for (size_t i = 1; i <= SEED_LEN; i++, small >>= 8) {
        carry += sum[SEED_LEN - i] + (small & 0xFF);
        carry += i <= term.len ? term.bytes[term.len - i] : 0U;
        sum[SEED_LEN - i] = (uint8_t)carry;
        carry >>= 8;
    }
}

/* Section 10.1.1.4, with no additional input. */
static NOINLINE void generate(lpqc_random *generator, uint8_t *out, size_t len) {
    uint8_t data[SEED_LEN];
    memcpy(data, generator->v_, sizeof data);
    for (size_t done = 0; done < len; done += DIGEST_LEN) {
        const size_t taken = len - done < DIGEST_LEN ? len - done : DIGEST_LEN;
        hash(generator, out + done, taken, &(part){data, sizeof data}, 1);
        add(data, (part){0}, 1);
    }
    hash(generator, data, DIGEST_LEN, (part[]){{&for_update, 1}, {generator->v_, SEED_LEN}}, 2);
    add(generator->v_, (part){data, DIGEST_LEN}, generator->reseed_counter_++);
    add(generator->v_, (part){generator->c_, SEED_LEN}, 0);
    lpqc_wipe(data, sizeof data);
}

ALWAYS_INLINE lpqc_status finish(const lpqc_random *generator) {
    wipe_stack(STACK_DEPTH);
    return works(generator) ? LPQC_OK : LPQC_ERR_RANDOM;
}

lpqc_status lpqc_random_start(lpqc_random *generator, const lpqc_random_config *config) {
    if (generator == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    lpqc_wipe(generator, sizeof *generator);
    if (config == NULL || config->source == NULL ||
        !is_buffer(config->personalization, config->personalization_len)) {
        return LPQC_ERR_ARGUMENT;
    }
    generator->source_ = config->source;
    generator->reseed_interval_ = config->reseed_interval;
    seed(generator, NULL, (part){config->personalization, config->personalization_len});
    return finish(generator);
}

lpqc_status lpqc_random_reseed(lpqc_random *generator, const uint8_t *extra, size_t extra_len) {
    if (generator == NULL || !is_buffer(extra, extra_len)) {
        return LPQC_ERR_ARGUMENT;
    }
    seed(generator, &for_reseed, (part){extra, extra_len});
    return finish(generator);
}

int lpqc_random_draw(void *generator, uint8_t *out, size_t len) {
    lpqc_random *const state = generator;
    if (!is_buffer(out, len)) {
        return -1;
    }
    for (size_t done = 0; done < len && state != NULL;) {
        /* The counter starts at 1, and is 0 once it has wrapped. */
        if (state->reseed_counter_ - 1 >= state->reseed_interval_) {
            seed(state, &for_reseed, (part){0});
        }
        if (!works(state)) {
            break;
        }
        const size_t taken = len - done < MOST_PER_REQUEST ? len - done : MOST_PER_REQUEST;
        generate(state, out + done, taken);
        done += taken;
    }
    if (state == NULL || finish(state) != LPQC_OK) {
        lpqc_wipe(out, len);
        return -1;
    }
    return 0;
}

const char *lpqc_random_failure(const lpqc_random *generator) {
    if (generator != NULL && (works(generator) || generator->failure_ != NULL)) {
        return generator->failure_;
    }
    return "the generator has not been started";
}
