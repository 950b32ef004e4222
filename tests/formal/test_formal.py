"""SymbiYosys proves each part of prove_engine.sv by induction, at the full width of every operand.

A part assumes only the assertions of parts before it, so the argument has no circle.
"""

import shlex
from pathlib import Path

import pytest

from litepqc import LitePQCError
from litepqc._base import paths
from litepqc._build import toolchain
from support.marks import sampled
from support.rtl_faults import planted

HERE = Path(__file__).parent
# What is cut out of a proof may take any value in any cycle. So every proof holds for any words in
# the queue and in a program, and for any data.
WORDS = ["queued", "queued_first", "queued_word", "u_sequencer.program_word", "u_sequencer.length"]
ALWAYS = [*WORDS, "raise_flags", "working"]
DATAPATH = ["busy", "wiping", "unfilled", "datapath_error"]
DISPATCH = ["start", "jobs", "wipe"]
DATA = ["u_decoder.beyond_q", "u_decoder.level", "u_sponge.gen_whole.block", "fetch_data"]
DATA = [f"u_datapath.{name}" for name in DATA]
# The depth of the induction, the parts that it relies on, and what else is cut out.
PARTS = {
    "commands": (1, [], [*DATAPATH, "dispatch_error"]),
    "sequencer": (3, [], DATAPATH),
    "units": (1, ["sequencer"], [*DISPATCH, *DATA]),
    "dispatch": (4, ["sequencer", "units"], DATAPATH),
    "arguments": (4, ["sequencer", "units", "dispatch"], DATAPATH),
    "master": (1, ["sequencer", "units"], [*DISPATCH, *DATA]),
    "streams": (1, ["sequencer", "units", "dispatch"], DATA),
    "bus": (1, ["sequencer", "units", "dispatch", "streams"], DATA),
    "codec": (1, ["sequencer", "units", "dispatch"], DATA),
    "lanes": (1, ["sequencer", "units", "dispatch", "codec"], ["jobs", *DATA]),
}
OF_EACH_LANE_COUNT = ["units", "codec", "lanes"]


def prove(folder, top, depth, sources, script=(), solver="--unroll z3 -- --noincr --logic QF_BV"):
    lines = ["[options]", "mode prove", f"depth {depth}", "[engines]", f"smtbmc {solver}"]
    includes = [f'`include "{source}"' for source in sources]  # A path may have spaces.
    lines += ["[script]", f"read_slang --top {top} <<EOT", *includes, "EOT", *script, "prep"]
    (folder / "proof.sby").write_text("\n".join(lines))
    yosys = shlex.quote(str(toolchain.find("yosys")))  # SymbiYosys gives it to a shell.
    native = [f"--{tool}={yosys}-{tool}" for tool in ("abc", "smtbmc", "witness")]
    command = ["yowasp-sby", f"--yosys={yosys}", *native, "proof.sby"]
    assert "successful proof by k-induction" in toolchain.run(command, "The proof", folder)


def prove_part(folder, part, rtl, lanes=8):
    depth, assumed, free = PARTS[part]
    assert {*assumed} <= {*list(PARTS)[: list(PARTS).index(part)]}
    script = [
        f"select -assert-min 1 t:$check c:u_{part}.* %i",
        *(f"cutpoint w:dut.u_core.{name}" for name in (*ALWAYS, *free)),
        "cutpoint t:$memrd* r:MEMID=*u_datapath* %i",
        *(f"chformal -assert2assume c:u_{other}.*" for other in assumed),
        *(f"chformal -remove c:u_{other}.*" for other in sorted(PARTS.keys() - {part, *assumed})),
        "opt_clean; prep; select -assert-none t:$mem_v2 r:SIZE>64 %i; memory_map",
    ]
    proofs = [HERE / f"prove_{name}.sv" for name in ("pkg", "beats", "handshake", *PARTS, "engine")]
    prove(folder, f"prove_engine -GLanes={lanes}", depth, [*rtl, *proofs], script)


def prove_queue(folder, rtl):
    prove(folder, "prove_queue", 2, [*rtl, HERE / "prove_queue.sv"], solver="z3")


@pytest.mark.parametrize("part", sampled(["commands", "sequencer", "master", "bus"], PARTS))
def test_each_part_of_the_engine_is_proved(part, tmp_path):
    prove_part(tmp_path, part, paths.rtl_sources())


@pytest.mark.parametrize("lanes", [1, 2, 4])
@pytest.mark.parametrize("part", OF_EACH_LANE_COUNT)
def test_the_parts_are_proved_for_other_lane_counts(part, lanes, tmp_path):
    prove_part(tmp_path, part, paths.rtl_sources(), lanes)


@pytest.mark.sample
def test_the_queue_is_proved(tmp_path):
    prove_queue(tmp_path, paths.rtl_sources())


@pytest.mark.sample
def test_the_modular_sums_are_proved(tmp_path):
    prove(tmp_path, "prove_sums", 1, [*paths.rtl_sources(), HERE / "prove_sums.sv"])


@pytest.mark.parametrize(
    ("part", "unit", "right", "wrong"),
    [
        ("commands", "registers", "<= reg_request_i && reg_write_i", "<= reg_write_i"),
        ("commands", "registers", "running_i ? '0 : 32'(flags_o)", "32'(flags_o)"),
        ("sequencer", "sequencer", "attempts_o >= job_i.limit", "attempts_o > job_i.limit"),
        ("sequencer", "sequencer", "{Drain, ErrProgram, 3'd0}", "{Queue, ErrProgram, 3'd0}"),
        ("units", "datapath", "scratch_wiping || lanes_wiping", "scratch_wiping"),
        ("dispatch", "dispatch", "| write_after_read", ""),
        ("dispatch", "checker", "<= 13'(Coefficients", "<= 1 + 13'(Coefficients"),
        pytest.param(
            "arguments",
            "checker",
            "end_q > 33'(room_q)",
            "32'(end_q) > room_q",
            marks=pytest.mark.sample,
        ),
        ("master", "bus_master", "{first, ends ? stop : 3'd4}", "{first, 3'd4}"),
        ("streams", "scratch", "(!read_valid_o || read_ready_i)", "1"),
        ("bus", "bus_master", "first == 0 && whole_next", "!ends"),
        ("bus", "bus_master", "acknowledged && releases_q", "1'b0"),
        ("bus", "inlet", "<= Depth - 3", "<= Depth - 1"),
        ("codec", "decoder", "groups_q >= wanted", "groups_q == wanted"),
        ("lanes", "stepper", "row_of(job_i.count) - 1", "row_of(job_i.count) + 1"),
    ],
)
def test_a_planted_fault_breaks_its_proof(part, unit, right, wrong, tmp_path):
    with pytest.raises(LitePQCError, match=rf"failed assertion .*u_{part}\."):
        prove_part(tmp_path, part, planted(tmp_path, unit, right, wrong))


@pytest.mark.sample
def test_a_planted_fault_breaks_the_proof_of_the_sums(tmp_path):
    rtl = planted(tmp_path, "pkg", "33'(x) + 33'(y)", "33'(32'(x + y))")
    with pytest.raises(LitePQCError, match="failed assertion"):
        prove(tmp_path, "prove_sums", 1, [*rtl, HERE / "prove_sums.sv"])


@pytest.mark.sample
def test_a_planted_fault_breaks_the_proof_of_the_queue(tmp_path):
    with pytest.raises(LitePQCError, match="failed assertion"):
        prove_queue(tmp_path, planted(tmp_path, "queue", "(!valid_o || pop_i)", "1"))
