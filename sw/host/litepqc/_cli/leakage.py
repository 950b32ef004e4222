"""The command that tests the masked code for leakage."""

from pathlib import Path
from typing import Any

import click

from litepqc._base import file_kinds, files, paths
from litepqc._catalog.masked import MOST_ORDER
from litepqc._cli import kalyna
from litepqc._cli.options import force_option, writing

_FIRST_LOOK = ("and", "to-boolean", "ntt")
_FIRST_TRACES = 1000
# summary.json is not here, since a run reads it first, and refuses any other file of that name.
_RESULTS = {
    "correlation-*masked.png": file_kinds.CHART,
    "*/t.png": file_kinds.CHART,
    "*/t.npz": file_kinds.T_TEST,
    "*/traces.npy": file_kinds.ARRAY,
    "*/classes.npy": file_kinds.ARRAY,
}
_NOTE = "Simulated leakage of the SoC's registers and buses, not a measurement of silicon."


@click.command()
@click.argument("names", nargs=-1, metavar="[EXPERIMENT]...")
@click.option("--list", "listing", is_flag=True, help="List the experiments.")
@click.option("--all", "everything", is_flag=True, help="Run every experiment but kalyna.")
@click.option(
    "--traces",
    type=click.IntRange(40),
    metavar="N",
    help=f"For each experiment.  [default: {_FIRST_TRACES}]",
)
@click.option("--full", is_flag=True, help="As many traces as --list gives for each.")
@click.option("--controls", is_flag=True, help="Also run the tests that must fail, at order 1.")
@click.option(
    "--order", type=click.IntRange(1, MOST_ORDER), default=1, metavar="N", help="N + 1 shares."
)
@click.option("--masks-off", is_flag=True, help="Make every mask zero, to see what a leak is like.")
@click.option("--detail", is_flag=True, help="Test each signal by itself, to find a leak.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Of the inputs.")
@click.option(
    "--keep",
    type=click.IntRange(0, 2000),
    default=100,
    show_default=True,
    metavar="N",
    help="Save N traces as NumPy files, but at most 10 at the real size.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for results, and to resume from.  [default: leakage in the build folder]",
)
@force_option
def leakage(
    names: tuple[str, ...],
    listing: bool,
    everything: bool,
    traces: int | None,
    full: bool,
    controls: bool,
    keep: int,
    out: Path | None,
    force: bool,
    **options: Any,
) -> None:
    """Run t-tests on simulated power traces of the masked code.

    With no EXPERIMENT it takes a first look at three gadgets. The same command resumes a run that
    was stopped. The exit status is 1 if masked code leaks, or a control finds nothing.
    """
    from litepqc._base import tables
    from litepqc._measure.leakage.experiments import EXPERIMENTS

    if listing:
        rows = [*((e.name, e.size, f"{e.goal:,}") for e in EXPERIMENTS.values()), kalyna.LISTED]
        tables.show(("Experiment", "Size", "Goal in traces"), rows, left=2, note="")
        return
    names = tuple(name.lower() for name in names)
    out = out or paths.build_dir() / "leakage"
    if kalyna.NAME in names:
        kalyna.attack(names, traces, options["seed"], out, force)
        return
    if unknown := [name for name in names if name not in EXPERIMENTS]:
        raise click.UsageError(f"there is no experiment {unknown[0]!r}; --list names them")
    if names and everything:
        raise click.UsageError("--all chooses the experiments, so name none")
    if traces and full:
        raise click.UsageError("--full chooses the traces, so it cannot go with --traces")

    from litepqc._measure.leakage import evaluation

    chosen = [EXPERIMENTS[n] for n in (EXPERIMENTS if everything else names or _FIRST_LOOK)]
    if options["order"] != 1:
        if names and (whole := [each.name for each in chosen if each.real_size]):
            raise click.UsageError(f"{whole[0]} runs only at order 1")
        chosen = [each for each in chosen if not each.real_size]
    folder = out / evaluation.variant(**options)
    goals = {each: each.goal if full else traces or _FIRST_TRACES for each in chosen}
    with writing(folder):
        earlier = [
            files.Output(path, kind=kind)
            for pattern, kind in _RESULTS.items()
            for path in folder.glob(pattern)
        ]
        files.check(earlier, force=force)
        passed = evaluation.run(goals, keep, folder, controls, options)
    click.echo(f"{_NOTE}\nPlots, traces and summary.json are in {folder}.")
    if not passed:
        raise click.exceptions.Exit(1)


COMMANDS = (leakage,)
