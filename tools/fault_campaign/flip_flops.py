"""The control flip-flops: all that Yosys finds in the design, but for those that hold data."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from litepqc._base import paths
from litepqc._build import cache as build_cache
from litepqc._build import toolchain
from litepqc._catalog.engines import PROTECTED
from litepqc._catalog.interface import ARGUMENTS

# What is left out, by the ends of its names. So a new register is flipped until it is listed here.
DATA = {
    "the Keccak states": (
        r"u_keccak\.state_q|gen_whole\.buffer_q|u_chi\.\w+|u_slices\.\w+",
        r"u_sponge\.(window_o|gen_share\[.\]\.held_q)",
    ),
    "the masks": (r"u_masks\.\w+|uniform_q|u_uniform\.given_q",),
    "bytes on their way": (
        r"u_scratch\.read_data_q|u_packer\.held_q|u_gearbox\.words_q|u_bus_master\.(reply_q|wbm_dat_o)",
        r"filtered_q|u_ball\.(signs_q|moved_q)|u_hint_packer\.bits_q|u_hint_unpacker\.data_o",
    ),
    "coefficients on their way": (
        r"u_decoder\.(bits_q|field_q|left_q|right_q|coefficient_q|spare_q|store_data_o)",
        r"u_encoder\.(next_q|row_q|value_q|field_q|joined_q|waiting_q)",
        r"u_(decoded|opened)\.given_q|u_(encoded|join)\.taken_q",
        r"u_gadgets\.(whole_[ab]_q|[ab]_q|shared_q|store_data_o)|u_adder\..+",
        r"u_ntt_core\.(rows_q|second_row_q|early_u_q|[uv]_q)|u_butterfly\.(?!late_)\w+",
        r"u_twiddles\.(u_ram\.read_data_o|built_in_q|row_q|twiddles_o)",
        r"u_memory\.(.*read_data_o|write_data_q)",
    ),
}
# Registers of beats: the bits of a beat, and how many of the lowest are not data.
BEATS = {
    r"(u_inlet\.u_fifo|u_wide)\.beats_q": (72, 8),
    r"u_outlet\.u_fifo\.beats_q|u_inlet\.beat_q": (38, 6),
}
# Yosys makes memories of these, but they are the control's own state.
TABLES = "addresses_q", "lengths_q"

CONTROL, LOCKSTEP = "control", "lockstep"
# The first pattern that a name contains gives its unit.
UNITS = {
    LOCKSTEP: r"u_lockstep|gen_port\[1\]",
    CONTROL: r"u_control|u_queue|u_rom|u_loaded|^wbs_ack_o",
    "bus master": "u_bus_master",
    "scratch": "u_scratch",
    "inlet": "u_inlet",
    "ball": "u_ball",
    "hint packer": "u_hint_packer",
    "hint unpacker": "u_hint_unpacker",
    "outlet": "u_outlet",
    "gadgets": "u_gadgets",
    "sponge": "u_sponge",
    "decoder": "u_decode[rd]",
    "encoder": "u_encode[rd]",
    "memory ports": r"u_memory|u_stepper\.step_o|fetched_q|u_shared_core\.\w+$",
    "lanes": "u_ntt_core",
}

_CELL = re.compile(
    r'src "(\w+)\.sv.*\n  cell (?:.*\n)*?'
    r".*WIDTH (\d+)\n(?:.*\n)*?"
    r".*\\Q \\(\S+)(?: \[(?:\d+:)?(\d+)\])?\n"
)


@dataclass(frozen=True)
class Field:
    """A register, or a member of one that is a structure or an array."""

    name: str
    bits: range
    module: str
    unit: str


def _dump() -> str:
    texts = {source.name: source.read_text() for source in paths.rtl_sources()}
    values = [f"-G {name}={value}" for name, value in PROTECTED.parameters().items()]
    script = f"read_slang --top litepqc {' '.join([*values, *texts])}; dump -o cells t:$*ff*"

    def build(folder: Path) -> None:
        for name, text in texts.items():
            (folder / name).write_text(text)
        toolchain.run(["yosys", "-q", "-p", script], "Listing the flip-flops", folder)

    key = build_cache.digest(toolchain.TOOLS["yosys"].package, script, *texts.values())
    return (build_cache.product("flip-flops", key, build) / "cells").read_text()


@cache
def all_fields() -> list[Field]:
    """Those of data too."""
    dump, found = _dump(), []
    cells = _CELL.findall(dump)
    if len(cells) != dump.count("\n  cell "):
        raise ValueError("Yosys has a flip-flop that is no register of the RTL")
    for module, width, name, low in cells:
        bits = range(int(low or 0), int(low or 0) + int(width))
        unit = next(unit for unit, pattern in UNITS.items() if re.search(pattern, name))
        found.append(Field(name, bits, module, unit))
        if name.endswith("u_arguments.given_o"):
            names = (name.replace("given_o", table) for table in TABLES)
            found += (Field(table, range(32 * ARGUMENTS), module, unit) for table in names)
    return sorted(found, key=lambda field: (field.name, field.bits.start))


@cache
def control_fields() -> list[Field]:
    data = re.compile(rf"\b({'|'.join(p for patterns in DATA.values() for p in patterns)})$")
    kept = []
    for field in all_fields():
        bits = field.bits
        for pattern, (width, marks) in BEATS.items():
            if re.search(f"({pattern})$", field.name):
                bits = bits[: max(0, marks - bits.start % width)]
        if bits and not data.search(field.name):
            kept.append(Field(field.name, bits, field.module, field.unit))
    return kept
