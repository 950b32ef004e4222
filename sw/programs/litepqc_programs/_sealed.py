"""What only a sealed program can say. It is masked, is built in, and alone has the device secret.

Each of these is traced as an operation on bytes, which the masking pass turns into gadgets.
"""

from collections.abc import Callable

from litepqc._catalog.interface import GRANULE, Opcode
from litepqc_programs._bytes import Bytes, Encoded, scratch
from litepqc_programs._errors import require
from litepqc_programs._graph import Program, Space, Span, graph
from litepqc_programs._ring import Ring
from litepqc_programs._vectors import Condition


def sealed(name: str, ring: Ring, function: Callable[[], None]) -> Program:
    return Program(f"{name} sealed", ring, function, keys={}, sealed=True)


def device_secret() -> Bytes:
    require(graph().sealed, "only a sealed program has the device secret")
    secret = scratch(GRANULE, secret=True)
    graph().add(Opcode.SECRET, {}, {"d": secret})
    return Bytes((secret,), secret=True)


def copied(data: Bytes) -> Bytes:
    """The bytes in a place of their own inside the engine, where the bus cannot change them."""
    copy = scratch(len(data), data.secret)
    data.store(copy)
    return Bytes((copy,), data.secret)


def read_again(argument: Bytes) -> Bytes:
    """A second reading of a secret argument. It may differ, so it must feed only checks."""
    copy = scratch(len(argument), secret=True)
    graph().add(Opcode.COPY, {"address": argument.span()}, {"target": copy}, again=1)
    return Bytes((copy,), secret=True)


def xor(a: Bytes, b: Bytes) -> Bytes:
    require(len(a) == len(b), "xor() needs strings of one length")
    result = scratch(len(a), secret=True)
    graph().add(Opcode.MASKED_XOR, {"a": a.span(), "b": b.span()}, {"d": result})
    return Bytes((result,), secret=True)


def any_bit(data: Bytes) -> Condition:
    return Condition((graph().add(Opcode.MASKED_TEST, {"a": data.span()}, {}, bits=1),), True)


def unequal(a: Bytes, b: Bytes) -> Condition:
    """What differs() says, without the bus, on which its bytes would show."""
    require(len(a) == len(b), "unequal() needs strings of one length")
    pairs: list[tuple[Span, Span, dict[str, int]]] = [
        (x.poly, y.poly, x.operands)
        for x, y in zip(a.pieces, b.pieces, strict=False)
        if isinstance(x, Encoded) and isinstance(y, Encoded) and x.operands == y.operands
    ]
    if not len(pairs) == len(a.pieces) == len(b.pieces):
        pairs = [(a.span(), b.span(), {"bits": 8 if a.secret or b.secret else 4})]
    require(all(y.value.space is not Space.ARGUMENT for _, y, _ in pairs), "copy an argument first")
    tests = (graph().add(Opcode.MASKED_TEST, {"a": x, "b": y}, {}, **o) for x, y, o in pairs)
    return Condition(tuple(tests), a.secret or b.secret)
