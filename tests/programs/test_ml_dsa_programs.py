"""The ROM's ML-DSA programs on the twin, against dilithium-py."""

from hashlib import shake_256
from random import Random
from types import SimpleNamespace

import pytest
from dilithium_py import ml_dsa

from litepqc._catalog.interface import Result
from support.twin_calls import call_built_in, untouched


@pytest.fixture(scope="module", params=[44, 65, 87])
def dsa(request):
    peer, random = getattr(ml_dsa, f"ML_DSA_{request.param}"), Random(request.param + 1)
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
    signed = dsa.call("sign", sk=dsa.sk, rnd=dsa.rnd, message=dsa.message)
    assert (signed.result, signed.signature) == (Result.DONE, dsa.signature)
    assert signed.attempts > 1


def test_a_given_mu_stands_in_for_the_message(dsa):
    given = {"mu": dsa.mu, "message": b"not read"}
    assert dsa.call("sign", sk=dsa.sk, rnd=dsa.rnd, **given).signature == dsa.signature
    assert dsa.call("verify", pk=dsa.pk, signature=dsa.signature, **given).result is Result.DONE


def test_a_key_with_any_polynomial_out_of_range_signs_nothing(dsa):
    length = 32 * (2 * dsa.peer.eta).bit_length()
    for start in range(128, 128 + length * (dsa.peer.k + dsa.peer.l), length):
        sk = dsa.sk[:start] + bytes([2 * dsa.peer.eta + 1]) + dsa.sk[start + 1 :]
        signed = dsa.call("sign", sk=sk, rnd=dsa.rnd, mu=dsa.mu)
        assert signed.result is Result.SECRET_KEY and untouched(signed.signature)


def verdict(dsa, signature, message):
    return dsa.call("verify", pk=dsa.pk, signature=bytes(signature), message=message).result


def test_a_signature_holds_for_its_message_alone(dsa):
    assert verdict(dsa, dsa.signature, dsa.message) is Result.DONE
    assert verdict(dsa, dsa.signature, dsa.message[:-1]) is Result.SIGNATURE


@pytest.mark.parametrize("position", [0, 100], ids=["challenge", "z"])
def test_a_changed_signature_is_refused(dsa, position):
    signature = bytearray(dsa.signature)
    signature[position] ^= 1
    assert verdict(dsa, signature, dsa.message) is Result.SIGNATURE


@pytest.mark.parametrize("fault", ["swapped", "padding"])
def test_another_encoding_of_the_same_hints_is_refused(dsa, fault):
    signature, first = bytearray(dsa.signature), -dsa.peer.omega - dsa.peer.k
    assert signature[-dsa.peer.k] >= 2 and signature[-1] < dsa.peer.omega
    if fault == "swapped":
        signature[first], signature[first + 1] = signature[first + 1], signature[first]
    else:
        signature[-dsa.peer.k - 1] = 1
    assert verdict(dsa, signature, dsa.message) is Result.SIGNATURE
