/* Generated from rtl/registers.toml and rtl/instructions.toml by `make generate`. */
#ifndef LPQC_REGISTERS_H
#define LPQC_REGISTERS_H

#define ENGINE_ID 0x4C505102U
#define ENGINE_GRANULE 0x20U
#define ENGINE_QUEUE_WORDS 0x200U
#define ENGINE_STATE_BYTES 0xC8U
#define ENGINE_ARGUMENTS 0x8U
#define ENGINE_SCRATCH_BYTES 0x400U
#define ENGINE_SCRATCH 0x80000000U
#define ENGINE_ARGUMENT_SHIFT 0x1CU
#define ENGINE_LOADED 0xFFU

#define REG_ID 0U

#define REG_CAPABILITY 1U
#define CAPABILITY_LANES(word) (((word) >> 0) & 0xFU)
#define CAPABILITY_WIDTH(word) (((word) >> 8) & 0x3FU)
#define CAPABILITY_COEFFICIENTS(word) (((word) >> 16) & 0x1FU)
#define CAPABILITY_TWIDDLES(word) (((word) >> 24) & 0xFU)
#define CAPABILITY_PROGRAM_WORDS(word) (((word) >> 28) & 0xFU)

#define REG_STATUS 2U
#define STATUS_BUSY (1U << 0)
#define STATUS_UNFILLED (1U << 1)
#define STATUS_RESULT(word) (((word) >> 4) & 0xFU)
#define STATUS_ERROR(word) (((word) >> 8) & 0xFU)
#define STATUS_FREE(word) (((word) >> 16) & 0x3FFU)

#define REG_CONTROL 3U
#define CONTROL_ZEROIZE (1U << 0)
#define CONTROL_CLEAR_ERROR (1U << 1)
#define CONTROL_CLEAR_FLAGS (1U << 2)
#define CONTROL_CLEAR_COUNTERS (1U << 3)
#define CONTROL_CLEAR_PROGRAM (1U << 4)

#define REG_FLAGS 4U

#define REG_INTERRUPT 5U
#define INTERRUPT_IDLE (1U << 0)
#define INTERRUPT_ERROR (1U << 1)

#define REG_TAG 6U

#define REG_PROGRAMS 7U

#define REG_BUSY_SPONGE 8U

#define REG_BUSY_CODEC 9U

#define REG_BUSY_LANES 10U

#define REG_BUSY_BUS 11U

#define REG_ATTEMPTS 12U

#define REG_PROGRAM 13U

#define REG_INSTRUCTION 16U

#define REG_OPERAND 17U

#define REG_ADDRESS(i) (32U + (i))

#define REG_LENGTH(i) (40U + (i))

#define ERROR_OPCODE 1U
#define ERROR_OPERAND 2U
#define ERROR_RANGE 3U
#define ERROR_OVERFLOW 4U
#define ERROR_BUS 5U
#define ERROR_SHORT 6U
#define ERROR_REGISTER 7U
#define ERROR_PROGRAM 8U
#define ERROR_ARGUMENT 9U

#define RESULT_DONE 1U
#define RESULT_PUBLIC_KEY 2U
#define RESULT_SECRET_KEY 3U
#define RESULT_SIGNATURE 4U

#endif
