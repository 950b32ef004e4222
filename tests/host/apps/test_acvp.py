"""`litepqc acvp`: the forms of a prompt, Monte Carlo tests, and malformed files."""

import gzip
import hashlib
import json

import pytest
from click.testing import CliRunner
from Crypto.Hash import cSHAKE128
from dilithium_py.ml_dsa import ML_DSA_44

from litepqc._apps.acvp import hashes
from litepqc._cli import main
from litepqc._device.device import Device
from litepqc._measure.cases import benchmark
from support import published_vectors

KNOWN = benchmark("ML-KEM-512").exchange(0)
SEED = {"d": KNOWN.keygen_random[:32].hex(), "z": KNOWN.keygen_random[32:].hex()}
WHOLE_SEED = SEED["d"] + SEED["z"]
CIPHERTEXT, SECRET = KNOWN.ciphertext.hex(), KNOWN.shared_secret.hex().upper()


def prompt(algorithm, group, *cases, **fields):
    tests = [{"tcId": 5 + index, **case} for index, case in enumerate(cases)]
    groups = [{"tgId": 2, "testType": "AFT", **group, "tests": tests}]
    return {"vsId": 9, "algorithm": algorithm, **fields, "testGroups": groups}


def kem(function, *cases, **group):
    group = {"parameterSet": "ML-KEM-512", "function": function, **group}
    return prompt("ML-KEM", group, *cases, mode="encapDecap" if function else "keyGen")


def sha3(*cases, **group):
    return prompt("SHA3-256", group, *cases)


@pytest.fixture
def acvp(tmp_path):
    def run(content, status=0, order=0):
        path = tmp_path / "prompt"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        result = CliRunner().invoke(
            main, ["acvp", str(path), f"--order={order}"], catch_exceptions=False
        )
        assert result.exit_code == status, result.stderr
        if status:
            assert not result.stdout
            return result.stderr
        return json.loads(result.stdout)

    return run


def answers(response):
    [group] = response["testGroups"]
    return [{k: v for k, v in case.items() if k != "tcId"} for case in group["tests"]]


PLAIN = sha3({"msg": "616263", "len": 24})
TEXT = json.dumps(PLAIN, indent=1)
DIGEST = hashlib.sha3_256(b"abc").hexdigest().upper()
RESPONSE = PLAIN | {"testGroups": [{"tgId": 2, "tests": [{"tcId": 5, "md": DIGEST}]}]}


def test_a_prompt_gets_the_same_response_however_it_is_encoded(acvp):
    windows = TEXT.replace("\n", "\r\n")
    for content in (gzip.compress(TEXT.encode()), *map(windows.encode, ("utf-8-sig", "utf-16"))):
        assert acvp(content) == RESPONSE
    assert acvp([{"acvVersion": "1.0"}, PLAIN]) == [{"acvVersion": "1.0"}, RESPONSE]


def test_both_spellings_of_the_empty_message_give_its_digest(acvp):
    expected = {"md": hashlib.sha3_256().hexdigest().upper()}
    assert answers(acvp(sha3({"msg": "00", "len": 0}, {"msg": "", "len": 0}))) == [expected] * 2


def test_each_ml_kem_function_gives_the_known_answer(acvp):
    ek, dk = KNOWN.public_key.hex().upper(), KNOWN.secret_key.hex().upper()
    assert answers(acvp(kem(None, SEED))) == [{"ek": ek, "dk": dk}]
    encapsulation = kem("encapsulation", {"ek": ek, "m": KNOWN.encaps_random.hex()})
    assert answers(acvp(encapsulation)) == [{"c": CIPHERTEXT.upper(), "k": SECRET}]
    for decapsulation in (
        kem("decapsulation", {"c": CIPHERTEXT, "dk": dk}),
        kem("decapsulation", {"c": CIPHERTEXT}, dk=dk),
        kem("decapsulation", {"c": CIPHERTEXT, **SEED}, keyFormat="seed"),
        kem("decapsulation", {"c": CIPHERTEXT, "seed": WHOLE_SEED}, keyFormat="seed"),
        kem("decapsulation", {"c": CIPHERTEXT, "seed": WHOLE_SEED, **SEED}, keyFormat="seed"),
    ):
        assert answers(acvp(decapsulation)) == [{"k": SECRET}]
    for function, field, key in [("encapsulation", "ek", ek), ("decapsulation", "dk", dk)]:
        keys = [{field: value} for value in (key, key + "00", "FFFF" + key[4:])]
        verdicts = answers(acvp(kem(f"{function}KeyCheck", *keys)))
        assert [verdict["testPassed"] for verdict in verdicts] == [True, False, False]


