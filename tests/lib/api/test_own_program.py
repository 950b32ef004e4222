"""litepqc/program.h, on the engine's RTL."""

import ctypes as c
from functools import cache
from hashlib import sha3_256
from random import Random

import pytest

import litepqc_programs as lp
from litepqc._build import programs
from litepqc_programs._listing import c_header
from litepqc_sim._headers import API, filled
from support.engine_residue import holds_no_data
from support.library_api import UNWRITTEN, Buffer, Output, Status
from support.own_ring import Machine, packed
from support.twin_calls import schoolbook

Q, N = 193, 32
A, S = ([Random(seed + i).randrange(Q) for i in range(N)] for seed in (0, N))


@lp.program(lp.Ring(Q, N))
def product():
    a, is_malformed = lp.decode_checked(lp.public_input("a", N), 8, below=Q)
    lp.stop_if(is_malformed, lp.Result.PUBLIC_KEY)
    s = lp.decode(lp.secret_input("s", N), 8)
    lp.secret_output("result", N).write(lp.encode(lp.inverse_ntt(lp.ntt(a) * lp.ntt(s)), 8))


@lp.program(lp.ML_KEM_RING)
def hashing():
    message, given = lp.public_input("message", None), lp.OptionalInput("digest", 32)
    lp.public_output("result", 32).write(given.otherwise(lp.SHA3_256(message)))


@pytest.fixture(scope="module")
def described(tmp_path_factory):
    """A copy of the lpqc_program that C makes of a program's header, with some members changed."""
    source, lines = tmp_path_factory.mktemp("programs") / "programs.c", ['#include "litepqc.h"']
    for each in product, hashing:
        lines += c_header(lp.compile_program(each))
        lines.append(f"const lpqc_program {each.name} = {each.name.upper()}_PROGRAM;")
    source.write_text("\n".join(lines))
    compiler = programs.shared_compiler().plus("-Wpedantic", "-Werror")
    code = c.CDLL(programs.linked(compiler, compiler.compile([source]), "programs.so", "-shared"))

    @cache
    def copy(name, **changes):
        program = API.lpqc_program.from_buffer_copy(API.lpqc_program.in_dll(code, name))
        for member, value in changes.items():
            setattr(program, member, value)
        return program

    return copy


def run(machine, program, *given):
    """Bytes are an input, and a number is an output's length. Returns the status and outputs."""
    buffers = [Output(item, 1) if isinstance(item, int) else Buffer(item, 3) for item in given]
    arguments = (API.lpqc_argument * len(buffers))()
    pointers = [name for name, _ in API.lpqc_argument._fields_]
    for i, buffer in enumerate(buffers):
        pointer = {pointers[isinstance(buffer, Output)]: buffer.pointer}
        arguments[i] = filled(API.lpqc_argument, len=buffer.length, **pointer)
    status = machine.call("program_run", c.byref(program), arguments, len(buffers))
    assert not machine.locks
    return status, *(buffer.content for buffer in buffers if isinstance(buffer, Output))


GOOD = bytes(A), bytes(S), N
RIGHT = Status.OK, packed(schoolbook(A, S, Q), 8)


def test_programs_run_in_turn_with_no_workspace_and_leave_nothing(described):
    machine, message = Machine("engine", 0), bytes(range(200))
    for _ in range(2):
        assert run(machine, described("product"), *GOOD) == RIGHT
        assert holds_no_data(machine.engine)
        for text, given in (message, b""), (b"", b""), (message, message[:32]):
            expected = Status.OK, given or sha3_256(text).digest()
            assert run(machine, described("hashing"), text, given, 32) == expected


def test_a_program_that_stops_gives_its_result_and_zeros(described):
    got = run(Machine("engine"), described("product"), bytes([Q] * N), *GOOD[1:])
    assert got == (Status.PUBLIC_KEY, bytes(N))


def test_a_broken_program_gives_an_error_and_the_next_one_runs(described):
    machine = Machine("engine")
    for change in {"word_count": described("product").word_count - 1}, {"table_len": 4}:
        assert run(machine, described("product", **change), *GOOD) == (Status.ENGINE, bytes(N))
        assert run(machine, described("product"), *GOOD) == RIGHT


@pytest.mark.parametrize(
    ("status", "changes", "given"),
    [
        (Status.ARGUMENT, {}, GOOD[1:]),
        (Status.ARGUMENT, {}, GOOD[::-1]),
        (Status.ARGUMENT, {"word_count": 0}, GOOD),
        (Status.ARGUMENT, {"parameter_count": 8}, (*GOOD, *[b""] * 5)),
        (Status.LENGTH, {}, (b"", *GOOD[1:])),
        (Status.LENGTH, {}, (*GOOD[:2], N + 1)),
        (Status.CAPACITY, {"word_count": 1025}, GOOD),
        (Status.CAPACITY, {"width": 33}, GOOD),
        (Status.CAPACITY, {"coefficients": 16385}, GOOD),
        (Status.CAPACITY, {"table_len": 4 * 4097}, GOOD),
        (Status.NO_ENGINE, {}, GOOD),
    ],
)
def test_a_call_that_does_not_fit_is_refused_and_writes_nothing(described, status, changes, given):
    machine = Machine("software" if status == Status.NO_ENGINE else "engine")
    got, output = run(machine, described("product", **changes), *given)
    assert (got, set(output)) == (status, set(UNWRITTEN))


@pytest.mark.parametrize("kind", ["reset_at", "error_at"])
def test_a_fault_of_the_engine_at_any_time_gives_the_result_or_an_error(described, kind):
    machine, seen = Machine("engine"), set()
    controls = machine.engine.controls
    for moment in range(1, 700):
        machine.engine.wait()
        setattr(controls, kind, controls.cycle + moment)
        seen.add(run(machine, described("product"), *GOOD))
        setattr(controls, kind, 0)
    assert seen == {RIGHT, (Status.ENGINE, bytes(N))}
