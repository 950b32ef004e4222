"""A bitstream's boot key: its options, its record in report.json, and what its ROM would start."""

from collections.abc import Callable, Mapping

import click

from litepqc._api import boot_images
from litepqc._api.keys import PublicKey
from litepqc._base import files
from litepqc._base.errors import LitePQCError
from litepqc._catalog import boot_image
from litepqc._catalog.boot_image import Firmware, Policy, Version


def options(command: Callable[..., None]) -> Callable[..., None]:
    key = click.option(
        "--boot-key", metavar="FILE", help="The public key that the ROM verifies firmware with."
    )
    version = click.option("--min-version", help="The least version that the ROM starts.")
    return key(version(command))


def named(key: str | None, version: str | None) -> Policy | None:
    if key is None:
        if version is not None:
            raise LitePQCError("MIN_VERSION needs BOOT_KEY, since only a signed version counts.")
        return None
    if not key:
        raise LitePQCError("BOOT_KEY is empty. Name a public key, or leave it out.")
    least = None if version is None else Version.parse(version)
    return boot_images.policy_in(files.at_home(key), least)


def details(policy: Policy) -> dict[str, str]:
    pem = boot_images.key_of(policy).to_bytes().decode()
    return {"boot_key": pem, "min_version": str(policy.least)}


def reported(report: Mapping[str, str]) -> Policy | None:
    if "boot_key" not in report:
        return None
    key = PublicKey.from_bytes(report["boot_key"].encode())
    return boot_images.policy_of(key, Version.parse(report["min_version"]))


def check_built(built: Policy | None, key: str | None, version: str | None) -> None:
    """Given only to `make load` or `make flash`, these would only seem to lock a board."""
    asked = named(key, version)
    if asked is None:
        return
    if not built or built.signer != asked.signer or built.least < asked.least:
        raise LitePQCError(
            "The bitstream was not built with this BOOT_KEY and MIN_VERSION. "
            "Give them to `make bitstream`."
        )


def ram_to_start(firmware: Firmware, name: str, policy: Policy | None) -> int:
    """The bytes of RAM that it needs. Firmware that the ROM would refuse is an error."""
    if boot_image.is_image(firmware.payload):
        image = boot_images.parse(firmware.payload, name)
        if policy:
            boot_images.judge(image, policy, name)
        return boot_image.ram_needed(image.firmware, image.signer)
    if policy:
        raise LitePQCError(
            f"The bitstream has a boot key, so it would not start {name}, which is not signed. "
            "Sign it with `litepqc image sign`, and give the result as FIRMWARE."
        )
    return firmware.ram_bytes
