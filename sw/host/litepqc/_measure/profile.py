"""Where the cycles of an accelerated call go, unit by unit."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from litepqc._base import tables
from litepqc._build import images
from litepqc._catalog.interface import Register
from litepqc._device.link import Link
from litepqc._device.targets import soc_with
from litepqc._measure import bench

UNITS = ("cpu", "bus", "sponge", "codec", "lanes")
NOTE = (
    "One checked call of each, on the simulated SoC. The CPU is busy unless it polls the engine.\n"
    "The floor is the busiest unit's time: no overlap of the same work can beat it."
)

_COUNTER_ORDER = ("sponge", "codec", "lanes", "bus")
_NO_ACCESS = 255
_LONGEST_POLL = 96  # cycles, of which the engine may hold the bus for two for each of 32 words
_SHADES = " ░▒▓█"


@dataclass(frozen=True)
class Profile:
    job: bench.Job
    busy: NDArray[np.bool_]
    """By unit and cycle."""
    run: bench.Run

    @property
    def title(self) -> str:
        return f"{self.job.algorithm.name} {self.job.operation}"

    def row(self) -> bench.Row:
        case = self.run.case
        busy = {
            unit: round(int(line.sum()) / case.repeats)
            for unit, line in zip(UNITS, self.busy, strict=True)
        }
        return {
            "algorithm": self.job.algorithm.name,
            "operation": self.job.operation,
            "target": self.job.target,
            "cycles": round(self.busy.shape[1] / case.repeats),
            "runs": 1,
            "stack_bytes": self.run.stack_bytes,
            **({"attempts": case.attempts} if case.attempts else {}),
            **self.job.options,
            "busy_cycles": busy,
            "floor_cycles": max(busy.values()),
        }

    def shares(self, columns: int) -> NDArray[np.float64]:
        """Each unit's busy share of this many equal stretches of time."""
        stretches = np.array_split(self.busy, min(columns, self.busy.shape[1]), axis=1)
        return np.stack([stretch.mean(axis=1) for stretch in stretches], axis=1)


def decode(record: bytes) -> NDArray[np.bool_]:
    """The simulator's record (harness/activity.h), by unit and cycle."""
    units, accessed = np.frombuffer(record, np.uint8).reshape(-1, 2).T
    busy = {unit: units >> bit & 1 != 0 for bit, unit in enumerate(_COUNTER_ORDER)}
    # The CPU waits from one read of STATUS to the next, if it had no time for other work.
    (times,) = np.nonzero(accessed != _NO_ACCESS)
    polls = accessed[times] == Register.STATUS
    busy["cpu"] = np.ones(len(units), np.bool_)
    for index in np.flatnonzero(polls[:-1] & polls[1:] & (np.diff(times) <= _LONGEST_POLL)):
        busy["cpu"][times[index] : times[index + 1]] = False
    return np.stack([busy[unit] for unit in UNITS])


def measure(job: bench.Job) -> Profile:
    """The job's first input; of a protocol, that of its slowest role."""
    image = images.image(job.family, "soc")
    firsts = {case.role: case for case in reversed(job.cases)}.values()
    profiles = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "activity")
        target = soc_with(activity=file).serving(job.family)
        link = Link(target.start(image), target.backend)
        with closing(link.transport):
            depth = bench.checked(link, job, job.cases[-1]).depth  # It loads the twiddles.
            for case in firsts:
                before = file.stat().st_size
                run = bench.checked(link, job, case, depth)
                # A call is repeated if it needs more stack, so the last cycles are the ones.
                record = file.read_bytes()[before:][-2 * round(run.cycles * case.repeats) :]
                profiles.append(Profile(job, decode(record), run))
    return max(profiles, key=lambda profile: profile.busy.shape[1])


def _timeline(profile: Profile) -> Iterator[str]:
    yield profile.title
    for unit, shares in zip(UNITS, profile.shares(72), strict=True):
        shades = "".join(_SHADES[round(share * (len(_SHADES) - 1))] for share in shares)
        yield f"  {unit:<7}|{shades}|"


def show(profiles: Sequence[Profile]) -> None:
    def cells(row: bench.Row) -> list[str]:
        busy = row["busy_cycles"]
        shares = (f"{busy[unit] / row['cycles']:.0%}" for unit in UNITS)
        floor = f"{row['floor_cycles']:,} ({max(busy, key=busy.get)})"
        attempts = f" (attempts: {row['attempts']})" if "attempts" in row else ""
        return [row["algorithm"], row["operation"] + attempts, f"{row['cycles']:,}", *shares, floor]

    print("\n\n".join("\n".join(_timeline(profile)) for profile in profiles))
    header = ["Algorithm", "Operation", "Cycles", "CPU", *map(str.title, UNITS[1:]), "Floor"]
    tables.show(header, [cells(profile.row()) for profile in profiles], left=2, note=NOTE)


def draw(profiles: Sequence[Profile], path: Path) -> None:
    figure = Figure(figsize=(11, 0.6 + 1.7 * len(profiles)), layout="constrained")
    for place, profile in enumerate(profiles, 1):
        axes = figure.add_subplot(len(profiles), 1, place)
        extent = (0, profile.busy.shape[1], len(UNITS) - 0.5, -0.5)
        axes.imshow(
            profile.shares(1200),
            "Blues",
            aspect="auto",
            interpolation="none",
            vmin=0,
            vmax=1,
            extent=extent,
        )
        axes.set_yticks(range(len(UNITS)), UNITS)
        axes.set_title(profile.title, loc="left", fontsize=10)
    figure.supxlabel("Cycles on the simulated SoC; dark is busy", fontsize=10)
    figure.savefig(path, dpi=130)
