"""The files of sealed keys, and all that is refused without a device."""

import hashlib
from pathlib import Path

import pytest
from dilithium_py import ml_dsa
from kyber_py import ml_kem

import litepqc
from litepqc._device.targets import Target
from support.key_tools import der, der_of, read, refused, write
from support.key_tools import litepqc as command

NAMES = ("ML-KEM-512", "ML-KEM-768", "ML-KEM-1024", "ML-DSA-44", "ML-DSA-65", "ML-DSA-87")
KEYGEN = "keygen ML-DSA-44 --sealed --key new --pub new.pub"
SIGN = "sign --key signer --signature out message"
DECAPS = "decaps --key receiver --ciphertext ciphertext --secret out"


def stored(name, version=1, number=None):
    """A public key and a sealed key of no device, by docs/reference/sealed-key-format.md."""
    module, seed_len = (ml_kem, 64) if "KEM" in name else (ml_dsa, 32)
    public, _ = getattr(module, name.replace("-", "_")).key_derive(bytes(range(seed_len)))
    title = b"LPQS" + bytes([version, number or NAMES.index(name) + 1, 0, 0])
    body = public + bytes(range(32 + seed_len))
    return public, title + hashlib.shake_128(title + body).digest(8) + body


def named(name, key):
    return der(0x30, der(0x0C, b"LitePQC sealed key"), der(0x0C, name.encode()), der(0x04, key))


PUBLIC, KEY = stored("ML-DSA-44")


@pytest.fixture(autouse=True)
def _files_and_no_device(empty_folder, monkeypatch):
    start = Target.start

    def only_the_host(target, image):
        assert target.name == "host"
        return start(target, image)

    monkeypatch.setattr(Target, "start", only_the_host)
    litepqc.PrivateKey.from_bytes(KEY).save("signer")
    write("receiver", stored("ML-KEM-512")[1])
    write("message", b"hello")
    write("ciphertext", bytes(768))


@pytest.mark.parametrize("name", NAMES)
def test_every_encoding_is_recognised_and_gives_the_public_key(name):
    public, raw = stored(name)
    key = litepqc.PrivateKey.from_bytes(raw)
    assert (key.sealed, key.algorithm, key.public_key.to_bytes("raw")) == (True, name, public)
    assert key.to_bytes().startswith(b"-----BEGIN LITEPQC SEALED PRIVATE KEY-----\n")
    assert der_of(key.to_bytes()) == key.to_bytes("der") == named(name, raw)
    for encoding in "pem", "der", "raw":
        key.save("key", encoding, force=True)
        assert Path("key").stat().st_mode & 0o777 == 0o600
        assert litepqc.PrivateKey.load("key").to_bytes("raw") == raw
        command("pubkey --key key --pub pub --force")
        assert read("pub") == key.public_key.to_bytes()
    assert not litepqc.keygen(name).sealed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_that_windows_saved_is_the_same_key(encoding):
    text = "My key:\n" + read("signer").decode()
    key = litepqc.PrivateKey.from_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert key.to_bytes("raw") == KEY


def test_a_key_for_digests_stays_one():
    key = litepqc.PrivateKey.from_bytes(KEY, algorithm="hashml-dsa-44")
    assert litepqc.PrivateKey.from_bytes(key.to_bytes()).algorithm == "HashML-DSA-44"
    with pytest.raises(litepqc.LitePQCError, match="cannot say that it is for HashML-DSA-44"):
        key.to_bytes("raw")


