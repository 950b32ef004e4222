"""The kinds of figure in the papers' tables. Each is measured, and its result is checked."""

import json
import re
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import mean

from litepqc import _catalog
from litepqc._base.errors import LitePQCError
from litepqc._build import cache as build_cache
from litepqc._build import images
from litepqc._catalog import Family, Options
from litepqc._device import m4_emulator
from litepqc._device.device import Device
from litepqc._device.link import Link
from litepqc._device.targets import TARGETS
from litepqc._device.transports import ProcessTransport
from litepqc._measure import bench
from litepqc._measure.cases import benchmark
from litepqc._measure.cases.base import Case, expected_attempts
from litepqc._measure.kernels import answers, subjects
from litepqc_models import khan_model

HOST_RUNS = 9
_ATTEMPTS_TOLERANCE = 0.02


class Figure(ABC):
    @property
    @abstractmethod
    def family(self) -> Family: ...

    @abstractmethod
    def measure(self, device: Device) -> float: ...

    def remembered(self, device: Device) -> float:
        """Measured only once for the same image and simulator.

        The host's figure depends on its load, so a later process measures it again.
        """
        if device.target.name == "host":
            if self not in _ON_THE_HOST:
                _ON_THE_HOST[self] = measured(self, device)
            return _ON_THE_HOST[self]
        image = images.image(self.family, device.target.build)
        command = device.target.command(image)[0]
        key = build_cache.digest(Path(__file__), image, command, device.target.name, repr(self))
        folder = build_cache.product(
            "figure", key, lambda to: (to / "value").write_text(json.dumps(self.measure(device)))
        )
        return float(json.loads((folder / "value").read_text()))


_ON_THE_HOST: dict[Figure, float] = {}


def _settled(device: Device, run: Callable[[], float]) -> float:
    """Other work only ever slows the host. Elsewhere one run warms the caches and the twiddles."""
    if device.target.name == "host":
        return min(run() for _ in range(HOST_RUNS))
    if device.target.name != "m4" or device.port:
        run()
    return run()


@dataclass(frozen=True)
class Kernel(Figure):
    """The cycles of one step, divided by `items`."""

    subject: str
    name: str
    number: int = 0
    items: int = 1

    @property
    def family(self) -> Family:
        return subjects.family(self.subject)

    def measure(self, device: Device) -> float:
        link = device.link(subjects.SERVER.name, self.family)
        expected = (answers.answer(self.subject, self.name, self.number),)

        def run() -> float:
            inputs = self.name.encode(), answers.SEED, self.number
            reply = link.call(subjects.SERVER.name, "measure", inputs)
            if reply.outputs != expected:
                raise LitePQCError(
                    f"{self.name} of {self.subject} on {device.target.name} gave a wrong result"
                )
            return reply.cycles

        return _settled(device, run) / self.items


@dataclass(frozen=True)
class KhanStep(Figure):
    """The milliseconds of some steps of the exchange over plain LWE."""

    n: int
    steps: tuple[str, ...]
    in_python: bool = False

    @property
    def family(self) -> Family:
        return subjects.family(subjects.PLAIN_LWE)

    def measure(self, device: Device) -> float:
        if self.in_python:
            return sum(_model_milliseconds(self.n)[step] for step in self.steps)
        steps = (Kernel(subjects.PLAIN_LWE, step, self.n) for step in self.steps)
        return sum(measured(nanoseconds, device) for nanoseconds in steps) / 1e6


@cache
def measured(figure: Figure, device: Device) -> float:
    """A figure that several cells share is the same in all of them."""
    return figure.measure(device)


@cache
def _model_milliseconds(n: int) -> dict[str, float]:
    times: dict[str, list[float]] = {step: [] for step in khan_model.STEPS}
    for _ in range(3):
        exchange = khan_model.Exchange(n, answers.SEED)
        for step in khan_model.STEPS:
            start = time.thread_time()
            exchange.take(step)
            times[step].append(1000 * (time.thread_time() - start))
    return {step: min(taken) for step, taken in times.items()}


