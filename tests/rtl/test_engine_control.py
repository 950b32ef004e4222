"""The whole engine's errors, queue, interrupt, counters and parameters."""

import hashlib
from contextlib import suppress
from random import Random

import pytest

from litepqc import LitePQCError
from litepqc._base import paths
from litepqc._build import toolchain
from litepqc._catalog.instructions import encode, pack, unpack
from litepqc._catalog.interface import ID, QUEUE_WORDS, Error, Opcode, Register
from litepqc_sim._native import Engine
from litepqc_sim._twin import Twin
from litepqc_sim._twin_errors import UndefinedError
from support.lockstep import Lockstep, control, describe
from support.marks import slow_rows_but
from support.random_commands import DEFAULT, MEMORY_BYTES, SMALL, ring
from support.random_mishaps import COUNTERS, REFUSALS
from support.random_programs import near_the_limits

Q = 3329
BASE = 0x4000_0000
FIELDS = {"bits": 8, "stride": 8, "length": 64, "count": 2}


def recovers(lockstep, error, seed=0):
    """The error stands and drops commands. Once it is cleared, random commands work."""
    engine = lockstep.engine
    assert engine.wait()["error"] == error
    before = bytes(lockstep.memory)
    engine.send([*encode(Opcode.STORE, address=lockstep.base), 63])
    assert engine.wait()["error"] == error
    assert lockstep.memory == before
    control(engine, clear_error=1, clear_flags=1)
    # No WIPE, which would hide whatever the error left behind.
    commands = lockstep.commands(seed, Q)
    commands.residues(commands.first, commands.granules)
    commands.residues(0, engine.shape.twiddles // 32, table=1)  # It outlasts the earlier commands.
    commands.extend(12)
    lockstep.check(commands)


BAD_COMMANDS = [
    (Error.OPCODE, [0]),
    (Error.OPCODE, [13]),
    (Error.OPCODE, [Opcode.WIPE | 1 << 14]),
    (Error.OPCODE, encode(Opcode.STOP)),
    (Error.OPCODE, encode(Opcode.COPY)),
    (Error.OPERAND, encode(Opcode.ABSORB, start=1, rate=20)),
    (Error.OPERAND, encode(Opcode.ABSORB, tail_bytes=5)),
    (Error.OPERAND, encode(Opcode.ABSORB, whole=1)),
    (Error.OPERAND, encode(Opcode.ABSORB, counted=1)),
    (Error.OPERAND, encode(Opcode.LOAD, rate=9, position=72)),
    (Error.OPERAND, encode(Opcode.DECODE, **FIELDS | {"stride": 7})),
    (Error.OPERAND, encode(Opcode.DECODE, **FIELDS | {"bits": 7, "binomial": 1})),
    (Error.OPERAND, encode(Opcode.ENCODE, count=2, bits=33)),
    (Error.OPERAND, encode(Opcode.BALL, weight=65)),
    (Error.OPERAND, encode(Opcode.NTT, count=2, layers=7)),
    (Error.OPERAND, encode(Opcode.NTT, count=3, layers=1)),
    (Error.OPERAND, encode(Opcode.MULTIPLY, count=2, pairs=1, swap=1)),
    (Error.OPERAND, encode(Opcode.MULTIPLY, count=2, built_in=1)),
    (Error.OPERAND, ring(3328) + encode(Opcode.SCALE, count=2)),
    (Error.OPERAND, encode(Opcode.ROUND, count=0)),
    (Error.RANGE, encode(Opcode.ROUND, count=2, d=511)),
    (Error.RANGE, encode(Opcode.SCALE, count=2, d=1, a=2)),
    (Error.RANGE, encode(Opcode.NTT, count=2, layers=1, d=3, a=3)),
    (Error.RANGE, encode(Opcode.NTT, count=2, layers=6, root=1, b=127)),
    (Error.RANGE, encode(Opcode.NTT, count=2, layers=6, root=1, b=19, built_in=1)),
    (Error.RANGE, encode(Opcode.MULTIPLY, count=2, pairs=1, b=4)),
    (Error.RANGE, encode(Opcode.DECODE, to_table=1, d=127, **FIELDS)),
    (Error.SHORT, encode(Opcode.DECODE, address=BASE, **FIELDS | {"length": 63})),
    (Error.SHORT, encode(Opcode.SAMPLE, reject=1, bound=0, **FIELDS)),
    (Error.SHORT, encode(Opcode.BALL, weight=1, address=BASE, length=8)),
    (Error.SHORT, encode(Opcode.BALL, weight=64, address=BASE, length=0)),
    (Error.BUS, encode(Opcode.ABSORB, address=4, length=9, tail_bytes=2)),
    (Error.BUS, encode(Opcode.STORE, address=4)),
    (Error.BUS, encode(Opcode.SQUEEZE, address=4, length=0xFFFF_FFFF)),
]


@pytest.mark.parametrize(("error", "words"), BAD_COMMANDS)
def test_a_bad_command_gets_its_error(error, words):
    lockstep = Lockstep(DEFAULT)
    lockstep.move(BASE)
    lockstep.engine.send(ring(Q) + words)
    recovers(lockstep, error)


@pytest.mark.parametrize("first", [[], [Opcode.WIPE], [Opcode.STORE], [Opcode.RING, 0]])
def test_a_word_in_the_wrong_one_of_the_two_registers_is_an_error(first):
    lockstep = Lockstep(DEFAULT)
    for i, word in enumerate(first):
        lockstep.engine.write(Register.OPERAND if i else Register.INSTRUCTION, word)
    whole = first in ([], [Opcode.WIPE])
    lockstep.engine.write(Register.OPERAND if whole else Register.INSTRUCTION, Opcode.WIPE)
    recovers(lockstep, Error.OPCODE)


@pytest.mark.parametrize("shape", [DEFAULT, SMALL], ids=str)
def test_the_engine_refuses_the_commands_that_the_twin_refuses(shape):
    lockstep, rng, seen = Lockstep(shape), Random(0), set()
    engine, twin = lockstep.engine, Twin(shape, bytearray(MEMORY_BYTES), lockstep.base)
    for _ in range(2000):
        words = near_the_limits(rng, shape, Q, [(lockstep.base, 4096)])
        engine.send(words)
        error = engine.wait()["error"]
        control(engine, clear_error=1)
        twin.error = Error.NONE
        with suppress(UndefinedError):
            twin.send(words)
        # The other errors depend on data, which these commands leave undefined.
        assert error == twin.error or not {error, twin.error} & {*REFUSALS}, describe(words)
        seen.add(error)
    assert seen >= {Error.NONE, *REFUSALS}


@pytest.mark.parametrize(
    ("register", "select"),
    [(word, 15) for word in (Register.ID, Register.FLAGS, Register.PROGRAMS, 18, 48, 63)]
    + [(word, 7) for word in (Register.CONTROL, Register.TAG, Register.INSTRUCTION)]
    + [(word, 8) for word in (Register.PROGRAM, Register.LENGTH)],
)
def test_a_stray_write_is_an_error_and_does_nothing(register, select):
    lockstep = Lockstep(DEFAULT)
    lockstep.engine.write(Register.TAG, 99)
    lockstep.engine.write(register, 1, select)
    assert lockstep.engine.read(Register.TAG) == 99
    recovers(lockstep, Error.REGISTER)


def test_a_write_with_no_byte_selected_is_ignored():
    engine = Engine()
    engine.write(Register.TAG, 99)
    for word in range(64):
        engine.write(word, 0xFFFF_FFFF, select=0)
        assert engine.read(Register.STATUS) == pack(Register.STATUS, free=QUEUE_WORDS)
    assert [engine.read(Register.TAG), engine.read(Register.INTERRUPT)] == [99, 0]


@pytest.mark.parametrize("seed", range(40))
def test_the_engine_recovers_from_a_bus_error_at_any_time(seed):
    lockstep = Lockstep(DEFAULT, seed)
    commands, controls = lockstep.commands(seed, Q), lockstep.engine.controls
    commands.extend(10)
    commands.dump()
    controls.wait_percent = 40 * (seed % 2)
    controls.error_at = controls.cycle + commands.rng.randrange(1, 600)
    lockstep.start(commands)
    recovers(lockstep, Error.BUS, seed)


@pytest.mark.parametrize("extra", [0, 1])
def test_the_queue_takes_exactly_what_free_says(extra):
    lockstep = Lockstep(DEFAULT)
    engine = lockstep.engine
    assert engine.status()["free"] == QUEUE_WORDS
    engine.controls.hang_at = 1
    engine.send(encode(Opcode.ABSORB, start=1, rate=17, address=lockstep.base, length=1))
    engine.send(encode(Opcode.ABSORB) * 3)
    engine.run(10)
    # Each instruction absorbs one byte, so one that is lost or repeated changes the digest.
    length, spare = divmod(engine.status()["free"] - 7, 4)
    message = bytes(range(length))
    for byte in message:
        engine.send(encode(Opcode.ABSORB, tail=byte, tail_bytes=1))
    engine.send(encode(Opcode.ABSORB, finish=1, suffix=6))
    engine.send(encode(Opcode.SQUEEZE, address=lockstep.base, length=32))
    engine.send(encode(Opcode.WIPE) * (spare + extra))
    assert engine.status()["free"] == 0
    engine.controls.hang_at = 0
    if extra:
        recovers(lockstep, Error.OVERFLOW)
    else:
        assert engine.wait()["error"] == Error.NONE
        assert lockstep.memory[:32] == hashlib.sha3_256(b"\0" + message).digest()


@pytest.mark.parametrize("shape", [DEFAULT, SMALL], ids=str)
def test_the_engine_reports_its_identity_and_size(shape):
    engine = Engine(shape)
    assert engine.read(Register.ID) == ID
    assert unpack(Register.CAPABILITY, engine.read(Register.CAPABILITY)) == {
        "lanes": shape.lanes,
        "masked": shape.shares - 1,
        "width": shape.width,
        "coefficients": shape.coefficients.bit_length() - 1,
        "twiddles": shape.twiddles.bit_length() - 1,
        "program_words": shape.program_words.bit_length() - 1,
    }


@pytest.mark.parametrize("idle", [0, 1])
@pytest.mark.parametrize("error", [0, 1])
def test_the_interrupt_follows_its_enabled_causes(idle, error):
    engine = Engine()

    def line():
        engine.run(3)
        return engine.controls.irq

    enabled = pack(Register.INTERRUPT, idle=idle, error=error)
    engine.write(Register.INTERRUPT, enabled)
    assert (engine.read(Register.INTERRUPT), line()) == (enabled, idle)
    engine.send(encode(Opcode.ROUND, count=32))
    engine.run(8)
    assert line() == 0
    engine.write(Register.ID, 0)
    assert line() == error
    engine.wait()
    assert line() == idle | error
    control(engine, clear_error=1)
    assert line() == idle
    control(engine, zeroize=1)
    engine.wait()
    assert (engine.read(Register.INTERRUPT), line()) == (0, 0)


def test_each_counter_counts_its_own_unit():
    lockstep = Lockstep(DEFAULT)
    engine = lockstep.engine

    def counted(opcode, **named):
        control(engine, clear_counters=1)
        engine.send(ring(Q) + encode(opcode, **named))
        assert engine.wait()["error"] == Error.NONE
        engine.run(64)  # a permutation goes on after its command
        return [engine.read(counter) for counter in COUNTERS]

    two_blocks = {"address": lockstep.base, "length": 2 * 136}
    assert counted(Opcode.ABSORB, start=1, rate=17, **two_blocks) == [2 * (17 + 24) + 1, 0, 0, 68]
    sponge, codec, lanes, bus = counted(Opcode.NTT, count=8, layers=8, root=1)
    butterflies = 8 * 128 // DEFAULT.lanes
    assert (sponge, codec, bus) == (0, 0, 0)
    assert butterflies <= lanes <= butterflies + 32
    sponge, codec, lanes, bus = counted(Opcode.ENCODE, count=8, bits=4, address=lockstep.base)
    assert (sponge, lanes, bus) == (0, 0, 32)
    assert codec == 128


BAD_PARAMETERS = [
    *[("Lanes", 3), ("Lanes", 16), ("Width", 11), ("Width", 33)],
    *[("Coefficients", 512), ("Coefficients", 3072), ("Twiddles", 256), ("Twiddles", 32768)],
    *[("ProgramWords", 32), ("ProgramWords", 1000), ("ProgramWords", 32768)],
    *[("Slices", 4), ("Slices", 24), ("Shares", 3)],
]


@pytest.mark.parametrize(("name", "value"), slow_rows_but(BAD_PARAMETERS[::4], BAD_PARAMETERS))
def test_a_bad_parameter_stops_elaboration(name, value):
    lint = [
        "verilator",
        "--lint-only",
        "--top-module",
        "litepqc",
        "-GPrograms=0",
        f"-G{name}={value}",
    ]
    with pytest.raises(LitePQCError, match=f"{name} must be"):
        toolchain.run([*lint, *paths.rtl_sources()], "Elaborating")
