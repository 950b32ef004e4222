"""The interface as a SystemVerilog package, in which lint sees every operand that goes unused."""

from collections.abc import Iterator

from interface import spec


def _camel(name: str) -> str:
    return name.title().replace("_", "")


def _members(fields: list[spec.Field], words: int) -> list[tuple[str, int]]:
    """Names and widths from the top bit down, with a reserved member for each gap."""
    members, free = [], 0
    for field in fields:
        if (low := 32 * field.word + field.low) > free:
            members.append((f"reserved_{free}", low - free))
        members.append((field.name.lower(), field.width))
        free = low + field.width
    if free < 32 * words:
        members.append((f"reserved_{free}", 32 * words - free))
    return members[::-1]


def _struct(name: str, members: list[tuple[str, int]]) -> Iterator[str]:
    yield "\n  typedef struct packed {"
    yield from (f"    logic {f'[{n - 1}:0] ' if n > 1 else ''}{key};" for key, n in members)
    yield f"  }} {name};"


def _case(declaration: str, values: dict[str, str], default: str) -> Iterator[str]:
    yield f"\n  function automatic {declaration}(logic [5:0] opcode);\n    case (opcode)"
    yield from (f"      Op{_camel(name)}: return {value};" for name, value in values.items())
    yield f"      default: return {default};\n    endcase\n  endfunction"


def package() -> Iterator[str]:
    yield f"// {spec.NOTICE}\npackage litepqc_interface_pkg;"
    for name, (value, _) in spec.CONSTANTS.items():
        yield f"  localparam int {_camel(name)} = 'h{value:x};"
    yield f"  localparam int LongestInstruction = {max(i.words for i in spec.INSTRUCTIONS)};"
    yield from (f"  localparam logic [5:0] Reg{_camel(r.name)} = {r.word};" for r in spec.REGISTERS)
    for instruction in spec.INSTRUCTIONS:
        yield f"  localparam logic [5:0] Op{_camel(instruction.name)} = {instruction.opcode};"
    for name, (code, _) in spec.ERRORS.items():
        yield f"  localparam logic [3:0] Err{_camel(name)} = {code};"
    for register in (register for register in spec.REGISTERS if register.fields):
        top = register.fields[-1].low + register.fields[-1].width
        members = [m for m in _members(register.fields, 1) if m[0] != f"reserved_{top}"]
        yield from _struct(f"{register.name.lower()}_t", members)

    opcode = spec.Field("OPCODE", 0, 0, spec.OPCODE_BITS, "")
    terms = []
    yield "\n  // The words of an instruction, read as each kind."
    views = [(i, _members([opcode, *i.fields], i.words)) for i in spec.INSTRUCTIONS]
    for instruction, members in views:
        name = instruction.name.lower()
        yield from _struct(f"{name}_op_t", members)
        zeros = [f" && op.as_{name}.{key} == 0" for key, _ in members if key.startswith("reserved")]
        where = {None: "", "program": " && in_program", "queue": " && !in_program"}
        terms.append(
            f"(op.as_{name}.opcode == Op{_camel(name)}{where[instruction.only]}{''.join(zeros)})"
        )
    yield "\n  typedef struct packed {"
    yield from (f"    {i.name.lower()}_op_t as_{i.name.lower()};" for i in spec.INSTRUCTIONS)
    yield "  } instruction_t;"
    yield "\n  function automatic instruction_t read_as_each(logic [LongestInstruction-1:0][31:0] words);"
    yield "    instruction_t op;"
    yield from (f"    op.as_{i.name.lower()} = words[{i.words - 1}:0];" for i in spec.INSTRUCTIONS)
    yield "    return op;\n  endfunction"
    yield "\n  // Whether an instruction exists, may stand where it does, and has no reserved bit set."
    yield "  `define LITEPQC_WELL_FORMED(op, in_program) ( \\"
    yield " || \\\n".join(f"      {term}" for term in terms) + ")"
    yield from _case("logic [2:0] words_of", {i.name: str(i.words) for i in spec.INSTRUCTIONS}, "1")
    yield "endpackage"
