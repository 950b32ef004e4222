"""The commands that sign firmware for secure boot, and inspect the result."""

from pathlib import Path

import click

import litepqc
from litepqc._base import files
from litepqc._base.errors import LitePQCError
from litepqc._catalog import Algorithm, boot_image, find
from litepqc._catalog.boot_image import Version
from litepqc._cli.boot_options import VersionNumber
from litepqc._cli.key_options import File, KeyReader, place_for, reads_keys
from litepqc._cli.options import AlgorithmName, Place, force_option, on


@click.group()
def image() -> None:
    """Sign firmware for a SoC with a boot key, or inspect a signed image."""


@image.command()
@click.argument("firmware")
@click.option("--key", type=File(), required=True, help="A private key of ML-DSA.")
@click.option("--version", type=VersionNumber(), required=True, help="Such as 1.2.3 or 1.2.3+4.")
@click.option("--out", type=File(), required=True, help="Where to write the signed image.")
@click.option(
    "--sealed-firmware", is_flag=True, help="Take the firmware for the algorithm's sealed keys."
)
@click.option("--signature", type=AlgorithmName(), help="For a group's protocol: how members sign.")
@click.option("--engine-only", is_flag=True, help="Build the program without the software.")
@reads_keys(private=True)
@force_option
@on("host", random=True)
def sign(
    firmware: str,
    key: Path,
    version: Version,
    out: Path,
    sealed_firmware: bool,
    signature: Algorithm | None,
    engine_only: bool,
    reader: KeyReader,
    force: bool,
    place: Place,
) -> None:
    """Sign FIRMWARE, so that a boot ROM with the public key starts it.

    FIRMWARE is an algorithm, for our firmware that serves it, or a program (.c), or a file with the
    contents of main RAM.
    """
    from litepqc._api import boot_images
    from litepqc._build import stored

    is_file = stored.names_file(firmware)
    if sealed_firmware and is_file:
        raise click.UsageError("--sealed-firmware needs an algorithm, not a file")
    if signature and (is_file or find(firmware).kind != "group"):
        raise click.UsageError("--signature needs the protocol of a group, such as GAKE-KEM")
    if engine_only and not firmware.endswith(".c"):
        raise click.UsageError("--engine-only needs a program, whose name ends in .c")
    output = files.Output(out, secret=True)  # A user's program may hold secrets.
    files.check([output], [key, *reader.inputs, *[Path(firmware)] * is_file], force=force)
    private = reader.private(key)
    if is_file and Path(firmware).exists() and key.samefile(firmware):
        raise LitePQCError(f"{firmware} is the private key, which an image would give away")
    boot_images.signer_of(private.public_key)  # A key of another kind fails before the build.
    built = stored.built(
        firmware,
        engine_only=engine_only,
        sealed=sealed_firmware,
        signature=signature.name if signature else None,
    )
    if boot_image.is_image(built.payload):
        raise LitePQCError(f"{firmware} is signed already; sign the firmware that it was made from")
    with litepqc.Session._around(place_for(place, private.sealed).open()) as session:
        signed = boot_images.signed_image(private, built, version, on=session)
    files.write({output: signed}, force=force)


@image.command()
@click.argument("file", type=File())
@click.option("--pub", type=File(), help="Verify the image with this public key.")
@click.option("--min-version", type=VersionNumber(), help="With --pub, refuse an older image.")
@reads_keys(private=False)
def inspect(file: Path, pub: Path | None, min_version: Version | None, reader: KeyReader) -> None:
    """Show what the signed image FILE holds.

    With --pub, status 0 means that a boot ROM with this key would start it. Without, status 0 means
    only that it is well formed.
    """
    from litepqc._api import boot_images

    if min_version is not None and pub is None:
        raise click.UsageError("--min-version needs --pub, since only a signed version counts")
    found = boot_images.read(file)
    if pub is not None:
        boot_images.judge(found, boot_images.policy_of(reader.public(pub), min_version), file)
    facts = {
        "Version": found.version,
        "Payload": f"{len(found.firmware.payload)} bytes",
        "RAM needed": f"{boot_image.ram_needed(found.firmware, found.signer)} bytes",
        "Serves": " ".join(found.firmware.served) or "no requests over the link",
        "Algorithm": found.signer.algorithm,
        "Key hash": found.signer.key_hash.hex(),
        "Signature": "valid" if pub else "not checked; --pub checks it",
    }
    for name, value in facts.items():
        click.echo(f"{name + ':':12}{value}")


COMMANDS = (image,)
