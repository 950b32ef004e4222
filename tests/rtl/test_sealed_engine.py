"""The protected engine's RTL: the device secret, and the programs that use it."""

from functools import partial
from random import Random

import pytest
from kyber_py.ml_kem import ML_KEM_512

from litepqc._catalog.engines import PROTECTED
from litepqc._catalog.instructions import encode
from litepqc._catalog.interface import LOADED, SEALED, Error, Opcode, Register, Result
from litepqc_models.sealing_model import seal
from litepqc_sim._native import Engine
from litepqc_sim._twin import Twin
from support.engine_calls import call
from support.engine_residue import TIMING, beyond
from support.lockstep import control, differences, load, start_program
from support.marks import slow_but
from support.masked_calls import seeding
from support.random_commands import DEFAULT
from support.sealed_calls import (
    DEVICE_SECRET,
    flipped,
    sealed_ml_dsa_matches_dilithium_py,
    sealed_ml_kem_matches_kyber_py,
)


def on_a_slow_bus():
    engine = Engine(PROTECTED, secret=DEVICE_SECRET)
    engine.controls.wait_percent = 60
    return partial(call, engine)


@pytest.mark.parametrize("size", slow_but([512], [512, 768, 1024]))
def test_sealed_ml_kem_matches_kyber_py(size):
    sealed_ml_kem_matches_kyber_py(on_a_slow_bus(), size)


@pytest.mark.parametrize("size", slow_but([44], [44, 65, 87]))
def test_sealed_ml_dsa_matches_dilithium_py(size):
    sealed_ml_dsa_matches_dilithium_py(on_a_slow_bus(), size)


READ, KEYGEN = encode(Opcode.SECRET), encode(Opcode.RUN, number=SEALED)


@pytest.mark.parametrize(
    ("shape", "secret", "words", "error"),
    [
        (PROTECTED, DEVICE_SECRET, seeding(0) + READ, Error.OPCODE),
        (PROTECTED, DEVICE_SECRET, seeding(0) + encode(Opcode.RUN, number=LOADED), Error.OPCODE),
        (PROTECTED, DEVICE_SECRET, KEYGEN, Error.UNSEEDED),
        (PROTECTED, bytes(32), seeding(0) + KEYGEN, Error.NO_SECRET),
        (PROTECTED, b"\xff" * 32, seeding(0) + KEYGEN, Error.NO_SECRET),
        (DEFAULT, DEVICE_SECRET, KEYGEN, Error.PROGRAM),
    ],
    ids=["queued", "loaded", "unseeded", "zeros", "ones", "one share"],
)
def test_only_a_built_in_program_reads_a_secret_that_is_there(shape, secret, words, error):
    engine, twin = Engine(shape, secret=secret), Twin(shape, bytearray(1024), secret=secret)
    load(engine, READ + encode(Opcode.STOP))
    twin.load(READ + encode(Opcode.STOP))
    engine.map(bytearray(1024), 0)
    for i in range(3):
        engine.write(Register.ADDRESS + i, 0)
        engine.write(Register.LENGTH + i, 1024)
        twin.lengths[i] = 1024
    engine.send(words)
    twin.send(words)
    assert (engine.wait()["error"], twin.error) == (error, error)


def two_devices():
    """Each has a key of its own behind one public key, so that they take the same time."""
    ek, _ = ML_KEM_512.key_derive(bytes(64))
    for seed in bytes(64), Random(1).randbytes(64):
        secret = Random(seed).randbytes(32)
        yield Engine(PROTECTED, secret=secret), seal(secret, "ML-KEM-512", ek, seed)


def residue(one, other):
    return beyond(rf"{TIMING}|\.secret_i$", differences(one.state(), other.state()))


def test_neither_the_time_nor_the_residue_of_decapsulation_depends_on_the_device_or_the_key():
    (one, key), (other, other_key) = two_devices()
    _, ciphertext = ML_KEM_512._encaps_internal(key[:800], bytes(32))
    accepted = call(one, "ML-KEM-512 decaps sealed", key=key, ciphertext=ciphertext)
    rejected = call(other, "ML-KEM-512 decaps sealed", key=other_key, ciphertext=ciphertext)
    assert accepted.result == rejected.result == Result.DONE
    assert accepted.cycles == rejected.cycles
    assert residue(one, other) == set()


def test_a_key_that_does_not_open_leaves_nothing_of_what_it_decrypts_to():
    engines = []
    for engine, key in two_devices():
        got = call(engine, "ML-KEM-512 decaps sealed", key=flipped(key, -1), ciphertext=bytes(768))
        assert got.result == Result.SEALED_KEY
        engines.append(engine)
    assert residue(*engines) == set()


@pytest.mark.parametrize("how", ["stray write", "zeroize", "reset"])
def test_a_call_that_is_cut_short_leaves_nothing_and_spares_the_key(how):
    engines = []
    for engine, key in two_devices():
        engine.send(seeding(engine.map(bytearray(Random(0).randbytes(128)))))
        engine.wait()
        buffers = [bytearray(key), bytearray(768), bytearray(32)]
        start_program(engine, SEALED + 2, buffers)
        engine.run(15_000)
        assert engine.status()["busy"]
        if how == "reset":
            engine.controls.reset_at = engine.controls.cycle + 1
        elif how == "zeroize":
            control(engine, zeroize=1)
        else:
            engine.write(Register.ID, 0)
        engine.run(4)
        assert engine.wait()["result"] == Result.NONE
        assert buffers == [key, bytes(768), bytes(32)]
        engines.append(engine)
    assert residue(*engines) == set()
