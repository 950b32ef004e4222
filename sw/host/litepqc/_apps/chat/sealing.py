"""The chat's messages under one epoch's key: signed, and then encrypted.

Every member has the group's key, so only the signature tells one member from another.
"""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA3_256
from cryptography.hazmat.primitives.kdf.hkdf import HKDFExpand

from litepqc._api.member import Member
from litepqc._api.signing import KeyForm, Signer
from litepqc._apps.chat import text
from litepqc._base.errors import LitePQCError
from litepqc._device.device import Device

VISIT_LEN = 16

_PURPOSE = b"LitePQC chat"
_LABEL = b"LitePQC chat 2 "
_COUNTER_LEN, _NONCE_LEN = 8, 12
_TALLY = struct.Struct("<QI")


class Dropped(LitePQCError):
    """Its text says why a message was not accepted."""


class Tally(NamedTuple):
    """Of the lines that a sender sealed for one reader before this epoch, and will not repeat."""

    lines: int
    last_epoch: int
    """That of the last of them, or 0."""


class Line(NamedTuple):
    visit: bytes
    """Drawn each time that the sender starts the chat."""
    tallies: Sequence[Tally]
    """One for each member of the epoch."""
    text: bytes


class Signatures:
    """On the host: a board holds one image, and that is the key exchange's."""

    def __init__(self, host: Device, algorithm: str, secret_key: bytes) -> None:
        self.length = host.describe(algorithm)["signature_bytes"]
        self._signer, self.secret_key = Signer(host, algorithm), secret_key

    def sign(self, message: bytes) -> bytes:
        signed, context, form = self._signer.statement(_PURPOSE, message)
        return self._signer.sign(self.secret_key, signed, context, form=form)

    def verify(self, public_key: bytes, signature: bytes, message: bytes) -> bool:
        signed, context, form = self._signer.statement(_PURPOSE, message)
        return self._signer.verify(public_key, signature, signed, context, form=form)


class SealedSignatures(Signatures):
    """A sealed key signs on the member's device, which gets only the message's representative."""

    def __init__(self, host: Device, member: Member, public_key: bytes, sealed_key: bytes) -> None:
        super().__init__(host, member.suite.signature, sealed_key)
        self._member, self._public_key = member, public_key

    def sign(self, message: bytes) -> bytes:
        mu = self._signer.mu(self._public_key, KeyForm.PUBLIC, message, _PURPOSE)
        return self._member.sign_mu(self.secret_key, mu)


class Sealer:
    """`public_keys` are the whole roster's, by seat. `members` counts those of the epoch."""

    def __init__(
        self,
        key: bytes,
        seat: int,
        members: int,
        public_keys: Sequence[bytes],
        signatures: Signatures,
    ) -> None:
        self._key, self._seat = key, seat
        self._public_keys, self._signatures = public_keys, signatures
        self._next = [0] * len(public_keys)
        self._text_at = VISIT_LEN + members * _TALLY.size

    def seal(self, line: Line) -> bytes:
        counter = self._next[self._seat].to_bytes(_COUNTER_LEN, "little")
        self._next[self._seat] += 1
        content = line.visit + b"".join(_TALLY.pack(*tally) for tally in line.tallies) + line.text
        signature = self._signatures.sign(self._signed(self._seat, counter, content))
        nonce = counter.ljust(_NONCE_LEN, b"\0")
        return counter + self._cipher(self._seat).encrypt(nonce, signature + content, None)

    def open(self, seat: int, sealed: bytes) -> tuple[Line, int]:
        """The line, and how many its sender sealed before it in this epoch."""
        counter, ciphertext = sealed[:_COUNTER_LEN], sealed[_COUNTER_LEN:]
        try:
            plain = self._cipher(seat).decrypt(counter.ljust(_NONCE_LEN, b"\0"), ciphertext, None)
        except InvalidTag:
            raise Dropped("it was changed, or is not under this epoch's key") from None
        earlier = int.from_bytes(counter, "little")
        if earlier < self._next[seat]:
            raise Dropped("it is a replay, or came after a later one")
        signature, content = plain[: self._signatures.length], plain[self._signatures.length :]
        if not 0 <= len(content) - self._text_at <= text.MOST_BYTES:
            raise Dropped("its length is wrong")
        signed = self._signed(seat, counter, content)
        if not self._signatures.verify(self._public_keys[seat], signature, signed):
            raise Dropped("its signature is wrong, so a member of this epoch forged it")
        self._next[seat] = earlier + 1
        tallies = map(Tally._make, _TALLY.iter_unpack(content[VISIT_LEN : self._text_at]))
        return Line(content[:VISIT_LEN], list(tallies), content[self._text_at :]), earlier

    def _derive(self, purpose: bytes, seat: int) -> bytes:
        return HKDFExpand(SHA3_256(), 32, _LABEL + purpose + bytes([seat])).derive(self._key)

    def _cipher(self, seat: int) -> ChaCha20Poly1305:
        """A key for each sender, since all count their nonces from 0."""
        return ChaCha20Poly1305(self._derive(b"key", seat))

    def _signed(self, seat: int, counter: bytes, content: bytes) -> bytes:
        """Bound to the key, so that no member can carry a signed line to another epoch or room."""
        return _LABEL + self._derive(b"binding", seat) + counter + content
