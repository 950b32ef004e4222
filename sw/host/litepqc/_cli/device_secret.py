"""The command that makes a device's secret, and tells secrets apart."""

import click

from litepqc._base import device_secrets, paths


@click.group("device-secret")
def device_secret() -> None:
    """Make the secret of a device that seals keys, or show its fingerprint."""


@device_secret.command()
@click.argument("file")
def new(file: str) -> None:
    """Write a secret for one new device to FILE, which must not exist.

    Give FILE to `make bitstream` as DEVICE_SECRET, or to a command as --device-secret. Keep a copy:
    without it, no later bitstream opens the device's sealed keys.
    """
    _show(device_secrets.make(file))


@device_secret.command()
@click.argument("file", required=False)
def show(file: str | None) -> None:
    """Check FILE, and print its fingerprint. Without FILE, list the secrets that are kept for you.

    The secret itself is never printed.
    """
    if file is not None:
        _show(file)
        return
    if not (kept := paths.kept_secrets()):
        click.echo(f"No device secret is kept in {paths.secrets_dir()} yet.", err=True)
    for path in kept:
        _show(path)


def _show(name: device_secrets.Name) -> None:
    fingerprint = device_secrets.fingerprint(device_secrets.read(name))
    device_secrets.warn_if_exposed(path := device_secrets.path_of(name))
    click.echo(f"{fingerprint}  {click.format_filename(path)}")


COMMANDS = (device_secret,)
