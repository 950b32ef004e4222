"""The tables of Bos, Costello, Naehrig and Stebila."""

from litepqc._measure.paper_tables.figures import Call, Kernel
from litepqc._measure.paper_tables.table import Cell, Table, cycles_of

_RING = "bcns_2015"
_GIGAHERTZ = 2.7

TABLES = {
    "bos-1": Table(
        "Bos et al. (2015), Table 1",
        "cycles",
        ["BCNS15"],
        {
            "Sample a polynomial of noise": [Cell(Kernel(_RING, "noise"), 1_042_700)],
            "Multiply": [Cell(Kernel(_RING, "product"), 342_800)],
            "Add": [Cell(Kernel(_RING, "add"), 1_660)],
            "Double, cross-round and round": [Cell(Kernel(_RING, "hint"), 23_500 + 5_500)],
            "Reconcile": [Cell(Kernel(_RING, "recover"), 14_400)],
        },
        "The paper's are for its constant-time code on a Core i5-4570R.",
    ),
    "bos-2": Table(
        "Bos et al. (2015), Table 2",
        "cycles",
        ["BCNS15"],
        {
            title: [Cell(Call("BCNS15", operation), cycles_of(milliseconds, _GIGAHERTZ))]
            for title, operation, milliseconds in (
                ("Key generation", "keygen", 0.9),
                ("Bob's key and shared secret", "encaps", 0.9 + 0.5),
                ("Alice's shared secret", "decaps", 0.1),
            )
        },
        "The paper's are its constant-time milliseconds on a Core i5-4570R, at 2.7 GHz.",
    ),
}
