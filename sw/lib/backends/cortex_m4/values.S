/* The steps of backends/portable/values.c and backends/portable/rounding.c, four words at a time: see codec.h. */
#include "backends/cortex_m4/routines.mac"

dst .req r0
src .req r1
end .req r2 /* the count at first */
y   .req r3
q   .req r11
t   .req lr

.macro begin
    push {r4-r11, lr}
    add end, src, end, lsl #2
.endm

/* Applies `step` to each value, and returns. */
.macro each_value step
    .balign 4
1:  ldm src!, {r4-r7}
    .irp x, r4, r5, r6, r7
    \step \x
    .endr
    store_four dst, r4, r5, r6, r7
    cmp src, end
    blo 1b
    pop {r4-r11, pc}
.endm

/* Adds q if the subtraction before it borrowed. */
.macro repay x
    sbc t, t, t
    mls \x, t, q, \x
.endm

.macro less_y x
    subs \x, y
    repay \x
.endm

.macro y_less x
    subs \x, y, \x
    repay \x
.endm

routine lpqc_m4_values_subtract
    begin
    ldrd r4, q, [sp, #FIFTH]
    cmp r4, #0
    bne 2f
    each_value less_y
2:  each_value y_less
end_routine lpqc_m4_values_subtract

/* x and t become the high and the low word. r8 is the factor, r9 the bias and r10 the shift. */
.macro multiply x
    less_y \x
    umull t, \x, \x, r8
    adds t, r9
    adc \x, \x, #0
.endm

.macro round_far x
    multiply \x
    lsr \x, r10
.endm

.macro truncate_far x
    less_y \x
    umull t, \x, \x, r8
    lsr \x, r10
.endm

.macro round_near x
    multiply \x
    lsr t, r10
    mla \x, \x, r12, t
.endm

routine lpqc_m4_values_round
    begin
    ldr q, [sp, #FIFTH]
    ldm r3, {y, r8-r10}
    rsbs t, r10, #32
    bhi 2f
    sub r10, #32
    cmp r9, #0
    beq 3f
    each_value round_far
3:  each_value truncate_far
2:  mov r12, #1
    lsl r12, t
    each_value round_near
end_routine lpqc_m4_values_round

/* (values, count, first, len) counts the values in the run. */
routine lpqc_m4_any_in_run
    push {r4-r7, lr}
    add r1, r0, r1, lsl #2
    mov r12, #0
    .balign 4
1:  .rept 2
    ldm r0!, {r4-r7}
    .irp x, r4, r5, r6, r7
    subs \x, r2
    cmp \x, r3
    sbc r12, r12, #0
    .endr
    .endr
    cmp r0, r1
    bne 1b
    rsb r0, r12, #0
    pop {r4-r7, pc}
end_routine lpqc_m4_any_in_run

routine lpqc_m4_narrow_distance
    push {r4-r7, lr}
    add r2, r0, r2, lsl #1
    orr r3, r3, r3, lsl #16
    .balign 4
1:  ldm r1!, {r4-r7}
    .irp x, r4, r5, r6, r7
    usub16 t, r3, \x
    usub16 \x, \x, r3
    sel \x, \x, t
    .endr
    store_four r0, r4, r5, r6, r7
    cmp r0, r2
    bne 1b
    pop {r4-r7, pc}
end_routine lpqc_m4_narrow_distance
