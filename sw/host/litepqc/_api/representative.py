"""mu, the hash that a scheme signs in place of the message. The host computes it.

A target gets at most 64 bytes, whatever the message's size: a UART would take hours over 1 GiB.
"""

import hashlib
from collections.abc import Callable
from typing import Protocol

from litepqc import _catalog
from litepqc._base.errors import LitePQCError

_PIECE = 2**20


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
