"""Falcon-512, after version 1.2 of its specification, in NumPy's floating point.

docs/research/falcon.md says how the random bytes are derived. It is not constant-time: never give
it a real key.
"""

import hashlib
import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from itertools import count
from typing import Any

import numpy as np
from Crypto.Hash import SHAKE128, SHAKE256
from numpy.typing import ArrayLike

from litepqc_models import ntru_model
from litepqc_models.lattice_model import Gaussian, Ints, Read
from litepqc_models.ntru_model import Values, fft, rounded

N, Q = 512, 12289
SALT_LEN, SIGNATURE_LEN = 40, 666
SQUARED_NORM = 34034726
SIGMA, SIGMA_MAX = 165.7366171829776, 1.8205
KEY_NORM = 1.17 * math.sqrt(Q)
SIGMA_MIN = SIGMA / KEY_NORM

Tree = float | tuple[Values, "Tree", "Tree"]

_KEY_GAUSSIAN = Gaussian(repr(KEY_NORM / math.sqrt(2 * N)))
_WEIGHTS = [math.exp(-z * z / (2 * SIGMA_MAX**2)) for z in range(19)]
_TAILS = [round(2**72 * math.fsum(_WEIGHTS[z:]) / math.fsum(_WEIGHTS)) for z in range(1, 19)]


@cache
def _roots(n: int) -> Values:
    return np.exp(1j * np.pi * (2 * np.arange(n) + 1) / n)


def _split(values: Values) -> tuple[Values, Values]:
    half = len(values) // 2
    a, b = values[:half], values[half:]
    return (a + b) / 2, (a - b) / (2 * _roots(len(values))[:half])


def _merge(even: Values, odd: Values) -> Values:
    turned = odd * _roots(2 * len(even))[: len(even)]
    return np.concatenate([even + turned, even - turned])


@cache
def _transform() -> Ints:
    """Row i has the powers of the i-th root of x^n + 1 modulo q."""
    root = next(x for x in count(2) if pow(x, N, Q) == Q - 1)
    powers = np.array([pow(root, i, Q) for i in range(2 * N)])
    return powers[np.outer(2 * np.arange(N) + 1, np.arange(N)) % (2 * N)]


def quotient(a: ArrayLike, b: ArrayLike) -> Ints:
    """a / b modulo q. Raises ValueError if b has no inverse."""
    top, bottom = (_transform() @ np.asarray(poly) % Q for poly in (a, b))
    values = top * [pow(int(x), -1, Q) for x in bottom] % Q
    return np.asarray(values[::-1] @ _transform() * pow(N, -1, Q) % Q)


