"""Two-party key exchange, through the public C interface."""

import ctypes as c
from itertools import product
from random import Random

import pytest

from litepqc import _catalog
from litepqc._measure.cases import benchmark
from litepqc._measure.cases.akes import known_exchange
from litepqc_sim import _port
from litepqc_sim._native import Engine
from support.ake_api import ENTROPY_LEN, KEYS, LABELS, Ake, Session, converse, sessions
from support.library_api import CallError, Context, Kem, Status, function, opaque
from support.library_builds import BACKEND_ENGINE, BACKEND_SOFTWARE, SANITIZED, SOC_ENGINE
from support.manual import example_output
from support.scenarios import COMPARE_RESIDUE, FEWER_COMPILERS, ON_ENGINE, Scenario

NAMES = [algorithm.name for algorithm in _catalog.ALGORITHMS if algorithm.kind == "ake"]
FSXY, PEIKERT = "FSXY-ML-KEM-768", "Peikert-ML-KEM-768"
IMPLICIT = [FSXY, "1-ZZDSD-81", "2-ZZDSD-100"]
KINDS = [PEIKERT, *IMPLICIT]
ENTROPY = Random(0).randbytes(ENTROPY_LEN)


def named(name, offset=0):
    return Ake.registered(_catalog.find(name), offset)


def refused(status):
    return pytest.raises(CallError, match=f"^{status.name}$")


def unrelated(keys):
    """Fails for independent keys once in 2^49."""
    return 64 < (int.from_bytes(keys[0]) ^ int.from_bytes(keys[1])).bit_count() < 192


def changing(number, change):
    return lambda at, message: change(bytearray(message)) if at == number else message


def matches_the_model(name, index, backend):
    ake = named(name, offset=3 * index)
    assert function("active_backend")(ake.context) == backend
    known = known_exchange(benchmark(name), index)
    messages = [b"", *known.messages, b""]
    for role, (own, peer) in enumerate((known.parties, known.parties[::-1])):
        assert ake.keygen(own.keygen_random) == [own.public_key, own.secret_key]
        keys = (own.secret_key, own.public_key, peer.public_key)
        values = (*keys, own.identity, peer.identity, known.context)
        session = Session(ake, role, **dict(zip(KEYS + LABELS, values, strict=True)))
        for step, entropy in enumerate(own.draws):
            stage = role + 2 * step
            assert not session.is_done
            assert session.step(messages[stage], entropy) == messages[stage + 1]
            assert ake.context.entropy == b""
        assert session.finish() == known.key


@pytest.mark.parametrize(("name", "index"), list(product(NAMES, range(2))))
def test_every_byte_is_the_models(name, index):
    matches_the_model(name, index, BACKEND_SOFTWARE)


@pytest.mark.parametrize("name", [FSXY, PEIKERT, "1-ZZDSD-81"])
def test_every_byte_is_the_models_on_the_engine(name, monkeypatch):
    port = Engine().port()
    _port.connect(port)
    monkeypatch.setattr("support.library_api.library", _port.library)
    matches_the_model(name, 1, BACKEND_ENGINE)


@pytest.mark.parametrize("name", NAMES)
def test_the_parties_agree_on_a_fresh_key(name):
    ake = named(name)
    keys = [converse(sessions(ake, seed % 2), seed) for seed in range(6)]
    assert all(ours == theirs for ours, theirs in keys)
    assert len({ours for ours, _ in keys}) == len(keys)


KEMS = [a.symbol.removeprefix("lpqc_") for a in _catalog.ALGORITHMS if a.kind == "kem"]
SIGNATURES = ["ml_dsa_44", "ml_dsa_87", "qtesla_p_i", "qtesla_i", "qtesla_iii_pot", "bliss_i"]


@pytest.mark.parametrize("kem", KEMS)
def test_any_kem_serves_but_a_one_use_key_is_never_long_term(kem):
    info, standard = Kem(kem).info, Kem("ml_kem_768").info
    akes = [
        Ake(protocol="fsxy", ephemeral_kem=kem, static_kem="ml_kem_768"),
        Ake(protocol="peikert", ephemeral_kem=kem, sig="ml_dsa_87"),
    ]
    if benchmark(info.name.data.decode()).one_use:
        with refused(Status.ARGUMENT):
            Ake(protocol="fsxy", ephemeral_kem="ml_kem_768", static_kem=kem)
    else:
        akes.append(Ake(protocol="fsxy", ephemeral_kem="ml_kem_768", static_kem=kem))
    assert akes[0].info.security_bits == min(info.security_bits, standard.security_bits)
    for ake in akes:
        assert ake.info.tier == (not kem.startswith("ml_kem"))
        assert len(set(converse(sessions(ake, 1), 1))) == 1


