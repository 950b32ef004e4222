/* Firmware that sends the cycles since the ROM began its check, as four bytes, and exits with 0. */
#include <generated/csr.h>

    .global _start
_start:
    csrr t0, mcycle
    sub t0, t0, a0
    li t1, CSR_UART_RXTX_ADDR
    .rept 4
    sw t0, 0(t1)
    srli t0, t0, 8
    .endr
    li t1, CSR_UART_TXEMPTY_ADDR
1:  lw t0, 0(t1)
    beqz t0, 1b
    li t1, CSR_SUPERVISOR_EXIT_ADDR
    sw zero, 0(t1)
1:  j 1b
