"""The firmware that a user names for a board's flash, or for a signed image."""

import re
from pathlib import Path

from litepqc import _catalog
from litepqc._base import files
from litepqc._base.errors import LitePQCError
from litepqc._build import images, programs
from litepqc._catalog.boot_image import Firmware
from litepqc._catalog.families import Family
from litepqc._catalog.groups import Suite

# Text may be a source, Intel HEX or a key. Machine code has control characters.
_MISTAKES = {"empty": rb"", "an ELF file": rb"\x7fELF.*", "text": rb"[\s -~\x80-\xff]+"}


def names_file(firmware: str) -> bool:
    """Whether it is the name of a file, and not of an algorithm."""
    try:
        _catalog.find(firmware)
    except LitePQCError:
        return bool(Path(firmware).suffix) or "/" in firmware or Path(firmware).exists()
    return False


def _family(name: str, sealed: bool, signature: str | None) -> Family:
    algorithm = _catalog.find(name)
    if algorithm.kind == "group":
        suite = Suite(algorithm.name, signature=signature or Suite.signature, sealed=sealed)
        return suite.family_on("soc")
    return _catalog.family_for(name, {"sealed": sealed})


def built(
    name: str, *, engine_only: bool = False, sealed: bool = False, signature: str | None = None
) -> Firmware:
    """A program (.c), a binary file as it is, or the link's firmware for the named algorithm.

    `signature` is how the members of a group sign.
    """
    if not names_file(name):
        family = _family(name, sealed, signature)
        return _read(images.image(family, "soc"), family.served)
    if not Path(name).exists():
        raise LitePQCError(f"There is no file {name}.")
    if not Path(name).is_file():
        raise LitePQCError(f"{name} is not a regular file.")
    if not name.endswith(".c"):
        return _read(Path(name))
    return _read(programs.engine_only([name]) if engine_only else programs.firmware([name], "soc"))


def _read(image: Path, served: tuple[str, ...] = ()) -> Firmware:
    data = files.read(image, "firmware")
    for mistake, pattern in _MISTAKES.items():
        if re.fullmatch(pattern, data, re.DOTALL):
            raise LitePQCError(f"{image} is {mistake}, not a RAM image.")
    return Firmware(data, programs.ram_needed(image), served)
