"""NIST's ML-DSA samples."""

import pytest

from litepqc._apps import acvp
from support import acvp_answers
from support.acvp_answers import masked_targets
from support.small_build import small_builds_too

CASES = {"keyGen": 75, "sigGen": 360, "sigVer": 180}
ANSWERS = {"keyGen": ("pk", "sk"), "sigGen": ("signature",), "sigVer": ("testPassed",)}
# Masked, or in simulated software, a case takes seconds. These have every set and interface.
FEW_GROUPS = {"keyGen": (3,), "sigGen": (2, 7, 15), "sigVer": (8,)}


def load(vectors, mode):
    def part(name):
        return acvp.load(vectors(f"acvp/ML-DSA-{mode}-FIPS204.{name}.json.gz"))

    if mode != "sigGen":
        return part("internalProjection")
    prompt = part("prompt")
    results = {
        (group["tgId"], case["tcId"]): case
        for group in part("expectedResults")["testGroups"]
        for case in group["tests"]
    }
    for group in prompt["testGroups"]:
        for case in group["tests"]:
            case |= results[group["tgId"], case["tcId"]]
    return prompt


def few_groups(vector_set, mode):
    kept = [group for group in vector_set["testGroups"] if group["tgId"] in FEW_GROUPS[mode]]
    return vector_set | {"testGroups": kept}


@pytest.mark.parametrize("mode", CASES)
@small_builds_too
def test_ml_dsa_gives_nists_acvp_answers(vectors, device, runs_all, mode):
    vector_set = load(vectors, mode)
    assert acvp_answers.count(vector_set) == CASES[mode]
    if not runs_all:
        vector_set = acvp_answers.sample(vector_set)
        if device.target.name == "soc-sw":
            vector_set = few_groups(vector_set, mode)
    acvp_answers.check(vector_set, device, lambda _: ANSWERS[mode])


@pytest.mark.parametrize("mode", ["keyGen", "sigGen"])
@masked_targets
def test_masked_ml_dsa_gives_them_too(vectors, device, runs_all_masked, mode):
    vector_set = load(vectors, mode)
    if not runs_all_masked:
        vector_set = acvp_answers.sample(vector_set)
        if device.target.name == "soc":
            vector_set = few_groups(vector_set, mode)
    acvp_answers.check(vector_set, device, lambda _: ANSWERS[mode], order=1)
