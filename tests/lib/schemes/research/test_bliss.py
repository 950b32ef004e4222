"""BLISS against its model, which follows the paper's algorithms with exact arithmetic."""

import ctypes as c
from functools import cache
from hashlib import shake_256
from itertools import islice
from math import isqrt
from random import Random

import numpy as np
import pytest

from litepqc import _catalog
from litepqc._catalog.engines import Shape
from litepqc._measure.cases.base import model_of
from litepqc_models.bliss_model import N, Q, inverse
from litepqc_models.gaussian_fit import is_gaussian
from litepqc_models.lattice_model import product
from litepqc_models.reconciliation import pack, unpack
from support.library_api import Status, descriptor, function, refusal, statistics
from support.library_builds import SANITIZED, SOC_ENGINE
from support.scenarios import BRIEF, COMPARE_RESIDUE, FEWER_COMPILERS, ON_ENGINE, Scenario
from support.sig_api import Sig, on_engine

MODELS = {f"bliss_{name.lower()}": model_of(_catalog.find(f"BLISS-{name}")) for name in ("I", "IV")}
SEED, MESSAGE = bytes(range(32)), b"message"
SCENARIO = Scenario("bliss", 14)

each = pytest.mark.parametrize("symbol", MODELS)


@cache
def keys(symbol):
    return Sig(symbol).keygen_from_seed(SEED)


@each
def test_keys_and_signatures_are_the_models(symbol):
    scheme, model = Sig(symbol), MODELS[symbol]
    for run in range(4):
        seed, message = Random(run).randbytes(32), Random(run).randbytes(70 * run)
        pk, sk = scheme.keygen_from_seed(seed)
        assert (pk, sk) == model.keygen(seed) and scheme.check(sk) == pk
        signature = scheme.sign(message, sk, seed)
        assert signature == model.sign(sk, message, seed)[0]
        assert signature[1:33] == model.recovered_digest(pk, message, signature)
        assert scheme.verifies(signature, message, pk)
        assert not scheme.verifies(signature, message + b"\0", pk)


