"""NIST's ML-KEM samples, and the rare events of C2SP's CCTV."""

import pytest

from litepqc._apps import acvp
from support import acvp_answers
from support.acvp_answers import masked_targets
from support.small_build import small_builds_too

SETS = ("ML-KEM-512", "ML-KEM-768", "ML-KEM-1024")
FILES = {"keyGen-FIPS203": 75, "encapDecap-FIPS203": 165, "encapDecap-FIPS203-tr1": 195}
ANSWERS = {
    None: ("ek", "dk"),
    "encapsulation": ("c", "k"),
    "decapsulation": ("k",),
    "encapsulationKeyCheck": ("testPassed",),
    "decapsulationKeyCheck": ("testPassed",),
}


def one_set(vector_set, name):
    """Another for each file. Masked, or in simulated software, a case takes seconds."""
    kept = SETS[::-1][list(FILES).index(name)]
    groups = [group for group in vector_set["testGroups"] if group["parameterSet"] == kept]
    return vector_set | {"testGroups": groups}


def check(vector_set, device, order=0):
    acvp_answers.check(vector_set, device, lambda group: ANSWERS[group.get("function")], order)


@pytest.mark.parametrize("name", FILES)
@small_builds_too
def test_ml_kem_gives_nists_acvp_answers(vectors, device, runs_all, name):
    vector_set = acvp.load(vectors(f"acvp/ML-KEM-{name}.internalProjection.json.gz"))
    assert acvp_answers.count(vector_set) == FILES[name]
    if not runs_all:
        vector_set = acvp_answers.sample(vector_set)
        if device.target.name == "soc-sw":
            vector_set = one_set(vector_set, name)
    check(vector_set, device)


@pytest.mark.parametrize("name", FILES)
@masked_targets
def test_masked_ml_kem_gives_them_too(vectors, device, runs_all_masked, name):
    vector_set = acvp.load(vectors(f"acvp/ML-KEM-{name}.internalProjection.json.gz"))
    if not runs_all_masked:
        vector_set = acvp_answers.sample(vector_set)
        if device.target.name == "soc":
            vector_set = one_set(vector_set, name)
    check(vector_set, device, order=1)


@pytest.mark.parametrize("event", ["strcmp", "unluckysample"])
@small_builds_too
def test_ml_kem_gives_cctvs_answers_for_rare_events(vectors, device, runs_all, event):
    """These follow the draft of FIPS 203, whose key generation differs, so d is of no use."""
    groups = []
    for name in SETS if runs_all else SETS[:1]:
        lines = vectors(f"cctv/ML-KEM/{event}/{name}.txt").read_text().splitlines()
        case = dict(line.split(" = ") for line in lines if line)
        case |= {"tcId": 1, "k": case.pop("K")}
        for function in ["decapsulation", *(["encapsulation"] if "m" in case else [])]:
            groups.append(
                {"tgId": len(groups), "parameterSet": name, "function": function, "tests": [case]}
            )
    check({"algorithm": "ML-KEM", "mode": "encapDecap", "testGroups": groups}, device)
