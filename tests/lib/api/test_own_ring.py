"""litepqc/ring.h, in software and on the engine's RTL."""

import ctypes as c
from hashlib import sha3_256, shake_128, shake_256
from math import isqrt
from random import Random

import pytest
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_512

from litepqc._catalog.interface import Register
from litepqc_sim import _port
from support.engine_residue import holds_no_data
from support.library_api import UNWRITTEN, Output, Status
from support.own_ring import (
    BACKENDS,
    Machine,
    below,
    binomial,
    call,
    derive,
    evaluated,
    least_root,
    packed,
)
from support.scenarios import FEWER_COMPILERS, Scenario
from support.twin_calls import schoolbook

# Each kind of kernels, at the ends of its range of q, with pairs and without.
RINGS = [
    (193, 32),
    (193, 64),
    (3329, 256),
    (12289, 512),
    (12289, 2048),
    (16193, 64),
    (17729, 32),
    (18433, 2048),
    (8380417, 256),
    (536870849, 32),
    (536870849, 64),
    (536871233, 32),
    (4294966657, 64),
    (4294966657, 128),
]
on_both = pytest.mark.parametrize("backend", BACKENDS)
in_each_ring = pytest.mark.parametrize(("q", "n"), RINGS)


def polys(q, n, count):
    random = Random(q + n)
    return [[0, q - 1, *(random.randrange(q) for _ in range(n - 2))] for _ in range(count)]


def opened(backend, q, n, *given, slots=3, zeta=0, **hooks):
    """A computation with these polynomials in its first slots, and the least workspace."""
    machine = Machine(backend, (slots + 3) * 4 * n + slots + 16, **hooks)
    machine.ring = derive(q, n, zeta)
    machine.begin(machine.ring, slots)
    for slot, poly in enumerate(given):
        machine.decode(slot, q.bit_length(), packed(poly, q.bit_length()))
    return machine


@on_both
@in_each_ring
def test_a_product_is_the_schoolbook_product_in_whichever_slot(backend, q, n):
    a, b = polys(q, n, 2)
    product = schoolbook(a, b, q)
    for operation, dst, old in (
        ("multiply", 2, [0] * n),
        ("multiply", 0, [0] * n),
        ("multiply", 1, [0] * n),
        ("multiply_add", 0, a),
        ("multiply_add", 1, b),
    ):
        machine = opened(backend, q, n, a, b)
        machine.ntt(0, 0), machine.ntt(2, 1), machine.scale(1, 2, 1, 0)
        getattr(machine, operation)(dst, 0, 1)
        machine.inverse_ntt(dst, dst)
        assert machine.read(dst, n) == [(x + y) % q for x, y in zip(old, product, strict=True)]
        assert machine.end() == Status.OK
        assert not machine.engine or holds_no_data(machine.engine)


