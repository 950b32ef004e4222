"""The ROM's sealed programs on the twin."""

from hashlib import shake_256
from random import Random

import pytest
from dilithium_py.ml_dsa import ML_DSA_44
from dilithium_py.modules.modules import Matrix
from kyber_py.ml_kem import ML_KEM_512

import litepqc_programs as lp
from litepqc._catalog.engines import PROTECTED
from litepqc._catalog.interface import Result
from litepqc_models.sealing_model import seal
from litepqc_programs._sealed import device_secret
from support.masked_calls import halves
from support.sealed_calls import (
    DEVICE_SECRET,
    flipped,
    sealed_ml_dsa_matches_dilithium_py,
    sealed_ml_kem_matches_kyber_py,
)
from support.twin_calls import call_built_in, untouched

SEED = Random(0).randbytes(64)
EK, _ = ML_KEM_512.key_derive(SEED)
PK, SK = ML_DSA_44.key_derive(SEED[:32])


@pytest.mark.parametrize("size", [512, 768, 1024])
def test_sealed_ml_kem_matches_kyber_py(size):
    sealed_ml_kem_matches_kyber_py(call_built_in, size)


@pytest.mark.parametrize("size", [44, 65, 87])
def test_sealed_ml_dsa_matches_dilithium_py(size):
    sealed_ml_dsa_matches_dilithium_py(call_built_in, size)


def decapsulated(key, **device):
    got = call_built_in("ML-KEM-512 decaps sealed", key=key, ciphertext=bytes(768), **device)
    return got.result, untouched(got.shared_secret)


def signed(key, **device):
    got = call_built_in("ML-DSA-44 sign sealed", key=key, rnd=bytes(64), **device)
    return got.result, untouched(got.signature)


@pytest.mark.parametrize(
    ("use", "name", "pk", "seed"),
    [(decapsulated, "ML-KEM-512", EK, SEED), (signed, "ML-DSA-44", PK, SEED[:32])],
    ids=["decaps", "sign"],
)
def test_a_key_opens_only_whole_on_its_device_and_for_its_algorithm(use, name, pk, seed):
    key, refused = seal(DEVICE_SECRET, name, pk, seed), (Result.SEALED_KEY, True)
    assert use(key) == (Result.DONE, False)
    ends = 0, 31, 32, len(pk) - 33, len(pk) - 1, len(pk), len(pk) + 31, len(pk) + 32, -1
    assert {use(flipped(key, at, at % 8)) for at in ends} == {refused}
    assert {use(key, secret=flipped(DEVICE_SECRET, at)) for at in (0, 31)} == {refused}
    other = {"ML-KEM-512": "ML-KEM-768", "ML-DSA-44": "ML-DSA-65"}[name]
    assert use(seal(DEVICE_SECRET, other, pk, seed)) == refused


def test_a_coefficient_of_the_public_key_cannot_be_swapped_for_the_same_plus_q():
    key = seal(DEVICE_SECRET, "ML-KEM-512", EK, SEED)
    number = int.from_bytes(key, "little")
    place = next(at for at in range(0, 6144, 12) if number >> at & 4095 < 4096 - 3329)
    changed = (number + (3329 << place)).to_bytes(len(key), "little")
    assert decapsulated(changed) == (Result.SEALED_KEY, True)


def test_no_signature_leaves_if_the_sealed_seed_is_not_that_of_the_public_key():
    assert signed(seal(DEVICE_SECRET, "ML-DSA-44", PK, SEED[32:])) == (Result.FAULT, True)


def test_an_attempt_with_too_many_hints_is_made_again(monkeypatch):
    """That goes through the checks against faults twice."""
    key, counts = seal(DEVICE_SECRET, "ML-DSA-44", PK, SEED[:32]), []
    count = Matrix.sum_hint
    monkeypatch.setattr(Matrix, "sum_hint", lambda h: counts.append(count(h)) or counts[-1])
    message = (21).to_bytes(2)
    expected = ML_DSA_44._sign_internal(SK, message, bytes(32))
    assert max(counts) > ML_DSA_44.omega
    mu = shake_256(SK[64:128] + message).digest(64)
    got = call_built_in("ML-DSA-44 sign sealed", key=key, rnd=halves(bytes(32), Random(0)), mu=mu)
    assert (got.result, got.signature) == (Result.DONE, expected)


def test_a_program_of_a_user_cannot_ask_for_the_device_secret():
    with pytest.raises(lp.CompileError, match="only a sealed program"):
        lp.compile_program(lp.masked(lp.program(lp.ML_KEM_RING)(device_secret)), PROTECTED)
