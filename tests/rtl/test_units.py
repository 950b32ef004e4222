"""Runs the cocotb benches in benches/."""

import pytest

from litepqc_sim import _cocotb, _exchange

# Each size costs a build, and the whole engine runs the default one, so here that is slow too.
SLOW = pytest.mark.slow
CODEC = [(1, 14, []), (2, 24, SLOW), (4, 32, SLOW), (8, 32, SLOW)]
SMALL_MEMORY = {"Coefficients": 1024, "Twiddles": 512}


def run(unit, parameters, marks=()):
    title = "-".join(map(str, [unit, *parameters.values()]))
    return pytest.param(unit, parameters, marks=marks, id=title)


RUNS = [
    run("queue", {"Depth": 16}),
    run("sponge", {}),
    *(run("sponge", {"Slices": slices}, SLOW) for slices in (8, 16, 32)),
    run("outlet", {}),
    run("masks", {}),
    run("bus_master", {}),
    run("butterfly", {"Width": 32}),
    run("butterfly", {"Width": 14}, SLOW),
    *(
        run(unit, {"Lanes": lanes, "Width": width, **more}, marks)
        for unit, more in [("decoder", {}), ("encoder", {}), ("ntt_core", SMALL_MEMORY)]
        for lanes, width, marks in CODEC
    ),
    *(run(unit, {"Lanes": 1, "Width": 32, "Serial": 1}, SLOW) for unit in ("decoder", "encoder")),
]


@pytest.mark.parametrize(("unit", "parameters"), RUNS)
def test_each_unit_passes_its_bench(unit, parameters, tmp_path):
    _cocotb.run(f"bench_{unit}", f"litepqc_{unit}", tmp_path, parameters=parameters)


def test_the_top_level_passes_its_bench(tmp_path):
    _cocotb.run("bench_top", "litepqc", tmp_path)


def test_make_sim_matches_kyber_py_and_writes_a_private_waveform(tmp_path, capsys):
    _exchange.main(tmp_path)
    assert capsys.readouterr().out.count("equals kyber-py") == 4
    assert (tmp_path / "exchange.fst").stat().st_size > 1 << 20
    assert (tmp_path / "exchange.fst").stat().st_mode & 0o077 == 0