@on_both
@in_each_ring
def test_each_operation_on_coefficients_matches_plain_arithmetic(backend, q, n):
    a, b = polys(q, n, 2)
    machine, both = opened(backend, q, n, a, b), list(zip(a, b, strict=True))
    compress = (1 << 35) // q
    for operation, arguments, expected in (
        ("add", (0, 1), [(x + y) % q for x, y in both]),
        ("subtract", (0, 1), [(x - y) % q for x, y in both]),
        ("scale", (0, q - 2, q - 1), [(-2 * x - 1) % q for x in a]),
        ("round", (0, 1, 2, 2), [(x + 2) >> 2 for x in a]),
        ("round", (0, 1, 0, 0), a),
        ("round", (0, compress, 1 << 31, 32), [(x * compress + (1 << 31)) >> 32 for x in a]),
        ("round", (0, 2**32 - 1, 0, 63), [x * (2**32 - 1) >> 63 for x in a]),
    ):
        getattr(machine, operation)(2, *arguments)
        assert machine.read(2, n) == expected, (operation, arguments)
    for bits in range(1, 33, 1 if n <= 64 else 13):
        low = [x % (1 << bits) for x in a]
        assert machine.read(0, n, bits) == low
        machine.decode(2, bits, packed(low, bits))
        assert machine.read(2, n) == low
    for worst, bound in (7, 7), (7, 8), (q - 7, 7), (q - 7, 8), (0, 1), (q // 2, q // 2 + 1):
        machine.decode(2, 32, packed([0] * (n - 1) + [worst], 32))
        machine.norm_reaches(c.byref(reaches := c.c_int(5)), 2, bound)
        assert reaches.value == (min(worst, q - worst) >= bound)
    assert machine.end() == Status.OK


@on_both
@in_each_ring
def test_sampling_and_hashing_match_hashlib(backend, q, n):
    machine, bits = opened(backend, q, n), q.bit_length()
    for name, shake in ("shake128", shake_128(b"seed")), ("shake256", shake_256(b"seed")):
        for eta in range(1, 9):
            machine.sample_binomial(0, eta, name, b"seed")
            assert machine.read(0, n) == binomial(shake, n, eta, q)
        for bound, stride in (q, bits), (q, max(bits, 24)), (q, 32), (2, 1), (5, 4), (129, 13):
            machine.sample_below(0, bound, stride, name, b"seed")
            assert machine.read(0, n) == below(shake, n, bound, stride), (bound, stride)
    assert machine.call("ring_digest", "sha3_256", out := Output(32), b"abc") == Status.OK
    assert (out.content, machine.end()) == (sha3_256(b"abc").digest(), Status.OK)


@on_both
def test_the_transform_is_that_of_the_standards_or_of_the_given_root(backend):
    def transformed(q, n, zeta=0):
        (poly,) = polys(q, n, 1)
        machine = opened(backend, q, n, poly, zeta=zeta)
        machine.ntt(1, 0)
        return poly, machine.read(1, n)

    for q, peer in (3329, ML_KEM_512), (8380417, ML_DSA_44):
        poly, got = transformed(q, 256)
        assert got == [x % q for x in peer.R(poly).to_ntt().coeffs]
    least = least_root(12289, 128)
    for zeta in 0, pow(least, 5, 12289):
        poly, got = transformed(12289, 64, zeta)
        assert got == evaluated(poly, 12289, zeta or least)


def fault(q, n, zeta=0):
    function = _port.library()["lpqc_ring_fault"]
    function.restype = c.c_char_p
    return (function(*map(c.c_uint32, (q, n, zeta))) or b"").decode()


@pytest.mark.parametrize(
    ("q", "n", "zeta", "cause"),
    [
        *((12289, n, 0, "power of two") for n in (0, 16, 768, 4096)),
        *((q, 512, 0, "n divides q - 1") for q in (0, 1, 2, 3329, 12288)),
        (97, 32, 0, "64 must divide"),
        # The last three are strong pseudoprimes to base 2.
        *((q, 64, 0, "must be a prime") for q in (65, 193 * 193, 8321, 65281, 4294901761)),
        *((12289, 512, zeta, "order 2n") for zeta in (1, 7, 49 * 49, 49 + 12289)),
        (3329, 256, 3, "order n"),
    ],
)
def test_a_ring_with_no_transform_is_refused_with_its_cause(q, n, zeta, cause):
    assert cause in fault(q, n, zeta)
    ring, storage = c.c_void_p(), Output(1 << 16)
    assert call("ring_init", c.byref(ring), q, n, zeta, storage) == Status.ARGUMENT
    assert not ring and set(storage.content) == set(UNWRITTEN)


def test_exactly_the_primes_are_taken():
    for q in *range(65, 100_000, 64), *range(2**32 - 63, 2**32 - 3000, -64):
        assert (fault(q, 32) == "") == all(q % d for d in range(3, isqrt(q) + 1, 2)), q


@on_both
def test_a_computation_without_room_does_not_begin(backend):
    short = Output(12 * 512 + 159)
    assert call("ring_init", c.byref(c.c_void_p()), 12289, 512, 0, short) == Status.LENGTH
    machine, ring = Machine(backend, 4096), derive(12289, 512)
    lack = Status.CAPACITY if machine.engine else Status.WORKSPACE
    for slots, status in (0, Status.ARGUMENT), (1025, Status.ARGUMENT), (30, lack):
        assert machine.call("ring_begin", ring, slots) == status
        assert machine.call("poly_ntt", 0, 0) == machine.end() == Status.STATE
    machine.begin(ring, 1)
    assert machine.call("ring_begin", ring, 1) == Status.STATE
    assert machine.call("hash_digest", "sha3_256", Output(32), b"") == Status.STATE
    assert machine.end() == Status.OK


MISTAKES = [
    (Status.ARGUMENT, "poly_ntt", 3, 0),
    (Status.ARGUMENT, "poly_add", 0, 0, 2**32 - 1),
    (Status.STATE, "poly_ntt", 1, 1),
    (Status.STATE, "poly_multiply_add", 1, 0, 0),
    (Status.ARGUMENT, "poly_decode", 0, 0, b""),
    (Status.ARGUMENT, "poly_decode", 0, 33, bytes(264)),
    (Status.ARGUMENT, "poly_decode", 0, 8, None, 64),
    (Status.LENGTH, "poly_decode", 0, 8, bytes(63)),
    *(
        (Status.MESSAGE, "poly_decode", 0, bits, packed([0] * 63 + [value], bits))
        for bits, value in ((14, 12289), (16, 65535), (32, 1 << 16), (32, 1 << 31))
    ),
    (Status.ARGUMENT, "poly_scale", 0, 0, 12289, 0),
    (Status.ARGUMENT, "poly_scale", 0, 0, 0, 12289),
    (Status.ARGUMENT, "poly_round", 0, 0, 1, 1, 0),
    (Status.ARGUMENT, "poly_round", 0, 0, 1 << 20, 0, 0),
    (Status.ARGUMENT, "poly_round", 0, 0, 1, 0, 64),
    *((Status.ARGUMENT, "poly_sample_binomial", 0, eta, "shake128", b"") for eta in (0, 9)),
    (Status.ARGUMENT, "poly_sample_binomial", 0, 2, "sha3_256", b""),
    *(
        (Status.ARGUMENT, "poly_sample_below", 0, bound, stride, "shake128", b"")
        for bound, stride in ((0, 32), (1, 8), (12290, 16), (12289, 13), (12289, 33))
    ),
    *((Status.ARGUMENT, "poly_norm_reaches", c.byref(c.c_int()), 0, bound) for bound in (0, 6146)),
    (Status.LENGTH, "ring_digest", "sha3_256", Output(31), b""),
]


@on_both
def test_the_first_mistake_ends_a_computation_and_nothing_more_is_written(backend):
    machine, ring = Machine(backend), derive(12289, 64)
    for status, *mistake in MISTAKES:
        machine.begin(ring, 3)
        machine.decode(0, 8, bytes(64))
        assert machine.call(*mistake) == status, mistake
        assert machine.call("poly_encode", out := Output(64), 0, 8) == status
        assert machine.call("poly_norm_reaches", c.byref(reaches := c.c_int()), 0, 9) == status
        assert (machine.end(), out.content, reaches.value) == (status, 64 * UNWRITTEN, 1)


def test_a_hook_cannot_join_the_computation_that_it_interrupts():
    statuses, machine = set(), None

    def wait(_):
        if machine:
            statuses.update([machine.call("poly_ntt", 0, 0), machine.call("ring_end")])
        return 0

    (poly,) = polys(12289, 64, 1)
    machine = opened("engine", 12289, 64, poly, wait=wait)
    assert (machine.read(0, 64), machine.end(), statuses) == (poly, Status.OK, {Status.STATE})


def test_the_librarys_own_table_is_loaded_again_after_a_users():
    """NewHope's ring with its root has the same twiddles, but not all that NewHope loads."""
    machine = Machine("engine")

    def newhope_keys():
        keys = Output(928), Output(1888)
        assert machine.call("kem_keygen_from_seed", "newhope_512_cca", *keys, bytes(range(64))) == 0
        return [key.content for key in keys]

    expected = newhope_keys()
    for ring in derive(12289, 512, 3656), derive(12289, 1024), derive(3329, 256):
        machine.begin(ring, 1)
        assert machine.end() == Status.OK
        assert machine.engine.read(Register.TAG) == 1
        assert newhope_keys() == expected


@pytest.mark.parametrize("kind", ["reset_at", "error_at"])
def test_a_fault_of_the_engine_at_any_time_never_gives_a_wrong_result(kind):
    machine, ring, (poly,) = Machine("engine"), derive(193, 32), polys(193, 32, 1)
    controls, statuses = machine.engine.controls, []
    expected = bytes(evaluated(poly, 193, least_root(193, 64)))
    for moment in range(1, 400):
        machine.engine.wait()
        setattr(controls, kind, controls.cycle + moment)
        machine.begin(ring, 1)
        machine.call("poly_decode", 0, 8, bytes(poly))
        machine.call("poly_ntt", 0, 0)
        status = machine.call("poly_encode", out := Output(32), 0, 8)
        statuses.append(machine.end())
        setattr(controls, kind, 0)
        assert out.content in ([bytes(32), 32 * UNWRITTEN] if status else [expected]), moment
        assert statuses[-1] or not status
    assert set(statuses) == {Status.OK, Status.ENGINE}


SCENARIO = Scenario("own_ring", steps=48)
test_no_branch_or_address_depends_on_a_secret = SCENARIO.constant_time_test(FEWER_COMPILERS)
test_no_secret_stays_in_the_stack_context_or_workspace = SCENARIO.residue_test(FEWER_COMPILERS)
