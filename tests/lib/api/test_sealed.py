"""Sealed keys through the C API, on the protected engine's RTL."""

import ctypes as c
import hashlib

import pytest

from litepqc._catalog.engines import PROTECTED, Shape
from litepqc_models import sealing_model
from litepqc_models.masked_model import joined
from litepqc_sim import _port
from litepqc_sim._headers import API
from support.key_tools import litepqc
from support.library_api import Status, descriptor, function, refusal
from support.manual import page_blocks
from support.masked_api import entropy
from support.sealed_api import (
    HEADER_LEN,
    KEM,
    ML_DSA,
    NAMES,
    Sealing,
    modelled,
    peer,
    seed_of,
    with_header,
)
from support.sealed_calls import DEVICE_SECRET
from support.tampering import flipped, with_flipped_bit

MASKS = entropy("masks")[:64]
both = pytest.mark.parametrize("name", [KEM, ML_DSA])


def sets(names):
    marks = {KEM: (), ML_DSA: ()}
    return [pytest.param(name, marks=marks.get(name, pytest.mark.slow)) for name in names]


@pytest.mark.parametrize("name", sets(NAMES))
def test_an_imported_and_a_generated_key_are_the_models(name):
    device, seed = Sealing(name, offset=1), seed_of(name)
    public_key, _, key = modelled(name)
    assert device.take(seed, MASKS) == [public_key, key]
    halves = entropy("halves")[: 2 * len(seed)]
    made = sealing_model.generated_seed(DEVICE_SECRET, name, joined(halves, len(seed)))
    public_key, _, key = modelled(name, made)
    assert device.keygen(halves + MASKS) == [public_key, key]


@pytest.mark.parametrize("name", sets(NAMES[:3]))
def test_decapsulation_is_kyber_pys(name):
    device, (public_key, secret_key, key) = Sealing(name, offset=3), modelled(name)
    secret, ciphertext = peer(name).encaps(public_key)
    assert device.decaps(key, ciphertext, MASKS) == secret
    other = flipped(ciphertext, -1)
    assert secret != device.decaps(key, other) == peer(name).decaps(secret_key, other)


@pytest.mark.parametrize("name", sets(NAMES[3:]))
def test_a_hedged_signature_is_dilithium_pys(name):
    device, (_, secret_key, key), halves = Sealing(name, offset=2), modelled(name), entropy(2)[:64]
    expected = peer(name)._sign_internal(secret_key, b"\0\3whymessage", joined(halves))
    assert device.sign(key, b"message", halves + MASKS, context=b"why") == expected
    assert device.context._context._memory.contents.attempts_ > 0


def test_a_digest_and_mu_are_signed_deterministically():
    device, (public_key, secret_key, key) = Sealing(ML_DSA), modelled(ML_DSA)
    digest = hashlib.sha256(b"message").digest()
    signed = b"\1\3why" + bytes.fromhex("0609608648016503040201") + digest
    expected = peer(ML_DSA)._sign_internal(secret_key, signed, bytes(32))
    assert device.sign(key, digest, MASKS, context=b"why", form=1, deterministic=True) == expected
    mu = hashlib.shake_256(hashlib.shake_256(public_key).digest(64) + signed).digest(64)
    assert device.sign(key, mu, MASKS, form=64, deterministic=True) == expected


@pytest.mark.parametrize("name", NAMES)
def test_software_reads_the_length_the_algorithm_and_the_public_key(name):
    software, (public_key, _, key) = Sealing(name, shape=None), modelled(name)
    assert function(f"sealed_{software.plain.kind}_key_len", c.c_size_t)(software.plain) == len(key)
    algorithm = function("sealed_get_algorithm")
    assert algorithm(key, c.c_size_t(len(key))) == 1 + NAMES.index(name)
    for other in key[: HEADER_LEN - 1], flipped(key, 4, 1), flipped(key, 5, 3), public_key:
        assert algorithm(other, c.c_size_t(len(other))) == API.LPQC_SEALED_UNKNOWN
    assert software.public_key(key) == public_key


def test_every_flipped_bit_and_every_other_length_count_as_damage():
    software, (_, _, key) = Sealing(KEM, shape=None), modelled(KEM)
    others = b"", key[:5], key[:-1], key + b"\0", bytes(len(key)), b"\xff" * len(key)
    for damaged in *(with_flipped_bit(key, bit) for bit in range(8 * len(key))), *others:
        assert refusal(software.public_key, damaged) == Status.SEALED_KEY


@both
def test_damage_is_told_from_another_devices_key_and_from_a_forgery(name):
    device, (public_key, _, key) = Sealing(name), modelled(name)
    tag_at = HEADER_LEN + len(public_key)
    in_body = HEADER_LEN, tag_at - 1, tag_at, tag_at + 31, tag_at + 32, len(key) - 1
    for at in *range(HEADER_LEN), *in_body:
        assert refusal(device.use, flipped(key, at)) == Status.SEALED_KEY
    for other in b"", key[:-1], modelled(NAMES[1])[2]:
        assert refusal(device.use, other) == Status.SEALED_KEY
    for at in in_body:
        forged = with_header(name, flipped(key, at)[HEADER_LEN:])
        assert refusal(device.use, forged) == Status.OTHER_DEVICE
    foreign = modelled(name, secret=flipped(DEVICE_SECRET, 31, 7))[2]
    assert refusal(device.use, foreign) == Status.OTHER_DEVICE
    assert device.public_key(foreign) == public_key


