"""The benches and the checks of the whole engine can fail: each must notice the faults below it."""

import pytest

from litepqc import LitePQCError
from litepqc._catalog.engines import PROTECTED
from litepqc_sim import _cocotb
from support import engine_residue
from support.lockstep import Lockstep
from support.masked_commands import MaskedLockstep
from support.random_commands import SMALL
from support.random_mishaps import Storm, refusals_in_programs
from support.rtl_faults import SWITCH, Fault, switched

SHAPE = SMALL.changed(slices=64)  # Some faults lie in what a serial engine leaves out.
NO_UNIT = "units_t'(0)"


def commands(rtl):
    for seed, granules in enumerate((4, 16)):
        Lockstep(SHAPE, seed, rtl).soak(seed, 12289, 60, granules=granules)


def programs(rtl):
    Lockstep(SHAPE, rtl=rtl).soak_programs(range(200), 3329)


def bad_programs(rtl):
    refusals_in_programs(Lockstep(SHAPE, rtl=rtl))
    Lockstep(SHAPE, rtl=rtl).soak_programs(range(120), 3329, length=4, spoilt=True)


def storm(rtl):
    Storm(Lockstep(SHAPE, rtl=rtl), seed=0).run(45)


def wipe(rtl):
    for seed in range(40):
        assert engine_residue.left_by_wipe(SHAPE, seed, rtl)[1] == set()


def wipe_of_programs(rtl):
    for seed in range(20):
        assert engine_residue.left_by_steady_program(SHAPE, seed, rtl) == set()
        assert engine_residue.left_by_balls_and_hints(SHAPE, seed, rtl) == set()


def time_of_pack(rtl):
    assert len(engine_residue.times_of_pack(SHAPE, 4, 80, rtl)) == 1


def time_of_select(rtl):
    assert len(engine_residue.times_of_select(SHAPE, rtl)) == 1


def masked_commands(rtl):
    MaskedLockstep(PROTECTED.changed(coefficients=1024), 0, rtl).soak(150)


