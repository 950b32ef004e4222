"""The language's byte strings: arguments, hashes and the sponge.

A string is a list of pieces that have no place yet. What uses it decides the instruction: the same
encoded polynomial becomes an ENCODE for an output, and a FEED for a hash.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from litepqc._catalog.interface import ARGUMENTS, Opcode
from litepqc_programs._errors import CompileError, require, typed
from litepqc_programs._graph import Argument, Guard, Op, Space, Span, Value, graph

_TAIL_BYTES = 4
_SHA3_SUFFIX = 0x06
_SEED_BYTES = 64  # The inlet fetches this much while the sponge is still busy.


@dataclass(frozen=True, eq=False)
class Encoded:
    poly: Span
    operands: dict[str, int]

    def __len__(self) -> int:
        return len(self.poly) * self.operands["bits"] // 8


@dataclass(frozen=True, eq=False)
class Digest:
    function: "Hash"
    message: "Bytes"
    length: int

    def __len__(self) -> int:
        return self.length


@dataclass(frozen=True)
class Counted:
    """Two bytes: the counter of attempts plus `offset`."""

    offset: int

    def __len__(self) -> int:
        return 2


@dataclass(frozen=True)
class Whole:
    """An argument of any length."""

    value: Value

    def __len__(self) -> int:
        raise CompileError("an argument of any length can only be hashed")


@dataclass(frozen=True)
class BlockEnd:
    """Zeros up to the end of the sponge's block, which must not be empty."""

    def __len__(self) -> int:
        raise CompileError("the end of a block can only be hashed")


Piece = Span | Encoded | Digest | Counted | Whole | BlockEnd | bytes


@dataclass(frozen=True, eq=False)
class Bytes:
    """A byte string. Join strings with +, and cut them with slices."""

    pieces: tuple[Piece, ...]
    secret: bool

    def __len__(self) -> int:
        return sum(map(len, self.pieces))

    def __bool__(self) -> bool:
        raise CompileError("Python cannot branch on bytes that only the engine will know")

    def __eq__(self, other: object) -> bool:
        raise CompileError("compare byte strings with differs()")

    def __add__(self, other: "Bytes | bytes") -> "Bytes":
        if isinstance(other, bytes):
            other = Bytes((other,), secret=False)
        return Bytes(self.pieces + other.pieces, self.secret or other.secret)

    def __radd__(self, other: bytes) -> "Bytes":
        return Bytes((other, *self.pieces), self.secret)

    def __getitem__(self, part: slice) -> "Bytes":
        require(isinstance(part, slice), "cut bytes with a slice, such as [0:1]")
        span = self.span()
        within = all(abs(end or 0) <= len(span) for end in (part.start, part.stop))
        require(within and part.step is None and len(range(len(span))[part]), "no such slice")
        return Bytes((span[part],), self.secret)

    def split(self, *lengths: int) -> list["Bytes"]:
        """Parts of these lengths, which must add up to the whole."""
        require(sum(lengths) == len(self), f"{len(self)} bytes cannot be split into {lengths}")
        return [self[sum(lengths[:i]) : sum(lengths[: i + 1])] for i in range(len(lengths))]

    def span(self) -> Span:
        """The bytes in one place, which is the scratch memory unless they have one."""
        first = self.pieces[0]
        return first if len(self.pieces) == 1 and isinstance(first, Span) else self.in_scratch()

    def in_scratch(self) -> Span:
        first, staged = self.pieces[0], graph().staged
        if len(self.pieces) == 1 and isinstance(first, Span) and first.value.space is Space.SCRATCH:
            return first
        for key in (self.pieces, None), (self.pieces, graph().guard):
            if key in staged:
                return staged[key]
        target = scratch(len(self), self.secret)
        self.store(target)
        staged[key] = target
        return target

    def parts(self, whole: Span) -> Iterator[tuple[Piece, Span]]:
        """Each piece, with its part of as many other bytes."""
        require(len(self) == len(whole), f"{len(self)} bytes stand where {len(whole)} are needed")
        for piece in self.pieces:
            yield piece, whole[: len(piece)]
            whole = whole[len(piece) :]

    def store(self, target: Span) -> None:
        for piece, part in self.parts(target):
            piece = graph().staged.get(((piece,), None), piece)
            if isinstance(piece, Encoded):
                graph().add(Opcode.ENCODE, {"a": piece.poly}, {"address": part}, **piece.operands)
            elif isinstance(piece, Digest):
                stream = Stream(piece.function, piece.message)
                stream.step(Opcode.SQUEEZE, {}, {"address": part}, length=len(part))
            elif isinstance(piece, Span):
                if part.value.space is Space.ARGUMENT:
                    piece = Bytes((piece,), self.secret).in_scratch()
                graph().add(Opcode.COPY, {"address": piece}, {"target": part}, length=len(part))
            else:
                raise CompileError("constant bytes and the counter can only be hashed")