@both
@pytest.mark.parametrize(
    ("where", "status"),
    [
        ({"secret": bytes(32)}, Status.NO_SECRET),
        ({"secret": b"\xff" * 32}, Status.NO_SECRET),
        ({"shape": Shape()}, Status.NO_SEALING),
        ({"shape": None}, Status.NO_SEALING),
    ],
    ids=["zeros", "ones", "fast", "software"],
)
def test_a_device_that_cannot_seal_says_why(name, where, status):
    device = Sealing(name, **where)
    assert refusal(device.keygen) == refusal(device.take, seed_of(name)) == status
    assert refusal(device.use, modelled(name)[2]) == status


@both
@pytest.mark.parametrize("stuck", ["each draw", "a period of 32", "a period of 64", "failed"])
def test_a_source_that_is_stuck_gives_no_key_and_no_signature(name, stuck):
    device, period = Sealing(name), 64 if "64" in stuck else 32
    stream = b"" if stuck == "failed" else entropy(0)[:period] * 8
    if stuck == "each draw":
        device.context._context.random = lambda length: entropy(0)[:length]
    assert refusal(device.keygen, stream) == Status.RANDOM
    if name == ML_DSA or period == 32:  # Decapsulation draws only 64 bytes.
        assert refusal(device.use, modelled(name)[2], stream) == Status.RANDOM


def test_bad_arguments_are_refused():
    kem, sig, (_, _, key) = Sealing(KEM), Sealing(ML_DSA), modelled(ML_DSA)
    seed, length = seed_of(KEM), kem.info.public_key_len
    for blank in seed[:32] + bytes(32), b"\xff" * 32 + seed[32:]:
        assert refusal(kem.take, blank) == Status.SECRET_KEY
    assert refusal(kem.take, seed[:32]) == refusal(sig.take, b"") == Status.LENGTH
    assert refusal(kem.call, "kem_keygen", length, kem.key_len + 1) == Status.LENGTH
    assert refusal(kem.call, "kem_keygen", length - 1, kem.key_len) == Status.LENGTH
    assert refusal(kem.decaps, modelled(KEM)[2], bytes(767)) == Status.LENGTH
    assert refusal(sig.sign, key, b"", context=bytes(256)) == Status.LENGTH
    assert refusal(sig.call, "sign", 2419, b"", key, None) == Status.LENGTH
    sig.plain.symbol = "falcon_512"
    assert refusal(sig.keygen) == refusal(sig.sign, key, b"") == Status.ARGUMENT
    assert function("sealed_sig_key_len", c.c_size_t)(descriptor("falcon_512")) == 0
    small = Sealing(KEM)
    small.context._context._workspace = bytearray(API.LPQC_SEALED_WORKSPACE_LEN - 9)
    assert refusal(small.keygen) == Status.WORKSPACE


@pytest.mark.parametrize("fault", ["error_at", "reset_at"])
def test_an_engine_that_breaks_down_gives_no_key_and_the_next_call_works(fault):
    device, (public_key, _, key) = Sealing(KEM), modelled(KEM)
    controls = device.context.engine.controls
    start = controls.cycle
    assert device.take(seed_of(KEM)) == [public_key, key]
    whole = controls.cycle - start
    for part in 0.001, 0.5, 0.99:
        setattr(controls, fault, controls.cycle + int(whole * part))
        assert refusal(device.take, seed_of(KEM)) == Status.ENGINE
    assert device.take(seed_of(KEM)) == [public_key, key]


def test_each_status_has_a_text_of_its_own():
    texts = [_port.status_text(status) for status in (*Status, len(Status))]
    assert len(set(texts)) == len(texts)


def test_an_engine_without_the_program_cannot_seal():
    device = Sealing(ML_DSA, shape=PROTECTED)
    assert device.context._context.call("lpqc_active_backend") == API.LPQC_BACKEND_ENGINE
    device.context._context._memory.contents.programs_ = PROTECTED.with_programs([KEM]).programs
    assert refusal(device.keygen) == Status.NO_SEALING


@pytest.mark.slow
def test_the_example_in_the_manual_runs_on_the_soc(tmp_path, capfd):
    (example,) = (block for block in page_blocks("c-library.md", "c") if "sealed" in block)
    (tmp_path / "sealed.c").write_text(example)
    (tmp_path / "secret").write_bytes(DEVICE_SECRET)
    line = f"run {tmp_path}/sealed.c --engine protected --device-secret {tmp_path}/secret"
    litepqc(line)
    assert capfd.readouterr().out == "the device has answered the challenge\n"
