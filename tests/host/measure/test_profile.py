"""`litepqc bench --profile`."""

import json

import pytest

from litepqc._catalog.interface import Register
from litepqc._measure import profile
from support.installed_command import litepqc


def test_the_cpu_is_idle_only_between_two_polls():
    status, command = Register.STATUS, Register.INSTRUCTION
    accesses = [255, status, 255, command, status, 255, status, 255]
    record = bytes(
        byte for pair in zip([0, 1, 2, 4, 8, 3, 0, 0], accesses, strict=True) for byte in pair
    )
    lines = ("".join(".#"[int(bit)] for bit in line) for line in profile.decode(record))
    assert dict(zip(profile.UNITS, lines, strict=True)) == {
        "cpu": "####..##",
        "sponge": ".#...#..",
        "codec": "..#..#..",
        "lanes": "...#....",
        "bus": "....#...",
    }


def test_work_between_two_waits_is_not_a_wait():
    poll = bytes([0, Register.STATUS])
    assert profile.decode(poll + bytes([0, 255]) * 1000 + poll)[0].all()


@pytest.mark.parametrize("other", [["--on", "host"], ["--port", "none"], ["--paper", "bindel-7"]])
def test_a_profile_needs_the_simulated_soc(other):
    assert "--profile" in litepqc("bench", "--profile", *other, status=2).stderr


@pytest.mark.slow
def test_the_units_show_the_work_that_the_algorithm_has(tmp_path):
    rows, chart = tmp_path / "rows.json", tmp_path / "chart.png"
    shown = litepqc(
        "bench", "SHA3-256", "ML-KEM-768", "--profile", "--json", rows, "--chart", chart
    )
    digest, keygen, *_ = json.loads(rows.read_text())
    assert digest["busy_cycles"]["codec"] == digest["busy_cycles"]["lanes"] == 0
    # Six transforms of 7 layers on 8 lanes; 9 entries of 3 blocks; both keys, a word a cycle.
    least = {"lanes": 6 * 7 * 128 // 8, "sponge": 9 * 3 * 24, "bus": (1184 + 2400) // 4}
    assert all(least[unit] < keygen["busy_cycles"][unit] < keygen["cycles"] for unit in least)
    assert f"{keygen['floor_cycles']:,}" in shown.stdout and "█" in shown.stdout
    assert chart.read_bytes().startswith(b"\x89PNG")
