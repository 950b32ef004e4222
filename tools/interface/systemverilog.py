"""The interface as a SystemVerilog package, in which lint sees every operand that goes unused."""

from collections.abc import Iterator

from interface import spec

_PLACES = {"program": "in_program", "built-in": "built_in", "queue": "!in_program"}


def _camel(name: str) -> str:
    return name.title().replace("_", "")


def _with_gaps(fields: list[spec.Field]) -> list[tuple[str, int]]:
    """A register's names and widths from its top field down, with a member for each gap."""
    members, free = [], 0
    for field in fields:
        if field.low > free:
            members.append((f"reserved_{free}", field.low - free))
        members.append((field.name.lower(), field.width))
        free = field.low + field.width
    return members[::-1]


def _struct(name: str, members: list[tuple[str, int]]) -> Iterator[str]:
    yield "\n  typedef struct packed {"
    yield from (f"    logic {f'[{n - 1}:0] ' if n > 1 else ''}{key};" for key, n in members)
    yield f"  }} {name};"


def _read_as_each(kinds: list[spec.Instruction]) -> Iterator[str]:
    for kind in kinds:
        members = [(field.name.lower(), field.width) for field in kind.fields]
        yield from _struct(f"{kind.name.lower()}_operands_t", members)
    yield "\n  // An instruction's words, read as each kind of instruction."
    yield "  typedef struct packed {"
    yield from (f"    {k.name.lower()}_operands_t as_{k.name.lower()};" for k in kinds)
    yield "  } operands_t;"
    yield "\n  function automatic operands_t read_as_each(instruction_t words);\n    operands_t op;"
    for kind in kinds:
        values = ", ".join(f"words[{field.word}][{field.bits}]" for field in kind.fields)
        yield f"    op.as_{kind.name.lower()} = {{{values}}};"
    yield "    return op;\n  endfunction"


def _well_formed() -> Iterator[str]:
    yield "\n  // Whether an instruction exists, may stand where it does, and has no stray bit."
    yield "  function automatic logic well_formed("
    yield "      instruction_t words, logic in_program, logic built_in, logic masked);"
    yield "    case (words[0][5:0])"
    for kind in spec.INSTRUCTIONS:
        strays = (1 << 32 * kind.words) - (1 << spec.OPCODE_BITS)
        for field in kind.fields:
            strays &= ~((1 << field.width) - 1 << 32 * field.word + field.low)
        terms = [f"(words & instruction_t'({32 * kind.words}'h{strays:x})) == 0"]
        terms += [_PLACES[kind.only]] if kind.only else []
        terms += ["masked"] * kind.masked
        yield f"      Op{_camel(kind.name)}: return {' && '.join(terms)};"
    yield "      default: return 1'b0;\n    endcase\n  endfunction"


def _words_of() -> Iterator[str]:
    yield "\n  function automatic logic [2:0] words_of(logic [5:0] opcode);\n    case (opcode)"
    yield from (f"      Op{_camel(i.name)}: return {i.words};" for i in spec.INSTRUCTIONS)
    yield "      default: return 1;\n    endcase\n  endfunction"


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
        yield from _struct(f"{register.name.lower()}_t", _with_gaps(register.fields))
    yield "\n  typedef logic [LongestInstruction-1:0][31:0] instruction_t;"
    yield from _read_as_each([kind for kind in spec.INSTRUCTIONS if kind.fields])
    yield from _well_formed()
    yield from _words_of()
    yield "endpackage"
