"""The language's conditions, its one loop, and the way from secret to public."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from litepqc._catalog.interface import Opcode, Result
from litepqc_programs._bytes import Bytes, Counted, Digest, Encoded, Stream, scratch
from litepqc_programs._errors import CompileError, require, typed
from litepqc_programs._graph import Op, Space, Span, graph
from litepqc_programs._vectors import Condition, Vector

Classified = TypeVar("Classified", Bytes, Vector, Condition)


def declassify(value: Classified, reason: str) -> Classified:
    """The same value as a public one. The reason goes into the listing."""
    require(reason.strip(), "declassify needs a reason")
    graph().reasons.append(reason)
    if graph().masked:
        for span, encoding in _places(value):
            graph().opened.setdefault(len(graph().ops), []).append((span, encoding))
            graph().staged.pop((span, None), None)  # The other half of its pairs is still shared.
    return replace(value, secret=False)


def _places(value: Bytes | Vector | Condition) -> list[tuple[Span, dict[str, int]]]:
    """Where the shares of a value lie. Those of a condition are joined by the branch."""
    if isinstance(value, Vector):
        return [(x.stored if x.scale else x.exact(), {}) for x in value.polys]
    pieces = value.pieces if isinstance(value, Bytes) else ()
    return [
        (piece.poly, piece.operands)
        if isinstance(piece, Encoded)
        else (Bytes((piece,), secret=True).span(), {})
        for piece in pieces
        if isinstance(piece, Span | Encoded | Digest)
    ]


@typed
def differs(computed: Bytes, given: Bytes) -> Condition:
    """Whether digests or encoded polynomials differ from a part of an argument."""
    expected, checks = given.span(), []
    require(expected.value.space is Space.ARGUMENT, "differs() compares with an argument")
    for piece, part in computed.parts(expected):
        if isinstance(piece, Encoded):
            reads = {"a": piece.poly, "address": part}
            checks.append(graph().add(Opcode.ENCODE, reads, {}, compare=1, **piece.operands))
        elif isinstance(piece, Digest):
            stream, reads = Stream(piece.function, piece.message), {"address": part}
            checks.append(stream.step(Opcode.SQUEEZE, reads, {}, compare=1, length=len(part)))
        else:
            raise CompileError("differs() compares digests and encoded polynomials")
    return Condition(tuple(checks), computed.secret or given.secret)


def blank(*parts: Bytes) -> Condition:
    """Whether any of these parts of arguments is all 0x00 or all 0xFF, as a wiped key is."""
    spans = [part.span() for part in parts]
    require(all(s.value.space is Space.ARGUMENT for s in spans), "blank() looks at arguments")
    checks = (graph().add(Opcode.BLANK, {"address": s}, {}, length=len(s)) for s in spans)
    return Condition(tuple(checks), any(part.secret for part in parts))


@typed
def select(condition: Condition, if_true: Bytes, if_false: Bytes) -> Bytes:
    """One of two strings, in the same time either way. The condition may be secret."""
    require(len(if_true) == len(if_false), "select() needs strings of one length")
    reads = {"other": if_true.in_scratch(), "address": if_false.in_scratch()}
    require(all(span.start % 4 == 0 for span in reads.values()), "select() needs aligned slices")
    secret = condition.secret or if_true.secret or if_false.secret
    target = scratch(len(if_true), secret)
    graph().add(Opcode.SELECT, reads, {"target": target}, condition.checks, length=len(target))
    return Bytes((target,), secret)


def _branch(condition: Condition) -> tuple[Op, ...]:
    require(not condition.secret, "a secret steers a branch")
    return condition.checks


@typed
def stop_if(condition: Condition, result: Result) -> None:
    """End the program with `result`. Outputs that are written further down stay untouched."""
    require(result not in (Result.NONE, Result.DONE), "stop_if() needs the result of a failure")
    graph().add(Opcode.STOP, {}, {}, _branch(condition), result=result)


@dataclass(frozen=True)
class Attempt:
    step: int
    limit: int
    result: Result

    def counter(self, plus: int = 0) -> Bytes:
        """`plus` and the steps of all earlier attempts, in two bytes, to be hashed."""
        return Bytes((Counted(plus),), secret=False)

    @typed
    def retry_if(self, condition: Condition) -> None:
        """Reject this attempt, and start the next."""
        require(graph().in_attempt, "retry_if() stands outside of its attempt")
        graph().add(Opcode.RETRY, {}, {}, _branch(condition), **vars(self))


@contextmanager
def attempts(*, step: int, limit: int, otherwise: Result) -> Iterator[Attempt]:
    """Repeat the block until it is not rejected, or stop with `otherwise` after `limit` times."""
    require(graph().loop is None, "a program has only one loop")
    require(step > 0 and limit > 0, "the step and the limit must be positive")
    require(step * limit <= 1 << 16, "the counter would repeat")
    require(otherwise not in (Result.NONE, Result.DONE), "attempts() needs the result of a failure")
    graph().loop, graph().in_attempt = len(graph().ops), True
    yield Attempt(step, limit, otherwise)
    graph().in_attempt = False
