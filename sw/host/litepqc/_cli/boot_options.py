"""The options that lock the simulated SoC with a boot key, and name the signed image to load."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import wraps
from pathlib import Path
from typing import Any

import click

from litepqc._base import files
from litepqc._base.errors import LitePQCError
from litepqc._catalog.boot_image import Version
from litepqc._device import secure_boot

_FILE = click.Path(readable=False, path_type=Path)


class VersionNumber(click.ParamType[Version]):
    name = "version"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> Version:
        try:
            return Version.parse(value)
        except LitePQCError as error:
            self.fail(str(error), param, ctx)


image_option = click.option(
    "--image",
    "images",
    multiple=True,
    type=_FILE,
    metavar="FILE",
    help="The signed firmware for `soc`, in place of the one that would be built. May be repeated.",
)


def boot_options(handler: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, whose values `secure_boot.chosen` gives while the command runs."""

    @click.option(
        "--boot-key",
        type=_FILE,
        metavar="FILE",
        help="A public key: the simulated `soc` runs only firmware that it verifies.",
    )
    @click.option("--min-version", type=VersionNumber(), help="With --boot-key, refuse older ones.")
    @image_option
    @wraps(handler)
    def booted(
        boot_key: Path | None, min_version: Version | None, images: Sequence[Path], **others: Any
    ) -> None:
        if min_version is not None and boot_key is None:
            raise click.UsageError("--min-version needs --boot-key")
        inputs = [boot_key, *images] if boot_key else images
        with booting(boot_key, min_version, images), files.in_use(inputs):
            handler(**others)

    return booted


def booting(
    key: Path | None = None, least: Version | None = None, images: Sequence[Path] = ()
) -> AbstractContextManager[None]:
    if key is None and not images:
        return nullcontext()
    from litepqc._api import boot_images

    policy = boot_images.policy_in(key, least) if key else None
    signed = tuple(boot_images.read(image).to_bytes() for image in images)
    return secure_boot.booting(secure_boot.Boot(policy, signed))
