"""Which model simulates each ECP5 cell. A cell or a mode that has none is an error."""

from pathlib import Path
from typing import Any

from litepqc._base.errors import LitePQCError

Cell = dict[str, Any]

MODELS = Path(__file__).resolve().with_name("ecp5_models.sv")

_FROM_YOSYS = ("TRELLIS_FF", "CCU2C", "TRELLIS_DPR16X4")
_RAM_MODES = {
    "REGMODE_A": "NOREG",
    "REGMODE_B": "NOREG",
    "CSDECODE_A": "0b000",
    "CSDECODE_B": "0b000",
    "CLKAMUX": "CLKA",
    "CLKBMUX": "CLKB",
}


def _bus(cell: Cell, name: str, width: int) -> list[int | str]:
    return [cell["connections"][f"{name}{bit}"][0] for bit in range(width)]


def _require(holds: bool, cell: Cell, what: str) -> None:
    if not holds:
        raise LitePQCError(f"The netlist has a {cell['type']} that no model covers: {what}.")


def _require_low(cell: Cell, *pins: str) -> None:
    for pin in pins:
        _require(cell["connections"][pin] == ["0"], cell, f"{pin} is used")


def _lut(cell: Cell) -> Cell:
    pins = cell["connections"]
    return {
        "type": "$lut",
        "parameters": {"WIDTH": 4, "LUT": cell["parameters"]["INIT"]},
        "connections": {"A": [pins[name][0] for name in "ABCD"], "Y": pins["Z"]},
    }


def _multiplier(cell: Cell) -> Cell:
    _require(not cell["parameters"], cell, "it has parameters")
    _require_low(cell, "SOURCEA", "SOURCEB")
    return {
        "type": "ecp5_multiplier",
        "connections": {
            "a_i": _bus(cell, "A", 18),
            "b_i": _bus(cell, "B", 18),
            "a_signed_i": cell["connections"]["SIGNEDA"],
            "b_signed_i": cell["connections"]["SIGNEDB"],
            "product_o": _bus(cell, "P", 36),
        },
    }


def _contents(cell: Cell) -> str:
    """A block RAM's 1,024 words of 18 bits, highest first. Each INITVAL pads 16 of them to 20."""
    rows = (cell["parameters"][f"INITVAL_{row:02X}"] for row in reversed(range(64)))
    bits = "".join(rows).replace("x", "0")
    _require(len(bits) == 1024 * 20 and set(bits) <= {"0", "1"}, cell, "its contents are not bits")
    return "".join(bits[start + 2 : start + 20] for start in range(0, len(bits), 20))


def _block_ram(cell: Cell) -> Cell:
    settings, pins = cell["parameters"], cell["connections"]
    # A ROM has only one port, which may be either.
    reader = "A" if pins["CEB"] == ["0"] else "B"
    width = int(settings[f"DATA_WIDTH_{reader}"], 2)
    for name, value in _RAM_MODES.items():
        _require(settings[name] == value, cell, f"{name} is {settings[name]}")
    selects = (f"CS{port}{bit}" for port in "AB" for bit in range(3))
    _require_low(cell, f"WE{reader}", f"RST{reader}", *selects)
    if reader == "B" and pins["CEA"] != ["0"]:
        _require(int(settings["DATA_WIDTH_A"], 2) == width, cell, "its ports differ in width")
        _require(pins["CLKA"] == pins["CLKB"], cell, "its ports have different clocks")
    # Only a width of 36 uses both ports' data pins. The reads of a port that writes are not
    # modelled, and nothing drives those outputs otherwise.
    return {
        "type": "ecp5_block_ram",
        "parameters": {"Width": width, "Contents": _contents(cell)},
        "connections": {
            "clk_i": pins[f"CLK{reader}"],
            "cea_i": pins["CEA"],
            "wea_i": pins["WEA"],
            "ada_i": _bus(cell, "ADA", 14),
            "di_i": _bus(cell, "DIA", 18) + _bus(cell, "DIB", 18),
            "ceb_i": pins[f"CE{reader}"],
            "adb_i": _bus(cell, f"AD{reader}", 14),
            "do_o": (_bus(cell, "DOA", 18) if width == 36 else [])
            + _bus(cell, f"DO{reader}", min(width, 18)),
        },
    }


def modelled(cell: Cell) -> Cell:
    """The cell, in Yosys's JSON, as an instance of its model."""
    if cell["type"] in _FROM_YOSYS:
        return {part: cell[part] for part in ("type", "parameters", "connections")}
    ours = {"LUT4": _lut, "MULT18X18D": _multiplier, "DP16KD": _block_ram}
    _require(cell["type"] in ours, cell, "its type is unknown")
    return ours[cell["type"]](cell)
