"""The rules by which a netlist composes the masked primitives: `make masking-check`."""

import json

import pytest
from check_masking import engine_netlist, main
from click.testing import CliRunner
from masking_check.composition import findings
from masking_check.netlist import Netlist, top_module
from masking_check.primitives import Primitives

from support import masked_netlists as planted
from support.masked_netlists import netlist_of

slow = pytest.mark.slow
XOR = "0110011001100110"  # of a LUT's inputs A and B


def broken_rules(netlist):
    return {finding.rule for finding in findings(netlist, Primitives(netlist))}


def fault(name, edits, rule, *marks):
    return pytest.param(edits, rule, id=name, marks=marks)


FAULTS = [
    fault("missing register", planted.MISSING_REGISTER, "a register is missing"),
    fault("reused masks", planted.REUSED_MASKS, "a mask does not have exactly one user"),
    fault(
        "shares joined by an XOR",
        [(".shares_i(raised)", ".shares_i({1'b0, ^raised})"), ("{2{open_i}}", "{1'b0, open_i}")],
        "both shares meet in a cell",
    ),
    fault(
        "shares exchanged",
        [(".shares_i(raised)", ".shares_i({raised[0], raised[1]})")],
        "a register gets a share that is not its own",
        slow,
    ),
    fault("short loop", planted.SHORT_LOOP, "a gate takes its own output in the next cycle", slow),
    fault(
        "stale masks",
        [(".step_i     (run_i)", ".step_i     (run_i && test_i)")],
        "a mask is used while the generator stands still",
        slow,
    ),
    fault(
        "a mask that covers only zeros",
        [("^ masks_i[1] ^ d_i[share]", "^ (masks_i[1] & ~a_i[share]) ^ d_i[share]")],
        "a gate does not compute what the RTL says",
        slow,
    ),
    fault(
        "one mask for both purposes",
        [("^ masks_i[1] ^", "^ masks_i[0] ^")],
        "a gate does not get two masks",
        slow,
    ),
    fault(
        "a share as an enable",
        [(".enable_i(1'b1)", ".enable_i(raised[0])")],
        "an enable, a reset or an address depends on a share",
        slow,
    ),
    fault(
        "a share at a port",
        [
            (".shares_i(raised),", ".shares_i(raised), .value_o(), "),
            ("  logic [1:0] raised;", "  logic [1:0] raised;\n  assign value_o = raised[0];"),
        ],
        "a share reaches a port",
        slow,
    ),
    fault(
        "past the split",
        [("shares_q ^ given", "shares_q ^ given ^ {value_q & seed_i, 1'b0}")],
        "a value enters a share without a split",
        slow,
    ),
    fault("late join", planted.LATE_JOIN, "a share that is not chosen passes its register", slow),
    fault("late split", planted.LATE_SPLIT, "one flip-flop serves both shares", slow),
]


def test_a_small_unit_keeps_the_rules(tmp_path):
    netlist = netlist_of("masked_unit", tmp_path)
    assert str(Primitives(netlist)) == "2 gates, 1 joins, 1 splits and 4 masks"
    assert broken_rules(netlist) == set()


@pytest.mark.parametrize(("edits", "rule"), FAULTS)
def test_a_fault_in_the_small_unit_breaks_its_rule(tmp_path, edits, rule):
    assert rule in broken_rules(netlist_of("masked_unit", tmp_path, edits))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "Cannot read"),
        ("module top;", "is not a netlist from Yosys"),
        (
            json.dumps(
                {
                    "modules": {
                        "top": {"attributes": {"top": 1}, "netnames": {}, "ports": {}, "cells": {}}
                    }
                }
            ),
            "a kind of primitive is missing",
        ),
    ],
)
def test_the_command_fails_on_what_is_no_masked_netlist(tmp_path, text, message):
    if text:
        (tmp_path / "top.json").write_text(text)
    result = CliRunner().invoke(main, [str(tmp_path / "top.json")])
    assert result.exit_code == 1
    assert message in result.output


@pytest.fixture
def engine():
    return top_module(engine_netlist())


def flip_flop(module, register, bit):
    """The connections of one bit of a register of the engine."""
    (wire,) = (wire for name, wire in module["netnames"].items() if name.endswith(register))
    cells = (cell["connections"] for cell in module["cells"].values())
    return next(pins for pins in cells if pins.get("Q") == [wire["bits"][bit]])


def lut(module, table, a, b, output):
    pins = {"A": a, "B": b, "C": ["0"], "D": ["0"], "Z": output}
    module["cells"]["planted"] = {
        "type": "LUT4",
        "parameters": {"INIT": table},
        "port_directions": {pin: "output" if pin == "Z" else "input" for pin in pins},
        "connections": pins,
    }


@slow
def test_the_protected_engine_keeps_the_rules(engine):
    netlist = Netlist(engine)
    # Chi's 200 gates, the adder's 32 and the verdict's 2. RANDOM takes 54 masks.
    assert str(Primitives(netlist)) == f"234 gates, 3 joins, 3 splits and {2 * 234 + 54} masks"
    assert broken_rules(netlist) == set()


@slow
def test_the_engine_without_one_register_of_chi_fails(engine):
    pins = flip_flop(engine, "u_chi.blinded_q", 77)
    lut(engine, XOR, pins["DI"], ["0"], pins["Q"])
    pins["Q"] = []
    assert {"a register is missing", "both shares meet in a cell"} <= broken_rules(Netlist(engine))


@slow
def test_the_engine_with_a_mask_of_chi_in_the_adder_fails(engine):
    chis, adders = (flip_flop(engine, "u_masks.masks_o", bit)["Q"] for bit in (3, 403))
    for cell in engine["cells"].values():
        pins = cell["connections"]
        pins |= {pin: chis for pin in "ABCD" if pins.get(pin) == adders}
    assert broken_rules(Netlist(engine)) == {"a mask does not have exactly one user"}


@slow
def test_the_engine_with_an_xor_of_two_memories_fails(engine):
    first, second = (
        flip_flop(engine, f"gen_share[{share}].u_ntt_core.u_memory.write_data_q", 5)
        for share in range(2)
    )
    lut(engine, XOR, first["DI"], second["DI"], [-1])
    first["DI"] = [-1]
    assert "both shares meet in a cell" in broken_rules(Netlist(engine))
