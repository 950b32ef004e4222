"""One experiment's t-test, which is saved as it goes and carries on from where it stopped."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from litepqc._base import files
from litepqc._base.errors import LitePQCError
from litepqc._measure.leakage.inputs import Batch
from litepqc._measure.leakage.lockstep.machine import Window
from litepqc._measure.leakage.target import Target
from litepqc._measure.leakage.tracer import MODELS
from litepqc._measure.leakage.ttest import LEAST_TRACES, FirstOrder, Statistic

VERSION = 1
MOST_KEPT_AT_REAL_SIZE = 10
_SAVE_SECONDS = 20
_MOST_PLACES = 5


def check_version(path: Path, version: int) -> None:
    if version != VERSION:
        raise LitePQCError(f"{path} has version {version}, which needs a newer LitePQC.")


def _load(folder: Path, target: Target) -> Statistic | None:
    """A saved test counts only for the very code and options that made it."""
    try:
        with np.load(folder / "t.npz") as saved:
            check_version(folder / "t.npz", int(saved["version"]))
            if saved["identity"] == target.identity:
                return Statistic(saved["t"], int(saved["traces"]))
    except (FileNotFoundError, BadZipFile, KeyError, ValueError, EOFError):
        pass
    return None


def _save(folder: Path, target: Target, statistic: Statistic) -> None:
    partial = files.private(folder / "t.partial.npz")
    np.savez(
        partial,
        version=VERSION,
        identity=target.identity,
        channels=target.channels,
        t=statistic.t,
        traces=statistic.traces,
    )
    partial.replace(folder / "t.npz")


def _kept(folder: Path) -> int:
    try:
        return len(np.load(folder / "classes.npy"))
    except (FileNotFoundError, ValueError, EOFError):
        return 0


def _keeping(windows: Iterator[Window], batch: Batch, count: int, folder: Path) -> Iterator[Window]:
    """The batch's first traces are saved once all of its windows have passed."""
    kept = []
    for window in windows:
        kept.append(window.first)
        yield window
    np.save(files.private(folder / "traces.npy"), np.concatenate(kept, axis=1))
    np.save(files.private(folder / "classes.npy"), batch.classes[:count])


def run(
    target: Target, traces: int, folder: Path, keep: int, advance: Callable[[int], None]
) -> Statistic:
    """Bring the test in `folder` up to this many traces, and see that `keep` are saved.

    `advance` is told of further traces that are done, up to `traces` in all. It gets a 0 in
    between, and may stop the run by raising.
    """
    folder.mkdir(parents=True, exist_ok=True)
    keep = min(keep, MOST_KEPT_AT_REAL_SIZE) if target.experiment.real_size else keep
    earlier = _load(folder, target)
    first = earlier.traces if earlier else 0
    advance(min(first, traces))
    if not earlier:
        for name in ("traces.npy", "classes.npy"):
            (folder / name).unlink(missing_ok=True)

    def windows(batch: Batch, kept: int) -> Iterator[Window]:
        for window in target.windows(batch, kept):
            advance(0)
            yield window

    if earlier and _kept(folder) < min(keep, traces):
        again = next(target.batches(0, min(keep, traces)))
        deque(_keeping(windows(again, keep), again, keep, folder), maxlen=0)
    if earlier and first >= traces:
        return earlier
    test, saved_at = FirstOrder(), time.monotonic()

    def checkpoint() -> Statistic:
        statistic = earlier.joined(test.statistic()) if earlier else test.statistic()
        _save(folder, target, statistic)
        return statistic

    for batch in target.batches(first, max(traces, first + LEAST_TRACES)):
        kept = 0 if (done := first + test.traces) else keep
        parts = windows(batch, kept)
        test.add(_keeping(parts, batch, kept, folder) if kept else parts, batch.classes)
        if time.monotonic() - saved_at > _SAVE_SECONDS:
            checkpoint()
            saved_at = time.monotonic()
        advance(min(batch.count, traces - done))
    return checkpoint()


def report(target: Target, statistic: Statistic) -> dict[str, Any]:
    """The summary's entry, with the worst place in each channel that leaks."""
    size = abs(statistic.t)
    worst, limit = size.max(axis=0), statistic.threshold
    leaks = [
        {
            "channel": target.channels[channel],
            "model": MODELS[model],
            "t": round(float(worst[channel, model]), 1),
            "cycle": (cycle := int(size[:, channel, model].argmax())),
            "function": target.source_at(cycle),
        }
        for channel, model in sorted(np.argwhere(worst > limit), key=lambda at: -worst[tuple(at)])[
            :_MOST_PLACES
        ]
    ]
    return {
        "identity": target.identity,
        "size": target.experiment.size,
        "cycles": target.cycles,
        "traces": statistic.traces,
        "goal": target.experiment.goal,
        "threshold": round(limit, 2),
        "largest_t": dict(zip(MODELS, statistic.peaks.round(2).tolist(), strict=True)),
        "leaks": leaks,
    }
