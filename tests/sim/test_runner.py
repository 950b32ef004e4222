"""`run_bench` on a top level of the user's. tests/docs runs it on the engine."""

import sys
from pathlib import Path

import pytest

from litepqc import LitePQCError
from litepqc_sim.runner import run_bench

pytestmark = pytest.mark.usefixtures("empty_folder")

TOP = "module mine #(parameter int N = 1) (output int n_o);\n  assign n_o = N;\nendmodule\n"
BENCH = """
import cocotb
from cocotb.triggers import Timer

@cocotb.test()
async def the_parameter_arrives(dut):
    await Timer(1, "ns")
    assert dut.n_o.value == int(open("expected").read())
"""


def test_a_users_top_level_gets_its_parameters_and_a_failing_test_raises():
    Path("a folder").mkdir()
    Path("a folder/my-bench.py").write_text(BENCH)
    Path("mine.sv").write_text(TOP)
    options = {"top": "mine", "sources": ["mine.sv"], "parameters": {"N": 7}, "waveform": "a.fst"}
    search_path = list(sys.path)
    Path("expected").write_text("7")
    run_bench("a folder/my-bench.py", **options)
    assert Path("a.fst").stat().st_size > 0
    Path("expected").write_text("8")
    with pytest.raises(LitePQCError, match="log is above"):
        run_bench("a folder/my-bench.py", **options)
    assert sys.path == search_path


@pytest.mark.parametrize(
    ("bench", "options", "cause"),
    [
        ("absent.py", {}, "no file .*absent.py"),
        ("bench.v2.py", {}, "a module's name"),
        ("bench.py", {"sources": ["absent.sv"]}, "no file absent.sv"),
        ("bench.py", {"sources": ["litepqc.sv"]}, "Two sources are called litepqc.sv"),
        ("bench.py", {"waveform": "bench.py"}, "must end in .fst"),
    ],
)
def test_a_wrong_argument_is_named(bench, options, cause):
    for name in ("bench.py", "bench.v2.py", "litepqc.sv"):
        Path(name).touch()
    with pytest.raises(LitePQCError, match=cause):
        run_bench(bench, **options)
