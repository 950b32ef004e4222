"""What the engine takes of an FPGA, by synthesis alone."""

import json
from collections import Counter
from typing import NamedTuple

from litepqc._base import paths
from litepqc._catalog.engines import Shape
from litepqc_sim import _netlist


class Family(NamedTuple):
    command: str
    resources: dict[str, dict[str, int]]
    """By title, how many of a resource each kind of cell takes."""


ECP5 = Family(
    "synth_ecp5 -nowidelut",
    {
        "LUT4": {"LUT4": 1, "CCU2C": 2, "TRELLIS_DPR16X4": 6},
        "DSP blocks": {"MULT18X18D": 1},
        "Block RAMs": {"DP16KD": 1, "PDPW16KD": 1},
    },
)
ARTIX_7 = Family(
    "synth_xilinx -family xc7 -flatten -noiopad -noclkbuf -abc9",
    {
        "LUTs": {
            **dict.fromkeys(("INV", "SRL16E", "SRLC32E", *(f"LUT{n}" for n in range(1, 7))), 1),
            **{"RAM32M": 4, "RAM64M": 4, "RAM64X1D": 2, "RAM64X1S": 1, "RAM32X1S": 1},
        },
        "Flip-flops": dict.fromkeys(("FDRE", "FDSE", "FDCE", "FDPE"), 1),
        "DSP blocks": {"DSP48E1": 1},
        "Block RAMs of 18 Kbit": {"RAMB18E1": 1, "RAMB36E1": 2},
    },
)
GOWIN = Family(
    "synth_gowin -family gw2a -nowidelut -noiopads",
    {
        "LUT4": {
            **dict.fromkeys(("ALU", *(f"LUT{n}" for n in range(1, 5))), 1),
            **dict.fromkeys(("RAM16SDP1", "RAM16SDP2", "RAM16SDP4"), 6),
        },
        "Multipliers of 18 bits": {"MULT9X9": 1, "MULT18X18": 1, "MULT36X36": 4},
        "Block RAMs": dict.fromkeys(("SP", "SPX9", "SDPB", "SDPX9B", "DPB", "DPX9B"), 1),
    },
)


def used(family: Family, shape: Shape) -> dict[str, int]:
    sources = paths.rtl_sources()
    netlist = _netlist.synthesised("litepqc", sources, shape.parameters(), family.command)
    cells = json.loads(netlist.read_text())["modules"]["litepqc"]["cells"]
    counts = Counter(cell["type"] for cell in cells.values())
    return {
        title: sum(counts[kind] * size for kind, size in kinds.items())
        for title, kinds in family.resources.items()
    }
