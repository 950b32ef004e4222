"""Masked keys: their signatures, their stored form, and what they refuse."""

import ctypes as c

import pytest
from cryptography.hazmat.primitives.asymmetric import mldsa

from litepqc._catalog.engines import Shape
from litepqc._catalog.masked import MASKED, MOST_ORDER
from litepqc._measure.cases import benchmark
from litepqc_models import masked_model
from support.library_api import Status, descriptor, function, refusal
from support.library_builds import SANITIZED
from support.manual import example_output
from support.masked_api import (
    MaskedKey,
    assert_holds,
    assert_renewed,
    damaged_copies,
    entropy,
    key_pair,
    layout,
)
from support.scenarios import FEWER_COMPILERS, Scenario
from support.sig_api import options
from support.tampering import patched

ML_DSA, QTESLA = "ML-DSA-44", "qTESLA-I-pot"
slow = pytest.mark.slow


def every_set(quick, names=MASKED):
    return [
        pytest.param(name, order, marks=() if quick(name, order) else slow)
        for name in names
        for order in range(1, MOST_ORDER + 1)
    ]


def assert_signs_as_the_model(key, public_key, secret_key):
    hedges, random = layout(key, secret_key).hedges, entropy(1)[: 32 * (key.order + 1)]
    signature = key.sign(b"message", random)
    assert key.context.entropy == b""
    assert (
        signature
        == masked_model.sign(benchmark(key.name).model, secret_key, hedges, b"message", random)[0]
    )
    key.sig.verify(signature, b"message", public_key)
    assert_holds(key, secret_key)
    return signature


@pytest.mark.parametrize(
    ("name", "order"), every_set(lambda name, order: order in (1, 7) or name in (ML_DSA, QTESLA))
)
def test_every_verifier_accepts_the_signatures(name, order):
    public_key, secret_key = key_pair(name)
    key = MaskedKey(name, order, offset=order % 4).take()
    signature = assert_signs_as_the_model(key, public_key, secret_key)
    if name.startswith("ML-DSA"):
        assert benchmark(name).model.reference.verify(public_key, b"message", signature)
        theirs = getattr(mldsa, f"MLDSA{name[-2:]}PublicKey").from_public_bytes(public_key)
        theirs.verify(key.sign(b"again", context=b"why"), b"again", b"why")


@pytest.mark.parametrize(
    ("name", "order"),
    every_set(lambda name, order: order == 1 or order == 2 + 5 * (name != QTESLA), MASKED[3:]),
)
def test_masked_key_generation_matches_the_model(name, order):
    key, random = MaskedKey(name, order), entropy(order)[: 32 * (order + 1)]
    public_key, secret_key = masked_model.keygen(benchmark(name).model, random)
    assert key.keygen(random) == public_key == key.sig.check(secret_key)
    assert_signs_as_the_model(key, public_key, secret_key)


@pytest.mark.parametrize(
    ("name", "order"),
    every_set(lambda name, order: order <= 3 or (name, order) == (ML_DSA, 7), MASKED[:3]),
)
def test_ml_dsas_keys_and_exact_signatures_are_dilithium_pys(name, order):
    model, key = benchmark(name).model, MaskedKey(name, order, offset=order % 4)
    length = 32 * (order + 1)
    random = entropy((name, order))[: 2 * length]
    drawn = masked_model.joined(random[:length])
    public_key, secret_key = model.keygen(drawn)
    assert key.keygen_from_seed(drawn, random[length:]) == public_key
    assert_holds(key, secret_key)
    assert key.keygen(random) == public_key and key.context.entropy == b""
    assert_holds(key, secret_key)

    hedged = key.sign(b"message", random, exact=True, context=b"why")
    assert hedged == model.sign(secret_key, b"message", drawn, b"why")[0]
    assert key.context.entropy == b""
    deterministic = key.sign(b"message", random[:length], deterministic=True)
    assert deterministic == model.sign(secret_key, b"message", bytes(32))[0]
    assert_holds(key, secret_key)


def test_qtesla_refuses_what_needs_the_standards_derivations():
    key = MaskedKey(QTESLA, 1).take()
    stored = key.stored
    assert refusal(key.sign, b"", deterministic=True) == Status.ARGUMENT
    assert refusal(key.sign, b"", exact=True) == Status.ARGUMENT
    assert refusal(key.keygen_from_seed, entropy(0)[:32]) == Status.ARGUMENT
    assert key.stored == stored


