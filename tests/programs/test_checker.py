"""Faults planted in finished schedules, which the checker must refuse."""

from functools import cache

import pytest

from litepqc._catalog.instructions import encode
from litepqc._catalog.interface import Opcode
from litepqc_programs import CompileError, _compiler, compile_program
from litepqc_programs._check import Meaning
from litepqc_programs._listing import instructions
from litepqc_programs._trace import trace
from litepqc_programs.built_in import PROGRAMS

BY_NAME = {program.name: program for program in PROGRAMS.values()}
DECAPS, SIGN = "ML-KEM-512 decaps", "ML-DSA-44 sign"


@cache
def finished(name):
    return Meaning(trace(BY_NAME[name])), compile_program(BY_NAME[name])


def check(name, plant, coefficients=None):
    meaning, compiled = finished(name)
    listed = [instruction for _, instruction in instructions(compiled.words)]
    plant(listed)
    words = [word for each in listed for word in encode(each.opcode, **each.operands)]
    meaning.check(words, coefficients or compiled.coefficients)


def last(listed, opcode):
    return max(i for i, instruction in enumerate(listed) if instruction.opcode is opcode)


def change(opcode, operand, how):
    def plant(listed):
        operands = listed[last(listed, opcode)].operands
        operands[operand] = how(operands[operand])

    return plant


def move(opcode, before):
    return lambda listed: listed.insert(last(listed, before), listed.pop(last(listed, opcode)))


def drop(opcode):
    return lambda listed: listed.pop(last(listed, opcode))


FAULTS = {
    "a read before its write": (DECAPS, move(Opcode.ROUND, before=Opcode.NTT)),
    "a sample before its seed": (DECAPS, move(Opcode.SAMPLE, before=Opcode.FEED)),
    "the wrong slot": (DECAPS, change(Opcode.MULTIPLY, "a", lambda a: a ^ 8)),
    "the wrong scratch bytes": (DECAPS, change(Opcode.SELECT, "other", lambda at: at + 4)),
    "the wrong flag": (DECAPS, change(Opcode.SELECT, "flag", lambda flag: flag ^ 1)),
    "the wrong sign": (DECAPS, change(Opcode.MULTIPLY, "subtract", lambda bit: bit ^ 1)),
    "the wrong reciprocal": (DECAPS, change(Opcode.RING, "reciprocal", lambda r: r ^ 2)),
    "a comparison left out": (DECAPS, drop(Opcode.ENCODE)),
    "a secret before its check": (DECAPS, lambda listed: listed.insert(-3, listed.pop(-2))),
    "no end": (DECAPS, drop(Opcode.STOP)),
    "a retry that does not go back": (SIGN, change(Opcode.RETRY, "distance", lambda _: 0)),
    "a test on another flag": (SIGN, change(Opcode.TEST, "flag", lambda flag: flag ^ 1)),
    "the wrong skip": (SIGN, change(Opcode.SKIP, "given", lambda bit: bit ^ 1)),
}


@pytest.mark.parametrize("name", [DECAPS, SIGN])
def test_the_schedule_without_a_fault_passes_in_its_own_memory_only(name):
    check(name, lambda listed: None)
    with pytest.raises(CompileError, match="leave their memory"):
        check(name, lambda listed: None, finished(name)[1].coefficients - 256)


@pytest.mark.parametrize(("name", "plant"), FAULTS.values(), ids=FAULTS)
def test_a_planted_fault_is_refused(name, plant):
    with pytest.raises(CompileError, match=r"the words|a flag"):
        check(name, plant)


def test_a_broken_scheduler_compiles_nothing(monkeypatch):
    def sample_first(steps, _):
        return 0, sorted(steps, key=lambda step: step.op.opcode is not Opcode.SAMPLE)

    monkeypatch.setattr(_compiler, "schedule", sample_first)
    with pytest.raises(CompileError, match=r"the words|a flag"):
        compile_program(BY_NAME[DECAPS])


def test_a_kept_polynomial_that_an_attempt_overwrites_is_refused(monkeypatch):
    """Only the second attempt can tell."""

    class Forgetful(_compiler.Lives):
        def __init__(self, graph, order):
            super().__init__(graph, type(order)(order.ops, loop=range(0)))

    monkeypatch.setattr(_compiler, "Lives", Forgetful)
    with pytest.raises(CompileError, match=r"the words|a flag"):
        compile_program(BY_NAME[SIGN])
