"""The sealed programs, as they stand in the ROM, make public only what their source declassifies.

docs/design/key-proof.md says how this joins the proofs about the RTL.
"""

import json
import re
from collections import Counter
from functools import cache
from itertools import combinations

import pytest

from litepqc._base import paths
from litepqc._catalog import instructions
from litepqc._catalog.interface import SCRATCH, SEALED, Opcode, Result
from litepqc_sim._built_in import built_in
from support.program_flow import LEFT_FLAG, SECRET, Access, LeakError, Verdict, flows, listed

CATALOG = json.loads((paths.ROOT / "sw/host/litepqc/_catalog/programs.json").read_text())
NAMES = [name for name, entry in CATALOG.items() if entry["number"] >= SEALED]
# k, and for ML-DSA also l and the bits of the commitment's hash: FIPS 203 and FIPS 204.
SIZES = {
    "ML-KEM-512": (2,),
    "ML-KEM-768": (3,),
    "ML-KEM-1024": (4,),
    "ML-DSA-44": (4, 4, 256),
    "ML-DSA-65": (6, 5, 384),
    "ML-DSA-87": (8, 7, 512),
}
STOP, RETRY = Opcode.STOP, Opcode.RETRY
BYTES, POLYNOMIALS, SKIPS, FLAG = (
    Opcode.MASKED_XOR,
    Opcode.MASKED_ADD,
    Opcode.MASKED_SIFT,
    Opcode.VERDICT,
)
POLYNOMIAL, CANDIDATES = 256 * 32, 1024  # bits
SKIPPED = "the half-bytes that are skipped say nothing about those that are kept"
DAMAGED, FAULT, DONE = (STOP, Result.SEALED_KEY), (STOP, Result.FAULT), (STOP, Result.DONE)
AGAIN = RETRY, Result.SECRET_KEY
OPENS = DAMAGED, [(FLAG, 1, "the result says whether the sealed key opens")]


def closes(seed_bits):
    tag = BYTES, 256, "the tag is part of the sealed key"
    return [tag, (BYTES, seed_bits, "the seed is encrypted under the device secret")]


def ml_kem_keygen(k):
    rho = BYTES, 256, "rho is part of the encapsulation key"
    t = POLYNOMIALS, k * POLYNOMIAL, "t is part of the encapsulation key"
    return [(DONE, [rho, t, *closes(512)])]


def ml_kem_decaps(_):
    shared_secret = BYTES, 256, "the caller gets the shared secret"
    same = FLAG, 1, "only a fault makes a second shared secret differ from the first"
    return [
        (DAMAGED, []),
        OPENS,
        (FAULT, [shared_secret, same]),
        OPENS,
        (FAULT, [same]),
        (DONE, []),
    ]


def ml_dsa_keygen(k, ell, _):
    rho = BYTES, 256, "rho is part of the public key"
    why = "t1 is part of the public key, and t0 need not be secret (section 6.1)"
    skips, t = (SKIPS, (k + ell) * CANDIDATES, SKIPPED), (POLYNOMIALS, k * POLYNOMIAL, why)
    return [(DONE, [rho, skips, t, *closes(256)])]


def ml_dsa_sign(k, ell, hashed):
    t = POLYNOMIALS, k * POLYNOMIAL, "t1 is part of the public key, and t0 need not be secret"
    same = FLAG, 1, "only a fault makes a second s2, seed or y differ from the first"
    large = FLAG, 1, "the chance that a test of z or r0 fails does not depend on s1 or s2"
    r = "once both tests have passed, w - c s2 is A z - c t, with z public"
    return [
        OPENS,
        OPENS,
        (FAULT, [(SKIPS, (k + ell) * CANDIDATES, SKIPPED), t]),
        (FAULT, [(SKIPS, k * CANDIDATES, SKIPPED), same]),
        (AGAIN, [(BYTES, hashed, "the challenge is a hash, which does not reveal w1"), large]),
        (AGAIN, [large]),
        (AGAIN, [(POLYNOMIALS, k * POLYNOMIAL, r)]),
        (FAULT, [same]),
        (FAULT, [(POLYNOMIALS, ell * POLYNOMIAL, "the signature has passed every test")]),
        (FAULT, []),
        (FAULT, []),
        (DONE, []),
    ]


