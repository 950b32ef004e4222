"""SETLA through the C API. No outside answers exist, so the reference is our own model."""

import ctypes as c
from functools import cache
from itertools import islice
from random import Random

import numpy as np
import pytest

from litepqc._base.errors import LitePQCError
from litepqc._device.device import Device
from litepqc._measure.cases import benchmark
from litepqc_models import setla_model
from litepqc_models.qtesla_model import pack
from litepqc_models.setla_model import OMEGA, B, N, Q
from litepqc_sim._headers import API
from support.library_api import Status, refusal
from support.library_builds import SANITIZED
from support.scenarios import FEWER_COMPILERS, Scenario
from support.signcryption_api import (
    ALICE,
    BOB,
    CAROL,
    MESSAGE,
    PUBLIC,
    RANDOM,
    SECRET,
    Signcryption,
)
from support.tampering import with_flipped_bit

AT_C, AT_HINT = 2049, 2081


@pytest.fixture(params=setla_model.FORMS)
def name(request):
    return request.param


@pytest.fixture
def scheme(name):
    return Signcryption(name)


@pytest.fixture(params=[False, True], ids=["software", "engine"])
def either(request, name):
    return Signcryption(name, engine=request.param, offset=1)


@cache
def known(form):
    return form.seal(ALICE[SECRET], BOB[PUBLIC], MESSAGE, RANDOM)[0]


def test_the_sizes_are_as_stated_and_the_workspace_constant_is_enough(scheme):
    info, overhead = scheme.info, {b"SETLA-KEX": 2145, b"SETLA-KEM": 2881}
    assert (info.public_key_len, info.secret_key_len, info.signature_len) == (6401, 801, 2113)
    assert (info.overhead_len, info.tier, info.security_bits) == (overhead[info.name.data], 1, 101)
    assert 0 <= API.LPQC_SETLA_WORKSPACE_LEN - scheme.workspace_len < 1024


def test_both_back_ends_match_the_model(either):
    expected = known(either.model)
    assert either.keygen(bytes(32)) == list(ALICE)
    assert either.seal() == expected.sealed
    assert either.open(expected.sealed) == [MESSAGE, expected.signature]
    either.verify(expected.signature)


@pytest.mark.parametrize("length", [0, 1, 167, 168, 169, 70_001])
def test_seeded_round_trips_match_the_model(scheme, length):
    draw = Random(length).randbytes
    seeds, message, entropy = [draw(32), draw(32)], draw(length), draw(32)
    sender, receiver = (tuple(scheme.keygen(seed)) for seed in seeds)
    assert [sender, receiver] == [setla_model.keygen(seed) for seed in seeds]
    sealed = scheme.seal(message, sender[SECRET], receiver[PUBLIC], entropy)
    assert sealed == scheme.model.seal(sender[SECRET], receiver[PUBLIC], message, entropy)[0].sealed
    opened, signature = scheme.open(sealed, receiver[SECRET], sender[PUBLIC])
    assert opened == message
    scheme.verify(signature, message, sender[PUBLIC], receiver[PUBLIC])


def test_the_engine_opens_an_empty_message():
    scheme = Signcryption("SETLA-KEX", engine=True)
    sealed = Signcryption("SETLA-KEX").seal(b"")
    assert scheme.open(sealed)[0] == b""


def test_a_flipped_bit_anywhere_is_refused(scheme):
    expected = known(scheme.model)
    for action, data in (scheme.open, expected.sealed), (scheme.verify, expected.signature):
        edges = [8 * at for at in (1, AT_C, AT_HINT, len(data) - len(MESSAGE), len(data))]
        bits = {0, *edges[:-1], *(edge - 1 for edge in edges), *range(0, 8 * len(data), 251)}
        assert {refusal(action, with_flipped_bit(data, bit)) for bit in bits} == {Status.SIGNATURE}


def test_a_hint_that_still_gives_the_key_is_refused_if_altered(either):
    """The lowest bit of r or x does not change K, so only their hash can refuse it."""
    sealed = known(either.model).sealed
    assert refusal(either.open, with_flipped_bit(sealed, 8 * AT_HINT)) == Status.SIGNATURE


