"""Run every linter and report all that fail. With --format, run the formatters instead."""

import os
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from litex import soc as litex_soc

from litepqc import _catalog
from litepqc._apps.tls import build
from litepqc._base.errors import LitePQCError
from litepqc._base.paths import FIRMWARE, PROVIDER, ROOT, rtl_sources
from litepqc._build import gateware, programs, toolchain
from litepqc._catalog.boards import BOARDS
from litepqc._cli import m4_products
from litepqc._device import m4_emulator, soc_simulator
from litepqc._measure.leakage import tracer
from litepqc._measure.leakage.lockstep import machine

Command = Sequence[str | Path]

C_FAMILY = (".c", ".h", ".inc", ".cpp")
TIDY = ("clang-tidy-14", "--quiet")
EXAMPLE_SOC = ROOT / "examples" / "soc"
OWN_SCHEME = ROOT / "examples" / "own_scheme"
LEAKAGE = FIRMWARE / "leakage"
PROOFS = ROOT / "tests" / "formal"
RUN_PROGRAM = [FIRMWARE / "run" / name for name in ("port.c", "frames.c", "input.c")]
SOC_ONLY = (
    programs.BOARDS / "litex",
    FIRMWARE / "boot",
    EXAMPLE_SOC,
    LEAKAGE,
    ROOT / "tests" / "support" / "soc_programs" / "leftovers.c",
    ROOT / "tests" / "support" / "soc_programs" / "masked_call.c",
    ROOT / "tests" / "support" / "soc_programs" / "read_flash.c",
    FIRMWARE / "kalyna",
    *RUN_PROGRAM,
)
M4_ONLY = (
    *{folder for board in BOARDS.values() if board.cpu == "cortex-m4" for folder in board.folders},
    ROOT / "tests" / "support" / "m4_programs",
)
# What the code that builds these programs defines for them.
MACROS = {
    "nist_sign.c": ("MOST_STACK=1024",),
    "footprint.c": (
        *("KEM", "ALGORITHM=lpqc_ml_kem_768", "WORKSPACE(operation)=8", "MOST_WORKSPACE=8"),
        *("PUBLIC_KEY=8", "SECRET_KEY=8", "CIPHERTEXT=8"),
    ),
}


def sources(*suffixes: str) -> list[Path]:
    """The checkout's files of these kinds, without those that git ignores."""
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    paths = (
        ROOT / name for name in toolchain.run(command, "Listing the sources", ROOT).splitlines()
    )
    return [path for path in paths if path.suffix in suffixes and path.exists()]


def example_includes(scratch: Path) -> list[str]:
    """The example has a SoC of its own, and uses LiteX's headers."""
    toolchain.run([sys.executable, EXAMPLE_SOC / "soc.py", "--output", scratch], "The example")
    litex = Path(litex_soc.__file__).parent
    folders = (
        scratch / "software/include",
        litex / "software/include",
        litex / "cores/cpu/vexriscv",
    )
    return [f"-isystem{folder}" for folder in folders]


def nist_includes(scratch: Path, program: Path) -> list[str]:
    """An api.h for the programs that use one. Its sizes do not matter."""
    if name := {"nist_kem.c": "ML-KEM-768", "nist_sign.c": "ML-DSA-44"}.get(program.name):
        sizes = defaultdict(lambda: 32, one_use=0)
        m4_products.write_headers(scratch / name, {_catalog.find(name): sizes})
        return [f"-I{scratch / name / 'nist' / name}"]
    return []


def program_includes(scratch: Path, source: Path) -> list[str]:
    """The headers of the programs that this example runs."""
    if source != OWN_SCHEME / "programs.c":
        return []
    compile_them: Command = [sys.executable, "-m", "litepqc_programs", OWN_SCHEME / "scheme.py"]
    toolchain.run([*compile_them, "--out", scratch / "programs"], "The example's programs")
    return [f"-isystem{scratch / 'programs'}"]


def picolibc(specs: str) -> list[str]:
    return ["-isystem", re.findall(r"(/[^\s:;]+/include)\}", toolchain.find(specs).read_text())[0]]


