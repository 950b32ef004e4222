"""What is traced: gadgets and attempts at a reduced size, and operations at their real one.

Whatever an experiment unmasks is the same in every trace, so any difference between the fixed and
the random class is a leak.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from litepqc._measure.leakage import attempts, calls
from litepqc._measure.leakage.inputs import Batch, Bytes, pack

Operands = Callable[[Batch], dict[str, Bytes]]

GADGET_TRACES, ATTEMPT_TRACES = 100_000, 10_000
N = 128
# Few masks are rejected modulo this prime, so traces stay aligned.
PRIME = 4093


class End(NamedTuple):
    """A trace that is cut ends as a job of the gadget unit starts.

    That is the first job after `published` jobs that made a value public. `publishes` says whether
    the job does so too. With no such jobs before it, it is the first that does.
    """

    published: int
    publishes: bool


@dataclass(frozen=True)
class Experiment:
    name: str
    size: str
    """How it was shrunk, or what varies in it."""
    function: str
    """Its name in sw/firmware/leakage."""
    operands: Operands
    numbers: tuple[int, ...] = ()
    modulus: int = 0
    """Of arithmetic shares. With none, the SoC needs no engine."""
    result: int = 0
    n: int = N
    goal: int = GADGET_TRACES
    protected: bool = False
    """It is a whole call of the library, on the protected engine."""
    end: End | None = None
    everywhere: bool = False
    """With the masks off, every channel must be flagged."""

    @property
    def real_size(self) -> bool:
        return self.protected or self.function == attempts.REAL_SIZE.function

    @property
    def campaign(self) -> str:
        return "protected" if self.protected else "firmware" if self.real_size else "reduced"

    @property
    def engine(self) -> str | None:
        return "protected" if self.protected else "fast" if self.modulus else None


def _bits(x: int, y: int = 0) -> Operands:
    """Boolean shares of numbers with these widths."""
    widths = {"x": x, "y": y}
    return lambda b: {k: b.boolean(b.secret(0, (1 << w) - 1), w) for k, w in widths.items() if w}


def _number(bits: int, low: int, high: int, fixed: object = None) -> Operands:
    chosen = np.asarray(high if fixed is None else fixed)
    return lambda b: {"x": b.boolean(b.secret(low, high, chosen), bits)}


def _poly(modulus: int, low: int = 0, high: int = -1, y: int = 0) -> Operands:
    """Arithmetic shares in x, and Boolean ones of `y` bits."""
    return lambda b: {
        "x": b.arithmetic(b.secret(low, high % modulus), modulus),
        **_bits(0, y)(b),
    }


def _uniform(bits: int) -> Operands:
    return lambda b: {"streams": b.arithmetic(b.secret(0, (1 << bits) - 1), 1 << bits)}


def _gaussian(b: Batch) -> dict[str, Bytes]:
    return {"streams": b.boolean(b.secret(0, 15), 4).swapaxes(1, 2).reshape(b.count, b.shares, -1)}


def _product(b: Batch) -> dict[str, Bytes]:
    """With a public factor that varied, the product would be uniform in both classes."""
    known = np.full((b.count, b.n), PRIME // 3) if b.known is None else b.known
    return {**_poly(PRIME)(b), "y": pack(known, PRIME.bit_length())}


def _gadget(
    name: str, size: str, operands: Operands, *numbers: int, modulus: int = 0, result: int = 0
) -> Experiment:
    function = name.removesuffix("-prime").replace("-", "_")
    if modulus:
        size = ", ".join(filter(None, (f"q = {modulus}", size)))
    return Experiment(name, size, function, operands, numbers, modulus, result)


def _attempt(name: str, scheme: attempts.Scheme, accepted: bool) -> Experiment:
    operands = partial(scheme.operands, accepted=accepted)
    facts = scheme.numbers, scheme.q, int(accepted), scheme.n, ATTEMPT_TRACES
    return Experiment(name, scheme.size, scheme.function, operands, *facts)


def _decapsulation(name: str, size: str, valid: bool, **facts: Any) -> Experiment:
    operands = partial(calls.decapsulation, valid=valid)
    return Experiment(name, size, "decapsulate", operands, protected=True, **facts)


def _signing(name: str, size: str, accepted: bool | None) -> Experiment:
    """An attempt publishes the challenge and two verdicts, and if it passes w - c s2 next."""
    end = End(0, True) if accepted is None else End(3, accepted)
    operands = partial(calls.signing, accepted=accepted)
    return Experiment(name, size, "sign", operands, goal=ATTEMPT_TRACES, protected=True, end=end)


_ALL = (
    _gadget("and", "1 bit", _bits(1, 1)),
    _gadget("or", "1 bit", _bits(1, 1)),
    _gadget("refresh", "1 bit", _bits(1)),
    _gadget("add", "2 bits", _bits(2, 3), 2),
    _gadget("at-least", "3 bits", _bits(3), 3, 3),
    _gadget("absolute", "2 bits", _bits(2), 2),
    _gadget("reduce", "3 bits, modulo 3", _number(3, 0, 5), 3, 3, 2),
    _gadget("any", "1 bit", _number(1, 0, 1, np.arange(N) == 0), result=1),
    _gadget("search", "2 thresholds of 3 bits", _bits(3)),
    _gadget("total", "1 bit", _bits(1), 1),
    _gadget("is-small", "2 bits", _number(2, -1, 1, 0), 2, 3, 3, result=1),
    _gadget("ntt", "", _poly(attempts.ML_DSA.q), modulus=attempts.ML_DSA.q),
    _gadget("product", "", _product, modulus=PRIME),
    _gadget("refresh-poly", "", _poly(8), modulus=8),
    _gadget("refresh-poly-prime", "", _poly(PRIME), modulus=PRIME),
    _gadget("to-boolean", "", _poly(8), 0, 3, modulus=8),
    _gadget("to-boolean-prime", "", _poly(3), 0, 3, modulus=3),
    _gadget("to-arithmetic", "2 bits", _poly(4, y=2), 2, 0, modulus=4),
    _gadget("to-arithmetic-prime", "1 bit", _poly(PRIME, y=1), 1, 0, modulus=PRIME),
    _gadget("check-norm", "", _poly(8, -3, 3, y=1), 2, 3, modulus=8),
    _gadget("check-norm-prime", "", _poly(7, -2, 2, y=1), 2, 2, modulus=7),
    _gadget("check-rounding", "", _poly(16, y=1), 1, modulus=16),
    _gadget("round", "", _poly(16, -3, 4), modulus=16),
    _gadget("high-bits", "3 buckets", _poly(7, -1, 1), 1, 3, modulus=7),
    _gadget("uniform", "2 bits", _uniform(2), 2, modulus=8),
    _gadget("uniform-prime", "2 bits", _uniform(2), 2, modulus=PRIME),
    _gadget("gaussian", "2 thresholds of 3 bits", _gaussian, modulus=8),
    _attempt("qtesla-accepted", attempts.QTESLA, True),
    _attempt("qtesla-rejected", attempts.QTESLA, False),
    _attempt("ml-dsa-accepted", attempts.ML_DSA, True),
    _attempt("ml-dsa-rejected", attempts.ML_DSA, False),
    _decapsulation("ml-kem-768-invalid", "real; s varies", False, everywhere=True),
    _decapsulation("ml-kem-768-valid", "real; z varies", True, goal=ATTEMPT_TRACES),
    _signing("ml-dsa-44-commitment", "real; K, s1 and s2 vary", None),
    _signing("ml-dsa-44-accepted", "real; s1 and s2 vary", True),
    _signing("ml-dsa-44-rejected", "real; s1 and s2 vary", False),
    _attempt("ml-dsa-44-firmware-accepted", attempts.REAL_SIZE, True),
    _attempt("ml-dsa-44-firmware-rejected", attempts.REAL_SIZE, False),
)
EXPERIMENTS = {experiment.name: experiment for experiment in _ALL}
CARELESS = _gadget("careless", "", _product, modulus=PRIME)
"""A control: `product`, with nothing between one share and the next."""
