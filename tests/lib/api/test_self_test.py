"""The library's self-tests: they pass on a sound library, and fail on one that is damaged."""

import ctypes as c
import struct

import pytest

from litepqc._build import programs
from support import library_api
from support.library_api import Buffer, Context, Kem, Output, Status, status_of
from support.sig_api import Sig
from support.small_build import SMALL_VERIFIER

ROOM = 16384
STANDARD = [
    *((Kem, f"ml_kem_{size}") for size in (512, 768, 1024)),
    *((Sig, f"ml_dsa_{size}") for size in (44, 65, 87)),
]
ROUND_CONSTANTS = struct.pack("<2Q", 0x8082, 0x8000_0000_0000_808A)  # FIPS 202, rounds 1 and 2
Q, R = 8380417, 1 << 32
ML_DSA_MODULUS = struct.pack("<2I", pow(Q, -1, R), R % Q)
ML_KEM_MODULUS = struct.pack("<2I", pow(3329, -1, R), R % 3329)
ML_DSA_ROOT = struct.pack("<2I", 1753 * R % Q, pow(256, -1, Q) * R % Q)


def self_test(algorithm, room=None):
    room = room or Output(ROOM)
    return status_of(f"{algorithm.kind}_self_test", algorithm.context, algorithm, room)


@pytest.fixture
def load(monkeypatch, tmp_path):
    """Puts another build in the library's place, with one bit of `fault` changed."""

    def use(defines=None, fault=b""):
        contents = programs.shared_library(defines=defines).read_bytes()
        if fault:
            assert fault in contents
            contents = contents.replace(fault, bytes([fault[0] ^ 16]) + fault[1:])
        (path := tmp_path / "changed.so").write_bytes(contents)
        loaded = c.CDLL(str(path))
        monkeypatch.setattr(library_api, "library", lambda: loaded)

    return use


@pytest.mark.parametrize("defines", [None, SMALL_VERIFIER], ids=["default", "verifier"])
def test_every_standard_set_passes_with_no_random_source_and_leaves_no_key(load, defines):
    load(defines)
    assert status_of("hash_self_test", Context()) == Status.OK
    for kind, name in STANDARD:
        room = Output(ROOM)
        assert self_test(kind(name, has_random=False), room) == Status.OK, name
        assert set(room.content) == {0, *library_api.UNWRITTEN}


@pytest.mark.parametrize(("kind", "name"), [STANDARD[0], STANDARD[3]])
def test_the_context_draws_from_its_own_source_again_after_a_self_test(kind, name):
    algorithm = kind(name)
    seed = bytes(range(100, 100 + algorithm.info.seed_len))
    assert self_test(algorithm) == Status.OK
    assert algorithm.keygen(seed) == algorithm.keygen_from_seed(seed)


@pytest.mark.parametrize(
    ("defines", "fault", "failing"),
    [
        (None, ROUND_CONSTANTS, ("ml_kem", "ml_dsa")),
        (None, ML_DSA_MODULUS, ("ml_dsa",)),
        (None, ML_KEM_MODULUS, ("ml_kem",)),
        (SMALL_VERIFIER, ML_DSA_ROOT, ("ml_dsa",)),
    ],
    ids=["keccak", "ml-dsa", "ml-kem", "verifier"],
)
def test_a_wrong_constant_fails_just_the_tests_that_use_it(load, defines, fault, failing):
    load(defines, fault)
    expected = Status.SELF_TEST if fault == ROUND_CONSTANTS else Status.OK
    assert status_of("hash_self_test", Context()) == expected
    for kind, name in STANDARD:
        expected = Status.SELF_TEST if name.startswith(failing) else Status.OK
        assert self_test(kind(name)) == expected, name


@pytest.mark.parametrize(("kind", "name"), [STANDARD[0], STANDARD[3]])
def test_a_self_test_that_cannot_run_says_why(kind, name):
    algorithm, call = kind(name), f"{kind.kind}_self_test"
    assert self_test(algorithm, Buffer(bytes(2000))) == Status.LENGTH
    assert self_test(kind(name, workspace_len=100)) == Status.WORKSPACE
    assert status_of(call, None, algorithm, Buffer(bytes(ROOM))) == Status.ARGUMENT
    assert status_of(call, algorithm.context, None, Buffer(bytes(ROOM))) == Status.ARGUMENT
    assert status_of(call, algorithm.context, algorithm, None, c.c_size_t(ROOM)) == Status.ARGUMENT


def test_an_algorithm_with_no_stored_answer_does_not_pass():
    assert self_test(Kem("newhope_512_cca")) == Status.ARGUMENT
