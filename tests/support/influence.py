"""What the device secret can influence in a word-level netlist from Yosys, and when.

`Influence` follows every wire, whatever the values are. `add_taint` then gives each register that
was reached a second one, which says whether it depends on the secret at present.
"""

import re
from collections import defaultdict
from functools import cache, reduce

from support.word_netlist import add_cell, flat, fresh_nets, memory_of, nets_of, pins

SHARED_CORE = "u_core.u_datapath.gen_masked.u_shared_core."
# Influence is followed no further than these. prove_gates.sv and prove_seal.sv say what passes.
GATES = (
    "u_core.u_datapath.u_encoder.next_q",
    f"{SHARED_CORE}flags_o",
    f"{SHARED_CORE}u_gadgets.skipped",
    "u_core.u_control.u_dispatch.has_secret_i",
)
TABLE = re.compile(r"u_twiddles\.u_ram")  # A gate too: nothing tainted is written there.
POLYNOMIALS = re.compile(r"gen_share\[(\d)\]\.u_ntt_core\.u_memory")
ALIKE = re.compile(r"(gen_lane|gen_stage|line_q)\[\d+\]")  # These share their taint, for speed.
PLACES = ("gen_share[0].u_ntt_core", "gen_share[1].u_ntt_core", "u_operands", "")
BIT_BY_BIT = {"$mux", "$and", "$or", "$xor", "$not"}
CLEAN = "0"


def dependencies(cell):
    """Pairs of some outputs and the inputs that they depend on. Most cells mix everything."""
    inputs, outputs = pins(cell, "input"), flat(pins(cell, "output"))
    operands = [nets for pin, nets in inputs.items() if pin != "S"]
    if cell["type"] in BIT_BY_BIT and {len(nets) for nets in operands} == {len(outputs)}:
        return [([y], [*x, *inputs.get("S", [])]) for y, *x in zip(outputs, *operands, strict=True)]
    if memory := memory_of(cell):
        return [(outputs, [memory, *flat(inputs)]) if outputs else ([memory], flat(inputs))]
    return [(outputs, flat(inputs))]


class Influence:
    """The nets and memories that `secret_i` reaches. `prefix` is the engine's place in `module`."""

    def __init__(self, module, prefix=""):
        self.module = module
        self.gates = {name: nets_of(module, prefix + name) for name in GATES}
        self.stops = set(flat(self.gates))
        self.ports = defaultdict(list)  # the cells that read or write each memory
        readers = defaultdict(list)  # of each net and each memory
        for name, cell in module["cells"].items():
            if memory := memory_of(cell):
                self.ports[memory].append(cell)
            for item in {*flat(pins(cell, "input")), memory}:
                readers[item].append(name)

        self.secret = module["ports"]["secret_i"]["bits"]
        self.reached, new = set(), set(self.secret)
        self.sources = {}  # for each net that was reached, its cell and the nets that it depends on
        self.stops |= set(filter(TABLE.search, self.ports))
        while new:
            self.reached |= new
            passing = self.reached - self.stops
            waiting, new = {name for item in new - self.stops for name in readers[item]}, set()
            for cell in (module["cells"][name] for name in waiting):
                for outputs, inputs in dependencies(cell):
                    if not passing.isdisjoint(inputs):
                        new.update(outputs)
                        self.sources |= dict.fromkeys(outputs, (cell, inputs))
            new -= self.reached

    def shut_gates(self):
        return [name for name, nets in self.gates.items() if self.reached.isdisjoint(nets)]

    def passes(self, nets):
        return any(net in self.reached and net not in self.stops for net in nets)

    def outputs(self):
        ports = self.module["ports"].items()
        return [name for name, p in ports if p["direction"] != "input" and self.passes(p["bits"])]

    def registers(self):
        cells = self.module["cells"].items()
        stores = {name: cell for name, cell in cells if "Q" in cell["connections"]}
        return {name: c for name, c in stores.items() if self.passes(c["connections"]["Q"])}

    def memories(self):
        return [name for name in self.ports if name in self.reached]

    def steered_memories(self):
        """Those with an address or an enable that depends on the secret."""
        return [
            name
            for name, cells in self.ports.items()
            if any(self.passes(c["connections"].get(p, ())) for c in cells for p in ("ADDR", "EN"))
        ]