@pytest.mark.parametrize("key_format", ["seed", "expanded"])
def test_ml_dsas_revision_tr1_signs_with_either_key_format(acvp, key_format):
    seed, rnd, message = bytes(range(32)), bytes(range(32, 64)), b"message"
    _, secret = ML_DSA_44.key_derive(seed)
    key = {"seed": seed.hex()} if key_format == "seed" else {"sk": secret.hex()}
    mu = hashlib.shake_256(secret[64:128] + message).digest(64)
    case = {**key, "rnd": rnd.hex(), "message": message.hex(), "context": "07", "mu": mu.hex()}
    for interface, formatted in (
        ({"signatureInterface": "external", "preHash": "pure"}, b"\0\1\7" + message),
        ({"signatureInterface": "internal", "externalMu": False}, message),
        ({"signatureInterface": "internal", "externalMu": True}, message),
    ):
        group = {"parameterSet": "ML-DSA-44", "keyFormat": key_format, "deterministic": False}
        asked = prompt("ML-DSA", group | interface, case, mode="sigGen", revision="FIPS204-tr1")
        expected = ML_DSA_44._sign_internal(secret, formatted, rnd)
        assert answers(acvp(asked)) == [{"signature": expected.hex().upper()}]


def test_a_small_prompt_cannot_ask_for_answers_without_bound(acvp, monkeypatch):
    monkeypatch.setattr("litepqc._apps.acvp.LONGEST_RESPONSE", 3 << 20)
    cases = [{"msg": "", "len": 0, "outLen": 8 << 20}] * 3
    refusal = acvp(prompt("SHAKE-128", {}, *cases), status=1)
    assert "tcId 6: the answers are over the limit of 3 MiB" in refusal


@pytest.fixture
def monte_carlo(acvp, monkeypatch):
    monkeypatch.setattr(hashes, "CHECKPOINTS", 2)

    def run(algorithm, message, **group):
        case = {"msg": message, "len": 4 * len(message)}
        [answer] = answers(acvp(prompt(algorithm, {"testType": "MCT", **group}, case)))
        return [result["md"].lower() for result in answer["resultsArray"]]

    return run


def test_monte_carlo_gives_nists_answers(monte_carlo):
    known = published_vectors.first(2, "hashes/SHA3/SHA3_256Monte.rsp", "COUNT")
    assert monte_carlo("SHA3-256", known[0]["Seed"]) == [record["MD"] for record in known]
    known = published_vectors.first(2, "hashes/SHAKE/SHAKE128Monte.rsp", "COUNT")
    outputs = monte_carlo("SHAKE-128", known[0]["Msg"], minOutLen=128, maxOutLen=1120)
    assert outputs == [record["Output"] for record in known]


def test_alternate_monte_carlo_follows_its_rule(monte_carlo):
    digest = bytes(range(40))
    for _ in range(1000):
        digest = hashlib.sha3_256(digest.ljust(40, b"\0")).digest()
    first, _ = monte_carlo("SHA3-256", bytes(range(40)).hex(), mctVersion="alternate")
    assert first == digest.hex()


