"""Run the campaign of flips, and write its counts and the defences' cost into their page."""

from collections import Counter

import click
from fault_campaign import campaign, cost
from fault_campaign.flip_flops import CONTROL, LOCKSTEP
from fault_campaign.outcomes import Outcome
from fault_campaign.sampling import fields_by_unit
from generated import ROOT
from marked_block import replace_block, table

PAGE = ROOT / "docs" / "design" / "faults.md"


def _flip_flops() -> list[str]:
    bits = {unit: sum(len(f.bits) for f in fields) for unit, fields in fields_by_unit().items()}
    total, control, lockstep = sum(bits.values()), bits[CONTROL], bits[LOCKSTEP]
    return [
        f"That leaves {total:,} flip-flops: {control:,} in the control, {lockstep:,} in the "
        f"lockstep, and {total - control - lockstep:,} in the units."
    ]


def _counts(counts: dict[str, Counter[Outcome]]) -> list[str]:
    rows = (
        [title, *(f"{n:,}" for n in (found.total(), *(found[outcome] for outcome in Outcome)))]
        for title, found in (counts | {"All": sum(counts.values(), Counter())}).items()
    )
    return table(["Experiment", "Flips", *(outcome.value for outcome in Outcome)], rows, left=1)


def _cost() -> list[str]:
    rows = (
        [
            whole.name,
            *(f"{n:,}" for n in (bare.cycles, whole.cycles)),
            f"{whole.cycles / bare.cycles - 1:.0%}",
        ]
        for bare, whole in cost.programs()
    )
    luts, flip_flops = cost.lockstep()
    return [
        *table(["Program", "Cycles without checks", "With them", "Added"], rows, left=1),
        "",
        f"Synthesised alone for an ECP5, the lockstep takes {luts:,} LUTs and {flip_flops:,} "
        "flip-flops.",
    ]


@click.command()
@click.option("--seed", default=1, help="Another seed draws other flips.")
def main(seed: int) -> None:
    """It fails if a flip gets past the defences, or if an experiment finds none without them."""
    blocks = {"flip-flops": _flip_flops(), "cost": _cost()}
    defended, bare = campaign.run(seed, defended=True), campaign.run(seed, defended=False)
    blocks |= {"defended": _counts(defended), "undefended": _counts(bare)}
    text = PAGE.read_text()
    for name, lines in blocks.items():
        text = replace_block(text, name, lines)
    PAGE.write_text(text)
    if any(counts[Outcome.BAD] for counts in defended.values()):
        raise click.ClickException("Some flips get past the defences.")
    if blind := [title for title, counts in bare.items() if not counts[Outcome.BAD]]:
        raise click.ClickException(f"No flip is bad even without defences: {', '.join(blind)}.")


if __name__ == "__main__":
    main()
