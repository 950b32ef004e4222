/* Asks the flash for its first four bytes, where the bitstream lies, and prints what comes. */
#include "board.h"
#include "boards/litex/csr.h"

#define CLOCK 2U
#define SELECT 4U

int main(void) {
    uint32_t bits = 0x03000000;
    for (int i = 0; i < 64; i++) {
        CSR(FLASH_DRIVE) = SELECT | bits >> 31;
        CSR(FLASH_DRIVE) = SELECT | bits >> 31 | CLOCK;
        bits = bits << 1 | CSR(FLASH_SENSE);
    }
    const uint8_t line[] = {(uint8_t)(bits >> 24), (uint8_t)(bits >> 16), (uint8_t)(bits >> 8),
                            (uint8_t)bits, '\n'};
    board_write(line, sizeof line);
    return board_read(BOARD_FOREVER);
}
