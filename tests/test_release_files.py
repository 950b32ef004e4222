"""What users stored with an earlier release still opens, and an unknown version is refused.

The tests of the key formats, the roster and the flash hold the same for their own files.
"""

import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from dilithium_py.ml_dsa import ML_DSA_44

from litepqc import LitePQCError
from litepqc._measure.leakage import campaign, summary
from litepqc_models.masked_model import joined
from support import RELEASE_FILES, RELEASE_MESSAGE
from support.key_tools import der_of, litepqc, read, write
from support.library_api import Status, refusal
from support.masked_api import MaskedKey, layout
from support.signcryption_api import Signcryption

pytestmark = pytest.mark.usefixtures("empty_folder")
masked_schemes = pytest.mark.parametrize("name", ["ML-DSA-44", "qTESLA-I-pot"])
setla_forms = pytest.mark.parametrize("name", ["SETLA-KEX", "SETLA-KEM"])


@pytest.fixture(autouse=True)
def copies(tmp_path):
    shutil.copytree(RELEASE_FILES, tmp_path, dirs_exist_ok=True)


def version_2(name, at=0):
    stored = read(name)
    assert stored[at] == 1
    return stored[:at] + b"\2" + stored[at + 1 :]


def test_a_research_kems_keys_decapsulate_old_and_new_ciphertexts():
    name = "NewHope512-CCA"
    litepqc(f"encaps --pub {name}.pub --ciphertext new.ciphertext --secret new.secret --on host")
    for stem in name, "new":
        given = f"--key {name}.key --ciphertext {stem}.ciphertext"
        litepqc(f"decaps {given} --secret {stem}.received --on host")
        assert read(f"{stem}.received") == read(f"{stem}.secret")


def test_a_raw_sealed_key_decapsulates_an_old_ciphertext_on_its_device():
    given = "--key ML-KEM-512.sealed --ciphertext ML-KEM-512.ciphertext"
    litepqc(f"decaps {given} --secret received --device-secret test-device.secret")
    assert read("received") == read("ML-KEM-512.secret")


def test_a_sealed_key_in_pem_signs_for_its_public_key_on_its_device():
    write("message", b"new")
    litepqc("sign --key ML-DSA-44.sealed --signature s message --device-secret test-device.secret")
    public_key = der_of(read("ML-DSA-44.sealed.pub"))[-1312:]
    assert ML_DSA_44.verify(public_key, b"new", read("s"))


def test_a_device_secret_keeps_the_fingerprint_that_its_bitstreams_report():
    assert litepqc("device-secret show test-device.secret").stdout.startswith("a32f0ccb77a79c00 ")


@masked_schemes
def test_a_masked_key_signs_for_its_public_key(name):
    key = MaskedKey(name, order=1)
    key.stored = read(f"{name}.masked")
    assert key.sig.verifies(key.sign(b"new"), b"new", read(f"{name}.public"))


def test_a_masked_key_without_k_keeps_its_version_and_signs_only_hedged():
    key, public_key = MaskedKey("ML-DSA-44", order=1), read("ML-DSA-44.public")
    key.stored = read("ML-DSA-44.masked")
    hedges = layout(key).hedges
    for message in b"first", b"second":
        assert key.sig.verifies(key.sign(message), message, public_key)
    assert key.stored[4] == 1 and layout(key).hedges != hedges
    assert joined(layout(key).hedges) == joined(hedges)
    assert refusal(key.sign, b"new", deterministic=True) == Status.ARGUMENT
    assert refusal(key.sign, b"new", exact=True) == Status.ARGUMENT


@masked_schemes
def test_a_masked_key_of_an_unknown_version_is_refused_and_left_alone(name):
    key = MaskedKey(name, order=1)
    stored = read(f"{name}.masked")
    key.stored = later = stored[:4] + b"\3" + stored[5:]
    assert refusal(key.sign, b"new") == Status.SECRET_KEY
    assert key.stored == later


@setla_forms
def test_setlas_keys_open_old_and_new_messages_and_verify_an_old_signature(name):
    scheme, signature = Signcryption(name), read(f"{name}.signature")
    sender, receiver = read("SETLA-sender.public"), read("SETLA-receiver.public")
    opening = read("SETLA-receiver.secret"), sender
    assert scheme.open(read(f"{name}.sealed"), *opening) == [RELEASE_MESSAGE, signature]
    scheme.verify(signature, RELEASE_MESSAGE, sender, receiver)
    sealed = scheme.seal(b"new", read("SETLA-sender.secret"), receiver)
    assert scheme.open(sealed, *opening)[0] == b"new"


@setla_forms
def test_each_of_setlas_formats_is_refused_in_an_unknown_version(name):
    scheme = Signcryption(name)
    statuses = {
        f"{name}.sealed": Status.SIGNATURE,
        "SETLA-receiver.secret": Status.SECRET_KEY,
        "SETLA-sender.public": Status.PUBLIC_KEY,
    }
    for later, status in statuses.items():
        given = [version_2(file) if file == later else read(file) for file in statuses]
        assert refusal(scheme.open, *given) == status
    keys = read("SETLA-sender.public"), read("SETLA-receiver.public")
    signature = version_2(f"{name}.signature")
    assert refusal(scheme.verify, signature, RELEASE_MESSAGE, *keys) == Status.SIGNATURE


def test_a_leakage_summary_is_read_whole_and_written_back_the_same(tmp_path):
    stored = json.loads(read("summary.json"))
    found = summary.read(tmp_path / "summary.json", stored["firmware"])
    assert summary.row("refresh", found["experiments"]["refresh"])[2:4] == ["381", "40"]
    summary.write(tmp_path / "again.json", found)
    assert json.loads(read("again.json")) == stored


def test_a_saved_t_test_gives_its_summarys_figures(tmp_path):
    entry = json.loads(read("summary.json"))["experiments"]["refresh"]
    statistic = campaign._load(tmp_path, SimpleNamespace(identity=entry["identity"]))
    assert (len(statistic.t), statistic.traces) == (entry["cycles"], entry["traces"])
    assert statistic.peaks.round(2).tolist() == list(entry["largest_t"].values())


def test_leakage_results_of_an_unknown_version_are_refused_by_name(tmp_path):
    stored, arrays = json.loads(read("summary.json")), dict(np.load("t.npz"))
    assert stored["version"] == arrays["version"] == 1
    (tmp_path / "summary.json").write_text(json.dumps(stored | {"version": 2}))
    np.savez("t.npz", **arrays | {"version": 2})
    with pytest.raises(LitePQCError, match=r"summary\.json has version 2"):
        summary.read(tmp_path / "summary.json", stored["firmware"])
    with pytest.raises(LitePQCError, match=r"t\.npz has version 2"):
        campaign._load(tmp_path, SimpleNamespace(identity=arrays["identity"]))
