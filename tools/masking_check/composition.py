"""All rules by which a netlist must compose the primitives."""

from collections.abc import Iterator

from masking_check import registers, wiring
from masking_check.netlist import Netlist
from masking_check.primitives import Primitives
from masking_check.wiring import Finding


def findings(netlist: Netlist, found: Primitives) -> Iterator[Finding]:
    if not (found.gates and found.masks and found.joins and found.splits):
        yield Finding("a kind of primitive is missing", str(found))
    for name in found.missing:
        yield Finding("a register is missing", name)
    colours, formulas = wiring.Colouring(netlist, found), registers.Formulas(netlist)
    yield from wiring.shares_stay_apart(netlist, colours)
    yield from wiring.values_enter_by_splits(netlist, found, colours)
    yield from wiring.masks_have_one_user(netlist, found)
    yield from wiring.no_gate_feeds_itself(netlist, found)
    yield from registers.gates_are_whole(formulas, found)
    yield from registers.crossings_close(formulas, found, colours)