def test_cshake_monte_carlo_follows_its_rule(monte_carlo):
    """NIST publishes no byte-oriented sample, so this restates the rule over PyCryptodome."""
    output, bits, custom = bytes(16), 512, b""
    for _ in range(1000):
        message = output[:16]
        output = cSHAKE128.new(message, custom).read(bits // 8)
        bits = 256 + int.from_bytes(output[-2:]) % 257 // 8 * 8
        custom = bytes(65 + byte % 26 for byte in message + output[-2:])
    first, _ = monte_carlo("cSHAKE-128", "00" * 16, minOutLen=256, maxOutLen=512, outLenIncrement=8)
    assert first == output.hex()


MALFORMED = [
    (b" \n", "is empty"),
    (b'{\n "algorithm": ,\n}', "not valid JSON at line 2, column 15"),
    (b"\xff\xd8\xff\xe0 a picture", "not valid JSON"),
    (b"[" * 100_000, "not valid JSON"),
    (b'{"vsId": 1, "vsId": 2}', 'two values for "vsId"'),
    (b'{"\\u001b\\n": 1, "\\u001b\\n": 2}', r'two values for "\u001b\n"'),
    (b"[" + b"{}," * 10**6 + b"{}]", "over the limit of 2,000,000 JSON values"),
    (gzip.compress(TEXT.encode())[:-9], "damaged gzip file"),
    (7, "the prompt: a JSON object is expected"),
    ([PLAIN], "acvVersion"),
    ({}, '"algorithm" is missing'),
    (PLAIN | {"algorithm": "RSA"}, "algorithm 'RSA' is not supported"),
    (PLAIN | {"revision": "9"}, "revision '9' is not supported"),
    (PLAIN | {"testGroups": {}}, '"testGroups" must be a list'),
    (PLAIN | {"testGroups": [{}]}, 'testGroups[0]: "tgId" is missing'),
    (sha3(), "no test cases"),
    (sha3({"tcId": 1}, {"tcId": 1}), "tgId 2, tcId 1: this tcId appears twice"),
    (sha3({}, testType="LDT"), "tgId 2: testType 'LDT' is not supported"),
    (sha3({"msg": "80", "len": 1}), 'tgId 2, tcId 5: "len" is 1 bits, and only whole bytes'),
    (sha3({"msg": "80", "len": "8"}), '"len" must be a whole number'),
    (sha3({"msg": "8g", "len": 8}), '"msg" is not an even number of hexadecimal digits'),
    (sha3({"msg": "80", "len": 16}), '"msg" has the wrong length: 1 bytes, not 2'),
    (prompt("SHAKE-128", {}, {"msg": "", "len": 0, "outLen": 2**40}), '"outLen" must be from'),
    (kem(None, SEED, parameterSet="ML-KEM-5"), "parameterSet 'ML-KEM-5' is not supported"),
    (kem(None, SEED, {"d": SEED["d"]}), 'tcId 6: "z" is missing'),
    (kem(None, {"seed": WHOLE_SEED, "z": SEED["d"]}), '"seed" and "z" do not agree'),
    (kem("encapsulation", {"ek": "00", "m": SEED["d"]}), "tcId 5: ML-KEM-512 encaps: the public"),
    (kem("decapsulation", {"dk": "00" * 64, "c": CIPHERTEXT}), "secret key has the wrong length"),
]


@pytest.mark.parametrize(("content", "cause"), MALFORMED, ids=[cause for _, cause in MALFORMED])
def test_a_malformed_prompt_names_the_cause_and_the_place(acvp, content, cause):
    assert cause in acvp(content, status=1)


def ml_dsa_prompts():
    seed, rnd = "01" * 32, "02" * 32
    secret_key = ML_DSA_44.key_derive(bytes.fromhex(seed))[1].hex()
    yield prompt("ML-DSA", {"parameterSet": "ML-DSA-44"}, {"seed": seed}, mode="keyGen")
    external = {"signatureInterface": "external", "preHash": "pure"}
    for group, case in [
        ({"deterministic": True}, {"message": "03"}),
        ({"externalMu": True, "keyFormat": "seed"}, {"mu": "04" * 64}),
        (external, {"message": "05", "context": "06"}),
        (external | {"deterministic": True}, {"message": "05" * 5000, "context": "06"}),
        (external | {"preHash": "preHash"}, {"message": "05", "hashAlg": "SHA3-384"}),
    ]:
        group = {"parameterSet": "ML-DSA-44", "deterministic": False, **group}
        yield prompt(
            "ML-DSA", group, {"sk": secret_key, "seed": seed, "rnd": rnd, **case}, mode="sigGen"
        )


@pytest.mark.parametrize(
    "asked",
    [
        kem(None, SEED),
        kem("encapsulation", {"ek": KNOWN.public_key.hex(), "m": KNOWN.encaps_random.hex()}),
        kem("decapsulation", {"dk": KNOWN.secret_key.hex(), "c": CIPHERTEXT[::-1]}),
        kem("decapsulation", {**SEED, "c": CIPHERTEXT}, keyFormat="seed"),
        *ml_dsa_prompts(),
    ],
)
def test_a_masked_target_gives_the_same_answers(acvp, monkeypatch, asked):
    expected, services, link = acvp(asked), set(), Device.link

    def noted(device, name, family=None):
        services.add(family and family.algorithms[0].service)
        return link(device, name, family)

    monkeypatch.setattr(Device, "link", noted)
    assert acvp(asked, order=2) == expected
    assert services == {"masked_kem" if asked["algorithm"] == "ML-KEM" else "masked"}


def test_a_hash_takes_no_order(acvp):
    assert "SHA3-256 cannot be masked; ML-KEM and ML-DSA can" in acvp(PLAIN, 1, order=1)
