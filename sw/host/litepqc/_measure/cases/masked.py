"""Operations with masked keys."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Self

from litepqc._api import masked_keys
from litepqc._api.key_formats import is_standard
from litepqc._api.masking import MASK_SEED_LEN, random_for
from litepqc._catalog import Family, Options
from litepqc._catalog.masked import masked_family
from litepqc._device import soc_simulator
from litepqc._device.device import Device
from litepqc._measure.cases.base import RUNS, Benchmark, Case
from litepqc._measure.cases.kems import Kem
from litepqc._measure.cases.signatures import MESSAGE_LEN, Signature, Signed, typical
from litepqc_models import masked_model

_NOISE_LEN = 1024


@dataclass(frozen=True, kw_only=True)
class _Masked(Benchmark):
    plain: Benchmark
    order: int

    @property
    def family(self) -> Family:
        return masked_family(self.plain, self.order)

    def stored_key(self, secret_key: bytes, hedges: bytes) -> bytes:
        number = self.entry["masked"]["number"]
        return masked_model.masked_key(self.plain.model, number, secret_key, hedges)

    def _seeds(self, purpose: str, run: int) -> bytes:
        return self.fixed_bytes(purpose, run, MASK_SEED_LEN * (self.order + 1))

    def _shared(self, random: bytes, run: int) -> bytes:
        """What a masked call draws, in place of what the unmasked one does."""
        return random_for(random, self.order, self.fixed_bytes("noise", run, _NOISE_LEN))

    def _masked_inputs(self, case: Case, run: int) -> tuple[bytes | int, ...]:
        """Those of an unmasked case, of which the first is the secret key."""
        secret_key, *others = case.inputs
        return self.stored_key(bytes(secret_key), self._seeds("hedges", run)), *others

    def _standard_keygen(self) -> Iterator[Case]:
        """The unmasked cases. The shares must add up to their secret keys."""
        for run, case in enumerate(self.plain.cases("keygen", {})):
            public_key, secret_key = case.expected

            def judge(outputs: tuple[bytes, ...], secret_key: bytes = secret_key) -> bool:
                return masked_keys.secret_key(self.name, outputs[1], self.order) == secret_key

            random = self._shared(case.random, run)
            yield Case((self.order,), (public_key,), random, unchecked=1, judge=judge)


@dataclass(frozen=True, kw_only=True)
class MaskedKem(_Masked):
    plain: Kem

    def cases(self, operation: str, options: Options) -> Iterator[Case]:
        if operation == "keygen":
            yield from self._standard_keygen()
            return
        for run, case in enumerate(self.plain.cases(operation, {})):
            if operation == "encaps":
                random = self._shared(case.random, run)
                yield replace(case, inputs=(self.order, *case.inputs), random=random)
            else:
                inputs, random = self._masked_inputs(case, run), self._seeds("random", run)
                yield replace(case, inputs=inputs, random=random, unchecked=1)


@dataclass(frozen=True, kw_only=True)
class Masked(_Masked):
    plain: Signature
    exact: bool = False
    """Whether it measures lpqc_masked_sign_exact."""
    on_unit: bool = False
    """Whether qTESLA's secrets are derived as the protected engine's gadget unit derives them."""

    def on(self, target: str, port: str | None = None) -> Self:
        """The protected engine has other sources of y than firmware, and a board may have either.

        For ML-DSA, lpqc_masked_sign_exact is the same on both.
        """
        protected = port is not None or soc_simulator.named(self.family.engine) == "protected"
        if target != "soc" or self.order != 1 or not protected:
            return self
        if is_standard(self.name):
            return replace(self, exact=True)
        return replace(self, on_unit=port is None or not self._signs_as_firmware(port))

    def _signs_as_firmware(self, port: str) -> bool:
        s = self._signed(0)
        with Device("soc", port) as board:
            inputs = s.secret_key, s.message
            reply = board.call(self.name, "sign", inputs, random=s.random, family=self.family)
        return reply.outputs[0] == s.signature

    def cases(self, operation: str, options: Options) -> Iterator[Case]:
        if operation == "keygen":
            return self._standard_keygen() if is_standard(self.name) else self._own_keygen()
        return self._exact_signing() if self.exact else self._own_signing()

    def _own_keygen(self) -> Iterator[Case]:
        for run in range(RUNS):
            random = self._seeds("seed", run)
            public_key, _ = masked_model.keygen(self.plain.model, random, self.on_unit)
            yield Case((self.order,), (public_key,), random, unchecked=1)

    def _exact_signing(self) -> Iterator[Case]:
        for run, case in enumerate(self.plain.cases("sign", {})):
            inputs, random = self._masked_inputs(case, run), self._shared(case.random, run)
            yield replace(case, inputs=inputs, random=random, operation="sign-exact", unchecked=1)

    def _own_signing(self) -> Iterator[Case]:
        candidates = (self._signed(index) for index in count())
        for s in typical(candidates, self.plain.expected_attempts):
            expected = s.signature, s.attempts.to_bytes(4, "little")
            inputs = s.secret_key, s.message
            yield Case(inputs, expected, s.random, attempts=s.attempts, unchecked=1)

    def _signed(self, index: int) -> Signed:
        public_key, secret_key = self.plain.fixed_keys(index % RUNS)
        hedges, random = self._seeds("hedges", index), self._seeds("random", index)
        message = self.fixed_bytes("message", index, MESSAGE_LEN)
        key = self.stored_key(secret_key, hedges)
        made = masked_model.sign(
            self.plain.model, secret_key, hedges, message, random, self.on_unit
        )
        return Signed(public_key, key, message, random, *made)
