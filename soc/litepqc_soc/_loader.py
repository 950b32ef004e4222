"""Put a built SoC on its board: `python -m litepqc_soc._loader load|flash BOARD`."""

import json
import subprocess
from typing import Any

import click

from litepqc import _catalog
from litepqc._base import device_secrets, files
from litepqc._base.errors import LitePQCError
from litepqc._build import stored, toolchain
from litepqc._catalog import boot_image, boot_rom, engines
from litepqc._catalog.boot_image import Policy
from litepqc_soc import _boards, _boot_key
from litepqc_soc._bitstream import FINGERPRINT, NAME, engine_option, folder_of, secret_option


def _record(name: str, board: _boards.Board, policy: Policy | None) -> bytes:
    if board.engine_only and not stored.names_file(name):
        _catalog.find(name)
        raise LitePQCError(
            f"The board has too little RAM for the link's firmware for {name}. Store a program "
            "of your own with FIRMWARE=PROGRAM.c, or use `make load` and "
            "`litepqc run --engine-only --port`."
        )
    firmware = stored.built(files.at_home(name), engine_only=board.engine_only)
    ram_bytes = (board.with_boot_key() if policy else board).size.ram_bytes
    if (needed := _boot_key.ram_to_start(firmware, name, policy)) > ram_bytes:
        raise LitePQCError(f"{name} needs {needed} bytes of RAM, and the board has {ram_bytes}.")
    if policy is None and boot_image.is_image(firmware.payload):
        click.echo(
            f"Warning: the bitstream has no boot key, so the board will not check {name}, and "
            "starts any firmware. `make bitstream BOOT_KEY=FILE` gives it one.",
            err=True,
        )
    return boot_rom.flash_record(firmware.payload)


def _report(board_name: str, engine: str) -> dict[str, Any]:
    report = folder_of(board_name, engine) / "report.json"
    return json.loads(report.read_text()) if report.exists() else {}


def _check_device(board_name: str, engine: str, named: str | None) -> None:
    """All boards of a kind share a folder, so its bitstream may have another board's secret."""
    if named is not None:
        engines.require_sealing(engine)
    built = _report(board_name, engine).get(FINGERPRINT)
    if built is None and named is None:
        return
    path = device_secrets.place_of(board_name) if named is None else device_secrets.path_of(named)
    known = named is not None or path.exists()
    if not known or built != device_secrets.fingerprint(device_secrets.read(path)):
        holds = f"the secret of the device {built}" if built else "no device secret"
        raise LitePQCError(
            f"The bitstream holds {holds}, not {path}. "
            "Give the same DEVICE_SECRET here as to `make bitstream`, or build again."
        )


def commands(
    action: str,
    board_name: str,
    firmware: str,
    engine: str,
    cable: str | None,
    secret_file: str | None = None,
    boot_key: str | None = None,
    min_version: str | None = None,
) -> list[list[str]]:
    """openFPGALoader's arguments for each step. All is built and checked before any is taken."""
    board = _boards.board_named(board_name, engine)
    bitstream = folder_of(board_name, engine) / f"{NAME}.bit"
    if not bitstream.exists():
        chosen = f"BOARD={board_name}" + f" ENGINE={engine}" * (engine != engines.DEFAULT)
        raise LitePQCError(f"There is no {bitstream}. Run `make bitstream {chosen}`.")
    _check_device(board_name, engine, secret_file)
    policy = _boot_key.reported(_report(board_name, engine))
    _boot_key.check_built(policy, boot_key, min_version)
    target = ["--board", board.loader_name, *(["--cable", cable] if cable else [])]
    if action == "load":
        return [[*target, "--write-sram", str(bitstream)]]
    record = bitstream.with_name("flash_firmware.bin")
    # A user's program may hold secrets.
    files.write({files.Output(record, secret=True): _record(firmware, board, policy)}, force=True)
    write = [*target, "--write-flash", "--verify"]
    # After each write the FPGA configures itself from the flash, so the bitstream goes first.
    return [
        [*write, str(bitstream)],
        [*write, "--offset", str(boot_rom.FLASH_OFFSET), str(record)],
    ]


@click.command()
@click.argument("action", type=click.Choice(["load", "flash"]))
@click.argument("board_name", metavar="BOARD")
@click.option(
    "--firmware",
    default="ML-KEM-768",
    show_default=True,
    help="For flash: an algorithm to serve, a program (.c), main RAM (.bin) or a signed image.",
)
@engine_option
@secret_option
@_boot_key.options
@click.option("--cable", help="openFPGALoader's name for the JTAG adapter, if not the usual one.")
def main(
    action: str,
    board_name: str,
    firmware: str,
    engine: str,
    secret_file: str | None,
    cable: str | None,
    **boot: str | None,
) -> None:
    """`load` lasts until the power goes. `flash` stores the bitstream and a firmware."""
    try:
        engines.shape_of(engine)
        loader = toolchain.find("openFPGALoader")
        for arguments in commands(action, board_name, firmware, engine, cable, secret_file, **boot):
            click.echo(" ".join([loader.name, *arguments]), err=True)
            if subprocess.call([loader, *arguments]):
                raise LitePQCError(
                    "openFPGALoader failed; its message is above. Check that the board is plugged "
                    "in, that no program has its serial port open, and that you may use its USB "
                    "device. An ECPIX-5 of revision r03 needs CABLE=ft4232. If it says that the "
                    "flash is protected, see --unprotect-flash in docs/guides/board.md."
                )
    except LitePQCError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
