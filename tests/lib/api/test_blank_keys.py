"""A key that was wiped or erased, in whole or in part, is refused wherever it can be given."""

import pytest

from litepqc._api.member import Phase
from litepqc._api.signing import KeyForm
from litepqc._catalog import ALGORITHMS
from litepqc._catalog.engines import Shape
from litepqc._catalog.groups import Suite
from litepqc._catalog.masked import MASKED
from litepqc_models import setla_model
from support.ake_api import Ake, converse, sessions
from support.group_api import Member, roster_of
from support.library_api import Kem, Status, refusal
from support.masked_api import MaskedKey
from support.sig_api import Sig, on_engine
from support.signcryption_api import ALICE, BOB, PUBLIC, SECRET, Signcryption

SEED, MESSAGE = bytes(range(64)), b"message"
SIGNATURES = [one.symbol.removeprefix("lpqc_") for one in ALGORITHMS if one.kind == "signature"]
KEMS = [
    *(f"ml_kem_{size}" for size in (512, 768, 1024)),
    *(f"newhope_{name}" for name in ("512_cca", "1024_cca", "compact_512", "compact_768")),
]
EXCHANGES = [
    {"protocol": "fsxy", "ephemeral_kem": "ml_kem_512", "static_kem": "ml_kem_512"},
    {"protocol": "peikert", "ephemeral_kem": "ml_kem_512", "sig": "ml_dsa_44"},
    {"protocol": "zzdsd_81"},
    {"protocol": "zzdsd_100"},
]

fills = pytest.mark.parametrize("fill", [b"\0", b"\xff"], ids=["wiped", "erased"])


def blanked(key, fill, start=0, stop=None):
    changed = bytearray(key)
    changed[start:stop] = fill * len(key[start:stop])
    return bytes(changed)


@fills
@pytest.mark.parametrize("symbol", SIGNATURES)
def test_every_call_refuses_a_blank_signing_key(symbol, fill):
    scheme = Sig(symbol)
    key, seed = fill * scheme.info.secret_key_len, fill * 32
    assert refusal(scheme.sign, MESSAGE, key) == Status.SECRET_KEY
    assert refusal(scheme.sign, MESSAGE, key, SEED) == Status.SECRET_KEY
    assert refusal(scheme.sign_from_seed, MESSAGE, seed) == Status.SECRET_KEY
    assert refusal(scheme.check, key) == Status.SECRET_KEY

    public_key, signature = fill * scheme.info.public_key_len, bytes(scheme.info.signature_len)
    assert refusal(scheme.verify, signature, MESSAGE, public_key) == Status.PUBLIC_KEY
    if not scheme.info.salt_len:  # A scheme with a salt has no mu.
        assert refusal(scheme.mu, key, KeyForm.SECRET, []) == Status.SECRET_KEY
        assert refusal(scheme.mu, seed, KeyForm.SEED, []) == Status.SECRET_KEY
        assert refusal(scheme.mu, public_key, KeyForm.PUBLIC, []) == Status.PUBLIC_KEY


def test_the_engine_refuses_a_wiped_signing_key():
    scheme = on_engine("ml_dsa_44", Shape())
    assert refusal(scheme.sign, MESSAGE, bytes(scheme.info.secret_key_len)) == Status.SECRET_KEY


@pytest.mark.parametrize("offset", [0, 1])
@pytest.mark.parametrize(
    ("symbol", "seeds"),
    [("ml_dsa_44", (0, 32, 64, 96)), ("qtesla_i", (1152, 1184)), ("qtesla_p_i", (5120, 5152))],
)
def test_a_signing_key_with_a_blank_seed_end_or_stretch_is_refused(symbol, seeds, offset):
    scheme = Sig(symbol, offset=offset)
    _, key = scheme.keygen_from_seed(SEED[:32])
    assert scheme.sign(MESSAGE, key)
    stretches = [(at, at + 287) for at in range(1, len(key) - 287, 97)]
    for start, stop in [*((at, at + 32) for at in seeds), (0, 32), (-32, None), *stretches]:
        damaged = blanked(key, b"\0", start, stop)
        assert refusal(scheme.sign, MESSAGE, damaged) == Status.SECRET_KEY, start


