"""A flat ECP5 netlist from Yosys, as a graph."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from litepqc._base.errors import LitePQCError

Net = int | str  # a number, or a constant such as "0"

LUT, FLIP_FLOP, LUT_RAM, BLOCK_RAM = "LUT4", "TRELLIS_FF", "TRELLIS_DPR16X4", "DP16KD"


@dataclass(eq=False)
class Cell:
    """One of a kind that is not named here counts as logic that mixes all of its inputs."""

    name: str
    kind: str
    parameters: dict[str, str]
    pins: dict[str, list[Net]]  # the inputs
    outputs: list[Net]

    @property
    def stores(self) -> bool:
        return self.kind in (FLIP_FLOP, LUT_RAM, BLOCK_RAM)

    @property
    def inputs(self) -> list[Net]:
        return [net for nets in self.pins.values() for net in nets]

    @property
    def controls(self) -> list[Net]:
        """Its clocks, enables, resets and addresses."""
        steering = [nets for pin, nets in self.pins.items() if not pin.startswith("DI")]
        return [net for nets in steering for net in nets] if self.stores else []

    @property
    def passed(self) -> list[Net]:
        """The inputs that reach an output in the same cycle."""
        if self.parameters.get("SRMODE") == "ASYNC":
            return self.pins["LSR"]
        return self.pins.get("RAD", []) if self.stores else self.inputs

    def control(self, pin: str) -> tuple[Net, bool]:
        """The net at a flip-flop's CE or LSR, and whether it is active low."""
        mode = self.parameters.get(f"{pin}MUX", pin).strip()
        return mode if mode in ("0", "1") else self.pins[pin][0], mode == "INV"

    @property
    def reset_value(self) -> bool:
        return self.parameters["REGSET"] == "SET"


class Netlist:
    def __init__(self, module: dict[str, Any]) -> None:
        self.names: dict[str, list[Net]] = {
            name: wire["bits"] for name, wire in module["netnames"].items()
        }
        self.ports: dict[str, dict[str, list[Net]]] = defaultdict(dict)  # by direction
        for name, port in module["ports"].items():
            self.ports[port["direction"]][name] = port["bits"]
        self.cells = [_cell(name, cell) for name, cell in module["cells"].items()]
        self.driver = {net: cell for cell in self.cells for net in cell.outputs}
        self.readers: dict[Net, list[Cell]] = defaultdict(list)
        for cell in self.cells:
            for net in dict.fromkeys(cell.inputs):
                self.readers[net].append(cell)

    def named(self, ending: str) -> dict[str, list[Net]]:
        """The signals whose hierarchical name ends so, by the path before that ending."""
        found = (name for name in self.names if f".{name}".endswith(f".{ending}"))
        return {name.removesuffix(ending): self.names[name] for name in found}

    def is_register(self, net: Net) -> bool:
        return net in self.driver and self.driver[net].kind == FLIP_FLOP

    def sources(self, nets: Iterable[Net]) -> set[Net]:
        """The inputs and the outputs of storage that these nets are computed from."""
        cone = _reach(nets, lambda net: self.driver[net].passed if net in self.driver else [])
        wires = (net for net in cone if isinstance(net, int))
        return {net for net in wires if net not in self.driver or self.driver[net].stores}

    def affected(self, nets: Iterable[Net]) -> set[Net]:
        """These nets, and all that follow them within a cycle."""

        def following(net: Net) -> Iterator[Net]:
            for cell in self.readers[net]:
                if net in cell.passed:
                    yield from cell.outputs

        return _reach(nets, following)

    def users(self, nets: Iterable[Net]) -> set[Cell]:
        """The storage that these nets reach within a cycle."""
        return {cell for net in self.affected(nets) for cell in self.readers[net] if cell.stores}


def top_module(file: Path) -> dict[str, Any]:
    try:
        modules = json.loads(file.read_bytes())["modules"].values()
        (top,) = (module for module in modules if "top" in module["attributes"])
    except OSError as error:
        raise LitePQCError(f"Cannot read {file}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError) as error:
        raise LitePQCError(f"{file} is not a netlist from Yosys with one top module.") from error
    return dict(top)


def _cell(name: str, cell: dict[str, Any]) -> Cell:
    directions = cell.get("port_directions", {})
    if cell["connections"].keys() - directions.keys():
        raise LitePQCError(f"The netlist does not say which pins of {name} are inputs.")
    pins = cell["connections"].items()
    inputs = {pin: nets for pin, nets in pins if directions[pin] != "output"}
    outputs = [net for pin, nets in pins if directions[pin] != "input" for net in nets]
    return Cell(name, cell["type"], cell["parameters"], inputs, outputs)


def _reach(start: Iterable[Net], following: Callable[[Net], Iterable[Net]]) -> set[Net]:
    seen = set(start)
    waiting = list(seen)
    while waiting:
        new = set(following(waiting.pop())) - seen
        seen |= new
        waiting += new
    return seen
