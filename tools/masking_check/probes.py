"""Exhaustive probing of a small netlist, with probes that see glitches and transitions.

Every unknown input bit of every cycle is an axis of length 2. A signal is an array with a value for
each combination of the axes that it depends on, so one run covers all inputs at once.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from masking_check.netlist import FLIP_FLOP, LUT, Cell, Net, Netlist

Signal = NDArray[np.uint8]


class Unknown(NamedTuple):
    """A bit that takes both values. Those that are equal are the same bit."""

    port: str
    bit: int
    cycle: int
    is_mask: bool = False


Inputs = Mapping[str, Sequence[int | Unknown]]  # in one cycle, by port


class Run:
    """The cycles of a netlist of LUTs and flip-flops, which start at zero."""

    def __init__(self, netlist: Netlist, cycles: Sequence[Inputs]) -> None:
        if others := {cell.kind for cell in netlist.cells} - {LUT, FLIP_FLOP}:
            raise ValueError(f"cannot probe {', '.join(sorted(others))}")
        self._netlist, self._cycles = netlist, cycles
        bits = (bit for inputs in cycles for port in inputs.values() for bit in port)
        self._unknowns = sorted({bit for bit in bits if isinstance(bit, Unknown)})
        self._values: dict[tuple[Net, int], Signal] = {}
        for cycle, inputs in enumerate(cycles):
            for port, given in inputs.items():
                for net, bit in zip(netlist.ports["input"][port], given, strict=True):
                    self._values[net, cycle] = self._signal(bit)

    def probes(self) -> set[frozenset[Net]]:
        """What the probe on each net sees. One on a flip-flop sees its inputs and its output."""
        netlist = self._netlist
        data = {net for name, nets in netlist.ports["input"].items() for net in nets}
        data -= set(netlist.ports["input"]["clk_i"])
        seen = [[net] for net in data] + [cell.inputs + cell.outputs for cell in netlist.cells]
        return {self.probe(nets) for nets in seen}

    def probe(self, nets: Sequence[Net]) -> frozenset[Net]:
        """Glitches show every register and input that these nets are computed from."""
        return frozenset(self._netlist.sources(nets) - set(self._netlist.ports["input"]["clk_i"]))

    def reveals(self, probe: frozenset[Net]) -> Iterator[tuple[int, set[Unknown]]]:
        """For each cycle, the bits that a probe's view of it and the one before depends on.

        The view is a distribution over the masks. It can be simulated from those bits alone.
        """
        for cycle in range(1, len(self._cycles)):
            code = np.min_scalar_type(4 ** len(probe) - 1)
            view: NDArray[Any] = self._signal(0).astype(code)
            seen = (self.value(net, at) for net in probe for at in (cycle - 1, cycle))
            for place, signal in enumerate(sorted(seen, key=np.size)):
                view = view | signal.astype(code) << place
            axes = [axis for axis, length in enumerate(view.shape) if length == 2]
            masks = [at for at, axis in enumerate(axes) if self._unknowns[axis].is_mask]
            others = [at for at in range(len(axes)) if at not in masks]
            rows = view.squeeze().transpose(others + masks).reshape(2 ** len(others), -1)
            rows = np.sort(rows)  # Two rows are now equal if their distributions are.
            yield (
                cycle,
                {
                    self._unknowns[axes[at]]
                    for before, at in enumerate(others)
                    if not np.array_equal(*rows.reshape(2**before, 2, -1).swapaxes(0, 1))
                },
            )

    def value(self, net: Net, cycle: int) -> Signal:
        if isinstance(net, str):
            return self._signal(int(net))
        if (net, cycle) not in self._values:
            cell = self._netlist.driver[net]
            value = self._lut(cell, cycle) if cell.kind == LUT else self._flip_flop(cell, cycle)
            self._values[net, cycle] = _narrowed(value)
        return self._values[net, cycle]

    def _signal(self, bit: int | Unknown) -> Signal:
        shape = [2 if bit == unknown else 1 for unknown in self._unknowns]
        return np.array([0, 1] if isinstance(bit, Unknown) else bit, np.uint8).reshape(shape)

    def _lut(self, cell: Cell, cycle: int) -> Signal:
        a, b, c, d = (self.value(cell.pins[pin][0], cycle) for pin in "ABCD")
        table = np.uint16(int(cell.parameters["INIT"], 2))
        return (table >> (a | b << 1 | c << 2 | d << 3) & 1).astype(np.uint8)

    def _flip_flop(self, cell: Cell, cycle: int) -> Signal:
        if cycle == 0:
            return self._signal(0)
        enable, reset = (
            self.value(net, cycle - 1) ^ inverted
            for net, inverted in map(cell.control, ("CE", "LSR"))
        )
        new, old = (self.value(net, cycle - 1) for net in (cell.pins["DI"][0], cell.outputs[0]))
        kept = _chosen(enable, new, old)
        return _chosen(reset, self._signal(int(cell.reset_value)), kept)


def _chosen(select: Signal, high: Signal, low: Signal) -> Signal:
    if select.size == 1:
        return high if select.item() else low
    return np.where(select, high, low)


def _narrowed(signal: Signal) -> Signal:
    """Without the axes that it does not depend on."""
    for axis, length in enumerate(signal.shape):
        if length == 2:
            low, high = np.split(signal, 2, axis)
            signal = low if np.array_equal(low, high) else signal
    return signal
