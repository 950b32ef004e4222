"""The ROM's ML-DSA programs on the twin, against dilithium-py."""

from hashlib import shake_256
from random import Random
from types import SimpleNamespace

import pytest
from dilithium_py import ml_dsa

from litepqc._catalog.interface import Result
from support import ml_dsa_inputs
from support.twin_calls import call_built_in, untouched

SEEDS = {44: 44, 65: 65, 87: 88}  # With these, the first attempt at a signature is rejected.


@pytest.fixture(scope="module", params=SEEDS)
def dsa(request):
    peer, random = getattr(ml_dsa, f"ML_DSA_{request.param}"), Random(SEEDS[request.param])
    seed, rnd, message = random.randbytes(32), random.randbytes(32), random.randbytes(301)
    pk, sk = peer.key_derive(seed)
    signature = peer._sign_internal(sk, message, rnd)
    mu = shake_256(sk[64:128] + message).digest(64)

    def call(operation, **given):
        return call_built_in(f"ML-DSA-{request.param} {operation}", **given)

    return SimpleNamespace(**locals())


def test_keys_match_dilithium_py(dsa):
    made = dsa.call("keygen", seed=dsa.seed)
    assert (made.result, made.pk, made.sk) == (Result.DONE, dsa.pk, dsa.sk)


def test_a_signature_of_a_message_matches_dilithium_py(dsa):
    signed = dsa.call("sign", sk=dsa.sk, rnd=dsa.rnd, message_0=dsa.message)
    assert (signed.result, signed.signature) == (Result.DONE, dsa.signature)
    assert signed.attempts > 1


def test_a_given_mu_stands_in_for_the_message(dsa):
    given = {"mu": dsa.mu, "message_0": b"not read"}
    assert dsa.call("sign", sk=dsa.sk, rnd=dsa.rnd, **given).signature == dsa.signature
    assert dsa.call("verify", pk=dsa.pk, signature=dsa.signature, **given).result is Result.DONE


def test_a_key_with_any_polynomial_out_of_range_signs_nothing(dsa):
    length = 32 * (2 * dsa.peer.eta).bit_length()
    for start in range(128, 128 + length * (dsa.peer.k + dsa.peer.l), length):
        sk = dsa.sk[:start] + bytes([2 * dsa.peer.eta + 1]) + dsa.sk[start + 1 :]
        signed = dsa.call("sign", sk=sk, rnd=dsa.rnd, mu=dsa.mu)
        assert signed.result is Result.SECRET_KEY and untouched(signed.signature)


def verdict(dsa, signature, message):
    return dsa.call("verify", pk=dsa.pk, signature=bytes(signature), message_0=message).result


def test_a_signature_holds_for_its_message_alone(dsa):
    assert verdict(dsa, dsa.signature, dsa.message) is Result.DONE
    assert verdict(dsa, dsa.signature, dsa.message[:-1]) is Result.SIGNATURE


@pytest.mark.parametrize("position", [0, 100], ids=["challenge", "z"])
def test_a_changed_signature_is_refused(dsa, position):
    signature = bytearray(dsa.signature)
    signature[position] ^= 1
    assert verdict(dsa, signature, dsa.message) is Result.SIGNATURE


@pytest.mark.parametrize("size", [44, *(pytest.param(n, marks=pytest.mark.slow) for n in (65, 87))])
@pytest.mark.parametrize("cases", [ml_dsa_inputs.hint_cases, ml_dsa_inputs.bound_cases])
def test_hints_and_responses_at_the_edge_get_the_standards_verdict(size, cases):
    given = {
        "pk": ml_dsa_inputs.zero_public_key(size),
        "message_0": b"\0\0" + ml_dsa_inputs.MESSAGE,
    }
    for title, (signature, valid) in cases(size).items():
        result = call_built_in(f"ML-DSA-{size} verify", signature=signature, **given).result
        assert result is (Result.DONE if valid else Result.SIGNATURE), title


@pytest.mark.parametrize(
    ("test", "rows_of_t0", "index"),
    [
        ("low bits", 0, b"\0\x5a"),
        ("z", 0, b"\0\x14"),
        ("c t0", 1, b"\x60"),
        ("hints", 2, b"\2\x8f"),
    ],
)
def test_each_test_alone_rejects_an_attempt(test, rows_of_t0, index):
    sk, mu = ml_dsa_inputs.keys(44)[1], ml_dsa_inputs.shake(index)
    if rows_of_t0:
        sk = ml_dsa_inputs.with_t0(44, sk, ml_dsa_inputs.extreme_t0(rows_of_t0))
    assert any(name == test and by > 0 for name, by in ml_dsa_inputs.decided_by(44, sk, mu))
    signed = call_built_in("ML-DSA-44 sign", sk=sk, rnd=bytes(32), mu=mu)
    assert signed.signature == ml_dsa.ML_DSA_44.sign_external_mu(sk, mu, deterministic=True)
