/* The board layer for our LiteX SoC. */
#include "board.h"

#include <errno.h>
#include <unistd.h>

#include "boards/bare/console.h"
#include "boards/stack.h"
#include "csr.h"
#include "uart.h"

#define STACK_BEFORE_HEAP (64 * 1024)
#define STACK_AFTER_MALLOC 256U
#define GUARD_STEP 32U
#define GUARD_INTERRUPT 0x80000003U

#define READ_CPU_REGISTER(name)                                                                    \
    __extension__({                                                                                \
        uint32_t value;                                                                            \
        __asm__ volatile("csrr %0, " #name : "=r"(value) : : "memory");                            \
        value;                                                                                     \
    })

uint32_t board_argument(void) {
    return CSR(SUPERVISOR_ARGUMENT);
}

uint64_t board_cycles(void) {
    for (;;) {
        const uint32_t high = READ_CPU_REGISTER(mcycleh);
        const uint32_t low = READ_CPU_REGISTER(mcycle);
        if (high == READ_CPU_REGISTER(mcycleh)) {
            return (uint64_t)high << 32 | low;
        }
    }
}

static _Noreturn void halt(int status) {
    while (!CSR(UART_TXEMPTY)) {
    }
    CSR(GUARD_FLOOR) = 0;
    __asm__ volatile("csrwi mie, 0");
    CSR(SUPERVISOR_EXIT) = (uint32_t)status; /* The simulator stops here. */
    (void)CSR(SUPERVISOR_WAIT);              /* A load waits for the store before it. */
    __asm__ volatile("jr %0" : : "r"(ROM_BASE));
    __builtin_unreachable();
}

_Noreturn void board_exit(int status) {
    board_report_exit(status);
    halt(status);
}

extern char heap_start[];
static ptrdiff_t heap_len;

/* The lowest address, in main RAM itself, that the stack may reach. */
static uintptr_t stack_floor(void) {
    return ((uintptr_t)heap_start + (size_t)heap_len + GUARD_STEP - 1) & ~(GUARD_STEP - 1);
}

size_t board_stack_room(void) {
    const uintptr_t frame = (uintptr_t)__builtin_frame_address(0) + CSR(GUARD_SHIFT);
    return frame > stack_floor() ? frame - stack_floor() : 0;
}

/* In place of picolibc's, whose limit is fixed when the program is linked. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
void *sbrk(ptrdiff_t change) {
    const ptrdiff_t below = (ptrdiff_t)((uintptr_t)heap_start - MAIN_RAM_BASE);
    const ptrdiff_t room = (ptrdiff_t)RAM_BYTES - STACK_BEFORE_HEAP - below - heap_len;
    /* The stack may be deeper than its share. */
    if (change < -heap_len || (change > 0 && (change > room || (size_t)change + STACK_AFTER_MALLOC >
                                                                   board_stack_room()))) {
        errno = ENOMEM;
        return (void *)-1;
    }
    heap_len += change;
    CSR(GUARD_FLOOR) = stack_floor();
    return heap_start + heap_len - change;
}

uint8_t *board_take_ram(size_t stack_len, size_t *len) {
    const uintptr_t start = stack_floor(), end = MAIN_RAM_BASE + RAM_BYTES - stack_len;
    *len = end > start ? (end - start) & ~(GUARD_STEP - 1) : 0;
    heap_len = (ptrdiff_t)(start + *len - (uintptr_t)heap_start);
    CSR(GUARD_FLOOR) = stack_floor();
    return (uint8_t *)start;
}

/* start.S comes here in place of main. Static data may lie beyond the RAM, so this uses none. */
_Noreturn void board_too_large(void) {
    static const char text[] = "\nthe program does not fit this board's RAM\n";
    board_uart_write(text, sizeof text - 1);
    halt(BOARD_STATUS_TOO_LARGE);
}

/* start.S comes here on any exception, with a fresh stack. */
_Noreturn void board_trap(void) {
    static const char *const causes[] = {
        "misaligned instruction", "instruction access fault",
        "illegal instruction",    "breakpoint",
        "misaligned load",        "load access fault",
        "misaligned store",       "store access fault",
    };
    const uint32_t cause = READ_CPU_REGISTER(mcause);
    if (cause == GUARD_INTERRUPT) {
        console_hex("\ntrap: the stack overflowed, or a store went to no memory, near pc 0x",
                    READ_CPU_REGISTER(mepc));
        console_text("\n");
        board_exit(BOARD_STATUS_TRAP);
    }
    console_text("\ntrap: ");
    console_text(cause < sizeof causes / sizeof *causes ? causes[cause] : "unexpected exception");
    console_hex(" at pc 0x", READ_CPU_REGISTER(mepc));
    console_hex(", mtval 0x", READ_CPU_REGISTER(mtval));
    console_hex(", mcause 0x", cause);
    console_text("\n");
    board_exit(BOARD_STATUS_TRAP);
}
