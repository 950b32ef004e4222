"""Where data flows in a sealed program, from its words alone. Nothing of the compiler is used.

Each share of each granule, each byte of the scratch memory, both sponges and every flag carry a set
of labels, which say what they may depend on. The rules follow docs/reference/instructions.md.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from litepqc._catalog import instructions
from litepqc._catalog.interface import ARGUMENT_SHIFT, GRANULE, SCRATCH, Opcode

SECRET = "the device secret"
SHARED = "a gadget's result that was not made public"  # with masks that the CPU chose
LEFT = "what the CPU left"
LEFT_FLAG = "the masked flag as the CPU left it"
NOTHING = frozenset()
PUBLIC = 3  # the operand JOINED


class LeakError(Exception):
    pass


class Access(NamedTuple):
    """Bytes on the bus. A read is also the label of what it brings."""

    place: int  # of the instruction
    argument: int
    start: int
    stop: int

    def overlaps(self, other):
        same = self.argument == other.argument
        return same and self.start < other.stop and other.start < self.stop


class Verdict(NamedTuple):
    """The label of the masked flag, once it is joined."""

    place: int


class Opening(NamedTuple):
    """A join into a public polynomial, or a MASKED_SIFT."""

    opcode: Opcode
    bits: int  # that become public
    labels: frozenset
    value: tuple  # the same for a join that is only made again, to save memory


class Branch(NamedTuple):
    opcode: Opcode
    result: int
    labels: frozenset  # of its flags


@dataclass
class Flow:
    """What a program does, by the places of its instructions."""

    openings: dict[int, Opening] = field(default_factory=dict)
    branches: dict[int, Branch] = field(default_factory=dict)
    reads: set[Access] = field(default_factory=set)
    writes: set[Access] = field(default_factory=set)
    verdicts: dict[int, frozenset] = field(default_factory=dict)  # joined or not
    loops: set[range] = field(default_factory=set)


def listed(words):
    """The instructions, by the places of their first words."""
    program, place = {}, 0
    while place < len(words):
        size = instructions.words_of(words[place])
        program[place] = instructions.decode(words[place : place + size])
        place += size
    return program


def flows(words):
    """A flow for each choice of the optional arguments. Raises LeakError."""
    program = listed(words)
    choices = [set()]
    for argument in {i.operands["argument"] for i in program.values() if i.opcode is Opcode.SKIP}:
        choices += [given | {argument} for given in choices]
    return [_Follower(program, given).follow() for given in choices]


def _cells(first, count, shares=(0, 1)):
    return [("granule", share, at) for share in shares for at in range(first, first + count)]


class _Follower:
    def __init__(self, program, given):
        self.program, self.given, self.flow = program, given, Flow()
        self.state, self.place = {}, 0
        # The state in which RUN or a RETRY comes to a place. What is absent is as the CPU left it.
        flags = {("flag", number): NOTHING for number in range(4)}
        self.entries = {0: flags | {"masked flag": frozenset([LEFT_FLAG])}}

    def follow(self):
        before = None
        while before != self.entries:
            before, self.place = dict(self.entries), 0
            self.state = dict(self.entries[0])
            while self.place is not None:
                if self.place in self.entries:
                    self.state = self.merged(self.entries[self.place])
                self.place = self.step()
        return self.flow

    def merged(self, other):
        return {key: self.state[key] | other[key] for key in self.state.keys() & other.keys()}

    def require(self, condition, complaint):
        if not condition:
            name = self.program[self.place].opcode.name
            raise LeakError(f"{name} at word {self.place} {complaint}")

    def step(self):
        """Follows one instruction, and gives the place of the next."""
        if self.place not in self.program:
            raise LeakError(f"no instruction starts at word {self.place}")
        opcode, o = self.program[self.place].opcode, self.program[self.place].operands
        after = self.place + instructions.words_of(opcode)
        if opcode is Opcode.SKIP:
            return after + o["distance"] * ((o["argument"] in self.given) == o["given"])
        if opcode in (Opcode.STOP, Opcode.RETRY):
            flags = [("flag", number) for number in range(4) if o["mask"] >> number & 1]
            self.flow.branches[self.place] = Branch(opcode, o["result"], self.get(flags))
            self.put(flags, NOTHING)  # It goes on only with these low.
            if opcode is Opcode.RETRY:
                back = after - o["distance"]
                self.require(back in self.program, "goes into the middle of an instruction")
                self.entries[back] = self.merged(self.entries.get(back, self.state))
                self.flow.loops.add(range(back, after))
            return after if flags or opcode is Opcode.RETRY else None
        rule = getattr(self, f"_{opcode.name.lower()}", None)
        self.require(rule, "has no rule here")
        options = ("resume", "partial", "to_table", "compare")
        self.require(not any(map(o.get, options)), "has an option with no rule here")
        rule(defaultdict(int, o))
        return after

    def get(self, keys):
        self.require(all(key in self.state for key in keys), f"reads {LEFT}")
        return NOTHING.union(*(self.state[key] for key in keys))

    def put(self, keys, labels):
        self.state |= dict.fromkeys(keys, frozenset(labels))
        self.state |= {("writer", key): frozenset([self.place]) for key in keys}

    def add(self, key, labels):
        self.put([key], self.get([key]) | labels)

    def let_out(self, first, count, share):
        """All that leaves the polynomial memories passes here, but for MASKED_SIFT's skips."""
        labels = self.get(_cells(first, count, [share]))
        self.require(SECRET not in labels, f"lets out {SECRET}")
        self.require(SHARED not in labels, f"lets out {SHARED}")
        return labels

    # Bytes.

    def access(self, address, length):
        argument, start = divmod(address, 1 << ARGUMENT_SHIFT)
        return Access(self.place, argument, start, start + length)

    def load(self, address, length):
        if address & SCRATCH or not length:
            return self.get(range(address, address + length))
        self.flow.reads.add(read := self.access(address, length))
        return frozenset([read])

    def save(self, address, length, labels):
        if address & SCRATCH:
            self.put(range(address, address + length), labels)
        else:
            self.flow.writes.add(self.access(address, length))

    def _ring(self, o):
        pass

    def _copy(self, o):
        if o["address"] & SCRATCH and o["target"] & SCRATCH:
            for at in range(o["length"]):
                self.save(o["target"] + at, 1, self.load(o["address"] + at, 1))
        else:
            self.save(o["target"], o["length"], self.load(o["address"], o["length"]))

    def _blank(self, o):
        self.add(("flag", o["flag"]), self.load(o["address"], o["length"]))

    def _pack(self, o, packs=True):
        lengths = [32 * o["maps"], o["most"] + o["maps"]]
        labels = self.load(o["address"], lengths[not packs])
        self.save(o["target"], lengths[packs], labels)
        self.add(("flag", o["flag"]), labels)

    def _unpack(self, o):
        self._pack(o, packs=False)

    # The plain sponge and the codec.

    def _absorb(self, o):
        if o["start"]:
            self.put(["sponge"], NOTHING)
        self.add("sponge", self.load(o["address"], 1 << 32 if o["whole"] else o["length"]))

    def _squeeze(self, o):
        self.save(o["address"], o["length"], self.get(["sponge"]))

    def _ball(self, o):
        self.save(o["address"], 64, self.get(["sponge"]))
        del self.state["sponge"]

    def decoded(self, o, labels):
        self.require(o["share"] != 3, "seeds the masks")
        self.put(_cells(o["d"], o["count"], [(0, 1), [0], [1]][o["share"]]), labels)
        if o["check"]:
            self.add(("flag", o["flag"]), labels)

    def _decode(self, o):
        self.decoded(o, self.load(o["address"], o["length"]))

    def _sample(self, o):
        self.decoded(o, self.get(["sponge"]))
        if o["reject"]:
            del self.state["sponge"]

    def _encode(self, o):
        labels = self.let_out(o["a"], o["count"], int(o["share"] == 2))
        self.save(o["address"], o["count"] * GRANULE * o["bits"] // 8, labels)

    def _feed(self, o):
        self.add("sponge", self.let_out(o["a"], o["count"], 0))

    # The lanes, which keep the shares apart.

    def _scale(self, o, *more):
        for share in 0, 1:
            spans = (o["a"], o["count"]), *more
            labels = self.get([cell for span in spans for cell in _cells(*span, [share])])
            self.put(_cells(o["d"], o["count"], [share]), labels)

    _round = _scale

    def _add(self, o):
        self._scale(o, (o["b"], o["count"]))

    def _ntt(self, o):
        self.require(o["built_in"], f"reads {LEFT} in the table")
        self._scale(o)

    def _multiply(self, o):
        self.require(o["built_in"] or not o["from_table"], f"reads {LEFT} in the table")
        factor = o["b"], 0 if o["from_table"] else o["count"] << o["pairs"]
        self._scale(o, factor, (o["d"], o["count"] * o["accumulate"]))

    def _test(self, o):
        self.add(("flag", o["flag"]), self.let_out(o["a"], o["count"], 0))

    # The gadgets.

    def operands(self, o):
        a = _cells(o["a"], o["count"], [0] if o["half_a"] else (0, 1))
        b = _cells(o["b"], o["count"], [1] if o["half_b"] else (0, 1))
        return self.get(a if o["constant"] else a + b)

    def value(self, o):
        """What a join computes: its operands, and the instructions that wrote its sources."""
        if self.program[self.place].opcode is not Opcode.MASKED_ADD or o["constant"]:
            return (self.place,)
        sources = _cells(o["a"], o["count"]) + _cells(o["b"], o["count"])
        operands = self.program[self.place].operands | {"d": 0}
        return *operands.items(), *(self.state.get(("writer", cell)) for cell in sources)

    def result(self, o, labels, bits=32):
        """`bits` of each coefficient can depend on the labels."""
        if o["joined"] == PUBLIC:
            opcode = self.program[self.place].opcode
            size = 1 if opcode is Opcode.VERDICT else o["count"] * GRANULE * bits
            self.flow.openings[self.place] = Opening(opcode, size, labels, self.value(o))
            self.put(_cells(o["d"], o["count"]), labels - {SECRET, SHARED})
        else:
            self.put(_cells(o["d"], o["count"], [0] if o["joined"] else (0, 1)), labels | {SHARED})

    def _masked_xor(self, o):
        bits = o["mask_a"] | (0 if o["constant"] else o["mask_b"])
        self.result(o, self.operands(o), bits.bit_count())

    def _masked_add(self, o):
        self.result(o, self.operands(o))

    _masked_and = _masked_add

    def _masked_sift(self, o):
        labels = self.operands(o)
        bits = o["count"] * GRANULE
        self.flow.openings[self.place] = Opening(Opcode.MASKED_SIFT, bits, labels, (self.place,))
        self.result(o, labels | self.get(_cells(o["d"], o["count"])))  # It does not fill D.

    def _masked_test(self, o):
        self.add("masked flag", self.operands(o))

    def _verdict(self, o):
        labels = self.flow.verdicts[self.place] = self.get(["masked flag"])
        self.result(o, labels | {Verdict(self.place)})
        self.put(["masked flag"], NOTHING)

    def _masked_absorb(self, o):
        if o["start"]:
            self.put(["masked sponge"], NOTHING)
        self.add("masked sponge", self.operands(o | {"constant": 1}))

    def _masked_squeeze(self, o):
        self.result(o, self.get(["masked sponge"]), o["bits"])

    def _random(self, o):
        self.result(o, NOTHING)

    def _secret(self, o):
        self.result(o | {"count": 1}, frozenset([SECRET]))
