/* Rejection sampling, which shows which candidates it skips, and nothing of those that it keeps:
 * see codec.h. Each IT follows a 16-bit comparison, into which the CPU folds it. */
#include "backends/cortex_m4/routines.mac"

run      .req r12
dst      .req r0
last_dst .req r1
in       .req r2
in_end   .req r3
bound    .req r4
mask     .req r8
x        .req r5

/* Gives `group` three words in r6, r7 and lr. */
.macro each_group group
    push {r4-r8, lr}
    mov run, r0
    ldm run, {dst, last_dst, in, in_end, bound, mask}
    .balign 4
1:  ldm in!, {r6, r7, lr}
    \group
    cmp dst, last_dst
    it ls
    cmpls in, in_end
    blo 1b
    str dst, [run]
    str in, [run, #AT_IN]
    pop {r4-r8, pc}
.endm

.macro keep store, size
    cmp x, bound
    it lo
    \store\()lo x, [dst], #\size
.endm

.macro keep_12 from, at
    ubfx x, \from, #\at, #12
    keep strh, 2
.endm

/* A candidate whose low `bits` bits end one word, and whose others start the next. */
.macro keep_12_across from, next, bits
    lsr x, \from, #32 - \bits
    bfi x, \next, #\bits, #12 - \bits
    keep strh, 2
.endm

.macro group_of_12
    keep_12 r6, 0
    keep_12 r6, 12
    keep_12_across r6, r7, 8
    keep_12 r7, 4
    keep_12 r7, 16
    keep_12_across r7, lr, 4
    keep_12 lr, 8
    keep_12 lr, 20
.endm

.macro group_of_24
    and x, mask, r6
    keep str, 4
    lsr x, r6, #24
    orr x, x, r7, lsl #8
    and x, mask
    keep str, 4
    lsr x, r7, #16
    orr x, x, lr, lsl #16
    and x, mask
    keep str, 4
    and x, mask, lr, lsr #8
    keep str, 4
.endm

routine lpqc_m4_keep_12
    each_group group_of_12
end_routine lpqc_m4_keep_12

routine lpqc_m4_keep_24
    each_group group_of_24
end_routine lpqc_m4_keep_24

routine lpqc_m4_keep_below
    push {r4-r7, lr}
    ldr lr, [sp, #20]
    lsrs r2, #2
    beq 2f
    .balign 4
1:  ldrh r5, [r1, #2]
    ldrh r6, [r1, #4]
    ldrh r7, [r1, #6]
    ldrh r4, [r1], #8
    .irp x, r4, r5, r6, r7
    add r12, \x, lr
    cmp \x, r3
    it lo
    strhlo r12, [r0], #2
    .endr
    subs r2, #1
    bne 1b
2:  pop {r4-r7, pc}
end_routine lpqc_m4_keep_below
