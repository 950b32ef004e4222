"""No key leaves the engine with two shares. docs/design/key-proof.md has the whole argument."""

import pytest

from litepqc import LitePQCError
from litepqc._base import paths
from litepqc._catalog.engines import PROTECTED
from support import proofs
from support.influence import SHARED_CORE, Influence
from support.marks import sampled
from support.proofs import BUT_THE_MASTER, DATAPATH, DISPATCH, JOBS, STREAMS, UNITS, Part, under
from support.rtl_faults import planted

# The less that a part looks at, the sooner it is proved.
SHARED = SHARED_CORE.removeprefix("u_core.").removesuffix(".")
CHECKS = under("*.u_checker", "*_ok_q bounded_q confined_q footprint_o")
WORDS = under("*.u_sequencer", "program_word program_valid length next_q attempts_o")
DATA = [*proofs.DATA, *under(SHARED, "u_gadgets.skipped *.u_ntt_core.results")]
UNITS_ALONE = [*DISPATCH, *DATA, *STREAMS, "bus_busy_i"]
SHARED_ALONE = [
    *UNITS_ALONE,
    *under("u_datapath", "store store_table decoding decoder_short scratch_wiping"),
    *under(SHARED, "*.u_stepper.pass_ends *.gap_q *.passes_q *.u_stepper.stride_q"),
    *under(SHARED, "*.dirty_q *.sweep_q *.u_memory.read_row_i *.u_memory.write_row_i"),
    *under(SHARED, "u_gadgets.left_q *.u_sponge.position_q *.u_sponge.have_q"),
]
ENCODER = under("u_datapath", "fetch u_encoder.busy_o")
GADGETS = [
    *under(SHARED, "gadgets_fetch permuting_o *.u_operands.valid_o *.u_steps.*_q"),
    *under(SHARED, "u_gadgets.sponge_ready u_gadgets.squeezed u_gadgets.absorbing"),
    "u_datapath.u_encoder.fill_q",
]
RESTS = [*JOBS[:2], "stores.the_codec_rests_*"]
PARTS = {
    "commands": Part(1, [], [*DATAPATH, "u_control.dispatch_error"]),
    "sequencer": Part(3, [], DATAPATH),
    "units": Part(1, JOBS[:1], [*DISPATCH, *DATA]),
    "dispatch": Part(4, ["sequencer", *UNITS], DATAPATH, abc=True),
    "codec": Part(1, [*JOBS, *UNITS], UNITS_ALONE),
    "stores": Part(1, [*JOBS, *UNITS, "codec"], UNITS_ALONE, abc=True),
    "lanes": Part(1, [*JOBS, *UNITS, "units.gen_share*", "stores.a_*", RESTS[2]], UNITS_ALONE),
    "lock": Part(4, [], DATAPATH),
    "window": Part(1, ["lock"], BUT_THE_MASTER),
    "presence": Part(1, [], []),
    "order": Part(1, ["sequencer"], DATAPATH),
    "seal": Part(None, [*UNITS, "units.a_flag_*"], [*DATAPATH, *CHECKS, *WORDS]),
    "wipe": Part(24, RESTS, [*SHARED_ALONE, *ENCODER], abc=True),
    "gates": Part(None, [*RESTS, "dispatch.a_started_*"], [*SHARED_ALONE, *GADGETS]),
}


def prove_part(folder, part, rtl, share=0):
    proofs.prove_part(folder, PARTS, part, rtl, PROTECTED.lanes, share)


def prove_sweep(folder, rtl):
    proofs.by_induction(folder, proofs.reading("prove_sweep", rtl, ["sweep"]), 1, solver="z3")


def check_structure(folder, rtl, top="litepqc"):
    sizes = {"Lanes": PROTECTED.lanes, "Twiddles": PROTECTED.twiddles, "Slices": PROTECTED.slices}
    options = " ".join(
        f"-G{name}={n}" for name, n in (sizes | {"Shares": 2, "Programs": 0}).items()
    )
    _, module = proofs.netlist(folder, [*proofs.reading(f"{top} {options}", rtl, []), "pmuxtree"])
    influence = Influence(module)
    holders = [*influence.registers(), *influence.memories()]
    found = {
        "the output": influence.outputs(),
        "a register outside the shared core,": [x for x in holders if SHARED_CORE not in x],
        "an address of": influence.steered_memories(),
    }
    for what, names in found.items():
        if names:
            raise LitePQCError(f"The secret reaches {what} {', '.join(sorted(names))}")
    assert not influence.shut_gates()


@pytest.mark.parametrize("top", sampled(["litepqc"], ["litepqc", "litepqc_axi"]))
def test_the_secret_leaves_the_shared_core_only_through_the_gates(top, tmp_path):
    check_structure(tmp_path, paths.rtl_sources(), top)


