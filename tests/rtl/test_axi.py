"""The AXI top, and the FuseSoC core."""

import os
import re
import sys
from pathlib import Path

import pytest

from litepqc import LitePQCError
from litepqc._base import paths
from litepqc._build import toolchain
from litepqc_sim import _cocotb
from support.random_commands import AXI
from support.rtl_faults import planted


@pytest.mark.parametrize("burst", [256, pytest.param(16, marks=pytest.mark.slow)])
def test_the_axi_top_passes_its_bench(burst, tmp_path):
    parameters = {**AXI.parameters(), "BurstWords": burst}
    _cocotb.run("bench_axi", "litepqc_axi", tmp_path, parameters=parameters)


@pytest.mark.parametrize("top", ["litepqc", "litepqc_axi"])
def test_each_top_passes_on_every_parameter_of_the_core_with_its_default(top):
    def declared(text):
        return set(re.findall(r"parameter [^=]* (\w+) +=\s*([^,\s]+)", text))

    core, text = ((paths.RTL / f"{name}.sv").read_text() for name in ("litepqc_core", top))
    assert declared(core) and declared(core) <= declared(text)
    assert {name for name, _ in declared(core)} <= set(re.findall(r"\.(\w+) *\(\1\)", text))


@pytest.mark.parametrize(
    "target", ["lint", *(pytest.param(t, marks=pytest.mark.slow) for t in ("lint_wishbone", "sim"))]
)
def test_fusesoc_runs_each_target(target, tmp_path, monkeypatch):
    verilator = Path(toolchain.find("verilator")).parent
    monkeypatch.setenv("PATH", f"{verilator}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    # FuseSoC searches every folder below its root, and the checkout's build folder is large.
    for name in ("litepqc.core", "rtl", "examples"):
        (tmp_path / name).symlink_to(paths.ROOT / name)
    fusesoc = [Path(sys.executable).with_name("fusesoc"), "--cores-root", "."]
    said = toolchain.run([*fusesoc, "run", "--target", target, "litepqc"], "FuseSoC", tmp_path)
    assert ("The digest is right." if target == "sim" else "Verilator: Built from") in said


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("words_busy || working_o || error_o", "words_busy"),
        ("(m_axi_wready) {m_axi_wvalid, m_axi_wstrb, m_axi_wdata}", "(m_axi_wready) m_axi_wvalid"),
        ("write_fails && writing_q", "write_fails"),
    ],
)
def test_the_bench_notices_a_planted_fault(right, wrong, tmp_path):
    rtl = planted(tmp_path, "axi_master", right, wrong)
    with pytest.raises(LitePQCError):
        _cocotb.run("bench_axi", "litepqc_axi", tmp_path, parameters=AXI.parameters(), rtl=rtl)
    assert "<failure" in (tmp_path / "results.xml").read_text()
