"""The builds that leave things out: what they still do, and their code and RAM."""

import ctypes as c
import hashlib
import subprocess

import pytest
from performance.footprint import KEM, SIGNATURE, Build, measure

from litepqc import _catalog
from litepqc._api.signing import KeyForm
from litepqc._base import paths
from litepqc._build import programs
from litepqc._device import soc_simulator
from litepqc._measure.cases import benchmark
from support import library_api, ml_dsa_inputs
from support.library_api import Status, refusal
from support.ml_dsa_inputs import MESSAGE, REFERENCES, SEED, keys
from support.sig_api import Sig
from support.small_build import SMALL_VERIFIER
from support.tampering import flipped

KIB = 1024
BOOT_LOADER = paths.ROOT / "tests" / "support" / "soc_programs" / "boot_loader.c"
SIGNATURES = [item.name for item in _catalog.ALGORITHMS if item.service == "sig"]


@pytest.fixture
def small_verifier(monkeypatch):
    loaded = c.CDLL(str(programs.shared_library(defines=SMALL_VERIFIER)))
    monkeypatch.setattr(library_api, "library", lambda: loaded)


def linked(footprint):
    """The link map, without the sections that the linker dropped."""
    text = footprint.image.with_suffix(".map").read_text()
    return text.partition("Linker script and memory map")[2]


@pytest.mark.slow
def test_a_small_verifier_in_portable_c_takes_10_kib_of_code_and_5_kib_of_ram():
    found = measure(SIGNATURE, Build("m4", ("SMALL", "VERIFY_ONLY", "PORTABLE")))
    assert 4 * KIB < found.code <= 10 * KIB
    assert 3 * KIB < found.ram["verify"] <= 5 * KIB
    assert "lpqc_ml_dsa_verify" in linked(found)
    assert "lpqc_ml_dsa_keygen" not in linked(found) and "lpqc_ml_dsa_sign" not in linked(found)


@pytest.mark.parametrize("name", [KEM, SIGNATURE])
def test_an_engine_only_build_works_and_links_no_software_arithmetic(name):
    kept = linked(measure(name, Build("soc", ("ENGINE_ONLY",))))
    assert "lpqc_engine_ops" in kept
    for part in ("lpqc_portable_ops", "lpqc_keccak_f", "_kernels", "twiddles"):
        assert part not in kept


@pytest.mark.slow
def test_a_verifier_on_the_engine_alone_takes_3_kib_of_code():
    assert KIB < measure(SIGNATURE, Build("soc", ("ENGINE_ONLY", "VERIFY_ONLY"))).code <= 3 * KIB


@pytest.mark.slow
def test_a_verifier_on_the_engine_alone_can_still_hash_in_pieces_and_test_itself():
    flags = Build("soc", ("ENGINE_ONLY", "VERIFY_ONLY")).flags
    command = soc_simulator.command(programs.firmware([BOOT_LOADER], "soc", flags=flags))
    done = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    pk = bytes(i % 256 for i in range(1312))
    mu = REFERENCES[44].prehash_external_mu(pk, pk[:300])
    assert done.stdout.split() == [hashlib.shake_256(pk[:300]).hexdigest(64), mu.hex()]


@pytest.mark.usefixtures("small_verifier")
@pytest.mark.parametrize("size", REFERENCES)
@pytest.mark.parametrize("cases", [ml_dsa_inputs.hint_cases, ml_dsa_inputs.bound_cases])
def test_a_small_verifier_judges_signatures_at_the_edge_rightly(size, cases):
    scheme, pk = Sig(f"ml_dsa_{size}"), ml_dsa_inputs.zero_public_key(size)
    for title, (signature, valid) in cases(size).items():
        assert scheme.verifies(signature, MESSAGE, pk) == valid, title


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_small_verifier_accepts_what_the_usual_build_signs(name, request):
    symbol = benchmark(name).symbol.removeprefix("lpqc_")
    pk, sk = Sig(symbol).keygen_from_seed(SEED)
    signature = Sig(symbol).sign(MESSAGE, sk, SEED)
    request.getfixturevalue("small_verifier")
    assert Sig(symbol).verifies(signature, MESSAGE, pk)
    assert not Sig(symbol).verifies(signature, flipped(MESSAGE, 0), pk)


@pytest.mark.usefixtures("small_verifier")
def test_a_verifier_refuses_every_call_that_takes_or_makes_a_secret_key():
    scheme, (pk, sk) = Sig("ml_dsa_44"), keys(44)
    assert scheme.mu(pk, KeyForm.PUBLIC, [MESSAGE]) == REFERENCES[44].prehash_external_mu(
        pk, MESSAGE
    )
    for call, *arguments in [
        (scheme.keygen, SEED),
        (scheme.keygen_from_seed, SEED),
        (scheme.sign, MESSAGE, sk),
        (scheme.sign_from_seed, MESSAGE, SEED),
        (scheme.check, sk),
        (scheme.mu, SEED, KeyForm.SEED, []),
    ]:
        assert refusal(call, *arguments) == Status.LEFT_OUT
