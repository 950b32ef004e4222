"""Tables from the reports that `make bitstream` and `make tls-bench` leave."""

import json
from typing import Any

from marked_block import table

from litepqc._apps.tls.bench import NOTE, tables, verdict
from litepqc._base import paths
from litepqc._base.errors import LitePQCError

BOARDS = {"ulx3s": "ULX3S", "ecpix5": "ECPIX-5"}
RESOURCES = {"lut4": "LUT4", "ff": "Flip-flops", "dsp": "DSP blocks", "bram": "Block RAMs"}


def report(name: str, command: str) -> Any:
    path = paths.build_dir() / name
    if not path.exists():
        raise LitePQCError(f"{path} is missing; `{command}` writes it")
    return json.loads(path.read_text())


def cells(routed: dict[str, Any]) -> dict[str, str]:
    """A bitstream's report, by the titles of a table's rows."""
    return {
        "Part": routed["device"],
        "Clock": f"{routed['clock_mhz']:g} MHz",
        "Fastest clock that meets timing": f"{routed['fmax_mhz']:g} MHz",
        **{
            title: f"{routed[name]:,} of {routed['available'][name]:,}"
            for name, title in RESOURCES.items()
        },
    }


def fpga() -> list[str]:
    routed = (report(f"{board}/report.json", f"make bitstream BOARD={board}") for board in BOARDS)
    boards = [{"Part": "", "Lanes": f"{one['lanes']}"} | cells(one) for one in routed]
    lines = ([title, *(board[title] for board in boards)] for title in boards[0])
    return table(["The whole SoC, routed and not run", *BOARDS.values()], lines, left=1)


def tls() -> list[str]:
    run = report("tls-bench.json", "make tls-bench")
    lines = [f"Medians of {run['rounds']} rounds of {run['seconds']} s, on {run['cpus']} CPUs.", ""]
    for header, cells in tables(run["rows"]):
        lines += [*table(header, cells, left=1), ""]
    return [*lines, NOTE, "", verdict(run["rows"])]
