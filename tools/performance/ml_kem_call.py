"""The timing diagram of docs/design/ml-kem-call.md: one encapsulation on the simulated SoC."""

from pathlib import Path

import numpy as np
from marked_block import table
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from litepqc import _catalog
from litepqc._measure import bench, profile

ALGORITHM, OPERATION = "ML-KEM-768", "encaps"
TITLES = dict(zip(profile.UNITS, ("CPU", "Bus master", "Sponge", "Codec", "Lanes"), strict=True))
COLOUR = "#0072b2"
DETAIL_CYCLES = 600


def stretches(busy: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The first cycle and the length of each. A unit rests for a cycle between two jobs."""
    edges = np.flatnonzero(np.diff(busy, prepend=False, append=False)).reshape(-1, 2)
    return [(int(start), int(end - start)) for start, end in edges]


def panel(axes: Axes, bars: dict[str, list[tuple[int, int]]], start: int, end: int) -> None:
    for place, spans in enumerate(bars.values()):
        # Snapped to pixels, the bars of a few cycles would vanish or grow.
        axes.broken_barh(spans, (place - 0.4, 0.8), facecolors=COLOUR, snap=False)
    axes.set(xlim=(start, end), ylim=(len(bars) - 0.5, -0.5))
    axes.set_yticks(range(len(bars)), list(TITLES.values()))
    axes.tick_params(axis="y", length=0)


def draw(call: profile.Profile, path: Path) -> None:
    bars = dict(zip(profile.UNITS, map(stretches, call.busy), strict=True))
    start = (call.busy.shape[1] - DETAIL_CYCLES) // 2
    end = start + DETAIL_CYCLES

    figure = Figure(figsize=(11, 6), layout="constrained")
    whole, row = figure.subplots(2)
    panel(whole, bars, 0, call.busy.shape[1])
    whole.axvspan(start, end, fill=False, linestyle="--")
    whole.set_title(f"{call.title}, from the call to its return", loc="left")
    panel(row, bars, start, end)
    row.set_title("The dashed box", loc="left")
    row.set_xlabel("Cycles on the simulated SoC. A bar shows that the unit is busy.")
    figure.savefig(path, dpi=110)


def publish(plot: Path) -> list[str]:
    """Writes the diagram, and returns the table of busy cycles."""
    jobs = bench.plan([_catalog.find(ALGORITHM)], ["soc"])
    call = profile.measure(next(job for job in jobs if job.operation == OPERATION))
    draw(call, plot)
    row = call.row()
    busy = {TITLES[unit]: cycles for unit, cycles in row["busy_cycles"].items()}
    lines = [[title, f"{n:,}", f"{n / row['cycles']:.0%}"] for title, n in busy.items()]
    return table(["Unit", "Busy cycles", "Share of the call"], lines, left=1)
