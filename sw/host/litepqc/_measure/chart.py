"""The benchmark as a bar chart."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullLocator

from litepqc._device.targets import TARGETS
from litepqc._measure.comparison import Comparison

COLOURS = {"soc-sw": "#a3a9b1", "soc": "#0072b2", "m4": "#009e73", "host": "#e69f00"}


def draw(comparison: Comparison, path: Path, simulated: bool) -> None:
    """The file's suffix chooses the format."""
    lines, targets = comparison.lines, comparison.targets
    height = 1.7 + len(lines) * (0.12 + 0.2 * len(targets))
    figure = Figure(figsize=(9, height), layout="constrained")
    axes = figure.subplots()
    thickness = 0.8 / len(targets)
    for index, target in enumerate(targets):
        cycles = [line.cycles.get(target, 0) for line in lines]
        places = [place - 0.4 + (index + 0.5) * thickness for place in range(len(lines))]
        label = (
            f"{TARGETS[target].title} ({target}{', estimated' * (target in comparison.estimated)})"
        )
        bars = axes.barh(places, cycles, thickness, label=label, color=COLOURS.get(target))
        axes.bar_label(bars, [f"{n:,}" if n else "" for n in cycles], padding=3, fontsize=8)

    axes.set_xscale("log")
    axes.set_xlim(1, 6 * max(max(line.cycles.values()) for line in lines))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel("Cycles (log scale; shorter is faster)")
    axes.set_yticks(range(len(lines)), [f"{line.algorithm}  {line.operation}" for line in lines])
    axes.set_ylim(len(lines) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right"]].set_visible(False)
    if lines[0].speed_up:
        right = axes.secondary_yaxis("right")
        right.set_yticks(range(len(lines)), [line.speed_up for line in lines], weight="bold")
        right.set_ylabel("Speed-up")
        right.tick_params(length=0)
        right.spines["right"].set_visible(False)
    figure.suptitle("LitePQC: cycles for each operation" + (" (simulated SoC)" * simulated))
    figure.legend(loc="outside lower center", ncols=len(targets), frameon=False)
    figure.savefig(path, dpi=130)
