"""Every masking gadget against its unmasked function, at every order."""

import hashlib
import re
from bisect import bisect_right
from contextlib import closing

import numpy as np
import pytest
from dilithium_py.utilities.utils import high_bits
from kyber_py.polynomials.polynomials import PolynomialRing
from numpy.testing import assert_array_equal as equal

from litepqc._base import paths
from litepqc_models.qtesla_model import unpack_signed
from support.gadget_probe import (
    ML_DSA,
    ML_KEM,
    QTESLA_I,
    QTESLA_III,
    SMALL_POWER,
    SMALL_PRIME,
    Probe,
)
from support.models import QTESLAS

DOMAINS = [SMALL_PRIME, ML_DSA, SMALL_POWER, QTESLA_I, QTESLA_III]
TABLES = [(0, "qTESLA-I"), (1, "qTESLA-III")]
NEAR = np.arange(-3, 4)


@pytest.fixture(
    scope="module",
    params=[
        *((order, False) for order in range(1, 8)),
        pytest.param((2, True), marks=pytest.mark.slow),
    ],
    ids=lambda param: f"order{param[0]}" + "-engine" * param[1],
)
def running(request):
    with closing(Probe(*request.param)) as probe:
        yield probe


@pytest.fixture
def probe(running):
    running.domain = ML_DSA
    running.random = np.random.default_rng(running.shares)
    return running


def near(*points):
    """Many times over, since each time has other shares."""
    return np.tile(np.add.outer(points, NEAR).ravel(), 24)


