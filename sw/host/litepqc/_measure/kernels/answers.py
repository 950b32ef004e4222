"""What each kernel must compute, from the models. None of them uses a transform."""

import hashlib
from functools import cache

import numpy as np
from Crypto.Hash import SHAKE128

from litepqc._measure.cases.base import model_of
from litepqc._measure.kernels.subjects import GADGETS, PLAIN_LWE, Subject, subject
from litepqc_models import khan_model, lattice_model, masked_model, reconciliation
from litepqc_models.lattice_model import GAUSSIANS, Ints, Read, Rq
from litepqc_models.qtesla_model import pack

SEED = bytes(range(32))

_RING_KERNELS = ("ntt", "intt", "prepare", "multiply", "uniform", "binomial")
# As in gadgets.c and plain_lwe.c.
_GADGET_N, _POWER, _Y_BITS, _MARGIN = 512, 22, 21, 1586
_MOST_DIMENSION = 1152


def answer(name: str, kernel: str, number: int) -> bytes:
    """The hash of the result."""
    if name == GADGETS:
        result = _gadget(kernel, shares=number + 1)
    elif name == PLAIN_LWE:
        result = _transcript(number)
    elif kernel == "coins":
        result = _stream(1)(number)
    elif kernel in _RING_KERNELS:
        result = _product(subject(name), eta=number if kernel == "binomial" else 0)
    else:
        result = _on_elements(subject(name), kernel)
    return hashlib.sha3_256(result).digest()


def _stream(index: int) -> Read:
    return SHAKE128.new(SEED + bytes([index])).read


def _bits(data: bytes) -> Ints:
    return np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little").astype(np.int64)


def _binomial(n: int, eta: int) -> Ints:
    samples: Ints = _bits(_stream(1)(n * eta // 4)).reshape(n, 2, eta).sum(axis=2) @ [1, -1]
    return samples


def _product(ring: Subject, eta: int) -> bytes:
    n, q, blocks = ring.n, (*ring.primes, ring.q)[0], ring.entry.get("blocks", 1)
    a = lattice_model.uniform(_stream(0), n, q)
    b = _binomial(n, eta) if eta else lattice_model.uniform(_stream(1), n, q)
    # Block t holds the coefficients t, t + blocks, and so on.
    a, b = (x.reshape(blocks, -1).T.ravel() for x in (a, b))
    if ring.entry.get("trinomial"):
        terms = np.convolve(a, b)
        for power in range(len(terms) - 1, n - 1, -1):
            terms[[power - n // 2, power - n]] += terms[power], -terms[power]
        c = terms[:n] % q
    else:
        c = lattice_model.product(a, b, q)
    return pack(c.reshape(-1, blocks).T.ravel(), q.bit_length())


def _on_elements(ring: Subject, kernel: str) -> bytes:
    rq, read = Rq(ring.n, ring.q, ring.primes), _stream(1)
    x = rq.uniform(_stream(0))
    match kernel:
        case "product":
            x = rq.multiply(x, _binomial(ring.n, 2))
        case "add":
            x = x + rq.uniform(read)
        case "double":
            x = 2 * x
        case "noise" if ring.exchange:
            x = x + model_of(ring.exchange).noise(read)
        case "noise" | "wide-noise":
            x = x + GAUSSIANS[str(ring.noise if kernel == "noise" else ring.wide_noise)].sample(
                read, ring.n
            )
        case "hint" | "recover":
            hints, key = model_of(ring.exchange).hint(x, read)
            return bytes(hints + key + key)
        case "peikert-hint" | "peikert-recover":
            hints, key = reconciliation.peikert_hint(x, ring.q, read(ring.n // 4))
            return bytes(hints + key + key)
        case "ding-hint" | "ding-recover":
            hints = reconciliation.ding_hint(x.tolist(), ring.q)
            return hints + reconciliation.ding_extract(x, ring.q, hints)
    return rq.encode(x)


def _gadget(kernel: str, shares: int) -> bytes:
    read, q, places = _stream(0), 1 << _POWER, np.arange(_POWER)
    seeds = [read(32) for _ in range(shares)]
    first, second = _bits(read(2 * shares * _POWER * _GADGET_N // 8)).reshape(2, -1)
    x = (first.reshape(shares, _GADGET_N, _POWER) @ 2**places).sum(axis=0) % q
    a, b = (
        2**places @ (rows.reshape(_POWER, shares, -1).sum(axis=1) % 2) for rows in (first, second)
    )
    centred = q // 2 - (q // 2 - x) % q
    polynomials = {
        "masked-uniform": masked_model.uniform(seeds, 0, _GADGET_N, _Y_BITS),
        "to-arithmetic": x + b,
        "round": (centred > -q // 4).astype(np.int64) + (centred > q // 4),
    }
    numbers = {"to-boolean": x, "masked-add": a + b, "and": a & b}
    failures = {
        "check-rounding": abs(x[:, None] - np.arange(1, 4) * q // 4).min(axis=1) <= _MARGIN,
        "check-norm": abs(centred) >= 2 ** (_Y_BITS - 1) - _MARGIN,
    }
    if kernel in polynomials:
        return pack(polynomials[kernel] % q, _POWER)
    if kernel in numbers:
        return pack(numbers[kernel] >> places[:, None] & 1, 1)
    return pack(failures[kernel].astype(np.int64), 1)


@cache
def _transcript(n: int) -> bytes:
    """Bob's key stands for Alice's too, so the answer is right only if they agree."""
    exchange = khan_model.Exchange(n, SEED)
    for step in khan_model.STEPS:
        exchange.take(step)
    messages = (
        message.astype("<u4").tobytes().ljust(4 * len(message) * _MOST_DIMENSION, b"\0")
        for message in exchange.messages
    )
    return b"".join(messages) + exchange.hints + 2 * exchange.keys[1]
