/* Ding's exchange over plain LWE in any dimension, which is the number, in Khan's four steps.
 *
 * Ding-LWE itself never stores its matrix, and needs a multiple of 128. This keeps the matrix, so
 * it is for the host. Its noise, its key of 16 x 16 bits and its reconciliation are Ding-LWE's. */
#include <time.h>

#include "generated/gaussians/gaussians.h"
#include "generated/rings/rings.h"
#include "kernels/kernel.h"
#include "math/reconcile.h"

enum { MATRIX, ALICE_0, BOB, ALICE_1 };
static const char *const names[] = {"matrix", "alice-0", "bob", "alice-1", NULL};

#define Q RING_DING_LWE_Q
#define BATCH ((size_t)RING_DING_LWE_N)
#define MOST_N ((size_t)1152)
#define COLUMNS ((size_t)16)
#define KEY_BITS (COLUMNS * COLUMNS)
#define LIFT (1 << 13) /* above any sample's magnitude */

/* A message or a secret is its columns, one after the other. */
typedef struct {
    uint32_t message[2][COLUMNS * MOST_N];
    uint8_t hints[KEY_BITS / 8], key[2][KEY_BITS / 8];
} transcript;

typedef struct {
    transcript seen;
    int32_t secret[2][COLUMNS * MOST_N], error[COLUMNS * MOST_N];
    uint32_t matrix[MOST_N * MOST_N];
} scratch;

enum { OF_ALICE, OF_BOB };

static lpqc_status begin(const kernel_call *k) {
    if (k->number < 1 || k->number > MOST_N) {
        return LPQC_ERR_ARGUMENT;
    }
    return lpqc_call_begin(k->ctx, &lpqc_ring_ding_lwe, 1, sizeof(scratch));
}

/* It fills whole batches. */
static void sample(lpqc_context *ctx, int32_t *out, size_t count) {
    static const poly_format lifted = {FORMAT_PACKED(32), .offset = Q - LIFT};
    for (int32_t *const end = out + count; out < end; out += BATCH) {
        lpqc_gaussian_poly(ctx, 0, &lpqc_gaussian_512);
        poly_encode(ctx, (uint8_t *)out, &lifted, 0);
        for (size_t i = 0; i < BATCH; i++) {
            out[i] -= LIFT;
        }
    }
}

/* For |x| < 2^56. */
static uint32_t reduced(int64_t x) {
    uint64_t folded = (uint64_t)(x + ((int64_t)Q << 26));
    folded = (folded & Q) + (folded >> 31) + 1;
    return (uint32_t)((folded & Q) + (folded >> 31) - 1);
}

static uint32_t noisy_product(const uint32_t *a, const int32_t *secret, size_t n, int32_t error) {
    int64_t sum = 2 * (int64_t)error;
    for (size_t i = 0; i < n; i++) {
        sum += (int64_t)a[i] * secret[i];
    }
    return reduced(sum);
}

static void make_matrix(const kernel_call *k, scratch *s) {
    const size_t entries = (size_t)k->number * k->number;
    sponge_squeeze(k->ctx, (uint8_t *)s->matrix, entries * sizeof *s->matrix);
    for (size_t i = 0; i < entries; i++) {
        s->matrix[i] &= Q;
    }
}

/* M S + 2 E for Alice, and the same with M transposed for Bob. */
static void publish(const kernel_call *k, scratch *s, size_t who) {
    const size_t n = k->number, down = who == OF_ALICE ? n : 1, across = who == OF_ALICE ? 1 : n;
    sample(k->ctx, s->secret[who], COLUMNS * n);
    sample(k->ctx, s->error, COLUMNS * n);
    for (size_t i = 0; i < n; i++) {
        uint32_t row[MOST_N];
        for (size_t j = 0; j < n; j++) {
            row[j] = s->matrix[i * down + j * across];
        }
        for (size_t at = 0; at < COLUMNS * n; at += n) {
            s->seen.message[who][at + i] =
                noisy_product(row, s->secret[who] + at, n, s->error[at + i]);
        }
    }
}

/* Bit 16 i + j of the key comes from Alice's column i and Bob's column j. */
static void agree(const kernel_call *k, scratch *s, size_t who) {
    const size_t n = k->number;
    uint64_t values[KEY_BITS];
    sample(k->ctx, s->error, KEY_BITS);
    for (size_t bit = 0; bit < KEY_BITS; bit++) {
        const size_t at[] = {bit / COLUMNS * n, bit % COLUMNS * n};
        values[bit] = noisy_product(s->seen.message[!who] + at[!who], s->secret[who] + at[who], n,
                                    s->error[bit]);
    }
    if (who == OF_BOB) {
        uint8_t coins[KEY_BITS / 8];
        sponge_squeeze(k->ctx, coins, sizeof coins);
        lpqc_ding_hint(s->seen.hints, values, KEY_BITS, Q, coins);
    }
    lpqc_ding_extract(s->seen.key[who], values, KEY_BITS, Q, s->seen.hints);
}

static void take(const kernel_call *k, scratch *s, uint32_t step) {
    kernel_stream(k, step);
    if (step == MATRIX) {
        make_matrix(k, s);
    } else if (step == ALICE_0) {
        publish(k, s, OF_ALICE);
    } else if (step == BOB) {
        publish(k, s, OF_BOB);
        agree(k, s, OF_BOB);
    } else {
        agree(k, s, OF_ALICE);
    }
}

static uint64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

/* Khan gives times, so the count is in nanoseconds of CPU time. The workspace is all zeros between
 * calls, and so is what the messages leave of their room. */
static string run(const kernel_call *k) {
    scratch *const s = (scratch *)k->ctx->scratch_;
    for (uint32_t step = MATRIX; step <= ALICE_1; step++) {
        const uint64_t start = nanoseconds();
        take(k, s, step);
        if (step == k->step) {
            k->request->cycles = nanoseconds() - start;
        }
    }
    return (string){(uint8_t *)&s->seen, sizeof s->seen};
}

const kernel_group plain_lwe_kernels = {names, begin, run};
