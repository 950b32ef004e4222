"""The passes in their order, and the words that they end in."""

from collections.abc import Iterator
from dataclasses import dataclass

from litepqc._catalog.engines import Shape
from litepqc._catalog.instructions import encode
from litepqc._catalog.interface import SCRATCH_BYTES, WORDS, Opcode
from litepqc_programs._allocate import Lives, Step
from litepqc_programs._check import Meaning
from litepqc_programs._errors import CompileError, require
from litepqc_programs._graph import Argument, Graph, Op, Program
from litepqc_programs._order import Order, order, worth_keeping
from litepqc_programs._ring import R
from litepqc_programs._schedule import schedule
from litepqc_programs._timing import Cost, busiest, cost
from litepqc_programs._trace import TWIDDLES, fuse, trace

_FLAGS = 4
_DEFAULT = Shape()
_SPARE_SLOTS = (2, 4, 7, 10)  # beyond the fewest that will do, so that units can work side by side
_ROUNDS = 3


@dataclass(frozen=True)
class Compiled:
    name: str
    words: tuple[int, ...]
    arguments: tuple[Argument, ...]
    twiddles: bytes  # what to give as the last argument; empty if the ring is built in
    width: int  # the bits that a coefficient needs
    coefficients: int  # the polynomial memory that it needs
    cycles: int  # estimated, if nothing fails and the first attempt passes
    busiest: tuple[str, int]  # the unit with the most work, and its share of those cycles
    reasons: tuple[str, ...]  # why secrets may become public


@dataclass(frozen=True)
class _Plan:
    steps: list[Step]
    loop: int  # the step at which an attempt starts
    coefficients: int
    cycles: int


def compile_program(program: Program, shape: Shape = _DEFAULT) -> Compiled:
    """Compile a program for an engine of this shape, or raise CompileError."""
    ring, graph = program.ring, trace(program)
    width = ring.q.bit_length()
    require(width <= shape.width, f"q has {width} bits, and a coefficient has {shape.width}")
    require(
        not graph.masked or (shape.shares, shape.width) == (2, 32),
        "a masked program needs two shares of 32 bits, as the engine 'protected' has",
    )
    arguments = tuple(graph.arguments.values())
    table = ring.table if graph.table and graph.table.writers else []
    require(len(table) <= shape.twiddles, f"{len(table)} {TWIDDLES} do not fit the table")
    meaning = Meaning(graph)
    fuse(graph)
    too_long = f"the program has more than the {shape.program_words} words that the engine holds"
    require(sum(WORDS[op.opcode] for op in graph.ops) <= shape.program_words, too_long)
    costs = {op: cost(op, shape) for op in graph.ops}
    plan = min(_plans(graph, shape, costs), key=lambda plan: plan.cycles)
    words = _words(graph, plan)
    meaning.check(words, plan.coefficients)
    require(len(words) <= shape.program_words, too_long)
    return Compiled(
        name=program.name,
        words=tuple(words),
        arguments=arguments,
        twiddles=b"".join(entry.to_bytes(4, "little") for entry in table),
        width=width,
        coefficients=plan.coefficients,
        cycles=plan.cycles,
        busiest=busiest(costs[step.op] for step in plan.steps),
        reasons=tuple(dict.fromkeys(graph.reasons)),
    )


def _fewest_slots(lives: Lives, room: int) -> int:
    require(lives.scratch_fits, f"the bytes do not fit the scratch memory's {SCRATCH_BYTES}")
    for slots in range(room + 1):
        if lives.fit(slots):
            return slots
    raise CompileError(f"the engine's memory holds {room} polynomials, and the program needs more")


def _plans(graph: Graph, shape: Shape, costs: dict[Op, Cost]) -> Iterator[_Plan]:
    room, lasting = shape.coefficients // graph.ring.n, worth_keeping(graph)
    # Shares are never made again, since their stored ones have been replaced by then.
    shares, candidates = {v for v in lasting if v.shared}, [v for v in lasting if not v.shared]
    ordered = order(graph, shares)
    lives = Lives(graph, ordered)
    fewest = _fewest_slots(lives, room)
    if kept := candidates[: max(0, room - fewest - _SPARE_SLOTS[0])]:
        keeping = order(graph, shares | set(kept))
        if (longer := Lives(graph, keeping)).fit(room):
            ordered, lives, fewest = keeping, longer, _fewest_slots(longer, room)
    sizes = {min(room, fewest + spare) for spare in _SPARE_SLOTS}
    for slots in sorted(filter(lives.fit, sizes)) or [fewest]:
        again = lives
        # Places that suit the last schedule leave the next one free to improve on it.
        for _ in range(_ROUNDS):
            if again.fit(slots):
                cycles, steps = _scheduled(again.steps(slots), ordered.loop, costs)
                coefficients = slots * graph.ring.n
                wiping = coefficients // (2 * shape.lanes)
                yield _Plan(steps, ordered.loop.start, coefficients, cycles + wiping)
                again = Lives(graph, Order([step.op for step in steps], ordered.loop))


def _scheduled(steps: list[Step], loop: range, costs: dict[Op, Cost]) -> tuple[int, list[Step]]:
    """Schedule each stretch between the loop's start and the instructions that wait."""
    total, scheduled = 0, list[Step]()
    for position, step in enumerate(steps):
        if step.op.waits or position == loop.start:
            cycles, stretch = schedule(steps[len(scheduled) : position], costs)
            total += cycles + costs[step.op].cycles * step.op.waits
            scheduled += stretch + [step] * step.op.waits
    return total, scheduled


def _flags(graph: Graph, plan: _Plan) -> dict[Op, int]:
    """Each condition's flag. A branch that is passed leaves its flag low, but SELECT does not."""
    crowded = f"the engine holds {_FLAGS} conditions at a time, and that of a select() for good"
    flags, users, free = dict[Op, int](), dict[Op, Op](), list(range(_FLAGS))
    for op in (op for op in graph.ops if op.checks and op.waits):
        require(free, crowded)
        flags |= dict.fromkeys([op, *op.checks], free.pop(0))
        users |= dict.fromkeys(op.checks, op)
        free += [flags[op]] * op.branches
    held: dict[int, Op] = {}
    for op in (step.op for step in plan.steps):
        if op in users:
            require(held.setdefault(flags[op], users[op]) is users[op], crowded)
        elif op.branches and op.checks:
            held.pop(flags[op], None)
    return flags


def _words(graph: Graph, plan: _Plan) -> list[int]:
    flags, q = _flags(graph, plan), graph.ring.q
    words, loop = encode(Opcode.RING, modulus=q, reciprocal=pow(q, -1, R)), 0
    for position, step in enumerate(plan.steps):
        op, operands = step.op, step.op.operands | step.addresses
        loop = len(words) if position == plan.loop else loop
        if op in flags:
            operands |= {"mask": 1 << flags[op]} if op.branches else {"flag": flags[op]}
        if op.opcode is Opcode.RETRY:
            operands["distance"] = len(words) + WORDS[op.opcode] - loop
        try:
            if op.guard:
                skip = {"argument": op.guard.argument, "given": not op.guard.given}
                words += encode(Opcode.SKIP, distance=WORDS[op.opcode], **skip)
            words += encode(op.opcode, **operands)
        except ValueError as error:
            raise CompileError(f"{op.opcode.name}: {error}") from None
    return words
