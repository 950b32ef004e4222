"""Sealed keys on the simulated SoC, against kyber-py, dilithium-py and PyCryptodome's KMAC."""

import hashlib
import json
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from dilithium_py import ml_dsa
from kyber_py import ml_kem

import litepqc
from litepqc import _catalog
from litepqc._api.key_formats.sealed import stored
from litepqc._api.masking import random_for
from litepqc._build import images, programs
from litepqc._catalog.sealed import FAMILY, SEALED_NAMES
from litepqc._device.device import Device
from litepqc._device.link import Link, Refused
from litepqc._device.transports import ProcessTransport
from litepqc._measure import bench
from litepqc._measure.cases import benchmark
from litepqc_models import sealing_model
from support.board_line import Line
from support.key_tools import litepqc as command
from support.key_tools import openssl, read, refused, write
from support.marks import slow_but
from support.sealed_calls import DEVICE_SECRET

KEMS = [name for name in SEALED_NAMES.values() if "KEM" in name]
SIGNERS = [name for name in SEALED_NAMES.values() if name not in KEMS]
KEM = KEMS[0]
OURS = "--device-secret ours"


def peer(name):
    return getattr(ml_kem if name in KEMS else ml_dsa, name.replace("-", "_"))


def seed_of(name):
    return hashlib.shake_128(name.encode()).digest(64 if name in KEMS else 32)


def sealed_by_the_model(name, seed):
    public, _ = peer(name).key_derive(seed)
    return stored(name, sealing_model.seal(DEVICE_SECRET, name, public, seed))


@pytest.fixture(autouse=True)
def _a_device(empty_folder):
    write("ours", DEVICE_SECRET)
    Path("ours").chmod(0o600)


@pytest.fixture
def tapped(monkeypatch):
    """All that crosses the simulated SoC's link, either way, with its escapes undone."""
    heard = bytearray()
    send, receive = ProcessTransport.send, ProcessTransport.receive

    def noted(transport, data):
        if Path(transport._process.args[0]).name == "simulator":
            heard.extend(data)
        return data

    monkeypatch.setattr(ProcessTransport, "send", lambda it, data: send(it, noted(it, data)))
    monkeypatch.setattr(ProcessTransport, "receive", lambda it, wait: noted(it, receive(it, wait)))

    def count(secret):
        first, *escaped = bytes(heard).split(b"\xf7")
        rest = (bytes([part[0] ^ 0x20]) + part[1:] for part in escaped)
        return b"".join([first, *rest]).count(secret)

    return count


@pytest.mark.parametrize("name", slow_but(KEMS[:2], KEMS))
def test_a_new_key_decapsulates_and_its_seed_never_crosses_the_link(name, tapped):
    command(f"keygen {name} --sealed --key key --pub pub --encoding raw {OURS}")
    secret, ciphertext = peer(name).encaps(read("pub"))
    write("ciphertext", ciphertext)
    command(f"decaps --key key --ciphertext ciphertext --secret secret {OURS}")
    assert read("secret") == secret
    assert {Path(file).stat().st_mode & 0o777 for file in ("key", "secret")} == {0o600}
    # With the device secret, the test can open the key.
    tag, hidden = read("key")[-96:-64], read("key")[-64:]
    stream = sealing_model._kmac(DEVICE_SECRET, name, b"e", tag, len(hidden))
    seed = bytes(a ^ b for a, b in zip(hidden, stream, strict=True))
    public, expanded = peer(name).key_derive(seed)
    assert public == read("pub") and tapped(read("key")) == 2
    assert not any(map(tapped, (seed[:32], seed[32:], expanded[:32], DEVICE_SECRET)))


@pytest.mark.parametrize("name", slow_but(SIGNERS[:1], SIGNERS))
def test_a_key_that_is_taken_in_once_signs_as_the_standard_does(name, tapped):
    seed = seed_of(name)
    litepqc.keygen(name, seed=seed).save("plain", form="both")
    write("message", message := bytes(range(256)) * 100)
    command(f"seal --key plain --out key {OURS}")
    assert litepqc.PrivateKey.load("key").to_bytes("raw") == sealed_by_the_model(name, seed)
    assert Path("key").stat().st_mode & 0o777 == 0o600
    command(f"sign --key key --signature signature --context why --deterministic message {OURS}")
    _, secret = peer(name).key_derive(seed)
    assert read("signature") == peer(name).sign(secret, message, b"why", deterministic=True)
    assert tapped(seed) == 1 and not tapped(secret[32:64])


def test_python_seals_a_seed_and_an_altered_ciphertext_gets_the_standards_secret():
    public, secret = peer(KEM).key_derive(seed_of(KEM))
    altered = peer(KEM).encaps(public)[1][::-1]
    with litepqc.Session(device_secret="ours") as device:
        key = litepqc.keygen(KEM, seed=seed_of(KEM), sealed=True, on=device)
        assert litepqc.decaps(key, altered, order=1, on=device) == peer(KEM).decaps(secret, altered)
    assert key.to_bytes("raw") == sealed_by_the_model(KEM, seed_of(KEM))
    assert repr(key) == f"<PrivateKey {KEM}>"


