"""Compile the built-in programs, and write the ROM, the listings and the programs' numbers."""

import json
import re
import sys
import textwrap
from collections.abc import Iterable
from dataclasses import asdict

from generated import ROOT, emit
from marked_block import replace_block, table

from litepqc._catalog.engines import PROTECTED
from litepqc_programs import Compiled, Shape, compile_program
from litepqc_programs._listing import identifier, listing
from litepqc_programs._ring import BUILT_IN_TABLE
from litepqc_programs.built_in import MASKED_PROGRAMS, PROGRAMS

NOTICE = "Generated from sw/programs by `make generate`."
PAGE = "docs/reference/programs.md"

# What the fast engine's block RAMs hold.
MOST_WORDS, MOST_DISTINCT_WORDS = 12288, 2048

Numbered = dict[int, Compiled]


def array(declaration: str, values: Iterable[object]) -> list[str]:
    rows = textwrap.wrap(", ".join(map(str, values)), 96)
    return ["", f"  localparam {declaration} = '{{", *(f"    {row}" for row in rows), "  };"]


def package(numbered: Numbered) -> list[str]:
    plain = [word for number in PROGRAMS for word in numbered[number].words]
    if len(plain) > MOST_WORDS or len(set(plain)) > MOST_DISTINCT_WORDS:
        sys.exit(f"error: {len(plain)} words, {len(set(plain))} distinct, do not fit the ROM")
    programs = numbered.values()
    words = [word for program in programs for word in program.words]
    index = {word: i for i, word in enumerate(dict.fromkeys(words))}
    bits = (len(index) - 1).bit_length()
    sizes = {
        "BuiltInPrograms": len(programs),
        "DictionaryWords": len(index),
        "IndexBits": bits,
        "AllProgramWords": len(words),
        "BuiltInTwiddles": len(BUILT_IN_TABLE),
    }
    needs = {
        "ProgramNumber": [*numbered],
        "ProgramLength": [len(program.words) for program in programs],
        "ProgramWidth": [program.width for program in programs],
        "ProgramCoefficients": [program.coefficients for program in programs],
        "ProgramDictionary": [1 + max(index[word] for word in p.words) for p in programs],
    }
    return [
        f"// {NOTICE}",
        "// The programs stand one after another, with each word as its index in Dictionary.",
        "package litepqc_programs_pkg;",
        *(f"  localparam int {name} = {value};" for name, value in sizes.items()),
        *(line for name, v in needs.items() for line in array(f"int {name}[BuiltInPrograms]", v)),
        *array("logic [31:0] Dictionary[DictionaryWords]", (f"32'h{w:08x}" for w in index)),
        *array(
            "logic [IndexBits-1:0] ProgramIndexes[AllProgramWords]",
            (f"{bits}'d{index[word]}" for word in words),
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


def catalog(programs: Numbered) -> list[str]:
    entries = {
        program.name: {
            "number": i,
            "width": program.width,
            "coefficients": program.coefficients,
            "arguments": [*map(asdict, program.arguments)],
        }
        for i, program in programs.items()
    }
    lines = (f"  {json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items())
    return ["{", ",\n".join(lines), "}"]


def page(programs: Numbered) -> list[str]:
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
        ]

    heads = "Number", "Program", "Arguments in order (bytes)", "Words", "Coefficients"
    rows = table(heads, map(row, programs, programs.values()), left=3)
    text = replace_block((ROOT / PAGE).read_text(), "programs", rows)
    reasons = {
        (re.sub(r"-\d+| masked", "", programs[number].name), reason): None
        for number in MASKED_PROGRAMS
        for reason in programs[number].reasons
    }
    rows = table(("Operation", "What becomes public, and why"), map(list, reasons), left=2)
    return replace_block(text, "reasons", rows).splitlines()


def main() -> None:
    programs = {
        number: compile_program(program, shape.changed(program_words=MOST_WORDS))
        for shape, group in ((Shape(), PROGRAMS), (PROTECTED, MASKED_PROGRAMS))
        for number, program in group.items()
    }
    listings = {identifier(program.name): listing(program) for program in programs.values()}
    emit(
        {
            "rtl/litepqc_programs_pkg.sv": package(programs),
            "sw/lib/generated/programs.h": header(programs),
            "sw/host/litepqc/_catalog/programs.json": catalog(programs),
            PAGE: page(programs),
            **{f"sw/programs/listings/{name}.txt": lines for name, lines in listings.items()},
        }
    )


if __name__ == "__main__":
    main()
