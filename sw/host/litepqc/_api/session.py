"""The five operations on keys, on any target. See docs/guides/python.md."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Self

from litepqc import _catalog
from litepqc._api import representative
from litepqc._api.key_checks import KINDS, is_blank, is_one_use, key_algorithm, warn_if_research
from litepqc._api.key_formats.parts import Parts, scheme_of
from litepqc._api.keys import PrivateKey, PublicKey
from litepqc._api.one_use import OneUseKey
from litepqc._api.representative import Message
from litepqc._api.signing import Input
from litepqc._base.errors import LitePQCError
from litepqc._catalog.masked import masked_family
from litepqc._device.device import Device, properties
from litepqc._device.link import Refused
from litepqc._device.messages import LibraryStatus
from litepqc._device.targets import TARGETS


class InvalidSignature(LitePQCError):
    """The signature is not one of this message and context under this key."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Encapsulation:
    """Not a tuple: libraries disagree on the order, and a mix-up would send the secret."""

    ciphertext: bytes = field(repr=False)
    secret: bytes = field(repr=False)


class Session:
    """A target that stays running between operations. It serves one thread at a time."""

    def __init__(self, on: str | None = None, *, port: str | None = None) -> None:
        """`on` is "host", "soc", "soc-sw" or "m4": by default "host", or "soc" with a `port`."""
        target = ("host" if port is None else "soc") if on is None else on.lower()
        if target not in TARGETS:
            raise LitePQCError(f"no target is named {on!r}; the targets are {', '.join(TARGETS)}")
        self._device = Device(target, port)

    @classmethod
    def _around(cls, device: Device) -> Self:
        session = cls.__new__(cls)
        session._device = device
        return session

    def close(self) -> None:
        self._device.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@contextmanager
def _device(on: str | Session) -> Iterator[Device]:
    if isinstance(on, Session):
        yield on._device
    else:
        with Session(on) as session:
            yield session._device


def _parts(key: object, sort: type[PublicKey | PrivateKey], kind: str, verb: str) -> Parts:
    if not isinstance(key, sort):
        raise TypeError(f"{verb} takes a {sort.__name__}, not {type(key).__name__}")
    if (its_kind := _catalog.find(key._parts.scheme).kind) != kind:
        raise LitePQCError(
            f"the key is for {KINDS[its_kind]} ({key.algorithm}), "
            f"and {verb} needs one for {KINDS[kind]}"
        )
    return key._parts


def _held(part: bytes | None) -> bytes:
    assert part is not None
    return part


def keygen(algorithm: str, *, seed: bytes | None = None, on: str | Session = "host") -> PrivateKey:
    """Make a key pair. The result's `public_key` is its other half.

    The same `seed` always gives the same key, so it must be as secret and as random as one.
    """
    algorithm = key_algorithm(algorithm)
    name = scheme_of(algorithm)
    with _device(on) as device:
        facts = device.describe(name)
        warn_if_research(name, facts)
        if is_one_use(name):
            if seed is not None:
                raise LitePQCError(f"a key of {name} is for one use, and a seed would repeat it")
            return OneUseKey(name, *device.call(name, "keygen", random=None).outputs)
        length = facts["seed_bytes"]
        seed = device.draw(name, length) if seed is None else bytes(memoryview(seed))
        if len(seed) != length:
            raise LitePQCError(_wrong_length("seed", seed, name, length))
        if is_blank(seed):
            raise LitePQCError("the seed is blank, so anybody would know this key")
        public, expanded = device.call(name, "keygen", [seed]).outputs
    return PrivateKey(Parts(algorithm, public, seed, expanded))


def encaps(key: PublicKey, *, on: str | Session = "host") -> Encapsulation:
    """Make a shared secret, and the ciphertext that carries it to the key's owner."""
    parts = _parts(key, PublicKey, "kem", "encaps")
    with _device(on) as device:
        reply = device.call(key.algorithm, "encaps", [_held(parts.public)], random=None)
    return Encapsulation(ciphertext=reply.outputs[0], secret=reply.outputs[1])


