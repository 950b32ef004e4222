"""Trading speed for RAM or for the size of a secret key: the values of `bench --variant`."""

from typing import NamedTuple

from litepqc._base.errors import LitePQCError
from litepqc._catalog.algorithms import Algorithm, Options

VARIANTS = ("speed", "small", "seed", "small-seed")


class Variant(NamedTuple):
    is_small: bool = False
    from_seed: bool = False


def variant_of(algorithm: Algorithm, options: Options) -> Variant:
    variant = str(options.get("variant", "speed")).lower()
    if not algorithm.has_small_build or variant == "speed":
        return Variant()
    known = [name for name in VARIANTS if not (algorithm.one_use and "seed" in name)]
    if variant not in known:
        raise LitePQCError(
            f"{algorithm.name} has no variant {variant!r}; it has {', '.join(known)}"
        )
    if options.get("sealed"):
        raise LitePQCError(f"sealed {algorithm.name} has no variant {variant!r}")
    if options.get("order"):
        raise LitePQCError(f"masked {algorithm.name} has no variant {variant!r}")
    return Variant("small" in variant, "seed" in variant)
