"""Members over the link: mixed targets, the errors that a caller sees, and `bench`."""

import json
import random
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from litepqc import LitePQCError
from litepqc._api.member import (
    HELD_PER_PEER,
    Cause,
    Header,
    Member,
    MessageRefused,
    NotYet,
    Peer,
    Phase,
    exchange,
)
from litepqc._base import device_secrets
from litepqc._build import images, programs
from litepqc._catalog.groups import VARIANTS, Suite
from litepqc._device.device import Device
from litepqc._measure.cases.groups import Keys
from litepqc_models.group_model import Run
from support.sealed_api import modelled

NAMES = ("ada", "bo", "cy", "di")
KEM = Suite()


@cache
def keys_of(signature):
    with Device("host") as device:
        return Keys(device, signature, len(NAMES))


def start(members, places=None, **agreed):
    """Starts each member as the peer in that place, and returns their first messages."""
    keys = keys_of(members[0].suite.signature)
    places = places or range(len(members))
    roster = [Peer(NAMES[place], keys.public[place]) for place in places]
    return [
        message
        for index, (member, place) in enumerate(zip(members, places, strict=True))
        for message in member.start(roster, index, keys.secret[place], **agreed)
    ]


@contextmanager
def group(suite=KEM, targets=("host",) * 3):
    with ExitStack() as stack:
        yield [stack.enter_context(Member(suite, target)) for target in targets]


def shared_key(members):
    assert members[0].key and {member.key for member in members} == {members[0].key}
    return members[0].key


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("suite", "targets"),
    [
        (KEM, ("host", "soc", "host")),
        (Suite("GAKE-Apon", "unauthenticated"), ("host", "soc")),
        slow(Suite("GAKE-Choi"), ("soc", "host", "soc-sw")),
        slow(Suite("GAKE-Apon", "thesis"), ("soc", "soc-sw", "soc")),
        slow(Suite("GKE-Ding"), ("soc", "soc-sw", "host")),
        slow(KEM, ("soc", "soc-sw")),
    ],
    ids=lambda value: value.symbol if isinstance(value, Suite) else "+".join(value),
)
def test_mixed_targets_match_the_model_byte_for_byte(suite, targets):
    with Device("host") as device, group(suite, targets) as members:
        keys = Keys(device, suite.signature, len(targets))
        roster = [Peer(name, key) for name, key in zip(NAMES, keys.public, strict=False)]
        run = Run(suite, keys.public, b"mixed")
        for index, member in enumerate(members):
            for given, due in run.steps(index):
                drawn = b"".join(sent.random for sent in due)
                if given is None:
                    messages = member.start(roster, index, keys.secret[index], random=drawn)
                else:
                    messages = member.feed(run.message(given, keys.sign), random=drawn)
                assert messages == [run.message(sent, keys.sign_independently) for sent in due]
            assert member.costs.cycles > 0
        assert shared_key(members) == run.keys[0]


def test_joining_and_leaving_give_new_keys_and_old_messages_are_named():
    with group(targets=["host"] * 4) as members:
        keys, old = [], []
        for epoch, places in enumerate([(0, 1, 2), (0, 1, 2, 3), (0, 2), (0, 2)]):
            present = [members[place] for place in places]
            first = start(present, places, epoch=epoch)
            for message in old[1:2]:
                with pytest.raises(MessageRefused, match="is of another epoch"):
                    present[0].feed(message)
            exchange(present, first)
            keys.append(shared_key(present))
            old = first
        assert len(set(keys)) == 4


@pytest.mark.parametrize(
    ("suite", "targets"),
    [
        (Suite(order=1), ("host", "host")),
        (Suite("GAKE-Choi", signature="qTESLA-I-pot", order=2), ("host", "host")),
        (Suite(signature="qTESLA-p-III"), ("host", "host")),
        slow(Suite("GAKE-Apon", signature="ML-DSA-87", order=7), ("host", "host")),
        slow(Suite(order=1), ("host", "soc")),
    ],
    ids=repr,
)
def test_a_group_agrees_with_other_signatures_and_masked_keys(suite, targets):
    with group(suite, targets) as members:
        exchange(members, start(members))
        shared_key(members)


