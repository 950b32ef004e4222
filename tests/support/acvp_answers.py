"""Checking `litepqc acvp` against vector sets that hold their answers."""

import pytest

from litepqc._apps import acvp

masked_targets = pytest.mark.parametrize("device", ["host", "soc"], indirect=True)
"""For a conformance test at order 1, for which `soc` has the protected engine."""


def sample(vector_set):
    """The first case of each group, and the first with each other verdict or reason."""
    groups = []
    for group in vector_set["testGroups"]:
        first = {}
        for case in group["tests"]:
            first.setdefault(case.get("reason"), case)
        groups.append(group | {"tests": list(first.values())})
    return vector_set | {"testGroups": groups}


def count(vector_set):
    return sum(len(group["tests"]) for group in vector_set["testGroups"])


def check(vector_set, device, answers_of, order=0):
    """`answers_of(group)` names the fields that the prompt must hide and the response give."""
    groups, expected = [], {}
    for group in vector_set["testGroups"]:
        keys = answers_of(group)
        cases = [{k: v for k, v in case.items() if k not in keys} for case in group["tests"]]
        groups.append(group | {"tests": cases})
        for case in group["tests"]:
            expected[group["tgId"], case["tcId"]] = {key: _upper(case[key]) for key in keys}

    response = acvp.respond(vector_set | {"testGroups": groups}, device, order)
    given = {
        (group["tgId"], case["tcId"]): case
        for group in response["testGroups"]
        for case in group["tests"]
    }
    assert given.keys() == expected.keys()
    wrong = [place for place in expected if not expected[place].items() <= given[place].items()]
    assert not wrong, f"wrong answers at (tgId, tcId) {wrong}"


def _upper(answer):
    return answer.upper() if isinstance(answer, str) else answer
