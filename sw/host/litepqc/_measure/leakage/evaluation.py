"""Running the experiments and the controls that were asked for, and reporting on them."""

import os
import threading
from collections.abc import Generator
from concurrent.futures import as_completed
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

import click
from scalib.tools import ContextExecutor

from litepqc._base import tables
from litepqc._base.errors import LitePQCError
from litepqc._base.progress import progress
from litepqc._measure.leakage import campaign, controls, plots, summary
from litepqc._measure.leakage.experiments import Experiment
from litepqc._measure.leakage.target import Target, code_digest
from litepqc._measure.leakage.ttest import Statistic

_MOST_AT_REAL_SIZE = 2  # at a time, since each takes a few gigabytes


def variant(order: int, masks_off: bool, detail: bool, seed: int) -> str:
    """A folder's name. Runs with other options so never replace each other's results."""
    parts = {f"order-{order}": True, "masks-off": masks_off, "detail": detail, f"seed-{seed}": seed}
    return "-".join(part for part, present in parts.items() if present)


def _campaigns(
    goals: dict[Experiment, int], keep: int, folder: Path, options: dict[str, Any]
) -> Generator[tuple[Target, Statistic], None, None]:
    """One on each core, as they finish."""
    stop, memory = threading.Event(), threading.Semaphore(_MOST_AT_REAL_SIZE)
    with progress("Traces", sum(goals.values())) as show, ContextExecutor(os.cpu_count()) as pool:

        def one(experiment: Experiment) -> tuple[Target, Statistic]:
            def advance(count: int) -> None:
                if stop.is_set():
                    raise LitePQCError("stopped")
                if count:
                    show(experiment.name, count)

            with memory if experiment.real_size else nullcontext():
                advance(0)
                target, own = Target(experiment, **options), folder / experiment.name
                return target, campaign.run(target, goals[experiment], own, keep, advance)

        try:
            for future in as_completed([pool.submit(one, experiment) for experiment in goals]):
                yield future.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def run(
    goals: dict[Experiment, int],
    keep: int,
    folder: Path,
    with_controls: bool,
    options: dict[str, Any],
) -> bool:
    """Returns whether all came out as it must. `options` are those of a Target."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "summary.json"
    results = summary.read(path, code_digest())
    with closing(_campaigns(goals, keep, folder, options)) as finished:
        for target, statistic in finished:
            name, entry = target.experiment.name, campaign.report(target, statistic)
            plots.draw_ttest(statistic, target, folder / name / "t.png")
            if (before := results["experiments"].get(name, {})).get("identity") == target.identity:
                entry = before | entry
            if with_controls and "masks_off_traces" not in entry:
                entry |= controls.masks_off(target.experiment, options["seed"])
            results["experiments"][name] = entry
            summary.write(path, results)

    entries = {experiment.name: results["experiments"][experiment.name] for experiment in goals}
    rows = [summary.row(name, entry) for name, entry in entries.items()]
    tables.show(summary.HEADER, rows, summary.LEFT_COLUMNS, note="")
    passed = True
    for name, entry in entries.items():
        passed &= bool(entry["leaks"]) == options["masks_off"]
        passed &= entry.get("masks_off_traces", 0) is not None
        for leak in entry["leaks"]:
            place = "{channel}, {model} model: t = {t} in cycle {cycle}, in {function}"
            click.echo(f"{name} leaks in {place.format_map(leak)}")
    if with_controls:
        results["controls"] = controls.run(folder, options["seed"])
        summary.write(path, results)
        for as_expected, sentence in controls.verdicts(results["controls"]):
            click.echo(sentence if as_expected else f"{sentence} THIS CONTROL FAILED.")
            passed &= as_expected
    return passed
