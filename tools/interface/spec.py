"""What rtl/registers.toml and rtl/instructions.toml say."""

import tomllib
from dataclasses import dataclass
from typing import Any

from generated import ROOT

NOTICE = "Generated from rtl/registers.toml and rtl/instructions.toml by `make generate`."
OPCODE_BITS = 6


@dataclass(frozen=True)
class Field:
    name: str
    word: int
    low: int
    width: int
    meaning: str

    @property
    def bits(self) -> str:
        return f"{self.low}" if self.width == 1 else f"{self.low + self.width - 1}:{self.low}"


@dataclass(frozen=True)
class Register:
    name: str
    word: int
    copies: int
    access: str
    doc: str
    fields: list[Field]


@dataclass(frozen=True)
class Instruction:
    name: str
    opcode: int
    words: int
    only: str | None
    masked: bool
    doc: str
    fields: list[Field]


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((ROOT / "rtl" / name).read_text())


def _register(name: str, entry: dict[str, Any]) -> Register:
    fields = [Field(key, 0, *field) for key, field in entry.get("fields", {}).items()]
    copies = CONSTANTS[entry["each"]][0] if "each" in entry else 1
    return Register(name, entry["word"], copies, entry["access"], entry["doc"], fields)


def _instruction(name: str, entry: dict[str, Any]) -> Instruction:
    fields = []
    for word, operands in enumerate(entry["words"]):
        free = 0 if word else OPCODE_BITS
        for operand in operands:
            key, _, place = operand.partition("@")
            width, meaning = _INSTRUCTIONS["operands"][key]
            low = int(place or free)
            if not free <= low <= 32 - width:
                raise ValueError(f"{key} does not fit word {word} of {name}")
            fields.append(Field(key, word, low, width, meaning))
            free = low + width
    where = entry.get("only"), entry.get("masked", False)
    return Instruction(name, entry["opcode"], len(entry["words"]), *where, entry["doc"], fields)


_REGISTERS, _INSTRUCTIONS = _read("registers.toml"), _read("instructions.toml")
CONSTANTS: dict[str, tuple[int, str]] = _REGISTERS["constants"]
ERRORS: dict[str, tuple[int, str]] = _REGISTERS["errors"]
RESULTS: dict[str, tuple[int, str]] = _REGISTERS["results"]
REGISTERS = [_register(*item) for item in _REGISTERS["registers"].items()]
INSTRUCTIONS = [_instruction(*item) for item in _INSTRUCTIONS["instructions"].items()]
