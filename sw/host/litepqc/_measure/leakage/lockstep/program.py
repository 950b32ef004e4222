"""Operations on 32-bit slots, and arithmetic on wider numbers in terms of them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from functools import reduce

Words = Sequence[int]
"""The slots of a number, the lowest word first."""

ONES = 0xFFFFFFFF

# machine.cpp has the same order, and says what each does.
Op = IntEnum(
    "Op", "AND OR XOR ADD SUB MUL MULH SHL SHR LESS EQUAL COUNT SELECT BRANCH LOAD STORE", start=0
)

_FOLDED: dict[Op, Callable[[int, int], int]] = {
    Op.AND: lambda a, b: a & b,
    Op.OR: lambda a, b: a | b,
    Op.XOR: lambda a, b: a ^ b,
    Op.ADD: lambda a, b: a + b,
    Op.SUB: lambda a, b: a - b,
    Op.MUL: lambda a, b: a * b,
    Op.SHR: lambda a, b: a >> b,
}


class Program:
    """An instruction is (operation, result, a, b, c, target), and has a slot for its result."""

    def __init__(self) -> None:
        self.code: list[list[int]] = []
        self.initial: list[int] = []
        self._constants: dict[int, int] = {}
        self.known: dict[int, int] = {}
        """The value in each slot that holds a constant."""
        self.zero, self.one = self.constant(0), self.constant(1)
        self._active = self.one

    def allocate(self, values: Sequence[int]) -> int:
        self.initial += values
        return len(self.initial) - len(values)

    def constant(self, value: int) -> int:
        if value not in self._constants:
            self._constants[value] = self.allocate([value])
            self.known[self._constants[value]] = value
        return self._constants[value]

    def number(self, value: int, words: int) -> Words:
        return [self.constant(value >> 32 * i & ONES) for i in range(words)]

    def emit(self, op: Op, a: int, b: int, c: int = 0, *, into: int | None = None) -> int:
        result = self.allocate([0]) if into is None else into
        self.code.append([op, result, a, b, c, 0])
        return result

    def apply(self, op: Op, a: int, b: int) -> int:
        x, y = self.known.get(a), self.known.get(b)
        if x is not None and y is not None and op in _FOLDED:
            return self.constant(_FOLDED[op](x, y) & ONES)
        if 0 in (x, y) and op in (Op.AND, Op.MUL, Op.MULH):
            return self.zero
        if op in (Op.SHL, Op.SHR) and (x == 0 or (y or 0) >= 32):
            return self.zero
        if y == 0 and op in (Op.OR, Op.XOR, Op.ADD, Op.SUB, Op.SHL, Op.SHR):
            return a
        if (x == 0 and op in (Op.OR, Op.XOR, Op.ADD)) or (x, op) in ((ONES, Op.AND), (1, Op.MUL)):
            return b
        return self.emit(op, a, b)

    @contextmanager
    def where(self, condition: int, holds: bool) -> Iterator[None]:
        """What is assigned inside reaches only these traces. If there are none, it is skipped."""
        outer = self._active
        choices = (outer, self.zero) if holds else (self.zero, outer)
        self._active = self.emit(Op.BRANCH, condition, *choices)
        branch = self.code[-1]
        yield
        branch[5], self._active = len(self.code), outer

    def copy(self, value: int) -> int:
        return self.emit(Op.SELECT, self.one, value, value)

    def assign(self, slot: int, value: int) -> None:
        self.emit(Op.SELECT, self._active, value, slot, into=slot)

    def load(self, first: int, offset: int) -> int:
        return self.emit(Op.LOAD, offset, self.constant(first))

    def store(self, first: int, offset: int, value: int) -> None:
        merged = self.emit(Op.SELECT, self._active, value, self.load(first, offset))
        self.emit(Op.STORE, offset, self.constant(first), merged)

    def select(self, condition: int, x: Words, y: Words) -> Words:
        if condition in self.known:
            return x if self.known[condition] else y
        return [self.emit(Op.SELECT, condition, a, b) for a, b in self._paired(x, y)]

    def widened(self, x: Words, words: int) -> Words:
        return [*x, *[self.zero] * words][:words]

    def _paired(self, x: Words, y: Words) -> Iterator[tuple[int, int]]:
        words = max(len(x), len(y))
        return zip(self.widened(x, words), self.widened(y, words), strict=True)

    def bitwise(self, op: Op, x: Words, y: Words) -> Words:
        return [self.apply(op, a, b) for a, b in self._paired(x, y)]

    def joined(self, op: Op, x: Words) -> int:
        return reduce(lambda a, b: self.apply(op, a, b), x)

    def sum(self, op: Op, x: Words, y: Words) -> Words:
        """ADD or SUB."""
        result, carry = [], self.zero
        for index, (a, b) in enumerate(self._paired(x, y), 1):
            part = self.apply(op, a, b)
            result.append(self.apply(op, part, carry))
            if index < max(len(x), len(y)):
                steps = [(part, a), (result[-1], part)][: 1 if carry == self.zero else 2]
                wraps = (self.apply(Op.LESS, *step[:: 1 if op == Op.ADD else -1]) for step in steps)
                carry = self.joined(Op.OR, list(wraps))
        return result

    def product(self, x: Words, y: Words) -> Words:
        """Of at most two words."""
        (a, b), *high = self._paired(x, y)
        result = [self.apply(Op.MUL, a, b)]
        for c, d in high:
            terms = [self.apply(Op.MULH, a, b), self.apply(Op.MUL, a, d), self.apply(Op.MUL, b, c)]
            result.append(self.joined(Op.ADD, terms))
        return result

    def wide_product(self, x: Words, y: Words) -> Words:
        """As many words as x has."""
        total = self.number(0, len(x))
        for place, factor in enumerate(y):
            for op, shift in (Op.MUL, place), (Op.MULH, place + 1):
                row = [*self.number(0, shift), *(self.apply(op, word, factor) for word in x)]
                total = self.sum(Op.ADD, total, row[: len(x)])
        return total

    def equal(self, x: Words, y: Words) -> int:
        return self.joined(Op.AND, self.bitwise(Op.EQUAL, x, y))

    def less(self, x: Words, y: Words) -> int:
        (a, b), *higher = self._paired(x, y)
        verdict = self.apply(Op.LESS, a, b)
        for a, b in higher:
            verdict = self.emit(Op.SELECT, self.equal([a], [b]), verdict, self.less([a], [b]))
        return verdict

    def shifted(self, op: Op, x: Words, distance: int) -> Words:
        """SHL or SHR. All that is shifted far enough is zero."""
        if len(x) == 1:
            return [self.apply(op, x[0], distance)]
        order, back = (-1, Op.SHR) if op == Op.SHL else (1, Op.SHL)
        x, steps = x[::order], (len(x) - 1).bit_length()
        for step in range(steps):
            moves = self.apply(Op.AND, distance, self.constant(32 << step))
            x = self.select(moves, self.widened(x[1 << step :], len(x)), x)
        beyond = self.apply(Op.SHR, distance, self.constant(5 + steps))
        x = self.select(beyond, self.number(0, len(x)), x)
        bits = self.apply(Op.AND, distance, self.constant(31))
        rest = self.apply(Op.SUB, self.constant(32), bits)
        own = [self.apply(op, word, bits) for word in x]
        return self.bitwise(Op.OR, own, [self.apply(back, word, rest) for word in x[1:]])[::order]

    def extended(self, x: Words, bits: int, words: int) -> Words:
        """From a signed number of `bits` bits, with zeros above them."""
        sign = self.number(1 << bits - 1, words)
        return self.sum(Op.SUB, self.bitwise(Op.XOR, x, sign), sign)
