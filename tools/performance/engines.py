"""The three engines side by side: what each runs, its cycles and its area."""

import sys
from collections.abc import Iterator
from dataclasses import replace

from marked_block import table

from litepqc import _catalog
from litepqc._base.errors import LitePQCError
from litepqc._catalog import Options
from litepqc._catalog.engines import ENGINES, Shape
from litepqc._catalog.interface import MASKED, SEALED
from litepqc._device import soc_simulator
from litepqc._measure import bench
from litepqc._measure.cases import benchmark
from litepqc._measure.cases.base import SLOW_RUNS, expected_attempts
from litepqc_sim._built_in import built_in
from performance import reports, resources
from performance.rows import representative

ALGORITHMS = ("ML-KEM-768", "ML-DSA-44", "ML-DSA-65")
FAMILIES = {"ECP5": resources.ECP5, "Artix-7": resources.ARTIX_7, "Gowin": resources.GOWIN}
# The fast engine's boards have a table of their own.
ROUTED_ON = {"small": "ulx3s-25f", "protected": "ulx3s"}

Cells = Iterator[tuple[str, str]]
"""The title of each row that an engine has, with its cell."""


def abilities(shape: Shape) -> Cells:
    rom = built_in(shape.serial)
    numbers = [number for number in rom.programs if rom.words(number, shape)]
    yield from (
        (f"`{name}`", f"{n:,}") for name, n in shape.parameters().items() if name != "Programs"
    )
    yield "Built-in programs", f"{sum(number < MASKED for number in numbers)}"
    yield "Masked built-in programs", f"{sum(MASKED <= number < SEALED for number in numbers)}"
    yield "Sealed built-in programs", f"{sum(number >= SEALED for number in numbers)}"


def cycles(engine: str, options: Options) -> Cells:
    with soc_simulator.simulating(engine):
        jobs = []
        for job in bench.plan([*map(_catalog.find, ALGORITHMS)], ["soc"], options):
            if options and job.operation == "verify":  # It has no secret to mask.
                continue
            if job.operation == "sign":
                expected = expected_attempts(benchmark(job.algorithm.name))
                job = replace(job, cases=representative(job.cases[:SLOW_RUNS], expected))
            jobs.append(job)
        for row in bench.run_jobs(jobs, reuse=True):
            order = f", order {row['order']}" if options else ""
            yield f"Cycles: {row['algorithm']} {row['operation']}{order}", f"{row['cycles']:,}"


def area(shape: Shape) -> Cells:
    for name, family in FAMILIES.items():
        for title, count in resources.used(family, shape).items():
            yield f"{name}: {title}", f"{count:,}"


def routed(engine: str, board: str) -> Cells:
    try:
        report = reports.report(
            f"{board}-{engine}/report.json", f"make bitstream BOARD={board} ENGINE={engine}"
        )
    except LitePQCError as missing:
        print(f"warning: {missing}, and the table goes without it", file=sys.stderr)
        return
    if not report["timing_met"]:
        raise LitePQCError(f"the engine {engine} missed its timing on {board}")
    yield from ((f"Routed SoC: {title}", cell) for title, cell in reports.cells(report).items())
    yield "Routed SoC: Main RAM", f"{report['ram_bytes'] // 1024} KiB"


def publish() -> list[str]:
    sections = [
        {name: abilities(shape) for name, shape in ENGINES.items()},
        {name: cycles(name, {}) for name in ENGINES},
        {name: cycles(name, {"order": 1}) for name, shape in ENGINES.items() if shape.shares > 1},
        {name: area(shape) for name, shape in ENGINES.items()},
        {name: routed(name, board) for name, board in ROUTED_ON.items()},
    ]
    rows: dict[str, dict[str, str]] = {}
    for section in sections:
        for name, cells in section.items():
            for title, cell in cells:
                rows.setdefault(title, {})[name] = cell
    lines = ([title, *(row.get(name, "") for name in ENGINES)] for title, row in rows.items())
    return table(["Engine", *(f"`{name}`" for name in ENGINES)], lines, left=1)
