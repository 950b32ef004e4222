"""Places in the polynomial and scratch memories, for operations in a given order."""

from dataclasses import dataclass

from litepqc._catalog.interface import ARGUMENT_SHIFT, GRANULE, SCRATCH, SCRATCH_BYTES, Opcode
from litepqc_programs._errors import require
from litepqc_programs._graph import Graph, Op, Space, Span, Value
from litepqc_programs._order import Order

_SCRATCH_UNIT = 32

Cell = tuple[Space, int]
_MASKED_FLAG: Cell = (Space.TABLE, -1)


@dataclass(frozen=True, eq=False)
class Step:
    """An operation with its addresses, and with the cells of memory that it touches."""

    op: Op
    addresses: dict[str, int]
    reads: frozenset[Cell]
    writes: frozenset[Cell]


@dataclass(eq=False)
class _Life:
    """A value from its first write to its last read."""

    space: Space
    cells: int
    first: int
    last: int
    heir_of: list["_Life"]  # It may take the place of one of these, if that ends as it begins.
    place: int = 0


class Lives:
    def __init__(self, graph: Graph, order: Order) -> None:
        self._graph, self._ops = graph, order.ops
        self._lives: list[_Life] = []
        self._touched: list[dict[Value, _Life]] = []
        doubles = {op.reads["b"].value for op in order.ops if "b1" in op.reads}
        current: dict[Value, _Life] = {}
        for position, op in enumerate(order.ops):
            touched = {s.value: current[s.value] for s in op.reads.values() if s.value in current}
            for life in touched.values():
                repeated = position in order.loop and life.first < order.loop.start
                life.last = max(life.last, order.loop.stop if repeated else position)
            for value in op.results(Space.POLYS):
                roles = "d" if "d" in op.reads else "" if "b1" in op.reads else "ab"
                spans = (op.reads[role] for role in roles if role in op.reads)
                sources = [touched[span.value] for span in spans if span.start == 0]
                cells = -(-value.size // graph.ring.n) + (value in doubles)
                touched[value] = current[value] = (
                    current[value.follows]
                    if value.follows
                    else self._begin(_Life(Space.POLYS, cells, position, position, sources))
                )
            for value in op.results(Space.SCRATCH):
                if value not in current:
                    cells = -(-value.size // _SCRATCH_UNIT)
                    current[value] = self._begin(_Life(Space.SCRATCH, cells, position, 0, []))
                touched[value] = current[value]
                touched[value].last = max(touched[value].last, position)
            self._touched.append(touched)
        self.scratch_fits = self._place(Space.SCRATCH, SCRATCH_BYTES // _SCRATCH_UNIT)

    def _begin(self, life: _Life) -> _Life:
        self._lives.append(life)
        return life

    def _place(self, space: Space, cells: int) -> bool:
        """Take the cells that have been free for longest, so that the scheduler can move most."""
        busy_until = [-1] * cells
        for life in (life for life in self._lives if life.space is space):
            places = [
                (-2, old.place)
                for old in life.heir_of
                if old.last == life.first and old.cells == life.cells
            ] or [
                (max(busy_until[place : place + life.cells]), place)
                for place in range(cells - life.cells + 1)
            ]
            if not places or min(places)[0] >= life.first:
                return False
            life.place = min(places)[1]
            busy_until[life.place : life.place + life.cells] = [life.last] * life.cells
        return True

    def fit(self, slots: int) -> bool:
        """Whether there is room in this many polynomials."""
        return self.scratch_fits and self._place(Space.POLYS, slots)

    def steps(self, slots: int) -> list[Step]:
        require(self.fit(slots), f"the polynomials do not fit {slots} slots")
        return list(map(self._step, self._ops, self._touched))

    def _step(self, op: Op, lives: dict[Value, _Life]) -> Step:
        addresses = {}

        def cells(role: str, span: Span) -> list[Cell]:
            value, space = span.value, span.value.space
            if space is Space.POLYS:
                n = self._graph.ring.n
                start = (lives[value].place + bool(value.follows)) * n + span.start
                addresses[role] = start // GRANULE
                return [(space, slot) for slot in range(start // n, -(-(start + len(span)) // n))]
            if space is Space.SCRATCH:
                start = lives[value].place * _SCRATCH_UNIT + span.start
                addresses[role] = SCRATCH + start
                last = (start + len(span) - 1) // _SCRATCH_UNIT
                return [(space, cell) for cell in range(start // _SCRATCH_UNIT, last + 1)]
            if space is Space.ARGUMENT:
                number = list(self._graph.arguments).index(value)
                addresses[role] = (number << ARGUMENT_SHIFT) + span.start
                if self._graph.sealed and value.writers:  # It may be read back.
                    return [(space, number)]
            return [(space, 0)] if space is Space.TABLE else []

        reads, writes = (
            frozenset(cell for role, span in spans.items() for cell in cells(role, span))
            for spans in (op.reads, op.writes)
        )
        addresses.pop("b1", None)
        # Tests may come in any order, but not pass a verdict.
        reads |= {_MASKED_FLAG} if op.opcode is Opcode.MASKED_TEST else set()
        writes |= {_MASKED_FLAG} if op.opcode is Opcode.VERDICT else set()
        return Step(op, addresses, reads, writes)
