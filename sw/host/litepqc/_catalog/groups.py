"""Group key exchange. Each choice of protocol and signature has a firmware image of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from litepqc._base.errors import LitePQCError
from litepqc._catalog import engines
from litepqc._catalog.algorithms import ALGORITHMS, Algorithm, Options, find
from litepqc._catalog.families import KIB, Family, listed
from litepqc._catalog.manifests import Table
from litepqc._catalog.masked import masked
from litepqc._catalog.sealed import ENGINE, sealed

DEFAULT_SIGNATURE = "ML-DSA-44"
DEFAULT_MEMBERS = 20
LONGEST_CONTEXT = 1024
VARIANTS = {item.name: tuple(item.variants) for item in ALGORITHMS if item.kind == "group"}

_KEM = "ML-KEM-768"
_HASH_LEN = 32
_LEAST_BUFFER_LEN = 16 * KIB
_FRAMING_LEN = 256


class Signing(NamedTuple):
    """What a way of signing adds to an image. The lengths are in bytes."""

    symbol: str | None = None
    public_key: int = 0
    secret_key: int = 0
    signature: int = 0
    workspace: int = 0
    masked_key: int = 0


def _signing(name: str, order: int) -> Signing:
    found = find(name)
    if found.kind != "signature":
        raise LitePQCError(f"{found.name} is not a signature algorithm")
    lengths = (found.sizes[part] for part in ("public_key", "secret_key", "signature"))
    public_key, secret_key, signature = lengths
    if order:
        signer = masked(found, order)
        shares = signer.sizes[f"key_at_order_{order}"]
        return Signing(signer.symbol, public_key, secret_key, signature, masked_key=shares)
    # A member's state needs the RAM that full speed would take with the largest sets.
    relatives = next(family for family in listed() if found in family.algorithms).algorithms
    enough = max(item.sizes["least_workspace"] for item in relatives)
    return Signing(found.symbol, public_key, secret_key, signature, enough)


@dataclass(frozen=True)
class Suite:
    """A protocol, its variant, and how its members sign.

    If `order` is not 0, they mask their signing keys, and in GAKE-KEM their ML-KEM too. With
    `sealed`, the signing keys are sealed ones, which the engine masks in any case. These two are
    each member's own choice.
    """

    protocol: str = "GAKE-KEM"
    variant: str | None = None
    signature: str = DEFAULT_SIGNATURE
    order: int = 0
    sealed: bool = False

    def __post_init__(self) -> None:
        if self.protocol not in VARIANTS:
            raise LitePQCError(f"{self.protocol} is not one of {', '.join(VARIANTS)}")
        if self.variant not in (None, *VARIANTS[self.protocol]):
            known = ", ".join(VARIANTS[self.protocol]) or "none"
            raise LitePQCError(f"{self.protocol} has no variant {self.variant!r}; it has {known}")
        if self.order and not self.authenticated:
            raise LitePQCError("a protocol that is not authenticated has no key to mask")
        if self.sealed and not self.authenticated:
            raise LitePQCError("a protocol that is not authenticated has no key to seal")
        if self.sealed and self.order > 1:
            raise LitePQCError(f"a sealed member can mask at order 1, and not at {self.order}")

    @classmethod
    def of(cls, algorithm: Algorithm, options: Options) -> Self:
        variant = options.get("variant")
        return cls(algorithm.name, None if variant is None else str(variant))

    @cached_property
    def algorithm(self) -> Algorithm:
        named = find(self.protocol)
        return named.variants[self.variant] if self.variant else named

    @property
    def parameters(self) -> Table:
        return self.algorithm.parameters

    @property
    def scheme(self) -> str:
        """kem, apon, choi or ding."""
        return self.protocol.partition("-")[2].lower()

    @property
    def thesis(self) -> bool:
        return "thesis" in (self.variant or "")

    @property
    def authenticated(self) -> bool:
        return bool(self.algorithm.sizes["authenticated"])

    @property
    def symbol(self) -> str:
        return str(self.algorithm.symbol)

    @property
    def max_members(self) -> int:
        return int(self.algorithm.sizes["max_members"])

    @property
    def longest_message(self) -> int:
        return int(self.algorithm.sizes["unsigned_message"]) + self.signer.signature

    @cached_property
    def signer(self) -> Signing:
        if self.sealed:
            # A sealed key is shorter than a secret one, so it fits wherever that does.
            return _signing(sealed(find(self.signature)).name, 0)
        return _signing(self.signature, self.order) if self.authenticated else Signing()

    def check_members(self, members: int) -> None:
        if not 2 <= members <= self.max_members:
            raise LitePQCError(
                f"{self.protocol} serves 2 to {self.max_members} members"
                f"{' with the thesis set' if self.thesis else ''}, not {members}"
            )

    def start_inputs(
        self,
        key_hashes: Sequence[bytes],
        index: int,
        secret_key: bytes,
        epoch: int = 0,
        context: bytes = b"",
    ) -> tuple[bytes | int, ...]:
        """Those of the link's operation `start`."""
        signing = (b"".join(key_hashes), secret_key) if self.authenticated else ()
        return (
            len(key_hashes),
            index,
            epoch,
            context,
            *signing,
            *([self.order] if self.order and not self.sealed else []),
        )

    def family_on(self, target: str) -> Family:
        """The protected engine's SoC has less RAM, so its image leaves out the software."""
        if target == "soc" and (self.order == 1 or self.sealed):
            return replace(self.family, defines=(("LPQC_ENGINE_ONLY", 1),))
        return self.family

    @cached_property
    def family(self) -> Family:
        signer, sizes = self.signer, self.algorithm.sizes
        starting = _HASH_LEN * self.max_members + signer.secret_key + LONGEST_CONTEXT
        # A message and its key come in. One long message goes out, or two short ones.
        receiving = 2 * self.longest_message + signer.public_key + signer.signature
        parts = {"group": self.symbol, "signer": signer.symbol}
        kem = masked(find(_KEM), self.order) if self.order and self.scheme == "kem" else None
        if kem:
            parts["kem"] = kem.symbol
        served = replace(
            self.algorithm,
            service="sealed_group" if self.sealed else "masked_group" if self.order else "group",
            parts=tuple((member, symbol) for member, symbol in parts.items() if symbol),
        )
        if self.sealed:
            kem_key = kem.sizes["key_at_order_1"] if kem else 0
            return Family(
                (served,),
                # GAKE-KEM then needs only the engine's programs, and fits the protected board.
                workspace_len=KIB if self.scheme == "kem" else sizes["fastest_workspace"],
                memory_len=sizes["memory"] + signer.secret_key + kem_key,
                states=1,
                buffer_len=max(starting, receiving) + _FRAMING_LEN,
                engine=ENGINE,
            )
        if self.order:
            # The state holds the key and the member's memory, and the rest is the workspace.
            return Family(
                (served,),
                memory_len=signer.masked_key,
                states=1,
                buffer_len=max(starting, receiving) + _FRAMING_LEN,
                elastic="state",
                engine=engines.default_for(self.order),
            )
        signs_as_usual = signer.symbol == find(DEFAULT_SIGNATURE).symbol
        return Family(
            (served,),
            workspace_len=max(sizes["fastest_workspace"], signer.workspace),
            memory_len=sizes["memory"] + signer.secret_key,
            states=1,
            buffer_len=max(starting, receiving, _LEAST_BUFFER_LEN) + _FRAMING_LEN,
            tested_parts=(DEFAULT_SIGNATURE,) if signs_as_usual else (),
        )
