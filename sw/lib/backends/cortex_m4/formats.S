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

factor .req r3 /* the format at first */
bias   .req r4
mask   .req r5
step   .req r6
place  .req r7

/* Two fields a step. `place` is the power of two at which they join the pending bits in r10, so
 * one multiplication shifts them in, and leaves in r11 what does not fit. */
.macro compress_word x
    smlawb t, factor, \x, bias
    smlawt r11, factor, \x, bias
    pkhtb t, r11, t, asr #16
    and \x, r9
    uadd16 t, t, \x
    and t, mask
    smuad t, t, r8
    umull t, r11, t, place
    orr r10, t
    ror t, place, step
    cmp t, place
    mov place, t
    bhi 2f
    str r10, [out], #4
    mov r10, r11
2:
.endm

routine lpqc_m4_compress
    push {r4-r11, lr}
    add end, in, end, lsl #1
    ldr t, [r3, #AT_ROUNDING]
    ldrb step, [r3, #AT_BITS]
    ldr factor, [t, #AT_FACTOR]
    ldrh bias, [t, #AT_BIAS + 2]
    /* SMLAW takes a factor of 2^31 or more as 2^32 less, so x is then added back. */
    asr r9, factor, #31
    movs place, #1
    lsl t, place, step
    orr r8, place, t, lsl #16
    sub mask, t, #1
    orr mask, mask, mask, lsl #16
    lsls step, #1
    rsb step, step, #32
    mov r10, #0
    .balign 4
1:  .rept 4
    ldr r12, [in], #4
    compress_word r12
    .endr
    cmp in, end
    bne 1b
    pop {r4-r11, pc}
end_routine lpqc_m4_compress

/* The lowest `place` bits of r10 have been used. The rounding is scaled to a shift of 16. */
routine lpqc_m4_decompress
    push {r4-r11, lr}
    add end, out, end, lsl #1
    ldr t, [r3, #AT_ROUNDING]
    ldrb r8, [r3, #AT_BITS]
    ldr r9, [t, #AT_SHIFT]
    ldr factor, [t, #AT_FACTOR]
    ldr bias, [t, #AT_BIAS]
    rsb r9, r9, #16
    lsl factor, r9
    lsl bias, r9
    movs mask, #1
    lsl mask, r8
    subs mask, #1
    lsl step, r8, #1
    movs place, #32
    .balign 4
1:  .rept 4
    lsr t, r10, place
    add place, step
    cmp place, #32
    bls 2f
    ldr r10, [in], #4
    subs place, #32
    sub r9, step, place
    lsl r9, r10, r9
    orr t, r9
2:  lsr r9, t, r8
    and t, mask
    and r9, mask
    mla t, t, factor, bias
    mla r9, r9, factor, bias
    pkhtb t, r9, t, asr #16
    str t, [out], #4
    .endr
    cmp out, end
    bne 1b
    pop {r4-r11, pc}
end_routine lpqc_m4_decompress
