"""A flat netlist of Yosys's word-level cells, as its JSON has it."""

import re
from collections import defaultdict
from itertools import count


def pins(cell, direction):
    directions = cell["port_directions"]
    assert set(directions.values()) <= {"input", "output"}
    return {pin: nets for pin, nets in cell["connections"].items() if directions[pin] == direction}


def flat(groups):
    return [net for nets in groups.values() for net in nets]


def memory_of(cell):
    return cell["parameters"].get("MEMID", "").removeprefix("\\")


def nets_of(module, pattern):
    """Those of the signals with this name, in which * stands for any text."""
    matches = re.compile(re.escape(pattern).replace(r"\*", ".*")).fullmatch
    found = [wire["bits"] for name, wire in module["netnames"].items() if matches(name)]
    return {net for nets in found for net in nets if isinstance(net, int)}


def fresh_nets(module):
    used = (net for cell in module["cells"].values() for net in flat(cell["connections"]))
    named = (net for wire in module["netnames"].values() for net in wire["bits"])
    return count(1 + max(net for net in (*used, *named) if isinstance(net, int)))


def add_cell(module, kind, inputs, outputs, **parameters):
    module["cells"][f"$added{len(module['cells'])}"] = {
        "type": kind,
        "parameters": parameters,
        "connections": inputs | outputs,
        "port_directions": dict.fromkeys(inputs, "input") | dict.fromkeys(outputs, "output"),
    }


def cut(module, nets):
    """Let these nets take any value in any cycle, under all of their names."""
    spare, driven = fresh_nets(module), set()
    for cell in module["cells"].values():
        for bits in pins(cell, "output").values():
            driven |= nets.intersection(bits)
            bits[:] = [next(spare) if net in nets else net for net in bits]
    add_cell(module, "$anyseq", {}, {"Y": sorted(driven)}, WIDTH=len(driven))


def prune(module):
    """Drop all that no assertion or assumption depends on."""
    cells, drivers = module["cells"], defaultdict(list)
    for name, cell in cells.items():
        for item in flat(pins(cell, "output")) or [memory_of(cell)]:
            drivers[item].append(name)
    del drivers[""]
    kept, new, nets = set(), {name for name in cells if cells[name]["type"] == "$check"}, set()
    while new:
        kept |= new
        needed = {i for n in new for i in (*flat(pins(cells[n], "input")), memory_of(cells[n]))}
        new = {name for item in needed for name in drivers[item]} - kept
        nets |= needed
    module["cells"] = {name: cell for name, cell in cells.items() if name in kept}
    module["memories"] = {name: m for name, m in module["memories"].items() if name in nets}
    named = module["netnames"].items()
    module["netnames"] = {n: w for n, w in named if n[0] != "$" and nets.intersection(w["bits"])}
