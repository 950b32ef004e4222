/* What firmware needs from the machine under it. Each folder in boards/ implements this.
 *
 * Standard input, output and error use the same byte stream as board_read and board_write
 * (on the host, standard error stays apart). Returning from main is board_exit.
 */
#ifndef LITEPQC_BOARD_H
#define LITEPQC_BOARD_H

#include <stddef.h>
#include <stdint.h>

#define BOARD_FOREVER UINT32_MAX
#define BOARD_TIMEOUT (-1)

/* The exit status after a CPU exception. */
#define BOARD_STATUS_TRAP 134
/* The exit status of a program that does not fit this board's RAM. */
#define BOARD_STATUS_TOO_LARGE 126

/* The next byte from the link, or BOARD_TIMEOUT if none comes within timeout_ms, which may be 0
 * or BOARD_FOREVER. In the simulator and on the host the time is the wall clock's, and once the
 * other end has closed the link and every byte is read, this ends the program with status 0. */
int board_read(uint32_t timeout_ms);

/* Sends bytes over the link. They need no flush, except that `litepqc run --port` holds part of a
 * line back until the program reads, flushes stdout or ends. */
void board_write(const void *data, size_t length);

/* A counter that never goes back: the CPU's cycles on the SoC and the STM32, an estimate of them on
 * the emulated Cortex-M4, the time-stamp counter on an x86 host, and nanoseconds on other hosts. */
uint64_t board_cycles(void);

/* The instructions executed so far. Only the emulated Cortex-M4 counts them: elsewhere it is 0. */
#ifdef __ARM_ARCH_7EM__
uint64_t board_instructions(void);
#else
#define board_instructions() UINT64_C(0)
#endif

/* Ends the program. The low 8 bits of status become the exit status of the simulator or of the
 * host process; a real board goes back to its boot ROM. */
__attribute__((noreturn)) void board_exit(int status);

/* Fills `depth` bytes below the caller's stack frame with a pattern (or all the free stack, if
 * that is less). This and board_stack_peak together cost the SoC about 3 cycles a byte. */
void board_stack_begin(size_t depth);

/* The most stack, in bytes, that calls used since board_stack_begin. Call both from the same
 * function. A result of `depth` or more means "at least this". */
size_t board_stack_peak(void);

/* Gives away, for good, the RAM between the program's data and `stack_len` bytes of stack. It is
 * whole words, and is not zeroed. Only the SoC has this, as its RAM differs from board to board. */
uint8_t *board_take_ram(size_t stack_len, size_t *len);

/* Fills `samples` from the noise source, and returns 0, or -1 if it cannot be read.
 *
 * On the SoC these are raw one-bit samples of ring oscillators, eight to a byte with the earliest
 * in bit 0. A board gives 12 kB a second. They may be biased or stuck: use them only as the source
 * of an lpqc_random. On the host they come from the operating system's generator. */
int board_entropy(void *samples, size_t length);

/* What getentropy gives where there is no operating system: bytes fit for a key, and 0, or else -1.
 * The STM32s lack it, as they run only the link's firmware. */
int board_random(void *out, size_t length);

/* The word given at start-up: --argument=N to the simulator or to a host program, else 0. */
uint32_t board_argument(void);

#endif
