"""Write litepqc.core, the engine's FuseSoC core, from rtl/files.f and the RTL's parameters."""

import re
import tomllib
from collections.abc import Iterator

from generated import ROOT, emit

TOPS = {"default": "litepqc_axi", "lint": "litepqc_axi", "lint_wishbone": "litepqc"}


def parameters(top: str) -> list[str]:
    """Those that are plain numbers. FuseSoC cannot give a vector its width."""
    return re.findall(r"parameter int +(\w+)", (ROOT / "rtl" / f"{top}.sv").read_text())


def core() -> Iterator[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    yield "CAPI=2:"
    yield "# Generated from rtl/files.f by `make generate`."
    yield f"name: ::litepqc:{project['version']}"
    yield "description: An engine for post-quantum cryptography, with an AXI or a Wishbone top"
    yield "\nfilesets:\n  rtl:\n    file_type: systemVerilogSource\n    files:"
    yield from (f"      - rtl/{name}" for name in (ROOT / "rtl" / "files.f").read_text().split())
    yield "  bench:\n    file_type: systemVerilogSource\n    files:"
    yield "      - examples/axi/litepqc_axi_tb.sv"
    yield "\nparameters:"
    for name in parameters("litepqc_axi"):
        yield f"  {name}: {{datatype: int, paramtype: vlogparam}}"
    yield "\ntargets:"
    for target, top in TOPS.items():
        yield f"  {target}:\n    filesets: [rtl]\n    toplevel: {top}"
        if target != "default":
            yield f"    parameters: [{', '.join(parameters(top))}]"
            yield "    flow: lint\n    flow_options: {tool: verilator, verilator_options: [-Wall]}"
    yield "  sim:\n    filesets: [rtl, bench]\n    toplevel: litepqc_axi_tb"
    yield "    flow: sim\n    flow_options:\n      tool: verilator\n      mode: binary"
    yield "      # The run is too short to optimise. conda's Verilator names a compiler of its own."
    make = "OPT_FAST=-O0 OPT_GLOBAL=-O0 CXX=c++ LINK=c++ AR=ar"
    yield f"      verilator_options: [-MAKEFLAGS, '\"{make}\"']"


if __name__ == "__main__":
    emit({"litepqc.core": core()})
