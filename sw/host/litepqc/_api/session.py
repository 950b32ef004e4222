"""The operations on keys, on any target. See docs/guides/python.md."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Self

from litepqc import _catalog
from litepqc._api import representative, sealed_keys
from litepqc._api.key_checks import KINDS, is_blank, is_one_use, key_algorithm, warn_if_research
from litepqc._api.key_formats import is_standard
from litepqc._api.key_formats.parts import Parts, scheme_of, sizes
from litepqc._api.keys import FileName, PrivateKey, PublicKey
from litepqc._api.masking import Masked
from litepqc._api.one_use import OneUseKey
from litepqc._api.representative import Message
from litepqc._api.sealed_keys import Sealed
from litepqc._api.signing import Input
from litepqc._base.errors import LitePQCError
from litepqc._device.device import Device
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

    def __init__(
        self,
        on: str | None = None,
        *,
        port: str | None = None,
        device_secret: FileName | None = None,
    ) -> None:
        """`on` is "host", "soc", "soc-sw" or "m4": by default "host", or "soc" with an option.

        `port` names a board. `device_secret` is a file that says which device the simulated SoC is.
        """
        usual = "host" if port is None and device_secret is None else "soc"
        target = usual if on is None else on.lower()
        if target not in TARGETS:
            raise LitePQCError(f"no target is named {on!r}; the targets are {', '.join(TARGETS)}")
        self._device = Device(target, port, device_secret=device_secret)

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
def _device(on: str | Session | None, sealed: bool = False) -> Iterator[Device]:
    if isinstance(on, Session):
        yield on._device
    else:
        with Session(sealed_keys.TARGET if on is None and sealed else on) as session:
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


def keygen(
    algorithm: str,
    *,
    seed: bytes | None = None,
    order: int = 0,
    sealed: bool = False,
    on: str | Session | None = None,
) -> PrivateKey:
    """Make a key pair. The result's `public_key` is its other half.

    The same `seed` always gives the same key, so it must be as secret and as random as one.
    With a masking `order` from 1, the target makes the key in shares, and this machine joins them.
    A `sealed` key works only on the device that made it, which by default is the simulated SoC.
    """
    algorithm = key_algorithm(algorithm)
    name = scheme_of(algorithm)
    with _device(on, sealed) as device:
        if sealed:
            sealer = Sealed(device, algorithm, order)
            return PrivateKey(sealer.keygen() if seed is None else sealer.take(_seed(name, seed)))
        if order != 0:
            return _keygen_masked(Masked(device, name, order), algorithm, seed)
        facts = device.describe(name)
        warn_if_research(name, facts)
        if is_one_use(name):
            if seed is not None:
                raise LitePQCError(f"a key of {name} is for one use, and a seed would repeat it")
            return OneUseKey(name, *device.call(name, "keygen", random=None).outputs)
        seed = _seed(name, device.draw(name, facts["seed_bytes"]) if seed is None else seed)
        public, expanded = device.call(name, "keygen", [seed]).outputs
    return PrivateKey(Parts(algorithm, public, seed, expanded))


def _seed(name: str, given: bytes) -> bytes:
    seed, length = bytes(memoryview(given)), sizes(name).seed
    if len(seed) != length:
        raise LitePQCError(_wrong_length("seed", seed, name, length))
    if is_blank(seed):
        raise LitePQCError("the seed is blank, so anybody would know this key")
    return seed


def _keygen_masked(masked: Masked, algorithm: str, seed: bytes | None) -> PrivateKey:
    if not is_standard(algorithm):
        raise LitePQCError(
            f"a key of {algorithm} that is made in shares has no ordinary form to keep; "
            "make it with no order, and give the order when you sign"
        )
    seed = _seed(scheme_of(algorithm), masked.draw_seed() if seed is None else seed)
    public, expanded = masked.key_pair(seed)
    return PrivateKey(Parts(algorithm, public, seed, expanded))


def seal(key: PrivateKey, *, on: str | Session | None = None) -> PrivateKey:
    """The same key, sealed to a device. Its seed goes there once, in the clear."""
    if not isinstance(key, PrivateKey):
        raise TypeError(f"seal takes a PrivateKey, not {type(key).__name__}")
    if key.sealed:
        raise LitePQCError("the key is sealed already, and cannot be moved to another device")
    with _device(on, sealed=True) as device:
        sealer = Sealed(device, key.algorithm)
        if key._parts.seed is None:
            raise LitePQCError(
                "only a key that has its seed can be sealed, and this one is in the expanded form"
            )
        return PrivateKey(sealer.take(key._parts.seed))


def encaps(key: PublicKey, *, order: int = 0, on: str | Session | None = None) -> Encapsulation:
    """Make a shared secret, and the ciphertext that carries it to the key's owner.

    With a masking `order` from 1, the target computes on shares until it has the secret.
    """
    public = _held(_parts(key, PublicKey, "kem", "encaps").public)
    with _device(on) as device:
        if order != 0:
            ciphertext, secret = Masked(device, key.algorithm, order).encaps(public)
        else:
            ciphertext, secret = device.call(key.algorithm, "encaps", [public], random=None).outputs
    return Encapsulation(ciphertext=ciphertext, secret=secret)


def decaps(
    key: PrivateKey, ciphertext: bytes, *, order: int = 0, on: str | Session | None = None
) -> bytes:
    """The shared secret. An altered ciphertext is no error: it gives an unrelated secret.

    With a masking `order` from 1, this machine splits the key, and the target gets only its shares.
    """
    parts = _parts(key, PrivateKey, "kem", "decaps")
    ciphertext = bytes(memoryview(ciphertext))

    def check_length(facts: dict[str, int]) -> None:
        if len(ciphertext) != (length := facts["ciphertext_bytes"]):
            raise LitePQCError(_wrong_length("ciphertext", ciphertext, key.algorithm, length))

    with _device(on, key.sealed) as device:
        if parts.sealed is not None:
            sealer = Sealed(device, key.algorithm, order)
            check_length(sealer.facts)
            return sealer.decaps(parts.sealed, ciphertext)
        if order != 0:
            masked = Masked(device, key.algorithm, order)
            check_length(masked.facts)
            return masked.decaps(masked.split(_held(parts.expanded)), ciphertext)
        check_length(device.describe(key.algorithm))
        lent = key._spending() if isinstance(key, OneUseKey) else nullcontext(_held(parts.expanded))
        with lent as secret:
            return device.call(key.algorithm, "decaps", [secret, ciphertext]).outputs[0]


def sign(
    key: PrivateKey,
    message: Message,
    *,
    context: bytes = b"",
    deterministic: bool = False,
    order: int = 0,
    on: str | Session | None = None,
) -> bytes:
    """Sign bytes, or the rest of a binary file, in constant memory.

    A `deterministic` signature follows from the key, the message and the context alone.
    With a masking `order` from 1, this machine splits the key, and the target gets only its shares.
    """
    parts = _parts(key, PrivateKey, "signature", "sign")
    with _device(on, key.sealed) as device:
        if parts.sealed is not None:
            sealer = Sealed(device, key.algorithm, order)
            signed = _signed(parts, sealer.facts, message, context)
            return sealer.sign(parts.sealed, *signed, deterministic=bool(deterministic))
        name, secret = parts.scheme, _held(parts.expanded)
        if order != 0:
            masked = Masked(device, name, order)
            signed = _signed(parts, masked.facts, message, context)
            return masked.sign(masked.split(secret), *signed, deterministic=bool(deterministic))
        if deterministic:
            salt = representative.new_salt(name, None)
        else:
            salt = secrets.token_bytes(representative.salt_len(name))
        signed = _signed(parts, device.describe(name), message, context, salt)
        inputs = (secret, *signed, int(bool(deterministic)))
        return device.call(name, "sign", inputs, random=None).outputs[0]


def verify(
    key: PublicKey,
    signature: bytes,
    message: Message,
    *,
    context: bytes = b"",
    on: str | Session | None = None,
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
