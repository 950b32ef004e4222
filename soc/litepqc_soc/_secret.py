"""How a device's secret gets into a design, and how the files of that design stay private."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from migen import Constant, Instance, Signal

from litepqc._base import device_secrets, files

BITS = 8 * device_secrets.BYTES

Secret: TypeAlias = device_secrets.Name | bytes | Signal
"""A file, its contents, or a signal that other logic drives."""


def driver_of(secret: Secret) -> Constant | Signal:
    """What drives the engine's `secret_i`."""
    if isinstance(secret, Signal):
        if len(secret) != BITS:
            raise ValueError(f"the device secret's signal has {len(secret)} bits, not {BITS}")
        return secret
    if isinstance(secret, bytes):
        return Constant(int.from_bytes(device_secrets.checked(secret), "little"), BITS)
    return driver_of(device_secrets.read(secret))


class Luts(LiteXModule):
    """The secret in an ECP5, as one constant LUT for each bit.

    Yosys would fold a plain constant into the logic. It would then quote parts of it in its log,
    and each device would have another netlist, with its own size and its own luck in timing.
    """

    def __init__(self, secret: bytes) -> None:
        self.value = Signal(BITS)
        for bit in range(BITS):
            self.specials += Instance(
                "LUT4",
                name=f"device_secret_{bit}",
                attr={("keep", 1)},
                # A buffer. The bit is not in INIT, since the log counts the LUTs of each value.
                p_INIT=Constant(0xAAAA, 16),
                i_A=secret[bit // 8] >> bit % 8 & 1,
                **{f"i_{pin}": 0 for pin in "BCD"},
                o_Z=self.value[bit],
            )


@contextmanager
def private_folder(folder: Path) -> Iterator[None]:
    """Close the folder to others. What is written meanwhile, by any tool, stays closed if moved."""
    with files.explained("make a private folder of", folder):
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
    before = os.umask(0o077)
    try:
        yield
    finally:
        os.umask(before)


def build_privately(platform: GenericPlatform) -> None:
    """Have LiteX write this platform's gateware into a private folder, whoever starts the build."""
    build = platform.build

    def private_build(*arguments: Any, build_dir: str = "build", **named: Any) -> Any:
        with private_folder(Path(build_dir)):
            return build(*arguments, build_dir=build_dir, **named)

    platform.build = private_build
