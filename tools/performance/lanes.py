"""Cycles against the engine's size, for each number of lanes."""

from dataclasses import replace
from pathlib import Path

from marked_block import table
from matplotlib.figure import Figure

from litepqc import _catalog
from litepqc._catalog.engines import Shape
from litepqc._measure import bench
from litepqc._measure.cases import benchmark
from litepqc._measure.cases.base import SLOW_RUNS, expected_attempts
from performance import resources
from performance.rows import representative

LANES = (1, 2, 4, 8)
ALGORITHMS = ("ML-KEM-768", "ML-DSA-65")

Figures = dict[str, list[int]]
"""By title, with an entry for each number of lanes."""


def cycles() -> Figures:
    figures = {}
    for job in bench.plan([*map(_catalog.find, ALGORITHMS)], ["soc"]):
        if job.operation == "sign":
            expected = expected_attempts(benchmark(job.algorithm.name))
            job = replace(job, cases=representative(job.cases[:SLOW_RUNS], expected))
        sizes = [job if lanes == Shape().lanes else replace(job, lanes=lanes) for lanes in LANES]
        rows = bench.run_jobs(sizes, reuse=True)
        figures[f"{job.algorithm.name} {job.operation}"] = [row["cycles"] for row in rows]
    return figures


def draw(used: Figures, taken: Figures, path: Path) -> None:
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    panels = figure.subplots(1, len(used), sharey=True)
    for axes, (resource, amounts) in zip(panels, used.items(), strict=True):
        for title, counts in taken.items():
            axes.plot(amounts, counts, "o-", markersize=4, label=title)
        for lanes, *point in zip(LANES, amounts, max(taken.values()), strict=True):
            axes.annotate(str(lanes), (point[0], point[1]), (4, 4), textcoords="offset points")
        axes.set(xlabel=resource, yscale="log")
        axes.grid(which="both", alpha=0.25)
    panels[0].set_ylabel("Cycles on the simulated SoC")
    panels[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    figure.suptitle("1, 2, 4 and 8 lanes, against the synthesised engine's size")
    figure.savefig(path, dpi=100)


def publish(plot: Path) -> list[str]:
    """Writes the plot, and returns the table."""
    sizes = [resources.used(resources.ECP5, Shape(lanes)) for lanes in LANES]
    used, taken = {title: [size[title] for size in sizes] for title in sizes[0]}, cycles()
    draw(used, taken, plot)
    lines = [[title, *(f"{n:,}" for n in row)] for title, row in (used | taken).items()]
    return table(["Lanes", *map(str, LANES)], lines, left=1)
