"""The passes in their order, and the words that they end in."""

from collections.abc import Iterator
from dataclasses import dataclass

from litepqc._catalog.instructions import encode
from litepqc._catalog.interface import WORDS, Opcode
from litepqc_programs._allocate import Lives, Step
from litepqc_programs._check import Meaning
from litepqc_programs._errors import CompileError, require
from litepqc_programs._graph import Argument, Graph, Op, Program
from litepqc_programs._order import Order, order, worth_keeping
from litepqc_programs._ring import R
from litepqc_programs._schedule import schedule
from litepqc_programs._timing import Clock, cost
from litepqc_programs._trace import TWIDDLES, fuse, trace
from litepqc_sim._commands import Shape

_FLAGS = 4
_DEFAULT = Shape()
_SPARE_SLOTS = (2, 4, 6)  # beyond the fewest that will do, so that units can work side by side
_PATIENCE = (0.02, 0.2, 0.6)


@dataclass(frozen=True)
class Compiled:
    name: str
    words: tuple[int, ...]
    arguments: tuple[Argument, ...]
    twiddles: bytes  # what to give as the last argument; empty if the ring is built in
    width: int  # the bits that a coefficient needs
    coefficients: int  # the polynomial memory that it needs
    cycles: int  # estimated, if nothing fails and the first attempt passes
    busy: dict[str, int]  # the same for each unit
    reasons: tuple[str, ...]  # why secrets may become public


@dataclass(frozen=True)
class _Plan:
    steps: list[Step]
    loop: int  # the step at which an attempt starts
    coefficients: int
    clock: Clock
    cycles: int


def compile_program(program: Program, shape: Shape = _DEFAULT) -> Compiled:
    """Compile a program for an engine of this shape, or raise CompileError."""
    ring, graph = program.ring, trace(program)
    width = ring.q.bit_length()
    require(width <= shape.width, f"q has {width} bits, and a coefficient has {shape.width}")
    arguments = tuple(graph.arguments.values())
    table = ring.table if graph.table and graph.table.writers else []
    require(len(table) <= shape.twiddles, f"{len(table)} {TWIDDLES} do not fit the table")
    meaning = Meaning(graph)
    fuse(graph)
    too_long = f"the program has more than the {shape.program_words} words that the engine holds"
    require(sum(WORDS[op.opcode] for op in graph.ops) <= shape.program_words, too_long)
    plan = min(_plans(graph, shape), key=lambda plan: plan.cycles)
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
        busy=dict(plan.clock.busy),
        reasons=tuple(dict.fromkeys(graph.reasons)),
    )


def _fewest_slots(lives: Lives, room: int) -> int:
    for slots in range(room + 1):
        if lives.fit(slots):
            return slots
    raise CompileError(f"the engine's memory holds {room} polynomials, and the program needs more")


def _plans(graph: Graph, shape: Shape) -> Iterator[_Plan]:
    room, candidates = shape.coefficients // graph.ring.n, worth_keeping(graph)
    ordered = order(graph)
    lives = Lives(graph, ordered)
    fewest = _fewest_slots(lives, room)
    if kept := candidates[: max(0, room - fewest - _SPARE_SLOTS[0])]:
        keeping = order(graph, set(kept))
        if (longer := Lives(graph, keeping)).fit(room):
            ordered, lives, fewest = keeping, longer, _fewest_slots(longer, room)
    sizes = {min(room, fewest + spare) for spare in _SPARE_SLOTS}
    for slots in sorted(filter(lives.fit, sizes)) or [fewest]:
        steps = lives.steps(slots)
        for patience in _PATIENCE:
            yield _plan(steps, ordered, slots * graph.ring.n, shape, patience)


def _plan(
    steps: list[Step], order: Order, coefficients: int, shape: Shape, patience: float
) -> _Plan:
    """Schedule each stretch between the loop's start and the instructions that wait."""
    clock, start = Clock(), 0
    scheduled: list[Step] = []
    for position, step in enumerate(steps):
        if step.op.waits or position == order.loop.start:
            scheduled += schedule(steps[start:position], shape.lanes, patience, clock)
            start = position
        if step.op.waits:
            clock.run(cost(step.op, shape.lanes), clock.end)
            scheduled.append(step)
            start += 1
    wiping = coefficients // (2 * shape.lanes)
    return _Plan(scheduled, order.loop.start, coefficients, clock, clock.end + wiping)


def _words(graph: Graph, plan: _Plan) -> list[int]:
    flags: dict[Op, int] = {}
    for number, op in enumerate(op for op in graph.ops if op.checks):
        flags |= dict.fromkeys([op, *op.checks], number % _FLAGS)
    q = graph.ring.q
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
