"""The interface as two reference pages."""

import textwrap
from collections.abc import Iterator
from typing import Any

from interface import spec

REGISTERS = """\
This page lists the engine's registers. [Instructions](instructions.md) lists what its queue and its
programs are made of, and [Programming the engine](../guides/programming.md) shows how to use both.
This interface changes with the version in ID.

Every register has 32 bits, and is written as a whole word. A write that selects no byte is
acknowledged and ignored.
"""
INSTRUCTIONS = """\
This page lists the engine's instructions. The CPU writes them to the queue, word by word, or they
stand in a program. [Programming the engine](../guides/programming.md) shows both ways.

The *sponge* is the unit that computes SHA-3 and SHAKE. Polynomials lie in the engine's own memory,
which is addressed in *granules* of 32 coefficients. The *table* is a second memory, for the
*twiddles*, which are the constants of a transform. Every product is a Montgomery product, and so is
divided by R = 2^32.

In the queue, an address is a bus address. In a program it names a byte of an argument or of the
scratch memory, as [the constants](registers.md) say, and a program cannot reach any other byte.

An engine with *two shares*, such as `protected`, has two such memories. A public polynomial stands
in both, and a secret one has a share in each. The lanes work on both at once, and TEST looks at
share 0. [The masked engine](../design/masked-engine.md) explains this.

Bits 5:0 of the first word hold the opcode. Bits that belong to no operand must be 0.
"""


def _table(heading: list[str], rows: list[list[Any]]) -> Iterator[str]:
    if rows:
        yield ""
        for row in [heading, ["---"] * len(heading), *rows]:
            yield "| " + " | ".join(str(cell).replace("|", "\\|") for cell in row) + " |"


def _paragraphs(text: str) -> Iterator[str]:
    for paragraph in text.split("\n\n"):
        yield ""
        yield from textwrap.wrap(paragraph, 120, break_on_hyphens=False)


def _codes(meaning: str, codes: dict[str, tuple[int, str]]) -> Iterator[str]:
    yield from _table(["Code", "Name", meaning], [[n, k, doc] for k, (n, doc) in codes.items()])


def registers() -> Iterator[str]:
    yield f"<!-- {spec.NOTICE} -->\n# Registers"
    yield from _paragraphs(REGISTERS)
    yield from _table(
        ["Offset", "Name", "Access", "Meaning"],
        [
            [f"0x{4 * r.word:02X}" + " + 4i" * (r.copies > 1), r.name, r.access, r.doc]
            for r in spec.REGISTERS
        ],
    )
    yield from _table(
        ["Constant", "Value", "Meaning"],
        [[k, hex(v) if v >> 16 else v, doc] for k, (v, doc) in spec.CONSTANTS.items()],
    )
    for register in (register for register in spec.REGISTERS if register.fields):
        yield f"\n## {register.name}"
        rows = [[field.name, field.bits, field.meaning] for field in register.fields]
        yield from _table(["Field", "Bits", "Meaning"], rows)
    yield "\n## Results\n\nThe built-in programs stop with one of these."
    yield from _codes("Meaning", spec.RESULTS)
    yield "\n## Errors\n\nAfter an error the engine drops every instruction until it is cleared."
    yield from _codes("Cause", spec.ERRORS)


def instructions() -> Iterator[str]:
    yield f"<!-- {spec.NOTICE} -->\n# Instructions"
    yield from _paragraphs(INSTRUCTIONS)
    places = {
        None: "",
        "program": ", and stands only in programs",
        "built-in": ", and stands only in built-in programs",
        "queue": ", and stands only in the queue",
    }
    for i in spec.INSTRUCTIONS:
        words = f"{i.words} words" if i.words > 1 else "1 word"
        yield f"\n## {i.name}"
        where = places[i.only] + ", and needs two shares" * i.masked
        yield from _paragraphs(f"{i.doc}\n\nIt has the opcode {i.opcode} and {words}{where}.")
        rows = [[field.name, field.word, field.bits, field.meaning] for field in i.fields]
        yield from _table(["Operand", "Word", "Bits", "Meaning"], rows)