# The key is a check of the whole engine, or the unit whose bench is run.
NOTICED = {
    commands: [
        Fault("dispatch", "| `read_after_write` |", NO_UNIT),
        Fault("dispatch", "| `write_after_read` |", NO_UNIT),
        Fault("dispatch", "| `write_after_write` |", NO_UNIT),
        Fault("dispatch", "| `table_in_use` |", NO_UNIT),
        Fault("sponge", "buffering_q} <= {`rate_q`, 1'b1}", "5'd21"),
        Fault("sponge", "left_q[7:0] >= `8'(8 * MostRateLanes)`", "8'd128"),
        Fault("ball", "valid_i && `data_i <= i_q`", "data_i < i_q"),
        Fault("ball", "moving_q <= `j_q != i_q`", "1'b1"),
    ],
    programs: [
        Fault("dispatch", "`overlap(footprint.scratch_read, outlet_writes_q)`", "1'b0"),
        Fault("sequencer", "`attempts_o >= job_i.limit`", "attempts_o > job_i.limit"),
        Fault("sequencer", "counter_o + `16'(job_i.step)`", "16'd1"),
        Fault("sequencer", "lower_flags_o <= `job_i.mask`", "4'd0"),
        Fault("planner", "barrier_o <= `opcode` inside", "opcode == OpStop ? OpRing : opcode"),
        Fault("hint_packer", "bits_q != 0 && `full`;", "1'b0"),
        Fault("hint_unpacker", "`data_o >> position_q[2:0] != 0`", "data_o >> position_q[2:0] > 1"),
        Fault("hint_unpacker", "{`position_q != 0`, 1'b0}", "1'b0"),
        Fault("hint_unpacker", "&at_q && `owed`", "1'b0"),
    ],
    bad_programs: [
        Fault("checker", "end_q > `33'(room_q)`", "33'(room_q) + 33'd1"),
        Fault("checker", "<= `12'(ScratchBytes)`", "12'(ScratchBytes + 1)"),
        Fault("checker", "<= `13'(Coefficients / Granule)`", "13'(Coefficients / Granule + 1)"),
        Fault("checker", "`!(reads_bus && writes_bus)`", "1'b1"),
        Fault("sequencer", "`next_q >= 16'(length)`", "next_q > 16'(length)"),
    ],
    storm: [
        Fault("dispatch", "age_q[2] && `!halted_i` &&", "1'b1"),
        Fault("registers", "write_q && `whole_q`;", "1'b1"),
        Fault("sequencer", "wipe_o = state_q == Drain && `idle_i`", "idle_i && !halted_i"),
        Fault("sequencer", ".forget_i(`rst_i` ||", "1'b0"),
    ],
    wipe: [
        Fault("decoder", "if (`clear_i`) begin\n      {bits_q", "1'b0"),
        Fault("poly_memory", "if (`dirty_q == 0`)", "dirty_q <= 1"),
        Fault("sponge", "if (`restart_q`) buffer_q", "restart_q && absorber_busy_o"),
        Fault("bus_master", "acknowledged && `releases_q`", "releases_q || wbm_dat_i[0]"),
    ],
    wipe_of_programs: [
        Fault("scratch", "`write_q > dirty_q`", "write_q > dirty_q + 1"),
        Fault("ball", "<= `sweeping` ? '0", "state_q == Erase"),
        Fault("hint_packer", "if (start_i || `clear_i`) {bits_q", "1'b0"),
    ],
    masked_commands: [
        Fault(
            "dispatch", "read_after_write.gadgets = `overlap(footprint.a, gadgets_write_q)`", "1'b0"
        ),
        Fault(
            "dispatch",
            "write_after_read.gadgets = `overlap(footprint.d, gadgets_read_q[0])`",
            "1'b0",
        ),
        Fault("dispatch", "`overlap(footprint.d, gadgets_write_q)`", "1'b0"),
        Fault("dispatch", "`overlap(footprint.b, lanes_write_q)`", "1'b0"),
        Fault("verdict", "`lower_i` ? 2'b00", "1'b0"),
        Fault("masked_sponge", "!(gives_o && `last_i`)", "1'b0"),
        Fault("shared_core", "if (`gadgets_store == 0`) waiting_q", "1'b1"),
    ],
    time_of_pack: [Fault("hint_packer", "if (`full`) state_q", "full || count_q == 0")],
    time_of_select: [
        Fault("dispatch", "(`!barrier` ||", "!barrier || claim.selects && flags_i != 0"),
    ],
    "queue": [Fault("queue", "push_i && `free_o != 0`", "1'b1")],
    "sponge": [Fault("keccak", "`walk_byte_i != 0`", "1'b1")],
    "outlet": [Fault("outlet", "if (`room`) filtered_valid_q", "1'b1")],
    "bus_master": [Fault("bus_master", "`selected[i]` && reply_q[8*i+:8] != 8'h00", "1'b1")],
    "butterfly": [Fault("butterfly", "(`x[0]` ?", "x[1]")],
    "decoder": [Fault("decoder", "`field_q[i] >= job_q.bound`", "field_q[i] > job_q.bound")],
    "encoder": [Fault("encoder", "(!fill_q[5] || `ready_i`)", "1'b1")],
    "ntt_core": [Fault("ntt_core", "`advance` && busy_o;", "1'b1")],
}
FAULTS = [fault for faults in NOTICED.values() for fault in faults]
CHECKS = [check for check in NOTICED if callable(check)]
BENCHES = [unit for unit in NOTICED if unit not in CHECKS]
SAMPLED = {commands: 4, programs: 6, bad_programs: 0, wipe: 2, time_of_select: 0}


@pytest.fixture(scope="module")
def rtl(tmp_path_factory):
    return switched(tmp_path_factory.mktemp("rtl"), FAULTS)


def case(check, i, fault):
    marks = [pytest.mark.sample] * (SAMPLED.get(check) == i)
    return pytest.param(check, fault, marks=marks, id=f"{check.__name__}, {fault}")


def test_every_fault_has_its_place_in_the_rtl(rtl):
    assert sum(path.read_text().count("litepqc_pkg::fault") for path in rtl) == len(FAULTS)


@pytest.mark.slow
@pytest.mark.parametrize("check", CHECKS)
def test_a_check_passes_while_no_fault_acts(check, rtl, monkeypatch):
    monkeypatch.setenv(SWITCH, "-1")
    check(rtl)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("check", "fault"),
    [case(check, *each) for check in CHECKS for each in enumerate(NOTICED[check])],
)
def test_a_check_notices_a_planted_fault(check, fault, rtl, monkeypatch):
    monkeypatch.setenv(SWITCH, str(FAULTS.index(fault)))
    with pytest.raises((AssertionError, TimeoutError)):
        check(rtl)


@pytest.mark.slow
@pytest.mark.parametrize("unit", BENCHES)
def test_a_bench_notices_a_planted_fault(unit, rtl, monkeypatch, tmp_path):
    (fault,) = NOTICED[unit]
    monkeypatch.setenv(SWITCH, str(FAULTS.index(fault)))
    small = {"Lanes": 1, "Width": 14} if unit in ("decoder", "encoder", "ntt_core") else {}
    with pytest.raises(LitePQCError, match=r"simulation of .* failed"):
        _cocotb.run(f"bench_{unit}", f"litepqc_{unit}", tmp_path, parameters=small, rtl=rtl)
    assert "AssertionError" in (tmp_path / "results.xml").read_text()