def allowed(name):
    """Each branch, with the bits that become public between the one before and it, and why."""
    scheme, operation, _ = name.split()
    of_kem = {"keygen": ml_kem_keygen, "decaps": ml_kem_decaps}
    of_dsa = {"keygen": ml_dsa_keygen, "sign": ml_dsa_sign}
    return (of_kem if "KEM" in scheme else of_dsa)[operation](*SIZES[scheme])


def check_openings(name, flow):
    first = {opening.value: at for at, opening in sorted(flow.openings.items(), reverse=True)}
    secret = {at: flow.openings[at] for at in first.values() if SECRET in flow.openings[at].labels}
    expected, found, last = [], [], -1
    for branch, values in allowed(name):
        expected.append((branch, sum((Counter({kind: n}) for kind, n, _ in values), Counter())))
    for place, branch in sorted(flow.branches.items()):
        between = {at: opening for at, opening in secret.items() if last < at < place}
        bits = sum((Counter({x.opcode: x.bits}) for x in between.values()), Counter())
        found.append(((branch.opcode, branch.result), bits))
        if any(x.opcode is FLAG and Verdict(at) not in branch.labels for at, x in between.items()):
            raise LeakError(f"the branch at word {place} ignores its verdict")
        last = place
    if found != expected:
        raise LeakError(f"it makes other values public than its source says: {found}")


def check_reads(flow):
    """The bus may answer differently each time. That may decide on a FAULT, and on nothing else."""
    if any(read.place in loop for read in flow.reads for loop in flow.loops):
        raise LeakError("it reads the bus in each attempt")
    for place, opening in flow.openings.items():
        _, branch = min((at, branch) for at, branch in flow.branches.items() if at > place)
        checks = opening.opcode is FLAG and branch[:2] == FAULT
        reads = [label for label in opening.labels if isinstance(label, Access)]
        pairs = [*combinations(reads, 2), *((read, x) for read in reads for x in flow.writes)]
        if not checks and any(first.overlaps(second) for first, second in pairs):
            raise LeakError(f"word {place} depends on bytes that crossed the bus twice")


def check_first_verdict(name, flow):
    """A masked flag that the CPU left raised must be harmless."""
    place, labels = min(flow.verdicts.items())
    arguments = [argument["name"] for argument in CATALOG[name]["arguments"]]
    wanted = arguments.index("imported" if "keygen" in name else "key")
    reads = {read for read in flow.reads if read.argument == wanted}
    if "keygen" in name:
        # One bit chooses the whole seed, and a raised flag only asks for an import.
        if len(flow.verdicts) > 1 or labels != {LEFT_FLAG, *reads}:
            raise LeakError("more than one bit chooses between an imported and a generated seed")
    elif place not in flow.openings or not labels >= {SECRET, *reads}:
        raise LeakError("the first verdict does not cover the whole sealed key")


def check(name, words):
    for flow in flows(words):
        check_reads(flow)
        check_openings(name, flow)
        check_first_verdict(name, flow)


@cache
def words_of(name):
    return built_in().programs[CATALOG[name]["number"]]


def test_only_the_sealed_programs_read_the_secret():
    def reads(words):
        return any(instruction.opcode is Opcode.SECRET for instruction in listed(words).values())

    readers = [number for number, words in built_in().programs.items() if reads(words)]
    assert sorted(readers) == sorted(CATALOG[name]["number"] for name in NAMES)
    assert len(readers) == 2 * len(SIZES)
    assert not any(map(reads, built_in(serial=True).programs.values()))


@pytest.mark.parametrize("name", NAMES)
def test_a_sealed_program_makes_public_only_what_is_allowed(name):
    check(name, words_of(name))


