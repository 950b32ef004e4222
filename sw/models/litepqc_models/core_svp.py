"""The classical core-SVP cost of the primal attack on LWE.

The method is that of Alkim, Ducas, Pöppelmann and Schwabe (2016). It counts one call of a sieve in
the block size that BKZ needs, and ignores any ring structure and every other attack.
"""

from bisect import bisect_left
from dataclasses import dataclass
from math import e, log, pi, sqrt

_SIEVE_EXPONENT = 0.292
"""A sieve in dimension b takes 2^(0.292 b) steps."""
_LEAST_BLOCK = 50
"""The formula for the root Hermite factor does not hold below this."""


@dataclass(frozen=True)
class Lwe:
    n: int
    """The coefficients of the secret: degree times rank, over a ring."""
    q: int
    sigma: float
    """The standard deviation of the error."""
    samples: int | None = None
    """The most equations that an attacker sees. The default is 2 n: a key and a ciphertext."""
    secret_sigma: float | None = None
    """That of the secret, if it differs."""

    def block_size(self) -> int:
        """The least with which the attack succeeds."""
        blocks = range(_LEAST_BLOCK, self.n + self._most_samples() + 1)
        return _LEAST_BLOCK + bisect_left(blocks, True, key=self._falls_to)

    def bits(self) -> int:
        return round(_SIEVE_EXPONENT * self.block_size())

    def _most_samples(self) -> int:
        return self.samples or 2 * self.n

    def _falls_to(self, block: int) -> bool:
        """Whether the error, projected on the last block, is shorter than that block's first
        Gram-Schmidt vector, for the best number of equations."""
        log_delta = log((pi * block) ** (1 / block) * block / (2 * pi * e)) / (2 * block - 2)
        # The secret's coordinates are scaled to the size of the error's.
        log_scale = log(self.sigma / (self.secret_sigma or self.sigma))

        def log_length(samples: int) -> float:
            dimension = self.n + samples
            log_volume = samples * log(self.q) + self.n * log_scale
            return (2 * block - dimension - 1) * log_delta + log_volume / dimension

        choices = range(max(1, block - self.n), self._most_samples() + 1)
        return log(self.sigma * sqrt(block)) < max(map(log_length, choices))


def forgery_bits(n: int, q: int, squared_norm: int) -> int:
    """The cost of a vector that short in a coset of an NTRU lattice, as Falcon estimates it."""
    blocks = range(_LEAST_BLOCK, 2 * n + 1)
    block = next(b for b in blocks if (b / (2 * pi * e)) ** (2 * n / b) * q <= squared_norm)
    return round(_SIEVE_EXPONENT * block)


def binomial(eta: int) -> float:
    """The standard deviation of the difference of two sums of `eta` bits."""
    return sqrt(eta / 2)


def uniform(bound: int) -> float:
    """The standard deviation of a uniform integer from -bound to bound."""
    return sqrt(bound * (bound + 1) / 3)
