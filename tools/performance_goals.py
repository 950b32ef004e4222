"""The most cycles that an operation should take."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

KEM, SIGNATURE = ("keygen", "encaps", "decaps"), ("keygen", "sign", "verify")


class Key(NamedTuple):
    """Names a row."""

    algorithm: str
    operation: str
    target: str
    order: int = 0
    variant: str = ""

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "Key":
        return cls(**{name: row[name] for name in cls._fields if name in row})

    @property
    def title(self) -> str:
        parts = self.algorithm, self.order and f"order {self.order}", self.variant
        return ", ".join(part for part in parts if part)


def _each(
    algorithm: str, target: str, operations: tuple[str, ...], *thousands: int
) -> Iterator[tuple[Key, int]]:
    for operation, goal in zip(operations, thousands, strict=True):
        yield Key(algorithm, operation, target), 1000 * goal


GOALS = dict(
    [
        *_each("ML-KEM-768", "soc", KEM, 9, 11, 15),
        *_each("ML-KEM-1024", "soc", KEM, 13, 16, 22),
        *_each("ML-DSA-87", "soc", SIGNATURE, 30, 200, 36),
        *_each("ML-KEM-768", "soc-sw", KEM, 1643, 1870, 2290),
        *_each("ML-KEM-768", "m4", KEM, 740, 760, 815),
        *_each("ML-DSA-65", "soc", SIGNATURE, 50, 250, 50),
        *_each("ML-DSA-65", "soc-sw", SIGNATURE, 6760, 16_000, 6730),
        *_each("ML-DSA-65", "m4", SIGNATURE, 3100, 7700, 3000),
        *_each("Keccak-f", "soc-sw", ("keccak-f",), 19),
        *_each("qTESLA-p-I", "soc", ("sign", "verify"), 300, 100),
        (Key("qTESLA-I-pot", "sign", "soc", order=1), 2_000_000),
        (Key("qTESLA-I-pot", "sign", "soc", order=2), 5_000_000),
        (Key("qTESLA-I-pot", "sign", "soc", order=3), 9_000_000),
        (Key("qTESLA-I-pot", "sign", "m4", order=1), 23_500_000),
        (Key("ML-DSA-44", "sign", "soc", order=1), 3_900_000),
        *_each("NewHope1024-CCA", "soc", KEM, 30, 40, 45),
        *_each("NewHope1024-CCA", "m4", KEM, 1117, 1687, 1612),
        *_each("NewHope-Compact1024", "m4", KEM, 658, 1022, 940),
        *_each("DXL-150", "soc", ("encaps",), 500),
        *_each("LPR-192", "soc", ("encaps",), 500),
        *_each("BCNS15", "soc", ("encaps",), 1000),
        *_each("GAKE-KEM", "soc", ("member",), 2000),
        *_each("GAKE-Apon", "soc", ("member",), 5000),
        *_each("GAKE-Choi", "soc", ("member",), 5000),
    ]
)