@pytest.mark.parametrize(
    "suite",
    [
        Suite(sealed=True),
        slow(Suite(signature="ML-DSA-65", order=1, sealed=True)),
        slow(Suite("GAKE-Apon", "thesis", sealed=True)),
    ],
    ids=repr,
)
def test_a_sealed_member_agrees_with_a_plain_one_but_only_on_its_own_device(suite):
    secret = device_secrets.read(device_secrets.kept("simulator"))
    public_key, _, key = modelled(suite.signature, secret=secret)
    keys = keys_of(suite.signature)
    roster = [Peer("ada", public_key), Peer("bo", keys.public[1])]
    with Member(suite, "soc") as ada, Member(replace(suite, sealed=False, order=0)) as bo:
        foreign = modelled(suite.signature)[2]
        for other, text in (foreign, "not sealed by this device"), (key[:-1], "is damaged"):
            with pytest.raises(LitePQCError, match=text):
                exchange(
                    [ada, bo], ada.start(roster, 0, other) + bo.start(roster, 1, keys.secret[1])
                )
        first = ada.start(roster, 0, key) + bo.start(roster, 1, keys.secret[1])
        with pytest.raises(LitePQCError, match="not sealed by this device"):
            ada.sign_mu(foreign, bytes(64))
        exchange([ada, bo], first)
        shared_key([ada, bo])


@pytest.mark.slow
def test_the_largest_sealed_member_of_gake_kem_fits_the_protected_board():
    suite = Suite(signature="ML-DSA-87", order=1, sealed=True)
    assert programs.ram_needed(images.image(suite.family_on("soc"), "soc")) <= 148 * 1024


def test_the_largest_ring_fits_a_device():
    roster = [Peer(str(i), 1312 * bytes([i])) for i in range(256)]
    with Member(KEM) as member:
        member.start(roster, 255, keys_of(KEM.signature).secret[0], context=bytes(1024))
        assert member.progress().awaited == tuple(range(255))
        with pytest.raises(LitePQCError, match="serves 2 to 256 members, not 257"):
            member.start([*roster, Peer("one more")], 0)


@pytest.mark.parametrize(
    "suite",
    [
        Suite(name, variant) if name == "GAKE-Apon" else slow(Suite(name, variant))
        for name in VARIANTS
        for variant in (None, *VARIANTS[name])
    ],
    ids=lambda suite: suite.symbol,
)
def test_each_image_fits_the_soc_and_holds_the_largest_group(suite):
    assert images.image(suite.family, "soc").stat().st_size
    roster = [Peer(str(i), 1312 * bytes([i])) for i in range(suite.max_members)]
    with Member(suite) as member:
        assert member.start(roster, 0, keys_of(suite.signature).secret[0])
        outputs = member._link.call(suite.protocol, "describe").outputs
    described = dict(zip(outputs[::2], outputs[1::2], strict=True))
    assert int.from_bytes(described[b"longest_message_bytes"], "little") == suite.longest_message


@pytest.mark.parametrize(
    ("suite", "text"),
    [
        (Suite(signature="qTESLA-p-III"), "GAKE-KEM with qTESLA-p-III"),
        (Suite("GAKE-Apon", None, "ML-DSA-87", 7), "GAKE-Apon with ML-DSA-87 masked at order 7"),
    ],
    ids=["large", "masked"],
)
def test_a_choice_that_the_soc_cannot_hold_is_named(suite, text):
    with pytest.raises(LitePQCError, match=f"^{text} does not fit the memory of soc; it runs on"):
        Member(suite, "soc")


def test_errors_name_the_cause_and_the_member():
    with group() as members:
        ada, bo, cy = members
        nonces = start(members)
        bo.feed(nonces[0])
        cy.feed(nonces[0])
        offer = cy.feed(nonces[1])[0]
        with pytest.raises(NotYet, match="not yet"):
            ada.feed(offer)
        ada.feed(nonces[2])
        assert str(ada.timed_out()) == "timed out in round 0: nothing came from bo"
        ada.feed(nonces[1])
        stranger = offer[:4] + b"\x07" + offer[5:]
        for message, cause, text in [
            (b"", Cause.MALFORMED, "^the message is truncated"),
            (offer + bytes(100_000), Cause.MALFORMED, "^message from cy: .* malformed"),
            (nonces[0], Cause.REFLECTED, "^message from ada: .* reflected"),
            (stranger, Cause.UNKNOWN_SENDER, "^message from member 7: .* not in the roster"),
            (offer[:99] + bytes(32) + offer[131:], Cause.SIGNATURE, "^message from cy: .* forged"),
        ]:
            with pytest.raises(MessageRefused, match=text) as refusal:
                ada.feed(message)
            assert (refusal.value.cause, refusal.value.fatal) == (cause, False)
            assert ada.deliver(message) == []
            assert [dropped.cause for dropped in ada.refusals] == [cause]
        assert str(ada.timed_out()) == "timed out in round 1: nothing came from cy"
        assert ada.feed(offer)


