"""The calls on masked keys, in software and on the engine's RTL."""

import ctypes as c
import hashlib
from functools import cache

import numpy as np

from litepqc._catalog.masked import MASKED, MASKED_KEMS
from litepqc._measure.cases import benchmark
from litepqc_models import masked_model
from litepqc_models.qtesla_model import unpack_signed
from litepqc_sim import _port
from litepqc_sim._headers import API
from support.library_api import Buffer, Context, Kem, Output, descriptor, function, structure
from support.sig_api import EngineContext, Sig, options

HEADER_LEN, TAG_LEN, CHECKSUM_LEN = 32, 8, 8


def symbol_of(name):
    assert name in MASKED or name in MASKED_KEMS
    return name.lower().replace("-", "_")


@cache
def key_pair(name, number=0):
    if name in MASKED_KEMS:
        return Kem(symbol_of(name)).keygen_from_seed(entropy(number)[:64])
    return Sig(symbol_of(name)).keygen_from_seed(bytes([number]) * 32)


def entropy(label):
    return hashlib.shake_128(repr(label).encode()).digest(1024)


class MaskedKey:
    """An lpqc_masked_key, its storage, and a context with just the workspace that it asks for."""

    prefix, ordinary = "masked", Sig

    def __init__(self, name, order, offset=0, shape=None, **context):
        self.name, self.order, self.offset = name, order, offset
        self.plain, symbol = self.ordinary(symbol_of(name)), f"masked_{symbol_of(name)}"
        self.length, self.workspace_len = (
            function(f"{self.prefix}_{part}_len", c.c_size_t)(descriptor(symbol), order)
            for part in ("key", "workspace")
        )
        if shape is None:
            self.scheme = c.cast(descriptor(symbol), c.c_void_p)
            self.context = Context(
                **{"workspace_len": self.workspace_len, **context}, offset=offset
            )
        else:
            self.scheme = c.addressof(c.c_char.in_dll(_port.library(), f"lpqc_{symbol}"))
            self.context = EngineContext(shape, offset)
        self.storage = Output(self.length, offset)

    @property
    def sig(self):
        return self.plain

    @property
    def stored(self):
        return self.storage.content

    @stored.setter
    def stored(self, content):
        self.storage = Buffer(content, self.offset)

    @property
    def structure(self):
        members = {"bytes": self.storage.pointer, "len": self.storage.length}
        return structure(f"{self.prefix}_key", scheme=self.scheme, **members)

    def call(self, operation, *arguments, random, first=None):
        self.context.entropy = entropy(0) if random is None else random
        return self.context.call(f"{self.prefix}_{operation}", first or self.structure, *arguments)

    def take(self, secret_key=None, random=None):
        secret_key = key_pair(self.name)[1] if secret_key is None else secret_key
        self.call("import", c.c_uint(self.order), secret_key, random=random)
        return self

    def keygen(self, random=None):
        length = self.plain.info.public_key_len
        return self.call("keygen", c.c_uint(self.order), length, random=random)[0]

    def keygen_from_seed(self, seed, random=None):
        length = self.plain.info.public_key_len
        return self.call("keygen_from_seed", c.c_uint(self.order), length, seed, random=random)[0]

    def sign(self, message, random=None, exact=False, **given):
        length = self.sig.info.signature_len
        return self.call(
            "sign" + "_exact" * exact, length, message, options(**given), random=random
        )[0]


class MaskedKemKey(MaskedKey):
    """The same for an lpqc_masked_kem_key."""

    prefix, ordinary = "masked_kem", Kem

    def encaps(self, public_key, random=None):
        info, order = self.plain.info, c.c_uint(self.order)
        scheme = c.cast(self.scheme, c.c_void_p)
        sizes = info.ciphertext_len, info.shared_secret_len
        return self.call("encaps", order, *sizes, public_key, random=random, first=scheme)

    def decaps(self, ciphertext, random=None):
        return self.call("decaps", self.plain.info.shared_secret_len, ciphertext, random=random)[0]

    @property
    def for_exchange(self):
        make = function("masked_kem_for_exchange", API.lpqc_kem_masking)
        return make(self.structure.contents, self.order)


class Layout:
    """Where docs/reference/masked-key-format.md puts the parts of a stored key."""

    def __init__(self, stored, public_len, polynomials, q):
        self.stored, self.shares, self.q = stored, stored[6] + 1, q
        self.bits = (q - 1).bit_length()
        self.records, at = [], HEADER_LEN + public_len
        for share_len in [32, *(len(row) * self.bits // 8 for row in polynomials)]:
            end = at + TAG_LEN + self.shares * (CHECKSUM_LEN + share_len)
            first = end - self.shares * share_len
            parts = [slice(start, start + share_len) for start in range(first, end, share_len)]
            self.records.append((slice(at, end), parts))
            at = end
        assert at == len(stored)

    @property
    def hedges(self):
        return b"".join(self.stored[part] for part in self.records[0][1])

    def shares_of(self, index):
        parts = self.records[1 + index][1]
        return [unpack_signed(self.stored[part], self.bits) % (1 << self.bits) for part in parts]


@cache
def parts(name, secret_key=None):
    return masked_model.key_parts(benchmark(name).model, secret_key or key_pair(name)[1])


def layout(key, secret_key=None):
    public, polynomials, q = parts(key.name, secret_key)
    return Layout(key.stored, len(public), polynomials, q)


def assert_holds(key, secret_key=None):
    """The stored bytes are shares of this secret key."""
    public, polynomials, q = parts(key.name, secret_key)
    assert key.stored[HEADER_LEN:].startswith(public)
    found, secret_key = layout(key, secret_key), secret_key or key_pair(key.name)[1]
    assert np.array_equal(
        [sum(found.shares_of(i)) % q for i in range(len(polynomials))], polynomials
    )
    assert key.stored[4] == (2 if key.name.startswith("ML-") else 1)
    if key.stored[4] == 2:
        seed = secret_key[-32:] if key.name in MASKED_KEMS else secret_key[32:64]
        assert masked_model.joined(found.hedges) == seed and seed not in key.stored


def damaged_copies(key):
    """The stored bytes with a bit flipped at each end of each part, and with other lengths."""
    good, records = key.stored, layout(key).records
    places = [*range(HEADER_LEN + 1), records[0][0].start - 1]
    for whole, shares in records:
        places += [whole.start, whole.start + 8, shares[0].start - 1]
        places += [at for share in shares for at in (share.start, share.stop - 1)]
    for at in places:
        yield good[:at] + bytes([good[at] ^ 1 << at % 8]) + good[at + 1 :]
    yield from (b"", good[:7], good[:-1], good + b"\0", bytes(len(good)))


def assert_renewed(before, after):
    """Two layouts of one key have no share in common."""
    for index in range(len(before.records) - 1):
        for old, new in zip(before.shares_of(index), after.shares_of(index), strict=True):
            assert np.mean(old == new) < 0.01 and abs(new.std() * 12**0.5 / after.q - 1) < 0.15
    hedges = before.hedges + after.hedges
    assert len({hedges[at : at + 32] for at in range(0, len(hedges), 32)}) == 2 * after.shares
