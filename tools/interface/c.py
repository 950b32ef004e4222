"""The interface as C headers: the registers, and an encoder for each instruction of the queue."""

from collections.abc import Iterator

from interface import spec


def _macros(prefix: str, fields: list[spec.Field], *, reading: bool = False) -> Iterator[str]:
    for field in fields:
        name = f"#define {prefix}_{field.name}"
        if field.width == 1:
            yield f"{name} (1U << {field.low})"
        elif reading:
            yield f"{name}_BITS 0x{(1 << field.width) - 1 << field.low:X}U"
            yield f"{name}(word) (((word) >> {field.low}) & 0x{(1 << field.width) - 1:X}U)"
        else:
            yield f"{name}(value) ((uint32_t)(value) << {field.low})"


def registers() -> Iterator[str]:
    yield f"/* {spec.NOTICE} */\n#ifndef LPQC_REGISTERS_H\n#define LPQC_REGISTERS_H\n"
    yield from (f"#define ENGINE_{name} 0x{v:X}U" for name, (v, _) in spec.CONSTANTS.items())
    for register in spec.REGISTERS:
        word = f" {register.word}U" if register.copies == 1 else f"(i) ({register.word}U + (i))"
        yield f"\n#define REG_{register.name}{word}"
        yield from _macros(register.name, register.fields, reading=register.access == "read")
    for prefix, codes in (("ERROR", spec.ERRORS), ("RESULT", spec.RESULTS)):
        yield ""
        yield from (f"#define {prefix}_{name} {code}U" for name, (code, _) in codes.items())
    yield "\n#endif"


def _encoder(instruction: spec.Instruction) -> Iterator[str]:
    title, fields = instruction.name, instruction.fields
    options = [field for field in fields if field.word == 0 and field.name != "COUNT"]
    operands = [field for field in fields if field not in options]
    words = [[f"{instruction.opcode}U", *["options"] * bool(options)]]
    words += [[] for _ in range(instruction.words - 1)]
    for field in operands:
        words[field.word].append(field.name.lower() + (f" << {field.low}" if field.low else ""))
    names = ["options"] * bool(options) + [field.name.lower() for field in operands]
    yield ""
    yield from _macros(title, options)
    parameters = "".join(f", uint32_t {name}" for name in names)
    yield f"INLINE uint32_t put_{title.lower()}(uintptr_t base{parameters}) {{"
    for place, terms in enumerate(words):
        register = "REG_OPERAND" if place else "REG_INSTRUCTION"
        yield f"    lpqc_port_write(base, {register}, {' | '.join(terms)});"
    yield f"    return {instruction.words};\n}}"


def instructions() -> Iterator[str]:
    yield f"/* {spec.NOTICE}\n *"
    yield " * Each function writes one instruction to the queue, and returns its number of words."
    yield " * `options` is an OR of the macros before it. Every operand must fit its field. */"
    yield "/* clang-format off */\n#ifndef LPQC_INSTRUCTIONS_H\n#define LPQC_INSTRUCTIONS_H\n"
    yield '#include "base/inline.h"\n#include "engine/port.h"\n#include "engine/registers.h"\n'
    yield f"#define LONGEST_INSTRUCTION {max(i.words for i in spec.INSTRUCTIONS)}U"
    for instruction in spec.INSTRUCTIONS:
        if instruction.only in (None, "queue"):
            yield from _encoder(instruction)
    yield "\n#endif"
