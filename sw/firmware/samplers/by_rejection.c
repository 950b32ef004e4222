/* The methods that draw a candidate from a simpler distribution, and keep it with some chance. */
#include <stdlib.h>

#include "math/rejection.h"
#include "samplers/variable_time.h"

static int32_t uniform(const deviation *of, bit_source *source) {
    return (int32_t)variable_time_below(source, 2 * of->rows - 1) - (int32_t)(of->rows - 1);
}

/* Zero would come up with both signs, so it is kept with only one. */
static int with_sign(int32_t *sample, uint32_t magnitude, bit_source *source) {
    const uint32_t negative = variable_time_bits(source, 1);
    *sample = negative ? -(int32_t)magnitude : (int32_t)magnitude;
    return magnitude != 0 || negative;
}

static size_t build_nothing(void *table, size_t room, const deviation *of) {
    (void)table, (void)room, (void)of;
    return 0;
}

static int try_computing(int32_t *sample, const void *table, const deviation *of,
                         bit_source *source) {
    (void)table;
    *sample = uniform(of, source);
    return variable_time_coin(source) < variable_time_weight(of, (uint32_t)abs(*sample));
}

const method variable_time_rejection = {build_nothing, try_computing};

static size_t build_weights(void *table, size_t room, const deviation *of) {
    const size_t len = of->rows * sizeof(uint64_t);
    for (uint32_t x = 0; x < of->rows && len <= room; x++) {
        ((uint64_t *)table)[x] = variable_time_weight(of, x);
    }
    return len;
}

static int try_weights(int32_t *sample, const void *table, const deviation *of,
                       bit_source *source) {
    *sample = uniform(of, source);
    return variable_time_coin(source) < ((const uint64_t *)table)[abs(*sample)];
}

const method variable_time_rejection_table = {build_weights, try_weights};

/* Ducas, Durmus, Lepoint and Lyubashevsky, Algorithm 8. Entry i is the weight of a square of 2^i.
 */
static size_t build_powers(void *table, size_t room, const deviation *of) {
    const uint64_t most = (uint64_t)(of->rows - 1) * (of->rows - 1);
    size_t count = 0;
    for (; most >> count != 0; count++) {
        if ((count + 1) * sizeof(uint64_t) <= room) {
            ((uint64_t *)table)[count] = variable_time_decay(of->rate << count);
        }
    }
    return count * sizeof(uint64_t);
}

/* A draw for each bit of the square, the least likely first. */
static int passes_powers(const uint64_t *powers, uint64_t square, bit_source *source) {
    while (square != 0) {
        const int top = 63 - __builtin_clzll(square);
        if (!variable_time_bernoulli(source, powers[top])) {
            return 0;
        }
        square ^= UINT64_C(1) << top;
    }
    return 1;
}

static int try_powers(int32_t *sample, const void *table, const deviation *of, bit_source *source) {
    *sample = uniform(of, source);
    return passes_powers(table, (uint64_t)((int64_t)*sample * *sample), source);
}

const method variable_time_log_table = {build_powers, try_powers};

/* Their Algorithms 10 to 12, which draw k x + y for an x with the weight 2^-(x^2). That gives only
 * multiples of 0.849 as deviations. We round k up, and thin each x by what it has too much. */
#define MOST_X 7U

typedef struct {
    uint64_t k, thinning[MOST_X + 1], powers[];
} sigma2_table;

static size_t build_sigma2(void *table, size_t room, const deviation *of) {
    const uint64_t one = UINT64_C(1) << RATE_BITS;
    sigma2_table *const t = table;
    if (sizeof *t > room) {
        return sizeof *t;
    }
    for (t->k = of->rows / (MOST_X + 1); t->k * t->k * of->rate < one; t->k++) {
    }
    for (uint64_t x = 0; x <= MOST_X; x++) {
        t->thinning[x] = variable_time_decay(x * x * (t->k * t->k * of->rate - one));
    }
    return sizeof *t + build_powers(t->powers, room - sizeof *t, of);
}

static int try_sigma2(int32_t *sample, const void *table, const deviation *of, bit_source *source) {
    const sigma2_table *const t = table;
    uint32_t x = 0;
    while (variable_time_bits(source, 1)) {
        if (x == MOST_X || variable_time_bits(source, 2 * x++) != 0) {
            return 0;
        }
    }
    const uint32_t start = (uint32_t)t->k * x, y = variable_time_below(source, (uint32_t)t->k);
    return start + y < of->rows && variable_time_bernoulli(source, t->thinning[x]) &&
           passes_powers(t->powers, (uint64_t)y * (y + 2 * start), source) &&
           with_sign(sample, start + y, source);
}

const method variable_time_sigma2 = {build_sigma2, try_sigma2};

/* The discrete Ziggurat of Buchmann, Cabarcas, Goepfert, Huelsing and Weiden: rectangles of equal
 * area, stacked until they cover the weights. About 75 do. Heights are in units of 2^-62, as the
 * last rectangle ends above 1. */
#define LOWEST_HEIGHT (CERTAIN >> 10)

typedef struct {
    uint64_t bottom, height;
    uint32_t width, inner; /* the weights of the first `inner` magnitudes reach its top */
} rectangle;

typedef struct {
    uint64_t count;
    rectangle stack[];
} ziggurat;

static uint32_t count_above(const deviation *of, uint64_t level) {
    uint32_t low = 0, high = of->rows;
    while (low != high) {
        const uint32_t middle = (low + high) / 2;
        if (variable_time_weight(of, middle) / 2 > level) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static size_t build_ziggurat(void *table, size_t room, const deviation *of) {
    ziggurat *const z = table;
    rectangle next = {.inner = of->rows};
    size_t count = 0;
    while (next.inner != 0 && sizeof *z + (count + 1) * sizeof next <= room) {
        /* A narrower one would be mostly above the peak. */
        next.width = next.inner > of->rows / 32 ? next.inner : of->rows / 32;
        next.bottom += next.height;
        next.height = LOWEST_HEIGHT / next.width * of->rows +
                      LOWEST_HEIGHT % next.width * of->rows / next.width;
        next.inner = count_above(of, next.bottom + next.height);
        z->stack[count] = next;
        z->count = ++count;
    }
    return next.inner == 0 ? sizeof *z + count * sizeof next : SIZE_MAX;
}

static int try_ziggurat(int32_t *sample, const void *table, const deviation *of,
                        bit_source *source) {
    const ziggurat *const z = table;
    const rectangle *const r = &z->stack[variable_time_below(source, (uint32_t)z->count)];
    const uint32_t x = variable_time_below(source, r->width);
    return (x < r->inner || r->bottom + chance_product(variable_time_coin(source), r->height) <
                                variable_time_weight(of, x) / 2) &&
           with_sign(sample, x, source);
}

const method variable_time_ziggurat = {build_ziggurat, try_ziggurat};