def test_another_identity_message_or_form_is_refused(scheme):
    sealed, signature = known(scheme.model)[2:]
    other = Signcryption(
        next(name for name in setla_model.FORMS if setla_model.FORMS[name] != scheme.model)
    )
    refusals = {
        refusal(scheme.open, sealed, sk=CAROL[SECRET]),
        refusal(scheme.open, sealed, pk=CAROL[PUBLIC]),
        refusal(scheme.open, sealed, ALICE[SECRET], BOB[PUBLIC]),
        refusal(scheme.open, sealed, sk=BOB[SECRET][:-32] + CAROL[SECRET][-32:]),
        refusal(scheme.open, sealed[:-1]),
        refusal(scheme.open, sealed + b"\0"),
        refusal(scheme.verify, signature, MESSAGE + b"\0"),
        refusal(scheme.verify, signature, sender=CAROL[PUBLIC]),
        refusal(scheme.verify, signature, receiver=CAROL[PUBLIC]),
        refusal(other.verify, signature),
    }
    assert refusals == {Status.SIGNATURE}


def attempts_of(form, sk=ALICE[SECRET], pk=BOB[PUBLIC], nudge=0):
    return form.attempts(sk, pk, MESSAGE, RANDOM, nudge)


def test_z_is_accepted_just_inside_its_bound_and_refused_just_outside():
    """A key that is all but zero keeps the high bits right, so only the bound can refuse it."""
    secrets = np.zeros((3, N), np.int64)
    secrets[2, 0] = 1  # A blank public key is refused.
    scheme, (pk, sk) = Signcryption("SETLA-KEX"), setla_model.keys(secrets)
    wanted = {sign * size for sign in (1, -1) for size in (B - OMEGA - 1, B - OMEGA)}
    for attempt in attempts_of(scheme.model, sk):
        extreme = attempt.z[abs(attempt.z).argmax()]
        if extreme in wanted:
            wanted.remove(extreme)
            if attempt.z_passes:
                assert scheme.open(attempt.sealed, pk=pk) == [MESSAGE, attempt.signature]
            else:
                assert refusal(scheme.open, attempt.sealed, pk=pk) == Status.SIGNATURE
                assert refusal(scheme.verify, attempt.signature, sender=pk) == Status.SIGNATURE
        if not wanted:
            break


