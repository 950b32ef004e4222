"""A signature of a file never passes for one in a protocol, with or without context strings."""

import pytest

from litepqc._api.member import Cause
from litepqc._api.signing import Input
from litepqc._apps.chat.sealing import Signatures
from litepqc._catalog.groups import Suite
from litepqc._device.device import Device
from litepqc._measure.cases import benchmark
from litepqc_models import ake_model
from support.ake_api import Ake, sessions
from support.group_api import group_of, key_pair, modelled
from support.library_api import Status
from support.sig_api import Sig

ENTROPY, TAG_LEN = bytes(range(256)) * 16, 32

pytestmark = pytest.mark.parametrize(
    "name", ["qTESLA-I", "qTESLA-p-III", "ML-DSA-44", "BLISS-I", "Falcon-512"]
)


def scheme_of(name):
    return Sig(name.lower().replace("-", "_"))


def verifies_for(purpose, name, signature, message, public_key):
    if scheme_of(name).info.max_context_len:
        return scheme_of(name).verifies(signature, message, public_key, context=purpose)
    mu = benchmark(name).model.mu(message, purpose)
    return scheme_of(name).verifies(signature, mu, public_key, form=Input.MU)


def test_a_member_of_a_group_refuses_a_signed_file(name):
    suite, scheme = Suite(signature=name), scheme_of(name)
    run, (first, second) = modelled(suite, 2), group_of(suite, 2)
    nonces = [member.due()[0] for member in (first, second)]
    assert first.receive(nonces[1]) == second.receive(nonces[0]) == Status.OK
    (genuine,), _ = first.due(), second.due()
    sent = next(
        sent
        for _, due in run.steps(0)
        for sent in due
        if sent.body == genuine[: -scheme.info.signature_len]
    )

    forged = sent.body + scheme.sign(sent.digest, key_pair(name, 0)[1])
    assert second.receive(forged) == Status.MESSAGE
    assert second.progress.cause == Cause.SIGNATURE
    assert second.receive(genuine) == Status.OK


def test_a_proof_in_peikerts_protocol_is_no_signed_file(name):
    scheme = scheme_of(name)
    ake = Ake(protocol="peikert", ephemeral_kem="ml_kem_512", sig=scheme.symbol)
    initiator, responder = sessions(ake, "domains")
    offer = initiator.step(b"", ENTROPY)
    answer = responder.step(offer, ENTROPY)
    proof_at = len(answer) - scheme.info.signature_len - TAG_LEN

    parties = tuple(
        ake_model.Party(
            side.fields["identity"].content, b"", side.fields["public_key"].content, b""
        )
        for side in (initiator, responder)
    )
    run = ake_model.Run(2, ["Peikert", name, "ML-KEM-512"], parties, b"test")
    for message in offer, answer[:proof_at]:
        run.send(message.removeprefix(run.header))
    signed = answer[proof_at:-TAG_LEN], run.transcript, parties[1].public_key
    assert not scheme.verifies(*signed)
    assert verifies_for(ake_model.PURPOSE, name, *signed)


def test_the_chat_refuses_a_signed_file(name):
    (public_key, secret_key), line = key_pair(name, 0), b"a line"
    with Device("host") as host:
        chat = Signatures(host, name, secret_key)
        assert not chat.verify(public_key, scheme_of(name).sign(line, secret_key), line)
        assert chat.verify(public_key, signature := chat.sign(line), line)
    assert verifies_for(b"LitePQC chat", name, signature, line, public_key)
