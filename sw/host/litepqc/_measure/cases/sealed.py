"""Operations with sealed keys. A board keeps its secret from us, so the device seals each key."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from litepqc._api.masking import MASK_SEED_LEN, random_for
from litepqc._catalog import Options
from litepqc._device.link import Link
from litepqc._measure.cases.base import SLOW_RUNS, Benchmark, Case
from litepqc._measure.cases.kems import Kem
from litepqc._measure.cases.signatures import MESSAGE_LEN, Signature
from litepqc_models.kem import ENCAPS_RANDOM_LEN

_HALVES = 2


@dataclass(frozen=True, kw_only=True)
class _Sealed(Benchmark):
    """A case's first input is a seed, which `finished` replaces by its sealed key."""

    plain: Benchmark

    def cases(self, operation: str, options: Options) -> Iterator[Case]:
        keygens = list(self.plain.cases("keygen", {}))
        if operation == "keygen":
            for run, case in enumerate(keygens):
                yield Case((), (), self._random(case.random, run))
            return
        seed_of = {case.expected[1]: case.random for case in keygens}
        for run, case in enumerate(islice(self.plain.cases(operation, {}), SLOW_RUNS)):
            secret_key, *others = case.inputs
            inputs = seed_of[bytes(secret_key)], *others
            yield replace(case, inputs=inputs, random=self._random(case.random, run))

    def finished(self, link: Link, case: Case) -> Case:
        if case.inputs:
            seed, *others = case.inputs
            _, key = link.call(self.name, "import", [seed], random=None).outputs
            return replace(case, inputs=(key, *others))
        # The same random bytes give the same key, which is right if it works with its public half.
        public_key, key = link.call(self.name, "keygen", random=case.random).outputs
        works = self._is_pair(link, public_key, key)
        return replace(case, expected=(public_key, key), judge=lambda _: works)

    @abstractmethod
    def _is_pair(self, link: Link, public_key: bytes, key: bytes) -> bool:
        """Whether the model, with the public key, agrees with the device."""

    def _random(self, value: bytes, run: int) -> bytes:
        """What a call must draw for `value`, which may be empty, to be its random input."""
        noise = self.fixed_bytes("noise", run, len(value) + _HALVES * MASK_SEED_LEN)
        return random_for(value, _HALVES - 1, noise) if value else noise


@dataclass(frozen=True, kw_only=True)
class SealedKem(_Sealed):
    plain: Kem

    def _is_pair(self, link: Link, public_key: bytes, key: bytes) -> bool:
        message = self.fixed_bytes("message", 0, ENCAPS_RANDOM_LEN)
        ciphertext, secret = self.plain.model.encaps(public_key, message)
        return link.call(self.name, "decaps", [key, ciphertext], random=None).outputs == (secret,)


@dataclass(frozen=True, kw_only=True)
class SealedSignature(_Sealed):
    plain: Signature

    def _is_pair(self, link: Link, public_key: bytes, key: bytes) -> bool:
        message = self.fixed_bytes("message", 0, MESSAGE_LEN)
        signature, _ = link.call(self.name, "sign", [key, message], random=None).outputs
        return bool(self.plain.model.reference.verify(public_key, message, signature))
