"""A board's serial port, as a transport."""

import errno
import os
import selectors
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import serial

from litepqc._device.transports import LinkError, ready

BAUD_RATE = 1_000_000
"""The SoC's."""

_BUSY = "another program is using it"
_CANNOT_OPEN = {
    errno.ENOENT: "there is no such port; is the board plugged in?",
    errno.EACCES: "permission denied; join the group that owns it, often with "
    "`sudo usermod -aG dialout $USER`, and log in again",
    errno.EBUSY: _BUSY,
    errno.EWOULDBLOCK: _BUSY,
}


@dataclass(frozen=True)
class Pace:
    """The seconds to wait at each attempt. docs/guides/board.md states them."""

    greeting: float
    """For firmware that may not be there to say what it is."""
    restart: float
    """For the boot ROM to answer."""
    reply: float
    gap: float


BOARD_PACE = Pace(greeting=0.5, restart=2, reply=10, gap=0.3)
# Behind a pseudo-terminal is a simulator, which is a hundred times slower.
SIMULATOR_PACE = Pace(greeting=2, restart=7, reply=60, gap=3)


class SerialTransport:
    attempts = 3

    def __init__(self, name: str, baud_rate: int = BAUD_RATE) -> None:
        self.name = name
        self.pace = SIMULATOR_PACE if os.path.realpath(name).startswith("/dev/pts/") else BOARD_PACE
        self.patience, self.gap = self.pace.reply, self.pace.gap
        try:
            self._port = serial.Serial(
                name, baud_rate, timeout=0, write_timeout=self.patience, exclusive=True
            )
        except Exception as error:  # pyserial passes on errors whose types differ by platform.
            code = getattr(error, "errno", None)
            cause = _CANNOT_OPEN.get(code, os.strerror(code)) if code else None
            raise LinkError(
                f"cannot open {name}: {cause or f'it is not a serial port for {baud_rate} baud'}"
            ) from error
        # Or an FTDI chip holds each short reply for 16 ms. Other ports have no such setting.
        with suppress(ValueError, NotImplementedError):
            self._port.set_low_latency_mode(True)

    def send(self, data: bytes) -> None:
        with self._in_use():
            self._port.write(data)

    def receive(self, timeout: float, most: int = 1 << 16) -> bytes:
        with self._in_use():
            if not ready(self._port.fileno(), selectors.EVENT_READ, timeout):
                return b""
            return bytes(self._port.read(most))

    def close(self) -> None:
        self._port.close()

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        try:
            yield
        except serial.SerialTimeoutException as error:
            raise LinkError(f"{self.name} took no input for {self.patience:g} s") from error
        except OSError as error:
            raise LinkError(f"{self.name} is gone; was the board unplugged?") from error