@pytest.mark.parametrize("offset", [0, 1])
@pytest.mark.parametrize("at", range(32))
def test_a_seed_with_one_bit_set_is_not_blank(at, offset):
    seed = (1 << 8 * at + at % 8).to_bytes(32, "little")
    assert Sig("qtesla_i", offset=offset).mu(seed, KeyForm.SEED, [])


@pytest.mark.parametrize("name", MASKED)
def test_a_wiped_key_is_not_masked_and_a_wiped_masked_key_does_not_sign(name):
    key = MaskedKey(name, 1)
    assert refusal(key.take, bytes(key.sig.info.secret_key_len)) == Status.SECRET_KEY
    assert not any(key.stored)
    assert refusal(key.sign, MESSAGE) == Status.SECRET_KEY


@fills
@pytest.mark.parametrize("symbol", KEMS)
def test_a_kem_refuses_blank_keys(symbol, fill):
    kem = Kem(symbol)
    public_key, key = kem.keygen_from_seed(SEED)
    ciphertext, _ = kem.encaps(public_key, SEED)
    for damaged in blanked(key, fill), blanked(key, fill, stop=32), blanked(key, fill, -32):
        assert refusal(kem.decaps, ciphertext, damaged) == Status.SECRET_KEY
        assert refusal(kem.call, "check_secret_key", damaged) == Status.SECRET_KEY
    for seed in fill * 64, blanked(SEED, fill, stop=32), blanked(SEED, fill, 32):
        assert refusal(kem.decaps_from_seed, ciphertext, seed) == Status.SECRET_KEY


@pytest.mark.parametrize("symbol", [*KEMS, "newhope_512_cpa", "bcns15", "lpr_100", "ding_lwe"])
def test_nothing_is_encapsulated_to_a_wiped_public_key(symbol):
    kem = Kem(symbol)
    key = bytes(kem.info.public_key_len)
    assert refusal(kem.encaps, key, SEED) == Status.PUBLIC_KEY
    assert refusal(kem.call, "check_public_key", key) == Status.PUBLIC_KEY


@pytest.mark.parametrize("name", setla_model.FORMS)
@pytest.mark.parametrize("part", [(0, None), (1, None), (-32, None), (200, 500)], ids=str)
def test_signcryption_refuses_a_wiped_key(name, part):
    scheme = Signcryption(name)
    sender, receiver = (blanked(keys[SECRET], b"\0", *part) for keys in (ALICE, BOB))
    assert refusal(scheme.seal, sk=sender) == Status.SECRET_KEY
    assert refusal(scheme.open, scheme.seal(), sk=receiver) == Status.SECRET_KEY


@pytest.mark.parametrize("name", setla_model.FORMS)
@pytest.mark.parametrize("start", [0, 1], ids=["whole", "behind-the-version"])
def test_signcryption_refuses_a_wiped_public_key(name, start):
    scheme, key = Signcryption(name), blanked(BOB[PUBLIC], b"\0", start)
    sealed = scheme.seal()
    _, signature = scheme.open(sealed)
    assert refusal(scheme.seal, pk=key) == Status.PUBLIC_KEY
    assert refusal(scheme.open, sealed, pk=key) == Status.PUBLIC_KEY
    assert refusal(scheme.verify, signature, sender=key) == Status.PUBLIC_KEY
    assert refusal(scheme.verify, signature, receiver=key) == Status.PUBLIC_KEY


@pytest.mark.parametrize("role", [0, 1])
@pytest.mark.parametrize("parts", EXCHANGES, ids=lambda parts: parts["protocol"])
def test_a_key_exchange_refuses_wiped_keys(parts, role):
    ake = Ake(**parts)

    def exchange(**fields):
        converse(sessions(ake, 0, [fields if own == role else {} for own in range(2)]), 0)

    assert refusal(exchange, secret_key=bytes(ake.info.secret_key_len)) == Status.SECRET_KEY
    assert refusal(exchange, peer_public_key=bytes(ake.info.public_key_len)) == Status.PUBLIC_KEY


def test_a_member_of_a_group_does_not_sign_with_a_wiped_key():
    roster = roster_of(Suite(), 2)
    member, peer = Member(Suite(), roster, 0, secret_key=bytes(2560)), Member(Suite(), roster, 1)
    assert member.due() and member.receive(peer.due()[0]) == Status.OK
    assert member.send() == (Status.SECRET_KEY, b"")
    assert member.progress.phase == Phase.FAILED
