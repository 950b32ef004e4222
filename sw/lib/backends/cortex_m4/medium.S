/* Products and sums of 32-bit coefficients in [0, q), for q < 2^29. R is 2^32. */
#include "backends/cortex_m4/routines.mac"

end        .req r0 /* of dst; the ring at first */
dst        .req r1
left       .req r2
right      .req r3
q          .req r10
reciprocal .req r11
t          .req lr

.macro begin
    push {r4-r11, lr}
    ldr q, [r0, #AT_Q]
    ldr reciprocal, [r0, #AT_RECIPROCAL]
    ldr t, [r0, #AT_N]
    mov r9, r0
    add end, dst, t, lsl #2
.endm

.macro repeat_to_end label
    cmp dst, end
    bne \label
.endm

/* From [-q, q) to [0, q). */
.macro lift x
    and t, q, \x, asr #31
    add \x, t
.endm

/* x = x y / R in [0, q), for any x and y < q. */
.macro montgomery x, y
    umull t, \x, \x, \y
    mul t, t, reciprocal
    umull t, r8, t, q
    sub \x, r8
    lift \x
.endm

/* Plantard's reduction, as in backends/portable/medium.c, for any x and the twiddle in r8 and r9.
 * `rounding` is 1, or 2 more than the high word of the twiddle of a number to add. The low word of
 * the sum starts from x. That can only add a carry, and there is room for up to 7 in all. */
.macro times_twiddle x, rounding
    mla t, \x, r9, \rounding
    umlal \x, t, \x, r8
    umull t, \x, t, q
.endm

/* From a number in [0, q) to its twiddle. r4 is R^2 mod q. It takes r8, which may be `low`. */
.macro make_twiddle low, high
    montgomery \high, r4
    montgomery \high, r4
    rsb \high, \high, #0
    lift \high
    mul \low, \high, reciprocal
    umull t, \high, \low, q
    rsb \high, \high, #0
    mul \high, \high, reciprocal
.endm

/* Multiplies each coefficient, and returns. */
.macro scale_all rounding
    .balign 4
1:  .rept 2
    ldm left!, {r4-r7}
    .irp x, r4, r5, r6, r7
    times_twiddle \x, \rounding
    .endr
    store_four dst, r4, r5, r6, r7
    .endr
    repeat_to_end 1b
    pop {r4-r11, pc}
.endm

routine lpqc_m4_medium_prepare
    begin
    ldr r4, [r9, #AT_TWIDDLES]
    ldr t, [r9, #AT_LAYERS]
    mov r8, #8
    lsl r8, r8, t
    add r4, r8
    ldrd r8, r9, [r4, #8 * INDEX_FACTOR]
    mov r3, #1
    scale_all r3
end_routine lpqc_m4_medium_prepare

routine lpqc_m4_medium_scale
    begin
    ldr r4, [r9, #AT_R_SQUARED]
    mov r9, r3
    ldr r3, [sp, #FIFTH]
    make_twiddle r8, r3
    add r3, #2
    make_twiddle r8, r9
    scale_all r3
end_routine lpqc_m4_medium_scale

/* x = x + y or x - y. */
.macro combine mode, x, y
    .ifc \mode, add
    add \x, \y
    sub \x, q
    .else
    sub \x, \y
    .endif
    lift \x
.endm

routine lpqc_m4_medium_add_scaled
    begin
    ldr r4, [r9, #AT_R_SQUARED]
    ldr r9, [sp, #FIFTH]
    make_twiddle r8, r9
    mov r12, #1
    .balign 4
1:  .rept 2
    load_twos left, r4, r5, right, r6, r7
    times_twiddle r6, r12
    times_twiddle r7, r12
    combine add, r4, r6
    combine add, r5, r7
    store_two dst, r4, r5
    .endr
    repeat_to_end 1b
    pop {r4-r11, pc}
end_routine lpqc_m4_medium_add_scaled

.macro add_all mode
    .ifnc \mode, set
    .balign 4
1:  .rept 4
    load_twos left, r4, r5, right, r6, r7
    combine \mode, r4, r6
    combine \mode, r5, r7
    store_two dst, r4, r5
    .endr
    repeat_to_end 1b
    .endif
.endm

routine lpqc_m4_medium_add
    begin
    ldr t, [sp, #FIFTH]
    in_mode t, add_all
end_routine lpqc_m4_medium_add

/* The old value joins the product as old (R mod q), so one signed reduction serves both. The sum is
 * below 2 q^2 in magnitude, and so the result is below 3q / 4 before it is lifted. */
.macro multiply mode, x, y, old
    .ifc \mode, subtract
    rsb \x, \x, #0
    .endif
    smull t, \x, \x, \y
    .ifnc \mode, set
    smlal t, \x, \old, r12
    .endif
    mul \y, t, reciprocal
    smlal t, \x, \y, q
    lift \x
.endm

.macro mac_all mode
    .balign 4
1:  .rept 4
    .ifnc \mode, set
    ldr.w r8, [dst]
    ldr.w r9, [dst, #4]
    .endif
    load_twos left, r4, r5, right, r6, r7
    multiply \mode, r4, r6, r8
    multiply \mode, r5, r7, r9
    store_two dst, r4, r5
    .endr
    repeat_to_end 1b
.endm

routine lpqc_m4_medium_mac
    begin
    ldr r12, [r9, #AT_R]
    ldr t, [sp, #FIFTH]
    rsb reciprocal, reciprocal, #0
    in_mode t, mac_all
end_routine lpqc_m4_medium_mac

/* poly_dot takes two coefficients at a time, and reduces once. r4-r7 are their sums. With n = 256
 * the terms lie at constant offsets, and a jump to r0 leaves out those that are not wanted. An
 * offset reaches only the near terms. */
#define SLOT 1024
#define NEAR_TERMS 4
#define NEAR_CODE_LEN 24
#define FAR_CODE_LEN 32

.macro add_term a, b, at
    ldr.w r8, [\a, #\at]
    ldr.w r9, [\b, #\at]
    ldr.w r12, [\a, #\at + 4]
    ldr.w t, [\b, #\at + 4]
    smlal r4, r5, r8, r9
    smlal r6, r7, r12, t
.endm

.macro finish_sum mode, low, high
    mul t, \low, reciprocal
    smlal \low, \high, t, q
    lift \high
    .ifc \mode, set
    str.w \high, [dst], #4
    .else
    ldr.w \low, [dst]
    combine \mode, \low, \high
    str.w \low, [dst], #4
    .endif
.endm

/* r8 is the length of the terms' code. */
.macro dot_all mode
    push {end}
    adr.w r0, 3f
    sub r0, r8
    orr r0, #1
    .balign 4
1:  load_twos left, r8, r12, right, r9, t
    smull r4, r5, r8, r9
    smull r6, r7, r12, t
    bx r0
    .balign 4
2:  .irp term, 7, 6, 5, 4
    add.w r12, left, #\term * SLOT
    add.w t, right, #\term * SLOT
    add_term r12, t, -8
    .endr
    .irp term, 3, 2, 1
    add_term left, right, (\term * SLOT - 8)
    .endr
3:  .if 3b - 2b != 4 * FAR_CODE_LEN + 3 * NEAR_CODE_LEN
    .error "the jump misses"
    .endif
    finish_sum \mode, r4, r5
    finish_sum \mode, r6, r7
    ldr t, [sp]
    cmp dst, t
    bne 1b
    add sp, #4
.endm

routine lpqc_m4_medium_dot
    begin
    ldrd r9, t, [sp, #FIFTH]
    rsb reciprocal, reciprocal, #0
    sub r8, r9, #NEAR_TERMS
    usat r8, #3, r8
    mov r4, #FAR_CODE_LEN - NEAR_CODE_LEN
    mul r8, r8, r4
    sub r9, #1
    mov r4, #NEAR_CODE_LEN
    mla r8, r9, r4, r8
    in_mode t, dot_all
end_routine lpqc_m4_medium_dot
