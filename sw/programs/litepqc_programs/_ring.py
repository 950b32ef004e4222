"""The ring of a program, and its table of twiddles."""

from dataclasses import dataclass
from functools import cached_property
from math import isqrt

from litepqc._catalog.interface import GRANULE
from litepqc_programs._errors import require

R = 1 << 32  # The engine's multipliers divide by this.


def reversed_bits(value: int, bits: int) -> int:
    return int(f"{value:0{bits}b}"[::-1], 2)


def zetas(q: int, root: int, layers: int) -> list[int]:
    """The powers of the root, in the order in which a transform takes them."""
    return [pow(root, reversed_bits(i, layers), q) for i in range(1 << layers)]


def engine_table(q: int, twiddles: list[int], pairs: bool) -> list[int]:
    """The twiddles and, for pairs modulo X^2 - gamma, each (gamma, 1). All are times R."""
    entries = twiddles + [1] * (GRANULE - len(twiddles))
    if pairs:
        for zeta in twiddles[len(twiddles) // 2 :]:
            entries += [zeta, 1, -zeta, 1]
    return [entry * R % q for entry in entries]


@dataclass(frozen=True)
class Ring:
    """Polynomials modulo the prime q and X^n + 1.

    `zeta` is a primitive root of unity of order 2n, and defaults to the least one. If q has none,
    the order is n, and the transform ends in pairs of coefficients, as that of ML-KEM does.
    """

    q: int
    n: int
    zeta: int | None = None

    def __post_init__(self) -> None:
        q, n = self.q, self.n
        require(n.bit_count() == 1 and n >= GRANULE, f"n must be a power of two from {GRANULE} up")
        prime = 2 < q < R and all(q % d for d in range(2, isqrt(q) + 1))
        require(prime, f"q must be an odd prime below 2^32, not {q}")
        require(q % n == 1, f"there is no transform, since {n} does not divide {q} - 1")
        primitive = pow(self.root, 1 << self.layers, q) == q - 1
        require(primitive, f"{self.zeta} is no primitive root of order {2 << self.layers}")

    @property
    def pairs(self) -> bool:
        return self.q % (2 * self.n) != 1

    @property
    def layers(self) -> int:
        return self.n.bit_length() - 1 - self.pairs

    @cached_property
    def root(self) -> int:
        if self.zeta is not None:
            return self.zeta
        q, order = self.q, 2 << self.layers
        non_square = next(x for x in range(2, q) if pow(x, q // 2, q) != 1)
        return min(pow(non_square, q // order * odd, q) for odd in range(1, order, 2))

    @cached_property
    def table(self) -> list[int]:
        return engine_table(self.q, zetas(self.q, self.root, self.layers), self.pairs)


ML_KEM_RING = Ring(3329, 256, zeta=17)
ML_DSA_RING = Ring(8380417, 256, zeta=1753)

BUILT_IN_TABLE = ML_KEM_RING.table + ML_DSA_RING.table
BUILT_IN_TABLE_AT = {ML_KEM_RING.q: 0, ML_DSA_RING.q: len(ML_KEM_RING.table)}


def built_in_position(ring: Ring) -> int | None:
    """Where the built-in table has the ring's twiddles, if it does."""
    start = BUILT_IN_TABLE_AT.get(ring.q, 0)
    return start if BUILT_IN_TABLE[start : start + len(ring.table)] == ring.table else None
