"""The rules of composition that concern what a register loads, and when. Z3 proves them.

All storage is taken as free, so they hold in every state, whether it can be reached or not.
"""

from collections.abc import Iterable, Iterator

import z3

from masking_check.netlist import LUT, Net, Netlist
from masking_check.primitives import Crossing, Gate, Primitives
from masking_check.wiring import Colouring, Finding, masks_of

_FALSE, _TRUE = z3.BoolVal(False), z3.BoolVal(True)

# The join that carries the shares of a stored key, one after the other.
_ONE_AT_A_TIME = "u_encoded"


class Formulas:
    """Nets as formulas. The outputs of all cells but LUTs are variables."""

    def __init__(self, netlist: Netlist) -> None:
        self.netlist = netlist
        self._known: dict[Net, z3.BoolRef] = {"0": _FALSE, "1": _TRUE}
        self._tables: dict[str, z3.BoolRef] = {}

    def of(self, net: Net) -> z3.BoolRef:
        if net not in self._known:
            cell = self.netlist.driver.get(net)
            if cell and cell.kind == LUT:
                inputs = (self.of(cell.pins[pin][0]) for pin in "ABCD")
                self._known[net] = z3.substitute_vars(self._table(cell.parameters["INIT"]), *inputs)
            else:
                self._known[net] = z3.Bool(str(net))
        return self._known[net]

    def _table(self, bits: str) -> z3.BoolRef:
        """A truth table, highest entry first."""
        if len(bits) == 1:
            return z3.BoolVal(bits == "1")
        if bits not in self._tables:
            half = len(bits) // 2
            high, low = self._table(bits[:half]), self._table(bits[half:])
            select = z3.Var(half.bit_length() - 1, z3.BoolSort())
            self._tables[bits] = high if high.eq(low) else z3.If(select, high, low)
        return self._tables[bits]

    def control(self, register: Net, pin: str) -> z3.BoolRef:
        net, inverted = self.netlist.driver[register].control(pin)
        return z3.Not(self.of(net)) if inverted else self.of(net)

    def next(self, register: Net) -> z3.BoolRef:
        cell = self.netlist.driver[register]
        kept = z3.If(self.control(register, "CE"), self.of(cell.pins["DI"][0]), self.of(register))
        return z3.If(self.control(register, "LSR"), cell.reset_value, kept)

    def variables(self, registers: Iterable[Net]) -> set[Net]:
        """Those in the next values of these registers."""
        seen: set[Net] = set(registers)
        waiting = [net for register in seen for net in self.netlist.driver[register].inputs]
        found = set(seen)
        while waiting:
            if (net := waiting.pop()) not in seen and isinstance(net, int):
                seen.add(net)
                if (cell := self.netlist.driver.get(net)) and cell.kind == LUT:
                    waiting += cell.inputs
                else:
                    found.add(net)
        return found


def gates_are_whole(formulas: Formulas, found: Primitives) -> Iterator[Finding]:
    netlist, (steps, cleared) = formulas.netlist, _generator(formulas, found)
    after_masks = netlist.affected(found.masks) - set(found.masks)
    for gate, masks in masks_of(netlist, found).items():
        blinding = masks & netlist.sources(netlist.driver[gate.blinded[0]].inputs)
        hidden = formulas.variables(gate.registers) & after_masks  # behind a carry chain, say
        if len(masks) != 2 or len(blinding) != 1 or hidden:
            yield Finding("a gate does not compute what the RTL says", gate.name)
            continue
        loads, right = _gate(formulas, gate, *blinding, *(masks - blinding))
        if _possible(z3.Not(right)):
            yield Finding("a gate does not compute what the RTL says", gate.name)
        if _possible(loads, z3.Not(steps)):
            yield Finding("a mask is used while the generator stands still", gate.name)
    draws = z3.Or([formulas.next(net) for net in found.uniform])
    if _possible(draws, z3.Not(steps), z3.Not(cleared)):
        yield Finding("a mask is used while the generator stands still", "uniform_q")


def crossings_close(formulas: Formulas, found: Primitives, colours: Colouring) -> Iterator[Finding]:
    """Each side of a join or a split can be held at zero, whatever the data."""
    for crossing in found.joins + found.splits:
        if not crossing.registers[0]:
            continue
        gives = [z3.Or([formulas.next(net) for net in side]) for side in crossing.registers]
        data = [formulas.of(net) for net in _data(formulas, crossing, found, colours)]
        for share in range(2):
            closed = [z3.ForAll(data, z3.Not(gives[share]))]
            if crossing in found.splits:
                closed.append(gives[1 - share])
            if not crossing.always[share] and not _possible(*closed, quantified=True):
                yield Finding("a share that is not chosen passes its register", crossing.name)
        if crossing.name.endswith(_ONE_AT_A_TIME) and _possible(*gives):
            yield Finding("the encoder can get both shares at once", crossing.name)


def _data(
    formulas: Formulas, crossing: Crossing, found: Primitives, colours: Colouring
) -> set[Net]:
    registers = {*crossing.registers[0], *crossing.registers[1]}
    joined = {net for join in found.joins for side in join.registers for net in side}
    data = registers | joined | set(crossing.value) | colours.share.keys()
    return formulas.variables(registers) & data


def _generator(formulas: Formulas, found: Primitives) -> tuple[z3.BoolRef, z3.BoolRef]:
    """That all of its registers load, and that all are reset."""
    registers = {
        (cell.control("CE"), cell.control("LSR")): net
        for net in found.masks + found.generator
        for cell in [formulas.netlist.driver[net]]
    }.values()
    enables, resets = ([formulas.control(net, pin) for net in registers] for pin in ("CE", "LSR"))
    return z3.And(*enables, z3.Not(z3.Or(resets))), z3.And(resets)


def _gate(
    formulas: Formulas, gate: Gate, blinding: Net, cover: Net
) -> tuple[z3.BoolRef, z3.BoolRef]:
    """When the gate loads, and that its six registers are those of litepqc_masked_and.

    Synthesis leaves no nets for a, b and d. They are what the registers load if both masks are 0.
    """
    r, s = formulas.of(blinding), formulas.of(cover)
    new = {net: formulas.next(net) for net in gate.registers}
    bare = {net: z3.substitute(value, (r, _FALSE), (s, _FALSE)) for net, value in new.items()}
    loads = z3.substitute(new[gate.blinded[0]], (r, _TRUE)) != bare[gate.blinded[0]]
    loaded = []
    for own, a, blinded in zip(gate.own, gate.a, gate.blinded, strict=True):
        loaded += [
            new[a] == bare[a],
            new[blinded] == z3.Xor(bare[blinded], r),
            new[own] == z3.Xor(z3.Xor(bare[own], z3.And(bare[a], r)), s),
        ]
    held = z3.And([value == formulas.of(net) for net, value in new.items()])
    cleared = z3.Not(z3.Or(list(new.values())))
    return loads, z3.If(loads, z3.And(loaded), z3.Or(held, cleared))


def _possible(*conditions: z3.BoolRef, quantified: bool = False) -> bool:
    solver = z3.SolverFor("BV") if quantified else z3.SimpleSolver()
    solver.add(*conditions)
    if (answer := solver.check()) == z3.unknown:
        raise RuntimeError(f"Z3 gave no answer: {solver.reason_unknown()}")
    return bool(answer == z3.sat)
