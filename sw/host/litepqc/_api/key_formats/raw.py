"""Keys and seeds with nothing around them, as the C API takes them. Only the length tells which."""

from litepqc._api.key_formats.parts import BadKey, Parts, sizes


def decode(data: bytes, algorithm: str) -> list[Parts]:
    """Each key of this algorithm that the bytes can be."""
    size = sizes(algorithm)
    readings = (
        (size.public, Parts(algorithm, public=data)),
        (size.seed, Parts(algorithm, seed=data)),
        (size.expanded, Parts(algorithm, expanded=data)),
    )
    return [parts for length, parts in readings if data and length == len(data)]


def wrong_length(data: bytes, algorithm: str) -> BadKey:
    size = sizes(algorithm)
    return BadKey(
        f"is not PEM or DER, and has {len(data)} bytes; a raw key of {algorithm} has {size.public} "
        f"(public), {size.seed} (seed) or {size.expanded} (expanded), in binary with no line end"
    )


def encode(parts: Parts) -> bytes:
    data = parts.sealed or parts.seed or parts.expanded or parts.public
    assert data is not None
    return data
