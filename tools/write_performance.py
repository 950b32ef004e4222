"""Measure, and rewrite the tables of the performance pages and of README.md.

The arguments name the parts to rewrite, and the default is all of them. A row is measured again
only if its image, its simulator or its inputs have changed, so an interrupted run loses little.
"""

import sys
from collections.abc import Callable

from generated import ROOT, emit
from marked_block import replace_block
from performance import cycles, footprint, lanes, ml_kem_call, papers, reports

from litepqc._base.errors import LitePQCError

PAGES = (
    "docs/reference/performance.md",
    "docs/research/performance.md",
    "docs/research/papers.md",
    "docs/design/ml-kem-call.md",
    "README.md",
)
PARTS: dict[str, Callable[[], dict[str, list[str]]]] = {
    "fpga": lambda: {"fpga": reports.fpga()},
    "tls": lambda: {"tls": reports.tls(), "bos-3": papers.tls()},
    "cycles": cycles.blocks,
    "footprint": lambda: {"footprint": footprint.publish()},
    "papers": lambda: papers.blocks(ROOT / "docs" / "research" / "kalyna.png"),
    "lanes": lambda: {"lanes": lanes.publish(ROOT / "docs" / "reference" / "lanes.png")},
    "call": lambda: {"call": ml_kem_call.publish(ROOT / "docs" / "design" / "ml-kem-call.png")},
}


def publish(name: str, lines: list[str]) -> None:
    texts = {page: (ROOT / page).read_text() for page in PAGES}
    page = next((page for page in PAGES if f"<!-- {name} -->" in texts[page]), PAGES[0])
    emit({page: replace_block(texts[page], name, lines).splitlines()})


def main(parts: list[str]) -> None:
    if unknown := set(parts) - PARTS.keys():
        raise LitePQCError(f"there is no part {unknown.pop()!r}; there are {', '.join(PARTS)}")
    for part in parts or PARTS:
        for name, lines in PARTS[part]().items():
            publish(name, lines)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (LitePQCError, OSError) as error:
        sys.exit(f"error: {error}")
