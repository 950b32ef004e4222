"""Measuring operations, as "How cycles are counted" in docs/reference/performance.md says."""

import json
import os
import threading
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from litepqc import _catalog
from litepqc._base.errors import LitePQCError
from litepqc._base.progress import progress
from litepqc._build import cache, images
from litepqc._catalog import Algorithm, Family, Options
from litepqc._device import device
from litepqc._device.link import Link
from litepqc._device.targets import TARGETS, Target, soc_with
from litepqc._measure.cases import benchmark
from litepqc._measure.cases.base import SLOW_CYCLES, SLOW_RUNS, Benchmark, Case
from litepqc._measure.code_size import code_bytes

Row = dict[str, Any]

_FIRST_STACK_DEPTH = 4096


@dataclass(frozen=True)
class Job:
    """One row. It gets a device of its own, so its figure does not depend on the other rows."""

    algorithm: Benchmark
    operation: str
    target: str
    options: Options
    cases: Sequence[Case]
    port: str | None = None
    budget: int | None = None
    """If set, each role gets no further run once it has taken this many cycles."""
    lanes: int | None = None
    """For the simulated `soc`, in place of its own number."""

    @property
    def place(self) -> Target:
        target = soc_with(lanes=self.lanes) if self.lanes else TARGETS[self.target]
        return target.serving(self.family)

    @property
    def family(self) -> Family:
        return _catalog.family_for(self.algorithm.name, self.options)

    def program(self) -> tuple[Path, list[str]]:
        """The image and the command that runs it, both built if need be."""
        image = images.image(self.family, self.place.build)
        return image, self.place.command(image)


class Run(NamedTuple):
    case: Case
    cycles: float
    stack_bytes: int
    instructions: float
    workspace_bytes: int
    depth: int
    """How much of the stack had to be watched."""


def plan(
    algorithms: Sequence[Algorithm],
    targets: Sequence[str],
    options: Options | None = None,
    port: str | None = None,
    operations: Collection[str] = (),
) -> list[Job]:
    """A job for each operation on each target, or only for `operations` if any are named."""
    for target in targets:
        TARGETS[target].require_tools(port)
    jobs = []
    with progress("Preparing the inputs and their answers"):
        for algorithm in (benchmark(named.name, options) for named in algorithms):
            for name in algorithm.operations:
                if name in operations or not operations:
                    forms = {to: algorithm.on(to, port) for to in targets}
                    cases = {one: list(one.cases(name, options or {})) for one in {*forms.values()}}
                    jobs += [
                        Job(form, name, to, options or {}, cases[form], port, form.budget)
                        for to, form in forms.items()
                        if algorithm.runs_on(name, to)
                    ]
    if not jobs:
        raise LitePQCError("that operation needs more memory than a device has; use --on host")
    return jobs


def measure(
    algorithms: Sequence[Algorithm],
    targets: Sequence[str],
    options: Options | None = None,
    port: str | None = None,
    operations: Collection[str] = (),
) -> list[Row]:
    return run_jobs(plan(algorithms, targets, options, port, operations))


def run_jobs(jobs: Sequence[Job], *, reuse: bool = False) -> list[Row]:
    """A row for each job. A wrong result is an error.

    With `reuse`, a row is measured only once for the same image, simulator and inputs.
    """
    for job in jobs:
        if job.port is None:
            job.program()

    stop = threading.Event()
    total = sum(len(job.cases) for job in jobs)
    # A simulated count does not depend on the load, but the host's does.
    simulated = all(job.port is None and TARGETS[job.target].simulated for job in jobs)
    workers = os.cpu_count() if simulated else 1
    with progress("Measuring", total) as advance, ThreadPoolExecutor(workers) as pool:

        def step(job: Job) -> None:
            if stop.is_set():
                raise LitePQCError("stopped")
            advance(f"{job.algorithm.name} {job.operation} on {job.target}")

        futures = [pool.submit(_remembered if reuse else _row, job, step) for job in jobs]
        try:
            for future in as_completed(futures):
                future.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in futures]


def _remembered(job: Job, step: Callable[[Job], None]) -> Row:
    image, command = job.program()
    # The simulator's path holds the hash of its sources.
    key = cache.digest(Path(__file__), image, command[0], repr(job))
    folder = cache.product(
        "bench", key, lambda to: (to / "row.json").write_text(json.dumps(_row(job, step)))
    )
    row: Row = json.loads((folder / "row.json").read_text())
    return row


