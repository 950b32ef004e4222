"""The engines that have a name, and the parameters of each."""

from dataclasses import dataclass

from litepqc._base.errors import LitePQCError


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

    def parameters(self) -> dict[str, int]:
        """Under their names in the RTL."""
        return {name.title().replace("_", ""): value for name, value in vars(self).items()}

    def __str__(self) -> str:
        return "-".join(map(str, vars(self).values()))


DEFAULT = "fast"
ENGINES: dict[str, Shape | None] = {"small": None, "fast": Shape(), "protected": None}
"""None stands for a name that is reserved for an engine which does not exist yet."""


def shape_of(engine: str) -> Shape:
    if shape := ENGINES.get(engine.lower()):
        return shape
    existing = ", ".join(name for name, shape in ENGINES.items() if shape)
    if engine.lower() in ENGINES:
        raise LitePQCError(
            f"The engine {engine!r} does not exist yet. This version has: {existing}."
        )
    raise LitePQCError(f"There is no engine {engine!r}. This version has: {existing}.")
