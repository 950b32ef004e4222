"""The reconciliation KEMs and one-use keys, through the C API."""

import ctypes as c
from random import Random

import numpy as np
import pytest

from litepqc import _catalog
from litepqc._catalog.engines import Shape
from litepqc_models.lattice_model import stream
from litepqc_models.reconciliation import pack, unpack
from litepqc_sim._headers import API
from support.library_api import Buffer, Kem, OneUseKey, Status, function, opaque, refusal, status_of
from support.library_builds import SANITIZED
from support.models import EXCHANGES
from support.scenarios import FEWER_COMPILERS, Scenario
from support.sig_api import EngineContext

SEED = bytes(range(32))
# The space column of Bindel et al.'s Table 7, in bits.
PAPERS_BITS = {
    **{"DXL-76": 31232, "BCNS-91": 27136, "NewHope-106": 15360, "LPR-100": 36864},
    **{"DXL-150": 66560, "BCNS-180": 56320, "NewHope-229": 30720, "LPR-192": 79872},
}


def kem_of(name, **context):
    return Kem(_catalog.find(name).symbol.removeprefix("lpqc_"), **context)


def exchange(kem):
    """A key that is still unspent, and a ciphertext for it with its secret."""
    public_key, key = kem.keygen_once(2 * SEED)
    return key, *kem.encaps(public_key, SEED[::-1])


@pytest.mark.parametrize("name", EXCHANGES)
def test_every_byte_is_the_models(name):
    model, random = EXCHANGES[name], Random(name)
    for offset in range(2):
        kem, first, second = kem_of(name, offset=offset), random.randbytes(32), random.randbytes(32)
        public_key, key = kem.keygen_once(first)
        secret_key = key.storage.content
        assert (public_key, secret_key) == model.keygen(first)
        ciphertext, sent = kem.encaps(public_key, second)
        assert (ciphertext, sent) == model.encaps(public_key, second)
        assert key.decaps(ciphertext) == sent == model.decaps(secret_key, ciphertext)

    # With another key's ciphertext every value is far from its own, and DXL's last error counts.
    _, other = kem.keygen_once(second)
    assert model.decaps(other.storage.content, ciphertext) == other.decaps(ciphertext) != sent


@pytest.mark.parametrize("name", EXCHANGES)
def test_round_trips_agree_on_balanced_keys(name):
    kem, random, secrets = kem_of(name), Random(1), set()
    for _ in range(50):
        public_key, key = kem.keygen_once(random.randbytes(32))
        ciphertext, sent = kem.encaps(public_key, random.randbytes(32))
        assert key.decaps(ciphertext) == sent
        secrets.add(sent)
    bits = unpack(b"".join(secrets), 1)
    assert len(secrets) == 50 and abs(np.mean(bits) - 0.5) < 2.5 / len(bits) ** 0.5


