"""Shares numbers, gives them to a gadget of the library, and recombines what comes back."""

import struct
import subprocess
from functools import cache
from typing import NamedTuple

import generate_rings
import numpy as np

from litepqc._build import programs
from litepqc._build.cache import digest, product
from litepqc_models.qtesla_model import pack, unpack_signed
from litepqc_sim import _native
from support.library_builds import PROGRAMS

MOST_SHARES = 8


class Domain(NamedTuple):
    """A ring of the probe, and the modulus of arithmetic shares in it."""

    ring: int
    n: int
    modulus: int

    @property
    def bits(self):
        return (self.modulus - 1).bit_length()

    @property
    def power(self):
        return 0 if self.modulus % 2 else self.bits


SMALL_PRIME, ML_DSA = Domain(0, 128, 769), Domain(1, 256, 8380417)
ML_KEM = Domain(3, 256, 3329)
SMALL_POWER, QTESLA_I, QTESLA_III = (Domain(2, 512, 1 << power) for power in (7, 22, 23))


@cache
def command(engine):
    text = "\n".join(generate_rings.source(generate_rings.Ring("small", 769, 128))) + "\n"
    folder = product("small-ring", digest(text), lambda to: (to / "small.c").write_text(text))
    sources = [PROGRAMS / "gadget_probe.c", folder / "small.c"]
    return _native.command(sources) if engine else [programs.firmware(sources, "host")]


class Reply(NamedTuple):
    x: bytes
    y: bytes
    opened: np.ndarray
    result: int


class Probe:
    def __init__(self, order, engine=False):
        self.shares, self.random = order + 1, np.random.default_rng(order)
        self.domain, self.seeds = SMALL_PRIME, []
        self.process = subprocess.Popen(
            command(engine), stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def close(self):
        self.process.communicate()
        assert self.process.returncode == 0

    def run(self, gadget, x, y=b"", numbers=()):
        ring, n, _ = self.domain
        self.seeds = [self.random.bytes(32) for _ in range(MOST_SHARES)]
        head = ring, self.shares, self.domain.power, *(*numbers, 0, 0, 0)[:3]
        request = struct.pack("<16s8I", gadget.encode(), *head, len(x), len(y))
        self.process.stdin.write(request + b"".join(self.seeds) + x + y)
        self.process.stdin.flush()
        x, y, rest = map(self.process.stdout.read, (len(x), len(y), 4 * n + 4))
        words = np.frombuffer(rest, "<u4").astype(np.int64)
        return Reply(x, y, words[:-1], int(words[-1]))

    def numbers(self, bound, *wanted):
        """A number below `bound` for each coefficient, the wanted ones among them."""
        values = self.random.integers(bound, size=self.domain.n)
        values[: len(wanted)] = wanted
        return self.random.permutation(values)

    def polynomials(self, values):
        """All of the values, in as many polynomials as they take."""
        n = self.domain.n
        return np.resize(np.asarray(values), (-(-len(values) // n), n))

    def boolean(self, values, bits):
        rows = self.random.integers(2, size=(bits, self.shares, self.domain.n))
        rows[:, 0] ^= rows.sum(axis=1) + (values >> np.arange(bits)[:, None]) & 1
        return pack(rows, 1)

    def rows(self, data):
        bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
        return bits.reshape(-1, self.shares, self.domain.n).astype(np.int64)

    def from_boolean(self, data):
        bits = self.rows(data).sum(axis=1) % 2
        return (1 << np.arange(len(bits))) @ bits

    def arithmetic(self, values):
        """A quarter of the shares are tiny or huge, where sums and roundings go wrong."""
        shape = self.shares, self.domain.n
        shares = self.random.integers(self.domain.modulus, size=shape)
        extreme = self.random.integers(4, size=self.domain.n) == 0
        shares = np.where(extreme, self.random.integers(-2, 2, size=shape), shares)
        shares[0] += values - shares.sum(axis=0)
        return pack(shares % self.domain.modulus, self.domain.bits)

    def arithmetic_shares(self, data):
        bits = self.domain.bits
        return unpack_signed(data, bits).reshape(self.shares, -1) % (1 << bits)

    def from_arithmetic(self, data):
        shares = self.arithmetic_shares(data)
        assert shares.max() < self.domain.modulus
        return shares.sum(axis=0) % self.domain.modulus
