"""The inputs of a batch of traces: fixed or random secrets, in fresh shares."""

import hashlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from litepqc._base.errors import LitePQCError

Numbers = NDArray[np.int64]
Bytes = NDArray[np.uint8]

FIXED, RANDOM = 0, 1
_SEED_BYTES = 32
_LEAST_CHANCE = 1e-3


def pack(values: Numbers, bits: int) -> Bytes:
    """Fields of this width along the last axis, lowest bit first."""
    octets = values.astype("<u4")[..., None].view(np.uint8)
    fields = np.unpackbits(octets, axis=-1, count=bits, bitorder="little")
    return np.packbits(fields.reshape(*values.shape[:-1], -1), axis=-1, bitorder="little")


def rows_of(data: bytes, count: int) -> Bytes:
    return np.broadcast_to(np.frombuffer(data, np.uint8), (count, len(data)))


def _rejects(seed: bytes, nonce: int, modulus: int, n: int) -> bool:
    """Whether math/masking/arithmetic.c would skip a candidate in the mask from this stream."""
    bits = modulus.bit_length()
    stride = (bits + 7) // 8
    stream = hashlib.shake_128(seed + nonce.to_bytes(4, "little")).digest(n * stride + 4)
    return bool((np.ndarray(n, "<u4", stream, strides=stride) & (1 << bits) - 1).max() >= modulus)


class Batch:
    """Arrays have a row for each trace. Shares are laid out as math/masking/masker.h says."""

    def __init__(
        self, random: np.random.Generator, count: int, n: int, shares: int, masks_off: bool
    ) -> None:
        self.random, self.count, self.n = random, count, n
        self.shares, self.masks_off = shares, masks_off
        self.classes = random.permutation(np.arange(count, dtype=np.uint16) % 2)
        self.fixed: Numbers | None = None
        """Replaces the experiment's own secret in the fixed class."""
        self.known: Numbers | None = None
        """A public operand that varies, for the correlation analysis."""

    def secret(self, low: int, high: int, fixed: ArrayLike | None = None, n: int = 0) -> Numbers:
        """Coefficients from `low` to `high`, which in the fixed class are all `high` by default.

        Equal coefficients make the 32 bits of a word leak in the same direction.
        """
        values = self.random.integers(low, high, (self.count, n or self.n), endpoint=True)
        own = high if fixed is None else fixed
        values[self.classes == FIXED] = own if self.fixed is None else self.fixed
        return values

    def noise(self, *shape: int) -> Bytes:
        words = self.random.bit_generator.random_raw(-(-self.count * int(np.prod(shape)) // 8))
        return np.resize(words.view(np.uint8), (self.count, *shape))

    def seeds(self, modulus: int, nonces: Sequence[int]) -> Bytes:
        """One for each share, with which these nonces' masks modulo a prime reject no candidate.

        The masks are uniform all the same. The last share's seed draws none of them.
        """
        seeds = self.noise(self.shares, _SEED_BYTES)
        candidates = self.n * len(nonces)
        chance = (modulus / (1 << modulus.bit_length())) ** candidates if modulus % 2 else 1
        if chance < _LEAST_CHANCE:
            raise LitePQCError(
                "Too few seeds keep its traces aligned at this order; try a lower one."
            )
        for row in seeds if modulus % 2 and nonces else ():
            for seed in row[:-1]:
                while any(_rejects(seed.tobytes(), i, modulus, self.n) for i in nonces):
                    seed[:] = np.frombuffer(self.random.bytes(_SEED_BYTES), np.uint8)
        return seeds

    def masks(self, *shape: int) -> Bytes:
        return np.zeros((self.count, *shape), np.uint8) if self.masks_off else self.noise(*shape)

    def boolean(self, values: Numbers, bits: int) -> Bytes:
        """Indexed by trace, bit, share and byte."""
        rows = self.masks(bits, self.shares, self.n // 8)
        planes = pack(values[:, None] >> np.arange(bits)[:, None], 1)
        rows[:, :, 0] ^= np.bitwise_xor.reduce(rows, axis=2) ^ planes
        return rows

    def arithmetic(self, values: Numbers, modulus: int) -> Bytes:
        """Indexed by trace, share and byte."""
        bound = 1 if self.masks_off else modulus
        shares = self.random.integers(bound, size=(self.count, self.shares, values.shape[-1]))
        shares[:, 0] += values - shares.sum(axis=1)
        return pack(shares % modulus, (modulus - 1).bit_length())
