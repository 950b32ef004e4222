"""Gaussians and rings for the models of the research schemes.

It shares no code and no table with the library. It is not constant-time: never give it a real key.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cached_property
from itertools import accumulate
from math import prod
from operator import mul

import numpy as np
from Crypto.Hash import SHAKE128, SHAKE256
from numpy.typing import ArrayLike, NDArray

from litepqc_models.reconciliation import pack, unpack

Ints = NDArray[np.int64]
Read = Callable[[int], bytes]  # the next bytes of a stream, such as SHAKE256.new(seed).read

_BLOCK = 64
_LIMB = 31
_TAIL = 9  # standard deviations


def stream(seed: bytes, purpose: int) -> Read:
    return SHAKE256.new(seed + bytes([purpose])).read


@dataclass(frozen=True)
class Gaussian:
    """A centred discrete Gaussian with standard deviation `sigma`; with `radices`, a wide one."""

    sigma: str
    radices: tuple[int, ...] = ()

    @cached_property
    def weights(self) -> list[int]:
        return list(accumulate(self.radices, mul, initial=1))

    @cached_property
    def thresholds(self) -> Ints:
        """2^62 times the chance that a digit's magnitude is at most 0, 1, ..., rounded down."""
        with localcontext(prec=60):
            variance = Decimal(self.sigma) ** 2 / sum(weight**2 for weight in self.weights)
            magnitudes = range(1, int(_TAIL * variance.sqrt()) + 1)
            both_signs = (2 * (-x * x / variance / 2).exp() for x in magnitudes)
            *below, total = accumulate(both_signs, initial=Decimal(1))
            return np.array([int(part / total * 2 ** (2 * _LIMB)) for part in below])

    def sample(self, read: Read, n: int) -> Ints:
        """What lpqc_gaussian_poly draws, as integers."""
        total = np.zeros(n, np.int64)
        for weight in self.weights:
            words = np.frombuffer(read(8 * n), "<u4").astype(np.int64).reshape(-1, 2, _BLOCK)
            low, high = words[:, 0].ravel(), words[:, 1].ravel()
            number = low % 2**_LIMB + (high % 2**_LIMB << _LIMB)
            magnitude = np.searchsorted(self.thresholds, number, side="right")
            total += weight * np.where(high >> _LIMB, -magnitude, magnitude)
        return total


# By their names in generated/gaussians/gaussians.h.
GAUSSIANS = {
    "2": Gaussian("2"),
    "3_19": Gaussian("3.19153824321146142351956847947505494780686904931948"),  # 8 / sqrt(2 pi)
    "3_192": Gaussian("3.192"),
    "3_2": Gaussian("3.2"),
    "3_397": Gaussian("3.397"),
    "215": Gaussian("215", (5, 5)),
    "271": Gaussian("271", (6, 5)),
    "512": Gaussian("512", (4,) * 3),
    "31457": Gaussian("31457.28", (4,) * 4 + (3, 3, 2)),
    "62914": Gaussian("62914.56", (4,) * 5 + (3, 3)),
    "425396": Gaussian("425396.146", (4,) * 8),
    "94371960": Gaussian("94371960", (4,) * 9 + (3, 3, 3, 2)),
    "912000000": Gaussian("912000000", (4,) * 13 + (2,)),
}


def product(a: ArrayLike, b: ArrayLike, q: int) -> Ints:
    """a b in Z_q[X] / (X^n + 1), in [0, q), for q < 2^56: one product of two long integers."""
    factors = [np.asarray(factor, np.int64) % q for factor in (a, b)]
    n = len(factors[0])
    spread = (np.stack([f, np.zeros_like(f)], axis=1).astype("<u8") for f in factors)
    whole = prod(int.from_bytes(fields.tobytes(), "little") for fields in spread)
    words = np.frombuffer(whole.to_bytes(32 * n, "little"), "<u8").astype(object)
    terms = words[::2] + (words[1::2] << 64)
    return np.array((terms[:n] - terms[n:]) % q, np.int64)


def uniform(read: Read, n: int, q: int) -> Ints:
    """The first n fields below q. A field starts on a byte, and is as wide as q."""
    bits = q.bit_length()
    size = -(-bits // 8)
    kept = np.empty(0, np.int64)
    while len(kept) < n:
        fields = np.frombuffer(read(size * n), np.uint8).reshape(n, size) @ 256 ** np.arange(size)
        fields %= 2**bits
        kept = np.append(kept, fields[fields < q])
    return kept[:n]


@dataclass(frozen=True)
class Rq:
    """The ring of math/rq.h. `primes` is given if q is the product of a chain of two."""

    n: int
    q: int
    primes: tuple[int, ...] = ()

    @property
    def encoded_len(self) -> int:
        return self.n // 8 * sum(self._widths)

    def multiply(self, a: ArrayLike, b: ArrayLike) -> Ints:
        return product(a, b, self.q)

    def uniform(self, read: Read) -> Ints:
        """With two primes, each has a SHAKE128 stream of its own, from 32 bytes of this one."""
        if not self.primes:
            return uniform(read, self.n, self.q)
        streams = [SHAKE128.new(read(32)).read for _ in self.primes]
        return self._join(
            [uniform(s, self.n, p) for s, p in zip(streams, self.primes, strict=True)]
        )

    def encode(self, x: Ints) -> bytes:
        x = x % self.q
        low_bits = self._widths[0]
        parts = [x % p for p in self.primes] or [x % 2**low_bits, x >> low_bits]
        return b"".join(pack(part, bits) for part, bits in zip(parts, self._widths, strict=False))

    def decode(self, data: bytes) -> Ints:
        cut = self.n // 8 * self._widths[0]
        pieces = zip((data[:cut], data[cut:]), self._widths, strict=False)
        parts = [np.array(unpack(piece, bits)) for piece, bits in pieces]
        if self.primes:
            return self._join(parts)
        return np.array(parts[0] + (sum(parts[1:]) << self._widths[0]))

    @property
    def _widths(self) -> list[int]:
        """Of the fields in each part of an encoding."""
        bits = self.q.bit_length()
        if self.primes:
            return [prime.bit_length() for prime in self.primes]
        return [bits] if bits <= 32 else [bits - bits // 2, bits // 2]

    def _join(self, residues: list[Ints]) -> Ints:
        (first, second), (p, r) = residues, self.primes
        return np.array(second + r * ((first - second) * pow(r, -1, p) % p))
