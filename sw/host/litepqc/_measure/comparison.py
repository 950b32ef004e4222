"""Benchmark rows side by side: one line for each operation, one column for each target."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from litepqc._device.targets import TARGETS

# What a row of the Cortex-M4 adds to its line.
_DETAILS = {
    "instructions": "Instructions",
    "stack_bytes": "Stack and workspace",
    "code_bytes": "Code bytes",
}


@dataclass(frozen=True)
class Line:
    algorithm: str
    operation: str
    cycles: dict[str, int]
    attempts: dict[str, float]
    """The mean, for signing."""
    details: dict[str, int]

    @property
    def speed_up(self) -> str:
        if not self.cycles.keys() >= {"soc", "soc-sw"}:
            return ""
        return f"{self.cycles['soc-sw'] / self.cycles['soc']:,.1f}x"


class Comparison:
    def __init__(self, rows: Sequence[dict[str, Any]]) -> None:
        self.targets: list[str] = list(dict.fromkeys(row["target"] for row in rows))
        lines: dict[tuple[str, str], Line] = {}
        for row in rows:
            key = row["algorithm"], row["operation"]
            line = lines.setdefault(key, Line(*key, {}, {}, {}))
            line.cycles[row["target"]] = row["cycles"]
            if "attempts" in row:
                line.attempts[row["target"]] = row["attempts"]
            if "code_bytes" in row:
                line.details.update({name: row[name] for name in _DETAILS if name in row})
        self.estimated = {row["target"] for row in rows if row.get("estimated")}
        self.lines = list(lines.values())
        self._has_attempts = any(line.attempts for line in self.lines)

    def header(self) -> list[str]:
        counts = [
            f"{TARGETS[target].title} cycles{' (estimated)' * (target in self.estimated)}"
            for target in self.targets
        ]
        details = [_DETAILS[name] for name in self.lines[0].details]
        extras = ["Speed-up"] * bool(self.lines[0].speed_up) + ["Attempts"] * self._has_attempts
        return ["Algorithm", "Operation", *counts, *extras, *details]

    def cells(self) -> list[list[str]]:
        return [
            [
                line.algorithm,
                line.operation,
                *(f"{line.cycles[to]:,}" if to in line.cycles else "" for to in self.targets),
                *[line.speed_up] * bool(self.lines[0].speed_up),
                *[" / ".join(f"{n:.2f}" for n in line.attempts.values())] * self._has_attempts,
                *(f"{count:,}" for count in line.details.values()),
            ]
            for line in self.lines
        ]