def is_uniform(values, bound, bins=16):
    found = np.bincount(values.ravel() * bins // bound, minlength=bins)
    expected = np.bincount(np.arange(bound) * bins // bound) if bound < 2**16 else np.ones(bins)
    expected = expected * values.size / expected.sum()
    return ((found - expected) ** 2 / expected).sum() < 65  # one time in 30 million


@pytest.mark.parametrize(("gadget", "function"), [("and", np.bitwise_and), ("or", np.bitwise_or)])
def test_and_and_or_give_the_unmasked_results(probe, gadget, function):
    a, b = probe.numbers(2), probe.numbers(2)
    reply = probe.run(gadget, probe.boolean(a, 1), probe.boolean(b, 2))
    equal(probe.from_boolean(reply.y) >> 1, function(a, b))


@pytest.mark.parametrize("gadget", ["and", "refresh"])
def test_all_shares_but_any_one_are_fresh_and_independent(probe, gadget):
    """With inputs that are all zero, the outputs are the masks."""
    zero = bytes(len(probe.boolean(0, 1)))
    replies = [probe.run(gadget, zero, 2 * zero) for _ in range(8)]
    rows = np.hstack(
        [probe.rows(r.y)[1] if gadget == "and" else probe.rows(r.x)[0] for r in replies]
    )
    assert not (rows.sum(axis=0) % 2).any()
    for left_out in range(probe.shares):
        kept = np.delete(rows, left_out, axis=0)
        assert is_uniform(
            (1 << np.arange(len(kept))) @ kept, 1 << len(kept), min(16, 1 << len(kept))
        )


def test_every_row_of_masks_is_fresh_in_every_pool(probe):
    bits = 100  # at order 1, a pool has masks for 84
    rows = probe.rows(probe.run("refresh", bytes(len(probe.boolean(0, bits))), b"", [bits - 1]).x)
    assert len(np.unique(rows[:, 0], axis=0)) == bits


def test_a_bit_is_opened_from_fresh_shares(probe):
    """The sum goes to the first share, and the others show the refresh."""
    x = probe.numbers(2)
    before = probe.boolean(x, 1)
    (after,) = probe.rows(probe.run("open", before).x)
    equal(after[0], x)
    assert all(is_uniform(change, 2, 2) for change in (after ^ probe.rows(before)[0])[1:])


@pytest.mark.parametrize("gadget", ["refresh_poly", "open_poly"])
def test_a_polynomial_takes_a_fresh_nonce_for_each_share(probe, gadget):
    assert probe.run(gadget, probe.arithmetic(0)).result == probe.shares


def test_a_polynomial_is_opened_from_fresh_shares(probe):
    """Its masks cancel, so this looks at the last one where it was drawn."""
    mask = probe.run("open_poly", probe.arithmetic(0), b"", [1]).opened
    assert is_uniform(mask, probe.domain.modulus)


def test_refresh_keeps_the_value(probe):
    x = probe.numbers(2)
    equal(probe.from_boolean(probe.run("refresh", probe.boolean(x, 1)).x), x)


@pytest.mark.parametrize("bits", [1, 5, 32])
def test_add_gives_the_sum_and_its_carry(probe, bits):
    a, b, carry = probe.numbers(2**bits), probe.numbers(2**bits), probe.numbers(2)
    b[:16] = 2**bits - 1 - a[:16]  # the carry runs through
    operands = probe.boolean(a, bits), probe.boolean(b | carry << bits, bits + 1)
    reply = probe.run("add", *operands, [bits])
    total = probe.from_boolean(reply.x) | probe.from_boolean(reply.y) >> bits << bits
    equal(total, a + b + carry)


def test_at_least_is_right_for_every_bound(probe):
    x = np.arange(probe.domain.n) % 32
    for bound in range(1, 32):
        reply = probe.run("at_least", probe.boolean(x, 5), probe.boolean(1, 1), [5, bound])
        equal(probe.from_boolean(reply.y), x >= bound)


@pytest.mark.parametrize("modulus", [3, 16, 44])
def test_reduce_is_right_for_every_value(probe, modulus):
    bits = (probe.shares * modulus - 1).bit_length()
    for x in probe.polynomials(range(probe.shares * modulus)):
        reply = probe.run("reduce", probe.boolean(x, bits), b"", [bits, modulus, probe.shares])
        equal(probe.from_boolean(reply.x), x % modulus)


@pytest.mark.parametrize("bits", [8, 23])
def test_absolute_gives_the_magnitude(probe, bits):
    half = 1 << bits - 1
    x = np.arange(256) - half if bits == 8 else probe.numbers(2 * half, 0, half, half - 1) - half
    equal(probe.from_boolean(probe.run("absolute", probe.boolean(x, bits), b"", [bits]).x), abs(x))


@pytest.mark.parametrize("domain", [SMALL_PRIME, QTESLA_I])
def test_total_gives_the_sum_of_the_coefficients(probe, domain):
    probe.domain = domain
    for x in probe.numbers(8), np.full(domain.n, 7):
        reply = probe.run("total", probe.boolean(x, 2 + domain.n.bit_length()), b"", [3])
        equal(probe.from_boolean(reply.x), x.sum())


def test_any_finds_one_bit_in_every_place(probe):
    places = np.arange(probe.domain.n)
    assert probe.run("any", probe.boolean(0, 1)).result == 0
    assert all(probe.run("any", probe.boolean(places == at, 1)).result for at in places)


@pytest.mark.parametrize("domain", DOMAINS)
def test_arithmetic_refresh_and_unmasking_keep_the_value(probe, domain):
    probe.domain, q = domain, domain.modulus
    x = probe.numbers(q, 0, q - 1, q // 2, q // 2 + 1)
    before = probe.arithmetic(x)
    after = probe.run("refresh_poly", before).x
    equal(probe.from_arithmetic(after), x)
    for change in (probe.arithmetic_shares(after) - probe.arithmetic_shares(before)) % q:
        assert is_uniform(change, q)
    centred = np.where(x > q // 2, x - q + 469762049, x)
    equal(probe.run("open_poly", before).opened, centred if domain.power else x)


@pytest.mark.parametrize("domain", DOMAINS)
def test_arithmetic_to_boolean_keeps_the_value(probe, domain):
    probe.domain, q = domain, domain.modulus
    bits = domain.power or domain.bits + (probe.shares - 1).bit_length()
    for constant in 0, q - 1:
        for x in probe.polynomials([*range(min(q, 769)), *near(0) % q, *probe.numbers(q)]):
            reply = probe.run(
                "to_boolean", probe.arithmetic(x), probe.boolean(0, bits), [constant, bits]
            )
            equal(probe.from_boolean(reply.y), (x + constant) % q)


@pytest.mark.parametrize("domain", DOMAINS)
def test_boolean_to_arithmetic_keeps_the_value_in_uniform_shares(probe, domain):
    probe.domain, q = domain, domain.modulus
    for bits, shift in (domain.bits, 0), (2, 3), (1, domain.bits - 1):
        x, before = probe.numbers(2**bits, 0, 2**bits - 1), probe.numbers(q)
        operands = probe.arithmetic(before), probe.boolean(x, bits)
        after = probe.run("to_arithmetic", *operands, [bits, shift]).x
        equal(probe.from_arithmetic(after), (before + (x << shift)) % q)
    zeros = (bytes(len(part)) for part in (probe.arithmetic(0), probe.boolean(0, 1)))
    shares = probe.arithmetic_shares(probe.run("to_arithmetic", *zeros, [1, 0]).x)
    assert all(is_uniform(share, q) for share in shares)


def failures(probe, gadget, values, numbers, expected):
    """A test sets the bits of those that fail, and keeps those that were set."""
    for x in probe.polynomials(values):
        before = probe.numbers(8) == 0
        reply = probe.run(gadget, probe.arithmetic(x), probe.boolean(before, 1), numbers)
        equal(probe.from_boolean(reply.y), before | expected(x))


@pytest.mark.parametrize(
    ("domain", "middle", "margin"),
    [
        (SMALL_PRIME, 64, 5),
        (SMALL_PRIME, 384, 0),
        (SMALL_POWER, 32, 3),
        (SMALL_POWER, 33, 3),
        *((ML_DSA, gamma, 78) for gamma in (2**17, 95232)),
        *((ML_DSA, gamma, beta) for gamma in (2**19, 261888) for beta in (120, 196)),
        (QTESLA_I, 2**20, 1586),
        (QTESLA_III, 2**21, 1233),
    ],
)
def test_rejection_is_exact_at_its_bound(probe, domain, middle, margin):
    probe.domain, bound, reach = domain, middle - margin, middle + margin
    every = np.linspace(-reach, reach, min(2 * reach + 1, 800)).astype(np.int64)
    values = np.clip([*every, *near(0, bound, -bound, reach, -reach)], -reach, reach)
    failures(probe, "check_norm", values, [bound, reach], lambda x: abs(x) >= bound)


def centred(x, modulus):
    return (x + modulus // 2 - 1) % modulus - (modulus // 2 - 1)


@pytest.mark.parametrize(
    ("domain", "margin"), [(SMALL_POWER, 3), (QTESLA_I, 1586), (QTESLA_III, 1147)]
)
def test_rounding_and_well_roundedness_are_exact_at_their_edges(probe, domain, margin):
    probe.domain, q = domain, domain.modulus
    edges = np.add.outer(np.arange(4) * q // 4, [-margin, 0, margin]).ravel()
    values = np.array([*range(128), *near(*edges), *probe.numbers(q)]) % q

    def is_badly_rounded(x):
        return (abs(centred(x, q // 2)) >= q // 4 - margin) | (
            abs(centred(x, q)) >= q // 2 - margin
        )

    failures(probe, "check_rounding", values, [margin], is_badly_rounded)
    for x in probe.polynomials(values):
        high = (centred(x, q) - centred(x, q // 2)) // (q // 2)
        equal(probe.run("round", probe.arithmetic(x)).opened - 1, high)


@pytest.mark.parametrize(
    ("domain", "buckets"), [(SMALL_PRIME, 6), (SMALL_PRIME, 16), (ML_DSA, 44), (ML_DSA, 16)]
)
def test_high_bits_match_dilithium_py(probe, domain, buckets):
    probe.domain, q = domain, domain.modulus
    gamma2 = (q - 1) // (2 * buckets)
    edges = near(0, *range(gamma2, q, 2 * gamma2))[:2500]
    for x in probe.polynomials(np.array([*range(769), *edges, *probe.numbers(q)]) % q):
        reply = probe.run("high_bits", probe.arithmetic(x), b"", [gamma2, buckets])
        equal(reply.opened, [high_bits(r, 2 * gamma2, q) for r in x.tolist()])


@pytest.mark.parametrize("d", [1, 4, 5, 10, 11])
def test_compression_matches_kyber_py_for_every_value(probe, d):
    probe.domain = ML_KEM
    for x in probe.polynomials(np.tile(np.arange(ML_KEM.modulus), 2)):
        reply = probe.run("compress", probe.arithmetic(x), probe.boolean(0, d), [d])
        equal(probe.from_boolean(reply.y), PolynomialRing()(x.tolist()).compress(d).coeffs)


def test_a_number_gets_uniform_arithmetic_shares_in_a_ring_with_pairs(probe):
    probe.domain, q = ML_KEM, ML_KEM.modulus
    for constant, x in enumerate(probe.polynomials(range(q))):
        out = probe.run(
            "from_number", probe.arithmetic(0), probe.boolean(x, 12), [12, q - 1 - constant]
        ).x
        equal(probe.from_arithmetic(out), (x - 1 - constant) % q)
        assert all(is_uniform(share, q) for share in probe.arithmetic_shares(out))


def test_a_bit_spreads_from_any_one_coefficient_to_all(probe):
    for at in range(-1, probe.domain.n):
        x = 1 * (np.arange(probe.domain.n) == at)
        equal(probe.from_boolean(probe.run("spread", probe.boolean(x, 1)).x), at >= 0)


def stream(seed, nonce, length):
    return hashlib.shake_256(seed + nonce.to_bytes(4, "little")).digest(length)


@pytest.mark.parametrize(
    ("domain", "bits"),
    [
        (SMALL_PRIME, 6),
        (SMALL_POWER, 4),
        (ML_DSA, 18),
        (ML_DSA, 20),
        (QTESLA_I, 21),
        (QTESLA_III, 22),
    ],
)
def test_the_uniform_sampler_is_uniform_in_its_range(probe, domain, bits):
    probe.domain, half = domain, 1 << bits - 1
    y = probe.from_arithmetic(probe.run("uniform", probe.arithmetic(0), b"", [bits]).x)
    seeds = probe.seeds[: probe.shares]
    total = sum(unpack_signed(stream(seed, 0, domain.n * bits // 8), bits) for seed in seeds)
    equal(y, (half - total % (2 * half)) % domain.modulus)
    assert is_uniform((half - y) % domain.modulus, 2 * half)


@pytest.mark.parametrize(("table", "name"), TABLES)
def test_the_table_search_is_right_on_both_sides_of_every_threshold(probe, table, name):
    probe.domain, model = SMALL_PRIME, QTESLAS[name]
    precision = 63 * model.limbs
    edges = [0, 2**precision - 1, *(t - step for t in model.thresholds for step in (0, 1))]
    for u in probe.polynomials(np.array(edges, object)):
        words = [(u >> 63 * i & 2**63 - 1).astype(np.int64) for i in range(model.limbs)]
        shared = b"".join(probe.boolean(word, 63) for word in words)
        reply = probe.run("search", shared, probe.boolean(0, 8), [table])
        equal(probe.from_boolean(reply.y), [bisect_right(model.thresholds, x) for x in u])


@pytest.mark.parametrize(("table", "name"), TABLES)
def test_the_gaussian_sampler_matches_the_model(probe, table, name):
    probe.domain, model = SMALL_PRIME, QTESLAS[name]
    precision = 63 * model.limbs
    for _ in range(3):
        x = probe.from_boolean(probe.run("gaussian", probe.boolean(0, 9), b"", [table]).x)
        rows = (stream(seed, 0, 16 * (precision + 1)) for seed in probe.seeds[: probe.shares])
        bits = sum(-unpack_signed(data, 1).reshape(-1, 128) for data in rows) % 2
        numbers = [int("".join(map(str, column[::-1])), 2) for column in bits[:-1].T.tolist()]
        magnitudes = np.array([bisect_right(model.thresholds, u) for u in numbers])
        equal(x, magnitudes * (-1) ** bits[-1] % 512)


@pytest.mark.parametrize("count", [1, 30, 48])
def test_is_small_is_exact_at_its_bound(probe, count):
    probe.domain = SMALL_PRIME
    for x in probe.numbers(511, 0, 510) - 255, probe.numbers(7) - 3, np.full(128, -255):
        largest = int(np.sort(abs(x))[-count:].sum())
        for bound in largest - 1, largest:
            reply = probe.run("is_small", probe.boolean(x, 9), b"", [9, count, bound])
            assert reply.result == (bound == largest)


def test_the_library_has_no_switch_that_turns_masks_off():
    sources = [path for path in paths.LIBRARY.rglob("*") if path.suffix in (".c", ".h")]
    assert len(sources) > 100
    assert not [path for path in sources if re.search(r"masks?.?off", path.read_text(), re.I)]
