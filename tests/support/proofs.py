"""Running the solvers on the sources in tests/formal."""

import json
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from litepqc import LitePQCError
from litepqc._build import toolchain
from support.influence import add_taint
from support.word_netlist import cut, memory_of, nets_of, prune

SOURCES = Path(__file__).parents[1] / "formal"
SECONDS = 900  # for one proof
BIT_VECTORS = "--unroll z3 -- --noincr --logic QF_BV"

# What is cut out of a proof may take any value in any cycle. So every proof holds for any words in
# the queue and in a program, for any data, and for an alarm of the lockstep at any time.
ALWAYS = "queued queued_first queued_word queue_empty free loaded_word rom_replies *.units_busy_q"
PARTS = "commands sequencer units dispatch arguments master streams bus codec lanes lock window"
KEY_PARTS = "stores presence order seal wipe gates"


def under(place, names):
    return [f"{place}.{name}" for name in names.split()]


# What many parts cut out, and assume.
DISPATCH = ["start", "jobs", "wipe"]
DATAPATH = ["busy", "wiping", "unfilled", "datapath_error", "raise_flags", "*.lanes_wiping"]
DATA = under("u_datapath", "u_decoder.beyond_q u_decoder.level u_sponge.*.block fetch_data")
UNITS = [
    "units.a_wipe_*",
    "units.a_start_*",
    "units.busy_*",
    "units.nothing_*",
    "units.lemma_wiping",
]
JOBS = ["sequencer.no_busy_*", "dispatch.a_wipe_*", "dispatch.only_legal_*"]
STREAMS = [  # the units that move bytes, but for the bus master
    *under("u_datapath", "inlet_valid inlet_beat inlet_ready inlet_source outlet_takes_encoder"),
    *under("u_datapath", "sponge_valid sponge_beat outlet_valid outlet_beat"),
    *under("u_datapath", "u_inlet.busy_o u_inlet.keeps_up_o u_outlet.busy_o u_outlet.keeps_up_o"),
    *under("u_datapath", "u_sponge.*er_busy_o"),
]
BUT_THE_MASTER = [
    *DATAPATH[1:],
    *STREAMS,
    *under("u_datapath", "decoding decoder_short storing u_encoder.busy_o *.u_ntt_core.busy_o"),
    *under("u_datapath", "*.gadgets_busy_o *.permuting_o"),
]


class Part(NamedTuple):
    """How to prove the assertions of prove_NAME.sv, in prove_engine.sv."""

    depth: int | None  # of the induction. With None, ABC finds the invariant by itself.
    assumed: list[str]  # earlier parts, or "PART.PATTERN" for some of their assertions
    free: list[str]  # what else is cut out, by its place in the core
    abc: bool = False  # ABC does the induction, on single bits. Otherwise z3 does.


def reading(top, rtl, names):
    files = [*rtl, SOURCES / "prove_paths.svh", *(SOURCES / f"prove_{name}.sv" for name in names)]
    includes = [f'`include "{file}"' for file in files]  # A path may have spaces.
    return [f"read_slang --top {top} <<EOT", *includes, "EOT"]


def yosys(folder, script):
    (folder / "model.ys").write_text("\n".join(script))
    toolchain.run(["yosys", "-q", "model.ys"], "Yosys", folder)


def netlist(folder, script):
    yosys(folder, [*script, "opt_clean; write_json model.json"])
    modules = json.loads((folder / "model.json").read_bytes())["modules"]
    ((name, module),) = ((name, module) for name, module in modules.items() if module["cells"])
    return name, module


def by_induction(folder, script, depth, solver=BIT_VECTORS):
    options = ["[options]", "mode prove", f"depth {depth}", f"timeout {SECONDS}"]
    lines = [*options, "[engines]", f"smtbmc {solver}", "[script]", *script, "prep"]
    (folder / "proof.sby").write_text("\n".join(lines))
    path = shlex.quote(str(toolchain.find("yosys")))  # SymbiYosys gives it to a shell.
    native = [f"--{tool}={path}-{tool}" for tool in ("abc", "smtbmc", "witness")]
    command = ["yowasp-sby", f"--yosys={path}", *native, "proof.sby"]
    assert "successful proof by k-induction" in toolchain.run(command, "The proof", folder)


