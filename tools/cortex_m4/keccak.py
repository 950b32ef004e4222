"""Keccak-f[1600] on bit-interleaved lanes, in place.

A lane is two words, its even bits and its odd bits, so that it rotates by rotating each. No
rotation costs an instruction: a word stays as it is, and the next instruction that reads it turns
it in the barrel shifter. A half-plane, five words that chi combines, is written to places that have
been read already. After two rounds every word is back in its own place, turned as it was before.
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


# The half-planes, as (y, odd). Any order is right; a search found that this one needs few loads,
# as neighbours share theta's words.
ORDER = [(2, 0), (1, 0), (4, 1), (3, 1), (0, 0), (3, 0), (2, 1), (4, 0), (1, 1), (0, 1)]


def between_rounds() -> tuple[dict[Place, str], int]:
    """Where the first of two rounds writes, and where the words that this takes of the frame end.

    A place is free from its reading in the first round until its writing in the second.
    """
    read = {place: time for time, half in enumerate(ORDER) for place, _ in sources(*half)}
    written = {place: ORDER.index(place[1:]) for place in PLACES}
    homes, unused, end = {}, list(PLACES), SPARE_WORDS
    for place in sorted(PLACES, key=written.__getitem__):
        fits = [p for p in unused if read[p] <= written[place] and read[place] <= written[p]]
        if fits:
            chosen = min(fits, key=written.__getitem__)
            unused.remove(chosen)
            homes[place] = address(chosen)
        else:
            homes[place], end = f"[sp, #{end}]", end + 4
    return homes, end


class TwoRounds:
    """The steps of the loop, for a state whose words have these turns."""

    def __init__(self, turns: dict[Place, int]) -> None:
        self.steps: list[Step] = []
        self.constant_turns: list[int] = []  # of the four words that iota adds
        self.constants = Word(f"[sp, #{NEXT_CONSTANTS}]")
        homes = {place: address(place) for place in PLACES}
        state = {place: Half(Word(homes[place]), turns[place]) for place in PLACES}
        effects = self.theta(state)
        # Every turn derives from these two, which would otherwise drift from loop to loop.
        effects |= {(0, odd): self.straightened(effects[0, odd]) for odd in range(2)}
        state = self.finish_round(state, effects, between_rounds()[0])
        state = self.finish_round(state, self.theta(state), homes)
        self.turns = {place: half.turn for place, half in state.items()}

    def compute(self, text: str, *inputs: Word) -> Word:
        self.steps.append(Step(text, inputs, result := Word()))
        return result

    def combine(self, operation: str, a: Half, b: Half) -> Half:
        shift = f", ror #{(a.turn - b.turn) % 32}" if a.turn != b.turn else ""
        return Half(self.compute(operation + " {out}, {0}, {1}" + shift, a.word, b.word), a.turn)

    def straightened(self, a: Half) -> Half:
        return (
            Half(self.compute(f"ror {{out}}, {{0}}, #{-a.turn % 32}", a.word), 0) if a.turn else a
        )

    def theta(self, state: State) -> dict[tuple[int, int], Half]:
        """What theta adds to each half of each column."""
        parities: dict[tuple[int, int], Half] = {}
        # The words that were written last are still in registers. Others fill those that are free.
        columns = list(product([ORDER[-1][1], 1 - ORDER[-1][1]], range(5)))
        places = [(x, y, odd) for odd, x in columns for y in range(5)]
        places.sort(key=lambda place: place[1:] != ORDER[-1])
        while places:
            room = len(REGISTERS) - len(parities)
            loaded, places = places[:room], places[room:]
            self.steps.append(Step("", [state[place].word for place in loaded]))
            for x, y, odd in loaded:
                half, so_far = state[x, y, odd], parities.get((x, odd))
                if so_far is not None:
                    # Plane 0 sets the turn, so that all turns go back to the straightened words.
                    half = self.combine("eor", *((half, so_far) if y == 0 else (so_far, half)))
                parities[x, odd] = half
        effects = {}
        # In this order each column's parities are used up as soon as they can be.
        for x, odd in product([0, 2, 4, 1, 3], range(2)):
            source, turn = rotated(odd, 1)
            right = parities[(x + 1) % 5, source].turned(turn)
            effects[x, odd] = self.combine("eor", parities[(x - 1) % 5, odd], right)
        return effects

    def finish_round(
        self, state: State, effects: dict[tuple[int, int], Half], homes: dict[Place, str]
    ) -> State:
        result, first_constant = {}, len(self.constant_turns)
        self.constant_turns += [0, 0]
        for y, odd in ORDER:
            inputs = [(effects[p[0], p[2]], state[p], turn) for p, turn in sources(y, odd)]
            words = [half.word for effect, lane, _ in inputs for half in (effect, lane)]
            self.steps.append(Step("", [self.constants, *words] if y == 0 else words))
            if y == 0:
                offset = 4 * (first_constant + odd)
                constant = self.compute(f"ldr.w {{out}}, [{{0}}, #{offset}]", self.constants)
            b = [self.combine("eor", effect, lane).turned(turn) for effect, lane, turn in inputs]
            for x in range(5):
                half = self.combine(
                    "eor", b[x], self.combine("bic", b[(x + 2) % 5], b[(x + 1) % 5])
                )
                if x == y == 0:
                    self.constant_turns[first_constant + odd] = half.turn
                    half = self.combine("eor", half, Half(constant, half.turn))
                half.word.home = homes[x, y, odd]
                self.steps.append(Step(f"str.w {{0}}, {half.word.home}", [half.word]))
                result[x, y, odd] = half
        return result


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
    allocator = Allocator(loop.steps, REGISTERS, between_rounds()[1])
    body = list(allocator.lines())
    yield '#include "backends/cortex_m4/routines.mac"\n'
    yield from [".section .rodata.lpqc_m4_keccak_f", ".balign 4", "round_constants:"]
    yield from constants(loop.constant_turns)
    yield from ["", "routine lpqc_m4_keccak_f"]
    yield from ["push {r4-r11, lr}", f"sub sp, #{allocator.frame_end}"]
    yield "address_of r1, round_constants"
    yield from ["add r2, r1, #24 * 8", f"strd r1, r2, [sp, #{NEXT_CONSTANTS}]"]
    yield from [".balign 4", "1:", *body]
    yield from [f"ldr r1, [sp, #{NEXT_CONSTANTS}]", f"ldr r2, [sp, #{END_OF_CONSTANTS}]"]
    yield from ["adds r1, #16", f"str r1, [sp, #{NEXT_CONSTANTS}]", "cmp r1, r2", "bne 1b"]
    yield from [f"add sp, #{allocator.frame_end}", "pop {r4-r11, pc}"]
    yield "end_routine lpqc_m4_keccak_f"
