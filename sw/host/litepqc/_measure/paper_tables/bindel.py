"""The times in the tables of Bindel, Buchmann and Riess. papers.py has the sizes."""

from collections.abc import Callable, Mapping, Sequence

from litepqc._measure.paper_tables.figures import Call, Figure, Kernel
from litepqc._measure.paper_tables.table import Cell, Table, cycles_of

_GIGAHERTZ = 3.6
_NOTE = "The paper's are its milliseconds on a Core i7-4790, at 3.6 GHz."
_NEWHOPE_RINGS = {"NewHope-106": "newhope_512", "NewHope-229": "newhope_1024"}
# The random bytes that reconciliation takes.
_COINS = {
    "DXL-76": 64, "BCNS-91": 128, "NewHope-106": 16, "LPR-100": 64,
    "DXL-150": 128, "BCNS-180": 256, "NewHope-229": 32, "LPR-192": 128,
}  # fmt: skip


def _kernel(name: str, kernel: str) -> Kernel:
    ring = _NEWHOPE_RINGS.get(name, "_".join(name.lower().split("-")[-2:]))
    return Kernel(ring, kernel, _COINS[name] if kernel == "coins" else 0)


def _call(name: str, what: str) -> Call:
    is_role = what in ("initiator", "responder")
    return Call(name, "member", what) if is_role else Call(name, what)


def _table(
    number: int,
    figure: Callable[[str, str], Figure],
    columns: Mapping[str, str],
    milliseconds: Mapping[str, Sequence[float | None]],
    targets: Sequence[str] = ("host", "soc"),
) -> Table:
    lines = {
        name: [
            Cell(figure(name, what), cycles_of(time, _GIGAHERTZ)) if time else None
            for what, time in zip(columns.values(), times, strict=True)
        ]
        for name, times in milliseconds.items()
    }
    source = f"Bindel et al. (2017), Table {number}"
    return Table(source, "cycles", list(columns), lines, _NOTE, targets)


TABLES = {
    "bindel-3": _table(
        3,
        _kernel,
        {"Noise": "noise", "Double": "double", "Multiply": "product", "Add": "add"},
        {
            "DXL-76": (0.086, 0.030, 0.870, 0.017),
            "BCNS-91": (0.086, 0.032, 0.875, 0.021),
            "LPR-100": (0.086, 0.033, 0.876, 0.020),
            "NewHope-106": (0.007, None, 0.869, 0.017),
            "DXL-150": (0.158, 0.058, 1.811, 0.034),
            "BCNS-180": (0.159, 0.062, 1.809, 0.042),
            "LPR-192": (0.159, 0.064, 1.809, 0.039),
            "NewHope-229": (0.010, None, 1.812, 0.034),
        },
    ),
    # Our hint gives the key too. So the paper's time for that key is added to its helper's: the
    # rounding for BCNS, and the reconciliation for DXL and NewHope.
    "bindel-4": _table(
        4,
        _kernel,
        {"Hint and key": "hint", "Key from a hint": "recover"},
        {
            "DXL-76": (0.025 + 0.036, 0.036),
            "BCNS-91": (0.020 + 0.016, 0.020),
            "NewHope-106": (0.142 + 0.010, 0.010),
            "LPR-100": (0.024, 0.070),
            "DXL-150": (0.050 + 0.053, 0.053),
            "BCNS-180": (0.040 + 0.032, 0.040),
            "NewHope-229": (0.283 + 0.020, 0.020),
            "LPR-192": (0.048, 0.141),
        },
    ),
    "bindel-5": _table(
        5,
        _kernel,
        {"Coins": "coins"},
        {
            "DXL-76": (0.022,),
            "BCNS-91": (0.026,),
            "NewHope-106": (0.001,),
            "LPR-100": (0.023,),
            "DXL-150": (0.044,),
            "BCNS-180": (0.051,),
            "NewHope-229": (0.002,),
            "LPR-192": (0.045,),
        },
    ),
    "bindel-6": Table(
        "Bindel et al. (2017), Table 6",
        "cycles",
        ["Sign", "Verify"],
        {
            name: [
                Cell(Call(name, operation), cycles_of(time, 3.4))
                for operation, time in zip(("sign", "verify"), times, strict=True)
            ]
            for name, times in {"BLISS-I": (0.124, 0.030), "BLISS-IV": (0.375, 0.032)}.items()
        },
        "The paper quotes the milliseconds of BLISS's authors, at 3.4 GHz.",
        ("host",),
    ),
    "bindel-7-times": _table(
        7,
        _call,
        {"Keygen": "keygen", "Encaps": "encaps", "Decaps": "decaps"},
        {
            "DXL-76": (1.089, 2.176, 1.039),
            "BCNS-91": (1.063, 2.258, 0.928),
            "NewHope-106": (0.09, 1.948, 0.890),
            "LPR-100": (1.065, 2.101, 0.995),
            "DXL-150": (2.219, 4.427, 2.114),
            "BCNS-180": (2.161, 4.411, 1.914),
            "NewHope-229": (1.866, 4.028, 1.837),
            "LPR-192": (2.163, 4.280, 2.047),
        },
        ("host",),
    ),
    "bindel-8": _table(
        8,
        _kernel,
        {
            "Noise": "noise",
            "Wide noise": "wide-noise",
            "Double": "double",
            "Multiply": "product",
            "Add": "add",
            "Cha": "ding-hint",
            "Mod2": "ding-recover",
        },
        {
            "2-ZZDSD-100": (0.157, 0.279, 0.060, 2.380, 0.033, 0.031, 0.033),
            "1-ZZDSD-81": (0.083, 0.139, 0.030, 0.869, 0.017, 0.020, 0.038),
            "2-ZZDSD-210": (0.305, 0.726, 0.117, 5.147, 0.066, 0.061, 0.066),
            "1-ZZDSD-160": (0.157, 0.283, 0.059, 1.814, 0.034, 0.039, 0.077),
        },
    ),
    "bindel-9-times": _table(
        9,
        _call,
        {"Keygen": "keygen", "Receiver": "responder", "Sender": "initiator"},
        {
            "FSXY-106": (0.09, 4.999, 4.031),
            "2-ZZDSD-100": (2.782, 29.296, 29.268),
            "1-ZZDSD-81": (1.084, 2.830, 9.280),
            "Peikert-106-BLISS": (None, 2.133, 1.165),
            "FSXY-229": (1.866, 10.167, 9.843),
            "2-ZZDSD-210": (5.904, 41.104, 41.047),
            "1-ZZDSD-160": (2.221, 5.882, 19.289),
            "Peikert-192-BLISS": (None, 4.467, 4.143),
        },
        ("host",),
    ),
}
