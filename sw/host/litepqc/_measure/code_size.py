"""How much flash the library takes in a program."""

import re
from dataclasses import replace
from pathlib import Path

from litepqc._build import images, library
from litepqc._catalog import Family

# In a link map: an input section of code or tables, its size, and its object file.
_SECTION = re.compile(r"^ \.(?:text|s?rodata)\S*\s+0x\w+\s+0x(\w+) (.+)$", re.MULTILINE)


def library_bytes(image: Path) -> int:
    """The library's code and tables that the linker kept in an image for a microcontroller."""
    kept = image.with_suffix(".map").read_text().partition("Linker script and memory map")[2]
    sections = _SECTION.findall(kept)
    return sum(int(size, 16) for size, path in sections if f"/{library.ARCHIVE}(" in path)


def code_bytes(name: str, family: Family) -> int:
    """The library's code and tables, in Cortex-M4 firmware that has only this algorithm."""
    alone = tuple(algorithm for algorithm in family.algorithms if algorithm.name == name)
    return library_bytes(images.image(replace(family, algorithms=alone, tested_parts=()), "m4"))
