"""A user's program on a board: this answers the calls of sw/firmware/run/port.c."""

import os
import secrets
import selectors
import struct
import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from litepqc._base import paths
from litepqc._build import programs
from litepqc._device import serial_boot
from litepqc._device.frames import Message, Receiver, frame
from litepqc._device.messages import Constant, Field, Kind
from litepqc._device.serial_port import SerialTransport
from litepqc._device.targets import SOFTWARE
from litepqc._device.transports import LinkError, ready

_OFFSETS = 1 << 32
# A program repeats a call twice a second.
_MOST_REPEATS = 60


def build(sources: Iterable[Path], backend: int, *, engine_only: bool = False) -> Path:
    folder = paths.FIRMWARE / "run"
    whole = [*sources, folder / "port.c", folder / "frames.c"]
    if engine_only:
        return programs.engine_only(whole)
    # A board always has its engine, so for software the library is built not to look for it.
    flags = ["-ULPQC_ENGINE"] if backend == SOFTWARE else []
    return programs.firmware(whole, "soc", flags=flags)


def run(image: Path, name: str) -> int:
    """Run what `build` gave with our standard input and output, and return its exit status."""
    with closing(SerialTransport(name)) as port:
        serial_boot.load(port, image.read_bytes())
        host, receiver, sequence, repeats = _Host(), Receiver(), None, 0
        while host.status is None:
            messages = list(receiver.feed(port.receive(port.patience)))
            if receiver.heard_boot_rom:
                words = receiver.last_words()
                raise LinkError(
                    f"{name}: the program gave no exit status: {words or 'the board was reset'}"
                )
            # Only the last call still waits for its reply.
            if calls := [item for item in messages if item and item.kind == Kind.CALL]:
                call = calls[-1]
                outputs = tuple((Field.DATA, data) for data in host.answer(call))
                port.send(frame(Message(Kind.REPLY, call.sequence, outputs).pack()))
                if call.sequence != sequence:
                    sequence, repeats = call.sequence, 0
            repeats += bool(messages)
            if repeats > _MOST_REPEATS:
                raise LinkError(f"{name}: the line is too noisy to go on with the program")
        return host.status


class _Host:
    """A call that is repeated has no further effect."""

    def __init__(self) -> None:
        self.status: int | None = None
        self._written = self._read = 0
        self._unread = b""

    def answer(self, call: Message) -> list[bytes]:
        number, data = call.values(Field.DATA)
        value = int.from_bytes(number, "little")
        match call.values(Field.OPERATION):
            case [b"write"]:
                self._write(value, data)
            case [b"read"]:
                return self._input(value, *struct.unpack("<2I", data))
            case [b"seed"]:
                return [secrets.token_bytes(Constant.SEED_LEN)]
            case [b"exit"]:
                self.status = value
        return []

    def _write(self, offset: int, data: bytes) -> None:
        new = data[(self._written - offset) % _OFFSETS :]
        sys.stdout.buffer.write(new)
        sys.stdout.buffer.flush()
        self._written += len(new)

    def _input(self, offset: int, most: int, milliseconds: int) -> list[bytes]:
        """The bytes from `offset`, which may be none yet. At the input's end there is no string."""
        self._unread, self._read = self._unread[(offset - self._read) % _OFFSETS :], offset
        source = sys.stdin.fileno()
        if not self._unread and ready(source, selectors.EVENT_READ, milliseconds / 1000):
            self._unread = os.read(source, most)
            if not self._unread:
                return []
        return [self._unread]
