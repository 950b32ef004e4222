"""The driver behind a model of a write-back cache and an MMU, with the engine's RTL."""

import ctypes
import hashlib
import mmap
import os
import re
from dataclasses import dataclass
from functools import cache
from random import Random

import pytest
from dilithium_py.ml_dsa import ML_DSA_87
from kyber_py.ml_kem import ML_KEM_768

from litepqc import LitePQCError
from litepqc._base import paths
from litepqc._build import library, programs, toolchain
from litepqc._catalog.engines import PROTECTED
from litepqc._catalog.instructions import encode
from litepqc._catalog.interface import ARGUMENT_SHIFT, SCRATCH, Opcode, Result
from litepqc_sim import _native, _port
from litepqc_sim._headers import API
from support import ring_cases, ring_script, sealed_api
from support.library_builds import BACKEND_ENGINE, PROGRAMS
from support.random_commands import DEFAULT
from support.scenarios import ON_ENGINE, SCENARIOS, steps_passed
from support.sig_api import options

CONTIGUOUS, SCATTERED, STAGING_ONLY, NOTHING = range(4)
PAGE, ROOM = 4096, 32768
WAYS = ["programs", "queued"]


def staged(compiler, sources, name, *flags):
    """Only the driver is compiled again. Its objects come first, and so replace the library's."""
    driver = sorted((paths.LIBRARY / "backends" / "engine").glob("*.c"))
    header = f'-DLPQC_PORT_HEADER="{PROGRAMS / "cache_model.h"}"'
    objects = compiler.plus(header).compile([*driver, PROGRAMS / "cache_model.c"])
    # As on a real CPU, where no RAM counts as protected unless the port says so.
    uncached = paths.LIBRARY / "math" / "masking" / "uncached.c"
    objects += compiler.plus(header, "-ULPQC_ENGINE_HOOKS").compile([uncached])
    objects += [*compiler.compile(sources), *library.whole(compiler)]
    return programs.linked(compiler, objects, name, "-Wl,--allow-multiple-definition", *flags)


@cache
def staged_library():
    compiler = programs.shared_compiler(defines=_port.DEFINES)
    code = ctypes.CDLL(str(staged(compiler, [], "staged.so", "-shared", "-Wl,-Bsymbolic")))
    code.model_behind.restype = ctypes.c_void_p
    return code


@dataclass(frozen=True)
class StagedBuild:
    backend = BACKEND_ENGINE

    def command(self, sources, argument):
        compiler = programs.compiler_for("host").plus(*programs.define_flags(_port.DEFINES))
        attached = [*sources, _port.NATIVE / "attach.c", programs.BOARDS / "host" / "board.c"]
        program = staged(compiler, attached, "staged", "-Wl,--gc-sections", "-lm")
        model = f"LITEPQC_ENGINE_MODEL={_native._shared_object(DEFAULT)}"
        return ["env", model, program, f"--argument={argument}"]


