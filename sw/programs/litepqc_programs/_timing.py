"""An estimate of when the engine starts and ends each instruction.

It only steers the scheduler. The engine has interlocks, so a wrong estimate costs cycles alone.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil, inf

from litepqc._catalog.interface import GRANULE, Opcode
from litepqc_programs._graph import Op, Space

_UNITS = {
    "inlet": "ABSORB DECODE FEED COPY SELECT PACK UNPACK",
    "outlet": "SQUEEZE ENCODE COPY SELECT PACK UNPACK BALL",
    "absorber": "ABSORB FEED",
    "squeezer": "SQUEEZE SAMPLE BALL",
    "decoder": "DECODE SAMPLE",
    "encoder": "ENCODE FEED",
    "lanes": "NTT MULTIPLY SCALE ADD ROUND TEST",
}
_PERMUTATION = 24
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


def cost(op: Op, lanes: int) -> Cost:
    units = [unit for unit, opcodes in _UNITS.items() if op.opcode.name in opcodes.split()]
    spans = [*op.reads.values(), *op.writes.values()]
    bus = sum(9 + 1.1 * len(span) / 4 for span in spans if span.value.space is Space.ARGUMENT)
    o = Counter(op.operands)
    rows = o["count"] * GRANULE // (2 * lanes)
    cycles = ceil(_cycles(op, rows, bus))
    # A sampler that knows its length, and BALL, still work when they have let go of the sponge.
    early = {Opcode.SAMPLE: 0 if o["reject"] else 15, Opcode.BALL: 66}.get(op.opcode, 0)
    return Cost(
        units=(*units, "bus") if bus else tuple(units),
        cycles=cycles,
        sponge=op.hashes * (cycles + _PERMUTATION * o["finish"] - early),
        stall=0 if "lanes" in units else rows / cycles,
        issue=_ISSUE + _SKIP * bool(op.guard),
    )


def _cycles(op: Op, rows: int, bus: float) -> float:
    o = Counter(op.operands)
    n, rate = o["count"] * GRANULE, len(op.writes["sponge"]) if op.hashes else inf
    match op.opcode:
        case Opcode.NTT:
            return 18 + rows * o["layers"]
        case Opcode.MULTIPLY:
            return 14 + rows * (2 + 3 * o["pairs"] + o["accumulate"])
        case Opcode.SCALE | Opcode.ADD | Opcode.ROUND | Opcode.TEST:
            return 14 + 2 * rows
        case Opcode.DECODE | Opcode.SAMPLE:
            fields = n * (1 << o["bits"]) / o["bound"] if o["reject"] else n
            squeezing = fields * o["stride"] / 8 // rate * (_PERMUTATION + 1)
            return max(12 + max(fields / (4 if o["stride"] <= 16 else 2), squeezing), bus)
        case Opcode.ENCODE | Opcode.FEED:
            return max(14 + n / 2 + op.hashes * o["bits"], bus)
        case Opcode.ABSORB if o["length"] <= 64:
            return 10
        case Opcode.ABSORB | Opcode.SQUEEZE:
            return 10 + max(bus, o["length"] / 8 + o["length"] // rate * (_PERMUTATION + 8))
        case Opcode.BALL:
            return 120 + 2 * o["weight"]
        case Opcode.PACK | Opcode.UNPACK:
            return 20 + 32 * o["maps"] + 2 * o["most"]
    return 10 + o["length"] / 4


class Clock:
    """The engine, as instructions start on it in order."""

    def __init__(self) -> None:
        self.next_issue = self.end = self.sponge_free = 0
        self.free = dict.fromkeys([*_UNITS, "bus"], 0)
        self.stalls: dict[str, float] = {}

    def issue_time(self, cost: Cost, operands_ready: int) -> int:
        return max(self.next_issue, operands_ready, *map(self.free.__getitem__, cost.units))

    def run(self, cost: Cost, operands_ready: int) -> int:
        """Start an instruction, and return when it ends."""
        start = self.issue_time(cost, operands_ready)
        self.next_issue = start + cost.issue
        if cost.sponge:  # It starts without the state, and waits for its turn there.
            start = max(start, self.sponge_free)
            self.sponge_free = start + cost.sponge
        end = start + cost.cycles
        if "lanes" in cost.units:
            shared = ((min(end, self.free[unit]) - start) * s for unit, s in self.stalls.items())
            end += round(sum(max(0, cycles) for cycles in shared))
        elif cost.stall:
            self.stalls["decoder" if "decoder" in cost.units else "encoder"] = cost.stall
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
