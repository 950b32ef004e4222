"""The `litepqc` command. Each subcommand imports what it needs, so the others start quickly."""

import errno
import os
import sys
from typing import Any

import click

from litepqc._base.errors import LitePQCError
from litepqc._base.files import AlreadyExists
from litepqc._cli import chat, device_secret, doctor, group, image, keys, leakage, measure, programs

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Command(click.Group):
    """Ends with one line, and no traceback, for whatever is not a fault of ours."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except AlreadyExists as error:
            raise click.ClickException(error.for_command()) from error
        except LitePQCError as error:
            raise click.ClickException(str(error)) from error

    def main(self, *args: Any, **options: Any) -> Any:
        # Here, since --help and --version print before `invoke`.
        try:
            return super().main(*args, **options)
        except OSError as error:
            _drop_unwritten_output()
            if error.errno in _NO_ROOM:
                cause = f"cannot write {error.filename or 'the output'}: {error.strerror}"
            else:
                cause = str(error)
            click.ClickException(cause).show()
            sys.exit(1)


def _drop_unwritten_output() -> None:
    """Python would try it again as it exits, and report that in its own words."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(cls=Command, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="litepqc")
def main() -> None:
    """Post-quantum cryptography on a RISC-V SoC, with its engine and without, or a Cortex-M4."""


for _module in (chat, device_secret, doctor, group, image, keys, leakage, measure, programs):
    for _command in _module.COMMANDS:
        main.add_command(_command)
