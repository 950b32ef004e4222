"""Cycles against the engine's size, for each number of lanes."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from marked_block import table
from matplotlib.figure import Figure

from litepqc import _catalog
from litepqc._base import paths
from litepqc._catalog.engines import Shape
from litepqc._measure import bench
from litepqc_sim import _netlist

LANES = (1, 2, 4, 8)
ALGORITHMS = ("ML-KEM-768", "ML-DSA-65")
RESOURCES = {
    "LUT4": {"LUT4": 1, "CCU2C": 2, "TRELLIS_DPR16X4": 6},
    "DSP blocks": {"MULT18X18D": 1},
    "Block RAMs": {"DP16KD": 1, "PDPW16KD": 1},
}

Figures = dict[str, list[int]]
"""By title, with an entry for each number of lanes."""


def resources(lanes: int) -> dict[str, int]:
    netlist = _netlist.synthesised("litepqc", paths.rtl_sources(), Shape(lanes).parameters())
    cells = json.loads(netlist.read_text())["modules"]["litepqc"]["cells"]
    counts = Counter(cell["type"] for cell in cells.values())
    return {
        title: sum(counts[kind] * size for kind, size in kinds.items())
        for title, kinds in RESOURCES.items()
    }


def cycles() -> Figures:
    figures = {}
    for job in bench.plan([*map(_catalog.find, ALGORITHMS)], ["soc"]):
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
    sizes = [resources(lanes) for lanes in LANES]
    used, taken = {title: [size[title] for size in sizes] for title in RESOURCES}, cycles()
    draw(used, taken, plot)
    lines = [[title, *(f"{n:,}" for n in row)] for title, row in (used | taken).items()]
    return table(["Lanes", *map(str, LANES)], lines, left=1)
