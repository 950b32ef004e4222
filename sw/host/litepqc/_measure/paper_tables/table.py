"""A paper's table: its numbers, and the figure of ours that stands beside each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from litepqc._base.progress import progress
from litepqc._device.device import Device
from litepqc._device.targets import TARGETS
from litepqc._measure.paper_tables.figures import Figure, measured

Row = dict[str, Any]
PAPER = "paper"
"""In a row, it takes the place of a target."""


class Cell(NamedTuple):
    figure: Figure
    published: float | None = None


def cycles_of(milliseconds: float | None, gigahertz: float) -> int | None:
    return round(milliseconds * gigahertz * 1e6) if milliseconds else None


@dataclass(frozen=True)
class Table:
    source: str
    unit: str
    columns: Sequence[str]
    lines: Mapping[str, Sequence[Cell | None]]
    note: str = ""
    """What the paper's numbers are."""
    targets: Sequence[str] = ("host", "m4", "soc")
    """Where it is measured if the user names no target."""
    only_there: bool = False
    decimals: int = 0

    def measure(
        self, targets: Sequence[str], port: str | None = None, reuse: bool = False
    ) -> list[Row]:
        """The paper's numbers, and then ours on each target."""
        cells = [
            (cell, {"table": self.source, "line": line, "column": column, "unit": self.unit})
            for line, own in self.lines.items()
            for column, cell in zip(self.columns, own, strict=True)
            if cell
        ]
        rows = [at | {"on": PAPER, "value": c.published} for c, at in cells if c.published]
        with progress("Measuring", len(cells) * len(targets)) as advance:
            for target in targets:
                with Device(target, port) as device:
                    for (figure, _), at in cells:
                        value = figure.remembered(device) if reuse else measured(figure, device)
                        rows.append(
                            at | {"on": target, "value": round(value, self.decimals or None)}
                        )
                        advance(f"{at['line']} on {target}")
        return rows

    def layout(self, rows: Sequence[Row]) -> tuple[list[str], list[list[str]], int]:
        """A header, the lines, and how many of their cells are titles."""
        places = list(dict.fromkeys(row["on"] for row in rows))
        values = {(row["line"], row["column"], row["on"]): row["value"] for row in rows}

        def text(*key: str) -> str:
            return f"{values[key]:,.{self.decimals}f}" if key in values else ""

        if len(self.columns) == 1:
            lines = [[n, *(text(n, *self.columns, on) for on in places)] for n in self.lines]
            return [self.unit.capitalize(), *map(_title, places)], lines, 1

        def stacked() -> Iterator[list[str]]:
            for line in self.lines:
                texts = {on: [text(line, column, on) for column in self.columns] for on in places}
                for index, on in enumerate(on for on in places if any(texts[on])):
                    yield ["" if index else line, _title(on), *texts[on]]

        return [self.unit.capitalize(), "On", *self.columns], list(stacked()), 2

    def draw(self, rows: Sequence[Row], path: Path) -> None:
        from matplotlib.figure import Figure as Chart

        chart = Chart(figsize=(2 + 3 * len(self.columns), 2 + len(self.lines) / 3), layout="tight")
        panels = chart.subplots(1, len(self.columns), sharey=True, squeeze=False)[0]
        for axes, column in zip(panels, self.columns, strict=True):
            for on in dict.fromkeys(row["on"] for row in rows):
                own = [row for row in rows if (row["column"], row["on"]) == (column, on)]
                heights = [list(self.lines).index(row["line"]) for row in own]
                marker = "x" if on == PAPER else "o"
                axes.plot([row["value"] for row in own], heights, marker, label=_title(on))
            axes.set(title=column, xlabel=self.unit.capitalize(), xscale="log")
        panels[0].set_yticks(range(len(self.lines)), list(self.lines))
        panels[0].invert_yaxis()
        panels[0].legend(frameon=False)
        chart.suptitle(self.source)
        chart.savefig(path, dpi=110)


def _title(on: str) -> str:
    return "Paper" if on == PAPER else TARGETS[on].title