def test_a_digest_or_mu_may_stand_for_the_message():
    key, (public_key, _) = MaskedKey(ML_DSA, 1).take(), key_pair(ML_DSA)
    key.sig.verify(key.sign(bytes(32), form=1), bytes(32), public_key, form=1)
    mu = key.sig.mu(public_key, 0, [b"in ", b"pieces"], b"why")
    key.sig.verify(key.sign(mu, form=64), b"in pieces", public_key, context=b"why")


@pytest.mark.parametrize("name", [ML_DSA, QTESLA])
def test_signing_renews_every_share_even_if_the_random_source_is_stuck(name):
    key = MaskedKey(name, 2).take(random=bytes(96))
    before = layout(key)
    first = key.sign(b"message", bytes(96))
    assert_renewed(before, layout(key))
    assert key.sign(b"message", bytes(96)) != first


def test_a_key_that_was_not_saved_again_still_takes_another_y_for_another_message():
    key, model = MaskedKey(QTESLA, 1).take(), benchmark(QTESLA).model
    stored, responses = key.stored, []
    for message in range(12):
        key.stored = stored
        signature = key.sign(bytes([message]), bytes(64))
        responses.append(masked_model.unpack_signed(signature[:-32], model.beta + 1))
    distances = [abs(a - b).max() for i, a in enumerate(responses) for b in responses[:i]]
    assert min(distances) > 2 * model.s_bound


@pytest.mark.parametrize("name", MASKED)
def test_a_key_in_the_documented_format_signs(name):
    key, (public_key, secret_key) = MaskedKey(name, 1), key_pair(name)
    key.stored = benchmark(name, {"order": 1}).stored_key(secret_key, entropy(0)[:64])
    key.sig.verify(key.sign(b""), b"", public_key)


def assert_refused(key, stored):
    key.stored = stored
    assert refusal(key.sign, b"") == Status.SECRET_KEY
    assert key.stored == stored


@pytest.mark.parametrize("name", [ML_DSA, QTESLA])
def test_damage_anywhere_is_refused(name):
    key = MaskedKey(name, 1).take()
    for stored in list(damaged_copies(key)):
        assert_refused(key, stored)
    assert_refused(key, MaskedKey(MASKED[MASKED.index(name) + 1], 1).take().stored)


def test_a_write_that_stopped_half_way_is_valid_between_records_and_refused_within_one():
    key = MaskedKey(QTESLA, 1).take()
    old = key.stored
    key.sign(b"")
    new, (whole, shares) = key.stored, layout(key).records[1]
    key.stored = new[: whole.stop] + old[whole.stop :]
    key.sig.verify(key.sign(b""), b"", key_pair(QTESLA)[0])
    assert_refused(key, new[: shares[1].start] + old[shares[1].start :])

    mixed, checksum = bytearray(new), slice(whole.start + 16, whole.start + 24)
    mixed[shares[1]], mixed[checksum] = old[shares[1]], old[checksum]
    assert_refused(key, bytes(mixed))
    other = MaskedKey(QTESLA, 1).take(key_pair(QTESLA, 1)[1]).stored
    assert_refused(key, new[: whole.stop] + other[whole.stop :])


def test_a_call_that_is_refused_leaves_the_key_alone():
    key = MaskedKey(ML_DSA, 1).take()
    stored, secret_key = key.stored, key_pair(ML_DSA)[1]
    assert refusal(key.sign, b"", context=bytes(256)) == Status.LENGTH
    assert refusal(key.call, "sign", 2419, b"", options(), random=None) == Status.LENGTH
    assert refusal(key.sign, b"", bytes(63)) == Status.RANDOM
    assert refusal(key.sign, b"", bytes(63), deterministic=True) == Status.RANDOM
    assert refusal(key.sign, b"", bytes(127), exact=True) == Status.RANDOM
    assert refusal(key.keygen_from_seed, entropy(0)[:31]) == Status.LENGTH
    assert refusal(key.take, secret_key[:-1]) == Status.LENGTH
    for key.order, status in (0, "ARGUMENT"), (MOST_ORDER + 1, "ARGUMENT"), (2, "LENGTH"):
        assert refusal(key.take).name == status
    assert key.stored == stored
    key.scheme = None
    assert refusal(key.sign, b"") == refusal(key.take) == Status.ARGUMENT


