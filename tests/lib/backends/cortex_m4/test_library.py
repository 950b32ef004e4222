"""Programs that use only an archive and its headers, from `make m4-lib` or from CMake."""

import pytest

from litepqc._base import paths
from litepqc._build import programs, toolchain
from litepqc._build.compiler import Compiler
from litepqc._cli.m4_products import write_library
from litepqc._measure.cases import benchmark
from support import m4_tools
from support.m4_tools import PROGRAMS
from support.marks import slow_but
from support.scenarios import COMPARE_RESIDUE, CONTROL
from support.small_build import ML_KEM_768, NEWHOPE_1024, NEWHOPE_COMPACT_1024, SOURCES

BOARD = [
    path
    for folder in (".", "m4_emulator", "cortex_m4", "bare")
    for path in sorted((programs.BOARDS / folder).glob("*.[cS]"))
]


@pytest.fixture(
    scope="module",
    params=[
        pytest.param({}, id="default"),
        pytest.param({"small": True, "float_abi": "softfp"}, id="small", marks=pytest.mark.slow),
    ],
)
def library(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("m4-lib")
    write_library(folder, **request.param)
    return folder, request.param.get("float_abi", "hard")


def machine(float_abi):
    """With two float ABIs among its flags, GCC would link the C library of another CPU."""
    cpu = [flag for flag in programs.M4_MACHINE_FLAGS if "float-abi" not in flag]
    return (*cpu, f"-mfloat-abi={float_abi}", "--specs=picolibc.specs")


def linked(folder, float_abi, sources, *flags):
    """A program that takes the library from the archive in `folder`."""
    compiler = Compiler(toolchain.ARM_GCC, (*machine(float_abi), f"-I{paths.FIRMWARE}"))
    own = ("-std=c11", "-O2", "-Wall", "-Wextra", "-Wpedantic", "-Werror")
    elf = folder / "program.elf"
    compiler.plus(*own, *flags).link(
        [*sources, *compiler.plus("-ffreestanding").compile(BOARD)],
        elf,
        *(f"-L{folder}", "-llitepqc", "-Wl,--gc-sections", "-nostartfiles"),
        *(f"-L{programs.BOARDS}/m4_emulator", f"-T{programs.BOARDS}/cortex_m4/firmware.ld"),
    )
    return elf


def output(library, name, program, random, *flags):
    folder, float_abi = library
    headers = f"-I{folder}/include", f"-I{folder}/nist/{name}"
    elf = linked(folder, float_abi, [PROGRAMS / program], *headers, *flags)
    done = m4_tools.run(elf, stdin=random)
    assert done.returncode == 0, f"line {done.returncode}"
    return done.stdout


@pytest.mark.parametrize("name", slow_but(["ML-KEM-768"], ["ML-KEM-768", "NewHope-Compact1024"]))
def test_a_kem_gives_its_known_answers_through_nists_api(library, name):
    known = benchmark(name).exchange(0)
    random = known.keygen_random + known.encaps_random
    written = output(library, name, "nist_kem.c", random, f"-I{PROGRAMS}")  # for randombytes.h
    assert written == known.public_key + known.secret_key + known.ciphertext + known.shared_secret


@pytest.mark.parametrize(
    ("name", "stack_kib", "flags"),
    [
        ("ML-DSA-44", 12, []),
        ("ML-DSA-44", 52, ["-DLPQC_NIST_LARGE_STACK"]),
        ("qTESLA-I", 3, []),
        pytest.param("ML-DSA-87", 14, [], marks=pytest.mark.slow),
    ],
)
def test_a_signature_gives_its_known_answers_through_nists_api_in_its_stack(
    library, name, stack_kib, flags
):
    scheme, random = benchmark(name), bytes(range(32))
    public_key, secret_key = scheme.key_pair(random)
    signature, _ = scheme.signature(secret_key, b"hello", random)
    limit = f"-DMOST_STACK={1024 * stack_kib}"
    written = output(library, name, "nist_sign.c", 3 * random, limit, *flags)
    assert written == public_key + signature + b"hello" + signature


@pytest.mark.parametrize("name", ["ML-KEM-768", "ML-DSA-65", "qTESLA-I"])
def test_a_cpp_program_finds_the_library_and_randombytes_by_their_c_names(library, name, tmp_path):
    call = "crypto_kem_keypair" if "KEM" in name else "crypto_sign_keypair"
    source = tmp_path / "main.cpp"
    source.write_text(f'#include "api.h"\nint f(uint8_t *k) {{ return {call}(k, k); }}\n')
    headers = f"-I{library[0]}/include", f"-I{library[0]}/nist/{name}"
    flags = ("-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", *headers)
    (made,) = Compiler("g++", flags).compile([source])
    needed = toolchain.run(["nm", "--undefined-only", "--just-symbols", made], "Listing").split()
    assert {"randombytes", "lpqc_init"} <= {*needed}
    assert [symbol for symbol in needed if symbol.startswith("_Z")] == []


def test_every_algorithm_with_reusable_keys_has_a_header(library):
    algorithms = map(benchmark, m4_tools.names_of("kem", "signature"))
    expected = {item.name for item in algorithms if not getattr(item, "one_use", False)}
    assert {path.parent.name for path in library[0].glob("nist/*/api.h")} == expected
    assert "research" in (library[0] / "nist/qTESLA-I/api.h").read_text()


@pytest.mark.slow
def test_cmake_makes_the_small_build_for_a_cpu_whose_fpu_is_off(tmp_path):
    """Only the small build works in the scenario's workspace."""
    settings = ["SYSTEM_NAME=Generic", f"C_COMPILER={toolchain.ARM_GCC}"]
    settings += [f"C_FLAGS={' '.join(machine('soft'))} -O2"]
    settings += ["TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"]
    options = ["-DLITEPQC_SMALL=ON", *(f"-DCMAKE_{setting}" for setting in settings)]
    toolchain.run(["cmake", "-S", paths.LIBRARY, "-B", tmp_path, *options], "Configuring")
    toolchain.run(["cmake", "--build", tmp_path], "Building")
    elf = linked(tmp_path, "soft", SOURCES, *programs.INCLUDE_FLAGS)
    for index in ML_KEM_768, NEWHOPE_1024, NEWHOPE_COMPACT_1024:
        done = m4_tools.run(elf, index << 8 | COMPARE_RESIDUE)
        assert done.returncode == 0, (index, done.stdout.decode())
    assert b"left a secret" in m4_tools.run(elf, COMPARE_RESIDUE | CONTROL).stdout
