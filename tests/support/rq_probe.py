"""Requests for programs/rq_probe.c with the model's answers, for any back end."""

import struct
from bisect import bisect_right
from functools import cache
from random import Random
from typing import NamedTuple

import generate_gaussians
import generate_moduli
import numpy as np
from Crypto.Hash import SHAKE128, SHAKE256

from litepqc._build import cache as cache_module
from litepqc_models.lattice_model import GAUSSIANS, Rq
from support import library_builds

TABLES = {table.name: table for table in generate_gaussians.GAUSSIANS}
MODULI = {modulus.name: modulus for modulus in generate_moduli.MODULI}
FROM_WORDS, FROM_SPONGE, PRODUCT, SUM, FROM_PLANES = range(5)
REFUSED = 4  # the flag
SEED = bytes(range(32))


class Request(NamedTuple):
    title: str
    job: int
    modulus: str
    data: bytes
    expected: bytes
    gaussian: str = "2"
    number: int = 0
    flags: int = 0
    status: int = 0

    def __bytes__(self):
        places = list(MODULI).index(self.modulus), list(TABLES).index(self.gaussian)
        lengths = len(self.data), len(self.expected)
        return struct.pack("<3Ii2I", self.job, *places, self.number, *lengths) + self.data


@cache
def sources(linked):
    moduli = (f"&lpqc_modulus_{name}" if name in linked else "NULL" for name in MODULI)
    gaussians = (f"&lpqc_gaussian_{name}" for name in TABLES)
    text = (
        '#include "generated/gaussians/gaussians.h"\n#include "generated/moduli/moduli.h"\n'
        f"const lpqc_modulus *const test_moduli[] = {{{', '.join(moduli)}}};\n"
        f"const lpqc_gaussian *const test_gaussians[] = {{{', '.join(gaussians)}}};\n"
    )
    folder = cache_module.product(
        "test-moduli", cache_module.digest(text), lambda to: (to / "list.c").write_text(text)
    )
    return [library_builds.PROGRAMS / "rq_probe.c", folder / "list.c"]


def check(build, requests):
    requests = list(requests)
    # The SoC's RAM cannot hold every ring's tables.
    on_soc = isinstance(build, library_builds.SocBuild)
    linked = frozenset([request.modulus for request in requests] if on_soc else MODULI)
    done = library_builds.run(build, sources(linked), build.backend, b"".join(map(bytes, requests)))
    assert done.returncode == 0, done.stderr.decode()
    reply = done.stdout
    for request in requests:
        what, end = f"{request.modulus}: {request.title}", 2 + len(request.expected)
        assert (reply[0], reply[1]) == (request.status, request.flags), what
        matches = reply[2:end] == request.expected
        assert matches, what
        reply = reply[end:]


def words(table, number, spare):
    """The words of a sample, with `spare` in every bit that the number does not use."""
    found = {}
    for index, bits in table.limbs:
        number, limb = divmod(number, 2**bits)
        found[index] = (limb | spare * (2**32 - 2**bits)).to_bytes(4, "little")
    return b"".join(found[index] for index in sorted(found))


def edges(name, modulus="dxl_150"):
    """On each threshold and a unit of each limb to either side, and around each limb's middle."""
    table = TABLES[name]
    thresholds, top = table.thresholds(), 2**table.bits - 1
    units = [2 ** int(shift) for shift in np.cumsum([0, *(bits for _, bits in table.limbs[:-1])])]
    steps = [0, *units, *(-unit for unit in units)]
    numbers = [min(max(t + step, 0), top) for t in [0, *thresholds, top] for step in steps]
    numbers += [
        (top - (2**31 + step) * unit) % (top + 1) for unit in units for step in range(-3, 3)
    ]
    cases = [(number, spare) for number in numbers for spare in (0, 1)]
    cases += cases[: -len(cases) % 64]
    signs = 1, -1 if table.limbs[-1][1] < 32 else 1
    for start in range(0, len(cases), 960):  # not a power of two, so that pieces differ in length
        part = cases[start : start + 960]
        data = b"".join(words(table, *case) for case in part)
        expected = np.array(
            [signs[spare] * bisect_right(thresholds, u) for u, spare in part], "<i2"
        )
        yield Request(name, FROM_WORDS, modulus, data, expected.tobytes(), name, len(part))