@dataclass(frozen=True)
class Call(Figure):
    """The cycles of a library call, or of one party's calls. With `ram`, its bytes of RAM."""

    algorithm: str
    operation: str
    role: str | None = None
    order: int = 0
    variant: str = ""
    ram: bool = False

    @property
    def options(self) -> Options:
        given: Options = {"order": self.order, "variant": self.variant}
        return {name: value for name, value in given.items() if value}

    @property
    def family(self) -> Family:
        return _catalog.family_for(self.algorithm, self.options)

    def job(self, device: Device) -> bench.Job:
        scheme = benchmark(self.algorithm, self.options)
        return bench.Job(scheme, self.operation, device.target.name, self.options, _cases(self))

    def measure(self, device: Device) -> float:
        link, job = device.link(self.algorithm, self.family), self.job(device)
        if self.ram:
            run = bench.checked(link, job, job.cases[0])
            return run.stack_bytes + run.workspace_bytes

        def cycles(case: Case) -> float:
            return _settled(device, lambda: bench.checked(link, job, case).cycles)

        return mean(map(cycles, job.cases))


def _cases(call: Call) -> list[Case]:
    scheme = benchmark(call.algorithm, call.options)
    offered = (
        case for case in scheme.cases(call.operation, call.options) if case.role == call.role
    )
    if call.operation == "sign":
        return _until_typical(offered, expected_attempts(scheme))
    first = next(offered)
    # A party that may try again has cases whose attempts are as expected only all together.
    return [first, *offered] if first.attempts else [first]


def _until_typical(offered: Iterable[Case], expected: float) -> list[Case]:
    cases = []
    for case in offered:
        cases.append(case)
        if abs(mean(each.attempts or 0 for each in cases) / expected - 1) <= _ATTEMPTS_TOLERANCE:
            break
    return cases


@dataclass(frozen=True)
class RandomWords(Call):
    """The 32-bit words that a masked signature draws for its masks and for the shares of y."""

    @property
    def family(self) -> Family:
        plain = super().family
        counting = replace(plain.algorithms[0], service="randomness")
        return replace(plain, algorithms=(counting,), sources=(subjects.FOLDER / "randomness.c",))

    def measure(self, device: Device) -> float:
        link, counts = device.link(self.algorithm, self.family), []
        for case in _cases(self):
            *outputs, _, drawn = link.call(
                self.algorithm, "sign", case.inputs, random=case.random
            ).outputs
            if tuple(outputs) != case.expected:
                raise LitePQCError(f"masked {self.algorithm} gave a wrong signature")
            counts.append(int.from_bytes(drawn, "little") / 4)
        return mean(counts)


@dataclass(frozen=True)
class Within(Call):
    """A call's cycles in the Cortex-M4's functions whose names match, or their percentage."""

    functions: str = ""
    percent: bool = False

    def measure(self, device: Device) -> float:
        if device.port:
            raise LitePQCError("this table needs the emulator's profile, so it takes no port")
        spent, total = _profile(Call(self.algorithm, self.operation), device)
        cycles = sum(count for name, count in spent.items() if re.search(self.functions, name))
        if not cycles:
            raise LitePQCError(f"no function of {self.algorithm} matches {self.functions}")
        return 100 * cycles / total if self.percent else cycles


class _Profiled(ProcessTransport):
    def finish(self) -> None:
        """The emulator writes its profile when the link ends."""
        self._input.close()
        self._process.wait(self.patience)


@cache
def _profile(call: Call, device: Device) -> tuple[Counter[str], float]:
    """Each function's cycles and the call's own, as what a second call adds to a run."""
    image, job = images.image(call.family, "m4"), call.job(device)

    def run(calls: int) -> tuple[Counter[str], float]:
        with build_cache.scratch() as folder:
            command = m4_emulator.command(image, profile=folder / "profile")
            with closing(_Profiled(command, 600, 30)) as transport:
                link = Link(transport, TARGETS["m4"].backend)
                runs = [bench.checked(link, job, job.cases[0], 1 << 14) for _ in range(calls)]
                transport.finish()
            lines = map(str.split, (folder / "profile").read_text().splitlines()[1:])
            return Counter({name: int(count) for count, _, name in lines}), runs[-1].cycles

    (once, _), (twice, cycles) = run(1), run(2)
    return twice - once, cycles
