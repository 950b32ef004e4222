"""The tables of docs/research/papers.md, by the names of their blocks."""

import json
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from marked_block import table

from litepqc import _catalog
from litepqc._api import listing
from litepqc._apps.tls.bench import loads
from litepqc._apps.tls.site import ECDSA, RSA
from litepqc._build import cache
from litepqc._measure import bench, kalyna
from litepqc._measure.cases.samplers import SAMPLES
from litepqc._measure.group_costs import figures as group_figures
from litepqc._measure.kalyna import experiment, traces
from litepqc._measure.leakage import tracer
from litepqc._measure.paper_tables import TABLES
from litepqc._measure.paper_tables.table import Table
from litepqc._measure.papers import PAPERS, Paper
from litepqc._measure.sampler_papers import FOLLOWS, SamplerPaper
from performance.reports import report

_KALYNA_TRACES = 1000
_SAMPLER_ROUNDS = 3
# Bos et al.'s connections a second for a page of 1 byte, with ECDSA and with RSA.
_CURVE, _BOS_CURVE_RATES = "P-256", (645.9, 177.4)
_BOS_RATES = {"BCNS15": (507.5, 164.2), "SecP256r1BCNS15": (362.9, 145.1)}


def tls() -> list[str]:
    """For the groups and certificates that the report has."""
    rows = report("tls-bench.json", "make tls-bench")["rows"]
    lines = []
    for column, certificate in enumerate((ECDSA, RSA)):
        busy = loads(certificate)[0]._asdict().items()
        found = {row["group"]: row for row in rows if row.items() >= busy}
        for group in (name for name in _BOS_RATES if {name, _CURVE} <= found.keys()):
            ours, base = found[group], found[_CURVE]
            ratios = (
                _BOS_RATES[group][column] / _BOS_CURVE_RATES[column],
                ours["connections_per_second_ratio"] / base["connections_per_second_ratio"],
                base["server_cpu_ms_ratio"] / ours["server_cpu_ms_ratio"],
            )
            lines.append([group, certificate, *(f"{ratio:.2f}" for ratio in ratios)])
    header = ["Share of P-256's rate", "Certificate", "Paper", "Ours", "By the server's CPU time"]
    return table(header, lines, left=2)


def _sent(paper: Paper) -> list[str]:
    entries = {entry["name"]: entry for entry in listing.entries()}

    def cells(line: str, published: int | None) -> list[str]:
        parts = [entries[name] for name in line.split(" + ")]
        sent = sum(p["sizes"].get(key, 0) for p in parts for key in paper.sizes["Sent"][p["kind"]])
        return [line, f"{published:,}" if published else "", f"{sent:,}"]

    return table(["Bytes sent", "Paper", "Ours"], (cells(*at) for at in paper.lines.items()), 1)


def _kalyna(chart: Path) -> list[str]:
    def attack(folder: Path) -> None:
        outcomes = experiment.run(_KALYNA_TRACES)
        experiment.draw(outcomes, folder / chart.name)
        lines = [*table(*experiment.layout(outcomes), left=2), "", *experiment.verdicts(outcomes)]
        (folder / "lines.json").write_text(json.dumps(lines))

    code = sorted(Path(kalyna.__file__).parent.glob("*.py"))
    folder = cache.product("kalyna", cache.digest(traces.image(), tracer.identity(), *code), attack)
    shutil.copyfile(folder / chart.name, chart)
    return list(json.loads((folder / "lines.json").read_text()))


def _samplers(paper: SamplerPaper) -> list[str]:
    jobs = [
        job
        for job in bench.plan(list(map(_catalog.find, paper.algorithms)), ["host"])
        if job.operation in paper.published[job.algorithm.name] or job.operation.startswith("own")
    ]

    def cells(row: bench.Row) -> list[str]:
        published = paper.published[row["algorithm"]].get(row["operation"])
        if published and paper.to_cycles:
            published = round(published * paper.to_cycles)
        return [
            *(row["algorithm"], row["operation"], f"{published:,}" if published else ""),
            *(f"{row['cycles'] / SAMPLES:,.0f}", f"{row['table_bytes']:,}"),
            FOLLOWS[row.get("time_follows_sample")],
        ]

    rounds = zip(*(bench.run_jobs(jobs) for _ in range(_SAMPLER_ROUNDS)), strict=True)
    fastest = (min(rows, key=lambda row: row["cycles"]) for rows in rounds)
    theirs = "Paper" if paper.to_cycles else "Paper, ms"
    header = ["Cycles a sample", "Method", theirs, "Host", "Table bytes", "Time follows sample"]
    return table(header, map(cells, fastest), left=2)


def _groups(figure: group_figures.Figure) -> list[str]:
    members = group_figures.SIZES[-1]
    lines = (
        [row["algorithm"], *(f"{row[name] / 1e6:,.0f}" for name in ("paper_cycles", "cycles"))]
        for row in figure.measure([members], print)
    )
    return table([f"Millions of cycles, {members} members", "Paper", "Host"], lines, left=1)


def _measured(own: Table) -> list[str]:
    return table(*own.layout(own.measure(own.targets, reuse=True)))


def writers(chart: Path) -> dict[str, Callable[[], list[str]]]:
    """What measures each block but that of TLS."""
    return {
        **{name: partial(_measured, own) for name, own in TABLES.items()},
        **{
            name: partial(_sent, paper) if isinstance(paper, Paper) else partial(_samplers, paper)
            for name, paper in PAPERS.items()
        },
        **{name: partial(_groups, figure) for name, figure in group_figures.FIGURES.items()},
        "kalyna": partial(_kalyna, chart),
    }
