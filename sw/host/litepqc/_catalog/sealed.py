"""Algorithms with sealed keys. They keep their names, and share an image of their own."""

from litepqc._base.errors import LitePQCError
from litepqc._catalog.algorithms import ALGORITHMS, Algorithm
from litepqc._catalog.families import KIB, Family

ENGINE = "protected"

_ALL = {
    item.name: Algorithm(
        item.name, f"sealed_{item.service}", item.symbol, entry={**item.entry, "small": False}
    )
    for item in ALGORITHMS
    if "sealed" in item.entry
}
SEALED_NAMES: dict[int, str] = {item.entry["sealed"]: name for name, item in _ALL.items()}
"""By the number in a stored key."""

# The buffer holds ML-DSA-87's key and signature, and 4 KiB of a message.
FAMILY = Family(
    tuple(_ALL.values()),
    workspace_len=KIB,
    states=1,
    buffer_len=12 * KIB,
    engine=ENGINE,
    defines=(("LPQC_ENGINE_ONLY", 1),),
)


def sealed(algorithm: Algorithm) -> Algorithm:
    """The form of an algorithm that has sealed keys, if there is one."""
    if algorithm.name not in _ALL:
        raise LitePQCError(f"{algorithm.name} has no sealed keys; ML-KEM and ML-DSA have")
    return _ALL[algorithm.name]


def sealed_family(algorithm: Algorithm) -> Family:
    """One image serves all, so a device that runs only signed firmware needs no second one."""
    sealed(algorithm)
    return FAMILY
