/* The boot ROM has constants and a stack, at the top of main RAM, and no other data. */
INCLUDE generated/regions.ld
ENTRY(_start)

SECTIONS {
    .text : {
        KEEP(*(.entry))
        *(.text .text.*)
        *(.verdict)
        __code_end = .;
        *(.rodata .rodata.* .srodata .srodata.*)
    } > rom

    .data : { *(.data .data.* .sdata .sdata.* .sbss .sbss.* .bss .bss.*) } > main_ram
    ASSERT(SIZEOF(.data) == 0, "the boot ROM cannot have variables")

    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}
