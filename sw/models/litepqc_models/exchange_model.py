"""The reconciliation KEMs, from Figures 2, 3, 4 and 8 of Bindel et al.

It shares no code and no table with the library. It is not constant-time: never give it a real key.
"""

import hashlib
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cached_property
from itertools import accumulate
from typing import Any, ClassVar

import numpy as np
from Crypto.Hash import SHAKE128

from litepqc_models import reconciliation
from litepqc_models.lattice_model import GAUSSIANS, Ints, Read, Rq, stream
from litepqc_models.reconciliation import pack, unpack

SEED_LEN = 32
SECRET, ERROR, LAST_ERROR, COINS, SEED = range(5)
"""What a stream is for."""


@dataclass(frozen=True)
class Model(ABC):
    """Key generation and encapsulation each draw one seed."""

    ring: Rq
    keygen_random_len: ClassVar[int] = SEED_LEN
    error_scale: ClassVar[int] = 1
    public_seed_len: ClassVar[int] = 0
    secret_seed_len: ClassVar[int] = 0

    @abstractmethod
    def hint(self, v: Ints, coins: Read) -> tuple[bytes, bytes]:
        """The end of the ciphertext, and the shared secret."""

    @abstractmethod
    def recover(self, w: Ints, hints: bytes) -> bytes: ...

    def noise(self, read: Read) -> Ints:
        return GAUSSIANS["3_19"].sample(read, self.ring.n)

    def _shared(self, seed: bytes) -> Ints:
        return self.ring.uniform(SHAKE128.new(seed + self.ring.q.to_bytes(4, "little")).read)

    def _sample(self, a: Ints, s: Ints, error: Read) -> Ints:
        return (self.ring.multiply(a, s) + self.error_scale * self.noise(error)) % self.ring.q

    def _split(self, data: bytes) -> tuple[Ints, bytes]:
        cut = self.ring.encoded_len
        return np.array(self.ring.decode(data[:cut])), data[cut:]

    def keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        s, more = self.noise(stream(seed, SECRET)), stream(seed, SEED)
        public_seed, secret_seed = more(self.public_seed_len), more(self.secret_seed_len)
        b = self._sample(self._shared(public_seed), s, stream(seed, ERROR))
        return self.ring.encode(b) + public_seed, self.ring.encode(s) + secret_seed

    def encaps(self, public_key: bytes, seed: bytes) -> tuple[bytes, bytes]:
        b, public_seed = self._split(public_key)
        s = self.noise(stream(seed, SECRET))
        u = self._sample(self._shared(public_seed), s, stream(seed, ERROR))
        hints, key = self.hint(self._sample(b, s, stream(seed, LAST_ERROR)), stream(seed, COINS))
        return self.ring.encode(u) + hints, key

    def decaps(self, secret_key: bytes, ciphertext: bytes) -> bytes:
        (s, seed), (u, hints) = self._split(secret_key), self._split(ciphertext)
        w = self._sample(u, s, stream(seed, LAST_ERROR)) if seed else self.ring.multiply(u, s)
        return self.recover(w, hints)


