/* A ROM without a key starts any firmware. Of a signed image it starts the payload, unchecked. */
#include "boards/litex/csr.h"
#include "boards/litex/uart.h"
#include "upload.h"

#define RAM ((uint8_t *)MAIN_RAM_BASE)

void upload_put(struct upload *upload, uint32_t offset, uint8_t byte) {
    RAM[offset] = byte;
    if (offset >= upload->len) {
        upload->len = offset + 1;
    }
}

/* Moves the payload to where it was linked, and wipes what follows it. */
static void unwrap(uint32_t len, enum sender sender) {
    const struct image_header *const header = (const struct image_header *)MAIN_RAM_BASE;
    const uint32_t start = header->header_len, payload_len = header->payload_len;
    if (start > len || payload_len > len - start) {
        restart(MALFORMED, sender);
    }
    for (uint32_t i = 0; i < len; i++) {
        RAM[i] = i < payload_len ? RAM[start + i] : 0;
    }
}

_Noreturn void upload_start(const struct upload *upload, uint32_t entry, enum sender sender) {
    if (entry == 0 && *(const uint32_t *)MAIN_RAM_BASE == IMAGE_MAGIC) {
        unwrap(upload->len, sender);
    }
    if (sender != FROM_FLASH) {
        const uint8_t answer = (uint8_t)sender;
        board_uart_write(&answer, 1);
    }
    __asm__ volatile("fence.i; jr %0" : : "r"(RAM + entry) : "memory");
    __builtin_unreachable();
}

void upload_abandon(const struct upload *upload, enum sender sender) {
    (void)upload;
    (void)sender;
}
