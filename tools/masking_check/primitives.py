"""Finds the gates, joins and splits in a netlist, and the masks, by the RTL's names.

A name only says where to look. The checks judge the cells that they find there.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from masking_check.netlist import Net, Netlist

Shares = tuple[list[Net], list[Net]]


@dataclass(frozen=True)
class Gate:
    """One bit of litepqc_masked_and. Each pair has a register for each share."""

    name: str
    own: tuple[Net, Net]
    a: tuple[Net, Net]
    blinded: tuple[Net, Net]

    @property
    def registers(self) -> tuple[Net, ...]:
        return (*self.own, *self.a, *self.blinded)


@dataclass(frozen=True)
class Crossing:
    """A litepqc_join or a litepqc_split."""

    name: str
    registers: Shares
    always: tuple[bool, ...]  # whether take_i or give_i is tied high
    value: list[Net]  # on the public side


class Primitives:
    def __init__(self, netlist: Netlist) -> None:
        self.missing: list[str] = []  # registers that are no flip-flops
        self._netlist = netlist
        gates = self._paths("own_q", "blinded_q")
        self.gates = [gate for path in sorted(gates) for gate in self._gates(path)]
        joins = self._paths("taken_q") & self._paths("take_i", "shares_i", "value_o")
        self.joins = self._crossings(joins, "taken_q", "take_i", "value_o")
        self.splits = self._crossings(self._paths("given_q"), "given_q", "give_i", "value_i")
        self.masks = self._nets("u_masks.masks_o")
        self.generator = self._nets("u_masks.state_q")
        self.uniform = self._nets("uniform_q")  # takes the masks of RANDOM
        self.flags = self._nets("gen_share[0].u_ntt_core.flags_o")  # leaves share 0 alone

    def __str__(self) -> str:
        return (
            f"{len(self.gates)} gates, {len(self.joins)} joins, {len(self.splits)} splits "
            f"and {len(self.masks)} masks"
        )

    def _paths(self, *signals: str) -> set[str]:
        """The instances that have any of these. Synthesis may leave no trace of a wire."""
        return {path for signal in signals for path in self._netlist.named(signal)}

    def _nets(self, ending: str) -> list[Net]:
        """The flip-flops of all registers with this name, even if some are missing."""
        nets: list[Net] = []
        for path, bits in self._netlist.named(ending).items():
            nets += self._register(path + ending) or filter(self._netlist.is_register, bits)
        return nets

    def _register(self, name: str) -> list[Net]:
        nets = self._netlist.names.get(name, [])
        if not nets or not all(map(self._netlist.is_register, nets)):
            self.missing.append(name)
            return []
        return nets

    def _gates(self, path: str) -> Iterator[Gate]:
        own, a, blinded = (
            zip(*_halves(self._register(f"{path}{name}")), strict=True)
            for name in ("own_q", "a_q", "blinded_q")
        )
        for bit, pairs in enumerate(zip(own, a, blinded, strict=False)):
            yield Gate(f"{path}c_o[{bit}]", *pairs)

    def _crossings(self, paths: set[str], register: str, chosen: str, value: str) -> list[Crossing]:
        names = self._netlist.names
        return [
            Crossing(
                path.rstrip("."),
                _halves(self._register(f"{path}{register}")),
                tuple(net == "1" for net in names.get(f"{path}{chosen}", "00")),
                names.get(f"{path}{value}", []),
            )
            for path in sorted(paths)
        ]


def _halves(nets: list[Net]) -> Shares:
    return nets[: len(nets) // 2], nets[len(nets) // 2 :]
