"""Falcon's arithmetic against the CPU's floating point, its sampler, and its NTRU solver."""

import ctypes as c
import io
import math
import operator
import struct
from collections import Counter
from functools import cache
from random import Random

import pytest

from litepqc._build import programs
from litepqc_models import falcon_model as model
from litepqc_models import ntru_model
from support.library_builds import PROGRAMS

Poly = c.c_int16 * model.N


@cache
def probe():
    code = c.CDLL(str(programs.shared_library(extra_sources=[PROGRAMS / "falcon_probe.c"])))
    for name in "of", "add", "multiply", "divide", "sqrt", "fraction":
        getattr(code, f"lpqc_real_{name}").restype = c.c_uint64
    return code


def bits(x):
    return c.c_uint64.from_buffer_copy(struct.pack("d", x))


def number(word):
    return struct.unpack("d", struct.pack("Q", word))[0]


def reals(random, exponents):
    """Runs of ones and zeros make ties, carries and cancellations, as random bits would not."""
    while True:
        runs = sum(random.choice((-1, 1)) << random.randrange(53) for _ in range(3))
        mantissa = 2**52 + random.choice((runs, random.getrandbits(52))) % 2**52
        sign = random.choice((-1, 1) * 20 + (0,))
        yield math.ldexp(sign * mantissa, random.choice(exponents) - 52)


@pytest.mark.parametrize("exponents", [range(-2, 2), range(-40, 40), range(-300, 300)], ids=str)
@pytest.mark.parametrize(
    ("name", "expected"),
    [("add", operator.add), ("multiply", operator.mul), ("divide", operator.truediv)],
)
def test_arithmetic_rounds_as_ieee_754_does(name, expected, exponents):
    ours, source = getattr(probe(), f"lpqc_real_{name}"), reals(Random(name), exponents)
    for _, a, b in zip(range(10_000), source, source, strict=False):
        if b != 0 or name != "divide":
            assert number(ours(bits(a), bits(b))) == expected(a, b), (a.hex(), b.hex())


def test_roots_and_conversions_are_exact():
    code = probe()
    for _, x in zip(range(10_000), reals(Random(1), range(-70, 30)), strict=False):
        assert number(code.lpqc_real_sqrt(bits(abs(x)))) == math.sqrt(abs(x))
        assert code.lpqc_real_round(bits(x)) == round(x)
        assert code.lpqc_real_floor(bits(x)) == math.floor(x)
        assert number(code.lpqc_real_of(round(x))) == round(x)
        assert code.lpqc_real_fraction(bits(abs(x) % 2)) == int(abs(x) % 2 * 2**63)
    assert number(code.lpqc_real_of(-(2**31))) == -(2**31)


def sample(random_bytes, centre, sigma):
    """The sample, and how many bytes it took."""
    length = c.c_size_t(len(random_bytes))
    found = probe().probe_sample(random_bytes, c.byref(length), bits(centre), bits(1 / sigma))
    return found, length.value


