"""Signatures with masked keys. They keep their algorithms' names, but have images of their own."""

from litepqc._base.errors import LitePQCError
from litepqc._catalog import engines, manifests
from litepqc._catalog.algorithms import ALGORITHMS, Algorithm
from litepqc._catalog.families import Family


def _signer(plain: Algorithm) -> Algorithm:
    operations = ["keygen", "sign"] if plain.entry["masked"].get("keygen") else ["sign"]
    symbol = str(plain.symbol).replace("lpqc_", "lpqc_masked_")
    about = plain.entry["masked_about"]
    entry = {**plain.entry, "operations": operations, "small": False, "about": about}
    return Algorithm(plain.name, "masked", symbol, entry=entry)


def _kem(plain: Algorithm) -> Algorithm:
    symbol = str(plain.symbol).replace("lpqc_", "lpqc_masked_")
    entry = {**plain.entry, "small": False, "about": plain.entry["masked_about"]}
    return Algorithm(plain.name, "masked_kem", symbol, entry=entry)


_MASKABLE = [item for item in ALGORITHMS if "masked" in item.entry]
_SIGNERS = {item.name: _signer(item) for item in _MASKABLE if item.service == "sig"}
MASKED = tuple(_SIGNERS)
MASKED_KEMS = {item.name: _kem(item) for item in _MASKABLE if item.service == "kem"}
MOST_ORDER = int(manifests.sizes()["library"]["most_order"])


def masked(algorithm: Algorithm, order: int) -> Algorithm:
    """The masked signer of an algorithm, if it has one of this order."""
    if algorithm.name not in MASKED:
        raise LitePQCError(f"{algorithm.name} cannot be masked; {', '.join(MASKED)} can")
    if not 1 <= order <= MOST_ORDER:
        raise LitePQCError(f"the masking order is at most {MOST_ORDER}, or 0 for none, not {order}")
    return _SIGNERS[algorithm.name]


def masked_family(algorithm: Algorithm, order: int) -> Family:
    """One image serves every order. A call works in what its key leaves of the buffer."""
    served = (masked(algorithm, order),)
    return Family(served, elastic="buffer", engine=engines.default_for(order))
