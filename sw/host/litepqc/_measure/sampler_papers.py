"""The papers' comparisons of Gaussian samplers, with our own cycles and tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from textwrap import fill
from typing import Any

from litepqc._device.targets import TARGETS

FOLLOWS = {True: "yes", False: "not seen", None: "never"}
_NOTE = (
    "Cycles include SHAKE256 for the random bits, but not the making of the table. The time that "
    "follows the sample is that of its last trial. Our own samplers take constant time. A method "
    "has no line for a target that lacks room for its table."
)


@dataclass(frozen=True)
class SamplerPaper:
    source: str
    published: Mapping[str, Mapping[str, float]]
    """By algorithm and method, the paper's figure."""
    unit: str
    to_cycles: float | None = None
    """What turns a figure into cycles a sample, if anything does."""

    @property
    def algorithms(self) -> list[str]:
        return list(self.published)

    def show(self, rows: Sequence[Mapping[str, Any]], note: str) -> None:
        """From the rows of a benchmark of `algorithms`."""
        from litepqc._base import tables

        figures = ["Cycles a sample", "Time follows sample", "Table bytes", "Paper"]
        text = f"After {self.source}, whose figures are {self.unit}. {_NOTE}"
        tables.show(
            ["Algorithm", "Method", "On", *figures],
            self._cells(rows),
            left=3,
            note=f"{fill(text, 100)}\n{fill(note, 100)}",
        )

    def _cells(self, rows: Sequence[Mapping[str, Any]]) -> Iterator[list[str]]:
        from litepqc._measure.cases.samplers import SAMPLES

        last = None
        for row in rows:
            name, method = line = row["algorithm"], row["operation"]
            own = [
                TARGETS[row["target"]].title,
                f"{round(row['cycles'] / SAMPLES):,}",
                FOLLOWS[row.get("time_follows_sample")],
            ]
            paper = self.published[name].get(method)
            facts = [f"{row['table_bytes']:,}", f"{paper:,}" if paper else ""]
            yield ["", "", *own] if line == last else [name, method, *own, *facts]
            last = line


SAMPLER_PAPERS = {
    "bindel-2": SamplerPaper(
        "Bindel et al. (2017), Table 2",
        {
            "Gaussian-3.19": {
                "rejection": 4.786,
                "inverse-cdf": 0.831,
                "knuth-yao": 0.262,
                "ziggurat": 2.103,
            },
            "Gaussian-425396": {
                "rejection": 7.563,
                "inverse-cdf": 2.609,
                "knuth-yao": 0.604,
                "ziggurat": 2.004,
            },
        },
        "milliseconds for 2,048 samples at 3.6 GHz",
        3.6e6 / 2048,
    ),
    "bos-1-sample": SamplerPaper(
        "Bos et al. (2015), Table 1",
        {"Gaussian-3.19": {"inverse-cdf": 668_000, "own-table-192": 1_042_700}},
        "cycles for 1,024 samples, each from a table of 192 bits",
        1 / 1024,
    ),
    "khan-15": SamplerPaper(
        "Khan's report (2018), Table 15",
        {
            "Gaussian-512": {
                "rejection": 33.34,
                "rejection-table": 22.36,
                "log-table": 115.86,
                "sigma2": 115.18,
                "alias": 21.16,
            }
        },
        "milliseconds for the whole first step of the exchange",
    ),
}