@each
@pytest.mark.parametrize("offset", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_the_engine_gives_the_same_bytes(symbol, offset):
    scheme, (pk, sk) = on_engine(symbol, Shape(), offset), keys(symbol)
    assert scheme.keygen_from_seed(SEED) == keys(symbol)
    signature = scheme.sign(MESSAGE, sk)
    assert signature == Sig(symbol).sign(MESSAGE, sk)
    assert scheme.verifies(signature, MESSAGE, pk) and not scheme.verifies(signature, b"", pk)


@each
def test_the_key_check_bounds_n_kappa_exactly_as_the_paper_does(symbol):
    scheme, model, verdicts = Sig(symbol), MODELS[symbol], []
    for f, g in islice(model.candidates(SEED), 60):
        verdicts.append(model.n_kappa(f, g) < model.bound and inverse(f) is not None)
        if verdicts[-1]:
            scheme.check(model.secret_key(f, g))
        else:
            assert refusal(scheme.check, model.secret_key(f, g)) == Status.SECRET_KEY
    assert {*verdicts} == {False, True}


@each
def test_a_malformed_secret_key_neither_signs_nor_passes_the_check(symbol):
    scheme, model, sk = Sig(symbol), MODELS[symbol], keys(symbol)[1]
    f, g = model.secrets(sk)
    singular = next(x for x, _ in model.candidates(SEED) if inverse(x) is None)
    broken = [bytes([sk[0] + 16]) + sk[1:], model.secret_key(singular, g)]
    for old, new in (0, 1), (1, 0), (1, 2), (0, 4 if model.twos else 2):
        for part in range(2):
            pair = [f.copy(), g.copy()]
            pair[part][np.flatnonzero(pair[part] == old)[-1]] = new
            broken.append(model.secret_key(*pair))
    for key in broken:
        assert refusal(scheme.check, key) == Status.SECRET_KEY
        assert refusal(scheme.sign, MESSAGE, key) == Status.SECRET_KEY


@each
def test_a_key_whose_shift_is_too_long_to_hide_does_not_sign(symbol):
    """It has the right weights, but all its signs agree."""
    model = MODELS[symbol]
    pairs = ((abs(f), abs(g)) for f, g in model.candidates(SEED))
    key = model.secret_key(*next(pair for pair in pairs if inverse(pair[0]) is not None))
    assert refusal(Sig(symbol).sign, MESSAGE, key) == Status.SECRET_KEY


@each
def test_a_public_key_of_another_version_or_set_or_with_a_large_coefficient_is_refused(symbol):
    scheme, (pk, sk) = Sig(symbol), keys(symbol)
    signature, a = scheme.sign(MESSAGE, sk), unpack(pk[1:], 14)
    broken = [bytes([pk[0] ^ change]) + pk[1:] for change in (0x30, 0x05)]
    broken += [pk[:1] + pack([*a[:at], Q, *a[at + 1 :]], 14) for at in (0, N - 1)]
    for key in broken:
        assert refusal(scheme.verify, signature, MESSAGE, key) == Status.PUBLIC_KEY


@each
def test_no_bit_of_a_signature_can_be_flipped(symbol):
    scheme, (pk, sk) = Sig(symbol), keys(symbol)
    signature = scheme.sign(MESSAGE, sk)
    number, length = int.from_bytes(signature, "little"), len(signature)
    assert signature.endswith(b"\0"), "the padding must be among the bits"
    for bit in range(8 * length):
        assert not scheme.verifies((number ^ 1 << bit).to_bytes(length, "little"), MESSAGE, pk)
    for fill in b"\0", b"\xff":
        assert not scheme.verifies(signature[:33].ljust(length, fill), MESSAGE, pk)


def verifies_with(symbol, z1, dagger):
    """Whether a signature with these parts passes, under a public key that is made to suit it."""
    model = MODELS[symbol]
    z1, dagger = (np.pad(np.array(part, np.int64), (N - len(part), 0)) for part in (z1, dagger))
    digest = shake_256(model.mu(MESSAGE) + bytes(N)).digest(32)
    u = model.challenge(digest) + 2 - (dagger << model.d)
    pk = model.header + pack(product(-u, inverse(z1), Q), 14)
    signature = model.encode(digest, z1, dagger)
    assert len(signature) == model.signature_len
    assert model.recovered_digest(pk, MESSAGE, signature) == digest
    return Sig(symbol).verifies(signature, MESSAGE, pk)


@each
@pytest.mark.parametrize("sign", [1, -1])
def test_verification_takes_the_greatest_coefficient_and_no_greater(symbol, sign):
    model = MODELS[symbol]
    most, most_dagger = model.b_infinity, model.b_infinity >> model.d
    assert verifies_with(symbol, [sign * most], [sign * most_dagger])
    assert not verifies_with(symbol, [sign * (most + 1)], [])
    assert not verifies_with(symbol, [1], [sign * (most_dagger + 1)])


@each
def test_verification_takes_the_greatest_length_and_no_greater(symbol):
    model, z1 = MODELS[symbol], []
    most = model.b_infinity >> model.d
    count, rest = divmod(model.b_2**2, (most << model.d) ** 2)
    while rest:
        z1.append(min(isqrt(rest), model.b_infinity))
        rest -= z1[-1] ** 2
    assert verifies_with(symbol, z1, [most] * count)
    assert not verifies_with(symbol, [1, *z1], [most] * count)


@each
def test_the_chance_of_acceptance_is_exact_to_56_bits(symbol):
    model, random = MODELS[symbol], Random(1)

    def keeps(norm, inner, coin):
        constants = descriptor(f"rejection_{model.sigma}")
        return function("rejection_keeps_bimodal")(constants, norm, inner, c.c_uint64(coin))

    cases = [(random.randrange(model.bound), round(random.gauss(0, 1e5))) for _ in range(300)]
    for norm, inner in [*cases, (0, 0), (model.bound - 1, 0)]:
        edge = int(model.chance(norm, inner) * 2**63)
        assert keeps(norm, inner, edge - 128) and not keeps(norm, inner, edge + 128)
    assert not keeps(0, 2**31 - 1, 128) and not keeps(0, 1 - 2**31, 128)


def excess_along_the_key(model, sk, signatures):
    """By how many standard errors (z1, 2^d z2 dagger) spreads more along S c than it should.

    Rounding adds noise to z2, so we compare with the signatures' own mean squares."""
    f, g = model.secrets(sk)
    rows = [np.concatenate([-s, s]) for s in (f, 2 * g + np.eye(1, N, dtype=int)[0])]
    z = np.array([(z1, dagger << model.d) for _, z1, dagger in signatures])
    places = (N - np.flatnonzero(model.challenge(digest)) for digest, _, _ in signatures)
    v = np.array([[row[at[:, None] + np.arange(N)].sum(0) for row in rows] for at in places])
    variances = (v**2).sum(2) @ (z**2).mean((0, 2))
    return (((z * v).sum((1, 2)) ** 2 / variances).mean() - 1) / np.sqrt(2 / len(z))


@pytest.mark.parametrize(
    ("symbol", "runs"), [("bliss_iv", 300), pytest.param("bliss_i", 8000, marks=pytest.mark.slow)]
)
def test_signatures_are_gaussian_and_do_not_lean_along_the_key(symbol, runs):
    scheme, model, sk = Sig(symbol), MODELS[symbol], keys(symbol)[1]
    signatures, attempts = [], 0
    for run in range(runs):
        signatures.append(model.decode(scheme.sign(b"%d" % run, sk)))
        attempts += statistics(scheme.context).attempts
    assert attempts / runs == pytest.approx(model.expected_attempts, rel=3 / runs**0.5)
    assert is_gaussian(np.concatenate([z1 for _, z1, _ in signatures]), model.sigma)
    assert abs(excess_along_the_key(model, sk, signatures)) < 3

    unfiltered = islice(model.attempts(sk, bytes(64), SEED), runs)
    assert excess_along_the_key(model, sk, [(a.digest, a.z1, a.dagger) for a in unfiltered]) > 4


@each
def test_over_99_in_100_candidates_fit_the_signatures_length(symbol):
    model, random = MODELS[symbol], np.random.default_rng(1)
    z1, z2 = np.rint(random.normal(0, model.sigma, (2, 4000, N))).astype(np.int32)
    dagger = z2 + random.integers(2**model.d, size=z2.shape) >> model.d
    bits = sum((2 * abs(x) - (x > 0) >> low) + low + 1 for x, low in ((z1, 8), (dagger, 0))).sum(1)
    assert (bits <= 8 * (model.signature_len - 33)).mean() > 0.99


@each
def test_a_candidate_that_does_not_fit_is_signed_again(symbol):
    model, sk = MODELS[symbol], keys(symbol)[1]
    message = b"%d" % {"bliss_i": 95, "bliss_iv": 109}[symbol]
    first = next(a for a in model.attempts(sk, model.mu(message), bytes(32)) if a.accepted)
    assert len(model.encode(first.digest, first.z1, first.dagger)) > model.signature_len
    assert Sig(symbol).sign(message, sk) == model.sign(sk, message, bytes(32))[0]


test_no_branch_or_address_depends_on_a_secret = SCENARIO.constant_time_test(FEWER_COMPILERS)
test_no_secret_stays_in_the_stack_context_or_workspace = SCENARIO.residue_test(FEWER_COMPILERS)


def test_sanitizers_find_nothing_in_misaligned_buffers():
    SCENARIO.passes(SANITIZED, BRIEF | 1, steps=7)


@pytest.mark.slow
def test_no_secret_stays_on_the_stack_beside_the_engine():
    """There a call does not end by wiping the stack, so the scheme must."""
    Scenario("bliss_engine", 3).passes(SOC_ENGINE, COMPARE_RESIDUE | ON_ENGINE)
