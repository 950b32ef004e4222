"""The C library on the engine's RTL."""

import hashlib
from functools import cache
from itertools import product
from random import Random

import pytest
from Crypto.Hash import cSHAKE128, cSHAKE256
from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768, ML_KEM_1024

from litepqc._catalog.interface import Register
from litepqc_sim._native import Engine
from litepqc_sim._port import Context, status_text
from support import ring_cases, ring_script
from support.engine_residue import holds_no_data
from support.library_api import opaque
from support.library_builds import RtlBuild
from support.lockstep import differences
from support.marks import slow_but
from support.random_commands import DEFAULT, SHAPES, SMALL

KEMS = {"512": ML_KEM_512, "768": ML_KEM_768, "1024": ML_KEM_1024}
OK, STATE, CAPACITY, ENGINE, TIMEOUT = 0, 6, 10, 11, 12


def ring_runs():
    quick = {
        DEFAULT: ["ml_kem", "ml_dsa", "q3329_n32", "q12289_n512", "q4294966657_n128_pairs"],
        SHAPES[1]: ["q8380417_n256_pairs"],
    }
    for shape in SHAPES:
        for name, ring in ring_script.RINGS.items():
            table = (1 << ring.layers) + ring.pairs * ring.n
            slots = (ring_script.POLYS + 2) * ring.n
            if ring.q >> shape.width or table > shape.twiddles or slots > shape.coefficients:
                continue
            if ring.layers < 5:  # see test_a_ring_that_the_table_cannot_hold_is_refused
                continue
            for case in ring_cases.CASES:
                large = shape == DEFAULT and case is ring_cases.products
                marks = [] if large or name in quick.get(shape, ()) else [pytest.mark.slow]
                title = f"{shape}-{name}-{case.__name__}"
                yield pytest.param(shape, ring, case, marks=marks, id=title)
    yield pytest.param(DEFAULT, ring_script.RINGS["ml_kem"], ring_cases.sponge, id="sponge")


@pytest.mark.parametrize(("shape", "ring", "case"), list(ring_runs()))
def test_ring_operations_match_the_model(shape, ring, case):
    """The scripts and expected results are those that the portable back end passes."""
    ring_script.check(RtlBuild(shape), case(ring))


def test_a_ring_that_the_table_cannot_hold_is_refused():
    """Its 16 twiddles do not fill a granule."""
    scripts = ring_cases.products(ring_script.RINGS["q3329_n32_pairs"])
    with pytest.raises(AssertionError, match=f"status {CAPACITY}"):
        ring_script.check(RtlBuild(DEFAULT), scripts)


def buffer(length, skew=0):
    return memoryview(bytearray(b"\xa5" * (length + skew)))[skew:]


def copy(data, skew):
    return memoryview(bytearray(bytes(skew) + data))[skew:]


@cache
def kem_calls(size="512", seed=0, message_seed=0):
    """The random bytes to supply, and for each call its function, outputs and inputs."""
    kem, d, secrets = KEMS[size], Random(seed).randbytes(32), Random(f"secret {message_seed}")
    z, message = secrets.randbytes(32), secrets.randbytes(32)
    ek, dk = kem.key_derive(d + z)
    secret, ct = kem._encaps_internal(ek, message)
    altered = ct[:-1] + bytes([ct[-1] ^ 0x80])
    return message, {
        "keygen": ("keygen_from_seed", [ek, dk], [d + z]),
        "encaps": ("encaps", [ct, secret], [ek]),
        "decaps": ("decaps", [secret], [ct, dk]),
        "decaps with a seed": ("decaps_from_seed", [secret], [ct, d + z]),
        "rejection": ("decaps", [kem.decaps(dk, altered)], [altered, dk]),
    }


