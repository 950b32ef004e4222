"""Tests that must find leakage. If one does not, the others' silence means nothing."""

from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scalib.metrics import MTtest

from litepqc._measure.leakage import plots
from litepqc._measure.leakage.experiments import CARELESS, EXPERIMENTS, PRIME, Experiment
from litepqc._measure.leakage.inputs import FIXED, RANDOM
from litepqc._measure.leakage.target import Target
from litepqc._measure.leakage.tracer import MODELS
from litepqc._measure.leakage.ttest import LEAST_TRACES, FirstOrder, finite, threshold

CORRELATION_TRACES = 2000
REAL_SIZE_TRACES = 100
SECOND_ORDER_TRACES = OVERWRITING_TRACES = 1000


def _masks_off_at_real_size(target: Target) -> dict[str, Any]:
    """It goes through the cycles of one batch, until both models have flagged every channel."""
    batch, shape = target.batch(0, REAL_SIZE_TRACES), (len(target.channels), len(MODELS))
    limit, seen = threshold(target.cycles * prod(shape), batch.count), np.zeros(shape, bool)
    for window in target.windows(batch):
        (test := FirstOrder()).add([window], batch.classes)
        seen |= abs(test.statistic().t).max(axis=0) > limit
        if seen.all():
            break
    silent = [name for name, models in zip(target.channels, seen, strict=True) if not all(models)]
    passed = seen.any(axis=0).all() and not (target.experiment.everywhere and silent)
    return {"masks_off_traces": batch.count if passed else None, "masks_off_silent": silent}


def masks_off(experiment: Experiment, seed: int) -> dict[str, Any]:
    """For the summary: the traces after which both models flag the experiment unmasked.

    They are None if 1% of its goal do not, or leave out a channel that must be flagged.
    """
    target, test = Target(experiment, masks_off=True, seed=seed), FirstOrder()
    if experiment.real_size:
        return _masks_off_at_real_size(target)
    while test.traces < (most := experiment.goal // 100):
        for batch in target.batches(test.traces, min(most, test.traces + LEAST_TRACES)):
            test.add(target.windows(batch), batch.classes)
        if test.statistic().flagged.all():
            return {"masks_off_traces": test.traces}
    return {"masks_off_traces": None}


def _standardised(columns: NDArray[np.integer[Any]]) -> NDArray[Any]:
    centred = columns - columns.mean(axis=0)
    norms = np.linalg.norm(centred, axis=0)
    return np.asarray(centred / np.where(norms == 0, 1, norms), np.float32)


def correlation(masked: bool, seed: int, plot: Path) -> dict[str, Any]:
    """Guess a coefficient of a key's transform from its products with known ones (Gerard, 4.3).

    Each guess predicts the product's Hamming weight, and scores its best Pearson correlation with
    a cycle of the polynomial memory. SCALib's Cpa has no products, so NumPy does this.
    """
    target = Target(EXPERIMENTS["product"], masks_off=not masked, seed=seed)
    key = np.random.default_rng(seed).integers(1, PRIME, target.experiment.n)
    batch = target.batch(0, CORRELATION_TRACES)
    batch.classes[:], batch.fixed = FIXED, key
    batch.known = batch.random.integers(PRIME, size=(batch.count, batch.n))
    traces = target.record(batch)[:, :, target.channels.index("slots"), MODELS.index("value")]
    predicted = np.bitwise_count(np.outer(batch.known[:, 0], np.arange(PRIME)) % PRIME)
    scores = (_standardised(predicted).T @ _standardised(traces[:, traces.std(axis=0) > 0])).max(1)
    plots.draw_correlation(scores, int(key[0]), masked, plot)
    return {
        "traces": batch.count,
        "coefficient": int(key[0]),
        "best_guess": int(scores.argmax()),
        "rank": int((scores >= scores[key[0]]).sum()),
        "correlation": round(float(scores[key[0]]), 3),
    }


def second_order(seed: int) -> dict[str, Any]:
    """SCALib's bivariate test of `refresh` at order 1, on each pair of the bus's samples."""
    target = Target(EXPERIMENTS["refresh"], seed=seed)
    batch = target.batch(0, SECOND_ORDER_TRACES)
    traces = target.record(batch)[:, :, target.channels.index("bus"), MODELS.index("value")]
    traces = np.ascontiguousarray(traces[:, traces[batch.classes == RANDOM].std(axis=0) > 0])
    pairs = np.array(np.triu_indices(traces.shape[1], 1), np.uint32)
    test = MTtest(d=2, pois=pairs)
    test.fit_u(traces, batch.classes)
    return {
        "traces": batch.count,
        "largest_t": round(float(abs(finite(test.get_ttest())).max()), 2),
        "threshold": round(threshold(pairs.shape[1], batch.count), 2),
    }


def overwriting(seed: int) -> dict[str, Any]:
    """The usual cause of a leak under masks: one share takes the place of the other."""
    target, test = Target(CARELESS, seed=seed), FirstOrder()
    batch = target.batch(0, OVERWRITING_TRACES)
    test.add(target.windows(batch), batch.classes)
    statistic = test.statistic()
    return {
        "traces": batch.count,
        "largest_t": round(float(statistic.peaks[MODELS.index("transition")]), 2),
        "threshold": round(statistic.threshold, 2),
    }


def run(folder: Path, seed: int) -> dict[str, Any]:
    return {
        "correlation_unmasked": correlation(False, seed, folder / "correlation-unmasked.png"),
        "correlation_masked": correlation(True, seed, folder / "correlation-masked.png"),
        "second_order": second_order(seed),
        "overwriting": overwriting(seed),
    }


def verdicts(found: dict[str, Any]) -> list[tuple[bool, str]]:
    """For each result of `run`, whether it is as it must be, and a sentence."""

    def guess(title: str, result: dict[str, Any]) -> str:
        return (
            f"Correlation on {result['traces']:,} traces of {title} key ranks the true coefficient "
            f"{result['rank']:,} of {PRIME:,} (r = {result['correlation']})."
        )

    def flagged(title: str, result: dict[str, Any]) -> tuple[bool, str]:
        sentence = "{}, {traces:,} traces give t = {largest_t}, against a threshold of {threshold}."
        return result["largest_t"] > result["threshold"], sentence.format(title, **result)

    plain, masked = found["correlation_unmasked"], found["correlation_masked"]
    return [
        (plain["rank"] == 1, guess("an unmasked", plain)),
        (masked["rank"] != 1, guess("a masked", masked)),
        flagged("In a second-order test of order 1", found["second_order"]),
        flagged("Where one share overwrites the other", found["overwriting"]),
    ]
