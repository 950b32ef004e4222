"""A member's cycles and bytes against the size of its group."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from litepqc._measure.chart import COLOURS
from litepqc._measure.group_costs import pairwise
from litepqc._measure.group_costs.runs import Row

_BASELINES = {pairwise.NAME: ("s--", "black"), pairwise.SIGNED_NAME: ("^:", "black")}


def label_axes(axes: Axes, quantity: str) -> None:
    axes.set_xlabel("Members")
    axes.set_ylabel(quantity)
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    axes.spines[["top", "right"]].set_visible(False)


def draw(rows: Sequence[Row], path: Path, title: str) -> None:
    """`rows` has one for each algorithm, size and target. The file's suffix chooses the format."""
    figure = Figure(figsize=(10, 4.5), layout="constrained")
    cycles, traffic = figure.subplots(1, 2)
    for algorithm, target in dict.fromkeys((row.algorithm, row.target) for row in rows):
        own = [row for row in rows if (row.algorithm, row.target) == (algorithm, target)]
        sizes = [row.members for row in own]
        style, colour = _BASELINES.get(algorithm, ("o-", COLOURS.get(target)))
        label = f"{algorithm} on {target}"
        cycles.plot(sizes, [row.cycles for row in own], style, color=colour, label=label)
        both = [row.sent_bytes + row.received_bytes for row in own]
        traffic.plot(sizes, both, style, color=colour)
    for axes, quantity in ((cycles, "Cycles"), (traffic, "Bytes sent and received")):
        label_axes(axes, quantity)
    figure.suptitle(title)
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(path, dpi=130)
