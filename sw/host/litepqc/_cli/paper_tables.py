"""What `litepqc bench` does for --ring, and for a --paper that has times or building blocks."""

from collections.abc import Sequence
from functools import partial
from textwrap import fill

import click
from click.core import ParameterSource

from litepqc._cli.options import check_engine, refuse_others
from litepqc._cli.reports import Reports

# They are listed here so that the command starts without the models. A test compares the two.
NAMES = (
    *(f"bindel-{number}" for number in (3, 4, 5, 6, "7-times", 8, "9-times")),
    *("bos-1", "bos-2"),
    *(f"gerard-3.{number}" for number in range(7, 12)),
    *(f"gerard-4.{number}" for number in range(3, 8)),
    *("khan-13", "khan-14"),
    *(f"kristiansen-{number}" for number in (4.1, 5.1, 5.2, 5.3, 5.4)),
)
_PLACES = {
    "host": "The host's figure is its fastest run.",
    "m4": "The Cortex-M4 is emulated: its cycles are estimated.",
    "soc": "The SoC is simulated.",
    "soc-sw": "The SoC is simulated.",
}


def reproduce(
    paper: str | None, ring: str | None, targets: Sequence[str], port: str | None, reports: Reports
) -> None:
    option, name = ("paper", paper) if ring is None else ("ring", ring)
    allowed = "targets", "engine", "device_secret", "port", "json_file", "chart", "force"
    refuse_others(f"--{option} {name}", option, *allowed)

    from litepqc._base import tables
    from litepqc._measure.paper_tables import TABLES, of_ring

    table = TABLES[str(paper)] if ring is None else of_ring(ring.lower())
    targets = list(dict.fromkeys(targets))
    if click.get_current_context().get_parameter_source("targets") == ParameterSource.DEFAULT:
        if port:
            raise click.UsageError("with --port, say what the board is with --on")
        targets = list(table.targets)
    elif table.only_there and targets != list(table.targets):
        raise click.UsageError(f"{paper} can be measured only with --on {table.targets[0]}")
    check_engine((target, port) for target in targets)
    reports.prepare()
    rows = table.measure(targets, port)
    places = [f"The board is the one on {port}."] if port else [_PLACES[on] for on in targets]
    notes = [f"{table.source}.", table.note, *dict.fromkeys(places), "Every result was checked."]
    tables.show(*table.layout(rows), note=fill(" ".join(filter(None, notes)), 100))
    reports.write(rows, partial(table.draw, rows))
