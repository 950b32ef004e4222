"""A target that serves any algorithm, by running the image that has it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from litepqc import _catalog
from litepqc._base import device_secrets
from litepqc._base.errors import LitePQCError
from litepqc._build import images
from litepqc._catalog import Family
from litepqc._device import secure_boot
from litepqc._device.board import BoardLink
from litepqc._device.link import Link, Reply
from litepqc._device.m4_board import FlashedLink
from litepqc._device.serial_port import SerialTransport
from litepqc._device.targets import TARGETS
from litepqc._device.transports import LinkError


class Device:
    """Like a board, it holds one image at a time: a change of family loses its states."""

    def __init__(
        self,
        target: str,
        port: str | None = None,
        *,
        source_alone: bool = False,
        device_secret: device_secrets.Name | None = None,
    ) -> None:
        self.target = TARGETS[target]
        if port is not None and target == "host":
            raise LitePQCError(f"a port names a board, so it cannot go with the target {target}")
        self.port = port
        self._secret = None if device_secret is None else _secret_file(device_secret, target, port)
        self._source_alone = source_alone
        self._running: tuple[Family, Link] | None = None

    def link(self, algorithm: str, family: Family | None = None) -> Link:
        """By default to the registry's image."""
        family = family or _catalog.family_of(algorithm)
        if self._running is None or self._running[0] != family:
            self.close()
            self._running = family, connect(self.target.name, family, self.port, self._secret)
            self._running[1].source_alone = self._source_alone
        return self._running[1]

    def call(
        self,
        algorithm: str,
        operation: str,
        inputs: Sequence[bytes | int] = (),
        *,
        random: bytes | None = b"",
        state: int | None = None,
        watch_stack: int | None = None,
        family: Family | None = None,
    ) -> Reply:
        """`random` is exactly what the library draws. None is the device's generator."""
        name = _catalog.find(algorithm).name
        try:
            return self.link(name, family).call(
                name, operation, inputs, random=random, state=state, watch_stack=watch_stack
            )
        except LinkError:
            self.close()  # The next call starts it afresh.
            raise

    def draw(self, algorithm: str, count: int) -> bytes:
        """Fresh secret bytes from the device's generator, such as the seed of a key."""
        return self.call(algorithm, "random", [count], random=None).outputs[0]

    def describe(self, algorithm: str) -> dict[str, int]:
        """The properties that the library gives for an algorithm."""
        return properties(self.call(algorithm, "describe"))

    def close(self) -> None:
        running, self._running = self._running, None
        if running:
            running[1].transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _secret_file(name: device_secrets.Name, target: str, port: str | None) -> Path:
    if port is not None:
        raise LitePQCError("a board has its device secret in its bitstream, so it takes none here")
    if target != "soc":
        raise LitePQCError(f"a device secret needs the target soc, not {target}")
    device_secrets.read(name)
    return device_secrets.path_of(name)


def properties(described: Reply) -> dict[str, int]:
    pairs = zip(described.outputs[::2], described.outputs[1::2], strict=True)
    return {name.decode(): int.from_bytes(value, "little") for name, value in pairs}


def connect(
    target: str, family: Family, port: str | None = None, device_secret: Path | None = None
) -> Link:
    """Start a family's image. The caller closes the link's transport."""
    place = TARGETS[target].serving(family).being(device_secret)
    place.require_tools(port)
    if port is not None and target == "m4":
        return FlashedLink(port, family)
    boot = secure_boot.chosen() if target == "soc" else secure_boot.Boot()
    if port is not None:
        firmware = boot.firmware_for(family)
        return BoardLink(SerialTransport(port), place.backend, firmware)
    if boot.policy or boot.images:
        simulator, _ = secure_boot.start(place, boot, boot.firmware_for(family))
        return Link(simulator, place.backend)
    return Link(place.start(images.image(family, place.build)), place.backend)
