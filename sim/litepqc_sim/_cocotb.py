"""Building a module for cocotb through the cache, and running tests on it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from cocotb_tools import config
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from litepqc import LitePQCError
from litepqc._base import files, paths
from litepqc._build import verilate


def build(
    top: str, parameters: verilate.Parameters, rtl: Sequence[Path] = (), *, traced: bool = False
) -> Path:
    """The folder of the simulator. That of the whole engine can always write a waveform."""
    options = ["--vpi", "--public-flat-rw"]
    runtime = ["verilated_vpi"]
    flags = [f"-L{config.libs_dir}", f"-Wl,-rpath,{config.libs_dir}", "-lcocotbvpi_verilator"]
    if traced or top == "litepqc":
        options += ["--trace-fst", "--trace-structs"]
        runtime += ["verilated_fst_c"]
        flags += ["-DVM_TRACE=1", "-DVM_TRACE_FST=1", "-lz", "-llz4"]
    model = verilate.translate(top, rtl or paths.rtl_sources(), parameters, options)
    main = config.share_dir / "lib" / "verilator" / "verilator.cpp"
    return verilate.link(model, main, top, optimise=False, runtime=runtime, flags=flags).parent


def run(
    module: str,
    top: str,
    folder: Path,
    *,
    parameters: Mapping[str, int] | None = None,
    waveform: Path | None = None,
    rtl: Sequence[Path] = (),
) -> None:
    """Run the cocotb tests of `module` in `folder`. Registers start at random values."""
    results = folder / "results.xml"
    simulator = build(top, parameters or {}, rtl, traced=waveform is not None)
    try:
        get_runner("verilator").test(
            test_module=module,
            hdl_toplevel=top,
            hdl_toplevel_lang="verilog",
            build_dir=simulator,
            test_dir=folder,
            results_xml=str(results),
            seed=1,
            test_args=["--trace", "--trace-file", str(files.private(waveform))] if waveform else [],
            plusargs=["+verilator+rand+reset+2", "+verilator+seed+1"],
            # By default cocotb rewrites the assertions of every module that is loaded.
            extra_env={"COCOTB_REWRITE_ASSERTION_FILES": f"{module}.py"},
        )
        tests, failures = get_results(results)
    except (SystemExit, RuntimeError) as error:
        raise LitePQCError(f"The simulation of {top} failed; its log is above.") from error
    if failures or not tests:
        raise LitePQCError(f"{failures} of {tests} cocotb tests failed; their log is above.")
