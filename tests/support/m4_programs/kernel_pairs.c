/* Runs each assembly kernel and its portable twin on the same input, and prints where they differ.
 * A request is a ring's index and four polynomials: three below q, and one of any numbers. */
#include <stdio.h>
#include <string.h>

#include "backends/cortex_m4/sponge.h"
#include "board.h"

#define MOST_LEN 8192U
#define GUARD 64U

extern const lpqc_ring *const test_rings[];

static uint64_t inputs[4][MOST_LEN / 8], outputs[2][(MOST_LEN + 2 * GUARD) / 8];
static uint64_t factors[2][MOST_LEN / 8];

static void *output(size_t side) {
    return (uint8_t *)outputs[side] + GUARD;
}

static void report(const char *name, int differs) {
    printf("%s %s\n", name, differs ? "differs" : "agrees");
}

/* `call` sees the kernels as k, and dst holding the third input. A stray write differs too. */
#define COMPARE(call)                                                                              \
    do {                                                                                           \
        for (size_t side = 0; side < 2; side++) {                                                  \
            const lpqc_kernels *const k = twins[side];                                             \
            void *const dst = memcpy(output(side), inputs[2], len);                                \
            k->call;                                                                               \
        }                                                                                          \
        report(#call, memcmp(outputs[0], outputs[1], len + 2 * GUARD));                            \
    } while (0)

static void compare_kernels(const lpqc_ring *ring) {
    const size_t size = ring->kernels->coefficient_size;
    const lpqc_kernels *const twins[2] = {ring->kernels,
                                          size == 2 ? &lpqc_narrow_kernels : &lpqc_medium_kernels};
    const void *const a = inputs[0], *const b = inputs[1], *const any = inputs[3];
    const uint32_t modes[] = {POLY_SET, POLY_ADD, POLY_SUBTRACT}, top = ring->q - 1;
    lpqc_ring view = *ring;
    size_t len = ring->n * size;
    if (twins[0] == twins[1]) {
        report("the ring has no assembly, so it", 1);
    }
    memset(outputs, 0xA5, sizeof outputs);

    COMPARE(ntt(ring, dst, a));
    COMPARE(ntt(ring, dst, dst));
    COMPARE(intt(ring, dst, b));
    COMPARE(intt(ring, dst, dst));
    /* With pairs, each side has its own form of a factor, which only its products read. */
    for (size_t side = 0; side < 2; side++) {
        twins[side]->prepare(ring, factors[side], b);
    }
    report("prepare(", ring->factor_slots == 1 && memcmp(factors[0], factors[1], len) != 0);
    for (size_t i = 0; i < 3; i++) {
        COMPARE(mac(ring, dst, a, factors[side], modes[i]));
        if (ring->factor_slots == 1) {
            COMPARE(mac(ring, dst, dst, b, modes[i]));
        }
    }
    COMPARE(add(ring, dst, a, dst, POLY_ADD));
    COMPARE(add(ring, dst, dst, b, POLY_SUBTRACT));
    COMPARE(add_scaled(ring, dst, dst, any, top));
    COMPARE(add_scaled(ring, dst, a, any, top / 3));
    COMPARE(scale(ring, dst, any, top / 3, top));
    COMPARE(scale(ring, dst, dst, 0, 0));
    for (uint32_t terms = 1; size != 2 && ring->n == 256 && terms <= 8; terms++) {
        COMPARE(dot(ring, dst, a, b, terms, modes[terms % 3]));
    }
    if (size != 2) {
        return;
    }
    for (view.n = 32; view.n <= 128; view.n *= 4) {
        for (size_t i = 0; i < 3; i++) {
            COMPARE(dot(&view, dst, a, b, 1, modes[i]));
            COMPARE(dot(&view, dst, a, b, 16 - 7 * i, modes[i]));
        }
    }
    view.n = 32;
    /* The modulus of sums in ring/view.h. */
    view.q = 0xFFFF;
    uint16_t *const large = (uint16_t *)inputs[3];
    for (size_t i = 0; i < view.n; i++) {
        large[i] -= large[i] == 0xFFFF;
    }
    COMPARE(add(&view, dst, any, any, POLY_ADD));
    COMPARE(add(&view, dst, a, any, POLY_SUBTRACT));
}

/* The assembly's state is reached in pieces of many lengths and alignments. */
static void compare_keccak(void) {
    const uint8_t *const in = (const uint8_t *)inputs[3];
    uint8_t *const plain = (uint8_t *)factors[1], *const read = output(0);
    int differs = 0;
    memset(factors, 0, sizeof factors);
    for (size_t piece = 1; piece <= 200; piece += piece < 3 ? 1 : piece - 1) {
        for (size_t at = 0; at < 200; at += piece) {
            add_bytes(factors[0], at, in + piece + at, at + piece < 200 ? piece : 200 - at);
        }
        for (size_t at = 0; at < 200; at++) {
            plain[at] ^= in[piece + at];
        }
        lpqc_m4_keccak_f(factors[0]);
        lpqc_keccak_f(factors[1]);
        for (size_t at = 0; at < 200; at += piece) {
            read_bytes(factors[0], at, read + piece + at, at + piece < 200 ? piece : 200 - at);
        }
        differs |= memcmp(read + piece, plain, 200) != 0;
    }
    report("keccak(", differs);
}

int main(void) {
    for (;;) {
        const lpqc_ring *const ring = test_rings[board_read(BOARD_FOREVER)];
        const size_t len = ring->n * ring->kernels->coefficient_size;
        for (size_t i = 0; i < 4; i++) {
            uint8_t *const input = (uint8_t *)inputs[i];
            for (size_t at = 0; at < len; at++) {
                input[at] = (uint8_t)board_read(BOARD_FOREVER);
            }
            /* Copies behind it give an inner product all of its terms. */
            for (size_t at = len; at < MOST_LEN; at += len) {
                memcpy(input + at, input, len);
            }
        }
        compare_keccak();
        compare_kernels(ring);
    }
}