def test_another_devices_key_and_a_forged_one_are_refused():
    key = sealed_by_the_model(KEM, seed_of(KEM))
    write("key", key)
    write("forged", stored(KEM, key[16:-1] + bytes([key[-1] ^ 1])))
    write("ciphertext", bytes(768))
    decaps = "decaps --ciphertext ciphertext --secret secret"
    said = refused(f"{decaps} --key key")
    assert "not sealed by this device" in said and "--device-secret" in said
    assert "not sealed by this device" in refused(f"{decaps} --key forged {OURS}")


@pytest.mark.slow
@pytest.mark.parametrize("form", ["raw", "encrypted"])
def test_a_raw_seed_and_openssls_encrypted_key_are_taken_in(form):
    write("seed", seed := seed_of(KEM))
    write("password", b"sesame\n")
    openssl(
        f"genpkey -algorithm {KEM} -pkeyopt hexseed:{seed.hex()} -aes256 -pass pass:sesame -out enc"
    )
    given = f"seed --algorithm {KEM}" if form == "raw" else "enc --password-file password"
    command(f"seal --key {given} --out key --encoding raw {OURS}")
    assert read("key") == sealed_by_the_model(KEM, seed)


@pytest.mark.slow
def test_a_key_for_digests_signs_digests_and_each_signature_is_new():
    key = litepqc.seal(litepqc.keygen("HashML-DSA-44"))
    first, second = (litepqc.sign(key, b"hello") for _ in range(2))
    assert key.algorithm == "HashML-DSA-44" and first != second
    for signature in first, second:
        litepqc.verify(key.public_key, signature, b"hello")


def test_a_new_key_follows_from_the_random_input_and_the_device_secret():
    random = seed_of(KEM)
    with Device("soc", device_secret="ours") as device:
        _, key = device.call(KEM, "keygen", random=random_for(random, 1), family=FAMILY).outputs
        assert key == sealed_by_the_model(
            KEM, sealing_model.generated_seed(DEVICE_SECRET, KEM, random)
        )
        for name, operation, inputs, cause in (
            (KEM, "import", [b"short"], "the seed has the wrong length"),
            (KEM, "decaps", [key, b"short"], "the ciphertext has the wrong length"),
            (KEM, "decaps", [key[:-1], bytes(768)], "damaged"),
            (SIGNERS[0], "sign", [key, b"hello"], "of another algorithm"),
        ):
            with pytest.raises(Refused, match=cause):
                device.call(name, operation, inputs, random=None, family=FAMILY)


@pytest.mark.slow
def test_the_buffer_holds_the_largest_key_and_the_longest_message():
    name, message, context = SIGNERS[-1], bytes(4096), bytes(255)
    public, _ = peer(name).key_derive(seed_of(name))
    with Device("soc", device_secret="ours") as device:
        inputs = sealed_by_the_model(name, seed_of(name)), message, context, 0, 0
        signature, _ = device.call(name, "sign", inputs, random=None, family=FAMILY).outputs
    assert peer(name).verify(public, message, signature, context)


def test_the_image_takes_half_of_the_protected_socs_ram_at_most():
    assert programs.ram_needed(images.image(FAMILY, "soc")) <= 72 * 1024


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["protected", "fast"])
def test_a_board_serves_sealed_keys_or_says_that_it_cannot(engine):
    with closing(Line(images.image(FAMILY, "soc"), engine=True, usual=engine)) as line:
        keygen = f"keygen {KEM} --sealed --key key --pub pub --port {line.name}"
        if engine == "fast":
            assert "protected engine" in refused(keygen)
            return
        command(keygen)
        command("encaps --pub pub --ciphertext ciphertext --secret sent")
        command(f"decaps --key key --ciphertext ciphertext --secret got --port {line.name}")
    assert read("got") == read("sent")


@pytest.mark.slow
def test_bench_measures_and_checks_each_operation():
    assert "The keys are sealed." in command(f"bench {KEM} --sealed --json rows.json").stdout
    rows = [
        (row["operation"], row["target"], row["sealed"]) for row in json.loads(read("rows.json"))
    ]
    assert rows == [("keygen", "soc", True), ("decaps", "soc", True)]


@pytest.mark.slow
@pytest.mark.parametrize("name", [KEM, SIGNERS[0]])
def test_bench_notices_a_new_key_that_does_not_match_its_public_key(name, monkeypatch):
    call, (other, _) = Link.call, benchmark(name).model.keygen(seed_of(name))

    def swapped(link, algorithm, operation, *inputs, **options):
        reply = call(link, algorithm, operation, *inputs, **options)
        return replace(reply, outputs=(other, reply.outputs[1])) if operation == "keygen" else reply

    monkeypatch.setattr(Link, "call", swapped)
    with pytest.raises(litepqc.LitePQCError, match="does not match an independent implementation"):
        bench.measure([_catalog.find(name)], ["soc"], {"sealed": True}, operations=["keygen"])
