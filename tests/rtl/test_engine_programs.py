"""The sequencer: how programs start and end, and what they and the CPU may do meanwhile."""

from random import Random

import pytest

from litepqc._catalog.instructions import encode
from litepqc._catalog.interface import LOADED, SCRATCH, Error, Opcode, Register
from litepqc_sim._twin import Twin
from support.engine_residue import holds_no_data
from support.lockstep import Lockstep, control, differences, load
from support.random_commands import DEFAULT, EACH_SIZE, SMALL, ring
from support.random_mishaps import PROGRAM_REFUSALS, SETUP, refusals_in_programs
from support.random_programs import at

RUN, STOP = encode(Opcode.RUN, number=LOADED), encode(Opcode.STOP, result=7)
BYTES = {"bits": 8, "stride": 8, "count": 8}
# Spreads argument 0 over the sponge, both memories and every unit, and raises flag 1.
SPREAD = [
    *ring(3329),
    *encode(Opcode.ABSORB, start=1, finish=1, rate=21, suffix=31, whole=1),
    *encode(Opcode.SQUEEZE, address=SCRATCH + 600, length=424),
    *encode(Opcode.SAMPLE, d=24, length=256, check=1, flag=1, **BYTES),
    *encode(Opcode.NTT, d=24, a=24, count=8, layers=7, root=1, built_in=1),
    *encode(Opcode.ENCODE, a=24, count=8, bits=12, address=SCRATCH),
    *encode(Opcode.COPY, address=SCRATCH, length=64, target=at(1)),
]
PLACES = [(1, 99), (103, 64)]


@pytest.mark.parametrize(
    ("ending", "error", "result"),
    [
        (STOP, Error.NONE, 7),
        (encode(Opcode.STOP, mask=2, result=3) + STOP, Error.NONE, 3),
        (encode(Opcode.RETRY, mask=2, result=4, distance=len(SPREAD) + 2, limit=3), Error.NONE, 4),
        ([], Error.PROGRAM, 0),
        (encode(Opcode.STOP, mask=13), Error.PROGRAM, 0),
        (ring(17)[:2], Error.PROGRAM, 0),
        (encode(Opcode.SKIP, argument=2, distance=1) + STOP, Error.PROGRAM, 0),
        (encode(Opcode.RETRY, mask=2, distance=len(SPREAD) + 3, limit=3) + STOP, Error.PROGRAM, 0),
        (RUN + STOP, Error.OPCODE, 0),
        (encode(Opcode.ROUND) + STOP, Error.OPERAND, 0),
        (encode(Opcode.ROUND, count=2, d=1) + STOP, Error.RANGE, 0),
        (encode(Opcode.SQUEEZE, address=at(1), length=65) + STOP, Error.ARGUMENT, 0),
        (encode(Opcode.SAMPLE, length=255, **BYTES) + STOP, Error.SHORT, 0),
        (STOP, Error.BUS, 0),
        (STOP, Error.REGISTER, 0),
        (STOP, Error.OVERFLOW, 0),
    ],
)
def test_every_way_out_of_a_program_wipes(ending, error, result):
    states = []
    for secret in range(2):
        lockstep = Lockstep(DEFAULT)
        engine = lockstep.engine
        lockstep.memory[:100] = Random(secret).randbytes(100)
        lockstep.launch(SPREAD + ending, PLACES)
        engine.run(250)
        assert not holds_no_data(engine)
        if error == Error.BUS:
            engine.controls.error_at = engine.controls.cycle
        elif error == Error.REGISTER:
            engine.write(Register.ID, 0)
        elif error == Error.OVERFLOW:
            engine.controls.hang_at = 1
            engine.send(encode(Opcode.WIPE) * 520)
            engine.controls.hang_at = 0
        status = engine.wait()
        assert (status["error"], status["result"]) == (error, result)
        assert holds_no_data(engine)
        states.append(engine.state())
    assert differences(*states) == set()


def test_a_program_hides_its_flags_and_shows_no_result_before_its_outputs():
    lockstep = Lockstep(DEFAULT)
    engine = lockstep.engine
    for _ in range(2):  # The second run finds a result, and both find a flag that is not theirs.
        engine.send(encode(Opcode.TEST, count=1, bias=1, flag=0))
        assert (engine.wait()["error"], engine.read(Register.FLAGS)) == (Error.NONE, 1)
        stops = encode(Opcode.STOP, mask=1, result=1) + encode(Opcode.STOP, mask=2, result=2)
        lockstep.memory[103:167] = bytes(64)
        lockstep.launch(SPREAD + stops, PLACES)
        engine.run(8)
        while (status := engine.status())["busy"]:
            assert status["result"] == 0 or (
                status["result"] == 2 and any(lockstep.memory[163:167])
            )
            assert engine.read(Register.FLAGS) == 0
            control(engine, clear_flags=1, clear_program=int(engine.controls.cycle % 7 == 0))
        assert (status["result"], engine.read(Register.FLAGS)) == (2, 0)


