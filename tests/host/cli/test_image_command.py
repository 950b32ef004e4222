"""`litepqc image`, and the options that put a signed image on the simulated SoC."""

import hashlib
import struct
import subprocess

import pytest
from click.testing import CliRunner
from dilithium_py.ml_dsa import ML_DSA_44
from imgtool.image import Image, VerifyResult
from imgtool.main import imgtool

from litepqc import PublicKey
from support import RELEASE_FILES, installed_command
from support.key_tools import litepqc, read, refused, write

PAYLOAD = bytes(range(1, 202))
SIGN = "image sign --key key --version 1.2.3+4"
SIGNED_BYTES = 32 + 204 + 12


@pytest.fixture(autouse=True)
def _an_image(empty_folder):
    write("ram.bin", PAYLOAD)
    litepqc("keygen ML-DSA-44 --key key --pub pub")
    litepqc(f"{SIGN} ram.bin --out image")


def one_line(line, status=1):
    message = refused(line, status).splitlines()
    assert status == 2 or len(message) == 1
    return message[-1]


def test_mcuboots_own_tool_reads_an_image_and_finds_its_hash_right():
    shown = CliRunner().invoke(imgtool, ["dumpinfo", "image"], catch_exceptions=False).output
    key_hash = hashlib.sha256(PublicKey.load("pub").to_bytes("der")).digest()
    for fact in ("1.2.3+4", "RAM_LOAD", "0x40000000", "0x6908", "SHA256", "KEYHASH", "(0xa4)"):
        assert fact in shown
    assert " ".join(f"{byte:#04x}" for byte in key_hash[:8]) in shown
    assert Image.verify("image", None)[:2] == (VerifyResult.OK, (1, 2, 3, 4))


def test_the_signature_is_plain_ml_dsa_of_the_documented_bytes_and_context():
    image, key = read("image"), PublicKey.load("pub").to_bytes("raw")
    assert image[32 : SIGNED_BYTES - 12] == PAYLOAD + bytes(3)
    assert ML_DSA_44.verify(key, image[:SIGNED_BYTES], image[-2420:], ctx=b"LitePQC image")


def test_a_signature_of_a_file_and_one_of_an_image_do_not_pass_for_each_other():
    write("signed", read("image")[:SIGNED_BYTES])
    write("of_image", read("image")[-2420:])
    assert "not valid" in one_line("verify --pub pub --signature of_image signed")
    litepqc("sign --key key --signature of_file signed")
    write("forged", read("image")[:-2420] + read("of_file"))
    assert "signature of forged is not valid" in one_line("image inspect forged --pub pub")


def test_an_image_that_its_first_release_signed_still_verifies():
    write("old", (RELEASE_FILES / "signed.img").read_bytes())
    write("old.pub", (RELEASE_FILES / "signed.img.pub").read_bytes())
    assert "1.2.3+4" in litepqc("image inspect old --pub old.pub --min-version 1.2.3+4").stdout
    assert "signed by another key" in one_line("image inspect old --pub pub")


def test_inspect_shows_the_facts_and_says_whether_it_verified():
    shown = litepqc("image inspect image").stdout
    assert all(fact in shown for fact in ("1.2.3+4", "204 bytes", "ML-DSA-44", "not checked"))
    assert (
        "Signature:  valid" in litepqc("image inspect image --pub pub --min-version 1.2.3+4").stdout
    )
    assert "least is 1.2.4+0" in one_line("image inspect image --pub pub --min-version 1.2.4")
    assert "needs --pub" in one_line("image inspect image --min-version 1", 2)
    litepqc("keygen ML-DSA-44 --key other --pub other.pub")
    assert "another key" in one_line("image inspect image --pub other.pub")


def test_an_encrypted_key_of_another_set_signs():
    write("password", b"secret\n")
    litepqc("keygen ML-DSA-87 --key big --pub big.pub --password-file password")
    litepqc("image sign ram.bin --key big --password-file password --version 7 --out big.img")
    assert "7.0.0+0" in litepqc("image inspect big.img --pub big.pub").stdout


def test_a_bad_image_gets_one_line():
    image = read("image")
    cases = [
        *((image[:length], "is cut short") for length in (4, 31, 100, 238, 250, len(image) - 1)),
        (b"", "not a signed image"),
        (PAYLOAD, "not a signed image"),
        (image + b"\0", "more bytes after its end"),
        (image[:40] + b"x" + image[41:], "do not match its hash"),
        (image[:12] + struct.pack("<I", 2**32 - 4) + image[16:], "is cut short"),
        (image[:8] + b"\0\2" + image[10:], "damaged header"),
        (image[:SIGNED_BYTES] + b"\x07\x69\4\0", "without an ML-DSA signature"),
        (image + bytes(1 << 20), "too large"),
    ]
    for data, message in cases:
        write("bad", data)
        assert message in one_line("image inspect bad --pub pub")


def test_no_changed_byte_of_the_header_or_the_tlvs_passes():
    image = read("image")
    for at in (*range(32), *range(SIGNED_BYTES - 12, SIGNED_BYTES + 81)):
        write("bad", image[:at] + bytes([image[at] ^ 4]) + image[at + 1 :])
        one_line("image inspect bad --pub pub")


