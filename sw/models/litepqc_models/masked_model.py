"""Masked keys and signatures as docs/design/masking-design.md defines them, to check the benchmark.

A masked signature is an ordinary one with another y, so dilithium-py and the model of qTESLA do the
signing. Nothing here is masked or constant-time: never give it a real key.
"""

import copy
import hashlib
import io
from bisect import bisect_right
from collections.abc import Sequence
from functools import reduce
from itertools import count
from operator import xor
from typing import Any

import numpy as np

from litepqc_models.ml_dsa import MlDsa
from litepqc_models.ml_kem import MlKem
from litepqc_models.qtesla_model import Ints, Model, pack, unpack_signed

SEED_LEN = 32
_GAUSSIAN_PIECE = 128


def _split(data: bytes, length: int) -> list[bytes]:
    return [data[at : at + length] for at in range(0, len(data), length)]


def joined(shares: bytes, length: int = SEED_LEN) -> bytes:
    """The XOR of Boolean shares."""
    return reduce(xor, map(int.from_bytes, _split(shares, length))).to_bytes(length)


def shared(secret: bytes, random: bytes) -> bytes:
    """Boolean shares of a secret: `random`, with its first share changed to suit."""
    rest = random[len(secret) :]
    return joined(secret + rest, len(secret)) + rest


def _first_record(model: MlDsa | MlKem | Model, secret_key: bytes, hedges: bytes) -> bytes:
    if isinstance(model, Model):
        return hedges
    return shared(secret_key[32:64] if isinstance(model, MlDsa) else secret_key[-32:], hedges)


def key_parts(model: MlDsa | MlKem | Model, secret_key: bytes) -> tuple[bytes, Ints, int]:
    """The public part of a masked key, the coefficients in each record, and their modulus."""
    if isinstance(model, MlKem):
        end = 384 * model.reference.k
        return secret_key[end:-32], np.array([unpack_signed(secret_key[:end], 12) % 4096]), 3329
    if isinstance(model, Model):
        parts = model.parts(secret_key)
        return parts.seed_a, parts.secrets % model.q, model.q
    reference = model.reference
    rho, _, tr, s1, s2, _ = reference._unpack_sk(secret_key)
    rows = [s[i, 0].coeffs for s in (s1.to_ntt(), s2.to_ntt()) for i in range(s.dim()[0])]
    return rho + tr + secret_key[-416 * reference.k :], np.array(rows) % model.q, model.q


def masked_key(
    model: MlDsa | MlKem | Model, number: int, secret_key: bytes, hedges: bytes
) -> bytes:
    """A stored key with a share for each 32 bytes of `hedges`, from which its masks follow too.

    `number` stands for the algorithm in its header. Except for qTESLA, the first hedge is changed
    so that they are shares of K or z.
    """
    public, polynomials, q = key_parts(model, secret_key)
    shares = len(hedges) // SEED_LEN
    title = b"LPQM" + bytes([1 if isinstance(model, Model) else 2, number, shares - 1, 0])
    header = title + hashlib.shake_128(title + public).digest(24)
    noise = hashlib.shake_128(hedges).digest(8 * shares * polynomials.size)
    masks = np.frombuffer(noise, "<i8").reshape(len(polynomials), shares, -1) % q
    masks[:, 0] += polynomials - masks.sum(axis=1)
    records = [_split(_first_record(model, secret_key, hedges), SEED_LEN)]
    records += [[pack(share % q, (q - 1).bit_length()) for share in row] for row in masks]
    key, tag = header + public, noise[:8]
    for index, record in enumerate(records):
        places = (header + tag + bytes([index, 0, i, 0]) + share for i, share in enumerate(record))
        key += b"".join([tag, *(hashlib.shake_128(data).digest(8) for data in places), *record])
    return key


def _seeds(random: bytes, hedges: bytes = b"", mu: bytes = b"") -> list[bytes]:
    secrets = _split(hedges, SEED_LEN)
    return [
        hashlib.shake_256(b"".join([*secrets[i : i + 1], own, mu, bytes([i])])).digest(SEED_LEN)
        for i, own in enumerate(_split(random, SEED_LEN))
    ]


def _stream(seed: bytes, nonce: int, length: int) -> bytes:
    return hashlib.shake_256(seed + nonce.to_bytes(4, "little")).digest(length)


