"""Masked operations on a device, which gets keys and seeds only as shares."""

import operator
import secrets
from functools import cached_property

from litepqc import _catalog
from litepqc._api import masked_keys
from litepqc._api.key_formats import is_standard
from litepqc._api.masked_keys import split_bytes, xor_of
from litepqc._api.signing import Input
from litepqc._base.errors import LitePQCError
from litepqc._catalog.masked import masked_family
from litepqc._device.device import Device, properties

MASK_SEED_LEN = 32
"""A call draws so many bytes for each share, after the shares of the standard's random input."""
_BESIDE_A_KEY = 4096  # More than the rest of a request, and less than any workspace.


def random_for(value: bytes, order: int, noise: bytes | None = None) -> bytes:
    """What a masked call must draw for `value` to be its seed, its m or its rnd.

    `noise` stands in for the operating system's generator.
    """
    masks_len = order * len(value)
    length = masks_len + (order + 1) * MASK_SEED_LEN
    noise = secrets.token_bytes(length) if noise is None else noise[:length]
    return xor_of([value, *split_bytes(noise[:masks_len], len(value))]) + noise


class Masked:
    """One algorithm on one device, at one order. A refusal raises `Refused`.

    A random input that is None comes from the device's generator.
    """

    def __init__(self, device: Device, algorithm: str, order: int) -> None:
        order = operator.index(order)
        self._family = masked_family(_catalog.find(algorithm), order)
        self._device, self._name, self._order = device, algorithm, order

    @cached_property
    def facts(self) -> dict[str, int]:
        with Device("host") as host:
            return properties(host.call(self._name, "describe", family=self._family))

    def split(self, secret_key: bytes) -> bytes:
        """The masked form of a key. This machine makes it."""
        with Device("host") as host:
            inputs = self._order, secret_key
            reply = host.call(self._name, "import", inputs, random=None, family=self._family)
        return reply.outputs[0]

    def draw_seed(self) -> bytes:
        """The XOR of shares from the device's generator, so that the device never holds it."""
        length = self.facts["seed_bytes"]
        (drawn,) = self._call("random", (self._order + 1) * length)
        return xor_of(split_bytes(drawn, length))

    def keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        """The public key and the masked key."""
        public_key, masked_key = self._call("keygen", self._order, given=seed)
        return public_key, masked_key

    def key_pair(self, seed: bytes) -> tuple[bytes, bytes]:
        """The public key, and the secret key that this machine joins from the device's shares."""
        public_key, masked_key = self.keygen(seed)
        return public_key, masked_keys.secret_key(self._name, masked_key, self._order)

    def encaps(self, public_key: bytes, m: bytes | None = None) -> tuple[bytes, bytes]:
        """The ciphertext and the shared secret."""
        ciphertext, secret = self._call("encaps", self._order, public_key, given=m)
        return ciphertext, secret

    def decaps(self, masked_key: bytes, ciphertext: bytes) -> bytes:
        return self._call("decaps", masked_key, ciphertext)[0]

    def sign(
        self,
        masked_key: bytes,
        data: bytes,
        context: bytes,
        form: Input,
        *,
        deterministic: bool = False,
        rnd: bytes | None = None,
    ) -> bytes:
        """If it is deterministic or `rnd` is given, the signature is exactly that of FIPS 204."""
        if deterministic and not is_standard(self._name):
            raise LitePQCError(f"masked {self._name} cannot sign deterministically")
        operation = "sign" if rnd is None else "sign-exact"
        inputs = masked_key, data, context, form, int(deterministic)
        return self._call(operation, *inputs, given=rnd)[0]

    def _call(
        self, operation: str, *inputs: bytes | int, given: bytes | None = None
    ) -> tuple[bytes, ...]:
        random = None if given is None else random_for(given, self._order)
        name, family = self._name, self._family
        # A device explains any other lack of memory itself, but this request would not reach it.
        needed = _BESIDE_A_KEY + (len(inputs[0]) if isinstance(inputs[0], bytes) else 0)
        if needed > self._device.link(name, family).capacity:
            raise LitePQCError(
                f"{name} {operation}: this order needs more memory than the device has; "
                "choose a lower one"
            )
        return self._device.call(name, operation, inputs, random=random, family=family).outputs
