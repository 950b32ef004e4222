"""The engine `small` on the simulated SoC: its limits, and what it does beyond them."""

import subprocess

import pytest
from performance import resources

from litepqc._base import paths
from litepqc._base.errors import LitePQCError
from litepqc._build import programs
from litepqc._catalog.engines import SMALL
from litepqc._device import port_program, soc_simulator
from litepqc._device.targets import ENGINE
from litepqc._measure import bench
from litepqc._measure.cases import benchmark
from litepqc_soc._boards import BOARDS

EXAMPLE = paths.ROOT / "examples" / "exchange.c"
RAM_BYTES = BOARDS["ulx3s-25f"].size.ram_bytes

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def small():
    with soc_simulator.simulating("small"):
        yield


def measured(name, operation):
    """Bench checks each result against a model."""
    (row,) = bench.measure([benchmark(name)], ["soc"], operations=[operation])
    return row


def test_it_keeps_to_its_area():
    used = resources.used(resources.ECP5, SMALL)
    most = {"LUT4": 13_000, "DSP blocks": 12, "Block RAMs": 28}
    assert {title: n for title, n in used.items() if not 0 < n <= most[title]} == {}


@pytest.mark.parametrize(
    ("name", "operation", "most"),
    [("ML-KEM-768", "decaps", 40_000), ("ML-DSA-44", "verify", 50_000)],
)
def test_it_keeps_to_its_cycles(name, operation, most):
    assert measured(name, operation)["cycles"] <= most


def test_a_research_scheme_that_fits_runs_on_it():
    assert measured("NewHope512-CCA", "decaps")["runs"] > 0


def test_a_modulus_that_it_cannot_hold_is_refused():
    with pytest.raises(LitePQCError, match="engine"):
        measured("qTESLA-p-I", "verify")


def test_the_example_exchanges_a_secret_in_the_ram_of_a_25f():
    line = soc_simulator.command(programs.engine_only([EXAMPLE]), ram_bytes=RAM_BYTES)
    done = subprocess.run(line, input="", capture_output=True, text=True, check=True)
    assert "back end: engine" in done.stdout and "The two secrets agree." in done.stdout
    for_a_port = port_program.build([EXAMPLE], ENGINE, engine_only=True)
    assert programs.ram_needed(for_a_port) <= RAM_BYTES
