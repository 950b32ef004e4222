"""The language's ways from bytes to polynomials, and back."""

from litepqc._catalog.interface import Opcode
from litepqc_programs._bytes import Bytes, Encoded, Stream, scratch
from litepqc_programs._errors import require, typed
from litepqc_programs._graph import graph
from litepqc_programs._vectors import Condition, Poly, Vector, granules, new_poly

_MAP_BYTES = 32
_BALL_BYTES = 1024  # FIPS 204, Appendix C, asks for 221.


def _fields(bits: int, minuend: int | None) -> dict[str, int]:
    require(1 <= bits <= 32, f"a field has 1 to 32 bits, not {bits}")
    offset = (minuend or 0) % graph().ring.q
    return {"bits": bits, "negate": minuend is not None, "offset": offset, "count": granules()}


def _new_decoded(secret: bool, values: int, minuend: int | None) -> Poly:
    """A polynomial for fields that take this many values."""
    q = graph().ring.q
    room = 2 * q if minuend is None else minuend % q + q + 1
    require(values <= room, f"fields up to {values - 1} are too large to reduce modulo {q}")
    return Poly(new_poly(secret), most=values - 1 if minuend is None else q - 1)


@typed
def encode(v: Vector, bits: int, *, minuend: int | None = None) -> Bytes:
    """The low bits of each coefficient x, or of `minuend` - x, lowest bit first."""
    return Bytes(tuple(Encoded(x.exact(), _fields(bits, minuend)) for x in v.polys), v.secret)


def _decode(
    data: Bytes | Stream, bits: int, minuend: int | None, **operands: int
) -> tuple[Vector, Condition]:
    length, polys, ops = graph().ring.n * bits // 8, [], []
    operands |= _fields(bits, minuend) | {"stride": bits, "length": length}
    if isinstance(data, Stream):
        polys.append(_new_decoded(data.secret, 1 << bits, minuend))
        ops.append(data.step(Opcode.SAMPLE, {}, {"d": polys[0].stored}, **operands))
    else:
        require(len(data) % length == 0, f"{len(data)} bytes are no polynomials of {length} each")
        for part in data.split(*[length] * (len(data) // length)):
            polys.append(_new_decoded(data.secret, 1 << bits, minuend))
            reads, writes = {"address": part.span()}, {"d": polys[-1].stored}
            ops.append(graph().add(Opcode.DECODE, reads, writes, **operands))
    return Vector(tuple(polys), data.secret), Condition(tuple(ops), data.secret)


@typed
def decode(data: Bytes | Stream, bits: int, *, minuend: int | None = None) -> Vector:
    """The reverse of encode(), modulo q. A stream gives one polynomial."""
    return _decode(data, bits, minuend)[0]


@typed
def decode_checked(
    data: Bytes, bits: int, *, below: int, minuend: int | None = None
) -> tuple[Vector, Condition]:
    """The same, and whether any field is not below the bound."""
    return _decode(data, bits, minuend, check=1, bound=below)


@typed
def sample_binomial(stream: Stream, eta: int) -> Vector:
    """For each coefficient, the ones among eta bits minus those among the next eta."""
    require(1 <= eta <= 8, f"eta is from 1 to 8, not {eta}")
    d, length = new_poly(stream.secret), graph().ring.n * eta // 4
    operands = _fields(2 * eta, None) | {"stride": 2 * eta, "length": length}
    stream.step(Opcode.SAMPLE, {}, {"d": d}, binomial=1, **operands)
    return Vector((Poly(d),), stream.secret)


@typed
def sample_below(
    stream: Stream, bound: int, *, stride: int, minuend: int | None = None, reason: str = ""
) -> Vector:
    """A polynomial of the fields below `bound`. One starts every `stride` bits.

    Time shows which fields are skipped, so a secret stream needs a reason why that is safe.
    """
    require(reason.strip() or not stream.secret, "a secret steers the time of rejection sampling")
    graph().reasons += [reason] if reason else []
    bits, x = (bound - 1).bit_length(), _new_decoded(stream.secret, bound, minuend)
    require(bits <= stride <= 32, f"the stride must be from {bits} to 32")
    # Over half of the fields pass. By Hoeffding's bound, these are too few with a chance of 2^-256.
    length = (4 * graph().ring.n + 1024) * stride // 8
    operands = _fields(bits, minuend) | {"stride": stride, "length": length}
    stream.step(Opcode.SAMPLE, {}, {"d": x.stored}, reject=1, bound=bound, **operands)
    stream.used_up = True
    return Vector((x,), stream.secret)


@typed
def sample_in_ball(stream: Stream, tau: int) -> Vector:
    """FIPS 204, Algorithm 29."""
    require(not stream.secret, "a secret steers the time of sample_in_ball()")
    require(graph().ring.n == 256 and 1 <= tau <= 64, "a ball has n = 256 and tau from 1 to 64")
    fields, d = scratch(64, secret=False), new_poly(secret=False)
    stream.step(Opcode.BALL, {}, {"address": fields}, weight=tau, length=_BALL_BYTES)
    stream.used_up = True
    operands = _fields(2, None) | {"stride": 2, "flip": 1, "offset": graph().ring.q - 2}
    graph().add(Opcode.DECODE, {"address": fields}, {"d": d}, length=64, **operands)
    return Vector((Poly(d),), secret=False)


def _check_hints(maps: int, omega: int) -> None:
    fits = graph().ring.n == 256 and 1 <= maps <= 8 and 1 <= omega <= 255
    require(fits, "hints are 1 to 8 polynomials with n = 256, and omega is from 1 to 255")


@typed
def pack_hints(h: Vector, omega: int) -> tuple[Bytes, Condition]:
    """FIPS 204, Algorithm 20, and whether there are more than omega ones."""
    _check_hints(len(h), omega)
    reads, target = {"address": encode(h, 1).in_scratch()}, scratch(omega + len(h), h.secret)
    op = graph().add(Opcode.PACK, reads, {"target": target}, most=omega, maps=len(h))
    return Bytes((target,), h.secret), Condition((op,), h.secret)


@typed
def unpack_hints(y: Bytes, omega: int) -> tuple[Vector, Condition]:
    """FIPS 204, Algorithm 21, and whether the bytes are malformed."""
    require(not y.secret, "a secret steers the time of unpack_hints()")
    k = len(y) - omega
    _check_hints(k, omega)
    reads, maps = {"address": (y[omega:] + y[:omega]).in_scratch()}, scratch(k * _MAP_BYTES, False)
    op = graph().add(Opcode.UNPACK, reads, {"target": maps}, most=omega, maps=k)
    return decode(Bytes((maps,), secret=False), 1), Condition((op,), secret=False)
