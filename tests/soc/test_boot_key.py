"""`make bitstream BOOT_KEY=...`, up to the point where synthesis would start."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from boot_campaign import images
from click.testing import CliRunner

import litepqc
from litepqc._base import paths
from litepqc._build import programs, toolchain
from litepqc_soc import _bitstream, _boards, _boot_key, _ecp5, _flash


@pytest.fixture
def make(empty_folder, tmp_path, monkeypatch):
    """Returns the output, and the report if a design was written."""
    monkeypatch.setattr(_bitstream, "folder_of", lambda *_: tmp_path / "out")
    images.key().public_key.save("pub")
    report = {}

    def build(platform, soc, folder, name, clock_mhz, _seed, **details):
        platform.build(soc, build_dir=str(folder), build_name=name, run=False)
        assert isinstance(soc.flash.guard, _flash.Guard)  # Or firmware could replace the key.
        report.update(details)
        return {"fmax_mhz": 99, "clock_mhz": clock_mhz, "available": {}}

    def run(variables, *more):
        make = ["make", "-n", "-C", paths.ROOT, "--no-print-directory", "bitstream"]
        line = subprocess.check_output([*make, *variables.split()], text=True).splitlines()[-1]
        return CliRunner().invoke(_bitstream.main, [*shlex.split(line)[3:], *more]).output, report

    monkeypatch.setattr(_ecp5, "build", build)
    return run


def test_the_key_and_the_version_are_in_the_rom_and_in_the_report(make):
    _, report = make("BOARD=ulx3s-25f ENGINE=small BOOT_KEY=pub MIN_VERSION=1.2.3+4")
    assert (_boot_key.reported(report), report["ram_bytes"]) == (images.policy(), 36 * 1024)
    words = Path("out/litepqc_soc_rom.init").read_text().split()
    rom = b"".join(int(word, 16).to_bytes(4, "little") for word in words)
    assert rom.rstrip(b"\0") == programs.boot_rom(images.policy()).read_bytes().rstrip(b"\0")
    assert "rom[0:1535]" in Path("out/litepqc_soc.v").read_text()


@pytest.mark.parametrize(
    ("variables", "more", "cause"),
    [
        ("BOOT_KEY=", [], "is empty"),
        ("BOOT_KEY=typo", [], "cannot read typo"),
        ("BOOT_KEY=kem", [], "images are signed with"),
        ("BOOT_KEY=pub MIN_VERSION=", [], "is not a version"),
        ("MIN_VERSION=1", [], "needs BOOT_KEY"),
        ("BOOT_KEY=pub", ["--lanes", "0"], "needs the engine"),
    ],
)
def test_a_key_that_cannot_be_used_stops_the_build_at_once(make, variables, more, cause):
    litepqc.keygen("ML-KEM-512").public_key.save("kem")
    output, report = make(variables, *more)
    assert cause in output and output.count("\n") == 1 and not report


def block_rams(board, policy, folder):
    """Those of main RAM and the ROM. Yosys's count does not follow their bytes."""
    soc = _bitstream.board_soc(board, policy=policy)
    soc.build(build_dir=str(folder), build_name="top", run=False)
    script = "read_verilog top.v; proc; synth_ecp5 -run coarse:map_ffram; stat"
    log = toolchain.run(["yosys", "-p", script], "Mapping the memories", folder)
    return int(re.findall(r"(?m)^ +(\d+) +DP16KD$", log)[-1])


@pytest.mark.slow
@pytest.mark.parametrize(("name", "engine"), [("ulx3s", "protected"), ("ulx3s-25f", "small")])
def test_on_a_full_fpga_the_largest_key_takes_no_more_block_rams(tmp_path, name, engine):
    board = _boards.board_named(name, engine)
    locked = block_rams(board.with_boot_key(), images.policy("ML-DSA-87"), tmp_path / "locked")
    assert 0 < locked <= block_rams(board, None, tmp_path / "open")
