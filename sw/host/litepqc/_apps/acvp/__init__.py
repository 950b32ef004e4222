"""Answering the prompts of NIST's Automated Cryptographic Validation Protocol."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from litepqc._apps.acvp import hashes, ml_dsa, ml_kem
from litepqc._apps.acvp.prompt import Node, Task, load
from litepqc._base.errors import LitePQCError
from litepqc._base.progress import progress
from litepqc._device.device import Device

__all__ = ["load", "respond"]

# By ACVP's name for the algorithm. Each takes the prompt, a group and a case.
_MASKABLE = {"ML-KEM": ml_kem.read, "ML-DSA": ml_dsa.read}
_READERS: dict[str, Callable[[Node, Node, Node], Task]] = {
    **_MASKABLE,
    **dict.fromkeys(hashes.SHA3, hashes.read_sha3),
    **dict.fromkeys(hashes.XOFS, hashes.read_xof),
}
_REPEATED = ("vsId", "algorithm", "mode", "revision", "isSample")
LONGEST_RESPONSE = 256 << 20


def respond(document: Any, device: Device, order: int = 0) -> Any:
    """The response to a prompt, with the acvVersion wrapper if the prompt has it.

    With an `order` from 1, every operation that has a secret is masked, except the check of a key.
    """
    if not isinstance(document, list):
        return _respond(Node(document, "the prompt"), device, order)
    if len(document) != 2 or not isinstance(document[0], dict) or "acvVersion" not in document[0]:
        raise LitePQCError('the prompt: a list must hold {"acvVersion": ...} and one vector set')
    version = {"acvVersion": document[0]["acvVersion"]}
    return [version, _respond(Node(document[1], "the prompt"), device, order)]


def _respond(prompt: Node, device: Device, order: int) -> dict[str, Any]:
    algorithm = prompt.choice("algorithm", _READERS)
    if order and algorithm not in _MASKABLE:
        raise prompt.error(f"{algorithm} cannot be masked; {' and '.join(_MASKABLE)} can")
    read = partial(_MASKABLE[algorithm], order=order) if order else _READERS[algorithm]
    # Every case is read first, so that a fault in the last one is reported at once.
    groups, work = [], []
    for group_id, group in prompt.children("testGroups", "tgId").items():
        answers = []
        for case_id, case in group.children("tests", "tcId", f"{group.place}, ").items():
            answers.append({"tcId": case_id})
            work.append((case, read(prompt, group, case), answers[-1]))
        groups.append({"tgId": group_id, "tests": answers})
    if not work:
        raise prompt.error("it has no test cases")

    length = 0
    with progress("Answering", len(work)) as advance:
        for case, task, answer in work:
            try:
                answer.update(task(device))
            except LitePQCError as error:
                raise case.error(str(error)) from error
            length += len(json.dumps(answer))
            if length > LONGEST_RESPONSE:
                raise case.error(f"the answers are over the limit of {LONGEST_RESPONSE >> 20} MiB")
            advance(case.place)
    return {key: prompt.fields[key] for key in _REPEATED if key in prompt} | {"testGroups": groups}
