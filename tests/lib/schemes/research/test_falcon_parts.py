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
