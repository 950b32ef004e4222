"""Signatures through the link, `list`, `bench` and `acvp`."""

import hashlib
from dataclasses import replace
from itertools import islice
from statistics import mean

import pytest

from litepqc import _catalog
from litepqc._api import listing
from litepqc._api.signing import Input, KeyForm, Signer
from litepqc._apps import acvp
from litepqc._base.errors import LitePQCError
from litepqc._build import images, programs
from litepqc._device.device import Device
from litepqc._device.link import Refused
from litepqc._device.messages import LibraryStatus, Status
from litepqc._measure import bench
from litepqc._measure.cases import benchmark
from litepqc._measure.cases.base import SLOW_RUNS
from litepqc._measure.comparison import Comparison
from support.manual import example_output

SCHEMES = [
    benchmark(algorithm.name) for algorithm in _catalog.ALGORITHMS if algorithm.kind == "signature"
]
ML_DSA, QTESLA = benchmark("ML-DSA-44"), benchmark("qTESLA-III-pot")
REFERENCE, SEED = ML_DSA.model.reference, bytes(range(32))
RANDOM = 8  # lpqc_status
PK, SK = REFERENCE.key_derive(SEED)
EACH = pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.name)


@pytest.fixture(scope="module")
def device():
    with Device("host") as running:
        yield running


@EACH
def test_short_and_streamed_messages_sign_and_verify_as_the_reference_does(device, scheme):
    signer = Signer(device, scheme.name)
    pk, sk = signer.keygen(SEED)
    assert signer.public_key(sk) == pk
    for length in 0, 4096, 4097, 100_001:
        message = scheme.fixed_bytes("message", 0, length)
        signature = signer.sign(sk, message, random=SEED)
        pieces = [message[:5], b"", message[5:]]
        assert signature == signer.sign(SEED, pieces, from_seed=True, random=SEED)
        assert signer.verify(pk, signature, message)
        assert not signer.verify(pk, signature, message + b"\0")
    assert signature == scheme.signature(sk, message, SEED)[0]
    for wrong in b"", signature[:-1], signature + b"\0", signature + bytes(100_000):
        assert not signer.verify(pk, wrong, message)


def test_a_context_mu_and_hedging_sign_as_the_reference_does(device):
    signer, context = Signer(device, ML_DSA.name), bytes(255)
    expected = REFERENCE.sign(SK, b"abc", context, deterministic=True)
    mu = signer.mu(PK, KeyForm.PUBLIC, b"abc", context)
    assert signer.sign(SK, b"abc", context, deterministic=True) == expected
    assert signer.sign(SK, mu, form=Input.MU, deterministic=True) == expected
    assert signer.verify(PK, expected, b"abc", context) and not signer.verify(PK, expected, b"abc")
    hedged = {signer.sign(SK, b"abc") for _ in range(2)}
    assert len(hedged) == 2 and all(REFERENCE.verify(PK, b"abc", one) for one in hedged)


