"""Runs a cocotb bench of your own on the engine. docs/guides/simulation.md shows how."""

import sys
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from litepqc import LitePQCError
from litepqc._base import paths
from litepqc_sim import _cocotb

__all__ = ["run_bench"]


def run_bench(
    bench: str | PathLike[str],
    *,
    top: str = "litepqc",
    sources: Iterable[str | PathLike[str]] = (),
    parameters: Mapping[str, int] | None = None,
    waveform: str | PathLike[str] | None = None,
) -> None:
    """Run the cocotb tests in the file `bench`, and raise LitePQCError unless they all pass.

    `sources` are compiled after the engine's, and `parameters` are those of the module `top`.
    `waveform` names an FST file to write. The tests run in the current folder, and leave
    results.xml there.
    """
    file, rtl = Path(bench).absolute(), [*paths.rtl_sources(), *map(Path, sources)]
    for path in (file, *rtl):
        if not path.is_file():
            raise LitePQCError(f"There is no file {path}.")
    if file.suffix != ".py" or not file.stem.replace("-", "_").isidentifier():
        raise LitePQCError(f"A bench needs a module's name, such as my_bench.py, not {file.name}.")
    names = [path.name for path in rtl]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise LitePQCError(f"Two sources are called {repeated[0]}. The engine's own are included.")
    trace = None if waveform is None else Path(waveform).absolute()
    if trace and trace.suffix != ".fst":
        raise LitePQCError(f"A waveform's name must end in .fst, and {trace.name} does not.")

    # cocotb gives the simulator this process's search path.
    sys.path.insert(0, str(file.parent))
    try:
        _cocotb.run(file.stem, top, Path.cwd(), parameters=parameters, waveform=trace, rtl=rtl)
    finally:
        sys.path.remove(str(file.parent))
