"""Falcon-512 through the C API, against PQClean's and against our model."""

import hashlib
from functools import cache

import numpy as np
import pytest
from pqcrypto.sign import falcon_padded_512 as pqclean

from litepqc._api.signing import Input, KeyForm
from litepqc._catalog.engines import Shape
from litepqc_models import falcon_model as model
from litepqc_models import ntru_model
from litepqc_models.falcon_model import SALT_LEN, SQUARED_NORM, N, Q
from support.engine_residue import holds_no_data
from support.library_api import Status, refusal
from support.library_builds import M4, SANITIZED
from support.scenarios import BRIEF, COMPARE_RESIDUE, FEWER_COMPILERS, Scenario
from support.sig_api import Sig, on_engine

SEED, RANDOM, MESSAGE = bytes(range(32)), bytes(range(1, 33)), b"a message"
SALTED_LEN = 1474


@cache
def falcon():
    return Sig("falcon_512")


@cache
def keys():
    return falcon().keygen_from_seed(SEED)


def salted(salt, message):
    return salt + hashlib.shake_256(salt + message).digest(SALTED_LEN - SALT_LEN)


@pytest.mark.parametrize("offset", range(4))
def test_keys_and_signatures_are_the_models_at_any_alignment(offset):
    scheme, seed = Sig("falcon_512", offset=offset), bytes([offset + 1]) * 32
    pk, sk = scheme.keygen_from_seed(seed)
    assert (pk, sk) == model.Falcon.keygen(seed)
    signature = scheme.sign(MESSAGE, sk, RANDOM)
    assert signature == model.Falcon().sign(sk, MESSAGE, RANDOM)[0]
    scheme.verify(signature, MESSAGE, pk)


@pytest.mark.parametrize("maker", ["ours", "pqclean"])
@pytest.mark.parametrize("count", [2, pytest.param(100, marks=pytest.mark.slow)])
def test_each_side_signs_with_the_others_keys_and_verifies_its_signatures(maker, count):
    for index in range(count):
        seed, message = hashlib.sha256(b"%d" % index).digest(), bytes(97 * index)
        pk, sk = falcon().keygen(seed) if maker == "ours" else pqclean.generate_keypair()
        assert falcon().check(sk) == pk
        ours, theirs = falcon().sign(message, sk, seed), pqclean.sign(sk, message)
        assert pqclean.verify(pk, message, ours) and not pqclean.verify(pk, message + b"!", ours)
        assert falcon().verifies(theirs, message, pk)
        assert not falcon().verifies(theirs, message + b"!", pk)


def test_a_flipped_bit_in_any_byte_of_a_signature_is_refused():
    pk, sk = keys()
    signature = falcon().sign(MESSAGE, sk, RANDOM)
    for at in range(len(signature)):
        altered = bytearray(signature)
        altered[at] ^= 1 << at % 8
        assert not falcon().verifies(altered, MESSAGE, pk)


def made_for(s1, s2):
    """A public key under which this vector signs MESSAGE, and the salt."""
    salt = bytes(SALT_LEN)
    c = model.hash_to_point(model.SHAKE256.new(salt + MESSAGE).read)
    h = model.quotient(c - padded(s1), padded(s2))
    return b"\x09" + model.pack(h, 14), salt


def padded(start):
    return [*start, *[0] * (N - len(start))]


def both_accept(pk, signature):
    verdict = falcon().verifies(signature, MESSAGE, pk)
    assert verdict == pqclean.verify(pk, MESSAGE, signature)
    return verdict


@pytest.mark.parametrize(
    ("s1", "s2", "valid"),
    [
        ([5833, 104, 4, 2], [1], True),
        ([5833, 104, 4, 2, 1], [1], False),
        ([-6144] * 114, [1], False),  # The squares add up to just over 2^32.
        ([], [-2047], True),
        ([], [2048], False),
        ([], [128] * 391 + [0] * 120 + [129], True),  # It leaves no padding.
    ],
    ids=["on the bound", "beyond it", "wrapping", "largest", "too large", "longest"],
)
def test_the_limits_of_a_signature_are_exact(s1, s2, valid):
    assert sum(x * x for x in (5833, 104, 4, 2, 1)) == SQUARED_NORM
    pk, salt = made_for(s1, s2)
    assert both_accept(pk, model.encode_signature(salt, model.compress(padded(s2)))) == valid


