"""The numbers of the link protocol. tools/generate_link.py writes them for C and the manual.

A released number never changes its meaning. New ones may be added.
"""

from enum import IntEnum
from typing import Self


class Numbers(IntEnum):
    """Numbers that each carry their meaning."""

    meaning: str

    def __new__(cls, value: int, meaning: str = "") -> Self:
        member = int.__new__(cls, value)
        member._value_, member.meaning = value, meaning
        return member


class Constant(Numbers):
    VERSION = 1, "the version of the protocol"
    MOST_STRINGS = 16, "the most inputs of a call, and the most outputs"
    MOST_STATES = 4, "the most states that a device keeps at once"
    GAP_MS = 500, "the pause in a frame, in milliseconds, after which a device drops it"
    SEED_LEN = 32, "the bytes of a SEED"
    BRIEF_START = 2, "the simulator's --argument with which the self-test is of SHAKE alone"


class Byte(Numbers):
    START = 0xF5, "starts a frame, and abandons one that has not ended"
    END = 0xF6, "ends a frame"
    ESCAPE = 0xF7, "the next byte is data, XORed with FLIP"
    FLIP = 0x20, "what an escaped byte is XORed with"


class Kind(Numbers):
    HELLO = 1, "asks what the device serves, and wipes every state"
    CALL = 2, "asks for one operation of one algorithm"
    REPLY = 128, "answers the request with the same sequence number"


class Field(Numbers):
    ALGORITHM = 1, "text: an algorithm's name"
    OPERATION = 2, "text: an operation's name"
    DATA = 3, "bytes: the next input of a call, or its next output"
    RANDOM = 4, "bytes: exactly what the library's random source gives, in order"
    BACKEND = 5, "number: the `lpqc_backend` that is demanded, or that was used"
    STATE = 6, "number: the token of a state that the device keeps"
    STACK = 7, "number: the bytes of stack to watch, or the bytes that were used"
    CYCLES = 8, "64-bit number: the cycles that the library call took"
    TEXT = 9, "text: the cause of a failure, for people"
    CAPACITY = 10, "number: the bytes that a request and its outputs may take together"
    SEED = 11, "bytes: the host's secret, which the device mixes with its noise source"
    SOURCE_ALONE = 12, "empty: tells the device to draw from its noise source with no SEED"
    IMAGE = 13, "two numbers: the length and the CRC-32 of the firmware, as it found itself"
    INSTRUCTIONS = 14, "64-bit number: the instructions that the library call took, if counted"
    WORKSPACE = 15, "number: the bytes of workspace and context that a Cortex-M4 used"


class Status(Numbers):
    """Statuses 1 to 255 are the library's lpqc_status."""

    OK = 0, "success"
    DAMAGED = 256, "the frame was damaged"
    TRUNCATED = 257, "the frame stopped before its end"
    TOO_LONG = 258, "the request is longer than the device's buffer"
    WRONG_VERSION = 259, "the device speaks another version of the link protocol"
    UNKNOWN_KIND = 260, "the device does not know this kind of request"
    MALFORMED = 261, "a field of the request is malformed or repeated"
    UNKNOWN_FIELD = 262, "the device does not know a field of the request"
    UNKNOWN_ALGORITHM = 263, "the firmware does not have this algorithm"
    UNKNOWN_OPERATION = 264, "the algorithm does not have this operation"
    WRONG_INPUTS = 265, "the inputs are not the ones that this operation takes"
    NO_ROOM = 266, "the outputs do not fit the device's buffer"
    STATE_LOST = 267, "the state is gone, after a reset or a lost reply; start again"
    SELF_TEST = 268, "the self-test failed, and the device refuses all work until a reset"


class LibraryStatus(IntEnum):
    """The values of lpqc_status that the host tells apart."""

    ARGUMENT = 1
    LENGTH = 2
    PUBLIC_KEY = 3
    SECRET_KEY = 4
    SIGNATURE = 5
    MESSAGE = 13
    NOT_YET = 15
    OTHER_DEVICE = 25