@pytest.mark.parametrize("sign", [1, -1])
def test_the_key_gets_across_up_to_the_tolerance(scheme, sign):
    """A zero receiver's value is 0, so y' and the nudge are all of the difference."""
    pk, sk = setla_model.keys(np.zeros((3, N), np.int64))
    errors = slice(1 + N // 4, 1 + 3 * N // 4)  # Opening needs only s, but refuses a blank key.
    sk = sk[: errors.start] + BOB[SECRET][errors] + sk[errors.stop :]
    inside, outside = (3 * Q // 16, 5 * Q // 16) if scheme.model.hint_bits == 2 else (Q // 4,) * 2

    def sealed(nudge):
        attempts = attempts_of(scheme.model, pk=pk, nudge=sign * nudge)
        return next(one.sealed for one in attempts if one.z_passes and one.w_passes)

    assert scheme.open(sealed(inside - B - 2), sk)[0] == MESSAGE
    assert refusal(scheme.open, sealed(outside + B + 2), sk) == Status.SIGNATURE


def test_attempts_and_z_are_distributed_as_the_parameters_say():
    runs, attempts, z = 200, 0, []
    with Device("host") as device:
        for i in range(runs):
            inputs = ALICE[SECRET], BOB[PUBLIC], b"%d" % i
            sealed, taken = device.call("SETLA-KEX", "signcrypt", inputs, random=RANDOM).outputs
            attempts += int.from_bytes(taken, "little")
            z += [np.frombuffer(sealed[1:AT_C], "<i2")]
    assert attempts / runs == pytest.approx(setla_model.EXPECTED_ATTEMPTS, rel=3 / runs**0.5)
    assert (np.min(z), np.max(z)) == (OMEGA + 1 - B, B - OMEGA - 1)
    assert np.histogram(z, 4)[0] == pytest.approx([runs * N / 4] * 4, rel=0.02)


def test_malformed_keys_are_refused(either):
    sealed, signature = known(either.model)[2:]
    for at in 0, 2 * N - 1:
        pk = b"\1" + pack(Q * np.eye(1, 2 * N, at, np.int64), 25)
        assert refusal(either.seal, pk=pk) == Status.PUBLIC_KEY
        assert refusal(either.open, sealed, pk=pk) == Status.PUBLIC_KEY
        assert refusal(either.verify, signature, sender=pk) == Status.PUBLIC_KEY
    for at in 0, 3 * N - 1:
        sk = b"\1" + pack(1 - 3 * np.eye(1, 3 * N, at, np.int64), 2) + ALICE[SECRET][-32:]
        assert refusal(either.seal, sk=sk) == refusal(either.open, sealed, sk) == Status.SECRET_KEY


def test_keys_of_another_version_are_refused(scheme):
    (sealed, signature), (pk, sk) = known(scheme.model)[2:], (b"\2" + key[1:] for key in BOB)
    assert refusal(scheme.seal, sk=sk) == refusal(scheme.open, sealed, sk) == Status.SECRET_KEY
    assert refusal(scheme.seal, pk=pk) == refusal(scheme.open, sealed, pk=pk) == Status.PUBLIC_KEY
    assert refusal(scheme.verify, signature, receiver=pk) == Status.PUBLIC_KEY


def test_every_wrong_length_and_null_pointer_is_refused(scheme):
    (sealed, signature), info = known(scheme.model)[2:], scheme.info
    calls = {
        "keygen": [info.public_key_len, info.secret_key_len],
        "seal": [len(sealed), MESSAGE, ALICE[SECRET], BOB[PUBLIC]],
        "open": [len(MESSAGE), len(signature), sealed, BOB[SECRET], ALICE[PUBLIC]],
        "verify": [signature, MESSAGE, ALICE[PUBLIC], BOB[PUBLIC]],
    }
    for operation, arguments in calls.items():
        for at, item in enumerate(arguments):
            is_output = isinstance(item, int)
            shorter, longer = (item - 1, item + 1) if is_output else (item[:-1], item + b"\0")
            null = [None, c.c_size_t(item if is_output else len(item))]
            wrong = Status.SIGNATURE if (operation, at) == ("verify", 1) else Status.LENGTH
            for given, status in ([shorter], wrong), ([longer], wrong), (null, Status.ARGUMENT):
                changed = [*arguments[:at], *given, *arguments[at + 1 :]]
                assert refusal(scheme.call, operation, *changed, entropy=RANDOM) == status


def test_too_little_randomness_or_workspace_is_an_error(name, scheme):
    assert refusal(scheme.keygen, b"") == refusal(scheme.seal, entropy=b"") == Status.RANDOM
    cramped = Signcryption(name, workspace_len=scheme.workspace_len - 16)
    assert refusal(cramped.seal) == Status.WORKSPACE


@pytest.mark.parametrize("fault", ["error_at", "reset_at"])
def test_an_engine_fault_ends_a_call_with_zeros(fault):
    scheme = Signcryption("SETLA-KEM", engine=True)
    for action in scheme.seal, lambda: scheme.open(known(scheme.model).sealed):
        controls = scheme.context.engine.controls
        setattr(controls, fault, controls.cycle + 15_000)
        assert refusal(action) == Status.ENGINE


@pytest.mark.parametrize("target", ["host", pytest.param("soc", marks=pytest.mark.slow)])
def test_the_service_answers_the_benchmarks_cases_and_extracts(name, target):
    algorithm, expected = benchmark(name), known(setla_model.FORMS[name])
    with Device(target) as device:
        for operation in algorithm.operations:
            for case in islice(algorithm.cases(operation, {}), 2):
                reply = device.call(name, operation, case.inputs, random=case.random)
                assert reply.outputs == case.expected
        keys = BOB[SECRET], ALICE[PUBLIC]
        reply = device.call(name, "extract", [*keys, expected.sealed])
        assert reply.outputs == (MESSAGE, expected.signature)
        claim = ALICE[PUBLIC], BOB[PUBLIC], expected.signature
        device.call(name, "verify", [*claim, MESSAGE])
        with pytest.raises(LitePQCError, match="not valid"):
            device.call(name, "verify", [*claim, b""])
        with pytest.raises(LitePQCError, match="too short"):
            device.call(name, "unsigncrypt", [*keys, b"short"])


SCENARIO = Scenario("setla", steps=12)
test_no_branch_or_address_depends_on_a_secret = SCENARIO.constant_time_test(FEWER_COMPILERS)
test_no_secret_stays_in_the_stack_context_or_workspace = SCENARIO.residue_test(FEWER_COMPILERS)


def test_sanitizers_find_nothing():
    SCENARIO.passes(SANITIZED, 1)
