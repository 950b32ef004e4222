"""Compile the built-in programs, and write the ROM, the listings and the programs' numbers."""

import json
import re
import sys
import textwrap
from collections.abc import Iterable
from dataclasses import asdict

from generated import ROOT, emit
from marked_block import replace_block, table

from litepqc._catalog.engines import PROTECTED, SMALL
from litepqc_programs import Compiled, Shape, compile_program
from litepqc_programs._listing import identifier, listing
from litepqc_programs._ring import BUILT_IN_TABLE
from litepqc_programs.built_in import MASKED_PROGRAMS, PROGRAMS, SEALED_PROGRAMS

NOTICE = "Generated from sw/programs by `make generate`."
PAGE = "docs/reference/programs.md"

# What the engines' block RAMs hold.
MOST_WORDS, MOST_DISTINCT_WORDS = 12288, {"fast": 2048, "small": 1536}

SHARED = MASKED_PROGRAMS | SEALED_PROGRAMS

Numbered = dict[int, Compiled]


def array(declaration: str, values: Iterable[object]) -> list[str]:
    rows = textwrap.wrap(", ".join(map(str, values)), 96)
    return ["", f"  localparam {declaration} = '{{", *(f"    {row}" for row in rows), "  };"]


def distinct(programs: Iterable[Compiled]) -> list[int]:
    return [*dict.fromkeys(word for program in programs for word in program.words)]


def require_fit(engine: str, programs: list[Compiled]) -> None:
    words, different = sum(len(program.words) for program in programs), len(distinct(programs))
    if words > MOST_WORDS or different > MOST_DISTINCT_WORDS[engine]:
        sys.exit(f"error: {words} words, {different} distinct, do not fit the ROM of {engine}")


def package(numbered: Numbered, serial: Numbered) -> list[str]:
    require_fit("fast", [numbered[number] for number in PROGRAMS])
    require_fit("small", [*serial.values()])
    dictionary, indexes = list[int](), list[list[int]]()
    for group in numbered, serial:
        index = {word: i for i, word in enumerate(distinct(group.values()), len(dictionary))}
        dictionary += index
        indexes += ([index[word] for word in program.words] for program in group.values())
    programs, bits = [*numbered.values(), *serial.values()], (len(dictionary) - 1).bit_length()
    sizes = {
        "BuiltInPrograms": len(programs),
        "DictionaryWords": len(dictionary),
        "FirstSerialWord": len(distinct(numbered.values())),
        "IndexBits": bits,
        "AllProgramWords": sum(map(len, indexes)),
        "BuiltInTwiddles": len(BUILT_IN_TABLE),
    }
    needs = {
        "ProgramNumber": [*numbered, *serial],
        "ProgramSerial": [0] * len(numbered) + [1] * len(serial),
        "ProgramLength": [len(program.words) for program in programs],
        "ProgramWidth": [program.width for program in programs],
        "ProgramCoefficients": [program.coefficients for program in programs],
        "ProgramDictionary": [1 + max(own) for own in indexes],
    }
    return [
        f"// {NOTICE}",
        "// The programs stand one after another, with each word as its index in Dictionary.",
        "package litepqc_programs_pkg;",
        *(f"  localparam int {name} = {value};" for name, value in sizes.items()),
        *(line for name, v in needs.items() for line in array(f"int {name}[BuiltInPrograms]", v)),
        *array("logic [31:0] Dictionary[DictionaryWords]", (f"32'h{w:08x}" for w in dictionary)),
        *array(
            "logic [IndexBits-1:0] ProgramIndexes[AllProgramWords]",
            (f"{bits}'d{i}" for own in indexes for i in own),
        ),
        *array("logic [22:0] BuiltInTable[BuiltInTwiddles]", (f"23'd{w}" for w in BUILT_IN_TABLE)),
        "endpackage",
    ]


def header(programs: Numbered) -> list[str]:
    return [
        f"/* {NOTICE} */",
        "#ifndef LPQC_PROGRAMS_H",
        "#define LPQC_PROGRAMS_H",
        "",
        *(f"#define PROGRAM_{identifier(p.name).upper()} {i}U" for i, p in programs.items()),
        "",
        "#endif",
    ]


def catalog(programs: Numbered, serial: Numbered) -> list[str]:
    entries = {
        program.name: {
            "number": i,
            "width": program.width,
            "coefficients": program.coefficients,
            **({"serial_coefficients": serial[i].coefficients} if i in serial else {}),
            "arguments": [*map(asdict, program.arguments)],
        }
        for i, program in programs.items()
    }
    lines = (f"  {json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items())
    return ["{", ",\n".join(lines), "}"]


def page(programs: Numbered, serial: Numbered) -> list[str]:
    def row(number: int, program: Compiled) -> list[str]:
        arguments = ", ".join(
            f"`{a.name}` ({'any' if a.length is None else f'{a.length:,}'})"
            for a in program.arguments
        )
        link = f"[{program.name}](../../sw/programs/listings/{identifier(program.name)}.txt)"
        return [
            str(number),
            link,
            arguments,
            f"{len(program.words):,}",
            f"{program.coefficients:,}",
            f"{serial[number].coefficients:,}" if number in serial else "",
        ]

    heads = "Number", "Program", "Arguments in order (bytes)", "Words", "Coefficients", "Serial"
    rows = table(heads, map(row, programs, programs.values()), left=3)
    text = replace_block((ROOT / PAGE).read_text(), "programs", rows)
    reasons = {
        (re.sub(r"-\d+| masked", "", programs[number].name), reason): None
        for number in SHARED
        for reason in programs[number].reasons
    }
    rows = table(("Operation", "What becomes public, and why"), map(list, reasons), left=2)
    return replace_block(text, "reasons", rows).splitlines()


def main() -> None:
    fast, masked, serial = (
        {n: compile_program(p, shape.changed(program_words=MOST_WORDS)) for n, p in group.items()}
        for shape, group in ((Shape(), PROGRAMS), (PROTECTED, SHARED), (SMALL, PROGRAMS))
    )
    programs = fast | masked
    listings = {identifier(program.name): listing(program) for program in programs.values()}
    emit(
        {
            "rtl/litepqc_programs_pkg.sv": package(programs, serial),
            "sw/lib/generated/programs.h": header(programs),
            "sw/host/litepqc/_catalog/programs.json": catalog(programs, serial),
            PAGE: page(programs, serial),
            **{f"sw/programs/listings/{name}.txt": lines for name, lines in listings.items()},
        }
    )


if __name__ == "__main__":
    main()
