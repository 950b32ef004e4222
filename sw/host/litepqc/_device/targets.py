"""The places where work can run: the values of `--on`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from litepqc._build import programs, toolchain
from litepqc._catalog import Family, engines
from litepqc._device import m4_emulator, soc_simulator
from litepqc._device.messages import Constant
from litepqc._device.transports import ProcessTransport

# lpqc_backend
SOFTWARE, ENGINE = 1, 2


@dataclass(frozen=True)
class Target:
    name: str
    title: str
    build: str
    """What `programs.firmware` builds for it."""
    backend: int
    """Demanded in every call, so that nothing falls back."""
    command: Callable[[Path], list[str]]
    """The command line that runs an image, with the link on standard input and output."""
    simulated: bool = True
    estimated: bool = False
    """Whether its cycles come from a table of timings, and not from a counter."""
    tools: tuple[str, ...] = ()
    """What its simulator is built with."""

    def require_tools(self, port: str | None = None) -> None:
        """Name a missing tool before anything is built. A board on a port needs no simulator."""
        programs.require_tools(self.build)
        if port is None:
            toolchain.require(*self.tools)

    def serving(self, family: Family) -> "Target":
        """With the engine that this image gets by default, if it has an engine."""
        if self.backend != ENGINE or family.engine == engines.DEFAULT:
            return self
        return self.given(usual=family.engine)

    def being(self, device_secret: Path | None) -> "Target":
        """As the simulated device with this secret, if one is named."""
        return self if device_secret is None else self.given(device_secret=device_secret)

    def given(self, **options: Any) -> "Target":
        """With these options of its simulator's `command`."""
        command: Callable[..., list[str]] = self.command
        return replace(self, command=partial(command, **options))

    def start(self, image: Path) -> ProcessTransport:
        # A busy machine simulates a few thousand bytes a second, and passes them on in batches.
        patience, gap = (600, 30) if self.simulated else (60, 2)
        # A simulator starts afresh for each command, and the whole self-test would take it seconds.
        brief = [f"--argument={Constant.BRIEF_START}"] if self.simulated else []
        return ProcessTransport([*self.command(image), *brief], patience, gap)


def _soc(name: str, title: str, backend: int) -> Target:
    command = partial(soc_simulator.command, engine=backend == ENGINE)
    return Target(name, title, "soc", backend, command, tools=soc_simulator.TOOLS)


TARGETS = {
    target.name: target
    for target in (
        _soc("soc", "Accelerated", ENGINE),
        _soc("soc-sw", "Software", SOFTWARE),
        Target(
            "m4",
            "Cortex-M4",
            "m4",
            SOFTWARE,
            m4_emulator.command,
            estimated=True,
            tools=m4_emulator.TOOLS,
        ),
        Target("host", "Host", "host", SOFTWARE, lambda image: [str(image)], simulated=False),
    )
}


def soc_with(**options: Any) -> Target:
    """The target `soc`, with other options of litepqc._device.soc_simulator.command."""
    return replace(TARGETS["soc"], command=partial(soc_simulator.command, **options))
