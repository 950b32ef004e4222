"""What the defences cost."""

import json
from collections import Counter
from collections.abc import Iterator
from ctypes import c_int32

from performance.resources import ECP5

from fault_campaign.unchecked import compiled, unchecked
from litepqc._base import paths
from litepqc._catalog.engines import PROTECTED
from litepqc._catalog.instructions import pack
from litepqc._catalog.interface import Register
from litepqc_programs import Compiled
from litepqc_programs.built_in import SEALED_PROGRAMS
from litepqc_sim._netlist import synthesised


def programs() -> Iterator[tuple[Compiled, Compiled]]:
    """Each sealed program that has checks, without them and with them."""
    for number, program in SEALED_PROGRAMS.items():
        if "keygen" not in program.name:
            yield unchecked(number), compiled(program)


def lockstep() -> tuple[int, int]:
    """The LUTs and the flip-flops of that module alone, on an ECP5."""
    memories = "coefficients", "twiddles", "program_words"
    sizes = {name: getattr(PROTECTED, name).bit_length() - 1 for name in memories}
    capability = pack(
        Register.CAPABILITY, lanes=PROTECTED.lanes, masked=1, width=PROTECTED.width, **sizes
    )
    capability = c_int32(capability).value  # Yosys takes no larger number in decimal.
    top, parameters = "litepqc_lockstep", {"Capability": capability, "Programs": PROTECTED.programs}
    netlist = json.loads(synthesised(top, paths.rtl_sources(), parameters).read_text())
    cells = Counter(cell["type"] for cell in netlist["modules"][top]["cells"].values())
    luts = sum(cells[kind] * size for kind, size in ECP5.resources["LUT4"].items())
    return luts, cells["TRELLIS_FF"]
