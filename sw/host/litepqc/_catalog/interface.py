"""Generated from rtl/registers.toml and rtl/instructions.toml by `make generate`."""

from enum import IntEnum

ID = 0x4C505102
GRANULE = 0x20
QUEUE_WORDS = 0x200
STATE_BYTES = 0xC8
ARGUMENTS = 0x8
SCRATCH_BYTES = 0x400
SCRATCH = 0x80000000
ARGUMENT_SHIFT = 0x1C
MASKED = 0x20
SEALED = 0x40
LOADED = 0xFF
OPCODE_BITS = 6


class Register(IntEnum):
    ID = 0
    CAPABILITY = 1
    STATUS = 2
    CONTROL = 3
    FLAGS = 4
    INTERRUPT = 5
    TAG = 6
    PROGRAMS = 7
    BUSY_SPONGE = 8
    BUSY_CODEC = 9
    BUSY_LANES = 10
    BUSY_BUS = 11
    ATTEMPTS = 12
    PROGRAM = 13
    WINDOW_FIRST = 14
    WINDOW_LAST = 15
    INSTRUCTION = 16
    OPERAND = 17
    ADDRESS = 32
    LENGTH = 40


class Opcode(IntEnum):
    RING = 1
    WIPE = 2
    ABSORB = 8
    SQUEEZE = 9
    LOAD = 10
    STORE = 11
    BLANK = 12
    DECODE = 16
    SAMPLE = 17
    ENCODE = 18
    FEED = 19
    NTT = 24
    MULTIPLY = 25
    SCALE = 26
    ADD = 27
    ROUND = 28
    TEST = 29
    COPY = 32
    SELECT = 33
    PACK = 34
    UNPACK = 35
    BALL = 36
    MASKED_ABSORB = 38
    MASKED_SQUEEZE = 39
    MASKED_XOR = 40
    MASKED_AND = 41
    MASKED_ADD = 42
    MASKED_TEST = 43
    MASKED_SIFT = 44
    VERDICT = 45
    RANDOM = 46
    SECRET = 47
    RUN = 48
    STOP = 49
    RETRY = 50
    SKIP = 51


class Error(IntEnum):
    NONE = 0
    OPCODE = 1
    OPERAND = 2
    RANGE = 3
    OVERFLOW = 4
    BUS = 5
    SHORT = 6
    REGISTER = 7
    PROGRAM = 8
    ARGUMENT = 9
    UNSEEDED = 10
    FAULT = 11
    WINDOW = 12
    NO_SECRET = 13


class Result(IntEnum):
    NONE = 0
    DONE = 1
    PUBLIC_KEY = 2
    SECRET_KEY = 3
    SIGNATURE = 4
    SEALED_KEY = 6
    FAULT = 8


