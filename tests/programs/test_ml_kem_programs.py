"""The ROM's ML-KEM programs on the twin, against kyber-py."""

from random import Random
from types import SimpleNamespace

import pytest
from kyber_py import ml_kem

from litepqc._catalog.interface import Result
from support.twin_calls import call_built_in, untouched


@pytest.fixture(scope="module", params=[512, 768, 1024])
def kem(request):
    peer, random = getattr(ml_kem, f"ML_KEM_{request.param}"), Random(request.param)
    seed, m = random.randbytes(64), random.randbytes(32)
    ek, dk = peer.key_derive(seed)
    secret, ciphertext = peer._encaps_internal(ek, m)

    def call(operation, **given):
        return call_built_in(f"ML-KEM-{request.param} {operation}", **given)

    return SimpleNamespace(**locals())


def flipped(data, position):
    changed = bytearray(data)
    changed[position] ^= 1
    return bytes(changed)


def test_keys_match_kyber_py(kem):
    made = kem.call("keygen", seed=kem.seed)
    assert (made.result, made.ek, made.dk) == (Result.DONE, kem.ek, kem.dk)


def test_key_generation_can_leave_out_the_encapsulation_key(kem):
    made = kem.call("keygen", seed=kem.seed, ek=None)
    assert (made.result, made.dk) == (Result.DONE, kem.dk)


def test_encapsulation_matches_kyber_py(kem):
    sent = kem.call("encaps", ek=kem.ek, m=kem.m)
    assert sent.result is Result.DONE
    assert (sent.ciphertext, sent.shared_secret) == (kem.ciphertext, kem.secret)


def test_a_coefficient_of_q_in_any_polynomial_of_the_key_gives_no_secret(kem):
    for start in range(381, len(kem.ek) - 32, 384):
        ek = kem.ek[:start] + (3329 << 12).to_bytes(3, "little") + kem.ek[start + 3 :]
        sent = kem.call("encaps", ek=ek, m=kem.m)
        assert sent.result is Result.PUBLIC_KEY and untouched(sent.shared_secret)


def test_decapsulation_recovers_the_secret(kem):
    got = kem.call("decaps", dk=kem.dk, ciphertext=kem.ciphertext)
    assert (got.result, got.shared_secret) == (Result.DONE, kem.secret)


def test_a_change_to_any_polynomial_of_the_ciphertext_is_rejected_implicitly(kem):
    for position in range(0, len(kem.ciphertext), 32 * kem.peer.du):
        ciphertext = flipped(kem.ciphertext, position)
        got = kem.call("decaps", dk=kem.dk, ciphertext=ciphertext)
        assert got.result is Result.DONE
        assert got.shared_secret == kem.peer.decaps(kem.dk, ciphertext) != kem.secret


@pytest.mark.parametrize("position", [-33, -65], ids=["hash", "encapsulation key"])
def test_a_key_that_fails_the_hash_check_gives_no_secret(kem, position):
    got = kem.call("decaps", dk=flipped(kem.dk, position), ciphertext=kem.ciphertext)
    assert got.result is Result.SECRET_KEY and untouched(got.shared_secret)
