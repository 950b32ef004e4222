"""Keccak-f[1600] on bit-interleaved lanes, in place.

A lane is two words, its even bits and its odd bits, so that it rotates by rotating each. No
rotation costs an instruction: a word stays as it is, and the next instruction that reads it turns
it in the barrel shifter. A half-plane, five words that chi combines, is written to places that have
been read already. After two rounds every word is back in its own place, turned as it was before.

Loads are what a schedule can save. Most of chi's results are added to their column's parity while
they are still in a register, so that theta need not load them. To leave registers for those sums,
all half-planes of even bits go before those of odd bits.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from generate_keccak import rho_offsets, round_constants

from cortex_m4.allocation import Allocator, Step, Word

REGISTERS = [*(f"r{number}" for number in range(1, 13)), "lr"]  # r0 points to the state
RHO = rho_offsets()

# The frame begins with the address of the next round constants, and that of their end.
NEXT_CONSTANTS, END_OF_CONSTANTS, SPARE_WORDS = 0, 4, 8

Place = tuple[int, int, int]  # x, y, and 0 for the even bits or 1 for the odd
PLACES: list[Place] = [(x, y, odd) for y, x, odd in product(range(5), range(5), range(2))]


@dataclass(frozen=True)
class Half:
    """Half a lane: `word`, rotated left by `turn`."""

    word: Word
    turn: int

    def turned(self, more: int) -> "Half":
        return Half(self.word, (self.turn + more) % 32)


State = dict[Place, Half]
Column = tuple[int, int]  # x, and even or odd
Columns = dict[Column, Half]


def address(place: Place) -> str:
    x, y, odd = place
    return f"[r0, #{8 * (x + 5 * y) + 4 * odd}]"


def rotated(odd: int, bits: int) -> tuple[int, int]:
    """The half that a lane's rotation brings to this one, and how far it turns."""
    source = (odd - bits) % 2
    return source, (bits + source - odd) // 2


def sources(y: int, odd: int) -> Iterator[tuple[Place, int]]:
    """What rho and pi bring to a half-plane."""
    for x in range(5):
        column = (x + 3 * y) % 5
        source, turn = rotated(odd, RHO[column + 5 * x])
        yield (column, x, source), turn


@dataclass(frozen=True)
class Visit:
    """How chi goes through a half-plane."""

    y: int
    odd: int
    first: int  # x
    # Whether the fifth input waits for the first two results, which takes a register less.
    frugal: bool


# Any schedule is right. Simulated annealing found that this one takes few cycles.
VISITS = [
    *(Visit(2, 0, 0, False), Visit(0, 0, 2, True), Visit(4, 0, 4, False), Visit(3, 0, 0, False)),
    *(Visit(1, 0, 4, True), Visit(4, 1, 3, True), Visit(2, 1, 1, True), Visit(1, 1, 1, False)),
    *(Visit(3, 1, 3, True), Visit(0, 1, 1, False)),
]
THETA_ORDER = [(2, 0), (0, 1), (0, 0), (1, 1), (1, 0), (4, 1), (3, 1), (3, 0), (2, 1), (4, 0)]

# The columns that chi sums, and where their parities are when the loop begins.
IN_FRAME = {(x, 0): f"[sp, #{SPARE_WORDS + 4 * i}]" for i, x in enumerate([0, 1, 3])}
IN_REGISTERS = {(x, 1): REGISTERS[x] for x in range(5)}
SUMMED = {*IN_FRAME, *IN_REGISTERS}


def chi_order(visit: Visit) -> list[int]:
    """The third result is the last to need one of the inputs, and so can take its register."""
    return [(visit.first + step) % 5 for step in (0, 1, 4, 2, 3)]


