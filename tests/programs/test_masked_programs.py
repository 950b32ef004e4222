"""The ROM's masked programs on the twin, and the pass that makes them."""

from hashlib import sha3_256
from operator import xor
from random import Random

import numpy as np
import pytest
from dilithium_py.utilities.utils import high_bits, low_bits

import litepqc_programs as lp
from litepqc._catalog.engines import PROTECTED
from litepqc._catalog.instructions import decode
from litepqc._catalog.interface import MASKED, Opcode
from litepqc_programs import ml_dsa
from litepqc_programs._check import Meaning
from litepqc_programs._graph import Layout, Part
from litepqc_programs._listing import instructions as listed
from litepqc_programs._scaling import scaling, staircase
from litepqc_programs._trace import trace
from litepqc_programs.built_in import MASKED_PROGRAMS
from litepqc_sim._built_in import built_in
from litepqc_sim._twin_datapath import cut_fields, pack_fields
from support.lockstep import instructions
from support.masked_calls import (
    halves,
    masked_ml_dsa_matches_dilithium_py,
    masked_ml_kem_matches_kyber_py,
)
from support.twin_calls import call_built_in, call_compiled


@pytest.mark.parametrize("size", [512, 768, 1024])
def test_masked_ml_kem_matches_kyber_py(size):
    masked_ml_kem_matches_kyber_py(call_built_in, size)


@pytest.mark.parametrize("size", [44, 65, 87])
def test_masked_ml_dsa_matches_dilithium_py(size):
    masked_ml_dsa_matches_dilithium_py(call_built_in, size)


def compiled(function, ring=lp.ML_DSA_RING, **keys):
    return lp.compile_program(lp.masked(lp.program(ring)(function), keys), PROTECTED)


def with_polynomial(function, values, ring=lp.ML_DSA_RING, seed=0):
    """Runs function(x), for an x that is stored in arithmetic shares."""
    bits, random = ring.q.bit_length(), Random(seed)
    length = 32 * bits
    layout = Layout(2 * length, (Part(0, length, (0, length), bits),))
    program = compiled(
        lambda: function(lp.decode(lp.secret_input("x", length), bits)), ring, x=layout
    )
    for these in values:
        first = [random.randrange(ring.q) for _ in these]
        second = [(x - share) % ring.q for x, share in zip(these, first, strict=True)]
        yield call_compiled(program, PROTECTED, x=pack_fields(first + second, bits))


def around(places, q):
    values = [(place + step) % q for place in places for step in (-1, 0, 1)]
    values += values[:1] * (-len(values) % 256)
    return [values[at : at + 256] for at in range(0, len(values), 256)]