@pytest.mark.parametrize("sig", SIGNATURES)
def test_any_signature_serves(sig):
    ake = Ake(protocol="peikert", ephemeral_kem="ml_kem_512", sig=sig)
    assert ake.info.tier == (not sig.startswith("ml_dsa"))
    assert len(set(converse(sessions(ake, 2), 2))) == 1


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"protocol": "fsxy", "ephemeral_kem": "ml_kem_512"},
        {"protocol": "fsxy", "ephemeral_kem": "ml_kem_512", "sig": "ml_dsa_44"},
        {"protocol": "peikert", "sig": "ml_dsa_44"},
        {"protocol": "zzdsd_81", "sig": "ml_dsa_44"},
    ],
)
def test_parts_must_suit_the_protocol(parts):
    with refused(Status.ARGUMENT):
        Ake(**parts)


def flips(ake):
    """For each message, a bit in its body's first byte, in its last, and in some between."""
    random = Random(3)
    for number, length in enumerate(ake.info.message_len[: ake.passes], 1):
        for at in (4, length - 33, length - 1, *random.sample(range(4, length), 5)):

            def flip(message, at=at):
                message[at] ^= 1 << random.randrange(8)
                return message

            yield changing(number, flip)


def test_peikert_refuses_an_altered_message():
    ake = named(PEIKERT)
    for carry in flips(ake):
        with pytest.raises(CallError, match=r"^(SIGNATURE|MESSAGE)$"):
            converse(sessions(ake, 3), 3, carry)


@pytest.mark.parametrize("name", IMPLICIT)
def test_an_altered_message_gives_the_others_unrelated_keys(name):
    ake, outcomes = named(name), []
    for carry in flips(ake):
        try:
            outcomes.append(unrelated(converse(sessions(ake, 3), 3, carry)))
        except CallError as error:  # a coefficient has left its range
            assert error.status == Status.MESSAGE
    assert all(outcomes) and len(outcomes) >= 6 * ake.passes


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("role", range(2))
@pytest.mark.parametrize(
    "wrong", ["identity", "peer_identity", "context", "peer", "secret", "split"]
)
def test_a_wrong_identity_is_refused_or_gives_unrelated_keys(name, role, wrong):
    ake = named(name)
    public_key, secret_key = ake.keygen(ENTROPY)
    change = {
        "peer": {"peer_public_key": public_key},
        "secret": {"secret_key": secret_key},  # an impostor, who claims the right public key
        "split": {("peer_identity", "identity")[role]: b"bobt", "context": b"est"},
    }.get(wrong, {wrong: b"eve"})
    parties = sessions(ake, 4, ({}, change) if role else (change, {}))
    if name == PEIKERT:
        with refused(Status.SIGNATURE):
            converse(parties, 4)
    else:
        assert unrelated(converse(parties, 4))


@pytest.mark.parametrize("number", [2, 3])
def test_peikert_refuses_a_replay(number):
    ake, recorded = named(PEIKERT), {}
    converse(sessions(ake, 5), 5, recorded.setdefault)
    with refused(Status.SIGNATURE):
        converse(sessions(ake, 5), 6, changing(number, lambda _: recorded[number]))


@pytest.mark.parametrize("name", KINDS)
def test_a_misfit_is_refused_and_loses_nothing(name):
    ake = named(name)
    parties, message = sessions(ake, 7), b""
    for stage in range(ake.passes + 1):
        party = parties[stage % 2]
        misfits = [(Status.STATE, b"" if stage else b"\1\1\1\0")]
        if stage:
            misfits += [(Status.LENGTH, m) for m in (message[:2], message[:-1], message + b"\0")]
            for at in range(4):
                misfits.append((Status.MESSAGE, message[:at] + b"\x09" + message[at + 1 :]))
        for status, misfit in misfits:
            with refused(status):
                party.step(misfit, ENTROPY)
        if stage < ake.passes:
            with refused(Status.LENGTH):
                party.step(message, ENTROPY, capacity=ake.info.message_len[stage] - 1)
        with refused(Status.STATE):
            party.finish()
        received, message = message, party.step(message, ENTROPY[stage:])
        for again in filter(None, (received, message)):
            with refused(Status.STATE if party.is_done else Status.MESSAGE):
                party.step(again, ENTROPY)
    with refused(Status.LENGTH):
        parties[0].finish(31)
    assert parties[0].finish() == parties[1].finish()
    for late in (parties[0].finish, lambda: parties[0].step(b"", ENTROPY)):
        with refused(Status.STATE):
            late()


