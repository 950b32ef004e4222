"""Secrets change neither the engine's timing nor what a wipe leaves in it.

Two engines power up alike and get the same instructions, but other data. Afterwards every signal
and memory word of the two designs must be equal, whatever its name.
"""

from random import Random

import pytest

from litepqc._catalog.interface import Register
from support.engine_residue import (
    STEADY_IN_PROGRAMS,
    UNSTEADY,
    holds_no_data,
    left_by_balls_and_hints,
    left_by_steady_program,
    left_by_wipe,
    started,
    times_of_pack,
    times_of_select,
)
from support.lockstep import Lockstep, control, differences
from support.random_commands import DEFAULT, EACH_SIZE, SMALL
from support.random_mishaps import CLEARED

UNITS = "keccak gearbox decoder encoder bus_master inlet outlet butterfly memory.gen_bank"


@pytest.mark.parametrize("shape", EACH_SIZE, ids=str)
def test_neither_the_time_nor_what_wipe_leaves_depends_on_the_data(shape):
    exposed = set()
    for seed in range(40 if shape == DEFAULT else 12):
        before, after = left_by_wipe(shape, seed)
        assert after == set(), f"seed {seed}"
        exposed |= before
    # The comparison does see into every unit.
    assert [unit for unit in UNITS.split() if not any(f"u_{unit}" in n for n in exposed)] == []


@pytest.mark.parametrize("shape", [DEFAULT, SMALL], ids=str)
def test_neither_the_time_of_a_program_nor_what_it_leaves_depends_on_the_data(shape):
    for seed in range(20):
        assert left_by_steady_program(shape, seed) == set(), f"seed {seed}"


def test_balls_and_hints_leave_nothing_but_their_time():
    for seed in range(10):
        assert left_by_balls_and_hints(DEFAULT, seed) == set(), f"seed {seed}"


@pytest.mark.parametrize(("maps", "most"), [(4, 80), (6, 55), (8, 75), (1, 255), (8, 1)])
def test_pack_takes_the_same_time_for_all_maps(maps, most):
    assert len(times_of_pack(DEFAULT, maps, most)) == 1


def test_select_takes_the_same_time_whenever_its_flag_is_raised():
    assert len(times_of_select(DEFAULT)) == 1


@pytest.mark.parametrize(("shape", "how"), [(DEFAULT, "zeroize"), (SMALL, "reset")], ids=str)
@pytest.mark.parametrize("program", [(), STEADY_IN_PROGRAMS, UNSTEADY], ids=len)
def test_stopping_in_mid_instruction_leaves_nothing_of_the_data(shape, how, program):
    interrupted = 0
    for seed in range(16):
        states = []
        for secret in range(2):
            lockstep = started(shape, seed, secret, program=program)
            engine = lockstep.engine
            engine.write(Register.TAG, 1)
            engine.run(Random(seed).randrange(400))
            interrupted += engine.status()["busy"]
            if how == "zeroize":
                control(engine, zeroize=1)
            else:
                engine.controls.reset_at = engine.controls.cycle + 1
            engine.run(3)
            memory = bytes(lockstep.memory)
            assert engine.wait()["error"] == 0
            assert lockstep.memory == memory, "the bus master went on"
            assert not any(map(engine.read, CLEARED))
            assert holds_no_data(engine)
            states.append(engine.state())
        # Where the time depends on the data, the two were stopped at different instructions.
        assert program == UNSTEADY or differences(*states) == set(), f"seed {seed}"
        lockstep.move(lockstep.base)
        lockstep.soak(seed, 3329, 1)
    assert interrupted > 16


@pytest.mark.parametrize("shape", [DEFAULT, SMALL], ids=str)
def test_reset_clears_what_power_up_leaves_in_the_memories(shape):
    engine = Lockstep(shape).engine
    state = engine.state()
    memories = [data for name, data in state.items() if "u_ntt" in name and "u_ram.words" in name]
    assert 8 * sum(map(len, memories)) >= shape.width * (shape.coefficients + shape.twiddles)
    assert not any(map(any, memories))
    assert holds_no_data(engine)
