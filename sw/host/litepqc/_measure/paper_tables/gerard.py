"""The tables of Gerard's thesis. papers.py has Table 5.2."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from litepqc._measure.kernels.subjects import GADGETS
from litepqc._measure.paper_tables.figures import Call, Figure, Kernel, RandomWords, Within
from litepqc._measure.paper_tables.table import Cell, Table

# In the names of functions. As in the thesis, reversing the order is no part of multiplying.
HASHING = "keccak|sponge|_lanes$|^absorb$|^squeeze$"
MULTIPLYING = "ntt$|transform|prepare$|mac$|dot$"

_KEMS = (
    *("NewHope512-CCA", "NewHope1024-CCA"),
    *(f"NewHope-Compact{n}" for n in (512, 768, 1024)),
    *(f"ML-KEM-{n}" for n in (512, 768, 1024)),
)
_OPERATIONS = {"Keygen": "keygen", "Encaps": "encaps", "Decaps": "decaps"}
_ORDERS = {f"Order {order}": order for order in range(1, 6)}
_GADGETS = {
    "RG": "masked-uniform",
    "MaskedRound": "round",
    "MaskedWR": "check-rounding",
    "MaskedRS": "check-norm",
    "SecAdd": "masked-add",
    "SecAnd": "and",
    "Arithmetic to Boolean": "to-boolean",
    "Boolean to arithmetic": "to-arithmetic",
}
_ON_A_BOARD = "The thesis's are from a Cortex-M4 board, with Kyber of 2019 where we have ML-KEM."
_ON_A_LAPTOP = "The thesis's are medians on a Core i7-6700HQ, with masks from xoshiro128**."


def _table(
    number: str,
    unit: str,
    figure: Callable[[str, Any], Figure],
    columns: Mapping[str, Any],
    published: Mapping[str, Sequence[float]],
    note: str = _ON_A_BOARD,
    target: str = "m4",
    only_there: bool = False,
) -> Table:
    lines = {
        line: [Cell(figure(line, at), n) for at, n in zip(columns.values(), numbers, strict=True)]
        for line, numbers in published.items()
    }
    source = f"Gerard's thesis (2020), Table {number}"
    return Table(source, unit, list(columns), lines, note, (target,), only_there)


def _of_kems(*lines: Sequence[float], unit: int = 1) -> dict[str, list[float]]:
    return {kem: [unit * n for n in line] for kem, line in zip(_KEMS, lines, strict=True)}


def _signing(name: str, order: int) -> Call:
    return Call(name, "sign", order=order)


TABLES = {
    "gerard-3.7": _table(
        "3.7",
        "cycles",
        lambda kem, how: Call(kem, how[0], variant=how[1]),
        {title: (operation, "") for title, operation in _OPERATIONS.items()}
        | {"Keygen, small": ("keygen", "small"), "Decaps from a seed": ("decaps", "seed")},
        _of_kems(
            (561, 865, 820, 578, 968),
            (1117, 1687, 1612, 1157, 1918),
            (335, 531, 484, 349, 526),
            (501, 782, 717, 524, 786),
            (658, 1022, 940, 686, 1030),
            (452, 586, 542, 461, 579),
            (860, 1031, 967, 872, 1021),
            (1394, 1603, 1522, 1410, 1595),
            unit=1000,
        ),
        only_there=True,
    ),
    "gerard-3.8": _table(
        "3.8",
        "bytes",
        lambda kem, operation: Call(kem, operation, variant="small", ram=True),
        _OPERATIONS,
        _of_kems(
            (2056, 2864, 2880),
            (3072, 4904, 4920),
            (2160, 2984, 2984),
            (2600, 3936, 3936),
            (3176, 5024, 5024),
            (2392, 2344, 2360),
            (3240, 2856, 2864),
            (3776, 3744, 3760),
        ),
        f"{_ON_A_BOARD} Ours are the stack and the workspace of the small build.",
        only_there=True,
    ),
    "gerard-3.9": _table(
        "3.9",
        "percent",
        lambda kem, operation: Within(kem, operation, functions=HASHING, percent=True),
        _OPERATIONS,
        _of_kems(
            (75, 80, 72),
            (73, 78, 71),
            (75, 78, 67),
            (72, 77, 66),
            (73, 77, 66),
            (76, 80, 69),
            (77, 80, 72),
            (78, 80, 73),
        ),
        only_there=True,
    ),
    "gerard-3.10": _table(
        "3.10",
        "cycles",
        Kernel,
        {"NTT": "ntt", "Inverse NTT": "intt", "Product of transforms": "multiply"},
        {
            "newhope_512": (28_662, 22_836, 4_736),
            "newhope_1024": (63_387, 49_880, 9_396),
            "compact_512": (12_799, 13_052, 7_052),
            "compact_768": (19_647, 21_226, 12_749),
            "compact_1024": (25_536, 26_039, 18_510),
            "ml_kem": (6_847, 6_975, 2_317),
        },
    ),
    "gerard-3.11": _table(
        "3.11",
        "cycles",
        lambda kem, operation: Within(kem, operation, functions=MULTIPLYING),
        _OPERATIONS,
        _of_kems(
            (84_896, 89_632, 117_204),
            (186_050, 195_446, 254_722),
            (45_702, 52_754, 72_858),
            (73_269, 86_018, 119_993),
            (95_621, 114_131, 158_680),
            (50_606, 48_521, 73_824),
            (82_860, 76_245, 110_712),
            (119_748, 108_603, 152_234),
        ),
        only_there=True,
    ),
    "gerard-4.3": _table(
        "4.3",
        "cycles a coefficient",
        lambda gadget, order: Kernel(GADGETS, _GADGETS[gadget], order, items=512),
        _ORDERS,
        {
            "RG": (98, 410, 840, 1328, 2416),
            "MaskedRound": (164, 1400, 2454, 4314, 6142),
            "MaskedWR": (280, 2080, 3914, 6432, 9034),
            "MaskedRS": (178, 1440, 2496, 4432, 6254),
            "SecAdd": (44, 294, 592, 870, 1192),
            "SecAnd": (20, 28, 44, 70, 96),
            "Arithmetic to Boolean": (96, 786, 1152, 3148, 3500),
            "Boolean to arithmetic": (20, 42, 108, 288, 884),
        },
        _ON_A_LAPTOP,
        "host",
    ),
    "gerard-4.4": _table(
        "4.4",
        "cycles",
        _signing,
        {"Unmasked": 0, **_ORDERS},
        {"qTESLA-I-pot": (671_169, 2_504_204, 13_878_830, 24_582_943, 39_967_191, 59_551_027)},
        _ON_A_LAPTOP,
        "host",
    ),
    "gerard-4.5": _table(
        "4.5",
        "cycles",
        _signing,
        {"Unmasked": 0, **_ORDERS},
        {"qTESLA-III-pot": (1_318_868, 4_138_907, 21_932_379, 33_520_922, 59_668_280, 83_289_124)},
        _ON_A_LAPTOP,
        "host",
    ),
    "gerard-4.6": _table(
        "4.6",
        "cycles",
        _signing,
        {"Unmasked": 0, "Order 1": 1},
        {"qTESLA-I-pot": (11_304_025, 23_519_583)},
        "The thesis's are medians of its reference C on a Cortex-M4 board.",
    ),
    "gerard-4.7": _table(
        "4.7",
        "random words",
        lambda name, order: RandomWords(name, "sign", order=order),
        _ORDERS,
        {
            "qTESLA-I-pot": (85_810, 1_383_459, 2_761_525, 4_923_709, 7_638_422),
            "qTESLA-III-pot": (115_392, 1_826_545, 3_721_800, 6_482_130, 10_005_714),
        },
        "A word has 32 bits, and the count is the mean for one signature.",
        "host",
        only_there=True,
    ),
}
