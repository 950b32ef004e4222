"""Which instruction each unit works on in each cycle of a call without a fault."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from fault_campaign.flip_flops import CONTROL, LOCKSTEP
from fault_campaign.machine import Machine
from litepqc._catalog.instructions import Instruction, decode, words_of
from litepqc._catalog.interface import SCRATCH, Opcode

# The units that work while a member of units_t is busy, from its highest bit down.
_WORKERS = (
    ("bus master",),
    ("inlet", "scratch"),
    ("outlet", "scratch"),
    ("sponge",),
    ("sponge",),
    ("decoder", "memory ports"),
    ("encoder", "memory ports"),
    ("lanes", "memory ports"),
    ("gadgets", "memory ports"),
    ("gadgets",),
)[::-1]
_OUTLET = 7
_FILTERS = {Opcode.BALL: "ball", Opcode.PACK: "hint packer", Opcode.UNPACK: "hint unpacker"}
_DECIDING = (
    Opcode.STOP,
    Opcode.RETRY,
    Opcode.TEST,
    Opcode.MASKED_TEST,
    Opcode.VERDICT,
    Opcode.SECRET,
)
_BOTH_SHARES = 3


@dataclass
class Step:
    """An instruction as it ran."""

    position: int  # in the program
    instruction: Instruction
    cycles: dict[str, range] = field(default_factory=dict)  # by unit
    decisive: bool = False

    @property
    def writes_out(self) -> bool:
        opcode, operands = self.instruction.opcode, self.instruction.operands
        writes = opcode in (Opcode.ENCODE, Opcode.SQUEEZE) and not operands["compare"]
        return operands.get("target", operands["address"] if writes else SCRATCH) < SCRATCH


def _mark_decisive(steps: list[Step]) -> None:
    """Tests, verdicts and selections, and what makes a seed, makes a value public or writes it."""
    selecting = False
    for step in steps:
        opcode, operands = step.instruction.opcode, step.instruction.operands
        selecting = opcode is Opcode.VERDICT or (
            selecting and not operands.get("joined") and opcode not in _DECIDING
        )
        step.decisive = bool(
            opcode in _DECIDING
            or selecting
            or operands.get("compare")
            or operands.get("joined") == _BOTH_SHARES
            or (opcode is Opcode.MASKED_SQUEEZE and operands["count"] < 8)
            or step.writes_out
        )


class Timeline:
    """Call `watch` before each cycle, and `finished` after the last."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._steps: list[Step] = []
        self._running: dict[int, Step] = {}  # by the bits of units_t
        self._fetched = machine.world.cycle

    def _value(self, name: str) -> int:
        return int.from_bytes(self._machine.variables[f"u_core.{name}"], "little")

    def _working(self) -> Iterator[tuple[Step, str]]:
        busy = self._value("busy")
        for bit, step in self._running.items():
            if busy >> bit & 1:
                yield from ((step, unit) for unit in _WORKERS[bit])
                if bit == _OUTLET and step.instruction.opcode in _FILTERS:
                    yield step, _FILTERS[step.instruction.opcode]

    def watch(self) -> None:
        now = self._machine.world.cycle
        for step, unit in self._working():
            step.cycles[unit] = range(step.cycles.get(unit, (now,))[0], now + 1)
        if self._value("u_control.u_dispatch.age_q"):
            # The control has it from its first word on, and the lockstep a cycle longer.
            cycles = self._steps[-1].cycles
            cycles[CONTROL] = range(cycles[CONTROL].start, now + 2)
            cycles[LOCKSTEP] = range(cycles[CONTROL].start, now + 3)
            if start := self._value("start"):
                start |= start >> 1 & 1  # The masked sponge goes on after the gadgets' job.
                self._running |= {
                    b: self._steps[-1] for b in range(len(_WORKERS)) if start >> b & 1
                }
        elif self._value("u_control.u_sequencer.valid_o"):
            words = list(self._machine.variables["u_core.u_control.u_sequencer.words_o"].cast("I"))
            words = words[: words_of(words[0])]
            position = self._value("u_control.u_sequencer.next_q") - len(words)
            first = max(self._fetched, now - 2 * len(words))
            self._steps.append(Step(position, decode(words), {CONTROL: range(first, now + 1)}))
            self._fetched = now

    def finished(self) -> list[Step]:
        _mark_decisive(self._steps)
        return self._steps
