"""The twin's datapath: what the instructions on bytes and polynomials do, one at a time."""

from collections.abc import Callable, Iterator, Sequence
from types import SimpleNamespace

from litepqc._catalog.engines import Shape
from litepqc._catalog.instructions import Instruction
from litepqc._catalog.interface import GRANULE, STATE_BYTES, Error
from litepqc_sim._built_in import built_in
from litepqc_sim._keccak import Sponge
from litepqc_sim._twin_bus import Bus
from litepqc_sim._twin_errors import UndefinedError, assume, require

R = 1 << 32
RATES = (9, 13, 17, 18, 21)
MAP_BITS = 256
UNKNOWN = 1 << 64  # stands for a coefficient that is undefined, and no instruction takes it


def pack_fields(fields: Sequence[int], stride: int) -> bytes:
    """Fields of `stride` bits, lowest first, filled with zeros to a whole byte."""
    bits = "".join(f"{field:0{stride}b}" for field in reversed(fields))
    return int(bits or "0", 2).to_bytes((len(bits) + 7) // 8, "little")


def cut_fields(data: bytes, stride: int) -> list[int]:
    """The whole fields of `stride` bits in `data`."""
    bits = f"{int.from_bytes(data, 'little'):0{8 * len(data)}b}"
    return [int(bits[end - stride : end], 2) for end in range(8 * len(data), stride - 1, -stride)]


def _squeezed(sponge: Sponge, c: SimpleNamespace) -> Iterator[bytes]:
    """LENGTH bytes, eight fields at a time, since a sampler seldom needs them all."""
    for start in range(0, c.length, c.stride):
        yield sponge.squeeze(min(c.stride, c.length - start))


class Datapath:
    def __init__(self, shape: Shape, bus: Bus) -> None:
        self.shape, self.bus = shape, bus
        self.polys = [0] * shape.coefficients
        self.table = [0] * shape.twiddles
        self.sponge: Sponge | None = None  # None while its rate or position is undefined
        self.modulus = self.reciprocal = self.flags = 0
        self.unfilled = False
        self.undefined_maps = (
            0  # how often UNPACK has written bytes that the engine's need not equal
        )
        self._decoded: list[int] = []  # what RESUME goes on from,
        self._decoding: tuple[int, ...] = ()  # and the operands that it must repeat

    def execute(self, instruction: Instruction) -> None:
        getattr(self, f"_{instruction.opcode.name.lower()}")(
            SimpleNamespace(**instruction.operands)
        )

    def _ring(self, c: SimpleNamespace) -> None:
        self.modulus, self.reciprocal = c.modulus, c.reciprocal

    def _wipe(self, c: SimpleNamespace) -> None:
        self.polys = [0] * self.shape.coefficients
        self.bus.scratch[:] = bytes(len(self.bus.scratch))
        self.sponge, self.unfilled, self._decoding = None, False, ()

    # The sponge.

    def _output(self, c: SimpleNamespace, data: bytes) -> None:
        if c.compare:
            self.flags |= (self.bus.read(c.address, len(data)) != data) << c.flag
        else:
            self.bus.write(c.address, data)

    def _open_sponge(self) -> Sponge:
        if self.sponge is None:
            raise UndefinedError("the sponge needs START or LOAD")
        return self.sponge

    def _absorb(self, c: SimpleNamespace) -> None:
        require(c.tail_bytes <= 4 and (c.rate in RATES or not c.start), Error.OPERAND)
        data = self.bus.read(c.address, c.length) + c.tail.to_bytes(4, "little")[: c.tail_bytes]
        if c.start:
            self.sponge = Sponge(8 * c.rate)
        self._open_sponge().absorb(data)
        if c.finish:
            self._open_sponge().pad(c.suffix)

    def _squeeze(self, c: SimpleNamespace) -> None:
        require(not (c.compare and self.bus.is_scratch(c.address)), Error.OPERAND)
        self.bus.check(c.address, c.length)
        self._output(c, self._open_sponge().squeeze(c.length))

    def _load(self, c: SimpleNamespace) -> None:
        require(c.rate in RATES and c.position < 8 * c.rate, Error.OPERAND)
        self.sponge = Sponge(8 * c.rate, self.bus.read(c.address, STATE_BYTES), c.position)

    def _store(self, c: SimpleNamespace) -> None:
        self.bus.check(c.address, STATE_BYTES)
        sponge = self._open_sponge()
        self.bus.write(c.address, bytes(sponge.state))
        sponge.position = 0

    def _ball(self, c: SimpleNamespace) -> None:
        require(1 <= c.weight <= 64, Error.OPERAND)
        self.bus.check(c.address, MAP_BITS // 4)
        sponge, self.sponge = self._open_sponge(), None
        signs = int.from_bytes(sponge.squeeze(8), "little")
        fields, left = [0] * MAP_BITS, c.length - 8
        for i in range(MAP_BITS - c.weight, MAP_BITS):
            j = MAP_BITS
            while j > i:
                require(left > 0, Error.SHORT)
                [j], left = sponge.squeeze(1), left - 1
            fields[i] = fields[j]
            fields[j], signs = 0b11 if signs & 1 else 0b01, signs >> 1
        self.bus.write(c.address, pack_fields(fields, 2))

    def _blank(self, c: SimpleNamespace) -> None:
        require(not self.bus.is_scratch(c.address), Error.OPERAND)
        values = set(self.bus.read(c.address, c.length))
        self.flags |= (values <= {0x00} or values <= {0xFF}) << c.flag

    # From bytes to bytes.

    def _taken(self, c: SimpleNamespace, length: int, written: int) -> bytes:
        """The bytes at ADDRESS, for an instruction that writes to TARGET."""
        require(self.bus.is_scratch(c.address) or self.bus.is_scratch(c.target), Error.OPERAND)
        self.bus.check(c.target, written)
        data = self.bus.read(c.address, length)
        assume(
            c.address + length <= c.target or c.target + written <= c.address, "the ends overlap"
        )
        return data

    def _copy(self, c: SimpleNamespace) -> None:
        self.bus.write(c.target, self._taken(c, c.length, c.length))

    def _select(self, c: SimpleNamespace) -> None:
        sources = c.address, c.other
        require(all(self.bus.is_scratch(a) and a % 4 == 0 for a in sources), Error.OPERAND)
        for address in sources:
            self.bus.check(address, c.length)
        c.address = sources[self.flags >> c.flag & 1]
        self._copy(c)

    def _pack(self, c: SimpleNamespace) -> None:
        require(1 <= c.maps <= 8 and c.most > 0, Error.OPERAND)
        bits = cut_fields(self._taken(c, c.maps * MAP_BITS // 8, c.most + c.maps), 1)
        ones = [i for i, bit in enumerate(bits) if bit]
        self.flags |= (len(ones) > c.most) << c.flag
        del ones[c.most :]
        counts = bytes(sum(i // MAP_BITS <= row for i in ones) for row in range(c.maps))
        self.bus.write(c.target, bytes(i % MAP_BITS for i in ones).ljust(c.most, b"\0") + counts)

    def _unpack(self, c: SimpleNamespace) -> None:
        require(1 <= c.maps <= 8 and c.most > 0, Error.OPERAND)
        data = self._taken(c, c.maps + c.most, c.maps * MAP_BITS // 8)
        ends, positions = list(data[: c.maps]), data[c.maps :]
        rows = [list(positions[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
        good = ends == sorted(ends) and ends[-1] <= c.most and not any(positions[ends[-1] :])
        malformed = not good or any(row != sorted(set(row)) for row in rows)
        self.flags |= malformed << c.flag
        self.undefined_maps += malformed
        bits = [int(i in row) for row in rows for i in range(MAP_BITS)]
        self.bus.write(c.target, pack_fields(bits, 1))

    # Operands.

    def _check_count_and_modulus(self, c: SimpleNamespace, *, odd: bool) -> None:
        require(c.count > 0 and self.modulus >> self.shape.width == 0, Error.OPERAND)
        require(self.modulus & 1 or not odd, Error.OPERAND)
        c.n, c.q = c.count * GRANULE, self.modulus or 1 << self.shape.width

    def _span(self, granule: int, n: int, memory: Sequence[int] | None = None) -> slice:
        start = granule * GRANULE
        require(start + n <= len(memory or self.polys), Error.RANGE)
        return slice(start, start + n)

    def _twiddles(self, c: SimpleNamespace, n: int) -> list[int]:
        table = built_in().table if c.built_in else self.table
        entries = table[self._span(c.b, n, table)]
        return [w % (1 << self.shape.width) for w in entries] if c.built_in else entries

    def _source(self, granule: int, n: int, d: slice, *, apart: bool = False) -> list[int]:
        span = self._span(granule, n)
        separate = span.stop <= d.start or d.stop <= span.start
        require(separate or (span.start == d.start and not apart), Error.RANGE)
        return self.polys[span]

    def _montgomery(self, c: SimpleNamespace, *residues: Sequence[int]) -> int:
        """1 / R, once the residues and RECIPROCAL are seen to be fit for the multipliers."""
        assume(self.reciprocal * c.q % R == 1, "RECIPROCAL is not the inverse of q")
        assume(all(max(values) < c.q for values in residues), "an operand is not reduced")
        return pow(R, -1, int(c.q))

    # The codec.

    def _sample(self, c: SimpleNamespace) -> None:
        self._decode(c, from_sponge=True)

    def _decode(self, c: SimpleNamespace, *, from_sponge: bool = False) -> None:
        self._check_count_and_modulus(c, odd=False)
        require(1 <= c.bits <= c.stride <= 32, Error.OPERAND)
        require(not c.binomial or (c.bits % 2 == 0 and c.bits <= 16), Error.OPERAND)
        memory = self.table if c.to_table else self.polys
        d = self._span(c.d, c.n, memory)
        sponge = self._open_sponge().copy() if from_sponge else None
        pieces = _squeezed(sponge, c) if sponge else [self.bus.read(c.address, c.length)]
        decoding = c.to_table, c.d, c.count, c.check, c.flag
        assume(not c.resume or decoding == self._decoding, "RESUME has nothing to go on from")
        values = list(self._decoded) if c.resume else []
        was_full = len(values) == c.n
        used, beyond = 0, False
        for wide in (wide for piece in pieces for wide in cut_fields(piece, c.stride)):
            if len(values) == c.n:
                break
            used += c.stride
            field = wide % (1 << c.bits) ^ c.flip << c.bits - 1
            if c.reject and field >= c.bound:
                continue
            beyond |= field >= c.bound
            if c.binomial:
                high, low = divmod(field, 1 << c.bits // 2)
                value = low.bit_count() - high.bit_count()
            else:
                assume(c.offset < c.q, "OFFSET is not reduced")
                value = c.offset - field if c.negate else c.offset + field
            assume(-c.q <= value < 2 * c.q, "a sum is not between -q and 2q")
            values.append(value % c.q)
        self._decoded, self._decoding, self.unfilled = values, decoding, len(values) < c.n
        if not was_full:
            memory[d] = [UNKNOWN] * c.n if self.unfilled else values
        self.flags |= (c.check and beyond) << c.flag
        if sponge:
            self.sponge = sponge if self.unfilled or used > 8 * (c.length - 1) else None
        require(c.partial or not self.unfilled, Error.SHORT)

    def _encoded(self, c: SimpleNamespace, *, written: bool) -> bytes:
        self._check_count_and_modulus(c, odd=False)
        require(1 <= c.bits <= 32, Error.OPERAND)
        a = self.polys[self._span(c.a, c.n)]
        if written:
            self.bus.check(c.address, c.n * c.bits // 8)
        q = c.q if c.offset or c.negate else 1 << self.shape.width
        assume(max(c.offset, *a) < q, "an operand is not reduced")
        sign, top = -1 if c.negate else 1, 1 << c.bits - 1
        fields = [sign * (x - c.offset) % q % (2 * top) ^ c.flip * top for x in a]
        return pack_fields(fields, c.bits)

    def _encode(self, c: SimpleNamespace) -> None:
        require(not (c.compare and self.bus.is_scratch(c.address)), Error.OPERAND)
        self._output(c, self._encoded(c, written=True))

    def _feed(self, c: SimpleNamespace) -> None:
        data = self._encoded(c, written=False)
        self._open_sponge().absorb(data)

    # The lanes.

    def _ntt(self, c: SimpleNamespace) -> None:
        self._check_count_and_modulus(c, odd=True)
        require(c.n.bit_count() == 1 and 1 <= c.layers < c.n.bit_length(), Error.OPERAND)
        require(c.d % c.count == 0 and c.a % c.count == 0, Error.RANGE)
        d = self._span(c.d, c.n)
        a = self._source(c.a, c.n, d)
        tree = self._twiddles(c, c.root + 1 << c.layers - 1)
        layers = [tree[c.root << layer : c.root + 1 << layer] for layer in range(c.layers)]
        q, unit, half = c.q, self._montgomery(c, a, *layers), (c.q + 1) // 2
        for twiddles in reversed(layers) if c.inverse else layers:
            size = c.n // len(twiddles) // 2
            for k, w in enumerate(reversed(twiddles) if c.inverse else twiddles):
                for i in range(2 * k * size, (2 * k + 1) * size):
                    u, v = a[i], a[i + size]
                    if c.inverse:
                        a[i], a[i + size] = (u + v) * half % q, (v - u) * w * unit * half % q
                    else:
                        a[i], a[i + size] = (u + v * w * unit) % q, (u - v * w * unit) % q
        self.polys[d] = a

    def _accumulate(
        self, c: SimpleNamespace, d: slice, addends: list[int], products: list[int]
    ) -> None:
        unit = self._montgomery(c, addends) * (-1 if getattr(c, "subtract", 0) else 1)
        self.polys[d] = [(u + p * unit) % c.q for u, p in zip(addends, products, strict=True)]

    def _multiply(self, c: SimpleNamespace) -> None:
        self._check_count_and_modulus(c, odd=True)
        require(not (c.pairs and c.swap) and c.from_table >= c.built_in, Error.OPERAND)
        d, b_length = self._span(c.d, c.n), c.n << c.pairs
        a = self._source(c.a, c.n, d, apart=c.pairs)
        if c.from_table:
            b = self._twiddles(c, b_length)
        else:
            b = self._source(c.b, b_length, d, apart=c.pairs)
        self._montgomery(c, a, b)
        product: Callable[[int], int] = (
            (lambda i: a[i & ~1] * b[i] + a[i | 1] * b[c.n + i])
            if c.pairs
            else (lambda i: a[i ^ c.swap] * b[i])
        )
        addends = self.polys[d] if c.accumulate else [0] * c.n
        self._accumulate(c, d, addends, [*map(product, range(c.n))])

    def _add(self, c: SimpleNamespace) -> None:
        self._scale(c, onto_b=True)

    def _scale(self, c: SimpleNamespace, *, onto_b: bool = False) -> None:
        self._check_count_and_modulus(c, odd=True)
        d = self._span(c.d, c.n)
        a = self._source(c.a, c.n, d)
        addends = self._source(c.b, c.n, d) if onto_b else [c.offset] * c.n
        self._montgomery(c, [c.factor])
        assume(UNKNOWN not in a, "an operand is undefined")
        self._accumulate(c, d, addends, [x * c.factor for x in a])

    def _test(self, c: SimpleNamespace) -> None:
        self._round(c, test=True)

    def _round(self, c: SimpleNamespace, *, test: bool = False) -> None:
        self._check_count_and_modulus(c, odd=False)
        d = slice(0, 0) if test else self._span(c.d, c.n)
        a = self._source(c.a, c.n, d)
        assume(max(c.offset, *a) < c.q, "an operand is not reduced")
        top = 1 << self.shape.width
        results = [((x - c.offset) % c.q * c.factor + c.bias >> c.shift) % top for x in a]
        if test:
            self.flags |= any(results) << c.flag
        else:
            self.polys[d] = results