# The lowest bit and the width of each field.
FIELDS: dict[Register, dict[str, tuple[int, int]]] = {
    Register.CAPABILITY: {
        "lanes": (0, 4),
        "masked": (4, 1),
        "width": (8, 6),
        "coefficients": (16, 5),
        "twiddles": (24, 4),
        "program_words": (28, 4),
    },
    Register.STATUS: {
        "busy": (0, 1),
        "unfilled": (1, 1),
        "locked": (2, 1),
        "result": (4, 4),
        "error": (8, 4),
        "free": (16, 10),
    },
    Register.CONTROL: {
        "zeroize": (0, 1),
        "clear_error": (1, 1),
        "clear_flags": (2, 1),
        "clear_counters": (3, 1),
        "clear_program": (4, 1),
        "lock": (5, 1),
    },
    Register.INTERRUPT: {
        "idle": (0, 1),
        "error": (1, 1),
    },
}
# The same for operands, with an instruction's words as one little-endian number.
OPERANDS: dict[Opcode, dict[str, tuple[int, int]]] = {
    Opcode.RING: {
        "modulus": (32, 32),
        "reciprocal": (64, 32),
    },
    Opcode.WIPE: {},
    Opcode.ABSORB: {
        "start": (6, 1),
        "finish": (7, 1),
        "tail_bytes": (8, 3),
        "rate": (11, 5),
        "whole": (16, 1),
        "counted": (17, 1),
        "suffix": (18, 8),
        "address": (32, 32),
        "length": (64, 32),
        "tail": (96, 32),
    },
    Opcode.SQUEEZE: {
        "compare": (8, 1),
        "flag": (14, 2),
        "address": (32, 32),
        "length": (64, 32),
    },
    Opcode.LOAD: {
        "rate": (11, 5),
        "position": (18, 8),
        "address": (32, 32),
    },
    Opcode.STORE: {
        "address": (32, 32),
    },
    Opcode.BLANK: {
        "flag": (14, 2),
        "address": (32, 32),
        "length": (64, 32),
    },
    Opcode.DECODE: {
        "negate": (6, 1),
        "flip": (7, 1),
        "binomial": (8, 1),
        "reject": (9, 1),
        "check": (10, 1),
        "resume": (11, 1),
        "partial": (12, 1),
        "to_table": (13, 1),
        "flag": (14, 2),
        "bits": (17, 6),
        "share": (23, 2),
        "stride": (25, 6),
        "d": (32, 10),
        "count": (53, 11),
        "length": (64, 32),
        "offset": (96, 32),
        "bound": (128, 32),
        "address": (160, 32),
    },
    Opcode.SAMPLE: {
        "negate": (6, 1),
        "flip": (7, 1),
        "binomial": (8, 1),
        "reject": (9, 1),
        "check": (10, 1),
        "resume": (11, 1),
        "partial": (12, 1),
        "to_table": (13, 1),
        "flag": (14, 2),
        "bits": (17, 6),
        "share": (23, 2),
        "stride": (25, 6),
        "d": (32, 10),
        "count": (53, 11),
        "length": (64, 32),
        "offset": (96, 32),
        "bound": (128, 32),
    },
    Opcode.ENCODE: {
        "negate": (6, 1),
        "flip": (7, 1),
        "compare": (8, 1),
        "flag": (14, 2),
        "bits": (17, 6),
        "share": (23, 2),
        "a": (42, 10),
        "count": (53, 11),
        "address": (64, 32),
        "offset": (96, 32),
    },
    Opcode.FEED: {
        "negate": (6, 1),
        "flip": (7, 1),
        "bits": (17, 6),
        "a": (42, 10),
        "count": (53, 11),
        "offset": (64, 32),
    },
    Opcode.NTT: {
        "inverse": (6, 1),
        "built_in": (11, 1),
        "layers": (12, 4),
        "count": (21, 11),
        "d": (32, 10),
        "a": (42, 10),
        "b": (52, 10),
        "root": (64, 12),
    },
    Opcode.MULTIPLY: {
        "accumulate": (6, 1),
        "subtract": (7, 1),
        "pairs": (8, 1),
        "swap": (9, 1),
        "from_table": (10, 1),
        "built_in": (11, 1),
        "count": (21, 11),
        "d": (32, 10),
        "a": (42, 10),
        "b": (52, 10),
    },
    Opcode.SCALE: {
        "once": (12, 1),
        "count": (21, 11),
        "d": (32, 10),
        "a": (42, 10),
        "factor": (64, 32),
        "offset": (96, 32),
    },
    Opcode.ADD: {
        "subtract": (7, 1),
        "once": (12, 1),
        "count": (21, 11),
        "d": (32, 10),
        "a": (42, 10),
        "b": (52, 10),
        "factor": (64, 32),
    },
    Opcode.ROUND: {
        "shift": (6, 6),
        "once": (12, 1),
        "count": (21, 11),
        "d": (32, 10),
        "a": (42, 10),
        "factor": (64, 32),
        "offset": (96, 32),
        "bias": (128, 32),
    },
    Opcode.TEST: {
        "shift": (6, 6),
        "flag": (14, 2),
        "count": (21, 11),
        "a": (42, 10),
        "factor": (64, 32),
        "offset": (96, 32),
        "bias": (128, 32),
    },
    Opcode.COPY: {
        "address": (32, 32),
        "length": (64, 32),
        "target": (96, 32),
    },
    Opcode.SELECT: {
        "flag": (14, 2),
        "address": (32, 32),
        "length": (64, 32),
        "target": (96, 32),
        "other": (128, 32),
    },
    Opcode.PACK: {
        "most": (6, 8),
        "flag": (14, 2),
        "maps": (16, 4),
        "address": (32, 32),
        "target": (64, 32),
    },
    Opcode.UNPACK: {
        "most": (6, 8),
        "flag": (14, 2),
        "maps": (16, 4),
        "address": (32, 32),
        "target": (64, 32),
    },
    Opcode.BALL: {
        "weight": (6, 7),
        "address": (32, 32),
        "length": (64, 32),
    },
    Opcode.MASKED_ABSORB: {
        "start": (6, 1),
        "finish": (7, 1),
        "tail_bytes": (8, 3),
        "rate": (11, 5),
        "half_a": (16, 1),
        "counted": (17, 1),
        "suffix": (18, 8),
        "bits": (32, 6),
        "a": (42, 10),
        "count": (53, 11),
        "shift_a": (64, 5),
        "tail": (96, 32),
    },
    Opcode.MASKED_SQUEEZE: {
        "bits": (6, 6),
        "count": (21, 11),
        "d": (32, 10),
        "joined": (62, 2),
    },
    Opcode.MASKED_XOR: {
        "half_a": (6, 1),
        "half_b": (7, 1),
        "constant": (8, 1),
        "invert": (9, 1),
        "shift_a": (10, 5),
        "shift_b": (15, 5),
        "count": (21, 11),
        "d": (32, 10),
        "a": (42, 10),
        "b": (52, 10),
        "joined": (62, 2),
        "mask_a": (64, 32),
        "mask_b": (96, 32),
    },
    Opcode.MASKED_AND: {
        "half_a": (6, 1),
        "half_b": (7, 1),
        "constant": (8, 1),
        "invert": (9, 1),
        "shift_a": (10, 5),
        "shift_b": (15, 5),
        "count": (21, 11),
        "d": (32, 10),
        "a": (42, 10),
        "b": (52, 10),
        "joined": (62, 2),
        "mask_a": (64, 32),
        "mask_b": (96, 32),
    },
    Opcode.MASKED_ADD: {
        "half_a": (6, 1),
        "half_b": (7, 1),
        "constant": (8, 1),
        "invert": (9, 1),
        "shift_a": (10, 5),
        "shift_b": (15, 5),
        "count": (21, 11),
        "d": (32, 10),
        "a": (42, 10),
        "b": (52, 10),
        "joined": (62, 2),
        "mask_a": (64, 32),
        "mask_b": (96, 32),
    },
    Opcode.MASKED_TEST: {
        "half_a": (6, 1),
        "half_b": (7, 1),
        "constant": (8, 1),
        "invert": (9, 1),
        "shift_a": (10, 5),
        "shift_b": (15, 5),
        "count": (21, 11),
        "a": (42, 10),
        "b": (52, 10),
        "mask_a": (64, 32),
        "mask_b": (96, 32),
    },
    Opcode.MASKED_SIFT: {
        "half_a": (6, 1),
        "half_b": (7, 1),
        "constant": (8, 1),
        "invert": (9, 1),
        "shift_a": (10, 5),
        "shift_b": (15, 5),
        "count": (21, 11),
        "d": (32, 10),
        "a": (42, 10),
        "b": (52, 10),
        "mask_a": (64, 32),
        "mask_b": (96, 32),
    },
    Opcode.VERDICT: {
        "count": (21, 11),
        "d": (32, 10),
        "joined": (62, 2),
        "mask_a": (64, 32),
    },
    Opcode.RANDOM: {
        "both": (6, 1),
        "count": (21, 11),
        "d": (32, 10),
        "range": (64, 32),
    },
    Opcode.SECRET: {
        "d": (32, 10),
    },
    Opcode.RUN: {
        "number": (8, 8),
    },
    Opcode.STOP: {
        "mask": (8, 4),
        "result": (12, 4),
    },
    Opcode.RETRY: {
        "mask": (8, 4),
        "result": (12, 4),
        "distance": (18, 14),
        "step": (32, 6),
        "limit": (48, 10),
    },
    Opcode.SKIP: {
        "argument": (8, 3),
        "given": (11, 1),
        "distance": (18, 14),
    },
}

