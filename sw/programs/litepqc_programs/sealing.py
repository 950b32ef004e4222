"""A seed that only one device can open. docs/reference/sealed-key-format.md has the format.

The construction is SIV over KMAC256: the tag authenticates the seed and the public key, and is the
nonce of the seed's encryption. So nothing rests on random numbers, which the CPU would choose.
"""

from litepqc_programs import Bytes, Result, declassify, public_input, secret_input, select, stop_if
from litepqc_programs._bytes import BlockEnd, Hash
from litepqc_programs._sealed import any_bit, copied, device_secret, unequal, xor

VERSION = 1
TAG_LENGTH = 32
ALGORITHMS = "ML-KEM-512", "ML-KEM-768", "ML-KEM-1024", "ML-DSA-44", "ML-DSA-65", "ML-DSA-87"

_CSHAKE256 = Hash(136, 0x04)


def _big_endian(n: int) -> bytes:
    return n.to_bytes((n.bit_length() + 7) // 8)


def _left_encode(n: int) -> bytes:
    return bytes([len(_big_endian(n))]) + _big_endian(n)


def kmac256(key: Bytes, message: Bytes, length: int, custom: bytes) -> Bytes:
    """NIST SP 800-185, section 4.3."""
    block, end = _left_encode(_CSHAKE256.rate), Bytes((BlockEnd(),), secret=False)
    names = b"".join(_left_encode(8 * len(name)) + name for name in (b"KMAC", custom))
    keyed = block + names + end + (block + _left_encode(8 * len(key))) + key + end
    bits = _big_endian(8 * length)
    return _CSHAKE256(keyed + message + (bits + bytes([len(bits)])), length)


class Seal:
    """The device's seal for the seeds of one algorithm."""

    def __init__(self, algorithm: str, seed_length: int) -> None:
        self._number, self._seed_length = 1 + ALGORITHMS.index(algorithm), seed_length
        self._secret = device_secret()
        self._tag: Bytes  # of the key that was opened
        self.length = TAG_LENGTH + seed_length

    def _kmac(self, purpose: bytes, message: Bytes, length: int) -> Bytes:
        custom = b"LPQ" + bytes([VERSION]) + purpose + bytes([self._number])
        return kmac256(self._secret, message, length, custom)

    def new_seed(self, given: Bytes) -> Bytes:
        """One that the CPU cannot know, made from its bytes, unless it says to import those."""
        imported = any_bit(public_input("imported", 4))
        return select(imported, given, self._kmac(b"g", given, self._seed_length))

    def seed_argument(self) -> Bytes:
        return secret_input("seed", self._seed_length)

    def close(self, seed: Bytes, key_hash: Bytes) -> Bytes:
        tag = self._kmac(b"t", key_hash + seed, TAG_LENGTH)
        tag = declassify(tag, "the tag is part of the sealed key")
        hidden = xor(self._kmac(b"e", tag, self._seed_length), seed)
        return tag + declassify(hidden, "the seed is encrypted under the device secret")

    def open(self, closed: Bytes, key_hash: Bytes) -> Bytes:
        """The seed. So that no one fault lets it in, check it again before anything is written."""
        self._tag, hidden = copied(closed).split(TAG_LENGTH, self._seed_length)
        seed = xor(self._kmac(b"e", self._tag, self._seed_length), hidden)
        self.check(seed, key_hash)
        return seed

    def check(self, seed: Bytes, key_hash: Bytes) -> None:
        wrong = unequal(self._kmac(b"t", key_hash + seed, TAG_LENGTH), self._tag)
        reason = "the result says whether the sealed key opens"
        stop_if(declassify(wrong, reason), Result.SEALED_KEY)
