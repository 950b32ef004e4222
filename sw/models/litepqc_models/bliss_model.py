"""BLISS as Algorithms 5 to 7 of its paper have it, with the formats of docs/research/bliss.md.

It shares no code and no table with the library. It is not constant-time: never give it a real key.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cache
from hashlib import sha3_512, shake_256
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from Crypto.Hash import SHAKE256

from litepqc_models.lattice_model import GAUSSIANS, Ints, Read, product
from litepqc_models.reconciliation import pack, unpack

N, Q = 512, 12289
VERSION = 1
_ZETA = pow(Q - 2, -1, 2 * Q)
_PUBLIC_BITS = 14
_DIGEST_LEN, _MU_LEN = 32, 64
_LOW_BITS = [8] * N + [0] * N
_ONE = np.eye(1, N, dtype=np.int64)[0]


class Attempt(NamedTuple):
    z1: Ints
    z2: Ints
    dagger: Ints
    digest: bytes
    shift: Ints
    """(-1)^b S c."""
    accepted: bool


def _centred(x: Ints, modulus: int) -> Ints:
    return (x + modulus // 2) % modulus - modulus // 2


def _rotations(x: Ints) -> Ints:
    """Row i is X^i x."""
    rows: Ints = np.concatenate([-x, x])[N + np.arange(N) - np.arange(N)[:, None]]
    return rows


@cache
def _vandermonde() -> tuple[Ints, Ints]:
    """The values at the roots of X^N + 1 from the coefficients, and back."""
    root = next(x for x in count(2) if pow(x, N, Q) == Q - 1)
    powers = np.array([pow(root, i, Q) for i in range(2 * N)])
    exponents = np.outer(2 * np.arange(N) + 1, np.arange(N))
    return powers[exponents % (2 * N)], powers[-exponents.T % (2 * N)] * pow(N, -1, Q) % Q


def inverse(x: Ints) -> Ints | None:
    forward, back = _vandermonde()
    values = forward @ x % Q
    return back @ np.array([pow(int(v), -1, Q) for v in values]) % Q if values.all() else None


def _stream(*parts: bytes) -> Read:
    return SHAKE256.new(b"".join(parts)).read


@dataclass(frozen=True)
class Model:
    number: int
    sigma: int
    ones: int
    twos: int
    kappa: int
    c: float
    d: int
    b_2: int
    b_infinity: int
    signature_len: int

    @property
    def header(self) -> bytes:
        return bytes([VERSION << 4 | self.number])

    @property
    def p(self) -> int:
        return 2 * Q >> self.d

    @property
    def bound(self) -> int:
        """N_kappa(S) is below it."""
        return math.ceil(self.c**2 * 5 * (self.ones + 4 * self.twos) * self.kappa)

    @property
    def expected_attempts(self) -> float:
        """M. Fewer than 1 in 100 more are lost to the signature's length."""
        return math.exp(self.bound / (2 * self.sigma**2))

    @property
    def _secret_bits(self) -> int:
        return 3 if self.twos else 2

    def n_kappa(self, f: Ints, g: Ints) -> int:
        rows = np.hstack([_rotations(f), _rotations(2 * g + _ONE)])
        gram = _rotations(rows @ rows[0])
        return int(np.sort(np.sort(gram)[:, -self.kappa :].sum(axis=1))[-self.kappa :].sum())

    def candidates(self, seed: bytes) -> Iterator[tuple[Ints, Ints]]:
        magnitudes = np.repeat([2, 1, 0], [self.twos, self.ones, N - self.twos - self.ones])
        for index in count():
            read = _stream(seed, self.header, index.to_bytes(4, "little"))
            words = np.frombuffer(read(8 * N), "<u4").astype(np.int64).reshape(2, N)
            values = np.where(words % 2, -magnitudes, magnitudes)
            f, g = np.sort(words // 8 * 8 + values + 2) % 8 - 2
            yield f, g

    def secret_key(self, f: Ints, g: Ints) -> bytes:
        bits = self._secret_bits
        return self.header + pack(np.concatenate([f, g]) + 2 ** (bits - 1) - 1, bits)

    def secrets(self, secret_key: bytes) -> tuple[Ints, Ints]:
        """f and g."""
        bits = self._secret_bits
        f, g = np.reshape(unpack(secret_key[1:], bits), (2, N)) - (2 ** (bits - 1) - 1)
        return f, g

    def keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        return next(
            (
                self.header + pack(product(2 * g + _ONE, over_f, Q), _PUBLIC_BITS),
                self.secret_key(f, g),
            )
            for f, g in self.candidates(seed)
            if self.n_kappa(f, g) < self.bound and (over_f := inverse(f)) is not None
        )

    def challenge(self, digest: bytes) -> Ints:
        read, c = _stream(digest), np.zeros(N, np.int64)
        while c.sum() < self.kappa:
            c[int.from_bytes(read(2), "little") % N] = 1
        return c

    def _high(self, u: Ints) -> Ints:
        return (_centred(u, 2 * Q) + (1 << self.d - 1) >> self.d) % self.p

    def _digest(self, mu: bytes, high: Ints) -> bytes:
        return shake_256(mu + bytes(high.tolist())).digest(_DIGEST_LEN)

    def chance(self, norm: int, inner: int) -> Decimal:
        """That an attempt is accepted, given |S c|^2 and <z, S c>."""
        with localcontext(prec=40):
            variance = Decimal(self.sigma**2)
            cosh = ((inner / variance).exp() + (-inner / variance).exp()) / 2
            return ((norm - self.bound) / (2 * variance)).exp() / cosh

    def attempts(self, secret_key: bytes, mu: bytes, random: bytes) -> Iterator[Attempt]:
        s1, g = self.secrets(secret_key)
        s2, over_f = 2 * g + _ONE, inverse(s1)
        assert over_f is not None
        a1 = 2 * product(s2, over_f, Q)
        seed = shake_256(secret_key + random + mu).digest(32)
        for index in count():
            read = _stream(seed, index.to_bytes(4, "little"))
            y1, y2 = (GAUSSIANS[str(self.sigma)].sample(read, N) for _ in range(2))
            b, coin = divmod(int.from_bytes(read(8), "little"), 2**63)
            u = _ZETA * product(a1, y1, 2 * Q) + y2
            digest = self._digest(mu, self._high(u))
            c = self.challenge(digest)
            shift = (-1) ** b * np.concatenate([_centred(product(s, c, Q), Q) for s in (s1, s2)])
            z = np.concatenate([y1, y2]) + shift
            dagger = _centred(self._high(u) - self._high(u - z[N:]), self.p)
            accepted = coin < 2**63 * self.chance(int(shift @ shift), int(z @ shift))
            yield Attempt(z[:N], z[N:], dagger, digest, shift, accepted)

    def is_bounded(self, z1: Ints, dagger: Ints) -> bool:
        z = np.concatenate([z1, dagger << self.d])
        return bool(z @ z <= self.b_2**2 and abs(z).max() <= self.b_infinity)

    def encode(self, digest: bytes, z1: Ints, dagger: Ints) -> bytes:
        """Padded to the signature's length, which it may exceed."""
        ranks = (2 * x - 1 if x > 0 else -2 * x for x in (*z1.tolist(), *dagger.tolist()))
        bits = "".join(
            f"{rank:016b}"[::-1][:low] + "0" * (rank >> low) + "1"
            for rank, low in zip(ranks, _LOW_BITS, strict=True)
        )
        code = int(bits[::-1], 2).to_bytes(-(-len(bits) // 8), "little")
        return (self.header + digest + code).ljust(self.signature_len, b"\0")

    def decode(self, signature: bytes) -> tuple[bytes, Ints, Ints]:
        """The inverse of `encode`."""
        digest, code = signature[1 : 1 + _DIGEST_LEN], signature[1 + _DIGEST_LEN :]
        bits, at, values = f"{int.from_bytes(code, 'little'):b}"[::-1], 0, []
        for low in _LOW_BITS:
            stop = bits.index("1", at + low)
            rank = int("0" + bits[at : at + low][::-1], 2) + (stop - at - low << low)
            values.append((rank + 1) // 2 if rank % 2 else -rank // 2)
            at = stop + 1
        return digest, np.array(values[:N]), np.array(values[N:])

    @staticmethod
    def mu(message: bytes, context: bytes = b"") -> bytes:
        """What is signed: for a protocol, a digest that no file has."""
        if context:
            return sha3_512(context + b"\0" + message).digest()
        return shake_256(message).digest(_MU_LEN)

    def sign(
        self, secret_key: bytes, message: bytes, random: bytes, context: bytes = b""
    ) -> tuple[bytes, int]:
        """A signature, and the attempts that it took. `context` is a protocol's purpose."""
        mu = self.mu(message, context)
        return next(
            (signature, number)
            for number, one in enumerate(self.attempts(secret_key, mu, random), 1)
            if one.accepted and self.is_bounded(one.z1, one.dagger)
            if len(signature := self.encode(one.digest, one.z1, one.dagger)) == self.signature_len
        )

    def recovered_digest(self, public_key: bytes, message: bytes, signature: bytes) -> bytes:
        """Line 3 of Algorithm 7: it is the signature's own if that is valid."""
        digest, z1, dagger = self.decode(signature)
        a1 = 2 * np.array(unpack(public_key[1:], _PUBLIC_BITS))
        u = _ZETA * (product(a1, z1, 2 * Q) + Q * self.challenge(digest))
        return self._digest(self.mu(message), (self._high(u) + dagger) % self.p)


_SETS = {
    "BLISS-I": Model(1, 215, 154, 0, 23, 1.62, 10, 12872, 2100, 754),
    "BLISS-IV": Model(4, 271, 231, 31, 39, 1.88, 8, 9901, 1613, 851),
}


def model(name: str, parameters: Mapping[str, Any]) -> Model:
    assert (parameters["n"], parameters["q"]) == (N, Q)
    return _SETS[name]
