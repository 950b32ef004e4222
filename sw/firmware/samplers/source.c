/* Random bits, which every method draws from the same sponge as the library's samplers. */
#include "ring/control.h"
#include "samplers/variable_time.h"

void variable_time_refill(bit_source *source) {
    sponge_squeeze(source->ctx, (uint8_t *)source->words, sizeof source->words);
    lpqc_call_wait(source->ctx);
    source->left = SOURCE_WORDS;
}

static uint32_t next_word(bit_source *source) {
    if (source->left == 0) {
        variable_time_refill(source);
    }
    return source->words[--source->left];
}

uint32_t variable_time_bits(bit_source *source, uint32_t count) {
    uint32_t bits = source->pool;
    if (source->pooled >= count) {
        source->pool >>= count;
    } else {
        const uint32_t next = next_word(source);
        bits |= next << source->pooled;
        source->pool = next >> (count - source->pooled);
        source->pooled += 32;
    }
    source->pooled -= count;
    return bits & ((1U << count) - 1);
}

uint32_t variable_time_below(bit_source *source, uint32_t bound) {
    const uint32_t count = bound > 1 ? 32 - (uint32_t)__builtin_clz(bound - 1) : 0;
    uint32_t x;
    do {
        x = variable_time_bits(source, count);
    } while (x >= bound && !call_failed(source->ctx));
    return x < bound ? x : 0;
}

uint64_t variable_time_coin(bit_source *source) {
    const uint32_t low = next_word(source);
    return (uint64_t)(next_word(source) >> 1) << 32 | low;
}

int variable_time_bernoulli(bit_source *source, uint64_t chance) {
    if (chance >= CERTAIN) {
        return 1;
    }
    while ((chance <<= 1) != 0) {
        const uint32_t digit = (uint32_t)(chance >> 63);
        if (variable_time_bits(source, 1) != digit) {
            return (int)digit;
        }
    }
    return 0;
}
