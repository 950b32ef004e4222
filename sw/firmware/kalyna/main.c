/* Kalyna-128/128's encryption with no protection, a byte at a time, as a target for correlation
 * analysis. It is no part of the library. sim/tracer/tracer.cpp describes the trigger. */
#include <stddef.h>
#include <stdint.h>

#include "base/inline.h"
#include "boards/litex/csr.h"
#include "engine/port.h"

#define ROUNDS 10U
#define BLOCK 16U
#define LINE 32U /* bytes of the cache */

typedef union {
    uint8_t bytes[BLOCK];
    uint64_t columns[2];
} block;

/* The host fills in the boxes and the round keys at the first trigger, and the text at each other.
 */
typedef struct {
    block text, keys[ROUNDS + 1];
    uint8_t boxes[4][256];
    uint32_t lookup_address;
    block state;
} mailbox;

/* The host finds each lookup in a trace by this function's address. */
static NOINLINE void look_up(uint8_t *out, const uint8_t *box, const uint8_t *in) {
    *out = box[*in];
}

/* Each byte times x, modulo x^8 + x^4 + x^3 + x^2 + 1. */
INLINE uint64_t doubled(uint64_t column) {
    const uint64_t tops = column >> 7 & 0x0101010101010101U;
    return ((column ^ tops << 7) << 1) ^ tops ^ tops << 2 ^ tops << 3 ^ tops << 4;
}

/* Byte i of the result is byte i + by of the column. */
INLINE uint64_t rotated(uint64_t column, unsigned by) {
    return column >> 8 * by | column << (64 - 8 * by);
}

/* The circulant matrix of (1, 1, 5, 1, 8, 6, 7, 4), by the bits of its entries. */
static uint64_t mixed(uint64_t x) {
    const uint64_t fours =
        doubled(rotated(x, 4)) ^ rotated(x, 2) ^ rotated(x, 5) ^ rotated(x, 6) ^ rotated(x, 7);
    const uint64_t twos = doubled(fours) ^ rotated(x, 5) ^ rotated(x, 6);
    return doubled(twos) ^ x ^ rotated(x, 1) ^ rotated(x, 2) ^ rotated(x, 3) ^ rotated(x, 6);
}

static NOINLINE void encrypt(mailbox *mail) {
    block *const state = &mail->state;
    for (size_t i = 0; i < 2; i++) {
        state->columns[i] += mail->keys[0].columns[i];
    }
    for (size_t round = 1; round <= ROUNDS; round++) {
        block shifted; /* The columns exchange their last four bytes. */
        for (size_t i = 0; i < BLOCK; i++) {
            look_up(&shifted.bytes[i ^ (i & 4) << 1], mail->boxes[i & 3], &state->bytes[i]);
        }
        for (size_t i = 0; i < 2; i++) {
            const uint64_t x = mixed(shifted.columns[i]), key = mail->keys[round].columns[i];
            state->columns[i] = round < ROUNDS ? x ^ key : x + key;
        }
    }
}

static void trigger(uint32_t level) {
    __asm__ volatile("" : : : "memory");
    CSR(CTRL_SCRATCH) = level;
    (void)CSR(CTRL_SCRATCH); /* A load waits for the store before it. */
    __asm__ volatile("" : : : "memory");
}

/* The host changes RAM as the trigger rises, so the cache must not hold the text. It holds all the
 * rest, so that no lookup's time depends on its index. On the stack, nothing evicts the boxes. */
int main(void) {
    _Alignas(LINE) mailbox mail = {.lookup_address = (uint32_t)(uintptr_t)look_up};
    port_flush_cache();
    for (;;) {
        trigger(MAIN_RAM_BASE +
                ((uintptr_t)&mail & (MAIN_RAM_SIZE - 1))); /* not the stack's window */
        mail.state = mail.text;
        encrypt(&mail);
        mail.text = mail.state;
        trigger(0);
        port_flush_cache();
        for (size_t at = LINE; at < sizeof mail; at += LINE) {
            (void)((const volatile uint8_t *)&mail)[at];
        }
    }
}
