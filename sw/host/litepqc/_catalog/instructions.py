"""The engine's instructions and register words, from named fields and back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from litepqc._catalog.interface import FIELDS, OPCODE_BITS, OPERANDS, WORDS, Opcode, Register

Layout = Mapping[str, tuple[int, int]]


def _join(owner: str, layout: Layout, values: Mapping[str, int]) -> int:
    number = 0
    for name, value in values.items():
        if name not in layout:
            raise ValueError(f"{owner} has no field {name!r}")
        low, width = layout[name]
        if not 0 <= value < 1 << width:
            raise ValueError(f"{value} does not fit the {width} bits of {name.upper()}")
        number |= value << low
    return number


def _split(layout: Layout, number: int) -> dict[str, int]:
    return {name: number >> low & (1 << width) - 1 for name, (low, width) in layout.items()}


def pack(register: Register, **fields: int) -> int:
    """The register's word with these fields."""
    return _join(register.name, FIELDS[register], fields)


def unpack(register: Register, word: int) -> dict[str, int]:
    """Every field of the register's word."""
    return _split(FIELDS[register], word)


def encode(opcode: Opcode, **operands: int) -> list[int]:
    """The words of an instruction. An operand that is left out is 0."""
    number = opcode | _join(opcode.name, OPERANDS[opcode], operands)
    return [number >> 32 * i & 0xFFFF_FFFF for i in range(WORDS[opcode])]


def words_of(first: int) -> int:
    """The length of the instruction that starts with this word. An unknown one has one word."""
    return WORDS.get(first % (1 << OPCODE_BITS), 1)  # type: ignore[call-overload, no-any-return]


@dataclass(frozen=True)
class Instruction:
    opcode: Opcode
    operands: dict[str, int]


def decode(words: Sequence[int]) -> Instruction:
    """The instruction with exactly these words. Raises ValueError if there is none."""
    opcode = Opcode(words[0] % (1 << OPCODE_BITS))
    operands = _split(OPERANDS[opcode], sum(word << 32 * i for i, word in enumerate(words)))
    if encode(opcode, **operands) != list(words):
        raise ValueError(f"{opcode.name} has a bit set that belongs to no operand")
    return Instruction(opcode, operands)
