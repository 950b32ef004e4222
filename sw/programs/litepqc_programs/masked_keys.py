"""Where the parts of the standards' secret keys lie in a masked key of order 1.

docs/reference/masked-key-format.md has the format. The library checks and writes the header, the
tags and the checksums, which the programs leave alone.
"""

from litepqc_programs._graph import Layout, Part
from litepqc_programs.ml_dsa import MlDsa
from litepqc_programs.ml_kem import MlKem

_HEADER = 32
_TAG_AND_CHECKSUMS = 24


def _record(start: int, share_length: int) -> tuple[tuple[int, int], int]:
    """The places of the shares in a record, and its end."""
    first = start + _TAG_AND_CHECKSUMS
    return (first, first + share_length), first + 2 * share_length


def ml_kem(parameters: MlKem) -> Layout:
    ek, z = 384 * parameters.k, parameters.dk_length - 32
    z_places, end = _record(_HEADER + z - ek, 32)
    (first, second), end = _record(end, ek)
    s_hat = (Part(at, at + 384, (first + at, second + at), bits=12) for at in range(0, ek, 384))
    return Layout(end, (*s_hat, Part(ek, z, (_HEADER,)), Part(z, z + 32, z_places)))


def ml_dsa(parameters: MlDsa) -> Layout:
    length, step = sum(parameters.sk_parts), 32 * parameters.s_bits
    t0 = length - parameters.sk_parts[-1]
    key_places, end = _record(_HEADER + 96 + length - t0, 32)
    parts = [Part(0, 32, (_HEADER,)), Part(32, 64, key_places), Part(64, 128, (_HEADER + 32,))]
    for at in range(128, t0, step):
        places, end = _record(end, 32 * 23)
        parts.append(Part(at, at + step, places, bits=23, transformed=True))
    return Layout(end, (*parts, Part(t0, length, (_HEADER + 96,))))