@pytest.mark.parametrize("name", NAMES)
def test_what_is_allowed_is_what_the_source_declassifies(name):
    file = paths.ROOT / "sw/programs/listings" / f"{re.sub('[- ]', '_', name.lower())}.txt"
    reasons = {why for _, values in allowed(name) for _, _, why in values}
    assert reasons == set(re.findall("# Made public: (.*)", file.read_text()))


def changed(name, opcode, having, changes):
    """The program, with other operands in its first such instruction. Or with a new one behind."""
    words = list(words_of(name))
    place, old = next(
        (place, instruction.operands)
        for place, instruction in listed(words).items()
        if instruction.opcode is opcode and having.items() <= instruction.operands.items()
    )
    end = place + instructions.words_of(opcode)
    if callable(changes):
        return words[:end] + changes(old) + words[end:]
    return words[:place] + instructions.encode(opcode, **old | changes) + words[end:]


def behind(opcode, **operands):
    return lambda old: instructions.encode(opcode, a=old["d"], count=1, **operands)


def read_again(_):
    """The ciphertext's last part, into the masked flag."""
    address, spare = (1 << 28) + 640, 500
    decodes = {"d": spare, "address": address, "length": 128, "bits": 4, "stride": 4, "count": 8}
    return instructions.encode(Opcode.DECODE, **decodes) + instructions.encode(
        Opcode.MASKED_TEST, a=spare, count=8, constant=1
    )


def read_key_late(_):
    """Bytes of the key that no tag covers."""
    return instructions.encode(Opcode.COPY, address=896, length=4, target=SCRATCH + 1020)


KEYGEN, DECAPS, SIGN = (
    "ML-KEM-512 keygen sealed",
    "ML-KEM-512 decaps sealed",
    "ML-DSA-44 sign sealed",
)
FIRST_RETRY = min(at for at, i in listed(words_of(SIGN)).items() if i.opcode is RETRY)
PLANTED = [
    (KEYGEN, Opcode.SECRET, {}, behind(Opcode.ENCODE, bits=8, share=2), "lets out the device"),
    (KEYGEN, Opcode.SECRET, {}, behind(Opcode.FEED, bits=8), "lets out the device"),
    (DECAPS, Opcode.SECRET, {}, behind(Opcode.TEST, factor=1), "lets out the device"),
    (KEYGEN, Opcode.MASKED_XOR, {"joined": 3}, {"joined": 1}, "lets out the device"),
    (DECAPS, Opcode.MASKED_ADD, {"joined": 1}, {"joined": 3}, "other values"),
    (KEYGEN, Opcode.MASKED_XOR, {"joined": 3}, {"mask_a": 0xFFFF}, "other values"),
    (SIGN, Opcode.RETRY, {}, {"mask": 0}, "ignores its verdict"),
    (SIGN, Opcode.NTT, {}, {"built_in": 0}, "left in the table"),
    (DECAPS, Opcode.MASKED_ABSORB, {"start": 1}, {"start": 0}, "reads what the CPU left"),
    (DECAPS, Opcode.DECODE, {}, {"share": 1}, "reads what the CPU left"),
    (DECAPS, Opcode.DECODE, {"address": (1 << 28) + 640}, read_again, "crossed the bus twice"),
    (DECAPS, Opcode.STOP, {}, read_key_late, "whole sealed key"),
    (SIGN, Opcode.RETRY, {}, {"distance": FIRST_RETRY + 2}, "reads the bus in each attempt"),
    (KEYGEN, Opcode.VERDICT, {}, lambda _: instructions.encode(FLAG, d=500, count=1), "one bit"),
]


@pytest.mark.parametrize(("name", "opcode", "having", "changes", "complaint"), PLANTED)
def test_a_planted_leak_is_found(name, opcode, having, changes, complaint):
    with pytest.raises(LeakError, match=complaint):
        check(name, changed(name, opcode, having, changes))