def scratch(length: int, secret: bool) -> Span:
    return Value(Space.SCRATCH, length, secret)[:]


@dataclass(frozen=True)
class Hash:
    """A function of FIPS 202. The rate is in bytes."""

    rate: int
    suffix: int

    @typed
    def __call__(self, message: Bytes, length: int | None = None) -> Bytes:
        """The digest. SHAKE needs its length in bytes."""
        fixed = (200 - self.rate) // 2
        if self.suffix != _SHA3_SUFFIX:
            require(length is not None and length > 0, "SHAKE needs the length of its output")
        else:
            require(length in (None, fixed), f"this digest has {fixed} bytes, not {length}")
        return Bytes((Digest(self, message, length or fixed),), message.secret)

    @typed
    def stream(self, seed: Bytes) -> "Stream":
        """The output without end, to sample from."""
        # One seed starts many streams, and the scratch memory spares them the bus.
        pieces = (
            Bytes((piece,), seed.secret).in_scratch()
            if isinstance(piece, Span) and len(piece) <= _SEED_BYTES
            else piece
            for piece in seed.pieces
        )
        return Stream(self, replace(seed, pieces=tuple(pieces)))


SHAKE128, SHAKE256 = Hash(168, 0x1F), Hash(136, 0x1F)
SHA3_256, SHA3_512 = Hash(136, _SHA3_SUFFIX), Hash(72, _SHA3_SUFFIX)


