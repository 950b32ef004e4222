"""The size of the engine that instructions are written for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    """The engine's synthesis parameters. Bit i of `programs` builds in program i."""

    lanes: int = 8
    width: int = 32
    coefficients: int = 16384
    twiddles: int = 4096
    programs: int = (1 << 18) - 1
    program_words: int = 1024

    def parameters(self) -> dict[str, int]:
        """Under their names in the RTL."""
        return {name.title().replace("_", ""): value for name, value in vars(self).items()}

    def __str__(self) -> str:
        return "-".join(map(str, vars(self).values()))
