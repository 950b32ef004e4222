/* Main RAM from the bottom: code, data, zeroed data, the heap, and the stack. */
INCLUDE generated/regions.ld
ENTRY(_start)

PROVIDE(LEAST_STACK = 16K);

SECTIONS {
    .text : {
        KEEP(*(.entry))
        *(.text.hot .text.hot.*)
        *(.text .text.*)
    } > main_ram

    .rodata : ALIGN(8) {
        *(.rodata .rodata.*)
        . = ALIGN(4);
        __preinit_array_start = .;
        KEEP(*(.preinit_array))
        __preinit_array_end = .;
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        __init_array_end = .;
        __fini_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array))
        __fini_array_end = .;
    } > main_ram

    .data : ALIGN(8) {
        *(.data .data.*)
        __global_pointer$ = . + 0x800;
        *(.srodata .srodata.* .sdata .sdata.*)
    } > main_ram

    /* picolibc keeps errno in thread-local storage. Our one thread uses the template itself. */
    .tdata : ALIGN(8) { *(.tdata .tdata.*) } > main_ram
    .tbss : ALIGN(8) { *(.tbss .tbss.* .tcommon) } > main_ram
    __tls_base = SIZEOF(.tdata) ? ADDR(.tdata) : ADDR(.tbss);
    __bss_start = ADDR(.tbss);

    .bss (NOLOAD) : ALIGN(8) {
        . += SIZEOF(.tbss); /* The linker gives .tbss no room of its own. */
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(32); /* The stack's guard works in steps of this. */
        __bss_end = .;
        heap_start = .;
    } > main_ram

    /* start.S checks this again, against the RAM that the board has. */
    __least_ram_end = __bss_end + LEAST_STACK;
    ASSERT(__least_ram_end <= ORIGIN(main_ram) + LENGTH(main_ram),
           "the program does not fit the SoC's RAM with enough left for the stack (16 KiB, as a rule)")

    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}