def test_no_damaged_or_cut_file_gives_a_key():
    for whole in KEY, named("ML-DSA-44", KEY):
        for at in (*range(64), *range(64, len(whole), 61), len(whole) - 1):
            for data in whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]:
                with pytest.raises(litepqc.LitePQCError):
                    litepqc.PrivateKey.from_bytes(data)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (KEY[:-1] + b"!", "", "is damaged: its checksum is wrong"),
        (KEY + b"\r\n", "", "it has 1394 bytes, and a sealed key of ML-DSA-44 has 1392"),
        (KEY[:9], "", "is a sealed key that is cut short"),
        (KEY[:32], "--algorithm ML-DSA-44", "it has 32 bytes, and a sealed key"),
        (KEY, "--algorithm ML-DSA-65", "is a key of ML-DSA-44, and not of ML-DSA-65"),
        (named("ML-DSA-65", KEY), "", "it names two algorithms"),
        (stored("ML-DSA-44", version=2)[1], "", "of version 2, and this release reads up to"),
        (named("ML-DSA-44", stored("ML-DSA-44", version=2)[1]), "", "upgrade LitePQC"),
        (stored("ML-DSA-44", number=7)[1], "", "of an algorithm that this release lacks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(data, options, cause):
    write("signer", data)
    assert cause in refused(f"{SIGN} {options}")
    assert cause in refused(f"pubkey --key signer --pub out {options}")


def test_a_file_with_the_plain_key_too_is_not_used_in_silence():
    plain = litepqc.keygen("ML-DSA-44", seed=bytes(range(32)))
    assert plain.public_key.to_bytes("raw") == PUBLIC
    write("signer", read("signer") + plain.to_bytes())
    assert "holds 2 keys" in refused(SIGN)


@pytest.mark.parametrize("line", [KEYGEN, SIGN, DECAPS])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--on host", "its target is soc, and not host"),
        ("--on soc-sw", "its target is soc, and not soc-sw"),
        ("--on m4", "its target is soc, and not m4"),
        ("--engine fast", "needs the protected engine, and not the fast one"),
        ("--order 2", "always masked at order 1"),
    ],
)
def test_what_cannot_open_a_sealed_key_is_refused(line, options, cause):
    assert cause in refused(f"{line} {options}")


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        (f"{KEYGEN} --encrypt", 2, "cannot have a password"),
        (f"{KEYGEN} --password-file message", 2, "cannot have a password"),
        (f"{KEYGEN} --form seed", 2, "has no form 'seed'"),
        ("keygen ML-DSA-44 --sealed --key signer --pub p", 1, "signer already exists"),
        ("keygen Falcon-512 --sealed --key k --pub p", 1, "Falcon-512 has no sealed keys"),
        ("sign --key receiver --signature out message", 1, "the key is for key encapsulation"),
        ("decaps --key signer --ciphertext ciphertext --secret s", 1, "the key is for signatures"),
        ("decaps --key receiver --ciphertext message --secret s", 1, "the ciphertext has 5 bytes"),
        (f"{SIGN} --context {'x' * 256}", 1, "the context has 256 bytes"),
        ("encaps --pub receiver --ciphertext c --secret s", 1, "`litepqc pubkey` writes that"),
        ("seal --key signer --out out", 1, "sealed already"),
        ("seal --key signer --out signer --force", 1, "both an input and an output"),
        ("bench ML-KEM-512 --sealed --on host", 1, "its target is soc, and not host"),
        ("bench ML-KEM-512 --sealed --order 2", 1, "always masked at order 1"),
        ("bench ML-KEM-512 --sealed --variant seed", 1, "has no variant 'seed'"),
        ("bench ML-KEM-512 --sealed --operation encaps", 2, "choose from keygen, decaps"),
        ("bench SHA3-256 --sealed", 2, "SHA3-256 takes no --sealed"),
        ("bench Falcon-512 --sealed", 1, "Falcon-512 has no sealed keys"),
    ],
)
def test_a_wrong_use_gets_its_cause(line, status, cause):
    assert cause in refused(line, status)


def test_only_a_seed_that_is_sound_can_be_sealed():
    command("keygen ML-DSA-44 --key expanded --pub pub --form expanded")
    assert "only a key that has its seed" in refused("seal --key expanded --out out")
    assert "is a public key" in refused("seal --key pub --out out")
    for seed, cause in (bytes(32), "blank"), (b"short", "has 5 bytes"):
        with pytest.raises(litepqc.LitePQCError, match=cause):
            litepqc.keygen("ML-DSA-44", seed=seed, sealed=True)
    with pytest.raises(TypeError, match="takes a PrivateKey"):
        litepqc.seal(litepqc.PublicKey.load("pub"))
