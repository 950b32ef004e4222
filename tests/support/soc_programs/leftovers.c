/* Sends three bytes: how many words in the stack's view of RAM are marked, whether a register is,
 * and the flash's pins. It then sets all these, and enters the boot ROM as `exit` does on a board.
 */
#include "board.h"
#include "boards/litex/csr.h"

#define MARK 0x5EC2E7A5U
#define UNUSED_RAM 0x4800
#define WORDS 128
#define SELECT 4U

int main(void) {
    uint32_t kept;
    __asm__ volatile("mv %0, t6" : "=r"(kept));
    uint8_t found[] = {0, kept == MARK, (uint8_t)CSR(FLASH_DRIVE)};
    volatile uint32_t *const words = (uint32_t *)(LITEPQC_STACK_WINDOW + UNUSED_RAM);
    for (size_t i = 0; i < WORDS; i++) {
        found[0] = (uint8_t)(found[0] + (words[i] == MARK));
        words[i] = MARK;
    }
    board_write(found, sizeof found);
    (void)board_read(BOARD_FOREVER);
    CSR(FLASH_DRIVE) = SELECT;
    __asm__ volatile("mv t6, %0; jr %1" : : "r"(MARK), "r"(ROM_BASE) : "t6");
    __builtin_unreachable();
}
