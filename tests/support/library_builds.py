"""The ways in which these tests build the library, and run a program against it."""

import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from litepqc._build import library, programs
from litepqc._build.compiler import Compiler
from litepqc._catalog.engines import Shape
from litepqc._device import m4_emulator, soc_simulator
from litepqc_sim import _native

PROGRAMS = Path(__file__).parent / "programs"
VALGRIND_ERROR = 99
BACKEND_SOFTWARE, BACKEND_ENGINE = 1, 2


@dataclass(frozen=True)
class HostBuild:
    program: str
    flags: tuple[str, ...]
    launcher: tuple[str, ...] = ()
    backend = BACKEND_SOFTWARE

    @property
    def compiler(self):
        strict = ("-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror")
        return Compiler(self.program, (*strict, *programs.INCLUDE_FLAGS, *self.flags))

    @cache  # noqa: B019 (builds live as long as the process)
    def command(self, sources, argument):
        board = [programs.BOARDS / "host" / "board.c"]
        objects = [*self.compiler.compile(sources), *library.whole(self.compiler)]
        objects += programs.compiler_for("host").compile(board)
        # With lazy binding, the dynamic linker would spill registers deep into the stack.
        program = programs.linked(self.compiler, objects, "program", "-Wl,-z,now")
        return [*self.launcher, program, f"--argument={argument}"]


@dataclass(frozen=True)
class SocBuild:
    backend: int

    @cache  # noqa: B019
    def command(self, sources, argument):
        image = programs.firmware(sources, "soc")
        engine = self.backend == BACKEND_ENGINE
        return soc_simulator.command(
            image, engine=engine, argument=argument, max_cycles=2_000_000_000
        )


@dataclass(frozen=True)
class M4Build:
    flags: tuple[str, ...] = ()
    strict: bool = True
    """Whether the emulator checks alignment and the preserved registers."""
    backend = BACKEND_SOFTWARE

    @cache  # noqa: B019
    def command(self, sources, argument):
        image = programs.firmware(sources, "m4", flags=self.flags)
        return [*m4_emulator.command(image, strict=self.strict), f"--argument={argument}"]


@dataclass(frozen=True)
class RtlBuild:
    """The host's CPU, with the engine's RTL."""

    shape: Shape
    backend = BACKEND_ENGINE

    @cache  # noqa: B019
    def command(self, sources, argument):
        return [*_native.command(sources, self.shape), f"--argument={argument}"]


def run(build, sources, argument=0, stdin=b""):
    command = build.command(tuple(sources), argument)
    return subprocess.run(command, input=stdin, capture_output=True, check=False)


def optimised(program, level, *launcher):
    """Outside Valgrind, its marks are a few instructions that do nothing."""
    return HostBuild(program, (level, "-DLPQC_VALGRIND"), launcher)


def under_valgrind(program, level):
    return optimised(program, level, "valgrind", "-q", f"--error-exitcode={VALGRIND_ERROR}")


SANITIZED = HostBuild(
    "gcc",
    (
        *("-fPIC", "-g1", "-ffunction-sections"),  # The TLS provider links the same library.
        *("-Og", "-fsanitize=address,undefined", "-fno-sanitize-recover"),
        # These compile the unrolled kernels four times as fast.
        "-fno-sanitize-address-use-after-scope",
        "--param=asan-instrumentation-with-call-threshold=0",
        "-DLPQC_SPLIT_LANES",  # the Keccak of 32-bit CPUs
    ),
)
M4 = M4Build()
SOC_SOFTWARE = SocBuild(BACKEND_SOFTWARE)
SOC_ENGINE = SocBuild(BACKEND_ENGINE)
