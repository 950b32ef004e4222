"""Copies the results in a summary of `litepqc leakage` into the manual, campaign by campaign."""

import json
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from marked_block import replace_block, table

from litepqc._base import paths
from litepqc._measure.leakage import controls, summary
from litepqc._measure.leakage.experiments import EXPERIMENTS

PAGE = paths.ROOT / "docs" / "design" / "leakage.md"
CAMPAIGNS = dict.fromkeys(each.campaign for each in EXPERIMENTS.values())


def members(campaign: str) -> list[str]:
    return [name for name, each in EXPERIMENTS.items() if each.campaign == campaign]


def campaigns(found: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """A summary of its own for each campaign of which some experiments ran with controls."""
    entries = {name: e for name, e in found["experiments"].items() if "masks_off_traces" in e}
    for campaign in CAMPAIGNS:
        if names := [name for name in members(campaign) if name in entries]:
            own = found | {"experiments": {name: entries[name] for name in names}}
            if campaign != "reduced":
                own.pop("controls", None)  # They trace gadgets.
            yield campaign, own


def wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(text, 120, subsequent_indent=indent, break_on_hyphens=False)


def results(campaign: str, found: dict[str, Any]) -> Iterator[str]:
    entries = found["experiments"]
    missing = ", ".join(f"`{name}`" for name in members(campaign) if name not in entries)
    if missing:
        yield from (*wrapped(f"No result yet: {missing}."), "")
    if not entries:
        return
    reached = sum(entry["traces"] >= entry["goal"] for entry in entries.values())
    leaking = sum(bool(entry["leaks"]) for entry in entries.values())
    yield f"**{reached} of the {len(members(campaign))} experiments have reached their goal,"
    yield f"and {leaking} show leakage.**"
    yield f"The digest of the firmware, the hardware and the tracer was `{found['firmware']}`."
    yield ""
    rows = (summary.row(f"`{name}`", entry) for name, entry in entries.items())
    yield from table(summary.HEADER, rows, summary.LEFT_COLUMNS)
    yield ""
    if campaign == "reduced":
        yield from (f"- {sentence}" for _, sentence in controls.verdicts(found["controls"]))
        return
    for name, entry in entries.items():
        silent = ", ".join(f"`{channel}`" for channel in entry["masks_off_silent"])
        line = f"- With the masks off, `{name}` is flagged in every channel"
        line += f" but these: {silent}." if silent else "."
        yield from wrapped(line, "  ")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: write_leakage.py SUMMARY")
    if not (new := dict(campaigns(json.loads(Path(sys.argv[1]).read_text())))):
        sys.exit(f"error: {sys.argv[1]} has no experiment that ran with --controls")
    record, page = PAGE.with_suffix(".json"), PAGE.read_text()
    every = json.loads(record.read_text())
    for campaign, found in new.items():
        before = every.get(campaign, found)["experiments"].keys() & EXPERIMENTS.keys()
        if lost := before - found["experiments"].keys():
            sys.exit(f"error: {sys.argv[1]} lacks {min(lost)}, which the page has a result for")
        every[campaign] = found
    for campaign in CAMPAIGNS:
        found = every.get(campaign, {"experiments": {}})
        page = replace_block(page, campaign, results(campaign, found))
    PAGE.write_text(page)
    record.write_text(json.dumps(every, indent=1) + "\n")
