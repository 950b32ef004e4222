"""How often the attack succeeds, by the number of traces: the thesis's Figures 4.2 and 4.3."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from litepqc._base.progress import progress
from litepqc._measure.kalyna import attack, traces
from litepqc._measure.kalyna.traces import Traces
from litepqc_models import kalyna_model
from litepqc_models.kalyna_model import Blocks

NOISES = (15, 30)
"""The standard deviations of the noise that is added to each sample, in changed bits."""
COUNTS = (25, 50, 100, 150, 200, 250, 350, 500)
ATTACKS = 25
THESIS_TRACES, THESIS_SUCCESS = 250, 0.96
_MORE_TRACES = 25


@dataclass(frozen=True)
class Outcome:
    noise: int
    counts: list[int]
    boxes: NDArray[np.float64]
    """By count and S-box, the share of the first round key's bytes that were found."""
    whole: NDArray[np.float64]
    """By count, the share of the attacks that found every round key."""
    needed: int | None
    """With how many traces Algorithm 20 had every round key, as it added more."""


def run(recorded: int, seed: int = 0, attacks: int = ATTACKS) -> list[Outcome]:
    """Each attack takes a random subset of the same traces, as in the thesis."""
    random = np.random.default_rng(seed)
    keys = kalyna_model.round_keys(random.bytes(16))
    clean = traces.record(keys, random.integers(256, size=(recorded, 16), dtype=np.uint8))
    counts = [count for count in COUNTS if count <= recorded]
    outcomes = []
    with progress("Attacking", len(NOISES) * len(counts) * attacks) as advance:
        for noise in NOISES:
            added = noise * random.standard_normal(clean.power.shape, np.float32)
            noisy = clean._replace(power=clean.power + added)
            boxes, whole = np.zeros((len(counts), 4)), np.zeros(len(counts))
            for row, count in enumerate(counts):
                for _ in range(attacks):
                    chosen = noisy.pick(random.choice(recorded, count, replace=False))
                    first = attack.first_key(chosen)
                    boxes[row] += (first == keys[0]).reshape(4, 4).mean(axis=0)
                    whole[row] += _are(keys, attack.round_keys(chosen, first))
                    advance(f"{count} traces")
            needed = _traces_needed(noisy, keys)
            outcomes.append(Outcome(noise, counts, boxes / attacks, whole / attacks, needed))
    return outcomes


def _are(keys: Blocks, found: Blocks | None) -> bool:
    return found is not None and np.array_equal(found, keys)


def _traces_needed(noisy: Traces, keys: Blocks) -> int | None:
    """The attack itself decides when to stop. Only then is it compared with the key."""
    for count in range(_MORE_TRACES, len(noisy.power) + 1, _MORE_TRACES):
        some = noisy.pick(slice(count))
        if (found := attack.round_keys(some, attack.first_key(some))) is not None:
            return count if _are(keys, found) else None
    return None


def layout(outcomes: list[Outcome]) -> tuple[list[str], list[list[str]]]:
    counts = outcomes[0].counts
    lines = [
        [f"Noise {each.noise}", title, *(f"{share:.0%}" for share in shares)]
        for each in outcomes
        for title, shares in (("A byte of K0", each.boxes.mean(axis=1)), ("All keys", each.whole))
    ]
    thesis = (f"{THESIS_SUCCESS:.0%}" if count == THESIS_TRACES else "" for count in counts)
    header = ["Traces", "Found", *map(str, counts)]
    return header, [*lines, ["The thesis", "All keys", *thesis]]


def verdicts(outcomes: list[Outcome]) -> list[str]:
    return [
        f"With noise {each.noise}, all 11 round keys were recovered from {each.needed} traces."
        if each.needed
        else f"With noise {each.noise}, the round keys were not recovered."
        for each in outcomes
    ]


def draw(outcomes: list[Outcome], path: Path) -> None:
    figure = Figure(figsize=(10, 4), layout="tight")
    first, whole = figure.subplots(1, 2, sharey=True)
    for each, style in zip(outcomes, ("-", "--"), strict=True):
        for box, shares in enumerate(each.boxes.T):
            label = f"S-box {box}, noise {each.noise}"
            first.plot(each.counts, 100 * shares, style, color=f"C{box}", label=label)
        whole.plot(each.counts, 100 * each.whole, f"{style}o", label=f"Noise {each.noise}")
    whole.plot(THESIS_TRACES, 100 * THESIS_SUCCESS, "kx", label="The thesis, on an ATmega328")
    first.set(title="A byte of the first round key", ylabel="Success, %")
    whole.set(title="All 11 round keys")
    for axes in first, whole:
        axes.set_xlabel("Traces")
        axes.legend(frameon=False, fontsize="small")
    figure.suptitle("Correlation analysis of Kalyna-128/128, on simulated traces")
    figure.savefig(path, dpi=100)
