"""A key, and the images that a ROM with it must refuse."""

import hashlib
import struct
from functools import cache
from typing import NamedTuple

import litepqc
from litepqc._api import boot_images
from litepqc._catalog import boot_image
from litepqc._catalog.boot_image import Firmware, Policy, Version

LEAST = Version(1, 2, 3, 4)
_PAYLOAD_LEN_AT = 12


class Forgery(NamedTuple):
    image: bytes
    reason: str
    """What the ROM says of it."""


@cache
def key(algorithm: str = "ML-DSA-44", owner: str = "vendor") -> litepqc.PrivateKey:
    """Anybody can make this key again, so it is only for measurements and tests."""
    return litepqc.keygen(algorithm, seed=hashlib.sha256(owner.encode()).digest())


def policy(algorithm: str = "ML-DSA-44") -> Policy:
    return boot_images.policy_of(key(algorithm).public_key, LEAST)


def signed(
    payload: bytes,
    version: Version = LEAST,
    by: litepqc.PrivateKey | None = None,
    context: bytes = boot_image.CONTEXT,
) -> bytes:
    """The same bytes each time, so that the counts can be reproduced."""
    by = by or key()
    part = boot_image.signed_part(Firmware(payload, len(payload)), version)
    signature = litepqc.sign(by, part, context=context, deterministic=True)
    return part + boot_images.signer_of(by.public_key).trailer(part, signature)


def forgeries(payload: bytes) -> dict[str, Forgery]:
    """The hashes in their trailers are right, as an attacker can compute those."""
    good, signer = signed(payload), policy().signer
    old = LEAST._replace(revision=2, build=9)

    def with_signature_of(image: bytes, payload: bytes = payload) -> Forgery:
        part = boot_image.signed_part(Firmware(payload, len(payload)), LEAST)
        forged = part + signer.trailer(part, image[-signer.signature_bytes :])
        return Forgery(forged, "its signature is not valid")

    stranger = signed(payload, by=key(owner="stranger"))
    wrapping = bytearray(good)
    struct.pack_into("<I", wrapping, _PAYLOAD_LEN_AT, (1 << 32) - 12)
    malformed, too_old = "it is cut short or malformed", "its version is too old"
    return {
        "A changed payload": with_signature_of(good, payload[:-1] + bytes([payload[-1] ^ 1])),
        "Another key": Forgery(stranger, "another key signed it"),
        "Another key, under our key's name": with_signature_of(stranger),
        "Our signature of a file": with_signature_of(signed(payload, context=b"")),
        "An old revision": Forgery(signed(payload, old), too_old),
        "An old build": Forgery(signed(payload, LEAST._replace(build=3)), too_old),
        "An old image with a raised version": with_signature_of(signed(payload, old)),
        "Cut short": Forgery(good[:-100], malformed),
        "A length that wraps": Forgery(bytes(wrapping), malformed),
        "Unsigned": Forgery(payload, "it is not signed"),
    }
