"""The tables of cycles, by the names of their blocks in the pages."""

from collections.abc import Sequence

from marked_block import table

from litepqc._api import listing
from litepqc._catalog import groups
from litepqc._measure import bench, memory
from litepqc._measure.bench import Row
from litepqc._measure.cases import hashes, kernels, signatures
from litepqc._measure.comparison import Comparison
from litepqc_soc._soc import CLOCK_HZ
from performance import peers
from performance.rows import ATTEMPTS_TOLERANCE, BUDGETS, LEAST_SIGNING_RUNS, SOC, Key, jobs

_TIME = f"µs at {CLOCK_HZ / 1e6:g} MHz"
_HEADLINE = {
    Key("ML-KEM-768", "keygen", "soc"): "ML-KEM-768, key generation",
    Key("ML-KEM-768", "encaps", "soc"): "ML-KEM-768, encapsulation",
    Key("ML-KEM-768", "decaps", "soc"): "ML-KEM-768, decapsulation",
    Key("ML-DSA-65", "sign", "soc"): "ML-DSA-65, signing",
    Key("ML-DSA-65", "verify", "soc"): "ML-DSA-65, verification",
    Key("GAKE-KEM", "member", "soc"): f"Group key exchange, one member of {groups.DEFAULT_MEMBERS}",
}


def microseconds(cycles: int) -> str:
    return f"{cycles * 1e6 / CLOCK_HZ:,.1f}"


def on_the_soc(rows: Sequence[Row]) -> list[str]:
    by_key = {(Key.of(row).title, row["operation"], row["target"]): row for row in rows}
    comparison = Comparison([row | {"algorithm": Key.of(row).title} for row in rows])

    def pair(cells: Sequence[str], figure: str) -> str:
        return " / ".join(f"{by_key[cells[0], cells[1], on][figure]:,}" for on in SOC)

    def time(cells: Sequence[str]) -> str:
        return microseconds(by_key[cells[0], cells[1], "soc"]["cycles"])

    lines = [
        [*cells, time(cells), pair(cells, "runs"), pair(cells, "stack_bytes")]
        for cells in comparison.cells()
    ]
    header = [*comparison.header(), f"Accelerated {_TIME}", "Runs", "Stack bytes"]
    return table(header, lines, left=2)


def on_one_target(rows: Sequence[Row]) -> list[str]:
    columns = {
        "cycles": "Cycles",
        "instructions": "Instructions",
        "attempts": "Attempts",
        "runs": "Runs",
        "stack_bytes": "RAM bytes" if rows[0]["target"] == "m4" else "Stack bytes",
        "code_bytes": "Code bytes",
    }
    shown = [name for name in columns if any(name in row for row in rows)]
    named = {"operation": "Operation", **({"engine": "Engine"} if "engine" in rows[0] else {})}
    lines = [
        [Key.of(row).title, *map(row.__getitem__, named)]
        + [f"{row[name]:,}" if name in row else "" for name in shown]
        for row in rows
    ]
    header = ["Algorithm", *named.values(), *(columns[name] for name in shown)]
    return table(header, lines, left=1 + len(named))


def results(rows: Sequence[Row]) -> dict[str, list[str]]:
    entries = {entry["name"]: entry for entry in listing.entries()}

    def section(row: Row) -> tuple[str, str]:
        entry = entries[row["algorithm"]]
        if row["target"] == "m4":
            return entry["tier"], "m4"
        return entry["tier"], "group" if entry["kind"] == "group" else "soc"

    return {
        f"{tier} {where}": (on_the_soc if where == "soc" else on_one_target)(
            [row for row in rows if section(row) == (tier, where)]
        )
        for tier, where in set(map(section, rows))
    }


def too_large(rows: Sequence[Row]) -> list[str]:
    plain = [row for row in rows if Key.of(row)[2:] == ("m4", 0, "")]
    names = [row["algorithm"] for row in memory.summary(plain, {}) if not row["fits_board"]]
    listed = ", ".join(names) or "none"
    return [f"With these algorithms our whole firmware is too large for the STM32F407: {listed}."]


def headline(rows: Sequence[Row]) -> list[str]:
    cycles = {Key.of(row): row["cycles"] for row in rows}

    def cells(key: Key) -> list[str]:
        software = cycles.get(key._replace(target="soc-sw"))
        compared = [f"{software:,}", f"{software / cycles[key]:.0f}x"] if software else ["", ""]
        ours = [f"{cycles[key]:,}", microseconds(cycles[key])]
        return [*ours, *compared, f"{cycles[key._replace(target='m4')]:,}"]

    header = ["Cycles", "With the engine", _TIME, "Without it", "Speed-up", "Cortex-M4"]
    return table(header, ([title, *cells(key)] for key, title in _HEADLINE.items()), left=1)


def settings() -> list[str]:
    budgets = " / ".join(f"{BUDGETS[target]:,}" for target in (*SOC, "m4"))
    lines = {
        "Bytes of a signed message": f"{signatures.MESSAGE_LEN}",
        "Bytes of a hashed message": f"{hashes.MESSAGE_LEN:,}",
        "Bytes that SHAKE and cSHAKE give": f"{hashes.XOF_OUTPUT_LEN}",
        "Members of a group, and their signature": (
            f"{groups.DEFAULT_MEMBERS}, {groups.DEFAULT_SIGNATURE}"
        ),
        "Fewest runs of an operation that signs": f"{LEAST_SIGNING_RUNS}",
        "How near their mean attempts are to the expected number": f"{ATTEMPTS_TOLERANCE:.0%}",
        "Cycles after which another row stops: software / engine / Cortex-M4": budgets,
        "Repeats of a kernel / of a sampler": f"{kernels.REPEATS} / {kernels.SAMPLER_REPEATS}",
    }
    return table(["Setting", "Value"], lines.items(), left=1)


def blocks() -> dict[str, list[str]]:
    rows = bench.run_jobs(list(jobs()), reuse=True)
    return {
        **results(rows),
        **{f"peers {target}": peers.beside(rows, target) for target in (*SOC, "m4")},
        "peers": peers.sources(),
        "too large": too_large(rows),
        "headline": headline(rows),
        "settings": settings(),
    }
