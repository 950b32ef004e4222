"""How roundings and bound checks modulo q become sums modulo 2^32, which the gadgets can take.

Each arithmetic share is multiplied by m 2^p / q by itself. Whether the shares add up to x or to
x + q then makes a difference of m 2^p, and with enough bits p the errors of rounding make none.
"""

from dataclasses import dataclass
from fractions import Fraction

from litepqc_programs._errors import require
from litepqc_programs._ring import R


@dataclass(frozen=True)
class Staircase:
    """(m ((x + plus) mod q) + beta) // q, which has m equal steps."""

    m: int
    plus: int
    beta: int
    reaches_m: bool = False


def staircase(q: int, *, offset: int, factor: int, bias: int, shift: int) -> Staircase | None:
    """What a ROUND with these operands computes, if it is one for every x."""
    m = round(Fraction(q * factor, 1 << shift))
    if not m or bias >> shift or ((q - 1) * factor + bias) >> shift > m:
        return None
    least, most, first = 0, q - 1, 0
    for step in range(1, m + 1):
        first = min(q, -((bias - (step << shift)) // factor))  # the first x on this step
        most = min(most, step * q - m * (first - 1) - 1)
        least = max(least, step * q - m * first) if first < q else least
    return Staircase(m, -offset % q, least, reaches_m=first < q) if least <= most else None


def scaling(q: int, stairs: Staircase, places: int) -> dict[str, int]:
    """The operands of a ROUND after which the shares add up to (m x + beta + 1/2) 2^places / q.

    x is taken with its `plus`, the sum holds modulo m 2^places, and its error is less than that
    half. So it lies on the same side of every multiple of 2^places / q as the exact value.
    """
    whole, rest = divmod(stairs.beta, stairs.m)
    unit = Fraction(1 << places, q)
    shift = int((R - 1) / (stairs.m * unit)).bit_length() - 1
    exact = stairs.m * unit * 2**shift
    # Each share is rounded down, which the 1 centres.
    bias = round(((rest + Fraction(1, 2)) * unit + 1) * 2**shift)
    error = 1 + (2 * q * abs(round(exact) - exact) + 1) / 2**shift
    require(error < unit / 2 and bias < R, "32 bits are too few to mask this rounding exactly")
    offset = -(stairs.plus + whole) % q
    return {"offset": offset, "factor": round(exact), "bias": bias, "shift": shift}
