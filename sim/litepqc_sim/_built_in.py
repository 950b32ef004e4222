"""The engine's ROM, read from the same package that the RTL is built from."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import islice

from litepqc._base import paths
from litepqc._catalog.engines import Shape


@dataclass(frozen=True)
class Rom:
    programs: list[list[int]]
    widths: list[int]
    coefficients: list[int]
    table: list[int]

    def present(self, shape: Shape) -> int:
        """The register PROGRAMS: those that are asked for, and that fit."""
        needs = enumerate(zip(self.widths, self.coefficients, strict=True))
        fit = sum((w <= shape.width and c <= shape.coefficients) << i for i, (w, c) in needs)
        return shape.programs & fit


@cache
def built_in() -> Rom:
    text = (paths.RTL / "litepqc_programs_pkg.sv").read_text()
    arrays = {
        name: [int(re.sub(r"\d+'d?", "", cell).replace("h", "0x"), 0) for cell in cells.split(",")]
        for name, cells in re.findall(r"(\w+)\[\w+\] = '\{(.*?)\}", text, re.DOTALL)
    }
    words = (arrays["Dictionary"][index] for index in arrays["ProgramIndexes"])
    programs = [list(islice(words, length)) for length in arrays["ProgramLength"]]
    return Rom(
        programs, arrays["ProgramWidth"], arrays["ProgramCoefficients"], arrays["BuiltInTable"]
    )
