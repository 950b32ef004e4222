"""A board on a serial port, and the link to the right firmware."""

import struct
import sys
import zlib
from functools import cached_property

from litepqc._catalog.boot_image import payload_of
from litepqc._device import serial_boot
from litepqc._device.frames import Message, number
from litepqc._device.link import Link, Refused
from litepqc._device.messages import Field, Kind
from litepqc._device.serial_port import SerialTransport
from litepqc._device.transports import DeviceReset, LinkError

_IMAGE_ALIGNMENT = 8


class BoardLink(Link):
    """Loads `image` unless the board runs it already, and again if the board is reset."""

    def __init__(self, port: SerialTransport, backend: int, image: bytes) -> None:
        super().__init__(port, backend)
        self._port, self._image = port, image
        self._loaded = False

    @cached_property
    def _hello(self) -> Message:
        hello = self._request("hello", Kind.HELLO, ())
        # A back end's first call runs its self-test, in the room that the request leaves.
        name = (Field.ALGORITHM, hello.values(Field.ALGORITHM)[0])
        fields = (name, (Field.OPERATION, b"describe"), (Field.BACKEND, number(self._backend)))
        self._request(self._port.name, Kind.CALL, fields)
        return hello

    def _request(self, subject: str, kind: Kind, fields: tuple[tuple[int, bytes], ...]) -> Message:
        for attempt in range(self._port.attempts):
            try:
                if not self._loaded and (attempt or not self._is_running()):
                    self._load()
                self._loaded = True
                return super()._request(subject, kind, fields)
            except DeviceReset as reset:
                self._loaded, last = False, reset
        raise LinkError(f"{last}, at the last of {self._port.attempts} attempts")

    def _is_running(self) -> bool:
        port = self._port
        port.patience, port.attempts = port.pace.greeting, 1
        try:
            return runs(super()._request("hello", Kind.HELLO, ()), self._image)
        except (LinkError, Refused):
            return False
        finally:
            port.patience, port.attempts = port.pace.reply, SerialTransport.attempts

    def _load(self) -> None:
        for _ in range(self._port.attempts):
            print(f"Loading the firmware into {self._port.name}", file=sys.stderr)
            serial_boot.load(self._port, self._image)
            if runs(super()._request("start-up", Kind.HELLO, ()), self._image):
                return
        raise LinkError(f"{self._port.name}: the firmware keeps arriving damaged")


def runs(hello: Message, image: bytes) -> bool:
    """Whether a device runs `image`. Firmware counts the zeros up to its zeroed data as its own."""
    padded = (payload_of(image) + bytes(zeros) for zeros in range(_IMAGE_ALIGNMENT))
    ours = {struct.pack("<II", len(whole), zlib.crc32(whole)) for whole in padded}
    return not ours.isdisjoint(hello.values(Field.IMAGE))
