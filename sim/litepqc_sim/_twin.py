"""The engine's software twin: what rtl/instructions.toml says, one instruction at a time.

It has no clock, and its queue never fills. An instruction whose result is left open raises
UndefinedError and changes nothing. This file is the sequencer, on top of the datapath.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from litepqc._catalog.engines import Shape
from litepqc._catalog.instructions import Instruction, decode, encode, words_of
from litepqc._catalog.interface import (
    ARGUMENT_SHIFT,
    ARGUMENTS,
    BUILT_IN_ONLY,
    LOADED,
    MASKED_ONLY,
    PROGRAM_ONLY,
    QUEUE_ONLY,
    Error,
    Opcode,
    Result,
)
from litepqc_sim._built_in import built_in
from litepqc_sim._twin_bus import Bus
from litepqc_sim._twin_errors import RefusedError, require
from litepqc_sim._twin_masking import SharedDatapath


def _decoded(words: Sequence[int], refused: Iterable[Opcode]) -> Instruction:
    try:
        instruction = decode(words)
    except ValueError:
        raise RefusedError(Error.OPCODE) from None
    require(instruction.opcode not in refused, Error.OPCODE)
    return instruction


class Twin(SharedDatapath):
    """An engine just after reset, whose bus has `memory` at the address `base`."""

    def __init__(
        self, shape: Shape, memory: bytearray, base: int = 0, *, secret: bytes = bytes(32)
    ) -> None:
        super().__init__(shape, Bus(memory, base), secret)
        self.memory, self.base = memory, base
        self.programs = built_in(shape.serial).present(shape)
        self.loaded: list[int] = []
        self.addresses, self.lengths = [0] * ARGUMENTS, [0] * ARGUMENTS
        self.error = Error.NONE
        self.result: int = Result.NONE
        self.attempts = 0
        self._queue: list[int] = []

    def send(self, words: Iterable[int]) -> None:
        """Queue the words of instructions. While an error stands, they are dropped."""
        for word in words:
            if self.error:
                return
            self._queue.append(word)
            if len(self._queue) == words_of(self._queue[0]):
                whole, self._queue = self._queue, []
                try:
                    self._queued(_decoded(whole, PROGRAM_ONLY | BUILT_IN_ONLY))
                except RefusedError as refusal:
                    self._fail(refusal.code)

    def load(self, words: Iterable[int]) -> None:
        """Take writes to PROGRAM."""
        self.loaded += words
        if len(self.loaded) > self.shape.program_words:
            del self.loaded[self.shape.program_words :]
            self._fail(Error.OVERFLOW)

    def run(self, number: int, arguments: Iterable[tuple[int, int]] = ()) -> None:
        """Write the address and the length of each argument, and queue a RUN."""
        for i, (address, length) in enumerate(arguments):
            self.addresses[i], self.lengths[i] = address, 0 if self.error else length
        self.send(encode(Opcode.RUN, number=number))

    def lock(self, first: int, last: int) -> None:
        """Write the window's registers, and LOCK."""
        if self.bus.window is None:
            self.bus.window = range(first & ~3, (last | 3) + 1)
        else:
            self._fail(Error.REGISTER)

    def _fail(self, error: Error) -> None:
        self.error, self.result = self.error or error, Result.NONE
        self.masks = None
        self.lengths = [0] * ARGUMENTS

    def _queued(self, instruction: Instruction) -> None:
        operands = instruction.operands
        require(self.shape.shares == 2 or instruction.opcode not in MASKED_ONLY, Error.OPCODE)
        require(not operands.get("whole") and not operands.get("counted"), Error.OPERAND)
        if instruction.opcode is not Opcode.RUN:
            self.execute(instruction)
            return
        number, self.result = operands["number"], Result.NONE
        words, refused = built_in(self.shape.serial).words(number, self.shape), QUEUE_ONLY
        if number == LOADED:
            words, refused = self.loaded, QUEUE_ONLY | BUILT_IN_ONLY
        self.flags = self.modulus = self.reciprocal = 0
        self.bus.arguments = list(zip(self.addresses, self.lengths, strict=True))
        try:
            self.result = self._run(words, refused)
        finally:
            self.execute(Instruction(Opcode.WIPE, {}))
            self.flags = self.modulus = self.reciprocal = 0
            self.bus.arguments, self.lengths = (), [0] * ARGUMENTS

    def _run(self, words: Sequence[int], refused: set[Opcode]) -> int:
        position, counter, self.attempts = 0, 0, 1
        while True:
            require(0 <= position < len(words), Error.PROGRAM)
            start, position = position, position + words_of(words[position])
            require(position <= len(words), Error.PROGRAM)
            instruction = _decoded(words[start:position], refused)
            o = instruction.operands
            match instruction.opcode:
                case Opcode.STOP:
                    if self.flags & o["mask"] or not o["mask"]:
                        return o["result"]
                case Opcode.RETRY:
                    if self.flags & o["mask"]:
                        if self.attempts >= o["limit"]:
                            return o["result"]
                        self.flags &= ~o["mask"]
                        self.attempts += 1
                        position, counter = position - o["distance"], counter + o["step"]
                case Opcode.SKIP:
                    position += o["distance"] * (bool(self.lengths[o["argument"]]) == o["given"])
                case Opcode.ABSORB | Opcode.MASKED_ABSORB:
                    self.execute(replace(instruction, operands=o | self._filled_in(o, counter)))
                case _:
                    self.execute(instruction)

    def _filled_in(self, o: dict[str, int], counter: int) -> dict[str, int]:
        """What WHOLE and COUNTED make of an ABSORB's operands."""
        filled = {"tail": o["tail"] & ~0xFFFF | (o["tail"] + counter * o["counted"]) & 0xFFFF}
        if o.get("whole"):
            require(not self.bus.is_scratch(o["address"]), Error.OPERAND)
            filled["length"] = self.lengths[o["address"] >> ARGUMENT_SHIFT]
        return filled
