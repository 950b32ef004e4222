"""The pass that masks a program at order 1.

It goes through the traced operations in their order. One that has only public inputs stays as it
is, and any other is replaced by its rule here. Shares are joined only where the source declassifies
them, and what no rule covers is an error. Rules may leave results unused, which are dropped later.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

from litepqc._catalog.interface import GRANULE, MASKED_ONLY, Opcode
from litepqc_programs import _gadgets as gadgets
from litepqc_programs._errors import CompileError, require
from litepqc_programs._gadgets import Field, low
from litepqc_programs._graph import Graph, Layout, Op, Program, Space, Span, Value
from litepqc_programs._masked_bytes import Strings
from litepqc_programs._ring import R
from litepqc_programs._scaling import Staircase, staircase
from litepqc_programs._vectors import Poly, Vector, inverse_ntt, ntt

_MOST_LOOKED_UP = 16
_MOST_SQUEEZED_BITS = 24


def masked(program: Program, keys: Mapping[str, Layout] | None = None) -> Program:
    """The same program for two shares. A secret argument is two halves, whose XOR is its value,
    unless `keys` gives its layout."""
    require(isinstance(program, Program), "masked() needs a function with @program(ring) above it")
    return replace(program, name=f"{program.name} masked", keys=keys or {})


def mask(graph: Graph, keys: Mapping[str, Layout]) -> None:
    # A coefficient must hold a byte or a binomial sum, and a word the sign of a difference.
    require(512 < graph.ring.q < 1 << 31, "a masked program needs a q above 512 and below 2^31")
    ops, loop = graph.ops, graph.loop
    masker = _Masker(graph, keys)
    for position, op in enumerate(ops):
        graph.guard = None
        for span, encoding in graph.opened.get(position, ()):
            masker.open(span, encoding)
        graph.loop = len(graph.ops) if position == loop else graph.loop
        graph.guard = op.guard
        masker.replace(op)
    masker.strings.finish()


class _Masker:
    def __init__(self, graph: Graph, keys: Mapping[str, Layout]) -> None:
        self.graph, self.q, self.strings = graph, graph.ring.q, Strings(keys)
        self.source = {span.value: op for op in graph.ops for span in op.writes.values()}
        self.next_step = {op.reads["sponge"]: op for op in graph.ops if "sponge" in op.reads}
        self.polys: dict[Value, Span] = {}  # what stands for a polynomial now
        self.fields: dict[Value, tuple[Field, int]] = {}  # its Boolean shares, and its maximum
        self.wrapped: dict[Value, int] = {}  # It is known only modulo this.
        self.transforms: dict[Value, Span] = {}  # of a key's polynomials, as they are stored
        self.checks: dict[Op, list[Op]] = {}
        self.states: dict[Span, Span] = {}  # the masked sponge's, for each of the plain one
        self.masked_steps: set[Op] = set()
        graph.ops = []
        for value in self.source:
            value.writers = []

    def poly(self, span: Span, bits: int = 32) -> Span:
        """What stands for it, if so many of its low bits are needed."""
        m = self.wrapped.get(span.value, 0)
        require(m % (1 << bits) == 0, f"this rounding of a secret can only be encoded, modulo {m}")
        return self.polys.get(span.value, span)

    def is_shared(self, span: Span) -> bool:
        if span.value.space is Space.POLYS:
            return span.value in self.fields or self.poly(span, 0).value.shared
        return self.strings.is_shared(span)

    def open(self, span: Span, encoding: Mapping[str, int]) -> None:
        if span.value.space is not Space.POLYS:
            self.strings.open(span)
        elif self.is_shared(span):
            field, most = self.fields.pop(span.value, (None, self.q - 1))
            most = most if _low_bits(encoding) < 32 else self.q - 1
            require(
                most >> encoding.get("bits", 32) == 0,
                "declassify() would join more than these encoded bits: declassify the polynomial",
            )
            self.polys[span.value] = (
                gadgets.xor(field, 0, joined=gadgets.TO_PUBLIC).span
                if field
                else gadgets.opened(self.poly(span))
            )

    def replace(self, op: Op) -> None:
        if "start" in op.operands:
            session = [op]
            while later := self.next_step.get(session[-1].writes["sponge"]):
                session.append(later)
            if any(self.is_shared(span) for step in session for span in step.reads.values()):
                self.masked_steps.update(session)
        if op.opcode is Opcode.BLANK and self.strings.is_key(op.reads["address"]):
            self.checks[op] = []  # The key's checksums stand in for this.
        elif op.branches:
            self.branch(op)
        elif (
            op.checks
            or op.opcode in MASKED_ONLY
            or op in self.masked_steps
            or any(map(self.is_shared, op.reads.values()))
        ):
            rule = getattr(self, f"_{op.opcode.name.lower()}", None)
            if rule is None:
                raise CompileError(f"{op.opcode.name} cannot be masked")
            rule(op, Counter(op.operands))
        else:
            self.keep(op)

    def keep(self, op: Op, checks: list[Op] | None = None, **changes: int) -> None:
        """The same instruction, at the new places of its operands."""
        reads = {
            role: self.poly(span, _low_bits(op.operands))
            if span.value.space is Space.POLYS
            else self.strings.places(span)[0]
            for role, span in op.reads.items()
        }
        writes = {role: self.strings.public_target(span) for role, span in op.writes.items()}
        for value in op.results(Space.POLYS):
            value.shared = any(span.value.shared for span in reads.values())
            value.follows = value.follows and self.poly(value.follows[:]).value
        new = self.graph.add(op.opcode, reads, writes, checks or (), **op.operands | changes)
        self.checks[op] = [new]

    def split_checks(self, op: Op) -> tuple[list[Op], list[Op]]:
        """The public ones, and the masked ones."""
        checks = [new for old in op.checks for new in self.checks[old]]
        tests = [check for check in checks if check.opcode is Opcode.MASKED_TEST]
        return [check for check in checks if check not in tests], tests

    def branch(self, op: Op) -> None:
        """Only whether any test has failed becomes public."""
        checks, tests = self.split_checks(op)
        if tests:
            failed = {"a": gadgets.verdict(tests, GRANULE, 1, joined=gadgets.TO_PUBLIC).span}
            checks.append(self.graph.add(Opcode.TEST, failed, {}, count=1, factor=1))
        if checks or not op.checks:
            self.keep(op, checks)

    def _select(self, op: Op, o: Counter[str]) -> None:
        checks, tests = self.split_checks(op)
        if not tests and not any(map(self.is_shared, op.reads.values())):
            return self.keep(op, checks)
        require(not checks, "a masked select() needs a condition that is all secret")
        choices = (self.strings.field(op.reads[role], 8) for role in ("other", "address"))
        self.strings.write(op.writes["target"], gadgets.chosen(tests, *choices))

    def _copy(self, op: Op, o: Counter[str]) -> None:
        read = self.strings.read_again if o["again"] else self.strings.field
        self.strings.write(op.writes["target"], read(op.reads["address"]))

    # What a sealed program does with bytes.

    def _secret(self, op: Op, o: Counter[str]) -> None:
        d = Value(Space.POLYS, GRANULE, secret=True, shared=True)[:]
        self.graph.add(Opcode.SECRET, {}, {"d": d})
        self.strings.write(op.writes["d"], Field(d, low(8)))

    def _masked_xor(self, op: Op, o: Counter[str]) -> None:
        a, b = (self.strings.field(op.reads[role], 8) for role in "ab")
        self.strings.write(op.writes["d"], replace(gadgets.xor(a, b), mask=low(8)))

    def _masked_test(self, op: Op, o: Counter[str]) -> None:
        if op.reads["a"].value.space is Space.POLYS:
            require(not self.is_shared(op.reads["b"]), "a secret polynomial stands on the left")
            fields = [self.encoded(op, o), Field(self.poly(op.reads["b"]), half=True)]
        else:
            fields = [self.strings.field(span, o["bits"]) for span in op.reads.values()]
        self.checks[op] = [gadgets.reaches(reduce(gadgets.xor, fields), 1)]

    # The masked sponge.

    def hash_step(
        self,
        opcode: Opcode,
        op: Op,
        operands: dict[str, int],
        reads: dict[str, Span],
        writes: dict[str, Span],
    ) -> None:
        """One of the steps that stand for `op`. It goes on from the last, or from op's source."""
        after = op.writes["sponge"]
        if "start" not in operands:
            reads = reads | {"sponge": self.states.get(after) or self.states[op.reads["sponge"]]}
        self.states[after] = Value(Space.SPONGE, len(after), secret=True)[:]
        self.graph.add(opcode, reads, writes | {"sponge": self.states[after]}, **operands)

    def absorb(self, op: Op, fields: list[Field], options: dict[str, int]) -> None:
        first = {name: options.pop(name) for name in ("start", "rate") if name in options}
        for i, x in enumerate(fields):
            require(x.bits <= 8, "the masked sponge takes fields of at most 8 bits")
            operands = {"count": len(x.span) // GRANULE, "bits": x.bits, "shift_a": x.shift}
            operands |= (first if i == 0 else {}) | (options if i == len(fields) - 1 else {})
            self.hash_step(
                Opcode.MASKED_ABSORB, op, operands | {"half_a": x.half}, {"a": x.span}, {}
            )
        if not fields:
            self.hash_step(Opcode.MASKED_ABSORB, op, first | options, {}, {})

    def _absorb(self, op: Op, o: Counter[str]) -> None:
        require(not o["whole"], "a masked hash takes no argument of any length")
        fields = self.strings.fields(op.reads["address"]) if o.pop("length", 0) else []
        self.absorb(op, fields, dict(o))

    def _feed(self, op: Op, o: Counter[str]) -> None:
        require(self.is_shared(op.reads["a"]), "to hash it with a secret, write encode(...)[:]")
        self.absorb(op, [self.encoded(op, o)], {})

    def squeezed(self, op: Op, size: int, bits: int) -> Field:
        require(
            bits <= _MOST_SQUEEZED_BITS,
            f"the masked sponge gives fields of at most {_MOST_SQUEEZED_BITS} bits, "
            "and digests of over 96 bytes only in multiples of 32",
        )
        d = Value(Space.POLYS, size, secret=True, shared=True)[:]
        self.hash_step(
            Opcode.MASKED_SQUEEZE, op, {"count": size // GRANULE, "bits": bits}, {}, {"d": d}
        )
        return Field(d, low(bits))

    def _squeeze(self, op: Op, o: Counter[str]) -> None:
        length = o["length"]
        require(not o["compare"] and length % 4 == 0, "this digest of a secret cannot be masked")
        size = GRANULE if length % GRANULE else length
        self.strings.write(op.writes["address"], self.squeezed(op, size, 8 * length // size))

    # The codec.

    def _sample(self, op: Op, o: Counter[str]) -> None:
        n, bits = self.graph.ring.n, o["bits"]
        # Over half of the fields pass, so these are too few with a chance below e^-128.
        size = 4 * max(n, 256) if o["reject"] else n
        field = replace(self.squeezed(op, size, o["stride"]), mask=low(bits))
        if o["binomial"]:
            x = gadgets.to_arithmetic(gadgets.binomial(field, bits // 2))
            self.polys[op.writes["d"].value] = gadgets.affine(x, 1, -(1 << bits // 2))
        elif o["reject"]:
            self.decoded(op, o, gadgets.sifted(field, o["bound"]), o["bound"] - 1)
        else:
            self.decoded(op, o, field, field.mask)

    def decoded(self, op: Op, o: Counter[str], field: Field, most: int) -> None:
        require(most < self.q and not o["check"], "these fields of a secret cannot be masked")
        d, sign = op.writes["d"].value, -1 if o["negate"] else 1
        self.polys[d] = gadgets.affine(gadgets.to_arithmetic(field), sign, o["offset"])
        if (sign, o["offset"]) == (1, 0):
            self.fields[d] = field, most

    def _decode(self, op: Op, o: Counter[str]) -> None:
        source, d = op.reads["address"], op.writes["d"].value
        part = self.strings.part(source)
        if not part or not part.bits:
            field = self.strings.field(source, o["bits"])
            return self.decoded(op, o, field, field.mask)
        stored = self.polys[d] = gadgets.refreshed(self.strings.take(source, part.bits))
        self.strings.give_back(source, stored, part.bits)
        self.checks[op] = []  # It was checked when the key was masked.
        if part.transformed:
            self.transforms[d], self.polys[d] = stored, _transformed(stored, inverse=True)

    def encoded(self, op: Op, o: Counter[str]) -> Field:
        a, bits = op.reads["a"], o["bits"]
        plain = _low_bits(o) == bits
        require(plain and a.value in self.fields, "this secret polynomial has no masked encoding")
        field, _ = self.fields[a.value]
        exact = field.bits >= bits and self.wrapped.get(a.value, 0) % (1 << bits) == 0
        require(exact, f"this secret polynomial has no masked encoding in {bits} bits")
        return replace(field, mask=low(bits))

    def _encode(self, op: Op, o: Counter[str]) -> None:
        if o["compare"]:
            # The decoder would reduce the given fields modulo q.
            require(1 << o["bits"] <= self.q, f"fields of {o['bits']} bits cannot be compared")
            given = self.strings.field(op.reads["address"], o["bits"])
            self.checks[op] = [gadgets.reaches(gadgets.xor(self.encoded(op, o), given), 1)]
        elif (part := self.strings.part(op.writes["address"])) and part.bits:
            x = self.poly(op.reads["a"])
            x = _transformed(x, inverse=False) if part.transformed else x
            self.strings.put(op.writes["address"], x, part.bits)
        else:
            self.strings.write(op.writes["address"], self.encoded(op, o))

    # The lanes, which do what is linear on each share by itself.

    def _ntt(self, op: Op, o: Counter[str]) -> None:
        if not o["inverse"] and (stored := self.transforms.get(op.reads["a"].value)):
            self.polys[op.writes["d"].value] = stored
        else:
            self.keep(op)

    def _multiply(self, op: Op, o: Counter[str]) -> None:
        both = "b" in op.reads and self.is_shared(op.reads["a"]) and self.is_shared(op.reads["b"])
        require(not both, "a product of two secrets cannot be masked")
        self.keep(op)

    def _scale(self, op: Op, o: Counter[str]) -> None:
        self.keep(op, once=1)

    def _add(self, op: Op, o: Counter[str]) -> None:
        if not self.is_shared(op.reads["a"]):
            return self.keep(op, once=1)
        b = op.reads["b"]
        shares = b if self.is_shared(b) else gadgets.as_shares(self.poly(b))
        self.keep(replace(op, reads=op.reads | {"b": shares}))

    def stairs(self, o: Mapping[str, int]) -> Staircase | None:
        return staircase(
            self.q, **{name: o[name] for name in ("offset", "factor", "bias", "shift")}
        )

    def _round(self, op: Op, o: Counter[str]) -> None:
        a, d = op.reads["a"], op.writes["d"].value
        field, most = self.fields.get(a.value, (None, self.q))
        if field and most < _MOST_LOOKED_UP and a.value not in self.wrapped:
            inputs = ((x - o["offset"]) % self.q for x in range(most + 1))
            table = [(x * o["factor"] + o["bias"]) >> o["shift"] for x in inputs]
            self.polys[d] = gadgets.looked_up(field, table)
            return
        stairs = self.stairs(o)
        if not stairs or stairs.m < 2:
            raise CompileError("a rounding of a secret must cut the range of q into equal steps")
        self.fields[d] = gadgets.step_of(self.poly(a), stairs), stairs.m - 1
        self.polys[d] = gadgets.to_arithmetic(self.fields[d][0])
        self.wrapped |= {d: stairs.m} if stairs.reaches_m else {}

    def _test(self, op: Op, o: Counter[str]) -> None:
        x, bound = op.reads["a"], R - o["bias"]
        stairs = Staircase(1, -o["offset"] % self.q, 0)
        if found := self.remainder(x):
            # m (x + plus) mod q is m times (the remainder + plus), less a number below m.
            whole, steps = found
            m, least = steps.m, (o["offset"] + steps.plus) % self.q
            if 0 < least <= (self.q - 1) // m - bound + 1:
                x, stairs, bound = (
                    whole,
                    replace(steps, beta=self.q - m * (least - 1) - 1),
                    m * bound,
                )
        self.checks[op] = [gadgets.remainder_reaches(self.poly(x), stairs, bound)]

    def remainder(self, span: Span) -> tuple[Span, Staircase] | None:
        """x and its staircase, if this is x less (q - 1) / m for each step, as LowBits is."""
        op = self.source[span.value]
        rounding = op.opcode is Opcode.ADD and self.source[op.reads["a"].value]
        if (
            not rounding
            or rounding.opcode is not Opcode.ROUND
            or rounding.reads["a"] != op.reads["b"]
        ):
            return None
        stairs, width = self.stairs(rounding.operands), -op.operands["factor"] * pow(R, -1, self.q)
        if stairs and stairs.beta == 0 and stairs.m * (width % self.q) == self.q - 1:
            return (op.reads["b"], stairs) if self.is_shared(op.reads["b"]) else None
        return None


def _low_bits(operands: Mapping[str, int]) -> int:
    """How many bits of a coefficient matter. That is all, unless these operands just encode it."""
    return 32 if operands.get("negate") or operands.get("offset") else operands.get("bits", 32)


def _transformed(x: Span, *, inverse: bool) -> Span:
    [result] = (inverse_ntt if inverse else ntt)(Vector((Poly(x),), secret=True)).polys
    result.stored.value.shared = True
    return result.stored
