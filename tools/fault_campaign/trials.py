"""An experiment's call without a fault, and then with one flip after another."""

from dataclasses import dataclass, replace

from fault_campaign.experiments import CATALOG, SECRET, Experiment
from fault_campaign.flip_flops import CONTROL, LOCKSTEP, control_fields
from fault_campaign.machine import Machine, Snapshot
from fault_campaign.outcomes import Outcome, judge
from fault_campaign.timeline import Step, Timeline
from fault_campaign.unchecked import unchecked
from litepqc._catalog.interface import Error, Opcode, Result

# A flipped count can make one instruction take 2^16 cycles, and the call may still end.
PATIENCE = 70_000
_SUSPICIOUS = 2048  # cycles without a new instruction
_MOST_SNAPSHOTS = 512
_FIRST_INTERVAL = 32


@dataclass(frozen=True, order=True)
class Flip:
    cycle: int
    name: str
    bit: int
    unit: str


class Trials:
    def __init__(self, experiment: Experiment, *, defended: bool, fast: bool = True) -> None:
        self.experiment = experiment if defended else replace(experiment, runs=1)
        self.machine = machine = Machine(SECRET, fast=fast)
        if not defended:
            machine.silence_alarm()
            if experiment.program.endswith("sealed"):
                number = CATALOG[experiment.program]["number"]
                machine.replace_program(number, unchecked(number).words)
        machine.world.ram[: len(experiment.ram)] = experiment.ram
        machine.world.cycle = 0
        machine.start(experiment.script)
        self._interval, self._snapshots = _FIRST_INTERVAL, list[Snapshot]()
        self.steps = self._record()
        self.cycles: int = machine.world.cycle
        retries = (step for step in self.steps if step.instruction.opcode is Opcode.RETRY)
        self._accepted = max((step.cycles[CONTROL].stop for step in retries), default=0)
        names = {field.name for field in control_fields() if field.unit not in (CONTROL, LOCKSTEP)}
        self._units = [machine.variables[name] for name in names]
        if (outcome := self._outcome(0)) is not Outcome.NO_EFFECT:
            raise ValueError(f"the call fails without a fault: {outcome}, {machine.status()}")

    def _record(self) -> list[Step]:
        timeline, world = Timeline(self.machine), self.machine.world
        while not world.ended:
            if world.cycle % self._interval == 0:
                self._snapshots.append(self.machine.save())
                if len(self._snapshots) > _MOST_SNAPSHOTS:
                    self._interval, self._snapshots = 2 * self._interval, self._snapshots[::2]
            timeline.watch()
            self.machine.run(1)
        return timeline.finished()

    def _finish(self, started: int) -> bool:
        """Run to the call's end or to a hang. Stop with False once no trace of the flip is left."""
        machine, world = self.machine, self.machine.world
        position = machine.variables["u_core.u_control.u_sequencer.next_q"].cast("H")
        moved, last, units = world.cycle, position[0], b""
        deadline = started + self.cycles * 3 // 2 + PATIENCE
        while not world.ended and world.cycle < min(deadline, moved + PATIENCE):
            machine.run(self._interval - world.cycle % self._interval)
            number = world.cycle // self._interval
            if number < len(self._snapshots) and machine.is_at(self._snapshots[number]):
                return False
            if position[0] != last:
                moved, last, units = world.cycle, position[0], b""
            elif world.cycle > moved + _SUSPICIOUS:
                before, units = units, b"".join(self._units)
                if units == before:  # Not even a counter moves.
                    break
        return True

    def _outcome(self, flipped: int) -> Outcome:
        status = self.machine.status()
        if status and status["error"]:  # What has started may still write.
            self.machine.run(16 if status["error"] == Error.FAULT else 512)
        written = self.machine.written()
        return judge(self.experiment, status, written, accepted=flipped >= self._accepted)

    def outcome(self, flip: Flip) -> Outcome:
        machine = self.machine
        number = min(flip.cycle // self._interval, len(self._snapshots) - 1)
        machine.restore(self._snapshots[number])
        machine.run(flip.cycle - machine.world.cycle)
        machine.flip(flip.name, flip.bit)
        if not self._finish(0):
            return Outcome.NO_EFFECT
        status = machine.status()
        if self.experiment.runs == 2 and status and status["result"] == Result.DONE:
            machine.start(self.experiment.script)
            self._finish(machine.world.cycle)
            second = self._outcome(flip.cycle)
            return Outcome.CHECK if second is Outcome.NO_EFFECT else second
        return self._outcome(flip.cycle)

    def describe(self, flip: Flip) -> str:
        steps = [step for step in self.steps if flip.cycle in step.cycles.get(flip.unit, ())]
        during = "".join(f", {s.instruction.opcode.name} at word {s.position}" for s in steps)
        return f"{flip.name}[{flip.bit}] in cycle {flip.cycle}{during}"
