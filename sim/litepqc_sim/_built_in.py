"""The engine's ROM, read from the same package that the RTL is built from."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import islice

from litepqc._base import paths
from litepqc._catalog.engines import Shape
from litepqc._catalog.interface import MASKED


@dataclass(frozen=True)
class Rom:
    programs: dict[int, list[int]]  # by their numbers, as the next two are
    widths: dict[int, int]
    coefficients: dict[int, int]
    table: list[int]

    def present(self, shape: Shape) -> int:
        """The register PROGRAMS: those that are asked for, and that fit."""
        fit = sum(1 << number for number in self.programs if number < MASKED)
        for number in filter(shape.has_form, self.programs):
            if self.widths[number] > shape.width or self.coefficients[number] > shape.coefficients:
                fit &= ~(1 << number % MASKED)
        return shape.programs & fit

    def words(self, number: int, shape: Shape) -> list[int]:
        """A program, which is empty if the engine does not have it."""
        there = shape.has_form(number) and self.present(shape) >> number % MASKED & 1
        return self.programs.get(number, []) if there else []


@cache
def built_in(serial: bool = False) -> Rom:
    """The programs for an engine that is serial, or for any other."""
    text = (paths.RTL / "litepqc_programs_pkg.sv").read_text()
    arrays = {
        name: [int(re.sub(r"\d+'d?", "", cell).replace("h", "0x"), 0) for cell in cells.split(",")]
        for name, cells in re.findall(r"(\w+)\[\w+\] = '\{(.*?)\}", text, re.DOTALL)
    }
    words = (arrays["Dictionary"][index] for index in arrays["ProgramIndexes"])
    programs = [list(islice(words, length)) for length in arrays["ProgramLength"]]
    kinds = enumerate(zip(arrays["ProgramNumber"], arrays["ProgramSerial"], strict=True))
    positions = {number: at for at, (number, kind) in kinds if kind == serial}
    return Rom(
        {number: programs[at] for number, at in positions.items()},
        {number: arrays["ProgramWidth"][at] for number, at in positions.items()},
        {number: arrays["ProgramCoefficients"][at] for number, at in positions.items()},
        arrays["BuiltInTable"],
    )
