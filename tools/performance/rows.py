"""Which rows the performance pages have, and how many runs each gets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice
from statistics import mean
from typing import Any, NamedTuple

from litepqc._catalog import ALGORITHMS, Algorithm, Options
from litepqc._catalog.masked import MASKED
from litepqc._measure.bench import Job
from litepqc._measure.cases import benchmark
from litepqc._measure.cases.akes import ROLES, Ake, Peikert
from litepqc._measure.cases.base import SLOW_RUNS, Benchmark, Case, expected_attempts

SOC = ("soc-sw", "soc")
BUDGETS = {"soc-sw": 2_000_000, "soc": 500_000, "m4": 10_000_000}
"""In cycles, for a row that does not sign. Without them the pages would take a day."""
LEAST_SIGNING_RUNS = 3
ATTEMPTS_TOLERANCE = 0.02

_MASKED_RUNS = {"keygen": 1, "encaps": 3, "decaps": 3}
_TRADED_OFF = ("ML-KEM-768", "NewHope1024-CCA", "NewHope-Compact1024", "ML-DSA-65")
_TRADE_OFFS = ("small", "seed")


class Key(NamedTuple):
    """Names a row."""

    algorithm: str
    operation: str
    target: str
    order: int = 0
    variant: str = ""

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "Key":
        return cls(**{name: row[name] for name in cls._fields if name in row})

    @property
    def title(self) -> str:
        parts = self.algorithm, self.order and f"order {self.order}", self.variant
        return ", ".join(part for part in parts if part)


def _settings(algorithm: Algorithm) -> Iterator[tuple[Sequence[str], Options]]:
    """The targets on which to measure it, with each choice of options."""
    yield ("soc", "m4") if algorithm.kind == "group" else (*SOC, "m4"), {}
    if algorithm.name in _TRADED_OFF:
        yield from ((("m4",), {"variant": variant}) for variant in _TRADE_OFFS)
    if algorithm.name in MASKED:
        yield ("m4",), {"order": 1}


def representative(cases: Sequence[Case], expected: float) -> tuple[Case, ...]:
    """The fewest signing runs whose mean attempts are as expected. Time is linear in attempts."""
    nearest = sorted(cases, key=lambda case: abs((case.attempts or 0) - expected))
    return next(
        chosen
        for runs in range(LEAST_SIGNING_RUNS, len(cases) + 1)
        for chosen in combinations(nearest, runs)
        if abs(mean(case.attempts or 0 for case in chosen) / expected - 1) <= ATTEMPTS_TOLERANCE
    )


def _job(scheme: Benchmark, operation: str, target: str, options: Options) -> Job:
    def job(cases: Sequence[Case], budget: int | None = None) -> Job:
        return Job(scheme, operation, target, options, list(cases), budget=budget)

    offered = scheme.on(target).cases(operation, options)
    if target == "soc" and scheme.name.startswith("ML-") and not options:
        return job(list(offered))
    cases = list(islice(offered, SLOW_RUNS))
    roles = [[case for case in cases if case.role == role] for role in ROLES]
    if operation in ("sign", "signcrypt"):
        return job(representative(cases, expected_attempts(scheme)))
    if isinstance(scheme, Peikert) and operation == "member":
        expected = scheme.sig.expected_attempts
        return job([case for own in roles for case in representative(own, expected)])
    if scheme.kind == "group":
        count = len({case.role for case in cases})
        return job(cases if target == "soc" else cases[: LEAST_SIGNING_RUNS * count])
    if isinstance(scheme, Ake):
        usual = mean([case.attempts for case in cases if case.attempts] or [0])
        cases.sort(key=lambda case: abs((case.attempts or 0) - usual))
    return job(cases, BUDGETS[target])


def masked_job(key: Key, sealed: bool = False) -> Job:
    options = {"sealed": True} if sealed else {"order": key.order}
    job = _job(benchmark(key.algorithm, options), key.operation, key.target, options)
    return replace(job, cases=job.cases[: _MASKED_RUNS.get(key.operation)])


def jobs() -> Iterator[Job]:
    # The Gaussian samplers have a table of their own in `bench --paper`, and are slow to simulate.
    for algorithm in (item for item in ALGORITHMS if item.kind != "sampler"):
        for targets, options in _settings(algorithm):
            scheme, order = benchmark(algorithm.name, options), options.get("order")
            # Masked key generation takes minutes to emulate, so only the cheapest is measured.
            cheapest = algorithm.name == "qTESLA-I-pot"
            for operation in scheme.operations:
                if operation != "keygen" or not order or cheapest:
                    slow = operation in algorithm.entry.get("slow", ())
                    quick = (to for to in targets if not (slow and to in SOC))
                    yield from (_job(scheme, operation, to, options) for to in quick)
