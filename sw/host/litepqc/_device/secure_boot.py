"""Which signed image a SoC gets, and starting it on a simulated SoC whose ROM has a key."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from litepqc._base.errors import LitePQCError
from litepqc._build import cache, images, programs
from litepqc._catalog import Family, boot_image
from litepqc._catalog.boot_image import HEADER_BYTES, Policy
from litepqc._catalog.boot_rom import MOST_RAM_BYTES, STACK_BYTES
from litepqc._device import serial_boot
from litepqc._device.targets import Target
from litepqc._device.transports import ProcessTransport


@dataclass(frozen=True, repr=False)  # A user's program may hold secrets.
class Boot:
    policy: Policy | None = None
    """That of the simulated SoC's ROM."""
    images: tuple[bytes, ...] = ()
    """What a SoC is sent, in place of the firmware that we would build."""

    def rom(self) -> Path:
        return programs.boot_rom(self.policy)

    def firmware_for(self, family: Family) -> bytes:
        """Forms of an algorithm share their operations' names, so another form's must not run."""
        if not self.images:
            return images.image(family, "soc").read_bytes()
        for image in self.images:
            if set(boot_image.parse(image).firmware.served) & set(family.served):
                return image
        raise LitePQCError(
            f"this needs an image that serves {' '.join(family.served)}; "
            "`litepqc image inspect` shows what one serves"
        )


_chosen = [Boot()]


@contextmanager
def booting(boot: Boot) -> Iterator[None]:
    """Meanwhile, this holds for each device of the target `soc` that this process starts."""
    _chosen.append(boot)
    try:
        yield
    finally:
        _chosen.pop()


def chosen() -> Boot:
    return _chosen[-1]


def as_file(contents: bytes) -> Path:
    """For the simulator to read. Only its owner can enter the cache."""
    folder = cache.product(
        "load", cache.digest(contents), lambda to: (to / "bin").write_bytes(contents)
    )
    return folder / "bin"


def start(target: Target, boot: Boot, image: bytes) -> tuple[ProcessTransport, bytes]:
    """The running simulator, and what the firmware has said so far.

    An upload would take half a minute, so the simulator puts the bytes where the ROM would have put
    them. The ROM then judges them as ever.
    """
    if boot.policy is None:
        return target.start(as_file(boot_image.payload_of(image))), b""
    if len(image) + STACK_BYTES > MOST_RAM_BYTES:
        raise LitePQCError("the firmware does not fit the SoC's RAM")
    simulator = target.given(rom=boot.rom()).start(as_file(image[HEADER_BYTES:]))
    try:
        return simulator, serial_boot.start_preloaded(simulator, image)
    except BaseException:
        simulator.close()
        raise