@pytest.mark.parametrize("name", [ML_DSA, QTESLA])
def test_there_is_no_key_without_randomness_or_from_a_bad_one(name):
    key = MaskedKey(name, 1, has_random=False)
    assert refusal(key.take) == Status.RANDOM and key.stored == bytes(key.length)
    key = MaskedKey(name, 1)
    secret_key = key_pair(name)[1]
    assert refusal(key.take, patched(secret_key, 200, 40 * b"\x7f")) == Status.SECRET_KEY
    assert key.stored == bytes(key.length)
    assert refusal(key.keygen, bytes(63 if name == QTESLA else 127)) == Status.RANDOM
    if name == ML_DSA:
        assert refusal(key.keygen_from_seed, bytes(32)) == Status.SECRET_KEY


def test_a_smaller_workspace_gives_the_same_signature_until_it_is_refused():
    full = MaskedKey(ML_DSA, 1).take()
    stored, expected = full.stored, full.sign(b"")
    for polynomials_less in 1, 16, 17:
        key = MaskedKey(ML_DSA, 1, workspace_len=full.workspace_len - 1024 * polynomials_less)
        key.stored = stored
        if polynomials_less <= 16:
            assert key.sign(b"") == expected and key.stored == full.stored
        else:
            assert refusal(key.sign, b"") == refusal(key.take) == Status.WORKSPACE
            assert key.stored == stored


def test_only_orders_from_1_to_the_greatest_have_sizes():
    for name in "masked_key_len", "masked_workspace_len":
        length = function(name, c.c_size_t)
        allowed = [order for order in range(99) if length(descriptor("masked_ml_dsa_87"), order)]
        assert allowed == list(range(1, MOST_ORDER + 1)) and length(None, 1) == 0


@pytest.mark.parametrize(
    ("name", "order", "shape"),
    [
        (ML_DSA, 1, Shape()),
        (QTESLA, 2, Shape()),
        pytest.param("ML-DSA-87", 7, Shape(), marks=slow),
        pytest.param("qTESLA-III-pot", 7, Shape(), marks=slow),
        pytest.param("ML-DSA-65", 2, Shape(2, 24, 8192, 1024), marks=slow),
    ],
)
def test_the_engine_gives_the_same_keys_and_signatures(name, order, shape):
    keys = MaskedKey(name, order).take(), MaskedKey(name, order, 1, shape).take()
    software, engine = ((key.sign(b"", entropy(0)), key.stored) for key in keys)
    assert engine == software


def test_the_engine_gives_the_same_key_of_ml_dsa_and_deterministic_signature():
    keys = MaskedKey(ML_DSA, 1), MaskedKey(ML_DSA, 1, 1, Shape())
    software, engine = (
        (key.keygen_from_seed(entropy(1)[:32]), key.sign(b"", deterministic=True), key.stored)
        for key in keys
    )
    assert engine == software


@slow
def test_the_engine_generates_the_same_key():
    software, engine = MaskedKey(QTESLA, 1), MaskedKey(QTESLA, 1, shape=Shape())
    assert (engine.keygen(), engine.stored) == (software.keygen(), software.stored)


@pytest.mark.parametrize("fault", ["error_at", pytest.param("reset_at", marks=slow)])
@pytest.mark.parametrize("refreshing", [False, True])
def test_the_key_outlives_a_fault_of_the_engine(fault, refreshing):
    key, software = MaskedKey(QTESLA, 1, shape=Shape()), MaskedKey(QTESLA, 1).take()
    key.stored = before = software.stored
    controls = key.context.engine.controls

    def wait():
        is_time = key.stored != before if refreshing else controls.cycle > 30_000
        if is_time and not getattr(controls, fault):
            setattr(controls, fault, controls.cycle + 100)
        return 0

    key.context._context.wait = wait
    assert refusal(key.sign, b"") == Status.ENGINE
    software.sign(b"")
    assert (key.stored != before) == refreshing and key.stored != software.stored
    software.stored = key.stored
    software.sig.verify(software.sign(b""), b"", key_pair(QTESLA)[0])


SCENARIO = Scenario("masked", steps=13)
test_no_branch_or_address_depends_on_a_share_or_a_mask = SCENARIO.constant_time_test(
    FEWER_COMPILERS
)
test_no_share_stays_in_the_stack_context_or_workspace = SCENARIO.residue_test(FEWER_COMPILERS)


def test_sanitizers_find_nothing():
    SCENARIO.passes(SANITIZED, 1)


def test_the_example_in_the_manual_runs(tmp_path):
    assert example_output("masking.md", tmp_path) == "the signature is valid\n"
