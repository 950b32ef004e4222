"""A sample of `make fault-campaign`, and the flips that got past earlier forms of the checks."""

import re
from functools import cache
from itertools import islice
from random import Random

import pytest
from fault_campaign import campaign
from fault_campaign.experiments import EXPERIMENTS, SECRET
from fault_campaign.flip_flops import BEATS, DATA, LOCKSTEP, UNITS, all_fields, control_fields
from fault_campaign.machine import Machine
from fault_campaign.outcomes import Outcome, judge
from fault_campaign.sampling import drawn
from fault_campaign.trials import Flip, Trials

from litepqc._catalog.interface import Opcode, Result

pytestmark = [pytest.mark.sample, pytest.mark.slow]


@cache
def trials(title, *, defended=True):
    return Trials(EXPERIMENTS[title](), defended=defended, fast=False)


def steps(chosen, opcode):
    return [step for step in chosen.steps if step.instruction.opcode is opcode]


def flip_in(step, ending, bit=0, at=0):
    """Of the first register whose name ends so, `at` cycles into its unit's work."""
    field = next(field for field in control_fields() if field.name.endswith(ending))
    return Flip(step.cycles[field.unit][at], field.name, bit, field.unit)


def test_each_pattern_of_data_names_a_register():
    for pattern in (*BEATS, *(pattern for patterns in DATA.values() for pattern in patterns)):
        assert any(re.search(f"({pattern})$", field.name) for field in all_fields()), pattern
    assert {field.unit for field in control_fields()} == set(UNITS) == set(campaign.HOMES)


def test_each_control_register_holds_a_flip():
    machine = Machine(SECRET, fast=False)
    idle = machine.save()
    for field in control_fields():
        machine.flip(field.name, field.bits[-1])
        assert not machine.is_at(idle)
        machine.restore(idle)


def test_a_flip_of_a_wire_is_refused():
    with pytest.raises(ValueError, match="holds no state"):
        Machine(SECRET, fast=False).flip("u_core.start", 0)


def test_drawn_flips_let_no_wrong_tag_in():
    chosen = trials("Wrong tag")
    flips = islice(drawn(chosen.steps, Random(0), lockstep=True), 300)
    counts = campaign.counted(chosen, flips, names_bad=True)
    assert counts[Outcome.ALARM] > 20
    assert counts[Outcome.BAD] == 0


def test_a_flip_in_the_second_copy_raises_the_alarm():
    chosen = trials("Wrong tag")
    flip = flip_in(steps(chosen, Opcode.STOP)[-1], "u_lockstep.u_control.u_dispatch.wipe_o")
    assert (flip.unit, chosen.outcome(flip)) == (LOCKSTEP, Outcome.ALARM)


def raises_another_flag(chosen):
    return flip_in(steps(chosen, Opcode.SQUEEZE)[-1], "u_bus_master.flag_q")


def hides_the_verdict(chosen):
    step = next(
        step for step in steps(chosen, Opcode.VERDICT) if step.instruction.operands["joined"]
    )
    return flip_in(step, "u_gadgets.job_q", bit=99)  # the lowest of MASK_A


def sweeps_the_scratch_memory(chosen):
    last = [step for step in chosen.steps if step.writes_out][-1]
    return flip_in(last, "u_scratch.sweeping_q")


@pytest.mark.parametrize(
    ("title", "aim", "outcome"),
    [
        ("Changed message", raises_another_flag, Outcome.CHECK),
        ("Wrong tag", hides_the_verdict, Outcome.NO_EFFECT),
        ("Valid ciphertext", sweeps_the_scratch_memory, Outcome.SPOILED),
    ],
)
def test_a_flip_is_bad_only_without_the_defences(title, aim, outcome):
    bare, defended = trials(title, defended=False), trials(title)
    assert bare.outcome(aim(bare)) is Outcome.BAD
    assert defended.outcome(aim(defended)) is outcome


def test_damage_to_a_verified_signature_fails_the_call():
    chosen = trials("Signing")
    z = next(step for step in steps(chosen, Opcode.ENCODE) if step.writes_out)
    assert chosen.outcome(flip_in(z, "u_scratch.sweeping_q")) is Outcome.SPOILED


def test_a_verdict_that_fills_the_memories_gives_no_key():
    chosen = trials("Valid ciphertext")
    selecting = [s for s in steps(chosen, Opcode.VERDICT) if not s.instruction.operands["joined"]]
    flips = (flip_in(step, "u_gadgets.left_q", bit=14) for step in selecting)
    assert {chosen.outcome(flip) for flip in flips} == {Outcome.CHECK, Outcome.OTHER_ERROR}


def test_a_part_of_the_withheld_key_is_bad_even_if_the_call_fails():
    experiment = trials("Valid ciphertext").experiment
    changed, failed = EXPERIMENTS["Changed ciphertext"](), {"error": 0, "result": Result.FAULT}
    pairs = zip(changed.right[0], experiment.right[0], strict=True)
    mixed = enumerate((a & 0xF0 | b & 0x0F for a, b in pairs), changed.output.start)
    assert judge(changed, failed, list(mixed), accepted=True) is Outcome.BAD
