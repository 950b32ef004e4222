"""A solver proves each part of prove_engine.sv by induction, at the full width of every operand.

A part assumes only the assertions of parts before it, so the argument has no circle.
"""

import pytest

from litepqc import LitePQCError
from litepqc._base import paths
from support.marks import sampled
from support.proofs import (
    ALWAYS,
    BUT_THE_MASTER,
    DATA,
    DATAPATH,
    DISPATCH,
    JOBS,
    UNITS,
    Part,
    by_induction,
    prove_part,
    reading,
    solve,
)
from support.rtl_faults import planted

FLAGS = "raise_flags"
PARTS = {
    "commands": Part(1, [], [*DATAPATH, "u_control.dispatch_error"]),
    "sequencer": Part(3, [], DATAPATH),
    "units": Part(1, ["sequencer.no_busy_*"], [*DISPATCH, *DATA, FLAGS]),
    "dispatch": Part(4, ["sequencer", *UNITS], DATAPATH, abc=True),
    "arguments": Part(4, ["sequencer", *UNITS, "dispatch"], DATAPATH),
    "master": Part(1, ["sequencer.no_busy_*", "units"], [*DISPATCH, *DATA, FLAGS]),
    "streams": Part(1, ["sequencer", "units", "dispatch"], [*DATA, FLAGS]),
    "bus": Part(1, ["sequencer", "units", "dispatch", "streams"], [*DATA, FLAGS]),
    "codec": Part(1, [*JOBS, "units"], [*DISPATCH, *DATA, FLAGS]),
    "lanes": Part(1, [*JOBS, "units"], [*DISPATCH, *DATA, FLAGS]),
    "lock": Part(4, [], DATAPATH),
    "window": Part(1, ["lock"], BUT_THE_MASTER),
}
OF_EACH_LANE_COUNT = ["units", "codec", "lanes"]


def prove_plain(folder, part, rtl, lanes=8):
    prove_part(folder, PARTS, part, rtl, lanes)


def prove_axi(folder, part, rtl):
    proof = PARTS["lock" if part == "lock" else "window"]
    script = reading("prove_axi", rtl, ["start", "lock", "bursts", "axi"])
    solve(folder, script, part, proof._replace(free=[*ALWAYS.split(), *proof.free]))


def prove_queue(folder, rtl):
    by_induction(folder, reading("prove_queue", rtl, ["queue"]), 2, solver="z3")


def prove_sums(folder, rtl):
    by_induction(folder, reading("prove_sums", rtl, ["sums"]), 1)


@pytest.mark.parametrize("part", sampled(["commands", "sequencer", "master", "bus"], PARTS))
def test_each_part_of_the_engine_is_proved(part, tmp_path):
    prove_plain(tmp_path, part, paths.rtl_sources())


@pytest.mark.parametrize("lanes", [1, 2, 4])
@pytest.mark.parametrize("part", OF_EACH_LANE_COUNT)
def test_the_parts_are_proved_for_other_lane_counts(part, lanes, tmp_path):
    prove_plain(tmp_path, part, paths.rtl_sources(), lanes)


@pytest.mark.parametrize("part", ["lock", "bursts"])
def test_the_window_is_proved_for_axi(part, tmp_path):
    prove_axi(tmp_path, part, paths.rtl_sources())


@pytest.mark.sample
def test_the_queue_is_proved(tmp_path):
    prove_queue(tmp_path, paths.rtl_sources())


@pytest.mark.sample
def test_the_modular_sums_are_proved(tmp_path):
    prove_sums(tmp_path, paths.rtl_sources())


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
        ("lock", "checker", "34'(base_q) + 34'(end_q) >", "34'(32'(base_q + 32'(end_q))) >"),
        ("lock", "registers", "if (control.lock && !busy_i)", "if (control.lock)"),
        ("window", "cursor", "left_q[2:0] <= 4", "left_q[2:0] < 4"),
    ],
)
def test_a_planted_fault_breaks_its_proof(part, unit, right, wrong, tmp_path):
    with pytest.raises(LitePQCError, match=rf"failed assertion .*u_{part}\."):
        prove_plain(tmp_path, part, planted(tmp_path, unit, right, wrong))


def test_a_burst_that_is_too_long_breaks_the_proof_for_axi(tmp_path):
    rtl = planted(tmp_path, "axi_master", "33'(job_i.length) - 33'd1", "33'(job_i.length)")
    with pytest.raises(LitePQCError, match=r"failed assertion .*u_bursts\."):
        prove_axi(tmp_path, "bursts", rtl)


@pytest.mark.sample
def test_a_planted_fault_breaks_the_proof_of_the_sums(tmp_path):
    rtl = planted(tmp_path, "pkg", "33'(x) + 33'(y)", "33'(32'(x + y))")
    with pytest.raises(LitePQCError, match="failed assertion"):
        prove_sums(tmp_path, rtl)


@pytest.mark.sample
def test_a_planted_fault_breaks_the_proof_of_the_queue(tmp_path):
    with pytest.raises(LitePQCError, match="failed assertion"):
        prove_queue(tmp_path, planted(tmp_path, "queue", "(!valid_o || pop_i)", "1"))
