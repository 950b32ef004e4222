"""The calls on sealed keys, and their stored form as docs/reference/sealed-key-format.md has it."""

import hashlib

from dilithium_py import ml_dsa
from kyber_py import ml_kem

from litepqc._catalog.engines import PROTECTED
from litepqc_models import sealing_model
from litepqc_sim._headers import API
from support.library_api import Kem
from support.masked_api import entropy
from support.sealed_calls import DEVICE_SECRET
from support.sig_api import EngineContext, Sig, options

NAMES = ("ML-KEM-512", "ML-KEM-768", "ML-KEM-1024", "ML-DSA-44", "ML-DSA-65", "ML-DSA-87")
KEM, ML_DSA = NAMES[0], NAMES[3]
HEADER_LEN = 16


def is_kem(name):
    return name.startswith("ML-KEM")


def peer(name):
    return getattr(ml_kem if is_kem(name) else ml_dsa, name.replace("-", "_"))


def seed_of(name):
    return entropy(name)[: 64 if is_kem(name) else 32]


def with_header(name, body):
    start = b"LPQS" + bytes([1, 1 + NAMES.index(name), 0, 0])
    return start + hashlib.shake_128(start + body).digest(8) + body


def modelled(name, seed=None, secret=DEVICE_SECRET):
    """The public key, the secret key and the sealed key of a seed."""
    seed = seed or seed_of(name)
    public_key, secret_key = peer(name).key_derive(seed)
    body = sealing_model.seal(secret, name, public_key, seed)
    return public_key, secret_key, with_header(name, body)


class Sealing:
    """One algorithm's calls on a device, which has the least workspace. No shape is software."""

    def __init__(self, name, secret=DEVICE_SECRET, shape=PROTECTED, offset=0):
        symbol = name.lower().replace("-", "_")
        self.plain = (Kem if is_kem(name) else Sig)(symbol)
        self.plain.symbol, self.info, self.context = symbol, self.plain.info, self.plain.context
        self.key_len = HEADER_LEN + self.info.public_key_len + 32 + self.info.seed_len
        if shape:
            self.context = self.plain.context = EngineContext(shape, offset, secret=secret)
            self.context._context._workspace = bytearray(API.LPQC_SEALED_WORKSPACE_LEN)

    def call(self, operation, *arguments, random=None):
        """A `random` that is given must be drawn to its end."""
        self.context.entropy = entropy(operation) if random is None else random
        outputs = self.context.call(f"sealed_{operation}", self.plain, *arguments)
        assert random is None or not self.context.entropy
        return outputs

    def keygen(self, random=None):
        lengths = self.info.public_key_len, self.key_len
        return self.call(f"{self.plain.kind}_keygen", *lengths, random=random)

    def take(self, seed, random=None):
        lengths = self.info.public_key_len, self.key_len
        return self.call(f"{self.plain.kind}_import", *lengths, seed, random=random)

    def public_key(self, key):
        return self.call(f"{self.plain.kind}_public_key", self.info.public_key_len, key)[0]

    def decaps(self, key, ciphertext, random=None):
        return self.call("decaps", self.info.shared_secret_len, ciphertext, key, random=random)[0]

    def sign(self, key, message, random=None, **given):
        how = options(**given)
        return self.call("sign", self.info.signature_len, message, key, how, random=random)[0]

    def use(self, key, random=None):
        if self.plain.kind == "kem":
            return self.decaps(key, bytes(self.info.ciphertext_len), random)
        return self.sign(key, b"message", random)
