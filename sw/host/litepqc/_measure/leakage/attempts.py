"""Keys and masks y for a signing attempt whose public values are known beforehand.

The matrix is X^5 and y is small, so the high bits are all zero and the challenge is always the
same. An accepted attempt has z = 0 in every trace. A rejected one fails its last test, in one
coefficient, and all else in it is secret and varies. The fixed secrets are 0, whose transforms have
equal coefficients too.
"""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple, cast

import numpy as np
from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65

from litepqc import _catalog
from litepqc._measure.cases.base import model_of
from litepqc._measure.leakage.inputs import Batch, Bytes, Numbers
from litepqc_models.qtesla_model import Model

_MU = bytes(64)
_WEIGHT = 2  # of the challenge
_Y_BITS = 5
_MATRIX_DEGREE = 5
_ML_DSA_Q, _ML_DSA_ZETA = 8380417, 1753


class Scheme(NamedTuple):
    function: str
    size: str
    n: int
    q: int
    numbers: tuple[int, ...]
    operands: Callable[..., dict[str, Bytes]]


def _shifted(x: Numbers, degree: int) -> Numbers:
    """Times X^degree, modulo X^n + 1."""
    return np.roll(x, degree, axis=-1) * np.where(np.arange(x.shape[-1]) < degree, -1, 1)


def _product(x: Numbers, matrix: Numbers) -> Numbers:
    """In floats, which is much faster, and exact at these sizes."""
    flat = x.reshape(-1, x.shape[-1]).astype(np.float64) @ matrix.astype(np.float64)
    return np.asarray(flat, np.int64).reshape(x.shape)


def times(x: Numbers, challenge: Numbers) -> Numbers:
    return _product(x, np.array([_shifted(challenge, i) for i in range(len(challenge))]))


def _streams(b: Batch, y: Numbers) -> Bytes:
    """What lpqc_mask_uniform turns into y."""
    return b.arithmetic((1 << _Y_BITS - 1) - y, 1 << _Y_BITS)


def _with_outlier(b: Batch, low: int, high: int) -> Numbers:
    y = b.secret(low, high, 0)
    y[:, 0] = high
    return y


@cache
def _qtesla_challenge() -> Numbers:
    model = replace(cast(Model, model_of(_catalog.find("qTESLA-I-pot"))), n=QTESLA.n, h=_WEIGHT)
    commitment = model.commitment(np.zeros(model.n, np.int64), _MU, b"")
    return model.times_challenge(np.eye(1, model.n, dtype=np.int64), commitment).ravel()


def _qtesla(b: Batch, accepted: bool) -> dict[str, Bytes]:
    """z passes up to 13 in magnitude, and w up to 8."""
    s, e = b.secret(-1, 1, 0), b.secret(-1, 1, 0)
    y = -times(s, _qtesla_challenge()) if accepted else _with_outlier(b, -11, 11)
    q = QTESLA.q
    return {"x": b.arithmetic(s, q), "y": b.arithmetic(e, q), "streams": _streams(b, y)}


@cache
def _ml_dsa_challenge() -> Numbers:
    digest = hashlib.shake_256(_MU + bytes(ML_DSA.n // 2)).digest(48)
    return np.array(ML_DSA_65.R.sample_in_ball(digest, _WEIGHT).coeffs)


@cache
def _ml_dsa_transform() -> Numbers:
    roots = (pow(_ML_DSA_ZETA, 2 * int(f"{i:08b}"[::-1], 2) + 1, _ML_DSA_Q) for i in range(256))
    return np.array([[pow(root, j, _ML_DSA_Q) for j in range(256)] for root in roots]).T


def _ml_dsa(b: Batch, accepted: bool) -> dict[str, Bytes]:
    """z passes up to 13 in magnitude. An accepted attempt unmasks A z - c t, so t is kept at 0."""
    s1 = b.secret(-1, 1, 0)
    s2 = -_shifted(s1, _MATRIX_DEGREE) if accepted else b.secret(-1, 1, 0)
    y = -times(s1, _ml_dsa_challenge()) if accepted else _with_outlier(b, -15, 16)
    first, second = stored_polys(b, np.stack([s1, s2], axis=1))
    return {"x": first, "y": second, "streams": _streams(b, y)}


def stored_polys(b: Batch, s: Numbers) -> list[Bytes]:
    """Shares of the transform of each of ML-DSA's polynomials, which `s` has on its second axis."""
    return [b.arithmetic(_product(x, _ml_dsa_transform()), _ML_DSA_Q) for x in s.swapaxes(0, 1)]


def _real_size(b: Batch, accepted: bool) -> dict[str, Bytes]:
    """Each w is X^5 times the sum of y's polynomials, in which the two outliers of z cancel."""
    p, n = ML_DSA_44, ML_DSA.n
    s = b.secret(-p.eta, p.eta, 0, n=(p.l + p.k) * n).reshape(b.count, -1, n)
    if accepted:
        digest = hashlib.shake_256(_MU + bytes(p.k * n * 6 // 8)).digest(32)
        y = -times(s[:, : p.l], np.array(p.R.sample_in_ball(digest, p.tau).coeffs))
        s[:, p.l :] = -_shifted(s[:, : p.l].sum(axis=1, keepdims=True), _MATRIX_DEGREE)
    else:
        most = (p.gamma_2 - 2 * p.beta) // p.l - 1
        y = b.secret(-most, most, 0, n=p.l * n).reshape(b.count, -1, n)
        y[:, :2, 0] = p.gamma_1, 1 - p.gamma_1
    header = np.zeros((b.count, 8 + 8 * b.shares), np.uint8)
    records = [part.reshape(b.count, -1) for x in stored_polys(b, s) for part in (header, x)]
    streams = [b.arithmetic(p.gamma_1 - x, 2 * p.gamma_1) for x in y.swapaxes(0, 1)]
    return {"x": np.hstack(records[1:]), "y": np.hstack(streams)}


QTESLA = Scheme("qtesla", "q = 64, h = 2", 128, 64, (_WEIGHT, 2, 7), _qtesla)
ML_DSA = Scheme(
    "ml_dsa", "k = l = 1, gamma1 = 16, tau = 2", 256, _ML_DSA_Q, (_WEIGHT, _Y_BITS - 1), _ml_dsa
)
REAL_SIZE = Scheme("real_size", "real", 256, _ML_DSA_Q, (), _real_size)
