"""No build leaves a secret on the stack. Other tests cover the levels that optimise for speed."""

from dataclasses import dataclass

import pytest

from litepqc._base import paths
from litepqc._build import library, programs
from litepqc._device import soc_simulator
from support.bare_cpus import BareBuild
from support.library_builds import PROGRAMS, HostBuild, M4Build
from support.scenarios import (
    BRIEF,
    COMPARE_RESIDUE,
    ON_ENGINE,
    SCENARIOS,
    SCHEME_SCENARIOS,
    leaves_nothing,
    steps_passed,
)

CMAKE_DEFAULT = HostBuild("gcc", ())
"""With no build type CMake gives no level, and Debug only adds -g."""
SMALL_ML_KEM_768, SMALL_NEWHOPE_1024, SMALL_COMPACT_1024 = 2, 5, 8

slow = pytest.mark.slow


def leaves_nothing_in(scenario, build, argument=0):
    sources = [*SCENARIOS, PROGRAMS / f"{scenario}_scenario.c"]
    assert steps_passed(build, sources, COMPARE_RESIDUE | BRIEF | argument)


DEBUG_BUILDS = [
    pytest.param(CMAKE_DEFAULT, id="host-gcc"),
    *(
        pytest.param(HostBuild(program, (level,)), id=f"host-{program}{level}", marks=slow)
        for program, level in [("gcc", "-Og"), ("clang", "-O0"), ("clang", "-Og")]
    ),
    *(
        pytest.param(BareBuild(cpu, program, (level,)), id=f"{cpu}-{program}{level}", marks=slow)
        for cpu in ("m4", "rv32im")
        for program in ("gcc", "clang")
        for level in ("-O0", "-Og")
    ),
]


@pytest.mark.parametrize("build", DEBUG_BUILDS)
def test_ml_kem_and_the_hashes_leave_nothing_in_a_build_for_debugging(build):
    leaves_nothing(build, COMPARE_RESIDUE | BRIEF)


@pytest.mark.parametrize("scenario", [*SCHEME_SCENARIOS, "random"])
@pytest.mark.parametrize("build", DEBUG_BUILDS)
def test_no_other_scheme_leaves_anything_in_a_build_for_debugging(build, scenario):
    leaves_nothing_in(scenario, build)


@slow
@pytest.mark.parametrize("level", ["-O0", "-Og"])
def test_the_small_build_wipes_deep_enough_when_built_for_debugging(level):
    for index in SMALL_ML_KEM_768, SMALL_NEWHOPE_1024, SMALL_COMPACT_1024:
        leaves_nothing_in("small", M4Build((level, "-DLPQC_SMALL=1"), strict=False), index << 8)


@dataclass(frozen=True)
class EngineBuild:
    level: str

    def command(self, sources, argument):
        """A brief run leaves ML-DSA out, and unoptimised it would fill the RAM."""
        dropped = "-Wl,--defsym=ml_dsa_scenario=0"
        image = programs.firmware(sources, "soc", flags=[self.level], link_flags=[dropped])
        return soc_simulator.command(image, argument=argument | ON_ENGINE, max_cycles=10**9)


@slow
@pytest.mark.parametrize("level", ["-O0", "-Og", "-O2"])
def test_the_engines_driver_leaves_nothing_at_any_level(level):
    assert steps_passed(EngineBuild(level), SCENARIOS, COMPARE_RESIDUE | BRIEF)
    leaves_nothing_in("newhope", EngineBuild(level))


class PartlyOptimised(BareBuild):
    """The small build for the Cortex-M4, with the codec alone left unoptimised."""

    def library(self):
        codec = [
            paths.LIBRARY / "backends" / "portable" / name for name in ("decode.c", "values.c")
        ]
        return [*self.compiler.plus("-O0").compile(codec), library.archive(self.compiler)]


@slow
def test_one_unoptimised_file_deepens_the_wipe_of_all():
    build = PartlyOptimised("m4", "gcc", ("-O2", "-DLPQC_SMALL=1"))
    leaves_nothing_in("small", build, SMALL_NEWHOPE_1024 << 8)
