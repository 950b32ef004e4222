"""Measure, and rewrite the tables of the performance pages and of README.md.

The arguments name the parts to rewrite, and the default is all of them. Each table of the part
`papers` is also a part of its own. A row is measured again only if its image, its simulator or its
inputs have changed, so an interrupted run loses little. A part that fails does not stop the others.
"""

import sys
from collections.abc import Callable
from functools import partial

from generated import ROOT, emit
from marked_block import replace_block
from performance import axi, cycles, engines, footprint, lanes, masked, ml_kem_call, papers, reports

from litepqc._base.errors import LitePQCError

PAGES = (
    "docs/reference/performance.md",
    "docs/research/performance.md",
    "docs/research/papers.md",
    "docs/design/ml-kem-call.md",
    "README.md",
)
PAPER_TABLES = papers.writers(ROOT / "docs" / "research" / "kalyna.png")
PARTS: dict[str, Callable[[], dict[str, list[str]]]] = {
    "fpga": lambda: {"fpga": reports.fpga()},
    "engines": lambda: {"engines": engines.publish()},
    "tls": lambda: {"tls": reports.tls(), "bos-3": papers.tls()},
    "cycles": cycles.blocks,
    "masked": masked.in_hardware,
    "masked-firmware": masked.in_firmware,
    "sealed": masked.with_sealed_keys,
    "footprint": lambda: {"footprint": footprint.publish()},
    **{name: partial(lambda own: {own: PAPER_TABLES[own]()}, name) for name in PAPER_TABLES},
    "axi": lambda: {"axi": axi.publish()},
    "lanes": lambda: {"lanes": lanes.publish(ROOT / "docs" / "reference" / "lanes.png")},
    "call": lambda: {"call": ml_kem_call.publish(ROOT / "docs" / "design" / "ml-kem-call.png")},
}


def publish(name: str, lines: list[str]) -> None:
    texts = {page: (ROOT / page).read_text() for page in PAGES}
    page = next((page for page in PAGES if f"<!-- {name} -->" in texts[page]), PAGES[0])
    emit({page: replace_block(texts[page], name, lines).splitlines()})


def main(named: list[str]) -> None:
    parts = [part for name in named for part in (PAPER_TABLES if name == "papers" else [name])]
    if unknown := set(parts) - PARTS.keys():
        known = ", ".join(["papers", *PARTS])
        raise LitePQCError(f"there is no part {unknown.pop()!r}; there are {known}")
    failed = []
    for part in parts or PARTS:
        try:
            for name, lines in PARTS[part]().items():
                publish(name, lines)
        except LitePQCError as error:
            print(f"error in {part}: {error}", file=sys.stderr)
            failed.append(part)
    if failed:
        raise LitePQCError(f"these parts were not rewritten: {' '.join(failed)}")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (LitePQCError, OSError) as error:
        sys.exit(f"error: {error}")