def tidy_c(scratch: Path) -> Iterator[Command]:
    """Each C file for the host, and for the SoC or the Cortex-M4 too if its text names them."""
    soc = ["--target=riscv32-unknown-elf", "-march=rv32im", "-DLPQC_ENGINE=1"]
    soc += [*picolibc("picolibc.specs"), "-isystem", str(gateware.headers())]
    soc.append(programs.MISSING_HEADERS_FLAG)
    m4 = ["--target=arm-none-eabi", *programs.M4_MACHINE_FLAGS, *picolibc(toolchain.ARM_PICOLIBC)]
    for path in sources(".c"):
        common = ["-std=gnu11", "-Wall", "-Wextra", *programs.INCLUDE_FLAGS]
        common += [f"-D{macro}" for macro in MACROS.get(path.name, ())]
        soc_only = any(path.is_relative_to(folder) for folder in SOC_ONLY)
        m4_only = any(path.is_relative_to(folder) for folder in M4_ONLY)
        if m4_only or re.search(r"_M4\b|__ARM_", path.read_text()):
            yield [*TIDY, path, "--", *common, *m4, *nist_includes(scratch, path)]
        if path.name == "staging.c":  # It is empty without a port header that has the hooks.
            model = ROOT / "tests" / "support" / "programs" / "cache_model.h"
            hooks = ["-DLPQC_ENGINE=1", "-DLPQC_ENGINE_HOOKS=1", f'-DLPQC_PORT_HEADER="{model}"']
            yield [*TIDY, path, "--", *common, *hooks]
        elif "<unicorn/" in path.read_text():
            yield [*TIDY, path, "--", *common, *m4_emulator.include_flags()]
        elif path.is_relative_to(PROVIDER):
            yield [*TIDY, path, "--", *common, *build.FLAGS]
        elif not soc_only and not m4_only:
            yield [*TIDY, path, "--", *common, *program_includes(scratch, path)]
        if soc_only or re.search("LPQC_ENGINE|__riscv", path.read_text()):
            own = example_includes(scratch / "example") if path.parent == EXAMPLE_SOC else []
            yield [*TIDY, path, "--", *common, *own, *soc]


def tidy_cpp(scratch: Path) -> Iterator[Command]:
    """A harness includes its model's headers, so Verilator has to write those first."""
    root = toolchain.run(["verilator", "--getenv", "VERILATOR_ROOT"], "Asking Verilator").strip()
    flags = ["-std=c++17", "-Wall", "-Wextra", "-DVM_TRACE=1", *programs.INCLUDE_FLAGS]
    soc: Command = [
        *soc_simulator.MODEL_FLAGS,
        *soc_simulator.WAVEFORM_FLAGS,
        *soc_simulator.verilog_sources(0),
    ]
    engine: Command = ["--cc", "--top-module", "litepqc", "-GLanes=1", *rtl_sources()]
    for path in sources(".cpp"):
        if path == m4_emulator.SOURCE:
            yield [*TIDY, path, "--", *flags, *m4_emulator.include_flags()]
            continue
        if path == machine.SOURCE:
            yield [*TIDY, path, "--", *flags]
            continue
        (prefix,) = re.findall(r'#include "(V[a-z]+)\.h"', path.read_text())
        if path == tracer.HARNESS:
            model = tracer.verilated(engine=None)
        else:
            model, design = scratch / path.stem, soc if "pin_clk" in path.read_text() else engine
            toolchain.run(["verilator", *design, "--prefix", prefix, "--Mdir", model], "Verilating")
        folders = (model, gateware.headers(), f"{root}/include", f"{root}/include/vltstd")
        yield [*TIDY, path, "--", *flags, *(f"-isystem{folder}" for folder in folders)]


def lint_proofs() -> Iterator[Command]:
    """They read few of the signals that they can see, and start from an initial value."""
    waived = ["-Wno-UNUSEDSIGNAL", "-Wno-UNUSEDPARAM", "-Wno-PROCASSINIT"]
    files = sorted(PROOFS.glob("*.sv"), key=lambda path: not path.stem.endswith("_pkg"))
    lint: Command = ["verilator", "--lint-only", "-Wall", "--timing", *waived, "-F", "rtl/files.f"]
    lint = [*lint, PROOFS / "prove_paths.svh", *files]
    for top in ("engine", "axi", "queue", "sums", "sweep"):
        yield [*lint, "--top-module", f"prove_{top}"]
    yield [*lint, "--top-module", "prove_engine", "-DSHARE=0", "-GLanes=2"]
    yield [*lint, "--top-module", "exhaust_butterfly"]


def checks(scratch: Path) -> Iterator[Command]:
    yield ["ruff", "check"]
    yield ["ruff", "format", "--check"]
    yield ["mypy"]
    yield ["lint-imports", "--no-cache"]
    yield [sys.executable, "tools/check_layers.py"]
    yield ["clang-format-14", "--dry-run", "--Werror", *sources(*C_FAMILY)]
    for top in ("litepqc", "litepqc_axi"):
        yield ["verilator", "--lint-only", "-Wall", "--top-module", top, "-F", "rtl/files.f"]
    yield from lint_proofs()
    yield from tidy_cpp(scratch)
    yield from tidy_c(scratch)


def passes(command: Command) -> bool:
    try:
        toolchain.run(command, str(command[0]), ROOT)
    except LitePQCError as error:
        print(f"{error}\n", flush=True)
        return False
    return True


def main(arguments: Sequence[str]) -> None:
    if "--format" in arguments:
        formatters: list[Command] = [
            ["ruff", "check", "--select", "I", "--fix"],
            ["ruff", "format"],
            ["clang-format-14", "-i", *sources(*C_FAMILY)],
        ]
        results = list(map(passes, formatters))
    else:
        with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
            results = list(pool.map(passes, checks(Path(scratch))))
    print(f"{sum(results)} of {len(results)} passed")
    sys.exit(not all(results))


if __name__ == "__main__":
    main(sys.argv[1:])
