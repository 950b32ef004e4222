/* Products and sums of 16-bit coefficients in [0, q), two a word. The reduction is that of
 * backends/portable/narrow.c: for 0 <= T < 2^32, the high word of (T / q mod 2^32) q is -T / 2^32 mod q. */
#include "backends/cortex_m4/routines.mac"

end        .req r0 /* of dst; the ring at first */
dst        .req r1
left       .req r2
right      .req r3
q          .req r10
reciprocal .req r11
qq         .req r12 /* q in both halves */
t          .req lr

.macro begin
    push {r4-r11, lr}
    ldr q, [r0, #AT_Q]
    ldr reciprocal, [r0, #AT_RECIPROCAL]
    ldr t, [r0, #AT_N]
    orr qq, q, q, lsl #16
    mov r9, r0
    add end, dst, t, lsl #1
.endm

/* Straight after begin: the twiddle that turns a number into a factor. */
.macro load_factor w
    ldr \w, [r9, #AT_TWIDDLES]
    ldr t, [r9, #AT_LAYERS]
    mov r8, #4
    lsl r8, r8, t
    add \w, r8
    ldr \w, [\w, #4 * INDEX_FACTOR]
.endm

/* From a number to its twiddle. */
.macro make_twiddle x, factor
    mul \x, \x, \factor
    umull t, \x, \x, q
    mul \x, \x, reciprocal
.endm

/* From two values of T / q to a word in `high`. */
.macro finish low, high, spare
    umull \spare, \low, \low, q
    umull \spare, \high, \high, q
    pkhbt \high, \low, \high, lsl #16
.endm

.macro reduce low, high, spare
    mul \low, \low, reciprocal
    mul \high, \high, reciprocal
    finish \low, \high, \spare
.endm

/* x = x, old + x or old - x. It overwrites `old`. */
.macro accumulate mode, x, old
    .ifc \mode, add
    uadd16 \x, \old, \x
    usub16 \old, \x, qq
    sel \x, \old, \x
    .endif
    .ifc \mode, subtract
    usub16 \x, \old, \x
    uadd16 \old, \x, qq
    sel \x, \old, \x
    .endif
.endm

.macro load_old mode, old0, old1
    .ifnc \mode, set
    ldr.w \old0, [dst]
    ldr.w \old1, [dst, #4]
    .endif
.endm

.macro repeat_to_end label
    cmp dst, end
    bne \label
.endm

/* x = x twiddle + addend, for any two 16-bit numbers. The addend is a twiddle too. */
.macro scale_word x, twiddle, addend
    uxth r8, \x
    lsr \x, \x, #16
    mla r8, r8, \twiddle, \addend
    mla \x, \x, \twiddle, \addend
    finish r8, \x, t
.endm

.macro scale_all twiddle, addend
    .balign 4
1:  ldm left!, {r4-r7}
    .irp x, r4, r5, r6, r7
    scale_word \x, \twiddle, \addend
    .endr
    store_four dst, r4, r5, r6, r7
    repeat_to_end 1b
.endm

routine lpqc_m4_narrow_scale
    begin
    load_factor r4
    ldr r9, [sp, #FIFTH]
    make_twiddle r3, r4
    make_twiddle r9, r4
    scale_all r3, r9
    pop {r4-r11, pc}
end_routine lpqc_m4_narrow_scale

routine lpqc_m4_narrow_prepare
    begin
    load_factor r3
    mov r9, #0
    scale_all r3, r9
    pop {r4-r11, pc}
end_routine lpqc_m4_narrow_prepare

routine lpqc_m4_narrow_add_scaled
    begin
    load_factor r4
    ldr r9, [sp, #FIFTH]
    make_twiddle r9, r4
    mov reciprocal, #0
    .balign 4
1:  load_twos left, r4, r5, right, r6, r7
    scale_word r6, r9, reciprocal
    scale_word r7, r9, reciprocal
    accumulate add, r6, r4
    accumulate add, r7, r5
    store_two dst, r6, r7
    repeat_to_end 1b
    pop {r4-r11, pc}
end_routine lpqc_m4_narrow_add_scaled

/* For any q below 2^16: a sum is a - (q - b). r8 is zero. */
.macro add_word mode, x, y
    .ifc \mode, add
    usub16 \y, qq, \y
    .endif
    usub16 \x, \x, \y
    sel \y, r8, qq
    uadd16 \x, \x, \y
.endm

.macro add_all mode
    .ifnc \mode, set
    .balign 4
1:  .rept 2
    load_twos left, r4, r5, right, r6, r7
    add_word \mode, r4, r6
    add_word \mode, r5, r7
    store_two dst, r4, r5
    .endr
    repeat_to_end 1b
    .endif
.endm

routine lpqc_m4_narrow_add
    begin
    mov r8, #0
    ldr t, [sp, #FIFTH]
    in_mode t, add_all
end_routine lpqc_m4_narrow_add

.macro multiply_word x, y
    smulbb t, \x, \y
    smultt \x, \x, \y
    reduce t, \x, \y
.endm

.macro mac_all mode
    .balign 4
1:  .rept 2
    load_old \mode, r8, r9
    load_twos left, r4, r5, right, r6, r7
    multiply_word r4, r6
    multiply_word r5, r7
    accumulate \mode, r4, r8
    accumulate \mode, r5, r9
    store_two dst, r4, r5
    .endr
    repeat_to_end 1b
.endm

routine lpqc_m4_narrow_mac
    begin
    ldr t, [sp, #FIFTH]
    in_mode t, mac_all
end_routine lpqc_m4_narrow_mac

/* With pairs n is 256. For each word (z0, z1) of a factor, its second slot has (gamma z1, z0). */
#define SECOND_SLOT 512

/* A factor's coefficients are signed, which the reduction of narrow.mac gives in fewer steps. r9 is
 * the twiddle that makes a factor, and r11 is BIAS. */
.macro prepare_pair x, gamma, at
    smulwb t, r9, \x
    smulwt \x, r9, \x
    smlabb t, t, qq, r11
    smlabb \x, \x, qq, r11
    smulwt r3, \gamma, \x
    smlabb r3, r3, qq, r11
    pkhtb \x, \x, t, asr #16
    pkhtb r3, t, r3, asr #16
    str.w r3, [dst, #SECOND_SLOT + \at]
.endm

/* Neighbouring pairs have opposite gammas: the twiddle of the last layer, and minus it. */
.macro prepare_neighbours x, y, gamma, at
    prepare_pair \x, \gamma, \at
    rsb \gamma, \gamma, #0
    prepare_pair \y, \gamma, \at + 4
.endm

routine lpqc_m4_pairs_prepare
    begin
    ldr r10, [r9, #AT_TWIDDLES]
    ldr r9, [r10, #4 * (128 + INDEX_FACTOR)]
    add r10, #4 * 64
    mov r11, #BIAS
    .balign 4
1:  ldr.w r8, [r10], #4
    ldr.w r5, [left, #4]
    ldr.w r6, [left, #8]
    ldr.w r7, [left, #12]
    ldr.w r4, [left], #16
    prepare_neighbours r4, r5, r8, 0
    ldr.w r8, [r10], #4
    prepare_neighbours r6, r7, r8, 8
    store_four dst, r4, r5, r6, r7
    repeat_to_end 1b
    pop {r4-r11, pc}
end_routine lpqc_m4_pairs_prepare

/* (y0 + y1 X)(z0 + z1 X) = y0 z0 + y1 gamma z1 + (y0 z1 + y1 z0) X. Each sum starts from q^2 or more,
 * which keeps it from going negative. */
.macro multiply_pair y, z, twisted, low, high
    smladx \twisted, \y, \twisted, \low
    smladx \y, \y, \z, \high
    reduce \twisted, \y, \z
.endm

/* Only a subtraction needs qq. For an addition, r12 is the factor for 1: the old value joins the sum
 * as a product with that, and one reduction serves both. */
.macro mac_pair mode, y, z, twisted, old, spare
    .ifc \mode, add
    smlabb \spare, \old, r12, t
    smlatb \old, \old, r12, t
    multiply_pair \y, \z, \twisted, \spare, \old
    .else
    multiply_pair \y, \z, \twisted, t, t
    accumulate \mode, \y, \old
    .endif
.endm

.macro mac_pairs mode
    mul t, q, q
    .ifc \mode, add
    ldr r12, [r9, #AT_R]
    sub r12, q, r12
    .endif
    .balign 4
1:
    .ifc \mode, set
    .rept 2
    ldr.w r8, [right, #SECOND_SLOT]
    ldr.w r9, [right, #SECOND_SLOT + 4]
    load_twos left, r4, r5, right, r6, r7
    mac_pair set, r4, r6, r8
    mac_pair set, r5, r7, r9
    store_two dst, r4, r5
    .endr
    .else
    .rept 8
    ldr.w r8, [right, #SECOND_SLOT]
    ldr.w r9, [dst]
    ldr.w r4, [left], #4
    ldr.w r6, [right], #4
    mac_pair \mode, r4, r6, r8, r9, r5
    str.w r4, [dst], #4
    .endr
    .endif
    repeat_to_end 1b
.endm

routine lpqc_m4_pairs_mac
    begin
    ldr t, [sp, #FIFTH]
    in_mode t, mac_pairs
end_routine lpqc_m4_pairs_mac

/* poly_dot takes two words at a time, and reduces once for up to 16 terms. r4-r7 are the sums. */
.macro multiply_term operation, a0, b0, a1, b1
    .ifc \operation, first
    smulbb r4, \a0, \b0
    smultt r5, \a0, \b0
    smulbb r6, \a1, \b1
    smultt r7, \a1, \b1
    .else
    smlabb r4, \a0, \b0, r4
    smlatt r5, \a0, \b0, r5
    smlabb r6, \a1, \b1, r6
    smlatt r7, \a1, \b1, r7
    .endif
.endm

.macro finish_dot mode
    reduce r4, r5, r8
    reduce r6, r7, r8
    load_old \mode, r4, r6
    accumulate \mode, r5, r4
    accumulate \mode, r7, r6
    store_two dst, r5, r7
.endm

/* r9 is a term's offset, and t the step to the next. */
.macro any_term operation
    ldr.w r8, [left, r9]
    ldr.w r10, [right, r9]
    ldr.w r11, [r0, r9]
    ldr.w r12, [r1, r9]
    multiply_term \operation, r8, r10, r11, r12
    subs r9, t
.endm

/* The sum over the terms takes every register, so the frame holds the others. */
.macro dot_any mode
    push {r0, r1, r9-r12}
    .balign 4
1:  adds r0, left, #4
    adds r1, right, #4
    any_term first
    bmi.w 3f
2:  any_term next
    bpl 2b
3:  ldm sp, {r0, r1, r9-r12}
    finish_dot \mode
    str dst, [sp, #4]
    adds left, #8
    adds right, #8
    repeat_to_end 1b
    add sp, #24
.endm

/* NewHope-Compact's blocks have constant offsets and no inner loop: a jump to r9 leaves out the
 * terms that are not wanted. */
#define BLOCK 128
#define TERM_CODE_LEN 32

routine lpqc_m4_narrow_dot
    begin
    ldrd r9, r8, [sp, #FIFTH]
    sub r9, #1
    cmp t, #BLOCK
    beq.w 4f
    lsl t, t, #1
    mul r9, r9, t
    in_mode r8, dot_any

4:  push {r8, r10-r12}
    adr.w t, 6f
    mov r8, #TERM_CODE_LEN
    mls r9, r9, r8, t
    orr r9, #1
    .balign 4
5:  load_twos left, r8, r11, right, r10, r12
    multiply_term first, r8, r10, r11, r12
    bx r9
    .balign 4
7:  .irp term, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1
    ldr.w r8, [left, #2 * BLOCK * \term - 8]
    ldr.w r10, [right, #2 * BLOCK * \term - 8]
    ldr.w r11, [left, #2 * BLOCK * \term - 4]
    ldr.w r12, [right, #2 * BLOCK * \term - 4]
    multiply_term next, r8, r10, r11, r12
    .endr
6:  .if 6b - 7b != 15 * TERM_CODE_LEN
    .error "the jump misses"
    .endif
    ldm sp, {r8, r10-r12}
    cmp r8, #MODE_ADD
    bhs 8f
    finish_dot set
    repeat_to_end 5b
    b 9f
8:  bhi 7f
    finish_dot add
    repeat_to_end 5b
    b 9f
7:  finish_dot subtract
    repeat_to_end 5b
9:  add sp, #16
    pop {r4-r11, pc}
end_routine lpqc_m4_narrow_dot
