"""Operations with sealed keys, which open only inside one device's engine."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from litepqc import _catalog
from litepqc._api.key_formats import sealed as stored_form
from litepqc._api.key_formats.parts import BadKey, Parts, scheme_of
from litepqc._api.signing import Input
from litepqc._base.errors import LitePQCError
from litepqc._catalog import engines
from litepqc._catalog.sealed import ENGINE, sealed_family
from litepqc._device import soc_simulator
from litepqc._device.device import Device
from litepqc._device.link import Refused
from litepqc._device.messages import LibraryStatus

TARGET = "soc"


def check_place(target: str, port: str | None, order: int = 0) -> None:
    """Refuse, before anything is built, what cannot serve a sealed key. A board says so itself."""
    if target != TARGET:
        raise LitePQCError(
            f"a sealed key needs the {ENGINE} engine, so its target is {TARGET}, and not {target}"
        )
    if port is None and not engines.seals(named := soc_simulator.named(ENGINE)):
        raise LitePQCError(f"a sealed key needs the {ENGINE} engine, and not the {named} one")
    if operator.index(order) not in (0, 1):
        raise LitePQCError(
            f"a sealed key is always masked at order 1, so it takes no order {order}"
        )


@contextmanager
def naming_the_device(port: str | None) -> Iterator[None]:
    """A user who gave no port may not know that the simulated SoC is what refused the key."""
    try:
        yield
    except Refused as refusal:
        if refusal.status != LibraryStatus.OTHER_DEVICE or port is not None:
            raise
        raise LitePQCError(
            f"{refusal}, which is the simulated SoC; name the key's board with --port, or its "
            "secret with --device-secret (port= and device_secret= of a Session)"
        ) from None


class Sealed:
    """One algorithm on one device."""

    def __init__(self, device: Device, algorithm: str, order: int = 0) -> None:
        self._device, self._algorithm, self._name = device, algorithm, scheme_of(algorithm)
        self._family = sealed_family(_catalog.find(self._name))
        check_place(device.target.name, device.port, order)

    @cached_property
    def facts(self) -> dict[str, int]:
        with Device("host") as host:
            return host.describe(self._name)

    def keygen(self) -> Parts:
        """Its seed depends on the device secret, so our share of the randomness tells nothing."""
        return self._key(*self._call("keygen"))

    def take(self, seed: bytes) -> Parts:
        """The standard's key of this seed, which crosses the link in the clear."""
        with Device("host") as host:
            expected, _ = host.call(self._name, "keygen", [seed]).outputs
        parts = self._key(*self._call("import", seed))
        if parts.public != expected:
            raise LitePQCError("the device sealed another key than the one that it was given")
        return parts

    def decaps(self, sealed_key: bytes, ciphertext: bytes) -> bytes:
        return self._call("decaps", sealed_key, ciphertext)[0]

    def sign(
        self,
        sealed_key: bytes,
        data: bytes,
        context: bytes,
        form: Input,
        *,
        deterministic: bool = False,
    ) -> bytes:
        return self._call("sign", sealed_key, data, context, form, int(deterministic))[0]

    def _key(self, _public_key: bytes, sealed_key: bytes) -> Parts:
        try:
            return stored_form.decode_raw(sealed_key, self._algorithm)
        except BadKey as error:
            raise LitePQCError(f"what the device gave {error}") from None

    def _call(self, operation: str, *inputs: bytes | int) -> tuple[bytes, ...]:
        device = self._device
        with naming_the_device(device.port):
            reply = device.call(self._name, operation, inputs, random=None, family=self._family)
        return reply.outputs