def kem_call(context, name, size="512", seed=0, message_seed=0, skew=0):
    """Returns the status, once the outputs are seen to be right, or zeros after a failure."""
    message, calls = kem_calls(size, seed, message_seed)
    function, expected, inputs = calls[name]
    context.random = lambda _: message
    outputs = [buffer(len(value), skew) for value in expected]
    inputs = [copy(value, skew) for value in inputs]
    status = context.call(f"lpqc_kem_{function}", f"lpqc_ml_kem_{size}", *outputs, *inputs)
    if status != CAPACITY:
        assert outputs == [bytes(len(value)) if status else value for value in expected], name
    assert context.locks == context.unlocks
    return status


def attached(shape=DEFAULT, **settings):
    engine = Engine(shape)
    return engine, Context(engine.port(), **settings)


@pytest.mark.parametrize("shape", slow_but(SHAPES[1:], SHAPES), ids=str)
@pytest.mark.parametrize("size", KEMS)
def test_ml_kem_matches_kyber_py_on_every_size_of_engine(shape, size):
    engine, context = attached(shape)
    engine.controls.wait_percent = 30 * (size == "768")
    for skew, name in enumerate(kem_calls()[1]):
        assert kem_call(context, name, size, skew=skew % 4) == OK
    assert engine.controls.strays == 0
    assert context.locks in (5, 6)  # A seed takes two programs.


@pytest.mark.parametrize("name", ["sha3_224", "sha3_256", "sha3_384", "sha3_512"])
def test_digests_match_hashlib(name):
    _, context = attached()
    rate = hashlib.new(name).block_size
    for length in 0, 1, rate - 1, rate, rate + 1, 3 * rate + 5:
        message = Random(length).randbytes(length)
        expected = hashlib.new(name, message).digest()
        out = buffer(len(expected), length % 4)
        assert (
            context.call("lpqc_hash_digest", f"lpqc_{name}", out, copy(message, length % 3)) == OK
        )
        assert out == expected


@pytest.mark.parametrize("hooks", [True, False])
@pytest.mark.parametrize("name", ["128", "256"])
def test_customised_digests_match_pycryptodome(name, hooks):
    """The lengths take one, two and three bytes, and some end the prefix exactly at a block."""
    _, context = attached(hooks=hooks)
    model = {"128": cSHAKE128, "256": cSHAKE256}[name]
    for name_len, custom_len in product((0, 4, 31, 32), (0, 1, 31, 32, 125, 129, 157, 161, 8192)):
        function, custom = b"n" * name_len, Random(custom_len).randbytes(custom_len)
        arguments = f"lpqc_shake{name}", (out := buffer(40)), b"message", function, custom
        assert context.call("lpqc_hash_digest_custom", *arguments) == OK
        assert out == model._new(b"message", custom, function).read(40)


def test_two_hashes_interleave_with_a_kem():
    _, context = attached()
    random, states = Random(0), [opaque("hash_state") for _ in range(2)]
    models = [hashlib.shake_256(), cSHAKE128.new(custom=b"custom")]
    assert context.call("lpqc_hash_start", states[0], "lpqc_shake256") == OK
    assert context.call("lpqc_hash_start_custom", states[1], "lpqc_shake128", b"", b"custom") == OK
    lengths = (0, 1, 135, 32, 300, 7)
    for length in lengths:
        for state, model in zip(states, models, strict=True):
            model.update(part := random.randbytes(length))
            assert context.call("lpqc_hash_absorb", state, part) == OK
        assert kem_call(context, "encaps") == OK
    outputs = [b"", b""]
    for length in lengths:
        for i, state in enumerate(states):
            out = buffer(length)
            assert context.call("lpqc_hash_squeeze", state, out) == OK
            outputs[i] += out
    assert outputs == [models[0].digest(sum(lengths)), models[1].read(sum(lengths))]


def after(call):
    engine, context = attached(hooks=False)
    assert call(context) == OK
    return engine.state(), engine.controls.cycle


