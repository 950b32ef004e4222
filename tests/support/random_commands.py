"""Seeded random instructions for the queue, each already carried out on a twin.

Operands crowd into a small part of each memory, so most instructions depend on the one before.
"""

import copy
import random
from collections import Counter
from contextlib import suppress

from litepqc._catalog import engines
from litepqc._catalog.engines import Shape
from litepqc._catalog.instructions import decode, encode
from litepqc._catalog.interface import GRANULE, MASKED_ONLY, PROGRAM_ONLY, QUEUE_ONLY, Error, Opcode
from litepqc_sim._built_in import built_in
from litepqc_sim._twin import Twin
from litepqc_sim._twin_bus import Bus
from litepqc_sim._twin_datapath import RATES, R, pack_fields
from litepqc_sim._twin_errors import RefusedError, UndefinedError
from support.marks import slow_but

MODULI = (3329, 12289, 8380417, 856145921, 2147493889)
DEFAULT = Shape()
SMALL = Shape(lanes=1, width=14, coefficients=1024, twiddles=512, program_words=256, slices=8)
# With SMALL, one for each lane count. The first is the narrowest that runs ML-KEM, and the second
# leaves a program out that would fit.
SHAPES = (
    Shape(2, 12, 4096, 512),
    Shape(4, 24, 8192, 1024, programs=0x3FFFD, program_words=512),
    DEFAULT,
)
EACH_SIZE = slow_but([DEFAULT, SMALL], [*SHAPES, SMALL, engines.SMALL])  # Each costs a build.
AXI = Shape(2, 12, 4096, 512, program_words=64).with_programs(["ML-KEM-512"])
LARGEST = Shape(8, 32, 32768, 16384, program_words=16384)
QUEUED = tuple(
    op for op in Opcode if op not in {*PROGRAM_ONLY, *QUEUE_ONLY, *MASKED_ONLY, Opcode.RING}
)
LANE_OPCODES = (Opcode.NTT, Opcode.MULTIPLY, Opcode.SCALE, Opcode.ADD, Opcode.ROUND, Opcode.TEST)

# The bus memory: bytes that instructions read and write, then inputs that are made for one of them.
SHARED_BYTES = 1 << 14
MEMORY_BYTES = 1 << 19


def moduli_for(shape):
    """The schemes' moduli that fit, and the extremes."""
    return [q for q in (*MODULI, 17, (1 << shape.width) - 1) if q >> shape.width == 0]


