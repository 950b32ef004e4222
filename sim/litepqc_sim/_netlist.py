"""The engine as Yosys builds it for an ECP5, in a form that Verilator simulates."""

import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from litepqc._base import paths
from litepqc._build import cache, toolchain
from litepqc._catalog.engines import Shape
from litepqc_sim import _netlist_cells

_YOSYS = toolchain.TOOLS["yosys"].package

# Flip-flops, carry chains and LUT RAM get Yosys's own models. They are flattened here, since
# Verilator is slow with tens of thousands of instances. Nothing below optimises the logic.
_EXPAND = """
read_json cells.json
read_verilog -DNO_INCLUDES +/lattice/common_sim.vh +/lattice/ccu2c_sim.vh
read_verilog -lib -sv {models}
hierarchy -check -top gates
proc
flatten -wb
hierarchy -top gates
opt_expr -keepdc
splitnets
opt_clean -purge
rename -hide gates/w:* gates/c:*
write_verilog -noattr gates.v
"""


def synthesised(
    top: str,
    sources: Sequence[Path],
    parameters: dict[str, int],
    command: str = "synth_ecp5 -nowidelut",
) -> Path:
    """The netlist of `top` alone, in Yosys's JSON. By default it has the bitstream's options."""
    texts = {source.name: source.read_text() for source in sources}
    values = [f"-G {name}={value}" for name, value in parameters.items()]
    script = [
        " ".join(["read_slang --top", top, *values, *texts]),
        f"{command} -top {top}",
        f"json -o netlist.json {top}",
    ]

    def build(folder: Path) -> None:
        print(f"Synthesising {top}", file=sys.stderr)
        for name, text in texts.items():
            (folder / name).write_text(text)
        toolchain.run(["yosys", "-q", "-p", "; ".join(script)], "Synthesis", folder)

    key = cache.digest(_YOSYS, *script, *texts.values())
    return cache.product("netlist", key, build) / "netlist.json"


def expanded(netlist: Path, top: str) -> Path:
    """A netlist as the flat Verilog module `gates`, which needs only `_netlist_cells.MODELS`."""
    script = _EXPAND.format(models=_netlist_cells.MODELS.name)

    def build(folder: Path) -> None:
        module = json.loads(netlist.read_text())["modules"][top]
        kept = [cell for cell in module["cells"].values() if cell["type"] != "$scopeinfo"]
        cells = {f"$c{at}": _netlist_cells.modelled(cell) for at, cell in enumerate(kept)}
        design = {"modules": {"gates": {"ports": module["ports"], "cells": cells}}}
        (folder / "cells.json").write_text(json.dumps(design))
        (folder / "expand.ys").write_text(script)
        shutil.copy(_netlist_cells.MODELS, folder)
        toolchain.run(["yosys", "-q", "expand.ys"], "Expanding the netlist", folder)
        (folder / "cells.json").unlink()

    models = (_netlist_cells.MODELS, Path(_netlist_cells.__file__))
    key = cache.digest(_YOSYS, script, netlist, *models)
    return cache.product("gates", key, build) / "gates.v"


def engine_sources(shape: Shape) -> list[Path]:
    """What stands in for the RTL, under the same top module."""
    netlist = synthesised("litepqc", paths.rtl_sources(), shape.parameters())
    ports = json.loads(netlist.read_text())["modules"]["litepqc"]["ports"]
    parameters = [f"parameter int {name} = 0" for name in shape.parameters()]
    signals = [
        f"{port['direction']} [{len(port['bits']) - 1}:0] {name}" for name, port in ports.items()
    ]
    text = (
        f"module litepqc #({', '.join(parameters)}) ({', '.join(signals)});\n"
        "  gates u_gates (.*);\nendmodule\n"
    )
    top = cache.product("gates", cache.digest(text), lambda to: (to / "top.sv").write_text(text))
    return [_netlist_cells.MODELS, expanded(netlist, "litepqc"), top / "top.sv"]
