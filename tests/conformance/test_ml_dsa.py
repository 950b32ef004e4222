"""NIST's ML-DSA samples."""

import pytest

from litepqc._apps import acvp
from support import acvp_answers
from support.acvp_answers import masked_targets
from support.small_build import small_builds_too

CASES = {"keyGen": 75, "sigGen": 360, "sigVer": 180}
ANSWERS = {"keyGen": ("pk", "sk"), "sigGen": ("signature",), "sigVer": ("testPassed",)}
# In simulated software a case takes seconds. These groups have every set and every interface.
SOFTWARE_GROUPS = {"keyGen": (3,), "sigGen": (2, 7, 15), "sigVer": (8,)}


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


@pytest.mark.parametrize("mode", CASES)
@small_builds_too
def test_ml_dsa_gives_nists_acvp_answers(vectors, device, runs_all, mode):
    vector_set = load(vectors, mode)
    assert acvp_answers.count(vector_set) == CASES[mode]
    if not runs_all:
        vector_set = acvp_answers.sample(vector_set)
        if device.target.name == "soc-sw":
            groups = vector_set["testGroups"]
            vector_set["testGroups"] = [g for g in groups if g["tgId"] in SOFTWARE_GROUPS[mode]]
    acvp_answers.check(vector_set, device, lambda _: ANSWERS[mode])


@pytest.mark.parametrize("mode", ["keyGen", "sigGen"])
@masked_targets
def test_masked_ml_dsa_gives_them_too(vectors, device, runs_all_masked, mode):
    vector_set = load(vectors, mode)
    vector_set = vector_set if runs_all_masked else acvp_answers.sample(vector_set)
    acvp_answers.check(vector_set, device, lambda _: ANSWERS[mode], order=1)
