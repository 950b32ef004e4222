"""Joining the shares of a stored masked key: docs/reference/masked-key-format.md.

No function of the C library does that. It is for a key that a target has just made for this
machine, which keeps it in the standard's encoding. Nothing here is masked or takes constant time.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import xor

from litepqc import _catalog
from litepqc._base.errors import LitePQCError
from litepqc._catalog.manifests import Table
from litepqc._catalog.masked import masked

_VERSION = 2
_HEADER_LEN, _TAG_LEN, _CHECKSUM_LEN = 32, 8, 8
_N, _SEED_LEN, _TR_LEN = 256, 32, 64
_T0_LEN = 416


def split_bytes(data: bytes, length: int) -> list[bytes]:
    return [data[at : at + length] for at in range(0, len(data), length)]


def xor_of(shares: Sequence[bytes]) -> bytes:
    return reduce(xor, map(int.from_bytes, shares)).to_bytes(len(shares[0]))


def secret_key(name: str, stored: bytes, order: int) -> bytes:
    """The key of FIPS 203 or FIPS 204 that a masked one of this order stands for."""
    algorithm = masked(_catalog.find(name), order)
    title = b"LPQM" + bytes([_VERSION, algorithm.entry["masked"]["number"], order, 0])
    if not stored.startswith(title) or len(stored) != algorithm.sizes[f"key_at_order_{order}"]:
        raise LitePQCError(f"the target did not give a masked key of {name} at order {order}")
    join = _ml_kem if algorithm.kind == "kem" else _ml_dsa
    return join(_catalog.find(name).parameters, stored[_HEADER_LEN:], order + 1)


def _ml_kem(parameters: Table, body: bytes, shares: int) -> bytes:
    """FIPS 203, Algorithm 16."""
    vector_len = parameters["rank"] * _N * 12 // 8
    public_len = vector_len + 2 * _SEED_LEN
    z, s_hat = _records(body[public_len:], shares, [_SEED_LEN, vector_len])
    return _pack(_sum(s_hat, 12, parameters["q"]), 12) + body[:public_len] + xor_of(z)


def _ml_dsa(parameters: Table, body: bytes, shares: int) -> bytes:
    """FIPS 204, Algorithm 24."""
    q, eta, rows = parameters["q"], parameters["uniform"], parameters["samples"]
    t0_at, bits = _SEED_LEN + _TR_LEN, q.bit_length()
    public_len = t0_at + rows * _T0_LEN
    lengths = [_SEED_LEN, *[_N * bits // 8] * (parameters["rank"] + rows)]
    k, *transforms = _records(body[public_len:], shares, lengths)
    secrets = (_inverse_ntt(_sum(each, bits, q), q, parameters["root"]) for each in transforms)
    fields = [(eta - coefficient) % q for secret in secrets for coefficient in secret]
    if max(fields) > 2 * eta:
        raise LitePQCError("the shares that the target gave are not those of a key")
    packed = _pack(fields, (2 * eta).bit_length())
    return body[:_SEED_LEN] + xor_of(k) + body[_SEED_LEN:t0_at] + packed + body[t0_at:public_len]


def _records(data: bytes, shares: int, lengths: Iterable[int]) -> Iterator[list[bytes]]:
    """The shares in each record, from the length of one."""
    end = 0
    for length in lengths:
        start = end + _TAG_LEN + shares * _CHECKSUM_LEN
        end = start + shares * length
        yield split_bytes(data[start:end], length)


def _sum(shares: Sequence[bytes], bits: int, q: int) -> list[int]:
    numbers = [int.from_bytes(share, "little") for share in shares]
    places = range(0, 8 * len(shares[0]), bits)
    return [sum(number >> at & (1 << bits) - 1 for number in numbers) % q for at in places]


def _pack(fields: Sequence[int], bits: int) -> bytes:
    whole = sum(field << index * bits for index, field in enumerate(fields))
    return whole.to_bytes(len(fields) * bits // 8, "little")


def _inverse_ntt(w: list[int], q: int, root: int) -> list[int]:
    """FIPS 204, Algorithm 42."""
    m = _N
    for length in (1 << level for level in range(8)):
        for start in range(0, _N, 2 * length):
            m -= 1
            zeta = pow(root, int(f"{m:08b}"[::-1], 2), q)
            for j in range(start, start + length):
                w[j], w[j + length] = w[j] + w[j + length], zeta * (w[j + length] - w[j]) % q
    scale = pow(_N, -1, q)
    return [scale * coefficient % q for coefficient in w]
