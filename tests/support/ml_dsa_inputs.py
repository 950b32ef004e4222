"""Inputs that honest signers rarely or never make, built from dilithium-py's arithmetic."""

import hashlib
from functools import cache
from itertools import count
from random import Random

from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65, ML_DSA_87

REFERENCES = {44: ML_DSA_44, 65: ML_DSA_65, 87: ML_DSA_87}
SEED, MESSAGE, N = bytes(range(32)), b"message", 256
SECRETS_AT, T0_LEN = 128, 416


def shake(data, length=64):
    return hashlib.shake_256(data).digest(length)


@cache
def keys(size, seed=SEED):
    return REFERENCES[size].key_derive(seed)


@cache
def signature(size):
    return REFERENCES[size].sign(keys(size)[1], MESSAGE, deterministic=True)


def vector(ref, rows):
    return ref.M.vector([ref.R(list(row)) for row in rows])


def with_t0(size, sk, rows):
    """Signing does not check that t0 belongs to the key. Rows that are not given are zero."""
    ref = REFERENCES[size]
    rows = [*rows, *[[0] * N] * (ref.k - len(rows))]
    return sk[: -ref.k * T0_LEN] + vector(ref, rows).bit_pack_t0()


def extreme_t0(rows):
    random = Random(0)
    return [random.choices([-4095, 4096], k=N) for _ in range(rows)]


def zero_public_key(size):
    """With t1 = 0 the challenge drops out of verification, so any z and hints can be completed."""
    return SEED + bytes(REFERENCES[size].k * 320)


@cache
def _matrix(size):
    return REFERENCES[size]._expand_matrix_from_seed(SEED)


def encode_hints(ref, hints):
    positions = [position for row in hints for position in row]
    ends = [sum(map(len, hints[: i + 1])) for i in range(ref.k)]
    return bytes(positions).ljust(ref.omega, b"\0") + bytes(ends)


