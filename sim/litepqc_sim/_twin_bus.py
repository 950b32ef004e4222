"""The bytes that the twin's instructions reach: memory, or a program's arguments and scratch."""

from collections.abc import Sequence

from litepqc._catalog.interface import ARGUMENT_SHIFT, ARGUMENTS, SCRATCH, SCRATCH_BYTES, Error
from litepqc_sim._twin_errors import require


class Bus:
    def __init__(self, memory: bytearray, base: int) -> None:
        self.memory, self.base = memory, base
        self.scratch = bytearray(SCRATCH_BYTES)
        self.arguments: Sequence[
            tuple[int, int]
        ] = ()  # addresses and lengths, while a program runs
        self.window: range | None = None  # the addresses that it is locked to

    def is_scratch(self, address: int) -> bool:
        return bool(self.arguments) and address >= SCRATCH

    def check(self, address: int, length: int) -> tuple[bytearray, slice]:
        """Where these bytes are."""
        if self.is_scratch(address):
            require(address + length <= SCRATCH + SCRATCH_BYTES, Error.ARGUMENT)
            return self.scratch, slice(address - SCRATCH, address - SCRATCH + length)
        if self.arguments:
            number, offset = divmod(address, 1 << ARGUMENT_SHIFT)
            start, limit = self.arguments[number % ARGUMENTS]
            require(offset + length <= limit, Error.ARGUMENT)
            address = start + offset
        if length and self.window is not None:
            require(address in self.window and address + length - 1 in self.window, Error.WINDOW)
        start = address - self.base
        require(length == 0 or 0 <= start <= len(self.memory) - length, Error.BUS)
        return self.memory, slice(start, start + length)

    def read(self, address: int, length: int) -> bytes:
        memory, part = self.check(address, length)
        return bytes(memory[part])

    def write(self, address: int, data: bytes) -> None:
        memory, part = self.check(address, len(data))
        memory[part] = data
