"""Signing firmware images, and judging them as a boot ROM with a key does."""

import hashlib
from pathlib import Path

from litepqc._api.keys import FileName, PrivateKey, PublicKey
from litepqc._api.session import InvalidSignature, Session, sign, verify
from litepqc._base import files
from litepqc._base.errors import LitePQCError
from litepqc._catalog import boot_image
from litepqc._catalog.boot_image import BadImage, Firmware, Image, Policy, Signer, Version
from litepqc._catalog.boot_rom import MOST_RAM_BYTES


def signer_of(key: PublicKey) -> Signer:
    if key.algorithm not in boot_image.SIGNATURE_TYPES:
        raise LitePQCError(
            f"the key is one of {key.algorithm}, and images are signed with "
            + " or ".join(boot_image.SIGNATURE_TYPES)
        )
    return Signer(key.algorithm, hashlib.sha256(key.to_bytes("der")).digest())


def policy_of(key: PublicKey, least: Version | None = None) -> Policy:
    return Policy(signer_of(key), key.to_bytes("raw"), least or Version())


def policy_in(path: FileName, least: Version | None = None) -> Policy:
    """With the public key in this file."""
    return policy_of(PublicKey.load(path), least)


def key_of(policy: Policy) -> PublicKey:
    return PublicKey.from_bytes(policy.public_key, algorithm=policy.signer.algorithm)


def signed_image(
    key: PrivateKey, firmware: Firmware, version: Version, *, on: str | Session = "host"
) -> bytes:
    signer = signer_of(key.public_key)
    if (needed := boot_image.ram_needed(firmware, signer)) > MOST_RAM_BYTES:
        raise LitePQCError(
            f"the image would need {needed} bytes of RAM, and no SoC has more than {MOST_RAM_BYTES}"
        )
    signed = boot_image.signed_part(firmware, version)
    signature = sign(key, signed, context=boot_image.CONTEXT, on=on)
    return signed + signer.trailer(signed, signature)


def read(path: Path) -> Image:
    return parse(files.read(path, "an image"), path)


def parse(data: bytes, name: object) -> Image:
    try:
        return boot_image.parse(data)
    except BadImage as error:
        raise LitePQCError(f"{name} {error}") from None


def judge(image: Image, policy: Policy, name: object) -> None:
    """Return if a ROM with this policy would start the image that is called `name`."""
    if image.signer != policy.signer:
        raise LitePQCError(f"{name} was signed by another key")
    try:
        verify(key_of(policy), image.signature, image.signed, context=boot_image.CONTEXT)
    except InvalidSignature:
        raise LitePQCError(f"the signature of {name} is not valid") from None
    if image.version < policy.least:
        raise LitePQCError(f"{name} has version {image.version}, and the least is {policy.least}")