def _row(job: Job, step: Callable[[Job], None]) -> Row:
    if job.port is None:
        link = Link(job.place.start(job.program()[0]), job.place.backend)
    else:
        link = device.connect(job.target, job.family, job.port)
    with closing(link.transport):
        # The engine keeps its twiddles after the first call, and the host its pages. Simulated
        # software has nothing to keep but at most 4 KiB of cache, and no time to spare.
        depth = _FIRST_STACK_DEPTH
        roles: dict[str | None, list[Run]] = {case.role: [] for case in job.cases}
        if job.target in ("soc", "host") or job.port:
            opening = checked(link, job, job.cases[0], depth)
            depth = opening.depth
            if job.budget is not None and opening.cycles > max(job.budget, SLOW_CYCLES):
                roles[opening.case.role].append(opening)  # The twiddles are nothing beside this.
        for case in job.cases:
            if not _has_enough(job, roles[case.role]):
                roles[case.role].append(checked(link, job, case, depth))
                depth = roles[case.role][-1].depth
            step(job)
        first = roles[job.cases[0].role][0]
        details = benchmark(job.algorithm.name).details(link, job.operation, first.cycles)
    cycles = {role: round(mean(run.cycles for run in runs)) for role, runs in roles.items()}
    slowest = max(cycles, key=cycles.__getitem__)
    if job.port and not cycles[slowest]:
        raise LitePQCError(f"the device on {job.port} has no cycle counter")
    row: Row = {
        "algorithm": job.algorithm.name,
        "operation": job.operation,
        "target": job.target,
        "cycles": cycles[slowest],
        "runs": len(roles[slowest]),
        "stack_bytes": max(run.stack_bytes for runs in roles.values() for run in runs),
        **job.options,
        **details,
    }
    if workspace := max(run.workspace_bytes for runs in roles.values() for run in runs):
        row["workspace_bytes"] = workspace
        row["stack_bytes"] += workspace
    if TARGETS[job.target].estimated and job.port is None:
        row["estimated"] = True
        row["instructions"] = round(mean(run.instructions for run in roles[slowest]))
    if job.target == "m4":
        row["code_bytes"] = code_bytes(job.algorithm.name, job.family)
    if slowest is not None:
        row["roles"] = cycles
    if attempts := [run.case.attempts for run in roles[slowest] if run.case.attempts]:
        row["attempts"] = round(mean(attempts), 2)
    return row


def _has_enough(job: Job, runs: Sequence[Run]) -> bool:
    if job.budget is not None and sum(run.cycles for run in runs) >= job.budget:
        return True
    return (
        TARGETS[job.target].simulated
        and len(runs) == SLOW_RUNS
        and mean(run.cycles for run in runs) > SLOW_CYCLES
    )


def checked(link: Link, job: Job, case: Case, depth: int = _FIRST_STACK_DEPTH) -> Run:
    """Run one case, watching `depth` bytes of the stack. A wrong result is an error."""
    name, state = job.algorithm.name, None
    cycles = stack_bytes = instructions = workspace_bytes = 0
    for call in (job.algorithm.finished(link, case), *case.then):
        operation = call.operation or job.operation
        reply = link.call(
            name, operation, call.inputs, random=call.random, state=state, watch_stack=depth
        )
        if reply.outputs[: len(reply.outputs) - call.unchecked] != call.expected:
            raise LitePQCError(
                f"{name} {operation} on {job.target} gave a wrong result: it differs from the "
                f"expected answer for input {job.cases.index(case)}"
            )
        if call.judge and not call.judge(reply.outputs):
            raise LitePQCError(
                f"{name} {operation} on {job.target} gave a wrong result: it does not match "
                f"{job.algorithm.checker} for input {job.cases.index(case)}"
            )
        state = reply.state
        cycles += reply.cycles
        instructions += reply.instructions or 0
        stack_bytes = max(stack_bytes, reply.stack_bytes or 0)
        workspace_bytes = max(workspace_bytes, reply.workspace_bytes or 0)
    # Watching costs simulated time, so we look deeper only when all that we watched was used.
    if stack_bytes >= depth:
        return checked(link, job, case, 8 * depth)
    return Run(
        case,
        cycles / case.repeats,
        stack_bytes,
        instructions / case.repeats,
        workspace_bytes,
        depth,
    )
