"""List scheduling for an engine that starts instructions in order and runs them side by side."""

from collections import defaultdict
from dataclasses import dataclass, field

from litepqc_programs._allocate import Cell, Step
from litepqc_programs._graph import Op
from litepqc_programs._timing import Clock, Cost

# No one rule suits all programs: how to measure urgency, and the credit for a cycle of it.
_PRIORITIES = ((True, 0.01), (True, 0.1), (False, 0.01), (False, 0.1))


@dataclass(eq=False)
class _Node:
    step: Step
    cost: Cost
    after: set["_Node"]  # These must end first.
    behind: set["_Node"]  # These must start first.
    opens: bool  # It is the first to use its state of the sponge,
    closes: bool = True  # or the last.
    later: list["_Node"] = field(default_factory=list)


def _dependencies(steps: list[Step], costs: dict[Op, Cost]) -> list[_Node]:
    nodes: list[_Node] = []
    writer: dict[Cell, set[_Node]] = defaultdict(set)
    readers: dict[Cell, set[_Node]] = defaultdict(set)
    ancestors: dict[_Node, set[_Node]] = {}  # only those that use the sponge
    session: list[_Node] = []
    for step in steps:
        after = {node for cell in step.reads | step.writes for node in writer[cell]}
        after.update(node for cell in step.writes for node in readers[cell])
        node = _Node(step, costs[step.op], after, set(after), "start" in step.op.operands)
        for cell in step.reads:
            readers[cell].add(node)
        for cell in step.writes:
            writer[cell], readers[cell] = {node}, set()
        ancestors[node] = {a for p in after for a in ([p] if p.cost.sponge else ancestors[p])}
        if "sponge" in step.op.reads and session:
            # A session keeps the sponge to its end, so it must not wait for another on the way.
            session[0].behind |= ancestors[node].difference(session)
            session[-1].closes = False
            node.behind.add(session[-1])
            session.append(node)
        elif step.op.hashes:
            session = [node]
        nodes.append(node)

    for node in nodes:
        for earlier in node.behind:
            earlier.later.append(node)
    return nodes


def _urgencies(nodes: list[_Node], *, queued: bool) -> dict[_Node, int]:
    """The longest way from each node to the end. It may go on with the next node on a unit."""
    urgency: dict[_Node, int] = {}
    next_on: dict[str, _Node] = {}
    for node in reversed(nodes):
        units = node.cost.units + ("sponge",) * bool(node.cost.sponge)
        later = node.later + [next_on[unit] for unit in units if queued and unit in next_on]
        cycles = max(node.cost.cycles, node.cost.sponge)
        urgency[node] = cycles + max(map(urgency.__getitem__, later), default=0)
        next_on |= dict.fromkeys(units, node)
    return urgency


def _listed(nodes: list[_Node], credit: dict[_Node, float]) -> tuple[int, list[_Node]]:
    """The next node is always the one that can start first, less its credit in cycles."""
    clock, missing = Clock(), {node: len(node.behind) for node in nodes}
    ready = {node: 0 for node in nodes if not node.behind}  # with the time of its operands
    ends: dict[_Node, int] = {}
    sponge_taken = False
    while ready:
        node = min(
            (n for n in ready if not (sponge_taken and n.opens)),
            key=lambda n: clock.issue_time(n.cost, ready[n]) - credit[n],
        )
        ends[node] = clock.run(node.cost, ready.pop(node))
        sponge_taken = not node.closes if node.cost.sponge else sponge_taken
        for later in node.later:
            missing[later] -= 1
            if not missing[later]:
                ready[later] = max(map(ends.__getitem__, later.after), default=0)
    return clock.end, list(ends)


def schedule(steps: list[Step], costs: dict[Op, Cost]) -> tuple[int, list[Step]]:
    """The cycles and the best order found, for steps of which none waits for all others."""
    nodes, tried = _dependencies(steps, costs), []
    for queued, weight in _PRIORITIES:
        urgency = _urgencies(nodes, queued=queued)
        tried.append(_listed(nodes, {node: weight * urgency[node] for node in nodes}))
    cycles, best = min(tried, key=lambda result: result[0])
    return cycles, [node.step for node in best]
