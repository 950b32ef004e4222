"""`make coverage`: what of the RTL a storm reaches. The reasons here must fit its holes exactly."""

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from marked_block import replace_block, table

from litepqc._base import paths
from litepqc._catalog.engines import Shape
from support.lockstep import Lockstep
from support.random_commands import DEFAULT
from support.random_mishaps import Storm

PAGE = paths.ROOT / "docs" / "design" / "verification.md"
EPISODES = 240
# Its rows have the longest numbers, so it reaches bits that the default's memories do not need.
DEEPEST = Shape(lanes=1, width=32, coefficients=32768, twiddles=16384)
KINDS = {"line": "Lines", "branch": "Branches", "toggle": "Toggles"}

COUNTERS = "The busy counters from bit 13 up, which count for longer than an episode"
# By module, a pattern for the start of a line, or for a bit's name.
REASONS = {
    "Run only at elaboration or at power-up": {
        "litepqc": "function automatic logic power_of_two",
        "keccak_pkg": r".*(round_constants|rho_offsets|int round|int t =)|.*j < 7; j\+\+\) begin",
        "gearbox": "always_comb begin",
    },
    "A `case` arm that returns, before Verilator counts it": {
        "checker": r"Op\w+:|default:",
        "interface_pkg": r"Op\w+:|default:",
    },
    "The `default` of a `case` that lists every queued register": {"dispatch": "default: ;"},
    "Bits above the largest address, span, step or error code": {
        "litepqc": r"dispatch_error\[[23]]|stream_error\[3]|store_row\[1[45]]|fetch_row\[15]",
        "checker": r"spans_o\[[01]].limit\[12]|error_o\[[23]]|table_limit_q\[27]",
        "dispatch": r"error(_o)?\[[23]]|(spans\[[01]]|stream_span(_q)?).limit\[12]"
        r"|lanes_spans_q\[\d].limit\[1[12]]",
        "ntt_core": r"store_row_i\[1[45]]|fetch_row_i\[15]",
        "registers": r"(error_[iq]|status.error)\[3]",
        "sequencer": r"(first_node|node_q|row_q|[da]_row)\[15]|twiddle_step\[([3-9]|1\d)]",
        "stream": r"part_bits\[6]|error_o\[3]|store_row_o\[1[45]]|fetch_row_o\[15]",
        "twiddles": r"store_row_i\[1[45]]|choice_q\[\d]\[2]",
    },
    "Low bits of a multiple of 2, or of a granule": {
        "decoder": r"wanted\[[0-3]]",
        "gearbox": r"(push_bits_i|write_q)\[0]",
        "sequencer": r"fetch_row_i\[0]|[dab]_row\[[0-2]]",
        "stream": r"(push|whole)_bits\[0]",
    },
    "Bits that are the same in every command that reaches the unit": {
        "decoder": r"job_i.command.opcode\[3]|mask_q\[0]",
        "encoder": r"job_i.command.opcode\[3]|mask_q\[0]",
        "stream": r"job_q.command.opcode\[3]",
        "dispatch": r"register_i\[[45]]|lanes_spans_q\[1].used",
        "ntt_core": r"job_q.command.(opcode\[2]|rate\[4]|stride\[[45]])",
        "sequencer": r"job_i.command.(opcode\[2]|rate\[4]|stride\[[45]])",
        "sponge": r"last(_q)?\[1]",
    },
    COUNTERS: {"registers": r"counters_q\[\d]\[(1[3-9]|[23]\d)]"},
}


def counted(engine):
    """By kind, file, line, column and description."""
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder:
        engine.write_coverage(file := Path(folder, "coverage.dat"))
        for entry, count in re.findall(r"^C '\x01(.*)' (\d+)$", file.read_text(), re.MULTILINE):
            fields = dict(field.split("\x02") for field in entry.split("\x01"))
            counts[tuple(fields[key] for key in "tflno")] += int(count)
    return counts


def points(shape):
    """The storm's counts and cycles. Leaving the random state of power-up does not count."""
    lockstep = Lockstep(shape, coverage=True)
    before = counted(lockstep.engine)
    Storm(lockstep, seed=0).run(EPISODES)
    counts = counted(lockstep.engine)
    counts.subtract(before)
    return counts, lockstep.engine.controls.cycle


def name(kind, file, line, _, description):
    """The module, and the line's text or the bit."""
    (source,) = (path for path in paths.rtl_sources() if path.name == file)
    text = source.read_text().splitlines()[int(line) - 1].strip()
    module = source.stem.removeprefix("litepqc_")
    return module, description.rpartition(":")[0] if kind == "toggle" else text


def reason(module, text):
    matching = (why for why, at in REASONS.items() if module in at and re.match(at[module], text))
    return next(matching, None)


def main():
    (own, cycles), (more, more_cycles) = points(DEFAULT), points(DEEPEST)
    holes = [point for point, count in own.items() if not count + more[point]]
    names = {point: name(*point) for point in own}
    missed = {names[point] for point in holes}
    wrong = [f"never reached: {each}" for each in missed if not reason(*each)]
    reached = {*names.values()} - missed
    wrong += [f"reached after all: {at}" for at in reached if reason(*at) not in (None, COUNTERS)]
    if wrong:
        sys.exit("\n".join(sorted(wrong)))
    reasons = Counter(reason(*names[point]) for point in holes)
    rows = []
    for kind, title in KINDS.items():
        total, left = (sum(point[0] == kind for point in part) for part in (own, holes))
        rows.append([title, f"{total:,}", f"{total - left:,}", f"{1 - left / total:.1%}"])
    lines = [
        f"In {2 * EPISODES} episodes and {cycles + more_cycles:,} cycles:",
        "",
        *table(["Points", "In all", "Reached", "Share"], rows, left=1),
        "",
        *table(
            ["Why the others are not reached", "Points"],
            ([why, str(count)] for why, count in reasons.most_common()),
            left=1,
        ),
    ]
    print("\n".join(lines))
    PAGE.write_text(replace_block(PAGE.read_text(), "coverage", lines))


if __name__ == "__main__":
    main()
