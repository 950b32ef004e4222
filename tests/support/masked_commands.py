"""Random masked instructions on the RTL, against the twin.

The two share a result differently. So only the XOR of the shares is compared, an instruction that
looks at one share gets only granules whose shares both know, and after each batch the twin takes
over the engine's shares.
"""

from collections import Counter
from random import Random

from litepqc._catalog.instructions import decode, encode
from litepqc._catalog.interface import GRANULE, MASKED_ONLY, OPERANDS, Opcode
from litepqc_sim._native import Engine
from litepqc_sim._twin import Twin
from litepqc_sim._twin_datapath import RATES, UNKNOWN, R, cut_fields
from litepqc_sim._twin_errors import RefusedError, UndefinedError
from support.lockstep import describe
from support.masked_calls import seeding
from support.random_commands import extreme

GRANULES = 12
SHARE_BYTES = 4 * GRANULE * GRANULES
INPUTS, DUMP, OUTPUTS, END = (i * SHARE_BYTES for i in (0, 2, 4, 5))
OPCODES = (*sorted(MASKED_ONLY - {Opcode.RANDOM}), Opcode.DECODE, Opcode.ENCODE, Opcode.ROUND)


def whole(opcode, share, address):
    """All the granules of one share, from the bus or to it."""
    more = {"stride": 32, "length": SHARE_BYTES} if opcode is Opcode.DECODE else {}
    return encode(opcode, share=share + 1, bits=32, count=GRANULES, address=address, **more)


class MaskedLockstep:
    def __init__(self, shape, seed, rtl=()):
        self.rng, self.engine = Random(seed), Engine(shape, seed, rtl)
        numbers = (extreme(self.rng, R) for _ in range(END // 4))
        self.memory = bytearray(b"".join(x.to_bytes(4, "little") for x in numbers))
        self.base = self.engine.map(self.memory)
        self.twin = Twin(shape, bytearray(self.memory), self.base)
        self.seen, self.known = Counter(), set()
        words = seeding(self.base)
        for share in range(2):
            words += whole(Opcode.DECODE, share, self.base + INPUTS + share * SHARE_BYTES)
        self.twin.send(words)
        self.check(words)

    def operands(self, opcode):
        rng, count = self.rng, self.rng.choice((1, 1, 2, 3))
        bits = rng.randint(1, 8 if opcode is Opcode.MASKED_ABSORB else 24)
        chosen = {
            **{name: rng.random() < 0.3 for name in ("half_a", "half_b", "constant", "invert")},
            **{name: rng.random() < 0.5 for name in ("start", "finish", "once")},
            **{name: rng.randrange(GRANULES + 1 - count) for name in "dab"},
            **{
                name: rng.choice((0, rng.randrange(32))) for name in ("shift_a", "shift_b", "shift")
            },
            **{name: rng.choice((R - 1, rng.randrange(R))) for name in ("mask_a", "mask_b")},
            **{name: rng.randrange(R) for name in ("tail", "factor", "bias")},
            "count": count * (opcode is not Opcode.MASKED_ABSORB or rng.random() < 0.8),
            "joined": rng.choice((0, 0, 1, 3)),
            "share": rng.randrange(3),
            "rate": rng.choice(RATES),
            "suffix": rng.choice((0, 0x06, 0x1F)),
            "tail_bytes": rng.randrange(5),
            "bits": bits,
            "stride": bits,
            "length": 4 * count * bits,
            "address": self.base + (OUTPUTS if opcode is Opcode.ENCODE else INPUTS),
        }
        if opcode is Opcode.MASKED_TEST and rng.random() < 0.6:  # which mostly passes
            chosen |= {"mask_a": R // 2 - 1, "mask_b": R // 2 - 1 + R // rng.choice((4, 1 << 32))}
        return {name: int(value) for name, value in chosen.items() if name in OPERANDS[opcode]}

    def instruction(self):
        """The words of one that the twin has carried out, or none."""
        opcode = self.rng.choice(OPCODES)
        o = Counter(self.operands(opcode))
        place = {name: set(range(o[name], o[name] + o["count"])) for name in "dab"}
        one_share = o["share"] or o["joined"] == 1
        looks_at = place["a"] if o["half_a"] or opcode.name in ("ENCODE", "ROUND") else set()
        looks_at = looks_at | (place["b"] if o["half_b"] else set())
        if not self.known >= looks_at | (place["d"] if one_share and "d" in o else set()):
            return []
        words = encode(opcode, **o)
        try:
            self.twin.execute(decode(words))
        except (RefusedError, UndefinedError):
            return []
        if "d" in o:
            is_known = o["joined"] or opcode not in MASKED_ONLY
            self.known = self.known | place["d"] if is_known else self.known - place["d"]
        self.seen.update([opcode, *((opcode, name) for name in +o)])
        return words

    def check(self, words):
        for share in range(2):
            words = words + whole(Opcode.ENCODE, share, self.base + DUMP + share * SHARE_BYTES)
        self.engine.send(words)
        assert self.engine.wait()["error"] == 0, describe(words)
        both, size = cut_fields(self.memory[DUMP:OUTPUTS], 32), GRANULE * GRANULES
        for i in range(size):
            found, meant = (both[i], both[size + i]), (self.twin.polys[i], self.twin.second[i])
            if UNKNOWN not in meant:
                assert found[0] ^ found[1] == meant[0] ^ meant[1], f"{i}:\n{describe(words)}"
                assert found == meant or i // GRANULE not in self.known, f"{i}:\n{describe(words)}"
        assert self.memory[OUTPUTS:] == self.twin.memory[OUTPUTS:], describe(words)
        self.twin.polys[:size], self.twin.second[:size] = both[:size], both[size:]
        self.known = set(range(GRANULES))

    def soak(self, batches):
        for _ in range(batches):
            self.engine.controls.wait_percent = self.rng.choice((0, 50))
            self.check([word for _ in range(16) for word in self.instruction()])
        return self.seen
