"""The whole engine against its twin."""

from collections import Counter

import pytest

from litepqc._catalog.engines import PROTECTED
from litepqc._catalog.interface import OPERANDS, Error, Opcode
from support.lockstep import Lockstep
from support.random_commands import (
    DEFAULT,
    EACH_SIZE,
    LARGEST,
    MODULI,
    QUEUED,
    SHAPES,
    SMALL,
    moduli_for,
)
from support.random_mishaps import REFUSALS, Storm
from support.random_programs import Program


def never_set(seen, opcodes):
    """The instructions that did not occur, and the operands that were always 0."""
    plain = ((op, name) for op in opcodes for name in OPERANDS[op] if name not in ("share", "once"))
    wanted = [*opcodes, *plain]
    return {each for each in wanted if not seen[each]}


@pytest.mark.parametrize("shape", [*EACH_SIZE, PROTECTED], ids=str)
def test_random_commands_match_the_twin(shape):
    seen = Counter()
    for seed, q in enumerate(moduli_for(shape)):
        seen += Lockstep(shape, seed).soak(seed, q, 100 // len(moduli_for(shape)))
    assert never_set(seen, QUEUED) == {(Opcode.ABSORB, "whole"), (Opcode.ABSORB, "counted")}


@pytest.mark.parametrize("shape", EACH_SIZE, ids=str)
def test_random_programs_match_the_twin(shape):
    seen = Counter()
    for seed, q in enumerate(moduli_for(shape)):
        seen += Lockstep(shape, seed).soak_programs(range(200 // len(moduli_for(shape))), q)
    assert never_set(seen, Program.OPCODES) == set()
    assert seen[Error.NONE.name] > 100
    assert seen["2 attempts"] > 10


@pytest.mark.parametrize("shape", [DEFAULT, SMALL, PROTECTED], ids=str)
def test_a_damaged_program_ends_as_in_the_twin_and_touches_only_its_arguments(shape):
    seen = Lockstep(shape).soak_programs(range(120), 3329, length=4, spoilt=True)
    errors = Error.PROGRAM, Error.ARGUMENT, Error.OPCODE, Error.OPERAND
    assert [error for error in errors if not seen[error.name]] == []


@pytest.mark.parametrize("shape", [DEFAULT, SMALL], ids=str)
def test_random_work_matches_the_twin_among_mishaps(shape):
    seen = Storm(Lockstep(shape), seed=0).run(45 if shape == SMALL else 18)
    kinds = *Storm.MISHAPS, *(error.name for error in REFUSALS), "interrupted"
    assert [kind for kind in kinds if not seen[kind]] == []


@pytest.mark.parametrize("shape", EACH_SIZE, ids=str)
def test_every_transform_size_matches_the_twin(shape):
    """Whole and incomplete transforms from several roots, up to the largest that fits."""
    lockstep = Lockstep(shape)
    moduli = [q for q in MODULI if q in moduli_for(shape)]
    commands = lockstep.commands(0, moduli[-1], granules=128)
    commands.residues(0, shape.twiddles // 32, table=1)
    for size in range(5, min(12, shape.coefficients.bit_length() - 1)):
        count = 1 << size - 5
        for layers, root in (size, 1), (size - 1, 1), (size - 2, 3), (1, 5), (size - 3, 6):
            if root + 1 << layers - 1 <= shape.twiddles:
                a, d = commands.residues(commands.first, count), commands.first + count
                named = {"count": count, "layers": layers, "root": root, "modulus": commands.q}
                assert commands.emit(Opcode.NTT, d=d, a=a, **named)
                assert commands.emit(Opcode.NTT, d=a, a=a, inverse=1, **named)
                lockstep.check(commands)


@pytest.mark.slow
@pytest.mark.parametrize("shape", [*SHAPES, SMALL, LARGEST], ids=str)
@pytest.mark.parametrize("granules", [4, 32, 128])
def test_long_random_runs_match_the_twin(shape, granules):
    for seed, q in enumerate(moduli_for(shape)):
        Lockstep(shape, seed).soak(seed, q, 1600 // max(granules, 16), granules=granules)
        Lockstep(shape, seed).soak_programs(range(20), q, length=granules)


def test_commands_in_a_crowded_memory_match_the_twin():
    """With only four granules, nearly every command waits for the one before."""
    Lockstep(DEFAULT).soak(0, 8380417, 40, granules=4, length=20)
