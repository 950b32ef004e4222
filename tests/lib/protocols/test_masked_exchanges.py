"""Key exchanges in which a party masks its keys, and its peers do not."""

import ctypes as c

import pytest

from litepqc._catalog.groups import Suite
from support.ake_api import Ake, Session, converse
from support.group_api import WORKSPACE_LEN, Member, context_with, relay, roster_of
from support.library_api import Context, Status, function, refusal
from support.masked_api import MaskedKemKey, MaskedKey, assert_holds, entropy, key_pair

KEM, SIG = "ML-KEM-768", "ML-DSA-44"


def member_with(key, index=0, suite=Suite()):  # noqa: B008
    member = Member(suite, roster_of(suite, 3), index, masked_kem=key.for_exchange)
    member.context = context_with(member.random.read)
    return member


def test_masked_members_agree_with_a_plain_one_and_wipe_their_keys():
    keys = MaskedKemKey(KEM, 1), MaskedKemKey(KEM, 2)
    members = [*map(member_with, keys, (0, 1)), Member(Suite(), roster_of(Suite(), 3), 2)]
    headers = set()

    def look(message, *_):
        headers.update(key.stored[:7] for key in keys)
        return message

    relay(members, look)
    assert members[0].key is not None and len({member.key for member in members}) == 1
    assert headers == {bytes(7), b"LPQM\2\7\1", b"LPQM\2\7\2"}
    assert not any(b"".join(key.stored for key in keys))


def test_a_member_refuses_masking_that_does_not_suit_it():
    key = MaskedKemKey(KEM, 1)
    assert member_with(MaskedKemKey("ML-KEM-512", 1)).started == Status.ARGUMENT
    assert member_with(key, suite=Suite("GAKE-Apon")).started == Status.ARGUMENT
    for key.order, status in (0, Status.ARGUMENT), (2, Status.LENGTH):
        assert member_with(key).started == status


def party(role, name, **members):
    parts = {"static_kem": "ml_kem_768"} if name == KEM else {"sig": "ml_dsa_44"}
    ake = Ake(protocol="fsxy" if name == KEM else "peikert", ephemeral_kem="ml_kem_768", **parts)
    ake.context = Context(WORKSPACE_LEN)
    (public_key, secret_key), (peer_key, _) = key_pair(name, role), key_pair(name, 1 - role)
    fields = {} if members else {"secret_key": secret_key}
    return Session(ake, role, members, public_key=public_key, peer_public_key=peer_key, **fields)


def agree(role, name, **members):
    parties = [party(at, name, **(members if at == role else {})) for at in (0, 1)]
    ours, theirs = converse(parties, 0)
    return ours == theirs


@pytest.mark.parametrize("role", [0, 1])
def test_fsxy_takes_masked_keys_and_renews_the_long_term_one(role):
    secret_key, ephemeral = key_pair(KEM, role)[1], MaskedKemKey(KEM, 2)
    lasting = MaskedKemKey(KEM, 1).take(secret_key)
    before = lasting.stored
    assert agree(
        role, KEM, masked_static=lasting.for_exchange, masked_ephemeral=ephemeral.for_exchange
    )
    assert lasting.stored != before and any(ephemeral.stored) == role
    assert_holds(lasting, secret_key)


@pytest.mark.parametrize("role", [0, 1])
def test_peikerts_protocol_takes_a_masked_signer(role):
    key, ephemeral = MaskedKey(SIG, 1).take(key_pair(SIG, role)[1]), MaskedKemKey(KEM, 1)
    before, structure = key.stored, key.structure

    def sign(_user, context, signature, signature_len, data, data_len, how):
        def pointer(item):
            return c.cast(item, c.c_void_p)

        arguments = (
            pointer(signature),
            c.c_size_t(signature_len),
            pointer(data),
            c.c_size_t(data_len),
        )
        return function("masked_sign")(pointer(context), structure, *arguments, pointer(how))

    assert agree(role, SIG, sign=sign, masked_ephemeral=ephemeral.for_exchange)
    assert key.stored != before


def test_an_abandoned_session_wipes_its_ephemeral_key_alone():
    lasting, ephemeral = MaskedKemKey(KEM, 1).take(), MaskedKemKey(KEM, 1)
    session = party(
        0, KEM, masked_static=lasting.for_exchange, masked_ephemeral=ephemeral.for_exchange
    )
    session.step(b"", entropy(0))
    assert ephemeral.stored.startswith(b"LPQM")
    function("ake_wipe", None)(session)
    assert not any(ephemeral.stored)
    assert_holds(lasting)


def test_a_session_refuses_masking_that_does_not_suit_it():
    key, other = MaskedKemKey(KEM, 1).take(), MaskedKemKey("ML-KEM-512", 1)
    for name, members in (
        (KEM, {"masked_static": key.for_exchange, "masked_ephemeral": key.for_exchange}),
        (KEM, {"masked_static": key.for_exchange, "masked_ephemeral": other.for_exchange}),
        (KEM, {"masked_static": other.for_exchange}),
        (KEM, {"masked_ephemeral": key.for_exchange}),
        (KEM, {"sign": lambda *_: 0}),
        (SIG, {"masked_static": key.for_exchange}),
    ):
        assert refusal(party, 0, name, **members) == Status.ARGUMENT
    assert_holds(key)