def assert_alike(first, second):
    (one, one_cycles), (other, other_cycles) = after(first), after(second)
    assert one_cycles == other_cycles
    assert differences(one, other) == set()


@pytest.mark.parametrize("name", kem_calls()[1])
def test_a_kem_call_leaves_nothing_and_takes_one_time(name):
    """The public key is the same, since the time of sampling its matrix depends on it."""
    assert_alike(lambda c: kem_call(c, name), lambda c: kem_call(c, name, message_seed=1))


@pytest.mark.parametrize("name", kem_calls()[1])
def test_a_kem_call_leaves_nothing_in_the_workspace(name):
    _, context = attached()
    assert kem_call(context, name) == OK
    assert not any(context._workspace)


def test_key_generation_leaves_no_random_bytes_in_the_workspace():
    _, context = attached()
    assert context.call("lpqc_kem_keygen", "lpqc_ml_kem_512", buffer(800), buffer(1632)) == OK
    assert not any(context._workspace)


def test_rejection_looks_like_acceptance():
    assert_alike(lambda c: kem_call(c, "decaps"), lambda c: kem_call(c, "rejection"))


def test_decapsulation_leaves_nothing_of_the_secret_vector():
    ct, dk = kem_calls()[1]["decaps"][2]
    other = kem_calls(seed=1)[1]["decaps"][2][1][:768] + dk[768:]

    def decaps(key):
        return lambda c: c.call("lpqc_kem_decaps", "lpqc_ml_kem_512", buffer(32), ct, key)

    assert_alike(decaps(dk), decaps(other))


def test_key_generation_leaves_nothing_of_its_seed():
    """Another seed is another matrix, so the times differ. The queue holds the same words."""
    states = [after(lambda c, s=seed: kem_call(c, "keygen", seed=s))[0] for seed in range(2)]
    timing = ("u_registers.counters_q", "wbm_dat_i")
    assert {name for name in differences(*states) if not name.endswith(timing)} == set()


def test_a_hash_leaves_nothing():
    def digest(fill):
        return lambda c: c.call("lpqc_hash_digest", "lpqc_shake256", buffer(51), fill * 201)

    assert_alike(digest(b"a"), digest(b"b"))


# The first runs programs, with hooks and without. The second has none, and queues instructions.
WAYS = {"programs": (DEFAULT, True), "no hooks": (DEFAULT, False), "queued": (SHAPES[1], True)}


@pytest.mark.parametrize("fault", ["error_at", "reset_at"])
@pytest.mark.parametrize(
    ("way", "name"),
    [("programs", "keygen"), *product(["no hooks"], ["encaps", "decaps"]), ("queued", "encaps")],
)
def test_a_fault_at_any_time_gives_an_error_and_no_output(way, name, fault):
    """A fault before the call has anything to lose, or after its last step, may pass unnoticed."""
    shape, hooks = WAYS[way]
    engine, context = attached(shape, hooks=hooks)
    start, failures = engine.controls.cycle, 0
    assert kem_call(context, name) == OK
    cycles = engine.controls.cycle - start
    for moment in (
        *range(1, 24),
        *Random(0).sample(range(cycles), 10),
        *range(cycles - 12, cycles),
    ):
        # The table has to be loaded again, as in the first call.
        engine.write(Register.TAG, 0)
        setattr(engine.controls, fault, engine.controls.cycle + moment)
        status = kem_call(context, name)
        setattr(engine.controls, fault, 0)
        assert status in (OK, ENGINE), f"cycle {moment}: {status_text(status)}"
        failures += status == ENGINE
        assert status == OK or holds_no_data(engine)
        assert kem_call(context, name) == OK, f"after a fault in cycle {moment}"
    assert failures >= 15