def completed(size, hints=(), z_at=(0, 0), z_value=1, encoding=None, message=MESSAGE, twice=None):
    """A signature under zero_public_key that only its z or the form of its hints can spoil.

    The hint at position `twice` of the first row moves its coefficient by two buckets.
    """
    ref = REFERENCES[size]
    hints = [*hints, *[[]] * (ref.k - len(hints))]
    z = vector(ref, [[z_value * ((i, j) == z_at) for j in range(N)] for i in range(ref.l)])
    packed_z = z.bit_pack_z(ref.gamma_1)
    h = vector(ref, [[int(j in row) for j in range(N)] for row in hints])
    w, alpha = (_matrix(size) @ z.to_ntt()).from_ntt(), 2 * ref.gamma_2
    w1 = h.use_hint(w, alpha)
    if twice is not None:
        moved, plain = w1._data[0][0].coeffs, w.high_bits(alpha)._data[0][0].coeffs
        moved[twice] = (2 * moved[twice] - plain[twice]) % ((ref.R.q - 1) // alpha)
    mu = shake(shake(zero_public_key(size)) + b"\0\0" + message)
    challenge = shake(mu + w1.bit_pack_w(ref.gamma_2), ref.c_tilde_bytes)
    return challenge + packed_z + (encoding or encode_hints(ref, hints))


@cache
def hint_cases(size):
    """Each title's signature and verdict. A careless parser would accept every one."""
    ref = REFERENCES[size]
    k, omega, empty = ref.k, ref.omega, [[]] * (ref.k - 2)

    def malformed(hints, positions, ends, twice=None):
        encoding = bytes(positions).ljust(omega, b"\0") + bytes(ends)
        return completed(size, hints, encoding=encoding, twice=twice), False

    return {
        "none": (completed(size), True),
        "position 0 first in each row": (completed(size, [[0, 255]] * k), True),
        "omega in the first row": (completed(size, [range(omega)]), True),
        "omega in the last row": (completed(size, [[], *empty, range(N - omega, N)]), True),
        "out of order": malformed([[3, 7]], [7, 3], [2] * k),
        "out of order, last row": malformed([[], *empty, [3, 7]], [7, 3], [0] * (k - 1) + [2]),
        "repeated": malformed([[3, 7]], [3, 7, 7], [3] * k),
        "repeated, and used twice": malformed([[3, 7]], [3, 7, 7], [3] * k, twice=7),
        "repeated zero": malformed([[0]], [0, 0], [2] * k),
        "a count that falls": malformed([[3, 7]], [3, 7], [2, 0] + [2] * (k - 2)),
        "a last count that falls": malformed([[3, 7]], [3, 7], [2] * (k - 1) + [1]),
        # The position beyond omega would be read from the first count.
        "omega + 1": malformed(
            [range(omega), *empty, [omega]], range(omega), [omega] * (k - 1) + [omega + 1]
        ),
        "a count of 255": malformed([], [], [255] * k),
        "padding at its start": malformed([[3]], [3, 9], [1] * k),
        "padding at its end": malformed([[3]], [3, *[0] * (omega - 2), 1], [1] * k),
    }


@cache
def bound_cases(size):
    ref = REFERENCES[size]
    bound = ref.gamma_1 - ref.beta
    return {
        (at, value): (completed(size, z_at=at, z_value=value), abs(value) < bound)
        for at in [(0, 0), (ref.l - 1, N - 1)]
        for value in (bound - 1, bound, 1 - bound, -bound, ref.gamma_1)
    }


def ball_bytes(size, signature):
    """How much of its stream SampleInBall reads."""
    ref = REFERENCES[size]
    stream, i = shake(signature[: ref.c_tilde_bytes], 400), N - ref.tau
    for used in count(9):
        i += stream[used - 1] <= i
        if i == N:
            return used


def _norm(ref, polynomials):
    coefficients = (x for row in polynomials._data for each in row for x in each.coeffs)
    return max(min(x % ref.R.q, -x % ref.R.q) for x in coefficients)


def excesses(size, sk, mu):
    """For each attempt of deterministic signing, how far beyond what each test of sign.c allows."""
    ref = REFERENCES[size]
    rho, key, _, *secrets = ref._unpack_sk(sk)
    matrix, alpha = ref._expand_matrix_from_seed(rho), 2 * ref.gamma_2
    secrets = [secret.to_ntt() for secret in secrets]
    for nonce in count(0, ref.l):
        y = ref._expand_mask_vector(shake(key + bytes(32) + mu), nonce)
        w = (matrix @ y.to_ntt()).from_ntt()
        seed = shake(mu + w.high_bits(alpha).bit_pack_w(ref.gamma_2), ref.c_tilde_bytes)
        c = ref.R.sample_in_ball(seed, ref.tau).to_ntt()
        cs1, cs2, ct0 = (secret.scale(c).from_ntt() for secret in secrets)
        found = {
            "low bits": _norm(ref, (w - cs2).low_bits(alpha)) + 1 - (ref.gamma_2 - ref.beta),
            "z": _norm(ref, y + cs1) + 1 - (ref.gamma_1 - ref.beta),
            "c t0": _norm(ref, ct0) + 1 - ref.gamma_2,
            "hints": (-ct0).make_hint(w - cs2 + ct0, alpha).sum_hint() - ref.omega,
        }
        yield found
        if max(found.values()) <= 0:
            return


def path(size, sk, mu):
    """For each attempt that is rejected, the first test that it fails."""
    *rejected, _ = excesses(size, sk, mu)
    return [next(test for test in attempt if attempt[test] > 0) for attempt in rejected]


def decided_by(size, sk, mu):
    """The test and its excess, for each attempt that passes all the other tests."""
    return [
        (test, attempt[test])
        for attempt in excesses(size, sk, mu)
        for test in attempt
        if all(attempt[other] <= 0 for other in attempt if other != test)
    ]


@cache
def twins():
    """Two ML-DSA-44 keys with different s1 and s2, and a mu on which they take one public path.

    With the same rho and K they have the same challenges, and with t0 = 0 no hints.
    """
    first, other = keys(44)[1], keys(44, bytes(32))[1]
    pair = [with_t0(44, first[:SECRETS_AT] + sk[SECRETS_AT:], []) for sk in (first, other)]
    for mu in (shake(bytes([n])) for n in count()):
        taken = path(44, pair[0], mu)
        if {*taken} == {"low bits", "z"} and taken == path(44, pair[1], mu):
            return *pair, mu


@cache
def rare_rejection(reason):
    """A key and a mu of ML-DSA-44 with an attempt that only this test rejects."""
    rows, index = {"c t0": (1, 96), "hints": (3, 0)}[reason]
    sk = with_t0(44, keys(44)[1], extreme_t0(rows))
    mu = shake(bytes([index]))
    assert reason in path(44, sk, mu)
    return sk, mu, REFERENCES[44].sign_external_mu(sk, mu, deterministic=True)


@cache
def close_call(test, excess):
    """A key and a mu of ML-DSA-44 with an attempt that this test just passes, or just fails."""
    index = {"low bits": (127, 90), "z": (124, 20), "hints": (1191, 655)}[test][excess]
    sk, mu = keys(44)[1], shake(index.to_bytes(2))
    if test == "hints":
        sk = with_t0(44, sk, extreme_t0(2))
    assert (test, excess) in decided_by(44, sk, mu)
    return sk, mu, REFERENCES[44].sign_external_mu(sk, mu, deterministic=True)
