"""The language's arithmetic, on vectors of polynomials.

The engine's product is a b / R. Instead of correcting that at once, each polynomial carries a scale
by which its stored coefficients are still to be multiplied. The next sum takes the scale into its
factor for nothing, and only rounding or encoding a scaled polynomial costs a SCALE.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce

from litepqc._catalog.interface import GRANULE, Opcode
from litepqc_programs._errors import CompileError, require, typed
from litepqc_programs._graph import Op, Space, Span, Value, graph
from litepqc_programs._ring import R, built_in_position


@dataclass(frozen=True, eq=False)
class Condition:
    """Whether any of some checks failed. Join conditions with |."""

    checks: tuple[Op, ...]
    secret: bool

    def __or__(self, other: "Condition") -> "Condition":
        return Condition(self.checks + other.checks, self.secret or other.secret)

    def __bool__(self) -> bool:
        raise CompileError("Python cannot branch on a condition: use stop_if, retry_if or select")


@dataclass(eq=False)
class Poly:
    stored: Span
    scale: int = 1
    most: int = R  # no coefficient is above this

    def exact(self) -> Span:
        """The polynomial with no scale left."""
        if self.scale != 1:
            self.stored, self.scale = _scaled(self, 0).stored, 1
        return self.stored


def new_poly(secret: bool) -> Span:
    return Value(Space.POLYS, graph().ring.n, secret)[:]


def granules() -> int:
    return graph().ring.n // GRANULE


def _compute(opcode: Opcode, reads: dict[str, Span], /, **operands: int) -> Span:
    d = new_poly(any(span.value.secret for span in reads.values()))
    graph().add(opcode, reads, {"d": d}, count=granules(), **operands)
    return d


def _with_table(opcode: Opcode, a: Span, start: int, /, **operands: int) -> Span:
    table, position = graph().table, built_in_position(graph().ring)
    reads = {"a": a} | ({"table": table[:]} if table else {})
    b = ((position or 0) + start) // GRANULE
    return _compute(opcode, reads, b=b, built_in=table is None, **operands)


def _scaled(x: Poly, offset: int) -> Poly:
    q = graph().ring.q
    return Poly(_compute(Opcode.SCALE, {"a": x.stored}, factor=x.scale * R % q, offset=offset % q))


def _sum(x: Poly, y: Poly) -> Poly:
    q = graph().ring.q
    if x.scale == 0 or (y.scale == 1 and x.scale != 1):
        x, y = y, x
    factor = y.scale * pow(x.scale or 1, -1, q) * R % q
    return Poly(_compute(Opcode.ADD, {"a": y.stored, "b": x.stored}, factor=factor), x.scale)


def _product(x: Poly, y: Poly) -> Poly:
    ring, reads = graph().ring, {"a": x.stored, "b": y.stored}
    if ring.pairs:
        # PAIRS takes b and X b side by side.
        key = (y.stored, None)
        if key not in graph().staged:
            gammas = len(ring.table) - ring.n
            graph().staged[key] = _with_table(
                Opcode.MULTIPLY, y.stored, gammas, swap=1, from_table=1
            )
            graph().staged[key].value.follows = y.stored.value
        reads["b1"] = graph().staged[key]
    return Poly(_compute(Opcode.MULTIPLY, reads, pairs=ring.pairs), x.scale * y.scale * R % ring.q)


@dataclass(frozen=True, eq=False)
class Vector:
    """Polynomials. A single polynomial is a vector of one.

    +, - and * work entry by entry, and @ is the inner product. Products are those of the transform
    domain. An integer stands for the polynomial that has it in every coefficient.
    """

    polys: tuple[Poly, ...]
    secret: bool

    def __len__(self) -> int:
        return len(self.polys)

    def __bool__(self) -> bool:
        raise CompileError("Python cannot branch on polynomials that only the engine will know")

    def __eq__(self, other: object) -> bool:
        raise CompileError("compare polynomials with norm_reaches(a - b, 1)")

    def __getitem__(self, index: int) -> "Vector":
        require(isinstance(index, int), "take polynomials one by one, and join them with vector()")
        return Vector((self.polys[index],), self.secret)

    def __iter__(self) -> Iterator["Vector"]:
        return (self[i] for i in range(len(self)))

    def _each(self, polys: Iterable[Poly]) -> "Vector":
        return Vector(tuple(polys), self.secret)

    def __add__(self, other: "Vector | int") -> "Vector":
        if isinstance(other, int):
            return self._each(_scaled(x, other) for x in self.polys)
        require(len(self) == len(other), f"a sum of {len(self)} and {len(other)} polynomials")
        return Vector(tuple(map(_sum, self.polys, other.polys)), self.secret or other.secret)

    def __mul__(self, other: "Vector | int") -> "Vector":
        if isinstance(other, int):
            q = graph().ring.q
            return self._each(Poly(x.stored, x.scale * other % q) for x in self.polys)
        count = max(len(self), len(other))
        require({len(self), len(other)} <= {1, count}, "a product of vectors of two lengths")
        left, right = (v.polys * (count // len(v)) for v in (self, other))
        return Vector(tuple(map(_product, left, right)), self.secret or other.secret)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Vector":
        return self * -1

    def __sub__(self, other: "Vector | int") -> "Vector":
        return self + -other

    def __rsub__(self, other: int) -> "Vector":
        return -self + other

    def __matmul__(self, other: "Vector") -> "Vector":
        require(len(self) == len(other), "an inner product of vectors of two lengths")
        products = self * other
        return replace(products, polys=(reduce(_sum, products.polys),))


def vector(parts: Iterable[Vector]) -> Vector:
    """Polynomials or vectors, one after another."""
    parts = list(parts)
    require(parts, "a vector needs a polynomial")
    return Vector(tuple(x for v in parts for x in v.polys), any(v.secret for v in parts))


class Matrix:
    def __init__(self, rows: Iterable[Iterable[Vector]]) -> None:
        self.rows = [vector(row) for row in rows]
        require(len(set(map(len, self.rows))) == 1, "a matrix needs rows of one length")

    @property
    def T(self) -> "Matrix":
        return Matrix(zip(*self.rows, strict=True))

    def __matmul__(self, other: Vector) -> Vector:
        return vector(row @ other for row in self.rows)


def _transform(v: Vector, inverse: bool) -> Vector:
    operands = {"inverse": inverse, "layers": graph().ring.layers, "root": 1}
    polys = (Poly(_with_table(Opcode.NTT, x.stored, 0, **operands), x.scale) for x in v.polys)
    return Vector(tuple(polys), v.secret)


@typed
def ntt(v: Vector) -> Vector:
    return _transform(v, inverse=False)


@typed
def inverse_ntt(v: Vector) -> Vector:
    return _transform(v, inverse=True)


@typed
def rounded(v: Vector, *, plus: int = 0, factor: int = 1, bias: int = 0, shift: int) -> Vector:
    """(((x + plus) mod q) * factor + bias) >> shift for each coefficient. It must be below q."""
    q, polys = graph().ring.q, []
    operands = {"offset": -plus % q, "factor": factor, "bias": bias, "shift": shift}
    for x in v.polys:
        most = (min(x.most + plus % q, q - 1) * factor + bias) >> shift
        require(most < q, f"rounded() can give {most}, which is not below q")
        polys.append(Poly(_compute(Opcode.ROUND, {"a": x.exact()}, **operands), most=most))
    return Vector(tuple(polys), v.secret)


@typed
def norm_reaches(v: Vector, bound: int) -> Condition:
    """Whether any coefficient, taken between -q/2 and q/2, is `bound` or more away from 0."""
    q = graph().ring.q
    require(0 < bound <= q // 2, f"the bound must be from 1 to {q // 2}")
    # Adding bound - 1 moves the good ones below 2 bound - 1, and the bias carries from there on.
    operands = {"offset": (1 - bound) % q, "factor": 1, "bias": R + 1 - 2 * bound, "shift": 32}
    tests = (
        graph().add(Opcode.TEST, {"a": x.exact()}, {}, count=granules(), **operands)
        for x in v.polys
    )
    return Condition(tuple(tests), v.secret)
