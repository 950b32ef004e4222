/* Rounding and packing 16-bit coefficients in one pass, and the way back: see codec.h. */
#include "backends/cortex_m4/routines.mac"

out    .req r0
in     .req r1
end    .req r2 /* the count at first */
t      .req lr
factor .req r3 /* the format at first */
bias   .req r4
mask   .req r5
step   .req r6
place  .req r7

/* The busiest widths have code of their own, with constant shifts. A run of PERIOD fields fills
 * whole words. */
#define FIXED_WIDTHS 1, 4, 10
#define PERIOD(bits) (32 >> (1 - (bits) % 2))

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

/* Field `index` of a run is in the high half of x. r10 collects the word that it starts in. */
.macro put_field x, bits, index
    .set at, (\index) * \bits % 32
    .if at == 0
    ubfx r10, \x, #16, #\bits
    .else
    ubfx \x, \x, #16, #\bits
    orr r10, r10, \x, lsl #at
    .endif
    .if at + \bits >= 32
    str.w r10, [out], #4
    .endif
    .if at + \bits > 32
    lsr r10, \x, #32 - at
    .endif
.endm

.macro compress_fixed bits
    .balign 4
1:  .set field, 0
    .rept PERIOD(\bits) / 8
    ldm in!, {r5-r8}
    .irp x, r5, r6, r7, r8
    smlawb t, factor, \x, bias
    smlawt \x, factor, \x, bias
    put_field t, \bits, field
    put_field \x, \bits, (field + 1)
    .set field, field + 2
    .endr
    .endr
    cmp in, end
    bne 1b
    pop {r4-r11, pc}
.endm

routine lpqc_m4_compress
    push {r4-r11, lr}
    add end, in, end, lsl #1
    ldr t, [r3, #AT_ROUNDING]
    ldrb step, [r3, #AT_BITS]
    ldr factor, [t, #AT_FACTOR]
    ldrh bias, [t, #AT_BIAS + 2]
    /* SMLAW takes a factor of 2^31 or more as 2^32 less, so x is then added back. */
    asrs r9, factor, #31
    bmi.w 3f
    .irp bits, FIXED_WIDTHS
    cmp step, #\bits
    bne.w 2f
    compress_fixed \bits
2:
    .endr
3:  movs place, #1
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

/* x = field `index` of a run, rounded, in its high half. r10 is the last word that was loaded. */
.macro get_field x, bits, index
    .set at, (\index) * \bits % 32
    .if at == 0
    ldr.w r10, [in], #4
    .endif
    .if at + \bits <= 32
    ubfx \x, r10, #at, #\bits
    .else
    lsr \x, r10, #at
    ldr.w r10, [in], #4
    bfi \x, r10, #32 - at, #at + \bits - 32
    .endif
    mla \x, \x, factor, bias
.endm

.macro decompress_fixed bits
    .balign 4
1:  .set field, 0
    .rept PERIOD(\bits) / 2
    get_field t, \bits, field
    get_field r9, \bits, (field + 1)
    pkhtb t, r9, t, asr #16
    str.w t, [out], #4
    .set field, field + 2
    .endr
    cmp out, end
    bne 1b
    pop {r4-r11, pc}
.endm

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
    .irp bits, FIXED_WIDTHS
    cmp r8, #\bits
    bne.w 2f
    decompress_fixed \bits
2:
    .endr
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
