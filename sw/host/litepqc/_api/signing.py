"""Signing and verifying on a device. A refusal, other than a verdict, raises `Refused`."""

import hashlib
import secrets
from collections.abc import Iterable
from contextlib import suppress
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from litepqc._api import representative
from litepqc._base.errors import LitePQCError
from litepqc._device.device import Device
from litepqc._device.link import Refused
from litepqc._device.messages import LibraryStatus

Message = bytes | Iterable[bytes]
"""Whole, or in pieces of any size."""

# qTESLA draws 32 bytes again after every 256 attempts, of at most 2,048.
_RANDOM_LEN = 8 * 32
# This much fits a request beside any key and signature. A longer message is streamed.
_LONGEST_WHOLE = 4096
_PIECE_LEN = 16384


class Input(IntEnum):
    """What the bytes to sign or verify are: lpqc_sig_input."""

    MESSAGE = 0
    SHA2_256 = 1
    SHA2_384 = 2
    SHA2_512 = 3
    SHA2_224 = 4
    SHA2_512_224 = 5
    SHA2_512_256 = 6
    SHA3_224 = 7
    SHA3_256 = 8
    SHA3_384 = 9
    SHA3_512 = 10
    SHAKE128 = 11
    SHAKE256 = 12
    MU = 64
    SALTED = 65


class KeyForm(IntEnum):
    """What a key is: lpqc_key_form."""

    PUBLIC = 0
    SECRET = 1
    SEED = 2


class Statement(NamedTuple):
    """The arguments with which a protocol signs or verifies."""

    message: bytes
    context: bytes
    form: Input


class Signer:
    """One signature algorithm on one device."""

    def __init__(self, device: Device, algorithm: str) -> None:
        self._device = device
        self._name = algorithm

    @cached_property
    def _facts(self) -> dict[str, int]:
        return self._device.describe(self._name)

    def keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        """The public key and the secret key."""
        public_key, secret_key = self._device.call(self._name, "keygen", [seed]).outputs
        return public_key, secret_key

    def public_key(self, secret_key: bytes) -> bytes:
        """That of a secret key, which it checks."""
        return self._device.call(self._name, "check-secret-key", [secret_key]).outputs[0]

    def mu(self, key: bytes, key_form: KeyForm, message: Message, context: bytes = b"") -> bytes:
        """The message's representative, in constant memory."""
        length = self._facts["mu_bytes"]
        state = self._device.call(self._name, "start-mu", [key, key_form, context]).state
        try:
            for part in [message] if isinstance(message, bytes) else message:
                for at in range(0, len(part), _PIECE_LEN):
                    piece = part[at : at + _PIECE_LEN]
                    state = self._device.call(self._name, "absorb", [piece], state=state).state
        except OSError:  # from reading the message: the device is still there
            with suppress(LitePQCError):
                self._device.call(self._name, "close", state=state)
            raise
        reply = self._device.call(self._name, "squeeze", [length], state=state)
        self._device.call(self._name, "close", state=reply.state)
        return reply.outputs[0]

    def statement(self, purpose: bytes, message: bytes) -> Statement:
        """Its signature is none of a file, or of another purpose: protocols/statement.h."""
        if self._facts["max_context_bytes"]:
            return Statement(message, purpose, Input.MESSAGE)
        mu = hashlib.sha3_512(purpose + b"\0" + message).digest()
        return Statement(mu[: self._facts["mu_bytes"]], b"", Input.MU)

    def sign(
        self,
        secret_key: bytes,
        message: Message,
        context: bytes = b"",
        *,
        form: Input = Input.MESSAGE,
        from_seed: bool = False,
        deterministic: bool = False,
        random: bytes | None = None,
    ) -> bytes:
        """Hedged with `random`, which by default comes from the operating system."""
        if random is None:
            random = b"" if deterministic else secrets.token_bytes(_RANDOM_LEN)
        operation, key_form = (
            ("sign-from-seed", KeyForm.SEED) if from_seed else ("sign", KeyForm.SECRET)
        )
        salt = representative.new_salt(self._name, None if deterministic else random)
        signed = self._input(secret_key, key_form, message, context, form, salt)
        inputs = (secret_key, *signed, int(deterministic))
        return self._device.call(self._name, operation, inputs, random=random).outputs[0]

    def verify(
        self,
        public_key: bytes,
        signature: bytes,
        message: Message,
        context: bytes = b"",
        *,
        form: Input = Input.MESSAGE,
    ) -> bool:
        # One byte too many is refused like any more, and always fits the request.
        signature = signature[: self._facts["signature_bytes"] + 1]
        salt = representative.salt_in(self._name, signature)
        signed = self._input(public_key, KeyForm.PUBLIC, message, context, form, salt)
        inputs = (public_key, signature, *signed)
        try:
            self._device.call(self._name, "verify", inputs)
        except Refused as refusal:
            if refusal.status != LibraryStatus.SIGNATURE:
                raise
            return False
        return True

    def _input(
        self,
        key: bytes,
        key_form: KeyForm,
        message: Message,
        context: bytes,
        form: Input,
        salt: bytes,
    ) -> tuple[bytes, bytes, int]:
        if form != Input.MESSAGE:
            return message if isinstance(message, bytes) else b"".join(message), context, form
        if isinstance(message, bytes) and len(message) <= _LONGEST_WHOLE:
            return message, context, form
        if salt:
            parts = [message] if isinstance(message, bytes) else message
            return representative.salted(self._name, salt, parts), context, Input.SALTED
        return self.mu(key, key_form, message, context), b"", Input.MU
