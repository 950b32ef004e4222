"""Every probe on the netlist of each masked primitive, for every input: `make masking-check`."""

from itertools import product

import pytest
from masking_check.probes import Run, Unknown

from support import masked_netlists as planted
from support.masked_netlists import netlist_of

# What a gate does in a cycle: enable_i, clear_i, and whether the generator steps.
RUN, WAIT, STALL = (1, 0, True), (0, 0, True), (0, 0, False)
CLEAR, CLEAR_RUNNING = (0, 1, False), (1, 1, False)
MODES = (RUN, WAIT, STALL, CLEAR, CLEAR_RUNNING)
STALE = (1, 0, False)  # which the composition must rule out


def shared(port, cycle):
    return [Unknown(port, share, cycle) for share in range(2)]


def gate_cycles(modes, ports, masks):
    """Shares of any value in each cycle, and masks that are new only after a step."""
    drawn = 0
    for cycle, (enable, clear, steps) in enumerate(modes):
        inputs = {port: shared(port, cycle) for port in ports}
        inputs["masks_i"] = [Unknown("masks_i", bit, drawn, is_mask=True) for bit in range(masks)]
        yield inputs | {"enable_i": [enable], "clear_i": [clear]}
        drawn += steps


def widest(probes):
    """A probe that sees a part of what another sees can reveal no more."""
    return [probe for probe in probes if not any(probe < other for other in probes)]


def isolates_probes(netlist, cycles, output):
    """PINI at order 1: a probe needs one share of the inputs, and one on an output its own."""
    run = Run(netlist, cycles)
    allowed = {probe: [{0}, {1}] for probe in widest(run.probes())}
    for share, net in enumerate(netlist.ports["output"][output]):
        allowed[run.probe([net])] = [{share}]
    return all(
        any({bit.bit for bit in bits} <= shares for shares in choices)
        for probe, choices in allowed.items()
        for _, bits in run.reveals(probe)
    )


def gate_isolates_probes(netlist, modes):
    return isolates_probes(netlist, list(gate_cycles(modes, ("a_i", "b_i", "d_i"), 2)), "c_o")


def verdict_isolates_probes(netlist, modes, lowered=(), untested=()):
    cycles = [
        inputs | {"lower_i": [int(cycle in lowered)], "test_i": [int(cycle not in untested)]}
        for cycle, inputs in enumerate(gate_cycles(modes, ("fails_i",), 4))
    ]
    return isolates_probes(netlist, cycles, "raised_o")


def test_the_gate_computes_a_b_plus_d(tmp_path):
    netlist = netlist_of("litepqc_masked_and", tmp_path)
    run = Run(netlist, list(gate_cycles([RUN, RUN], ("a_i", "b_i", "d_i"), 2)))

    def value(direction, port, cycle):
        first, second = (run.value(net, cycle) for net in netlist.ports[direction][port])
        return first ^ second

    a, b, d = (value("input", port, 0) for port in ("a_i", "b_i", "d_i"))
    assert (value("output", "c_o", 1) == a & b ^ d).all()


def test_the_gate_isolates_probes_whether_it_runs_waits_or_is_cleared(tmp_path):
    # The last cycle's mode changes no register in time. A gate forgets all but its last execution.
    netlist = netlist_of("litepqc_masked_and", tmp_path)
    for modes in product(MODES, repeat=2):
        assert gate_isolates_probes(netlist, [RUN, *modes, RUN]), modes


def test_a_gate_without_its_blinded_register_leaks(tmp_path):
    netlist = netlist_of("litepqc_masked_and", tmp_path, planted.MISSING_REGISTER)
    assert not gate_isolates_probes(netlist, [RUN] * 3)


def test_a_gate_that_gets_one_mask_twice_leaks(tmp_path):
    netlist = netlist_of("litepqc_masked_and", tmp_path)
    assert not gate_isolates_probes(netlist, [STALE, RUN, RUN]), "in two cycles"
    cycles = gate_cycles([RUN] * 3, ("a_i", "b_i", "d_i"), 1)
    twice = [inputs | {"masks_i": inputs["masks_i"] * 2} for inputs in cycles]
    assert not isolates_probes(netlist, twice, "c_o"), "at both inputs"


def test_the_verdict_isolates_probes_twice_round_its_loop(tmp_path):
    assert verdict_isolates_probes(netlist_of("litepqc_verdict", tmp_path), [RUN] * 6)


@pytest.mark.slow
@pytest.mark.parametrize("cycle", range(5))
def test_the_verdict_isolates_probes_when_one_cycle_differs(tmp_path, cycle):
    netlist = netlist_of("litepqc_verdict", tmp_path)
    for mode in (WAIT, STALL, CLEAR, CLEAR_RUNNING):
        assert verdict_isolates_probes(netlist, [*[RUN] * cycle, mode, *[RUN] * (6 - cycle)]), mode
    assert verdict_isolates_probes(netlist, [RUN] * 6, lowered=[cycle])
    assert verdict_isolates_probes(netlist, [RUN] * 6, untested=[cycle])


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["SHORT_LOOP", "REUSED_MASKS"])
def test_a_verdict_that_breaks_the_gates_rules_leaks(tmp_path, fault):
    netlist = netlist_of("litepqc_verdict", tmp_path, getattr(planted, fault))
    assert not verdict_isolates_probes(netlist, [RUN] * 5)


def join_keeps_back_what_it_does_not_take(netlist):
    for takes in product(product(range(2), repeat=2), repeat=3):
        cycles = [{"take_i": take, "shares_i": shared("in", at)} for at, take in enumerate(takes)]
        run = Run(netlist, cycles)
        outside = run.probe(netlist.ports["output"]["value_o"])
        for probe in run.probes():
            for cycle, bits in run.reveals(probe):
                taken = all(bit.cycle < cycle and takes[bit.cycle][bit.bit] for bit in bits)
                if not taken and (probe == outside or len({bit.bit for bit in bits}) > 1):
                    return False
    return True


def split_gives_a_share_only_its_own(netlist):
    for controls in product(product(range(2), repeat=3), repeat=3):
        cycles = [
            {"enable_i": [enable], "give_i": give, "value_i": [Unknown("in", 0, at)]}
            for at, (enable, *give) in enumerate(controls)
        ]
        run = Run(netlist, cycles)
        for share, net in enumerate(netlist.ports["output"]["shares_o"]):
            given = {at for at, (enable, *give) in enumerate(controls) if enable and give[share]}
            if any(
                bit.cycle not in given for _, bits in run.reveals(run.probe([net])) for bit in bits
            ):
                return False
    return True


def test_a_join_shows_nothing_of_a_share_that_it_does_not_take(tmp_path):
    assert join_keeps_back_what_it_does_not_take(netlist_of("litepqc_join", tmp_path))


def test_a_split_shows_a_share_nothing_that_it_does_not_give_it(tmp_path):
    assert split_gives_a_share_only_its_own(netlist_of("litepqc_split", tmp_path))


@pytest.mark.slow
def test_a_join_or_a_split_that_chooses_after_its_register_leaks(tmp_path):
    join = netlist_of("litepqc_join", tmp_path, planted.LATE_JOIN)
    assert not join_keeps_back_what_it_does_not_take(join)
    split = netlist_of("litepqc_split", tmp_path, planted.LATE_SPLIT)
    assert not split_gives_a_share_only_its_own(split)
