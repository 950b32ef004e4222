"""`make coverage`: what of the RTL the tests reach. The reasons here must fit the holes exactly."""

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from marked_block import replace_block, table

from litepqc._base import paths
from litepqc._catalog.engines import Shape
from support.engine_calls import matches_dilithium_py, matches_kyber_py
from support.lockstep import Lockstep, zeroize
from support.random_commands import DEFAULT
from support.random_mishaps import Storm

PAGE = paths.ROOT / "docs" / "design" / "verification.md"
EPISODES = 198
# Its rows have the longest numbers, so it reaches bits that the default's memories do not need.
DEEPEST = Shape(lanes=1, width=32, coefficients=32768, twiddles=16384)
KINDS = {"line": "Lines", "branch": "Branches", "toggle": "Toggles"}

COUNTERS = "The busy counters from bit 16 up, which count for longer than an episode"
PORTS = r"jobs(_[io])?\.(inlet.source\[2]|outlet.sink\[[12]])"
CLAIM = r"claim(_[io])?"
PLACES = r"(bus.(address|length|mode)|outlet.(sink|skip)|scratch_|inlet.source\[2])"
# By module, a pattern for the start of a line, or for a bit's name.
REASONS = {
    "Run only at elaboration or at power-up": {
        "core": r"function automatic|for \(int i = 0; i < BuiltInPrograms",
        "keccak_pkg": r".*(round_constants|rho_offsets|int round|int t =)|.*j < 7; j\+\+\) begin",
        "gearbox": "always_comb begin",
        "program_rom": r".*(words_in_use|kept|ProgramDictionary|ProgramLength\[number])"
        r"|.*start \+=|for \(int (number|i = 0; i < BuiltInPrograms)",
        "twiddles": r".*built_in_rows|for .*BuiltInTwiddles",
    },
    "An arm that returns, before Verilator counts it": {
        "decoder": r"if \(i == [01]\) return",
        "interface_pkg": r"Op\w+:|default:",
    },
    "A wait for the sponge, which is always ready after a stream's last beat": {
        "sponge": r"AbsorberClose: if \(ready\)",
    },
    "Bits above the largest address, span, step, level or error code": {
        "core": rf"dispatch_error\[2]|datapath_error\[3]|sequencer_error\[[12]]|{PORTS}",
        "checker": rf"{CLAIM}.[ad].granules\[11]|error_o\[2]",
        "datapath": r"store_row\[1[45]]|fetch_row\[15]|error_o\[3]|inlet_source\[2]"
        rf"|outlet_sink\[[12]]|{PORTS}",
        "decoder": r"(field|right)_q\[[23]]\[(1[6-9]|[23]\d)]|store_row_o\[1[45]]|level\[8]",
        "dispatch": rf"error(_o)?\[2]|{CLAIM}.[ad].granules\[11]|{PORTS}",
        "encoder": r"(fetch_row_o|rows_left_q)\[15]",
        "gearbox": r"level_o\[8]",
        "inlet": r"(job_[iq].source|source_o)\[2]",
        "ntt_core": r"store_row_i\[1[45]]|.*(fetch_row_i|read_row|write_row|twiddle(_q)?)\[15]",
        "outlet": r"(job_[iq].sink|sink_o)\[[12]]",
        "packer": r"held_q\[7]|spilled\[[3-7]]",
        "planner": rf"{CLAIM}.[ad].granules\[11]",
        "poly_memory": r"(read|write)_row_i\[15]",
        "fetcher": r"length_o\[1[1-4]]",
        "sequencer": r"error_o\[[12]]|length\[1[1-4]]",
        "stepper": r"(first_node|node_q|row_q|[da]_row|step_o.\w+)\[15]|gap_q\[4]"
        r"|twiddle_step\[([4-9]|1\d)]",
        "twiddles": r"store_row_i\[1[45]]|index_i\[15]|choice_q\[\d]\[3]",
    },
    "Claims to 2^19 twiddles or more, which no random instruction makes": dict.fromkeys(
        ("checker", "dispatch", "planner"), rf"{CLAIM}.table_limit\[(19|2\d)]"
    ),
    "Low bits of a multiple of 2, or of a granule": {
        "decoder": r"wanted\[[0-2]]|group_bits_q\[0]",
        "encoder": r"fill_q\[0]",
        "stepper": r"fetch_row_i\[0]|[dab]_row\[[01]]",
    },
    "The places of bytes, which the planner leaves to dispatch": {
        "dispatch": rf"planned_units.bus|planned.{PLACES}",
        "planner": rf"units_o.bus|jobs_o.{PLACES}",
    },
    "Bits that are the same in every beat, job or status": {
        "datapath": r"encoder_beat.(first|stop\[[01]])",
        "decoder": r"mask_q\[0]",
        "encoder": r"mask_q\[0]|beat_o.(first|stop\[[01]])",
        "fifo": r"beats_q\[[1-7]]\[5]",
        "keccak": r"last(_q)?\[1]",
        "outlet": r"half.last|filtered_byte.(?!data\[[0-7]])|encoder_beat_i.(first|stop\[[01]])",
        "registers": "status.reserved",
    },
    COUNTERS: {"registers": r"counters_q\[\d]\[(1[6-9]|[23]\d)]"},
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
    if shape == DEFAULT:
        for kem, dsa in (512, 44), (1024, 87):
            matches_kyber_py(lockstep.engine, kem)
            matches_dilithium_py(lockstep.engine, dsa)
        zeroize(lockstep.engine)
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
