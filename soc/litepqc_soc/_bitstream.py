"""Build our SoC for a board: `python -m litepqc_soc._bitstream BOARD`."""

import logging
from dataclasses import replace
from pathlib import Path

import click
from litex.soc.integration.common import get_mem_data

from litepqc._base import paths
from litepqc._base.errors import LitePQCError
from litepqc._build import programs
from litepqc._catalog import engines
from litepqc_soc import _boards, _core, _ecp5

NAME = "litepqc_soc"

engine_option = click.option(
    "--engine", default=engines.DEFAULT, show_default=True, help="The engine, by its name."
)


def folder_of(board_name: str, engine: str) -> Path:
    """Where the bitstream is built. An engine that does not exist is refused."""
    engines.shape_of(engine)
    suffix = "" if engine.lower() == engines.DEFAULT else f"-{engine}"
    return paths.build_dir() / f"{board_name}{suffix}".lower()


def board_soc(board: _boards.Board) -> _boards.BoardSoC:
    """The SoC for a board, with the boot ROM in it."""
    return _boards.BoardSoC(board, get_mem_data(str(programs.boot_rom()), endianness="little"))


@click.command()
@click.argument("board_name", metavar="BOARD")
@engine_option
@click.option("--seed", default=1, show_default=True, help="The placer's seed.")
@click.option(
    "--lanes",
    type=click.Choice([0, *_core.LANE_COUNTS]),
    help="Butterfly lanes, in place of the board's. 0 leaves the engine out.",
)
def main(board_name: str, engine: str, seed: int, lanes: int | None) -> None:
    """Write litepqc_soc.bit and report.json. Missed timing is an error.

    The folder is build/BOARD for the default engine, and build/BOARD-ENGINE for another.
    """
    logging.disable(logging.INFO)
    try:
        board = _boards.board_named(board_name, engine)
        folder = folder_of(board_name, engine)
        _ecp5.discard_results(folder, NAME)
        if lanes is not None:
            board = replace(board, sizes=(replace(board.size, lanes=lanes),))
        soc, clock_mhz = board_soc(board), board.size.clock_hz / 1e6
        report = _ecp5.build(
            soc.platform, soc, folder, NAME, clock_mhz, seed, **board.size.numbers()
        )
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