@pytest.mark.parametrize("part", sampled(["order"], PARTS))
def test_each_part_is_proved_with_two_shares(part, tmp_path):
    prove_part(tmp_path, part, paths.rtl_sources())


def test_the_lanes_of_the_second_share_are_proved(tmp_path):
    prove_part(tmp_path, "lanes", paths.rtl_sources(), share=1)


@pytest.mark.sample
def test_a_sweep_is_proved_to_blank_the_memory(tmp_path):
    prove_sweep(tmp_path, paths.rtl_sources())


@pytest.mark.parametrize(
    ("unit", "right", "wrong", "reached"),
    [
        pytest.param(
            "core",
            "reg_data_o = control.read;",
            "reg_data_o = control.read ^ 32'(secret_i[9][3]);",
            "wbs_dat_o",
            marks=pytest.mark.sample,
        ),
        # Data changes the time of a hash, of a wipe and of an addition.
        ("gadgets", "valid_q[1:0] == 0)", "valid_q[1:0] == 0 && !a_q[0][0])", "irq_o"),
        ("poly_memory", "write_q && !swept_q", "write_q && write_data_q != 0 && !swept_q", "irq_o"),
        ("gadgets", "skipped_q <= skipped;", "skipped_q <= skipped || carry[0];", "wbm_cyc_o"),
    ],
)
def test_a_planted_wire_from_the_secret_is_found(unit, right, wrong, reached, tmp_path):
    with pytest.raises(LitePQCError, match=f"reaches the output .*{reached}"):
        check_structure(tmp_path, planted(tmp_path, unit, right, wrong))


LEAKS = {
    "a loaded program reads the secret": ("seal", "sequencer", "running_o && !loaded", "running_o"),
    "an error skips the wipe": (
        "seal",
        "sequencer",
        "{Jump, Program}) state_q <= Drain",
        "{Jump, Program}) state_q <= Queue",
    ),
    "the CPU lowers a program's flag": (
        "seal",
        "registers",
        "control.clear_flags && !running_i",
        "control.clear_flags",
    ),
    "the CPU moves an argument": (
        "seal",
        "registers",
        "sets_up = write && !running_i",
        "sets_up = write",
    ),
    "a built-in program takes loaded words": (
        "order",
        "fetcher",
        "loaded_o ? loaded_word_q",
        "loaded_o || &address_q[9:0] ? loaded_word_q",
    ),
    "NO_SECRET tells a bit of the secret": ("presence", "core", "!(&secret_i)", "!secret_i[0][0]"),
    "a wipe misses a register": (
        "wipe",
        "masked_sponge",
        "{held_q, window_o[share]} <= '0",
        "held_q <= '0",
    ),
    "a wipe misses a page of the Keccak state": (
        "wipe",
        "slice_steps",
        "clearing_q ? 5'd1",
        "clearing_q ? 5'd0",
    ),
    "a wipe flushes the lanes too briefly": ("wipe", "stepper", "5'(Latency + 8)", "5'(Latency)"),
    "the encoder gets a gadget's row": (
        "gates",
        "shared_core",
        "encodes = &valid && for_encoder_q[2]",
        "encodes = &valid",
    ),
    "any job of the lanes raises a flag": (
        "gates",
        "ntt_core",
        "retiring.write && job_q.test &&",
        "retiring.write &&",
    ),
    "a gadget's row goes to the table": (
        "gates",
        "shared_core",
        "gadgets_store == 0 && to_table_q",
        "to_table_q",
    ),
    "the encoder does not wait for a join": (
        "dispatch",
        "dispatch",
        "overlap(footprint.a, gadgets_write_q) ||",
        "",
    ),
    "a gadget writes past its destination": (
        "stores",
        "gadgets",
        "store_row_o + 1",
        "store_row_o + 2",
    ),
    "ZEROIZE unlocks the window": (
        "lock",
        "registers",
        "if (rst_i) window_o",
        "if (rst_i || zeroize_o) window_o",
    ),
}


@pytest.mark.parametrize("leak", LEAKS)
def test_a_planted_leak_breaks_its_proof(leak, tmp_path):
    part, *edit = LEAKS[leak]
    with pytest.raises(LitePQCError, match=rf"failed assertion .*u_{part}\."):
        prove_part(tmp_path, part, planted(tmp_path, *edit))


@pytest.mark.sample
def test_a_watermark_that_misses_a_bank_breaks_the_proof_of_the_sweep(tmp_path):
    rtl = planted(
        tmp_path,
        "poly_memory",
        "<= write_address_q[0] | write_address_q[1]",
        "<= write_address_q[0]",
    )
    with pytest.raises(LitePQCError, match=r"failed assertion .*lemma_watermark"):
        prove_sweep(tmp_path, rtl)
