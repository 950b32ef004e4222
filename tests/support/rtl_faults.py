"""Planting faults in a copy of the RTL."""

from typing import NamedTuple

from litepqc._base import paths

SWITCH = "LITEPQC_PLANTED_FAULT"


class Fault(NamedTuple):
    """In litepqc_UNIT.sv, `wrong` stands for the expression that `place` has between backticks."""

    unit: str
    place: str
    wrong: str

    def __str__(self):
        return f"{self.unit}: {self.place.split('`')[1]} -> {self.wrong}"


def edited(folder, edits):
    """The RTL's sources, after each edit of a unit, a text and its replacement."""
    texts = {path.name: path.read_text() for path in paths.rtl_sources()}
    for unit, right, wrong in edits:
        name = f"litepqc_{unit}.sv"
        assert texts[name].count(right) == 1, f"{name} has changed at {right}: plant another fault"
        texts[name] = texts[name].replace(right, wrong)
    for name, text in texts.items():
        (folder / name).write_text(text)
    return [folder / name for name in texts]


def planted(folder, unit, right, wrong):
    return edited(folder, [(unit, right, wrong)])


def switched(folder, faults):
    """One build for all `faults`. The environment's SWITCH says at power-up which acts."""
    number = rf'int fault = $c32("atoi(getenv(\"{SWITCH}\"))");'
    edits = [("pkg", "endpackage", f"{number}\nendpackage")]
    for i, (unit, place, wrong) in enumerate(faults):
        before, right, after = place.split("`")
        either = f"(litepqc_pkg::fault == {i} ? ({wrong}) : ({right}))"
        edits.append((unit, before + right + after, before + either + after))
    return edited(folder, edits)