def test_what_cannot_be_signed_gets_one_line():
    write("empty", b"")
    write("program.elf", b"\x7fELF")
    write("large", bytes(254 * 1024))
    write("program.cpp", "// Grüße\nint main() {}\n".encode())
    litepqc("keygen ML-KEM-512 --key kem --pub kem.pub")
    litepqc("keygen ML-DSA-44 --key key.der --pub pub.der")
    for line, message in [
        (f"{SIGN} image --out new", "signed already"),
        (f"{SIGN} empty --out new", "empty"),
        (f"{SIGN} program.elf --out new", "ELF"),
        (f"{SIGN} program.cpp --out new", "is text"),
        (f"{SIGN} kem --out new", "is text"),
        (f"{SIGN} . --out new", "not a regular file"),
        ("image sign key.der --key key.der --version 1 --out new", "is the private key"),
        (f"{SIGN} large --out new", "no SoC has more"),
        (f"{SIGN} missing.bin --out new", "no file"),
        (f"{SIGN} ML-KEM-7 --out new", "ML-KEM-7"),
        (f"{SIGN} ram.bin --out image", "already exists"),
        (f"{SIGN} ram.bin --out key --force", "both an input and an output"),
        (f"{SIGN} ram.bin --out ram.bin --force", "both an input and an output"),
        ("image sign ram.bin --key kem --version 1 --out new", "images are signed with"),
    ]:
        assert message in one_line(line)


@pytest.mark.parametrize(
    "version", ["", "256", "1.256", "1.2.65536", "1+4294967296", "1.2.3.4", "v1"]
)
def test_a_version_that_the_header_cannot_hold_is_refused(version):
    line = f"image sign ram.bin --key key --version '{version}' --out new"
    assert "is not a version" in one_line(line, 2)


def test_a_key_command_runs_on_a_locked_soc_only_with_a_good_image():
    litepqc(f"{SIGN} ML-KEM-512 --out link")
    keygen = "keygen ML-KEM-512 --key new --pub new.pub --boot-key pub"
    refusal = "Error: the boot ROM refused the firmware: "
    assert one_line(keygen) == refusal + "it is not signed"
    assert one_line(f"{keygen} --image link --min-version 2") == refusal + "its version is too old"
    for other in "--sealed", "--order 2":
        assert "needs an image that serves" in one_line(f"{keygen} --image link {other}")
    litepqc(f"{keygen} --image link --min-version 1.2.3")
    litepqc("encaps --pub new.pub --ciphertext ct --secret sent")
    litepqc("decaps --key new --ciphertext ct --secret received")
    assert read("sent") == read("received")


def test_a_signed_program_runs_on_a_locked_soc_with_its_input_output_and_status():
    write("mine.c", b"#include <stdio.h>\nint main(void) { putchar(getchar() + 1); return 7; }\n")
    litepqc(f"{SIGN} mine.c --out mine")
    run = "run", "--image", "mine", "--boot-key", "pub"
    assert installed_command.litepqc(*run, status=7, typed="a").stdout == "b"
    assert "too old" in installed_command.litepqc(*run, "--min-version", 2, status=1).stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--min-version 1", "needs --boot-key"),
        ("--boot-key pub --on host", "--boot-key needs the simulated engine"),
        ("--boot-key pub --port nowhere", "--boot-key needs the simulated engine"),
        ("--image image --on m4", "--image needs --on soc"),
    ],
)
def test_an_option_that_would_have_no_effect_is_refused(line, message):
    assert message in one_line(f"keygen ML-KEM-512 --key new --pub new.pub {line}", 2)


@pytest.mark.parametrize(
    ("option", "name"), [("--device-secret", "secret"), ("--boot-key", "pub"), ("--image", "image")]
)
def test_not_even_force_replaces_a_file_that_says_which_device_this_is(option, name):
    litepqc("device-secret new secret")
    before = read(name)
    for line in "keygen ML-DSA-44 --key new --pub", f"{SIGN} ram.bin --out":
        assert "both an input and an output" in one_line(f"{line} {name} {option} {name} --force")
    assert read(name) == before
    litepqc(f"pubkey --key key --pub {name} --force")


@pytest.mark.slow
def test_a_locked_device_makes_a_sealed_key_which_then_signs_an_image():
    litepqc(f"{SIGN} ML-DSA-44 --sealed-firmware --out link")
    locked = "--boot-key pub --image link"
    litepqc(f"keygen ML-DSA-44 --sealed --key sealed --pub sealed.pub {locked}")
    litepqc(f"image sign ram.bin --key sealed --version 1 --out new {locked}")
    litepqc("image inspect new --pub sealed.pub")


@pytest.mark.slow
def test_a_locked_device_is_a_member_of_a_group_with_a_sealed_key():
    litepqc(f"{SIGN} GAKE-KEM --sealed-firmware --signature ML-DSA-44 --out member")
    litepqc(f"{SIGN} ML-DSA-44 --sealed-firmware --out keys")
    group = "group --members 2 --sealed --boot-key pub --image member --image keys"
    assert "needs an image that serves" in litepqc(f"{group} --signature ML-DSA-87", 1).stderr
    assert "sealed keys" in litepqc(f"{group} --signature ML-DSA-44").output


@pytest.mark.slow
def test_a_locked_board_takes_a_signed_image_over_its_port_and_keeps_it():
    litepqc(f"{SIGN} ML-KEM-512 --out link")
    with subprocess.Popen(["litepqc", "sim", "--boot-key", "pub"], stdout=subprocess.PIPE) as board:
        try:
            port = f"--port {board.stdout.readline().decode().strip()}"
            assert "Loading" in litepqc(f"firmware ML-KEM-512 {port} --image link").stderr
            assert not litepqc(f"keygen ML-KEM-512 --key new --pub new.pub {port}").stderr
        finally:
            board.terminate()
