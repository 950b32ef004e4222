"""The Gaussian samplers. An operation is a method, and a call draws SAMPLES samples."""

from dataclasses import dataclass
from math import ceil, log
from typing import Any

import numpy as np

from litepqc._catalog import Options
from litepqc._device.link import Link
from litepqc._measure.cases.base import RUNS, Benchmark, Case
from litepqc_models.gaussian_fit import is_gaussian
from litepqc_models.lattice_model import GAUSSIANS, Ints

SAMPLES = 512
_BUDGET = 2_000_000
_RATE_BITS = 57
_QUARTERS = 4
_BEYOND_CHANCE = 30
"""Chi-squared with 3 degrees of freedom exceeds this once in 700,000 times."""


def words(output: bytes) -> Ints:
    return np.frombuffer(output, "<i4").astype(np.int64)


def follows(cycles: Ints, samples: Ints) -> bool:
    """Kruskal and Wallis's test of whether time differs between the quarters of the magnitudes."""
    ordered, magnitudes = np.sort(cycles), abs(samples)
    ranks = np.searchsorted(ordered, cycles) + np.searchsorted(ordered, cycles, "right")
    spread = ranks - ranks.mean()
    quarters = np.searchsorted(np.sort(magnitudes), magnitudes) * _QUARTERS // len(samples)
    between = sum(spread[quarters == q].sum() ** 2 / (quarters == q).sum() for q in {*quarters})
    return bool((len(cycles) - 1) * between > _BEYOND_CHANCE * (spread**2).sum())


@dataclass(frozen=True)
class _Fits:
    sigma: float

    def __call__(self, outputs: tuple[bytes, ...]) -> bool:
        return is_gaussian(words(outputs[0]), self.sigma)


class Sampler(Benchmark):
    budget = _BUDGET

    @property
    def sigma(self) -> float:
        return float(GAUSSIANS[str(self.symbol).removeprefix("lpqc_gaussian_")].sigma)

    @property
    def operations(self) -> tuple[str, ...]:
        return (*super().operations, *self.entry["own"])

    def runs_on(self, operation: str, target: str) -> bool:
        return target == "host" or operation not in self.entry.get("host_only", ())

    def inputs(self, run: int) -> tuple[bytes, bytes]:
        """A seed, and the rate r that gives x the weight 2^-(r x^2)."""
        rate = round(2**_RATE_BITS / (2 * log(2) * self.sigma**2))
        return self.fixed_bytes("seed", run, 32), rate.to_bytes(8, "little")

    def cases(self, operation: str, options: Options) -> list[Case]:
        judge = _Fits(self.sigma)
        return [Case(self.inputs(run), (), unchecked=2, judge=judge) for run in range(RUNS)]

    def details(self, link: Link, operation: str, cycles: float) -> dict[str, Any]:
        def call(run: int, *timed: bytes) -> tuple[bytes, ...]:
            return link.call(self.name, operation, [*self.inputs(run), *timed]).outputs

        # The library's own samplers work on whole blocks, so one sample has no time.
        if operation in self.entry["own"]:
            return {"table_bytes": int.from_bytes(call(0)[1], "little")}
        runs = range(min(RUNS, ceil(2 * _BUDGET / max(cycles, 1))))
        samples, tables, times = zip(*(call(run, b"") for run in runs), strict=True)
        return {
            "table_bytes": int.from_bytes(tables[0], "little"),
            "time_follows_sample": follows(words(b"".join(times)), words(b"".join(samples))),
        }
