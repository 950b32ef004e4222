"""The whole API on the Cortex-M4: preserved registers, alignment, wiping and division."""

import hashlib
import re
import subprocess

import pytest
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_512

from litepqc._build import library, programs, toolchain
from litepqc._device import m4_emulator
from support import m4_tools
from support.library_builds import M4, PROGRAMS
from support.marks import slow_but
from support.scenarios import BRIEF, COMPARE_RESIDUE, SCENARIOS, leaves_nothing, steps_passed

SOLE = sorted(path.name for path in PROGRAMS.glob("*_scenario.c") if "sole_" in path.read_text())
SOLE.remove("small_scenario.c")  # It is for another build.
DIVISION = re.compile(r"\t[su]div|\b__aeabi_\w*div|\b__u?(div|mod|divmod)[sd]i[34]\b")


@pytest.mark.parametrize("offset", range(4))
def test_hashes_and_ml_kem_take_any_alignment_and_preserve_registers(offset):
    assert steps_passed(M4, SCENARIOS, BRIEF | offset)


@pytest.mark.slow
@pytest.mark.parametrize("offset", [1, 2])
@pytest.mark.parametrize("name", ["", *SOLE])
def test_the_other_algorithms_take_any_alignment_and_preserve_registers(name, offset):
    assert steps_passed(M4, [*SCENARIOS, *[PROGRAMS / name] * bool(name)], offset)


def test_a_build_without_misaligned_accesses_takes_any_alignment_on_a_cpu_that_traps_them():
    """QEMU honours the trap, which our emulator does not."""
    sources = [m4_tools.PROGRAMS / "misaligned.c"]
    image = programs.firmware(sources, "qemu", flags=["-mno-unaligned-access"])
    command = m4_emulator.qemu_command(image, None)
    done = subprocess.run(command, input="", capture_output=True, text=True, check=True, timeout=60)
    seed = bytes(range(64))
    shared = 2 * ML_KEM_512._encaps_internal(ML_KEM_512.key_derive(seed)[0], seed[:32])[0]
    signature = ML_DSA_44.sign(ML_DSA_44.key_derive(seed[:32])[1], shared, deterministic=True)
    digests = [hashlib.sha3_256(result).hexdigest() for result in (shared, signature)]
    results, _, control = done.stdout.partition("done")
    assert results.split() == 4 * digests
    assert "CFSR 0x01000000" in control  # UNALIGNED


def test_no_secret_stays_in_the_stack_context_or_workspace():
    leaves_nothing(M4, COMPARE_RESIDUE | BRIEF | 1)


@pytest.mark.parametrize("level", slow_but(["-O2"], ["-Os", "-O2", "-O3"]))
def test_nothing_divides(level, tmp_path):
    compiler = programs.compiler_for("m4")
    compiler = compiler if level in compiler.flags else compiler.plus(level, "-g0")

    def divisions(*objects):
        command = [toolchain.ARM_GCC.replace("gcc", "objdump"), "-dr", *objects]
        return DIVISION.findall(toolchain.run(command, "Disassembling"))

    assert divisions(library.archive(compiler)) == []
    for kind in ("unsigned", "int64_t"):
        control = tmp_path / f"{kind}.c"
        control.write_text(f"#include <stdint.h>\n{kind} f({kind} a, {kind} b) {{ return a % b; }}")
        assert divisions(*compiler.compile([control]))
