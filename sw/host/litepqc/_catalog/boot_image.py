"""Signed firmware images in MCUboot's layout, to and from bytes: docs/reference/image-format.md."""

import hashlib
import re
import struct
from dataclasses import dataclass
from typing import NamedTuple, Self

from litepqc._base.errors import LitePQCError
from litepqc._catalog.algorithms import find
from litepqc._catalog.boot_rom import STACK_BYTES

MAGIC = (0x96F3B83D).to_bytes(4, "little")
LOAD_ADDRESS = 0x4000_0000
CONTEXT = b"LitePQC image"
"""The context string of an image's signature, and of no other."""
SIGNATURE_TYPES = {"ML-DSA-44": 0xA4, "ML-DSA-65": 0xA5, "ML-DSA-87": 0xA6}
"""MCUboot has no number for ML-DSA, so these are from its range for vendors."""

_HEADER = struct.Struct("<4sIHHIIBBHI4x")
HEADER_BYTES = _HEADER.size
_PAIR = struct.Struct("<HH")  # What starts a TLV, and what starts an area of them.
_RAM_LOAD = 0x20
_PROTECTED, _UNPROTECTED = 0x6908, 0x6907
_KEY_HASH, _SHA256, _RAM_BYTES, _SERVED = 0x01, 0x10, 0xA0, 0xA1
_HASH_BYTES = 32
_WORD = 4


class BadImage(LitePQCError):
    """The text goes on from the image's name, as in "is cut short"."""


class Version(NamedTuple):
    major: int = 0
    minor: int = 0
    revision: int = 0
    build: int = 0

    @classmethod
    def parse(cls, text: str) -> Self:
        number = "([0-9]{1,10})"
        if found := re.fullmatch(rf"{number}(?:\.{number}(?:\.{number})?)?(?:\+{number})?", text):
            version = cls(*map(int, found.groups("0")))
            if all(part < 1 << bits for part, bits in zip(version, (8, 8, 16, 32), strict=True)):
                return version
        raise LitePQCError(
            f"{text!r} is not a version such as 1.2.3 or 1.2.3+4, "
            "of which the highest is 255.255.65535+4294967295"
        )

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}.{self.revision}+{self.build}"


@dataclass(frozen=True)
class Signer:
    """What an image says of the key that signed it."""

    algorithm: str
    key_hash: bytes
    """SHA-256 of the public key in DER."""

    @property
    def signature_bytes(self) -> int:
        return int(find(self.algorithm).sizes["signature"])

    def announcement(self) -> bytes:
        """The bytes of the trailer between the image's hash and the signature itself."""
        signature = _PAIR.pack(SIGNATURE_TYPES[self.algorithm], self.signature_bytes)
        return _tlv(_KEY_HASH, self.key_hash) + signature

    def trailer(self, signed: bytes, signature: bytes) -> bytes:
        digest = _tlv(_SHA256, hashlib.sha256(signed).digest())
        return _area(_UNPROTECTED, digest + self.announcement() + signature)

    @property
    def trailer_bytes(self) -> int:
        return len(self.trailer(b"", bytes(self.signature_bytes)))


@dataclass(frozen=True)
class Policy:
    """What a boot ROM with a key demands of an image."""

    signer: Signer
    public_key: bytes
    least: Version


@dataclass(frozen=True, repr=False)  # A user's program may hold secrets.
class Firmware:
    payload: bytes
    ram_bytes: int
    """What it needs to run."""
    served: tuple[str, ...] = ()
    """As `Family.served`, if it is our firmware for the link."""


@dataclass(frozen=True, repr=False)
class Image:
    version: Version
    firmware: Firmware
    signer: Signer
    signed: bytes
    signature: bytes

    def to_bytes(self) -> bytes:
        return self.signed + self.signer.trailer(self.signed, self.signature)


