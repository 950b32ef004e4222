"""Which algorithms share a firmware image, and how much memory each image has."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal

from litepqc._catalog import engines
from litepqc._catalog.algorithms import Algorithm, find
from litepqc._catalog.manifests import SCHEMES, Table

KIB = 1024
SMALL = "LPQC_SMALL", 1


@dataclass(frozen=True)
class Family:
    """The algorithms of one firmware image. The lengths are in bytes."""

    algorithms: tuple[Algorithm, ...]
    workspace_len: int = 0
    memory_len: int = 0
    """What a state holds, besides the C types that its service names."""
    states: int | None = None
    """How many there are, if fewer than the link allows."""
    buffer_len: int = 32 * KIB
    """For a request and its outputs together."""
    elastic: Literal["buffer", "state"] | None = None
    """The memory that takes all the room that a board has. Its length above is then the least."""
    engine: str = engines.DEFAULT
    """That of the simulated SoC which runs it, unless the user names one."""
    sources: tuple[Path, ...] = ()
    """Services from outside sw/firmware."""
    tested_parts: tuple[str, ...] = ()
    """Standard algorithms that its own are made of, for the self-test."""
    defines: tuple[tuple[str, str | int], ...] = ()
    """Macros for the whole image, the library included."""

    @property
    def served(self) -> tuple[str, ...]:
        """A word for each algorithm, which differs between its plain, masked and sealed forms."""
        return tuple(
            ":".join([item.name, item.service, *(symbol for _, symbol in item.parts)])
            for item in self.algorithms
        )


def small(family: Family) -> Family:
    """The same image with the small build of the library."""
    return replace(family, defines=(*family.defines, SMALL))


def _family(image: Table) -> Family:
    algorithms = tuple(map(find, image["algorithms"]))
    measured = [find(image["workspace_of"])] if "workspace_of" in image else algorithms
    speed = image.get("workspace", "fastest")
    return Family(
        algorithms,
        workspace_len=max(item.sizes.get(f"{speed}_workspace", 0) for item in measured),
        memory_len=max(item.sizes.get("memory", 0) for item in algorithms),
        states=image.get("states"),
        buffer_len=image.get("buffer_kib", Family.buffer_len // KIB) * KIB,
    )


@cache
def listed() -> tuple[Family, ...]:
    """The images that the manifests list. A group's image depends on its signature instead."""
    return tuple(
        _family(image)
        for manifest in SCHEMES.values()
        if manifest.get("service") != "group"
        for image in manifest.get("images", [{"algorithms": manifest["algorithms"]}])
    )