@pytest.mark.parametrize("d", [1, 4, 5, 10, 11])
def test_masked_compression_is_exact_for_every_coefficient_and_every_pair_of_shares(d):
    q, stairs = (
        3329,
        staircase(3329, offset=0, factor=((1 << d + 32) + 1664) // 3329, bias=1 << 31, shift=32),
    )
    o, x = scaling(q, stairs, 32 - d), np.arange(q, dtype=np.int64)
    first = ((x - o["offset"]) % q * o["factor"] + o["bias"]) >> o["shift"]
    second = x * o["factor"] >> o["shift"]
    expected = ((x << d) + q // 2) // q % (1 << d)
    for share in range(q):
        found = (first[share] + second) % (1 << 32) >> 32 - d
        assert (found == np.roll(expected, -share)).all()


@pytest.mark.parametrize("s", ml_dsa.SETS[:2], ids=lambda s: s.name)
def test_masked_high_bits_match_dilithium_py_at_the_edge_of_every_bucket(s):
    def function(x):
        w1 = lp.declassify(s.high_bits(x), "a test")
        lp.public_output("w1", 192).write(lp.encode(w1, 6))

    values = around([*range(s.gamma2, ml_dsa.Q, 2 * s.gamma2), 0], ml_dsa.Q) * 4
    for these, done in zip(values, with_polynomial(function, values), strict=True):
        assert cut_fields(done.w1, 6) == [high_bits(x, 2 * s.gamma2, ml_dsa.Q) for x in these]


@pytest.mark.parametrize("s", ml_dsa.SETS[:2], ids=lambda s: s.name)
@pytest.mark.parametrize("of_low_bits", [False, True])
def test_a_masked_bound_is_exact_for_one_coefficient_at_its_edge(s, of_low_bits):
    q, bound = ml_dsa.Q, (s.gamma2 if of_low_bits else s.gamma1) - s.beta

    def function(x):
        large = lp.norm_reaches(s.low_bits(x) if of_low_bits else x, bound)
        lp.stop_if(lp.declassify(large, "a test"), lp.Result.SIGNATURE)

    centres = (0, 2 * s.gamma2, q - 1 - 2 * s.gamma2) if of_low_bits else (0,)
    edges = [
        (c + sign * (bound - i)) % q for c in centres for sign in (1, -1) for i in (-1, 0, 1, 2)
    ]
    values = [[0] * i + [x] + [0] * (255 - i) for i, x in enumerate(edges)]
    for x, done in zip(edges, with_polynomial(function, values), strict=True):
        size = abs(low_bits(x, 2 * s.gamma2, q)) if of_low_bits else min(x, q - x)
        assert (done.result is lp.Result.SIGNATURE) == (size >= bound)


def secret(bits=4):
    return lp.decode(lp.secret_input("s", 32 * bits), bits)


def published(vector, bits=23):
    lp.public_output("out", 32 * bits).write(lp.encode(lp.declassify(vector, "a test"), bits))


def test_a_program_of_ones_own_takes_and_gives_secrets_in_two_halves():
    def function():
        data = lp.secret_input("data", 64)
        lp.secret_output("digest", 32).write(lp.SHA3_256(data + lp.public_input("salt", 32) + b"!"))

    data, salt = bytes(range(64)), bytes(range(32))
    done = call_compiled(compiled(function), PROTECTED, data=halves(data, Random(0)), salt=salt)
    digest = bytes(map(xor, done.digest[:32], done.digest[32:]))
    assert digest == sha3_256(data + salt + b"!").digest() != done.digest[:32]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: published((x := secret()) * x), "a product of two secrets"),
        (lambda: published(lp.rounded(secret() + 1, shift=13)), "32 bits are too few"),
        (lambda: published(lp.rounded(secret() + 1, factor=3, shift=23)), "into equal steps"),
        (
            lambda: lp.secret_output("out", 64).write(
                lp.secret_input("s", 32) + lp.public_input("p", 32)
            ),
            "all secret or all public",
        ),
        (lambda: published(secret(23)), "these fields of a secret"),
        (
            lambda: lp.secret_output("out", 736).write(lp.encode(lp.ntt(secret()), 23)),
            "no masked enc",
        ),
        (
            lambda: lp.secret_output("out", 32).write(lp.SHA3_256(lp.secret_input("s", 33))),
            "multiples",
        ),
        (
            lambda: lp.secret_output("out", 32).write(lp.SHA3_256(lp.secret_input("s", None))),
            "fixed len",
        ),
    ],
)
def test_what_cannot_be_masked_is_a_compile_error(function, message):
    with pytest.raises(lp.CompileError, match=message):
        compiled(function)


def test_a_masked_program_is_refused_for_an_engine_with_one_share():
    with pytest.raises(lp.CompileError, match="needs two shares"):
        lp.compile_program(MASKED_PROGRAMS[MASKED])


def test_the_checker_refuses_words_that_join_shares_before_the_test_that_allows_it():
    def function():
        x = secret()
        lp.stop_if(lp.declassify(lp.norm_reaches(x, 9), "a test"), lp.Result.SIGNATURE)
        published(x)

    program = lp.masked(lp.program(lp.ML_DSA_RING)(function))
    done = lp.compile_program(program, PROTECTED)
    each = list(instructions(list(done.words)))
    stop = next(i for i, words in enumerate(each) if decode(words).opcode is Opcode.STOP)
    each[stop : stop + 2] = each[stop + 1], each[stop]
    with pytest.raises(lp.CompileError, match="join shares too early"):
        Meaning(trace(program)).check([w for words in each for w in words], done.coefficients)


def test_every_attempt_of_masked_signing_draws_its_own_masks():
    """A conversion's first sum takes the masks that the attempt itself has drawn."""
    for number in (n for n, program in MASKED_PROGRAMS.items() if "sign" in program.name):
        each = list(listed(built_in().programs[number]))
        end, retry = next((at + 2, i) for at, i in each if i.opcode is Opcode.RETRY)
        fresh, conversions = set(), 0
        for i in (i for at, i in each if end - retry.operands["distance"] <= at < end):
            if i.opcode is Opcode.RANDOM:
                fresh.add(i.operands["d"])
            elif i.operands.get("joined") == 1:
                fresh.remove(i.operands["d"])
                conversions += 1
        assert conversions >= 4
