"""The body of a sealed key, by docs/reference/sealed-key-format.md and PyCryptodome's KMAC."""

from hashlib import sha3_256, shake_256

from Crypto.Hash import KMAC256

ALGORITHMS = "ML-KEM-512", "ML-KEM-768", "ML-KEM-1024", "ML-DSA-44", "ML-DSA-65", "ML-DSA-87"


def _kmac(secret: bytes, algorithm: str, purpose: bytes, message: bytes, length: int) -> bytes:
    custom = b"LPQ\x01" + purpose + bytes([1 + ALGORITHMS.index(algorithm)])
    return KMAC256.new(key=secret, data=message, mac_len=length, custom=custom).digest()


def generated_seed(secret: bytes, algorithm: str, random: bytes) -> bytes:
    return _kmac(secret, algorithm, b"g", random, len(random))


def seal(secret: bytes, algorithm: str, pk: bytes, seed: bytes) -> bytes:
    key_hash = sha3_256(pk).digest() if "KEM" in algorithm else shake_256(pk).digest(64)
    tag = _kmac(secret, algorithm, b"t", key_hash + seed, 32)
    stream = _kmac(secret, algorithm, b"e", tag, len(seed))
    return pk + tag + bytes(a ^ b for a, b in zip(seed, stream, strict=True))
