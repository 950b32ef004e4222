"""The first passes: run a program's function, drop what has no effect, and fuse."""

from collections import Counter
from collections.abc import Collection, Iterable

from litepqc._catalog.interface import GRANULE, Opcode, Result
from litepqc_programs._bytes import declare
from litepqc_programs._errors import CompileError, require
from litepqc_programs._graph import TRACED, Argument, Graph, Op, Program, Space, Value
from litepqc_programs._masking import mask
from litepqc_programs._ring import R, built_in_position

TWIDDLES = "twiddles"  # the last argument of a program whose ring is not built in


def trace(program: Program) -> Graph:
    graph = Graph(program.ring, masked=program.keys is not None, sealed=program.sealed)
    token = TRACED.set(graph)
    try:
        if built_in_position(graph.ring) is None:
            graph.table = Value(Space.TABLE, len(graph.ring.table), secret=False)
        program.function()
        graph.add(Opcode.STOP, {}, {}, result=Result.DONE)
        for value, argument in graph.arguments.items():
            require(value.writers or not argument.output, f"{argument.name} is never written")
        uses = Counter(check for op in graph.ops for check in set(op.checks))
        tests = (op for op in graph.ops if op.raises or op.opcode is Opcode.MASKED_TEST)
        require(all(uses[op] == 1 for op in tests), "use each condition exactly once")
        if program.keys is not None:
            mask(graph, program.keys)
        if graph.table and any("table" in op.reads for op in graph.ops):
            _load_table(graph, graph.table)
    finally:
        TRACED.reset(token)

    retries = any(op.opcode is Opcode.RETRY for op in graph.ops)
    require(graph.loop is None or retries, "attempts() needs a retry_if()")
    live = closure(op for op in graph.ops if op.has_effect)
    _keep_only(graph, live)
    for op in graph.ops:
        op.varies = "counted" in op.operands or any(source.varies for source in op.needs)
    for op in graph.ops:  # Each attempt draws masks of its own.
        for source in op.needs:
            source.varies |= op.varies and source.opcode is Opcode.RANDOM
    for position, op in enumerate(graph.ops):
        retried = op.opcode is Opcode.SELECT and any(check.varies for check in op.checks)
        if retried and any(later.opcode is Opcode.RETRY for later in graph.ops[position:]):
            raise CompileError("a select() on an attempt's values must follow the last retry_if()")
    return graph


def _load_table(graph: Graph, table: Value) -> None:
    length, count = 4 * table.size, table.size // GRANULE
    source = declare(Argument(TWIDDLES, length, output=False, secret=False, optional=False))
    operands = {"to_table": 1, "bits": 32, "stride": 32, "length": length, "count": count}
    graph.add(Opcode.DECODE, {"address": source[:]}, {"table": table[:]}, **operands)
    graph.ops.insert(0, graph.ops.pop())
    graph.loop = None if graph.loop is None else graph.loop + 1


def closure(ops: Iterable[Op], done: Collection[Op] = ()) -> set[Op]:
    """These operations and all that they need, up to those that are done."""
    found, open_ = set(), list(ops)
    while open_:
        if (op := open_.pop()) not in found and op not in done:
            found.add(op)
            open_ += op.needs
    return found


def _keep_only(graph: Graph, ops: set[Op]) -> None:
    if graph.loop is not None:
        graph.loop = sum(op in ops for op in graph.ops[: graph.loop])
    graph.ops = [op for op in graph.ops if op in ops]


def fuse(graph: Graph) -> None:
    """Turn each sum of a product and a value that nothing else needs into one instruction."""
    reads = Counter(span.value for op in graph.ops for span in op.reads.values())
    factors = {op.reads["b"].value for op in graph.ops if "b1" in op.reads}
    signs, fused = {R % graph.ring.q: 0, -R % graph.ring.q: 1}, set()
    for op in graph.ops:
        if (
            op.opcode is not Opcode.ADD
            or op.operands["factor"] not in signs
            or "once" in op.operands
        ):
            continue
        a, b = op.reads["a"], op.reads["b"]
        [product], [addend] = a.value.writers, b.value.writers
        if (
            product.opcode is Opcode.MULTIPLY
            and "d" not in product.reads
            and reads[a.value] == reads[b.value] == 1
            and addend.varies == op.varies  # or the next attempt would need it again
            and op.writes["d"].value not in factors  # which need more room than the addend has
        ):
            subtract = signs[op.operands["factor"]]
            op.opcode, op.reads = Opcode.MULTIPLY, product.reads | {"d": b}
            op.operands = product.operands | {"accumulate": 1, "subtract": subtract}
            del op.needs
            fused.add(product)
    _keep_only(graph, set(graph.ops) - fused)