def in_planes(request):
    """One of `edges`, with the first word of every sample first."""
    data = np.frombuffer(request.data, "<u4").reshape(len(request.expected) // 2, -1)
    return request._replace(job=FROM_PLANES, data=data.T.tobytes())


def ring_of(name):
    modulus = MODULI[name]
    two = modulus.kind == "residue" and modulus.chain.next
    return Rq(modulus.chain.n, modulus.q, tuple(modulus.primes) if two else ())


def slot(name, values):
    modulus = MODULI[name]
    return (values % (modulus.q if modulus.q < 2**32 else modulus.chain.q)).astype("<u4").tobytes()


def from_sponge(gaussian, name):
    read = SHAKE256.new(SEED).read
    expected = slot(name, GAUSSIANS[gaussian].sample(read, ring_of(name).n)) + read(32)
    return Request(gaussian, FROM_SPONGE, name, SEED, expected, gaussian)


def largest_small(name):
    """What math/rq.h allows every coefficient of a factor to be."""
    modulus = MODULI[name]
    norm = {"residue": 2**64, "lifted": 2**56 // modulus.q, "wide": 2**34}[modulus.kind]
    return min(norm // modulus.chain.n, modulus.primes[-1] // 2)


def product(name, title, a, small):
    ring = ring_of(name)
    data = SEED + slot(name, small) + ring.encode(a)
    return Request(title, PRODUCT, name, data, ring.encode(ring.multiply(a, small)))


def random_operands(name):
    ring, most, random = ring_of(name), largest_small(name), np.random.default_rng(1)
    return random.integers(ring.q, size=ring.n), random.integers(-most, most + 1, ring.n)


def products(name):
    """Constant polynomials give n a b in the last place, and about -n a b in the first."""
    ring, most, radix = ring_of(name), largest_small(name), MODULI[name].radix or 1
    ones = np.ones(ring.n, np.int64)
    yield product(name, "largest", (ring.q - 1) * ones, most * ones)
    yield product(name, "largest low digit", (ring.q // radix * radix - 1) * ones, -most * ones)
    yield product(name, "zero", 0 * ones, most * ones)
    yield product(name, "random", *random_operands(name))


def refusals(name):
    """q or a prime as the first number, and all ones."""
    ring = ring_of(name)
    zeros = SEED + bytes(4 * ring.n)
    if ring.primes:
        first = ring.primes[0].to_bytes(ring.encoded_len, "little")
    else:
        below = ring.encode(np.array([ring.q - 1] + [0] * (ring.n - 1)))
        first = bytes([below[0] + 1]) + below[1:]
    for encoded in first, b"\xff" * ring.encoded_len:
        yield Request("range", PRODUCT, name, zeros + encoded, bytes(len(encoded)), flags=REFUSED)


def total(name, gaussian, scalar):
    ring, (a, small) = ring_of(name), random_operands(name)
    a[:4], small[:4] = [0, 1, ring.q - 1, ring.q - 1], largest_small(name) * np.array([1, -1] * 2)
    noise = GAUSSIANS[gaussian].sample(SHAKE128.new(SEED).read, ring.n)
    scaled = (a + small + noise).astype(object) * scalar
    expected = (scaled + a - ring.uniform(SHAKE256.new(SEED).read)) % ring.q
    data = SEED + slot(name, small) + ring.encode(a)
    title = f"sums with {scalar}"
    return Request(title, SUM, name, data, expected.astype("<u8").tobytes(), gaussian, scalar)


def everything(name):
    yield from products(name)
    yield from refusals(name)
    if MODULI[name].q < 2**14:  # too narrow for Gaussians and rq_digits
        return
    for scalar in 0, 1, -1, 2**31 - 1, -(2**31):
        yield total(name, "2", scalar)
    yield total(name, "912000000", Random(name).randrange(-(2**31), 2**31))