def extreme(rng, limit):
    """A number below `limit`, often at an edge."""
    if rng.random() < 0.7:
        return rng.randrange(limit)
    return rng.choice((0, 1, limit // 2, limit // 2 + 1, limit - 2, limit - 1, limit - 1)) % limit


def ring(q):
    return encode(Opcode.RING, modulus=q, reciprocal=pow(q, -1, R) if q % 2 else 0)


class Commands:
    """Collects `words` for the engine, and `inputs` to put in its memory before they are sent.

    The method that is named after an opcode adds such an instruction, and what it needs first.
    """

    OPCODES = QUEUED

    def __init__(self, shape, seed, base, q, granules=16):
        self.rng = random.Random(f"{shape} {seed} {q}")
        self.shape, self.base, self.q = shape, base, q
        self.twin = Twin(shape, bytearray(MEMORY_BYTES), base)
        self.granules = min(granules, shape.coefficients // GRANULE)
        self.first = self.granules * extreme(
            self.rng, shape.coefficients // GRANULE // self.granules
        )
        self.words, self.inputs, self.seen = [], [], Counter()
        self.free = 0
        self.wild = False
        """If set, roots may be large, and twiddles lie anywhere in the table."""
        self.put(self.rng.randbytes(SHARED_BYTES), 0)
        self.add_words(ring(q))

    def take(self):
        """The inputs and the words so far. The engine must finish them before it gets more."""
        batch = self.inputs, self.words
        self.words, self.inputs, self.free = [], [], SHARED_BYTES
        return batch

    def put(self, data, skew=None):
        """The address of a new input in the bus memory."""
        start = self.free + (self.rng.randrange(4) if skew is None else skew)
        self.free = start + len(data)
        assert self.free <= MEMORY_BYTES
        self.twin.memory[start : self.free] = data
        self.inputs.append((start, data))
        return self.base + start

    def place(self, data):
        """The address of a new input, wherever an instruction can read one."""
        return self.put(data)

    def shared(self):
        return self.base + self.rng.choice((self.rng.randrange(64), 8 * self.rng.randrange(8)))

    def add_words(self, words):
        """Add an instruction, unless the engine would refuse it or its result be undefined."""
        instruction = decode(words)
        try:
            self.twin.execute(instruction)
        except UndefinedError:
            return False
        except RefusedError as refusal:
            if refusal.code not in (Error.OPERAND, Error.RANGE, Error.ARGUMENT):
                raise
            return False
        self.note(words)
        return True

    def note(self, words):
        instruction = decode(words)
        self.words += words
        self.seen[instruction.opcode] += 1
        self.seen.update((instruction.opcode, k) for k, v in instruction.operands.items() if v)

    def emit(self, opcode, modulus=None, **named):
        if modulus not in (None, self.twin.modulus):
            self.add_words(ring(modulus))
        return self.add_words(encode(opcode, **named))

    def options(self, *names, chance=0.4):
        return {name: int(self.rng.random() < chance) for name in names}

    def length(self):
        edge = 8 * self.rng.choice(RATES) + self.rng.randint(-2, 1)
        return self.rng.choice((edge, self.rng.randrange(10), self.rng.randrange(400), 32))

    def count(self):
        return self.rng.choice((self.rng.randint(1, self.granules // 2), self.rng.randint(1, 2)))

    def poly(self, count):
        if self.rng.random() < 0.7:
            return self.first + count * self.rng.randrange(self.granules // count)
        return self.first + self.rng.randint(0, self.granules - count)

    def any_modulus(self):
        even = (self.q + 1) % (1 << self.shape.width)
        return self.rng.choice((0, even)) if self.rng.random() < 0.15 else self.q

    def residues(self, d, count, table=0):
        """Make sure that these granules hold residues, and not only zeros."""
        held = (self.twin.table if table else self.twin.polys)[d * GRANULE :][: count * GRANULE]
        if (len(held) == count * GRANULE and not 0 < max(held) < self.q) or held[-8:] == [0] * 8:
            bits = self.q.bit_length()
            data = pack_fields([extreme(self.rng, self.q) for _ in held], bits)
            where = {"address": self.place(data), "length": len(data), "d": d, "count": count}
            layout = {"bits": bits, "stride": bits, "offset": 0, "modulus": self.q}
            self.emit(Opcode.DECODE, to_table=table, **where, **layout)
        return d

    def table(self, entries):
        count = -(-entries // GRANULE)
        room = max(self.shape.twiddles // GRANULE - count, 0)
        return (
            extreme(self.rng, room + 1) if self.wild else min(self.rng.choice((0, 1, room)), room)
        )

    def absorb(self):
        rng = self.rng
        self.emit(
            Opcode.ABSORB,
            start=int(self.twin.sponge is None or rng.random() < 0.3),
            finish=rng.getrandbits(1),
            rate=rng.choice(RATES),
            suffix=rng.choice((0, 0x04, 0x06, 0x1F, rng.randrange(256))),
            tail_bytes=rng.choice((0, rng.randrange(5))),
            tail=rng.getrandbits(32),
            address=self.shared(),
            length=self.length(),
        )

    def output(self, opcode, size, modulus=None, **named):
        """Write bytes, or compare them with a copy that is right or has one bit wrong."""
        if self.rng.random() < 0.6:
            self.emit(opcode, modulus, address=self.shared(), **named)
            return
        trial = copy.copy(self.twin)
        trial.bus, trial.modulus = Bus(expected := bytearray(size), 0), modulus
        trial.sponge = self.twin.sponge and self.twin.sponge.copy()
        with suppress(UndefinedError):
            trial.execute(decode(encode(opcode, **named)))
        if size and self.rng.random() < 0.5:
            expected[extreme(self.rng, size)] ^= 1 << self.rng.randrange(8)
        named |= {"address": self.put(bytes(expected)), "flag": self.rng.randrange(4)}
        self.emit(opcode, modulus, compare=1, **named)

    def open_sponge(self):
        while self.twin.sponge is None:
            self.absorb()

    def squeeze(self):
        self.open_sponge()
        length = self.length()
        self.output(Opcode.SQUEEZE, length, length=length)

    def load(self):
        rate = self.rng.choice(RATES)
        position = extreme(self.rng, 8 * rate)
        self.emit(Opcode.LOAD, address=self.shared(), rate=rate, position=position)

    def store(self):
        self.emit(Opcode.STORE, address=self.shared())

    def wipe(self):
        self.emit(Opcode.WIPE)

    def blank(self):
        data = bytearray(
            [self.rng.choice((0, 0xFF, 0xFF, self.rng.randrange(256)))] * self.length()
        )
        if data and self.rng.random() < 0.5:
            data[extreme(self.rng, len(data))] ^= self.rng.choice(
                (0xFF, 1 << self.rng.randrange(8))
            )
        address = self.rng.choice((self.put(bytes(data)),) * 3 + (self.shared(),))
        self.emit(Opcode.BLANK, address=address, length=len(data), flag=self.rng.randrange(4))

    def ball(self):
        self.open_sponge()
        weight, trial = 1 + extreme(self.rng, 64), self.twin.sponge.copy()
        trial.squeeze(needed := 8)
        for i in range(256 - weight, 256):
            needed += 1
            while trial.squeeze(1)[0] > i:
                needed += 1
        length = needed + self.rng.choice((0, 1, self.rng.randrange(16), 400, R - 1 - needed))
        self.emit(Opcode.BALL, weight=weight, address=self.shared(), length=length)

    def sample(self):
        self.open_sponge()
        self.decode(Opcode.SAMPLE)

    def decode(self, opcode=Opcode.DECODE):
        rng, count, modulus = self.rng, self.count(), self.any_modulus()
        q = modulus or 1 << self.shape.width
        named = self.options("negate", "flip", "reject", "check")
        named |= self.options("binomial", "to_table", chance=0.2)
        bits = 2 * rng.randint(1, 8) if named["binomial"] else 1 + extreme(rng, 32)
        offset = extreme(rng, q)
        limit = 1 << bits
        if not named["binomial"]:
            limit = offset + q + 1 if named["negate"] else 2 * q - offset
            bits = min(bits, limit.bit_length() - (opcode == Opcode.SAMPLE and not named["reject"]))
            limit = min(limit, 1 << bits)
        bound = min(rng.choice((limit, limit - 1 or 1, rng.randint(limit // 2 or 1, limit))), R - 1)
        stride = rng.choice((bits, rng.randint(bits, 32)))
        d = self.table(count * GRANULE) if named["to_table"] else self.poly(count)
        named |= {"bits": bits, "stride": stride, "bound": bound, "offset": offset, "d": d}
        named |= {"count": count, "modulus": modulus, "flag": rng.randrange(4)}

        def attempt(opcode, length, **more):
            if opcode == Opcode.DECODE:
                fields = [
                    extreme(rng, limit) ^ named["flip"] << bits - 1
                    | rng.getrandbits(stride - bits) << bits
                    for _ in range(8 * length // stride + 1)
                ]
                more["address"] = self.place(pack_fields(fields, stride)[:length])
            return self.emit(opcode, length=length, **named, **more)

        exact = count * GRANULE * stride // 8
        if not named["reject"] and rng.random() < 0.6:
            attempt(opcode, exact + rng.choice((0, 0, rng.randrange(40))))
        elif attempt(opcode, rng.choice((rng.randrange(exact + 1), 8 * exact)), partial=1):
            for _ in range(6):
                if rng.random() < 0.2:
                    self.squeeze()
                if not self.twin.unfilled and rng.random() < 0.8:
                    return
                length = rng.choice((rng.randrange(9), exact // 2, exact))
                attempt(opcode, length, partial=1, resume=1)
            # An unfilled polynomial is undefined, so finish it.
            named["reject"] = 0
            while self.twin.unfilled:
                attempt(Opcode.DECODE, exact, resume=1)

    def fields(self):
        count, modulus = self.count(), self.any_modulus()
        a = self.residues(self.poly(count), count) if modulus else self.poly(count)
        named = {"a": a, "count": count, "bits": 1 + extreme(self.rng, 32), "modulus": modulus}
        return named | {"offset": extreme(self.rng, self.q), **self.options("negate", "flip")}

    def encode(self):
        named = self.fields()
        self.output(Opcode.ENCODE, named["count"] * GRANULE * named["bits"] // 8, **named)

    def feed(self):
        self.open_sponge()
        self.emit(Opcode.FEED, **self.fields())

    def twiddles(self, entries, built_in_table):
        if built_in_table:
            room = max(len(built_in().table) - entries, 0) // GRANULE
            return self.rng.choice((0, extreme(self.rng, room + 1)))
        return self.residues(self.table(entries), -(-entries // GRANULE), table=1)

    def ntt(self):
        count = 1 << extreme(self.rng, (self.granules // 2).bit_length())
        layers = 1 + extreme(self.rng, (count * GRANULE).bit_length() - 1)
        root = extreme(
            self.rng, min(self.shape.twiddles >> layers - 1, 4096 if self.wild else 8) or 1
        )
        root = self.rng.choice((1, root))
        named = self.options("inverse") | self.options("built_in", chance=0.25)
        b = self.twiddles(root + 1 << layers - 1, named["built_in"])
        d, a = (self.first + count * self.rng.randrange(self.granules // count) for _ in "da")
        where = {"d": d, "a": self.residues(a, count), "b": b, "count": count, "modulus": self.q}
        self.emit(Opcode.NTT, layers=layers, root=root, **where, **named)

    def multiply(self):
        count, named = self.count(), self.options("accumulate", "subtract", "pairs", "from_table")
        size = count << named["pairs"]
        named["swap"] = 0 if named["pairs"] else self.rng.getrandbits(1)
        if named["from_table"]:
            named |= self.options("built_in")
            named["b"] = self.twiddles(size * GRANULE, named["built_in"])
        else:
            named["b"] = self.residues(self.poly(size), size)
        named |= {name: self.residues(self.poly(count), count) for name in "da"}
        self.emit(Opcode.MULTIPLY, count=count, modulus=self.q, **named)

    def scale(self):
        count, named = self.count(), {k: extreme(self.rng, self.q) for k in ("offset", "factor")}
        where = {"d": self.poly(count), "a": self.poly(count), "count": count}
        self.emit(Opcode.SCALE, self.q, **where, **named)

    def add(self):
        count, named = self.count(), self.options("subtract")
        named |= {"b": self.residues(self.poly(count), count), "factor": extreme(self.rng, self.q)}
        self.emit(Opcode.ADD, self.q, d=self.poly(count), a=self.poly(count), count=count, **named)

    def rounding(self):
        rng, count = self.rng, self.count()
        named = {"a": self.residues(self.poly(count), count), "offset": extreme(rng, self.q)}
        named |= {"factor": extreme(rng, R), "bias": extreme(rng, R), "shift": extreme(rng, 64)}
        return named | {"count": count, "modulus": self.any_modulus()}

    def round(self):
        named = self.rounding()
        self.emit(Opcode.ROUND, d=self.poly(named["count"]), **named)

    def test(self):
        rng, named = self.rng, self.rounding()
        if rng.random() < 0.7:
            # A bound that the largest coefficient just meets, or just misses.
            held = self.twin.polys[named["a"] * GRANULE :][: named["count"] * GRANULE]
            largest = max((x - named["offset"]) % self.q for x in held)
            named |= {"factor": 1, "bias": (R - largest - rng.getrandbits(1)) % R, "shift": 32}
        self.emit(Opcode.TEST, flag=rng.randrange(4), **named)

    def extend(self, commands, opcodes=None):
        opcodes = opcodes or self.OPCODES
        weights = [1 if opcode == Opcode.WIPE else 8 for opcode in opcodes]
        for opcode in self.rng.choices(opcodes, weights, k=commands):
            getattr(self, opcode.name.lower())()

    def dump(self):
        """Write the polynomials out, so that they show in the bus memory."""
        address = self.put(bytes(self.granules * GRANULE * 4), -self.free % 4)
        where = {"a": self.first, "count": self.granules, "address": address}
        assert self.emit(Opcode.ENCODE, bits=32, modulus=0, **where)