def uniform(seeds: Sequence[bytes], nonce: int, n: int, bits: int) -> Ints:
    shares = [unpack_signed(_stream(seed, nonce, n * bits // 8), bits) for seed in seeds]
    result: Ints = (1 << bits - 1) - np.sum(shares, axis=0) % (1 << bits)
    return result


def gaussian(model: Model, seeds: Sequence[bytes], nonce: int) -> Ints:
    """The samples of one nonce."""
    length = _GAUSSIAN_PIECE // 8 * (63 * model.limbs + 1)
    shares = [np.frombuffer(_stream(seed, nonce, length), np.uint8) for seed in seeds]
    rows = np.unpackbits(np.bitwise_xor.reduce(shares), bitorder="little")
    *planes, signs = rows.reshape(-1, _GAUSSIAN_PIECE)
    columns = np.packbits(np.transpose(planes), axis=1, bitorder="little")
    sizes = [bisect_right(model.thresholds, int.from_bytes(bytes(u), "little")) for u in columns]
    return np.where(signs, np.negative(sizes), sizes)


def unit_seed(random: bytes, hedges: bytes = b"", mu: bytes = b"") -> bytes:
    secret = joined(hedges) if hedges else b""
    return hashlib.shake_256(joined(random) + secret + mu).digest(SEED_LEN)


def unit_gaussian(model: Model, seed: bytes, nonce: int) -> Ints:
    """A polynomial from the gadget unit. Its stream has U's complement in pieces, and the signs."""
    stream = io.BytesIO(_stream(seed, nonce, model.n // 8 * (63 * model.limbs + 1)))

    def fields(bits: int) -> list[int]:
        return [int(x) % (1 << bits) for x in unpack_signed(stream.read(model.n // 8 * bits), bits)]

    numbers, at = [(1 << 63 * model.limbs) - 1] * model.n, 0
    for bits in (16, 16, 16, 15) * model.limbs:
        numbers = [u - (piece << at) for u, piece in zip(numbers, fields(bits), strict=True)]
        at += bits
    sizes = [bisect_right(model.thresholds, u) for u in numbers]
    return np.where(fields(1), np.negative(sizes), sizes)


def keygen(model: Model, random: bytes, on_unit: bool = False) -> tuple[bytes, bytes]:
    """The public key, and the secret key that the masked one stands for.

    `on_unit` is for order 1 on the protected engine, which derives qTESLA's secrets another way.
    """
    seeds, nonces = [random[:SEED_LEN]] if on_unit else _seeds(random), count(1)

    def candidate() -> Ints:
        if on_unit:
            return unit_gaussian(model, unit_seed(random), next(nonces))
        pieces = range(model.n // _GAUSSIAN_PIECE)
        return np.concatenate([gaussian(model, seeds, next(nonces)) for _ in pieces])

    def small(bound: int) -> Ints:
        while True:
            x = candidate()
            if np.sort(abs(x))[-model.h :].sum() <= bound:
                return x

    secrets = np.array([small(model.s_bound), small(model.e_bound)])
    # A masked key has no seed of y. Any will do here but a blank one, which the library refuses.
    return model.keys(secrets, _stream(seeds[0], 0, SEED_LEN), bytes(range(SEED_LEN)))


def sign(
    model: MlDsa | Model,
    secret_key: bytes,
    hedges: bytes,
    message: bytes,
    random: bytes,
    on_unit: bool = False,
) -> tuple[bytes, int]:
    """The hedged signature of the key that `masked_key` makes, and the attempts that it took."""
    hedges = _first_record(model, secret_key, hedges)
    if isinstance(model, Model):
        model = copy.copy(model)
        inputs, shape = (random, hedges, model.mu(message)), (model.n, model.beta + 1)

        def mask(_: bytes, attempt: int) -> tuple[Ints, int]:
            if on_unit:
                return 1 - uniform([unit_seed(*inputs)], attempt - 1, *shape), 0
            return uniform(_seeds(*inputs), attempt - 1, *shape), 0

        vars(model)["mask"] = mask
        return model.sign(secret_key, message, b"")

    reference = model.reference
    mu = hashlib.shake_256(secret_key[64:128] + b"\0\0" + message).digest(64)
    seeds, bits = _seeds(random, hedges, mu), reference.gamma_1.bit_length()

    def expand_mask(_: bytes, first: int) -> Any:
        nonces = range(first, first + reference.l)
        return reference.M.vector(
            [reference.R(uniform(seeds, j, 256, bits).tolist()) for j in nonces]
        )

    return model.sign(secret_key, message, b"", expand_mask=expand_mask)
