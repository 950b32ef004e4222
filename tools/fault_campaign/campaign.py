"""How many flips each experiment gets, and the counts of their outcomes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random

import click

from fault_campaign.experiments import EXPERIMENTS
from fault_campaign.flip_flops import CONTROL, LOCKSTEP, UNITS
from fault_campaign.outcomes import Outcome
from fault_campaign.sampling import drawn, every_flip_flop
from fault_campaign.trials import Flip, Trials
from litepqc._base.progress import progress

# The flips that are drawn with the defences, and without.
DRAWS = {
    "Signing": (4000, 500),
    "Changed ciphertext": (3000, 1000),
    "Valid ciphertext": (2000, 1000),
    "Changed message": (1500, 1500),
    "z too large": (1500, 1500),
    "Wrong tag": (2000, 2000),
}
# Besides, each flip-flop is flipped once, in a short call that keeps its unit busy.
_ONLY_IN_ML_DSA = {
    "ball": "Changed message",
    "hint unpacker": "Changed message",
    "hint packer": "Signing",
}
HOMES = dict.fromkeys(UNITS, "Changed ciphertext") | _ONLY_IN_ML_DSA
HOMES |= dict.fromkeys((CONTROL, LOCKSTEP), "Wrong tag")


def flips(title: str, trials: Trials, seed: int, *, defended: bool) -> Iterator[Flip]:
    random = Random(f"{title} {seed}")
    draws = DRAWS[title][0 if defended else 1]
    yield from islice(drawn(trials.steps, random, lockstep=defended), draws)
    if defended:
        units = (unit for unit, home in HOMES.items() if home == title)
        yield from every_flip_flop(trials.steps, units, random)


def counted(trials: Trials, chosen: Iterable[Flip], *, names_bad: bool) -> Counter[Outcome]:
    counts = Counter[Outcome]()
    for flip in chosen:
        counts[outcome := trials.outcome(flip)] += 1
        if names_bad and outcome is Outcome.BAD:
            click.echo(f"Bad: {trials.describe(flip)}", err=True)
    return counts


def run(seed: int, *, defended: bool) -> dict[str, Counter[Outcome]]:
    counts = {}
    for title, experiment in EXPERIMENTS.items():
        with progress(f"{title}, {'with' if defended else 'without'} the defences"):
            trials = Trials(experiment(), defended=defended)
            chosen = flips(title, trials, seed, defended=defended)
            counts[title] = counted(trials, chosen, names_bad=defended)
    return counts