def decaps(key: PrivateKey, ciphertext: bytes, *, on: str | Session = "host") -> bytes:
    """The shared secret. An altered ciphertext is no error: it gives an unrelated secret."""
    parts = _parts(key, PrivateKey, "kem", "decaps")
    ciphertext = bytes(memoryview(ciphertext))
    with _device(on) as device:
        length = device.describe(key.algorithm)["ciphertext_bytes"]
        if len(ciphertext) != length:
            raise LitePQCError(_wrong_length("ciphertext", ciphertext, key.algorithm, length))
        lent = key._spending() if isinstance(key, OneUseKey) else nullcontext(_held(parts.expanded))
        with lent as secret:
            return device.call(key.algorithm, "decaps", [secret, ciphertext]).outputs[0]


def sign(
    key: PrivateKey,
    message: Message,
    *,
    context: bytes = b"",
    order: int = 0,
    on: str | Session = "host",
) -> bytes:
    """Sign bytes, or the rest of a binary file, in constant memory.

    With a masking `order` from 1, this machine splits the key, and the target gets only its shares.
    """
    parts = _parts(key, PrivateKey, "signature", "sign")
    with _device(on) as device:
        if order != 0:
            return _sign_masked(device, parts, message, context, order)
        salt = secrets.token_bytes(representative.salt_len(parts.scheme))
        signed = _signed(parts, device.describe(parts.scheme), message, context, salt)
        inputs = (_held(parts.expanded), *signed)
        return device.call(parts.scheme, "sign", inputs, random=None).outputs[0]


def _sign_masked(
    device: Device, parts: Parts, message: Message, context: bytes, order: int
) -> bytes:
    name = parts.scheme
    family = masked_family(_catalog.find(name), order)
    with Device("host") as host:
        facts = properties(host.call(name, "describe", family=family))
        signed = _signed(parts, facts, message, context)
        secret = (order, _held(parts.expanded))
        (shares,) = host.call(name, "import", secret, random=None, family=family).outputs
    return device.call(name, "sign", (shares, *signed), random=None, family=family).outputs[0]


def verify(
    key: PublicKey,
    signature: bytes,
    message: Message,
    *,
    context: bytes = b"",
    on: str | Session = "host",
) -> None:
    """Return if the signature is valid, and raise InvalidSignature if it is not."""
    parts = _parts(key, PublicKey, "signature", "verify")
    signature = bytes(memoryview(signature))
    with _device(on) as device:
        facts = device.describe(parts.scheme)
        if len(signature) != (length := facts["signature_bytes"]):
            raise InvalidSignature(_wrong_length("signature", signature, key.algorithm, length))
        salt = representative.salt_in(parts.scheme, signature)
        inputs = (_held(parts.public), signature, *_signed(parts, facts, message, context, salt))
        try:
            device.call(parts.scheme, "verify", inputs)
        except Refused as refusal:
            if refusal.status != LibraryStatus.SIGNATURE:
                raise
            raise InvalidSignature(
                "the signature is not valid for this message, key and context"
            ) from None


def _wrong_length(what: str, data: bytes, algorithm: str, length: int) -> str:
    return f"the {what} has {len(data)} bytes, and one of {algorithm} has {length} raw bytes"


def _signed(
    parts: Parts, facts: dict[str, int], message: Message, context: bytes, salt: bytes = b""
) -> tuple[bytes, bytes, Input]:
    """What a target gets in place of the message: a hash, a context, and which hash that is."""
    name, most = parts.algorithm, facts["max_context_bytes"]
    context = bytes(memoryview(context))
    if context and not most:
        raise LitePQCError(f"{name} has no context strings")
    if len(context) > most:
        raise LitePQCError(f"the context has {len(context)} bytes, and {name} takes at most {most}")
    if name != parts.scheme:
        return representative.pre_hash(message), context, Input.SHA2_512
    if salt:
        return representative.salted(name, salt, [message]), b"", Input.SALTED
    mu = representative.mu(name, _held(parts.public), context, message, facts["mu_bytes"])
    return mu, b"", Input.MU
