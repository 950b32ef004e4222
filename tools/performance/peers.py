"""Our cycles beside those of other implementations."""

import tomllib
from collections.abc import Iterable, Sequence
from itertools import starmap
from pathlib import Path

from marked_block import table

from litepqc import _catalog
from litepqc._measure.bench import Row
from performance.rows import Key

PEERS = tomllib.loads(Path(__file__).with_name("peers.toml").read_text())["peer"]
Compared = tuple[str, Sequence[Key], Sequence[float]]
"""A peer's name, our rows, and its figures for them."""


def _thousands(figures: Sequence[float]) -> str:
    return " / ".join(f"{n:,.1f}" if n < 200 else f"{n:,.0f}" for n in figures)


def _ratio(ours: float, theirs: float) -> str:
    text = f"{ours / theirs:.2f}"
    return f"**{text}**" if ours > theirs else text


def _table(rows: Sequence[Row], compared: Iterable[Compared]) -> list[str]:
    cycles = {Key.of(row): row["cycles"] for row in rows}

    def line(peer: str, keys: Sequence[Key], theirs: Sequence[float]) -> list[str]:
        ours = [cycles[key] / 1000 for key in keys]
        ratios = " / ".join(map(_ratio, ours, theirs))
        return [keys[0].title, peer, _thousands(theirs), _thousands(ours), ratios]

    header = ["Algorithm", "Peer", "Theirs", "Ours", "Ours as a share of theirs"]
    return table(header, starmap(line, compared), left=2)


def beside(rows: Sequence[Row], target: str) -> list[str]:
    compared = (
        (peer["name"], [Key(name, each, target) for each in _catalog.find(name).operations], theirs)
        for peer in PEERS
        if peer["beside"] == target
        for name, theirs in peer.get("cycles", {}).items()
    )
    return _table(rows, compared)


def beside_masked(rows: Sequence[Row]) -> list[str]:
    compared = (
        (peer["name"], [Key(name, "sign", "soc", order=1)], [theirs])
        for peer in PEERS
        for name, theirs in peer.get("masked", {}).items()
    )
    return _table(rows, compared)


def sources() -> list[str]:
    lines = ([peer["name"], peer["what"], peer["source"]] for peer in PEERS)
    return table(["Peer", "What it is", "Where the figures come from"], lines, left=3)
