"""An estimate of when the engine starts and ends each instruction.

It only steers the scheduler. The engine has interlocks, so a wrong estimate costs cycles alone.
"""

from collections import Counter
from dataclasses import dataclass
from math import ceil

from litepqc._catalog.interface import GRANULE, WORDS, Opcode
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


@dataclass(frozen=True)
class Cost:
    units: tuple[str, ...]
    issue: int  # cycles until the next instruction can start
    cycles: int
    stall: int  # cycles that it takes from the lanes
    hashes: bool


def cost(op: Op, lanes: int) -> Cost:
    units = [unit for unit, opcodes in _UNITS.items() if op.opcode.name in opcodes.split()]
    spans = [*op.reads.values(), *op.writes.values()]
    bus = sum(8 + 1.2 * len(span) / 4 for span in spans if span.value.space is Space.ARGUMENT)
    rows = op.operands.get("count", 0) * GRANULE // (2 * lanes)
    return Cost(
        units=(*units, "bus") if bus else tuple(units),
        issue=WORDS[op.opcode] + 4 + 5 * bool(op.guard),
        cycles=ceil(_cycles(op, rows, bus)),
        stall=0 if "lanes" in units else rows,
        hashes=op.hashes,
    )


def _cycles(op: Op, rows: int, bus: float) -> float:
    o = Counter(op.operands)
    n, moving = o["count"] * GRANULE, max(bus, o["length"] / 4)
    rate = len(op.writes["sponge"]) if op.hashes else 1
    match op.opcode:
        case Opcode.NTT:
            return 18 + rows * o["layers"]
        case Opcode.MULTIPLY:
            return 14 + rows * (2 + 3 * o["pairs"] + o["accumulate"])
        case Opcode.SCALE | Opcode.ADD | Opcode.ROUND | Opcode.TEST:
            return 14 + 2 * rows
        case Opcode.DECODE | Opcode.SAMPLE:
            fields = n * (1 << o["bits"]) / o["bound"] if o["reject"] else n
            squeezing = op.hashes * fields * o["stride"] / 8 // rate * (_PERMUTATION + 1)
            return 12 + max(fields / (4 if o["stride"] <= 16 else 2), squeezing, bus)
        case Opcode.ENCODE | Opcode.FEED:
            return 12 + max(n / 2, bus) + op.hashes * n * o["bits"] / 8 / rate * _PERMUTATION / 2
        case Opcode.ABSORB if o["start"] and o["finish"] and o["length"] <= 64:
            return 10 + _PERMUTATION
        case Opcode.ABSORB:
            return 10 + moving + (o["length"] / rate / 2 + o["finish"]) * _PERMUTATION
        case Opcode.BALL:
            return 144 + 2 * o["weight"]
        case Opcode.PACK | Opcode.UNPACK:
            return 20 + 32 * o["maps"] + o["most"]
    return 8 + moving


class Clock:
    """The engine, as instructions start on it in order."""

    def __init__(self) -> None:
        self.next_issue = self.end = 0
        self.free: Counter[str] = Counter()
        self.busy: Counter[str] = Counter()

    def issue_time(self, cost: Cost, operands_ready: int) -> int:
        return max(self.next_issue, operands_ready, *(self.free[unit] for unit in cost.units))

    def run(self, cost: Cost, operands_ready: int) -> int:
        """Start an instruction, and return when it ends."""
        start = self.issue_time(cost, operands_ready)
        self.next_issue = start + cost.issue
        # An instruction starts without the sponge's state, and waits for its turn there.
        end = max(start, self.free["sponge"] * cost.hashes) + cost.cycles
        for unit in cost.units + ("sponge",) * cost.hashes:
            self.free[unit] = end
            self.busy[unit] += cost.cycles * (
                unit == "sponge" or not cost.hashes or "coder" in unit
            )
        if self.free["lanes"] > start:
            self.free["lanes"] += cost.stall
        self.end = max(self.end, end)
        return end