def test_a_vector_has_one_encoding_alone():
    pk, salt = made_for([], [1])
    bits = model.compress(padded([1]))
    assert both_accept(pk, model.encode_signature(salt, bits))
    negative_zero = bits[:9] + "1" + bits[10:]
    for other in negative_zero, bits + "1", bits.ljust(4999, "0") + "1", bits[:-1], "":
        assert not both_accept(pk, model.encode_signature(salt, other))


def test_a_malformed_public_key_is_refused():
    pk, sk = keys()
    signature = falcon().sign(MESSAGE, sk)
    first, last = model.pack([Q, 0, 0, 0], 14), model.pack([0, 0, 0, Q], 14)
    for wrong in b"\x0a" + pk[1:], pk[:1] + first + pk[8:], pk[:-7] + last:
        assert refusal(falcon().verify, signature, MESSAGE, wrong) == Status.PUBLIC_KEY


def damaged_keys():
    sk = keys()[1]
    f, g, big_f, _ = model.basis(sk)
    yield b"\x5a" + sk[1:]
    for at in 1, 384, 385, 768, 769, 1280:
        yield sk[:at] + bytes([sk[at] ^ 4]) + sk[at + 1 :]
    # These keep f G = g F modulo q.
    yield model.encode_secret_key(f, g, f)
    yield model.encode_secret_key(f, g, [-x for x in big_f])


def test_a_damaged_secret_key_signs_nothing():
    for sk in damaged_keys():
        assert refusal(falcon().check, sk) == Status.SECRET_KEY
        assert refusal(falcon().sign, MESSAGE, sk) == Status.SECRET_KEY


@pytest.mark.parametrize("sigma", [3.8, 4.3], ids=["second vector", "first vector"])
def test_a_basis_that_is_too_long_for_the_sampler_signs_nothing(sigma):
    f, g = np.rint(np.random.default_rng(1).normal(0, sigma, (2, N))).astype(int).tolist()
    f[0] += 1 - sum(f) % 2
    big_f, big_g = ntru_model.solve(f, g, Q)
    sk = model.encode_secret_key(f, g, big_f)
    assert model.basis(sk) == (f, g, big_f, big_g) and max(map(abs, big_g)) < 128
    assert model.gram_schmidt_norm(f, g) > model.KEY_NORM
    assert refusal(falcon().sign, MESSAGE, sk) == Status.SECRET_KEY


def test_a_message_that_the_caller_hashed_has_the_same_signature():
    pk, sk = keys()
    signature = falcon().sign(MESSAGE, sk, RANDOM)
    given = salted(signature[1 : 1 + SALT_LEN], MESSAGE)
    assert falcon().verifies(signature, given, pk, form=Input.SALTED)
    # Nothing else may shape the sample, or one point could get two signatures.
    assert falcon().sign(given[:-1] + b"!", sk, SEED, form=Input.SALTED) == signature
    other_salt = signature[:1] + bytes(SALT_LEN) + signature[1 + SALT_LEN :]
    assert not falcon().verifies(other_salt, given, pk, form=Input.SALTED)


def test_inputs_that_do_not_suit_the_algorithm_are_refused():
    (pk, sk), ml_dsa = keys(), Sig("ml_dsa_44")
    no_point = b"\xff" * SALTED_LEN
    assert refusal(falcon().sign, no_point, sk, form=Input.SALTED) == Status.MESSAGE
    assert refusal(falcon().sign, no_point[1:], sk, form=Input.SALTED) == Status.LENGTH
    assert refusal(falcon().sign, MESSAGE, sk, context=b"c") == Status.LENGTH
    assert refusal(falcon().mu, pk, KeyForm.PUBLIC, [MESSAGE]) == Status.ARGUMENT
    other = ml_dsa.keygen_from_seed(SEED)[1]
    assert refusal(ml_dsa.sign, b"", other, form=Input.SALTED) == Status.ARGUMENT