@pytest.mark.parametrize("name", KINDS)
def test_wrong_lengths_are_refused_at_the_start(name):
    ake = named(name)
    info = ake.info
    lengths = dict(
        zip(KEYS, (info.secret_key_len, info.public_key_len, info.public_key_len), strict=True)
    )
    wrong = [(key, length + more) for key, length in lengths.items() for more in (-1, 1)]
    for field, length in [*wrong, ("memory", info.memory_len - 1), *((n, 65536) for n in LABELS)]:
        with refused(Status.LENGTH):
            Session(ake, 0, **{n: bytes(size) for n, size in (lengths | {field: length}).items()})
    with refused(Status.ARGUMENT):
        Session(ake, 2, **{n: bytes(size) for n, size in lengths.items()})
    with refused(Status.LENGTH):
        ake.context.call("ake_keygen", ake, info.public_key_len, info.secret_key_len + 1)


@pytest.mark.parametrize("name", KINDS)
def test_a_failure_wipes_the_session(name):
    ake = named(name)
    with refused(Status.RANDOM):
        ake.keygen(b"")
    initiator, responder = sessions(ake, 8)
    with refused(Status.RANDOM):
        responder.step(initiator.step(b"", ENTROPY), ENTROPY[:31])
    function("ake_wipe", None)(initiator)
    cramped, _ = sessions(ake, 8)
    ake.context = Context(256)
    with refused(Status.WORKSPACE):
        cramped.step(b"", ENTROPY)
    assert not any(initiator.state + responder.state + cramped.state)


@pytest.mark.parametrize("name", IMPLICIT)
def test_malformed_keys_and_messages_are_told_apart(name):
    ake = named(name)
    for status, change in (
        (Status.PUBLIC_KEY, {"peer_public_key": b"\xff" * ake.info.public_key_len}),
        (Status.SECRET_KEY, {"secret_key": b"\x7f" * ake.info.secret_key_len}),
    ):
        for changes in ((change, {}), ({}, change)):
            with refused(status):
                converse(sessions(ake, 9, changes), 9)
    with refused(Status.MESSAGE):
        converse(sessions(ake, 9), 9, changing(1, lambda m: m[:4] + b"\xff" * len(m[4:])))


def test_a_copy_of_a_session_cannot_use_its_secrets_again():
    initiator, responder = sessions(named(FSXY), 10)
    response = responder.step(initiator.step(b"", ENTROPY), ENTROPY[1:])
    original, initiator._as_parameter_ = initiator._as_parameter_, opaque("ake_session")
    c.memmove(initiator._as_parameter_, original, c.sizeof(original))
    with refused(Status.STATE):
        initiator.step(response, b"")
    function("ake_wipe", None)(initiator)
    initiator._as_parameter_ = original
    initiator.step(response, b"")
    assert initiator.finish() == responder.finish()


SCENARIO = Scenario("ake", steps=40)
test_no_branch_or_address_depends_on_a_secret = SCENARIO.constant_time_test(FEWER_COMPILERS)
test_no_secret_stays_in_the_stack_context_or_workspace = SCENARIO.residue_test(FEWER_COMPILERS)


@pytest.mark.slow
def test_no_secret_stays_on_the_stack_of_a_cpu_that_shares_zzdsd_with_the_engine():
    SCENARIO.passes(SOC_ENGINE, COMPARE_RESIDUE | ON_ENGINE, steps=9)


def test_sanitizers_find_nothing():
    SCENARIO.passes(SANITIZED, 1)


def test_the_example_in_the_manual_runs(tmp_path):
    assert example_output("ake.md", tmp_path) == "the keys agree\n"
