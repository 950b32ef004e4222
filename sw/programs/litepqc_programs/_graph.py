"""The dataflow graph that running a program's function leaves behind."""

from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from litepqc._catalog.interface import Opcode
from litepqc_programs._errors import CompileError
from litepqc_programs._ring import Ring


class Space(Enum):
    POLYS = auto()
    SCRATCH = auto()
    ARGUMENT = auto()
    TABLE = auto()
    SPONGE = auto()


@dataclass(eq=False)
class Value:
    """A polynomial, a buffer or a state of the sponge. Each part of it is written once."""

    space: Space
    size: int  # in coefficients or bytes
    secret: bool
    writers: list["Op"] = field(default_factory=list, repr=False)
    follows: "Value | None" = None  # This value is the second half of that one.
    shared: bool = False  # In a masked program, each of the two memories holds a share of it.

    def __getitem__(self, part: slice) -> "Span":
        return Span(self, 0, self.size)[part]


@dataclass(frozen=True)
class Span:
    value: Value
    start: int
    stop: int

    def __len__(self) -> int:
        return self.stop - self.start

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, part: slice) -> "Span":
        positions = range(self.start, self.stop)[part]
        return Span(self.value, positions.start, positions.stop)

    def overlaps(self, other: "Span") -> bool:
        return self.value is other.value and self.start < other.stop and other.start < self.stop


@dataclass(frozen=True)
class Argument:
    """A buffer that the caller gives to a program."""

    name: str
    length: int | None  # None for any length
    output: bool
    secret: bool
    optional: bool
    refreshed: bool = False  # It is an input whose shares the program replaces.


@dataclass(frozen=True)
class Part:
    """Where a masked program finds some bytes of an argument, or puts them."""

    start: int
    stop: int
    places: tuple[int, ...]  # one if the bytes are public, and otherwise one for each share
    bits: int = 0  # If not 0, they are a polynomial, in arithmetic shares of this width.
    transformed: bool = False  # Those are shares of the polynomial's transform.


@dataclass(frozen=True)
class Layout:
    length: int
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Guard:
    """An operation with a guard runs only if an optional argument is given, or only if not."""

    argument: int
    given: bool


@dataclass(eq=False)
class Op:
    """An instruction without addresses. The keys of `reads` and `writes` name its operands."""

    opcode: Opcode
    operands: dict[str, int]
    reads: dict[str, Span]
    writes: dict[str, Span]
    guard: Guard | None = None
    checks: tuple["Op", ...] = ()  # the operations whose flag this one looks at
    varies: bool = False  # Its result differs from one attempt to the next.

    @property
    def raises(self) -> bool:
        """Whether it can raise a flag."""
        checks = self.opcode in (Opcode.TEST, Opcode.PACK, Opcode.UNPACK, Opcode.BLANK)
        return checks or "check" in self.operands or "compare" in self.operands

    @property
    def branches(self) -> bool:
        return self.opcode in (Opcode.STOP, Opcode.RETRY)

    @property
    def has_effect(self) -> bool:
        return self.branches or self.raises or bool(self.results(Space.ARGUMENT))

    @property
    def waits(self) -> bool:
        """Whether the engine finishes all earlier instructions first."""
        return self.branches or self.opcode is Opcode.SELECT

    @property
    def hashes(self) -> bool:
        return "sponge" in self.writes

    def results(self, space: Space) -> list[Value]:
        return [span.value for span in self.writes.values() if span.value.space is space]

    @cached_property
    def needs(self) -> list["Op"]:
        """The operations whose results this one takes."""
        writers = (
            writer
            for span in self.reads.values()
            for writer in span.value.writers
            if any(span.overlaps(written) for written in writer.writes.values())
        )
        return list(dict.fromkeys([*writers, *self.checks]))


@dataclass
class Graph:
    ring: Ring
    ops: list[Op] = field(default_factory=list)  # in the order of the source
    arguments: dict[Value, Argument] = field(default_factory=dict)
    reasons: list[str] = field(default_factory=list)  # why secrets may become public
    masked: bool = False
    sealed: bool = False
    # What becomes public before the op at each position, with the operands of its encoding if any.
    opened: dict[int, list[tuple[Span, dict[str, int]]]] = field(default_factory=dict)
    loop: int | None = None  # how many of `ops` come before the first attempt
    in_attempt: bool = False
    guard: Guard | None = None  # for the operations that are added now
    staged: dict[tuple[object, Guard | None], Span] = field(default_factory=dict)
    table: Value | None = None  # the twiddles, unless they are built in

    def add(
        self,
        opcode: Opcode,
        reads: dict[str, Span],
        writes: dict[str, Span],
        checks: Iterable[Op] = (),
        /,
        **operands: int,
    ) -> Op:
        op = Op(opcode, operands, reads, writes, self.guard, tuple(checks))
        for span in writes.values():
            span.value.writers.append(op)
        self.ops.append(op)
        return op


@dataclass(frozen=True)
class Program:
    """A function in the language, with the ring in which it computes."""

    name: str
    ring: Ring
    function: Callable[[], None]
    keys: Mapping[str, Layout] | None = None  # A masked program has these, which may be none.
    sealed: bool = False  # It has the device secret, and does not trust the bus.


def program(ring: Ring) -> Callable[[Callable[[], None]], Program]:
    """Make a program of the function below."""
    return lambda function: Program(function.__name__, ring, function)


TRACED: ContextVar[Graph] = ContextVar("graph")


def graph() -> Graph:
    """The graph of the program that is being traced."""
    try:
        return TRACED.get()
    except LookupError:
        raise CompileError("this can be used only inside a program") from None
