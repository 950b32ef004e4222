"""The Cortex-M4 assembly against the portable kernels, and against plain integers.

Every run is strict: the emulator traps if a routine changes a register that the AAPCS has it keep,
or makes a misaligned access of several words.
"""

import json
import shlex
import struct
import subprocess
from itertools import cycle
from random import Random

import pytest

from litepqc._base import paths
from litepqc._build import toolchain
from support import piece_cases, ring_cases, ring_script
from support.library_builds import M4
from support.m4_tools import PROGRAMS
from support.ring_model import Format, Rounding
from support.ring_script import RINGS, Ring, Script, generate_rings

# Each transform at the largest prime that it takes, with the trinomial's table, and at the least.
LIMITS = [
    generate_rings.Trinomial("q3457_n128", 3457, 128, root=55),
    Ring("q257_n128", 257, 128),
    Ring("q3329_n256_pairs", 3329, 256, pairs=True),
    Ring("q12289_n512", 12289, 512),
    Ring("q12289_n1024", 12289, 1024),
    Ring("q8383489_n256", 8383489, 256),
    Ring("q536856577_n512", 536856577, 512),
    Ring("q536856577_n1024", 536856577, 1024),
    Ring("q18433_n1024", 18433, 1024),
]
KERNELS = {"keccak", "ntt", "intt", "prepare", "mac", "add", "add_scaled", "scale"}


def growing(ring, sign):
    """Makes every product on the way to the first and last outputs as large as it can be."""
    poly = [ring.q - 1] + [0] * (ring.n - 1)
    for layer in range(ring.layers):
        poly[ring.n >> layer + 1] = sign * (ring.q // 2) * pow(ring.zetas[1 << layer], -1, ring.q)
    return [x % ring.q for x in poly]


def growing_back(ring, sign):
    """The same for the first products of the inverse, which later layers add up."""
    poly, step = [0] * ring.n, 1 + ring.pairs
    for block, zeta in enumerate(reversed(ring.zetas[len(ring.zetas) // 2 :])):
        largest = sign * (ring.q // 2) * pow(zeta, -1, ring.q) % ring.q
        poly[(2 * block + 1) * step : (2 * block + 2) * step] = [largest] * step
    return poly


def requests(ring):
    random = Random(1)
    code, top = ("H", 0xFFFF) if ring.kernels == "narrow" else ("I", 0xFFFFFFFF)
    polys = [(poly, poly) for _, poly in ring_cases.extremes(ring, random)]
    polys = polys if ring.n <= 256 else [*polys[:6], *polys[-4:]]
    polys += [(growing(ring, sign), growing_back(ring, sign)) for sign in (1, -1)]
    anything = [[top] * ring.n, [random.randint(0, top) for _ in range(ring.n)], [0] * ring.n]
    olds = [ring_cases.uniform(ring, random), [ring.q - 1] * ring.n, [0] * ring.n, polys[-3][0]]
    for (a, b), old, numbers in zip(polys, cycle(olds), cycle(anything), strict=False):
        packed = struct.pack(f"<{4 * ring.n}{code}", *a, *b, *old, *numbers)
        yield bytes([LIMITS.index(ring)]) + packed


@pytest.fixture(scope="module")
def pairs():
    rings = ring_script.ring_sources(LIMITS, [ring.name for ring in LIMITS])
    return M4.command((PROGRAMS / "kernel_pairs.c", *rings), 0)


@pytest.mark.parametrize("ring", LIMITS, ids=lambda ring: ring.name)
def test_each_kernel_agrees_with_the_portable_one_on_the_worst_inputs(pairs, ring):
    sent = list(requests(ring))
    done = subprocess.run(pairs, input=b"".join(sent), capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    lines = done.stdout.decode().splitlines()
    assert {line for line in lines if not line.endswith("agrees")} == set()
    names = [line.partition("(")[0] for line in lines]
    assert set(names) == KERNELS | ({"dot"} if ring.kernels == "narrow" or ring.n == 256 else set())
    assert names.count("keccak") == len(sent)


def test_every_shape_of_transform_has_a_ring_with_the_worst_inputs():
    from cortex_m4.shapes import SHAPES, shape_for  # ring_script puts tools/ on the path

    shapes = {shape_for(r.kernels, r.n, r.q, r.pairs) for r in LIMITS}
    assert shapes == set(SHAPES)


@pytest.mark.parametrize("name", ["ml_kem", "ml_dsa"])
@pytest.mark.parametrize("case", ring_cases.CASES)
def test_ring_operations_match_the_model(name, case):
    ring_script.check(M4, case(RINGS[name]))


def test_operations_on_pieces_match_the_model():
    ring_script.check(M4, piece_cases.scripts())


def test_the_sponge_matches_the_model():
    ring_script.check(M4, ring_cases.sponge(RINGS["ml_kem"]))


def compressions(ring):
    """Every coefficient and every field of each width, rounded as math/compression.h does."""
    q, n = ring.q, ring.n
    for bits in 1, 3, 4, 5, 10, 11:
        down = Format(bits, rounding=Rounding(0, ((1 << bits + 32) + q // 2) // q, 1 << 31, 32))
        up = Format(bits, rounding=Rounding(0, q, 1 << bits - 1, bits))
        for start in range(0, q, n):
            poly = [(start + i) % q for i in range(n)]
            data = up.pack([(start + i) % (1 << bits) for i in range(n)])
            script = Script(ring, f"{bits} bits from {start}")
            script.load(0, poly)
            encoded = script.expect(down.encode(poly, ring), "compressed", start // n % 4)
            script.do("encode", a=0, form=down, at=encoded)
            script.do("decode", 0, form=up, at=script.put(data, start // n % 4))
            script.expect_poly(0, up.decode(data, ring)[0], "decompressed")
            yield script


def test_compression_matches_the_model():
    ring_script.check(M4, compressions(RINGS["ml_kem"]))


@pytest.mark.parametrize(("cpu", "has_assembly"), [("cortex-m4", True), ("cortex-m3", False)])
def test_cmake_assembles_for_the_cpu_that_the_parent_names(tmp_path, cpu, has_assembly):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(parent C)\n"
        f"add_compile_options(-mcpu={cpu} -mthumb --specs=picolibc.specs)\n"
        f'add_subdirectory("{paths.LIBRARY}" litepqc)\n'
    )
    settings = ["SYSTEM_NAME=Generic", f"C_COMPILER={toolchain.ARM_GCC}"]
    settings += ["TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY", "EXPORT_COMPILE_COMMANDS=ON"]
    options = [f"-DCMAKE_{setting}" for setting in settings]
    toolchain.run(["cmake", "-S", tmp_path, "-B", tmp_path, *options], "Configuring")
    symbols = ""
    for entry in json.loads((tmp_path / "compile_commands.json").read_text()):
        if entry["file"].endswith((".S", "backends/portable/sponge.c")):
            command, output = shlex.split(entry["command"]), tmp_path / "object.o"
            command[command.index("-o") + 1] = output
            toolchain.run(command, "Compiling")
            symbols += toolchain.run(["arm-none-eabi-nm", output], "Listing symbols")
    assert ("U lpqc_m4_keccak_f" in symbols) == ("T lpqc_m4_keccak_f" in symbols) == has_assembly
    assert ("U lpqc_keccak_f" in symbols) != has_assembly
