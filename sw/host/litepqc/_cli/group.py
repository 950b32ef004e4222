"""The command that measures a group's key exchange."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from litepqc._base.errors import LitePQCError
from litepqc._catalog import Algorithm
from litepqc._catalog.groups import DEFAULT_SIGNATURE, Suite
from litepqc._cli.boot_options import boot_options
from litepqc._cli.options import (
    TARGET,
    WHERE,
    AlgorithmName,
    Place,
    check_engine,
    engine_option,
    names_engine,
    order_option,
    port_option,
    research_warnings,
    warn_if_research,
)
from litepqc._cli.reports import Reports, report_options
from litepqc._device import secure_boot
from litepqc._device.targets import TARGETS
from litepqc._measure.group_costs.figures import SIZES, Figure

if TYPE_CHECKING:
    from litepqc._measure.group_costs.runs import Row

_FAILURE_RUNS = 2000


class _Sizes(click.ParamType[list[int]]):
    name = "sizes"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> list[int]:
        size = partial(click.IntRange(2, 256).convert, param=param, ctx=ctx)
        sizes: list[int] = []
        for part in value.split(","):
            first, dash, last = part.partition("-")
            low, high = size(first), size(last if dash else first)
            if low > high:
                self.fail(f"{part} runs backwards", param, ctx)
            sizes += range(low, high + 1)
        return sizes


@click.command()
@click.argument("protocol", type=AlgorithmName(), required=False)
@click.option(
    "--members",
    type=_Sizes(),
    multiple=True,
    metavar="N",
    help="The size of the group, or several: 2,5,10 or 3-20.  [default: 5]",
)
@click.option(
    "--on",
    "targets",
    type=TARGET,
    multiple=True,
    help=f"{WHERE} Repeat it for each member; the last serves the rest.  [default: soc, host]",
)
@engine_option
@port_option
@boot_options
@click.option("--variant", metavar="V", help="thesis, unauthenticated or thesis-unauthenticated.")
@click.option(
    "--signature", type=AlgorithmName(), help=f"How members sign.  [default: {DEFAULT_SIGNATURE}]"
)
@click.option("--keygen", is_flag=True, default=None, help="Count making the signing keys too.")
@click.option("--sealed", is_flag=True, default=None, help="Members on soc sign with sealed keys.")
@order_option
@click.option(
    "--runs",
    type=click.IntRange(1),
    metavar="R",
    help=f"Take the mean of so many.  [default: 1, or {_FAILURE_RUNS} with --failures]",
)
@click.option("--failures", is_flag=True, help="Show how often the thesis set fails instead.")
@report_options
def group(
    members: tuple[list[int], ...],
    runs: int | None,
    failures: bool,
    reports: Reports,
    **choices: Any,
) -> None:
    """Run a group's key exchange, and show each member's cycles, bytes and rounds.

    PROTOCOL is GAKE-KEM, the default, or GAKE-Apon, GAKE-Choi or GKE-Ding.
    """
    sizes = sorted({size for some in members for size in some})
    if not failures:
        _measure(sizes or [5], runs or 1, reports, **choices)
        return
    from litepqc._measure.group_costs import tables

    if (
        reports.outputs
        or names_engine()
        or secure_boot.chosen().images
        or any(value not in (None, ()) for value in choices.values())
    ):
        raise click.UsageError("--failures goes only with --members and --runs")
    thesis = _suite(sizes, "GAKE-Apon", "thesis")
    tables.show_failures(sizes or range(3, thesis.max_members + 1), runs or _FAILURE_RUNS)


def _suite(sizes: Sequence[int], *choices: Any) -> Suite:
    try:
        suite = Suite(*choices)
        for size in sizes:
            suite.check_members(size)
        _ = suite.family  # It checks the signature and its order.
    except LitePQCError as error:
        raise click.UsageError(str(error)) from None
    return suite


def _places(targets: Sequence[str], port: str | None, size: int) -> list[tuple[str, str | None]]:
    """A board is one member: the first that is not on the host."""
    each = [*targets, *[targets[-1]] * size][:size]
    board = next((index for index, target in enumerate(each) if target != "host"), 0)
    places = [Place(target, port if index == board else None) for index, target in enumerate(each)]
    return [(place.target, place.port) for place in places]


def _caveat(target: str, port: str | None) -> str:
    if port:
        return f" The first on {target} is the board on {port}."
    if TARGETS[target].estimated:
        return f" The cycles of {target} are estimated."
    return " The SoC is simulated." if TARGETS[target].simulated else ""


def _is_estimated(row: "Row", groups: Sequence[Sequence[tuple[str, str | None]]]) -> bool:
    if row.member is None:
        return False
    target, port = next(places for places in groups if len(places) == row.members)[row.member]
    return port is None and TARGETS[target].estimated


def _measure(
    sizes: Sequence[int],
    runs: int,
    reports: Reports,
    protocol: Algorithm | None,
    targets: tuple[str, ...],
    port: str | None,
    variant: str | None,
    signature: Algorithm | None,
    keygen: bool | None,
    sealed: bool | None,
    order: int | None,
) -> None:
    from litepqc._base.progress import progress
    from litepqc._measure.group_costs import pairwise, tables
    from litepqc._measure.group_costs.runs import measure, slowest

    name, signer = protocol.name if protocol else Suite.protocol, signature and signature.name
    signing = signer or Suite.signature, order or 0, bool(sealed)
    suite = _suite(sizes, name, variant and variant.lower(), *signing)
    if (signature or keygen) and not suite.authenticated:
        option = "--signature" if signature else "--keygen"
        raise click.UsageError(f"a protocol that is not authenticated takes no {option}")
    if keygen and order:
        raise click.UsageError("--keygen makes keys that are not masked, so it takes no --order")
    if len(targets) > sizes[-1]:
        raise click.UsageError(f"--on names {len(targets)} targets for {sizes[-1]} members")
    groups = [_places(targets or ("soc", "host"), port, size) for size in sizes]
    check_engine(groups[-1])
    if sealed and not all(any(target == "soc" for target, _ in places) for places in groups):
        raise click.UsageError("--sealed needs a member with the engine: --on soc")
    reports.prepare()
    with research_warnings():
        warn_if_research(suite.protocol, suite.signature)

    rows = []
    with progress("Groups", len(groups)) as advance:
        for places in groups:
            rows += measure(suite, places, runs, partial(click.echo, err=True), keygen=bool(keygen))
            rows.append(pairwise.row(len(places)))
            if signature or keygen:
                rows.append(pairwise.signed_row(len(places), keygen=bool(keygen)))
            advance(f"{len(places)} members")

    settings = {
        "variant": suite.variant,
        "signature": suite.signature if suite.authenticated else None,
        "order": suite.order,
        "keygen": "counted" if keygen else None,
    }
    settings = {name: value for name, value in settings.items() if value}
    said = "".join(f" {name.capitalize()}: {value}." for name, value in settings.items())
    said += " The members on soc have sealed keys." if sealed else ""
    said += "".join(dict.fromkeys(_caveat(*place) for place in groups[-1]))
    each = "" if len(sizes) == 1 else " Each row is the slowest member on its target."
    tables.show_costs(slowest(rows) if each else rows, f"All members agreed.{each}{said}")
    listed = [
        row._asdict()
        | (settings if row.algorithm == name else {})
        | ({"sealed": True} if sealed and row.target == "soc" else {})
        | ({"estimated": True} if _is_estimated(row, groups) else {})
        for row in rows
    ]

    def draw(path: Path) -> None:
        from litepqc._measure.group_costs import plot

        plot.draw(slowest(rows), path, f"LitePQC: the slowest member of a group.{said}")

    reports.write(listed, draw)


def reproduce_figure(
    figure: Figure, targets: Sequence[str], port: str | None, reports: Reports, **given: Any
) -> None:
    """`bench --paper` for a figure of whole groups."""
    source = click.get_current_context().get_parameter_source("targets")
    elsewhere = source != click.core.ParameterSource.DEFAULT and {*targets} != {"host"}
    members = given.pop("members")
    if elsewhere or port or names_engine() or any(value is not None for value in given.values()):
        raise click.UsageError(
            "this figure is measured on the host, and takes no option but --members; "
            "`litepqc group` has the other choices"
        )
    if members not in (None, *SIZES):
        raise click.UsageError(f"this figure has {SIZES[0]} to {SIZES[-1]} members, not {members}")
    reports.prepare()
    rows = figure.measure([members] if members else SIZES, partial(click.echo, err=True))
    figure.show(rows)
    reports.write(rows, partial(figure.draw, rows))


COMMANDS = (group,)