class Machine:
    """A context, and buffers whose neighbours the CPU changes while the engine works."""

    def __init__(self, way="programs", staging_len=ROOM, stated_line=64, shape=DEFAULT, **switches):
        self.code, self.way = staged_library(), way
        usual = {"pages": SCATTERED, "cleans": 1, "invalidates": 1, "translates": 1}
        for name, value in (usual | switches).items():
            ctypes.c_int.in_dll(self.code, f"model_{name}").value = value
        ctypes.c_size_t.in_dll(self.code, "model_staging_len").value = staging_len
        ctypes.c_size_t.in_dll(self.code, "model_stated_line").value = stated_line
        self.code.model_start(1)
        self.staging = (ctypes.c_char * ROOM).in_dll(self.code, "model_staging")
        ctypes.memset(self.staging, 0, ROOM)
        self.code.model_clean(self.staging, ctypes.c_size_t(ROOM))
        self.context = _port.Context(_native.Engine(shape, secret=sealed_api.DEVICE_SECRET).port())
        self.context.wait = self._meanwhile
        self.memory, self.free = memoryview(mmap.mmap(-1, 1 << 20)), PAGE
        self.neighbours, self.count = [], 0

    def _meanwhile(self):
        self.count += 1
        if self.count % 16 == 0:
            for at in self.neighbours:
                self.memory[at] = (self.memory[at] + 1) % 256
        return 0

    def buffer(self, data, start=PAGE - 21):
        """By default it starts within a line, and runs on into the next page."""
        data = bytes(data)
        start += self.free
        self.free = (start + len(data)) // PAGE * PAGE + 2 * PAGE
        self.memory[start : start + len(data)] = data
        self.neighbours += [start - 1, start + len(data)]
        return self.memory[start : start + len(data)]

    def call(self, function, *arguments):
        """The status, or None if a neighbour's change was lost."""
        self.code.model_start(0)
        if self.way == "queued":
            assert self.context.call("lpqc_active_backend") == BACKEND_ENGINE
            self.context._memory.contents.programs_ = 0
        self.count = 0
        for at in self.neighbours:
            self.memory[at] = 0
        status = self.context.call(function, *arguments)
        assert self.context.locks == self.context.unlocks
        kept = all(self.memory[at] == self.count // 16 % 256 for at in self.neighbours)
        return status if kept else None

    def gives(self, expected, function, algorithm, *inputs, start=PAGE - 21):
        outputs = [self.buffer(len(value), start) for value in expected]
        inputs = [self.buffer(one, start) if isinstance(one, bytes) else one for one in inputs]
        return (self.call(function, algorithm, *outputs, *inputs), outputs) == (0, expected)

    def workspace_behind_the_cache(self):
        workspace = self.context._workspace
        start = ctypes.addressof(ctypes.c_char.from_buffer(workspace))
        lines = range(start - start % 64, start + len(workspace), 64)
        behind = (self.code.model_behind(ctypes.c_void_p(line)) for line in lines)
        return b"".join(ctypes.string_at(line, 64) for line in behind)

    def staging_is_blank(self):
        """Behind its ledger, in the cache and in memory."""
        behind = ctypes.string_at(self.code.model_behind(self.staging), ROOM)
        return not any(self.staging.raw) and not any(behind[512:])


@pytest.fixture(autouse=True)
def _use_the_staged_library(monkeypatch):
    monkeypatch.setattr(_port, "library", staged_library)


def ml_kem(machine, **where):
    """Whether each of the three operations equals kyber-py's."""
    seed, m = Random(0).randbytes(64), Random(1).randbytes(32)
    ek, dk = ML_KEM_768.key_derive(seed)
    secret, ciphertext = ML_KEM_768._encaps_internal(ek, m)
    machine.context.random = lambda _: m
    steps = [
        ([ek, dk], "lpqc_kem_keygen_from_seed", seed),
        ([ciphertext, secret], "lpqc_kem_encaps", ek),
        ([secret], "lpqc_kem_decaps", ciphertext, dk),
    ]
    return [machine.gives(out, f, "lpqc_ml_kem_768", *given, **where) for out, f, *given in steps]


@pytest.mark.parametrize("pages", [CONTIGUOUS, SCATTERED, STAGING_ONLY])
@pytest.mark.parametrize("way", WAYS)
def test_ml_kem_equals_kyber_py_and_spares_the_neighbours_of_its_buffers(way, pages):
    machine = Machine(way, pages=pages)
    assert ml_kem(machine) == ml_kem(machine, start=0) == [True] * 3
    assert machine.staging_is_blank()


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("hook", ["cleans", "invalidates", "translates"])
def test_the_model_loses_data_when_a_hook_is_left_out(way, hook):
    assert ml_kem(Machine(way, **{hook: 0})) == [False] * 3


@pytest.mark.parametrize("line", [1, 64])
def test_the_model_loses_data_when_the_engine_writes_to_part_of_a_line(line):
    machine, digest = Machine(pages=CONTIGUOUS, stated_line=line), hashlib.shake_256().digest(5000)
    assert machine.gives([digest], "lpqc_hash_digest", "lpqc_shake256", b"") == (line == 64)
    assert all(ml_kem(machine)) == (line == 64)


@pytest.mark.parametrize("way", WAYS)
def test_12_kib_of_staging_serve_the_largest_signature(way):
    machine = Machine(way, pages=STAGING_ONLY, staging_len=12288)
    seed, rnd, message = bytes(range(32)), bytes(range(1, 33)), Random(0).randbytes(1024)
    pk, sk = ML_DSA_87.key_derive(seed)
    signature = ML_DSA_87._sign_internal(sk, b"\0\0" + message, rnd)
    machine.context.random = lambda _: rnd
    assert machine.gives([pk, sk], "lpqc_sig_keygen_from_seed", "lpqc_ml_dsa_87", seed)
    assert machine.gives([signature], "lpqc_sig_sign", "lpqc_ml_dsa_87", message, sk, None)
    assert machine.gives([], "lpqc_sig_verify", "lpqc_ml_dsa_87", signature, message, pk, None)
    assert machine.staging_is_blank()


@pytest.mark.parametrize("way", WAYS)
def test_no_secret_of_the_workspace_stays_in_the_memory_behind_the_cache(way):
    machine, seed, m = Machine(way, pages=CONTIGUOUS), os.urandom(64), os.urandom(32)
    ek, dk = ML_KEM_768.key_derive(seed)
    secret, ciphertext = ML_KEM_768._encaps_internal(ek, m)
    machine.context.random = lambda length: seed if length == len(seed) else m
    steps = [
        ([ek, dk], "lpqc_kem_keygen"),
        ([ciphertext, secret], "lpqc_kem_encaps", ek),
        ([secret], "lpqc_kem_decaps_from_seed", ciphertext, seed),
    ]
    for expected, function, *given in steps:
        assert machine.gives(expected, function, "lpqc_ml_kem_768", *given), function
        behind = machine.workspace_behind_the_cache()
        assert not any(one in behind for one in (seed[:32], m, dk[:32], secret)), function


def test_a_short_secret_is_not_cleaned_into_memory():
    machine, secret = Machine(pages=CONTIGUOUS), os.urandom(512)
    given, out = machine.buffer(secret, 0), machine.buffer(64, 0)
    assert machine.call("lpqc_hash_digest", "lpqc_sha3_512", out, given) == 0
    assert out == hashlib.sha3_512(secret).digest()
    for one in given, out:
        behind = machine.code.model_behind(ctypes.byref(ctypes.c_char.from_buffer(one)))
        assert ctypes.string_at(behind, 32) != one[:32]


def test_the_next_call_wipes_the_copies_of_one_that_never_ended():
    machine, left = Machine(), set()
    machine.context.wait = lambda: left.add(machine.staging.raw) or 0
    assert ml_kem(machine) == [True] * 3
    machine.staging.raw = max(left, key=lambda seen: len(seen.rstrip(b"\0")))
    machine.code.model_clean(machine.staging, ctypes.c_size_t(ROOM))
    assert any(machine.staging[2048:])
    digest = hashlib.sha3_256(b"a").digest()
    assert machine.gives([digest], "lpqc_hash_digest", "lpqc_sha3_256", b"a")
    assert machine.staging_is_blank()


@pytest.mark.parametrize("claims_two_shares", [False, True], ids=["fast", "protected"])
def test_a_masked_key_is_refused_on_the_engine_and_works_in_software(claims_two_shares):
    """The refusal comes before any instruction, so the fast engine can stand in for the other."""
    machine, seed = Machine(pages=CONTIGUOUS), Random(0).randbytes(64)
    ek, dk = ML_KEM_768.key_derive(seed)
    secret, ciphertext = ML_KEM_768._encaps_internal(ek, bytes(range(32)))
    scheme = ctypes.c_char.in_dll(machine.code, "lpqc_masked_ml_kem_768")
    stored = (ctypes.c_uint8 * machine.code.lpqc_masked_kem_key_len(ctypes.byref(scheme), 1))()
    key = ctypes.byref((ctypes.c_size_t * 3)(*map(ctypes.addressof, (scheme, stored)), len(stored)))
    out, staged_bytes = bytearray(b"\1" * 32), set()
    machine.context.wait = lambda: staged_bytes.update(machine.staging.raw) or 0

    def use(backend):
        machine.context._config.backend = backend
        assert machine.call("lpqc_init", ctypes.byref(machine.context._config)) == 0

    assert machine.call("lpqc_active_backend") == BACKEND_ENGINE
    use(API.LPQC_BACKEND_SOFTWARE)
    assert machine.call("lpqc_masked_kem_import", key, 1, dk) == 0
    before = bytes(stored)

    use(BACKEND_ENGINE)
    machine.context._memory.contents.protected_ = claims_two_shares
    for function, *arguments in [
        ("decaps", key, out, ciphertext),
        ("keygen", key, 1, bytearray(len(ek))),
        ("encaps", "lpqc_masked_ml_kem_768", 1, bytearray(len(ciphertext)), out, ek),
        ("import", key, 1, dk),
    ]:
        assert machine.call(f"lpqc_masked_kem_{function}", *arguments) == API.LPQC_ERR_EXPOSED
        assert (bytes(stored), out) == (before, b"\1" * 32), function
        # The other two first check the unmasked key that they are given.
        assert staged_bytes <= {0} or function in ("encaps", "import")

    use(API.LPQC_BACKEND_SOFTWARE)
    assert (machine.call("lpqc_masked_kem_decaps", key, out, ciphertext), out) == (0, secret)


def test_sealed_keys_need_no_protected_ram():
    machine, seed = Machine(shape=PROTECTED), sealed_api.seed_of(sealed_api.KEM)
    ek, _, key = sealed_api.modelled(sealed_api.KEM)
    secret, ciphertext = sealed_api.peer(sealed_api.KEM).encaps(ek)
    assert machine.gives([ek, key], "lpqc_sealed_kem_import", "lpqc_ml_kem_512", seed)
    assert machine.gives([secret], "lpqc_sealed_decaps", "lpqc_ml_kem_512", ciphertext, key)
    _, sk, key = sealed_api.modelled(sealed_api.ML_DSA)
    signature = sealed_api.peer(sealed_api.ML_DSA).sign(sk, b"message", deterministic=True)
    how = options(deterministic=True)
    assert machine.gives([signature], "lpqc_sealed_sign", "lpqc_ml_dsa_44", b"message", key, how)
    assert machine.staging_is_blank()


def test_a_staging_area_outside_the_window_is_named():
    machine = Machine()
    assert machine.call("lpqc_lock_window", 0, 3) == API.LPQC_OK
    status = machine.call("lpqc_hash_digest", "lpqc_sha3_256", bytearray(32), b"a")
    assert status == API.LPQC_ERR_WINDOW


@pytest.mark.parametrize("length", [0, 1, 1599, 1600, 1601, 3200, 9001])
def test_a_hash_of_any_length_goes_through_a_small_staging_area(length):
    machine, message = Machine(staging_len=2048), Random(length).randbytes(length)
    digest = hashlib.shake_256(message).digest(length + 1)
    assert machine.gives([digest], "lpqc_hash_digest", "lpqc_shake256", message)


def test_an_argument_that_does_not_fit_is_refused_and_the_next_call_works():
    machine = Machine(staging_len=2048)
    outputs, seed = [machine.buffer(b"\1" * n) for n in (1184, 2400)], Random(0).randbytes(64)
    status = machine.call("lpqc_kem_keygen_from_seed", "lpqc_ml_kem_768", *outputs, seed)
    assert status == API.LPQC_ERR_STAGING and not any(map(any, outputs))
    assert machine.staging_is_blank()
    assert machine.gives(
        [hashlib.sha3_256(b"a").digest()], "lpqc_hash_digest", "lpqc_sha3_256", b"a"
    )


def test_an_instruction_whose_bytes_do_not_fit_is_dropped():
    """NewHope-1024 loads a table of 4 KiB, and packs 1,792 bytes at once."""
    for room, expected in (2048, API.LPQC_ERR_STAGING), (ROOM, API.LPQC_OK):
        machine = Machine(pages=STAGING_ONLY, staging_len=room)
        keys = machine.buffer(1824), machine.buffer(3680)
        assert machine.call("lpqc_kem_keygen", "lpqc_newhope_1024_cca", *keys) == expected
        assert [any(key) for key in keys] == [not expected] * 2 and machine.staging_is_blank()
        assert machine.context._port.owner.controls.strays == 0


@pytest.mark.parametrize(
    "how", [{"pages": NOTHING}, {"staging_len": 1024}, {"staging_len": 0}, {"stated_line": 48}]
)
def test_an_engine_without_a_usable_staging_area_does_not_count(how):
    status = Machine(**how).call("lpqc_hash_digest", "lpqc_sha3_256", bytearray(32), b"")
    assert status == API.LPQC_ERR_NO_ENGINE


@pytest.mark.parametrize(
    ("start", "length", "status"),
    [(5, 300, 0), (0, 8192, 0), (5, 8192, API.LPQC_ERR_STAGING)],
    ids=["staged", "whole lines need no staging", "too long"],
)
def test_a_loaded_program_keeps_what_it_does_not_write(start, length, status):
    machine = Machine(pages=CONTIGUOUS, staging_len=2048)
    words = encode(Opcode.COPY, length=7, target=SCRATCH)
    words += encode(Opcode.COPY, address=SCRATCH, length=7, target=(1 << ARGUMENT_SHIFT) + 100)
    words += encode(Opcode.STOP, result=Result.DONE)
    program = API.lpqc_program((ctypes.c_uint32 * len(words))(*words), len(words))
    program.parameter_count, program.parameters[1].is_output = 2, 1
    given, out = machine.buffer(b"written"), machine.buffer(b"\1" * length, start)
    places = [ctypes.addressof(ctypes.c_char.from_buffer(one)) for one in (given, out)]
    arguments = (API.lpqc_argument * 2)((places[0], None, 7), (None, places[1], length))
    assert machine.call("lpqc_program_run", ctypes.byref(program), arguments, 2) == status
    assert out == (bytes(length) if status else b"\1" * 100 + b"written" + b"\1" * (length - 107))


@pytest.mark.parametrize("case", [*ring_cases.CASES, ring_cases.sponge])
def test_ring_operations_that_pass_bytes_to_each_other_match_their_model(case):
    ring_script.check(StagedBuild(), case(ring_script.RINGS["ml_kem"]))


@pytest.mark.parametrize(
    ("hooks", "complaint"),
    [
        (["LPQC_UNCACHED(m,n)=(m)", "LPQC_FLUSH_DCACHE()="], "no RAM counts as protected"),
        (["LPQC_DCACHE_LINE=32"], "or none"),
        ([], "Define LPQC_FLUSH_DCACHE"),
    ],
)
def test_hooks_that_do_not_go_together_do_not_compile(hooks, complaint):
    hooks = [*hooks, "LPQC_BUS_ADDRESS(m,n,a)=0", "LPQC_STAGING(b)=0", "LPQC_STAGING_LEN=0"]
    flags = [*programs.INCLUDE_FLAGS, "--specs=picolibc.specs", *(f"-D{one}" for one in hooks)]
    flags += ["-mcpu=cortex-a9", "-fsyntax-only", paths.LIBRARY / "engine" / "port.h"]
    with pytest.raises(LitePQCError, match=complaint):
        toolchain.run([toolchain.ARM_GCC, *flags], "Compiling")


def test_the_guides_port_header_builds_the_driver_for_a_cortex_a9_and_a_cortex_m7(tmp_path):
    guide = (paths.ROOT / "docs" / "guides" / "caches.md").read_text()
    (header := tmp_path / "port.h").write_text(re.findall(r"```c\n(.*?)```", guide, re.DOTALL)[0])
    flags = [*programs.INCLUDE_FLAGS, "-DLPQC_ENGINE=1", f'-DLPQC_PORT_HEADER="{header}"']
    flags += ["--specs=picolibc.specs", "-mthumb", "-Wall", "-Wextra", "-Werror", "-S", "-o-"]
    source = paths.LIBRARY / "backends" / "engine" / "staging.c"
    for cpu in "cortex-a9", "cortex-m7":
        code = toolchain.run([toolchain.ARM_GCC, f"-mcpu={cpu}", *flags, source], "Compiling")
        assert all(name in code for name in ("my_clean", "my_invalidate", "my_staging", "dsb sy"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "ake",
        "bliss_engine",
        "exchange",
        "falcon",
        "group",
        "newhope",
        "own_ring",
        "plain_lwe",
        "qtesla",
        "setla",
    ],
)
def test_the_other_schemes_and_the_protocols_run_with_staging(name):
    assert steps_passed(StagedBuild(), [*SCENARIOS, PROGRAMS / f"{name}_scenario.c"], ON_ENGINE)
