"""The engine's RTL, with each answer remembered.

Most trials make the same accesses to the engine. So its state is named by the accesses since the
last ZEROIZE, and the RTL runs only for a sequence that it has not seen.
"""

from typing import NamedTuple

from litepqc._catalog.boot_image import LOAD_ADDRESS
from litepqc._catalog.instructions import pack, unpack
from litepqc._catalog.interface import Register
from litepqc_sim._native import Engine

Buffers = tuple[tuple[int, bytes], ...]
"""Places in `Memory`, with their contents."""

ROM_BYTES = 8 * 1024
RAM_BYTES = 16 * 1024
Memory = bytearray
"""The ROM, and then the RAM."""

_ARGUMENTS = 8
_WHOLE_WORD = 15
_ZEROIZE = pack(Register.CONTROL, zeroize=1)
_POLL_CYCLES, _PATIENCE_CYCLES = 32, 60_000


class Access(NamedTuple):
    register: int
    value: int | None = None
    """None for a read."""
    select: int = _WHOLE_WORD
    buffers: Buffers = ()
    """What the arguments hold when an instruction is written."""


History = tuple[Access, ...]
_POLL = Access(Register.STATUS)


class Answer(NamedTuple):
    word: int | None
    """None if the engine stays busy for good."""
    written: Buffers


def _is_address(register: int) -> bool:
    return 0 <= register - Register.ADDRESS < _ARGUMENTS


def _place(address: int) -> int:
    """Of a bus address in `Memory`, or past its end."""
    if address < ROM_BYTES:
        return address
    inside = 0 <= address - LOAD_ADDRESS < RAM_BYTES
    return ROM_BYTES + (address - LOAD_ADDRESS if inside else RAM_BYTES)


def after_write(history: History, access: Access, memory: Memory) -> History:
    if access == Access(Register.CONTROL, _ZEROIZE):
        return ()
    if access.register == Register.INSTRUCTION:
        words = {each.register: each.value or 0 for each in history}
        spans = (
            (_place(words.get(Register.ADDRESS + i, 0)), words.get(Register.LENGTH + i, 0))
            for i in range(_ARGUMENTS)
        )
        buffers = tuple((at, bytes(memory[at : at + length])) for at, length in spans)
        access = access._replace(buffers=buffers)
    return (*history, access)


class RememberedEngine:
    def __init__(self) -> None:
        self._rtl = Engine()
        self._memory = Memory(ROM_BYTES + RAM_BYTES)
        self._base = self._rtl.map(self._memory, LOAD_ADDRESS - ROM_BYTES)
        self._answers: dict[History, Answer] = {}
        self._done: History = ()
        self._buffers: Buffers = ()
        self._word = 0

    def answer(self, history: History) -> Answer:
        """To the read that ends `history`."""
        if history not in self._answers:
            if history[: len(self._done)] != self._done:
                self._rtl.write(Register.CONTROL, _ZEROIZE)
                self._rtl.wait()
                self._done, self._buffers = (), ()
            ended = all(self._perform(access) for access in history[len(self._done) :])
            now = ((at, bytes(self._memory[at : at + len(was)])) for at, was in self._buffers)
            written = tuple(set(now) - set(self._buffers))
            self._answers[history] = Answer(self._word if ended else None, written)
        return self._answers[history]

    def _perform(self, access: Access) -> bool:
        polls_again = access == _POLL and self._done[-1:] == (_POLL,)
        self._done += (access,)
        if polls_again and unpack(Register.STATUS, self._word)["busy"]:
            return self._await_change()
        if access.value is None:
            self._word = self._rtl.read(access.register)
            return True
        self._buffers = access.buffers or self._buffers
        for at, data in access.buffers:
            self._memory[at : at + len(data)] = data
        value = self._base + _place(access.value) if _is_address(access.register) else access.value
        self._rtl.write(access.register, value, access.select)
        return True

    def _await_change(self) -> bool:
        """The polls that would read the same word are left out."""
        before = self._word
        for _ in range(_PATIENCE_CYCLES // _POLL_CYCLES):
            self._rtl.run(_POLL_CYCLES)
            self._word = self._rtl.read(Register.STATUS)
            if self._word != before:
                return True
        return False
