"""The twin's second share, and its masked instructions.

It computes on the joined values, and shares each result anew. So its shares are not the engine's,
and only what they add up to can be compared.
"""

import operator
from collections.abc import Callable, Iterable
from dataclasses import replace
from random import Random
from types import SimpleNamespace

from litepqc._catalog.engines import Shape
from litepqc._catalog.instructions import Instruction
from litepqc._catalog.interface import GRANULE, MASKED_ONLY, Error, Opcode
from litepqc_sim._keccak import Sponge
from litepqc_sim._twin_bus import Bus
from litepqc_sim._twin_datapath import RATES, UNKNOWN, Datapath, R, cut_fields, pack_fields
from litepqc_sim._twin_errors import UndefinedError, assume, require

_ON_BOTH = Opcode.NTT, Opcode.MULTIPLY, Opcode.SCALE, Opcode.ADD, Opcode.ROUND
_NOT_IN_A_SEED = "negate", "flip", "reject", "check", "resume", "partial", "offset"


def _cut(x: int, shift: int) -> int:
    return (x - R * (x >> 31)) >> shift


class SharedDatapath(Datapath):
    """`polys` is share 0's memory, and `second` that of share 1."""

    def __init__(self, shape: Shape, bus: Bus, secret: bytes) -> None:
        super().__init__(shape, bus)
        self._device_secret = secret
        self._forget_shares()

    def _forget_shares(self) -> None:
        self.second = [0] * self.shape.coefficients * (self.shape.shares - 1)
        self.masks: Random | None = None
        self.masked_sponge: Sponge | None = None
        self.masked_flag = False

    def execute(self, instruction: Instruction) -> None:
        opcode, o = instruction.opcode, instruction.operands
        if self.shape.shares == 1:
            require(opcode not in MASKED_ONLY, Error.OPCODE)
            require(not o.get("share") and not o.get("once"), Error.OPERAND)
            super().execute(instruction)
        elif opcode in (Opcode.DECODE, Opcode.SAMPLE):
            self._decode_to_shares(instruction)
        elif opcode is Opcode.ENCODE and o["share"] > 1:
            require(o["share"] == 2, Error.OPERAND)
            self._on(self.second, instruction)
        else:
            super().execute(instruction)
            if opcode in _ON_BOTH:
                constants = ["factor"] if opcode is Opcode.ADD else ["offset", "bias"]
                zeros = dict.fromkeys(constants, 0) if o.get("once") else {}
                self._on(self.second, replace(instruction, operands=o | zeros))
            elif opcode is Opcode.WIPE:
                self._forget_shares()

    def _on(self, memory: list[int], instruction: Instruction) -> None:
        first, self.polys = self.polys, memory
        try:
            super().execute(instruction)
        finally:
            self.polys = first

    def _decode_to_shares(self, instruction: Instruction) -> None:
        o = instruction.operands
        require(not (o["share"] and o["to_table"]), Error.OPERAND)
        if o["share"] == 3:
            plain = o["bits"] == 32 and not any(o[name] for name in _NOT_IN_A_SEED)
            require(plain and self.modulus >> self.shape.width == 0, Error.OPERAND)
            seed, modulus, self.modulus = [0] * o["count"] * GRANULE, self.modulus, 0
            try:
                self._on(seed, replace(instruction, operands=o | {"d": 0}))
            finally:
                self.modulus = modulus
            self.masks = Random(pack_fields(seed[-18:], 32))
            return
        d = slice(o["d"] * GRANULE, (o["d"] + o["count"]) * GRANULE)
        before = self.polys[d]
        try:
            self._on(self.second if o["share"] == 2 else self.polys, instruction)
        except Exception:
            if o["share"] == 0 and before != self.polys[d]:
                self.second[d] = self.polys[d]
            raise
        if o["share"] == 0 and not o["to_table"]:
            self.second[d] = self.polys[d]

    def _destination(self, c: SimpleNamespace) -> slice:
        require(c.count > 0 and getattr(c, "joined", 0) != 2, Error.OPERAND)
        return self._span(c.d, c.count * GRANULE) if hasattr(c, "d") else slice(0, 0)

    def _generator(self) -> Random:
        require(self.masks is not None, Error.UNSEEDED)
        assert self.masks
        return self.masks

    def _value(
        self, c: SimpleNamespace, granule: int, d: slice, shares: Iterable[int]
    ) -> list[int]:
        """The XOR of these shares of a source."""
        self._source(granule, c.count * GRANULE, d)
        span, total = self._span(granule, c.count * GRANULE), [0] * c.count * GRANULE
        for share in shares:
            part = (self.polys, self.second)[share][span]
            assume(UNKNOWN not in part, "an operand is undefined")
            total = [*map(operator.xor, total, part)]
        return total

    def _put(self, c: SimpleNamespace, d: slice, values: list[int]) -> None:
        masks, joined = self._generator(), getattr(c, "joined", 0)
        second = values if joined else [masks.getrandbits(32) for _ in values]
        self.polys[d] = values if joined else map(operator.xor, values, second)
        if joined != 1:
            self.second[d] = second

    def _gate(self, c: SimpleNamespace, combine: Callable[[int, int], int]) -> list[int]:
        d = self._destination(c)
        a = [_cut(x, c.shift_a) & c.mask_a for x in self._value(c, c.a, d, range(2 - c.half_a))]
        b = [c.mask_b] * len(a)
        if not c.constant:
            whole = self._value(c, c.b, d, range(c.half_b, 2))
            b = [(_cut(x, c.shift_b) ^ -c.invert) & c.mask_b for x in whole]
        self._generator()
        return [*map(combine, a, b)]

    def _sums(self, c: SimpleNamespace) -> list[int]:
        return self._gate(c, lambda a, b: a + b + (c.invert and not c.constant))

    def _masked_xor(self, c: SimpleNamespace) -> None:
        self._put(c, self._destination(c), self._gate(c, operator.xor))

    def _masked_and(self, c: SimpleNamespace) -> None:
        self._put(c, self._destination(c), self._gate(c, operator.and_))

    def _masked_add(self, c: SimpleNamespace) -> None:
        self._put(c, self._destination(c), [x % R for x in self._sums(c)])

    def _masked_test(self, c: SimpleNamespace) -> None:
        self.masked_flag |= max(self._sums(c)) >= R

    def _masked_sift(self, c: SimpleNamespace) -> None:
        kept, d = [x for x in self._sums(c) if x < R], self._destination(c)
        whole = len(kept) // GRANULE * GRANULE
        self.polys[d] = self.second[d] = [UNKNOWN] * c.count * GRANULE
        self._put(c, slice(d.start, d.start + whole), kept[:whole])

    def _verdict(self, c: SimpleNamespace) -> None:
        self._put(c, self._destination(c), [c.mask_a * self.masked_flag] * c.count * GRANULE)
        self.masked_flag = False

    def _random(self, c: SimpleNamespace) -> None:
        d, masks = self._destination(c), self._generator()
        self.second[d] = [masks.randrange(c.range or R) for _ in range(c.count * GRANULE)]
        self.polys[d] = [x * c.both for x in self.second[d]]

    def _secret(self, c: SimpleNamespace) -> None:
        d = self._span(c.d, GRANULE)
        require(set(self._device_secret) not in ({0}, {255}), Error.NO_SECRET)
        self._put(c, d, list(self._device_secret))

    def _started(self) -> Sponge:
        self._generator()
        if self.masked_sponge is None:
            raise UndefinedError("the masked sponge needs START")
        return self.masked_sponge

    def _masked_absorb(self, c: SimpleNamespace) -> None:
        require(c.tail_bytes <= 4 and (c.rate in RATES or not c.start), Error.OPERAND)
        require(bool(c.count) <= c.bits <= 8, Error.OPERAND)
        values = self._value(c, c.a, slice(0, 0), range(2 - c.half_a)) if c.count else []
        fields = [_cut(x, c.shift_a) % (1 << c.bits) for x in values]
        self._generator()
        if c.start:
            self.masked_sponge = Sponge(8 * c.rate)
        tail = c.tail.to_bytes(4, "little")[: c.tail_bytes]
        self._started().absorb(pack_fields(fields, c.bits) + tail)
        if c.finish:
            self._started().pad(c.suffix)

    def _masked_squeeze(self, c: SimpleNamespace) -> None:
        require(1 <= c.bits <= 24, Error.OPERAND)
        d = self._destination(c)
        self._put(
            c, d, cut_fields(self._started().squeeze(c.count * GRANULE * c.bits // 8), c.bits)
        )