class Stream:
    """A sponge that has absorbed a message."""

    def __init__(self, function: Hash, message: Bytes) -> None:
        self.secret, self.rate, self.used_up = message.secret, function.rate, False
        self._state: dict[str, Span] = {}
        self._before_loop = graph().loop is None
        steps = _absorptions(message)
        if steps[0][0] is Opcode.FEED:
            steps.insert(0, (Opcode.ABSORB, {}, {}))
        if steps[-1][0] is Opcode.FEED:
            steps.append((Opcode.ABSORB, {}, {}))
        steps[0][2].update(start=1, rate=function.rate // 8)
        steps[-1][2].update(finish=1, suffix=function.suffix)
        for opcode, reads, operands in steps:
            self.step(opcode, reads, {}, **operands)

    def step(
        self, opcode: Opcode, reads: dict[str, Span], writes: dict[str, Span], /, **operands: int
    ) -> Op:
        require(not self.used_up, "nothing can be read from a stream after rejection sampling")
        repeats = self._before_loop and graph().in_attempt
        require(not repeats, "each attempt would read the same bytes: start the stream inside it")
        before, self._state = (
            self._state,
            {"sponge": Value(Space.SPONGE, self.rate, self.secret)[:]},
        )
        return graph().add(opcode, reads | before, writes | self._state, **operands)


def _absorptions(message: Bytes) -> list[tuple[Opcode, dict[str, Span], dict[str, int]]]:
    steps: list[tuple[Opcode, dict[str, Span], dict[str, int]]] = []

    def add_tail(**operands: int) -> None:
        if not steps or steps[-1][0] is Opcode.FEED or steps[-1][2].keys() & {"tail", "finish"}:
            steps.append((Opcode.ABSORB, {}, {}))
        steps[-1][2].update(operands)

    for piece in message.pieces:
        if isinstance(piece, bytes):
            for start in range(0, len(piece), _TAIL_BYTES):
                tail = piece[start : start + _TAIL_BYTES]
                add_tail(tail=int.from_bytes(tail, "little"), tail_bytes=len(tail))
        elif isinstance(piece, Counted):
            add_tail(tail=piece.offset, tail_bytes=2, counted=1)
        elif isinstance(piece, BlockEnd):
            steps[-1][2].update(finish=1)
        elif isinstance(piece, Encoded):
            steps.append((Opcode.FEED, {"a": piece.poly}, dict(piece.operands)))
        elif isinstance(piece, Whole):
            steps.append((Opcode.ABSORB, {"address": piece.value[:]}, {"whole": 1}))
        else:
            span = Bytes((piece,), message.secret).span()
            steps.append((Opcode.ABSORB, {"address": span}, {"length": len(span)}))
    return steps


def declare(argument: Argument) -> Value:
    arguments = graph().arguments
    require(len(arguments) < ARGUMENTS, f"a program has at most {ARGUMENTS} arguments")
    require(argument.name.isidentifier(), f"{argument.name!r} is no name for an argument")
    require(all(argument.name != a.name for a in arguments.values()), f"two are {argument.name}")
    require(argument.length is None or argument.length > 0, f"{argument.name} has no bytes")
    value = Value(Space.ARGUMENT, argument.length or 0, argument.secret)
    arguments[value] = argument
    return value


@contextmanager
def _only_if(argument: Value, *, given: bool) -> Iterator[None]:
    graph().guard = Guard(list(graph().arguments).index(argument), given)
    yield
    graph().guard = None


def _input(name: str, length: int | None, secret: bool) -> Bytes:
    value = declare(Argument(name, length, output=False, secret=secret, optional=False))
    return Bytes((Whole(value) if length is None else value[:],), secret)


def public_input(name: str, length: int | None) -> Bytes:
    """The program's next argument. With None for its length, it may have any."""
    return _input(name, length, secret=False)


def secret_input(name: str, length: int | None) -> Bytes:
    """The same for a secret. Its length is public."""
    return _input(name, length, secret=True)


class OptionalInput:
    """A public argument that the caller leaves out by giving it the length 0."""

    def __init__(self, name: str, length: int) -> None:
        self._value = declare(Argument(name, length, output=False, secret=False, optional=True))

    @typed
    def otherwise(self, default: Bytes) -> Bytes:
        """The argument if it is given. Hashes in `default` run only if it is not."""
        target = scratch(self._value.size, default.secret)
        for given, source in (True, Bytes((self._value[:],), secret=False)), (False, default):
            with _only_if(self._value, given=given):
                source.store(target)
        return Bytes((target,), default.secret)


class Output:
    """An argument that the program writes, once and whole."""

    def __init__(self, argument: Argument) -> None:
        self._argument, self._value = argument, declare(argument)

    @typed
    def write(self, data: Bytes) -> None:
        name = self._argument.name
        require(self._argument.secret or not data.secret, f"a secret reaches the public {name}")
        require(not graph().in_attempt, f"{name} is written by an attempt that may be rejected")
        require(not self._value.writers, f"{name} is written twice")
        if self._argument.optional:
            with _only_if(self._value, given=True):
                data.store(self._value[:])
        else:
            data.store(self._value[:])

    def read_back(self) -> Bytes:
        """What the bus says that it holds now."""
        require(graph().sealed and self._value.writers, "a sealed program reads what it wrote")
        return Bytes((self._value[:],), self._argument.secret)


def public_output(name: str, length: int, *, optional: bool = False) -> Output:
    """The program's next argument. An optional one is not written if its length is 0."""
    return Output(Argument(name, length, output=True, secret=False, optional=optional))


def secret_output(name: str, length: int, *, optional: bool = False) -> Output:
    """The same for one that may take secrets."""
    return Output(Argument(name, length, output=True, secret=True, optional=optional))
