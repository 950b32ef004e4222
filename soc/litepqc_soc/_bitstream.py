"""Build our SoC for a board: `python -m litepqc_soc._bitstream BOARD`."""

import logging
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from litex.soc.integration.common import get_mem_data

from litepqc._base import device_secrets, paths
from litepqc._base.errors import LitePQCError
from litepqc._build import programs
from litepqc._build.boot_key import check_engine
from litepqc._catalog import engines
from litepqc._catalog.boot_image import Policy
from litepqc_soc import _boards, _boot_key, _core, _ecp5, _secret
from litepqc_soc._soc import Size

NAME = "litepqc_soc"
FINGERPRINT = "device_fingerprint"
"""The key in report.json that says whose secret the bitstream holds."""

engine_option = click.option(
    "--engine", default=engines.DEFAULT, show_default=True, help="The engine, by its name."
)
secret_option = click.option(
    "--device-secret",
    "secret_file",
    metavar="FILE",
    help="The secret of the one device that the bitstream is for.  "
    "[default: the one that is kept for BOARD, if the engine seals keys]",
)


def folder_of(board_name: str, engine: str) -> Path:
    """Where the bitstream is built. An engine that does not exist is refused."""
    engines.shape_of(engine)
    suffix = "" if engine.lower() == engines.DEFAULT else f"-{engine}"
    return paths.build_dir() / f"{board_name}{suffix}".lower()


def board_soc(
    board: _boards.Board, secret: bytes | None = None, policy: Policy | None = None
) -> _boards.BoardSoC:
    """The SoC for a board, with the boot ROM in it."""
    rom = get_mem_data(str(programs.boot_rom(policy)), endianness="little")
    return _boards.BoardSoC(board, rom, secret)


def _secret_of(board_name: str, size: Size, named: str | None) -> bytes | None:
    """It is safely saved before anything is built. The user is told which device this is."""
    if named is not None:
        engines.require_sealing(size.engine)
        if size.lanes == 0:
            raise LitePQCError("A SoC with no engine takes no device secret.")
        device_secrets.refuse_disposable(path := device_secrets.path_of(named))
        secret = device_secrets.read(path)
        device_secrets.warn_if_exposed(path)
    elif engines.seals(size.engine) and size.lanes != 0:
        secret = device_secrets.read(path := device_secrets.kept(board_name))
    else:
        return None
    click.echo(
        f"Building for the device {device_secrets.fingerprint(secret)}, whose secret is {path}.\n"
        "Load this bitstream into that one board only. For each other board, run "
        "`litepqc device-secret new FILE`, and build with DEVICE_SECRET=FILE.",
        err=True,
    )
    return secret


@click.command()
@click.argument("board_name", metavar="BOARD")
@engine_option
@secret_option
@_boot_key.options
@click.option("--seed", default=1, show_default=True, help="The placer's seed.")
@click.option(
    "--lanes",
    type=click.Choice([0, *_core.LANE_COUNTS]),
    help="Butterfly lanes, in place of the board's. 0 leaves the engine out.",
)
def main(
    board_name: str,
    engine: str,
    secret_file: str | None,
    boot_key: str | None,
    min_version: str | None,
    seed: int,
    lanes: int | None,
) -> None:
    """Write litepqc_soc.bit and report.json. Missed timing is an error.

    The folder is build/BOARD for the default engine, and build/BOARD-ENGINE for another.
    """
    logging.disable(logging.INFO)
    try:
        board = _boards.board_named(board_name, engine)
        folder = folder_of(board_name, engine)
        if lanes is not None:
            board = replace(board, sizes=(replace(board.size, lanes=lanes),))
        if policy := _boot_key.named(boot_key, min_version):
            check_engine(policy, board.size.shape)
            board = board.with_boot_key()
        secret = _secret_of(board_name, board.size, secret_file)
        _ecp5.discard_results(folder, NAME)
        details: dict[str, Any] = board.size.numbers()
        if policy:
            details |= _boot_key.details(policy)
        if secret:
            details[FINGERPRINT] = device_secrets.fingerprint(secret)
            # A tool that writes into an earlier build's file would leave that as open as it was.
            for stale in folder.glob(f"{NAME}.*"):
                stale.unlink()
        soc, clock_mhz = board_soc(board, secret, policy), board.size.clock_hz / 1e6
        with _secret.private_folder(folder) if secret else nullcontext():
            report = _ecp5.build(soc.platform, soc, folder, NAME, clock_mhz, seed, **details)
    except LitePQCError as error:
        raise click.ClickException(str(error)) from error
    click.echo(
        f"{folder / NAME}.bit: {report['fmax_mhz']} MHz reached, {report['clock_mhz']:g} needed; "
        + ", ".join(
            f"{report[name]} of {most} {name}" for name, most in report["available"].items()
        )
    )


if __name__ == "__main__":
    main()
