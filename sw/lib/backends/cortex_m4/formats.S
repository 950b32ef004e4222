/* Between bytes and 16-bit coefficients: see codec.h. */
#include "backends/cortex_m4/routines.mac"

out .req r0
in  .req r1
end .req r2 /* the count at first */
qq  .req r3 /* q in both halves */
t   .req lr

/* The lowest two fields of x, reduced. r11 is all ones, and r12 notes a field of q or more. */
.macro two_fields x
    and t, r10, \x, lsl #4
    bfi t, \x, #0, #12
    usub16 \x, t, qq
    sel \x, \x, t
    sel r12, r11, r12
.endm

routine lpqc_m4_unpack_12
    push {r4-r7, r10, r11, lr}
    add end, out, end, lsl #1
    orr qq, qq, qq, lsl #16
    mov r10, #0
    movt r10, #0xFFF
    mov r11, #-1
    mov r12, #0
    .balign 4
1:  .rept 2
    ldm in!, {r4, r6, r7}
    lsr r5, r4, #24
    orr r5, r5, r6, lsl #8
    lsr r6, r6, #16
    orr r6, r6, r7, lsl #16
    lsr r7, r7, #8
    .irp x, r4, r5, r6, r7
    two_fields \x
    .endr
    store_four out, r4, r5, r6, r7
    .endr
    cmp out, end
    bne 1b
    mov r0, r12
    pop {r4-r7, r10, r11, pc}
end_routine lpqc_m4_unpack_12

/* A dual multiplication by (1, 2^12) closes the gap between two fields. */
routine lpqc_m4_pack_12
    push {r4-r7, lr}
    add end, in, end, lsl #1
    movw r3, #1
    movt r3, #1 << 12
    mov r12, #0x0FFF
    movt r12, #0x0FFF
    .balign 4
1:  .rept 2
    ldm in!, {r4-r7}
    .irp x, r4, r5, r6, r7
    and \x, r12
    smuad \x, \x, r3
    .endr
    orr r4, r4, r5, lsl #24
    lsr r5, r5, #8
    orr r5, r5, r6, lsl #16
    lsr r6, r6, #16
    orr r6, r6, r7, lsl #8
    str r6, [out, #8]
    str r5, [out, #4]
    str r4, [out], #12
    .endr
    cmp in, end
    bne 1b
    pop {r4-r7, pc}
end_routine lpqc_m4_pack_12

/* The differences of 2-bit weights are taken in bytes, the even and the odd coefficients apart. */
routine lpqc_m4_binomial_4
    push {r4-r9, lr}
    add end, out, end, lsl #1
    orr qq, qq, qq, lsl #16
    mov r8, #0x55555555
    mov r9, #0x03030303
    .balign 4
1:  .rept 4
    ldr.w r4, [in], #4
    and t, r8, r4, lsr #1
    sub r4, t
    and r5, r9, r4, lsr #2
    and r6, r9, r4, lsr #4
    and r7, r9, r4, lsr #6
    and r4, r9
    usub8 r5, r4, r5
    usub8 r7, r6, r7
    pkhbt r4, r5, r7, lsl #16
    pkhtb r6, r7, r5, asr #16
    sxtb16 r5, r4, ror #8
    sxtb16 r4, r4
    sxtb16 r7, r6, ror #8
    sxtb16 r6, r6
    .irp x, r4, r5, r6, r7
    lift_halves \x
    .endr
    store_four out, r4, r5, r6, r7
    .endr
    cmp out, end
    bne 1b
    movs r0, #0
    pop {r4-r9, pc}
end_routine lpqc_m4_binomial_4
