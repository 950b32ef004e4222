"""An order of the operations that needs little memory, as if the engine ran one at a time.

Each result is made when something needs it, and used up as soon as it can be. A polynomial that is
the same in every attempt is made before the loop if it is to be kept, and otherwise in the loop.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from litepqc._catalog.interface import Opcode
from litepqc_programs._graph import Graph, Op, Space, Value
from litepqc_programs._trace import closure


@dataclass(frozen=True)
class Order:
    ops: list[Op]  # One that is made again appears twice.
    loop: range  # the positions that an attempt repeats


def _retries(graph: Graph) -> list[Op]:
    return [op for op in graph.ops if op.opcode is Opcode.RETRY]


def worth_keeping(graph: Graph) -> list[Value]:
    """The polynomials that every attempt would make again, with those that save most in front."""
    found: dict[Value, None] = {}
    for retry in _retries(graph):  # Fewer attempts come as far as a later one.
        reached = closure([retry])
        sources = (s for op in graph.ops if op in reached and op.varies for s in op.needs)
        made = {v: s for s in sources if not s.varies for v in s.results(Space.POLYS)}
        sampled = [value for value, source in made.items() if source.hashes]
        found |= dict.fromkeys(
            value for value in made if value not in sampled and not value.follows
        )
        # An attempt has other work for the sponge at its start and its end. In between, steps of
        # the golden ratio spread the sampling that is left evenly.
        middle = range(len(sampled) // 8, len(sampled) * 3 // 4)
        ranks = sorted(range(len(sampled)), key=lambda i: (i in middle, i * 0.618 % 1))
        found |= dict.fromkeys(sampled[i] for i in ranks)
    return list(found)


class _Walk:
    def __init__(self, graph: Graph, kept: Collection[Value]) -> None:
        self.kept, self.sealed = kept, graph.sealed
        self.ops: list[Op] = []
        self.done: set[Op] = set()
        self.wanted: set[Op] = set()
        self.users: dict[Op, list[Op]] = defaultdict(list)
        self.depth: dict[Op, int] = {}
        for op in graph.ops:
            self.depth[op] = 1 + max((self.depth[source] for source in op.needs), default=0)
            for source in op.needs:
                self.users[source].append(op)
        for users in self.users.values():
            users.sort(key=lambda user: len(user.results(Space.POLYS)))

    def finish(self, roots: list[Op]) -> None:
        self.wanted = closure(roots, self.done)
        for op in roots:
            self.need(op)

    def need(self, op: Op) -> None:
        if op in self.done:
            return
        members = self.session(op) if op.hashes else [op]
        for source in self.sources(members):
            # What only adds to the memory in use can wait until the sponge takes it.
            waits = op.hashes and source.opcode is Opcode.ROUND and self.shares_sources(source)
            for first in self.sources([source]) if waits else [source]:
                self.need(first)
        emitted: list[Op] = []
        for member in members if op not in self.done else ():
            emitted += [*(source for source in member.needs if source not in self.done), member]
            self.done.update(emitted)
        self.ops += emitted
        self.use_up(emitted)

    def sources(self, ops: list[Op]) -> list[Op]:
        """What they need. Several polynomials for one instruction come deepest first."""
        return [
            source
            for op in ops
            for source in (
                op.needs if op.checks else sorted(op.needs, key=lambda s: -self.depth[s])
            )
            if source not in ops
        ]

    def session(self, op: Op) -> list[Op]:
        """All that uses the sponge from one START to the next."""
        while "sponge" in op.reads:
            [op] = op.reads["sponge"].value.writers
        members = [op]
        while later := [u for u in self.users[op] if u.reads.get("sponge") == op.writes["sponge"]]:
            members.append(op := later[0])
        return members

    def shares_sources(self, op: Op) -> bool:
        return all(len(self.users[source]) > 1 for source in op.needs)

    def use_up(self, sources: list[Op]) -> None:
        """Run the users of results that can run, unless they take more memory than they free."""
        open_ = [user for source in sources for user in self.users[source]][::-1]
        while open_:
            op = open_.pop()
            ready = op in self.wanted and op not in self.done and self.done.issuperset(op.needs)
            frees = not op.results(Space.POLYS) or any(self.is_last(op, s) for s in op.needs)
            # A sealed program passes more through the scratch memory than that can hold.
            frees &= not (self.sealed and op.results(Space.SCRATCH))
            if ready and frees and not op.hashes and not op.waits:
                self.ops.append(op)
                self.done.add(op)
                open_ += self.users[op][::-1]

    def is_last(self, op: Op, source: Op) -> bool:
        others = (user for user in self.users[source] if user is not op)
        frees = any(value not in self.kept for value in source.results(Space.POLYS))
        return frees and self.done.issuperset(others)

    def enter_loop(self, body: Iterable[Op]) -> None:
        def lasts(op: Op) -> bool:
            polys = op.results(Space.POLYS)
            if polys or (op.hashes and len(op.writes) == 1 and not op.raises):
                return any(value in self.kept for value in polys)
            return True

        def unrepeatable(op: Op) -> bool:
            """Its shares may have been replaced, or the bus may give other bytes."""
            fetches = any(span.value.space is Space.ARGUMENT for span in op.reads.values())
            return any(v.shared or (self.sealed and fetches) for v in op.results(Space.POLYS))

        self.finish([op for op in body if not op.varies and not op.has_effect and lasts(op)])
        self.done = {op for op in self.done if lasts(op) or unrepeatable(op)}


def order(graph: Graph, kept: Collection[Value] = ()) -> Order:
    walk, start = _Walk(graph, kept), 0
    retries = _retries(graph)
    # A test for a later RETRY must not raise its flag in an attempt that ends earlier.
    late = {check for retry in retries for check in retry.checks}
    roots: list[Op] = []
    for position, op in enumerate(graph.ops):
        if position == graph.loop:
            walk.finish(roots)
            body = closure([*graph.ops[position : graph.ops.index(retries[-1])], *retries])
            walk.enter_loop(op for op in graph.ops if op in body)
            roots, start = [], len(walk.ops)
        if op.waits or (op.has_effect and op not in late and not op.results(Space.POLYS)):
            roots.append(op)
        if op.branches:
            walk.finish(roots)
            roots = []
    return Order(walk.ops, range(start, walk.ops.index(retries[-1]) + 1 if retries else 0))
