"""Ding's exchange over plain LWE in any dimension, in the four steps that Khan times.

A row here is a column of the scheme. It is not constant-time: never give it a real key.
"""

import numpy as np
from Crypto.Hash import SHAKE128

from litepqc_models.lattice_model import GAUSSIANS, Ints, Read
from litepqc_models.plain_lwe_model import COLUMNS, Q
from litepqc_models.reconciliation import ding_extract, ding_hint

STEPS = ("matrix", "alice-0", "bob", "alice-1")
_BATCH = 512


def _noise(read: Read, length: int) -> Ints:
    batches = [GAUSSIANS["512"].sample(read, _BATCH) for _ in range(0, COLUMNS * length, _BATCH)]
    return np.concatenate(batches)[: COLUMNS * length].reshape(COLUMNS, length)


class Exchange:
    """Take the STEPS in order. Each has a stream of its own from the seed."""

    def __init__(self, n: int, seed: bytes) -> None:
        self.n, self._seed = n, seed
        self.secrets: list[Ints] = []
        self.messages: list[Ints] = []
        self.keys: list[bytes] = []
        """Alice's, and then Bob's."""

    def take(self, step: str) -> None:
        read = SHAKE128.new(self._seed + bytes([STEPS.index(step)])).read
        if step == "matrix":
            words = np.frombuffer(read(4 * self.n**2), "<u4") % 2**31
            self._matrix = words.astype(np.int64).reshape(self.n, self.n)
        elif step == "alice-0":
            self._publish(read, self._matrix.T)
        elif step == "bob":
            self._publish(read, self._matrix)
            values = self._close_values(read, self.messages[0], self.secrets[1])
            self.hints = ding_hint(values, Q, read(COLUMNS**2 // 8))
            self.keys = [ding_extract(values, Q, self.hints)]
        else:
            values = self._close_values(read, self.secrets[0], self.messages[1])
            self.keys.insert(0, ding_extract(values, Q, self.hints))

    def _publish(self, read: Read, matrix: Ints) -> None:
        self.secrets.append(_noise(read, self.n))
        self.messages.append((self.secrets[-1] @ matrix + 2 * _noise(read, self.n)) % Q)

    @staticmethod
    def _close_values(read: Read, alices: Ints, bobs: Ints) -> list[int]:
        return [int(x) for x in (alices @ bobs.T + 2 * _noise(read, COLUMNS)).ravel() % Q]