def signed_part(firmware: Firmware, version: Version) -> bytes:
    """The header, the payload in whole words, and the protected TLVs."""
    payload = in_words(firmware.payload)
    tlvs = _tlv(_RAM_BYTES, firmware.ram_bytes.to_bytes(_WORD, "little"))
    if firmware.served:
        tlvs += _tlv(_SERVED, in_words(" ".join(firmware.served).encode()))
    protected = _area(_PROTECTED, tlvs)
    lengths = HEADER_BYTES, len(protected), len(payload)
    return _HEADER.pack(MAGIC, LOAD_ADDRESS, *lengths, _RAM_LOAD, *version) + payload + protected


def in_words(data: bytes) -> bytes:
    return data + bytes(-len(data) % _WORD)


def is_image(data: bytes) -> bool:
    return data.startswith(MAGIC)


def ram_needed(firmware: Firmware, signer: Signer) -> int:
    """To load it as a signed image, and to run it."""
    loaded = len(signed_part(firmware, Version())) + signer.trailer_bytes + STACK_BYTES
    return max(loaded, firmware.ram_bytes)


def payload_of(firmware: bytes) -> bytes:
    """What is in RAM when this firmware starts, whether it is signed or not."""
    return parse(firmware).firmware.payload if is_image(firmware) else firmware


def parse(data: bytes) -> Image:
    """It checks the layout and the hash, and not the signature."""
    if not is_image(data):
        raise BadImage("is not a signed image")
    if len(data) < HEADER_BYTES:
        raise BadImage("is cut short")
    _, address, start, protected_bytes, payload_bytes, flags, *version = _HEADER.unpack_from(data)
    aligned = payload_bytes % _WORD == protected_bytes % _WORD == 0
    if (address, start, flags) != (LOAD_ADDRESS, HEADER_BYTES, _RAM_LOAD) or not aligned:
        raise BadImage("has a damaged header, or is not for LitePQC's SoC")
    protected, signed_bytes = _read_area(data, start + payload_bytes, _PROTECTED)
    ram_bytes = dict(protected).get(_RAM_BYTES, b"")
    if signed_bytes != start + payload_bytes + protected_bytes or len(ram_bytes) != _WORD:
        raise BadImage("has a damaged trailer")
    trailer, end = _read_area(data, signed_bytes, _UNPROTECTED)
    if end != len(data):
        raise BadImage("has more bytes after its end")
    signer = _signer_in(trailer)
    signed, signature = data[:signed_bytes], trailer[-1][1]
    if signed + signer.trailer(signed, signature) != data:
        raise BadImage("is damaged: its contents do not match its hash")
    payload = data[start : start + payload_bytes]
    served = re.findall(r"[!-~]+", dict(protected).get(_SERVED, b"").decode("latin-1"))
    firmware = Firmware(payload, int.from_bytes(ram_bytes, "little"), tuple(served))
    return Image(Version(*version), firmware, signer, signed, signature)


def _signer_in(trailer: list[tuple[int, bytes]]) -> Signer:
    shape = [(kind, len(value)) for kind, value in trailer]
    for algorithm, kind in SIGNATURE_TYPES.items():
        signature = kind, find(algorithm).sizes["signature"]
        if shape == [(_SHA256, _HASH_BYTES), (_KEY_HASH, _HASH_BYTES), signature]:
            return Signer(algorithm, trailer[1][1])
    raise BadImage("has a damaged trailer, or one without an ML-DSA signature")


def _tlv(kind: int, value: bytes) -> bytes:
    return _PAIR.pack(kind, len(value)) + value


def _area(magic: int, tlvs: bytes) -> bytes:
    return _PAIR.pack(magic, _PAIR.size + len(tlvs)) + tlvs


def _read_area(data: bytes, start: int, magic: int) -> tuple[list[tuple[int, bytes]], int]:
    """Its TLVs, and where it ends."""
    if start + _PAIR.size > len(data):
        raise BadImage("is cut short")
    found, length = _PAIR.unpack_from(data, start)
    if found != magic:
        raise BadImage("has a damaged trailer")
    if (end := start + length) > len(data):
        raise BadImage("is cut short")
    tlvs, at = [], start + _PAIR.size
    while at + _PAIR.size <= end:
        kind, length = _PAIR.unpack_from(data, at)
        at += _PAIR.size + length
        tlvs.append((kind, data[at - length : at]))
    if at != end:
        raise BadImage("has a damaged trailer")
    return tlvs, end
