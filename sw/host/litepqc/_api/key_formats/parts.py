"""What every format of key file reads and writes."""

from dataclasses import dataclass, field
from typing import NamedTuple

from litepqc import _catalog

PRE_HASH_PREFIX = "Hash"
"""HashML-DSA-44 has the keys of ML-DSA-44, and signs the message's SHA-512 digest with them."""


class BadKey(Exception):
    """Its text completes a sentence that starts with the file's name, and never quotes the file."""


def foreign(algorithm: str) -> BadKey:
    return BadKey(
        f"is a key for {algorithm}, which LitePQC does not have; `litepqc list` shows what it has"
    )


@dataclass(frozen=True, repr=False)
class Parts:
    """Whichever parts of a key a file holds, in the C library's encodings."""

    algorithm: str
    public: bytes | None = None
    seed: bytes | None = None
    expanded: bytes | None = None
    sealed: bytes | None = None
    """What one device takes in place of the seed and the expanded key."""
    from_certificate: bool = field(default=False, compare=False)

    @property
    def private(self) -> bool:
        return any(part is not None for part in (self.seed, self.expanded, self.sealed))

    @property
    def scheme(self) -> str:
        return scheme_of(self.algorithm)


def scheme_of(algorithm: str) -> str:
    """The name under which the C library serves a key's algorithm."""
    return algorithm.removeprefix(PRE_HASH_PREFIX)


class Sizes(NamedTuple):
    """Of each part, in bytes."""

    public: int
    seed: int
    expanded: int


def sizes(algorithm: str) -> Sizes:
    known = _catalog.find(scheme_of(algorithm)).sizes
    return Sizes(known["public_key"], known["seed"], known["secret_key"])
