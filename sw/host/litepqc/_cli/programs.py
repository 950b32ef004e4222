"""The commands that start a program, a simulator or a board's firmware."""

import signal
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, NoReturn

import click

from litepqc._base.file_kinds import PROFILE, TRACE, WAVEFORM
from litepqc._catalog import Algorithm
from litepqc._cli.boot_options import boot_options, booting, image_option
from litepqc._cli.options import (
    INPUT,
    OUTPUT,
    AlgorithmName,
    Place,
    engine_option,
    force_option,
    names_engine,
    on,
    refuse_others,
)
from litepqc._device import secure_boot
from litepqc._device.targets import ENGINE, TARGETS

_STATUS_TRAP = 134  # BOARD_STATUS_TRAP
_FAIR = 0.5


@click.command()
@click.argument("sources", type=INPUT, nargs=-1, metavar="FILE.c...")
@click.option("--engine-only", is_flag=True, help="On soc, leave out the software, to save RAM.")
@click.option("--waveform", type=OUTPUT, metavar="FILE.fst", help="Record the SoC's signals.")
@click.option("--trace", type=OUTPUT, help="On m4, record what board_cycles() times.")
@click.option("--profile", type=OUTPUT, help="On m4, write each function's estimated cycles.")
@click.option("--strict", is_flag=True, help="On m4, check alignment and preserved registers.")
@force_option
@on("soc")
def run(
    sources: tuple[Path, ...],
    engine_only: bool,
    waveform: Path | None,
    force: bool,
    place: Place,
    **for_m4: Any,
) -> None:
    """Build a C program against the library, and run it.

    Name each of its C files. A header is found beside the file that includes it.

    The program has this command's standard input and output, and gives it its exit status.

    With --image and no C file, it runs that signed program on the simulated SoC.
    """
    from litepqc._base import files, paths
    from litepqc._build import programs, toolchain
    from litepqc._device import m4_emulator, port_program, soc_simulator

    boot = secure_boot.chosen()
    if signed := _only_image(boot):
        _run_signed(boot, signed, place)
    if boot.policy is not None:
        raise click.UsageError("--boot-key needs --image: sign the program with `litepqc image`")
    if not sources:
        raise click.UsageError("Missing argument 'FILE.c...'.")
    for source in sources:
        if source.suffix == ".h":
            raise click.UsageError(f"{source} is a header: name only the .c files")
        if source.suffix != ".c":
            raise click.UsageError(f"{source} is not a C file: its name must end in .c")
    target = TARGETS[place.target]
    if engine_only and target.backend != ENGINE:
        raise click.UsageError("--engine-only needs --on soc")
    if waveform and (place.port or target.build != "soc"):
        raise click.UsageError("--waveform needs the simulated SoC: --on soc or soc-sw, no --port")
    if waveform and waveform.suffix.lower() != ".fst":
        raise click.UsageError("the name of the waveform must end in .fst")
    if (given := [name for name, value in for_m4.items() if value]) and target.name != "m4":
        raise click.UsageError(f"--{given[0]} needs --on m4")
    if place.port and target.name == "m4":
        raise click.UsageError("no program can be sent to an STM32: link it with `make m4-lib`")
    records = {WAVEFORM: waveform, TRACE: for_m4["trace"], PROFILE: for_m4["profile"]}
    outputs = [files.Output(path, kind=kind) for kind, path in records.items() if path]
    files.check(outputs, sources, force=force)
    target.require_tools(place.port)
    toolchain.require(*(soc_simulator.WAVEFORM_TOOLS if waveform else ()))
    if place.port is not None:
        image = port_program.build(sources, target.backend, engine_only=engine_only)
        status = port_program.run(image, place.port)
    else:
        whole = [*sources, *[paths.FIRMWARE / "run" / "input.c"] * target.simulated]
        image = (
            programs.engine_only(whole) if engine_only else programs.firmware(whole, target.build)
        )
        if target.name == "m4":
            command = m4_emulator.command(image, **for_m4)
        elif waveform:
            engine = target.backend == ENGINE
            command = soc_simulator.command(image, engine=engine, waveform=waveform)
        else:
            command = target.command(image)
        status = subprocess.call(command)
    _exit_as(sources[0], status, image.with_suffix(".elf") if target.simulated else None)