class Bcns(Model):
    def hint(self, v: Ints, coins: Read) -> tuple[bytes, bytes]:
        return reconciliation.peikert_hint(v, self.ring.q, coins(len(v) // 4))

    def recover(self, w: Ints, hints: bytes) -> bytes:
        return reconciliation.peikert_recover(w, self.ring.q, hints)


class Bcns15(Bcns):
    @cached_property
    def table(self) -> list[int]:
        """2^192 times the chance of a magnitude up to 0, 1, ..., 51, for sigma = 8 / sqrt(2 pi)."""
        with localcontext(prec=120):
            # Bailey, Borwein and Plouffe's series.
            terms = ((4, 1), (-2, 4), (-1, 5), (-1, 6))
            pi = sum(Decimal(a) / (8 * k + b) / 16**k for k in range(100) for a, b in terms)
            both_signs = (2 * (-Decimal(pi) * x * x / 64).exp() for x in range(1, 100))
            sums = list(accumulate(both_signs, initial=Decimal(1)))
            return [int(part / sums[-1] * 2**192) for part in sums[:52]]

    def magnitudes(self, data: bytes) -> Ints:
        numbers = (int.from_bytes(data[at : at + 24], "little") for at in range(0, len(data), 24))
        return np.array([bisect_left(self.table, number) for number in numbers])

    def noise(self, read: Read) -> Ints:
        """A number has 64 high bits of its own. Its low 128 are a row's XOR a column's."""
        read = SHAKE128.new(read(SEED_LEN)).read
        signs = unpack(read(self.ring.n // 8), 1)
        rows, columns = np.frombuffer(read(2 * 4 * 32 * 4), "<u4").reshape(2, 4, 32)
        low = (rows[:, :, None] ^ columns[:, None]).reshape(4, -1)
        # For each half of the numbers, the stream has their fifth words and then their sixth.
        high = np.hstack(list(np.frombuffer(read(8 * self.ring.n), "<u4").reshape(2, 2, -1)))
        magnitudes = self.magnitudes(np.vstack([low, high]).T.tobytes())
        return np.where(signs, -magnitudes, magnitudes)


class Dxl(Model):
    error_scale = 2
    secret_seed_len = SEED_LEN

    def hint(self, v: Ints, coins: Read) -> tuple[bytes, bytes]:
        hints = reconciliation.ding_hint(v.tolist(), self.ring.q, coins(len(v) // 8))
        return hints, self.recover(v, hints)

    def recover(self, w: Ints, hints: bytes) -> bytes:
        return reconciliation.ding_extract(w, self.ring.q, hints)


class Lpr(Model):
    def hint(self, v: Ints, coins: Read) -> tuple[bytes, bytes]:
        key = coins(len(v) // 8)
        return self.ring.encode(v + self.ring.q // 2 * np.array(unpack(key, 1))), key

    def recover(self, w: Ints, hints: bytes) -> bytes:
        q = self.ring.q
        return pack((4 * (self.ring.decode(hints) - w) + q) // (2 * q), 1)


@dataclass(frozen=True)
class NewHope(Model):
    """A column holds a group's four coordinates, times 8q so that they are integers."""

    k: int
    public_seed_len = SEED_LEN
    _TWICE_BASIS: ClassVar[Ints] = np.array(
        [[2, 0, 0, 1], [0, 2, 0, 1], [0, 0, 2, 1], [0, 0, 0, 1]]
    )

    def noise(self, read: Read) -> Ints:
        """The sum of k / 8 polynomials, each with a byte's weight minus the next one's."""
        pairs = np.frombuffer(read(self.k * self.ring.n // 4), np.uint8).reshape(-1, self.ring.n, 2)
        total: Ints = np.bitwise_count(pairs).sum(axis=0, dtype=np.int64) @ [1, -1]
        return total

    def hint(self, v: Ints, coins: Read) -> tuple[bytes, bytes]:
        q = self.ring.q
        unit = 8 * q
        x = 32 * v.reshape(4, -1) + 16 * np.array(unpack(coins(len(v) // 32), 1))
        whole, halves = (x + unit // 2) // unit, x // unit
        far = abs(x - unit * whole).sum(axis=0) >= unit
        z = np.where(far, halves, whole)
        hints = pack(np.vstack([z[:3] - z[3], far + 2 * z[3]]).ravel(), 2)
        return hints, self.recover(v, hints)

    def recover(self, w: Ints, hints: bytes) -> bytes:
        q = self.ring.q
        unit = 8 * q
        x = 8 * w.reshape(4, -1) - q * self._TWICE_BASIS @ np.reshape(unpack(hints, 2), (4, -1))
        distance = abs(x - (x + unit // 2) // unit * unit).sum(axis=0)
        return hashlib.sha3_256(pack(distance > unit, 1)).digest()


def model(name: str, parameters: Mapping[str, Any]) -> Model:
    ring, form = Rq(parameters["n"], parameters["q"]), name.partition("-")[0]
    if form == "NewHope":
        return NewHope(ring, k=parameters["binomial"])
    forms: dict[str, type[Model]] = {"BCNS15": Bcns15, "BCNS": Bcns, "DXL": Dxl, "LPR": Lpr}
    return forms[form](ring)