def test_deliver_holds_early_messages_and_raises_when_the_run_ends():
    with group(Suite("GAKE-Choi", "unauthenticated")) as members:
        shuffle = random.Random(2)

        def addressed(messages):
            return [(m, members[i]) for m in messages for i in range(3) if Header.of(m).is_for(i)]

        pending = addressed(start(members))
        while pending:
            message, member = pending.pop(shuffle.choice([-1, -1, 0]))
            pending += addressed(member.deliver(message))
        shared_key(members)

        first, nonces = members[0], start(members, epoch=1)
        members[1].feed(nonces[0])
        early = members[1].feed(nonces[2])[0]
        for byte in range(3 * HELD_PER_PEER):
            first.deliver(early[:-8] + b"\xff" * 7 + bytes([0xFF - byte]))
        assert len(first._held) == HELD_PER_PEER
        first.deliver(nonces[1])
        with pytest.raises(MessageRefused, match=r"from bo: .* out of range") as refusal:
            first.deliver(nonces[2])
        assert refusal.value.fatal and first.progress().phase == Phase.FAILED


def test_deliver_holds_all_that_an_honest_peer_can_send_ahead():
    """In Ding's ring, member 0 gets as far as its confirmation while 1 lacks its first value."""
    suite = Suite("GKE-Ding", "thesis")
    roster = [Peer(str(index)) for index in range(suite.max_members)]
    with group(suite, ["host"] * len(roster)) as members:
        queue = [sent for i, member in enumerate(members) for sent in member.start(roster, i)]
        for message in queue:
            header = Header.of(message)
            if (header.sender, header.round) == (0, 1):
                late = message
                continue
            for index in filter(header.is_for, range(len(roster))):
                queue += members[index].deliver(message)
        held = [Header.of(message).sender for message in members[1]._held]
        exchange(members, [late])
        shared_key(members)
        assert held.count(0) == HELD_PER_PEER


def test_bad_choices_are_refused():
    for choice, text in [
        ({"protocol": "GAKE"}, "is not one of GAKE-KEM"),
        ({"variant": "thesis"}, "has no variant 'thesis'"),
        ({"protocol": "GKE-Ding", "order": 1}, "no key to mask"),
        ({"signature": "ML-KEM-768"}, "not a signature"),
        ({"signature": "qTESLA-p-I", "order": 1}, "cannot be masked"),
    ]:
        with pytest.raises(LitePQCError, match=text):
            Member(Suite(**choice))
    keys = keys_of(KEM.signature)
    roster = [Peer(name, key) for name, key in zip(NAMES, keys.public, strict=True)]
    with Member(KEM) as member:
        for arguments, text in [
            (([*roster, roster[0]], 0, keys.secret[0]), "ada and ada have the same public key"),
            (([*roster, Peer("eve", b"x")], 0, keys.secret[0]), "key of eve is not for ML-DSA-44"),
            ((roster, 0, bytes(32)), "secret key has the wrong length"),
            ((roster, 4, keys.secret[0]), "not allowed"),
        ]:
            with pytest.raises(LitePQCError, match=text):
                member.start(*arguments)


def bench(*arguments):
    command = [Path(sys.executable).with_name("litepqc"), "bench", "--on", "host", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_bench_gives_the_slowest_role_of_a_variant(tmp_path):
    variant, file = "thesis-unauthenticated", tmp_path / "rows.json"
    done = bench("gake-choi", "--members", "3", "--variant", variant, "--json", file)
    assert done.returncode == 0, done.stderr
    (row,) = json.loads(file.read_text())
    assert (row["operation"], row["members"], row["variant"]) == ("member", 3, variant)
    assert row["cycles"] == max(row["roles"]["first"], row["roles"]["reconciler"])
    assert "serves 2 to 5 members, not 6" in bench("GKE-Ding", "--members", "6").stderr
