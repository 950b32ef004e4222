"""Building and starting the Verilator model of the SoC."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from litepqc._base import paths
from litepqc._build import verilate
from litepqc._build.gateware import headers, simulated_soc
from litepqc._catalog import engines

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


@contextmanager
def simulating(engine: str) -> Iterator[None]:
    """Meanwhile, each SoC that this process simulates, in any thread, has the named engine."""
    engines.shape_of(engine)
    _chosen.append(engine)
    try:
        yield
    finally:
        _chosen.pop()


def named(usual: str) -> str:
    """The engine that `simulating` names, or else the usual one."""
    return _chosen[-1] if _chosen else usual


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
) -> list[str]:
    """The command line that runs `image`, with the UART on standard input and output.

    `argument` is what board_argument() returns. `waveform` names an FST file to write, and
    `activity` a file for harness/activity.h. With a `rom` the CPU starts there, as on a board, and
    `image` may be None. `flash` holds the SPI flash's contents, and `ram_bytes` is the RAM that
    firmware is told of. `noise` is the chance that a sample of the noise source is 1: 0.5 by
    default, and 0 or 1 for a stuck source. The samples differ in each run unless there is a
    `noise_seed`.
    """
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
