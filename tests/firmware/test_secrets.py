"""Alignment, timing and wiping on the SoC, with both back ends, through probe.c."""

import hashlib
from contextlib import closing

import pytest

from litepqc._catalog import Algorithm, Family
from litepqc._device import device
from litepqc._measure.cases import benchmark
from support import SOC_PROGRAMS
from support.marks import slow_but

TIME, RESIDUE, RESIDUE_WITH_LEAK = range(3)
GUARD, GUARD_LEN = b"\xa5", 8
VECTOR_LEN = 768


KEM = benchmark("ML-KEM-512")
KNOWN, OTHER = KEM.exchange(0), KEM.exchange(1)
FAMILY = Family(
    (Algorithm("probe", "probe", KEM.symbol), KEM, *map(benchmark, ("SHA3-256", "SHAKE128"))),
    workspace_len=KEM.sizes["fastest_workspace"],
    sources=(SOC_PROGRAMS / "probe.c",),
)

# KNOWN's public key, with the secret vector and z of another: it rejects KNOWN's ciphertext.
WRONG_KEY = OTHER.secret_key[:VECTOR_LEN] + KNOWN.secret_key[VECTOR_LEN:-32] + bytes(range(32))
# For each operation: its public input, and secret inputs that go with it. Key generation derives
# its public seed from d, so only z can vary.
SECRETS = {
    "keygen": (b"", [KNOWN.keygen_random, KNOWN.keygen_random[:32] + b"\xff" * 32]),
    "encaps": (KNOWN.public_key, [KNOWN.encaps_random, bytes(32)]),
    "decaps": (KNOWN.ciphertext, [KNOWN.secret_key, WRONG_KEY]),
}


@pytest.fixture(scope="module", params=["soc", "soc-sw"])
def link(request):
    link = device.connect(request.param, FAMILY)
    with closing(link.transport):
        link.call(KEM.name, "check-public-key", [KNOWN.public_key])  # loads the twiddles
        yield link


def probe(link, operation, secret, public, mode=TIME, offset=0):
    link._sequence = 0  # The firmware holds it in a register, which a call may save on the stack.
    spare = bytes(offset)
    return link.call("probe", operation, [offset, mode, spare + secret, spare + public])


def guarded(data, offset=0):
    return GUARD * (GUARD_LEN + offset) + data + GUARD * (GUARD_LEN - offset)


@pytest.mark.parametrize("offset", slow_but([0, 3], range(4)))
def test_buffers_at_any_offset_give_the_same_outputs(link, offset):
    for operation, expected in {
        "keygen": (KNOWN.public_key, KNOWN.secret_key),
        "encaps": (KNOWN.ciphertext, KNOWN.shared_secret),
        "decaps": (KNOWN.shared_secret, b""),
    }.items():
        public, secrets = SECRETS[operation]
        reply = probe(link, operation, secrets[0], public, offset=offset)
        assert reply.outputs == tuple(guarded(data, offset) for data in expected), operation


@pytest.mark.parametrize("operation", ["keygen", "encaps"])
def test_cycles_do_not_depend_on_the_secret(link, operation):
    public, secrets = SECRETS[operation]
    first, second = (probe(link, operation, secret, public) for secret in secrets)
    assert first.outputs != second.outputs
    assert first.cycles == second.cycles > 0


def test_decapsulation_takes_as_long_to_reject_as_to_accept(link):
    altered = KNOWN.ciphertext[:-1] + bytes([KNOWN.ciphertext[-1] ^ 1])
    cycles = set()
    for key, ciphertext in [
        (KNOWN.secret_key, KNOWN.ciphertext),
        (WRONG_KEY, KNOWN.ciphertext),
        (KNOWN.secret_key, altered),
    ]:
        reply = probe(link, "decaps", key, ciphertext)
        assert reply.outputs[0] == guarded(KEM.model.reference.decaps(key, ciphertext))
        cycles.add(reply.cycles)
    assert len(cycles) == 1


@pytest.mark.parametrize("operation", SECRETS)
def test_nothing_that_is_left_behind_depends_on_the_secret(link, operation):
    public, secrets = SECRETS[operation]
    first, second = (probe(link, operation, s, public, RESIDUE).outputs[2:] for s in secrets)
    stack, _, workspace = first
    assert any(stack[:4]) and stack[:4] * 16 == stack[:64], (
        "the call went deeper than the probe looks"
    )
    assert first == second
    assert workspace == b"\0"


def test_the_probe_finds_a_planted_leak(link):
    secret = KNOWN.encaps_random
    assert secret in probe(link, "encaps", secret, KNOWN.public_key, RESIDUE_WITH_LEAK).outputs[2]


def test_the_firmware_wipes_requests_and_outputs(link):
    link.call("SHAKE128", "digest", [1000, KNOWN.secret_key])
    room = link.call("probe", "room").outputs[0]
    assert not any(room[4:])  # It starts with this request's checksum.


def test_two_hashes_interleave_with_a_kem(link):
    message = KEM.fixed_bytes("message", 0, 500)
    states = {name: link.call(name, "start").state for name in ("SHA3-256", "SHAKE128")}

    def step(name, operation, value):
        reply = link.call(name, operation, [value], state=states[name])
        states[name] = reply.state
        return b"".join(reply.outputs)

    for name in states:
        step(name, "absorb", message[:171])
    reply = link.call(KEM.name, "encaps", [KNOWN.public_key], random=KNOWN.encaps_random)
    for name in states:
        step(name, "absorb", message[171:])
    start = step("SHAKE128", "squeeze", 5)
    assert step("SHA3-256", "squeeze", 32) == hashlib.sha3_256(message).digest()
    assert start + step("SHAKE128", "squeeze", 200) == hashlib.shake_128(message).digest(205)
    assert reply.outputs == (KNOWN.ciphertext, KNOWN.shared_secret)
