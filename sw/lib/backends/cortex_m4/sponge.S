/* Between Keccak's lanes and their even and odd bits: see sponge.h.
 *
 * A bit's place in a lane has six binary digits, of which the highest picks the word. Interleaving
 * rotates those digits, by swapping the one that picks the word with each of the others in turn.
 * The odd word stays a byte to the left meanwhile, so that SEL can swap the digit for 8. */
#include "backends/cortex_m4/routines.mac"

lanes .req r0
bytes .req r1
end   .req r2 /* the length at first */
turns .req r3
even  .req r4
odd   .req r5
t     .req lr

/* SEL then takes bytes 0 and 2 from its first operand. */
.macro begin
    add end, bytes
    mov t, #0x00FF00FF
    uadd8 t, t, t
.endm

.macro swap_digit distance, mask
    eor t, odd, even, ror #24 + \distance
    and t, t, #\mask
    eor odd, odd, t
    eor even, even, t, ror #8 - \distance
.endm

routine lpqc_m4_clear_lanes
    movs r1, #0
    movs r2, #0
    movs r3, #0
    mov r12, #0
    .rept 12
    stm lanes!, {r1-r3, r12}
    .endr
    stm lanes!, {r1, r2}
    bx lr
end_routine lpqc_m4_clear_lanes

routine lpqc_m4_add_lanes
    push {r4-r8, lr}
    begin
    .balign 4
1:  ldr.w odd, [bytes, #4]
    ldr.w r7, [lanes, #4]
    ldr.w r6, [lanes]
    ldr.w even, [bytes], #8
    ldrb.w r12, [turns, #1]
    ldrb.w r8, [turns], #2
    pkhtb t, odd, even, asr #16
    pkhbt odd, even, odd, lsl #16
    ror t, t, #24
    sel even, odd, t
    sel odd, t, odd
    swap_digit 4, 0x0F0F0F0F
    swap_digit 2, 0x33333333
    swap_digit 1, 0x55555555
    ror even, even, r8
    ror odd, odd, r12
    eor r6, r6, even
    eor r7, r7, odd
    store_two lanes, r6, r7
    cmp bytes, end
    bne 1b
    pop {r4-r8, pc}
end_routine lpqc_m4_add_lanes

routine lpqc_m4_read_lanes
    push {r4, r5, lr}
    begin
    .balign 4
1:  ldr.w odd, [lanes, #4]
    ldrb.w r12, [turns, #1]
    ldr.w even, [lanes], #8
    ldrb.w t, [turns], #2
    ror even, even, t
    ror odd, odd, r12
    swap_digit 1, 0x55555555
    swap_digit 2, 0x33333333
    swap_digit 4, 0x0F0F0F0F
    sel t, even, odd
    sel odd, odd, even
    pkhbt even, t, odd, lsl #8
    ror odd, odd, #8
    pkhtb odd, odd, t, asr #16
    store_two bytes, even, odd
    cmp bytes, end
    bne 1b
    pop {r4, r5, pc}
end_routine lpqc_m4_read_lanes
