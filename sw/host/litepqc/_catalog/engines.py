"""The engines that have a name, and the parameters of each."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from litepqc._base.errors import LitePQCError
from litepqc._catalog.interface import MASKED


@dataclass(frozen=True)
class Shape:
    """The engine's synthesis parameters, with the RTL's defaults.

    Bit i of `programs` builds in program i.
    """

    lanes: int = 8
    width: int = 32
    coefficients: int = 16384
    twiddles: int = 4096
    programs: int = (1 << 18) - 1
    program_words: int = 1024
    slices: int = 64
    shares: int = 1

    @property
    def serial(self) -> bool:
        """Whether it has the narrow codec, and the programs that are compiled for SMALL."""
        return self.lanes == 1 and self.slices < Shape.slices

    def has_form(self, number: int) -> bool:
        """Whether it can have this built-in program: masked and sealed ones need two shares."""
        return number < MASKED or self.shares == 2

    def parameters(self) -> dict[str, int]:
        """Under their names in the RTL."""
        return {name.title().replace("_", ""): value for name, value in vars(self).items()}

    def changed(self, **parameters: int | None) -> "Shape":
        """With those of these parameters that are not None."""
        return replace(self, **{name: n for name, n in parameters.items() if n is not None})

    def with_programs(self, names: Iterable[str]) -> "Shape":
        """With only these programs. An algorithm's name stands for all of its three."""
        listed = json.loads(Path(__file__).with_name("programs.json").read_text())
        listed = {n: p for n, p in listed.items() if self.has_form(p["number"])}
        bits = 0
        for name in names:
            meant = [one for one in listed if name.lower() in (one.lower(), one.split()[0].lower())]
            if not meant:
                algorithms = ", ".join(dict.fromkeys(one.split()[0] for one in listed))
                raise LitePQCError(
                    f"There is no program for {name!r}. Name one of {algorithms}, "
                    "or one operation, such as 'ML-DSA-44 verify'."
                )
            for one in meant:
                memory = listed[one]["serial_coefficients" if self.serial else "coefficients"]
                for parameter, least in ("width", listed[one]["width"]), ("coefficients", memory):
                    if least > getattr(self, parameter):
                        raise LitePQCError(f"{one} needs {parameter} of at least {least}.")
                bits |= 1 << listed[one]["number"] % MASKED
        return replace(self, programs=bits)

    def __str__(self) -> str:
        return "-".join(map(str, vars(self).values()))


DEFAULT = "fast"
PROTECTED = Shape(lanes=2, twiddles=2048, shares=2)
SMALL = Shape(lanes=1, width=24, coefficients=8192, twiddles=1024, program_words=512, slices=8)
ENGINES = {"small": SMALL, "fast": Shape(), "protected": PROTECTED}


def default_for(order: int) -> str:
    """The engine for work that is masked at this order, or at 0 unmasked, if none is named."""
    return "protected" if order == 1 else DEFAULT


def seals(engine: str) -> bool:
    """Whether it can use a device secret."""
    return shape_of(engine).shares == 2


def require_sealing(engine: str) -> None:
    if not seals(engine):
        raise LitePQCError(
            f"The engine {engine!r} seals no keys, so it takes no device secret. Use 'protected'."
        )


def shape_of(engine: str) -> Shape:
    if shape := ENGINES.get(engine.lower()):
        return shape
    raise LitePQCError(f"There is no engine {engine!r}. The engines are: {', '.join(ENGINES)}.")
