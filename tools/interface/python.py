"""The interface as a Python module."""

from collections.abc import Iterator

from interface import spec


def _layouts(title: str, key: str, layouts: dict[str, list[spec.Field]]) -> Iterator[str]:
    yield f"{title}: dict[{key}, dict[str, tuple[int, int]]] = {{"
    for name, fields in layouts.items():
        entries = (
            f'\n        "{f.name.lower()}": ({32 * f.word + f.low}, {f.width}),' for f in fields
        )
        yield f"    {key}.{name}: {{" + "".join(entries) + "\n    " * bool(fields) + "},"
    yield "}"


def module() -> Iterator[str]:
    yield f'"""{spec.NOTICE}"""\n\nfrom enum import IntEnum\n'
    yield from (f"{name} = 0x{value:X}" for name, (value, _) in spec.CONSTANTS.items())
    yield f"OPCODE_BITS = {spec.OPCODE_BITS}"
    enumerations = {
        "Register": {register.name: register.word for register in spec.REGISTERS},
        "Opcode": {instruction.name: instruction.opcode for instruction in spec.INSTRUCTIONS},
        "Error": {"NONE": 0} | {name: code for name, (code, _) in spec.ERRORS.items()},
        "Result": {"NONE": 0} | {name: code for name, (code, _) in spec.RESULTS.items()},
    }
    for title, members in enumerations.items():
        yield f"\n\nclass {title}(IntEnum):"
        yield from (f"    {name} = {value}" for name, value in members.items())
    yield "\n\n# The lowest bit and the width of each field."
    yield from _layouts(
        "FIELDS", "Register", {r.name: r.fields for r in spec.REGISTERS if r.fields}
    )
    yield "# The same for operands, with an instruction's words as one little-endian number."
    yield from _layouts("OPERANDS", "Opcode", {i.name: i.fields for i in spec.INSTRUCTIONS})
    yield "\nWORDS = {"
    yield from (f"    Opcode.{i.name}: {i.words}," for i in spec.INSTRUCTIONS)
    yield "}"
    for place in ("program", "built-in", "queue"):
        yield f"{place.upper().replace('-', '_')}_ONLY = {{"
        yield from (f"    Opcode.{i.name}," for i in spec.INSTRUCTIONS if i.only == place)
        yield "}"
    yield "MASKED_ONLY = {"
    yield from (f"    Opcode.{i.name}," for i in spec.INSTRUCTIONS if i.masked)
    yield "}"
