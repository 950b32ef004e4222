"""Fixed-versus-random t-tests, and when they flag leakage."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from litepqc._measure.leakage.lockstep.machine import Window

FALSE_ALARM = 1e-5
"""The chance that an experiment which does not leak is flagged, over all of its samples."""
LEAST_TRACES = 40
_CERTAIN = 1e6

Floats = NDArray[np.float64]


def threshold(samples: int, traces: int) -> float:
    """Bonferroni's correction, with Fisher's series for Student's distribution.

    It takes the degrees of freedom of one class, the fewest that Welch's test can have.
    """
    z, freedom = -NormalDist().inv_cdf(FALSE_ALARM / 2 / max(samples, 1)), traces / 2 - 1
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)


def finite(t: Floats) -> Floats:
    """A sample that never varies gets 0, and one that varies only with the class a large t."""
    return np.nan_to_num(t, posinf=_CERTAIN, neginf=-_CERTAIN)


@dataclass(frozen=True)
class Statistic:
    t: Floats
    """Indexed by cycle, channel and model."""
    traces: int

    @property
    def threshold(self) -> float:
        return threshold(int(np.count_nonzero(self.t)), self.traces)

    @property
    def peaks(self) -> Floats:
        """The largest magnitude in each model."""
        return np.asarray(abs(self.t).max(axis=(0, 1)))

    @property
    def flagged(self) -> NDArray[np.bool_]:
        return self.peaks > self.threshold

    def joined(self, other: "Statistic") -> "Statistic":
        """Stouffer's sum, for tests on different traces."""
        traces = self.traces + other.traces
        total = self.t * np.sqrt(self.traces) + other.t * np.sqrt(other.traces)
        return Statistic(total / np.sqrt(traces), traces)


class FirstOrder:
    """Welch's test of every sample's mean, from exact sums."""

    def __init__(self) -> None:
        self._sums: list[NDArray[np.int64]] = []
        self._counts = np.zeros(2, np.int64)

    @property
    def traces(self) -> int:
        return int(self._counts.sum())

    def add(self, windows: Iterable[Window], classes: NDArray[np.uint16]) -> None:
        for index, window in enumerate(windows):
            if index < len(self._sums):
                self._sums[index] += window.sums
            else:
                self._sums.append(window.sums)
        self._counts += np.bincount(classes, minlength=2)

    def _t(self, sums: NDArray[np.int64]) -> Floats:
        n, total, squares = self._counts.astype(np.float64), sums[..., 0], sums[..., 1]
        # Less a whole number near the mean, the sums are small, and lose nothing as floats.
        near = total // self._counts
        rest = total - near * self._counts
        mean, variance = rest / n, (squares - near * (total + rest)) / n - (rest / n) ** 2
        difference = near[..., 0] - near[..., 1] + (mean[..., 0] - mean[..., 1])
        with np.errstate(divide="ignore", invalid="ignore"):
            return finite(difference / np.sqrt((variance / n).sum(axis=-1)))

    def statistic(self) -> Statistic:
        return Statistic(np.concatenate([self._t(sums) for sums in self._sums]), self.traces)