def test_verification_needs_12_kib_of_workspace():
    pk, sk = keys()
    Sig("falcon_512", workspace_len=12 * 1024).verify(falcon().sign(MESSAGE, sk), MESSAGE, pk)


def decompressed(signature):
    bits, s2 = f"{int.from_bytes(signature[1 + SALT_LEN :]):05000b}", []
    for _ in range(N):
        end = bits.index("1", 8)
        s2.append((-1) ** int(bits[0]) * (int(bits[1:8], 2) + 128 * (end - 8)))
        bits = bits[end + 1 :]
    return s2


def test_signatures_are_as_wide_along_the_secret_basis_as_across_it():
    """A sampler with a wrong tree still makes valid signatures, but they show the key."""
    (_, sk), runs = keys(), 60
    f, g, _, _ = model.basis(sk)
    h, f_values, g_values = model.quotient(g, f).tolist(), model.fft(f), model.fft(g)
    length = np.sqrt(abs(f_values) ** 2 + abs(g_values) ** 2)
    along, across = [], []
    for message in (b"%d" % i for i in range(runs)):
        signature = falcon().sign(message, sk, RANDOM)
        c = model.hash_to_point(model.SHAKE256.new(signature[1 : 1 + SALT_LEN] + message).read)
        s2 = decompressed(signature)
        s1, s2 = model.fft(model.centred(c - ntru_model.product(s2, h))), model.fft(s2)
        along.append((s1 * g_values.conj() - s2 * f_values.conj()) / length)
        across.append((s1 * f_values + s2 * g_values) / length)
    for part in along, across:
        power = abs(np.array(part)) ** 2 / (N * model.SIGMA**2)
        for half in length < np.median(length), length >= np.median(length):
            assert power[:, half].mean() == pytest.approx(1, abs=4 / (runs * N / 4) ** 0.5)


def test_the_engine_gives_the_same_results_and_keeps_nothing():
    (pk, sk), scheme = keys(), on_engine("falcon_512", Shape(), offset=1)
    assert scheme.keygen_from_seed(SEED) == [pk, sk]
    assert holds_no_data(scheme.context.engine)
    signature = scheme.sign(MESSAGE, sk, RANDOM)
    assert signature == falcon().sign(MESSAGE, sk, RANDOM)
    assert holds_no_data(scheme.context.engine)
    assert scheme.verifies(signature, MESSAGE, pk) and not scheme.verifies(signature, b"", pk)


@pytest.mark.parametrize("fault", ["error_at", "reset_at"])
@pytest.mark.parametrize("share", [0.03, 0.7, 0.93])
def test_a_fault_of_the_engine_ends_every_loop(fault, share):
    """It comes after this share of a signature's time on the engine. A key takes longer."""
    scheme = on_engine("falcon_512", Shape())
    controls = scheme.context.engine.controls
    start = controls.cycle
    scheme.sign(MESSAGE, keys()[1])
    delay = round(share * (controls.cycle - start))
    for call, *inputs in (scheme.keygen_from_seed, SEED), (scheme.sign, MESSAGE, keys()[1]):
        setattr(controls, fault, controls.cycle + delay)
        assert refusal(call, *inputs) == Status.ENGINE


SCENARIO = Scenario("falcon", steps=5)
test_no_branch_or_address_depends_on_a_secret = SCENARIO.constant_time_test(FEWER_COMPILERS)
test_no_secret_stays_in_the_stack_context_or_workspace = SCENARIO.residue_test(FEWER_COMPILERS)


def test_sanitizers_find_nothing():
    SCENARIO.passes(SANITIZED, BRIEF | 1, steps=4)


@pytest.mark.slow
def test_no_secret_stays_on_the_cortex_m4():
    SCENARIO.passes(M4, COMPARE_RESIDUE | BRIEF, steps=4)
