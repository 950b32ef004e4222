"""Checks that a synthesised netlist of the protected engine keeps its two shares apart."""

from collections import defaultdict
from pathlib import Path

import click
from masking_check.composition import findings
from masking_check.netlist import Netlist, top_module
from masking_check.primitives import Primitives

from litepqc._base import paths
from litepqc._base.errors import LitePQCError
from litepqc._catalog.engines import PROTECTED
from litepqc_sim._netlist import synthesised

SHOWN = 5  # places for each broken rule


def engine_netlist() -> Path:
    return synthesised("litepqc", paths.rtl_sources(), PROTECTED.parameters())


@click.command()
@click.argument("file", required=False, type=Path)
def main(file: Path | None) -> None:
    """Check FILE, a flat ECP5 netlist in Yosys's JSON. Without it, synthesise the engine alone."""
    try:
        netlist = Netlist(top_module(file or engine_netlist()))
    except LitePQCError as error:
        raise click.ClickException(str(error)) from error
    found = Primitives(netlist)
    broken = defaultdict(list)
    for rule, place in findings(netlist, found):
        broken[rule].append(place)
    for rule, places in broken.items():
        click.echo("\n  ".join([f"{rule} ({len(places)}):", *places[:SHOWN]]))
    if broken:
        raise click.ClickException("The netlist breaks the rules of masking.")
    click.echo(f"{len(netlist.cells)} cells, with {found}, keep the rules of masking.")


if __name__ == "__main__":
    main()