class _Logic:
    """Adds cells of one bit to a module."""

    def __init__(self, module):
        self.module, self.nets, self.gate = module, fresh_nets(module), cache(self._gate)

    def add(self, kind, output, **inputs):
        inputs = {pin: [net] for pin, net in inputs.items()}
        add_cell(self.module, kind, inputs, {"Q" if "D" in inputs else "Y": [output]})

    def _gate(self, kind, **inputs):
        self.add(kind, output := next(self.nets), **inputs)
        return output

    def choose(self, select, if_low, if_high):
        return if_low if if_low == if_high else self.gate("$_MUX_", S=select, A=if_low, B=if_high)

    def any_of(self, nets):
        nets = sorted(set(nets) - {CLEAN}, key=str) or [CLEAN]
        return reduce(lambda a, b: self.gate("$_OR_", A=a, B=b), nets)

    def word_at(self, address, words):
        for bit in address:
            words = [self.choose(bit, *words[i : i + 2]) for i in range(0, len(words), 2)]
        return words[0]


def add_taint(module):
    """Replace the cells of prove_taint.sv by the logic that they stand for.

    A multiplexer whose choice the secret cannot reach passes the taint of the input that it
    chooses. Every other cell passes that of all its inputs, and a register or a word of a small
    memory has one taint for all of its bits. So what is not tainted does not depend on the secret.
    """
    influence, logic = Influence(module, "dut."), _Logic(module)
    cells, stops = [*module["cells"].values()], influence.stops
    (state,) = (cell["connections"] for cell in cells if cell["type"] == "taint_state")
    (clock,) = module["ports"]["clk_i"]["bits"]

    def held(net):
        return logic.any_of([net, *state["spill_i"]])

    def size(memory):
        return module["memories"][memory]["size"]

    flip_flops = {
        name: cell
        for name, cell in module["cells"].items()
        if influence.reached.intersection(cell["connections"].get("Q", ()))
    }
    assert {cell["type"] for cell in flip_flops.values()} == {"$dff"}
    taints = defaultdict(lambda: next(logic.nets))
    stored = {id(cell): taints[ALIKE.sub("", name)] for name, cell in flip_flops.items()}
    words = {
        memory: [taints[ALIKE.sub("", memory), at] for at in range(size(memory))]
        for memory in influence.memories()
        if not TABLE.search(memory) and not POLYNOMIALS.search(memory)
    }

    @cache
    def taint(net):
        if net in influence.secret or net not in influence.reached:
            return logic.gate("$_NOT_", A=CLEAN) if net in influence.reached else CLEAN
        cell, inputs = influence.sources[net]
        if id(cell) in stored:
            return held(stored[id(cell)])
        if memory := memory_of(cell):
            if share := POLYNOMIALS.search(memory):
                return state["reads_i"][int(share[1])]
            return held(logic.word_at(cell["connections"]["ADDR"], words[memory]))
        if cell["type"] == "$mux" and not influence.passes(inputs[2:]):
            low, high = cell["connections"]["A"], cell["connections"]["B"]
            at = cell["connections"]["Y"].index(net)
            return logic.choose(inputs[2], passed([low[at]]), passed([high[at]]))
        return passed(inputs)

    def passed(nets):
        return logic.any_of(taint(net) for net in nets if net not in stops)

    assert not influence.steered_memories()
    assert not influence.shut_gates(), "a part of the shared core is missing"
    following = defaultdict(list)  # what each taint becomes
    for cell in flip_flops.values():
        following[stored[id(cell)]].append(passed(cell["connections"]["D"]))
    for memory, row in words.items():
        (port,) = (c["connections"] for c in influence.ports[memory] if c["type"] == "$memwr_v2")
        assert len(row) == 1 << len(port["ADDR"])
        whole = reduce(lambda a, b: logic.gate("$_AND_", A=a, B=b), set(port["EN"]))
        brings = logic.choose(logic.any_of(port["EN"]), CLEAN, passed(port["DATA"]))
        for word in row:
            chosen = logic.word_at(port["ADDR"], [str(int(other == word)) for other in row])
            after = logic.any_of([brings, logic.choose(whole, held(word), CLEAN)])
            following[word].append(logic.choose(chosen, held(word), after))
    for net, nets in following.items():
        logic.add("$_DFF_P_", net, C=clock, D=logic.any_of(nets))

    gates = {stored[id(c)] for c in flip_flops.values() if {*c["connections"]["Q"]} <= stops}
    places = defaultdict(list)
    for name, net in taints.items():
        if net not in gates:
            places[next(place for place in PLACES if place in str(name))].append(net)
    outputs = [net for pin in ("cores_o", "buffers_o", "others_o") for net in state.get(pin, ())]
    for output, place in zip(outputs, PLACES, strict=False):
        logic.add("$_BUF_", output, A=logic.any_of(places[place]))
    for probe in (cell["connections"] for cell in cells if cell["type"] == "taint_of"):
        logic.add("$_BUF_", probe["tainted_o"][0], A=logic.any_of(map(taint, probe["value_i"])))
    for cell in cells:
        if cell["type"].startswith("taint_"):
            cell["connections"] = {}
