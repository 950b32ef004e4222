"""The timing diagram of docs/design/ml-kem-call.md: one encapsulation on the simulated SoC."""

from pathlib import Path

import numpy as np
from marked_block import table
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import NDArray

from litepqc import _catalog
from litepqc._base.errors import LitePQCError
from litepqc._measure import bench, profile

ALGORITHM, OPERATION, RANK = "ML-KEM-768", "encaps", 3
TITLES = dict(zip(profile.UNITS, ("CPU", "Bus master", "Sponge", "Codec", "Lanes"), strict=True))
COLOURS = {
    "noise": "#e69f00",
    "matrix": "#009e73",
    "read": "#8c6d31",
    "write": "#cc79a7",
    "NTT": "#0072b2",
    "prepare": "#56b4e9",
    "multiply": "#d55e00",
    "add": "#d9c400",
    "round": "#6a51a3",
}
GREY = "#7d838b"


def steps() -> dict[str, list[str]]:
    """What each command of the codec and the lanes is for, in the order of ml_kem.c's encrypt."""
    codec, lanes = ["noise"] * RANK, ["NTT", "prepare", "prepare"] * RANK
    for row in range(RANK + 1):
        codec += ["matrix" if row < RANK else "read"] * RANK + ["noise"]
        lanes += ["multiply"] * RANK + ["NTT", "add"]
        if row < RANK:
            codec, lanes = [*codec, "write"], [*lanes, "round"]
    return {"codec": [*codec, "read", "write"], "lanes": [*lanes, "round", "add", "round"]}


def stretches(busy: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The first cycle and the length of each. A unit rests for a cycle between two commands."""
    edges = np.flatnonzero(np.diff(busy, prepend=False, append=False)).reshape(-1, 2)
    return [(int(start), int(end - start)) for start, end in edges]


def panel(axes: Axes, bars: dict[str, list[tuple[int, int]]], start: int, end: int) -> None:
    for place, (unit, spans) in enumerate(bars.items()):
        names = steps().get(unit, [])
        colours = [COLOURS[name] for name in names] or [GREY]
        # Snapped to pixels, the bars of a few cycles would vanish or grow.
        drawn = axes.broken_barh(spans, (place - 0.4, 0.8), facecolors=colours, snap=bool(names))
        drawn.set(edgecolor="white", linewidth=0.5 if names else 0)
    axes.set(xlim=(start, end), ylim=(len(bars) - 0.5, -0.5))
    axes.set_yticks(range(len(bars)), list(TITLES.values()))
    axes.tick_params(axis="y", length=0)


def draw(call: profile.Profile, path: Path) -> None:
    bars = dict(zip(profile.UNITS, map(stretches, call.busy), strict=True))
    for unit, names in steps().items():
        if len(bars[unit]) != len(names):
            raise LitePQCError(
                f"{call.title} gave the {unit} {len(bars[unit])} commands, not {len(names)}; "
                "update tools/performance/ml_kem_call.py and its page"
            )
    adds = [
        span for span, name in zip(bars["lanes"], steps()["lanes"], strict=True) if name == "add"
    ]
    start, end = adds[0][0], sum(adds[1])  # A row starts beside the last command of the one before.

    figure = Figure(figsize=(11, 6), layout="constrained")
    whole, row = figure.subplots(2)
    panel(whole, bars, 0, call.busy.shape[1])
    whole.axvspan(start, end, fill=False, linestyle="--")
    whole.set_title(f"{call.title}, from the call to its return", loc="left")
    panel(row, bars, start, end)
    row.set_title("The dashed box: the second row of the matrix", loc="left")
    row.set_xlabel("Cycles on the simulated SoC. A bar shows that the unit is busy.")
    legend = [Patch(color=colour, label=name) for name, colour in COLOURS.items()]
    figure.legend(handles=legend, loc="outside lower center", ncols=len(legend), frameon=False)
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
