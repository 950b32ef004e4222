"""The ROM's programs on the RTL, against kyber-py and dilithium-py, and with other secrets."""

from random import Random

import pytest
from dilithium_py import ml_dsa
from kyber_py import ml_kem

from litepqc._catalog.engines import SMALL
from litepqc._catalog.interface import Result
from litepqc_sim._native import Engine
from support.engine_calls import call, matches_dilithium_py, matches_kyber_py
from support.engine_residue import TIMING, beyond
from support.lockstep import differences
from support.marks import slow_but
from support.random_commands import DEFAULT, SHAPES


def slow_bus(shape):
    engine = Engine(shape)
    engine.controls.wait_percent = 60
    return engine


@pytest.mark.parametrize(
    ("shape", "size"),
    [
        *((DEFAULT, size) for size in (512, 768, 1024)),
        pytest.param(SHAPES[0], 512, marks=pytest.mark.slow),
        pytest.param(SHAPES[1], 1024, marks=pytest.mark.slow),
        *(pytest.param(SMALL, size, marks=pytest.mark.slow) for size in (512, 768, 1024)),
    ],
    ids=str,
)
def test_ml_kem_matches_kyber_py_on_a_slow_bus(shape, size):
    matches_kyber_py(slow_bus(shape), size)


@pytest.mark.parametrize("size", [44, 65, 87])
@pytest.mark.parametrize("shape", slow_but([DEFAULT], [DEFAULT, SMALL]), ids=str)
def test_ml_dsa_matches_dilithium_py_on_a_slow_bus(shape, size):
    matches_dilithium_py(slow_bus(shape), size)


def residue(name, *cases):
    """The signals that differ after the program has run on each case, and its times."""
    engines = [Engine() for _ in cases]
    calls = [call(engine, name, **case) for engine, case in zip(engines, cases, strict=True)]
    assert {each.result for each in calls} == {Result.DONE}
    first, *others = (engine.state() for engine in engines)
    return {name for other in others for name in differences(first, other)}, {
        each.cycles for each in calls
    }


@pytest.mark.parametrize("size", [512, 768, 1024])
def test_neither_the_time_nor_the_residue_of_ml_kem_depends_on_a_secret(size):
    peer, random = getattr(ml_kem, f"ML_KEM_{size}"), Random(size)
    (ek, dk), (_, other_dk) = (peer.key_derive(random.randbytes(64)) for _ in range(2))
    cases = [{"ek": ek, "m": random.randbytes(32)} for _ in range(2)]
    left, times = residue(f"ML-KEM-{size} encaps", *cases)
    assert (left, len(times)) == (set(), 1)

    good = peer._encaps_internal(ek, bytes(32))[1]
    bad = bytes([good[0] ^ 1]) + good[1:], good[:-1] + bytes([good[-1] ^ 1]), bytes(len(good))
    other_secrets = other_dk[: len(ek) - 32] + dk[len(ek) - 32 : -32] + other_dk[-32:]
    cases = [{"dk": dk, "ciphertext": sent} for sent in (good, *bad)]
    left, times = residue(f"ML-KEM-{size} decaps", *cases, cases[0] | {"dk": other_secrets})
    assert (left, len(times)) == (set(), 1)


@pytest.mark.parametrize(("name", "length"), [("ML-KEM-768 keygen", 64), ("ML-DSA-65 keygen", 32)])
def test_key_generation_leaves_nothing_but_its_time(name, length):
    left, _ = residue(name, *({"seed": Random(i).randbytes(length)} for i in range(3)))
    assert beyond(TIMING, left) == set()


def test_signing_leaves_nothing_but_its_time_and_the_number_of_attempts():
    keys = (ml_dsa.ML_DSA_44.key_derive(bytes([i]) * 32)[1] for i in range(3))
    left, _ = residue(
        "ML-DSA-44 sign", *({"sk": sk, "rnd": sk[32:64], "mu": sk[:64]} for sk in keys)
    )
    assert beyond(rf"{TIMING}|\.(attempts|counter)(_[io])?$", left) == set()
