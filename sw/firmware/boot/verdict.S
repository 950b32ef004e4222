/* verdict(header, sender, cycle): starts the image in RAM if it is new enough and our key signed it.
 *
 * No single fault may start another. So the whole check is made twice, and the passes share nothing
 * but the header's address: a skipped instruction, or a fault in the engine, spoils one at most.
 * This is assembly because a compiler would merge them.
 *
 * A skip can also spoil a return address. So a ROM with a key has no function that returns, and
 * its only indirect jump is the one into the firmware, below.
 */
#include <generated/csr.h>
#include <generated/mem.h>

#include "engine/registers.h"
#include "image.h"

#define PASSES 2
#define STATE (STATUS_BUSY | STATUS_RESULT_BITS | STATUS_ERROR_BITS)
#define STOPPED_WITH(result) ((result) << 4)

#define header a0
#define sender a1
#define cycle a2
#define engine s0
#define entry s1
#define payload_end s2
#define signature s3

    .macro read_state
    lw t0, 4 * REG_STATUS(engine)
    li t1, STATE
    and t0, t0, t1
    .endm

    .macro await_engine
1:  lw t0, 4 * REG_STATUS(engine)
    andi t0, t0, STATUS_BUSY
    bnez t0, 1b
    .endm

    .macro argument number, address, length
    sw \address, 4 * REG_ADDRESS(\number)(engine)
    sw \length, 4 * REG_LENGTH(\number)(engine)
    .endm

    .macro check_version
    lbu t0, HEADER_MAJOR(header)
    lbu t1, HEADER_MINOR(header)
    lhu t2, HEADER_REVISION(header)
    slli t0, t0, 24
    slli t1, t1, 16
    or t0, t0, t1
    or t0, t0, t2
    li t1, BOOT_LEAST_RELEASE
    bltu t0, t1, too_old
    bne t0, t1, 1f
    lw t0, HEADER_BUILD(header)
    li t1, BOOT_LEAST_BUILD
    bltu t0, t1, too_old
1:
    .endm

    /* The header's lengths need no check: they are signed, and the engine only reads. */
    .macro check_signature
    li engine, LITEPQC_BASE
    li entry, MAIN_RAM_BASE
    lw t2, HEADER_PAYLOAD_LEN(header)
    lhu t3, HEADER_PROTECTED_LEN(header)
    add payload_end, entry, t2
    add t4, t2, t3
    add t5, entry, t4
    addi signature, t5, TRAILER_SIGNATURE
    await_engine

    la t0, boot_key
    li t1, BOOT_KEY_LEN
    argument 0, t0, t1
    li t1, BOOT_SIGNATURE_LEN
    argument 1, signature, t1
    argument 2, zero, zero /* no mu, so the engine hashes the next four */
    la t0, boot_context
    li t1, BOOT_CONTEXT_LEN
    argument 3, t0, t1
    li t1, HEADER_LEN
    argument 4, header, t1
    argument 5, entry, t4
    argument 6, zero, zero
    li t0, BOOT_RUN
    sw t0, 4 * REG_INSTRUCTION(engine)

    /* An earlier result must go before a new one counts. */
    read_state
    li t1, STATUS_BUSY
    bne t0, t1, engine_failed
    await_engine
    read_state
    li t1, STOPPED_WITH(RESULT_DONE)
    bne t0, t1, not_done
    .endm

    .section .verdict, "ax"
    .global verdict
verdict:
    .rept PASSES
    check_version
    check_signature
    .endr

    /* The sender chose the bytes of the trailer and of our stack, so the firmware gets neither. */
    li t0, BOOT_SIGNATURE_LEN
    add t6, signature, t0
1:  sw zero, 0(payload_end)
    addi payload_end, payload_end, 4
    bltu payload_end, t6, 1b
1:  sw zero, 0(sp)
    addi sp, sp, 4
    andi t0, sp, BOOT_STACK_LEN - 1
    bnez t0, 1b

    beqz sender, 1f
    li t0, CSR_UART_RXTX_ADDR /* Its queue has long been empty. */
    sw sender, 0(t0)
1:  mv a0, cycle
    fence.i
    fence.i
    jr entry

    /* Whatever is skipped from here on, the way leads to `restart`. */
too_old:
    la a0, too_old_text
    j restart
not_done:
    li t1, STOPPED_WITH(RESULT_SIGNATURE)
    bne t0, t1, engine_failed
    la a0, invalid_text
    j restart
engine_failed:
    la a0, engine_failed_text
    j restart
    unimp

    .section .rodata
too_old_text:
    .asciz "its version is too old"
invalid_text:
    .asciz "its signature is not valid"
engine_failed_text:
    .asciz "the engine failed"
