/* The reset vector. RAM is wiped first, so that no program finds the keys of the one before, and
 * nothing is left of firmware that was refused. */
#include <generated/csr.h>
#include <generated/mem.h>

#include "engine/registers.h"

    .section .entry, "ax"
    .global _start, restart
_start:
    li a0, 0
    li a1, 1 /* not FROM_FLASH, which is yet to be tried */
restart: /* a0 and a1 are the arguments of `boot`. */
    /* Firmware may come here with interrupts on, the stack's guard armed, or the engine at work. */
    csrwi mie, 0
    la t0, _start
    csrw mtvec, t0
    li t0, CSR_GUARD_FLOOR_ADDR
    sw zero, 0(t0)
    li t0, LITEPQC_BASE
    li t1, CONTROL_ZEROIZE
    sw t1, 4 * REG_CONTROL(t0)

    lw sp, __supervisor_ram_bytes
    la t0, __ram_start
    add sp, sp, t0
1:  sw zero, 0(t0)
    addi t0, t0, 4
    bne t0, sp, 1b
    j boot
    unimp
