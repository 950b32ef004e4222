"""The engine's synthesised netlist, against the twin and outside code: `make netlist-test`."""

import pytest

from litepqc import LitePQCError
from litepqc._catalog.engines import Shape
from litepqc_sim import _netlist_cells
from support.engine_calls import matches_dilithium_py, matches_kyber_py
from support.lockstep import Lockstep, zeroize
from support.random_commands import DEFAULT

# It has ML-KEM-512 and ML-DSA-44 alone.
NARROW = Shape(2, 23, 16384, 512, programs=0b111_000_000_111, program_words=512)


@pytest.fixture(scope="module", params=[NARROW, DEFAULT], ids=["narrow", "default"])
def lockstep(request):
    lockstep = Lockstep(request.param, netlist=True)
    yield lockstep
    print(f"\nThe netlist ran for {lockstep.engine.controls.cycle} cycles.")


@pytest.mark.slow
def test_the_netlist_runs_random_commands_and_programs_as_the_twin_does(lockstep):
    lockstep.soak(0, 8380417, 3, granules=4)
    zeroize(lockstep.engine)
    lockstep.soak_programs(range(3), 8380417)
    lockstep.engine.controls.wait_percent = 0


@pytest.mark.slow
def test_the_netlist_runs_ml_kem_512_as_kyber_py_does(lockstep):
    matches_kyber_py(lockstep.engine, 512)


@pytest.mark.slow
def test_the_netlist_runs_ml_dsa_44_as_dilithium_py_does(lockstep):
    matches_dilithium_py(lockstep.engine, 44)


@pytest.mark.parametrize(
    "cell",
    [{"type": "ALU54B"}, {"type": "MULT18X18D", "parameters": {"REG_OUTPUT_CLK": "CLK0"}}],
)
def test_a_cell_without_a_model_is_an_error(cell):
    with pytest.raises(LitePQCError, match=f"{cell['type']} that no model covers"):
        _netlist_cells.modelled(cell)
