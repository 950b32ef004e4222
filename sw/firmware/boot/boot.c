/* The boot ROM: takes firmware over the UART by LiteX's serial boot protocol, as litex_term sends
 * it. If no host offers any, it takes the firmware in the SPI flash. upload.h decides what starts.
 *
 * We send REQUEST until the host answers. Then each frame is a payload length, a CRC-16 of the
 * rest, a command and the payload, and gets a one-byte reply. Numbers are big-endian.
 */
#include <stdbool.h>

#include "board.h"
#include "boards/litex/csr.h"
#include "boards/litex/uart.h"
#include "flash.h"
#include "upload.h"

#define REQUEST "sL5DdSMmkekro\n"
#define ANSWER "z6IHG7cYDID6o\n"

#define BAD_FLASH "the firmware in flash is damaged, or does not suit this board\n"
#define OTHER_VERSION "the record in flash has an unknown version: run make flash again\n"

#define REFUSED_FROM_UART "Erefused the firmware: " /* The reply ERROR comes first. */
#define REFUSED_FROM_FLASH "refused the firmware in flash: "

#define BYTE_TIMEOUT_MS 250
#define HOST_TIMEOUT_MS 2000 /* Between frames. After it we ask again, for the next host. */
#define REQUESTS_BEFORE_FLASH 4
#define MOST_STRAY_BYTES 64 /* Or a client that polls from power-on would keep us waiting. */
#define ROOM (RAM_BYTES - BOOT_STACK_BYTES)
#define ADDRESS_BYTES 4
#define NOWHERE UINT32_MAX

/* With a key, every call is inlined. verdict.S says why. */
#ifdef BOOT_KEY_LEN
#define ENTRY_POINT __attribute__((flatten))
#else
#define ENTRY_POINT
#endif

enum command { ABORT = 0, LOAD = 1, JUMP = 2 };
enum reply { SUCCESS = 'K', BAD_CRC = 'C', UNKNOWN = 'U', ERROR = 'E' };

struct frame {
    uint8_t length; /* of the payload */
    uint8_t command;
    uint8_t payload[UINT8_MAX];
};

static void say(const char *text) {
    for (; *text != '\0'; text++) {
        board_uart_write(text, 1);
    }
}

static bool host_answers(void) {
    say(REQUEST);
    for (size_t matched = 0, read = 0; matched < sizeof ANSWER - 1; read++) {
        const int byte = board_uart_read(BYTE_TIMEOUT_MS);
        if (byte == BOARD_TIMEOUT || read - matched > MOST_STRAY_BYTES) {
            return false;
        }
        /* The answer's first letter does not come again in it. */
        matched = byte == ANSWER[matched] ? matched + 1 : byte == ANSWER[0];
    }
    return true;
}

/* CRC-16/XMODEM, a byte at a time: x^16 + x^12 + x^5 + 1. */
static uint16_t crc_add(uint16_t crc, uint8_t byte) {
    uint32_t top = (uint32_t)(crc >> 8) ^ byte;
    top ^= top >> 4;
    return (uint16_t)((uint32_t)crc << 8 ^ top << 12 ^ top << 5 ^ top);
}

/* Receives what follows the length. */
static enum reply receive(struct frame *frame) {
    enum { CRC_BYTES = 2 };
    uint16_t sent = 0;
    uint16_t computed = 0;
    for (size_t i = 0; i < CRC_BYTES + 1U + frame->length; i++) {
        const int byte = board_uart_read(BYTE_TIMEOUT_MS);
        if (byte == BOARD_TIMEOUT) {
            return ERROR;
        }
        if (i < CRC_BYTES) {
            sent = (uint16_t)(sent << 8 | byte);
            continue;
        }
        computed = crc_add(computed, (uint8_t)byte);
        *(i == CRC_BYTES ? &frame->command : &frame->payload[i - CRC_BYTES - 1]) = (uint8_t)byte;
    }
    return sent == computed ? SUCCESS : BAD_CRC;
}

/* The offset in RAM of the payload's address, or NOWHERE unless it and the data after it fit. */
static uint32_t target(const struct frame *frame) {
    if (frame->length < ADDRESS_BYTES) {
        return NOWHERE;
    }
    uint32_t address = 0;
    for (size_t i = 0; i < ADDRESS_BYTES; i++) {
        address = address << 8 | frame->payload[i];
    }
    const uint32_t room = ROOM - (frame->length - ADDRESS_BYTES);
    return address - MAIN_RAM_BASE <= room ? address - MAIN_RAM_BASE : NOWHERE;
}

static enum reply execute(const struct frame *frame, struct upload *upload) {
    if (frame->command == ABORT) {
        return SUCCESS;
    }
    if (frame->command != LOAD && frame->command != JUMP) {
        return UNKNOWN;
    }
    const uint32_t offset = target(frame);
    if (offset == NOWHERE) {
        return ERROR;
    }
    if (frame->command == JUMP) {
        upload_start(upload, offset, FROM_UART);
    }
    for (size_t i = ADDRESS_BYTES; i < frame->length; i++) {
        upload_put(upload, offset + i - ADDRESS_BYTES, frame->payload[i]);
    }
    return SUCCESS;
}

/* Returns once the host has given up. */
static void serve(struct upload *upload) {
    for (;;) {
        const int length = board_uart_read(HOST_TIMEOUT_MS);
        if (length == BOARD_TIMEOUT) {
            return;
        }
        struct frame frame;
        frame.length = (uint8_t)length;
        frame.command = ABORT;
        const enum reply received = receive(&frame);
        const uint8_t reply = (uint8_t)(received == SUCCESS ? execute(&frame, upload) : received);
        board_uart_write(&reply, 1);
        if (received == SUCCESS && frame.command == ABORT) {
            return;
        }
    }
}

static void try_flash(struct upload *upload) {
    const enum flash_contents found = flash_load(upload, ROOM);
    if (found == FLASH_FIRMWARE) {
        upload_start(upload, 0, FROM_FLASH);
    }
    if (found != FLASH_NOTHING) {
        say(found == FLASH_UNUSABLE ? BAD_FLASH : OTHER_VERSION);
    }
}

/* `reason` says why the last firmware was refused, or is NULL. */
ENTRY_POINT _Noreturn void boot(const char *reason, enum sender sender) {
    if (reason != NULL) {
        say(sender == FROM_FLASH ? REFUSED_FROM_FLASH : REFUSED_FROM_UART);
        say(reason);
        say("\n");
    }
    struct upload upload;
    upload.len = 0;
    /* The flash gets one try, until a host has come and gone. */
    for (uint32_t unanswered = sender == FROM_FLASH ? REQUESTS_BEFORE_FLASH : 0;;) {
        if (host_answers()) {
            serve(&upload);
            upload_abandon(&upload, FROM_UART);
            unanswered = 0;
        } else if (++unanswered == REQUESTS_BEFORE_FLASH) {
            try_flash(&upload);
            upload_abandon(&upload, FROM_FLASH);
        }
    }
}
