"""The sealed programs, on the twin or the RTL, against kyber-py, dilithium-py and PyCryptodome."""

from hashlib import shake_256
from random import Random

from dilithium_py import ml_dsa
from kyber_py import ml_kem

from litepqc._catalog.interface import Result
from litepqc_models.sealing_model import generated_seed, seal
from support.masked_calls import halves

DEVICE_SECRET = Random("a device").randbytes(32)


def flipped(data, at, bit=0):
    changed = bytearray(data)
    changed[at] ^= 1 << bit
    return bytes(changed)


def made_and_imported(call, name, peer, length, random):
    """A key of the engine's own, and the standard's key that it stands for."""
    given = random.randbytes(length)
    for imported, seed in (
        (b"\0\0\x10\0", given),
        (bytes(4), generated_seed(DEVICE_SECRET, name, given)),
    ):
        made = call(f"{name} keygen sealed", seed=halves(given, random), imported=imported)
        public, secret = peer.key_derive(seed)
        assert (made.result, made.key) == (Result.DONE, seal(DEVICE_SECRET, name, public, seed))
    return made.key, public, secret


def sealed_ml_kem_matches_kyber_py(call, size):
    peer, name, random = getattr(ml_kem, f"ML_KEM_{size}"), f"ML-KEM-{size}", Random(size)
    key, ek, dk = made_and_imported(call, name, peer, 64, random)
    _, good = peer._encaps_internal(ek, random.randbytes(32))
    for ciphertext in good, flipped(good, 0), flipped(good, -1, 4):
        got = call(f"{name} decaps sealed", key=key, ciphertext=ciphertext)
        assert (got.result, got.shared_secret) == (Result.DONE, peer.decaps(dk, ciphertext))
        assert got.key == key


def sealed_ml_dsa_matches_dilithium_py(call, size, signatures=1):
    peer, name, random = getattr(ml_dsa, f"ML_DSA_{size}"), f"ML-DSA-{size}", Random(size)
    key, _, sk = made_and_imported(call, name, peer, 32, random)
    for i in range(signatures):
        rnd, message = random.randbytes(32), random.randbytes(301)
        mu = shake_256(sk[64:128] + message).digest(64)
        given = {"mu": mu} if i % 2 else {"message_1": message}
        signed = call(f"{name} sign sealed", key=key, rnd=halves(rnd, random), **given)
        expected = peer._sign_internal(sk, message, rnd)
        assert (signed.result, signed.signature, signed.key) == (Result.DONE, expected, key)
