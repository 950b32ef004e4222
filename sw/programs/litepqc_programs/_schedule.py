"""List scheduling for an engine that starts instructions in order and runs them side by side."""

from collections import defaultdict
from dataclasses import dataclass, field

from litepqc_programs._allocate import Cell, Step
from litepqc_programs._timing import Clock, Cost, cost


@dataclass(eq=False)
class _Node:
    step: Step
    cost: Cost
    after: set["_Node"]  # These must end first.
    behind: set["_Node"]  # These must start first.
    urgency: int = 0  # the longest way from here to the end
    later: list["_Node"] = field(default_factory=list)
    closes: bool = True  # It is the last to use its state of the sponge.


def _dependencies(steps: list[Step], lanes: int) -> list[_Node]:
    nodes: list[_Node] = []
    writer: dict[Cell, set[_Node]] = defaultdict(set)
    readers: dict[Cell, set[_Node]] = defaultdict(set)
    ancestors: dict[_Node, set[_Node]] = {}  # only those that use the sponge
    session: list[_Node] = []
    for step in steps:
        after = {node for cell in step.reads | step.writes for node in writer[cell]}
        after.update(node for cell in step.writes for node in readers[cell])
        node = _Node(step, cost(step.op, lanes), after, set(after))
        for cell in step.reads:
            readers[cell].add(node)
        for cell in step.writes:
            writer[cell], readers[cell] = {node}, set()
        ancestors[node] = {a for p in after for a in ([p] if p.cost.hashes else ancestors[p])}
        if "sponge" in step.op.reads and session:
            # A session keeps the sponge to its end, so it must not wait for another on the way.
            session[0].behind |= ancestors[node].difference(session)
            session[-1].closes = False
            node.behind.add(session[-1])
            session.append(node)
        elif step.op.hashes:
            session = [node]
        nodes.append(node)

    next_on: dict[str, _Node] = {}
    for node in nodes:
        for earlier in node.behind:
            earlier.later.append(node)
    for node in reversed(nodes):
        units = node.cost.units + ("sponge",) * node.cost.hashes
        queued = [next_on[unit] for unit in units if unit in next_on] if QUEUED else []
        node.urgency = node.cost.cycles + max((n.urgency for n in node.later + queued), default=0)
        next_on |= dict.fromkeys(units, node)
    return nodes


QUEUED = True


def schedule(steps: list[Step], lanes: int, patience: float, clock: Clock) -> list[Step]:
    """Reorder steps of which none waits for all others, and run them on the clock.

    The next is the one that can start first, but the engine waits `patience` cycles for each cycle
    by which another is more urgent.
    """
    nodes = _dependencies(steps, lanes)
    missing = {node: len(node.behind) for node in nodes}
    ready = {node: 0 for node in nodes if not node.behind}  # with the time of its operands
    ends: dict[_Node, int] = {}
    sponge_taken = False
    while ready:
        node = min(
            (n for n in ready if not (sponge_taken and "start" in n.step.op.operands)),
            key=lambda n: clock.issue_time(n.cost, ready[n]) - patience * n.urgency,
        )
        ends[node] = clock.run(node.cost, ready.pop(node))
        sponge_taken = not node.closes if node.cost.hashes else sponge_taken
        for later in node.later:
            missing[later] -= 1
            if not missing[later]:
                ready[later] = max((ends[earlier] for earlier in later.after), default=0)
    return [node.step for node in ends]
