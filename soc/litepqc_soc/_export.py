"""Write the simulated SoC's Verilog and C headers.

    python -m litepqc_soc._export ENGINE LANES FOLDER

This is a process of its own because LiteX configures logging and keeps global state.
"""

import logging
import sys
from pathlib import Path

from litex.soc.integration import export

from litepqc_soc._soc import BaseSoC, SimulatedSoC


def _undated(text: str) -> str:
    """LiteX's banners hold the time, which would defeat the build cache."""
    return "".join(line for line in text.splitlines(keepends=True) if not line.startswith("//"))


def write_headers(soc: BaseSoC, folder: Path) -> None:
    """Write LiteX's usual generated/ folder for a finalized SoC."""
    # For start-up code, which reads these registers before it has a stack.
    symbols = "__ram_start = ORIGIN(main_ram);\n"
    for bank, name in [("supervisor", "ram_bytes"), ("guard", "shift"), ("guard", "floor")]:
        region = soc.csr_regions[bank]
        address = region.origin + 4 * region.obj.index(getattr(getattr(soc, bank), name))
        symbols += f"__{bank}_{name} = {address:#x};\n"
    files = {
        "mem.h": export.get_mem_header(soc.mem_regions),
        "soc.h": export.get_soc_header(soc.constants),
        "csr.h": export.get_csr_header(
            soc.csr_regions,
            soc.constants,
            csr_base=soc.mem_regions["csr"].origin,
            with_access_functions=False,
        ),
        "regions.ld": export.get_linker_regions(soc.mem_regions) + symbols,
    }
    (folder / "generated").mkdir()
    for name, text in files.items():
        (folder / "generated" / name).write_text(_undated(text))


def main(engine: str, lanes: int, folder: Path) -> None:
    logging.disable(logging.INFO)
    soc = SimulatedSoC(lanes, engine)
    soc.finalize()
    fragment = soc.get_fragment()
    soc.platform.finalize(fragment)
    verilog = soc.platform.get_verilog(fragment, name="soc").main_source
    (folder / "soc.v").write_text(_undated(verilog))
    # The engine's files are left out: their list may change while this folder stays cached.
    cpu = [path for path, language, *_ in soc.platform.sources if language == "verilog"]
    (folder / "cpu.v").write_text("".join(Path(path).read_text() for path in cpu))
    write_headers(soc, folder)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