def between_rounds() -> tuple[dict[Place, str], int]:
    """Where the first of two rounds writes, and where the words that this takes of the frame end.

    A place is free from its reading in the first round until its writing in the second.
    """
    read: dict[Place, tuple[int, int]] = {}
    written: dict[Place, tuple[int, int]] = {}
    for time, visit in enumerate(VISITS):
        for x, (place, _) in enumerate(sources(visit.y, visit.odd)):
            read[place] = time, 2 * (visit.frugal and x == (visit.first + 4) % 5)
        written |= {(x, visit.y, visit.odd): (time, i) for i, x in enumerate(chi_order(visit))}
    homes, unused, end = {}, list(PLACES), SPARE_WORDS + 4 * len(IN_FRAME)
    for place in written:
        fits = [p for p in unused if read[p] <= written[place] and read[place] <= written[p]]
        if fits:
            chosen = min(fits, key=written.__getitem__)
            unused.remove(chosen)
            homes[place] = address(chosen)
        else:
            homes[place], end = f"[sp, #{end}]", end + 4
    return homes, end


class Code:
    """Steps that start from a state in memory, whose words have these turns."""

    def __init__(self, turns: dict[Place, int]) -> None:
        self.steps: list[Step] = []
        self.state = {place: Half(Word(address(place)), turns[place]) for place in PLACES}
        self.parities: Columns = {}
        self.arriving: dict[Word, str] = {}

    def compute(self, text: str, *inputs: Word) -> Word:
        self.steps.append(Step(text, inputs, result := Word()))
        return result

    def store(self, word: Word, home: str) -> None:
        word.home = home
        self.steps.append(Step(f"str.w {{0}}, {home}", [word]))

    def combine(self, operation: str, a: Half, b: Half) -> Half:
        shift = f", ror #{(a.turn - b.turn) % 32}" if a.turn != b.turn else ""
        return Half(self.compute(operation + " {out}, {0}, {1}" + shift, a.word, b.word), a.turn)

    def add_to_parity(self, place: Place, half: Half) -> None:
        x, y, odd = place
        if (so_far := self.parities.get((x, odd))) is not None:
            # Plane 0 sets the turn, so that all turns go back to the straightened words.
            half = self.combine("eor", *((half, so_far) if y == 0 else (so_far, half)))
        self.parities[x, odd] = half

    def allocator(self) -> Allocator:
        leaving = {self.parities[column].word: at for column, at in IN_REGISTERS.items()}
        return Allocator(self.steps, REGISTERS, between_rounds()[1], self.arriving, leaving)


class FirstParities(Code):
    """The sums that the loop expects of the round before it."""

    def __init__(self, turns: dict[Place, int]) -> None:
        super().__init__(turns)
        for x, odd in (*IN_FRAME, *IN_REGISTERS):
            for y in range(5):
                self.add_to_parity((x, y, odd), self.state[x, y, odd])
            if (x, odd) in IN_FRAME:
                self.store(self.parities[x, odd].word, IN_FRAME[x, odd])


class TwoRounds(Code):
    """The loop's body."""

    def __init__(self, turns: dict[Place, int]) -> None:
        super().__init__(turns)
        self.constant_turns = [0] * 4  # of the words that iota adds
        for x, odd in (*IN_FRAME, *IN_REGISTERS):
            self.parities[x, odd] = Half(Word(IN_FRAME.get((x, odd))), turns[x, 0, odd])
        self.arriving = {self.parities[column].word: at for column, at in IN_REGISTERS.items()}
        # Every turn derives from those of column 0, which would otherwise drift from loop to loop.
        self.finish_round(0, self.theta(straight_column=0), between_rounds()[0])
        self.finish_round(1, self.theta(), {place: address(place) for place in PLACES})
        self.turns = {place: half.turn for place, half in self.state.items()}

    def theta(self, straight_column: int | None = None) -> Columns:
        """What theta adds to each half of each column, each as soon as its parities are known."""
        effects: Columns = {}
        for done, (column, half) in enumerate(THETA_ORDER, 1):
            for y in range(0 if (column, half) in SUMMED else 5):
                self.add_to_parity((column, y, half), self.state[column, y, half])
            for x, odd in product(range(5), range(2)):
                source, turn = rotated(odd, 1)
                left, right = ((x - 1) % 5, odd), ((x + 1) % 5, source)
                if (x, odd) in effects or not {left, right} <= set(THETA_ORDER[:done]):
                    continue
                effect = self.combine("eor", self.parities[left], self.parities[right].turned(turn))
                if x == straight_column and effect.turn:
                    text = f"ror {{out}}, {{0}}, #{-effect.turn % 32}"
                    effect = Half(self.compute(text, effect.word), 0)
                effects[x, odd] = effect
        self.parities = {}
        return effects

    def chi(self, visit: Visit, effects: Columns) -> Iterator[tuple[int, Half]]:
        inputs = list(sources(visit.y, visit.odd))
        b: dict[int, Half] = {}
        for done, x in enumerate(chi_order(visit)):
            for step in range(len(b), 4 if visit.frugal and done < 2 else 5):
                place, turn = inputs[at := (visit.first + step) % 5]
                effect = effects[place[0], place[2]]
                b[at] = self.combine("eor", effect, self.state[place]).turned(turn)
            yield x, self.combine("eor", b[x], self.combine("bic", b[(x + 2) % 5], b[(x + 1) % 5]))

    def iota(self, half: Half, index: int) -> Half:
        self.constant_turns[index] = half.turn
        constant = Word(f"[sp, #{NEXT_CONSTANTS}]", 4 * index)
        return self.combine("eor", half, Half(constant, half.turn))

    def finish_round(self, number: int, effects: Columns, homes: dict[Place, str]) -> None:
        result: State = {}
        for visit in VISITS:
            y, odd = visit.y, visit.odd
            for x, plain in self.chi(visit, effects):
                half = self.iota(plain, 2 * number + odd) if x == y == 0 else plain
                result[x, y, odd] = half
                self.store(half.word, homes[x, y, odd])
                if (x, odd) in SUMMED:
                    self.add_to_parity((x, y, odd), half)
                if (x, odd) in IN_FRAME and all((x, row, odd) in result for row in range(5)):
                    self.store(self.parities[x, odd].word, IN_FRAME[x, odd])
        self.state = result


