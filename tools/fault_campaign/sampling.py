"""Which flip-flop is flipped in which cycle. Every choice is uniform, and comes from a seed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from random import Random

from fault_campaign.flip_flops import LOCKSTEP, Field, control_fields
from fault_campaign.timeline import Step
from fault_campaign.trials import Flip


@cache
def fields_by_unit() -> dict[str, list[Field]]:
    found = defaultdict(list)
    for field in control_fields():
        found[field.unit].append(field)
    return dict(found)


def _flip(random: Random, step: Step, field: Field, bit: int) -> Flip:
    return Flip(random.choice(step.cycles[field.unit]), field.name, bit, field.unit)


def every_flip_flop(steps: Sequence[Step], units: Iterable[str], random: Random) -> Iterator[Flip]:
    """Each of these units' flip-flops once, in one of the instructions that its unit works on."""
    for unit in units:
        busy = [step for step in steps if unit in step.cycles]
        for field in fields_by_unit()[unit]:
            yield from (_flip(random, random.choice(busy), field, bit) for bit in field.bits)


def drawn(steps: Sequence[Step], random: Random, *, lockstep: bool) -> Iterator[Flip]:
    """An instruction, one of its units, a field of that, a bit and a cycle, without end.

    Every second instruction is a decisive one.
    """
    decisive = [step for step in steps if step.decisive]
    while True:
        for choices in decisive, steps:
            step = random.choice(choices)
            unit = random.choice([unit for unit in step.cycles if lockstep or unit != LOCKSTEP])
            field = random.choice(fields_by_unit()[unit])
            yield _flip(random, step, field, random.choice(field.bits))
