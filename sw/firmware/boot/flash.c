/* At FLASH_OFFSET are four little-endian words (magic, version, length, the image's CRC-32) and
 * the image. SPI is in mode 0, and a bit takes several CPU cycles, which any flash can follow. */
#include "flash.h"

#include "boards/litex/csr.h"

#define CLOCK 2U
#define SELECT 4U
#define READ_COMMAND 0x03U
#define CRC_POLYNOMIAL 0xEDB88320U /* zlib's */

/* Sends the top `bits` of `out`, and returns as many. */
static uint32_t exchange(uint32_t out, unsigned bits) {
    uint32_t in = 0;
    for (; bits > 0; bits--, out <<= 1) {
        CSR(FLASH_DRIVE) = SELECT | out >> 31;
        CSR(FLASH_DRIVE) = SELECT | out >> 31 | CLOCK;
        in = in << 1 | CSR(FLASH_SENSE); /* It holds until the clock falls. */
    }
    return in;
}

static uint32_t read_word(void) {
    uint32_t word = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        word |= exchange(0, 8) << shift;
    }
    return word;
}

static enum flash_contents read_record(struct upload *upload, size_t room) {
    if (read_word() != FLASH_MAGIC) {
        return FLASH_NOTHING;
    }
    const uint32_t version = read_word();
    const uint32_t length = read_word();
    const uint32_t stored_crc = read_word();
    if (version != FLASH_VERSION) {
        return FLASH_OTHER_VERSION;
    }
    if (length == 0 || length > room) {
        return FLASH_UNUSABLE;
    }
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < length; i++) {
        const uint8_t byte = (uint8_t)exchange(0, 8);
        upload_put(upload, i, byte);
        crc ^= byte;
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (CRC_POLYNOMIAL & -(crc & 1));
        }
    }
    return ~crc == stored_crc ? FLASH_FIRMWARE : FLASH_UNUSABLE;
}

enum flash_contents flash_load(struct upload *upload, size_t room) {
    exchange(READ_COMMAND << 24 | FLASH_OFFSET, 32);
    const enum flash_contents found = read_record(upload, room);
    CSR(FLASH_DRIVE) = SELECT;
    CSR(FLASH_DRIVE) = 0;
    return found;
}
