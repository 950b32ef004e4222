"""What the kernels can run on, and the firmware image for each."""

import math
from dataclasses import dataclass
from functools import cache

from litepqc import _catalog
from litepqc._base import paths
from litepqc._base.errors import LitePQCError
from litepqc._build.cache import digest, product
from litepqc._catalog import Algorithm, Family, manifests
from litepqc._catalog.families import KIB
from litepqc._catalog.manifests import Table

FOLDER = paths.FIRMWARE / "kernels"
SERVER = Algorithm("kernels", "kernel")
GADGETS, PLAIN_LWE = "gadgets", "plain-lwe"
"""The subjects that are not rings."""

_LEAST_GAUSSIAN_Q = 1 << 14


def rings() -> dict[str, Table]:
    """Every ring and modulus of the manifests in which one can multiply."""
    with_transform = {
        name: entry for name, entry in manifests.section("rings").items() if not entry.get("plain")
    }
    return with_transform | manifests.section("moduli")


@dataclass(frozen=True)
class Subject:
    """A ring, with the noise and the reconciliation of the first scheme that is built on it."""

    name: str
    entry: Table
    exchange: Algorithm | None = None
    noise: str | None = None
    wide_noise: str | None = None

    @property
    def n(self) -> int:
        return int(self.entry["n"])

    @property
    def primes(self) -> tuple[int, ...]:
        """If it is a chain. The ring's kernels then work modulo the first."""
        return tuple(self.entry.get("primes", ()))

    @property
    def q(self) -> int:
        return int(self.entry.get("q", math.prod(self.primes)))

    @property
    def has_transform(self) -> bool:
        return self.name in manifests.section("rings")

    @property
    def has_elements(self) -> bool:
        """Whether math/rq.h computes in it."""
        return not self.has_transform or bool(self.entry.get("modulus"))

    @property
    def kernels(self) -> list[str]:
        """Those that take no number."""
        offered = {
            "ntt intt prepare multiply uniform": self.has_transform,
            "product add double uniform-element": self.has_elements,
            "noise": self.exchange or self.noise,
            "wide-noise": self.wide_noise,
            "hint recover": self.exchange,
            "peikert-hint peikert-recover ding-hint ding-recover": (
                self.has_elements and self.q >= _LEAST_GAUSSIAN_Q
            ),
        }
        return [name for names, has in offered.items() if has for name in names.split()]


@cache
def subject(name: str) -> Subject:
    if name not in rings():
        raise LitePQCError(f"no ring is named {name!r}; there are {', '.join(sorted(rings()))}")
    plain = Subject(name, rings()[name])
    users = [
        user
        for listed in _catalog.ALGORITHMS
        for user in (listed, *listed.variants.values())
        if plain.has_elements and _is_built_on(user, plain)
    ]
    if exchanges := [user for user in users if user.entry.get("model") == "exchange_model"]:
        return Subject(name, plain.entry, exchange=exchanges[0])
    given = users[0].parameters if users and plain.q >= _LEAST_GAUSSIAN_Q else {}
    noise = given.get("narrow", given.get("gaussian"))
    return Subject(name, plain.entry, noise=noise, wide_noise=given.get("wide"))


def _is_built_on(user: Algorithm, ring: Subject) -> bool:
    problem = user.entry.get("problem", str(user.symbol).removeprefix("lpqc_"))
    return bool(
        manifests.section("problems").get(problem, {"ring": ""}).get("ring", problem) == ring.name
    )


def _members(ring: Subject) -> dict[str, str | None]:
    shape = next((key for key in ("trinomial", "blocks") if key in ring.entry), "whole")
    return {
        "groups[0]": "ring_kernels" if ring.has_transform else None,
        "groups[1]": "modulus_kernels" if ring.has_elements else None,
        "ring": f"lpqc_ring_{ring.name}" if ring.has_transform else None,
        "arithmetic": f"{shape.removesuffix('s')}_arithmetic" if ring.has_transform else None,
        "modulus": f"lpqc_modulus_{ring.name}" if ring.has_elements else None,
        "exchange": ring.exchange.symbol if ring.exchange else None,
        "noise": ring.noise and f"lpqc_gaussian_{ring.noise}",
        "wide_noise": ring.wide_noise and f"lpqc_gaussian_{ring.wide_noise}",
    }


@cache
def family(name: str) -> Family:
    members: dict[str, str | None]
    if name == GADGETS:
        members, files, kib = {"groups[0]": "gadget_kernels"}, ["gadgets.c"], 88
    elif name == PLAIN_LWE:
        members, files, kib = {"groups[0]": "plain_lwe_kernels"}, ["plain_lwe.c"], 6 * KIB
    else:
        members, files = _members(subject(name)), ["ring.c", "modulus.c"]
        kib = 8 + subject(name).n // 16
    headers = (f"generated/{kind}/{kind}.h" for kind in ("gaussians", "moduli", "rings"))
    source = "".join(f'#include "{header}"\n' for header in (*headers, "kernels/kernel.h"))
    listed = ", ".join(f".{member} = &{symbol}" for member, symbol in members.items() if symbol)
    source += f"const struct kernel_subject subject = {{{listed}}};\n"
    folder = product("subject", digest(source), lambda to: (to / "subject.c").write_text(source))
    sources = *(FOLDER / file for file in ("service.c", *files)), folder / "subject.c"
    return Family((SERVER,), workspace_len=kib * KIB, buffer_len=KIB, sources=sources)
