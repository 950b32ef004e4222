"""From the C++ that Verilator writes for a clock edge to a program.

The model must be flat, have one clock, and be made with FLAGS. What this does not know is an error.
"""

import re
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

from pycparser import CParser, c_ast

from litepqc import LitePQCError
from litepqc._measure.leakage.lockstep.program import Op, Program, Words

FLAGS = ("-fno-reloop",)

_BYTES = {"CData": 1, "SData": 2, "IData": 4, "QData": 8}
_DECLARATION = r"\b((?:Vl(?:Unpacked|Wide)<.*?>|[CSIQ]Data)) +(\w+)"
_BITWISE = {"&": Op.AND, "|": Op.OR, "^": Op.XOR}


class Variable(NamedTuple):
    slot: int
    shape: tuple[int, ...]
    item_bytes: int
    offset: int | None = None
    """For a part that is chosen as the program runs, the slot of what to add to `slot`."""

    @property
    def words(self) -> int:
        return prod(self.shape) * (2 if self.item_bytes == 8 else 1)


def _text(*files: Path) -> str:
    return re.sub(r"/\*.*?\*/|//.*", "", "".join(file.read_text() for file in files))


class Translation:
    """`state` has the members of the model's root, whose values the caller must fill in."""

    def __init__(self, folder: Path, prefix: str) -> None:
        self.program = Program()
        self._variables: dict[str, Variable] = {}
        header = _text(folder / f"{prefix}___024root.h")
        for bits, name in re.findall(r"VL_(?:IN|OUT)(\d*)\((\w+),", header):
            self._declare({"8": "CData", "16": "SData", "": "IData", "64": "QData"}[bits], name)
        for name, words in re.findall(r"VL_(?:IN|OUT)W\((\w+),\d+,\d+,(\d+)\)", header):
            self._declare(f"VlWide<{words}>", name)
        for kind, name in re.findall(_DECLARATION + ";", header):
            self._declare(kind, name)
        self.state = dict(self._variables)

        pool = _text(*folder.glob(f"{prefix}__ConstPool*.cpp"))
        for kind, name, values in re.findall(_DECLARATION + r" = .*?\{\{([^}]*)", pool):
            self._declare(kind, name, [int(v.strip().rstrip("UL"), 0) for v in values.split(",")])

        code = _text(*sorted(folder.glob(f"{prefix}___024root__?.cpp")))
        bodies = dict(re.findall(r"^void \w+(_nba_\w+)\(.*\) \{$((?s:.*?))^\}", code, re.M))
        for name in re.findall(r"\w+(_nba_\w+)\(vlSelf\);", code):
            self._function(bodies[name])

    def _declare(self, kind: str, name: str, values: list[int] | None = None) -> None:
        shape = tuple(int(size) for size in reversed(re.findall(r"\d+", kind)))
        item = next((size for item, size in _BYTES.items() if item in kind), 4)
        variable = Variable(len(self.program.initial), shape, item)
        if values and len(values) != variable.words:
            raise LitePQCError(f"Cannot read Verilator's constant {name}.")
        self.program.allocate(values or [0] * variable.words)
        self._variables[name] = variable

    def _function(self, body: str) -> None:
        body = re.sub(r".*(VL_DEBUG_IF|VL_WRITEF_NX|vlSymsp|auto&).*|vlSelfRef\.", "", body)
        for kind, name in re.findall(_DECLARATION + ";", body):
            self._declare(kind, name)
        types = "".join(f"typedef int {name};" for name in _BYTES)
        source = f"{types} void f() {{{re.sub(_DECLARATION + ';', '', body)}}}"
        self._statement(CParser().parse(source).ext[-1].body)

    def _statement(self, node: Any) -> None:
        p = self.program
        match node:
            case c_ast.Compound():
                for item in node.block_items or ():
                    self._statement(item)
            case c_ast.If():
                # A copy, since the first branch may assign to it.
                condition = self._truth(node.cond)
                condition = p.copy(condition) if node.iffalse else condition
                for holds, branch in (True, node.iftrue), (False, node.iffalse):
                    if branch:
                        with p.where(condition, holds):
                            self._statement(branch)
            case c_ast.Assignment(op="="):
                self._write(node.lvalue, self._value(node.rvalue))
            case c_ast.FuncCall():
                self._write(*self._wide_call(node.name.name, *node.args.exprs))
            case _:
                raise _unknown(node)

    def _wide_call(self, name: str, *arguments: Any) -> tuple[Any, Words]:
        """The destination and the value."""
        match name, arguments:
            case "VL_ZERO_W" | "VL_ZERO_RESET_W", (_, result):
                return result, []
            case "VL_ASSIGN_W", (_, result, x):
                return result, self._value(x)
            case "VL_ADD_W", (_, result, x, y):
                return result, self.program.sum(Op.ADD, self._value(x), self._value(y))
            case "VL_MUL_W", (_, result, x, y):
                return result, self.program.wide_product(self._value(x), self._value(y))
            case "VL_SHIFTL_WWI" | "VL_SHIFTR_WWI", (bits, _, _, result, x, distance):
                op, words = Op.SHL if "L_W" in name else Op.SHR, self._value(x)
                shifted = self.program.shifted(op, words, self._value(distance)[0])
                return result, self._low(shifted, int(bits.value))
        raise _unknown(name)

    def _place(self, node: Any) -> Variable:
        if isinstance(node, c_ast.ID):
            return self._variables[node.name]
        p, whole, index = self.program, self._place(node.name), self._value(node.subscript)[0]
        part = whole._replace(shape=whole.shape[1:])
        if index in p.known:
            return part._replace(slot=part.slot + p.known[index] * part.words)
        step = p.apply(Op.MUL, p.constant(part.words), index)
        return part._replace(offset=p.apply(Op.ADD, part.offset or p.zero, step))

    def _write(self, target: Any, value: Words) -> None:
        p, place = self.program, self._place(target)
        slots = range(place.slot, place.slot + place.words)
        value = [p.copy(v) if v in slots[:i] else v for i, v in enumerate(value)]
        for slot, word in zip(slots, p.widened(value, place.words), strict=True):
            if place.offset is None:
                p.assign(slot, word)
            else:
                p.store(slot, place.offset, word)

    def _truth(self, node: Any) -> int:
        return self.program.joined(Op.OR, self._value(node))

    def _low(self, x: Words, bits: int) -> Words:
        return self.program.bitwise(Op.AND, self.program.number((1 << bits) - 1, len(x)), x)

    def _choice(self, condition: Any, *branches: Any) -> Words:
        p, holds, values = self.program, self._truth(condition), []
        for case, branch in zip((True, False), branches, strict=True):
            if isinstance(branch, c_ast.Constant | c_ast.ID):
                values.append(self._value(branch))
            else:
                with p.where(holds, case):
                    values.append(self._value(branch))
        return p.select(holds, *values)

    def _value(self, node: Any) -> Words:
        p = self.program
        match node:
            case c_ast.Constant():
                return p.number(int(node.value.rstrip("UL"), 0), 1 + node.value.endswith("LL"))
            case c_ast.ID() | c_ast.ArrayRef():
                place = self._place(node)
                slots = range(place.slot, place.slot + place.words)
                return [s if place.offset is None else p.load(s, place.offset) for s in slots]
            case c_ast.Cast():
                size = _BYTES[node.to_type.type.type.names[0]]
                return self._low(p.widened(self._value(node.expr), 1 + size // 8), 8 * size)
            case c_ast.TernaryOp():
                return self._choice(node.cond, node.iftrue, node.iffalse)
            case c_ast.UnaryOp(op="~"):
                x = self._value(node.expr)
                return p.bitwise(Op.XOR, x, p.number(-1, len(x)))
            case c_ast.UnaryOp(op="-"):
                return p.sum(Op.SUB, [p.zero], self._value(node.expr))
            case c_ast.BinaryOp():
                return self._binary(node.op, self._value(node.left), self._value(node.right))
            case c_ast.FuncCall():
                return self._call(node.name.name, *map(self._value, node.args.exprs))
        raise _unknown(node)

    def _binary(self, sign: str, x: Words, y: Words) -> Words:
        p = self.program
        match sign:
            case "&" | "|" | "^":
                return p.bitwise(_BITWISE[sign], x, y)
            case "&&" | "||":
                return p.bitwise(_BITWISE[sign[0]], *([p.less([p.zero], v)] for v in (x, y)))
            case "+" | "-":
                return p.sum(Op.ADD if sign == "+" else Op.SUB, x, y)
            case "*":
                return p.product(x, y)
            case "<<" | ">>":
                return p.shifted(Op.SHL if sign == "<<" else Op.SHR, x, y[0])
            case "==":
                return [p.equal(x, y)]
            case "<" | ">":
                return [p.less(x, y) if sign == "<" else p.less(y, x)]
            case "!=" | ">=" | "<=":
                opposite = {"!=": "==", ">=": "<", "<=": ">"}[sign]
                return p.bitwise(Op.XOR, self._binary(opposite, x, y), [p.one])
        raise _unknown(sign)

    def _call(self, name: str, *arguments: Words) -> Words:
        """The functions of Verilator's verilated_funcs.h. Widths come before the operands."""
        p = self.program

        def signed(x: Words, bits: Words) -> Words:
            return p.extended(self._low(x, p.known[bits[0]]), p.known[bits[0]], 2)

        match name.split("_")[1], arguments:
            case "UNLIKELY", (x,):
                return x
            case "COUNTONES", (x,):
                return [p.joined(Op.ADD, [p.emit(Op.COUNT, word, p.zero) for word in x])]
            case "REDXOR", (x,):
                return [p.apply(Op.AND, p.emit(Op.COUNT, p.joined(Op.XOR, x), p.zero), p.one)]
            case "EXTENDS", (_, bits, x):
                return signed(x, bits)
            case "MULS", (bits, x, y):
                return p.product(signed(x, bits), signed(y, bits))
            case "MODDIVS", (bits, x, (y,)) if p.known.get(y, 0).bit_count() == 1:
                low = p.constant(p.known[y] - 1)
                bias = p.apply(Op.AND, signed(x, bits)[1], low)  # for a negative number
                return [p.apply(Op.SUB, p.apply(Op.AND, p.apply(Op.ADD, x[0], bias), low), bias)]
            case "LTS" | "GTS" | "LTES" | "GTES" as test, (bits, x, y):
                sign = p.number(1 << p.known[bits[0]] - 1, len(x))
                x, y = (p.bitwise(Op.XOR, v, sign) for v in (x, y))
                return self._binary("<>"[test[0] == "G"] + "=" * ("E" in test), x, y)
            case "SHIFTL" | "SHIFTR" as way, (_, _, _, x, distance):
                return p.shifted(Op.SHL if way == "SHIFTL" else Op.SHR, x, distance[0])
            case "SHIFTRS", (_, bits, _, x, distance):
                wide = p.extended(x, p.known[bits[0]], 2 * len(x))
                return p.shifted(Op.SHR, wide, distance[0])[: len(x)]
        raise _unknown(name)


def _unknown(what: object) -> LitePQCError:
    return LitePQCError(f"The lockstep translation does not know this part of the model: {what}")
