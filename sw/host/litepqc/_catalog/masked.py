"""Algorithms with masked keys. They keep their names, but have images of their own."""

from litepqc._base.errors import LitePQCError
from litepqc._catalog import engines, manifests
from litepqc._catalog.algorithms import ALGORITHMS, Algorithm
from litepqc._catalog.families import Family

_LEAST_BUFFER = 16 * 1024  # An image takes all the RAM that is left, and starts with this much.


def _masked(plain: Algorithm) -> Algorithm:
    symbol = str(plain.symbol).replace("lpqc_", "lpqc_masked_")
    entry = {**plain.entry, "small": False, "about": plain.entry["masked_about"]}
    service = "masked_kem" if plain.service == "kem" else "masked"
    return Algorithm(plain.name, service, symbol, entry=entry)


_ALL = {item.name: _masked(item) for item in ALGORITHMS if "masked" in item.entry}
MASKED_KEMS = {name: item for name, item in _ALL.items() if item.kind == "kem"}
MASKED = tuple(name for name in _ALL if name not in MASKED_KEMS)
"""The signers."""
MOST_ORDER = int(manifests.sizes()["library"]["most_order"])


def masked(algorithm: Algorithm, order: int) -> Algorithm:
    """The masked form of an algorithm, if it has one of this order."""
    if algorithm.name not in _ALL:
        others = MASKED_KEMS if algorithm.kind == "kem" else MASKED
        raise LitePQCError(f"{algorithm.name} cannot be masked; {', '.join(others)} can")
    if not 1 <= order <= MOST_ORDER:
        raise LitePQCError(f"the masking order is at most {MOST_ORDER}, or 0 for none, not {order}")
    return _ALL[algorithm.name]


def masked_family(algorithm: Algorithm, order: int) -> Family:
    """One image serves every order. A call works in what its key leaves of the buffer."""
    served = (masked(algorithm, order),)
    return Family(
        served, buffer_len=_LEAST_BUFFER, elastic="buffer", engine=engines.default_for(order)
    )
