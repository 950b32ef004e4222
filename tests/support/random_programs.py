"""Seeded random programs, good and bad, with their arguments."""

from litepqc._catalog.instructions import encode
from litepqc._catalog.interface import (
    ARGUMENT_SHIFT,
    ARGUMENTS,
    GRANULE,
    OPERANDS,
    PROGRAM_ONLY,
    SCRATCH,
    SCRATCH_BYTES,
    STATE_BYTES,
    Opcode,
)
from litepqc_sim._twin_datapath import MAP_BITS, RATES, R, pack_fields
from support.random_commands import MEMORY_BYTES, QUEUED, Commands, extreme

MAP_BYTES = MAP_BITS // 8


def at(argument, offset=0):
    """A program's address for a byte of an argument."""
    return (argument << ARGUMENT_SHIFT) + offset


class Program(Commands):
    """`words` is a program, and `arguments()` its places in the bus memory.

    One argument is all of that memory. Three short ones overlap at its start, and the others are
    not given. The twin here only guides the choice of operands, and neither skips nor goes back.
    """

    OPCODES = (*QUEUED, *sorted(PROGRAM_ONLY))

    def __init__(self, shape, seed, q, granules=16):
        super().__init__(shape, seed, 0, q, granules)
        self.everything, *self.short = self.rng.sample(range(ARGUMENTS), 4)
        self.base = at(self.everything)
        places = {n: (self.rng.randrange(64), self.rng.randrange(1, 700)) for n in self.short}
        places[self.everything] = 0, MEMORY_BYTES
        self.twin.bus.arguments = [places.get(n, (0, 0)) for n in range(ARGUMENTS)]

    def arguments(self):
        return [(start, min(length, self.free)) for start, length in self.twin.bus.arguments]

    def scratch(self, length=0, step=1):
        room = max(SCRATCH_BYTES - length, 0)
        offset = self.rng.choice((self.rng.randrange(96), extreme(self.rng, room + 1)))
        return SCRATCH + min(offset, room) // step * step

    def outside(self):
        return self.rng.choice(
            (super().shared(), at(self.rng.choice(self.short), self.length() % 8))
        )

    def shared(self):
        return self.scratch(STATE_BYTES) if self.rng.random() < 0.5 else self.outside()

    def place(self, data):
        address = self.put(data)
        if len(data) > SCRATCH_BYTES or self.rng.random() < 0.6:
            return address
        target = self.scratch(len(data))
        assert self.emit(Opcode.COPY, address=address, length=len(data), target=target)
        return target

    def target_for(self, address, length):
        return (
            self.scratch(length) if address < SCRATCH or self.rng.random() < 0.5 else self.outside()
        )

    def absorb(self):
        rng = self.rng
        if rng.random() < 0.7:
            super().absorb()
            return
        number = rng.choice([n for n in range(ARGUMENTS) if n != self.everything])
        named = {"start": 1, "finish": rng.getrandbits(1), "rate": rng.choice(RATES), "suffix": 31}
        named |= {"address": at(number), "tail_bytes": rng.randint(1, 4)}
        named |= {"tail": rng.getrandbits(32) | rng.choice((0, 0xFFF0))}
        assert self.emit(Opcode.ABSORB, length=self.twin.bus.arguments[number][1], **named)
        del self.words[-4:]
        self.note(encode(Opcode.ABSORB, whole=1, counted=1, length=self.length(), **named))

    def copy(self):
        address, length = self.shared(), self.length()
        self.emit(
            Opcode.COPY, address=address, length=length, target=self.target_for(address, length)
        )

    def select(self):
        length = self.length()
        named = {name: self.scratch(length, 4) for name in ("address", "other")}
        named |= {"flag": self.rng.randrange(4), "target": self.target_for(SCRATCH, length)}
        self.emit(Opcode.SELECT, length=length, **named)

    def hints(self, surplus=0):
        """Operands, and the ones of all maps."""
        maps, most = 1 + extreme(self.rng, 8), 1 + extreme(self.rng, self.rng.choice((8, 255)))
        count = min(extreme(self.rng, most + 1) + surplus, maps * MAP_BITS)
        crowd = self.rng.choice((maps * MAP_BITS, min(2 * count, maps * MAP_BITS)))
        start = extreme(self.rng, maps * MAP_BITS - crowd + 1)
        ones = sorted(self.rng.sample(range(start, start + crowd), count))
        return {"maps": maps, "most": most, "flag": self.rng.randrange(4)}, ones

    def pack(self):
        named, ones = self.hints(self.rng.choice((0, 0, 1, 40)))
        bits = set(ones)
        address = self.place(pack_fields([i in bits for i in range(named["maps"] * MAP_BITS)], 1))
        target = self.target_for(address, named["most"] + named["maps"])
        self.emit(Opcode.PACK, address=address, target=target, **named)

    def unpack(self):
        rng, (named, ones) = self.rng, self.hints()
        counts = [sum(i // MAP_BITS <= row for i in ones) for row in range(named["maps"])]
        data = bytearray(counts + [i % MAP_BITS for i in ones] + [0] * (named["most"] - len(ones)))
        if spoilt := rng.random() < 0.5:
            i = rng.choice((rng.randrange(len(counts) + len(ones)), extreme(rng, len(data))))
            data[i] = rng.choice((data[i - 1], data[i] + 1, data[i] - 1, extreme(rng, 256))) % 256
        address, length = self.place(bytes(data)), named["maps"] * MAP_BYTES
        target = self.target_for(address, length)
        if self.emit(Opcode.UNPACK, address=address, target=target, **named) and spoilt:
            # The maps may be undefined now, so overwrite them.
            source = self.base if target >= SCRATCH else SCRATCH
            assert self.emit(Opcode.COPY, address=source, length=length, target=target)

    def stop(self):
        mask = self.rng.randrange(1, 16) & ~(self.twin.flags if self.rng.random() < 0.8 else 0)
        if self.rng.random() < 0.15:  # on a flag that is still on its way
            flag = self.rng.randrange(4)
            mask = (
                self.emit(Opcode.TEST, a=self.residues(self.first, 1), count=1, bias=1, flag=flag)
                << flag
            )
        if mask:
            self.note(encode(Opcode.STOP, mask=mask, result=self.rng.randrange(16)))

    def skip(self):
        """Over instructions that only write to the bus, so the rest stays defined either way."""
        named = {"argument": self.rng.randrange(ARGUMENTS), "given": self.rng.getrandbits(1)}
        skipped = []
        for _ in range(self.rng.randrange(3)):
            skipped += encode(Opcode.COPY, address=SCRATCH, length=9, target=super().shared())
        self.note(encode(Opcode.SKIP, distance=len(skipped), **named))
        self.words += skipped

    def retry(self):
        """A loop whose flag depends on the counter. Each pass leaves its mark on the bus."""
        rng, start, flag = self.rng, len(self.words), self.rng.randrange(4)
        seed = {"start": 1, "finish": 1, "rate": 17, "suffix": 31, "tail_bytes": 3}
        seed |= {"address": self.base, "length": 8, "tail": rng.getrandbits(32) | 0xFFC0}
        assert self.emit(Opcode.ABSORB, counted=1, **seed)
        assert self.emit(Opcode.SQUEEZE, address=self.base + 4, length=8)
        self.add_words(encode(Opcode.RING))
        fields = {"bits": 8, "stride": 8, "length": GRANULE, "d": self.first, "count": 1}
        assert self.emit(Opcode.SAMPLE, check=1, bound=247, flag=flag, **fields)
        self.extend(rng.randrange(2), (Opcode.SQUEEZE, Opcode.COPY, Opcode.SCALE, Opcode.STORE))
        named = {
            "mask": 1 << flag | rng.choice((0, 0, rng.randrange(16))),
            "step": extreme(rng, 64),
        }
        named |= {"limit": rng.choice((0, 1, 3, 12, 12, 12, 12)), "result": rng.randrange(16)}
        self.note(encode(Opcode.RETRY, distance=len(self.words) + 2 - start, **named))

    def finish(self):
        """Write out both memories and the flags, and stop."""
        self.dump()
        target = self.put(bytes(SCRATCH_BYTES))
        assert self.emit(Opcode.COPY, address=SCRATCH, length=SCRATCH_BYTES, target=target)
        assert self.emit(Opcode.COPY, address=self.put(b"low high"), length=8, target=SCRATCH)
        for flag in range(4):
            named = {"address": SCRATCH, "other": SCRATCH + 4, "target": self.put(bytes(4))}
            assert self.emit(Opcode.SELECT, flag=flag, length=4, **named)
        self.note(encode(Opcode.STOP, result=self.rng.randrange(16)))
        return self

    def spoil(self):
        """Damage the words as a bad compiler or a bad memory might."""
        rng, words = self.rng, self.words
        i = rng.randrange(len(words))
        match rng.randrange(6):
            case 0:
                del words[i:]
            case 1:
                del words[i]
            case 2:
                words[i:] = [rng.getrandbits(32) for _ in words[i:]]
            case 3:
                distance = rng.choice((rng.randrange(len(words)), extreme(rng, 1 << 14)))
                skip = encode(Opcode.SKIP, argument=self.everything, given=1, distance=distance)
                retry = encode(Opcode.RETRY, mask=15, limit=3, distance=distance)
                words[-1:-1] = retry
                words[:0] = rng.choice(([], skip))
            case _:
                for _ in range(rng.randint(1, 4)):
                    words[rng.randrange(len(words))] ^= 1 << rng.randrange(32)
        return self


def near_the_limits(rng, shape, q, places):
    """A RING, and an instruction that may be bad. `places` has addresses, and their room."""
    opcode = rng.choice([op for op in Opcode if op not in (Opcode.RUN, Opcode.RING)])
    count = rng.choice((1, 1, 2, 2, 3, 4, 4, 0, 1024, 2047))
    ends = [0, 4, *(size // GRANULE - count for size in (640, shape.twiddles, shape.coefficients))]
    bits, length = rng.choice((0, 1, 2, 8, 8, 16, 17, 18, 32, 33)), extreme(rng, 65)
    maps, most = rng.choice((0, 1, 1, 8, 9)), rng.choice((0, 1, 9, 255))
    sizes = length, length, 64, STATE_BYTES, 4 * count * bits, maps * MAP_BYTES, maps + most

    def address():
        start, room = rng.choice(places)
        past = rng.choice((0, 0, 1, 1, 1 << rng.randrange(28)))
        return (start + rng.choice((0, 0, max(room - rng.choice(sizes), 0) + past))) % R

    chosen = {name: (rng.choice(ends) + rng.choice((0, 0, 0, 1, -count))) % 1024 for name in "dab"}
    chosen |= {name: address() for name in ("address", "target", "other")}
    chosen |= {"count": count, "bits": bits, "length": length, "maps": maps, "most": most}
    chosen |= {"stride": rng.choice((bits, bits, max(bits - 1, 0), 32, 33)), "limit": 2}
    chosen |= {"rate": rng.choice((*RATES, rng.randrange(32))), "root": extreme(rng, 40)}
    chosen |= {"layers": rng.randrange(9), "weight": rng.choice((0, 1, 64, 65, 127))}
    if opcode in (Opcode.COPY, Opcode.SELECT) and rng.random() < 0.1:
        chosen["length"] = rng.choice((R - 1, R - 8, 1 << 11, 1 << 28))
    named = {
        name: chosen.get(name, rng.getrandbits(width) & rng.getrandbits(width))
        for name, (_, width) in OPERANDS[opcode].items()
    }
    words = encode(opcode, **named)
    if rng.random() < 0.1:
        words[0] ^= 1 << rng.randrange(6, 32)
    elif rng.random() < 0.1 and {"d", "a", "limit"} & set(named):
        words[1] ^= 1 << rng.randrange(32)
    elif rng.random() < 0.03:
        words = [rng.choice([n for n in range(64) if n not in set(Opcode)])]
    modulus = rng.choice((q, q, q, q, 0, (q + 1) % R, (1 << shape.width) % R + 1))
    return encode(Opcode.RING, modulus=modulus, reciprocal=pow(q, -1, R)) + words
