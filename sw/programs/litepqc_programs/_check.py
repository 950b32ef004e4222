"""The checker, which trusts no pass after tracing.

It runs the graph in the order of the source, and then the finished words on a model of the engine's
memories and flags. Neither run has data: each result is a term that names its instruction and what
went into it. At every STOP and RETRY, both must have tested and written the same terms, and
the words must have joined no shares that the source has not.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product, zip_longest

from litepqc._catalog.instructions import decode, words_of
from litepqc._catalog.interface import ARGUMENT_SHIFT, GRANULE, SCRATCH, SCRATCH_BYTES, Opcode
from litepqc_programs._errors import require
from litepqc_programs._graph import Graph, Op, Space, Span
from litepqc_programs._ring import R

Place = tuple[Hashable, range]  # cells of a memory, or the number of an argument and its bytes


@dataclass(frozen=True)
class _Branch:
    operands: frozenset[tuple[str, int]]
    tested: frozenset[int]
    written: dict[Place, int]
    joined: frozenset[int]


class _Run:
    """One call, in which the first attempt ends at the first RETRY, the second at the second..."""

    def __init__(self, terms: dict[Hashable, int], given: set[int]) -> None:
        self.terms, self.given = terms, given
        self.cells: dict[Hashable, dict[int, tuple[int, int]]] = {}
        self.outputs: dict[Place, int] = {}
        self.passed: set[int] = set()
        self.joined: set[int] = set()  # the shared values that have been made public
        self.masked_flag: set[int] = set()
        self.branches: list[_Branch] = []
        self.attempt = self.retries_passed = 0
        self.modulus = 1  # until RING

    def read(self, place: Place) -> Hashable:
        memory, cells = place
        if isinstance(memory, int):
            return place
        return tuple(map(self.cells.get(memory, {}).get, cells))

    def term(self, opcode: Opcode, operands: dict[str, int], inputs: dict[str, Hashable]) -> int:
        constants = frozenset(item for item in operands.items() if item[1])
        attempt = self.attempt if operands.get("counted") else None
        key = opcode, constants, frozenset(inputs.items()), attempt, self.modulus
        term = self.terms.setdefault(key, len(self.terms))
        self.joined |= {term} if operands.get("joined") else set()
        return term

    def write(self, place: Place, term: int) -> None:
        memory, cells = place
        if isinstance(memory, int):
            self.outputs[place] = term
        else:
            self.cells.setdefault(memory, {}).update({c: (term, i) for i, c in enumerate(cells)})

    def goes_back(self, opcode: Opcode, operands: dict[str, int], tested: set[int]) -> bool:
        constants = frozenset(item for item in operands.items() if item[1])
        open_, joined = frozenset(tested - self.passed), frozenset(self.joined)
        self.branches.append(_Branch(constants, open_, {**self.outputs}, joined))
        if opcode is Opcode.RETRY and self.retries_passed == self.attempt:
            self.attempt, self.retries_passed = self.attempt + 1, 0
            return True
        self.retries_passed += opcode is Opcode.RETRY
        self.passed |= tested
        return False


class Meaning:
    """What a graph does. Take it before any pass changes the graph."""

    def __init__(self, graph: Graph) -> None:
        self._terms: dict[Hashable, int] = {}
        choices = [[-1, i] for i, a in enumerate(graph.arguments.values()) if a.optional]
        self._runs = [_Run(self._terms, set(given)) for given in product(*choices)]
        for run in self._runs:
            _run_graph(run, graph)

    def check(self, words: Sequence[int], coefficients: int) -> None:
        """Raise CompileError unless the words do the same, within this much memory."""
        for meant in self._runs:
            run = _Run(self._terms, meant.given)
            for branch, found in zip_longest(meant.branches, _run_words(run, words, coefficients)):
                same = branch and found and branch.operands == found.operands
                require(same, "the words branch differently from the program")
                require(branch.written == found.written, "the words write the wrong outputs")
                require(branch.tested == found.tested, "a flag does not hold just its condition")
                require(found.joined <= branch.joined, "the words join shares too early")


def _run_graph(run: _Run, graph: Graph) -> None:
    numbers = {value: i for i, value in enumerate(graph.arguments)}

    def place(span: Span) -> Place:
        value, unit = span.value, GRANULE if span.value.space is Space.POLYS else 1
        if value.space in (Space.SPONGE, Space.TABLE):
            return value, range(1)
        return numbers.get(value, value), range(span.start // unit, span.stop // unit)

    results: dict[Op, int] = {}
    position, run.modulus = 0, graph.ring.q
    while position < len(graph.ops):
        op, position = graph.ops[position], position + 1
        tested = {results[check] for check in op.checks}
        if op.branches:
            position = (
                graph.loop or 0 if run.goes_back(op.opcode, op.operands, tested) else position
            )
        elif not op.guard or op.guard.given == (op.guard.argument in run.given):
            inputs = {role: run.read(place(span)) for role, span in op.reads.items()}
            inputs |= {"flag": frozenset(tested - run.passed)} if op.checks else {}
            results[op] = run.term(op.opcode, op.operands, inputs)
            for span in op.writes.values():
                run.write(place(span), results[op])


def _run_words(run: _Run, words: Sequence[int], coefficients: int) -> Iterator[_Branch]:
    flags: list[set[int]] = [set() for _ in range(4)]
    position = 0
    while True:
        require(0 <= position < len(words), "the words lead outside of themselves")
        start, position = position, position + words_of(words[position])
        instruction = decode(words[start:position])
        opcode, o = instruction.opcode, Counter(instruction.operands)
        if opcode is Opcode.RING:
            require(o["modulus"] * o["reciprocal"] % R == 1, "the words have the wrong reciprocal")
            run.modulus = o["modulus"]
        elif opcode is Opcode.SKIP:
            position += o["distance"] * (o["given"] == (o["argument"] in run.given))
        elif opcode in (Opcode.STOP, Opcode.RETRY):
            mask, distance = o.pop("mask"), o.pop("distance", 0)
            chosen = [flag for i, flag in enumerate(flags) if mask >> i & 1]
            position -= distance * run.goes_back(opcode, o, set().union(*chosen))
            yield run.branches[-1]
            if not mask:
                return
            for flag in chosen:
                flag.clear()
        else:
            _execute(run, opcode, o, flags[o.pop("flag", 0)], coefficients)


def _execute(run: _Run, opcode: Opcode, o: Counter[str], flag: set[int], coefficients: int) -> None:
    reads, writes = _footprint(opcode, o)
    limits: dict[Hashable, int] = {"polys": coefficients // GRANULE, "scratch": SCRATCH_BYTES}
    for memory, cells in [*reads.values(), *writes]:
        require(cells.stop <= limits.get(memory, R), "the words leave their memory")
    require(
        not o["pairs"] or writes[0] not in (reads["a"], reads["b"], reads["b1"]), "PAIRS overlaps"
    )
    inputs = {role: run.read(place) for role, place in reads.items()}
    constants = {name: value for name, value in o.items() if name not in reads}
    if opcode is Opcode.SELECT:
        inputs["flag"] = frozenset(flag - run.passed)
    if opcode is Opcode.VERDICT:
        inputs["flag"], run.masked_flag = frozenset(run.masked_flag), set()
    if o["accumulate"]:
        addend, sign = inputs.pop("d"), -1 if constants.pop("subtract") else 1
        factors = run.term(opcode, constants | {"accumulate": 0}, inputs)
        inputs = {"a": tuple((factors, i) for i in range(o["count"])), "b": addend}
        opcode, constants = Opcode.ADD, {"count": o["count"], "factor": sign * R % run.modulus}
    term = run.term(opcode, constants, inputs)
    for place in writes:
        run.write(place, term)
    if o["check"] or o["compare"] or opcode.name in ("TEST", "PACK", "UNPACK", "BLANK"):
        flag.add(term)
    if opcode is Opcode.MASKED_TEST:
        run.masked_flag.add(term)


def _footprint(opcode: Opcode, o: Counter[str]) -> tuple[dict[str, Place], list[Place]]:
    """What an instruction reads and writes. This takes the addresses out of its operands."""

    def poly(granule: int) -> Place:
        return "polys", range(granule, granule + (1 if opcode is Opcode.SECRET else o["count"]))

    def data(role: str, length: int) -> Place:
        address = o.pop(role)
        number, offset = divmod(address, 1 << ARGUMENT_SHIFT)
        if address >= SCRATCH:
            return "scratch", range(address - SCRATCH, address - SCRATCH + length)
        return number, range(offset, offset + length)

    reads: dict[str, Place] = {"a": poly(o.pop("a"))} if "a" in o and o["count"] else {}
    writes: list[Place] = []
    if "d" in o:
        writes.append(("table", range(1)) if o["to_table"] else poly(o.pop("d")))
        keeps_a_share = o["share"] == 2 or o["joined"] == 1
        reads |= {"d": writes[0]} if o["accumulate"] or keeps_a_share else {}
    if opcode is Opcode.NTT or o["from_table"]:
        reads |= {} if o["built_in"] else {"table": ("table", range(1))}
    elif "b" in o and not o["constant"]:
        reads |= {"b1": poly(o["b"] + o["count"])} if o["pairs"] else {}
        reads["b"] = poly(o.pop("b"))
    if opcode.name.removeprefix("MASKED_") in ("ABSORB", "FEED", "SQUEEZE", "SAMPLE", "BALL"):
        reads |= {} if o["start"] else {"sponge": ("sponge", range(1))}
        writes.append(("sponge", range(1)))

    maps, packed = 32 * o["maps"], o["most"] + o["maps"]
    sizes = {
        Opcode.ENCODE: (o["count"] * GRANULE * o["bits"] // 8, 0),
        Opcode.BALL: (64, 0),
        Opcode.PACK: (maps, packed),
        Opcode.UNPACK: (packed, maps),
    }
    at_address, at_target = sizes.get(opcode, (o["length"], o["length"]))
    if opcode.name in ("SQUEEZE", "ENCODE", "BALL") and not o["compare"]:
        writes.append(data("address", at_address))
    elif "address" in o and (at_address or o["whole"]):
        reads["address"] = data("address", at_address)
    reads |= {"other": data("other", at_address)} if "other" in o else {}
    return reads, writes + ([data("target", at_target)] if "target" in o else [])
