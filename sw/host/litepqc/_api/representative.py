"""mu, the hash that a scheme signs in place of the message. The host computes it.

A target gets only that hash, whatever the message's size: a UART would take hours over 1 GiB.
"""

import hashlib
from collections.abc import Callable, Iterable
from typing import Protocol

from litepqc import _catalog
from litepqc._base.errors import LitePQCError

_PIECE = 2**20
_DRAWN_LEN = 32


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


Message = bytes | bytearray | memoryview | Readable


def mu(algorithm: str, public_key: bytes, context: bytes, message: Message, length: int) -> bytes:
    if algorithm.startswith("ML-DSA-"):
        # FIPS 204: line 10 of Algorithm 2, and line 6 of Algorithm 7.
        tr = hashlib.shake_256(public_key).digest(64)
        sponge = hashlib.shake_256(tr + bytes([0, len(context)]) + context)
    else:
        sponge = getattr(hashlib, _catalog.find(algorithm).entry["mu_hash"])()
    _feed(sponge.update, message)
    return sponge.digest(length)


def salt_len(algorithm: str) -> int:
    """It is 0 for most, and the salts below are then empty."""
    return int(_catalog.find(algorithm).sizes.get("salt", 0))


def new_salt(algorithm: str, random: bytes | None) -> bytes:
    """The library's, from the bytes that it would draw. None is deterministic signing."""
    drawn = bytes(_DRAWN_LEN) if random is None else random[:_DRAWN_LEN]
    if salt_len(algorithm) and len(drawn) < _DRAWN_LEN:
        raise LitePQCError(f"signing needs {_DRAWN_LEN} random bytes")
    return hashlib.shake_256(drawn).digest(salt_len(algorithm))


def salt_in(algorithm: str, signature: bytes) -> bytes:
    """A signature that is too short gets zeros, and fails by its length."""
    return signature[1 : 1 + salt_len(algorithm)].ljust(salt_len(algorithm), b"\0")


def salted(algorithm: str, salt: bytes, parts: Iterable[Message]) -> bytes:
    """LPQC_INPUT_SALTED, which stands for mu where the message is hashed behind a salt."""
    sponge = hashlib.shake_256(salt)
    for part in parts:
        _feed(sponge.update, part)
    return salt + sponge.digest(_catalog.find(algorithm).sizes["salted"] - len(salt))


def pre_hash(message: Message) -> bytes:
    """What HashML-DSA signs. The identifiers of its keys name SHA-512."""
    digest = hashlib.sha512()
    _feed(digest.update, message)
    return digest.digest()


def _feed(update: Callable[[bytes | bytearray | memoryview], None], message: Message) -> None:
    if isinstance(message, bytes | bytearray | memoryview):
        update(message)
    elif hasattr(message, "read"):
        # None, from a non-blocking file, is not the end.
        while (piece := message.read(_PIECE)) != b"":
            if piece is None:
                raise LitePQCError("the message's file is non-blocking, and has no bytes ready")
            if isinstance(piece, str):
                raise TypeError("the message's file must be opened in binary mode")
            update(piece)
    else:
        raise TypeError(f"a message is bytes or a binary file, not {type(message).__name__}")
