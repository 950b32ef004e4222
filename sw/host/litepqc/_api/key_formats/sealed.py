"""Sealed keys: the C library's bytes, alone or in DER. See docs/reference/sealed-key-format.md."""

import hashlib

from cryptography.hazmat import asn1

from litepqc import _catalog
from litepqc._api.key_formats.parts import BadKey, Parts, scheme_of, sizes
from litepqc._catalog.sealed import SEALED_NAMES

LABEL = "LITEPQC SEALED PRIVATE KEY"
MAGIC = b"LPQS"
VERSION = 1

_NAME = "LitePQC sealed key"
_TITLE_LEN, _HEADER_LEN, _TAG_LEN = 8, 16, 32


@asn1.sequence
class _Named:
    """The bytes have a version and a checksum, but do not tell HashML-DSA from ML-DSA."""

    name: str
    algorithm: str
    key: bytes


def stored(scheme: str, body: bytes) -> bytes:
    """What the engine gives, behind the library's header."""
    title = MAGIC + bytes([VERSION, _catalog.find(scheme).entry["sealed"], 0, 0])
    return title + hashlib.shake_128(title + body).digest(_HEADER_LEN - _TITLE_LEN) + body


def decode_raw(data: bytes, algorithm: str | None) -> Parts:
    """Its algorithm is `algorithm`, if that has the keys that the header names."""
    if len(data) < _HEADER_LEN:
        raise BadKey("is a sealed key that is cut short")
    version, number = data[len(MAGIC) : len(MAGIC) + 2]
    if version > VERSION:
        raise BadKey(
            f"is a sealed key of version {version}, and this release reads up to "
            f"version {VERSION}; upgrade LitePQC"
        )
    if (scheme := SEALED_NAMES.get(number)) is None:
        raise BadKey("is a sealed key that is damaged, or of an algorithm that this release lacks")
    size, body = sizes(scheme), data[_HEADER_LEN:]
    if len(data) != (length := _HEADER_LEN + size.public + _TAG_LEN + size.seed):
        raise BadKey(
            f"is damaged: it has {len(data)} bytes, and a sealed key of {scheme} has {length}"
        )
    if data != stored(scheme, body):
        raise BadKey("is damaged: its checksum is wrong")
    name = algorithm if algorithm and scheme_of(algorithm) == scheme else scheme
    return Parts(name, body[: size.public], sealed=data)


def decode(der: bytes) -> Parts:
    named = asn1.decode_der(_Named, der)
    if named.name != _NAME:
        raise ValueError
    parts = decode_raw(named.key, named.algorithm)
    if parts.algorithm != named.algorithm:
        raise BadKey("is damaged: it names two algorithms")
    return parts


def encode(parts: Parts) -> bytes:
    assert parts.sealed is not None
    return asn1.encode_der(_Named(name=_NAME, algorithm=parts.algorithm, key=parts.sealed))