WORDS = {
    Opcode.RING: 3,
    Opcode.WIPE: 1,
    Opcode.ABSORB: 4,
    Opcode.SQUEEZE: 3,
    Opcode.LOAD: 2,
    Opcode.STORE: 2,
    Opcode.BLANK: 3,
    Opcode.DECODE: 6,
    Opcode.SAMPLE: 5,
    Opcode.ENCODE: 4,
    Opcode.FEED: 3,
    Opcode.NTT: 3,
    Opcode.MULTIPLY: 2,
    Opcode.SCALE: 4,
    Opcode.ADD: 3,
    Opcode.ROUND: 5,
    Opcode.TEST: 5,
    Opcode.COPY: 4,
    Opcode.SELECT: 5,
    Opcode.PACK: 3,
    Opcode.UNPACK: 3,
    Opcode.BALL: 3,
    Opcode.MASKED_ABSORB: 4,
    Opcode.MASKED_SQUEEZE: 2,
    Opcode.MASKED_XOR: 4,
    Opcode.MASKED_AND: 4,
    Opcode.MASKED_ADD: 4,
    Opcode.MASKED_TEST: 4,
    Opcode.MASKED_SIFT: 4,
    Opcode.VERDICT: 3,
    Opcode.RANDOM: 3,
    Opcode.SECRET: 2,
    Opcode.RUN: 1,
    Opcode.STOP: 1,
    Opcode.RETRY: 2,
    Opcode.SKIP: 1,
}
PROGRAM_ONLY = {
    Opcode.COPY,
    Opcode.SELECT,
    Opcode.PACK,
    Opcode.UNPACK,
    Opcode.STOP,
    Opcode.RETRY,
    Opcode.SKIP,
}
BUILT_IN_ONLY = {
    Opcode.SECRET,
}
QUEUE_ONLY = {
    Opcode.RUN,
}
MASKED_ONLY = {
    Opcode.MASKED_ABSORB,
    Opcode.MASKED_SQUEEZE,
    Opcode.MASKED_XOR,
    Opcode.MASKED_AND,
    Opcode.MASKED_ADD,
    Opcode.MASKED_TEST,
    Opcode.MASKED_SIFT,
    Opcode.VERDICT,
    Opcode.RANDOM,
    Opcode.SECRET,
}
