"""The gadgets of a masked program: short runs of instructions that compute on two shares.

A polynomial in arithmetic shares is a Span. Boolean shares are a Field of each coefficient.
"""

from dataclasses import dataclass, replace

from litepqc._catalog.interface import GRANULE, Opcode
from litepqc_programs._errors import require
from litepqc_programs._graph import Op, Space, Span, Value, graph
from litepqc_programs._ring import R
from litepqc_programs._scaling import Staircase, scaling

TO_FIRST_SHARE, TO_PUBLIC = 1, 3  # the operand JOINED
ALL = R - 1


@dataclass(frozen=True)
class Field:
    span: Span
    mask: int = ALL
    shift: int = 0
    half: bool = False  # Only one share counts, as in a public polynomial.

    @property
    def bits(self) -> int:
        return self.mask.bit_length()


def low(bits: int) -> int:
    return (1 << bits) - 1


def emit(opcode: Opcode, size: int, reads: dict[str, Span], /, **operands: int) -> Span:
    """An instruction that writes `size` coefficients. They are shares unless it joins them."""
    shared = operands.get("joined") != TO_PUBLIC and (
        opcode not in (Opcode.SCALE, Opcode.DECODE)
        or "share" in operands
        or any(span.value.shared for span in reads.values())
    )
    d = Value(Space.POLYS, size, secret=shared, shared=shared)[:]
    graph().add(opcode, reads, {"d": d}, count=size // GRANULE, **operands)
    return d


def _operands(a: Field, b: Field | int) -> tuple[dict[str, Span], dict[str, int]]:
    operands = {"half_a": a.half, "shift_a": a.shift, "mask_a": a.mask}
    if isinstance(b, int):
        return {"a": a.span}, operands | {"constant": 1, "mask_b": b % R}
    second = {"half_b": b.half, "shift_b": b.shift, "mask_b": b.mask}
    return {"a": a.span, "b": b.span}, operands | second


def gate(opcode: Opcode, a: Field, b: Field | int, **options: int) -> Field:
    reads, operands = _operands(a, b)
    return Field(emit(opcode, len(a.span), reads, **operands, **options))


def add(a: Field, b: Field | int, **options: int) -> Field:
    return gate(Opcode.MASKED_ADD, a, b, **options)


def xor(a: Field, b: Field | int, **options: int) -> Field:
    return gate(Opcode.MASKED_XOR, a, b, **options)


def reaches(a: Field, bound: int) -> Op:
    """A test that raises the masked flag."""
    reads, operands = _operands(a, R - bound)
    return graph().add(Opcode.MASKED_TEST, reads, {}, count=len(a.span) // GRANULE, **operands)


def verdict(tests: list[Op], size: int, mask: int, **options: int) -> Field:
    result = emit(Opcode.VERDICT, size, {}, mask_a=mask, **options)
    graph().ops[-1].checks = tuple(tests)
    return Field(result)


def affine(x: Span, factor: int, offset: int) -> Span:
    q = graph().ring.q
    if (factor % q, offset % q) == (1, 0):
        return x
    return emit(Opcode.SCALE, len(x), {"a": x}, factor=factor * R % q, offset=offset % q, once=1)


def plus_multiple(b: Span, a: Span, factor: int, **options: int) -> Span:
    return emit(Opcode.ADD, len(a), {"a": a, "b": b}, factor=factor * R % graph().ring.q, **options)


def as_shares(public: Span) -> Span:
    """x - x in share 0, and x in share 1."""
    return plus_multiple(public, public, -1, once=1)


def refreshed(x: Span) -> Span:
    """Share 0 loses a mask, and share 1 gains it."""
    masks = emit(Opcode.RANDOM, len(x), {}, both=1, range=graph().ring.q)
    return plus_multiple(plus_multiple(x, masks, 1), masks, -2, once=1)


def refreshed_field(x: Field) -> Field:
    masks = Field(emit(Opcode.RANDOM, len(x.span), {}, both=1), x.mask)
    return replace(xor(x, masks), mask=x.mask)


def to_arithmetic(x: Field) -> Span:
    """For x below q. Share 1 is a mask r, and share 0 is x - r mod q, which is uniform."""
    q, size = graph().ring.q, len(x.span)
    masks = emit(Opcode.RANDOM, size, {}, range=q)
    difference = add(x, Field(masks), invert=1)
    reads, operands = _operands(difference, Field(difference.span, q, 31))
    return emit(Opcode.MASKED_ADD, size, reads | {"d": masks}, joined=TO_FIRST_SHARE, **operands)


def sum_of_shares(x: Span, **options: int) -> Field:
    return add(Field(x, half=True), Field(x, half=True), **options)


def opened(x: Span) -> Span:
    """The public polynomial. That the shares' sum wraps tells no more than one of them does."""
    total = sum_of_shares(x, joined=TO_PUBLIC).span
    return emit(Opcode.SCALE, len(x), {"a": total}, factor=R % graph().ring.q)


def _scaled(x: Span, stairs: Staircase, places: int) -> Field:
    operands = scaling(graph().ring.q, stairs, places)
    return sum_of_shares(emit(Opcode.ROUND, len(x), {"a": x}, once=1, **operands))


def step_of(x: Span, stairs: Staircase) -> Field:
    """The staircase's value modulo m."""
    m, bits = stairs.m, (stairs.m - 1).bit_length()
    if m == 1 << bits:
        return Field(_scaled(x, stairs, 32 - bits).span, low(bits), 32 - bits)
    less = add(Field(_scaled(x, stairs, 31 - bits).span, low(bits + 1), 31 - bits), -m)
    return replace(add(less, Field(less.span, m, 31)), mask=low(bits))


def remainder_reaches(x: Span, stairs: Staircase, bound: int) -> Op:
    """Whether (m (x + plus) + beta) mod q is `bound` or more."""
    return reaches(_scaled(x, stairs, 32), -(-bound * R // graph().ring.q))


def binomial(x: Field, eta: int) -> Field:
    """2^eta more than the ones in the field's low half minus those in its high half."""
    both = 1 | 1 << eta
    counts = replace(x, mask=both)
    for shift in range(1, eta):
        counts = add(counts, Field(x.span, both, shift))
    return add(Field(counts.span, low(eta)), Field(counts.span, low(eta), eta), invert=1)


def sifted(x: Field, bound: int) -> Field:
    """The first n of the fields that are below the bound."""
    kept = gate(Opcode.MASKED_SIFT, x, -bound).span[: graph().ring.n]
    return replace(add(Field(kept), bound), mask=x.mask)


def looked_up(x: Field, table: list[int]) -> Span:
    """table[x] in arithmetic shares. It takes a conversion for each step in the table."""
    steps = {i: table[i] - table[i - 1] for i in range(1, len(table)) if table[i] != table[i - 1]}
    require(steps, "this rounding of a secret is a constant")
    total = None
    for at, rise in steps.items():
        bit = to_arithmetic(x if x.mask == 1 else Field(add(x, (R >> 1) - at).span, 1, 31))
        total = plus_multiple(total, bit, rise) if total else affine(bit, rise, table[0])
    assert total
    return total


def chosen(tests: list[Op], if_failed: Field, if_passed: Field) -> Field:
    failed = verdict(tests, len(if_passed.span), if_passed.mask)
    change = gate(Opcode.MASKED_AND, xor(if_failed, if_passed), failed)
    return replace(xor(if_passed, change), mask=if_passed.mask)