def _only_image(boot: secure_boot.Boot) -> bytes | None:
    if len(boot.images) > 1:
        raise click.UsageError("this command takes only one --image")
    return boot.images[0] if boot.images else None


def _run_signed(boot: secure_boot.Boot, image: bytes, place: Place) -> NoReturn:
    allowed = "target", "engine", "device_secret", "boot_key", "min_version", "images"
    refuse_others("run --image", *allowed)
    target = TARGETS[place.target]
    target.require_tools()
    simulator, said = secure_boot.start(target, boot, image)
    with closing(simulator):
        _exit_as("the image", simulator.relay(said))


def _exit_as(program: object, status: int, elf: Path | None = None) -> NoReturn:
    if status:
        how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
        click.echo(f"Error: {program} {how}", err=True)
    if status == _STATUS_TRAP and elf:
        click.echo(f"The addresses are those of {elf}", err=True)
    sys.exit(128 - status if status < 0 else status)


@click.command()
@engine_option
@boot_options
@click.option("--no-engine", is_flag=True, help="Leave the engine out, which simulates faster.")
@click.option(
    "--noise",
    type=click.FloatRange(0, 1),
    default=_FAIR,
    show_default=True,
    metavar="P",
    help="The chance that a sample of the noise source is 1. With 0 or 1 it is stuck.",
)
@click.option(
    "--m4",
    "algorithm",
    type=AlgorithmName(),
    help="Run this algorithm's firmware on QEMU's STM32F405, in place of the SoC.",
)
def sim(no_engine: bool, noise: float, algorithm: Algorithm | None) -> None:
    """Simulate a board, and print the name of its serial port, for --port.

    The SoC starts in its boot ROM, and has the --image in its flash. It runs until Ctrl-C.
    """
    from litepqc import _catalog
    from litepqc._build import images, toolchain
    from litepqc._catalog.boot_rom import FLASH_OFFSET, flash_record
    from litepqc._device import m4_emulator, soc_simulator, terminal

    boot = secure_boot.chosen()
    if algorithm and (no_engine or noise != _FAIR):
        raise click.UsageError("--no-engine and --noise are for the SoC, not for --m4")
    if algorithm and boot.images:
        raise click.UsageError("--image is for the SoC, not for --m4")
    if (option := names_engine()) and (algorithm or no_engine):
        raise click.UsageError(f"{option} cannot go with --no-engine or --m4")
    toolchain.require(*([m4_emulator.QEMU] if algorithm else soc_simulator.TOOLS))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        if algorithm:
            image = images.image(_catalog.family_of(algorithm.name), "qemu")
            command = m4_emulator.qemu_command(image, stack.enter_context(m4_emulator.fresh_seed()))
        else:
            signed, flash = _only_image(boot), None
            if signed:
                flash = secure_boot.as_file(bytes(FLASH_OFFSET) + flash_record(signed))
            command = soc_simulator.command(
                None, engine=not no_engine, rom=boot.rom(), flash=flash, noise=noise
            )
        uart, name = stack.enter_context(terminal.pseudo_terminal())
        click.echo(name)
        where = f"{'--on m4 ' * bool(algorithm)}--port {name}"
        click.echo(f"Give {where} to a command. Ctrl-C ends the simulation.", err=True)
        terminal.serve(command, uart, restart=not algorithm)


@click.command()
@click.argument("algorithm", type=AlgorithmName())
@click.option("--port", required=True, metavar="DEVICE", help="The serial port of the board.")
@image_option
def firmware(algorithm: Algorithm, port: str, images: tuple[Path, ...]) -> None:
    """Start the firmware for ALGORITHM on a board, and list the algorithms that it serves.

    Other commands do this for themselves. The TLS provider cannot.
    """
    with booting(images=images), Place("soc", port).open() as device:
        click.echo("\n".join(device.link(algorithm.name).algorithms))


COMMANDS = (run, sim, firmware)
