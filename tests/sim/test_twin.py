"""The twin against hashlib, outside implementations and schoolbook products."""

import hashlib
from random import Random

import generate_rings
import pytest
from dilithium_py.polynomials.polynomials import PolynomialRing as DilithiumRing
from kyber_py.polynomials.polynomials import PolynomialRing as KyberRing

from litepqc._catalog.engines import Shape
from litepqc._catalog.instructions import encode
from litepqc._catalog.interface import GRANULE, LOADED, SCRATCH, Error, Opcode, Result
from litepqc_programs._ring import engine_table
from litepqc_sim._twin import Twin
from litepqc_sim._twin_datapath import R
from litepqc_sim._twin_errors import UndefinedError
from support.twin_calls import schoolbook


def run(twin, opcode, **named):
    twin.send(encode(opcode, **named))
    assert not twin.error


def on_ring(ring, memory=b""):
    twin = Twin(Shape(), bytearray(memory))
    table = engine_table(ring.q, ring.zetas, ring.pairs)
    twin.table[: len(table)] = table
    run(twin, Opcode.RING, modulus=ring.q, reciprocal=pow(ring.q, -1, R))
    return twin


@pytest.mark.parametrize("name", ["sha3_224", "sha3_256", "sha3_384", "sha3_512", "shake_128"])
def test_hashes_survive_a_store_and_a_load_in_the_middle(name):
    rate, shake = hashlib.new(name).block_size, "shake" in name
    for length in 0, rate - 3, rate - 2, 2 * rate + 1:
        message = Random(length).randbytes(length)
        expected = hashlib.new(name, message + b"\1\2").digest(*[200] * shake)
        twin = Twin(Shape(), bytearray(bytes(200) + message))
        run(twin, Opcode.ABSORB, start=1, rate=rate // 8, address=200, length=length)
        run(twin, Opcode.STORE, address=0)
        run(twin, Opcode.LOAD, rate=rate // 8, position=length % rate)
        suffix = 0x1F if shake else 0x06
        run(twin, Opcode.ABSORB, finish=1, suffix=suffix, length=0, tail=0x030201, tail_bytes=2)
        run(twin, Opcode.SQUEEZE, length=len(expected))
        assert twin.memory[: len(expected)] == expected


@pytest.mark.parametrize(
    ("q", "n", "pairs"),
    [(3329, 256, 1), (12289, 512, 0), (8380417, 256, 0), (856145921, 2048, 0), (2147493889, 64, 0)],
)
def test_products_match_the_schoolbook(q, n, pairs):
    ring, random, count = generate_rings.Ring("test", q, n, bool(pairs)), Random(q), n // GRANULE
    twin = on_ring(ring)
    a, b = ([random.randrange(q) for _ in range(n)] for _ in "ab")
    twin.polys[n : 3 * n] = a + b
    for slot in count, 2 * count:
        run(twin, Opcode.NTT, d=slot, a=slot, count=count, layers=ring.layers, root=1)
    run(twin, Opcode.SCALE, count=count, d=2 * count, a=2 * count, factor=R * R % q)
    if pairs:
        gammas = {"b": count // 2, "swap": 1, "from_table": 1}
        run(twin, Opcode.MULTIPLY, count=count, d=3 * count, a=2 * count, **gammas)
    run(twin, Opcode.MULTIPLY, count=count, d=0, a=count, b=2 * count, pairs=pairs)
    run(twin, Opcode.NTT, count=count, layers=ring.layers, root=1, inverse=1)
    assert twin.polys[:n] == schoolbook(a, b, q)


def test_a_transform_is_one_layer_and_then_two_from_roots_2_and_3():
    random, twin = Random(0), on_ring(generate_rings.RINGS["ml_dsa"])
    twin.polys[:256] = poly = [random.randrange(8380417) for _ in range(256)]
    run(twin, Opcode.NTT, count=8, layers=1, root=1)
    for half in range(2):
        run(twin, Opcode.NTT, d=4 * half, a=4 * half, count=4, layers=7, root=2 + half)
    assert twin.polys[:256] == [x % 8380417 for x in DilithiumRing()(poly).to_ntt().coeffs]


def test_the_codec_matches_kyber_py_as_ml_kem_uses_it():
    data, kyber = Random(0).randbytes(840), KyberRing()
    twin = on_ring(generate_rings.RINGS["ml_kem"], data)
    run(twin, Opcode.DECODE, count=8, bits=6, stride=6, binomial=1, length=192)
    assert twin.polys[:256] == kyber.cbd(data[:192], 3).coeffs
    run(twin, Opcode.DECODE, count=8, bits=12, stride=12, reject=1, bound=3329, length=840)
    assert twin.polys[:256] == kyber.ntt_sample(data).coeffs
    run(twin, Opcode.ROUND, count=8, factor=round((1 << 42) / 3329), bias=1 << 31, shift=32)
    run(twin, Opcode.ENCODE, count=8, bits=10)
    assert twin.memory[:320] == kyber.ntt_sample(data).compress(10).encode(10)


def test_an_unreduced_operand_is_undefined():
    twin = on_ring(generate_rings.RINGS["ml_kem"])
    twin.polys[255] = 3329
    with pytest.raises(UndefinedError, match="not reduced"):
        run(twin, Opcode.NTT, count=8, layers=7, root=1)


@pytest.mark.parametrize(("fields", "cause"), [({"bits": 64}, "6 bits"), ({"bit": 1}, "no field")])
def test_an_instruction_takes_only_its_fields(fields, cause):
    with pytest.raises(ValueError, match=cause):
        encode(Opcode.DECODE, **fields)


STOP = encode(Opcode.STOP, result=Result.DONE)


def copy(length, target=SCRATCH):
    return encode(Opcode.COPY, length=length, target=target)


@pytest.mark.parametrize(
    ("words", "error"),
    [
        (copy(8) + STOP, Error.NONE),
        (copy(9) + STOP, Error.ARGUMENT),
        (copy(8, SCRATCH + 1017) + STOP, Error.ARGUMENT),
        (copy(8), Error.PROGRAM),
        (copy(8) + encode(Opcode.SKIP, argument=1, distance=1) + STOP, Error.PROGRAM),
        (copy(8) + encode(Opcode.RUN) + STOP, Error.OPCODE),
    ],
)
def test_a_program_stays_in_its_arguments_and_words_and_is_wiped_either_way(words, error):
    twin = Twin(Shape(), bytearray(b"a secret and more"))
    twin.load(words)
    twin.run(LOADED, [(0, 8)])
    assert (twin.error, twin.result) == (error, Result.NONE if error else Result.DONE)
    assert not any(twin.bus.scratch) and not any(twin.lengths)


def test_a_program_that_is_not_built_in_cannot_run():
    twin = Twin(Shape(programs=0b110), bytearray())
    twin.run(0)
    assert twin.error is Error.PROGRAM
