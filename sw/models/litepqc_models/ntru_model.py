"""The NTRU equation f G - g F = q in Z[x] / (x^n + 1), with Python's integers.

It follows Algorithms 6 and 7 of Falcon's specification.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Poly = list[int]
Values = NDArray[np.complex128]
"""A polynomial's values at all the roots of x^n + 1."""

_LEAST_FLOAT_DEGREE = 128


def _twist(n: int) -> Values:
    return np.exp(1j * np.pi * np.arange(n) / n)


def fft(poly: ArrayLike) -> Values:
    reals = np.asarray(poly, np.float64)
    return np.fft.ifft(reals * _twist(len(reals)), norm="forward")


def rounded(values: Values) -> NDArray[np.int64]:
    """The inverse of `fft`, to the nearest integers."""
    reals = (np.fft.fft(values, norm="forward") / _twist(len(values))).real
    return np.rint(reals).astype(np.int64)


def product(a: Sequence[int], b: Sequence[int]) -> Poly:
    """By one product of integers, whose digits are the coefficients."""
    n = len(a)
    size = (max(map(abs, a)).bit_length() + max(map(abs, b)).bit_length() + n.bit_length()) // 8 + 2
    half = 1 << 8 * size - 1

    def joined(poly: Sequence[int]) -> int:
        moved = b"".join((x + half).to_bytes(size, "little") for x in poly)
        return int.from_bytes(moved, "little") - bias(n)

    def bias(count: int) -> int:
        return int.from_bytes(half.to_bytes(size, "little") * count, "little")

    raw = (joined(a) * joined(b) + bias(2 * n)).to_bytes(2 * n * size, "little")
    digits = [int.from_bytes(raw[at : at + size], "little") for at in range(0, len(raw), size)]
    return [low - high for low, high in zip(digits[:n], digits[n:], strict=True)]


def _mirrored(f: Poly) -> Poly:
    """f(-x)"""
    return [-x if i % 2 else x for i, x in enumerate(f)]


def _adjoint(f: Poly) -> Poly:
    """f(1 / x)"""
    return [f[0], *(-x for x in f[:0:-1])]


def _spread(f: Poly) -> Poly:
    """f(x^2)"""
    return [y for x in f for y in (x, 0)]


def field_norm(f: Poly) -> Poly:
    return product(f, _mirrored(f))[::2]


def _inverse(f: Poly) -> tuple[Poly, int]:
    """1 / f, as numerators and their denominator."""
    if len(f) == 1:
        return [1], f[0]
    numerators, denominator = _inverse(field_norm(f))
    return product(_spread(numerators), _mirrored(f)), denominator


def _inner(a: tuple[Poly, Poly], b: tuple[Poly, Poly]) -> Poly:
    first, second = (product(x, _adjoint(y)) for x, y in zip(a, b, strict=True))
    return [x + y for x, y in zip(first, second, strict=True)]


def _rounded_quotient(a: Poly, b: Poly) -> Poly:
    """Exact division is slow at a high degree, where the numbers are short enough for floats."""
    if len(a) >= _LEAST_FLOAT_DEGREE:
        return [int(x) for x in rounded(fft(a) / fft(b))]
    numerators, denominator = _inverse(b)
    return [(2 * x + denominator) // (2 * denominator) for x in product(a, numerators)]


def _reduced(long: tuple[Poly, Poly], short: tuple[Poly, Poly]) -> tuple[Poly, Poly]:
    """Babai's rounding. The result is the same for every solution of one equation."""
    k = _rounded_quotient(_inner(long, short), _inner(short, short))
    big_f, big_g = (
        [x - y for x, y in zip(whole, product(k, part), strict=True)]
        for whole, part in zip(long, short, strict=True)
    )
    return big_f, big_g


def solve(f: Poly, g: Poly, q: int) -> tuple[Poly, Poly]:
    """F and G. Raises ValueError if the resultants of f and g have a common factor."""
    if len(f) == 1:
        v = pow(g[0], -1, f[0])
        return [-q * v], [q * (1 - v * g[0]) // f[0]]
    big_f, big_g = solve(field_norm(f), field_norm(g), q)
    lifted = product(_spread(big_f), _mirrored(g)), product(_spread(big_g), _mirrored(f))
    return _reduced(lifted, (f, g))