@pytest.mark.parametrize("register", SETUP)
def test_a_running_program_cannot_be_given_other_words_or_arguments(register):
    lockstep = Lockstep(DEFAULT)
    lockstep.launch(SPREAD + STOP, PLACES)
    lockstep.engine.run(8)
    lockstep.engine.write(register, 0x7000_0000)
    assert lockstep.engine.wait()["error"] == Error.REGISTER
    assert lockstep.engine.controls.strays == 0


def test_a_program_takes_its_arguments_its_modulus_and_the_tag_with_it():
    lockstep = Lockstep(DEFAULT)
    engine = lockstep.engine
    engine.write(Register.TAG, 1)
    lockstep.launch(SPREAD + STOP, PLACES)
    assert (engine.wait()["result"], engine.read(Register.TAG)) == (7, 0)
    for words, error in (RUN, Error.ARGUMENT), (encode(Opcode.SCALE, count=1), Error.OPERAND):
        engine.send(words)
        assert engine.wait()["error"] == error
        control(engine, clear_error=1)
    load(engine, encode(Opcode.SCALE, count=1) + STOP)
    engine.send(ring(17) + RUN)
    assert engine.wait()["error"] == Error.OPERAND


@pytest.mark.parametrize("given_first", [False, True])
def test_the_arguments_of_a_dropped_run_do_not_reach_the_next(given_first):
    lockstep = Lockstep(DEFAULT)
    engine, twin = lockstep.engine, Twin(DEFAULT, bytearray())
    words = encode(Opcode.SKIP, argument=3, given=1, distance=len(STOP)) + STOP
    words += encode(Opcode.STOP, result=5)
    load(engine, words)
    twin.load(words)

    def give():
        engine.write(Register.LENGTH + 3, 64)
        twin.run(LOADED, [(0, 0)] * 3 + [(0, 64)])
        engine.send(RUN)

    give()
    assert engine.wait()["result"] == twin.result == 5
    if given_first:
        engine.write(Register.LENGTH + 3, 64)
        twin.lengths[3] = 64
    engine.send([0, *RUN])
    twin.send([0, *RUN])
    assert engine.wait()["error"] == twin.error == Error.OPCODE
    if not given_first:
        give()
        engine.wait()
    control(engine, clear_error=1)
    twin.error = Error.NONE
    engine.send(RUN)
    twin.send(RUN)
    assert engine.wait()["result"] == twin.result == 7


def test_a_program_runs_in_its_turn_between_queued_commands():
    lockstep = Lockstep(DEFAULT)
    engine, commands = lockstep.engine, lockstep.commands(0, 3329)
    load(engine, SPREAD + STOP)
    commands.twin.load(SPREAD + STOP)
    for _ in range(10):
        places = [(lockstep.base + start, length) for start, length in PLACES]
        for i, (address, length) in enumerate(places):
            engine.write(Register.ADDRESS + i, address)
            engine.write(Register.LENGTH + i, length)
        commands.extend(4)
        commands.twin.run(LOADED, places)
        commands.words += RUN
        commands.extend(4)
        lockstep.check(commands)
        assert engine.status()["result"] == 7


def test_the_longest_loop_ends_after_its_last_attempt():
    lockstep = Lockstep(DEFAULT)
    words = encode(Opcode.TEST, count=1, bias=1)
    words += encode(Opcode.ABSORB, start=1, rate=9, counted=1, tail=0x1234_5678, tail_bytes=4)
    words += encode(Opcode.SQUEEZE, length=4)
    words += encode(Opcode.RETRY, mask=1, result=9, distance=len(words) + 2, step=63, limit=1023)
    assert lockstep.check_program(words, [(0, 4)]) == Error.NONE.name
    assert lockstep.engine.read(Register.ATTEMPTS) == 1023


@pytest.mark.parametrize("shape", [DEFAULT, SMALL], ids=str)
def test_the_program_memory_takes_as_many_words_as_it_says_and_no_more(shape):
    lockstep = Lockstep(shape)
    filler = shape.program_words - 2
    words = encode(Opcode.SKIP, distance=filler) + [0] * filler + STOP
    assert lockstep.check_program(words, []) == Error.NONE.name
    lockstep.engine.write(Register.PROGRAM, 0)
    assert lockstep.engine.wait()["error"] == Error.OVERFLOW
    control(lockstep.engine, clear_error=1)
    lockstep.engine.send(RUN)
    assert lockstep.engine.wait()["result"] == 7


@pytest.mark.parametrize("shape", EACH_SIZE, ids=str)
def test_a_program_that_is_left_out_or_does_not_fit_is_refused(shape):
    engine, present = Lockstep(shape).engine, Twin(shape, bytearray()).programs
    assert engine.read(Register.PROGRAMS) == present
    for number in range(256):
        engine.send(encode(Opcode.RUN, number=number))
        # One that is there gets as far as its first argument.
        assert engine.wait()["error"] == (
            Error.ARGUMENT if present >> number & 1 else Error.PROGRAM
        )
        control(engine, clear_error=1)


@pytest.mark.parametrize("shape", [DEFAULT, SMALL], ids=str)
def test_the_engine_refuses_in_a_program_what_the_twin_refuses(shape):
    assert refusals_in_programs(Lockstep(shape)) >= {Error.NONE, *PROGRAM_REFUSALS}