@pytest.mark.parametrize("hooks", [True, False])
def test_a_reset_in_any_cycle_of_a_digest_never_gives_a_wrong_one(hooks):
    engine, context = attached(hooks=hooks)
    seen = set()
    for moment in range(1, 140):
        engine.wait()
        engine.controls.reset_at = engine.controls.cycle + moment
        status = context.call("lpqc_hash_digest", "lpqc_sha3_256", out := buffer(32), b"abc")
        engine.controls.reset_at = 0
        seen.add((status, bytes(out)))
    assert seen == {(OK, hashlib.sha3_256(b"abc").digest()), (ENGINE, bytes(32))}


def test_a_reset_at_the_start_of_a_call_never_passes_for_a_loaded_table():
    engine, context = attached(SHAPES[1])
    for moment in range(1, 16):
        assert kem_call(context, "encaps") == OK
        engine.controls.reset_at = engine.controls.cycle + moment
        assert kem_call(context, "encaps") in (OK, ENGINE)


@pytest.mark.parametrize("hooks", [True, False])
def test_a_call_clears_what_another_driver_left(hooks):
    engine, context = attached(hooks=hooks)
    engine.write(Register.INSTRUCTION, 63)
    assert engine.wait()["error"]
    assert kem_call(context, "decaps") == OK


@pytest.mark.parametrize("shape", [DEFAULT, SHAPES[1]], ids=str)
def test_a_wait_hook_can_sleep_until_the_interrupt(shape):
    engine, context = attached(shape, interrupt=1)
    sleeps = []

    def sleep():
        start = engine.controls.cycle
        while not engine.controls.irq:
            engine.run(1)
            if engine.controls.cycle > start + 50_000:
                return 1
        sleeps.append(engine.controls.cycle - start)
        return 0

    context.wait = sleep
    assert kem_call(context, "encaps") == OK
    assert len(sleeps) < 5 and max(sleeps) > 1000
    engine.run(4)
    assert not engine.controls.irq


@pytest.mark.parametrize("name", ["keygen", "decaps"])
def test_a_wait_hook_can_end_a_hung_call(name):
    engine, context = attached()
    for moment in 1, 500, 1500:
        engine.controls.hang_at = engine.controls.cycle + moment
        context.wait = lambda: engine.controls.cycle > engine.controls.hang_at + 5000
        assert kem_call(context, name) == TIMEOUT
        assert engine.controls.cycle < engine.controls.hang_at + 20_000
        engine.controls.hang_at, context.wait = 0, lambda: 0
        assert kem_call(context, name) == OK


def test_a_wait_hook_cannot_call_on_its_own_context():
    _, context = attached()
    statuses = set()

    def wait():
        statuses.add(context.call("lpqc_hash_digest", "lpqc_sha3_256", buffer(32), b"abc"))
        return 0

    context.wait = wait
    assert kem_call(context, "keygen") == OK
    assert statuses == {STATE}


def test_a_hung_bus_times_out():
    engine, context = attached()
    engine.controls.hang_at = engine.controls.cycle + 2000
    assert kem_call(context, "encaps") == TIMEOUT
    engine.controls.hang_at = 0
    assert kem_call(context, "encaps") == OK


def test_a_bus_error_in_a_hash_gives_zeros_and_the_next_call_works():
    engine, context = attached()
    engine.controls.error_at = engine.controls.cycle + 300
    out = buffer(1000)
    assert context.call("lpqc_hash_digest", "lpqc_shake128", out, b"abc") == ENGINE
    assert out == bytes(1000)
    assert context.call("lpqc_hash_digest", "lpqc_shake128", out, b"abc") == OK
    assert (out, context.locks, context.unlocks) == (hashlib.shake_128(b"abc").digest(1000), 2, 2)


def test_an_engine_that_is_too_small_says_so_and_still_hashes():
    _, context = attached(SMALL)
    for name in kem_calls()[1]:
        assert kem_call(context, name) == CAPACITY
    assert context.call("lpqc_hash_digest", "lpqc_sha3_256", out := buffer(32), b"abc") == OK
    assert out == hashlib.sha3_256(b"abc").digest()