# Table 3.2 of the specification: a centre, a deviation, the sample, and the bytes that give it.
KNOWN_SAMPLES = [
    (-91.90471153063714, 1.7037990414754918, -92, "0fc5442ff043d66e91d1eacac64ea5450a22941edc6c"),
    (-8.322564895434937, 1.7037990414754918, -8, "f4da0f8d8444d1a77265c2ef6f98bbbb4bee7db8d9b3"),
    (-19.096516109216804, 1.7035823083824078, -20, "db47f6d7fb9b19f25c36d6b9334d477a8bc0be68145d"),
    (-11.335543982423326, 1.7035823083824078, -12,
     "ae41b4f5209665c74d00dcc1a8168a7bb516b3190cb42c1ded26cd52aed770eca7dd334e0547bcc3c163ce0b"),
    (7.9386734193997555, 1.6984647769450156, 8,
     "31054166c1012780c603ae9b833cec73f2f41ca5807cc89c92158834632f9b1555"),
    (-28.990850086867255, 1.6984647769450156, -30, "737e9d68a50a06dbbc6477"),
    (-9.071257914091655, 1.6980782114808988, -10, "a98ddd14bf0bf22061d632"),
    (-43.88754568839566, 1.6980782114808988, -41, "3cbf6818a68f7ab9991514"),
    (-58.17435547946095, 1.7010983419195522, -61,
     "6f8633f5bfa5d26848668e3d5ddd46958e97630410587c"),
    (-43.58664906684732, 1.7010983419195522, -46, "272bc6c25f5c5ee53f83c43a361fbc7cc91dc783e20a"),
    (-34.70565203313315, 1.7009387219711465, -34, "45443c59574c2c3b07e2e1d9071e6d133dbe32754b0a"),
    (-44.36009577368896, 1.7009387219711465, -44,
     "6ac116ed60c258e2cbaeab728c4823e6da36e18d08da5d0cc104e21cc7fd1f5ca8d9dbb675266c928448059e"),
    (-21.783037079346236, 1.6958406126012802, -23, "68163bc1e2cbf3e18e7426"),
    (-39.68827784633828, 1.6958406126012802, -40, "d6a1b51d76222a705a0259"),
    (-18.488607061056847, 1.6955259305261838, -22, "f0523bfaa8a394bf4ea5c10f842366fde286d6a30803"),
    (-48.39610939101591, 1.6955259305261838, -50, "87bd87e63374cee62127fc6931104aab64f136a0485b"),
]  # fmt: skip


def test_the_sampler_gives_the_authors_known_answers_and_uses_up_their_bytes():
    for centre, sigma, expected, digits in KNOWN_SAMPLES:
        given = bytes.fromhex(digits)
        assert sample(given.ljust(544, b"\0"), centre, sigma) == (expected, len(given))


def test_the_sampler_takes_the_models_bytes_and_gives_its_samples():
    random = Random(2)
    for _ in range(5000):
        given = random.uniform(-3000, 3000), random.uniform(model.SIGMA_MIN, model.SIGMA_MAX)
        stream = io.BytesIO(random.randbytes(544))
        expected = model.sampler_z(stream.read, *given), stream.tell()
        assert sample(stream.getvalue(), *given) == expected


@pytest.mark.parametrize(("centre", "sigma"), [(0, 1.278), (-7.5, 1.5), (100.93, 1.82)])
def test_samples_are_gaussian_and_their_cost_shows_neither_centre_nor_deviation(centre, sigma):
    random, runs = Random(3), 30_000
    samples, lengths = zip(
        *(sample(random.randbytes(544), centre, sigma) for _ in range(runs)), strict=True
    )
    counts = Counter(samples)
    for z in range(round(centre) - 12, round(centre) + 13):
        density = math.exp(-((z - centre) ** 2) / (2 * sigma**2)) / (sigma * math.sqrt(math.tau))
        assert abs(counts[z] - runs * density) < 4.5 * math.sqrt(runs * density) + 1
    half_gaussian = sum(math.exp(-z * z / (2 * model.SIGMA_MAX**2)) for z in range(19))
    tries = 2 * half_gaussian / (model.SIGMA_MIN * math.sqrt(math.tau))
    assert sum(lengths) / runs == pytest.approx(11 * tries, rel=0.015)


def solve(f, g):
    big_f = Poly()
    return list(big_f) if probe().probe_solve(big_f, Poly(*f), Poly(*g)) else None


def candidates(seed):
    random = Random(seed)
    while True:
        f, g = ([round(random.gauss(0, 4.05)) for _ in range(model.N)] for _ in range(2))
        if sum(f) % 2 and model.gram_schmidt_norm(f, g) <= model.KEY_NORM:
            yield f, g


@pytest.mark.parametrize("count", [3, pytest.param(100, marks=pytest.mark.slow)])
def test_the_solver_finds_the_solution_of_exact_arithmetic(count):
    for _, (f, g) in zip(range(count), candidates(count), strict=False):
        try:
            big_f, big_g = ntru_model.solve(f, g, model.Q)
        except ValueError:
            continue
        left, right = ntru_model.product(f, big_g), ntru_model.product(g, big_f)
        assert list(map(operator.sub, left, right)) == [model.Q] + [0] * (model.N - 1)
        assert solve(f, g) == (big_f if max(map(abs, big_f)) < 128 else None)
