"""Building and starting the Verilator model of the SoC."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from litepqc._base import device_secrets, paths
from litepqc._build import verilate
from litepqc._build.gateware import headers, simulated_soc
from litepqc._catalog import engines, sealed

HARNESS = paths.SIMULATORS / "harness"
TOOLS = ("verilator", "g++")
WAVEFORM_TOOLS = ("liblz4.so", "libz.so")

# The simulator's own exit statuses; it explains each on standard error. Others are the firmware's.
STATUS_CYCLE_LIMIT = 124
STATUS_FAILURE = 125

MODEL_FLAGS = (
    *("--cc", "--top-module", "soc", "--timescale", "1ns/1ps", "--no-timing", "-Wno-fatal"),
    # For speed. The CPU marks signals as public, which would have them evaluated twice a cycle.
    *("-O3", "--flatten", "--public-ignore", "--no-assert"),
    *("--x-assign", "fast", "--x-initial", "0"),
)
WAVEFORM_FLAGS = ("--trace-fst", "--trace-structs")


_chosen: list[str] = []
_devices: list[Path] = []


@contextmanager
def simulating(engine: str) -> Iterator[None]:
    """Meanwhile, each SoC that this process simulates, in any thread, has the named engine."""
    engines.shape_of(engine)
    _chosen.append(engine)
    try:
        yield
    finally:
        _chosen.pop()


@contextmanager
def being(device_secret: device_secrets.Name) -> Iterator[None]:
    """Meanwhile, each SoC that this process simulates is the device with this secret."""
    device_secrets.read(device_secret)
    _devices.append(device_secrets.path_of(device_secret))
    try:
        yield
    finally:
        _devices.pop()


def named(usual: str) -> str:
    """The engine that `simulating` names or that `being` needs, or else the usual one."""
    if _chosen:
        return _chosen[-1]
    return sealed.ENGINE if _devices else usual


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="litepqc-")


@cache
def _throwaway_secret() -> Path:
    return device_secrets.make(Path(_scratch().name) / "device.secret")


def _secret_file(engine: str, given: Path | None, recorded: bool) -> Path | None:
    """Which device the SoC is. A waveform shows the secret, so it never gets the user's default."""
    if given := given or (_devices[-1] if _devices else None):
        engines.require_sealing(engine)
        device_secrets.read(given)
        if recorded:
            print(f"Warning: the waveform will show the device secret {given}.", file=sys.stderr)
        return given
    if not engines.seals(engine):
        return None
    if recorded:
        return _throwaway_secret()
    try:
        return device_secrets.kept(device_secrets.SIMULATOR)
    except device_secrets.CannotMake as error:
        # Masked work needs no secret, and must still run for a user with no home folder.
        print(f"Warning: the simulated SoC has no device secret: {error}.", file=sys.stderr)
        return None


def verilog_sources(lanes: int, usual: str = engines.DEFAULT) -> list[Path]:
    """All that Verilator reads for the SoC. With no lanes, the SoC has no engine."""
    gateware = simulated_soc(lanes, named(usual))
    engine = paths.rtl_sources() if lanes else []
    return [HARNESS / "soc.vlt", *engine, gateware / "cpu.v", gateware / "soc.v"]


def simulator(
    *,
    engine: bool = True,
    usual: str = engines.DEFAULT,
    lanes: int | None = None,
    waveform: bool = False,
    activity: bool = False,
) -> Path:
    """The simulator's executable, built if it is not in the cache.

    Without the engine it runs about twice as fast, and software takes the same cycles. `usual`
    names the engine that it has, unless `simulating` names another.
    """
    lanes = engines.shape_of(named(usual)).changed(lanes=lanes).lanes
    sources = verilog_sources(lanes if engine else 0, usual)
    options, runtime, flags = list(MODEL_FLAGS), [], [f"-I{headers()}"]
    if waveform:
        options += WAVEFORM_FLAGS
        runtime.append("verilated_fst_c")
        flags += ["-DVM_TRACE=1", "-DVM_TRACE_FST=1", "-lz", "-llz4"]
    if activity:
        sources.insert(0, HARNESS / "activity.vlt")
        flags.append("-DLITEPQC_ACTIVITY")
    model, main = verilate.generate(options, sources), HARNESS / "main.cpp"
    return verilate.link(
        model, main, "simulator", optimise=True, fully=True, runtime=runtime, flags=flags
    )


def command(
    image: Path | None,
    *,
    engine: bool = True,
    usual: str = engines.DEFAULT,
    lanes: int | None = None,
    argument: int = 0,
    max_cycles: int | None = None,
    waveform: Path | None = None,
    activity: Path | None = None,
    rom: Path | None = None,
    flash: Path | None = None,
    ram_bytes: int | None = None,
    noise: float | None = None,
    noise_seed: int | None = None,
    device_secret: Path | None = None,
) -> list[str]:
    """The command line that runs `image`, with the UART on standard input and output.

    `argument` is what board_argument() returns. `waveform` names an FST file to write, and
    `activity` a file for harness/activity.h. With a `rom` the CPU starts there, as on a board, and
    `image` may be None. `flash` holds the SPI flash's contents, and `ram_bytes` is the RAM that
    firmware is told of. `noise` is the chance that a sample of the noise source is 1: 0.5 by
    default, and 0 or 1 for a stuck source. The samples differ in each run unless there is a
    `noise_seed`. `device_secret` is the file of the device to be, in place of the user's default,
    and makes the engine that seals the usual one.
    """
    usual = sealed.ENGINE if device_secret else usual
    secret = _secret_file(named(usual), device_secret, waveform is not None) if engine else None
    options = {
        "ram": image,
        "rom": rom,
        "argument": argument,
        "max-cycles": max_cycles,
        "waveform": waveform,
        "activity": activity,
        "flash": flash,
        "ram-bytes": ram_bytes,
        "noise": noise,
        "noise-seed": noise_seed,
        "device-secret": secret,
    }
    program = simulator(
        engine=engine,
        usual=usual,
        lanes=lanes,
        waveform=waveform is not None,
        activity=activity is not None,
    )
    given = {name: value for name, value in options.items() if value is not None}
    return [str(program), *(f"--{name}={value}" for name, value in given.items())]


def start(image: Path | None, **options: Any) -> subprocess.Popen[bytes]:
    """Start `command(...)` with unbuffered pipes for the UART. Closing its input ends it."""
    line = command(image, **options)
    return subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
