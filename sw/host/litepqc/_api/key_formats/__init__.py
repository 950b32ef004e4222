"""Key files to their parts and back. Nothing here checks the mathematics of a key."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from cryptography.hazmat import asn1

from litepqc._api.key_formats import certificates, pem, raw, research, sealed, standard
from litepqc._api.key_formats.parts import BadKey, Parts, foreign

Encoding = Literal["pem", "der", "raw"]
Sort = Literal["private", "public", "either"]

_SEQUENCE, _INTEGER, _BITS, _OCTETS, _TEXT = b"\x30", b"\x02", b"\x03", b"\x04", b"\x0c"
_ENCRYPTED, _CERTIFICATE = (_SEQUENCE, _OCTETS), (_SEQUENCE, _SEQUENCE, _BITS)
# A long length, or that of a seed in PKCS#8.
_DER_STARTS = tuple(_SEQUENCE + bytes([length]) for length in b"\x81\x82\x83\x32\x34\x52\x54")
_SSH_STARTS = (b"ssh-", b"ecdsa-", b"---- BEGIN SSH2", b"PuTTY-")
_MOST_COPIES = 8
"""Of one key in different forms. Each must be opened to see that it is the same."""

_PRIVATE = "is a private key, where a public key is needed; `litepqc pubkey` writes that"
_PUBLIC = "is a public key, where a private key is needed"


def is_standard(algorithm: str) -> bool:
    return algorithm in standard.OIDS


def encode(parts: Parts, encoding: Encoding, password: bytes | None = None) -> bytes:
    if encoding == "raw":
        return raw.encode(parts)
    label = "PRIVATE KEY" if parts.private else "PUBLIC KEY"
    if parts.sealed is not None:
        label, der = sealed.LABEL, sealed.encode(parts)
    elif is_standard(parts.algorithm):
        label, der = f"ENCRYPTED {label}" if password else label, standard.encode(parts, password)
    else:
        label, der = f"LITEPQC {label}", research.encode(parts)
    return pem.encode(label, der) if encoding == "pem" else der


def decode(
    data: bytes, sort: Sort, algorithm: str | None, password: Callable[[], bytes]
) -> list[Parts]:
    """The keys of the wanted sort in a file, of which there is at least one.

    `algorithm` lets it be a raw key. `password` is called only for an encrypted key.
    """
    blocks = [] if _is_der(data) else pem.blocks(data)
    if blocks:
        found = _from_pem(blocks, sort, password)
    elif data.startswith(sealed.MAGIC):
        found = [sealed.decode_raw(data, algorithm)]
    # A seed may be DER by chance, and a certificate may be as long as a raw key.
    elif algorithm and _shape(data) != _CERTIFICATE and (keys := raw.decode(data, algorithm)):
        found = keys
    elif _is_der(data):
        found = [_from_der(data, sort, password)]
    else:
        raise _why_no_key(data, algorithm)
    wanted = [parts for parts in found if sort == "either" or parts.private == (sort == "private")]
    if not wanted:
        raise BadKey(_PUBLIC if sort == "private" else _PRIVATE)
    return wanted


def several_keys(count: int) -> BadKey:
    return BadKey(f"holds {count} keys; give a file that holds one")


def _why_no_key(data: bytes, algorithm: str | None) -> BadKey:
    if not data.strip():
        return BadKey("is empty")
    if data.startswith(_SSH_STARTS):
        return foreign("SSH")
    if data.startswith(_DER_STARTS):
        cause = "starts as DER, but is cut short or has bytes after its end"
    elif algorithm:
        return raw.wrong_length(data, algorithm)
    else:
        cause = "is not DER, and has no -----BEGIN line of PEM"
    hint = "; if it is a raw key, give --algorithm (algorithm= in Python)"
    return BadKey(cause if algorithm else cause + hint)


def _from_pem(blocks: list[pem.Block], sort: Sort, password: Callable[[], bytes]) -> list[Parts]:
    """A file may hold a key beside its other half, its certificates and copies of itself."""
    private, public, certified = (
        [block for block in blocks if block.label.endswith(ending)]
        for ending in ("PRIVATE KEY", "PUBLIC KEY", "CERTIFICATE")
    )
    chosen = (
        (public or certified or private) if sort == "public" else private or public or certified
    )
    if not chosen:
        raise BadKey(f"holds PEM of the type {blocks[0].label}, not a key or a certificate")
    if chosen is certified:
        holders = certificates.holders(certificates.decode(block.der()) for block in chosen)
        ders = list(dict.fromkeys(holder.public_key for holder in holders))
    else:
        ders = list(dict.fromkeys(map(_key_der, chosen)))
    if len(ders) > _MOST_COPIES:
        raise several_keys(len(ders))
    try:
        found = [_from_der(der, sort, password) for der in ders]
    except BadKey as error:
        if len(ders) == 1:
            raise
        raise BadKey(f"holds {len(ders)} keys, of which one {error}") from None
    return [replace(parts, from_certificate=chosen is certified) for parts in found]


def _key_der(block: pem.Block) -> bytes:
    first, *_ = block.label.split()
    if first not in ("PRIVATE", "PUBLIC", "ENCRYPTED", "LITEPQC"):
        raise foreign(first)
    return block.der()


def _shape(der: bytes) -> tuple[bytes, ...]:
    """The tags of a sequence's members, or none if this is no sequence."""
    try:
        return tuple(member.tag_bytes for member in asn1.decode_der(list[asn1.TLV], der))
    except ValueError:
        return ()


def _is_der(data: bytes) -> bool:
    return bool(_shape(data))


def _from_der(der: bytes, sort: Sort, password: Callable[[], bytes]) -> Parts:
    shape = _shape(der)
    if shape == _ENCRYPTED:
        if sort == "public":
            raise BadKey(_PRIVATE)
        return standard.decrypt_private(der, password())
    try:
        if shape[:2] == (_TEXT, _INTEGER):
            return research.decode(der)
        if shape[:2] == (_TEXT, _TEXT):
            return sealed.decode(der)
        if shape[:3] == (_INTEGER, _SEQUENCE, _OCTETS):
            return standard.decode_private(der)
        if shape == (_SEQUENCE, _BITS):
            return standard.decode_public(der)
        if shape == _CERTIFICATE:
            key = certificates.decode(der).public_key
            return replace(standard.decode_public(key), from_certificate=True)
    except ValueError:
        shape = ()
    if not shape:
        raise BadKey("is damaged: its DER is not that of a key")
    if shape[:2] == (_INTEGER, _SEQUENCE):
        raise BadKey(
            "is a PKCS#12 bundle, which LitePQC does not read; "
            "have the program that made it export PEM"
        )
    if shape[:2] == (_INTEGER, _OCTETS):
        raise foreign("EC")
    if set(shape) == {_INTEGER} and len(shape) > 1:
        raise foreign("RSA or DSA")
    raise BadKey("is DER, but not a key or a certificate")
