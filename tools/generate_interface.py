"""Write the engine's registers and instructions for the RTL, C, Python and the docs."""

from generated import emit
from interface import c, manual, python, systemverilog

if __name__ == "__main__":
    emit(
        {
            "rtl/litepqc_interface_pkg.sv": systemverilog.package(),
            "sw/lib/engine/registers.h": c.registers(),
            "sw/lib/engine/instructions.h": c.instructions(),
            "sw/host/litepqc/_catalog/interface.py": python.module(),
            "docs/reference/registers.md": manual.registers(),
            "docs/reference/instructions.md": manual.instructions(),
        }
    )
