"""The algorithms that the manifests name."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from litepqc._base.errors import LitePQCError
from litepqc._catalog import manifests
from litepqc._catalog.manifests import SCHEMES, SERVICES, Table

Options = Mapping[str, int | str]
"""The values of `order`, `sealed`, `members` and `variant` that a user gave."""

_ONE_USE = "A private key leaks if it is used twice, so it cannot be stored."


@dataclass(frozen=True)
class Algorithm:
    name: str
    service: str
    """Its entry in sw/manifests/services.toml."""
    symbol: str | None = None
    """Its descriptor in the C library."""
    parts: tuple[tuple[str, str], ...] = ()
    """The members of a descriptor that the firmware puts together, and the symbol of each."""
    entry: Table = field(default_factory=dict, compare=False, repr=False)
    """Its entry in a manifest, with that manifest's other keys as defaults."""

    @property
    def kind(self) -> str:
        return str(self.entry.get("kind", SERVICES[self.service].get("kind", self.service)))

    @property
    def operations(self) -> tuple[str, ...]:
        """The ones that are benchmarked."""
        return tuple(self.entry.get("operations", SERVICES[self.service]["operations"]))

    @property
    def options(self) -> tuple[str, ...]:
        """Those of `order`, `sealed`, `members` and `variant` that it takes."""
        return (*SERVICES[self.service].get("options", ()), *["variant"] * self.has_small_build)

    @property
    def has_small_build(self) -> bool:
        return bool(self.entry.get("small"))

    @property
    def headline(self) -> bool:
        """Whether `litepqc bench` shows it when no algorithm is named."""
        return bool(self.entry.get("headline"))

    @property
    def checker(self) -> str:
        """Where the expected results of its benchmarks come from."""
        return str(self.entry.get("checker", "an independent implementation"))

    @property
    def warning(self) -> str:
        """A known weakness, which `litepqc list` shows."""
        return str(self.entry.get("warning", _ONE_USE if self.one_use else ""))

    @property
    def parameters(self) -> Table:
        """What its model is given."""
        name = self.entry.get("problem", str(self.symbol).removeprefix("lpqc_"))
        given = {**manifests.problem(name), **self.entry.get("parameters", {})}
        wide = manifests.section("gaussians").get(given.get("wide", ""), {})
        return {**given, "tau": wide.get("tau")}

    @property
    def sizes_key(self) -> str:
        return self.name if self.service == "ake" else str(self.symbol)

    @property
    def sizes(self) -> Table:
        """Lengths in bytes, and limits, from the library. Hashes and kernels have none."""
        if "header" in SERVICES[self.service] and self.sizes_key not in manifests.sizes():
            raise LitePQCError(f"{self.name} has not been measured: run `make generate`")
        found: Table = manifests.sizes().get(self.sizes_key, {})
        return found

    @property
    def one_use(self) -> bool:
        """Whether decapsulating twice can leak a secret key."""
        return bool(self.sizes.get("one_use"))

    @property
    def variants(self) -> dict[str, "Algorithm"]:
        """Other descriptors that go by its name."""
        return {
            name: replace(self, symbol=entry["symbol"], entry={**self.entry, **entry})
            for name, entry in self.entry.get("variants", {}).items()
        }


def _symbol(name: str) -> str:
    entry = manifests.section("algorithms")[name]
    return str(entry.get("symbol", "lpqc_" + re.sub(r"\W", "_", name.lower())))


def _named_by(manifest: Table) -> Iterator[Algorithm]:
    for name, own in manifest["algorithms"].items():
        entry, symbol = {**manifest, **own}, _symbol(name)
        parts = [(member, _symbol(part)) for member, part in entry.get("parts", {}).items()]
        if entry["service"] == "ake":
            parts.insert(0, ("protocol", symbol))
        yield Algorithm(name, entry["service"], symbol or None, tuple(parts), entry)


ALGORITHMS = tuple(
    sorted(
        (algorithm for manifest in SCHEMES.values() for algorithm in _named_by(manifest)),
        key=lambda algorithm: list(SERVICES).index(algorithm.service),
    )
)


def find(name: str) -> Algorithm:
    """The algorithm with this name, in any letter case."""
    by_name = {algorithm.name.casefold(): algorithm for algorithm in ALGORITHMS}
    if found := by_name.get(name.casefold()):
        return found
    close = " or ".join(by_name[key].name for key in get_close_matches(name.casefold(), by_name))
    hint = f"did you mean {close}?" if close else "`litepqc list` shows them all"
    raise LitePQCError(f"no algorithm is named {name!r}; {hint}")
