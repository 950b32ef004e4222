"""The simulated SoC's Verilog and LiteX's generated headers, cached."""

import importlib.metadata
import importlib.util
import shutil
import sys
from functools import cache
from pathlib import Path

from litepqc._build import toolchain
from litepqc._build.cache import digest, product
from litepqc._catalog import boot_rom, engines


@cache
def _inputs() -> str:
    # Found without importing it, which would import LiteX.
    package = importlib.util.find_spec("litepqc_soc")
    assert package and package.origin
    folder = Path(package.origin).parent
    sources = [*sorted(folder.glob("*.py")), Path(boot_rom.__file__), Path(engines.__file__)]
    versions = map(importlib.metadata.version, ("litex", "migen", "pythondata-cpu-vexriscv"))
    return digest(*sources, *versions)


def simulated_soc(lanes: int, engine: str = engines.DEFAULT) -> Path:
    """A folder with soc.v, cpu.v and generated/. With no lanes, the SoC has no engine."""

    def build(folder: Path) -> None:
        command = [sys.executable, "-m", "litepqc_soc._export", engine, str(lanes), str(folder)]
        toolchain.run(command, "Generating the SoC", cwd=folder)

    return product("gateware", digest(_inputs(), engine, str(lanes)), build)


def headers() -> Path:
    """The folder that holds generated/. Every variant of our SoC has the same one."""
    # Named after its contents, so that other changes to the SoC recompile no firmware.
    generated = simulated_soc(0) / "generated"
    key = digest(*sorted(generated.iterdir()))
    return product("headers", key, lambda to: shutil.copytree(generated, to / "generated"))
