"""A microcontroller board on a serial port. Its firmware is in flash, which we never write."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

from litepqc._base.errors import LitePQCError
from litepqc._build import images
from litepqc._build.programs import TooLarge
from litepqc._catalog import Family
from litepqc._catalog.boards import FLASHED, Board
from litepqc._device.board import runs
from litepqc._device.frames import Message
from litepqc._device.link import Link
from litepqc._device.messages import Kind
from litepqc._device.serial_port import SIMULATOR_PACE, SerialTransport
from litepqc._device.targets import SOFTWARE
from litepqc._device.transports import LinkError

BAUD_RATE = 921_600
"""As in sw/firmware/boards/stm32/link.c."""


def _images(family: Family) -> dict[Board, Path]:
    """For each board that the family fits. If it fits none, the error is the last board's."""
    built = {}
    for board in FLASHED.values():
        try:
            built[board] = images.image(family, board.name)
        except TooLarge as error:
            refusal = error
    if not built:
        raise refusal
    return built


class FlashedLink(Link):
    """Refuses a board that does not run this family's image."""

    def __init__(self, port: str, family: Family) -> None:
        self._family, self._images = family, _images(family)
        self._port = SerialTransport(port, BAUD_RATE)
        super().__init__(self._port, SOFTWARE)

    @cached_property
    def _hello(self) -> Message:
        port = self._port
        advice = " ".join(
            f"On {board.title}, this stores the right one: {board.how_to_flash(image)}"
            for board, image in self._images.items()
        )
        port.patience = port.pace.restart
        try:
            hello = self._request(port.name, Kind.HELLO, ())
        except LinkError as error:
            raise LinkError(f"{error}. Check the wires and the firmware. {advice}") from None
        finally:
            port.patience = port.pace.reply
        ours = any(runs(hello, image.read_bytes()) for image in self._images.values())
        if not ours and not self._is_qemu(hello):
            raise LinkError(f"{port.name} runs another firmware than this needs. {advice}")
        return hello

    def _is_qemu(self, hello: Message) -> bool:
        with suppress(LitePQCError):  # The family may not fit QEMU's RAM.
            if self._port.pace is SIMULATOR_PACE:
                return runs(hello, images.image(self._family, "qemu").read_bytes())
        return False