@pytest.mark.parametrize(
    ("scheme", "operation", "inputs", "status", "cause"),
    [
        (ML_DSA, "keygen", [bytes(31)], LibraryStatus.LENGTH, "seed has the wrong length"),
        (ML_DSA, "sign", [SK[1:], b""], LibraryStatus.LENGTH, "secret key has the wrong length"),
        (ML_DSA, "sign", [SK, b"", bytes(256)], LibraryStatus.LENGTH, "longer than 255"),
        (ML_DSA, "sign", [SK, b"", b"", 0, 2], LibraryStatus.ARGUMENT, ""),
        (ML_DSA, "sign", [SK, b"", b"", 2**31], LibraryStatus.ARGUMENT, ""),
        (ML_DSA, "sign", [SK, b"", b"", b"\0"], Status.WRONG_INPUTS, "inputs"),
        (ML_DSA, "sign", [SK, b""], RANDOM, "random source"),
        (ML_DSA, "verify", [PK[1:], b"", b""], LibraryStatus.LENGTH, "public key has the wrong"),
        (ML_DSA, "check-secret-key", [SK[:-4] + bytes(4)], LibraryStatus.SECRET_KEY, "malformed"),
        (ML_DSA, "sign", [SK[:32], b""], LibraryStatus.LENGTH, "secret key has the wrong length"),
        (ML_DSA, "sign-from-seed", [SK, b""], LibraryStatus.LENGTH, "seed has the wrong length"),
        (ML_DSA, "start-mu", [PK[:32], KeyForm.PUBLIC], LibraryStatus.LENGTH, "public key has"),
        (ML_DSA, "start-mu", [SK[:32], KeyForm.SECRET], LibraryStatus.LENGTH, "secret key has"),
        (ML_DSA, "start-mu", [SK[:1312], KeyForm.SECRET], LibraryStatus.LENGTH, "secret key has"),
        (ML_DSA, "start-mu", [PK, len(KeyForm)], LibraryStatus.ARGUMENT, ""),
        (ML_DSA, "start-mu", [PK], Status.WRONG_INPUTS, "inputs"),
        (
            ML_DSA,
            "start-mu",
            [PK, KeyForm.PUBLIC, bytes(256)],
            LibraryStatus.LENGTH,
            "longer than 255",
        ),
        (ML_DSA, "absorb", [b""], Status.STATE_LOST, "state is gone"),
        (
            QTESLA,
            "sign-from-seed",
            [SEED, b"", b"a"],
            LibraryStatus.LENGTH,
            "has no context strings",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(device, scheme, operation, inputs, status, cause):
    with pytest.raises(Refused, match=cause or None) as refusal:
        device.call(scheme.name, operation, inputs, random=b"short")
    assert (refusal.value.status, refusal.value.state) == (status, None)


def test_list_gives_each_signatures_tier_and_sizes():
    entries = {entry["name"]: entry for entry in listing.entries()}
    tiers = [entries[scheme.name]["tier"] for scheme in SCHEMES]
    assert tiers == 3 * ["standard"] + (len(SCHEMES) - 3) * ["research"]
    sizes = entries["ML-DSA-65"]["sizes"]  # FIPS 204, Table 2
    assert [sizes[key] for key in ("public_key", "secret_key", "signature")] == [1952, 4032, 3309]


def test_every_image_fits_the_board():
    """The linker refuses one that leaves too little for the stack."""
    for family in {_catalog.family_of(scheme.name) for scheme in SCHEMES}:
        assert programs.ram_needed(images.image(family, "soc")) <= 256 * 1024


def test_the_soc_signs_a_streamed_message():
    with Device("soc") as soc:
        signer = Signer(soc, ML_DSA.name)
        signature = signer.sign(SEED, [b"a", b"bc"], b"context", from_seed=True, deterministic=True)
        assert signature == REFERENCE.sign(SK, b"abc", b"context", deterministic=True)
        assert signer.verify(PK, signature, b"abc", b"context")


@pytest.mark.parametrize(
    "scheme",
    [pytest.param(s, marks=[] if s is QTESLA else pytest.mark.slow, id=s.name) for s in SCHEMES],
)
def test_bench_signs_with_the_expected_attempts(scheme):
    rows = bench.measure([scheme], ["host"])
    assert [(row["runs"], "attempts" in row) for row in rows] == [(10, 0), (100, 1), (10, 0)]
    cases = list(scheme.cases("sign", {}))
    assert len({case.inputs for case in cases}) == 100
    assert {len(case.inputs[1]) for case in cases} == {32}
    for attempts in rows[1]["attempts"], mean(case.attempts for case in cases[:SLOW_RUNS]):
        assert attempts == pytest.approx(scheme.expected_attempts, rel=0.02)
    assert [cells[-1] for cells in Comparison(rows).cells()] == [
        "",
        f"{rows[1]['attempts']:.2f}",
        "",
    ]


@pytest.mark.parametrize(("threshold", "runs"), [(0, SLOW_RUNS), (2**62, 100)])
def test_a_slow_simulated_operation_stops_early(monkeypatch, threshold, runs):
    monkeypatch.setitem(bench.TARGETS, "host", replace(bench.TARGETS["host"], simulated=True))
    monkeypatch.setattr(bench, "SLOW_CYCLES", threshold)
    row = bench.measure([QTESLA], ["host"])[1]
    attempts = mean(case.attempts for case in islice(QTESLA.cases("sign", {}), runs))
    assert (row["runs"], row["attempts"]) == (runs, round(attempts, 2))


def answer(device, mode, group, case):
    case = {"tcId": 1} | {k: v.hex() if isinstance(v, bytes) else v for k, v in case.items()}
    groups = [{"tgId": 1, "parameterSet": ML_DSA.name, **group, "tests": [case]}]
    response = acvp.respond({"algorithm": "ML-DSA", "mode": mode, "testGroups": groups}, device)
    return response["testGroups"][0]["tests"][0]


EXTERNAL = {"signatureInterface": "external", "preHash": "pure"}
PRE_HASH = EXTERNAL | {"preHash": "preHash"}
SHA2_256 = bytes.fromhex("0609608648016503040201") + hashlib.sha256(b"abc").digest()


def test_acvp_key_generation_gives_the_references_keys(device):
    response = answer(device, "keyGen", {}, {"seed": SEED})
    assert response == {"tcId": 1, "pk": PK.hex().upper(), "sk": SK.hex().upper()}


@pytest.mark.parametrize(
    ("group", "case", "formatted"),
    [
        ({"signatureInterface": "internal"}, {"message": b"abc"}, b"abc"),
        ({"externalMu": True}, {"mu": hashlib.shake_256(SK[64:128] + b"m").digest(64)}, b"m"),
        (EXTERNAL, {"message": b"abc", "context": b"c"}, b"\0\1cabc"),
        (PRE_HASH, {"message": b"abc", "hashAlg": "SHA2-256"}, b"\1\0" + SHA2_256),
    ],
    ids=["internal", "mu", "pure", "pre-hash"],
)
def test_acvp_signs_and_verifies_as_the_reference_does(device, group, case, formatted):
    for deterministic, rnd in (True, bytes(32)), (False, b"r" * 32):
        signature = REFERENCE._sign_internal(SK, formatted, rnd)
        signing = group | {"deterministic": deterministic}, case | {"sk": SK, "rnd": rnd}
        assert answer(device, "sigGen", *signing)["signature"] == signature.hex().upper()
    for given in signature, signature[::-1], signature[1:]:
        response = answer(device, "sigVer", group, case | {"pk": PK, "signature": given})
        assert response["testPassed"] is (given == signature)


@pytest.mark.parametrize(
    ("group", "case", "cause"),
    [
        (EXTERNAL, {"sk": SEED}, '"sk" has the wrong length'),
        (EXTERNAL, {"context": bytes(256)}, '"context" is longer than 255'),
        (EXTERNAL | {"deterministic": False}, {}, '"rnd" is missing'),
        (PRE_HASH, {"hashAlg": "MD5"}, "hashAlg 'MD5' is not supported"),
        ({"externalMu": True}, {"mu": SEED}, '"mu" has the wrong length'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_acvp_names_a_bad_case(device, group, case, cause):
    with pytest.raises(LitePQCError, match=f"tgId 1, tcId 1: {cause}"):
        answer(device, "sigGen", {"deterministic": True} | group, {"sk": SK, "message": b""} | case)


def test_the_example_in_the_manual_runs(tmp_path):
    assert example_output("signatures.md", tmp_path) == "the signature is valid\n"
