"""The inputs of whole calls at their real size: stored keys with the same public values."""

from collections.abc import Sequence
from functools import cache
from hashlib import sha3_256, shake_128, shake_256
from itertools import count
from typing import NamedTuple

import numpy as np
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_768
from numpy.typing import NDArray

from litepqc import _catalog
from litepqc._measure.leakage import attempts
from litepqc._measure.leakage.inputs import Batch, Bytes, Numbers, rows_of

_KEM_Q = 3329
_RND = bytes(range(32))


def _stored_key(b: Batch, name: str, public: bytes, records: Sequence[Bytes]) -> Bytes:
    """As docs/reference/masked-key-format.md says. A record is indexed by trace, share and byte."""
    title = b"LPQM" + bytes([2, _catalog.find(name).entry["masked"]["number"], b.shares - 1, 0])
    header = title + shake_128(title + public).digest(24)
    parts = [rows_of(header + public, b.count)]
    for number, record in enumerate(records):
        tags = b.masks(8)
        sums = b"".join(
            shake_128(header + tag.tobytes() + bytes([number, 0, i, 0]) + share.tobytes()).digest(8)
            for tag, shares in zip(tags, record, strict=True)
            for i, share in enumerate(shares)
        )
        parts += [tags, np.frombuffer(sums, np.uint8), record]
    return np.concatenate([part.reshape(b.count, -1) for part in parts], axis=1)


def _string(b: Batch, values: Numbers) -> Bytes:
    """Boolean shares of bytes, by trace, share and byte."""
    shares = b.masks(b.shares, values.shape[-1])
    shares[:, 0] ^= np.bitwise_xor.reduce(shares, axis=1) ^ values.astype(np.uint8)
    return shares


@cache
def _encapsulation() -> tuple[bytes, Numbers, bytes]:
    """A public key, the transform of its s, and a valid ciphertext."""
    ek, dk = ML_KEM_768.key_derive(bytes(range(64)))
    s = ML_KEM_768.M.decode_vector(dk[: len(ek) - 32], 3, 12)
    transform = np.concatenate([s[i, 0].coeffs for i in range(3)])
    return ek, transform, ML_KEM_768._encaps_internal(ek, bytes(range(32)))[1]


def decapsulation(b: Batch, valid: bool) -> dict[str, Bytes]:
    """The shared secret of a valid ciphertext does not depend on z, nor that of another on s.

    So only that one varies. With s, the message, the noise and the re-encryption vary too.
    """
    ek, s, ciphertext = _encapsulation()
    if valid:
        z = b.secret(0, 255, 0, n=32)
    else:
        z, ciphertext = np.arange(32), shake_128(ciphertext).digest(len(ciphertext))
        s = b.secret(0, _KEM_Q - 1, 0, n=len(s))
    records = _string(b, z), b.arithmetic(s, _KEM_Q)
    key = _stored_key(b, "ML-KEM-768", ek + sha3_256(ek).digest(), records)
    return {"x": key, "y": rows_of(ciphertext, b.count), "seeds": b.masks(32 * b.shares)}


class _Attempt(NamedTuple):
    """A first attempt at a signature, as far as it does not depend on s1 and s2."""

    message: bytes
    y: Numbers
    w: Numbers
    challenge: Numbers

    def verdicts(self, s: Numbers) -> NDArray[np.bool_]:
        """By key: whether the low bits pass, and whether z does. `s` has s1 and then s2."""
        p, products = ML_DSA_44, attempts.times(s, self.challenge)
        residue = (self.w - products[:, p.l :]) % attempts.ML_DSA.q % (2 * p.gamma_2)
        low = np.minimum(residue, 2 * p.gamma_2 - residue).max(axis=(1, 2))
        z = abs(self.y + products[:, : p.l]).max(axis=(1, 2))
        return np.stack([low < p.gamma_2 - p.beta, z < p.gamma_1 - p.beta], axis=1)


@cache
def _signing_key() -> bytes:
    key: bytes = ML_DSA_44.key_derive(bytes(range(32)))[1]
    return key


@cache
def _attempt(accepted: bool) -> _Attempt:
    """For the first message with which a key of zeros passes the first test, and ends this way."""
    p, sk, q = ML_DSA_44, _signing_key(), attempts.ML_DSA.q
    matrix = p._expand_matrix_from_seed(sk[:32])
    for number in count():
        message = number.to_bytes(32)
        mu = shake_256(sk[64:128] + bytes(2) + message).digest(64)
        y = p._expand_mask_vector(shake_256(sk[32:64] + _RND + mu).digest(64), 0)
        w = (matrix @ y.to_ntt()).from_ntt()
        digest = shake_256(mu + w.high_bits(2 * p.gamma_2).bit_pack_w(p.gamma_2)).digest(32)
        rows = (np.array([x[i, 0].coeffs for i in range(p.k)]) for x in (y, w))
        y, w = ((x + q // 2) % q - q // 2 for x in rows)
        found = _Attempt(message, y, w, np.array(p.R.sample_in_ball(digest, p.tau).coeffs))
        if found.verdicts(np.zeros((1, p.l + p.k, 256), np.int64)).tolist() == [[True, accepted]]:
            return found
    raise AssertionError


def signing(b: Batch, accepted: bool | None) -> dict[str, Bytes]:
    """s1 and s2 vary, among the keys that get this verdict with one K, and so one y and challenge.

    With no verdict, K varies too.
    """
    p, sk, attempt = ML_DSA_44, _signing_key(), _attempt(accepted is not False)
    s = b.secret(-p.eta, p.eta, 0, n=(p.l + p.k) * 256).reshape(b.count, -1, 256)
    secret = b.secret(0, 255, 0, n=32) if accepted is None else np.array(list(sk[32:64]))
    doubtful = np.arange(0 if accepted is None else b.count)
    while len(
        doubtful := doubtful[(attempt.verdicts(s[doubtful]) != [True, accepted]).any(axis=1)]
    ):
        s[doubtful] = b.random.integers(-p.eta, p.eta, s[doubtful].shape, endpoint=True)
    records = [_string(b, secret), *attempts.stored_polys(b, s)]
    key = _stored_key(b, "ML-DSA-44", sk[:32] + sk[64:128] + sk[-416 * p.k :], records)
    random = _string(b, np.array(list(_RND))), b.masks(b.shares, 32)
    return {"x": key, "y": rows_of(attempt.message, b.count), "seeds": np.hstack(random)}
