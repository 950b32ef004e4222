"""A benchmark is an algorithm together with fixed inputs and their answers."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, ClassVar, Self

from litepqc._catalog import Algorithm, Options
from litepqc._device.link import Link

RUNS = 10
SLOW_CYCLES, SLOW_RUNS = 5_000_000, 20
"""A simulated operation that takes more cycles than that stops after this many runs."""


@dataclass(frozen=True)
class Case:
    """One benchmarked call, and the answer of its algorithm's `checker`."""

    inputs: tuple[bytes | int, ...]
    expected: tuple[bytes, ...]
    random: bytes = b""
    repeats: int = 1
    """How many times the call does the operation."""
    attempts: int | None = None
    """How many tries a signature takes."""
    operation: str | None = None
    """The link's operation, if it is not the row's."""
    then: tuple["Case", ...] = ()
    """Later calls, each on the state that the last one left open. Their cycles are added."""
    role: str | None = None
    """Which party of a protocol this is. A row gives the slowest role."""
    unchecked: int = 0
    """How many outputs follow the expected ones. They are random, such as a key's new shares."""
    judge: Callable[[tuple[bytes, ...]], bool] | None = None
    """A test of all the outputs, where there is no one right answer."""


@cache
def model_of(algorithm: Algorithm) -> Any:
    """The model that its manifest names, with the manifest's parameters."""
    module = import_module(f"litepqc_models.{algorithm.entry['model']}")
    return module.model(algorithm.name, algorithm.parameters)


class Benchmark(Algorithm, ABC):
    budget: ClassVar[int | None] = None
    """If set, a row of `litepqc bench` gets no further run once it has taken this many cycles."""

    @classmethod
    def of(cls, algorithm: Algorithm, **more: Any) -> Self:
        own = algorithm.name, algorithm.service, algorithm.symbol, algorithm.parts, algorithm.entry
        return cls(*own, **more)

    @property
    def model(self) -> Any:
        return model_of(self)

    @abstractmethod
    def cases(self, operation: str, options: Options) -> Iterable[Case]:
        """Fixed, different inputs: at least RUNS of them."""

    def on(self, target: str, port: str | None = None) -> Self:
        """Itself, unless that target needs other cases."""
        return self

    def finished(self, link: Link, case: Case) -> Case:
        """The case itself, unless it lacks something that only this device can give."""
        return case

    def runs_on(self, operation: str, target: str) -> bool:
        """Whether the target has the memory for it."""
        return True

    def details(self, link: Link, operation: str, cycles: float) -> dict[str, Any]:
        """Further figures for a row, whose first run took these cycles."""
        return {}

    def fixed_bytes(self, purpose: str, run: int, length: int) -> bytes:
        return hashlib.shake_256(f"{self.name} {purpose} {run}".encode()).digest(length)


def expected_attempts(signer: Benchmark) -> float:
    """The mean for one signature, masked or not."""
    return float(getattr(signer, "plain", signer).model.expected_attempts)
