"""What the manifests say of algorithms, firmware images and boards. It builds and runs nothing."""

from litepqc._catalog import families
from litepqc._catalog.algorithms import ALGORITHMS, Algorithm, Options, find
from litepqc._catalog.families import Family
from litepqc._catalog.groups import Suite
from litepqc._catalog.masked import masked_family
from litepqc._catalog.sealed import sealed_family
from litepqc._catalog.variants import variant_of

__all__ = ["ALGORITHMS", "Algorithm", "Family", "Options", "family_for", "family_of", "find"]


def family_of(name: str) -> Family:
    """The image that serves an algorithm when no option asks for another."""
    algorithm = find(name)
    if algorithm.kind == "group":
        return Suite(algorithm.name).family
    return next(family for family in families.listed() if algorithm in family.algorithms)


def family_for(name: str, options: Options) -> Family:
    algorithm = find(name)
    if algorithm.kind == "group":
        return Suite.of(algorithm, options).family
    if options.get("sealed"):
        return sealed_family(algorithm)
    if variant_of(algorithm, options).is_small:
        return families.small(family_of(name))
    if options.get("order") and "order" in algorithm.options:
        return masked_family(algorithm, int(options["order"]))
    return family_of(name)
