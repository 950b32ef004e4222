"""The tables of Khan's report."""

from collections.abc import Mapping, Sequence

from litepqc._measure.paper_tables.figures import KhanStep
from litepqc._measure.paper_tables.table import Cell, Table
from litepqc_models.khan_model import STEPS

_COLUMNS: dict[str, tuple[str, ...]] = {
    "M": STEPS[:1],
    "Alice0": STEPS[1:2],
    "Bob": STEPS[2:3],
    "Alice1": STEPS[3:],
}
_COLUMNS["Total"] = STEPS


def _table(number: int, language: str, milliseconds: Mapping[int, Sequence[float]]) -> Table:
    lines = {
        f"n = {n}": [
            Cell(KhanStep(n, steps, language == "Python"), time)
            for steps, time in zip(_COLUMNS.values(), times, strict=True)
        ]
        for n, times in milliseconds.items()
    }
    return Table(
        f"Khan's report (2018), Table {number}",
        "milliseconds",
        list(_COLUMNS),
        lines,
        f"Both are in {language}. The report's key has n bits, and ours has 256.",
        targets=("host",),
        only_there=True,
        decimals=2,
    )


TABLES = {
    "khan-13": _table(
        13,
        "C",
        {
            312: (1.3, 8.18, 0.46, 0.32, 10.38),
            468: (2.94, 18.53, 1.09, 0.79, 23.46),
            512: (7.25, 22.36, 1.34, 1.01, 30.50),
            684: (6.83, 40.60, 2.36, 1.93, 51.95),
            752: (8.48, 47.73, 3.38, 3.65, 63.40),
            819: (9.91, 57.40, 3.44, 3.21, 74.12),
            945: (14.09, 76.97, 6.37, 5.78, 103.41),
            1005: (16.34, 85.87, 5.39, 5.02, 112.81),
            1128: (20.06, 107.87, 7.79, 7.98, 143.72),
        },
    ),
    "khan-14": _table(
        14,
        "Python",
        {
            312: (0.82, 10.71, 0.36, 0.42, 14.27),
            468: (1.79, 23.71, 0.74, 0.76, 31.26),
            512: (2.07, 28.53, 1.17, 0.84, 38.90),
            684: (3.72, 50.31, 1.53, 1.98, 76.01),
            752: (4.47, 61.48, 1.69, 3.01, 101.60),
            819: (5.29, 72.82, 3.60, 3.26, 132.00),
            945: (7.02, 96.96, 4.71, 5.69, 188.694),
            1005: (7.94, 108.61, 5.34, 5.09, 256.25),
            1128: (10.04, 137.84, 8.73, 8.37, 331.21),
        },
    ),
}
