"""The commands that list, measure and check the algorithms."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from litepqc import _catalog
from litepqc._catalog import Algorithm
from litepqc._cli import paper_tables
from litepqc._cli.group import reproduce_figure
from litepqc._cli.options import (
    INPUT,
    TARGET,
    WHERE,
    AlgorithmName,
    Place,
    check_engine,
    engine_option,
    on,
    options_for,
    order_option,
    port_option,
    variant_option,
)
from litepqc._cli.reports import Reports, report_options
from litepqc._device.targets import TARGETS
from litepqc._measure.group_costs.figures import FIGURES
from litepqc._measure.papers import PAPERS


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def list_algorithms(as_json: bool) -> None:
    """List the algorithms, with their sizes and security."""
    from litepqc._api import listing

    if as_json:
        click.echo(json.dumps(listing.entries(), indent=2))
    else:
        listing.show()


def _operations(names: Sequence[str], offered: Sequence[str]) -> set[str]:
    """Those of the offered operations that have these names, in any letter case."""
    known = {name.lower(): name for name in offered}
    if unknown := [name for name in names if name.lower() not in known]:
        choices = ", ".join(known.values())
        raise click.UsageError(
            f"there is no operation {unknown[0]!r} to measure; choose from {choices}"
        )
    return {known[name.lower()] for name in names}


@click.command()
@click.argument("algorithms", nargs=-1, type=AlgorithmName(), metavar="[ALGORITHM]...")
@click.option(
    "--on",
    "targets",
    type=TARGET,
    multiple=True,
    default=("soc-sw", "soc"),
    show_default=True,
    help=f"{WHERE} May be repeated.",
)
@click.option(
    "--operation",
    "named_operations",
    multiple=True,
    metavar="NAME",
    help="Measure only this operation, such as sign. May be repeated.",
)
@engine_option
@port_option
@order_option
@click.option(
    "--sealed",
    is_flag=True,
    default=None,
    help="Measure the operations with sealed keys, on `soc`.",
)
@click.option("--members", type=click.IntRange(2), metavar="N", help="The size of the group.")
@variant_option
@click.option(
    "--paper",
    type=click.Choice(sorted([*PAPERS, *FIGURES, *paper_tables.NAMES]), case_sensitive=False),
    metavar="TABLE",
    help="Measure the algorithms of a paper's table, and print that comparison.",
)
@click.option("--ring", metavar="NAME", help="Measure the single steps of a ring, such as dxl_76.")
@click.option("--profile", is_flag=True, help="Show a timeline of the CPU and the engine's units.")
@report_options
def bench(
    algorithms: tuple[Algorithm, ...],
    targets: tuple[str, ...],
    named_operations: tuple[str, ...],
    port: str | None,
    paper: str | None,
    ring: str | None,
    profile: bool,
    reports: Reports,
    **given: int | str | None,
) -> None:
    """Count the cycles of each operation, and check every result.

    With no ALGORITHM it measures the headline: ML-KEM-768 and the kernels.
    """
    from litepqc._api import sealed_keys
    from litepqc._base import tables
    from litepqc._measure.bench import measure, plan
    from litepqc._measure.cases import benchmark
    from litepqc._measure.comparison import Comparison

    if given["sealed"]:
        source = click.get_current_context().get_parameter_source("targets")
        targets = (sealed_keys.TARGET,) if source == click.core.ParameterSource.DEFAULT else targets
        for target in targets:
            sealed_keys.check_place(target, port, int(given["order"] or 0))
    places = [Place(target, port) for target in dict.fromkeys(targets)]
    check_engine((target, port) for target in targets)
    if port and len({TARGETS[target].build for target in targets}) > 1:
        raise click.UsageError("--port names one board, which is either a SoC or a Cortex-M4")
    if ring is not None or paper in paper_tables.NAMES:
        paper_tables.reproduce(paper, ring, targets, port, reports)
        return
    if profile and (port or paper or "soc" not in targets or {*targets} - {"soc", "soc-sw"}):
        raise click.UsageError("--profile is for named algorithms on the simulated `soc`")
    if paper:
        if algorithms:
            raise click.UsageError("--paper chooses the algorithms, so name none")
        if named_operations:
            raise click.UsageError("a paper's table needs every operation: leave out --operation")
        if paper in FIGURES:
            reproduce_figure(FIGURES[paper], targets, port, reports, **given)
            return
        algorithms = tuple(map(_catalog.find, PAPERS[paper].algorithms))
    chosen = list(dict.fromkeys(algorithms)) or [a for a in _catalog.ALGORITHMS if a.headline]
    options = options_for(chosen, given)
    offered = [name for one in chosen for name in benchmark(one.name, options).operations]
    operations = _operations(named_operations, offered)
    reports.prepare()
    if profile:
        from litepqc._measure import profile as profiler

        jobs = plan(chosen, ["soc"], options, operations=operations)
        profiles = [profiler.measure(job) for job in jobs]
        profiler.show(profiles)
        reports.write(
            [one.row() for one in profiles],
            partial(profiler.draw, profiles),
        )
        return

    rows = measure(chosen, [place.target for place in places], options, port, operations)
    comparison = Comparison(rows)
    matches: Counter[str] = Counter()
    for row in rows:
        matches[_catalog.find(row["algorithm"]).checker] += row["runs"]
    shares = " and ".join(f"{runs} results match {checker}" for checker, runs in matches.items())
    note = f"All {shares}." if len(matches) == 1 else f"{shares}."
    if options.get("sealed"):
        note += " The keys are sealed."
    elif options.get("order"):
        note += f" Secrets are masked at order {options['order']}."
    simulated = port is None and any(TARGETS[target].build == "soc" for target in targets)
    if simulated:
        note += " The SoC is simulated."
    elif port:
        note += f" The {'Cortex-M4' if 'm4' in targets else 'SoC'} is the one on {port}."
    if comparison.estimated:
        note += " The Cortex-M4 is emulated: its cycles are estimated."
    if paper:
        PAPERS[paper].show(rows, note)
    else:
        tables.show(comparison.header(), comparison.cells(), left=2, note=note)

    def draw(path: Path) -> None:
        from litepqc._measure import chart

        chart.draw(comparison, path, simulated)

    reports.write(rows, draw)


@click.command()
@click.argument("algorithms", nargs=-1, type=AlgorithmName(), metavar="[ALGORITHM]...")
@order_option
@variant_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def memory(algorithms: tuple[Algorithm, ...], as_json: bool, **given: int | str | None) -> None:
    """Measure the RAM and the code that algorithms need on a Cortex-M4; by default all."""
    from litepqc._base import tables
    from litepqc._measure import memory

    chosen = list(dict.fromkeys(algorithms or _catalog.ALGORITHMS))
    rows = memory.measure(chosen, options_for(chosen, given))
    if as_json:
        click.echo(json.dumps(rows, indent=2))
    else:
        tables.show(memory.HEADER, memory.cells(rows), left=2, note=memory.NOTE)


@click.command()
@click.argument("file", type=INPUT)
@order_option
@on("host")
def acvp(file: Path, order: int | None, place: Place) -> None:
    """Answer a NIST ACVP prompt (.json or .json.gz) on standard output."""
    from litepqc._apps.acvp import load, respond

    with place.open() as device:
        response = respond(load(file), device, order or 0)
    click.echo(json.dumps(response, indent=2))


COMMANDS = (list_algorithms, bench, memory, acvp)