def steady_loop() -> TwoRounds:
    """The loop that leaves the turns as it finds them."""
    turns = dict.fromkeys(PLACES, 0)
    while (loop := TwoRounds(turns)).turns != turns:
        turns = loop.turns
    return loop


def constants(turns: list[int]) -> Iterator[str]:
    halves = [
        sum((constant >> 2 * bit + odd & 1) << bit for bit in range(32))
        for constant in round_constants()
        for odd in range(2)
    ]
    for at in range(0, len(halves), 4):
        words = (half * (2**32 + 1) >> turn for half, turn in zip(halves[at:], turns, strict=False))
        yield ".word " + ", ".join(f"0x{word % 2**32:08X}" for word in words)


def turn_tables() -> Iterator[str]:
    """The tables of sponge.S, whose odd word is turned a byte to the left."""
    turns = steady_loop().turns
    for name, sign in ("in", 1), ("out", -1):
        yield f"const uint8_t lpqc_m4_turns_{name}[25][2] = {{"
        for y in range(5):
            pairs = (
                [sign * (turns[x, y, odd] + 8 * odd) % 32 for odd in range(2)] for x in range(5)
            )
            yield "    " + " ".join(f"{{{even}, {odd}}}," for even, odd in pairs)
        yield "};"


def source() -> Iterator[str]:
    loop = steady_loop()
    allocators = FirstParities(loop.turns).allocator(), loop.allocator()
    start, body = (allocator.lines() for allocator in allocators)
    frame = max(allocator.frame_end for allocator in allocators)
    yield '#include "backends/cortex_m4/routines.mac"\n'
    yield from [".section .rodata.lpqc_m4_keccak_f", ".balign 4", "round_constants:"]
    yield from constants(loop.constant_turns)
    yield from ["", "routine lpqc_m4_keccak_f"]
    yield from ["push {r4-r11, lr}", f"sub sp, #{frame}"]
    yield "address_of r1, round_constants"
    yield from ["add r2, r1, #24 * 8", f"strd r1, r2, [sp, #{NEXT_CONSTANTS}]"]
    yield from [*start, ".balign 4", "1:", *body]
    yield from [f"ldr r6, [sp, #{NEXT_CONSTANTS}]", f"ldr r7, [sp, #{END_OF_CONSTANTS}]"]
    yield from ["adds r6, #16", f"str r6, [sp, #{NEXT_CONSTANTS}]", "cmp r6, r7", "bne 1b"]
    yield from [f"add sp, #{frame}", "pop {r4-r11, pc}"]
    yield "end_routine lpqc_m4_keccak_f"
