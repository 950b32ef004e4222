"""The tables of Kristiansen's thesis."""

from litepqc._measure.paper_tables.figures import Kernel
from litepqc._measure.paper_tables.table import Cell, Table

_RING = "gake_thesis"
_UNIFORM = Cell(Kernel(_RING, "uniform-element"), 149_372)
_NOISE = Cell(Kernel(_RING, "noise"), 307_745)
_WIDE_NOISE = Cell(Kernel(_RING, "wide-noise"), 6_012_056)
_NTT = Cell(Kernel("crt_1024", "ntt"), 98_407)
_INTT = Cell(Kernel("crt_1024", "intt"), 117_253)
_PRODUCT = Cell(Kernel(_RING, "product"), 327_635)
_HINT = Cell(Kernel(_RING, "peikert-hint"), 67_753)
_RECOVER = Cell(Kernel(_RING, "peikert-recover"), 23_152)

_OWN = "The thesis's own are from a Core i7-7700K."
_QUOTED = f"{_OWN} It quotes the others from their authors."


def _table(number: str, lines: dict[str, Cell], note: str = _QUOTED) -> Table:
    cells = {title: [cell] for title, cell in lines.items()}
    return Table(
        f"Kristiansen's thesis (2020), Table {number}", "cycles", ["One step"], cells, note
    )


TABLES = {
    "kristiansen-4.1": _table(
        "4.1",
        {
            "Uniform polynomial": _UNIFORM,
            "Noise, sigma 2": _NOISE,
            "Noise, sigma 94371960": _WIDE_NOISE,
            "NTT, ours for one prime": _NTT,
            "Inverse NTT, ours for one prime": _INTT,
            "Product": _PRODUCT,
            "RecMsg": _HINT,
            "RecKey": _RECOVER,
        },
        _OWN,
    ),
    "kristiansen-5.1": _table(
        "5.1",
        {
            "BCNS15, product": Cell(Kernel("bcns_2015", "product"), 342_800),
            "Kyber, NTT (theirs AVX2)": Cell(Kernel("ml_kem", "ntt"), 320),
            "Kyber, inverse NTT (theirs AVX2)": Cell(Kernel("ml_kem", "intt"), 290),
            "NewHope512, NTT": Cell(Kernel("newhope_512", "ntt"), 21_772),
            "NewHope512, inverse NTT": Cell(Kernel("newhope_512", "intt"), 23_384),
            "The thesis, NTT": _NTT,
            "The thesis, inverse NTT": _INTT,
            "The thesis, product": _PRODUCT,
        },
    ),
    "kristiansen-5.2": _table(
        "5.2",
        {
            "BCNS15, RecMsg": Cell(Kernel("bcns_2015", "hint"), 23_500),
            "The thesis, RecMsg": _HINT,
            "BCNS15, RecKey": Cell(Kernel("bcns_2015", "recover"), 14_400),
            "The thesis, RecKey": _RECOVER,
        },
    ),
    "kristiansen-5.3": _table(
        "5.3",
        {
            "BCNS15": Cell(Kernel("bcns_2015", "noise"), 1_042_700),
            "Kyber-512 (theirs AVX2)": Cell(Kernel("ml_kem", "binomial", 2), 20_004),
            "NewHope512": Cell(Kernel("newhope_512", "binomial", 8), 56_236),
            "The thesis, sigma 2": _NOISE,
            "The thesis, sigma 94371960": _WIDE_NOISE,
        },
    ),
    "kristiansen-5.4": _table(
        "5.4",
        {"NewHope512": Cell(Kernel("newhope_512", "uniform"), 10_804), "The thesis": _UNIFORM},
    ),
}
