"""No branch depends on a secret on the CPUs where a comparison or a product invites one.

Each run also compares what the calls leave on the stack.
"""

import re

import pytest

from litepqc._build import toolchain
from support.bare_cpus import FOLDER, BareBuild
from support.library_builds import PROGRAMS, run
from support.marks import slow_rows_but
from support.scenarios import BRIEF, COMPARE_RESIDUE, CONTROL, SCENARIOS, SCHEME_SCENARIOS, TWO_RUNS

CPUS, COMPILERS = ["m0plus", "m23", "rv32i"], ["gcc", "clang"]
SAMPLE = [("m0plus", "clang", "-O2")]


def builds(levels, quick=()):
    every = [(cpu, program, level) for cpu in CPUS for program in COMPILERS for level in levels]
    return [
        pytest.param(
            BareBuild(cpu, program, (level,)),
            id=f"{cpu}-{program}{level}",
            marks=() if (cpu, program, level) in quick else pytest.mark.slow,
        )
        for cpu, program, level in every
    ]


def branching_on_secrets(build, argument, *scenario):
    sources = (*SCENARIOS, *(PROGRAMS / f"{name}_scenario.c" for name in scenario))
    done = run(build, sources, argument)
    assert done.returncode == 0 and done.stdout.endswith(b" steps\n"), done.stdout + done.stderr
    return build.functions_at(sources, done.stderr.decode().split())


@pytest.mark.parametrize("build", builds(["-O0", "-Os", "-O2"], SAMPLE))
def test_ml_kem_and_the_hashes_take_one_path(build):
    assert branching_on_secrets(build, COMPARE_RESIDUE | BRIEF) == set()


@pytest.mark.parametrize("scenario", SCHEME_SCENARIOS)
@pytest.mark.parametrize("build", builds(["-O2"]))
def test_every_other_scheme_and_gadget_takes_one_path(build, scenario):
    assert branching_on_secrets(build, COMPARE_RESIDUE | BRIEF, scenario) == set()


@pytest.mark.slow
def test_plain_lwe_takes_one_path():
    """It takes billions of instructions, so one build has to do."""
    build = BareBuild("m0plus", "clang", ("-O2",))
    assert branching_on_secrets(build, COMPARE_RESIDUE, "plain_lwe") == set()


@pytest.mark.parametrize(
    ("cpu", "program", "level"), slow_rows_but(SAMPLE, [*SAMPLE, ("rv32i", "gcc", "-Os")])
)
def test_the_emulator_finds_a_branch_on_a_secret(cpu, program, level):
    assert branching_on_secrets(BareBuild(cpu, program, (level,)), TWO_RUNS | CONTROL)


@pytest.mark.slow
@pytest.mark.parametrize("program", COMPILERS)
def test_the_cortex_m3_gives_no_secret_to_its_long_multiplier(program):
    """That multiplier is quicker for small operands. These functions give it only parameters."""
    public = {"lpqc_rq_add_gaussian", "multiply_lifted", "lpqc_generic_cdt_digits"}
    objdump = toolchain.ARM_GCC.replace("gcc", "objdump")
    library = BareBuild("m3", program, ("-O2",)).library()
    listing = toolchain.run([objdump, "-d", *library], "Disassembling")
    functions = re.findall(r"<(\S+)>:\n((?:.+\n)+)", listing)
    assert {name for name, code in functions if re.search(r"\t[su]m(ull|lal)", code)} == public


@pytest.mark.parametrize("build", builds(["-Os", "-O2"], SAMPLE))
def test_comparisons_and_products_give_what_c_gives(build):
    assert run(build, [FOLDER / "arithmetic.c"]).stdout == b"289 of 289\n"
