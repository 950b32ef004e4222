"""The window to which boot code can lock the bus master."""

import pytest

from litepqc._catalog.instructions import encode
from litepqc._catalog.interface import LOADED, Error, Opcode, Register
from litepqc_sim._native import Engine
from litepqc_sim._twin import Twin
from support.lockstep import control, load, zeroize
from support.random_commands import DEFAULT

BASE, FIRST, LAST = 0x4000_0000, 0x4000_0100, 0x4000_01FF
START = {"start": 1, "rate": 17}


def locked(first=FIRST, last=LAST):
    engine, memory = Engine(DEFAULT), bytearray(1024)
    engine.map(memory, BASE)
    engine.write(Register.WINDOW_FIRST, first)
    engine.write(Register.WINDOW_LAST, last)
    control(engine, lock=1)
    return engine, memory


def error_of_reading(engine, address, length):
    engine.send(encode(Opcode.ABSORB, address=address, length=length, **START))
    return engine.wait()["error"]


@pytest.mark.parametrize("how", ["read", "write", "argument", "whole argument"])
@pytest.mark.parametrize(
    ("address", "length", "error"),
    [
        (FIRST, 256, Error.NONE),
        (LAST, 1, Error.NONE),
        (BASE, 0, Error.NONE),
        (FIRST - 1, 2, Error.WINDOW),
        (LAST, 2, Error.WINDOW),
        (LAST + 1, 1, Error.WINDOW),
        (FIRST, (1 << 32) - 1, Error.WINDOW),  # Its end wraps into the window.
        (0xFFFF_FFFF, FIRST + 2, Error.WINDOW),
    ],
)
def test_an_instruction_with_a_byte_outside_is_refused_whole(how, address, length, error):
    (engine, memory), twin = locked(), Twin(DEFAULT, bytearray(1024), BASE)
    twin.lock(FIRST, LAST)
    words = {
        "read": encode(Opcode.ABSORB, address=address, length=length, **START),
        "write": encode(Opcode.ABSORB, finish=1, suffix=0x1F, **START)
        + encode(Opcode.SQUEEZE, address=address, length=length),
        "argument": encode(Opcode.ABSORB, length=length, **START),
        "whole argument": encode(Opcode.ABSORB, whole=1, **START),
    }[how]
    if how.endswith("argument"):
        load(engine, words + encode(Opcode.STOP))
        twin.load(words + encode(Opcode.STOP))
        engine.write(Register.ADDRESS, address)
        engine.write(Register.LENGTH, length)
        twin.addresses[0], twin.lengths[0] = address, length
        words = encode(Opcode.RUN, number=LOADED)
    engine.send(words)
    twin.send(words)
    assert (engine.wait()["error"], twin.error, engine.controls.strays) == (error, error, 0)
    assert memory == twin.memory
    assert any(memory) == (how == "write" and error == Error.NONE and length > 0)


def test_whole_words_count():
    engine, _ = locked(FIRST + 3, LAST - 3)
    assert (engine.read(Register.WINDOW_FIRST), engine.read(Register.WINDOW_LAST)) == (FIRST, LAST)
    assert error_of_reading(engine, FIRST, 256) == Error.NONE


def test_only_a_reset_opens_the_window():
    engine, _ = locked()
    for register in Register.WINDOW_FIRST, Register.WINDOW_LAST:
        engine.write(register, BASE)
        assert engine.wait()["error"] == Error.REGISTER
        assert zeroize(engine)["locked"]
        assert error_of_reading(engine, BASE, 1) == Error.WINDOW
        control(engine, clear_error=1)
        assert error_of_reading(engine, LAST, 1) == Error.NONE
    engine.controls.reset_at = engine.controls.cycle + 1
    engine.run(4)
    assert not engine.wait(poll_cycles=256)["locked"]
    assert error_of_reading(engine, BASE, 1024) == Error.NONE


def test_a_busy_engine_cannot_be_locked():
    engine = Engine(DEFAULT)
    engine.send(encode(Opcode.ABSORB, address=engine.map(bytearray(1024)), length=1024, **START))
    control(engine, lock=1)
    status = engine.wait()
    assert (status["error"], status["locked"]) == (Error.REGISTER, 0)