def by_gates(folder, script, depth):
    """ABC's induction, on single bits. Without a depth, ABC seeks an invariant by itself."""
    to_gates = [
        "chformal -lower; opt_clean; wreduce -keepdc; pmuxtree; bmuxmap; demuxmap; bwmuxmap",
        "aigmap; opt_clean; techmap; setundef -undriven -anyseq; formalff -clk2ff; aigmap",
        "write_aiger -I -B -zinit -no-startoffset -ywmap names.json model.aig",
    ]
    yosys(folder, [*script, *to_gates])
    if depth:
        # From any state, `depth` cycles without a failure and then one with.
        step = f"orpos; frames -F {depth + 1}; comb; strash; cone -O 0 -R {depth + 1}"
        step += f"; swappos -N {depth}; constr -N {depth}; fold; frames -i -F 1; strash; dc2"
        steps = f"bmc3 -F {depth} -T {SECONDS}; {step}; &get; &kissat -T {SECONDS}"
        successes = [f"No output asserted in {depth} frames", "Result: Unsatisfiable"]
    else:
        steps, successes = f"pdr -T {SECONDS}", ["Property proved"]
    steps = f"read model.aig; fold; strash; scleanup; dc2; print_stats; {steps}"
    said = toolchain.run([f"{toolchain.find('yosys')}-abc", "-c", steps], "The proof", folder)
    (folder / "abc.log").write_text(said)
    names = [path[-1] for path in json.loads((folder / "names.json").read_text())["asserts"]]
    if failed := re.search(r"Output (\d+) .* was asserted in frame (\d+)", said):
        raise LitePQCError(f"failed assertion {names[int(failed[1])]} in cycle {failed[2]}")
    if "Result: Satisfiable" in said:
        raise LitePQCError(f"failed assertion in the induction, among {' '.join(names)}")
    assert all(success in said for success in successes), said


def selecting(part, assumed):
    """Keeps the assertions of a part, and turns those that it relies on into assumptions."""
    patterns = [f"c:u_{name}" if "." in name else f"c:u_{name}.*" for name in (part, *assumed)]
    others = " ".join(f"{pattern} %d" for pattern in ("c:u_start.*", *patterns))
    return [
        *(f"select -assert-min 1 t:$check {pattern} %i" for pattern in patterns),
        *(f"chformal -assert2assume {pattern}" for pattern in patterns[1:]),
        f"chformal -remove t:$check {others}",
        f"delete t:taint_* c:u_{part}.* %d",
    ]


def solve(folder, script, name, part):
    depth, assumed, free, abc = part
    tainted = name in ("wipe", "gates")
    top, module = netlist(folder, [*script, *selecting(name, assumed), "pmuxtree" * tainted])
    if tainted:
        add_taint(module)
    data = (c for c in module["cells"].values() if "u_datapath" in memory_of(c))
    nets = {net for c in data if c["type"] == "$memrd_v2" for net in c["connections"]["DATA"]}
    cut(module, nets.union(*(nets_of(module, f"dut.u_core.{signal}") for signal in free)))
    prune(module)
    (folder / "part.json").write_text(json.dumps({"modules": {top: module}}))
    script = [f'read_json "{folder / "part.json"}"', "memory_collect"]
    script += ["select -assert-none t:$mem_v2 r:SIZE>64 %i; memory_map"]
    if depth is None or abc:
        by_gates(folder, script, depth)
    else:
        by_induction(folder, script, depth)


def prove_part(folder, parts, name, rtl, lanes, share=None):
    """With `share` the engine has two, and the proofs about an NTT core are about that one's."""
    part, earlier = parts[name], [*parts][: [*parts].index(name)]
    assert {other.partition(".")[0] for other in part.assumed} <= {*earlier}
    names = ["pkg", "start", "beats", "handshake", *PARTS.split(), "engine"]
    top, always = f"prove_engine -GLanes={lanes}", ALWAYS.split()
    if share is not None:
        names += ["taint", *KEY_PARTS.split()]
        top, always = f"{top} -DSHARE={share}", [*always, "alarm"]
    solve(folder, reading(top, rtl, names), name, part._replace(free=[*always, *part.free]))
