"""Constant time, no division, wiping and memory safety, in what the compilers really make."""

import re
from itertools import product

import pytest

from litepqc._build import library, programs, toolchain
from support import ring_cases, ring_script
from support.library_builds import (
    SANITIZED,
    SOC_SOFTWARE,
    VALGRIND_ERROR,
    optimised,
    run,
    under_valgrind,
)
from support.marks import slow_rows_but
from support.scenarios import (
    BRIEF,
    COMPARE_RESIDUE,
    COMPILERS,
    CONTROL,
    LEVELS,
    SCENARIOS,
    leaves_nothing,
    steps_passed,
)


def passes(build, argument=0):
    assert steps_passed(build, SCENARIOS, argument) >= 10


@pytest.mark.parametrize(("program", "level"), COMPILERS)
def test_no_branch_or_address_depends_on_a_secret(program, level):
    passes(under_valgrind(program, level))


@pytest.mark.parametrize(("program", "level"), COMPILERS)
def test_no_kernel_or_format_branches_or_indexes_on_a_secret(program, level):
    names = ["q3329_n32_pairs", "q536870657_n128", "q4294966657_n128_pairs"]
    scripts = [s for n in names for case in ring_cases.CASES for s in case(ring_script.RINGS[n])]
    ring_script.check(under_valgrind(program, level), scripts)


@pytest.mark.parametrize("program", ["gcc", "clang"])
def test_valgrind_sees_a_branch_on_a_secret(program):
    done = run(under_valgrind(program, "-O2"), SCENARIOS, CONTROL)
    assert done.returncode == VALGRIND_ERROR
    assert b"depends on uninitialised value" in done.stderr


@pytest.mark.parametrize(("program", "level"), COMPILERS)
def test_no_secret_stays_in_the_stack_context_or_workspace(program, level):
    leaves_nothing(optimised(program, level), COMPARE_RESIDUE)


def test_no_secret_is_left_in_memory_on_rv32():
    leaves_nothing(SOC_SOFTWARE, COMPARE_RESIDUE | BRIEF | 1)


@pytest.mark.parametrize("offset", range(4))
def test_sanitizers_find_nothing_at_any_alignment(offset):
    passes(SANITIZED, offset)


DIVISION = re.compile(r"\t([isu]?div[bwlqu]?|remu?)\s|\b__u?(div|mod|divmod)[sdt]i[34]\b")


@pytest.mark.parametrize(
    ("target", "level"),
    slow_rows_but(
        [("host", "-Os"), ("host", "-O2"), ("rv32", "-Os")], product(["host", "rv32"], LEVELS)
    ),
)
def test_nothing_divides(target, level, tmp_path):
    if target == "host":
        compiler, objdump = optimised("gcc", level).compiler, "objdump"
    else:
        compiler = programs.compiler_for("soc")
        compiler = compiler if level in compiler.flags else compiler.plus(level, "-g0")
        objdump = toolchain.RISCV_GCC.replace("gcc", "objdump")

    def divisions(*objects):
        listing = toolchain.run([objdump, "-dr", *objects], "Disassembling")
        return [line for line in listing.splitlines() if DIVISION.search(line)]

    assert divisions(library.archive(compiler)) == []
    for index, kind in enumerate(["unsigned", "long long"]):
        control = tmp_path / f"control{index}.c"
        control.write_text(f"{kind} f({kind} a, {kind} b) {{ return a % b; }}\n")
        assert divisions(*compiler.compile([control]))
