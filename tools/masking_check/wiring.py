"""The rules of composition that concern what is wired to what."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from masking_check.netlist import Cell, Net, Netlist
from masking_check.primitives import Gate, Primitives

PUBLIC = None


class Finding(NamedTuple):
    rule: str
    place: str


class Colouring:
    """The share, 0 or 1, of each net that has one. The registers of the primitives are given, and
    every other cell takes the share of its inputs."""

    def __init__(self, netlist: Netlist, found: Primitives) -> None:
        # For each of those registers: the share that may enter it, and the share that it gives.
        self.borders: dict[Net, tuple[int | None, int | None]] = {}
        self.clashes: list[Net] = []  # one flip-flop in two such parts
        for share in range(2):
            for gate in found.gates:
                self._border([gate.own[share], gate.a[share]], share, share)
                self._border([gate.blinded[share]], share, 1 - share)
            for join in found.joins:
                self._border(join.registers[share], share, PUBLIC)
            for split in found.splits:
                self._border(split.registers[share], PUBLIC, share)
        self._border(found.flags, 0, PUBLIC)
        self._border(found.masks + found.generator + found.uniform, PUBLIC, PUBLIC)

        # A net keeps the first share that reaches it, so that one fault does not colour everything.
        self.share = {net: out for net, (_, out) in self.borders.items() if out is not PUBLIC}
        waiting = deque(self.share)
        while waiting:
            net = waiting.popleft()
            for cell in netlist.readers[net]:
                for output in cell.outputs:
                    if output not in self.share and output not in self.borders:
                        self.share[output] = self.share[net]
                        waiting.append(output)

    def _border(self, nets: list[Net], enters: int | None, gives: int | None) -> None:
        for net in nets:
            if self.borders.setdefault(net, (enters, gives)) != (enters, gives):
                self.clashes.append(net)

    def of(self, nets: list[Net]) -> set[int]:
        return {self.share[net] for net in nets if net in self.share}


def shares_stay_apart(netlist: Netlist, colours: Colouring) -> Iterator[Finding]:
    for net in colours.clashes:
        yield Finding("one flip-flop serves both shares", netlist.driver[net].name)
    for cell in netlist.cells:
        shares = colours.of(cell.inputs)
        border = colours.borders.get(cell.outputs[0]) if cell.outputs else None
        if len(shares) > 1:
            yield Finding("both shares meet in a cell", cell.name)
        elif border and shares - {border[0]}:
            yield Finding("a register gets a share that is not its own", cell.name)
        if colours.of(cell.controls):
            yield Finding("an enable, a reset or an address depends on a share", cell.name)
    for name, nets in (netlist.ports["output"] | netlist.ports["inout"]).items():
        if colours.of(nets):
            yield Finding("a share reaches a port", name)


def values_enter_by_splits(
    netlist: Netlist, found: Primitives, colours: Colouring
) -> Iterator[Finding]:
    """What leaves a join or is offered to a split may be meant for one share alone."""
    carried = [net for join in found.joins for side in join.registers for net in side]
    carried += [net for split in found.splits for net in split.value if netlist.is_register(net)]
    for cell in _sorted(netlist.users(carried + found.uniform)):
        if colours.of(cell.inputs):
            yield Finding("a value enters a share without a split", cell.name)


def masks_of(netlist: Netlist, found: Primitives) -> dict[Gate, set[Net]]:
    masks = set(found.masks)
    return {gate: netlist.sources(_inputs(netlist, gate)) & masks for gate in found.gates}


def masks_have_one_user(netlist: Netlist, found: Primitives) -> Iterator[Finding]:
    uniform = {netlist.driver[net] for net in found.uniform}
    owner: dict[Net, set[Cell]] = {}
    for gate, masks in masks_of(netlist, found).items():
        if len(masks) != 2:
            yield Finding("a gate does not get two masks", gate.name)
        for mask in masks:
            owner.setdefault(mask, {netlist.driver[net] for net in gate.own + gate.blinded})
    for at, mask in enumerate(found.masks):
        users = netlist.users([mask])
        if not users or not users <= owner.get(mask, uniform) or found.masks.count(mask) > 1:
            yield Finding("a mask does not have exactly one user", f"masks_o[{at}]")
    generator = {netlist.driver[net] for net in found.masks + found.generator}
    for cell in _sorted(netlist.users(found.generator) - generator):
        yield Finding("the generator's state is used as a mask", cell.name)


def no_gate_feeds_itself(netlist: Netlist, found: Primitives) -> Iterator[Finding]:
    """One probe would see a mask in one cycle, and what it blinds in the next."""
    for gate in found.gates:
        if netlist.sources(_inputs(netlist, gate)) & {*gate.own, *gate.blinded}:
            yield Finding("a gate takes its own output in the next cycle", gate.name)


def _inputs(netlist: Netlist, gate: Gate) -> list[Net]:
    return [net for register in gate.registers for net in netlist.driver[register].inputs]


def _sorted(cells: set[Cell]) -> list[Cell]:
    return sorted(cells, key=lambda cell: cell.name)
