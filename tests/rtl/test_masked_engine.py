"""The protected engine's RTL: its masked instructions and its masked programs."""

from functools import partial
from random import Random

import pytest

from litepqc._catalog.engines import PROTECTED
from litepqc._catalog.instructions import encode
from litepqc._catalog.interface import MASKED, MASKED_ONLY, OPERANDS, Error, Opcode, Register
from litepqc_sim._native import Engine
from litepqc_sim._twin import Twin
from litepqc_sim._twin_datapath import cut_fields
from support.engine_calls import call
from support.engine_residue import TIMING, beyond
from support.lockstep import control, differences
from support.marks import slow_but
from support.masked_calls import (
    halves,
    masked_ml_dsa_matches_dilithium_py,
    masked_ml_kem_matches_kyber_py,
    seeding,
)
from support.masked_commands import MaskedLockstep
from support.random_commands import DEFAULT, SMALL, ring
from support.twin_calls import call_built_in

FOUR_LANES = PROTECTED.changed(lanes=4, coefficients=1024)


@pytest.mark.parametrize("shape", slow_but([PROTECTED], [PROTECTED, FOUR_LANES]), ids=str)
def test_random_masked_instructions_match_the_twin(shape):
    seen = MaskedLockstep(shape, seed=0).soak(150)
    opcodes = MASKED_ONLY - {Opcode.RANDOM, Opcode.SECRET}
    wanted = {(opcode, name) for opcode in opcodes for name in OPERANDS[opcode]}
    assert {each for each in wanted if not seen[each]} == {(Opcode.MASKED_ABSORB, "counted")}


def on_a_slow_bus():
    engine = Engine(PROTECTED)
    engine.controls.wait_percent = 60
    return partial(call, engine)


@pytest.mark.parametrize("size", slow_but([768], [512, 768, 1024]))
def test_masked_ml_kem_matches_kyber_py(size):
    masked_ml_kem_matches_kyber_py(on_a_slow_bus(), size)


@pytest.mark.parametrize("size", slow_but([44], [44, 65, 87]))
def test_masked_ml_dsa_matches_dilithium_py(size):
    masked_ml_dsa_matches_dilithium_py(on_a_slow_bus(), size, signatures=2)


def test_neither_the_time_nor_the_residue_of_masked_decapsulation_depends_on_a_secret():
    random = Random(0)
    one, other = (
        call_built_in("ML-KEM-512 keygen masked", seed=random.randbytes(128)) for _ in range(2)
    )
    good = call_built_in("ML-KEM-512 encaps masked", ek=one.ek, m=halves(bytes(32), random))
    other_shares = one.dk[:864] + other.dk[864:]
    cases = (one.dk, good.ciphertext), (one.dk, bytes(768)), (other_shares, good.ciphertext)
    states, times = [], set()
    for dk, ciphertext in cases:
        engine = Engine(PROTECTED)
        times.add(call(engine, "ML-KEM-512 decaps masked", dk=dk, ciphertext=ciphertext).cycles)
        states.append(engine.state())
    assert len(times) == 1
    assert [beyond(TIMING, differences(states[0], state)) for state in states[1:]] == [set(), set()]


def masks(seed, count=32, **operands):
    """Both shares of a RANDOM."""
    engine, memory = Engine(PROTECTED), bytearray(Random(seed).randbytes(128) + bytes(256 * count))
    base = engine.map(memory)
    words = seeding(base) + encode(Opcode.RANDOM, count=count, **operands)
    for share in range(2):
        address = base + 128 + 128 * count * share
        words += encode(Opcode.ENCODE, share=share + 1, bits=32, count=count, address=address)
    engine.send(words)
    assert engine.wait()["error"] == Error.NONE
    values = cut_fields(memory[128:], 32)
    return values[: 32 * count], values[32 * count :]


def test_masks_go_to_share_1_alone_or_to_both_and_follow_from_the_seed():
    first, second = masks(0)
    assert set(first) == {0} and len(set(second)) == len(second)
    assert masks(0, both=1) == (second, second)
    assert not set(masks(1)[1]) & set(second)


@pytest.mark.parametrize("bound", [3, 3329, 8380417, 0])
def test_masks_fill_their_range_evenly(bound):
    values, bins = masks(bound, count=256, range=bound)[1], 3 if bound == 3 else 16
    counts = [sum(x * bins // (bound or 1 << 32) == i for x in values) for i in range(bins)]
    expected = len(values) / bins
    assert sum(counts) == len(values)
    assert sum((count - expected) ** 2 / expected for count in counts) < 45


SEED, MASK = seeding(0), encode(Opcode.RANDOM, count=1)
SEEDING = {"share": 3, "count": 1, "length": 128}
REFUSED = [
    (PROTECTED, MASK, Error.UNSEEDED),
    (PROTECTED, SEED + encode(Opcode.WIPE) + MASK, Error.UNSEEDED),
    (PROTECTED, SEED + encode(Opcode.RANDOM), Error.OPERAND),
    (PROTECTED, SEED + encode(Opcode.RANDOM, d=512, count=1), Error.RANGE),
    (PROTECTED, SEED + encode(Opcode.MASKED_XOR, d=1, count=2), Error.RANGE),
    (PROTECTED, SEED + encode(Opcode.MASKED_XOR, b=511, count=2), Error.RANGE),
    (PROTECTED, SEED + encode(Opcode.MASKED_XOR, joined=2, count=1), Error.OPERAND),
    (PROTECTED, SEED + encode(Opcode.MASKED_SQUEEZE, bits=25, count=1), Error.OPERAND),
    (PROTECTED, SEED + encode(Opcode.MASKED_ABSORB, bits=9, count=1), Error.OPERAND),
    (PROTECTED, SEED + encode(Opcode.MASKED_ABSORB, start=1, rate=10), Error.OPERAND),
    (PROTECTED, encode(Opcode.DECODE, bits=8, stride=32, **SEEDING), Error.OPERAND),
    (PROTECTED, encode(Opcode.DECODE, bits=32, stride=32, partial=1, **SEEDING), Error.OPERAND),
    (PROTECTED, encode(Opcode.ENCODE, share=3, bits=1, count=1), Error.OPERAND),
    (DEFAULT, MASK, Error.OPCODE),
    (DEFAULT, SEED, Error.OPERAND),
    (DEFAULT, ring(17) + encode(Opcode.SCALE, once=1, count=1), Error.OPERAND),
    (DEFAULT, encode(Opcode.RUN, number=MASKED), Error.PROGRAM),
]


@pytest.mark.parametrize(("shape", "words", "error"), REFUSED, ids=range(len(REFUSED)))
def test_the_engine_and_the_twin_refuse_the_same_masked_instructions(shape, words, error):
    engine, twin = Engine(shape), Twin(shape, bytearray(128))
    engine.map(bytearray(128), 0)
    engine.send(words)
    twin.send(words)
    assert (engine.wait()["error"], twin.error) == (error, error)


def test_clearing_a_folded_sponge_does_not_count_as_work():
    assert Engine(SMALL).read(Register.BUSY_SPONGE) == 0


def test_an_error_takes_the_seed_away():
    engine = Engine(PROTECTED)
    engine.send(seeding(engine.map(bytearray(128))) + MASK)
    assert engine.wait()["error"] == Error.NONE
    engine.write(Register.ID, 0)
    engine.wait()
    control(engine, clear_error=1)
    engine.send(MASK)
    assert engine.wait()["error"] == Error.UNSEEDED
