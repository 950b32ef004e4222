"""The experiment `kalyna` of `litepqc leakage`."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import fill

import click

from litepqc._base import file_kinds
from litepqc._base.files import Output
from litepqc._cli.options import refuse_others, writing
from litepqc._cli.reports import Reports

NAME = "kalyna"
TRACES = 1000
LISTED = (NAME, "correlation analysis of a whole block cipher", f"{TRACES:,}")
_MOST_TRACES = 20_000


def attack(names: Sequence[str], traces: int | None, seed: int, out: Path, force: bool) -> None:
    if set(names) != {NAME}:
        raise click.UsageError(f"{NAME} is an attack and not a t-test, so run it by itself")
    refuse_others(f"the experiment {NAME}", "names", "traces", "seed", "out", "force")
    if (traces or TRACES) > _MOST_TRACES:
        raise click.UsageError(f"{NAME} keeps its traces in memory, so {_MOST_TRACES:,} at most")

    from litepqc._base import tables
    from litepqc._measure.kalyna import experiment

    reports = Reports(None, Output(out / NAME / "success.png", kind=file_kinds.CHART), force)
    with writing(out / NAME):
        reports.prepare()
    outcomes = experiment.run(traces or TRACES, seed)
    note = (
        f"How often {experiment.ATTACKS} attacks succeeded. The traces are the bits that change in "
        "the simulated SoC's CPU, plus Gaussian noise of the given deviation. The thesis measured "
        "a real chip, whose noise it does not state."
    )
    tables.show(*experiment.layout(outcomes), left=2, note=fill(note, 100))
    click.echo("\n".join(experiment.verdicts(outcomes)))
    reports.write(None, lambda path: experiment.draw(outcomes, path))
    if not any(outcome.needed for outcome in outcomes):
        raise click.exceptions.Exit(1)
