/* memcpy and memset by words. picolibc's go byte by byte, at 36 cycles a word.
 * Their time depends on the length and the alignment, never on the data. */
#include <stdint.h>
#include <string.h>

typedef uint32_t __attribute__((may_alias)) word_t;

#define WORD sizeof(word_t)
#define BLOCK (4 * WORD)

static inline size_t misalignment(const void *pointer) {
    return (uintptr_t)pointer & (WORD - 1);
}

static inline void copy_aligned(word_t *to, const word_t *from, size_t length) {
    const word_t *const blocks_end = from + length / BLOCK * 4;
    const word_t *const end = from + length / WORD;
    for (; from != blocks_end; from += 4, to += 4) {
        /* Loads first, so that none stalls the store that uses it. */
        const word_t a = from[0];
        const word_t b = from[1];
        const word_t c = from[2];
        const word_t d = from[3];
        to[0] = a;
        to[1] = b;
        to[2] = c;
        to[3] = d;
    }
    while (from != end) {
        *to++ = *from++;
    }
}

/* Reads only aligned words that hold at least one byte of the source. */
static inline void copy_shifted(word_t *to, const uint8_t *source, size_t length) {
    const size_t shift = 8 * misalignment(source);
    const word_t *from = (const word_t *)(source - misalignment(source));
    word_t low = *from++;
    for (const word_t *const end = to + length / WORD; to != end; to++) {
        const word_t high = *from++;
        *to = low >> shift | high << (32 - shift);
        low = high;
    }
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
void *memcpy(void *restrict destination, const void *restrict source, size_t length) {
    uint8_t *to = destination;
    const uint8_t *from = source;
    const uint8_t *const end = to + length;
    if (length >= WORD) {
        while (misalignment(to) != 0) {
            *to++ = *from++;
        }
        const size_t whole = (size_t)(end - to) & ~(WORD - 1);
        if (misalignment(from) == 0) {
            copy_aligned((word_t *)to, (const word_t *)from, whole);
        } else {
            copy_shifted((word_t *)to, from, whole);
        }
        to += whole;
        from += whole;
    }
    while (to != end) {
        *to++ = *from++;
    }
    return destination;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
void *memset(void *destination, int value, size_t length) {
    uint8_t *to = destination;
    const uint8_t *const end = to + length;
    if (length >= WORD) {
        const word_t pattern = (uint8_t)value * 0x01010101U;
        while (misalignment(to) != 0) {
            *to++ = (uint8_t)value;
        }
        const uint8_t *const stop = to + ((size_t)(end - to) & ~(2 * BLOCK - 1));
        if (to != stop) {
            /* At -Os a `for` would take two jumps in each turn. */
            do {
                ((word_t *)to)[0] = pattern;
                ((word_t *)to)[1] = pattern;
                ((word_t *)to)[2] = pattern;
                ((word_t *)to)[3] = pattern;
                ((word_t *)to)[4] = pattern;
                ((word_t *)to)[5] = pattern;
                ((word_t *)to)[6] = pattern;
                ((word_t *)to)[7] = pattern;
                to += 2 * BLOCK;
            } while (to != stop);
        }
        for (; (size_t)(end - to) >= WORD; to += WORD) {
            *(word_t *)to = pattern;
        }
    }
    while (to != end) {
        *to++ = (uint8_t)value;
    }
    return destination;
}
