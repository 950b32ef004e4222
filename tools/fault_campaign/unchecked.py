"""The sealed programs without their checks, for which the product has no switch.

Their own text is traced with three of its functions replaced, and all that only a check needs is
dropped.
"""

from dataclasses import replace
from functools import cache
from unittest.mock import patch

from litepqc._catalog.engines import PROTECTED
from litepqc._catalog.interface import Opcode, Result
from litepqc_programs import (
    Bytes,
    Compiled,
    compile_program,
    sealed_ml_dsa,
    sealed_ml_kem,
    select,
    stop_if,
)
from litepqc_programs._graph import Op, Program, Space, graph
from litepqc_programs._trace import closure
from litepqc_programs._vectors import Condition
from litepqc_programs.built_in import SEALED_PROGRAMS
from litepqc_programs.sealing import Seal

_CHECK = Seal.check


def _stop_unless_for_a_fault(condition: Condition, result: Result) -> None:
    if result is not Result.FAULT:
        stop_if(condition, result)


def _select_once(condition: Condition, if_true: Bytes, if_false: Bytes) -> Bytes:
    selected = any(op.opcode is Opcode.SELECT for op in if_false.span().value.writers)
    return if_false if selected else select(condition, if_true, if_false)


def _check_once(seal: Seal, seed: Bytes, key_hash: Bytes) -> None:
    stops = (op for op in graph().ops if op.opcode is Opcode.STOP)
    if not any(check.opcode is Opcode.MASKED_TEST for stop in stops for check in stop.checks):
        _CHECK(seal, seed, key_hash)


def _drop_the_unused() -> None:
    """An operation without effect takes the place of each, since positions are referred to."""
    traced = graph()
    used = closure(op for op in traced.ops if op.branches or op.results(Space.ARGUMENT))
    traced.ops = [op if op in used else Op(Opcode.RING, {}, {}, {}) for op in traced.ops]
    for places in traced.opened.values():
        places[:] = [place for place in places if used.issuperset(place[0].value.writers)]


def compiled(program: Program) -> Compiled:
    return compile_program(program, PROTECTED.changed(program_words=1 << 14))


@cache
def unchecked(number: int) -> Compiled:
    program = SEALED_PROGRAMS[number]

    def function() -> None:
        with (
            patch.object(sealed_ml_dsa, "stop_if", _stop_unless_for_a_fault),
            patch.object(sealed_ml_kem, "stop_if", _stop_unless_for_a_fault),
            patch.object(sealed_ml_kem, "select", _select_once),
            patch.object(Seal, "check", _check_once),
        ):
            program.function()
        _drop_the_unused()

    return compiled(replace(program, function=function))
