"""Figures 4.3 and 4.4 of Kristiansen's thesis: a whole group's cycles against its size."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import fill
from typing import Any

from litepqc._catalog.groups import Suite

SIZES = range(3, 21)

_ECDH = "Signed X25519"
_SUITES = {
    f"{protocol}, {signature.partition('-')[0]}": Suite(f"GAKE-{protocol}", "thesis", signature)
    for signature in ("Falcon-512", "qTESLA-p-I")
    for protocol in ("Apon", "Choi")
}
_LINES = (*_SUITES, _ECDH)


@dataclass(frozen=True)
class Figure:
    number: str
    keygen: bool
    published: Sequence[str]
    """For each of _LINES, the thesis's appendix B in millions of cycles, at each of SIZES."""

    @property
    def title(self) -> str:
        keys = "with" if self.keygen else "without"
        return f"After Kristiansen's thesis (2020), Figure {self.number}: {keys} key generation."

    def measure(self, sizes: Sequence[int], report: Callable[[str], None]) -> list[dict[str, Any]]:
        """A row for each size and line. `report` hears of runs that are repeated."""
        from litepqc._base.progress import progress

        rows = []
        with progress("Groups", len(sizes)) as advance:
            for members in sizes:
                totals = self._totals(members, report)
                for line, cycles, published in zip(_LINES, totals, self.published, strict=True):
                    paper = int(published.split()[SIZES.index(members)]) * 10**6
                    row = {"algorithm": line, "members": members, "target": "host"}
                    rows.append(row | {"cycles": cycles, "paper_cycles": paper})
                advance(f"{members} members")
        return rows

    def _totals(self, members: int, report: Callable[[str], None]) -> Iterator[int]:
        from litepqc._measure.group_costs import pairwise, runs

        for suite in _SUITES.values():
            each = runs.measure(suite, [("host", None)] * members, 1, report, keygen=self.keygen)
            yield sum(row.cycles for row in each)
        yield members * pairwise.signed_row(members, keygen=self.keygen).cycles

    def show(self, rows: Sequence[Mapping[str, Any]]) -> None:
        from litepqc._base import tables

        cells: dict[int, list[str]] = {}
        for row in rows:
            pair = f"{row['cycles'] / 1e6:,.0f} / {row['paper_cycles'] / 1e6:,.0f}"
            cells.setdefault(row["members"], [str(row["members"])]).append(pair)
        note = (
            "Millions of cycles for the whole group: one run of ours on the host / the thesis's "
            "mean. The protocols have the thesis's set, and sign with Falcon-512 or qTESLA-p-I. "
            "Ours also confirm the key, which takes one more signature of each member. All "
            "members agreed."
        )
        header = ["Members", *_LINES]
        tables.show(header, list(cells.values()), left=0, note=f"{self.title}\n{fill(note, 100)}")

    def draw(self, rows: Sequence[Mapping[str, Any]], path: Path) -> None:
        import matplotlib.figure

        from litepqc._measure.group_costs.plot import label_axes

        figure = matplotlib.figure.Figure(figsize=(10, 4.5), layout="constrained")
        panels = {"cycles": "LitePQC, on the host", "paper_cycles": "The thesis"}
        both = figure.subplots(1, 2, sharey=True)
        for line in _LINES:
            own = [row for row in rows if row["algorithm"] == line]
            for axes, key in zip(both, panels, strict=True):
                axes.plot([row["members"] for row in own], [row[key] for row in own], "o-")
        for axes, title in zip(both, panels.values(), strict=True):
            label_axes(axes, "Cycles of the whole group")
            axes.set_title(title)
        figure.suptitle(self.title)
        figure.legend(both[0].lines, _LINES, loc="outside lower center", ncols=5, frameon=False)
        figure.savefig(path, dpi=130)


_PUBLISHED_ECDH = "8 14 23 34 48 62 80 99 119 140 167 192 223 255 282 319 352 396"

FIGURES = {
    "kristiansen-4.3": Figure(
        "4.3",
        keygen=True,
        published=(
            "321 423 517 621 731 856 944 1046 1155 1266 1403 1546 1636 1759 1858 2000 2110 2230",
            "340 449 551 664 777 906 997 1106 1221 1342 1499 1611 1729 1852 1967 2128 2227 2362",
            "68 96 134 176 218 268 322 386 463 533 641 709 803 914 989 1055 1127 1253",
            "66 97 129 172 219 260 323 384 455 532 632 710 798 905 993 1048 1117 1248",
            _PUBLISHED_ECDH,
        ),
    ),
    "kristiansen-4.4": Figure(
        "4.4",
        keygen=False,
        published=(
            "143 187 232 276 322 371 419 474 523 580 615 689 752 799 858 918 979 1047",
            "143 184 231 274 319 367 414 469 518 571 607 677 742 789 843 904 962 1027",
            "56 81 112 148 191 235 283 342 396 457 535 620 702 807 933 1025 1162 1238",
            "57 84 110 145 189 231 279 340 396 452 528 613 695 801 918 1018 1144 1240",
            _PUBLISHED_ECDH,
        ),
    ),
}
