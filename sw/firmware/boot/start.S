/* The reset vector. The registers, RAM and the cache are wiped first, so that no program finds the
 * keys of the one before, and nothing is left of firmware that was refused. */
#include <generated/csr.h>
#include <generated/mem.h>
#include <generated/soc.h>

#include "engine/registers.h"

#define CACHE_LINE_LEN 32

    .section .entry, "ax"
    .global _start, restart
_start:
    .irp name, ra, gp, tp, a0, a2, a3, a4, a5, a6, a7, t2, t3, t4, t5, t6
    li \name, 0
    .endr
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    li s\number, 0
    .endr
    li a1, 1 /* not FROM_FLASH, which is yet to be tried */
restart: /* a0 and a1 are the arguments of `boot`. */
    /* Firmware may come here with interrupts on, the stack's guard armed, the flash selected, or the
     * engine at work. */
    csrwi mie, 0
    la t0, _start
    csrw mtvec, t0
    li t0, CSR_GUARD_FLOOR_ADDR
    sw zero, 0(t0)
    li t0, CSR_FLASH_DRIVE_ADDR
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

    /* Those stores miss what the cache holds of the stack's view of RAM. Loads evict it. */
    li t0, ROM_BASE
    li t1, ROM_BASE + LITEPQC_DIRECT_DCACHE_BYTES
1:  lw t2, 0(t0)
    addi t0, t0, CACHE_LINE_LEN
    bltu t0, t1, 1b
    j boot
    unimp
