/* The methods that find a magnitude in a table of all their chances. */
#include "math/rejection.h"
#include "samplers/variable_time.h"

static int with_sign(int32_t *sample, uint32_t magnitude, bit_source *source) {
    *sample = variable_time_bits(source, 1) ? -(int32_t)magnitude : (int32_t)magnitude;
    return 1;
}

static size_t build_sums(void *table, size_t room, const deviation *of) {
    const size_t len = of->rows * sizeof(uint64_t);
    uint64_t *const sums = table;
    if (len <= room) {
        variable_time_chances(sums, of);
        for (uint32_t x = 1; x < of->rows; x++) {
            sums[x] += sums[x - 1];
        }
    }
    return len;
}

static int try_sums(int32_t *sample, const void *table, const deviation *of, bit_source *source) {
    const uint64_t *const sums = table, coin = variable_time_coin(source);
    uint32_t low = 0, high = of->rows;
    while (low != high) {
        const uint32_t middle = (low + high) / 2;
        if (sums[middle] <= coin) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low != of->rows && with_sign(sample, low, source);
}

const method variable_time_inverse_cdf = {build_sums, try_sums};

/* Knuth and Yao's tree has a leaf at depth i for each magnitude whose chance has the bit 2^-i. We
 * keep the leaves of each depth as a list, so a step of the walk takes no search. */
#define DEPTHS 63U

typedef struct {
    uint32_t starts[DEPTHS + 1], leaves[];
} tree;

/* The chances lie at the end of the room while the tree grows from its start. */
static size_t build_tree(void *table, size_t room, const deviation *of) {
    tree *const t = table;
    const size_t chances_len = of->rows * sizeof(uint64_t);
    if (sizeof *t + chances_len > room) {
        return SIZE_MAX;
    }
    uint64_t *const chances = (uint64_t *)table + (room - chances_len) / sizeof(uint64_t);
    const size_t most = (size_t)((uint32_t *)chances - t->leaves);
    uint32_t count = 0;
    variable_time_chances(chances, of);
    for (uint32_t depth = 0; depth < DEPTHS; depth++) {
        t->starts[depth] = count;
        for (uint32_t x = 0; x < of->rows; x++) {
            if (count == most) {
                return SIZE_MAX;
            }
            t->leaves[count] = x;
            count += chances[x] >> (DEPTHS - 1 - depth) & 1;
        }
    }
    t->starts[DEPTHS] = count;
    return sizeof *t + count * sizeof(uint32_t);
}

static int try_tree(int32_t *sample, const void *table, const deviation *of, bit_source *source) {
    const tree *const t = table;
    uint32_t node = 0;
    /* A node that lies beyond all the rows has no leaf below it. */
    for (uint32_t depth = 0; depth < DEPTHS && node < of->rows; depth++) {
        const uint32_t leaves = t->starts[depth + 1] - t->starts[depth];
        node = 2 * node + variable_time_bits(source, 1);
        if (node < leaves) {
            return with_sign(sample, t->leaves[t->starts[depth] + node], source);
        }
        node -= leaves;
    }
    return 0;
}

const method variable_time_knuth_yao = {build_tree, try_tree};

/* Walker's alias method. Each magnitude has a column with an equal share of all the chance, and
 * what it leaves of that goes to one other magnitude. The table is the share, what each column
 * keeps, and then the others. An other of `rows` stands for a new trial. */
static size_t build_aliases(void *table, size_t room, const deviation *of) {
    const uint32_t rows = of->rows;
    const size_t len = sizeof(uint64_t) + rows * (sizeof(uint64_t) + sizeof(uint32_t));
    if (len > room) {
        return len;
    }
    const uint64_t share = *(uint64_t *)table = CERTAIN / rows;
    uint64_t *const kept = (uint64_t *)table + 1;
    uint32_t *const others = (uint32_t *)(kept + rows), heavy = 0;
    variable_time_chances(kept, of);
    for (uint32_t x = 0; x < rows; x++) {
        others[x] = rows;
    }
    for (uint32_t x = 0; x < rows; x++) {
        /* A column that gives too much away needs another in its turn. */
        for (uint32_t light = x; kept[light] < share && others[light] == rows; light = heavy) {
            while (heavy < rows && kept[heavy] <= share) {
                heavy++;
            }
            if (heavy == rows) {
                return len;
            }
            others[light] = heavy;
            kept[heavy] -= share - kept[light];
        }
    }
    return len;
}

static int try_aliases(int32_t *sample, const void *table, const deviation *of,
                       bit_source *source) {
    const uint64_t share = *(const uint64_t *)table, *const kept = (const uint64_t *)table + 1;
    uint32_t x = variable_time_below(source, of->rows);
    if (chance_product(variable_time_coin(source), share) >= kept[x]) {
        x = ((const uint32_t *)(kept + of->rows))[x];
    }
    return x != of->rows && with_sign(sample, x, source);
}

const method variable_time_alias = {build_aliases, try_aliases};
