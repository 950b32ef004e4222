"""An estimate of when the engine starts and ends each instruction.

It only steers the scheduler. The engine has interlocks, so a wrong estimate costs cycles alone.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil, inf

from litepqc._catalog.engines import Shape
from litepqc._catalog.interface import GRANULE, MASKED_ONLY, Opcode
from litepqc_programs._graph import Op, Space

_UNITS = {
    "inlet": "ABSORB DECODE FEED COPY SELECT PACK UNPACK",
    "outlet": "SQUEEZE ENCODE COPY SELECT PACK UNPACK BALL",
    "absorber": "ABSORB FEED",
    "squeezer": "SQUEEZE SAMPLE BALL",
    "decoder": "DECODE SAMPLE",
    "encoder": "ENCODE FEED",
    "lanes": "NTT MULTIPLY SCALE ADD ROUND TEST",
    "gadgets": " ".join(opcode.name for opcode in MASKED_ONLY),
}
_PORT_USERS = ("decoder", "encoder", "gadgets")  # They take cycles from the lanes.
_MASKED_PERMUTATION = 225
_GADGET_LATENCY = 48
_ISSUE = 4  # cycles from one instruction to the next
_SKIP = 8


@dataclass(frozen=True)
class Cost:
    units: tuple[str, ...]
    cycles: int
    sponge: (
        int  # cycles for which it has the state, whose last permutation outlasts the instruction
    )
    stall: float  # the share of its cycles that it takes from the lanes
    issue: int


def _keccak(op: Op, shape: Shape) -> tuple[int, int]:
    """The cycles of a permutation, and those of a word beyond the one that every state takes."""
    if op.opcode in MASKED_ONLY:
        return _MASKED_PERMUTATION, 7
    groups = 64 // shape.slices
    return (24, 0) if groups == 1 else (25 * groups, groups)


def cost(op: Op, shape: Shape) -> Cost:
    units = [unit for unit, opcodes in _UNITS.items() if op.opcode.name in opcodes.split()]
    spans = [*op.reads.values(), *op.writes.values()]
    bus = sum(9 + 1.1 * len(span) / 4 for span in spans if span.value.space is Space.ARGUMENT)
    o = Counter(op.operands)
    rows = o["count"] * GRANULE // (2 * shape.lanes)
    cycles = ceil(_cycles(op, shape, rows, bus))
    uses = len({span for span in spans if span.value.space is Space.POLYS})
    # A sampler that knows its length, and BALL, still work when they have let go of the sponge.
    early = {Opcode.SAMPLE: 0 if o["reject"] else 15, Opcode.BALL: 66}.get(op.opcode, 0)
    return Cost(
        units=(*units, "bus") if bus else tuple(units),
        cycles=cycles,
        sponge=op.hashes * (cycles + _keccak(op, shape)[0] * o["finish"] - early),
        stall=0 if "lanes" in units else rows * (uses if "gadgets" in units else 1) / cycles,
        issue=_ISSUE + _SKIP * bool(op.guard),
    )


def _cycles(op: Op, shape: Shape, rows: int, bus: float) -> float:
    o = Counter(op.operands)
    n, rate = o["count"] * GRANULE, len(op.writes["sponge"]) if op.hashes else inf
    permutation, slow_word = _keccak(op, shape)
    slow_block = slow_word * rate / 8 if op.hashes else 0
    match op.opcode:
        case Opcode.MASKED_ABSORB | Opcode.MASKED_SQUEEZE:
            moved = n * o["bits"] // 8
            latency = _GADGET_LATENCY if op.opcode is Opcode.MASKED_SQUEEZE else 12
            return latency + 16 * o["start"] + max(n, moved) + moved // rate * permutation
        case _ if op.opcode in MASKED_ONLY:
            return _GADGET_LATENCY + n
        case Opcode.NTT:
            return 18 + rows * o["layers"]
        case Opcode.MULTIPLY:
            return 14 + rows * (2 + 3 * o["pairs"] + o["accumulate"])
        case Opcode.SCALE | Opcode.ADD | Opcode.ROUND | Opcode.TEST:
            return 14 + 2 * rows
        case Opcode.DECODE | Opcode.SAMPLE:
            fields = n * (1 << o["bits"]) / o["bound"] if o["reject"] else n
            squeezing = fields * o["stride"] / 8 // rate * (permutation + 1 + slow_block)
            at_once = 4 if o["stride"] <= 16 and shape.lanes >= 4 else 1 if shape.serial else 2
            return max(12 + max(fields / at_once, squeezing), bus)
        case Opcode.ENCODE | Opcode.FEED:
            return max(14 + max(n / 2, 6 * rows * (shape.lanes < 4)) + op.hashes * o["bits"], bus)
        case Opcode.ABSORB if o["length"] <= 64:
            return 10
        case Opcode.ABSORB | Opcode.SQUEEZE:
            blocks = o["length"] // rate
            return 10 + max(bus, o["length"] / 8 + blocks * (permutation + 8 + slow_block))
        case Opcode.BALL:
            return 120 + 2 * o["weight"]
        case Opcode.PACK | Opcode.UNPACK:
            return 20 + 32 * o["maps"] + 2 * o["most"]
    return 10 + o["length"] / 4


class Clock:
    """The engine, as instructions start on it in order."""

    def __init__(self) -> None:
        self.next_issue = self.end = 0
        self.sponge_free = {False: 0, True: 0}  # the plain one, and the masked one
        self.free = dict.fromkeys([*_UNITS, "bus"], 0)
        self.stalls: dict[str, float] = {}

    def issue_time(self, cost: Cost, operands_ready: int) -> int:
        return max(self.next_issue, operands_ready, *map(self.free.__getitem__, cost.units))

    def run(self, cost: Cost, operands_ready: int) -> int:
        """Start an instruction, and return when it ends."""
        start = self.issue_time(cost, operands_ready)
        self.next_issue = start + cost.issue
        if cost.sponge:  # It starts without the state, and waits for its turn there.
            masked = "gadgets" in cost.units
            start = max(start, self.sponge_free[masked])
            self.sponge_free[masked] = start + cost.sponge
        end = start + cost.cycles
        if "lanes" in cost.units:
            shared = ((min(end, self.free[unit]) - start) * s for unit, s in self.stalls.items())
            end += round(sum(max(0, cycles) for cycles in shared))
        elif cost.stall:
            self.stalls |= {unit: cost.stall for unit in _PORT_USERS if unit in cost.units}
            self.free["lanes"] += round(max(0, min(end, self.free["lanes"]) - start) * cost.stall)
        self.free.update(dict.fromkeys(cost.units, end))
        self.end = max(self.end, end)
        return end


def busiest(costs: Iterable[Cost]) -> tuple[str, int]:
    """The unit with the most work, and its cycles."""
    busy: Counter[str] = Counter()
    for cost in costs:
        busy.update(dict.fromkeys(cost.units, cost.cycles), sponge=cost.sponge)
    return busy.most_common(1)[0]
