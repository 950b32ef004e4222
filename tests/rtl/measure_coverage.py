"""`make coverage`: what of the RTL a storm reaches. It fails on a hole that has no reason here."""

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from lockstep import Lockstep
from marked_block import replace_block, table
from random_commands import DEFAULT
from storm import Storm

from litepqc import _paths
from litepqc_sim._commands import Shape

PAGE = _paths.ROOT / "docs" / "security.md"
EPISODES = 240
# Its rows have the longest numbers, so it reaches bits that the default's memories do not need.
DEEPEST = Shape(lanes=1, width=32, coefficients=32768, twiddles=16384)
KINDS = {"line": "Lines", "branch": "Branches", "toggle": "Toggles"}

# A pattern matches the start of a point's name: its file, and its line or its bit.
REASONS = {
    "Run only at elaboration": r"litepqc: .*power_of_two|litepqc_keccak_pkg: ",
    "A `case` arm that returns, before Verilator counts it": (
        r"litepqc_(checker|interface_pkg): .*(return|OpDecode:|OpNtt:)"
    ),
    "The `default` of a `case` that lists every queued register": r"litepqc_dispatch: default: ;",
    "Bits above the largest address, span, step or error code": (
        r"\w+: (\w*error(_[io])?\[3\]|\S*limit\[12\]|lanes_spans_q\[2\].limit\[11\]"
        r"|table_limit_q\[27\]|store_row\w*\[1[45]\]|\w*row\w*\[15\]|part_bits\[6\]"
        r"|twiddle_step\[([3-9]|1\d)\])"
    ),
    "Low bits of a multiple of 2, or of a granule": (
        r"\w+: ((push_bits(_i)?|whole_bits|write_q|fetch_row_i)\[0\]"
        r"|wanted\[[0-3]\]|[dab]_row\[[0-2]\])"
    ),
    "Bits that are the same in every command that reaches the unit": (
        r"\w+: (mask_q\[0\]|register_i\[[45]\]|lanes_spans_q\[1\].used)"
        r"|litepqc_(ntt_core|sequencer): job_[qi].command.(opcode\[2\]|stride\[[45]\])"
    ),
    "The busy counters from bit 13 up, which count for longer than an episode": (
        r"litepqc_registers: counters_q\[\d\]\[(1[3-9]|[23]\d)\]"
    ),
}


def points(shape):
    """The counts by kind, file, line, column and description, and the storm's cycles."""
    lockstep, counts = Lockstep(shape, coverage=True), Counter()
    Storm(lockstep, seed=0).run(EPISODES)
    with tempfile.TemporaryDirectory() as folder:
        lockstep.engine.write_coverage(file := Path(folder, "coverage.dat"))
        for entry, count in re.findall(r"^C '\x01(.*)' (\d+)$", file.read_text(), re.MULTILINE):
            fields = dict(field.split("\x02") for field in entry.split("\x01"))
            counts[tuple(fields[key] for key in "tflno")] += int(count)
    return counts, lockstep.engine.controls.cycle


def name(kind, file, line, _, description):
    (source,) = (path for path in _paths.rtl_sources() if path.name == file)
    text = source.read_text().splitlines()[int(line) - 1].strip()
    return f"{source.stem}: {description if kind == 'toggle' else text}"


def reason(point):
    return next((why for why, pattern in REASONS.items() if re.match(pattern, name(*point))), None)


def main():
    (own, cycles), (more, more_cycles) = points(DEFAULT), points(DEEPEST)
    holes = [point for point, count in own.items() if not count + more[point]]
    if unexplained := [name(*point) for point in holes if reason(point) is None]:
        sys.exit("\n".join(["The storm never reached these:", *unexplained]))
    rows = []
    for kind, title in KINDS.items():
        total, missed = (sum(point[0] == kind for point in part) for part in (own, holes))
        rows.append([title, f"{total:,}", f"{total - missed:,}", f"{1 - missed / total:.1%}"])
    lines = [
        f"In {2 * EPISODES} episodes and {cycles + more_cycles:,} cycles:",
        "",
        *table(["Points", "In all", "Reached", "Share"], rows, left=1),
        "",
        *table(
            ["Why the others are not reached", "Points"],
            ([why, str(count)] for why, count in Counter(map(reason, holes)).most_common()),
            left=1,
        ),
    ]
    print("\n".join(lines))
    PAGE.write_text(replace_block(PAGE.read_text(), "coverage", lines))


if __name__ == "__main__":
    main()