def centred(poly: ArrayLike) -> Ints:
    return (np.asarray(poly, np.int64) + Q // 2) % Q - Q // 2


def _bytes_of(bits: str) -> bytes:
    return int(bits, 2).to_bytes(len(bits) // 8)


def pack(poly: Iterable[int], width: int) -> bytes:
    return _bytes_of("".join(f"{x % 2**width:0{width}b}" for x in poly))


def _unpack_signed(data: bytes) -> list[int]:
    bits, width = f"{int.from_bytes(data):0{8 * len(data)}b}", 8 * len(data) // N
    fields = (bits[at : at + width] for at in range(0, len(bits), width))
    return [int(field, 2) - (int(field[0]) << width) for field in fields]


def encode_secret_key(f: Iterable[int], g: Iterable[int], big_f: Iterable[int]) -> bytes:
    return b"\x59" + pack(f, 6) + pack(g, 6) + pack(big_f, 8)


def basis(secret_key: bytes) -> tuple[list[int], ...]:
    """f, g, F and G."""
    f, g, big_f = map(_unpack_signed, (secret_key[1:385], secret_key[385:769], secret_key[769:]))
    return f, g, big_f, centred(quotient(ntru_model.product(g, big_f), f)).tolist()


def compress(s2: Iterable[int]) -> str:
    """Algorithm 17, without the padding."""
    return "".join(f"{int(x < 0)}{abs(x) % 128:07b}{'0' * (abs(x) >> 7)}1" for x in s2)


def encode_signature(salt: bytes, bits: str) -> bytes:
    return b"\x39" + salt + _bytes_of(bits.ljust(8 * (SIGNATURE_LEN - 1 - SALT_LEN), "0"))


def hash_to_point(read: Read) -> Ints:
    """Algorithm 3."""
    point: list[int] = []
    while len(point) < N:
        if (candidate := int.from_bytes(read(2))) < 5 * Q:
            point.append(candidate % Q)
    return np.array(point)


def sampler_z(read: Read, centre: float, sigma: float) -> int:
    """Algorithms 12 to 15, with the exponential itself in place of their approximation."""
    floor = math.floor(centre)
    while True:
        uniform = int.from_bytes(read(9))
        z0 = sum(uniform < tail for tail in _TAILS)
        z = z0 + 1 if read(1)[0] & 1 else -z0
        x = (z - (centre - floor)) ** 2 / (2 * sigma**2) - z0**2 / (2 * SIGMA_MAX**2)
        chance = int(2**64 * SIGMA_MIN / sigma * math.exp(-x))
        differences = (read(1)[0] - byte for byte in chance.to_bytes(8))
        if next(filter(None, differences), 0) < 0:
            return floor + z


def _ldl(g00: Values, g01: Values, g11: Values) -> Tree:
    """Algorithms 8 and 9, with leaves that are standard deviations."""

    def child(diagonal: Values) -> Tree:
        if len(diagonal) == 1:
            return SIGMA / math.sqrt(diagonal[0].real)
        even, odd = _split(diagonal)
        return _ldl(even, odd, even)

    l10 = g01.conj() / g00
    return l10, child(g00), child(g11 - l10 * l10.conj() * g00)


@cache
def _expanded(secret_key: bytes) -> tuple[tuple[Values, ...], Tree]:
    f, g, big_f, big_g = rows = tuple(map(fft, basis(secret_key)))
    gram = [
        a * c.conj() + b * d.conj()
        for a, b, c, d in ((g, f, g, f), (g, f, big_g, big_f), (big_g, big_f, big_g, big_f))
    ]
    return rows, _ldl(*gram)


def _sample_pair(read: Read, t0: Values, t1: Values, tree: Tree) -> tuple[Values, Values]:
    """Algorithm 11."""

    def sample(t: Values, child: Tree) -> Values:
        if isinstance(child, float):
            return np.array([sampler_z(read, t[0].real, child)], np.complex128)
        return _merge(*_sample_pair(read, *_split(t), child))

    assert not isinstance(tree, float)
    l10, left, right = tree
    z1 = sample(t1, right)
    return sample(t0 + (t1 - z1) * l10, left), z1


def _small_poly(read: Read) -> list[int]:
    low, high = np.frombuffer(read(8 * N), "<u4").astype(np.int64).reshape(-1, 2).T
    number = low % 2**31 + (high % 2**31 << 31)
    magnitude = np.searchsorted(_KEY_GAUSSIAN.thresholds, number, side="right")
    return [int(x) for x in np.where(high >> 31, -magnitude, magnitude)]


def gram_schmidt_norm(f: list[int], g: list[int]) -> float:
    """Line 9 of Algorithm 5."""
    power = abs(fft(f)) ** 2 + abs(fft(g)) ** 2
    return math.sqrt(max(power.mean(), Q**2 * (1 / power).mean()))


@cache
def _keygen(seed: bytes) -> tuple[bytes, bytes]:
    read = SHAKE256.new(seed).read
    while True:
        if sum(f := _small_poly(read)) % 2 == 0:
            continue
        g = _small_poly(read)
        if max(map(abs, f + g)) < 32 and gram_schmidt_norm(f, g) <= KEY_NORM:
            with suppress(ValueError):
                h, (big_f, big_g) = quotient(g, f), ntru_model.solve(f, g, Q)
                if max(map(abs, big_f + big_g)) < 128:
                    return b"\x09" + pack(h, 14), encode_secret_key(f, g, big_f)


class Falcon:
    q = Q
    expected_attempts = 1.0
    keygen = staticmethod(_keygen)

    def mu(self, message: bytes, purpose: bytes) -> bytes:
        """What a protocol signs."""
        return hashlib.sha3_512(purpose + b"\0" + message).digest()

    def sign(
        self, secret_key: bytes, message: bytes, random: bytes, purpose: bytes = b""
    ) -> tuple[bytes, int]:
        """Algorithm 10: a signature, and its attempts."""
        salt = hashlib.shake_256(random).digest(SALT_LEN)
        if purpose:
            c = hash_to_point(SHAKE128.new(salt + self.mu(message, purpose)).read)
        else:
            c = hash_to_point(SHAKE256.new(salt + message).read)
        read = SHAKE256.new(secret_key + c.astype("<u2").tobytes()).read
        (f, g, big_f, big_g), tree = _expanded(secret_key)
        t0, t1 = -fft(c) * big_f / Q, fft(c) * f / Q
        attempts = 0
        while True:
            attempts += 1
            z0, z1 = _sample_pair(read, t0, t1, tree)
            s1, s2 = c - rounded(z0 * g + z1 * big_g), rounded(z0 * f + z1 * big_f)
            bits = compress(s2)
            if s1 @ s1 + s2 @ s2 <= SQUARED_NORM and len(bits) <= 8 * (
                SIGNATURE_LEN - 1 - SALT_LEN
            ):
                return encode_signature(salt, bits), attempts


def model(name: str, parameters: Mapping[str, Any]) -> Falcon:
    return Falcon()
