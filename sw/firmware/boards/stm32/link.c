/* The link on USART2, by polling. No interrupt is ever enabled, so none disturbs a count. */
#include "board.h"
#include "stm32.h"

#define BAUD_RATE 921600U /* The common CP2102 adapter has no rate of 1 Mbaud. */

#define USART_SR REGISTER(0x40004400U)
#define USART_DR REGISTER(0x40004404U)
#define USART_BRR REGISTER(0x40004408U)
#define USART_CR1 REGISTER(0x4000440CU)
#define SR_RXNE (1U << 5)
#define SR_TC (1U << 6)
#define SR_TXE (1U << 7)
#define CR1_RE (1U << 2)
#define CR1_TE (1U << 3)
#define CR1_UE (1U << 13)

#define SYST_CSR REGISTER(0xE000E010U)
#define SYST_RVR REGISTER(0xE000E014U)
#define SYST_CVR REGISTER(0xE000E018U)
#define CSR_ENABLE (1U << 0)
#define CSR_CPU_CLOCK (1U << 2)
#define CSR_COUNTFLAG (1U << 16) /* cleared by a read, or by a write to CVR */

#define AIRCR REGISTER(0xE000ED0CU)
#define AIRCR_RESET 0x05FA0004U

void stm32_start_link(uint32_t clock_hz) {
    SYST_RVR = clock_hz / 1000 - 1;
    SYST_CSR = CSR_ENABLE | CSR_CPU_CLOCK;
    USART_BRR = clock_hz / BAUD_RATE;
    USART_CR1 = CR1_UE | CR1_TE | CR1_RE;
}

int board_read(uint32_t timeout_ms) {
    SYST_CVR = 0;
    while (!(USART_SR & SR_RXNE)) {
        if (timeout_ms == 0) {
            return BOARD_TIMEOUT;
        }
        if (SYST_CSR & CSR_COUNTFLAG) {
            timeout_ms -= timeout_ms != BOARD_FOREVER;
            (void)board_cycles(); /* so that it sees each wrap of its counter */
        }
    }
    return (uint8_t)USART_DR; /* After the read of SR, this clears an overrun too. */
}

void board_write(const void *data, size_t length) {
    const uint8_t *bytes = data;
    for (size_t i = 0; i < length; i++) {
        while (!(USART_SR & SR_TXE)) {
        }
        USART_DR = bytes[i];
    }
}

_Noreturn void board_exit(int status) {
    (void)status;
    while (!(USART_SR & SR_TC)) {
    }
    AIRCR = AIRCR_RESET;
    for (;;) {
    }
}

uint64_t board_instructions(void) {
    return 0;
}

uint32_t board_argument(void) {
    return 0;
}
