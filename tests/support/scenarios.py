"""Running programs/scenarios.c, which takes the API through its steps with marked secrets."""

import re
from dataclasses import dataclass

import pytest

from support.library_builds import PROGRAMS, optimised, run, under_valgrind

SCENARIOS = sorted(PROGRAMS.glob("scenario*.c"))
SCHEME_SCENARIOS = sorted(
    {path.name.removesuffix("_scenario.c") for path in PROGRAMS.glob("*_scenario.c")}
    - {"bliss_engine", "own_ring", "plain_lwe", "random", "small"}  # These have tests of their own.
)
COMPARE_RESIDUE, BRIEF, CONTROL, ON_ENGINE, TWO_RUNS = 4, 8, 16, 32, 64
LEVELS = ["-Os", "-O2", "-O3"]


def compilers(*quick):
    """GCC and Clang at every level. Those that are not named, as "gcc -O2", are slow."""
    return [
        pytest.param(cc, level, marks=() if f"{cc} {level}" in quick else pytest.mark.slow)
        for cc in ("gcc", "clang")
        for level in LEVELS
    ]


COMPILERS = compilers("gcc -Os", "gcc -O2", "clang -O2")
FEWER_COMPILERS = compilers("gcc -O2", "clang -O2")


def steps_passed(build, sources, argument=0):
    """How many steps a run took. None of them may fail."""
    done = run(build, sources, argument)
    assert done.returncode == 0, (argument, (done.stdout + done.stderr).decode())
    count = re.fullmatch(rb"([1-9]\d*) steps\s+", done.stdout)
    assert count, done.stdout
    return int(count[1])


def leaves_nothing(build, argument):
    assert steps_passed(build, SCENARIOS, argument) >= 10
    assert b"left a secret on the stack" in run(build, SCENARIOS, argument | CONTROL).stdout


@dataclass(frozen=True)
class Scenario:
    """programs/NAME_scenario.c, which runs in place of the usual steps."""

    name: str
    steps: int

    def passes(self, build, argument, steps=None):
        sources = [*SCENARIOS, PROGRAMS / f"{self.name}_scenario.c"]
        assert steps_passed(build, sources, argument) == (steps or self.steps)

    def constant_time_test(self, builds):
        return self._test(builds, under_valgrind, 0)

    def residue_test(self, builds):
        return self._test(builds, optimised, COMPARE_RESIDUE)

    def _test(self, builds, build, argument):
        @pytest.mark.parametrize(("program", "level"), builds)
        def test(program, level):
            self.passes(build(program, level), argument)

        return test