@pytest.mark.parametrize("name", EXCHANGES)
def test_the_secret_is_centred_with_the_papers_variance(name):
    kem, ring = kem_of(name), EXCHANGES[name].ring
    keys = (kem.keygen_once(stream(SEED, run)(32))[1] for run in range(16384 // ring.n))
    residues = np.concatenate(
        [ring.decode(key.storage.content[: ring.encoded_len]) for key in keys]
    )
    samples = (residues + ring.q // 2) % ring.q - ring.q // 2
    variance = {"NewHope-106": 12, "NewHope-229": 8}.get(name, 32 / np.pi)
    assert abs(samples.mean()) < 4 * (variance / len(samples)) ** 0.5
    assert samples.var() == pytest.approx(variance, rel=4 * (2 / len(samples)) ** 0.5)


def test_the_sizes_are_the_papers():
    for name, bits in PAPERS_BITS.items():
        info = kem_of(name).info
        assert (
            8 * (info.public_key_len - EXCHANGES[name].public_seed_len + info.ciphertext_len)
            == bits
        )


def test_the_workspace_constant_is_enough():
    constant = API.LPQC_EXCHANGE_WORKSPACE_LEN
    assert 0 <= constant - max(kem_of(name).workspace_len for name in EXCHANGES) < 1024


@pytest.mark.parametrize("name", ["DXL-76", "NewHope-229", "ML-KEM-512"])
def test_a_key_decapsulates_once(name):
    key, ciphertext, sent = exchange(kem_of(name))
    assert any(key.storage.content)
    assert key.decaps(ciphertext) == sent
    assert not any(key.storage.content)
    assert refusal(key.decaps, ciphertext) == Status.ONE_USE


def test_a_copy_an_empty_key_and_a_wiped_one_are_refused():
    kem = kem_of("LPR-100")
    key, ciphertext, _ = exchange(kem)
    copy = OneUseKey(kem)
    assert refusal(copy.decaps, ciphertext) == Status.ONE_USE
    c.memmove(copy, key, c.sizeof(key._as_parameter_))
    assert refusal(copy.decaps, ciphertext) == Status.ONE_USE
    wipe = function("one_use_key_wipe", None)
    for harmless in (copy, None):
        wipe(harmless)
    assert any(key.storage.content)
    wipe(key)
    assert not any(key.storage.content)
    assert refusal(key.decaps, ciphertext) == Status.ONE_USE


def test_the_ordinary_calls_are_no_way_round():
    kem = kem_of("BCNS-91")
    key, ciphertext, sent = exchange(kem)
    secret_key = key.storage.content
    assert {
        refusal(kem.keygen, SEED),
        refusal(kem.keygen_from_seed, SEED),
        refusal(kem.keygen_from_seed, b""),
        refusal(kem.decaps, ciphertext, secret_key),
        refusal(kem.decaps_from_seed, ciphertext, b""),
        refusal(kem.call, "check_secret_key", secret_key),
    } == {Status.ONE_USE}
    assert key.decaps(ciphertext) == sent


def test_a_failed_key_generation_leaves_no_key():
    kem = kem_of("DXL-76")
    key, ciphertext, _ = exchange(kem)
    assert (
        refusal(kem.call, "keygen_once", kem.info.public_key_len, key, key.storage) == Status.RANDOM
    )
    assert refusal(key.decaps, ciphertext) == Status.ONE_USE
    assert refusal(kem.encaps, b"\1".ljust(kem.info.public_key_len, b"\0"), b"") == Status.RANDOM


def test_an_engine_that_holds_q_but_cannot_sample_writes_nothing():
    kem = kem_of("LPR-100")
    kem.symbol, kem.context = "lpr_100", EngineContext(Shape(2, 24, 8192, 1024), 0)
    lengths = kem.info.public_key_len, opaque("one_use_key"), kem.info.secret_key_len
    assert refusal(lambda: kem.call("keygen_once", *lengths, entropy=SEED)) == Status.CAPACITY
    assert refusal(kem.encaps, b"\1".ljust(kem.info.public_key_len, b"\0"), SEED) == Status.CAPACITY


def test_a_null_key_is_refused():
    kem = kem_of("DXL-76")
    info = kem.info
    assert (
        refusal(kem.call, "keygen_once", info.public_key_len, None, info.secret_key_len)
        == Status.ARGUMENT
    )
    buffers = Buffer(bytes(info.shared_secret_len)), Buffer(bytes(info.ciphertext_len))
    assert status_of("kem_decaps_once", kem.context, *buffers, None) == Status.ARGUMENT


@pytest.mark.parametrize("name", EXCHANGES)
def test_bad_input_is_refused_and_the_key_kept(name):
    kem, ring = kem_of(name), EXCHANGES[name].ring
    public_key, key = kem.keygen_once(SEED)
    ciphertext, sent = kem.encaps(public_key, SEED)
    info, bits = kem.info, ring.q.bit_length()

    def with_field(message, index, value):
        fields = unpack(message[: ring.encoded_len], bits)
        fields[index] = value
        return pack(fields, bits) + message[ring.encoded_len :]

    for change in (-1, 1):
        for lengths in ((change, 0), (0, change)):
            pk_len, sk_len = info.public_key_len + lengths[0], info.secret_key_len + lengths[1]
            assert refusal(kem.call, "keygen_once", pk_len, OneUseKey(kem), sk_len) == Status.LENGTH
        assert refusal(kem.encaps, bytes(info.public_key_len + change), SEED) == Status.LENGTH
        assert refusal(key.decaps, bytes(info.ciphertext_len + change)) == Status.LENGTH
    for index in (0, -1):
        kem.call("check_public_key", with_field(public_key, index, ring.q - 1))
        for value in (ring.q, 2**bits - 1):
            bad = with_field(public_key, index, value)
            assert refusal(kem.encaps, bad, SEED) == Status.PUBLIC_KEY
            assert refusal(kem.call, "check_public_key", bad) == Status.PUBLIC_KEY
            assert refusal(key.decaps, with_field(ciphertext, index, value)) == Status.MESSAGE
        if name.startswith("LPR"):
            u, v = ciphertext[: ring.encoded_len], ciphertext[ring.encoded_len :]
            assert refusal(key.decaps, u + with_field(v, index, ring.q)) == Status.MESSAGE
    assert key.decaps(ciphertext) == sent


SCENARIO = Scenario("exchange", steps=16)
test_no_branch_or_address_depends_on_a_secret = SCENARIO.constant_time_test(FEWER_COMPILERS)
test_no_secret_stays_in_the_stack_context_or_workspace = SCENARIO.residue_test(FEWER_COMPILERS)


@pytest.mark.parametrize("offset", [0, 1])
def test_sanitizers_find_nothing(offset):
    SCENARIO.passes(SANITIZED, offset)
